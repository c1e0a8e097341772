#include "host/formats/common/placing.h"

#include <stddef.h>

static double linear_size(const affine *map) {
    double square = 0;
    for (size_t i = 0; i < 3; i++)
        square += vector_dot(vector_of(map->rows[i]), vector_of(map->rows[i]));
    return sqrt(square);
}

bool place_make_invertible(affine *map) {
    const double least = 1e-12;
    const affine cofactors = affine_cofactors(map);
    const double size = linear_size(map), area = linear_size(&cofactors);
    if (size < least || area < least * size * size)
        return false;
    /* The cofactors of a map of rank 2 take the direction that it loses to the one that it never reaches. */
    if (fabs(affine_determinant(map)) < least * area * size)
        for (size_t i = 0; i < 9; i++)
            map->rows[i / 3][i % 3] += 1e-6 * size / area * cofactors.rows[i / 3][i % 3];
    return true;
}

void place_aim(const affine *map, double position[3], double forward[3], double up[3]) {
    vector ahead = vector_unit(affine_direction(map, (vector){0, 0, -1}));
    vector right = vector_unit(vector_cross(ahead, affine_direction(map, (vector){0, 1, 0})));
    if (vector_length(right) < 0.5 || fabs(vector_dot(right, ahead)) > 1e-6) {
        ahead = (vector){0, 0, -1};
        right = (vector){1, 0, 0};
    }
    vector_store(affine_point(map, (vector){0}), position);
    vector_store(ahead, forward);
    vector_store(vector_cross(right, ahead), up);
}
