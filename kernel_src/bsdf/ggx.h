/* The GGX distribution of microfacet normals (Walter et al. 2007), with Smith's height-correlated masking
 * (Heitz 2014). All directions are in the shading frame, where the normal is +Z. */
#ifndef KERNEL_BSDF_GGX_H
#define KERNEL_BSDF_GGX_H

#include "kernel_src/base/trigonometry.h"

/* Below this alpha a lobe is a mirror: floats could no longer tell its directions apart. */
#define RS_SMOOTH_ALPHA 5e-4f

RS_DEVICE float ggx_density(rs_vec3 facet, float alpha) {
    const float alpha2 = alpha * alpha;
    return alpha2 * RS_INV_PI / square(facet.x * facet.x + facet.y * facet.y + alpha2 * facet.z * facet.z);
}

/* 1 + 2 Lambda, of Smith's masking. */
RS_DEVICE float ggx_stretch(float cosine, float alpha) {
    return sqrtf(1.0f + alpha * alpha * (1.0f / max_f(cosine * cosine, 1e-20f) - 1.0f));
}

/* The density of the normals that `view` sees, divided by their cosine with it. */
RS_DEVICE float ggx_visible_density(rs_vec3 view, rs_vec3 facet, float alpha) {
    return ggx_density(facet, alpha) * 2.0f / ((1.0f + ggx_stretch(view.z, alpha)) * view.z);
}

/* The share of the facets seen from `view` that `light` sees too. */
RS_DEVICE float ggx_unshadowed(rs_vec3 view, rs_vec3 light, float alpha) {
    const float view_stretch = ggx_stretch(view.z, alpha);
    return (1.0f + view_stretch) / (view_stretch + ggx_stretch(light.z, alpha));
}

/* Picks a normal in proportion to the visible ones (Dupuy and Benyoub 2023). */
RS_DEVICE rs_vec3 ggx_sample_visible_normal(rs_vec3 view, float alpha, rs_vec2 random) {
    const rs_vec3 stretched = normalize3(vec3(view.x * alpha, view.y * alpha, view.z));
    const float z = 1.0f - random.y * (1.0f + stretched.z);
    const float radius = safe_sqrt(1.0f - z * z);
    const rs_vec2 turn = unit_circle(random.x);
    return normalize3(vec3((radius * turn.x + stretched.x) * alpha, (radius * turn.y + stretched.y) * alpha,
                           max_f(z + stretched.z, 1e-10f)));
}

#endif
