/* Asks for the memory that material evaluation will read, for many hits at once. Each loop needs what the one
 * before has asked for, and is so short that the cache misses of all the hits overlap. */
#ifndef CPU_BATCH_PREFETCH_H
#define CPU_BATCH_PREFETCH_H

#include "plugins/cpu/batch/facets.h"

#include "kernel_src/stages/learning.h"
#include "kernel_src/stages/shader_eval.h"

RS_DEVICE void prefetch_corners(const rs_queue *queue, rs_hit hit) {
    RS_PREFETCH(RS_OFFSET(uint32_t, queue->geometry, hit_instance(queue, hit)->indices) +
                (uint64_t)hit.primitive * 3);
}

RS_DEVICE void prefetch_attribute(const void *values, size_t size, rs_mesh_triangle triangle) {
    RS_PREFETCH((const char *)values + size * triangle.a);
    RS_PREFETCH((const char *)values + size * triangle.b);
    RS_PREFETCH((const char *)values + size * triangle.c);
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
    RS_PREFETCH(texels + (((uint64_t)rows.first * texture->image.width + column) << doublings));
    RS_PREFETCH(texels + (((uint64_t)rows.second * texture->image.width + column) << doublings));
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

RS_DEVICE const uint16_t *entry_of_hit(const rs_queue *queue, const rs_generation *tables,
                                       const rs_path_store *pool, uint32_t item) {
    return grid_entry(queue, tables,
                      add_scaled3(pool->ray[item].origin, pool->ray[item].direction, pool->hit[item].t), 0);
}

/* For at most BATCH_ITEMS paths that have hit triangles. */
RS_DEVICE_COLD void prefetch_hits(const rs_queue *shared, const uint32_t *items, uint32_t count) {
    const rs_queue queue = *shared;
    const rs_path_store pool = path_pool(&queue);
    for (uint32_t i = 0; i < count; i++)
        prefetch_corners(&queue, pool.hit[items[i]]);
    for (uint32_t i = 0; scene_uses(&queue, RS_USES_LEARNING) && i < count; i++)
        RS_PREFETCH(entry_of_hit(&queue, generation_of(&queue, pool.sample[items[i]]), &pool, items[i]));
    uint32_t textured[BATCH_ITEMS];
    uint32_t textured_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        textured[textured_count] = items[i];
        textured_count += prefetch_vertices(&queue, pool.hit[items[i]]);
    }
    for (uint32_t i = 0; i < textured_count; i++)
        prefetch_texels(&queue, pool.hit[textured[i]]);
}

/* This one follows prepare_facets(). */
RS_DEVICE_COLD void prefetch_cells(const rs_queue *shared, const uint32_t *items, uint32_t count,
                                   const facets *all) {
    const rs_queue queue = *shared;
    const rs_path_store pool = path_pool(&queue);
    for (uint32_t i = 0; i < count; i++) {
        const rs_surface surface = prepared_surface(all, i, count);
        RS_PREFETCH(cell_at(&queue, generation_of(&queue, pool.sample[items[i]]), surface.position,
                            surface.shading_normal));
    }
}

#endif
