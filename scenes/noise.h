/* Repeatable randomness for the generators of the gallery's inputs. */
#ifndef SCENES_NOISE_H
#define SCENES_NOISE_H

#include "host/base/space.h"

#include <xxhash.h>

/* From 0 to 1. */
static inline double random_at(int x, int y, int z) {
    const int cell[3] = {x, y, z};
    return ldexp((double)(XXH3_64bits(cell, sizeof cell) >> 11), -53);
}

static inline double ramp(double from, double to, double value) {
    const double t = fmin(fmax((value - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

/* From -1 to 1, with about one bump for each unit. */
static inline double noise_at(vector point) {
    const vector cell = {floor(point.x), floor(point.y), floor(point.z)};
    const vector far = {ramp(0, 1, point.x - cell.x), ramp(0, 1, point.y - cell.y),
                        ramp(0, 1, point.z - cell.z)};
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        const int x = corner & 1;
        const int y = corner >> 1 & 1;
        const int z = corner >> 2;
        sum += (x ? far.x : 1 - far.x) * (y ? far.y : 1 - far.y) * (z ? far.z : 1 - far.z) *
               random_at((int)cell.x + x, (int)cell.y + y, (int)cell.z + z);
    }
    return 2 * sum - 1;
}

static inline double fractal_noise(vector point, int octaves) {
    double sum = 0;
    for (int i = 0; i < octaves; i++)
        sum += ldexp(
            noise_at(vector_add(vector_scale(point, ldexp(1, i)), (vector){i * 7.3, i * 3.1, i * 5.7})), -i);
    return sum;
}

#endif
