/* Crossing a surface: which media and solids lie beyond it, and which two indices of refraction meet there.
 */
#ifndef KERNEL_VOLUME_SOLIDS_H
#define KERNEL_VOLUME_SOLIDS_H

#include "kernel_src/volume/media.h"

RS_DEVICE const RS_GLOBAL rs_solid_data *solid_data(const RS_PRIVATE rs_queue *queue, uint32_t solid) {
    return &RS_SCENE_TABLE(rs_solid_data, queue->scene, media.solids)[solid];
}

/* The solid that a hit is a face of, or 0. */
RS_DEVICE uint32_t solid_of_hit(const RS_PRIVATE rs_queue *queue, rs_hit hit) {
    const RS_GLOBAL rs_instance_data *instance =
        &RS_SCENE_TABLE(rs_instance_data, queue->scene, instances)[hit.instance];
    if (!scene_uses(queue, RS_USES_NESTING) || instance->solids == RS_NO_INDEX)
        return 0;
    const uint32_t slot = instance->slots == RS_NO_INDEX
                              ? 0
                              : RS_OFFSET(uint32_t, queue->geometry, instance->slots)[hit.primitive];
    return RS_OFFSET(uint32_t, queue->scene, instance->solids)[slot];
}

RS_DEVICE float surrounding_index(const RS_PRIVATE rs_queue *queue,
                                  const RS_PRIVATE rs_surroundings *around) {
    return scene_uses(queue, RS_USES_NESTING) ? solid_data(queue, filling_solid(around->solids))->ior : 1.0f;
}

RS_DEVICE rs_media solids_without(rs_media solids, uint32_t solid) {
    rs_media others = RS_ZEROED;
    for (; media_first(solids) != 0; solids = media_rest(solids))
        if (media_first(solids) == solid)
            solid = 0;
        else
            others = media_with(others, media_first(solids));
    return others;
}

typedef struct rs_crossing {
    rs_surroundings beyond;
    float near_index, far_index;
    uint32_t buried;       /* The face lies within a solid that takes its place, and rays ignore it. */
    uint32_t media_change; /* What media_pass() gave. */
} rs_crossing;

RS_DEVICE rs_crossing cross_solid(const RS_PRIVATE rs_queue *queue, rs_surroundings before, uint32_t solid,
                                  bool enters) {
    rs_crossing crossing = RS_ZEROED;
    crossing.beyond = before;
    if (!enters)
        crossing.beyond.solids = solids_without(before.solids, solid);
    else if (media_are_full(before.solids))
        rs_atomic_add_64(&queue->control->crowded_media, 1);
    else
        crossing.beyond.solids = media_with(before.solids, solid);
    /* A ray that leaves a solid was in it, even if it never met the way in. */
    const uint32_t near_solid = max_u(filling_solid(before.solids), enters ? 0 : solid);
    const uint32_t far_solid = max_u(filling_solid(crossing.beyond.solids), enters ? solid : 0);
    for (uint32_t i = 0; i < 4 && scene_uses(queue, RS_USES_VOLUMES); i++)
        media_cross(queue, &crossing.beyond.media,
                    solid_data(queue, i < 2 ? near_solid : far_solid)->media[i % 2], i >= 2);
    crossing.near_index = solid_data(queue, near_solid)->ior;
    crossing.far_index = solid_data(queue, far_solid)->ior;
    crossing.buried = near_solid == far_solid;
    return crossing;
}

RS_DEVICE rs_crossing cross_surface(const RS_PRIVATE rs_queue *queue, rs_surroundings before, rs_hit hit,
                                    const RS_PRIVATE rs_surface *surface) {
    const uint32_t solid = solid_of_hit(queue, hit);
    if (solid != 0)
        return cross_solid(queue, before, solid, surface->from_outside);
    const RS_GLOBAL rs_material_data *material =
        &RS_SCENE_TABLE(rs_material_data, queue->scene, materials)[surface->material];
    const bool leaves = !surface->from_outside && !(material->flags & RS_MATERIAL_THIN);
    const float outer = surrounding_index(queue, &before);
    rs_crossing crossing = {before, leaves ? material->ior : outer, leaves ? outer : material->ior, false, 0};
    crossing.media_change = media_pass(queue, &crossing.beyond.media, hit.instance, surface);
    return crossing;
}

RS_DEVICE rs_surroundings path_surroundings(const RS_PRIVATE rs_path *path) {
    const rs_surroundings around = {path->media, path->solids};
    return around;
}

RS_DEVICE void path_move_into(RS_PRIVATE rs_path *path, rs_surroundings around) {
    path->media = around.media;
    path->solids = around.solids;
}

#endif
