/* The lean shade kernel in batches. Paths are sorted by what they have met, and those of each sort are shaded
 * together; what is rare goes to the plain kernel. */
#include "plugins/cpu/batch/lights.h"

#include "kernel_src/kernel_list.h"
#include "plugins/cpu/batch/kernels.h"
#include "plugins/cpu/batch/scatter.h"

/* A hit's sort is a sum of the first two. */
enum {
    ON_VOXEL = 1,
    GLOSSY = 2,
    MISSED = 4,
    RARE,
    SORTS
};

typedef struct workspace {
    vertices batch;
    lanes_gloss gloss;
    lighting lights;
    scattering next;
} workspace;

RS_DEVICE uint32_t sort_of(const rs_queue *queue, const rs_path_store *pool, uint32_t item) {
    const rs_hit hit = pool->hit[item];
    if (hit.instance >= RS_HIT_GONE)
        return hit.instance == RS_NO_INDEX && !queue->scene->view.transparent ? MISSED : RARE;
    const rs_material_data *material =
        &RS_SCENE_TABLE(rs_material_data, queue->scene, materials)[material_at(queue, hit)];
    const bool glossy = !(material->flags & RS_MATERIAL_LAMBERT);
    if ((material->flags & RS_MATERIAL_EMITS) || (glossy && !is_rough_and_opaque(material)) ||
        path_termination(queue, &(rs_path){.bounce = pool->bounce[item]}))
        return RARE;
    return (hits_voxel(queue, hit) ? ON_VOXEL : 0u) + (glossy ? GLOSSY : 0u);
}

RS_DEVICE void shade_one_by_one(const rs_call *call, item_list *list) {
    rs_call listed = *call;
    listed.values.trace.sorted = true;
    listed.buffers[RS_BUFFER_ORDER] = list->items;
    rs_cpu_kernels_avx2[RS_KERNEL_shade_lean].run(&listed.values, listed.buffers, list->count);
}

RS_DEVICE void shade_misses(const rs_queue *queue, const rs_world_data *world, const item_list *list,
                            workspace *space) {
    const rs_path_store pool = path_pool(queue);
    lanes_sky *sky = &space->lights.sky;
    if (world->width != 0) {
        for (uint32_t lane = 0; lane < list->count; lane++)
            set3(&space->batch.direction, lane, pool.ray[list->items[lane]].direction);
        IN_LANES(list->count,
                 set_sky_place(sky, lane, world_place_toward(world, get3(&space->batch.direction, lane))));
        read_sky(world, queue->texels, list->count, sky);
    }
    for (uint32_t lane = 0; lane < list->count; lane++) {
        const rs_path path = path_load(pool, list->items[lane]);
        const rs_world_texel texel =
            world->width != 0 ? sky->texel[lane] : world_toward(world, queue->texels, path.ray.direction);
        buffer_add_found_light(queue, &path, background_with(queue, &path, texel));
    }
}

RS_DEVICE void shade_hits(const rs_queue *queue, const rs_queue *in_lanes, const item_list *list,
                          uint32_t sort, workspace *space) {
    vertices *batch = &space->batch;
    const bool voxels = sort & ON_VOXEL;
    lanes_gloss *gloss = sort & GLOSSY ? &space->gloss : NULL;
    load_paths(queue, list, batch);
    if (voxels)
        set_up_voxels(queue, batch);
    else
        set_up_triangles(queue, batch);
    evaluate_materials(queue, voxels, batch);
    if (gloss)
        make_gloss(queue, batch, &space->gloss);
    IN_LANES(batch->count, draw_numbers(in_lanes, RS_GROUP_SCATTER, batch, lane));
    if (scene_uses(queue, RS_LIGHT_CLASSES)) {
        IN_LANES(batch->count, draw_numbers(in_lanes, RS_GROUP_LIGHT, batch, lane));
        light_vertices(queue, in_lanes, batch, gloss, &space->lights);
    }
    scatter_vertices(queue, in_lanes, batch, gloss, &space->next);
}

RS_DEVICE void emit_lamps(const rs_queue *queue, const item_list *list) {
    for (uint32_t lane = 0; scene_uses(queue, RS_USES_SPHERE_LAMPS) && lane < list->count; lane++) {
        const rs_path path = path_load(path_pool(queue), list->items[lane]);
        lamp_emission(queue, &path);
    }
}

void rs_batched_shade(const void *values, void *const *buffers, uint32_t items) {
    const rs_call call = call_of(values, buffers);
    const rs_queue queue = queue_using(&call, RS_USES_LEAN);
    const rs_scene_data header = *queue.scene;
    const rs_queue in_lanes = queue_in_lanes(&queue, &header, RS_USES_LEAN);
    const rs_path_store pool = path_pool(&queue);
    const uint32_t *order = call.buffers[RS_BUFFER_ORDER];
    workspace space = {0};
    item_list lists[SORTS] = {0};
    items = min_u(items, queued_paths(&queue));
    for (uint32_t next = 0, drained = 0; drained < SORTS;) {
        uint32_t sort = SORTS;
        while (next < items && sort == SORTS) {
            const uint32_t item = queue.values.sorted ? order[next++] : next++;
            const uint32_t own = sort_of(&queue, &pool, item);
            lists[own].items[lists[own].count++] = item;
            sort = lists[own].count == BATCH_ITEMS ? own : SORTS;
        }
        sort = sort == SORTS ? drained++ : sort;
        item_list *list = &lists[sort];
        if (list->count == 0)
            continue;
        if (sort == RARE) {
            shade_one_by_one(&call, list);
        } else {
            emit_lamps(&queue, list);
            if (sort == MISSED)
                shade_misses(&queue, &header.world, list, &space);
            else
                shade_hits(&queue, &in_lanes, list, sort, &space);
        }
        list->count = 0;
    }
}
