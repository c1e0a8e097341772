/* Vectors and affine maps. Plain structs, because no vector extension works on all three compilers.
 */
#ifndef KERNEL_BASE_VECTOR_H
#define KERNEL_BASE_VECTOR_H

#include "kernel_src/base/scalar.h"

#define RS_PI 3.14159265358979f
#define RS_INV_PI 0.318309886183791f
#define RS_FAR 3.0e38f           /* Stands for an endless distance. */
#define RS_BELOW_ONE 0.99999994f /* The largest float under 1. */

typedef struct rs_vec2 {
    float x, y;
} rs_vec2;

typedef struct rs_vec3 {
    float x, y, z;
} rs_vec3;

/* Maps p to x * p.x + y * p.y + z * p.z + origin. */
typedef struct rs_affine {
    rs_vec3 x, y, z, origin;
} rs_affine;

RS_DEVICE rs_vec2 vec2(float x, float y) {
    const rs_vec2 v = {x, y};
    return v;
}

RS_DEVICE rs_vec3 vec3(float x, float y, float z) {
    const rs_vec3 v = {x, y, z};
    return v;
}

RS_DEVICE rs_vec3 splat3(float value) {
    return vec3(value, value, value);
}

RS_DEVICE rs_vec3 add3(rs_vec3 a, rs_vec3 b) {
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

RS_DEVICE rs_vec3 sub3(rs_vec3 a, rs_vec3 b) {
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

RS_DEVICE rs_vec3 mul3(rs_vec3 a, rs_vec3 b) {
    return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

RS_DEVICE rs_vec3 scale3(rs_vec3 v, float factor) {
    return vec3(v.x * factor, v.y * factor, v.z * factor);
}

/* a + b * factor */
RS_DEVICE rs_vec3 add_scaled3(rs_vec3 a, rs_vec3 b, float factor) {
    return add3(a, scale3(b, factor));
}

RS_DEVICE rs_vec3 negate3(rs_vec3 v) {
    return vec3(-v.x, -v.y, -v.z);
}

RS_DEVICE rs_vec3 abs3(rs_vec3 v) {
    return vec3(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}

RS_DEVICE rs_vec3 min3(rs_vec3 a, rs_vec3 b) {
    return vec3(min_f(a.x, b.x), min_f(a.y, b.y), min_f(a.z, b.z));
}

RS_DEVICE rs_vec3 max3(rs_vec3 a, rs_vec3 b) {
    return vec3(max_f(a.x, b.x), max_f(a.y, b.y), max_f(a.z, b.z));
}

RS_DEVICE rs_vec3 mix3(rs_vec3 a, rs_vec3 b, float share) {
    return add_scaled3(a, sub3(b, a), share);
}

/* `first ? a : b` would choose between addresses, and clang would keep the struct around them in memory. */
RS_DEVICE rs_vec3 choose3(bool first, rs_vec3 a, rs_vec3 b) {
    return vec3(first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z);
}

RS_DEVICE float largest3(rs_vec3 v) {
    return max_f(max_f(v.x, v.y), v.z);
}

RS_DEVICE float smallest3(rs_vec3 v) {
    return min_f(min_f(v.x, v.y), v.z);
}

RS_DEVICE float mean3(rs_vec3 v) {
    return (v.x + v.y + v.z) * (1.0f / 3.0f);
}

RS_DEVICE float component3(rs_vec3 v, uint32_t axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

RS_DEVICE float dot3(rs_vec3 a, rs_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

RS_DEVICE rs_vec3 cross3(rs_vec3 a, rs_vec3 b) {
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

RS_DEVICE float length3(rs_vec3 v) {
    return sqrtf(dot3(v, v));
}

RS_DEVICE rs_vec3 normalize3(rs_vec3 v) {
    return scale3(v, 1.0f / length3(v));
}

/* `vector` at unit length, or `otherwise` if it has none. */
RS_DEVICE rs_vec3 direction_or(rs_vec3 vector, rs_vec3 otherwise) {
    const float length_squared = dot3(vector, vector);
    return length_squared > 1e-36f && length_squared < RS_FAR ? scale3(vector, 1.0f / sqrtf(length_squared))
                                                              : otherwise;
}

/* Whether a direction goes behind a plane and is not meant to go `through`, or the other way round. */
RS_DEVICE bool on_wrong_side(rs_vec3 direction, rs_vec3 normal, bool through) {
    const float side = through ? -1.0f : 1.0f;
    return side * dot3(direction, normal) < 0.0f;
}

RS_DEVICE rs_vec3 affine_vector(rs_affine map, rs_vec3 v) {
    return add_scaled3(add_scaled3(scale3(map.x, v.x), map.y, v.y), map.z, v.z);
}

/* The translation comes last, which keeps the rounding error small far from the origin. */
RS_DEVICE rs_vec3 affine_point(rs_affine map, rs_vec3 p) {
    return add3(affine_vector(map, p), map.origin);
}

RS_DEVICE rs_affine affine_after(rs_affine outer, rs_affine inner) {
    const rs_affine both = {affine_vector(outer, inner.x), affine_vector(outer, inner.y),
                            affine_vector(outer, inner.z), affine_point(outer, inner.origin)};
    return both;
}

/* Applies the transposed linear part: given the inverse of a map, this carries normals. */
RS_DEVICE rs_vec3 affine_transposed(rs_affine map, rs_vec3 v) {
    return vec3(dot3(map.x, v), dot3(map.y, v), dot3(map.z, v));
}

#endif
