/* Integrates the tables of kernel_src/bsdf/albedo.h: only the rows that the scene's materials will read. */
#include "plugins/sdk/scene/pack.h"

#include "kernel_src/base/sampler.h"
#include "kernel_src/bsdf/bsdf.h"
#include "plugins/sdk/base/threads.h"

#include <stdlib.h>

/* Stratified facets for each entry; they leave an error near 0.1%. */
#define FACETS 512u

/* Two adjacent tables: the shared ones, or the two sides of one kind of glass. */
typedef struct table_pair {
    float ior, specular;
    uint64_t rows; /* A bit for each that is needed. */
} table_pair;

typedef struct albedo_builder {
    table_pair *pairs;
    uint32_t pair_count;
    float *tables;
} albedo_builder;

static float reflection_kept(rs_vec3 view, rs_vec3 facet, float alpha) {
    const rs_vec3 light = reflect_about(view, facet);
    return light.z > 0 ? ggx_unshadowed(view, light, alpha) : 0;
}

static float glass_kept(rs_vec3 view, rs_vec3 facet, float alpha, float eta, float specular) {
    const float reflected = fresnel_dielectric(clamp_f(dot3(view, facet), 0, 1), eta, specular);
    const rs_vec3 light = refract_about(view, facet, eta);
    return reflected * reflection_kept(view, facet, alpha) +
           (light.z < 0 ? (1 - reflected) * ggx_unshadowed(view, light, alpha) : 0);
}

/* One entry of each of the pair's tables. `glass` is NULL for the shared pair. */
static rs_vec2 integrate_entry(const table_pair *glass, float alpha, float cosine) {
    const rs_vec3 view = vec3(safe_sqrt(1 - cosine * cosine), 0, cosine);
    rs_vec2 sum = vec2(0, 0);
    for (uint32_t i = 0; i < FACETS; i++) {
        /* Hammersley points, crowded toward the rare steep facets that lose the light. The lobe is symmetric,
         * so half a turn is enough. */
        const float rest = ((float)i + 0.5f) / FACETS;
        const float weight = 2 * rest / FACETS;
        const rs_vec2 random =
            vec2(0.5f * ((float)reverse_bits(i) * 0x1p-32f + 0.5f / FACETS), 1 - rest * rest);
        const rs_vec3 facet = ggx_sample_visible_normal(view, alpha, random);
        if (glass) {
            sum.x += weight * glass_kept(view, facet, alpha, glass->ior, glass->specular);
            sum.y += weight * glass_kept(view, facet, alpha, 1 / glass->ior, glass->specular);
        } else {
            const float kept = weight * reflection_kept(view, facet, alpha);
            sum.x += kept;
            sum.y += kept * schlick_weight(clamp_f(dot3(view, facet), 0, 1));
        }
    }
    return sum;
}

static void integrate_row(void *context, size_t index) {
    const albedo_builder *builder = context;
    const size_t pair = index / RS_ALBEDO_ROWS;
    const size_t row = index % RS_ALBEDO_ROWS;
    if (!(builder->pairs[pair].rows >> row & 1))
        return;
    const float alpha = max_f(square((float)row / (RS_ALBEDO_ROWS - 1)), RS_SMOOTH_ALPHA);
    float *entries = builder->tables + 2 * pair * RS_ALBEDO_ENTRIES + row * RS_ALBEDO_COLUMNS;
    for (uint32_t column = 0; column < RS_ALBEDO_COLUMNS; column++) {
        const float cosine = max_f(square((float)column / (RS_ALBEDO_COLUMNS - 1)), 1e-4f);
        const rs_vec2 entry = integrate_entry(pair > 0 ? &builder->pairs[pair] : NULL, alpha, cosine);
        entries[column] = entry.x;
        entries[RS_ALBEDO_ENTRIES + column] = entry.y;
    }
}

static void note_needs(albedo_builder *builder, rs_material_data *material) {
    if ((material->flags & RS_MATERIAL_LAMBERT) || square(material->roughness) < RS_SMOOTH_ALPHA)
        return;
    const uint64_t rows = (uint64_t)3 << albedo_row(material->roughness);
    builder->pairs[0].rows |= rows;
    if (material->transmission == 0 || (material->flags & RS_MATERIAL_THIN))
        return;
    uint32_t pair = 1;
    while (pair < builder->pair_count &&
           (builder->pairs[pair].ior != material->ior || builder->pairs[pair].specular != material->specular))
        pair++;
    if (pair == builder->pair_count)
        builder->pairs[builder->pair_count++] = (table_pair){material->ior, material->specular, 0};
    builder->pairs[pair].rows |= rows;
    material->glass_albedos = 2 * pair;
}

bool rs_pack_albedos(rs_packed_scene *packed, rs_error *error) {
    const uint64_t count = packed->source.materials.count;
    albedo_builder builder = {.pairs = rs_allocate(count + 1, sizeof(table_pair), "materials", error),
                              .pair_count = 1};
    if (!builder.pairs)
        return false;
    for (uint64_t i = 0; i < count; i++)
        note_needs(&builder, &packed->materials[i]);
    const uint64_t bytes = (uint64_t)builder.pair_count * 2 * RS_ALBEDO_ENTRIES * sizeof(float);
    const bool ok = rs_blob_reserve(&packed->tables, bytes, &packed->header.albedos, error);
    if (ok) {
        builder.tables = memset(rs_blob_at(&packed->tables, packed->header.albedos), 0, bytes);
        rs_parallel_for(packed->threads, (size_t)builder.pair_count * RS_ALBEDO_ROWS, integrate_row,
                        &builder);
    }
    free(builder.pairs);
    return ok;
}
