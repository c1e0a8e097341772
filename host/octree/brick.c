#include "host/octree/brick.h"

blend blend_of(const srgb_tables *srgb, cell_value value) {
    blend sample = {.weight = 1, .material = value.material};
    for (size_t i = 0; i < 3; i++)
        sample.color[i] = srgb->to_linear[value.color[i]];
    if (value.normal[0] != NO_NORMAL)
        normal_decode(value.normal, sample.normal);
    return sample;
}

cell_rounding rounding_make(uint32_t color_tolerance, uint32_t normal_bits) {
    cell_rounding rounding = {.srgb = srgb_get_tables()};
    const uint32_t color_step = 2 * color_tolerance + 1;
    const double normal_step = 127.0 / ((1 << (normal_bits - 1)) - 1);
    for (uint32_t i = 0; i < 256; i++) {
        const uint32_t color = (i + color_tolerance) / color_step * color_step;
        rounding.color[i] = (uint8_t)MIN(color, 255);
        rounding.normal[i] = (uint8_t)lround(127 + round(((double)i - 127) / normal_step) * normal_step);
    }
    rounding.normal[NO_NORMAL] = NO_NORMAL;
    return rounding;
}

/* `scale` is 1 over the weight. */
static inline void round_cell(const blend *sum, float scale, const cell_rounding *rounding,
                              cell_value *restrict cell) {
    uint8_t normal[2];
    normal_encode(sum->normal, normal);
    UNROLLED
    for (size_t i = 0; i < 3; i++)
        cell->color[i] = rounding->color[srgb_encode(rounding->srgb, sum->color[i] * scale)];
    cell->normal[0] = rounding->normal[normal[0]];
    cell->normal[1] = rounding->normal[normal[1]];
    cell->material = (uint8_t)sum->material;
}

cell_value blend_mean(const blend *sum, const cell_rounding *rounding) {
    cell_value cell;
    round_cell(sum, 1 / sum->weight, rounding, &cell);
    return cell;
}

void coding_error_add(coding_error *sum, const coding_error *part) {
    sum->colors += part->colors;
    sum->color_squares += part->color_squares;
    sum->color_worst = fmax(sum->color_worst, part->color_worst);
    sum->normals += part->normals;
    sum->normal_squares += part->normal_squares;
    sum->normal_worst = fmax(sum->normal_worst, part->normal_worst);
}

static void measure_error(const blend *sum, const cell_rounding *rounding, coding_error *total) {
    const cell_value cell = blend_mean(sum, rounding);
    float stored[3];
    normal_decode(cell.normal, stored);
    double along = 0, across_squared = 0;
    for (size_t i = 0; i < 3; i++) {
        const double miss = fabs(srgb_encode_exactly(sum->color[i] / sum->weight) - cell.color[i]);
        coding_error_add(total,
                         &(coding_error){.colors = 1, .color_squares = miss * miss, .color_worst = miss});
        const size_t next = (i + 1) % 3;
        const double across = (double)stored[i] * sum->normal[next] - (double)stored[next] * sum->normal[i];
        along += (double)stored[i] * sum->normal[i];
        across_squared += across * across;
    }
    const double angle = atan2(sqrt(across_squared), along) * 180 / M_PI;
    if (cell.normal[0] != NO_NORMAL)
        coding_error_add(
            total, &(coding_error){.normals = 1, .normal_squares = angle * angle, .normal_worst = angle});
}

static void widen_bounds(subtree *out, uint32_t leaf, uint64_t mask) {
    static const uint64_t first_layers[3] = {0x1111111111111111U, 0x000f000f000f000fU, 0xffffU};
    for (unsigned axis = 0; axis < 3; axis++) {
        const uint32_t start = 4 * ((leaf >> (2 * axis) & 3) | (leaf >> (2 * axis + 4) & 12));
        if (start >= out->low[axis] && start + 4 <= out->high[axis])
            continue;
        for (uint32_t layer = 0; layer < 4; layer++) {
            if (!(mask & first_layers[axis] << (layer << (2 * axis))))
                continue;
            out->low[axis] = MIN(start + layer, out->low[axis]);
            out->high[axis] = start + layer >= out->high[axis] ? start + layer + 1 : out->high[axis];
        }
    }
}

static blend finish_leaf(brick *block, uint32_t leaf, const cell_rounding *rounding, subtree *out) {
    const uint64_t mask = block->leaves[leaf];
    cell_value *cell = out->levels[2].cells.data + out->levels[2].cells.count;
    blend sum = {.material = block->sums[block->slots[64 * leaf + mask_first(mask)]].material};
    for (uint64_t left = mask; left; left &= left - 1) {
        const blend *own = &block->sums[block->slots[64 * leaf + mask_first(left)]];
        const float scale = 1 / own->weight;
        const blend mean = {{own->color[0] * scale, own->color[1] * scale, own->color[2] * scale},
                            {own->normal[0] * scale, own->normal[1] * scale, own->normal[2] * scale},
                            1,
                            own->material};
        round_cell(own, scale, rounding, cell++);
        blend_add(&sum, &mean);
    }
    out->levels[2].cells.count += mask_count(mask);
    out->levels[2].masks.data[out->levels[2].masks.count++] = mask;
    widen_bounds(out, leaf, mask);
    block->leaves[leaf] = 0;
    return sum;
}

static blend finish_middle(brick *block, uint32_t middle, const cell_rounding *rounding, subtree *out) {
    const uint64_t mask = block->middle[middle];
    const uint32_t first_leaf = 64 * middle + mask_first(mask);
    measure_error(&block->sums[block->slots[64 * first_leaf + mask_first(block->leaves[first_leaf])]],
                  rounding, &out->error);
    blend sum = {0};
    for (uint64_t left = mask; left; left &= left - 1) {
        const blend leaf = finish_leaf(block, 64 * middle + mask_first(left), rounding, out);
        out->levels[1].cells.data[out->levels[1].cells.count++] = blend_mean(&leaf, rounding);
        blend_add(&sum, &leaf);
    }
    out->levels[1].masks.data[out->levels[1].masks.count++] = mask;
    block->middle[middle] = 0;
    return sum;
}

bool brick_finish(brick *block, const cell_rounding *rounding, subtree *out) {
    *out = (subtree){.low = {BRICK_SIDE, BRICK_SIDE, BRICK_SIDE}};
    if (!block->root)
        return true;
    size_t counts[BRICK_LEVELS + 1] = {1, mask_count(block->root), 0, block->count};
    for (uint64_t left = block->root; left; left &= left - 1)
        counts[2] += mask_count(block->middle[mask_first(left)]);
    for (size_t level = 0; level < BRICK_LEVELS; level++) {
        out->levels[level].masks.data = allocate_array(counts[level], sizeof(uint64_t));
        out->levels[level].cells.data = allocate_array(counts[level + 1], sizeof(cell_value));
        if (!out->levels[level].masks.data || !out->levels[level].cells.data)
            return false;
    }
    for (uint64_t left = block->root; left; left &= left - 1) {
        const blend middle = finish_middle(block, mask_first(left), rounding, out);
        out->levels[0].cells.data[out->levels[0].cells.count++] = blend_mean(&middle, rounding);
        blend_add(&out->sum, &middle);
    }
    out->levels[0].masks.data[out->levels[0].masks.count++] = block->root;
    block->root = block->count = 0;
    return true;
}

void subtree_free(subtree *tree) {
    for (size_t level = 0; level < BRICK_LEVELS; level++) {
        ARRAY_FREE(&tree->levels[level].masks);
        ARRAY_FREE(&tree->levels[level].cells);
    }
}
