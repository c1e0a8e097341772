/* The names of a run's files, from patterns such as "thumbs/{name}_{frame}.png". */
#ifndef HOST_SESSION_NAMES_H
#define HOST_SESSION_NAMES_H

#include "host/base/arena.h"

typedef struct name_fields {
    const char *subject; /* The model or first scene file, which gives {name}, {ext} and {folder}. */
    uint32_t frame, shard;
    bool numbered; /* A pattern without {frame} gets _{frame} before its extension. */
    /* When the plain name is taken, 1 adds ".render" before that, 2 adds ".render2", and so on. */
    uint32_t choice;
    const char *variant; /* May be NULL. */
    /* From 1 if each variant is rendered. A pattern without {variant} then gets _{variant}. */
    uint32_t variant_number;
} name_fields;

/* Whether it gets a field that the pattern lacks. */
bool name_gains_field(const char *pattern, const name_fields *fields);

/* Fails on a word in braces that is not a field. */
bool name_expand(const char *pattern, const name_fields *fields, arena *memory, const char **name,
                 rs_error *error);

#endif
