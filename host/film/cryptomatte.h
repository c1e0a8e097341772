/* Cryptomatte, after version 1.2 of its specification (Friedman and Jones 2015). A pixel lists the objects,
 * and then the materials, that cover most of it, each as a hash of its name and a coverage. */
#ifndef HOST_FILM_CRYPTOMATTE_H
#define HOST_FILM_CRYPTOMATTE_H

#include "host/film/film.h"
#include "host/film/id_counts.h"
#include "host/image/write.h"

enum {
    CRYPTOMATTE_KINDS = 2,
    CRYPTOMATTE_COMPONENTS = CRYPTOMATTE_KINDS * RS_ID_RANKS * 2,
    CRYPTOMATTE_ATTRIBUTES = CRYPTOMATTE_KINDS * 4
};

/* The float that stands for a name. */
float cryptomatte_id(const char *name);

/* Writes a pixel's components from its sums. `nearby` starts as zeros, and goes on to the next pixel. */
void cryptomatte_pixel(const film *whole, const int64_t *sums, id_shares nearby[CRYPTOMATTE_KINDS],
                       float components[CRYPTOMATTE_COMPONENTS]);

/* The name of a component's channel in an EXR, and that file's attributes. They are NULL or false when memory
 * runs out. */
const char *cryptomatte_channel(size_t component, arena *memory);
bool cryptomatte_attributes(const film *whole, arena *memory, exr_text attributes[CRYPTOMATTE_ATTRIBUTES]);

#endif
