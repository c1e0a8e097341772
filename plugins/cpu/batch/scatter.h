/* next_iteration_setup for a batch. */
#ifndef CPU_BATCH_SCATTER_H
#define CPU_BATCH_SCATTER_H

#include "plugins/cpu/batch/lobes.h"

typedef struct scattering {
    rs_ray ray[BATCH_ITEMS];
    lanes_vec3 normal;
    float pdf[BATCH_ITEMS];
    uint32_t goes_on[BATCH_ITEMS];
} scattering;

RS_DEVICE void scatter(const rs_queue *queue, vertices *batch, const lanes_gloss *gloss, bool glossy,
                       scattering *next, size_t lane) {
    rs_path path = path_in_lane(batch, lane);
    const rs_surface surface = surface_in_lane(batch, lane);
    const rs_bsdf bsdf = bsdf_in_lane(batch, gloss, glossy, lane);
    const float random[4] = {batch->random[0][lane], batch->random[1][lane], batch->random[2][lane],
                             batch->random[3][lane]};
    const rs_crossing none = {0};
    next->goes_on[lane] = next_iteration_setup(queue, &path, &surface, NULL, &bsdf, &none, random);
    set_ray(&next->ray[lane], path.ray);
    set3(&next->normal, lane, path.scatter_normal);
    next->pdf[lane] = path.scatter_pdf;
    set3(&batch->throughput, lane, path.throughput);
    batch->compression[lane] = path.compression;
    batch->flags[lane] = path.flags;
}

/* A path that has ended is written too, and then overwritten, which is quicker than a branch. */
RS_DEVICE void enqueue_scattered(const rs_queue *queue, const vertices *batch, const scattering *next) {
    const rs_path_store store = paths_in(queue, queue->next_paths);
    uint32_t *stored = &queue->control->path_count[queue->values.parity ^ 1];
    uint32_t count = *stored;
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        rs_path path = path_in_lane(batch, lane);
        path.ray = next->ray[lane];
        path.scatter_normal = get3(&next->normal, lane);
        path.scatter_pdf = next->pdf[lane];
        if (next->goes_on[lane] == RS_NEXT_DIPS)
            path.ray = lifted_in_lane(queue, batch, lane, path.ray);
        path.bounce++;
        path_save(store, count, &path);
        count += next->goes_on[lane] != RS_NEXT_NONE;
    }
    *stored = count;
}

/* `casters` must be a constant, so that the loops know it. */
RS_DEVICE void scatter_all(rs_queue in_lanes, bool casters, vertices *batch, const lanes_gloss *gloss,
                           scattering *next) {
    in_lanes.values.uses =
        casters ? in_lanes.values.uses | RS_USES_CASTERS : in_lanes.values.uses & ~RS_USES_CASTERS;
    if (gloss) {
        IN_LANES(batch->count, scatter(&in_lanes, batch, gloss, true, next, lane));
    } else {
        IN_LANES(batch->count, scatter(&in_lanes, batch, NULL, false, next, lane));
    }
}

/* `gloss` is NULL for a matte batch. */
RS_DEVICE void scatter_vertices(const rs_queue *queue, const rs_queue *in_lanes, vertices *batch,
                                const lanes_gloss *gloss, scattering *next) {
    if (scene_uses(queue, RS_USES_CASTERS))
        scatter_all(*in_lanes, true, batch, gloss, next);
    else
        scatter_all(*in_lanes, false, batch, gloss, next);
    enqueue_scattered(queue, batch, next);
}

#endif
