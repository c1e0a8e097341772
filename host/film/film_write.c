/* Writes a film file. Each checksum is seeded with the one before, so that no record can be moved or dropped.
 */
#include "host/base/output.h"
#include "host/film/film_file.h"
#include "host/film/stamp.h"

#include <string.h>
#include <xxhash.h>

static void encode(uint8_t *bytes, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

static void put_number(FILE *stream, uint64_t value, size_t size) {
    uint8_t bytes[8];
    encode(bytes, value, size);
    fwrite(bytes, 1, size, stream);
}

static void put_text(FILE *stream, const char *text) {
    fwrite(text, 1, strlen(text) + 1, stream);
}

static void put_texts(FILE *stream, const text_array *texts) {
    put_number(stream, texts->count, 4);
    for (size_t i = 0; i < texts->count; i++)
        put_text(stream, texts->data[i]);
}

static void put_parts(FILE *stream, const part_array *parts) {
    put_number(stream, parts->count, 4);
    for (size_t i = 0; i < parts->count; i++) {
        put_text(stream, parts->data[i].name);
        put_number(stream, parts->data[i].hash, 8);
    }
}

static void put_header(FILE *stream, const film *sums) {
    const film_shape *shape = &sums->layout.shape;
    uint32_t stored_tiles = 0;
    for (uint32_t i = 0; i < layout_tile_limit(&sums->layout); i++)
        stored_tiles += sums->tiles[i].samples > 0;
    const uint32_t flags = (sums->finished ? FILM_FLAG_FINISHED : 0) |
                           (shape->clear_background ? FILM_FLAG_CLEAR_BACKGROUND : 0);
    const uint32_t words[] = {RS_FILM_LAYOUT,
                              sums->sampler,
                              flags,
                              shape->width,
                              shape->height,
                              shape->crop.x,
                              shape->crop.y,
                              shape->crop.width,
                              shape->crop.height,
                              shape->groups,
                              (uint32_t)shape->light_exponent,
                              (uint32_t)shape->depth_exponent,
                              sums->share.number,
                              sums->share.count,
                              sums->frame,
                              sums->samples_wanted,
                              sums->samples_done,
                              stored_tiles};
    uint64_t threshold_bits;
    memcpy(&threshold_bits, &sums->noise_threshold, sizeof threshold_bits);
    fputs(FILM_MAGIC, stream);
    put_number(stream, FILM_VERSION, 4);
    put_number(stream, 0, 4); /* The header's size, once it is known. */
    put_text(stream, stamp_of(sums).text);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        put_number(stream, words[i], 4);
    put_number(stream, threshold_bits, 8);
    put_parts(stream, &sums->fingerprint);
    put_texts(stream, &sums->look_settings);
    put_texts(stream, &sums->object_names);
    put_parts(stream, &sums->notes);
    if (sums->material_names.count || sums->part_names.count) {
        put_texts(stream, &sums->material_names);
        put_texts(stream, &sums->part_names);
    }
}

static void put_checked(FILE *stream, const void *bytes, size_t size, uint64_t *checksum) {
    fwrite(bytes, 1, size, stream);
    *checksum = XXH3_64bits_withSeed(bytes, size, *checksum);
}

static void put_tiles(FILE *stream, const film *sums, uint64_t checksum) {
    for (uint32_t i = 0; i < layout_tile_limit(&sums->layout) && !ferror(stream); i++) {
        const film_tile *tile = &sums->tiles[i];
        if (!tile->samples)
            continue;
        const uint32_t words[] = {i, tile->samples, tile->settled ? TILE_FLAG_SETTLED : 0,
                                  tile->packed_bytes};
        uint8_t head[TILE_HEAD_BYTES];
        for (size_t j = 0; j < COUNT_OF(words); j++)
            encode(head + 4 * j, words[j], 4);
        put_checked(stream, head, sizeof head, &checksum);
        put_checked(stream, tile->packed, tile->packed_bytes, &checksum);
        put_number(stream, checksum, 8);
    }
}

bool film_file_write(const char *path, const film *sums, rs_error *error) {
    char *header = NULL;
    size_t header_bytes = 0;
    FILE *draft = open_memstream(&header, &header_bytes);
    if (!draft)
        return FAIL_MEMORY(error, path);
    put_header(draft, sums);
    const bool drafted = !ferror(draft);
    output_file output;
    const bool opened = fclose(draft) == 0 && drafted && header ? output_open(path, &output, error)
                                                                : FAIL_MEMORY(error, path);
    if (opened) {
        uint64_t checksum = 0;
        encode((uint8_t *)header + FILM_PREAMBLE_BYTES - 4, header_bytes - FILM_PREAMBLE_BYTES, 4);
        put_checked(output.stream, header, header_bytes, &checksum);
        put_number(output.stream, checksum, 8);
        put_tiles(output.stream, sums, checksum);
    }
    free(header);
    return opened && output_commit(&output, error);
}
