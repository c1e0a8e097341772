/* A BSDF's value and the density with which it is sampled, for a given direction. Mirrors add nothing. */
#ifndef KERNEL_BSDF_EVALUATE_H
#define KERNEL_BSDF_EVALUATE_H

#include "kernel_src/bsdf/bsdf.h"

/* Rough reflection and refraction (Walter et al. 2007), of radiance. A thin sheet passes light into the
 * mirror image of the direction in which it would reflect it. */
RS_DEVICE rs_bsdf_value facet_lobes(const RS_PRIVATE rs_bsdf *bsdf, rs_vec3 light, bool through) {
    rs_bsdf_value lobes = RS_ZEROED;
    const bool refracts = through & (bsdf->thin == 0);
    const rs_vec3 sum =
        add3(bsdf->view, refracts ? scale3(light, bsdf->eta) : vec3(light.x, light.y, fabsf(light.z)));
    const float length_squared = dot3(sum, sum);
    const rs_vec3 facet = scale3(sum, times_sign(1.0f / sqrtf(length_squared), refracts ? sum.z : 1.0f));
    const float outer = min_f(dot3(bsdf->view, facet), 1.0f);
    const float inner = -dot3(light, facet);
    if (refracts && !(min_f(outer, inner) > 0.0f))
        return lobes;
    const float density = ggx_visible_density(bsdf->view, facet, bsdf->alpha) *
                          (refracts ? outer * inner / length_squared : 0.25f);
    const rs_facet_split split = split_at_facet(bsdf, outer);
    lobes.value = scale3(through ? split.passed : split.reflected,
                         density * ggx_unshadowed(bsdf->view, light, bsdf->alpha));
    lobes.pdf = density * (through ? bsdf->glass_chance * (1.0f - split.by_glass) *
                                         (refracts ? square(bsdf->eta) : 1.0f)
                                   : bsdf->gloss_chance + bsdf->glass_chance * split.by_glass);
    return lobes;
}

/* `light` is in the shading frame. */
RS_DEVICE rs_bsdf_value layered_evaluate(const RS_PRIVATE rs_bsdf *bsdf, rs_vec3 light) {
    rs_bsdf_value result = RS_ZEROED;
    const bool through = light.z < 0.0f;
    if (through && !bsdf_transmits(bsdf))
        return result;
    if (!bsdf->smooth)
        result = facet_lobes(bsdf, light, through);
    const float lambert = fabsf(light.z) * RS_INV_PI;
    result.value = add_scaled3(result.value, choose3(through, bsdf->translucent, bsdf->diffuse), lambert);
    result.pdf += (through ? bsdf->translucent_chance : bsdf->diffuse_chance) * lambert;
    if (bsdf->covered && !through) {
        const rs_bsdf_value cover = cover_evaluate(bsdf->cover, bsdf->view, light);
        result.value = add3(result.value, cover.value);
        result.pdf += cover.pdf;
    }
    return result;
}

RS_DEVICE rs_bsdf_value bsdf_evaluate(const RS_PRIVATE rs_bsdf *bsdf, rs_vec3 light_world) {
    if (!bsdf->lambert)
        return layered_evaluate(bsdf, frame_to_local(bsdf->frame, light_world));
    const float lambert = max_f(dot3(bsdf->frame.z, light_world), 0.0f) * RS_INV_PI;
    const rs_bsdf_value result = {scale3(bsdf->diffuse, lambert), lambert};
    return result;
}

#endif
