/* The two lobes that may cover a material: a clear coat, and under that a sheen. Each passes on what it does
 * not reflect from the view's direction. All directions are in the frame of the material under them. */
#ifndef KERNEL_BSDF_COVER_H
#define KERNEL_BSDF_COVER_H

#include "kernel_src/base/power.h"
#include "kernel_src/base/warp.h"
#include "kernel_src/bsdf/albedo.h"
#include "kernel_src/bsdf/fresnel.h"
#include "kernel_src/bsdf/ggx.h"
#include "kernel_src/scene/material.h"

/* glTF's coat has an index of 1.5. */
#define RS_COAT_FACING 0.04f
/* A smoother sheen is a line along the horizon, too thin for its table. */
#define RS_LEAST_SHEEN_ROUGHNESS 0.1f

typedef struct rs_bsdf_value {
    rs_vec3 value; /* Times the cosine. */
    float pdf;
} rs_bsdf_value;

typedef struct rs_cover {
    rs_vec3 coat_normal;
    rs_vec2 coat_alpha;
    float coat, coat_albedo; /* The lobe's weight, and how much it reflects with that. */
    rs_vec3 sheen, sheen_albedo;
    float sheen_exponent;
    float passed; /* The share of the light that is left for the material. */
    float coat_chance, sheen_chance;
} rs_cover;

RS_DEVICE float sheen_exponent(float roughness) {
    return 1.0f / square(max_f(roughness, RS_LEAST_SHEEN_ROUGHNESS));
}

/* Times the cosine. The fibres of Conty Estevez and Kulla 2017, with the visibility of Neubelt and Pettineo
 * 2013. */
RS_DEVICE float sheen_lobe(rs_vec3 view, rs_vec3 light, float exponent) {
    const rs_vec3 sum = add3(view, light);
    const float sine_squared = (sum.x * sum.x + sum.y * sum.y) / dot3(sum, sum);
    const float density =
        (2.0f + exponent) * (0.5f * RS_INV_PI) * fraction_to_power(sine_squared, 0.5f * exponent);
    return density * light.z / (4.0f * (light.z + view.z - light.z * view.z));
}

/* Uniform over the hemisphere, since a sheen is brightest where a cosine sends least. */
RS_DEVICE rs_vec3 sheen_sample(rs_vec2 random) {
    return sample_cone(random, 1.0f);
}

RS_DEVICE rs_vec3 view_in_frame(rs_frame frame, rs_vec3 view) {
    const rs_vec3 turned = frame_to_local(frame, view);
    return vec3(turned.x, turned.y, clamp_f(turned.z, 1e-6f, 1.0f));
}

/* The chances are left for the caller to set. */
RS_DEVICE rs_cover cover_of(const RS_PRIVATE rs_material_data *material, const RS_GLOBAL float *albedos,
                            rs_vec3 coat_normal, rs_vec3 view) {
    rs_cover cover = RS_ZEROED;
    cover.coat_normal = coat_normal;
    cover.coat_alpha = ggx_alpha(material->clearcoat_roughness, 0.0f);
    if (material->clearcoat > 0.0f) {
        const float cosine = clamp_f(dot3(coat_normal, view), 1e-6f, 1.0f);
        const rs_vec2 kept =
            ggx_is_smooth(cover.coat_alpha)
                ? vec2(1.0f, schlick_weight(cosine))
                : vec2(albedo_lookup(albedos, RS_ALBEDO_MIRROR, material->clearcoat_roughness, cosine),
                       albedo_lookup(albedos, RS_ALBEDO_GRAZING, material->clearcoat_roughness, cosine));
        cover.coat = material->clearcoat * (1.0f + RS_COAT_FACING * (1.0f - kept.x) / kept.x);
        cover.coat_albedo = cover.coat * (RS_COAT_FACING * (kept.x - kept.y) + kept.y);
    }
    cover.passed = max_f(1.0f - cover.coat_albedo, 0.0f);
    if (largest3(material->sheen_color) > 0.0f) {
        /* At the horizon the model reflects more than it receives. */
        const float albedo = albedo_lookup(albedos, RS_ALBEDO_SHEEN, material->sheen_roughness, view.z);
        cover.sheen = scale3(min3(material->sheen_color, splat3(1.0f)), cover.passed / max_f(albedo, 1.0f));
        cover.sheen_albedo = scale3(cover.sheen, albedo);
        cover.sheen_exponent = sheen_exponent(material->sheen_roughness);
        cover.passed = max_f(cover.passed - largest3(cover.sheen_albedo), 0.0f);
    }
    return cover;
}

/* The share of a surface's own light that gets out through its coat, as glTF has it. */
RS_DEVICE float coat_passes(float clearcoat, float cosine) {
    return 1.0f - clearcoat * mix_f(RS_COAT_FACING, 1.0f, schlick_weight(min_f(fabsf(cosine), 1.0f)));
}

RS_DEVICE bool cover_is_broad(const RS_PRIVATE rs_cover *cover) {
    return cover->sheen_chance > 0.0f || (cover->coat_chance > 0.0f && !ggx_is_smooth(cover->coat_alpha));
}

/* The density includes the lobes' chances. */
RS_DEVICE rs_bsdf_value cover_evaluate(rs_cover cover, rs_vec3 view, rs_vec3 light) {
    rs_bsdf_value result = RS_ZEROED;
    if (cover.sheen_chance > 0.0f) {
        result.value = scale3(cover.sheen, sheen_lobe(view, light, cover.sheen_exponent));
        result.pdf = cover.sheen_chance * (0.5f * RS_INV_PI);
    }
    if (cover.coat_chance > 0.0f && !ggx_is_smooth(cover.coat_alpha)) {
        const rs_frame frame = frame_around(cover.coat_normal);
        view = view_in_frame(frame, view);
        light = frame_to_local(frame, light);
        const rs_vec3 facet = normalize3(add3(view, light));
        if (!(facet.z > 0.0f))
            return result;
        const float density = 0.25f * ggx_visible_density(view, facet, cover.coat_alpha);
        const float reflected = mix_f(RS_COAT_FACING, 1.0f, schlick_weight(min_f(dot3(view, facet), 1.0f)));
        const float unshadowed = light.z > 0.0f ? ggx_unshadowed(view, light, cover.coat_alpha) : 0.0f;
        result.value = add3(result.value, splat3(cover.coat * reflected * density * unshadowed));
        result.pdf += cover.coat_chance * density;
    }
    return result;
}

RS_DEVICE rs_vec3 coat_sample(rs_cover cover, rs_vec3 view, rs_vec2 random) {
    if (ggx_is_smooth(cover.coat_alpha))
        return reflect_about(view, cover.coat_normal);
    const rs_frame frame = frame_around(cover.coat_normal);
    view = view_in_frame(frame, view);
    return frame_to_world(frame,
                          reflect_about(view, ggx_sample_visible_normal(view, cover.coat_alpha, random)));
}

#endif
