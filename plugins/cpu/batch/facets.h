/* Turns the hits on triangles into surfaces, ahead of material evaluation. One path at a time, the long chain
 * of roots and divisions in that would leave the processor idle. */
#ifndef CPU_BATCH_FACETS_H
#define CPU_BATCH_FACETS_H

#include "plugins/cpu/batch/lanes.h"

#include "kernel_src/stages/surface_hit.h"

typedef struct facets {
    /* The normals and the clearance replace the edges and the error that they follow from. */
    lanes_vec3 position, edge_u, edge_v, smooth_normal, direction;
    float u[BATCH_ITEMS], v[BATCH_ITEMS], error[BATCH_ITEMS];
    uint32_t mirrored[BATCH_ITEMS];
    /* A hit near an edge is left to the usual code. */
    uint32_t from_outside[BATCH_ITEMS], near_edge[BATCH_ITEMS];
} facets;

RS_DEVICE void gather_facet(const rs_queue *queue, rs_hit hit, rs_vec3 direction, facets *all, size_t lane) {
    const rs_facet facet = facet_of_hit(queue, hit_triangle(scene_buffers(queue), hit), hit);
    set3(&all->position, lane, facet.position);
    set3(&all->edge_u, lane, facet.edge_u);
    set3(&all->edge_v, lane, facet.edge_v);
    set3(&all->smooth_normal, lane, facet.smooth_normal);
    set3(&all->direction, lane, direction);
    all->u[lane] = hit.u;
    all->v[lane] = hit.v;
    all->error[lane] = facet.transform_error;
    all->mirrored[lane] = facet.mirrored;
}

RS_DEVICE void finish_facet(facets *all, size_t lane) {
    const rs_facet facet = {get3(&all->position, lane), get3(&all->edge_u, lane),
                            get3(&all->edge_v, lane),   get3(&all->smooth_normal, lane),
                            all->error[lane],           all->mirrored[lane] != 0};
    const rs_surface surface = surface_of_facet(&facet, get3(&all->direction, lane));
    all->near_edge[lane] = near_edge(&facet, (rs_hit){.u = all->u[lane], .v = all->v[lane]});
    all->from_outside[lane] = surface.from_outside;
    all->error[lane] = surface.clearance;
    set3(&all->edge_u, lane, surface.normal);
    set3(&all->edge_v, lane, facet_shading_normal(&facet, surface.normal));
}

/* For at most BATCH_ITEMS paths that have hit triangles. */
RS_DEVICE_COLD void prepare_facets(const rs_queue *queue, const uint32_t *items, uint32_t count,
                                   facets *all) {
    rs_queue own = *queue;
    const rs_path_store pool = path_pool(&own);
    for (uint32_t lane = 0; lane < count; lane++) {
        own.time = path_time(&own, items[lane]);
        gather_facet(&own, pool.hit[items[lane]], pool.ray[items[lane]].direction, all, lane);
    }
    IN_LANES(count, finish_facet(all, lane));
}

/* What evaluate_material() takes. Lanes from `count` on have no surface. */
RS_DEVICE rs_surface prepared_surface(const facets *all, uint32_t lane, uint32_t count) {
    rs_surface surface =
        surface_plain(get3(&all->position, lane), get3(&all->edge_u, lane), all->error[lane], 0);
    surface.shading_normal = get3(&all->edge_v, lane);
    surface.from_outside = all->from_outside[lane] != 0;
    surface.hit.instance = lane < count && !all->near_edge[lane] ? 0 : RS_NO_INDEX;
    return surface;
}

#endif
