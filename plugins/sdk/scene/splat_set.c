#include "plugins/sdk/scene/splat_set.h"

#include "common/threads.h"
#include "plugins/sdk/bvh/tree.h"

#include <assert.h>
#include <stdlib.h>

static_assert(sizeof(rs_splat_data) == 64 && sizeof(bvh_record) == sizeof(bvh_node),
              "a splat fills a cache line, and a tree's records are all nodes");

#define MOST_SPLATS (1u << 30)
#define CHUNK_SPLATS 4096u

/* A splat is made no thinner than this share of its length, so that floats still tell where a ray meets it.
 */
#define LEAST_THICKNESS 1e-4
/* Lengths outside these would overflow the squares that the kernels take. Such splats are left out. */
#define LEAST_LENGTH 1e-12
#define MOST_LENGTH 1e12
/* Boxes are widened by this share, for the rounding in where a ray meets a splat. */
#define BOX_SLACK 1e-3

/* A splat in doubles. */
typedef struct ellipsoid {
    double axes[3][3]; /* Unit vectors. */
    double deviations[3], longest;
    double reach; /* Where it ends, in deviations. */
} ellipsoid;

/* False for a splat that no ray can meet. */
static bool find_ellipsoid(const rs_splat *splat, ellipsoid *out) {
    const double w = splat->rotation[0], x = splat->rotation[1], y = splat->rotation[2],
                 z = splat->rotation[3];
    const double norm = w * w + x * x + y * y + z * z, s = 2 / norm;
    const float *centre = splat->centre, *deviations = splat->deviations;
    *out = (ellipsoid){{{1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)},
                        {s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)},
                        {s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)}},
                       .longest = max_f(deviations[0], max_f(deviations[1], deviations[2]))};
    for (int i = 0; i < 3; i++)
        out->deviations[i] = fmax(deviations[i], LEAST_THICKNESS * out->longest);
    if (!(splat->opacity > RS_SPLAT_LEAST_OPACITY))
        return false;
    out->reach = sqrt(2 * log((double)(min_f(splat->opacity, 1) / RS_SPLAT_LEAST_OPACITY)));
    return norm > 0 && isfinite(norm) && out->longest >= LEAST_LENGTH && out->longest <= MOST_LENGTH &&
           fabsf(centre[0]) + fabsf(centre[1]) + fabsf(centre[2]) <= MOST_LENGTH;
}

static bvh_box box_of(const rs_splat *splat, const ellipsoid *shape) {
    bvh_box box = {0};
    for (int axis = 0; axis < 3; axis++) {
        double variance = 0;
        for (int i = 0; i < 3; i++)
            variance += pow(shape->deviations[i] * shape->axes[i][axis], 2);
        const double half = shape->reach * (sqrt(variance) + BOX_SLACK * shape->longest);
        box.low[axis] = nextafterf((float)(splat->centre[axis] - half), -INFINITY);
        box.high[axis] = nextafterf((float)(splat->centre[axis] + half), INFINITY);
    }
    return box;
}

/* U is the Cholesky factor of the inverse of the covariance. */
static rs_splat_data data_of(const rs_splat *splat, const ellipsoid *shape) {
    double inverse[3][3] = {{0}};
    for (int i = 0; i < 3; i++)
        for (int row = 0; row < 3; row++)
            for (int column = row; column < 3; column++)
                inverse[row][column] +=
                    shape->axes[i][row] * shape->axes[i][column] / pow(shape->deviations[i], 2);
    const double xx = sqrt(inverse[0][0]), xy = inverse[0][1] / xx, xz = inverse[0][2] / xx;
    const double yy = sqrt(inverse[1][1] - xy * xy), yz = (inverse[1][2] - xy * xz) / yy;
    const double zz = sqrt(inverse[2][2] - xz * xz - yz * yz);
    return (rs_splat_data){.centre = vec3(splat->centre[0], splat->centre[1], splat->centre[2]),
                           .opacity = splat->opacity,
                           .xx = (float)xx,
                           .xy = (float)xy,
                           .xz = (float)xz,
                           .yy = (float)yy,
                           .yz = (float)yz,
                           .zz = (float)zz,
                           .reach_squared = (float)(shape->reach * shape->reach),
                           .radius = (float)(shape->reach * shape->longest),
                           .color = vec3(splat->color[0], splat->color[1], splat->color[2]),
                           .harmonic_scale = splat->harmonic_scale};
}

/* The tree has no items if no splat can be met. False means a lack of memory. */
static bool build_tree(const rs_splats *source, uint32_t threads, bvh_tree *tree) {
    bvh_box *boxes = malloc((source->splats.count + 1) * sizeof *boxes);
    if (!boxes)
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < source->splats.count; i++) {
        const rs_splat *splat = RS_ELEMENT(rs_splat, source->splats, i);
        ellipsoid shape;
        if (find_ellipsoid(splat, &shape))
            boxes[count++] = box_numbered(box_of(splat, &shape), i);
    }
    const bool ok = count == 0 || bvh_tree_build(boxes, count, false, threads, tree);
    free(boxes);
    return ok;
}

typedef struct writing {
    const rs_splats *source;
    const bvh_tree *tree;
    rs_splat_data *splats;
    int8_t *harmonics;
    size_t harmonic_bytes; /* Of one splat. */
} writing;

static void write_chunk(void *context, size_t chunk) {
    const writing *job = context;
    const uint32_t first = (uint32_t)chunk * CHUNK_SPLATS;
    for (uint32_t i = first; i < min_u(first + CHUNK_SPLATS, job->tree->item_count); i++) {
        const uint32_t number = job->tree->order[i];
        const rs_splat *splat = RS_ELEMENT(rs_splat, job->source->splats, number);
        ellipsoid shape;
        find_ellipsoid(splat, &shape);
        job->splats[i] = data_of(splat, &shape);
        if (job->harmonic_bytes > 0)
            memcpy(job->harmonics + i * job->harmonic_bytes,
                   RS_ELEMENT(int8_t, job->source->harmonics, number), job->harmonic_bytes);
    }
}

static bool write_set(rs_packed_scene *packed, const rs_splats *source, const bvh_tree *tree,
                      rs_splat_set *set, rs_error *error) {
    rs_blob *geometry = &packed->geometry;
    const uint64_t count = tree->item_count;
    const size_t harmonic_bytes = (size_t)3 * set->harmonic_count;
    if (!rs_blob_reserve(geometry, count * sizeof(rs_splat_data), &set->splats, error) ||
        (harmonic_bytes > 0 && !rs_blob_reserve(geometry, count * harmonic_bytes, &set->harmonics, error)) ||
        !rs_blob_append(geometry, tree->records, tree->record_count * sizeof *tree->records, &set->nodes,
                        error))
        return false;
    writing job = {source, tree, rs_blob_at(geometry, set->splats), rs_blob_at(geometry, set->harmonics),
                   harmonic_bytes};
    rs_parallel_for(packed->threads, count / CHUNK_SPLATS + 1, write_chunk, &job);
    return true;
}

static bool make_set(rs_packed_scene *packed, const rs_splats *source, rs_packed_splats *out,
                     rs_error *error) {
    if (source->splats.count > MOST_SPLATS)
        return rs_fail(error, RS_ERROR_UNSUPPORTED, "a set holds at most %u splats", MOST_SPLATS);
    if (source->degree > 3 || (source->degree > 0 && source->harmonics.count != source->splats.count))
        return rs_fail(error, RS_ERROR_INPUT, "a set of splats has a degree above 3, or too few harmonics");
    *out = (rs_packed_splats){box_empty(), {.harmonic_count = source->degree * (source->degree + 2)}};
    bvh_tree tree = {0};
    const bool ok = (build_tree(source, packed->threads, &tree) ||
                     rs_fail(error, RS_ERROR_MEMORY, "out of memory for the tree over %llu splats",
                             (unsigned long long)source->splats.count)) &&
                    (tree.item_count == 0 || write_set(packed, source, &tree, &out->set, error));
    if (tree.item_count > 0)
        out->bounds = tree.bounds;
    bvh_tree_free(&tree);
    return ok;
}

bool rs_pack_splat_set(rs_packed_scene *packed, uint32_t index, rs_packed_splats *out, rs_error *error) {
    const rs_splats source = RS_READ_ELEMENT(rs_splats, packed->source.splats, index);
    const uint64_t key = RS_MIX_TEXT(rs_content_key(packed, source.hash, index), "splats");
    return (rs_parts_recall(&packed->geometry, key, out, sizeof *out) ||
            make_set(packed, &source, out, error)) &&
           rs_parts_remember(&packed->geometry, key, out, sizeof *out, error);
}
