/* Lets a blob keep its parts from one load of a scene to the next, so that only new ones are made and
 * uploaded. A part is whatever is reserved between a failed rs_parts_recall() and rs_parts_remember(). It
 * stays in its place as long as each round recalls it. All else lasts one round, and its room then goes to
 * what has the same size, so a blob whose parts are replaced in every frame does not grow. */
#ifndef SDK_BASE_PARTS_H
#define SDK_BASE_PARTS_H

#include "plugins/sdk/base/blob.h"
#include "plugins/sdk/base/keys.h"

typedef struct rs_blob_parts {
    /* From the keys of this round's parts, and of the last one's, to offsets in their notes. */
    rs_key_map used, used_before;
    rs_blob notes, notes_before;
    rs_blob regions;          /* The room that is taken. */
    uint64_t first_of_part;   /* Among those. */
    rs_blob spare;            /* The room that is free, by size. */
    rs_key_map spare_of_size; /* To the first of those that is still free. */
    rs_blob changed;          /* Of rs_range: what has been reserved since the owner last emptied this. */
} rs_blob_parts;

/* Begins a round. */
bool rs_parts_begin(rs_blob *blob, rs_error *error);

/* Gives the note that was remembered with a key, such as the part's offsets. Each recall, whether it succeeds
 * or the part is made anew, is followed by rs_parts_remember(), before any other. */
bool rs_parts_recall(rs_blob *blob, uint64_t key, void *note, size_t note_bytes);
bool rs_parts_remember(rs_blob *blob, uint64_t key, const void *note, size_t note_bytes, rs_error *error);

/* The bytes that this round uses. */
uint64_t rs_parts_live_bytes(const rs_blob *blob);

/* For blob.c: finds free room, or else gives `end`; and notes that it is taken. Units are RS_OFFSET_UNIT. */
bool rs_parts_take(rs_blob_parts *parts, uint32_t units, uint32_t end, uint32_t *offset, rs_error *error);
void rs_parts_free(rs_blob_parts *parts);

#endif
