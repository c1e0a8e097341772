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

/* Where a medium stands among them; or else the first free place, which may be one past the last. */
RS_DEVICE uint32_t media_find(const rs_media *media, uint32_t medium) {
    uint32_t i = 0;
    while (i < RS_MEDIA_AT_ONCE && media->ids[i] != 0 && media->ids[i] != medium)
        i++;
    return i;
}

RS_DEVICE bool media_hold(const rs_media *media, uint32_t medium) {
    const uint32_t i = media_find(media, medium);
    return i < RS_MEDIA_AT_ONCE && media->ids[i] != 0;
}

RS_DEVICE void media_cross(const rs_queue *queue, rs_media *media, uint32_t medium, bool enters) {
    if (medium == 0 || media_hold(media, medium) == enters)
        return;
    uint32_t i = media_find(media, medium);
    if (i == RS_MEDIA_AT_ONCE) {
        rs_atomic_add_64(&queue->control->crowded_media, 1);
        return;
    }
    for (; !enters && i + 1 < RS_MEDIA_AT_ONCE; i++)
        media->ids[i] = media->ids[i + 1];
    media->ids[i] = (uint16_t)(enters ? medium : 0);
    media->toggled = (uint16_t)medium;
}

/* Those on the far side of a surface of an instance. */
RS_DEVICE rs_media media_beyond(const rs_queue *queue, rs_media media, uint32_t instance,
                                const rs_surface *surface) {
    if (!scene_uses(queue, RS_USES_VOLUMES))
        return media;
    const uint32_t interior = RS_SCENE_TABLE(rs_instance_data, queue->scene, instances)[instance].interior;
    media.toggled = 0;
    media_cross(queue, &media,
                RS_SCENE_TABLE(uint32_t, queue->scene, media.material_media)[surface->material],
                surface->from_outside);
    media_cross(queue, &media, interior == RS_NO_INDEX ? 0 : interior, surface->from_outside);
    return media;
}

/* Those on its near side. A boundary that lies in the surface, like that of fog on a floor, may have been
 * crossed first, though whatever starts from here starts before it. */
RS_DEVICE rs_media media_before(const rs_queue *queue, const rs_path *path, const rs_surface *surface) {
    rs_media media = path->media;
    if (scene_uses(queue, RS_USES_VOLUMES) && path->ray.t_min > 0.0f &&
        path->hit.t - path->ray.t_min <= same_place_distance(surface, path->ray, path->hit.t))
        media_cross(queue, &media, media.toggled, !media_hold(&media, media.toggled));
    media.toggled = 0;
    return media;
}

#endif
