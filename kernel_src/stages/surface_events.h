/* All that may happen at a surface before its material is evaluated. Few hits need any of it. */
#ifndef KERNEL_STAGES_SURFACE_EVENTS_H
#define KERNEL_STAGES_SURFACE_EVENTS_H

#include "kernel_src/stages/ao.h"
#include "kernel_src/stages/holdout.h"
#include "kernel_src/stages/labels.h"
#include "kernel_src/stages/pass_through.h"
#include "kernel_src/stages/path_init.h"
#include "kernel_src/stages/splat_emission.h"
#include "kernel_src/stages/steps.h"

RS_DEVICE bool has_events(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const uint32_t events = RS_VERTEX_EVENTFUL | (vertex->surface.from_outside ? 0 : RS_VERTEX_SINGLE_SIDED);
    return scene_uses(queue, ~RS_USES_LEAN) && vertex_is(vertex, events) &&
           !vertex_is(vertex, RS_VERTEX_REPEATED);
}

/* Returns whether the path is still there to scatter. */
RS_DEVICE bool path_meets(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path,
                          const RS_PRIVATE rs_surface *surface, bool caught) {
    if (!path_is_settled(queue, path) && pass_through(queue, path, surface))
        return false;
    if (path_is_centre(queue, path)) {
        const rs_camera_data camera = queue->scene->view.camera;
        add_centre_labels(queue, path, surface);
        end_centre_ray(queue, path, hit_instance(queue, path->hit)->object_id,
                       camera_depth(&camera, surface->position));
        return false;
    }
    media_settle(queue, path, surface);
    ao(queue, path, surface);
    if (holdout(queue, path) || mirror_catcher(queue, path, surface))
        return false;
    count_ids(queue, path, surface);
    if (!hits_splat(queue, path->hit))
        return true;
    splat_emission(queue, path, surface, caught);
    return caught;
}

/* Gives the vertex's role. What has changed of its path goes back into the pool. */
RS_DEVICE uint32_t meet_surface(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    rs_path path = path_load(path_pool(queue), vertex->item);
    if (!path_meets(queue, &path, &vertex->surface, vertex_is(vertex, RS_VERTEX_CATCHES)))
        return 0;
    path_save(path_pool(queue), vertex->item, &path);
    return vertex->role;
}

RS_DEVICE void show_catcher(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_path path = vertex_whole_path(queue, vertex);
    if (!hits_splat(queue, path.hit))
        cover_with_catcher(queue, &path);
}

/* This follows the surface's own light, which the path does find. */
RS_DEVICE uint32_t note_shadowless(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_path path = vertex_whole_path(queue, vertex);
    return path.flags | (meets_shadowless(queue, &path) ? RS_PATH_SHADOWED : 0);
}

RS_DEVICE bool may_be_shadowless(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scene_uses(queue, RS_USES_ALPHA) && vertex_is(vertex, RS_VERTEX_EVENTFUL | RS_VERTEX_EMERGES);
}

RS_DEVICE bool is_settled(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_path path = vertex_path(vertex);
    return vertex_is(vertex, RS_VERTEX_EVENTFUL) && path_is_settled(queue, &path);
}

/* Rays start clear of all the faces. */
RS_DEVICE float clear_contact(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return vertex->surface.clearance +
           same_place_height(&vertex->surface, path_pool(queue).hit[vertex->item].t);
}

#endif
