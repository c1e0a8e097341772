/* Applies a material's textures at a surface point, and makes its lobes. */
#ifndef KERNEL_STAGES_SHADER_EVAL_H
#define KERNEL_STAGES_SHADER_EVAL_H

#include "kernel_src/bsdf/bsdf.h"
#include "kernel_src/geometry/surface.h"
#include "kernel_src/scene/texture.h"
#include "kernel_src/state/queue.h"

RS_DEVICE rs_vec3 times_texture(const rs_queue *queue, rs_vec3 color, uint32_t texture, rs_vec2 uv) {
    return texture == RS_NO_INDEX ? color
                                  : mul3(color, texture_color(queue->scene, queue->texels, texture, uv));
}

RS_DEVICE rs_material_data shader_eval(const rs_queue *queue, const rs_surface *surface) {
    rs_material_data material = RS_SCENE_TABLE(rs_material_data, queue->scene, materials)[surface->material];
    material.base_color = mul3(material.base_color, surface->tint);
    if (material.flags & RS_MATERIAL_TEXTURED) {
        material.base_color =
            times_texture(queue, material.base_color, material.base_color_texture, surface->uv);
        material.emission = times_texture(queue, material.emission, material.emission_texture, surface->uv);
    }
    return material;
}

/* Bends the shading normal just enough that the view's reflection clears the true surface, which would
 * otherwise leave black rims (Keller et al. 2017, appendix A.3). */
RS_DEVICE rs_vec3 normal_for_reflection(const rs_surface *surface, rs_vec3 view) {
    const rs_vec3 reflection = reflect_about(view, surface->shading_normal);
    const float lack = min_f(0.9f * dot3(view, surface->normal), 0.01f) - dot3(reflection, surface->normal);
    if (lack <= 0.0f)
        return surface->shading_normal;
    const rs_vec3 bisector = add3(view, normalize3(add_scaled3(reflection, surface->normal, lack)));
    return dot3(bisector, bisector) > 1e-12f ? normalize3(bisector) : surface->normal;
}

RS_DEVICE rs_bsdf shader_lobes(const rs_queue *queue, const rs_path *path, const rs_surface *surface,
                               const rs_material_data *material) {
    if (material->flags & RS_MATERIAL_LAMBERT)
        return bsdf_lambert(surface->shading_normal, material->base_color);
    const rs_vec3 view = negate3(path->ray.direction);
    return bsdf_layered(material, RS_SCENE_TABLE(float, queue->scene, albedos),
                        normal_for_reflection(surface, view), view, surface->from_outside);
}

#endif
