/* The second half of scene_intersect: holds each ray's hit among the triangles against the octrees. A ray
 * that meets an absent page leaves the pool, and a later launch brings it back with its hit. */
#ifndef KERNEL_STAGES_OCTREE_INTERSECT_H
#define KERNEL_STAGES_OCTREE_INTERSECT_H

#include "kernel_src/camera/camera.h"
#include "kernel_src/octree/waiting.h"
#include "kernel_src/stages/queue_enqueue.h"

RS_DEVICE rs_octree_search octree_search(const RS_PRIVATE rs_call *call, const RS_PRIVATE rs_queue *queue,
                                         bool shadow) {
    const bool any_hit = shadow && !scene_uses(queue, RS_USES_PASSABLE);
    const rs_camera_data camera = queue->scene->view.camera;
    const rs_vec2 pixel = camera_pixel_size(
        &camera, vec2((float)(int32_t)queue->values.image_width, (float)(int32_t)queue->values.image_height));
    const float lod = queue->scene->streaming.lod;
    const rs_octree_search search = {
        queue->scene, pages_of(call), {camera.position, lod * pixel.x, lod * pixel.y}, any_hit, 0, 0,
        queue->time};
    return search;
}

/* Returns whether the hit is final. */
RS_DEVICE bool trace_octrees(const RS_PRIVATE rs_call *call, const RS_PRIVATE rs_queue *queue, uint32_t item,
                             bool shadow, rs_ray ray, RS_PRIVATE rs_octree_cursor *cursor,
                             RS_PRIVATE rs_hit *hit) {
    rs_octree_search search = octree_search(call, queue, shadow);
    hit->t = search.any_hit ? ray.t_max : hit->t; /* An intersector need not give it then. */
    const bool done = octree_intersect(&search, ray, cursor, hit);
    if (search.pages_entered > 0)
        rs_atomic_add_64(&page_tally(queue->control, item)->hits, search.pages_entered);
    if (!done || search.settled > 0)
        rs_atomic_add_64(&page_tally(queue->control, item)->faults, done ? search.settled : 1);
    return done;
}

/* Defines the two kernels for a kind of ray: one for the pool's, and one for a batch of the woken. */
#define RS_DEFINE_OCTREE_KERNELS(kind, KIND, count, enqueue)                                                \
    RS_DEVICE void kernel_octree_##kind##_intersect(const RS_PRIVATE rs_call *call, uint32_t item) {        \
        rs_queue queue = queue_of(call);                                                                    \
        if (item >= count(&queue))                                                                          \
            return;                                                                                         \
        queue.time = kind##_time(&queue, item);                                                             \
        rs_octree_cursor cursor = octree_cursor_start();                                                    \
        rs_hit hit = kind##_pool(&queue).hit[item];                                                         \
        if (!trace_octrees(call, &queue, item, (KIND) == RS_WAITING_SHADOWS, kind##_pool(&queue).ray[item], \
                           &cursor, &hit)) {                                                                \
            const rs_waiting_store store = waiting_store(call, KIND, kind##_bytes(queue.values.uses));      \
            const uint32_t slot = waiting_take(&store);                                                     \
            const rs_##kind##_store fields =                                                                \
                kind##_store(waiting_fields(&store, slot), 1, queue.values.uses);                           \
            rs_##kind record = kind##_load(kind##_pool(&queue), item);                                      \
            record.hit = hit;                                                                               \
            kind##_save(fields, 0, &record);                                                                \
            waiting_hold(&store, slot, cursor);                                                             \
            hit.instance = RS_HIT_GONE;                                                                     \
        }                                                                                                   \
        kind##_pool(&queue).hit[item] = hit;                                                                \
    }                                                                                                       \
    RS_DEVICE void kernel_octree_##kind##_resume(const RS_PRIVATE rs_call *call, uint32_t item) {           \
        rs_queue queue = queue_of(call);                                                                    \
        if (item >= queue.values.batch_count)                                                               \
            return;                                                                                         \
        const rs_waiting_store store = waiting_store(call, KIND, kind##_bytes(queue.values.uses));          \
        const uint32_t slot = store.woken[queue.values.batch_first + item];                                 \
        const rs_##kind##_store fields = kind##_store(waiting_fields(&store, slot), 1, queue.values.uses);  \
        rs_##kind record = kind##_load(fields, 0);                                                          \
        queue.time = record.time;                                                                           \
        rs_octree_cursor cursor = *waiting_cursor(&store, slot);                                            \
        if (trace_octrees(call, &queue, item, (KIND) == RS_WAITING_SHADOWS, record.ray, &cursor,            \
                          &record.hit)) {                                                                   \
            enqueue(&queue, &record);                                                                       \
            waiting_free(&store, slot);                                                                     \
        } else {                                                                                            \
            *fields.hit = record.hit;                                                                       \
            waiting_hold(&store, slot, cursor);                                                             \
        }                                                                                                   \
    }

RS_DEFINE_OCTREE_KERNELS(path, RS_WAITING_PATHS, queued_paths, enqueue_new_path)
RS_DEFINE_OCTREE_KERNELS(shadow, RS_WAITING_SHADOWS, queued_shadows, enqueue_shadow)

#endif
