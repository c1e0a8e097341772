#include "host/compile/curve.h"

size_t curve_find(const knot_list *curve, double frame) {
    size_t first = 0;
    for (size_t count = curve->count; count > 1; count -= count / 2)
        first += curve->data[first + count / 2].frame <= frame ? count / 2 : 0;
    return first;
}

static double component(const knot *at, int axis) {
    return axis == 0 ? at->value.x : axis == 1 ? at->value.y : at->value.z;
}

static double secant(const knot *from, int axis) {
    return (component(from + 1, axis) - component(from, axis)) / (from[1].frame - from[0].frame);
}

/* Zero at the ends and wherever the curve turns back, and otherwise the secants' harmonic mean, so that the
 * curve eases in and out and never overshoots (Butland 1980). */
static double slope_at(const knot_list *curve, size_t index, int axis) {
    if (index == 0 || index + 1 == curve->count)
        return 0;
    const double before = secant(&curve->data[index - 1], axis);
    const double after = secant(&curve->data[index], axis);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

vector curve_value(const knot_list *curve, double frame, bool is_eased) {
    const size_t index = curve_find(curve, frame);
    const knot *from = &curve->data[index];
    if (frame < from->frame || index + 1 == curve->count)
        return from->value;
    const double length = from[1].frame - from->frame;
    const double t = (frame - from->frame) / length;
    double value[3];
    for (int axis = 0; axis < 3; axis++) {
        const double mean = secant(from, axis);
        const double bend = is_eased ? (1 - t) * (slope_at(curve, index, axis) - mean) -
                                           t * (slope_at(curve, index + 1, axis) - mean)
                                     : 0;
        value[axis] = component(from, axis) + length * t * (mean + (1 - t) * bend);
    }
    return vector_of(value);
}
