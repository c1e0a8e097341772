/* The lobes of glTF's metallic-roughness material at one point, seen from one direction:
 *   diffuse  Lambert, dimmed by what the coating above it reflects
 *   gloss    GGX reflection of the metal and of that coating, with Schlick's Fresnel
 *   glass    GGX reflection and transmission, with exact Fresnel */
#ifndef KERNEL_BSDF_BSDF_H
#define KERNEL_BSDF_BSDF_H

#include "kernel_src/base/warp.h"
#include "kernel_src/bsdf/albedo.h"
#include "kernel_src/bsdf/fresnel.h"
#include "kernel_src/bsdf/ggx.h"
#include "kernel_src/scene/layout.h"

typedef struct rs_bsdf {
    rs_frame frame;
    rs_vec3 diffuse;
    bool lambert; /* If so, nothing below is used. */
    bool smooth;  /* Gloss and glass are mirrors, which only sampling finds. */
    bool thin;    /* Glass lets light through unbent. */
    rs_vec3 view; /* In the frame. */
    float alpha;
    rs_vec3 gloss_facing, gloss_grazing; /* Reflectances. */
    float glass;                         /* The lobe's weight. */
    rs_vec3 glass_tint;
    float glass_specular;
    float eta;
    float diffuse_chance, gloss_chance, glass_chance;
} rs_bsdf;

typedef struct rs_bsdf_value {
    rs_vec3 value; /* Times the cosine. */
    float pdf;
} rs_bsdf_value;

typedef struct rs_bsdf_sample {
    rs_vec3 direction; /* In the world. */
    rs_vec3 weight;    /* Value over density; zero if there is no sample. */
    float pdf;         /* 0 for a mirror. */
    float compression; /* The part of the weight that only tells how refraction changed the beam's width. */
    bool through;
} rs_bsdf_sample;

RS_DEVICE rs_bsdf bsdf_lambert(rs_vec3 normal, rs_vec3 color) {
    rs_bsdf bsdf = RS_ZEROED;
    bsdf.frame = frame_around(normal);
    bsdf.diffuse = color;
    bsdf.lambert = true;
    return bsdf;
}

/* `material` has its textures applied. `view` is in the world, and on the normal's side. */
RS_DEVICE rs_bsdf bsdf_layered(const rs_material_data *material, const RS_GLOBAL float *albedos,
                               rs_vec3 normal, rs_vec3 view, bool from_outside) {
    rs_bsdf bsdf;
    bsdf.frame = frame_around(normal);
    bsdf.view = frame_to_local(bsdf.frame, view);
    bsdf.view.z = clamp_f(bsdf.view.z, 1e-6f, 1.0f);
    bsdf.lambert = false;
    bsdf.alpha = square(material->roughness);
    bsdf.smooth = bsdf.alpha < RS_SMOOTH_ALPHA;
    bsdf.thin = (material->flags & RS_MATERIAL_THIN) != 0;

    const float cosine = bsdf.view.z;
    const float roughness = material->roughness;
    const float kept = bsdf.smooth ? 1.0f : albedo_lookup(albedos, RS_ALBEDO_MIRROR, roughness, cosine);
    const float grazing =
        bsdf.smooth ? schlick_weight(cosine) : albedo_lookup(albedos, RS_ALBEDO_GRAZING, roughness, cosine);
    const float lost = (1.0f - kept) / kept;

    const rs_vec3 color = material->base_color;
    const rs_vec3 metal = scale3(add_scaled3(splat3(1.0f), color, lost), material->metallic);
    const float opaque = (1.0f - material->metallic) * (1.0f - material->transmission);
    const float coat_facing = square((material->ior - 1.0f) / (material->ior + 1.0f));
    const float coat = material->specular * (1.0f + coat_facing * lost);
    const float coat_albedo = coat * (coat_facing * (kept - grazing) + grazing);
    bsdf.gloss_facing = add3(mul3(metal, color), splat3(opaque * coat * coat_facing));
    bsdf.gloss_grazing = add3(metal, splat3(opaque * coat));
    bsdf.diffuse = scale3(color, opaque * max_f(1.0f - coat_albedo, 0.0f));

    const float glass = (1.0f - material->metallic) * material->transmission;
    bsdf.glass_tint = color;
    bsdf.glass_specular = material->specular;
    bsdf.eta = from_outside || bsdf.thin ? material->ior : 1.0f / material->ior;
    bsdf.glass = glass / kept;
    if (glass > 0.0f && !bsdf.smooth && !bsdf.thin)
        bsdf.glass = glass / albedo_lookup(albedos, material->glass_albedos + (from_outside ? 0 : 1),
                                           roughness, cosine);

    /* Each lobe is sampled in proportion to its albedo. */
    const float diffuse_albedo = mean3(bsdf.diffuse);
    const float gloss_albedo =
        mean3(bsdf.gloss_facing) * (kept - grazing) + mean3(bsdf.gloss_grazing) * grazing;
    const float total = max_f(diffuse_albedo + gloss_albedo + glass, 1e-20f);
    bsdf.diffuse_chance = diffuse_albedo / total;
    bsdf.gloss_chance = gloss_albedo / total;
    bsdf.glass_chance = glass / total;
    return bsdf;
}

/* Whether sampling a light can find anything. */
RS_DEVICE bool bsdf_is_broad(const rs_bsdf *bsdf) {
    return largest3(bsdf->diffuse) > 0.0f || !(bsdf->lambert || bsdf->smooth);
}

RS_DEVICE bool bsdf_transmits(const rs_bsdf *bsdf) {
    return bsdf->glass_chance > 0.0f;
}

RS_DEVICE rs_vec3 gloss_reflectance(const rs_bsdf *bsdf, float cosine) {
    return mix3(bsdf->gloss_facing, bsdf->gloss_grazing, schlick_weight(cosine));
}

RS_DEVICE float glass_reflectance(const rs_bsdf *bsdf, float cosine) {
    return fresnel_dielectric(cosine, bsdf->eta, bsdf->glass_specular);
}

#endif
