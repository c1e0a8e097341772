/* The shade kernel in batches. Paths are sorted by what they have met, and those of each sort are shaded
 * together; what is rare goes to the plain kernel. */
#include "plugins/cpu/batch/catcher.h"

#include "kernel_src/kernel_list.h"
#include "plugins/cpu/batch/kernels.h"
#include "plugins/cpu/batch/scatter.h"
#include "plugins/cpu/batch/sorts.h"

typedef struct workspace {
    vertices batch;
    lanes_gloss gloss;
    lighting lights;
    scattering next;
} workspace;

RS_DEVICE void shade_one_by_one(const rs_call *call, item_list *list) {
    rs_call listed = *call;
    listed.values.trace.sorted = true;
    listed.buffers[RS_BUFFER_ORDER] = list->items;
    const uint32_t kernel = call->values.trace.uses & ~RS_USES_LEAN ? RS_KERNEL_shade : RS_KERNEL_shade_lean;
    rs_cpu_kernels_avx2[kernel].run(&listed.values, listed.buffers, list->count);
}

RS_DEVICE void emit_lamps(const rs_queue *queue, const item_list *list) {
    for (uint32_t lane = 0; scene_uses(queue, RS_USES_SPHERE_LAMPS) && lane < list->count; lane++) {
        const rs_path path = path_load(path_pool(queue), list->items[lane]);
        lamp_emission(queue, &path);
    }
}

RS_DEVICE void shade_misses(const rs_queue *queue, const rs_world_data *world, const item_list *list,
                            workspace *space) {
    const rs_path_store pool = path_pool(queue);
    lanes_sky *sky = &space->lights.sky;
    for (uint32_t lane = 0; lane < list->count; lane++)
        set3(&space->batch.direction, lane, pool.ray[list->items[lane]].direction);
    look_at_sky(world, queue->texels, &space->batch.direction, list->count, sky);
    for (uint32_t lane = 0; lane < list->count; lane++) {
        const rs_path path = path_load(pool, list->items[lane]);
        add_found_light(queue, &path, background_with(queue, &path, sky->texel[lane]));
    }
}

/* Takes the paths at the back of a single-sided face off the list, and shades them. Returns whether any were.
 */
RS_DEVICE bool shade_backs(const rs_call *call, const rs_queue *queue, const vertices *batch,
                           item_list *list) {
    if (!scene_uses(queue, RS_USES_SINGLE_SIDED))
        return false;
    item_list backs;
    backs.count = list->count = 0;
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        rs_surface surface = surface_in_lane(batch, lane);
        surface.material = batch->material[lane];
        item_list *own = meets_single_back(queue, &surface) ? &backs : list;
        own->items[own->count++] = list->items[lane];
    }
    if (backs.count > 0)
        shade_one_by_one(call, &backs);
    return backs.count > 0;
}

RS_DEVICE void shade_vertices(const rs_queue *queue, const rs_queue *in_lanes, uint32_t sort,
                              workspace *space) {
    vertices *batch = &space->batch;
    lanes_gloss *gloss = sort & GLOSSY ? &space->gloss : NULL;
    const bool catches = scene_uses(queue, RS_USES_MATTES) && sort == ON_CATCHER;
    if (catches)
        catch_all_shadows(queue, in_lanes, batch, &space->lights);
    else
        evaluate_materials(queue, sort & ON_VOXEL, batch);
    if (gloss)
        make_gloss(queue, batch, &space->gloss);
    add_guides(queue, batch, gloss);
    if (scene_uses(queue, RS_LIGHT_CLASSES)) {
        IN_LANES(batch->count, draw_numbers(in_lanes, RS_GROUP_LIGHT, batch, lane));
        light_vertices(queue, in_lanes, batch, gloss, catches, &space->lights);
    }
    if (catches)
        return;
    IN_LANES(batch->count, draw_numbers(in_lanes, RS_GROUP_SCATTER, batch, lane));
    scatter_vertices(queue, in_lanes, batch, gloss, &space->next);
}

RS_DEVICE void shade_list(const rs_call *call, const rs_queue *queue, const rs_queue *in_lanes,
                          item_list *list, uint32_t sort, workspace *space) {
    if (sort == MISSED) {
        shade_misses(queue, &in_lanes->scene->world, list, space);
    } else {
        do {
            load_paths(queue, list, &space->batch);
            if (sort & ON_VOXEL)
                set_up_voxels(queue, &space->batch);
            else
                set_up_triangles(queue, &space->batch);
        } while (shade_backs(call, queue, &space->batch, list));
        shade_vertices(queue, in_lanes, sort, space);
    }
    emit_lamps(queue, list);
}

RS_DEVICE void shade_in_batches(const rs_call *call, uint32_t items, uint32_t compiled) {
    const rs_queue queue = queue_using(call, compiled);
    const rs_scene_data header = *queue.scene;
    const rs_queue in_lanes = queue_in_lanes(&queue, &header, RS_USES_LEAN);
    const rs_path_store pool = path_pool(&queue);
    const uint32_t *order = call->buffers[RS_BUFFER_ORDER];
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
        if (sort == RARE)
            shade_one_by_one(call, list);
        else
            shade_list(call, &queue, &in_lanes, list, sort, &space);
        list->count = 0;
    }
}

void rs_batched_shade_lean(const void *values, void *const *buffers, uint32_t items) {
    const rs_call call = call_of(values, buffers);
    shade_in_batches(&call, items, RS_USES_LEAN);
}

void rs_batched_shade(const void *values, void *const *buffers, uint32_t items) {
    const rs_call call = call_of(values, buffers);
    if (call.values.trace.uses & UNBATCHED_USES)
        rs_cpu_kernels_avx2[RS_KERNEL_shade].run(values, buffers, items);
    else
        shade_in_batches(&call, items, ~UNBATCHED_USES);
}
