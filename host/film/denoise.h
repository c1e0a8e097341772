/* Denoises a film's picture, with its alpha, and keeps the detail that its samples are sure of. */
#ifndef HOST_FILM_DENOISE_H
#define HOST_FILM_DENOISE_H

#include "host/film/film.h"

/* The memory that it takes, without the denoiser's own, which works in tiles. */
double denoise_bytes(const film *sums);

/* Gives four floats for each pixel of the crop, to be freed: the colour, in units of a sum of
 * 2^TYPICAL_SUM_BITS for each sample, and the transparency. The film has the GUIDE_GROUPS. */
bool denoise(const film *sums, double shadow_fade, uint32_t threads, float **pixels, rs_error *error);

#endif
