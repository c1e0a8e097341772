/* next_iteration_setup for a batch. */
#ifndef CPU_BATCH_SCATTER_H
#define CPU_BATCH_SCATTER_H

#include "plugins/cpu/batch/vertices.h"

typedef struct scattering {
    rs_ray ray[BATCH_ITEMS];
    lanes_vec3 normal;
    float pdf[BATCH_ITEMS];
    uint32_t goes_on[BATCH_ITEMS];
} scattering;

RS_DEVICE void scatter(const rs_queue *queue, vertices *batch, scattering *next, size_t lane) {
    rs_path path = path_in_lane(batch, lane);
    const rs_surface surface = surface_in_lane(batch, lane);
    const rs_bsdf bsdf = bsdf_in_lane(batch, lane);
    const float random[4] = {batch->random[0][lane], batch->random[1][lane], batch->random[2][lane],
                             batch->random[3][lane]};
    const rs_media none = {0};
    next->goes_on[lane] = next_iteration_setup(queue, &path, &surface, NULL, &bsdf, &none, random);
    set_ray(&next->ray[lane], path.ray);
    set3(&next->normal, lane, path.scatter_normal);
    next->pdf[lane] = path.scatter_pdf;
    set3(&batch->throughput, lane, path.throughput);
    batch->compression[lane] = path.compression;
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
        path.bounce++;
        path_save(store, count, &path);
        count += next->goes_on[lane];
    }
    *stored = count;
}

RS_DEVICE void scatter_vertices(const rs_queue *queue, const rs_queue *in_lanes, vertices *batch,
                                scattering *next) {
    rs_queue known = *in_lanes;
    if (scene_uses(queue, RS_USES_CASTERS)) {
        known.values.uses |= RS_USES_CASTERS;
        IN_LANES(batch->count, scatter(&known, batch, next, lane));
    } else {
        known.values.uses &= ~RS_USES_CASTERS;
        IN_LANES(batch->count, scatter(&known, batch, next, lane));
    }
    enqueue_scattered(queue, batch, next);
}

#endif
