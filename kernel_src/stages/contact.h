/* Faces of solids that lie in one place, like those of a drink and its glass. A ray that bent at the first
 * would start beyond the second, so it first looks a rounding error further, and then treats all that it has
 * found as one face between the solid before them and the solid after. */
#ifndef KERNEL_STAGES_CONTACT_H
#define KERNEL_STAGES_CONTACT_H

#include "kernel_src/camera/camera.h"
#include "kernel_src/stages/queue_enqueue.h"
#include "kernel_src/stages/shader_eval.h"
#include "kernel_src/stages/surface_hit.h"
#include "kernel_src/volume/solids.h"

/* A camera ray ends at the far plane, and any other nowhere. */
RS_DEVICE float whole_ray_length(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    const rs_camera_data camera = queue->scene->view.camera;
    return path->bounce == 0 ? camera_ray_length(&camera, path->ray.direction) : RS_FAR;
}

RS_DEVICE bool path_is_touching(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    return scene_uses(queue, RS_USES_NESTING) && (path->flags & RS_PATH_TOUCHING);
}

/* Notes a face of a solid, and queues the path to look for another. */
RS_DEVICE void touch_solid(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path,
                           const RS_PRIVATE rs_surface *surface, uint32_t solid) {
    RS_PRIVATE rs_contact *contact = &path->contact;
    rs_surroundings around = path_surroundings(path);
    if (!(path->flags & RS_PATH_TOUCHING)) {
        const rs_contact first = {path->hit, around, splat3(1.0f), surface_color(queue, surface)};
        *contact = first;
        path->flags = (path->flags & ~RS_PATH_PROBING) | RS_PATH_TOUCHING;
        path->ray.t_max = path->hit.t + same_place_distance(surface, path->ray, path->hit.t);
    } else if (solid > solid_of_hit(queue, contact->hit)) {
        contact->hit = path->hit;
        contact->other_tint = mul3(contact->other_tint, contact->tint);
        contact->tint = surface_color(queue, surface);
    } else {
        contact->other_tint = mul3(contact->other_tint, surface_color(queue, surface));
    }
    if (!surface->from_outside && !media_hold(around.solids, solid) &&
        !media_are_full(contact->before.solids))
        contact->before.solids = media_with(contact->before.solids, solid); /* It has missed the way in. */
    path_move_into(path, cross_solid(queue, around, solid, surface->from_outside).beyond);
    enqueue_past_hit(queue, path);
}

/* Takes the path back to before the faces. */
RS_DEVICE void leave_contact(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path) {
    path_move_into(path, path->contact.before);
    path->flags &= ~RS_PATH_TOUCHING;
    path->ray.t_max = whole_ray_length(queue, path);
}

/* For a path that has found no further face. Returns whether it has a hit to shade. If the faces are buried
 * in a solid that takes their place, they only tint the path, and it is queued to go on. */
RS_DEVICE bool settle_contact(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path) {
    const rs_contact contact = path->contact;
    const rs_surroundings beyond = path_surroundings(path);
    leave_contact(queue, path);
    if (filling_solid(contact.before.solids) != filling_solid(beyond.solids)) {
        path->hit = contact.hit;
        path->contact.before = beyond;
        path->flags |= RS_PATH_SETTLED;
        return true;
    }
    path_move_into(path, beyond);
    path->throughput = mul3(path->throughput, mul3(contact.tint, contact.other_tint));
    enqueue_past_hit(queue, path);
    return false;
}

RS_DEVICE bool path_is_settled(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    return scene_uses(queue, RS_USES_NESTING) && (path->flags & RS_PATH_SETTLED);
}

/* Of all the faces of a settled contact at once. */
RS_DEVICE rs_crossing cross_contact(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    const rs_surroundings before = path_surroundings(path);
    const rs_crossing crossing = {path->contact.before, surrounding_index(queue, &before),
                                  surrounding_index(queue, &path->contact.before), false, 0};
    return crossing;
}

#endif
