/* Curves through values at frames, which move the camera and the objects. */
#ifndef HOST_COMPILE_CURVE_H
#define HOST_COMPILE_CURVE_H

#include "host/base/array.h"
#include "host/base/space.h"

typedef struct knot {
    double frame;
    vector value;
} knot;

/* By rising frame. */
typedef ARRAY(knot) knot_list;

/* The index of the last knot up to a frame, or else of the first. The curve must have one. */
size_t curve_find(const knot_list *curve, double frame);

/* A curve holds its value before its first knot and after its last. Between them it is straight, or else
 * eased. */
vector curve_value(const knot_list *curve, double frame, bool is_eased);

#endif
