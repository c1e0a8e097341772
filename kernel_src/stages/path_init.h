/* Takes the next pixel and sample, and makes the camera ray. The pixel filter is sampled, never splatted. */
#ifndef KERNEL_STAGES_PATH_INIT_H
#define KERNEL_STAGES_PATH_INIT_H

#include "kernel_src/camera/camera.h"
#include "kernel_src/camera/motion.h"
#include "kernel_src/stages/buffer_update.h"
#include "kernel_src/stages/queue_enqueue.h"
#include "kernel_src/volume/solids.h"

/* All of it but its ray. */
RS_DEVICE rs_path fresh_path(const RS_PRIVATE rs_queue *queue, uint32_t pixel, uint32_t sample) {
    rs_path path = RS_ZEROED;
    path.pixel = pixel;
    path.sample = sample;
    path.throughput = splat3(1.0f);
    path.roulette_unit = 1.0f;
    path_move_into(&path, queue->scene->camera_place.around);
    return path;
}

/* `offset` is from the pixel's centre. */
RS_DEVICE rs_ray pixel_ray(const RS_PRIVATE rs_queue *queue, uint32_t pixel, rs_vec2 offset,
                           rs_vec2 lens_random, float time) {
    const rs_vec2 at = vec2((float)(int32_t)(pixel & 0xffffu) + 0.5f + offset.x,
                            (float)(int32_t)(pixel >> 16) + 0.5f + offset.y);
    const rs_vec2 size =
        vec2((float)(int32_t)queue->values.image_width, (float)(int32_t)queue->values.image_height);
    const rs_camera_data camera = camera_at(&queue->scene->view, time);
    return camera_ray(&camera, at, size, lens_random);
}

RS_DEVICE bool paths_have_times(const RS_PRIVATE rs_queue *queue) {
    return scene_uses(queue, RS_USES_MOTION) || queue->scene->view.camera_steps > 0;
}

/* A pinhole has a number of the lens to spare, which is stratified together with the place in the pixel. */
RS_DEVICE float draw_time(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                          float lens_random) {
    if (!paths_have_times(queue))
        return 0.0f;
    float random[4] = {lens_random, 0.0f, 0.0f, 0.0f};
    const RS_GLOBAL rs_view_data *view = &queue->scene->view;
    if (view->has_aperture)
        sampler_draw(path_sampler(queue, path), RS_GROUP_SHUTTER, random);
    return random[0] - 0.5f;
}

RS_DEVICE rs_path camera_path(const RS_PRIVATE rs_queue *queue, uint32_t pixel, uint32_t sample,
                              bool centred) {
    rs_path path = fresh_path(queue, pixel, sample);
    path.flags = centred ? RS_PATH_CENTRE : 0;
    float random[4] = {0.5f, 0.5f, 0.5f, 0.5f};
    if (scene_uses(queue, RS_USES_TRAINING)) {
        training_numbers(queue, pixel, sample, random);
        const rs_vec2 offset = vec2(random[0] * (float)(int32_t)queue->values.image_width - 0.5f,
                                    random[1] * (float)(int32_t)queue->values.image_height - 0.5f);
        path.time = draw_time(queue, &path, random[2]);
        path.ray = pixel_ray(queue, 0, offset, vec2(random[2], random[3]), path.time);
        return path;
    }
    if (!centred) {
        sampler_draw(path_sampler(queue, &path), 0, random);
        path.time = draw_time(queue, &path, random[2]);
    }
    const RS_GLOBAL rs_view_data *view = &queue->scene->view;
    path.ray = pixel_ray(queue, pixel, vec2(sample_filter(view, random[0]), sample_filter(view, random[1])),
                         vec2(random[2], random[3]), path.time);
    return path;
}

RS_DEVICE bool paths_approach(const RS_PRIVATE rs_queue *queue) {
    return scene_uses(queue, RS_USES_VOLUMES | RS_USES_NESTING) && queue->scene->camera_place.approach > 0.0f;
}

RS_DEVICE bool path_is_approaching(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    return scene_uses(queue, RS_USES_VOLUMES | RS_USES_NESTING) && (path->flags & RS_PATH_APPROACHING);
}

/* A camera path or, if that may start in other media than its neighbours, its approach. */
RS_DEVICE rs_path first_path(const RS_PRIVATE rs_queue *queue, uint32_t pixel, uint32_t sample,
                             bool centred) {
    rs_path path = camera_path(queue, pixel, sample, centred);
    if (centred || !paths_approach(queue))
        return path;
    const rs_camera_data camera = camera_at(&queue->scene->view, path.time);
    path.ray.t_max = queue->scene->camera_place.approach * camera_slant(&camera, path.ray.direction);
    path.ray.origin = add_scaled3(path.ray.origin, path.ray.direction, -path.ray.t_max);
    path.flags = RS_PATH_APPROACHING;
    return path;
}

RS_DEVICE bool path_is_centre(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    return scene_uses(queue, RS_USES_PASSES) && (path->flags & RS_PATH_CENTRE);
}

/* Sample 0 starts as the ray for depth and labels, and only then as itself: so it needs no room of its
 * own. */
RS_DEVICE void end_centre_ray(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *centre,
                              uint32_t object_id, float depth) {
    const rs_film_view film = queue->values.film;
    buffer_add_pass(queue, centre->pixel, film.depth, depth * film.depth_scale);
    if (film.object_id != 0)
        rs_atomic_add_64(film_sums(queue, centre->pixel) + film.object_id, object_id);
    const rs_path path = first_path(queue, centre->pixel, 0, false);
    enqueue_next_bounce(queue, &path);
}

/* The pixel and sample of a launch's item. The pixel may lie outside the image. */
typedef struct rs_path_start {
    uint32_t x, y, sample;
} rs_path_start;

RS_DEVICE rs_path_start path_start(const RS_PRIVATE rs_call *call, const RS_PRIVATE rs_queue *queue,
                                   uint32_t item) {
    const uint32_t shift = queue->values.patch_shift;
    const uint32_t offset = queue->control->new_pixel + item;
    const uint32_t pass = queue->control->new_sample + (offset >> shift);
    const uint32_t patch = queue->control->new_patch + pass / queue->values.sample_count;
    const uint32_t block =
        (patch << (shift - RS_BLOCK_SHIFT)) + (offset & ((1u << shift) - 1)) / RS_BLOCK_PIXELS;
    const uint32_t tile_corner =
        ((const RS_GLOBAL uint32_t *)call->buffers[RS_BUFFER_TILES])[block / RS_TILE_BLOCKS];
    const uint32_t blocks_across = RS_TILE_EDGE / RS_BLOCK_EDGE;
    const rs_path_start start = {(tile_corner & 0xffffu) + block % blocks_across * RS_BLOCK_EDGE +
                                     offset % RS_BLOCK_EDGE,
                                 (tile_corner >> 16) + block / blocks_across % blocks_across * RS_BLOCK_EDGE +
                                     offset / RS_BLOCK_EDGE % RS_BLOCK_EDGE,
                                 queue->values.first_sample + pass % queue->values.sample_count};
    return start;
}

/* Training has one sample, and no tiles. */
RS_DEVICE rs_path_start training_start(const RS_PRIVATE rs_queue *queue, uint32_t item) {
    const rs_path_start start = {(queue->control->new_patch << queue->values.patch_shift) +
                                     queue->control->new_pixel + item,
                                 0, queue->values.first_sample};
    return start;
}

RS_DEVICE bool starts_in_image(const RS_PRIVATE rs_queue *queue, rs_path_start start) {
    return start.x < queue->values.image_width && start.y < queue->values.image_height;
}

RS_DEVICE bool has_centre_rays(const RS_PRIVATE rs_queue *queue) {
    return scene_uses(queue, RS_USES_PASSES) &&
           ((queue->values.film.depth | queue->values.film.object_id) != 0 ||
            film_has_labels(queue->values.film));
}

RS_DEVICE void path_init(const RS_PRIVATE rs_call *call, uint32_t item, uint32_t compiled) {
    const rs_queue queue = queue_using(call, compiled);
    if (item >= queue.control->new_count)
        return;
    const bool trains = scene_uses(&queue, RS_USES_TRAINING);
    const rs_path_start start = trains ? training_start(&queue, item) : path_start(call, &queue, item);
    if (!trains && !starts_in_image(&queue, start))
        return;
    const rs_path path = first_path(&queue, start.x | start.y << 16, start.sample,
                                    has_centre_rays(&queue) && start.sample == 0);
    if (!trains)
        buffer_count_sample(&queue, path.pixel);
    enqueue_new_path(&queue, &path);
}

RS_DEFINE_BUILDS(path_init)

#endif
