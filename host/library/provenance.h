/* What the user gave for a scene: the keys that were set, and the bytes of the files that were read. Unlike
 * the description that a device gets, these are the same in every release, whatever its defaults and readers.
 * The way they are hashed is therefore part of the checkpoint's format, and must never change. */
#ifndef HOST_LIBRARY_PROVENANCE_H
#define HOST_LIBRARY_PROVENANCE_H

#include "host/film/film.h"

typedef struct provenance {
    uint64_t keys_hash;
    text_array named_paths; /* Those that keys name, in the keys' order. They belong to the settings. */
    text_array opened;      /* The paths that were asked for while the scene was compiled. */
    bool is_incomplete;     /* Memory ran out. */
    part_array notes;       /* Empty until a film needs them, since that reads every file again. */
    arena memory;
} provenance;

/* These go around scene_finish(), which opens the scene's files. */
void provenance_begin(provenance *given, const scene *all);
void provenance_end(provenance *given);

/* Fills in the notes, unless that has been done. */
bool provenance_make_notes(provenance *given, rs_error *error);

void provenance_free(provenance *given);

#endif
