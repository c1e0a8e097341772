/* path_init for the pixels of a block at once. */
#include "plugins/cpu/batch/lanes.h"

#include "kernel_src/kernel_list.h"
#include "kernel_src/stages/path_init.h"
#include "plugins/cpu/batch/kernels.h"

typedef struct new_paths {
    uint32_t count;
    uint32_t pixel[BATCH_ITEMS], sample[BATCH_ITEMS];
    float random[4][BATCH_ITEMS]; /* The first two become the filter's offsets. */
    rs_ray ray[BATCH_ITEMS];
} new_paths;

RS_DEVICE void draw_numbers(const rs_queue *queue, new_paths *paths, size_t lane) {
    float random[4];
    sampler_draw(sampler_start(paths->pixel[lane], paths->sample[lane], queue->scene->view.seed), 0, random);
    for (int i = 0; i < 4; i++)
        paths->random[i][lane] = random[i];
}

RS_DEVICE void aim_ray(const rs_queue *queue, new_paths *paths, size_t lane) {
    set_ray(&paths->ray[lane],
            pixel_ray(queue, paths->pixel[lane], vec2(paths->random[0][lane], paths->random[1][lane]),
                      vec2(paths->random[2][lane], paths->random[3][lane]), 0.0f));
}

/* A loop that branches on the camera does not become vector code, so the usual camera is made a constant. */
RS_DEVICE void aim_rays(const rs_queue *queue, rs_camera_data *camera, new_paths *paths) {
    if (camera->kind == RS_CAMERA_PERSPECTIVE && camera->aperture_radius == 0 && camera->lens.reach == 0) {
        camera->kind = RS_CAMERA_PERSPECTIVE;
        camera->aperture_radius = 0;
        camera->lens.reach = 0;
        IN_LANES(paths->count, aim_ray(queue, paths, lane));
    } else {
        for (uint32_t lane = 0; lane < paths->count; lane++)
            aim_ray(queue, paths, lane);
    }
}

void RS_FOR_INSTRUCTIONS(rs_batched_path_init)(const void *values, void *const *buffers, uint32_t items) {
    const rs_call call = call_of(values, buffers);
    const rs_queue queue = queue_of(&call);
    if ((has_centre_rays(&queue) && queue.values.first_sample == 0) || paths_approach(&queue) ||
        paths_have_times(&queue) || scene_uses(&queue, RS_USES_TRAINING)) {
        rs_cpu_kernels_avx2[RS_KERNEL_path_init].run(values, buffers, items);
        return;
    }
    rs_scene_data header;
    const rs_queue in_lanes = queue_in_lanes(&queue, &header);
    items = min_u(items, queue.control->new_count);
    new_paths paths = {0};
    for (uint32_t item = 0; item < items;) {
        for (paths.count = 0; item < items && paths.count < BATCH_ITEMS; item++) {
            const rs_path_start start = path_start(&call, &queue, item);
            paths.pixel[paths.count] = start.x | start.y << 16;
            paths.sample[paths.count] = start.sample;
            paths.count += starts_in_image(&queue, start);
        }
        IN_LANES(paths.count, draw_numbers(&in_lanes, &paths, lane));
        for (int axis = 0; axis < 2; axis++)
            for (uint32_t lane = 0; lane < paths.count; lane++)
                paths.random[axis][lane] = sample_filter(&queue.scene->view, paths.random[axis][lane]);
        aim_rays(&in_lanes, &header.view.camera, &paths);
        const rs_path_store store = path_pool(&queue);
        const uint32_t first = rs_atomic_add_32(&queue.control->path_count[queue.values.parity], paths.count);
        for (uint32_t lane = 0; lane < paths.count; lane++) {
            rs_path path = fresh_path(&queue, paths.pixel[lane], paths.sample[lane]);
            path.ray = paths.ray[lane];
            buffer_count_sample(&queue, path.pixel);
            path_save(store, first + lane, &path);
        }
    }
}
