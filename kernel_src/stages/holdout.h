/* Holdouts and shadow catchers: objects that are holes to the camera, and ordinary to every other ray. */
#ifndef KERNEL_STAGES_HOLDOUT_H
#define KERNEL_STAGES_HOLDOUT_H

#include "kernel_src/stages/indirect_background.h"
#include "kernel_src/stages/shader_setup.h"

RS_DEVICE bool camera_meets(const rs_queue *queue, const rs_path *path, uint32_t instance_flag) {
    return scene_uses(queue, RS_USES_MATTES) && path->bounce == 0 &&
           (hit_instance(queue, path->hit)->flags & instance_flag);
}

RS_DEVICE void add_transparency(const rs_queue *queue, const rs_path *path) {
    buffer_add_pass(queue, path->pixel, queue->values.film.transparency,
                    mean3(path->throughput) * queue->values.film.unit_scale);
}

/* Returns whether the path ends here. */
RS_DEVICE bool holdout(const rs_queue *queue, const rs_path *path) {
    const bool held = camera_meets(queue, path, RS_INSTANCE_HOLDOUT);
    if (held)
        add_transparency(queue, path);
    return held;
}

RS_DEVICE bool meets_catcher(const rs_queue *queue, const rs_path *path) {
    return camera_meets(queue, path, RS_INSTANCE_CATCHER) && queue->values.film.catcher_lit != 0;
}

/* Adds a catcher's coverage, and what lies behind it. */
RS_DEVICE void cover_with_catcher(const rs_queue *queue, const rs_path *path) {
    const rs_film_view film = queue->values.film;
    buffer_add_pass(queue, path->pixel, film.catcher_coverage, mean3(path->throughput) * film.unit_scale);
    if (queue->scene->view.transparent)
        add_transparency(queue, path);
    else
        buffer_add_pass3(
            queue, path->pixel, film.catcher_behind,
            scale3(mul3(path->throughput, background_light(queue, path).whole), film.radiance_scale));
}

#endif
