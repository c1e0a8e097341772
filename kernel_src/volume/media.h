/* Which media a ray is in. They are a set, so a boundary that is met twice, along an edge or where a mesh
 * overlaps itself, does no lasting harm. */
#ifndef KERNEL_VOLUME_MEDIA_H
#define KERNEL_VOLUME_MEDIA_H

#include "kernel_src/geometry/coincidence.h"
#include "kernel_src/state/queue.h"

RS_DEVICE const RS_GLOBAL rs_volume_data *medium_volume(const RS_GLOBAL rs_scene_data *scene,
                                                        uint32_t medium) {
    return &RS_SCENE_TABLE(rs_volume_data, scene,
                           media.volumes)[RS_SCENE_TABLE(uint32_t, scene, media.medium_volumes)[medium]];
}

/* Enters or leaves one medium. Returns whether that changed anything. */
RS_DEVICE bool media_cross(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_media *media, uint32_t medium,
                           bool enters) {
    if (medium == 0)
        return false;
    rs_media others = RS_ZEROED;
    bool held = false;
    for (rs_media left = *media; media_first(left) != 0; left = media_rest(left)) {
        held |= media_first(left) == medium;
        others = media_first(left) == medium ? others : media_with(others, media_first(left));
    }
    if (enters && media_are_full(others)) {
        rs_atomic_add_64(&queue->control->crowded_media, 1);
        return false;
    }
    *media = enters ? media_with(others, medium) : others;
    return held != enters;
}

/* Takes the media to the far side of a surface of an instance. Returns the last that changed, doubled, and
 * plus 1 if it was entered; or 0. */
RS_DEVICE uint32_t media_pass(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_media *media, uint32_t instance,
                              const RS_PRIVATE rs_surface *surface) {
    uint32_t change = 0;
    for (uint32_t i = 0; i < 2 && scene_uses(queue, RS_USES_VOLUMES); i++) {
        const uint32_t medium =
            i == 0 ? RS_SCENE_TABLE(uint32_t, queue->scene, media.material_media)[surface->material]
                   : RS_SCENE_TABLE(rs_instance_data, queue->scene, instances)[instance].interior;
        if (medium != RS_NO_INDEX && media_cross(queue, media, medium, surface->from_outside))
            change = 2 * medium + surface->from_outside;
    }
    return change;
}

/* A boundary that lies in a surface, like that of fog on a floor, may have been crossed first, though
 * whatever starts from the surface starts before it. This takes that crossing back. */
RS_DEVICE void media_settle(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path,
                            const RS_PRIVATE rs_surface *surface) {
    if (scene_uses(queue, RS_USES_VOLUMES) && path->ray.t_min > 0.0f &&
        path->hit.t - path->ray.t_min <= same_place_distance(surface, path->ray, path->hit.t))
        media_cross(queue, &path->media, path->media_change / 2, path->media_change % 2 == 0);
}

#endif
