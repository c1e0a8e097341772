/* Within a brick and its margin, samples are keyed by cubes of four voxels a side, in rows along X. The
 * sorted list is then itself the grid in which neighbours are found. */
#include "host/voxelize/samples.h"

#include <string.h>

enum {
    CUBES = 32, /* Along a side. */
    ENOUGH_NEIGHBOURS = 10
};

/* Takes coordinates from the margin's corner. */
static uint64_t local_key_part(int32_t coordinate, unsigned axis) {
    return (uint64_t)(coordinate / 4) << (6 + 5 * axis) | (uint64_t)(coordinate % 4) << (2 * axis);
}

static int32_t local_coordinate(uint64_t key, unsigned axis) {
    return (int32_t)((key >> (6 + 5 * axis)) % CUBES * 4 + (key >> (2 * axis)) % 4);
}

bool sample_flush(sample_sender *sender, rs_error *error) {
    const size_t count = sender->count;
    sender->count = 0;
    return !count || sorter_add(sender->samples, sender->batch, count, error);
}

bool sample_send(sample_sender *sender, const int32_t at[3], cell_value value, uint16_t spare,
                 rs_error *error) {
    const int32_t margin = spare & SAMPLE_IS_POINT ? sender->margin : 0;
    uint64_t parts[3][2];
    size_t counts[3] = {0};
    for (unsigned axis = 0; axis < 3; axis++) {
        const int32_t last = MIN(at[axis] + margin, sender->cells->high[axis] - 1) / BRICK_SIDE;
        for (int32_t b = MAX(at[axis] - margin, sender->cells->low[axis]) / BRICK_SIDE; b <= last; b++)
            parts[axis][counts[axis]++] = key_spread((uint32_t)b) << (2 * axis + SAMPLE_LOCAL_BITS) |
                                          local_key_part(at[axis] - b * BRICK_SIDE + SAMPLE_MARGIN, axis);
    }
    for (size_t z = 0; z < counts[2]; z++)
        for (size_t y = 0; y < counts[1]; y++)
            for (size_t x = 0; x < counts[0]; x++)
                sender->batch[sender->count++] =
                    (voxel){parts[0][x] | parts[1][y] | parts[2][z], value, spare};
    return sender->count + 8 <= COUNT_OF(sender->batch) || sample_flush(sender, error);
}

typedef struct neighbourhood {
    const voxel *samples;
    float (*places)[3]; /* From the margin's corner. */
    uint32_t row_starts[CUBES * CUBES + 1];
} neighbourhood;

static bool index_samples(neighbourhood *near, size_t count) {
    near->places = allocate_array(count, sizeof *near->places);
    if (!near->places)
        return false;
    uint32_t row = 0;
    for (uint32_t i = 0; i < count; i++) {
        const voxel *sample = &near->samples[i];
        for (unsigned axis = 0; axis < 3; axis++)
            near->places[i][axis] =
                (float)local_coordinate(sample->key, axis) +
                ((float)((sample->spare >> (5 * axis)) % SAMPLE_STEPS) + 0.5F) / SAMPLE_STEPS;
        while (row <= (sample->key >> 11) % (CUBES * CUBES))
            near->row_starts[row++] = i;
    }
    while (row <= CUBES * CUBES)
        near->row_starts[row++] = (uint32_t)count;
    return true;
}

/* Sums of the offsets of a point's neighbours, and of their products: xx, yy, zz, then xy, yz, zx. */
typedef struct moments {
    float count, first[3], second[6];
} moments;

static void gather_row(const neighbourhood *near, int32_t row, const int32_t cubes[2], const float centre[3],
                       float radius, moments *sums) {
    const uint32_t end = near->row_starts[row + 1];
    uint32_t i = near->row_starts[row];
    for (uint32_t above = end; i < above;) {
        const uint32_t middle = (i + above) / 2;
        const bool is_before = near->places[middle][0] < (float)(4 * cubes[0]);
        i = is_before ? middle + 1 : i;
        above = is_before ? above : middle;
    }
    moments own = *sums;
    for (; i < end && near->places[i][0] < (float)(4 * cubes[1] + 4); i++) {
        const float *place = near->places[i];
        const float offset[3] = {place[0] - centre[0], place[1] - centre[1], place[2] - centre[2]};
        const float squared = offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2];
        /* 1 or 0. A comparison would become a branch, mispredicted half the time. */
        const float weight = 0.5F + copysignf(0.5F, radius * radius - squared);
        own.count += weight;
        UNROLLED
        for (size_t axis = 0; axis < 3; axis++) {
            const float weighted = weight * offset[axis];
            own.first[axis] += weighted;
            own.second[axis] += weighted * offset[axis];
            own.second[3 + axis] += weighted * offset[(axis + 1) % 3];
        }
    }
    *sums = own;
}

static moments gather(const neighbourhood *near, const float centre[3], float radius) {
    int32_t cubes[3][2];
    for (size_t axis = 0; axis < 3; axis++) {
        cubes[axis][0] = MAX((int32_t)(centre[axis] - radius) / 4, 0);
        cubes[axis][1] = MIN((int32_t)(centre[axis] + radius) / 4, CUBES - 1);
    }
    moments sums = {0};
    for (int32_t z = cubes[2][0]; z <= cubes[2][1]; z++)
        for (int32_t y = cubes[1][0]; y <= cubes[1][1]; y++)
            gather_row(near, z * CUBES + y, cubes[0], centre, radius, &sums);
    return sums;
}

/* The direction in which the points vary least (Hoppe and others 1992). It is the one that the adjugate of
 * their covariance stretches most, so a few products find it. False if the points lie along a line. */
static bool fit_plane(const moments *sums, float normal[3]) {
    double covariance[3][3];
    for (size_t i = 0; i < 3; i++) {
        const size_t j = (i + 1) % 3;
        covariance[i][i] = sums->second[i] - (double)sums->first[i] * sums->first[i] / sums->count;
        covariance[i][j] = covariance[j][i] =
            sums->second[3 + i] - (double)sums->first[i] * sums->first[j] / sums->count;
    }
    vector adjugate[3];
    for (size_t i = 0; i < 3; i++)
        adjugate[i] = vector_cross(vector_of(covariance[(i + 1) % 3]), vector_of(covariance[(i + 2) % 3]));
    const double spread = covariance[0][0] + covariance[1][1] + covariance[2][2];
    if (sums->count < 3 || !(adjugate[0].x + adjugate[1].y + adjugate[2].z > 0.03 * spread * spread))
        return false;
    vector found = adjugate[adjugate[0].x > fmax(adjugate[1].y, adjugate[2].z) ? 0
                            : adjugate[1].y > adjugate[2].z                    ? 1
                                                                               : 2];
    for (size_t step = 0; step < 4; step++)
        found = (vector){vector_dot(adjugate[0], found), vector_dot(adjugate[1], found),
                         vector_dot(adjugate[2], found)};
    /* Either side would do, but one side throughout compresses better. */
    const bool flipped = found.z + 0.11 * found.y + 0.07 * found.x < 0;
    vector_store_floats(vector_scale(vector_unit(found), flipped ? -1 : 1), normal);
    return true;
}

/* Looks further and further until it has enough. Leaves `normal` as it is if there is no plane. */
static void estimate_normal(const neighbourhood *near, const float centre[3], float reach, float normal[3]) {
    float radius = 2.5F;
    for (bool is_last = false; !is_last;) {
        is_last = radius >= reach;
        const moments sums = gather(near, centre, is_last ? reach : radius);
        if ((is_last || sums.count >= ENOUGH_NEIGHBOURS) && fit_plane(&sums, normal))
            return;
        radius *= 1.6F;
    }
}

/* The voxels that are kept, from the margin's corner. */
typedef struct window {
    int32_t low[3], high[3];
    int32_t first[3], last[3]; /* Of the whole lattice. */
} window;

static void put(brick *block, const window *kept, const int32_t at[3], const blend *sample, float weight) {
    uint32_t key = 0;
    UNROLLED
    for (unsigned axis = 0; axis < 3; axis++) {
        if (at[axis] < kept->low[axis] || at[axis] >= kept->high[axis])
            return;
        key |= brick_key_part((uint32_t)(at[axis] - SAMPLE_MARGIN), axis);
    }
    blend weighted = {.weight = weight, .material = sample->material};
    UNROLLED
    for (size_t i = 0; i < 3; i++) {
        weighted.color[i] = sample->color[i] * weight;
        weighted.normal[i] = sample->normal[i] * weight;
    }
    brick_add(block, key, &weighted);
}

/* A disc has one voxel in each column along the axis nearest its normal, so it has no holes. A point with no
 * normal becomes a ball of half the size. Weights fall fast, so that a voxel looks like its nearest point. */
static void thicken(brick *block, const window *kept, const float centre[3], const blend *sample,
                    int32_t radius) {
    const float *normal = sample->normal;
    const size_t d = fabsf(normal[0]) > fmaxf(fabsf(normal[1]), fabsf(normal[2])) ? 0
                     : fabsf(normal[1]) > fabsf(normal[2])                        ? 1
                                                                                  : 2;
    const size_t u = (d + 1) % 3, v = (d + 2) % 3;
    const bool is_ball = normal[d] == 0;
    const float limit = (float)radius * (is_ball ? 0.5F : 1);
    int32_t at[3];
    for (at[v] = (int32_t)centre[v] - radius; at[v] <= (int32_t)centre[v] + radius; at[v]++) {
        for (at[u] = (int32_t)centre[u] - radius; at[u] <= (int32_t)centre[u] + radius; at[u]++) {
            const float du = (float)at[u] + 0.5F - centre[u], dv = (float)at[v] + 0.5F - centre[v];
            const float rise = is_ball ? 0 : -(normal[u] * du + normal[v] * dv) / normal[d];
            const float squared = du * du + dv * dv + rise * rise;
            if (squared > limit * limit)
                continue;
            const float half_height = is_ball ? sqrtf(limit * limit - squared) : 0;
            /* A hilltop between points lies above them all. Cutting it off there would open a hole. */
            const int32_t last = MAX((int32_t)(centre[d] + rise + half_height), kept->first[d]);
            for (at[d] = MIN((int32_t)(centre[d] + rise - half_height), kept->last[d]); at[d] <= last;
                 at[d]++)
                put(block, kept, at, sample, 0.1F / ((1 + squared) * (1 + squared)));
        }
    }
}

bool samples_draw(const voxel *samples, size_t count, const point_style *style, const brick_frame *frame,
                  brick *block) {
    window kept;
    for (size_t axis = 0; axis < 3; axis++) {
        kept.low[axis] = frame->low[axis] - frame->start[axis] + SAMPLE_MARGIN;
        kept.high[axis] = frame->high[axis] - frame->start[axis] + SAMPLE_MARGIN;
        kept.first[axis] = frame->cells->low[axis] - frame->start[axis] + SAMPLE_MARGIN;
        kept.last[axis] = frame->cells->high[axis] - 1 - frame->start[axis] + SAMPLE_MARGIN;
    }
    neighbourhood near;
    near.samples = samples;
    near.places = NULL;
    const srgb_tables *srgb = srgb_get_tables();
    for (size_t i = 0; i < count; i++) {
        const bool is_point = samples[i].spare & SAMPLE_IS_POINT;
        const int32_t radius = is_point ? style->thicken : 0;
        int32_t at[3];
        bool touches = true;
        for (unsigned axis = 0; axis < 3; axis++) {
            at[axis] = local_coordinate(samples[i].key, axis);
            touches = touches && at[axis] + radius >= kept.low[axis] && at[axis] - radius < kept.high[axis];
        }
        if (!touches)
            continue;
        blend sample = blend_of(srgb, samples[i].value);
        if (is_point && (style->wants_normals || radius)) {
            if (!near.places && !index_samples(&near, count))
                return false;
            if (samples[i].value.normal[0] == NO_NORMAL)
                estimate_normal(&near, near.places[i], (float)style->reach, sample.normal);
            if (radius)
                thicken(block, &kept, near.places[i], &sample, radius);
        }
        put(block, &kept, at, &sample, 1);
    }
    free(near.places);
    return true;
}
