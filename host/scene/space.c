#include "host/scene/space.h"

static double lesser(double a, double b) {
    return b < a ? b : a;
}

static double greater(double a, double b) {
    return b > a ? b : a;
}

void box_add_box(box *bounds, box other) {
    const vector low = bounds->low;
    const vector high = bounds->high;
    bounds->low =
        (vector){lesser(low.x, other.low.x), lesser(low.y, other.low.y), lesser(low.z, other.low.z)};
    bounds->high =
        (vector){greater(high.x, other.high.x), greater(high.y, other.high.y), greater(high.z, other.high.z)};
}

void box_add_point(box *bounds, vector point) {
    box_add_box(bounds, (box){point, point});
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
