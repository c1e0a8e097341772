/* A material's lobes on a flat surface that faces +Z, made as the shading stage makes them. */
#ifndef TESTS_UNIT_KERNEL_LOBES_H
#define TESTS_UNIT_KERNEL_LOBES_H

#include "tests/unit/kernel/fixture.h"

#include "kernel_src/bsdf/sample.h"
#include "kernel_src/stages/shader_eval.h"

static inline rs_bsdf_sample bsdf_sample(const rs_bsdf *bsdf, rs_vec2 random, float pick) {
    return bsdf_sample_with(bsdf, sample_cosine_around(bsdf->frame.z, random), random, pick);
}

#define WHITE SET(base_color, 1, 1, 1)

static inline rs_queue pack_material(rs_node material) {
    return fixture_pack((rs_scene){.materials = {&material, 1, sizeof material}});
}

static inline rs_vec3 view_at(float cosine, float azimuth) {
    const float sine = sqrtf(1 - cosine * cosine);
    return vec3(sine * cosf(azimuth), sine * sinf(azimuth), cosine);
}

__attribute__((noinline, unused)) static rs_bsdf lobes_on(const rs_queue *queue, rs_surface surface,
                                                          rs_vec3 view, float least_roughness) {
    rs_material_data material = shader_eval(queue, &surface);
    material.roughness = max_f(material.roughness, least_roughness);
    material.clearcoat_roughness = max_f(material.clearcoat_roughness, least_roughness);
    const bool leaves = !surface.from_outside && !(material.flags & RS_MATERIAL_THIN);
    return shader_lobes(queue, &surface, &material, view, leaves ? 1 / material.ior : material.ior);
}

static inline rs_bsdf lobes_seen(const rs_queue *queue, rs_vec3 view, bool from_outside) {
    rs_surface surface = surface_plain(splat3(0), vec3(0, 0, 1), 0, 0);
    surface.from_outside = from_outside;
    return lobes_on(queue, surface, view, 0);
}

/* The share of the power that is scattered, by sampling. */
__attribute__((noinline, unused)) static rs_vec3 sampled_albedo(const rs_bsdf *bsdf, uint32_t count) {
    rs_vec3 sum = splat3(0);
    for (uint32_t i = 0; i < count; i++) {
        const rs_vec3 random = lattice_point(i, count);
        const rs_bsdf_sample sample = bsdf_sample(bsdf, vec2(random.x, random.y), random.z);
        sum = add_scaled3(sum, sample.weight, 1 / sample.eta_scale);
    }
    return scale3(sum, 1 / (float)count);
}

#endif
