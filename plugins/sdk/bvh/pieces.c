#include "plugins/sdk/bvh/pieces.h"

#include <raysplit/compat_c.h>

#include "kernel_src/base/scalar.h"

#define GRID_STEPS 1048576.0f
/* A triangle is cut if its box has more than this many times the area of its shadows. */
#define LEAST_WASTE 2.0f

typedef struct plane {
    uint32_t axis;
    uint32_t spacing; /* In steps, of the planes of its rank; 0 if the box lies within one step. */
    float place;
} plane;

bvh_cutting_grid bvh_grid_over(bvh_box bounds) {
    return (bvh_cutting_grid){bounds.low,
                              GRID_STEPS / max_f(lanes_largest(bounds.high - bounds.low), 1e-20f)};
}

static plane coarsest_plane(const bvh_cutting_grid *grid, bvh_box box) {
    const bvh_lanes low = (box.low - grid->origin) * grid->steps_per_unit;
    const bvh_lanes high = (box.high - grid->origin) * grid->steps_per_unit;
    plane best = {0};
    for (uint32_t axis = 0; axis < 3; axis++) {
        /* A plane within a step of the box's side is the one that made that side. */
        const uint32_t first = (uint32_t)low[axis] + 1,
                       last = max_u((uint32_t)max_f(high[axis] - 1, 0), first);
        const uint32_t spacing = first == last ? 0 : 0x80000000u >> rs_leading_zeros(first ^ last);
        if (spacing > best.spacing)
            best = (plane){axis, spacing,
                           grid->origin[axis] + (float)(last & (0 - spacing)) / grid->steps_per_unit};
    }
    return best;
}

/* The shadows are those of its parallelogram along the three axes. */
float bvh_cutting_priority(const bvh_corners *triangle, bvh_box box) {
    const bvh_lanes u = triangle->at[1] - triangle->at[0], v = triangle->at[2] - triangle->at[0];
    const float shadows = fabsf(u[1] * v[2] - u[2] * v[1]) + fabsf(u[2] * v[0] - u[0] * v[2]) +
                          fabsf(u[0] * v[1] - u[1] * v[0]);
    return safe_sqrt(box_half_area(box) - LEAST_WASTE * shadows);
}

/* Each half also takes in what rounding may have cost the points where the plane cuts the edges. */
static void halve(const bvh_corners *triangle, bvh_box box, plane cut, bvh_box halves[2]) {
    halves[0] = halves[1] = box_empty();
    for (int i = 0; i < 3; i++) {
        const bvh_lanes from = triangle->at[i], to = triangle->at[(i + 1) % 3];
        const bool above = from[cut.axis] > cut.place;
        halves[above] = box_with_point(halves[above], from);
        if (above == (to[cut.axis] > cut.place))
            continue;
        const bvh_lanes point =
            from + (to - from) * ((cut.place - from[cut.axis]) / (to[cut.axis] - from[cut.axis]));
        const bvh_lanes error = 4 * FLT_EPSILON * (lanes_abs(from) + lanes_abs(to));
        for (int side = 0; side < 2; side++)
            halves[side] = box_join(halves[side], (bvh_box){point - error, point + error});
    }
    for (int side = 0; side < 2; side++)
        halves[side] =
            (bvh_box){lanes_max(halves[side].low, box.low), lanes_min(halves[side].high, box.high)};
}

bvh_box *bvh_cut(const bvh_cutting_grid *grid, const bvh_corners *triangle, bvh_box box, uint32_t cuts,
                 bvh_box *pieces) {
    const plane cut = coarsest_plane(grid, box);
    if (cuts == 0 || cut.spacing == 0) {
        *pieces = box;
        return pieces + 1;
    }
    bvh_box halves[2];
    halve(triangle, box, cut, halves);
    if (box_is_empty(halves[0]) || box_is_empty(halves[1])) {
        *pieces = box;
        return pieces + 1;
    }
    const float lengths[2] = {lanes_largest(halves[0].high - halves[0].low),
                              lanes_largest(halves[1].high - halves[1].low)};
    const uint32_t first_cuts =
        min_u((uint32_t)((float)cuts * (lengths[0] / max_f(lengths[0] + lengths[1], FLT_MIN))), cuts - 1);
    return bvh_cut(grid, triangle, halves[1], cuts - 1 - first_cuts,
                   bvh_cut(grid, triangle, halves[0], first_cuts, pieces));
}
