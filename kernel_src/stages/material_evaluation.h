/* The stages between a hit and its vertex. They settle all that is particular to a path or a material: what
 * rays pass through, what the surface emits, and its textures and lobes. */
#ifndef KERNEL_STAGES_MATERIAL_EVALUATION_H
#define KERNEL_STAGES_MATERIAL_EVALUATION_H

#include "kernel_src/stages/ao.h"
#include "kernel_src/stages/dispersion.h"
#include "kernel_src/stages/emission.h"
#include "kernel_src/stages/holdout.h"
#include "kernel_src/stages/indirect_subsurface.h"
#include "kernel_src/stages/labels.h"
#include "kernel_src/stages/lamp_emission.h"
#include "kernel_src/stages/learning.h"
#include "kernel_src/stages/pass_through.h"
#include "kernel_src/stages/path_init.h"
#include "kernel_src/stages/splat_emission.h"

/* Takes a path across one more boundary on the way to its camera ray's start or, if none is left, starts it.
 */
RS_DEVICE void approach(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path) {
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

RS_DEVICE bool evaluate_miss(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path,
                             RS_PRIVATE rs_vertex *vertex) {
    if (return_from_probe(queue, path))
        return false;
    if (path->flags & RS_PATH_CENTRE) {
        end_centre_ray(queue, path, 0, 0.0f);
        return false;
    }
    if (queue->scene->view.transparent && path_is_in_view(queue, path)) {
        path->throughput = add_transparency(queue, path);
        if (scene_uses(queue, RS_USES_MATTES) && largest3(path->throughput) > 0.0f)
            add_found_light(queue, path, background_light(queue, path));
        return false;
    }
    if (camera_ray_is_void(path->ray))
        return false;
    if (queue->scene->world.width == 0) {
        add_found_light(queue, path, background_light(queue, path));
        return false;
    }
    vertex->role = RS_VERTEX_ESCAPED;
    vertex->normal = path->ray.direction;
    return true;
}

/* All that comes before scattering. Returns whether the path is still there to do so. */
RS_DEVICE bool meet_surface(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path,
                            const RS_PRIVATE rs_surface *surface) {
    if (path->flags & RS_PATH_CENTRE) {
        const rs_camera_data camera = queue->scene->view.camera;
        add_centre_labels(queue, path, surface);
        end_centre_ray(queue, path, hit_instance(queue, path->hit)->object_id,
                       camera_depth(&camera, surface->position));
        return false;
    }
    media_settle(queue, path, surface);
    ao(queue, path, surface);
    return !holdout(queue, path) && !mirror_catcher(queue, path, surface);
}

RS_DEVICE uint32_t vertex_role(const RS_PRIVATE rs_bsdf *bsdf, bool catches, bool ends) {
    return (catches ? RS_VERTEX_CATCHES : RS_VERTEX_SCATTERS) |
           (ends                  ? RS_VERTEX_ENDS
            : bsdf_is_broad(bsdf) ? RS_VERTEX_LIT
                                  : 0) |
           (bsdf_transmits(bsdf) || bsdf->mapped ? RS_VERTEX_ALL_SIDES : 0);
}

/* The vertex has its crossing already if the hit is that of a `settled` contact. */
RS_DEVICE bool evaluate_hit(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path, rs_surface surface,
                            bool settled, RS_PRIVATE rs_vertex *vertex) {
    const bool emerges = (path->flags & RS_PATH_EMERGING) != 0;
    if (emerges)
        surface = indirect_subsurface(surface);
    else if ((!settled && pass_through(queue, path, &surface)) || !meet_surface(queue, path, &surface))
        return false;
    if (!emerges)
        count_ids(queue, path, &surface);
    const bool catches = !emerges && meets_catcher(queue, path);
    if (hits_splat(queue, path->hit)) {
        splat_emission(queue, path, &surface, catches);
        if (!catches)
            return false;
    } else if (catches) {
        cover_with_catcher(queue, path);
    }
    rs_material_data material = shader_eval(queue, &surface);
    if (!emerges && !catches)
        emission(queue, path, &surface, &material);
    const bool ends = path_termination(queue, path);
    if (ends && !((material.flags & RS_MATERIAL_CLEAR) && path_shares_light(path)))
        return false;

    path->flags |= meets_shadowless(queue, path) ? RS_PATH_SHADOWED : 0;
    if (path->flags & RS_PATH_DIFFUSE)
        blurring(queue, &material);
    RS_PRIVATE rs_crossing *crossing = &vertex->crossing;
    if (settled)
        surface.clearance += same_place_height(&surface, path->hit.t);
    else if (material.transmission > 0.0f || material.diffuse_transmission > 0.0f)
        *crossing = cross_surface(queue, path_surroundings(path), path->hit, &surface);
    RS_PRIVATE rs_bsdf *bsdf = &vertex->bsdf;
    *bsdf =
        emerges || catches
            ? bsdf_lambert(surface.shading_normal, splat3(1.0f))
            : shader_lobes(queue, &surface, &material, negate3(path->ray.direction),
                           material.transmission > 0.0f ? crossing->far_index / crossing->near_index : 1.0f);
    if (settled)
        bsdf->glass_tint = mul3(bsdf->glass_tint, path->contact.other_tint);
    if (scene_uses(queue, RS_USES_PASSES) && (bsdf_is_broad(bsdf) || material.subsurface > 0.0f))
        buffer_add_guides(queue, path, mul3(path->throughput, bsdf_albedo(bsdf)), bsdf->frame.z);
    if (scene_uses(queue, RS_USES_VOLUMES | RS_USES_NESTING))
        path_save(path_pool(queue), vertex->item, path); /* Its media may have changed. */

    const rs_vertex_cell no_cell = {0, 0.0f, 0.0f, 0.0f, 0.0f, 1.0f, 1.0f, 1.0f, 1.0f};
    vertex->cell = no_cell;
    vertex->role = vertex_role(bsdf, catches, ends);
    disperse(queue, path, &material, surface.from_outside, vertex);
    vertex->position = surface.position;
    vertex->normal = surface.normal;
    vertex->shading_normal = surface.shading_normal;
    vertex->clearance = surface.clearance;
    vertex->base_color = material.base_color;
    set_vertex_path(queue, vertex, path);
    if (scene_uses(queue, RS_USES_LEARNING) &&
        (vertex->role & (RS_VERTEX_LIT | RS_VERTEX_CATCHES)) == RS_VERTEX_LIT)
        apply_learning(queue, vertex, bsdf_albedo(bsdf));
    return true;
}

/* Returns whether the path at `item` has a vertex to light. If the caller has
 * `prepared` the surface of the hit's facet, that has the hit. */
RS_DEVICE bool evaluate_material(const RS_PRIVATE rs_queue *queue, uint32_t item, rs_surface prepared,
                                 RS_PRIVATE rs_vertex *vertex) {
    rs_path path = path_load(path_pool(queue), item);
    if (path.hit.instance == RS_HIT_GONE)
        return false;
    if (path_is_approaching(queue, &path)) {
        approach(queue, &path);
        return false;
    }
    if (!scene_uses(queue, RS_USES_VOLUMES) && !(path.flags & RS_PATH_EMERGING))
        lamp_emission(queue, &path);
    vertex->item = item;
    vertex->copies = 1;
    const bool settles = path.hit.instance == RS_NO_INDEX && path_is_touching(queue, &path);
    if (path.hit.instance == RS_NO_INDEX && !settles)
        return evaluate_miss(queue, &path, vertex);
    if (settles && !settle_contact(queue, &path, &vertex->crossing))
        return false;
    return evaluate_hit(queue, &path,
                        prepared.hit.instance != RS_NO_INDEX ? with_attributes(queue, prepared, path.hit)
                                                             : surface_at(queue, path.ray, path.hit),
                        settles, vertex);
}

#endif
