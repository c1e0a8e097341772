/* Worlds as latitude-longitude images of floats with +Y up: makes those that need no file, and meters any. */
#ifndef HOST_PROCEDURAL_ENVIRONMENT_H
#define HOST_PROCEDURAL_ENVIRONMENT_H

#include "host/base/space.h"
#include "host/image/image.h"

/* Fills an image, twice as wide as high, with the radiance from each texel's direction. */
bool environment_bake(uint32_t height, vector (*radiance)(const void *context, vector direction),
                      const void *context, uint32_t threads, image *out, rs_error *error);

/* The radiance of a white surface that faces the light of an image of floats, in its brightest colour. */
double environment_white_level(const image *map);

typedef struct sky_request {
    vector to_sun; /* Unit length. */
    double haze;   /* 1 is the clearest air. */
    vector ground_color;
} sky_request;

/* Above the atmosphere. A white surface in full sun then has a radiance near 1. */
#define SOLAR_IRRADIANCE 4.0

/* The image leaves out the sun's disc, whose light at the ground is `sun_irradiance`. */
bool sky_bake(const sky_request *request, uint32_t threads, image *out, vector *sun_irradiance,
              rs_error *error);

/* Soft boxes in a grey room, for a camera near +Z. */
bool studio_bake(uint32_t threads, image *out, rs_error *error);

#endif
