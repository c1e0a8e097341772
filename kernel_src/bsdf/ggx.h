/* The GGX distribution of microfacet normals (Walter et al. 2007), with Smith's height-correlated masking
 * (Heitz 2014). All directions are in the shading frame, where the normal is +Z. */
#ifndef KERNEL_BSDF_GGX_H
#define KERNEL_BSDF_GGX_H

#include "kernel_src/base/trigonometry.h"

/* Below this alpha a lobe is a mirror: floats could no longer tell its directions apart. */
#define RS_SMOOTH_ALPHA 5e-4f

/* The alphas along X and Y, as glTF derives them. */
RS_DEVICE rs_vec2 ggx_alpha(float roughness, float anisotropy) {
    const float alpha = max_f(square(roughness), RS_SMOOTH_ALPHA);
    return vec2(anisotropy > 0.0f ? mix_f(alpha, 1.0f, square(anisotropy)) : alpha, alpha);
}

RS_DEVICE bool ggx_is_smooth(rs_vec2 alpha) {
    return alpha.x <= RS_SMOOTH_ALPHA;
}

RS_DEVICE float ggx_density(rs_vec3 facet, rs_vec2 alpha) {
    const float product = alpha.x * alpha.y;
    return product * product * product * RS_INV_PI /
           square(square(facet.x * alpha.y) + square(facet.y * alpha.x) + square(facet.z * product));
}

/* A direction's length once the surface is stretched to an alpha of 1: its cosine times 1 + 2 Lambda. */
RS_DEVICE float ggx_stretched_length(rs_vec3 direction, rs_vec2 alpha) {
    return length3(vec3(direction.x * alpha.x, direction.y * alpha.y, direction.z));
}

/* The density of the normals that `view` sees, divided by their cosine with it. */
RS_DEVICE float ggx_visible_density(rs_vec3 view, rs_vec3 facet, rs_vec2 alpha) {
    return ggx_density(facet, alpha) * 2.0f / (view.z + ggx_stretched_length(view, alpha));
}

/* The share of the facets seen from `view` that `light` sees too. */
RS_DEVICE float ggx_unshadowed(rs_vec3 view, rs_vec3 light, rs_vec2 alpha) {
    const float view_length = ggx_stretched_length(view, alpha);
    return (view.z + view_length) * fabsf(light.z) /
           (view_length * fabsf(light.z) + ggx_stretched_length(light, alpha) * view.z);
}

/* Picks a normal in proportion to the visible ones (Dupuy and Benyoub 2023). */
RS_DEVICE rs_vec3 ggx_sample_visible_normal(rs_vec3 view, rs_vec2 alpha, rs_vec2 random) {
    const rs_vec3 stretched = normalize3(vec3(view.x * alpha.x, view.y * alpha.y, view.z));
    const float z = 1.0f - random.y * (1.0f + stretched.z);
    const float radius = safe_sqrt(1.0f - z * z);
    const rs_vec2 turn = unit_circle(random.x);
    return normalize3(vec3((radius * turn.x + stretched.x) * alpha.x,
                           (radius * turn.y + stretched.y) * alpha.y, max_f(z + stretched.z, 1e-10f)));
}

#endif
