/* A batch of paths at their hits: their surfaces, materials and random numbers. */
#ifndef CPU_BATCH_VERTICES_H
#define CPU_BATCH_VERTICES_H

#include "plugins/cpu/batch/lanes.h"

#include "kernel_src/stages/shade.h"

/* Paths by their place in the pool. */
typedef struct item_list {
    uint32_t count;
    uint32_t items[BATCH_ITEMS];
} item_list;

/* The padding keeps what an earlier batch has left in it, or zeros. */
typedef struct vertices {
    uint32_t count;
    const uint32_t *items;
    lanes_vec3 direction, throughput;
    uint32_t pixel[BATCH_ITEMS], sample[BATCH_ITEMS], bounce[BATCH_ITEMS];
    float compression[BATCH_ITEMS];
    uint32_t flags[BATCH_ITEMS];

    /* For a triangle, these hold its facet at first: its smooth normal, the error of its transform, and
     * whether it is mirrored. */
    lanes_vec3 position, normal, shading_normal;
    float clearance[BATCH_ITEMS];
    uint32_t from_outside[BATCH_ITEMS];
    lanes_vec3 edge_u, edge_v;
    float u[BATCH_ITEMS], v[BATCH_ITEMS];
    uint32_t near_edge[BATCH_ITEMS];

    uint32_t material[BATCH_ITEMS];
    lanes_vec3 color;
    float random[8][BATCH_ITEMS];
} vertices;

RS_DEVICE rs_path path_in_lane(const vertices *batch, size_t lane) {
    rs_path path = {.pixel = batch->pixel[lane],
                    .sample = batch->sample[lane],
                    .bounce = batch->bounce[lane],
                    .compression = batch->compression[lane],
                    .flags = batch->flags[lane] & RS_PATH_LASTING & ~RS_PATH_PEERING};
    path.ray.direction = get3(&batch->direction, lane);
    path.throughput = get3(&batch->throughput, lane);
    return path;
}

RS_DEVICE rs_surface surface_in_lane(const vertices *batch, size_t lane) {
    rs_surface surface =
        surface_plain(get3(&batch->position, lane), get3(&batch->normal, lane), batch->clearance[lane], 0);
    surface.shading_normal = get3(&batch->shading_normal, lane);
    surface.from_outside = batch->from_outside[lane] != 0;
    return surface;
}

RS_DEVICE void set_surface(vertices *batch, size_t lane, const rs_surface *surface) {
    set3(&batch->position, lane, surface->position);
    set3(&batch->normal, lane, surface->normal);
    set3(&batch->shading_normal, lane, surface->shading_normal);
    batch->clearance[lane] = surface->clearance;
    batch->from_outside[lane] = surface->from_outside;
}

RS_DEVICE void load_paths(const rs_queue *queue, const item_list *list, vertices *batch) {
    const rs_path_store pool = path_pool(queue);
    batch->count = list->count;
    batch->items = list->items;
    for (uint32_t lane = 0; lane < list->count; lane++) {
        const uint32_t item = list->items[lane];
        set3(&batch->direction, lane, pool.ray[item].direction);
        set3(&batch->throughput, lane, pool.throughput[item]);
        batch->pixel[lane] = pool.pixel[item];
        batch->sample[lane] = pool.sample[item];
        batch->bounce[lane] = pool.bounce[item];
        if (scene_uses(queue, RS_USES_REFRACTION))
            batch->compression[lane] = pool.compression[item];
        if (scene_uses(queue, RS_USES_FLAGS))
            batch->flags[lane] = pool.flags[item];
    }
}

RS_DEVICE void finish_facet(vertices *batch, size_t lane) {
    const rs_facet facet = {get3(&batch->position, lane), get3(&batch->edge_u, lane),
                            get3(&batch->edge_v, lane),   get3(&batch->shading_normal, lane),
                            batch->clearance[lane],       batch->from_outside[lane] != 0};
    rs_surface surface = surface_of_facet(&facet, get3(&batch->direction, lane));
    surface.shading_normal = facet_shading_normal(&facet, surface.normal);
    batch->near_edge[lane] = near_edge(&facet, (rs_hit){.u = batch->u[lane], .v = batch->v[lane]});
    set_surface(batch, lane, &surface);
}

/* In a loop this short, the cache misses of many paths overlap. */
RS_DEVICE void prefetch_vertices(const rs_queue *queue, rs_mesh_triangle triangle) {
    const rs_instance_data *instance = triangle.instance;
    const rs_vec3 *positions = RS_OFFSET(rs_vec3, queue->geometry, instance->positions);
    const rs_vec3 *normals =
        instance->normals != RS_NO_INDEX ? RS_OFFSET(rs_vec3, queue->geometry, instance->normals) : positions;
    const uint32_t corners[3] = {triangle.a, triangle.b, triangle.c};
    for (int i = 0; i < 3; i++) {
        __builtin_prefetch(positions + corners[i]);
        __builtin_prefetch(normals + corners[i]);
    }
}

/* These two leave the tint in `color`. */

RS_DEVICE void set_up_triangles(const rs_queue *queue, vertices *batch) {
    const rs_hit *hits = path_pool(queue).hit;
    for (uint32_t lane = 0; lane < batch->count; lane++)
        prefetch_vertices(queue, hit_triangle(scene_buffers(queue), hits[batch->items[lane]]));
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        const rs_hit hit = hits[batch->items[lane]];
        const rs_mesh_triangle triangle = hit_triangle(scene_buffers(queue), hit);
        const rs_facet facet = facet_of_hit(queue, triangle, hit);
        set3(&batch->position, lane, facet.position);
        set3(&batch->edge_u, lane, facet.edge_u);
        set3(&batch->edge_v, lane, facet.edge_v);
        set3(&batch->shading_normal, lane, facet.smooth_normal);
        set3(&batch->color, lane, tint_of_hit(queue, triangle, hit));
        batch->clearance[lane] = facet.transform_error;
        batch->from_outside[lane] = facet.mirrored;
        batch->u[lane] = hit.u;
        batch->v[lane] = hit.v;
        batch->material[lane] = hit_material(queue, hit);
    }
    IN_LANES(batch->count, finish_facet(batch, lane));
    for (uint32_t lane = 0; lane < batch->count; lane++)
        if (batch->near_edge[lane])
            set3(&batch->position, lane,
                 surface_of_hit(queue, hits[batch->items[lane]], get3(&batch->direction, lane)).position);
}

RS_DEVICE void set_up_voxels(const rs_queue *queue, vertices *batch) {
    const rs_path_store pool = path_pool(queue);
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        const rs_hit hit = pool.hit[batch->items[lane]];
        const rs_surface surface =
            voxel_surface(queue->scene, hit_instance(queue, hit), pool.ray[batch->items[lane]], hit);
        set_surface(batch, lane, &surface);
        set3(&batch->color, lane, surface.tint);
        batch->material[lane] = surface.material;
    }
}

RS_DEVICE void evaluate_materials(const rs_queue *queue, bool voxels, vertices *batch) {
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        rs_surface surface = surface_plain(get3(&batch->position, lane), splat3(0), 0, batch->material[lane]);
        surface.tint = get3(&batch->color, lane);
        if (!voxels)
            surface.hit = path_pool(queue).hit[batch->items[lane]];
        set3(&batch->color, lane, shader_eval(queue, &surface).base_color);
    }
}

RS_DEVICE rs_ray lifted_in_lane(const rs_queue *queue, const vertices *batch, size_t lane, rs_ray ray) {
    rs_surface surface = surface_in_lane(batch, lane);
    const rs_hit hit = path_pool(queue).hit[batch->items[lane]];
    if (!hits_voxel(queue, hit))
        surface.hit = hit;
    return lifted_ray(scene_buffers(queue), &surface, ray);
}

RS_DEVICE void draw_numbers(const rs_queue *queue, uint32_t group, vertices *batch, size_t lane) {
    const rs_path path = path_in_lane(batch, lane);
    float random[4];
    sampler_draw(path_sampler(queue, &path), bounce_group(&path, group), 1, random);
    for (uint32_t i = 0; i < 4; i++)
        batch->random[4 * group + i][lane] = random[i];
}

#endif
