/* The lobes of a batch: either Lambert's alone, or that under rough gloss. */
#ifndef CPU_BATCH_LOBES_H
#define CPU_BATCH_LOBES_H

#include "plugins/cpu/batch/vertices.h"

/* The frame's normal becomes the batch's shading normal, and the diffuse lobe's weight its colour. */
typedef struct lanes_gloss {
    lanes_vec3 frame_x, frame_y, view, facing, grazing, albedo;
    float metallic[BATCH_ITEMS], roughness[BATCH_ITEMS], specular[BATCH_ITEMS], ior[BATCH_ITEMS];
    float kept[BATCH_ITEMS], kept_grazing[BATCH_ITEMS];
    float diffuse_chance[BATCH_ITEMS], gloss_chance[BATCH_ITEMS];
} lanes_gloss;

RS_DEVICE void orient_gloss(vertices *batch, lanes_gloss *gloss, size_t lane) {
    const rs_vec3 view = negate3(get3(&batch->direction, lane));
    const rs_frame frame = frame_around(
        normal_for_reflection(get3(&batch->shading_normal, lane), get3(&batch->normal, lane), view));
    set3(&gloss->frame_x, lane, frame.x);
    set3(&gloss->frame_y, lane, frame.y);
    set3(&batch->shading_normal, lane, frame.z);
    set3(&gloss->view, lane, view_in_frame(frame, view));
}

RS_DEVICE void weigh_gloss(vertices *batch, lanes_gloss *gloss, size_t lane) {
    rs_material_data material = {
        .metallic = gloss->metallic[lane], .specular = gloss->specular[lane], .ior = gloss->ior[lane]};
    material.base_color = get3(&batch->color, lane);
    material.specular_color = splat3(1);
    rs_bsdf bsdf = {0};
    weigh_lobes(&bsdf, &material, (rs_gloss_albedo){gloss->kept[lane], gloss->kept_grazing[lane]}, 1, 1);
    set3(&batch->color, lane, bsdf.diffuse);
    set3(&gloss->facing, lane, bsdf.gloss_facing);
    set3(&gloss->grazing, lane, bsdf.gloss_grazing);
    set3(&gloss->albedo, lane, bsdf.albedo);
    gloss->diffuse_chance[lane] = bsdf.diffuse_chance;
    gloss->gloss_chance[lane] = bsdf.gloss_chance;
}

RS_DEVICE void make_gloss(const rs_queue *queue, vertices *batch, lanes_gloss *gloss) {
    IN_LANES(batch->count, orient_gloss(batch, gloss, lane));
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        const rs_material_data *material =
            &RS_SCENE_TABLE(rs_material_data, queue->scene, materials)[batch->material[lane]];
        const rs_gloss_albedo albedo = rough_gloss_albedo(
            material, RS_SCENE_TABLE(float, queue->scene, albedos), get3(&gloss->view, lane));
        gloss->kept[lane] = albedo.kept;
        gloss->kept_grazing[lane] = albedo.grazing;
        gloss->metallic[lane] = material->metallic;
        gloss->roughness[lane] = material->roughness;
        gloss->specular[lane] = material->specular;
        gloss->ior[lane] = material->ior;
    }
    IN_LANES(batch->count, weigh_gloss(batch, gloss, lane));
}

/* `gloss` is read only if `glossy`, which in a loop in lanes must be a constant. */
RS_DEVICE rs_bsdf bsdf_in_lane(const vertices *batch, const lanes_gloss *gloss, bool glossy, size_t lane) {
    rs_bsdf bsdf = bsdf_lambert(get3(&batch->shading_normal, lane), get3(&batch->color, lane));
    if (!glossy)
        return bsdf;
    bsdf.lambert = false;
    bsdf.frame.x = get3(&gloss->frame_x, lane);
    bsdf.frame.y = get3(&gloss->frame_y, lane);
    bsdf.view = get3(&gloss->view, lane);
    bsdf.alpha = ggx_alpha(gloss->roughness[lane], 0);
    bsdf.gloss_facing = get3(&gloss->facing, lane);
    bsdf.gloss_grazing = get3(&gloss->grazing, lane);
    bsdf.albedo = get3(&gloss->albedo, lane);
    bsdf.diffuse_chance = gloss->diffuse_chance[lane];
    bsdf.gloss_chance = gloss->gloss_chance[lane];
    return bsdf;
}

/* `gloss` is NULL for a matte batch. */
RS_DEVICE void add_guides(const rs_queue *queue, vertices *batch, const lanes_gloss *gloss) {
    if (!scene_uses(queue, RS_USES_PASSES) || (queue->values.film.albedo | queue->values.film.normal) == 0)
        return;
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        rs_path path = path_in_lane(batch, lane);
        const rs_bsdf bsdf = bsdf_in_lane(batch, gloss, gloss != NULL, lane);
        if (bsdf_is_broad(&bsdf))
            buffer_add_guides(queue, &path, mul3(path.throughput, bsdf_albedo(&bsdf)), bsdf.frame.z);
        batch->flags[lane] = path.flags;
    }
}

#endif
