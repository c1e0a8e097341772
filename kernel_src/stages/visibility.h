/* Which rays ignore a surface: those of a kind that its object is not visible to, and those that the camera
 * has sent through the hidden back of a single-sided face. */
#ifndef KERNEL_STAGES_VISIBILITY_H
#define KERNEL_STAGES_VISIBILITY_H

#include "kernel_src/stages/clear_glass.h"
#include "kernel_src/stages/shader_setup.h"

/* What the camera sees through the hidden back of a mesh would lie in the shadow of something that it cannot
 * see, like a room under its ceiling or a figure in the hull that draws its outline. So the whole path
 * ignores those faces of that mesh which turn their back on the camera, unless they give light. */
RS_DEVICE bool is_peered_through(const RS_PRIVATE rs_queue *queue, uint32_t peered, rs_hit hit,
                                 const RS_PRIVATE rs_surface *surface) {
    const uint32_t flags = surface_material(queue, surface)->flags;
    if (hit.instance != peered ||
        (flags & (RS_MATERIAL_SINGLE_SIDED | RS_MATERIAL_EMITS)) != RS_MATERIAL_SINGLE_SIDED)
        return false;
    const RS_GLOBAL rs_camera_data *camera = &queue->scene->view.camera;
    const rs_vec3 sight =
        camera->kind == RS_CAMERA_ORTHOGRAPHIC ? camera->forward : sub3(surface->position, camera->position);
    return (dot3(sight, surface->normal) > 0.0f) == surface->from_outside;
}

/* Whether the path's light samples have passed this surface, which the path itself has met. */
RS_DEVICE bool meets_shadowless(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    return scene_uses(queue, RS_USES_ALPHA) && path_shares_light(path) && !(path->flags & RS_PATH_SHADOWED) &&
           (hit_instance(queue, path->hit)->flags & RS_INSTANCE_NO_SHADOWS);
}

/* A path that shares its light with shadow rays must find that light just where they do. So it finds none
 * behind an object that only casts shadows. At one that casts none it tosses a coin, and either scatters
 * there or goes on for the light alone. `in_hole` says that it would pass anyway. */
RS_DEVICE bool path_ignores(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path,
                            const RS_PRIVATE rs_surface *surface, bool in_hole) {
    if (scene_uses(queue, RS_USES_SINGLE_SIDED) && (path->flags & RS_PATH_PEERING) && path->bounce > 0 &&
        is_peered_through(queue, path->peered, path->hit, surface))
        return true;
    if (!scene_uses(queue, RS_USES_ALPHA))
        return false;
    const uint32_t instance = hit_instance(queue, path->hit)->flags;
    const uint32_t material = surface_material(queue, surface)->flags;
    if (instance & (path->bounce == 0 ? RS_INSTANCE_NO_CAMERA : RS_INSTANCE_NO_BOUNCES)) {
        const bool shades =
            !in_hole && !(instance & RS_INSTANCE_NO_SHADOWS) && !(material & RS_MATERIAL_CLEAR);
        path->flags |= shades && path_shares_light(path) ? RS_PATH_SHADOWED : 0;
        return true;
    }
    if (in_hole || !meets_shadowless(queue, path))
        return false;
    if (path_termination(queue, path) && !(material & (RS_MATERIAL_EMITS | RS_MATERIAL_UNLIT)))
        return true;
    float random[4];
    sampler_draw(stream_sampler(queue, path, RS_STREAM_VISIBILITY), bounce_group(path, 0), random);
    path->throughput = scale3(path->throughput, 2.0f);
    path->flags |= random[0] < 0.5f ? RS_PATH_LIGHT_ONLY : 0;
    return random[0] < 0.5f;
}

RS_DEVICE bool shadow_ignores(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_shadow *shadow,
                              const RS_PRIVATE rs_surface *surface) {
    return (hit_instance(queue, shadow->hit)->flags & RS_INSTANCE_NO_SHADOWS) ||
           (scene_uses(queue, RS_USES_SINGLE_SIDED) && (shadow->flags & RS_SHADOW_PEERING) &&
            is_peered_through(queue, shadow->peered, shadow->hit, surface));
}

#endif
