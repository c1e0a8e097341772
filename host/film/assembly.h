/* Joins the parts of one image into its film, and names every part that is wrong or missing. */
#ifndef HOST_FILM_ASSEMBLY_H
#define HOST_FILM_ASSEMBLY_H

#include "host/film/film.h"

/* Each fault is reported to `faults`, and then the whole fails. With `partial`, parts may be missing or
 * unfinished. `notes` is told of what does no harm. film_free() is due even after a failure. */
bool film_assemble(const char *const *paths, size_t count, bool partial, const warnings *faults,
                   const warnings *notes, film *whole, rs_error *error);

#endif
