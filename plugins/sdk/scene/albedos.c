/* Integrates the tables of kernel_src/bsdf/albedo.h: only the rows that the scene's materials will read. */
#include "plugins/sdk/scene/pack.h"

#include "kernel_src/base/sampler.h"
#include "kernel_src/bsdf/bsdf.h"
#include "plugins/sdk/base/threads.h"

#include <stdlib.h>

/* Stratified facets for each entry; they leave an error near 0.1%, and in the many anisotropic tables 0.5%.
 */
#define FACETS 512u
#define ANISOTROPIC_FACETS 128u

typedef enum lobe_kind {
    LOBE_GLOSS,
    LOBE_SHEEN,
    LOBE_GLASS
} lobe_kind;

/* Two adjacent tables. */
typedef struct table_pair {
    lobe_kind kind;
    float ior, specular;
    bool anisotropic;
    float anisotropy, azimuth;
    uint64_t rows; /* A bit for each that is needed. */
} table_pair;

#define ANISOTROPIC_PAIRS (RS_ALBEDO_ANISOTROPIES * RS_ALBEDO_AZIMUTHS)

typedef struct albedo_builder {
    table_pair *pairs;
    uint32_t pair_count;
    float *tables;
} albedo_builder;

static float reflection_kept(rs_vec3 view, rs_vec3 facet, rs_vec2 alpha) {
    const rs_vec3 light = reflect_about(view, facet);
    return light.z > 0 ? ggx_unshadowed(view, light, alpha) : 0;
}

static float glass_kept(rs_vec3 view, rs_vec3 facet, rs_vec2 alpha, float eta, float specular) {
    const float reflected = fresnel_dielectric(clamp_f(dot3(view, facet), 0, 1), eta, specular);
    const rs_vec3 light = refract_about(view, facet, eta);
    return reflected * reflection_kept(view, facet, alpha) +
           (light.z < 0 ? (1 - reflected) * ggx_unshadowed(view, light, alpha) : 0);
}

/* One entry of each of the pair's tables. */
static rs_vec2 integrate_entry(const table_pair *pair, float roughness, rs_vec3 view) {
    const rs_vec2 alpha = ggx_alpha(roughness, pair->anisotropy);
    const float turns = pair->anisotropic ? 1 : 0.5f; /* The other half mirrors it. */
    const uint32_t facets = pair->anisotropic ? ANISOTROPIC_FACETS : FACETS;
    rs_vec2 sum = vec2(0, 0);
    for (uint32_t i = 0; i < facets; i++) {
        /* Hammersley points, crowded toward the rare steep facets that lose the light, or for a sheen toward
         * the horizon. */
        const float rest = ((float)i + 0.5f) / (float)facets;
        const float weight = 2 * rest / (float)facets;
        const rs_vec2 random =
            vec2(turns * ((float)reverse_bits(i) * 0x1p-32f + 0.5f / (float)facets), 1 - rest * rest);
        if (pair->kind == LOBE_SHEEN) {
            const rs_vec2 around = unit_circle(random.x);
            const float sine = safe_sqrt(1 - square(rest * rest));
            sum.x += 2 * RS_PI * weight *
                     sheen_lobe(view, vec3(sine * around.x, sine * around.y, rest * rest),
                                sheen_exponent(roughness));
            continue;
        }
        const rs_vec3 facet = ggx_sample_visible_normal(view, alpha, random);
        if (pair->kind == LOBE_GLASS) {
            sum.x += weight * glass_kept(view, facet, alpha, pair->ior, pair->specular);
            sum.y += weight * glass_kept(view, facet, alpha, 1 / pair->ior, pair->specular);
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
    const table_pair *pair = &builder->pairs[index / RS_ALBEDO_ROWS];
    const size_t row = index % RS_ALBEDO_ROWS;
    if (!(pair->rows >> row & 1))
        return;
    float *entries =
        builder->tables + index / RS_ALBEDO_ROWS * 2 * RS_ALBEDO_ENTRIES + row * RS_ALBEDO_COLUMNS;
    for (uint32_t column = 0; column < RS_ALBEDO_COLUMNS; column++) {
        const float cosine = max_f(square((float)column / (RS_ALBEDO_COLUMNS - 1)), 1e-4f);
        const float sine = safe_sqrt(1 - cosine * cosine);
        const rs_vec3 view = vec3(sine * pair->azimuth, sine * safe_sqrt(1 - square(pair->azimuth)), cosine);
        const rs_vec2 entry = integrate_entry(pair, (float)row / (RS_ALBEDO_ROWS - 1), view);
        entries[column] = entry.x;
        entries[RS_ALBEDO_ENTRIES + column] = entry.y;
    }
}

/* A bit for each of `steps` that an input will be looked up between. A texture may give it any value. */
static uint64_t steps_needed(float value, uint32_t texture, float least, uint32_t steps) {
    if (texture != RS_NONE)
        return ((uint64_t)1 << steps) - 1;
    return (uint64_t)3 << albedo_step(value, steps) | (uint64_t)3 << albedo_step(max_f(value, least), steps);
}

/* Finds or adds the pairs of a lobe, marks what the material needs of them, and returns their first table. */
static uint32_t need_lobe(albedo_builder *builder, table_pair lobe, const rs_material_data *material) {
    uint32_t first = 0;
    for (const table_pair *pair = builder->pairs; first < builder->pair_count; first++, pair++)
        if (pair->kind == lobe.kind && pair->ior == lobe.ior && pair->specular == lobe.specular &&
            pair->anisotropic == lobe.anisotropic)
            break;
    const uint64_t levels =
        lobe.anisotropic
            ? steps_needed(material->anisotropy, material->anisotropy_texture, 0, RS_ALBEDO_ANISOTROPIES)
            : 1;
    for (uint32_t i = 0; i < (lobe.anisotropic ? ANISOTROPIC_PAIRS : 1); i++) {
        const uint32_t level = i / RS_ALBEDO_AZIMUTHS;
        table_pair *pair = &builder->pairs[first + i];
        const uint64_t rows = pair->rows | (levels >> level & 1 ? lobe.rows : 0);
        *pair = lobe;
        pair->anisotropy = (float)level / (RS_ALBEDO_ANISOTROPIES - 1);
        pair->azimuth = lobe.anisotropic ? (float)(i % RS_ALBEDO_AZIMUTHS) / (RS_ALBEDO_AZIMUTHS - 1) : 1;
        pair->rows = rows;
        builder->pair_count = max_u(builder->pair_count, first + i + 1);
    }
    return 2 * first;
}

static bool is_solid_glass(const rs_material_data *material) {
    return material->transmission > 0 && !(material->flags & RS_MATERIAL_THIN);
}

static void note_needs(albedo_builder *builder, rs_material_data *material, float blur) {
    if (material->clearcoat > 0)
        builder->pairs[0].rows |= steps_needed(material->clearcoat_roughness,
                                               material->clearcoat_roughness_texture, blur, RS_ALBEDO_ROWS);
    if (largest3(material->sheen_color) > 0)
        builder->pairs[RS_ALBEDO_SHEEN / 2].rows |=
            steps_needed(material->sheen_roughness, material->sheen_roughness_texture, 0, RS_ALBEDO_ROWS);
    const bool anisotropic = material->anisotropy > 0;
    if ((material->flags & RS_MATERIAL_LAMBERT) || (material->roughness == 0 && blur == 0 && !anisotropic))
        return;
    const uint64_t rows =
        steps_needed(material->roughness, material->roughness_texture, blur, RS_ALBEDO_ROWS);
    builder->pairs[0].rows |= rows;
    material->gloss_albedos = need_lobe(
        builder, (table_pair){.kind = LOBE_GLOSS, .anisotropic = anisotropic, .rows = rows}, material);
    if (is_solid_glass(material))
        material->glass_albedos = need_lobe(
            builder, (table_pair){LOBE_GLASS, material->ior, material->specular, anisotropic, .rows = rows},
            material);
}

bool rs_pack_albedos(rs_packed_scene *packed, rs_error *error) {
    const uint64_t count = packed->source.materials.count;
    uint64_t most_pairs = 2 + ANISOTROPIC_PAIRS;
    for (uint64_t i = 0; i < count; i++)
        if (is_solid_glass(&packed->materials[i]))
            most_pairs += packed->materials[i].anisotropy > 0 ? ANISOTROPIC_PAIRS : 1;
    albedo_builder builder = {.pairs = rs_allocate(most_pairs, sizeof(table_pair), "materials", error),
                              .pair_count = 2};
    if (!builder.pairs)
        return false;
    builder.pairs[0] = (table_pair){.kind = LOBE_GLOSS, .azimuth = 1};
    builder.pairs[RS_ALBEDO_SHEEN / 2] = (table_pair){.kind = LOBE_SHEEN, .azimuth = 1};
    for (uint64_t i = 0; i < count; i++)
        note_needs(&builder, &packed->materials[i], packed->header.view.blur_glossy);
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
