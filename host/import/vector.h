/* The little vector arithmetic that importers need, in doubles. */
#ifndef HOST_IMPORT_VECTOR_H
#define HOST_IMPORT_VECTOR_H

#include <math.h>
#include <stddef.h>

typedef struct vector3 {
    double v[3];
} vector3;

/* From an array of three floats for each index. */
static inline vector3 vector_at(const float *values, size_t index) {
    return (vector3){{values[3 * index], values[3 * index + 1], values[3 * index + 2]}};
}

static inline vector3 vector_from(vector3 start, vector3 end) {
    return (vector3){{end.v[0] - start.v[0], end.v[1] - start.v[1], end.v[2] - start.v[2]}};
}

static inline double vector_dot(vector3 a, vector3 b) {
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2];
}

static inline vector3 vector_cross(vector3 a, vector3 b) {
    return (vector3){{a.v[1] * b.v[2] - a.v[2] * b.v[1], a.v[2] * b.v[0] - a.v[0] * b.v[2],
                      a.v[0] * b.v[1] - a.v[1] * b.v[0]}};
}

static inline double vector_length(vector3 a) {
    return sqrt(vector_dot(a, a));
}

#endif
