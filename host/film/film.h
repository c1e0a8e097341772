/* The film as the host keeps it: each tile's sums, packed, and all that is needed to go on with them or to
 * develop them in another process. Devices hold only working copies. */
#ifndef HOST_FILM_FILM_H
#define HOST_FILM_FILM_H

#include "host/compile/compile.h"
#include "host/film/options.h"
#include "host/film/shard.h"

typedef struct film_tile {
    uint32_t samples; /* That each of its pixels has. */
    bool settled;     /* Adaptive sampling has found it clean, and it takes no more. */
    uint32_t packed_bytes;
    uint8_t *packed; /* NULL while it has no samples. */
} film_tile;

typedef ARRAY(scene_part) part_array; /* A film keeps only their names and hashes. */

/* How the names of notes begin that give a part's `first_hash`, and its `doubt`. */
#define NOTE_FIRST_HASH "as in 0.1: "
#define NOTE_DOUBT "doubt: "

/* The name of the note that hashes the keys that the user gave, and how the names of those for files begin.
 */
#define NOTE_KEYS "given keys"
#define NOTE_FILE "given file "

typedef struct film {
    film_layout layout;
    uint32_t needed_groups; /* Those that the scene cannot do without. Files do not keep it. */
    shard share;
    uint32_t frame;   /* From 1; 0 for a still. */
    uint32_t sampler; /* Of the device that added the last samples. */
    double noise_threshold;
    double glint_contrast; /* The scene's, for adaptive sampling. Files do not keep it. */
    uint32_t samples_wanted;
    uint32_t samples_done; /* By every tile that is not settled; in the middle of a pass, some have more. */
    bool finished;         /* It has the samples wanted, or those that a time limit allowed. */

    part_array fingerprint;   /* Empty if nothing needs it. */
    part_array notes;         /* By which other releases know the scene: see compatibility.h. */
    text_array look_settings; /* As in film_options. */
    text_array object_names, material_names, part_names; /* From id 1; empty unless a pass needs them. */
    arena memory;

    film_tile *tiles; /* For the whole image, by number. */
} film;

/* An empty film for the scene's present frame. film_free() is due even after a failure. */
bool film_plan(const film_options *options, const compiled_scene *built, shard share, film *out,
               rs_error *error);
void film_free(film *sums);

/* Copies what the film must remember of the options, and of the scene. */
bool film_keep_look(film *sums, const film_options *options, rs_error *error);
bool film_keep_fingerprint(film *sums, compiled_scene *built, rs_error *error);
bool film_add_note(film *sums, const char *prefix, const char *name, uint64_t value, rs_error *error);

/* Brings the sums to a shape that differs from their own only in lower exponents and fewer groups. */
bool film_reduce(film *sums, film_shape shape, rs_error *error);

/* Whether the tile is in the crop and in the film's shard. */
bool film_owns(const film *sums, uint32_t tile);

/* Whether any tile has a sample. */
bool film_has_samples(const film *sums);

/* Replace a tile's sums, or copy them out; a tile with no samples gives zeros. `pixels` points at the tile's
 * top left one, and `row_stride` counts values. Different tiles may be used at once. The first is false, and
 * changes nothing, when memory runs out. */
bool film_store_tile(film *sums, uint32_t tile, const int64_t *pixels, size_t row_stride, uint32_t samples);
void film_load_tile(const film *sums, uint32_t tile, int64_t *pixels, size_t row_stride);

/* Whether the bytes are exactly as many packed values as the tile has. */
bool film_is_packed_tile(const film_layout *layout, uint32_t tile, const uint8_t *bytes, size_t size);

#endif
