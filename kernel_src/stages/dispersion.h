/* Dispersion. Each sample of a pixel has one wavelength, by which all glass on its path refracts. The path
 * takes on that wavelength's colour only when it first passes such glass, so other paths gain no noise. */
#ifndef KERNEL_STAGES_DISPERSION_H
#define KERNEL_STAGES_DISPERSION_H

#include "kernel_src/bsdf/bsdf.h"
#include "kernel_src/volume/solids.h"

/* Its place in the spectrum, from 0 for violet to 1 for red. All branches of a path share it. */
RS_DEVICE float path_hue(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    rs_sampler sampler = sampler_start(path->pixel, path->sample, queue->scene->view.seed);
    sampler.key = hash_u32(sampler.key);
    float random[4];
    sampler_draw(sampler, 0, random);
    return random[0];
}

/* Each colour averages to 1 over the hues, and the three always add up to 3, so only hue is noisy. None
 * is quite 0, so that a throughput still tells by how much the glass has tinted it. */
RS_DEVICE rs_vec3 hue_color(float hue) {
    const float red = clamp_f(9.0f * hue - 4.5f, 0.0f, 3.0f);
    const float blue = clamp_f(4.5f - 9.0f * hue, 0.0f, 3.0f);
    return mix3(vec3(red, 3.0f - red - blue, blue), splat3(1.0f), 1e-3f);
}

/* The throughput that the path would have if nothing had dimmed it. */
RS_DEVICE rs_vec3 path_white(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    return scene_uses(queue, RS_USES_RARE_MATERIALS) && (path->flags & RS_PATH_DISPERSED)
               ? hue_color(path_hue(queue, path))
               : splat3(1.0f);
}

/* This puts the three colours' centres near the dominant wavelengths of Rec. 709: 612, 549 and 465 nm. */
RS_DEVICE float hue_nanometres(float hue) {
    return 415.0f + hue * (290.0f - 60.0f * hue);
}

/* Cauchy's equation, as in KHR_materials_dispersion, where `dispersion` is 20 over the Abbe number. */
RS_DEVICE float dispersed_index(float index, float dispersion, float nanometres) {
    const float change = (index - 1.0f) * (0.05f * dispersion) * (523655.0f / square(nanometres) - 1.5168f);
    return max_f(index + change, min_f(index, 1.0f));
}

/* Of one side of a crossing: the material's own, or else that of the solid which lies there. */
RS_DEVICE float dispersion_in(const RS_PRIVATE rs_queue *queue, rs_media solids,
                              const RS_PRIVATE rs_material_data *material, bool is_own) {
    return is_own                               ? material->dispersion
           : scene_uses(queue, RS_USES_NESTING) ? solid_data(queue, filling_solid(solids))->dispersion
                                                : 0.0f;
}

RS_DEVICE void disperse(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                        const RS_PRIVATE rs_material_data *material, bool from_outside,
                        const RS_PRIVATE rs_crossing *crossing, RS_PRIVATE rs_bsdf *bsdf) {
    if (!scene_uses(queue, RS_USES_RARE_MATERIALS) || !bsdf_has_glass(bsdf) || bsdf->thin)
        return;
    const float near_side =
        dispersion_in(queue, path->solids, material, !from_outside && crossing->near_index == material->ior);
    const float far_side = dispersion_in(queue, crossing->beyond.solids, material,
                                         from_outside && crossing->far_index == material->ior);
    if (near_side + far_side == 0.0f)
        return;
    const float hue = path_hue(queue, path);
    bsdf->eta = usable_eta(bsdf, dispersed_index(crossing->far_index, far_side, hue_nanometres(hue)) /
                                     dispersed_index(crossing->near_index, near_side, hue_nanometres(hue)));
    if (path->flags & RS_PATH_DISPERSED)
        return;
    bsdf->disperses = true;
    bsdf->glass_tint = mul3(bsdf->glass_tint, hue_color(hue));
    bsdf->translucent = mul3(bsdf->translucent, hue_color(hue));
}

#endif
