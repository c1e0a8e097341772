/* Binned SAH, after Wald 2007, "On fast Construction of SAH-based Bounding Volume Hierarchies". */
#include "plugins/sdk/bvh/split.h"

enum {
    MAX_BINS = 32
}; /* More give no better trees. */

typedef int32_t bin_numbers __attribute__((vector_size(16)));

typedef struct binning {
    bvh_lanes origin, scale;
    int count;
} binning;

/* Items in the bins below `bin` go to the first half. */
typedef struct plane {
    int axis, bin;
    uint32_t count_below;
} plane;

typedef struct bins {
    bvh_box bounds[MAX_BINS];
    uint32_t counts[MAX_BINS];
} bins;

bvh_run bvh_run_of(bvh_box *items, uint32_t count) {
    bvh_box bounds = box_empty(), centres = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        bounds = box_join(bounds, items[i]);
        centres = box_with_point(centres, box_centre(items[i]));
    }
    return (bvh_run){bounds, centres, items, count};
}

/* Short runs get few bins, since their time goes into the sweep. */
static binning choose_binning(const bvh_run *run) {
    const int count = run->count < 4 * (MAX_BINS - 4) ? 4 + (int)run->count / 4 : MAX_BINS;
    const bvh_lanes least = {1e-30f, 1e-30f, 1e-30f, 1e-30f};
    const bvh_lanes size = lanes_max(run->centres.high - run->centres.low, least);
    return (binning){run->centres.low, 0.999f * (float)count / size, count};
}

static inline bin_numbers bins_of(const binning *grid, bvh_box item) {
    return __builtin_convertvector((box_centre(item) - grid->origin) * grid->scale, bin_numbers);
}

static void fill_bins(const bvh_run *run, const binning *grid, bins axes[3]) {
    for (int axis = 0; axis < 3; axis++)
        for (int bin = 0; bin < grid->count; bin++) {
            axes[axis].bounds[bin] = box_empty();
            axes[axis].counts[bin] = 0;
        }
    for (uint32_t i = 0; i < run->count; i++) {
        const bvh_box item = run->items[i];
        const bin_numbers bin = bins_of(grid, item);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            axes[axis].bounds[bin[axis]] = box_join(axes[axis].bounds[bin[axis]], item);
            axes[axis].counts[bin[axis]]++;
        }
    }
}

/* The half areas of three boxes, side by side. */
static inline bvh_lanes half_areas(const bvh_box boxes[3]) {
    const bvh_lanes a = boxes[0].high - boxes[0].low, b = boxes[1].high - boxes[1].low;
    const bvh_lanes c = boxes[2].high - boxes[2].low;
    const bvh_lanes x = {a[0], b[0], c[0], c[0]}, y = {a[1], b[1], c[1], c[1]}, z = {a[2], b[2], c[2], c[2]};
    return x * (y + z) + y * z;
}

/* What a sweep has passed, on all three axes at once. */
typedef struct swept {
    bvh_box bounds[3];
    bin_numbers counts;
} swept;

/* Takes in one more bin, and returns the cost so far. That of no items is NaN, which is never the least. */
static inline bvh_lanes sweep_bin(swept *passed, const bins axes[3], int bin) {
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        passed->bounds[axis] = box_join(passed->bounds[axis], axes[axis].bounds[bin]);
    passed->counts += (bin_numbers){(int32_t)axes[0].counts[bin], (int32_t)axes[1].counts[bin],
                                    (int32_t)axes[2].counts[bin], 0};
    return half_areas(passed->bounds) * __builtin_convertvector(passed->counts, bvh_lanes);
}

/* `count_below` is 0 if no plane parts the items. */
static plane cheapest_plane(const bins axes[3], int bin_count) {
    swept above = {{box_empty(), box_empty(), box_empty()}, {0}}, below = above;
    bvh_lanes costs_above[MAX_BINS];
    for (int bin = bin_count - 1; bin > 0; bin--)
        costs_above[bin] = sweep_bin(&above, axes, bin);
    bvh_lanes least = {FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX};
    bin_numbers best_bin = {0}, best_count = {0};
    for (int bin = 1; bin < bin_count; bin++) {
        const bvh_lanes costs = sweep_bin(&below, axes, bin - 1) + costs_above[bin];
        const bin_numbers better = costs < least;
        least = lanes_min(costs, least);
        best_bin = (better & bin) | (~better & best_bin);
        best_count = (better & below.counts) | (~better & best_count);
    }
    int axis = least[1] < least[0];
    axis = least[2] < least[axis] ? 2 : axis;
    return (plane){axis, best_bin[axis], (uint32_t)best_count[axis]};
}

/* Swaps every item, with no branch to mispredict. */
static void partition(const bvh_run *run, const binning *grid, plane cut) {
    bvh_box *items = run->items;
    uint32_t below = 0;
    for (uint32_t i = 0; i < run->count; i++) {
        const bvh_box item = items[i];
        items[i] = items[below];
        items[below] = item;
        below += bins_of(grid, item)[cut.axis] < cut.bin;
    }
}

static uint32_t reorder(const bvh_run *run, uint64_t max_count) {
    if (run->count == 2)
        return 1;
    const binning grid = choose_binning(run);
    bins axes[3];
    fill_bins(run, &grid, axes);
    const plane cut = cheapest_plane(axes, grid.count);
    if (cut.count_below == 0)
        return run->count / 2;
    partition(run, &grid, cut);
    if (cut.count_below > max_count || run->count - cut.count_below > max_count)
        return run->count / 2;
    return cut.count_below;
}

void bvh_split(const bvh_run *run, uint64_t max_count, bvh_run halves[2]) {
    const uint32_t first = reorder(run, max_count);
    halves[0] = bvh_run_of(run->items, first);
    halves[1] = bvh_run_of(run->items + first, run->count - first);
}
