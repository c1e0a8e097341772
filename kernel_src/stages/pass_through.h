/* Hits that a path goes on past without scattering: holes in a surface, invisible boundaries, and the backs
 * of single-sided faces. The camera never sees those backs, as in glTF; for other rays they yield only to a
 * front face in the same place, so that light does not leak. */
#ifndef KERNEL_STAGES_PASS_THROUGH_H
#define KERNEL_STAGES_PASS_THROUGH_H

#include "kernel_src/stages/contact.h"
#include "kernel_src/stages/ray_filter.h"
#include "kernel_src/stages/visibility.h"

RS_DEVICE bool finds_hole(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                          const RS_PRIVATE rs_surface *surface) {
    if (!scene_uses(queue, RS_USES_ALPHA) || was_filtered(queue, path->hit, surface_material(queue, surface)))
        return false;
    const float alpha = material_alpha(queue, surface);
    if (alpha <= 0.0f || alpha >= 1.0f || (path->flags & RS_PATH_CENTRE))
        return alpha < 0.5f;
    float random[4];
    sampler_draw(stream_sampler(queue, path, RS_STREAM_ALPHA), bounce_group(path, 0), random);
    return random[0] >= alpha;
}

RS_DEVICE bool meets_single_back(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_surface *surface) {
    return scene_uses(queue, RS_USES_SINGLE_SIDED) && !surface->from_outside &&
           (surface_material(queue, surface)->flags & RS_MATERIAL_SINGLE_SIDED);
}

RS_DEVICE void path_cross(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path,
                          const RS_PRIVATE rs_surface *surface) {
    if (!scene_uses(queue, RS_USES_VOLUMES | RS_USES_NESTING))
        return;
    const rs_crossing crossing = cross_surface(queue, path_surroundings(path), path->hit, surface);
    path_move_into(path, crossing.beyond);
    path->media_change = crossing.media_change;
}

/* Returns whether it has queued the path to go on. */
RS_DEVICE bool pass_through(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path,
                            const RS_PRIVATE rs_surface *surface) {
    if (!scene_uses(queue, RS_USES_CROSSINGS))
        return false;
    const bool from_behind = meets_single_back(queue, surface);
    const bool in_hole = finds_hole(queue, path, surface);
    const bool ignored = path_ignores(queue, path, surface, in_hole);
    const bool peers = from_behind && path->bounce == 0 && !ignored;
    if (ignored || peers || in_hole) {
        if (!ignored)
            path_cross(queue, path, surface);
        if (!path_is_touching(queue, path))
            path->ray.t_max = whole_ray_length(queue, path);
        path->flags = (path->flags & ~RS_PATH_PROBING) | (peers ? RS_PATH_PEERING : 0);
        path->peered = peers ? path->hit.instance : path->peered;
        enqueue_past_hit(queue, path);
        return true;
    }
    const uint32_t solid = path->flags & RS_PATH_CENTRE ? 0 : solid_of_hit(queue, path->hit);
    if (solid != 0) {
        touch_solid(queue, path, surface, solid);
        return true;
    }
    /* Anything else in the place of a solid's face, like the table under a glass, is met in its stead. */
    if (path_is_touching(queue, path))
        leave_contact(queue, path);
    if (!from_behind || (path->flags & RS_PATH_PROBED))
        return false;
    if (!(path->flags & RS_PATH_PROBING))
        path->ray.t_max = path->hit.t + same_place_distance(surface, path->ray, path->hit.t);
    path->flags |= RS_PATH_PROBING;
    enqueue_past_hit(queue, path);
    return true;
}

/* For a ray that has hit nothing. If it only looked for a front face, this sends it back to take the back
 * face. */
RS_DEVICE bool return_from_probe(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path) {
    if (!scene_uses(queue, RS_USES_SINGLE_SIDED) || !(path->flags & RS_PATH_PROBING))
        return false;
    path->flags ^= RS_PATH_PROBING | RS_PATH_PROBED;
    path->ray.t_max = RS_FAR;
    path->hit.t = path->ray.t_min * (1.0f - RS_POSITION_ERROR);
    enqueue_past_hit(queue, path);
    return true;
}

#endif
