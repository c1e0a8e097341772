/* The stages between a hit and the next ray. They share one launch, so that the surface point and its lobes
 * stay in registers and are never part of a path's state. */
#ifndef KERNEL_STAGES_SHADE_H
#define KERNEL_STAGES_SHADE_H

#include "kernel_src/stages/blurring.h"
#include "kernel_src/stages/emission.h"
#include "kernel_src/stages/holdout.h"
#include "kernel_src/stages/indirect_subsurface.h"
#include "kernel_src/stages/lamp_emission.h"
#include "kernel_src/stages/next_iteration_setup.h"
#include "kernel_src/stages/pass_through.h"
#include "kernel_src/stages/path_init.h"
#include "kernel_src/stages/surface_hit.h"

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
    if (pass_through(queue, path, surface))
        return false;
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

RS_DEVICE void shade_hit(const rs_queue *queue, rs_path *path) {
    const bool emerges = (path->flags & RS_PATH_EMERGING) != 0;
    rs_surface surface = surface_at(queue, path->ray, path->hit);
    if (emerges)
        surface = indirect_subsurface(surface);
    else if (!meet_surface(queue, path, &surface))
        return;
    const bool catches = !emerges && catch_shadows(queue, path, &surface);
    const rs_material_data material = shader_eval(queue, &surface);
    if (!emerges && !catches)
        emission(queue, path, &material);
    if (path_termination(queue, path))
        return;

    float random[8];
    sampler_draw(emerges ? stream_sampler(queue, path, RS_STREAM_EMERGING) : path_sampler(queue, path),
                 bounce_group(path, RS_GROUP_SCATTER), 2, random);
    const rs_bsdf bsdf = emerges || catches
                             ? bsdf_lambert(surface.shading_normal, splat3(1.0f))
                             : shader_lobes(queue, path, &surface, &material, blurring(queue, path));
    if (scene_uses(queue, RS_USES_PASSES) && (bsdf_is_broad(&bsdf) || material.subsurface > 0.0f))
        buffer_add_guides(queue, path, mul3(path->throughput, bsdf_albedo(&bsdf)), bsdf.frame.z);
    rs_media beyond = path->media;
    if (bsdf_transmits(&bsdf))
        media_pass(queue, &beyond, path->hit.instance, &surface);
    else if (material.subsurface == 0.0f)
        rise_over_hidden_face(queue, path, &surface);
    direct_lighting(queue, path, &surface, &bsdf, &beyond, catches, random + 4);
    if (!catches && next_iteration_setup(queue, path, &surface, &material, &bsdf, &beyond, random))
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
    if (!scene_uses(&queue, RS_USES_VOLUMES) && !(path.flags & RS_PATH_EMERGING))
        lamp_emission(&queue, &path);
    if (path.hit.instance == RS_NO_INDEX)
        shade_miss(&queue, &path);
    else
        shade_hit(&queue, &path);
}

RS_DEVICE void kernel_shade_lean(const rs_call *call, uint32_t item) {
    shade(call, item, RS_USES_LEAN);
}

RS_DEVICE void kernel_shade(const rs_call *call, uint32_t item) {
    shade(call, item, RS_USES_ALL);
}

#endif
