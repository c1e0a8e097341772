/* The steps that apply the textures of a basic material, and that of any material's emission. For an image on
 * a still triangle's first coordinates they do what texture_color() does, one record at a time. */
#ifndef KERNEL_STAGES_TEXTURE_STEPS_H
#define KERNEL_STAGES_TEXTURE_STEPS_H

#include "kernel_src/stages/shader_eval.h"
#include "kernel_src/stages/surface_steps.h"

RS_DEVICE bool has_coordinates(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return on_still_triangle(queue, vertex) && (vertex->hit.mesh.uvs[0] != RS_NO_INDEX) &&
           ((vertex->hit.material.flags &
             (RS_MATERIAL_TEXTURED | RS_MATERIAL_RICH_TEXTURES | RS_MATERIAL_TANGENTS)) != 0);
}

RS_DEVICE bool has_texture(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return vertex->hit.texture != RS_NO_INDEX;
}

RS_DEVICE const RS_GLOBAL rs_texture_data *texture_in_hand(const RS_PRIVATE rs_queue *queue,
                                                           const RS_PRIVATE rs_vertex *vertex) {
    return RS_SCENE_TABLE(rs_texture_data, queue->scene, textures) + vertex->hit.texture;
}

RS_DEVICE const RS_GLOBAL rs_texture_mapping *mapping_of_texture(const RS_PRIVATE rs_queue *queue,
                                                                 const RS_PRIVATE rs_vertex *vertex) {
    return mapping_of(texture_in_hand(queue, vertex));
}

RS_DEVICE rs_texel_place find_texels(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    const RS_PRIVATE rs_evaluation_work *hit = &vertex->hit;
    const rs_vec2 uv = vec2(interpolate(hit->uv_a.x, hit->uv_b.x, hit->uv_c.x, vertex->surface.hit),
                            interpolate(hit->uv_a.y, hit->uv_b.y, hit->uv_c.y, vertex->surface.hit));
    return texel_place(&hit->mapping, mapped_coordinates(hit->mapping.u_row, hit->mapping.v_row, uv));
}

RS_DEVICE bool has_plain_image(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return has_texture(queue, vertex) && has_coordinates(queue, vertex) &&
           (vertex->hit.mapping.kind == RS_TEXTURE_IMAGE) && (vertex->hit.mapping.uv_set == 0);
}

RS_DEVICE void prefetch_texels(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_image_data image = vertex->hit.mapping.image;
    const rs_texel_place place = vertex->hit.texels;
    const RS_GLOBAL char *texels = RS_OFFSET(char, queue->texels, image.texels);
    RS_PREFETCH(texels + (((uint64_t)place.y.first * image.width + place.x.first) << (2 + image.format)));
    RS_PREFETCH(texels + (((uint64_t)place.y.second * image.width + place.x.first) << (2 + image.format)));
}

RS_DEVICE rs_vec3 filter_texels(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return image_color(scene_buffers(queue), texture_in_hand(queue, vertex), vertex->hit.texels.x,
                       vertex->hit.texels.y);
}

RS_DEVICE bool has_other_texture(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return has_texture(queue, vertex) && !has_plain_image(queue, vertex);
}

RS_DEVICE rs_vec3 read_other_texture(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return texture_color(scene_buffers(queue), vertex->hit.texture, texture_point(&vertex->surface));
}

RS_DEVICE bool is_basic(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return vertex_is(vertex, RS_VERTEX_BASIC);
}

RS_DEVICE bool has_maps(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scene_uses(queue, RS_USES_MAPS) && is_basic(queue, vertex) &&
           ((vertex->hit.material.flags & (RS_MATERIAL_RICH_TEXTURES | RS_MATERIAL_TANGENTS)) != 0);
}

RS_DEVICE const RS_GLOBAL rs_basic_maps *maps_of_material(const RS_PRIVATE rs_queue *queue,
                                                          const RS_PRIVATE rs_vertex *vertex) {
    return RS_AT(const rs_basic_maps, surface_material(queue, &vertex->surface), sizeof(rs_basic_material));
}

RS_DEVICE bool has_normal_map(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return has_maps(queue, vertex) && (vertex->hit.maps.normal_texture != RS_NO_INDEX);
}

RS_DEVICE rs_frame find_tangents(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const RS_PRIVATE rs_surface *surface = &vertex->surface;
    return tangent_frame(scene_buffers(queue), surface->hit, surface->shading_normal,
                         surface->from_outside != 0, vertex->hit.maps.normal_texture);
}

RS_DEVICE rs_vec3 tint_color(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return mul3(vertex->hit.material.base_color, vertex->surface.tint);
}

RS_DEVICE rs_vec3 unmapped_normal(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return vertex->surface.shading_normal;
}

/* Defines NAME_texture(), which picks one, and apply_NAME_texture(). */
#define RS_DEFINE_INPUT(type, name, condition, record, applied)                            \
    RS_DEVICE uint32_t name##_texture(const RS_PRIVATE rs_queue *queue,                    \
                                      const RS_PRIVATE rs_vertex *vertex) {                \
        return condition(queue, vertex) ? vertex->hit.record.name##_texture : RS_NO_INDEX; \
    }                                                                                      \
    RS_DEVICE type apply_##name##_texture(const RS_PRIVATE rs_queue *queue,                \
                                          const RS_PRIVATE rs_vertex *vertex) {            \
        (void)queue;                                                                       \
        return applied;                                                                    \
    }

RS_DEVICE bool has_material(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return vertex_is(vertex, RS_VERTEX_BASIC | RS_VERTEX_GENERAL);
}

RS_DEFINE_INPUT(rs_vec3, base_color, is_basic, material,
                mul3(vertex->hit.material.base_color, vertex->hit.texture_color))
RS_DEFINE_INPUT(rs_vec3, emission, has_material, material,
                mul3(vertex->hit.material.emission, vertex->hit.texture_color))
RS_DEFINE_INPUT(float, metallic, has_maps, maps,
                share_times(vertex->hit.material.metallic, vertex->hit.texture_color))
RS_DEFINE_INPUT(float, roughness, has_maps, maps,
                share_times(vertex->hit.material.roughness, vertex->hit.texture_color))
RS_DEFINE_INPUT(rs_vec3, normal, has_maps, maps,
                tipped_normal(&vertex->surface, vertex->hit.tangents,
                              times_signed(vertex->hit.maps.normal, vertex->hit.texture_color)))

/* clang-format off */
/* These run once for each input. */
#define RS_TEXEL_STEPS(X)                                                         \
    X(FETCH,      has_texture,       hit.mapping,             mapping_of_texture) \
    X(ARITHMETIC, has_plain_image,   hit.texels,              find_texels)        \
    X(EFFECT,     has_plain_image,   ,                        prefetch_texels)    \
    X(LOOK_UP,    has_plain_image,   hit.texture_color,       filter_texels)      \
    X(LOOK_UP,    has_other_texture, hit.texture_color,       read_other_texture)

#define RS_INPUT_STEPS(X, AGAIN, name, result)                                    \
    X(ARITHMETIC, always,            hit.texture,             name##_texture)     \
    RS_TEXEL_STEPS(AGAIN)                                                         \
    X(ARITHMETIC, has_texture,       result,                  apply_##name##_texture)

#define RS_COLOR_STEPS(X, AGAIN)                                                  \
    X(FETCH,      has_coordinates,   hit.uv_a,                uv_a)               \
    X(FETCH,      has_coordinates,   hit.uv_b,                uv_b)               \
    X(FETCH,      has_coordinates,   hit.uv_c,                uv_c)               \
    X(ARITHMETIC, is_basic,          hit.material.base_color, tint_color)         \
    X(ARITHMETIC, is_basic,          hit.normal,              unmapped_normal)    \
    RS_INPUT_STEPS(X, AGAIN, base_color, hit.material.base_color)                 \
    RS_INPUT_STEPS(X, AGAIN, emission, hit.material.emission)

/* For scenes with RS_USES_MAPS. */
#define RS_MAP_STEPS(X, AGAIN)                                                    \
    X(FETCH,      has_maps,          hit.maps,                maps_of_material)   \
    RS_INPUT_STEPS(X, AGAIN, metallic, hit.material.metallic)                     \
    RS_INPUT_STEPS(X, AGAIN, roughness, hit.material.roughness)                   \
    X(LOOK_UP,    has_normal_map,    hit.tangents,            find_tangents)      \
    RS_INPUT_STEPS(X, AGAIN, normal, hit.normal)
/* clang-format on */

#endif
