/* Applies a material's textures at a surface point, and makes its lobes. */
#ifndef KERNEL_STAGES_SHADER_EVAL_H
#define KERNEL_STAGES_SHADER_EVAL_H

#include "kernel_src/bsdf/bsdf.h"
#include "kernel_src/geometry/surface.h"
#include "kernel_src/scene/tangents.h"

RS_DEVICE rs_texture_point texture_point(const RS_PRIVATE rs_surface *surface) {
    const rs_texture_point point = {surface->hit, surface->position};
    return point;
}

RS_DEVICE const RS_GLOBAL rs_material_data *surface_material(const RS_PRIVATE rs_queue *queue,
                                                             const RS_PRIVATE rs_surface *surface) {
    return &RS_SCENE_TABLE(rs_material_data, queue->scene, materials)[surface->material];
}

/* The chance that a ray stops at the surface. */
RS_DEVICE float material_alpha(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_surface *surface) {
    return material_coverage(scene_buffers(queue), surface_material(queue, surface), texture_point(surface));
}

RS_DEVICE rs_vec3 surface_color(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_surface *surface) {
    const RS_GLOBAL rs_material_data *material = surface_material(queue, surface);
    return times_texture(scene_buffers(queue), mul3(material->base_color, surface->tint),
                         material->base_color_texture, texture_point(surface));
}

/* A texture's 0 to 1 stand for -1 to 1. */
RS_DEVICE rs_vec3 times_signed(rs_vec3 scale, rs_vec3 color) {
    return mul3(scale, add_scaled3(splat3(-1.0f), color, 2.0f));
}

RS_DEVICE rs_vec3 times_signed_texture(rs_scene_buffers buffers, rs_vec3 scale, uint32_t texture,
                                       rs_texture_point point, rs_vec3 otherwise) {
    if (texture == RS_NO_INDEX)
        return otherwise;
    return times_signed(scale, texture_color(buffers, texture, point));
}

RS_DEVICE void apply_rich_textures(rs_scene_buffers buffers, RS_PRIVATE rs_material_data *material,
                                   rs_texture_point point) {
#define APPLY(multiply, input) \
    material->input = multiply(buffers, material->input, material->input##_texture, point)
    APPLY(share_times_texture, metallic);
    APPLY(share_times_texture, roughness);
    APPLY(share_times_texture, specular);
    APPLY(times_texture, specular_color);
    APPLY(share_times_texture, transmission);
    APPLY(share_times_texture, subsurface);
    APPLY(share_times_texture, clearcoat);
    APPLY(share_times_texture, clearcoat_roughness);
    APPLY(times_texture, sheen_color);
    APPLY(share_times_texture, sheen_roughness);
    APPLY(share_times_texture, anisotropy);
    APPLY(share_times_texture, iridescence);
    APPLY(share_times_texture, diffuse_transmission);
    APPLY(times_texture, diffuse_transmission_color);
#undef APPLY
    if (material->iridescence_thickness_texture != RS_NO_INDEX)
        material->iridescence_thickness =
            mix_f(material->iridescence_thickness_minimum, material->iridescence_thickness,
                  share_times_texture(buffers, 1.0f, material->iridescence_thickness_texture, point));
}

/* For a material that is not basic. The directions in tangent space are left for shader_lobes(), which a path
 * may never reach. */
RS_DEVICE rs_material_data shader_eval(const RS_PRIVATE rs_queue *queue,
                                       const RS_PRIVATE rs_surface *surface) {
    const rs_scene_buffers buffers = scene_buffers(queue);
    const rs_texture_point point = texture_point(surface);
    rs_material_data material = *surface_material(queue, surface);
    material.base_color = mul3(material.base_color, surface->tint);
    if (material.flags & RS_MATERIAL_TEXTURED) {
        material.base_color = times_texture(buffers, material.base_color, material.base_color_texture, point);
        material.emission = times_texture(buffers, material.emission, material.emission_texture, point);
    }
    if (!scene_uses(queue, RS_USES_RICH_MATERIALS)) {
        /* They have these values anyway, but as constants they let the code for them fall away. */
        material.flags &= ~(RS_MATERIAL_RICH_TEXTURES | RS_MATERIAL_TANGENTS | RS_MATERIAL_UNLIT);
        material.specular_color = splat3(1.0f);
        material.sheen_color = splat3(0.0f);
        material.subsurface = material.clearcoat = material.anisotropy = 0.0f;
    }
    if (!scene_uses(queue, RS_USES_RARE_MATERIALS)) {
        material.iridescence = material.diffuse_transmission = 0.0f;
        material.iridescence_texture = material.iridescence_thickness_texture = RS_NO_INDEX;
        material.diffuse_transmission_texture = material.diffuse_transmission_color_texture = RS_NO_INDEX;
    }
    if (material.flags & RS_MATERIAL_RICH_TEXTURES)
        apply_rich_textures(buffers, &material, point);
    if (material.flags & RS_MATERIAL_UNLIT) {
        material.emission = material.base_color;
        material.base_color = splat3(0.0f);
    }
    return material;
}

/* Bends a shading normal just enough that the view's reflection clears the true surface, which would
 * otherwise leave black rims (Keller et al. 2017, appendix A.3). */
RS_DEVICE rs_vec3 normal_for_reflection(rs_vec3 shading_normal, rs_vec3 normal, rs_vec3 view) {
    const rs_vec3 reflection = reflect_about(view, shading_normal);
    const float lack = min_f(0.9f * dot3(view, normal), 0.01f) - dot3(reflection, normal);
    if (lack <= 0.0f)
        return shading_normal;
    const rs_vec3 bisector = add3(view, normalize3(add_scaled3(reflection, normal, lack)));
    return dot3(bisector, bisector) > 1e-12f ? normalize3(bisector) : normal;
}

/* A material's directions in the world. */
typedef struct rs_mapped_directions {
    rs_vec3 normal, coat_normal, rougher_axis;
} rs_mapped_directions;

/* A normal that the map has tipped under the true surface is mirrored back out of it. */
RS_DEVICE rs_vec3 tipped_normal(const RS_PRIVATE rs_surface *surface, rs_frame tangents, rs_vec3 tipped) {
    return direction_or(mirrored_off_surface(frame_to_world(tangents, tipped), surface->normal),
                        surface->shading_normal);
}

RS_DEVICE rs_vec3 mapped_normal(rs_scene_buffers buffers, const RS_PRIVATE rs_surface *surface,
                                rs_frame tangents, rs_vec3 scale, uint32_t texture) {
    return tipped_normal(
        surface, tangents,
        times_signed_texture(buffers, scale, texture, texture_point(surface), vec3(0.0f, 0.0f, 1.0f)));
}

RS_DEVICE_COLD rs_mapped_directions map_directions(rs_scene_buffers buffers, rs_surface surface) {
    const RS_GLOBAL rs_material_data *material =
        &RS_SCENE_TABLE(rs_material_data, buffers.scene, materials)[surface.material];
    const rs_frame tangents = tangent_frame(buffers, surface.hit, surface.shading_normal,
                                            surface.from_outside, tangent_texture(material));
    const rs_vec3 axis = times_signed_texture(
        buffers, vec3(material->anisotropy_direction.x, material->anisotropy_direction.y, 0.0f),
        material->anisotropy_direction_texture, texture_point(&surface), vec3(1.0f, 0.0f, 0.0f));
    const rs_vec2 turn = material->anisotropy_turn;
    const rs_mapped_directions directions = {
        mapped_normal(buffers, &surface, tangents, material->normal, material->normal_texture),
        mapped_normal(buffers, &surface, tangents, material->clearcoat_normal,
                      material->clearcoat_normal_texture),
        frame_to_world(tangents,
                       vec3(turn.x * axis.x - turn.y * axis.y, turn.y * axis.x + turn.x * axis.y, 0.0f))};
    return directions;
}

/* `view` points away from the surface, and `eta` is that of rs_shading_point. */
RS_DEVICE rs_shading_point shading_point(const RS_PRIVATE rs_surface *surface,
                                         const RS_PRIVATE rs_material_data *material,
                                         rs_mapped_directions directions, rs_vec3 view, float eta) {
    rs_shading_point point;
    point.view = view;
    point.from_outside = surface->from_outside != 0;
    point.eta = eta;
    point.frame = frame_around(normal_for_reflection(directions.normal, surface->normal, view));
    if (material->anisotropy > 0.0f) {
        point.frame.y = direction_or(cross3(point.frame.z, directions.rougher_axis), point.frame.y);
        point.frame.x = cross3(point.frame.y, point.frame.z);
    }
    point.coat_normal = material->clearcoat > 0.0f
                            ? normal_for_reflection(directions.coat_normal, surface->normal, view)
                            : point.frame.z;
    return point;
}

RS_DEVICE rs_bsdf shader_lobes(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_surface *surface,
                               const RS_PRIVATE rs_material_data *material, rs_vec3 view, float eta) {
    const bool mapped = (material->flags & RS_MATERIAL_TANGENTS) != 0;
    rs_mapped_directions directions = {surface->shading_normal, surface->shading_normal, splat3(0.0f)};
    if (mapped)
        directions = map_directions(scene_buffers(queue), *surface);
    rs_bsdf bsdf = bsdf_lambert(directions.normal, material->base_color);
    if (!(material->flags & RS_MATERIAL_LAMBERT)) {
        const rs_shading_point point = shading_point(surface, material, directions, view, eta);
        bsdf = bsdf_layered(material, RS_SCENE_TABLE(float, queue->scene, albedos), &point);
    }
    bsdf.mapped = mapped && material->normal_texture != RS_NO_INDEX;
    return bsdf;
}

#endif
