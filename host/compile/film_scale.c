/* Chooses the exponent of the film's fixed-point sums from the scene alone. Multiplying all lights by 2^k
 * lowers it by exactly k, and leaves the sums as they were. */
#include "host/compile/builder.h"
#include "host/compile/light_levels.h"

enum {
    /* Typical radiance lands near 2^24: as fine as a float, with a factor of 2^20 to spare before a
     * contribution saturates, so the estimate may be far out in either direction. */
    TYPICAL_BITS = 24,
    /* What the camera can see directly stays under 2^42, so that 2^20 samples of it fit a sum. */
    BRIGHTEST_BITS = 42,
    /* The camera may be in a room that only the dimmest light reaches, so that light is raised to this. */
    DIMMEST_BITS = 14,
    /* A dim world is raised less far, and so stays a night sky that automatic exposure takes for black. */
    DIM_WORLD_BITS = 7,
    /* For their sake lamps give up half of their spare bits. The world and glints keep a factor of 8. */
    RAISED_NEARBY_BITS = 34,
    RAISED_BRIGHTEST_BITS = 40,
    EXPONENT_LIMIT = 100
};

/* The exponent that puts a level near 2^bits; `absent` if there is no such light. */
static double exponent_for(double level, int bits, double absent) {
    return level > 0 && isfinite(level) ? bits - logb(level) : absent;
}

void choose_film_scale(compiled_scene *built, const warnings *sink) {
    const light_levels levels = estimate_light_levels(built);
    if (levels.typical == 0)
        warn_input(sink,
                   "the scene has no light, so its image is black; add a [light], a [world] or an emission");
    const double wanted = fmax(exponent_for(levels.dimmest, DIMMEST_BITS, -INFINITY),
                               exponent_for(levels.world, DIM_WORLD_BITS, -INFINITY));
    const double greatest = fmax(levels.typical, fmax(levels.brightest, levels.glint));
    const double allowed = fmin(exponent_for(levels.nearby, RAISED_NEARBY_BITS, INFINITY),
                                exponent_for(greatest, RAISED_BRIGHTEST_BITS, INFINITY));
    const double exponent =
        fmin(fmax(exponent_for(levels.typical, TYPICAL_BITS, TYPICAL_BITS), fmin(wanted, allowed)),
             exponent_for(levels.brightest, BRIGHTEST_BITS - 1, INFINITY));
    built->film_exponent = (int32_t)fmax(-EXPONENT_LIMIT, fmin(exponent, EXPONENT_LIMIT));
    built->glint_contrast = levels.typical > 0 ? levels.glint / levels.typical : 0;
}
