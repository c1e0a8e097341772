/* Hits that a path goes on past without scattering: holes in a surface, invisible boundaries, and the backs
 * of single-sided faces. The camera never sees those backs, as in glTF; for other rays they yield only to a
 * front face in the same place, so that light does not leak. */
#ifndef KERNEL_STAGES_PASS_THROUGH_H
#define KERNEL_STAGES_PASS_THROUGH_H

#include "kernel_src/camera/camera.h"
#include "kernel_src/stages/queue_enqueue.h"
#include "kernel_src/stages/shader_eval.h"
#include "kernel_src/volume/media.h"

RS_DEVICE uint32_t material_flags(const rs_queue *queue, const rs_surface *surface) {
    return RS_SCENE_TABLE(rs_material_data, queue->scene, materials)[surface->material].flags;
}

RS_DEVICE bool finds_hole(const rs_queue *queue, const rs_path *path, const rs_surface *surface) {
    if (!scene_uses(queue, RS_USES_ALPHA))
        return false;
    const float alpha = material_alpha(queue, surface);
    if (alpha <= 0.0f || alpha >= 1.0f || (path->flags & RS_PATH_CENTRE))
        return alpha < 0.5f;
    float random[4];
    sampler_draw(stream_sampler(queue, path, RS_STREAM_ALPHA), bounce_group(path, 0), 1, random);
    return random[0] >= alpha;
}

RS_DEVICE bool meets_single_back(const rs_queue *queue, const rs_surface *surface) {
    return scene_uses(queue, RS_USES_SINGLE_SIDED) && !surface->from_outside &&
           (material_flags(queue, surface) & RS_MATERIAL_SINGLE_SIDED);
}

/* A camera ray ends at the far plane, and any other nowhere. */
RS_DEVICE float whole_ray_length(const rs_queue *queue, const rs_path *path) {
    const rs_camera_data camera = queue->scene->view.camera;
    return path->bounce == 0 ? camera_ray_length(&camera, path->ray.direction) : RS_FAR;
}

/* Returns whether it has queued the path to go on. */
RS_DEVICE bool pass_through(const rs_queue *queue, rs_path *path, const rs_surface *surface) {
    const bool from_behind = meets_single_back(queue, surface);
    if (from_behind && path->bounce > 0 && !(path->flags & RS_PATH_PROBED)) {
        if (!(path->flags & RS_PATH_PROBING))
            path->ray.t_max = path->hit.t + same_place_distance(surface, path->ray, path->hit.t);
        path->flags |= RS_PATH_PROBING;
    } else if ((from_behind && path->bounce == 0) || finds_hole(queue, path, surface)) {
        path->media_change = media_pass(queue, &path->media, path->hit.instance, surface);
        path->ray.t_max = whole_ray_length(queue, path);
        path->flags &= ~(RS_PATH_PROBING | RS_PATH_PEERING);
        path->flags |= from_behind && path->bounce == 0 ? RS_PATH_PEERING : 0;
    } else {
        return false;
    }
    enqueue_past_hit(queue, path);
    return true;
}

/* A hidden face is close to a surface if the gap is at most this share of their distance from the camera. */
#define RS_CLOSE_GAP 0.02f

/* A hidden face that lies close over a surface, like a label or the hull that draws an outline, would leave
 * it in the dark for no visible reason. So rays that the surface reflects start above that face. */
RS_DEVICE void rise_over_hidden_face(const rs_queue *queue, const rs_path *path, rs_surface *surface) {
    const float gap = path->hit.t - path->ray.t_min;
    if (scene_uses(queue, RS_USES_SINGLE_SIDED) && (path->flags & RS_PATH_PEERING) && path->bounce == 0 &&
        gap <= RS_CLOSE_GAP * path->hit.t)
        surface->position = add_scaled3(surface->position, surface->normal,
                                        -1.5f * gap * dot3(surface->normal, path->ray.direction));
}

/* For a ray that has hit nothing. If it only looked for a front face, this sends it back to take the back
 * face. */
RS_DEVICE bool return_from_probe(const rs_queue *queue, rs_path *path) {
    if (!(path->flags & RS_PATH_PROBING))
        return false;
    path->flags ^= RS_PATH_PROBING | RS_PATH_PROBED;
    path->ray.t_max = RS_FAR;
    path->hit.t = path->ray.t_min * (1.0f - RS_POSITION_ERROR);
    enqueue_past_hit(queue, path);
    return true;
}

#endif
