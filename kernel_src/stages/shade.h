/* The stages between a hit and the next ray. They share one launch, so that the surface point and its lobes
 * stay in registers and are never part of a path's state. */
#ifndef KERNEL_STAGES_SHADE_H
#define KERNEL_STAGES_SHADE_H

#include "kernel_src/stages/emission.h"
#include "kernel_src/stages/holdout.h"
#include "kernel_src/stages/indirect_subsurface.h"
#include "kernel_src/stages/lamp_emission.h"
#include "kernel_src/stages/next_iteration_setup.h"
#include "kernel_src/stages/pass_through.h"
#include "kernel_src/stages/path_init.h"
#include "kernel_src/stages/surface_hit.h"

/* Takes a path across one more boundary on the way to its camera ray's start or, if none is left, starts it.
 */
RS_DEVICE void approach(const rs_queue *queue, rs_path *path) {
    if (path->hit.instance == RS_NO_INDEX) {
        rs_path started = camera_path(queue, path->pixel, path->sample, false);
        path_move_into(&started, path_surroundings(path));
        enqueue_next_bounce(queue, &started);
        return;
    }
    const rs_surface surface = surface_at(queue, path->ray, path->hit);
    if (!(hit_instance(queue, path->hit)->flags & RS_INSTANCE_NO_CAMERA))
        path_cross(queue, path, &surface);
    enqueue_past_hit(queue, path);
}

RS_DEVICE void shade_miss(const rs_queue *queue, rs_path *path) {
    if (return_from_probe(queue, path))
        return;
    if (path->flags & RS_PATH_CENTRE)
        end_centre_ray(queue, path, 0, 0.0f);
    else if (path->bounce == 0 && queue->scene->view.transparent)
        add_transparency(queue, path);
    else
        indirect_background(queue, path);
}

/* All that comes before scattering. Returns whether the path is still there to do so. */
RS_DEVICE bool meet_surface(const rs_queue *queue, rs_path *path, const rs_surface *surface) {
    if (path->flags & RS_PATH_CENTRE) {
        const rs_camera_data camera = queue->scene->view.camera;
        end_centre_ray(queue, path, hit_instance(queue, path->hit)->object_id,
                       camera_depth(&camera, surface->position));
        return false;
    }
    media_settle(queue, path, surface);
    ao(queue, path, surface);
    return !holdout(queue, path);
}

/* `crossing` is known already if the hit is that of a `settled` contact. */
RS_DEVICE void shade_hit(const rs_queue *queue, rs_path *path, bool settled, rs_crossing *crossing) {
    const bool emerges = (path->flags & RS_PATH_EMERGING) != 0;
    rs_surface surface = surface_at(queue, path->ray, path->hit);
    if (emerges)
        surface = indirect_subsurface(surface);
    else if ((!settled && pass_through(queue, path, &surface)) || !meet_surface(queue, path, &surface))
        return;
    const bool catches = !emerges && catch_shadows(queue, path, &surface);
    rs_material_data material = shader_eval(queue, &surface);
    if (!emerges && !catches)
        emission(queue, path, &surface, &material);
    const bool ends = path_termination(queue, path);
    if (ends && !((material.flags & RS_MATERIAL_CLEAR) && path_shares_light(path)))
        return;
    path->flags |= meets_shadowless(queue, path) ? RS_PATH_SHADOWED : 0;
    if (path->flags & RS_PATH_DIFFUSE)
        blurring(queue, &material);
    if (settled)
        surface.clearance += same_place_height(&surface, path->hit.t);
    else if (material.transmission > 0.0f)
        *crossing = cross_surface(queue, path_surroundings(path), path->hit, &surface);

    float random[8];
    sampler_draw(emerges ? stream_sampler(queue, path, RS_STREAM_EMERGING) : path_sampler(queue, path),
                 bounce_group(path, RS_GROUP_SCATTER), 2, random);
    rs_bsdf bsdf =
        emerges || catches
            ? bsdf_lambert(surface.shading_normal, splat3(1.0f))
            : shader_lobes(queue, &surface, &material, negate3(path->ray.direction),
                           material.transmission > 0.0f ? crossing->far_index / crossing->near_index : 1.0f);
    if (settled)
        bsdf.glass_tint = mul3(bsdf.glass_tint, path->contact.other_tint);
    if (scene_uses(queue, RS_USES_PASSES) && (bsdf_is_broad(&bsdf) || material.subsurface > 0.0f))
        buffer_add_guides(queue, path, mul3(path->throughput, bsdf_albedo(&bsdf)), bsdf.frame.z);
    if (!ends)
        direct_lighting(queue, path, &surface, &bsdf, &crossing->beyond, catches, random + 4);
    const uint32_t next =
        catches ? RS_NEXT_NONE
                : next_iteration_setup(queue, path, &surface, &material, &bsdf, crossing, random);
    if (next == RS_NEXT_DIPS)
        path->ray = lifted_ray(scene_buffers(queue), &surface, path->ray);
    if (next != RS_NEXT_NONE)
        enqueue_next_bounce(queue, path);
}

RS_DEVICE void shade(const rs_call *call, uint32_t item, uint32_t compiled) {
    const rs_queue queue = queue_using(call, compiled);
    if (item >= queued_paths(&queue))
        return;
    const RS_GLOBAL uint32_t *order = (const RS_GLOBAL uint32_t *)call->buffers[RS_BUFFER_ORDER];
    rs_path path = path_load(path_pool(&queue), queue.values.sorted ? order[item] : item);
    if (path.hit.instance == RS_HIT_GONE)
        return;
    if (path_is_approaching(&queue, &path)) {
        approach(&queue, &path);
        return;
    }
    if (!scene_uses(&queue, RS_USES_VOLUMES) && !(path.flags & RS_PATH_EMERGING))
        lamp_emission(&queue, &path);
    rs_crossing crossing = RS_ZEROED;
    const bool settles = path.hit.instance == RS_NO_INDEX && path_is_touching(&queue, &path);
    if (path.hit.instance == RS_NO_INDEX && !settles)
        shade_miss(&queue, &path);
    else if (!settles || settle_contact(&queue, &path, &crossing))
        shade_hit(&queue, &path, settles, &crossing);
}

RS_DEVICE void kernel_shade_lean(const rs_call *call, uint32_t item) {
    shade(call, item, RS_USES_LEAN);
}

RS_DEVICE void kernel_shade(const rs_call *call, uint32_t item) {
    shade(call, item, RS_USES_ALL);
}

#endif
