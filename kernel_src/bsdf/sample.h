/* Picks a direction from a BSDF. Rough lobes are weighted by the density of all lobes together. */
#ifndef KERNEL_BSDF_SAMPLE_H
#define KERNEL_BSDF_SAMPLE_H

#include "kernel_src/bsdf/evaluate.h"

/* Gloss or glass, at one facet. The weight is that of a mirror. `pick` is uniform below the two chances' sum.
 */
RS_DEVICE rs_bsdf_sample scatter_at_facet(const RS_PRIVATE rs_bsdf *bsdf, rs_vec3 facet, float pick) {
    const float cosine = clamp_f(dot3(bsdf->view, facet), 0.0f, 1.0f);
    const rs_facet_split split = split_at_facet(bsdf, cosine);
    const float reflect_chance = bsdf->gloss_chance + bsdf->glass_chance * split.by_glass;
    rs_bsdf_sample sample = RS_ZEROED;
    sample.direction = reflect_about(bsdf->view, facet);
    sample.eta_scale = 1.0f;
    sample.through = pick >= reflect_chance && split.by_glass < 1.0f && bsdf_has_glass(bsdf);
    if (!sample.through) {
        sample.weight = scale3(split.reflected, 1.0f / max_f(reflect_chance, 1e-20f));
        return sample;
    }
    sample.direction.z = -sample.direction.z;
    if (!bsdf->thin) {
        sample.direction = refract_about(bsdf->view, facet, bsdf->eta);
        sample.eta_scale = 1.0f / square(bsdf->eta);
    }
    sample.weight = scale3(split.passed, sample.eta_scale / (bsdf->glass_chance * (1.0f - split.by_glass)));
    return sample;
}

/* Both directions are in the shading frame. */
RS_DEVICE rs_bsdf_sample layered_sample(const RS_PRIVATE rs_bsdf *bsdf, rs_vec3 diffuse, rs_vec2 random,
                                        float pick) {
    rs_bsdf_sample sample = RS_ZEROED;
    sample.eta_scale = 1.0f;
    /* What is left of `pick` after each lobe; the lobe at which it turns negative is picked. */
    const float after_diffuse = pick - bsdf->diffuse_chance;
    const float after_translucent = after_diffuse - bsdf->translucent_chance;
    const float after_subsurface = after_translucent - bsdf->subsurface_chance;
    const float after_cover = after_subsurface - (bsdf->cover.sheen_chance + bsdf->cover.coat_chance);
    if (after_diffuse < 0.0f) {
        sample.direction = diffuse;
    } else if (bsdf->translucent_chance > 0.0f && after_translucent < 0.0f) {
        sample.direction = negate3(sample_cosine(random));
        sample.through = true;
    } else if (bsdf->subsurface_chance > 0.0f && after_subsurface < 0.0f) {
        sample.direction = negate3(sample_cosine(random));
        sample.weight = splat3(bsdf->subsurface / bsdf->subsurface_chance);
        sample.through = sample.subsurface = true;
        return sample;
    } else if (bsdf->covered && after_cover < 0.0f) {
        const bool coat = after_subsurface >= bsdf->cover.sheen_chance;
        sample.direction = coat ? coat_sample(bsdf->cover, bsdf->view, random) : sheen_sample(random);
        if (coat && ggx_is_smooth(bsdf->cover.coat_alpha)) {
            sample.weight = splat3(bsdf->cover.coat_albedo / bsdf->cover.coat_chance);
            return sample;
        }
    } else {
        const rs_vec3 facet = bsdf->smooth ? vec3(0.0f, 0.0f, 1.0f)
                                           : ggx_sample_visible_normal(bsdf->view, bsdf->alpha, random);
        sample = scatter_at_facet(bsdf, facet, after_cover);
        if (bsdf->smooth)
            return sample;
    }
    const rs_bsdf_value all = layered_evaluate(bsdf, sample.direction);
    const float height = sample.through ? -sample.direction.z : sample.direction.z;
    const bool valid = all.pdf > 0.0f && height > 0.0f;
    sample.weight = valid ? scale3(all.value, 1.0f / all.pdf) : splat3(0.0f);
    sample.pdf = all.pdf;
    return sample;
}

/* If the diffuse lobe is picked, it takes the direction `diffuse`, and weighs it as one drawn by the cosine.
 */
RS_DEVICE rs_bsdf_sample bsdf_sample_with(const RS_PRIVATE rs_bsdf *bsdf, rs_vec3 diffuse, rs_vec2 random,
                                          float pick) {
    if (bsdf->lambert) {
        const float pdf = dot3(diffuse, bsdf->frame.z) * RS_INV_PI;
        const rs_bsdf_sample sample = {diffuse, pdf > 0.0f ? bsdf->diffuse : splat3(0.0f), pdf, 1.0f, false,
                                       false};
        return sample;
    }
    rs_bsdf_sample sample = layered_sample(bsdf, frame_to_local(bsdf->frame, diffuse), random, pick);
    sample.direction = frame_to_world(bsdf->frame, sample.direction);
    return sample;
}

#endif
