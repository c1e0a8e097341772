/* A texture of any kind at a point of a surface, and the coverage that follows from one. */
#ifndef KERNEL_SCENE_TEXTURE_H
#define KERNEL_SCENE_TEXTURE_H

#include "kernel_src/scene/image.h"
#include "kernel_src/scene/pattern.h"

/* All that a texture can depend on. */
typedef struct rs_texture_point {
    rs_hit hit;
    rs_vec3 position;
} rs_texture_point;

RS_DEVICE const RS_GLOBAL rs_texture_mapping *mapping_of(const RS_GLOBAL rs_texture_data *texture) {
    return RS_AT(const rs_texture_mapping, texture, 0);
}

RS_DEVICE rs_vec2 mapped_coordinates(rs_vec3 u_row, rs_vec3 v_row, rs_vec2 uv) {
    return vec2(dot3(u_row, vec3(uv.x, uv.y, 1.0f)), dot3(v_row, vec3(uv.x, uv.y, 1.0f)));
}

RS_DEVICE rs_vec2 texture_coordinates(rs_scene_buffers buffers, const RS_GLOBAL rs_texture_data *texture,
                                      rs_hit hit) {
    return mapped_coordinates(texture->u_row, texture->v_row, hit_uv(buffers, hit, texture->uv_set));
}

RS_DEVICE_COLD rs_vec3 texture_color(rs_scene_buffers buffers, uint32_t index, rs_texture_point point) {
    const RS_GLOBAL rs_texture_data *texture =
        &RS_SCENE_TABLE(rs_texture_data, buffers.scene, textures)[index];
    const rs_vec2 uv = texture_coordinates(buffers, texture, point.hit);
    if (texture->kind == RS_TEXTURE_IMAGE) {
        const rs_texture_mapping mapping = *mapping_of(texture);
        const rs_texel_place place = texel_place(&mapping, uv);
        return image_color(buffers, texture, place.x, place.y);
    }
    const rs_vec3 at = texture->in_world ? add_scaled3(texture->shift, point.position, texture->scale)
                                         : scale3(vec3(uv.x, uv.y, 0.0f), texture->scale);
    return mix3(texture->color_a, texture->color_b,
                texture->kind == RS_TEXTURE_CHECKER ? checker_share(at) : noise_share(at, texture->octaves));
}

RS_DEVICE rs_vec3 times_texture(rs_scene_buffers buffers, rs_vec3 color, uint32_t texture,
                                rs_texture_point point) {
    return texture == RS_NO_INDEX ? color : mul3(color, texture_color(buffers, texture, point));
}

/* For an input from 0 to 1. */
RS_DEVICE float share_times(float share, rs_vec3 color) {
    return clamp_f(share * color.x, 0.0f, 1.0f);
}

RS_DEVICE float share_times_texture(rs_scene_buffers buffers, float share, uint32_t texture,
                                    rs_texture_point point) {
    return texture == RS_NO_INDEX ? share : share_times(share, texture_color(buffers, texture, point));
}

/* The chance that a ray stops here. */
RS_DEVICE float material_coverage(rs_scene_buffers buffers, const RS_GLOBAL rs_material_data *material,
                                  rs_texture_point point) {
    if (!(material->flags & RS_MATERIAL_ALPHA))
        return 1.0f;
    const float alpha = share_times_texture(buffers, material->alpha, material->alpha_texture, point) *
                        clamp_f(hit_vertex_alpha(buffers, point.hit), 0.0f, 1.0f);
    return material->alpha_cutoff == 0.0f ? alpha : alpha < material->alpha_cutoff ? 0.0f : 1.0f;
}

#endif
