/* Adds the light that a path runs into, less the share that shadow rays have already brought. */
#ifndef KERNEL_STAGES_FOUND_LIGHT_H
#define KERNEL_STAGES_FOUND_LIGHT_H

#include "kernel_src/light/emitters.h"
#include "kernel_src/stages/buffer_update.h"
#include "kernel_src/stages/path_termination.h"

typedef struct rs_found_light {
    rs_vec3 whole;
    rs_vec3 shared; /* What multiple importance sampling leaves to the path, beside a straight shadow ray. */
    float distance; /* From where the path last sampled the lights. */
} rs_found_light;

RS_DEVICE bool path_is_glazed(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    return scene_uses(queue, RS_USES_GLASS) && (path->flags & RS_PATH_GLAZED);
}

/* Light that comes straight through glass has scattered no more often than it would have without the glass.
 */
RS_DEVICE void add_found_light(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                               rs_found_light found) {
    if (scene_uses(queue, RS_USES_ALPHA) && (path->flags & RS_PATH_SHADOWED))
        return;
    uint32_t scatterings = path->bounce;
    if (path_is_glazed(queue, path)) {
        const float straightness = glazing_straightness(&path->detour.glazing, found.distance, true);
        if (path->bounce - 1 <= queue->scene->view.max_bounces)
            buffer_add_light(queue, path, mul3(path->throughput, scale3(found.whole, 1.0f - straightness)),
                             scatterings);
        found.shared = scale3(found.shared, straightness);
        scatterings -= path->detour.faces;
    }
    buffer_add_light(queue, path, mul3(path->throughput, found.shared), scatterings);
}

/* Light that no shadow ray looks for. */
RS_DEVICE rs_found_light unsampled_light(rs_vec3 radiance) {
    const rs_found_light found = {radiance, radiance, RS_FAR};
    return found;
}

/* The light of an emitter that the path's ray meets at `t`. */
RS_DEVICE rs_found_light emitter_light(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                                       const RS_PRIVATE rs_emitter *emitter, float t, rs_vec3 radiance) {
    rs_ray straight = {path->ray.origin, 0.0f, path->ray.direction, t};
    if (path_is_glazed(queue, path)) {
        const rs_vec3 to_light =
            add_scaled3(sub3(path->ray.origin, path->detour.origin), path->ray.direction, t);
        straight.origin = path->detour.origin;
        straight.t_max = length3(to_light);
        straight.direction = direction_or(to_light, path->ray.direction);
    }
    const rs_found_light found = {
        radiance, scale3(radiance, emitter_hit_weight(queue, path, emitter, straight)), straight.t_max};
    return found;
}

#endif
