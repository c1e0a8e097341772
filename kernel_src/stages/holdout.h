/* Holdouts and shadow catchers: objects that are holes to the camera, and ordinary to other rays. Under
 * transparent_glass the camera also sees them so through clear glass, and mirrors do not show a catcher. */
#ifndef KERNEL_STAGES_HOLDOUT_H
#define KERNEL_STAGES_HOLDOUT_H

#include "kernel_src/stages/ao.h"
#include "kernel_src/stages/dispersion.h"
#include "kernel_src/stages/indirect_background.h"
#include "kernel_src/stages/shader_setup.h"

RS_DEVICE bool camera_meets(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                            uint32_t instance_flag) {
    return scene_uses(queue, RS_USES_MATTES) && path_is_in_view(queue, path) &&
           (hit_instance(queue, path->hit)->flags & instance_flag);
}

/* Alpha has no colour, so it takes only the grey part of what tinted glass lets through. */
RS_DEVICE float grey_share(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    const rs_vec3 white = path_white(queue, path);
    const rs_vec3 passed =
        vec3(path->throughput.x / white.x, path->throughput.y / white.y, path->throughput.z / white.z);
    return path->bounce == 0 ? mean3(passed) : min_f(passed.x, min_f(passed.y, passed.z));
}

/* Returns the rest of the throughput, which is to show what would be there without alpha. */
RS_DEVICE rs_vec3 add_transparency(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    const float grey = grey_share(queue, path);
    buffer_add_pass(queue, path->pixel, queue->values.film.transparency,
                    grey * queue->values.film.unit_scale);
    return path->bounce == 0
               ? splat3(0.0f)
               : max3(add_scaled3(path->throughput, path_white(queue, path), -grey), splat3(0.0f));
}

/* Returns whether the path ends here. */
RS_DEVICE bool holdout(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    const bool held = camera_meets(queue, path, RS_INSTANCE_HOLDOUT);
    if (held)
        add_transparency(queue, path);
    return held;
}

/* To a ray that has only been mirrored, a catcher is the world behind it, darkened by what stands near.
 * Diffuse rays still find its surface, which lights an object from below. Returns whether the path ends here.
 */
RS_DEVICE bool mirror_catcher(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                              const RS_PRIVATE rs_surface *surface) {
    if (!scene_uses(queue, RS_USES_MATTES) || !queue->scene->view.transparent_glass ||
        queue->values.film.catcher_lit == 0 || path_is_in_view(queue, path) ||
        (path->flags & RS_PATH_DIFFUSE) ||
        (hit_instance(queue, path->hit)->flags & (RS_INSTANCE_CATCHER | RS_INSTANCE_SPLATS)) !=
            RS_INSTANCE_CATCHER)
        return false;
    const rs_vec3 light = mul3(path->throughput, background_light(queue, path).whole);
    send_shadow_ray(queue, path, occlusion_ray(queue, path, surface, bounce_group(path, 0), RS_FAR),
                    path_surroundings(path), clamp_indirect(queue, light, path->bounce),
                    light_target(path, path->bounce), RS_SHADOW_DIFFUSE);
    return true;
}

RS_DEVICE bool meets_catcher(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    return camera_meets(queue, path, RS_INSTANCE_CATCHER) && queue->values.film.catcher_lit != 0;
}

/* Adds a catcher's coverage, and what lies behind it. */
RS_DEVICE void cover_with_catcher(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    const rs_film_view film = queue->values.film;
    buffer_add_pass(queue, path->pixel, film.catcher_coverage, grey_share(queue, path) * film.unit_scale);
    const rs_vec3 shown = queue->scene->view.transparent ? add_transparency(queue, path) : path->throughput;
    if (largest3(shown) > 0.0f)
        buffer_add_pass3(queue, path->pixel, film.catcher_behind,
                         scale3(mul3(shown, background_light(queue, path).whole), film.radiance_scale));
}

#endif
