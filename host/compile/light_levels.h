/* Estimates how bright a scene is, from its description alone. Every figure is a radiance, and linear in the
 * lights. */
#ifndef HOST_COMPILE_LIGHT_LEVELS_H
#define HOST_COMPILE_LIGHT_LEVELS_H

#include "host/compile/compile.h"

typedef struct light_levels {
    double typical;   /* Of a white surface that all lights reach. */
    double world;     /* The world's share of that. */
    double nearby;    /* The share of lamps, emitters and media, which grows without bound close to them. */
    double dimmest;   /* The least share of any one light but the world; infinite if there is none. */
    double brightest; /* That the camera can see directly. */
    double glint;     /* The brightest image of a light in the scene's most polished materials. */
} light_levels;

light_levels estimate_light_levels(const compiled_scene *built);

#endif
