#include "plugins/sdk/base/parts.h"

#include <raysplit/compat_c.h>

#include "kernel_src/scene/offset.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct region {
    uint64_t key; /* Of its part; 0 if it lasts one round. */
    uint32_t offset, units;
} region;

static_assert(sizeof(region) == RS_OFFSET_UNIT, "a blob of them is an array, with offsets as indices");

static region *regions_of(const rs_blob *list) {
    return (region *)(void *)list->bytes;
}

static uint32_t count_of(const rs_blob *list) {
    return (uint32_t)(list->size / sizeof(region));
}

static bool is_live(const rs_blob_parts *parts, region room) {
    return room.key != 0 && rs_key_map_get(&parts->used, room.key) != RS_NONE;
}

static int compare_sizes(const void *first, const void *second) {
    const region *a = first, *b = second;
    return a->units != b->units ? (a->units > b->units ? 1 : -1)
                                : (a->offset > b->offset) - (a->offset < b->offset);
}

/* Spare room that has been taken has no units left. */
static bool gather_spare(rs_blob_parts *parts, rs_error *error) {
    region *spare = regions_of(&parts->spare), *taken = regions_of(&parts->regions);
    uint32_t kept = 0, offset;
    for (uint32_t i = 0; i < count_of(&parts->spare); i++)
        if (spare[i].units > 0)
            spare[kept++] = spare[i];
    parts->spare.size = kept * sizeof(region);
    kept = 0;
    for (uint32_t i = 0; i < count_of(&parts->regions); i++)
        if (is_live(parts, taken[i]))
            taken[kept++] = taken[i];
        else if (!rs_blob_append(&parts->spare, &taken[i], sizeof(region), &offset, error))
            return false;
    parts->regions.size = kept * sizeof(region);
    spare = regions_of(&parts->spare);
    if (spare)
        qsort(spare, count_of(&parts->spare), sizeof *spare, compare_sizes);
    rs_key_map_free(&parts->spare_of_size);
    for (uint32_t i = spare ? count_of(&parts->spare) : 0; i-- > 0;)
        if (!rs_key_map_put(&parts->spare_of_size, spare[i].units, i, error))
            return false;
    return true;
}

bool rs_parts_begin(rs_blob *blob, rs_error *error) {
    if (!blob->parts)
        blob->parts = rs_allocate(1, sizeof *blob->parts, "the scene", error);
    rs_blob_parts *parts = blob->parts;
    if (!parts || !gather_spare(parts, error))
        return false;
    rs_key_map_free(&parts->used_before);
    rs_blob_free(&parts->notes_before);
    parts->used_before = parts->used;
    parts->notes_before = parts->notes;
    parts->used = (rs_key_map){0};
    parts->notes = (rs_blob){0};
    return true;
}

bool rs_parts_recall(rs_blob *blob, uint64_t key, void *note, size_t note_bytes) {
    rs_blob_parts *parts = blob->parts;
    parts->first_of_part = count_of(&parts->regions);
    const uint32_t now = rs_key_map_get(&parts->used, key), before = rs_key_map_get(&parts->used_before, key);
    if (now == RS_NONE && before == RS_NONE)
        return false;
    memcpy(note, now != RS_NONE ? rs_blob_at(&parts->notes, now) : rs_blob_at(&parts->notes_before, before),
           note_bytes);
    return true;
}

bool rs_parts_remember(rs_blob *blob, uint64_t key, const void *note, size_t note_bytes, rs_error *error) {
    rs_blob_parts *parts = blob->parts;
    for (uint64_t i = parts->first_of_part; i < count_of(&parts->regions); i++)
        regions_of(&parts->regions)[i].key = key;
    uint32_t offset;
    return rs_key_map_get(&parts->used, key) != RS_NONE ||
           (rs_blob_append(&parts->notes, note, note_bytes, &offset, error) &&
            rs_key_map_put(&parts->used, key, offset, error));
}

uint64_t rs_parts_live_bytes(const rs_blob *blob) {
    const region *taken = regions_of(&blob->parts->regions);
    uint64_t units = 0;
    for (uint32_t i = 0; i < count_of(&blob->parts->regions); i++)
        units += taken[i].key == 0 || is_live(blob->parts, taken[i]) ? taken[i].units : 0;
    return units * RS_OFFSET_UNIT;
}

bool rs_parts_take(rs_blob_parts *parts, uint32_t units, uint32_t end, uint32_t *offset, rs_error *error) {
    const uint32_t next = rs_key_map_get(&parts->spare_of_size, units);
    region *spare = next < count_of(&parts->spare) ? &regions_of(&parts->spare)[next] : NULL;
    const bool fits = spare && spare->units == units;
    const region room = {0, fits ? spare->offset : end, units};
    *offset = room.offset;
    if (fits)
        spare->units = 0;
    return (!fits || rs_key_map_put(&parts->spare_of_size, units, next + 1, error)) &&
           rs_blob_append(&parts->regions, &room, sizeof room, &(uint32_t){0}, error) &&
           rs_ranges_add(&parts->changed, (uint64_t)room.offset * RS_OFFSET_UNIT,
                         (uint64_t)units * RS_OFFSET_UNIT, error);
}

void rs_parts_free(rs_blob_parts *parts) {
    if (!parts)
        return;
    rs_key_map_free(&parts->used);
    rs_key_map_free(&parts->used_before);
    rs_key_map_free(&parts->spare_of_size);
    rs_blob_free(&parts->notes);
    rs_blob_free(&parts->notes_before);
    rs_blob_free(&parts->regions);
    rs_blob_free(&parts->spare);
    rs_blob_free(&parts->changed);
    free(parts);
}
