/* The names behind a film's ids, and the passes whose channels are no plain sums. The host develops those by
 * itself, since a device's conversion only divides. */
#ifndef HOST_FILM_LABELS_H
#define HOST_FILM_LABELS_H

#include "host/film/cryptomatte.h"
#include "host/film/passes.h"

/* Copies the names that the film's passes need. */
bool film_keep_names(film *sums, const compiled_scene *built, rs_error *error);

/* How many floats a developed pixel of the pass takes up. */
static inline size_t pass_stride(const film_pass *pass) {
    return pass == &film_passes[PASS_cryptomatte] ? CRYPTOMATTE_COMPONENTS : 4;
}

/* Writes the crop's pixels, for a pass that has no `resolve`. */
void develop_labels(const film *sums, const film_pass *pass, uint32_t threads, float *pixels);

/* A JSON object from ids to names; NULL when memory runs out. */
const char *names_as_json(const text_array *names, arena *memory);

#endif
