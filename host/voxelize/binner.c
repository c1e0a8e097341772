/* Descends the tree depth first, dealing each node's triangles to its cells. Only the path's lists are held.
 */
#include "host/voxelize/surfaces.h"

#include <string.h>

enum {
    BIN_LEVELS = RS_OCTREE_MAX_LEVELS - BRICK_LEVELS,
    SEPARATING_AXES = 10
};

/* The range of a triangle along a direction, widened by a cube's own reach from its centre. */
typedef struct shadow {
    vector axis;
    double low, high;
} shadow;

/* The triangle's normal, and each edge crossed with each axis (Akenine-Möller 2001). */
static void cast_shadows(double corners[3][3], double half_side, shadow shadows[SEPARATING_AXES]) {
    for (size_t i = 0; i < SEPARATING_AXES; i++) {
        const vector edge = vector_subtract(vector_of(corners[(i + 1) % 3]), vector_of(corners[i % 3]));
        const vector axis =
            i == 0 ? triangle_cross(corners) : vector_cross(edge, (vector){i < 4, i >= 4 && i < 7, i >= 7});
        const double reach = half_side * (fabs(axis.x) + fabs(axis.y) + fabs(axis.z));
        shadows[i] = (shadow){axis, INFINITY, -INFINITY};
        for (size_t c = 0; c < 3; c++) {
            const double along = vector_dot(axis, vector_of(corners[c]));
            shadows[i].low = MIN(along - reach, shadows[i].low);
            shadows[i].high = MAX(along + reach, shadows[i].high);
        }
    }
}

static bool is_in_shadows(const shadow shadows[SEPARATING_AXES], vector centre) {
    for (size_t i = 0; i < SEPARATING_AXES; i++) {
        const double along = vector_dot(shadows[i].axis, centre);
        if (along < shadows[i].low || along > shadows[i].high)
            return false;
    }
    return true;
}

/* The cells, of a node that starts at `start`, that a triangle touches. It errs on the side of too many. */
static uint64_t touched_cells(const surfaces *all, uint32_t triangle, const int32_t start[3], int32_t side) {
    const double margin = 0.01;
    double corners[3][3];
    surfaces_locate(all, triangle, corners);
    int32_t first[3], last[3];
    for (size_t axis = 0; axis < 3; axis++) {
        int32_t low = INT32_MAX, high = -1;
        for (size_t c = 0; c < 3; c++) {
            low = MIN(low, floor_clamped(corners[c][axis] - margin));
            high = MAX(high, floor_clamped(corners[c][axis] + margin));
            corners[c][axis] -= start[axis];
        }
        low = MAX(MAX(low, all->cells->low[axis]), start[axis]);
        high = MIN(MIN(high, all->cells->high[axis] - 1), start[axis] + 4 * side - 1);
        if (low > high)
            return 0;
        first[axis] = (low - start[axis]) / side;
        last[axis] = (high - start[axis]) / side;
    }
    const bool is_small = last[0] - first[0] + last[1] - first[1] + last[2] - first[2] <= 1;
    shadow shadows[SEPARATING_AXES];
    if (!is_small)
        cast_shadows(corners, side / 2.0 + margin, shadows);
    uint64_t mask = 0;
    for (int32_t z = first[2]; z <= last[2]; z++)
        for (int32_t y = first[1]; y <= last[1]; y++)
            for (int32_t x = first[0]; x <= last[0]; x++)
                if (is_small ||
                    is_in_shadows(shadows, vector_scale((vector){x + 0.5, y + 0.5, z + 0.5}, side)))
                    mask |= (uint64_t)1 << (x + 4 * y + 16 * z);
    return mask;
}

static int32_t cell_side(uint32_t level) {
    return BRICK_SIDE << (2 * (BIN_LEVELS - 1 - level));
}

/* NULL stands for all triangles. */
static bool deal(binner *bins, const uint32_t *triangles, size_t count) {
    struct bin_level *node = &bins->levels[bins->level];
    const int32_t side = cell_side(bins->level);
    int32_t start[3];
    for (unsigned axis = 0; axis < 3; axis++)
        start[axis] = (int32_t)key_coordinate(bins->node, axis) * 4 * side;
    if (!ARRAY_RESERVE(&bins->masks, count))
        return false;
    size_t ends[64] = {0};
    for (size_t i = 0; i < count; i++) {
        bins->masks.data[i] = touched_cells(bins->all, triangles ? triangles[i] : (uint32_t)i, start, side);
        node->waiting |= bins->masks.data[i];
        for (uint64_t left = bins->masks.data[i]; left; left &= left - 1)
            ends[mask_first(left)]++;
    }
    for (size_t cell = 0; cell < 64; cell++) {
        node->starts[cell + 1] = node->starts[cell] + ends[cell];
        ends[cell] = node->starts[cell];
    }
    if (!ARRAY_RESERVE(&node->triangles, node->starts[64]))
        return false;
    for (size_t i = 0; i < count; i++)
        for (uint64_t left = bins->masks.data[i]; left; left &= left - 1)
            node->triangles.data[ends[mask_first(left)]++] = triangles ? triangles[i] : (uint32_t)i;
    return true;
}

bool binner_start(binner *bins, const surfaces *all) {
    *bins = (binner){.all = all};
    const int32_t *high = all->cells->high, longest = MAX(high[0], MAX(high[1], high[2]));
    while (bins->top + 1 < BIN_LEVELS && longest <= cell_side(bins->top))
        bins->top++;
    bins->level = bins->top;
    return deal(bins, NULL, all->triangle_count) && binner_advance(bins);
}

bool binner_advance(binner *bins) {
    for (;;) {
        struct bin_level *node = &bins->levels[bins->level];
        if (!node->waiting && bins->level == bins->top) {
            bins->key = UINT64_MAX;
            return true;
        }
        if (!node->waiting) {
            bins->level--;
            bins->node >>= 6;
            continue;
        }
        const uint32_t cell = mask_first(node->waiting);
        node->waiting &= node->waiting - 1;
        bins->key = bins->node << 6 | cell;
        bins->triangles = node->triangles.data + node->starts[cell];
        bins->count = node->starts[cell + 1] - node->starts[cell];
        if (bins->level + 1 == BIN_LEVELS)
            return true;
        bins->level++;
        bins->node = bins->key;
        if (!deal(bins, bins->triangles, bins->count))
            return false;
    }
}

void binner_free(binner *bins) {
    for (size_t level = 0; level < BIN_LEVELS; level++)
        ARRAY_FREE(&bins->levels[level].triangles);
    ARRAY_FREE(&bins->masks);
}
