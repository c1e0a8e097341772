#include "host/film/cryptomatte.h"

#include "host/base/json.h"
#include "host/base/string_map.h"

#include <stdio.h>
#include <string.h>

static const char *const kind_names[CRYPTOMATTE_KINDS] = {"CryptoObject", "CryptoMaterial"};

static const text_array *names_of(const film *whole, size_t kind) {
    return kind == 0 ? &whole->object_names : &whole->material_names;
}

static uint32_t rotated(uint32_t bits, int count) {
    return bits << count | bits >> (32 - count);
}

/* Appleby's MurmurHash3 of 32 bits, with a seed of 0. */
static uint32_t murmur_hash(const char *text) {
    const size_t length = strlen(text);
    uint32_t hash = 0;
    for (size_t first = 0; first < length; first += 4) {
        uint32_t block = 0;
        for (size_t i = 0; i < 4 && first + i < length; i++)
            block |= (uint32_t)(uint8_t)text[first + i] << 8 * i;
        hash ^= rotated(block * 0xcc9e2d51U, 15) * 0x1b873593U;
        if (first + 4 <= length)
            hash = rotated(hash, 13) * 5 + 0xe6546b64U;
    }
    hash ^= (uint32_t)length;
    hash = (hash ^ hash >> 16) * 0x85ebca6bU;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35U;
    return hash ^ hash >> 16;
}

/* A hash that would be a subnormal float, an infinity or a NaN gets another exponent. */
static uint32_t id_bits(const char *name) {
    const uint32_t hash = murmur_hash(name), exponent = hash >> 23 & 255;
    return exponent == 0 || exponent == 255 ? hash ^ 1U << 23 : hash;
}

float cryptomatte_id(const char *name) {
    const uint32_t bits = id_bits(name);
    float id;
    memcpy(&id, &bits, sizeof id);
    return id;
}

typedef struct rank {
    float id;
    double coverage;
} rank;

static int compare_ranks(const void *first, const void *second) {
    const rank *a = first, *b = second;
    return a->coverage != b->coverage ? (a->coverage < b->coverage ? 1 : -1)
                                      : (a->id > b->id) - (a->id < b->id);
}

/* Ids with one name become one. */
static void write_ranks(const text_array *names, const id_shares *found, float *pairs) {
    rank ranks[RS_ID_RANKS] = {0};
    for (uint32_t i = 0; i < found->count; i++) {
        const float id = cryptomatte_id(names->data[found->ids[i] - 1]);
        rank *own = ranks;
        while (own->id != 0 && own->id != id)
            own++;
        *own = (rank){id, own->coverage + found->shares[i]};
    }
    qsort(ranks, found->count, sizeof *ranks, compare_ranks);
    for (size_t i = 0; i < RS_ID_RANKS; i++) {
        pairs[2 * i] = ranks[i].id;
        pairs[2 * i + 1] = (float)ranks[i].coverage;
    }
}

void cryptomatte_pixel(const film *whole, const int64_t *sums, id_shares nearby[CRYPTOMATTE_KINDS],
                       float components[CRYPTOMATTE_COMPONENTS]) {
    const int64_t *counts = sums + whole->layout.first[GROUP_object_counts];
    for (size_t kind = 0; kind < CRYPTOMATTE_KINDS; kind++) {
        const text_array *names = names_of(whole, kind);
        nearby[kind] = find_id_shares(counts + kind * RS_ID_CHANNELS, sums[CHANNEL_SAMPLES],
                                      (uint32_t)names->count, &nearby[kind]);
        write_ranks(names, &nearby[kind], components + kind * RS_ID_RANKS * 2);
    }
}

const char *cryptomatte_channel(size_t component, arena *memory) {
    const size_t of_kind = CRYPTOMATTE_COMPONENTS / CRYPTOMATTE_KINDS;
    return arena_format(memory, "%s%02zu.%c", kind_names[component / of_kind], component % of_kind / 4,
                        "rgba"[component % 4]);
}

/* A JSON object from names to their ids. */
static const char *manifest_of(const text_array *names, arena *memory) {
    cJSON *table = cJSON_CreateObject();
    string_map listed = {0};
    bool sound = true;
    for (size_t i = 0; sound && i < names->count; i++) {
        char id[16];
        snprintf(id, sizeof id, "%08x", id_bits(names->data[i]));
        if (!string_map_get(&listed, span_of(names->data[i]), NULL))
            json_add_text(table, names->data[i], id);
        sound = string_map_put(&listed, span_of(names->data[i]), 0);
    }
    string_map_free(&listed);
    char *text = json_finish(table);
    const char *kept = text && sound ? arena_text(memory, text) : NULL;
    free(text);
    return kept;
}

bool cryptomatte_attributes(const film *whole, arena *memory, exr_text attributes[CRYPTOMATTE_ATTRIBUTES]) {
    for (size_t i = 0; i < CRYPTOMATTE_ATTRIBUTES; i++) {
        const char *const keys[] = {"name", "hash", "conversion", "manifest"};
        const char *name = kind_names[i / 4];
        const char *const texts[] = {name, "MurmurHash3_32", "uint32_to_float32"};
        /* A kind's attributes are told apart by the first seven digits of its own id. */
        attributes[i] =
            (exr_text){arena_format(memory, "cryptomatte/%07x/%s", id_bits(name) >> 4, keys[i % 4]),
                       i % 4 < 3 ? texts[i % 4] : manifest_of(names_of(whole, i / 4), memory)};
        if (!attributes[i].name || !attributes[i].text)
            return false;
    }
    return true;
}
