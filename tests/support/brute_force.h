/* Random inputs, and a ray test in doubles that shares nothing with the product. */
#ifndef TESTS_SUPPORT_BRUTE_FORCE_H
#define TESTS_SUPPORT_BRUTE_FORCE_H

#include <math.h>
#include <stdint.h>

static inline double random_unit(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) / 9007199254740992.0;
}

static inline void random_in_cube(uint64_t *state, double reach, double point[3]) {
    for (int axis = 0; axis < 3; axis++)
        point[axis] = (2 * random_unit(state) - 1) * reach;
}

static inline double determinant(const double a[3], const double b[3], const double c[3]) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/* By Cramer's rule; -1 for a miss. */
static inline double triangle_distance_exactly(const double origin[3], const double direction[3],
                                               const double corners[3][3], double uv[2]) {
    double u[3], v[3], from[3];
    for (int axis = 0; axis < 3; axis++) {
        u[axis] = corners[1][axis] - corners[0][axis];
        v[axis] = corners[2][axis] - corners[0][axis];
        from[axis] = origin[axis] - corners[0][axis];
    }
    const double whole = determinant(u, v, direction);
    uv[0] = determinant(from, v, direction) / whole;
    uv[1] = determinant(u, from, direction) / whole;
    return uv[0] >= 0 && uv[1] >= 0 && uv[0] + uv[1] <= 1 ? -determinant(u, v, from) / whole : -1;
}

#endif
