#include "host/base/space.h"

#include <string.h>

/* In this order of operands, a coordinate that is NaN leaves the box as it was. */
void box_add_box(box *bounds, box other) {
    const vector low = bounds->low, high = bounds->high;
    bounds->low = (vector){MIN(other.low.x, low.x), MIN(other.low.y, low.y), MIN(other.low.z, low.z)};
    bounds->high = (vector){MAX(other.high.x, high.x), MAX(other.high.y, high.y), MAX(other.high.z, high.z)};
}

void box_add_point(box *bounds, vector point) {
    box_add_box(bounds, (box){point, point});
}

box box_overlap(box a, box b) {
    return (box){{MAX(b.low.x, a.low.x), MAX(b.low.y, a.low.y), MAX(b.low.z, a.low.z)},
                 {MIN(b.high.x, a.high.x), MIN(b.high.y, a.high.y), MIN(b.high.z, a.high.z)}};
}

bool box_is_empty(box bounds) {
    return bounds.low.x > bounds.high.x;
}

bool box_holds(box bounds, box other) {
    return other.low.x >= bounds.low.x && other.low.y >= bounds.low.y && other.low.z >= bounds.low.z &&
           other.high.x <= bounds.high.x && other.high.y <= bounds.high.y && other.high.z <= bounds.high.z;
}

vector box_corner(box bounds, int corner) {
    return (vector){corner & 1 ? bounds.high.x : bounds.low.x, corner & 2 ? bounds.high.y : bounds.low.y,
                    corner & 4 ? bounds.high.z : bounds.low.z};
}

vector box_center(box bounds) {
    return vector_scale(vector_add(bounds.low, bounds.high), 0.5);
}

double box_radius(box bounds) {
    return vector_length(vector_subtract(bounds.high, bounds.low)) / 2;
}

/* Exactly 0 or 1 at right angles, so that walls that should meet do. */
static double sine_of_degrees(double degrees) {
    const double sine = sin(radians(fmod(degrees, 360)));
    return fmod(degrees, 90) == 0 ? round(sine) : sine;
}

affine affine_of(const void *rows) {
    affine map;
    memcpy(map.rows, rows, sizeof map.rows);
    return map;
}

affine affine_from_parts(const double scale[3], const double degrees[3], const double translation[3]) {
    affine map = {{{scale[0], 0, 0, 0}, {0, scale[1], 0, 0}, {0, 0, scale[2], 0}}};
    for (int axis = 0; axis < 3; axis++) {
        const int a = (axis + 1) % 3;
        const int b = (axis + 2) % 3;
        affine turn = {{{0}}};
        turn.rows[axis][axis] = 1;
        turn.rows[a][a] = turn.rows[b][b] = sine_of_degrees(degrees[axis] + 90);
        turn.rows[b][a] = sine_of_degrees(degrees[axis]);
        turn.rows[a][b] = -turn.rows[b][a];
        map = affine_compose(&turn, &map);
    }
    for (int row = 0; row < 3; row++)
        map.rows[row][3] = translation[row];
    return map;
}

affine affine_compose(const affine *outer, const affine *inner) {
    affine product;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) {
            const vector down = {inner->rows[0][column], inner->rows[1][column], inner->rows[2][column]};
            product.rows[row][column] =
                vector_dot(vector_of(outer->rows[row]), down) + (column == 3 ? outer->rows[row][3] : 0);
        }
    return product;
}

double affine_determinant(const affine *map) {
    return vector_dot(vector_of(map->rows[0]),
                      vector_cross(vector_of(map->rows[1]), vector_of(map->rows[2])));
}

affine affine_cofactors(const affine *map) {
    affine cofactors = {{{0}}};
    for (int i = 0; i < 3; i++)
        vector_store(vector_cross(vector_of(map->rows[(i + 1) % 3]), vector_of(map->rows[(i + 2) % 3])),
                     cofactors.rows[i]);
    return cofactors;
}

bool affine_is_flat(const affine *map) {
    const double least_scale = 1e-12, least_squareness = 1e-7;
    double volume = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double length =
            vector_length((vector){map->rows[0][axis], map->rows[1][axis], map->rows[2][axis]});
        if (length < least_scale)
            return true;
        volume *= length;
    }
    return fabs(affine_determinant(map)) < least_squareness * volume;
}

affine affine_inverse(const affine *map) {
    const affine cofactors = affine_cofactors(map);
    const double determinant = affine_determinant(map);
    affine inverse = {{{0}}};
    for (int i = 0; i < 9; i++)
        inverse.rows[i / 3][i % 3] = cofactors.rows[i % 3][i / 3] / determinant;
    const affine back = affine_translation((vector){-map->rows[0][3], -map->rows[1][3], -map->rows[2][3]});
    return affine_compose(&inverse, &back);
}

affine affine_translation(vector offset) {
    return (affine){{{1, 0, 0, offset.x}, {0, 1, 0, offset.y}, {0, 0, 1, offset.z}}};
}

/* Rodrigues' formula. */
affine affine_rotation(vector axis, double degrees) {
    const double sine = sine_of_degrees(degrees);
    const double cosine = sine_of_degrees(degrees + 90);
    affine turn = {{{0}}};
    for (int row = 0; row < 3; row++) {
        const vector unit = {row == 0, row == 1, row == 2};
        const vector kept =
            vector_step(vector_scale(unit, cosine), axis, vector_dot(axis, unit) * (1 - cosine));
        vector_store(vector_step(kept, vector_cross(unit, axis), sine), turn.rows[row]);
    }
    return turn;
}

/* Through a multiple of its quaternion, taken from the largest component so that no angle loses precision
 * (Shepperd 1978). */
vector affine_rotation_vector(const affine *rotation) {
    const double(*m)[4] = rotation->rows;
    const double trace = m[0][0] + m[1][1] + m[2][2];
    const int i = m[0][0] >= fmax(m[1][1], m[2][2]) ? 0 : m[1][1] >= m[2][2] ? 1 : 2;
    double axis[3] = {m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1]}, real = 1 + trace;
    if (m[i][i] > trace) {
        real = axis[i];
        for (int j = 0; j < 3; j++)
            axis[j] = m[i][j] + m[j][i] + (i == j ? 1 - trace : 0);
    }
    const double angle = 2 * atan2(vector_length(vector_of(axis)), fabs(real));
    return vector_scale(vector_unit(vector_of(axis)), to_degrees(real < 0 ? -angle : angle));
}

/* The polar decomposition, by Newton's iteration with scaling (Higham 1986), which takes under ten steps. */
void affine_split(const affine *map, affine *stretch, affine *rotation) {
    affine linear = *map;
    linear.rows[0][3] = linear.rows[1][3] = linear.rows[2][3] = 0;
    *rotation = linear;
    for (int step = 0; step < 16; step++) {
        const affine inverse = affine_inverse(rotation);
        const double size = cbrt(affine_determinant(rotation));
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 3; column++)
                rotation->rows[row][column] =
                    (rotation->rows[row][column] / size + inverse.rows[column][row] * size) / 2;
    }
    const affine back = affine_inverse(rotation);
    *stretch = affine_compose(&back, &linear);
}

affine affine_upright(up_axis up) {
    static const double turns[][3] = {[UP_Y] = {0},
                                      [UP_Z] = {90, 0, 0},
                                      [UP_X] = {0, 0, -90},
                                      [UP_MINUS_Y] = {180, 0, 0},
                                      [UP_MINUS_Z] = {-90, 0, 0},
                                      [UP_MINUS_X] = {0, 0, 90}};
    return affine_from_parts((const double[]){1, 1, 1}, turns[up], (const double[]){0, 0, 0});
}

vector vector_from_angles(double azimuth_degrees, double elevation_degrees) {
    const double level = sine_of_degrees(elevation_degrees + 90);
    return (vector){level * sine_of_degrees(azimuth_degrees), sine_of_degrees(elevation_degrees),
                    level * sine_of_degrees(azimuth_degrees + 90)};
}

vector affine_direction(const affine *map, vector direction) {
    return (vector){vector_dot(vector_of(map->rows[0]), direction),
                    vector_dot(vector_of(map->rows[1]), direction),
                    vector_dot(vector_of(map->rows[2]), direction)};
}

vector affine_point(const affine *map, vector point) {
    return vector_add(affine_direction(map, point),
                      (vector){map->rows[0][3], map->rows[1][3], map->rows[2][3]});
}

box affine_box(const affine *map, box bounds) {
    box mapped = EMPTY_BOX;
    for (int corner = 0; corner < 8; corner++)
        box_add_point(&mapped, affine_point(map, box_corner(bounds, corner)));
    return mapped;
}
