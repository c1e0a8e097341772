/* Which paths can share a batch. Any path can be RARE, which is shaded by the plain kernel. */
#ifndef CPU_BATCH_SORTS_H
#define CPU_BATCH_SORTS_H

#include "plugins/cpu/batch/lanes.h"

#include "kernel_src/stages/shade.h"

/* A scene that uses any of these has no batches. */
#define UNBATCHED_USES                                                                             \
    (RS_USES_VOLUMES | RS_USES_GRIDS | RS_USES_SUBSURFACE | RS_USES_OCCLUSION | RS_USES_BLURRING | \
     RS_USES_NESTING)

/* The sort of an ordinary hit is a sum of the first two. */
enum {
    ON_VOXEL = 1,
    GLOSSY = 2,
    ON_CATCHER = 4,
    MISSED,
    RARE,
    SORTS
};

/* Whether there is more to the path than a batch holds. */
RS_DEVICE bool has_history(const rs_queue *queue, const rs_path_store *pool, uint32_t item) {
    return (scene_uses(queue, RS_USES_FLAGS) && (pool->flags[item] & ~(RS_PATH_GUIDED | RS_PATH_DIFFUSE))) ||
           (scene_uses(queue, RS_USES_CROSSINGS) && pool->crossings[item] != 0);
}

RS_DEVICE uint32_t sort_of(const rs_queue *queue, const rs_path_store *pool, uint32_t item) {
    const rs_path path = {.hit = pool->hit[item], .bounce = pool->bounce[item]};
    if (path.hit.instance == RS_HIT_GONE || has_history(queue, pool, item))
        return RARE;
    if (path.hit.instance == RS_NO_INDEX)
        return queue->scene->view.transparent && path.bounce == 0 ? RARE : MISSED;
    const rs_material_data *material =
        &RS_SCENE_TABLE(rs_material_data, queue->scene, materials)[material_at(queue, path.hit)];
    if ((material->flags & (RS_MATERIAL_EMITS | RS_MATERIAL_RICH)) ||
        ((material->flags & RS_MATERIAL_ALPHA) && scene_uses(queue, RS_USES_ALPHA)) ||
        path_termination(queue, &path) || camera_meets(queue, &path, RS_INSTANCE_HOLDOUT) ||
        (hit_instance(queue, path.hit)->flags &
         (RS_INSTANCE_NO_CAMERA | RS_INSTANCE_NO_SHADOWS | RS_INSTANCE_NO_BOUNCES)))
        return RARE;
    const bool on_voxel = hits_voxel(queue, path.hit);
    if (meets_catcher(queue, &path))
        return on_voxel ? RARE : ON_CATCHER;
    const bool glossy = !(material->flags & RS_MATERIAL_LAMBERT);
    if (glossy && (material->transmission > 0 || ggx_is_smooth(ggx_alpha(material->roughness, 0))))
        return RARE;
    return (on_voxel ? ON_VOXEL : 0u) + (glossy ? GLOSSY : 0u);
}

#endif
