/* A BSDF's value and the density with which it is sampled, for a given direction. Mirrors add nothing. */
#ifndef KERNEL_BSDF_EVALUATE_H
#define KERNEL_BSDF_EVALUATE_H

#include "kernel_src/bsdf/bsdf.h"

/* The rough lobes, for a direction that one facet mirrors the view into. A thin sheet passes light into the
 * mirror image of that direction. */
RS_DEVICE rs_bsdf_value mirrored_lobes(const rs_bsdf *bsdf, rs_vec3 light, bool through) {
    const rs_vec3 facet = normalize3(add3(bsdf->view, light));
    const float cosine = min_f(dot3(bsdf->view, facet), 1.0f);
    const float density = 0.25f * ggx_visible_density(bsdf->view, facet, bsdf->alpha);
    const float reflected = bsdf_transmits(bsdf) ? glass_reflectance(bsdf, cosine) : 0.0f;
    const rs_vec3 color = through ? scale3(bsdf->glass_tint, bsdf->glass * (1.0f - reflected))
                                  : facet_reflectance(bsdf, cosine, reflected);
    const float chance = through ? bsdf->glass_chance * (1.0f - reflected)
                                 : bsdf->gloss_chance + bsdf->glass_chance * reflected;
    const rs_bsdf_value lobes = {scale3(color, density * ggx_unshadowed(bsdf->view, light, bsdf->alpha)),
                                 density * chance};
    return lobes;
}

/* Rough refraction (Walter et al. 2007), of radiance. */
RS_DEVICE rs_bsdf_value refracted_lobe(const rs_bsdf *bsdf, rs_vec3 light) {
    rs_bsdf_value lobe = RS_ZEROED;
    const rs_vec3 sum = add_scaled3(bsdf->view, light, bsdf->eta);
    const float length_squared = dot3(sum, sum);
    const rs_vec3 facet = scale3(sum, times_sign(1.0f / sqrtf(length_squared), sum.z));
    const float outer = min_f(dot3(bsdf->view, facet), 1.0f);
    const float inner = -dot3(light, facet);
    if (!(outer > 0.0f && inner > 0.0f))
        return lobe;
    const float passed = ggx_visible_density(bsdf->view, facet, bsdf->alpha) * outer * inner /
                         length_squared * (1.0f - glass_reflectance(bsdf, outer));
    lobe.value =
        scale3(bsdf->glass_tint, bsdf->glass * passed * ggx_unshadowed(bsdf->view, light, bsdf->alpha));
    lobe.pdf = bsdf->glass_chance * passed * square(bsdf->eta);
    return lobe;
}

/* `light` is in the shading frame. */
RS_DEVICE rs_bsdf_value layered_evaluate(const rs_bsdf *bsdf, rs_vec3 light) {
    rs_bsdf_value result = RS_ZEROED;
    const bool through = light.z < 0.0f;
    if (through && !bsdf_transmits(bsdf))
        return result;
    if (!bsdf->smooth)
        result = through && !bsdf->thin
                     ? refracted_lobe(bsdf, light)
                     : mirrored_lobes(bsdf, vec3(light.x, light.y, fabsf(light.z)), through);
    const float lambert = max_f(light.z, 0.0f) * RS_INV_PI;
    result.value = add_scaled3(result.value, bsdf->diffuse, lambert);
    result.pdf += bsdf->diffuse_chance * lambert;
    if (bsdf->covered && !through) {
        const rs_bsdf_value cover = cover_evaluate(bsdf->cover, bsdf->view, light);
        result.value = add3(result.value, cover.value);
        result.pdf += cover.pdf;
    }
    return result;
}

RS_DEVICE rs_bsdf_value bsdf_evaluate(const rs_bsdf *bsdf, rs_vec3 light_world) {
    if (!bsdf->lambert)
        return layered_evaluate(bsdf, frame_to_local(bsdf->frame, light_world));
    const float lambert = max_f(dot3(bsdf->frame.z, light_world), 0.0f) * RS_INV_PI;
    const rs_bsdf_value result = {scale3(bsdf->diffuse, lambert), lambert};
    return result;
}

#endif
