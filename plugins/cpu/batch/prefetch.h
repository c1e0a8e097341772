/* Asks for the memory that material evaluation will read, for many hits at once. Each loop needs what the one
 * before has asked for, and is so short that the cache misses of all the hits overlap. */
#ifndef CPU_BATCH_PREFETCH_H
#define CPU_BATCH_PREFETCH_H

#include "plugins/cpu/batch/lanes.h"

#include "kernel_src/stages/learning.h"
#include "kernel_src/stages/shader_eval.h"

RS_DEVICE void prefetch_corners(const rs_queue *queue, rs_hit hit) {
    __builtin_prefetch(RS_OFFSET(uint32_t, queue->geometry, hit_instance(queue, hit)->indices) +
                       (uint64_t)hit.primitive * 3);
}

RS_DEVICE void prefetch_attribute(const void *values, size_t size, rs_mesh_triangle triangle) {
    __builtin_prefetch((const char *)values + size * triangle.a);
    __builtin_prefetch((const char *)values + size * triangle.b);
    __builtin_prefetch((const char *)values + size * triangle.c);
}

/* Returns whether the hit has textures. */
RS_DEVICE bool prefetch_vertices(const rs_queue *queue, rs_hit hit) {
    const rs_mesh_triangle triangle = hit_triangle(scene_buffers(queue), hit);
    const rs_instance_data *instance = triangle.instance;
    const uint32_t normals = instance->normals != RS_NO_INDEX ? instance->normals : instance->positions;
    const uint32_t uvs = instance->uvs[0] != RS_NO_INDEX ? instance->uvs[0] : instance->positions;
    prefetch_attribute(RS_OFFSET(char, queue->geometry, instance->positions), sizeof(rs_vec3), triangle);
    prefetch_attribute(RS_OFFSET(char, queue->geometry, normals), sizeof(rs_vec3), triangle);
    prefetch_attribute(RS_OFFSET(char, queue->geometry, uvs), sizeof(rs_vec2), triangle);
    return RS_SCENE_TABLE(rs_material_data, queue->scene, materials)[hit_material(queue, hit)].flags &
           (RS_MATERIAL_TEXTURED | RS_MATERIAL_RICH_TEXTURES | RS_MATERIAL_TANGENTS);
}

/* It takes the texture to repeat, and to use the first coordinates. A wrong guess costs only time. */
RS_DEVICE void prefetch_texture(const rs_queue *queue, uint32_t index, rs_vec2 uv) {
    if (index == RS_NO_INDEX)
        return;
    const rs_texture_data *texture = &RS_SCENE_TABLE(rs_texture_data, queue->scene, textures)[index];
    if (texture->kind != RS_TEXTURE_IMAGE)
        return;
    const rs_vec3 at = vec3(uv.x, uv.y, 1.0f);
    const uint64_t column = texels_repeating(dot3(texture->u_row, at), texture->image.width).first;
    const rs_texel_pair rows = texels_repeating(1.0f - dot3(texture->v_row, at), texture->image.height);
    const char *texels = RS_OFFSET(char, queue->texels, texture->image.texels);
    const uint32_t doublings = 2 + texture->image.format;
    __builtin_prefetch(texels + (((uint64_t)rows.first * texture->image.width + column) << doublings));
    __builtin_prefetch(texels + (((uint64_t)rows.second * texture->image.width + column) << doublings));
}

RS_DEVICE void prefetch_texels(const rs_queue *queue, rs_hit hit) {
    const rs_material_data *material =
        &RS_SCENE_TABLE(rs_material_data, queue->scene, materials)[hit_material(queue, hit)];
    const rs_vec2 uv = hit_uv(scene_buffers(queue), hit, 0);
    prefetch_texture(queue, material->base_color_texture, uv);
    prefetch_texture(queue, material->emission_texture, uv);
    prefetch_texture(queue, material->roughness_texture, uv);
    prefetch_texture(queue, material->normal_texture, uv);
}

RS_DEVICE void prefetch_cell(const rs_queue *queue, const rs_path_store *pool, uint32_t item) {
    const rs_vec3 point = add_scaled3(pool->ray[item].origin, pool->ray[item].direction, pool->hit[item].t);
    __builtin_prefetch(grid_entry(queue, generation_of(queue, pool->sample[item]), point, 0));
}

/* For at most BATCH_ITEMS paths of the pool. */
RS_DEVICE_COLD void prefetch_hits(const rs_queue *queue, const uint32_t *items, uint32_t count) {
    const rs_path_store pool = path_pool(queue);
    uint32_t chosen[BATCH_ITEMS];
    uint32_t on_meshes = 0;
    for (uint32_t i = 0; i < count; i++) {
        const rs_hit hit = pool.hit[items[i]];
        chosen[on_meshes] = items[i];
        on_meshes += hit.instance < RS_HIT_GONE && !hits_voxel(queue, hit);
    }
    for (uint32_t i = 0; i < on_meshes; i++)
        prefetch_corners(queue, pool.hit[chosen[i]]);
    for (uint32_t i = 0; scene_uses(queue, RS_USES_LEARNING) && i < on_meshes; i++)
        prefetch_cell(queue, &pool, chosen[i]);
    uint32_t textured = 0;
    for (uint32_t i = 0; i < on_meshes; i++) {
        const uint32_t item = chosen[i];
        chosen[textured] = item;
        textured += prefetch_vertices(queue, pool.hit[item]);
    }
    for (uint32_t i = 0; i < textured; i++)
        prefetch_texels(queue, pool.hit[chosen[i]]);
}

#endif
