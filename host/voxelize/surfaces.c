#include "host/voxelize/surfaces.h"

#include <stdio.h>
#include <string.h>

static bool find_map(painted_model *subject, uint32_t texture, bool weighs_by_alpha,
                     const mip_texture **map) {
    *map = NULL;
    if (texture == RS_NONE)
        return true;
    mip_texture *found = &subject->maps[2 * (size_t)texture + weighs_by_alpha];
    *map = found;
    return found->level_count || mip_make(&subject->loaded, texture, weighs_by_alpha, found);
}

static bool is_under_own_alpha(const model *loaded, uint32_t color, uint32_t alpha) {
    if (color == RS_NONE || alpha == RS_NONE)
        return false;
    const scene_node *mask = model_node(loaded, NODE_TEXTURE, alpha);
    return node_number(model_node(loaded, NODE_TEXTURE, color), "image") == node_number(mask, "image") &&
           node_given(mask, "channel") && *node_text(mask, "channel") == 'a';
}

/* A voxel has one material, so a texture of roughness, say, gives only its mean. */
static bool find_mean(painted_model *subject, const scene_node *source, const char *name, float *number) {
    const mip_texture *map;
    float mean[3] = {1};
    if (!find_map(subject, node_texture(source, name), false, &map))
        return false;
    if (map)
        mip_sample(map, map->level_count - 1, (float[2]){0.5F, 0.5F}, mean);
    *number = fminf(fmaxf((float)node_number(source, name) * mean[0], 0), 1);
    return true;
}

static bool make_paint(painted_model *subject, const scene_node *source, paint *out, svo_material *material) {
    /* Scans are often black with their photograph as emission, which a voxel can only keep as its colour. */
    const bool has_glow_map = node_texture(source, "emission") != RS_NONE;
    const char *color =
        has_glow_map && vector_largest(node_vector(source, "base_color")) == 0 ? "emission" : "base_color";
    *material = SVO_PLAIN;
    vector_store_floats(node_vector(source, color), out->color);
    for (size_t i = 0; i < 3 && !has_glow_map; i++)
        material->emission[i] = (float)fmin(fmax(node_value(source, "emission")->number[i], 0), 1e20);
    /* Only a mask cuts holes: what is merely faint stays. */
    out->alpha = (float)node_number(source, "alpha");
    out->cutoff = (float)node_number(source, "alpha_cutoff");
    out->cutoff = out->cutoff > 0 ? out->cutoff : fmaxf(out->alpha / 2, 1e-6F);
    material->ior = (float)fmin(fmax(node_number(source, "ior"), 1), 10);
    const uint32_t color_map = node_texture(source, color), alpha_map = node_texture(source, "alpha");
    return find_map(subject, color_map, is_under_own_alpha(&subject->loaded, color_map, alpha_map),
                    &out->color_map) &&
           find_map(subject, alpha_map, false, &out->alpha_map) &&
           find_mean(subject, source, "metallic", &material->metallic) &&
           find_mean(subject, source, "roughness", &material->roughness) &&
           find_mean(subject, source, "specular", &material->specular) &&
           find_mean(subject, source, "transmission", &material->transmission);
}

/* What a voxel loses of one of a material's values, or NULL. */
static const char *loss_of(const svo_description *about, const scene_node *source, const scene_value *input) {
    static const char *const losses[][2] = {{"normal", "normal maps"},
                                            {"metallic_texture", "the detail of metalness"},
                                            {"roughness_texture", "the detail of roughness"},
                                            {"specular_texture", "the detail of specular strength"},
                                            {"transmission_texture", "the detail of transmission"},
                                            {"emission_texture", "the glow of emission textures"},
                                            {"specular_color", "specular colours"},
                                            {"attenuation_color", "absorption in glass"},
                                            {"clearcoat", "clearcoat"},
                                            {"sheen_color", "sheen"},
                                            {"anisotropy", "anisotropy"},
                                            {"unlit", "unlit shading"}};
    for (size_t i = 0; i < COUNT_OF(losses); i++)
        if (strcmp(input->name, losses[i][0]) == 0)
            return losses[i][1];
    if (strcmp(input->name, "alpha") == 0 && !node_given(source, "alpha_cutoff") &&
        (node_given(source, "alpha_texture") || input->number[0] > 0))
        return "partial alpha";
    if (strcmp(input->name, "transmission") == 0 && !node_given(source, "thin") && about->has_thin_glass)
        return "the refraction of solid glass beside thin glass";
    return NULL;
}

static void warn_of_losses(const svo_description *about, const model *loaded, const char *path,
                           const warnings *sink) {
    char said[400] = "";
    for (size_t i = 0; i < model_count(loaded, NODE_MATERIAL); i++) {
        const scene_node *source = model_node(loaded, NODE_MATERIAL, i);
        for (const scene_value *input = source->first; input; input = input->next) {
            const char *loss = loss_of(about, source, input);
            if (loss && !strstr(said, loss))
                snprintf(said + strlen(said), sizeof said - strlen(said), "%s%s", *said ? ", " : "", loss);
        }
    }
    if (*said)
        warn_input(sink, "%s: voxels cannot keep all of its materials, and leave out %s", path, said);
}

static bool lacks_a_material(const model *loaded) {
    for (size_t i = 0; i < loaded->instances.count; i++) {
        const model_slots *slots = &loaded->instances.data[i].materials;
        for (size_t slot = 0; slot < slots->count || slot == 0; slot++)
            if (slot == slots->count || slots->data[slot] == RS_NONE)
                return true;
    }
    return false;
}

bool painted_make(painted_model *subject, const char *path, const warnings *sink,
                  svo_description *description, rs_error *error) {
    const model *loaded = &subject->loaded;
    subject->paints = calloc(model_count(loaded, NODE_MATERIAL) + 1, sizeof *subject->paints);
    subject->maps = calloc(2 * model_count(loaded, NODE_TEXTURE) + 1, sizeof *subject->maps);
    if (!subject->paints || !subject->maps)
        return FAIL_MEMORY(error, path);
    bool all_fit = true;
    for (size_t i = 0; i < model_count(loaded, NODE_MATERIAL) + lacks_a_material(loaded); i++) {
        const scene_node plain = {.kind = NODE_MATERIAL};
        const scene_node *source =
            i < model_count(loaded, NODE_MATERIAL) ? model_node(loaded, NODE_MATERIAL, i) : &plain;
        svo_material material;
        if (!make_paint(subject, source, &subject->paints[i], &material))
            return FAIL_MEMORY(error, path);
        all_fit = svo_intern_material(description, &material, &subject->paints[i].material) && all_fit;
        description->has[SVO_COLOR] = description->has[SVO_COLOR] || node_given(source, "base_color");
        description->has_thin_glass = description->has_thin_glass || node_given(source, "thin");
    }
    warn_of_losses(description, loaded, path, sink);
    if (!all_fit)
        warn_input(sink, "%s: an octree has room for %d materials; the others keep only their colours", path,
                   SVO_MAX_MATERIALS);
    return true;
}

void painted_free(painted_model *subject) {
    for (size_t i = 0; subject->maps && i < 2 * model_count(&subject->loaded, NODE_TEXTURE); i++)
        mip_free(&subject->maps[i]);
    free(subject->maps);
    free(subject->paints);
    model_free(&subject->loaded);
    *subject = (painted_model){0};
}

uint64_t model_bytes(const model *loaded) {
    const uint64_t triangle_bytes = 16, binned_bytes = 20, vertex_bytes = 40;
    uint64_t bytes = 0;
    for (size_t i = 0; i < loaded->meshes.count; i++)
        bytes += loaded->meshes.data[i].triangle_count * triangle_bytes +
                 loaded->meshes.data[i].vertex_count * vertex_bytes;
    for (size_t i = 0; i < loaded->instances.count; i++)
        bytes += loaded->meshes.data[loaded->instances.data[i].mesh].triangle_count * binned_bytes;
    for (const image *picture = loaded->images.data;
         picture && picture < loaded->images.data + loaded->images.count; picture++)
        bytes += (uint64_t)picture->width * picture->height * picture->channels *
                 format_bytes(picture->format) * 4 / 3;
    return bytes;
}

bool surfaces_add(surfaces *all, const painted_model *subject, const char *path, rs_error *error) {
    const model *loaded = &subject->loaded;
    for (size_t i = 0; i < loaded->instances.count; i++) {
        const model_instance *instance = &loaded->instances.data[i];
        surface_part part = {subject, instance, &loaded->meshes.data[instance->mesh],
                             lattice_from(all->cells, instance->to_model, loaded->origin),
                             .first_triangle = all->triangle_count};
        if (instance->hidden || !part.mesh->triangle_count)
            continue;
        const affine to_model = affine_of(instance->to_model);
        part.to_normals = affine_cofactors(&to_model);
        if (part.mesh->triangle_count > UINT32_MAX - all->triangle_count)
            return FAIL_INPUT(error, "%s: places more than %u triangles", path, UINT32_MAX);
        if (!ARRAY_PUSH(&all->parts, part))
            return FAIL_MEMORY(error, path);
        all->triangle_count += (uint32_t)part.mesh->triangle_count;
    }
    return true;
}

const surface_part *surfaces_locate(const surfaces *all, uint32_t triangle, double corners[3][3]) {
    const surface_part *part = all->parts.data;
    for (size_t count = all->parts.count; count > 1; count -= count / 2)
        part += part[count / 2].first_triangle <= triangle ? count / 2 : 0;
    const uint32_t *vertices = part->mesh->triangles + 3 * (size_t)(triangle - part->first_triangle);
    for (size_t c = 0; c < 3; c++)
        vector_store(
            affine_point(&part->to_voxels, vector_of_floats(part->mesh->positions + 3 * (size_t)vertices[c])),
            corners[c]);
    return part;
}
