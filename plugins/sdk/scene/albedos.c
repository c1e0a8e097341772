/* Integrates the tables of kernel_src/bsdf/albedo.h: only the rows that the scene's materials will read. */
#include "plugins/sdk/scene/pack.h"

#include "common/threads.h"
#include "kernel_src/base/sampler.h"
#include "kernel_src/bsdf/bsdf.h"

#include <stdlib.h>

/* Stratified facets for each entry; they leave an error near 0.1%, and in the many anisotropic tables 0.5%.
 */
#define FACETS 512u
#define ANISOTROPIC_FACETS 128u

typedef enum lobe_kind {
    LOBE_GLOSS,
    LOBE_SHEEN,
    LOBE_GLASS,
    GLASS_LIST /* No lobe: the pair holds a list of the tables of glass. */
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

#define LISTED_TABLES (2 * RS_ALBEDO_INDICES)
#define MOST_PAIRS (2 + ANISOTROPIC_PAIRS + 2 + LISTED_TABLES * (1 + ANISOTROPIC_PAIRS))

typedef struct albedo_builder {
    table_pair *pairs;
    uint32_t pair_count;
    /* First tables, or 0. Glass has those of isotropic lobes, and then those of the others. */
    uint32_t anisotropic_gloss, glass_list[2], glass[2][LISTED_TABLES];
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

/* Adds the pairs of a lobe unless `table` names them already, and marks what the material needs of them. */
static void need_lobe(albedo_builder *builder, table_pair lobe, const rs_material_data *material,
                      uint32_t *table) {
    const uint32_t count = lobe.anisotropic ? ANISOTROPIC_PAIRS : 1;
    if (*table == 0) {
        *table = 2 * builder->pair_count;
        builder->pair_count += count;
    }
    const uint64_t levels =
        lobe.anisotropic
            ? steps_needed(material->anisotropy, material->anisotropy_texture, 0, RS_ALBEDO_ANISOTROPIES)
            : 1;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t level = i / RS_ALBEDO_AZIMUTHS;
        table_pair *pair = &builder->pairs[*table / 2 + i];
        const uint64_t rows = pair->rows | (levels >> level & 1 ? lobe.rows : 0);
        *pair = lobe;
        pair->anisotropy = (float)level / (RS_ALBEDO_ANISOTROPIES - 1);
        pair->azimuth = lobe.anisotropic ? (float)(i % RS_ALBEDO_AZIMUTHS) / (RS_ALBEDO_AZIMUTHS - 1) : 1;
        pair->rows = rows;
    }
}

/* The kernel comes by a ratio or its inverse with other rounding, so a step is taken in from close by too. */
static uint32_t index_step(float eta, float slack) {
    return albedo_step(clamp_f(albedo_contrast(eta) + slack, 0, 1), RS_ALBEDO_INDICES);
}

/* `nested` bounds the indices that the glass may meet, from below and from above. */
static void need_glass(albedo_builder *builder, rs_material_data *material, uint64_t rows, rs_vec2 nested) {
    const bool anisotropic = material->anisotropy > 0;
    need_lobe(builder, (table_pair){.kind = GLASS_LIST}, material, &builder->glass_list[anisotropic]);
    material->glass_albedos = builder->glass_list[anisotropic];
    const float slack = 1e-3f;
    const uint32_t first = nested.x < nested.y ? 0 : index_step(material->ior, -slack);
    const uint32_t last = 1 + max_u(max_u(index_step(material->ior / nested.x, slack),
                                          index_step(material->ior / nested.y, slack)),
                                    index_step(1 + RS_LEAST_CONTRAST, slack));
    for (uint32_t entry = 2 * first; entry < 2 * last + 2; entry++) {
        const uint32_t step = entry / 2;
        const float reflected = square((float)step / (RS_ALBEDO_INDICES - 1));
        const table_pair lobe = {LOBE_GLASS, (1 + reflected) / max_f(1 - reflected, 1e-6f),
                                 (float)(entry % 2), anisotropic, .rows = rows};
        if (entry % 2 || material->specular < 1 || material->specular_texture != RS_NONE)
            need_lobe(builder, lobe, material, &builder->glass[anisotropic][entry]);
    }
}

static void note_needs(albedo_builder *builder, rs_material_data *material, float blur, rs_vec2 nested) {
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
    if (anisotropic) {
        need_lobe(builder, (table_pair){.kind = LOBE_GLOSS, .anisotropic = true, .rows = rows}, material,
                  &builder->anisotropic_gloss);
        material->gloss_albedos = builder->anisotropic_gloss;
    }
    if (material_is_solid_glass(material))
        need_glass(builder, material, rows, nested);
}

static void list_glass_tables(const albedo_builder *builder) {
    for (int kind = 0; kind < 2; kind++)
        for (uint32_t entry = 0; builder->glass_list[kind] != 0 && entry < LISTED_TABLES; entry++)
            builder->tables[(size_t)builder->glass_list[kind] * RS_ALBEDO_ENTRIES + entry] =
                (float)builder->glass[kind][entry];
}

/* The last load's tables serve if the same rows are needed. */
static bool integrate_tables(rs_packed_scene *packed, albedo_builder *builder, uint64_t bytes,
                             rs_error *error) {
    rs_packing_history *history = &packed->history;
    uint64_t key = RS_MIX(RS_MIX(0, builder->glass_list), builder->glass);
    for (const table_pair *pair = builder->pairs; pair < builder->pairs + builder->pair_count; pair++) {
        const float lobe[] = {(float)pair->kind, pair->ior,        pair->specular,
                              pair->anisotropic, pair->anisotropy, pair->azimuth};
        key = RS_MIX(RS_MIX(key, lobe), pair->rows);
    }
    if (key == history->albedos_key)
        return true;
    history->albedos.size = 0;
    if (!rs_blob_reserve(&history->albedos, bytes, &(uint32_t){0}, error))
        return false;
    builder->tables = memset(history->albedos.bytes, 0, bytes);
    rs_parallel_for(packed->threads, (size_t)builder->pair_count * RS_ALBEDO_ROWS, integrate_row, builder);
    list_glass_tables(builder);
    history->albedos_key = key;
    return true;
}

bool rs_pack_albedos(rs_packed_scene *packed, rs_error *error) {
    const uint64_t count = packed->source.materials.count;
    albedo_builder builder = {.pairs = rs_allocate(MOST_PAIRS, sizeof(table_pair), "materials", error),
                              .pair_count = 2};
    if (!builder.pairs)
        return false;
    builder.pairs[0] = (table_pair){.kind = LOBE_GLOSS, .azimuth = 1};
    builder.pairs[RS_ALBEDO_SHEEN / 2] = (table_pair){.kind = LOBE_SHEEN, .azimuth = 1};
    for (uint64_t i = 0; i < count; i++)
        note_needs(&builder, &packed->materials[i], packed->header.view.blur_glossy, packed->nested_indices);
    const uint64_t bytes = (uint64_t)builder.pair_count * 2 * RS_ALBEDO_ENTRIES * sizeof(float);
    const bool ok =
        integrate_tables(packed, &builder, bytes, error) &&
        rs_blob_append(&packed->tables, packed->history.albedos.bytes, bytes, &packed->header.albedos, error);
    free(builder.pairs);
    return ok;
}
