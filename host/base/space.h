/* Vectors, boxes and affine maps in double precision, in which the host places everything. */
#ifndef HOST_BASE_SPACE_H
#define HOST_BASE_SPACE_H

#include <math.h>
#include <stdbool.h>
#include <sys/param.h>

typedef struct vector {
    double x, y, z;
} vector;

static inline vector vector_of(const double v[3]) {
    return (vector){v[0], v[1], v[2]};
}

static inline vector vector_of_floats(const float v[3]) {
    return (vector){v[0], v[1], v[2]};
}

static inline void vector_store(vector v, double out[3]) {
    out[0] = v.x;
    out[1] = v.y;
    out[2] = v.z;
}

static inline void vector_store_floats(vector v, float out[3]) {
    out[0] = (float)v.x;
    out[1] = (float)v.y;
    out[2] = (float)v.z;
}

static inline vector vector_add(vector a, vector b) {
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vector vector_subtract(vector a, vector b) {
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vector vector_scale(vector v, double factor) {
    return (vector){v.x * factor, v.y * factor, v.z * factor};
}

/* Component by component. */
static inline vector vector_multiply(vector a, vector b) {
    return (vector){a.x * b.x, a.y * b.y, a.z * b.z};
}

/* a + b * factor */
static inline vector vector_step(vector a, vector b, double factor) {
    return vector_add(a, vector_scale(b, factor));
}

static inline double vector_largest(vector v) {
    return fmax(v.x, fmax(v.y, v.z));
}

static inline double vector_dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector vector_cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vector_length(vector v) {
    return sqrt(vector_dot(v, v));
}

/* Zero stays zero. */
static inline vector vector_unit(vector v) {
    const double length = vector_length(v);
    return length > 0 ? (vector){v.x / length, v.y / length, v.z / length} : v;
}

static inline double radians(double degrees) {
    return degrees * (M_PI / 180);
}

static inline double to_degrees(double angle) {
    return angle * (180 / M_PI);
}

typedef struct box {
    vector low, high;
} box;

#define EMPTY_BOX ((box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

void box_add_point(box *bounds, vector point);
void box_add_box(box *bounds, box other);
box box_overlap(box a, box b);
bool box_is_empty(box bounds);
bool box_holds(box bounds, box other);

/* `corner` is from 0 to 7. */
vector box_corner(box bounds, int corner);
vector box_center(box bounds);
double box_radius(box bounds);

typedef struct affine {
    double rows[3][4];
} affine;

/* From a double[3][4]. */
affine affine_of(const void *rows);

/* Scales, then rotates about X, Y and Z by degrees, then translates. Right angles are exact. */
affine affine_from_parts(const double scale[3], const double degrees[3], const double translation[3]);

/* The map that applies `inner` first. */
affine affine_compose(const affine *outer, const affine *inner);

double affine_determinant(const affine *map);

/* The linear part's matrix of cofactors, which maps normals. */
affine affine_cofactors(const affine *map);

/* Whether it comes so near to flattening space that floats cannot invert it. */
bool affine_is_flat(const affine *map);

/* The map must be invertible. */
affine affine_inverse(const affine *map);

affine affine_translation(vector offset);

/* About a unit axis through zero, anticlockwise seen from its tip. */
affine affine_rotation(vector axis, double degrees);

/* The axis of a rotation, times its angle in degrees, from 0 to 180. */
vector affine_rotation_vector(const affine *rotation);

/* Splits a map that is not flat into a stretch along three axes at right angles, which holds any mirror, and
 * then a rotation. The translation is left out. */
void affine_split(const affine *map, affine *stretch, affine *rotation);

typedef enum up_axis {
    UP_Y,
    UP_Z,
    UP_X,
    UP_MINUS_Y,
    UP_MINUS_Z,
    UP_MINUS_X
} up_axis;

/* The rotation that takes +Y to an axis. With Z up it takes the front, +Z, to -Y, as in CAD and Blender. */
affine affine_upright(up_axis up);

/* The unit vector at an azimuth from +Z towards +X, and an elevation towards +Y. */
vector vector_from_angles(double azimuth_degrees, double elevation_degrees);

vector affine_direction(const affine *map, vector direction);
vector affine_point(const affine *map, vector point);

/* The box around a mapped box. */
box affine_box(const affine *map, box bounds);

#endif
