#include "host/voxelize/surfaces.h"

#include <stdio.h>
#include <string.h>

static bool find_map(painted_model *subject, const rs_parameter *parameter, bool weighs_by_alpha,
                     const mip_texture **map) {
    *map = NULL;
    if (!parameter || parameter->texture == RS_NONE)
        return true;
    mip_texture *found = &subject->maps[2 * (size_t)parameter->texture + weighs_by_alpha];
    *map = found;
    return found->level_count || mip_make(&subject->loaded, parameter->texture, weighs_by_alpha, found);
}

static bool is_under_own_alpha(const model *loaded, const rs_parameter *color, const rs_parameter *alpha) {
    if (!color || !alpha || color->texture == RS_NONE || alpha->texture == RS_NONE)
        return false;
    const model_texture *mask = &loaded->textures.data[alpha->texture];
    const rs_parameter *channel = parameter_named(&mask->parameters, "channel");
    return loaded->textures.data[color->texture].image == mask->image && channel && *channel->text == 'a';
}

/* A voxel has one material, so a texture of roughness, say, gives only its mean. */
static bool find_mean(painted_model *subject, const model_parameters *list, const char *name, float *number) {
    const mip_texture *map;
    float mean[3] = {1};
    if (!find_map(subject, parameter_named(list, name), false, &map))
        return false;
    if (map)
        mip_sample(map, map->level_count - 1, (float[2]){0.5F, 0.5F}, mean);
    *number = fminf(fmaxf((float)parameter_number(list, name, *number) * mean[0], 0), 1);
    return true;
}

/* Scans are often black with their photograph as emission, which a voxel can only keep as its colour. */
static bool glows_on_black(const model_parameters *list) {
    const rs_parameter *color = parameter_named(list, "base_color"),
                       *emission = parameter_named(list, "emission");
    return color && color->value[0] + color->value[1] + color->value[2] == 0 && emission &&
           emission->texture != RS_NONE;
}

static bool make_paint(painted_model *subject, const model_parameters *list, paint *out,
                       svo_material *material) {
    const rs_parameter *color = parameter_named(list, "base_color"),
                       *emission = parameter_named(list, "emission");
    if (glows_on_black(list))
        color = emission;
    *material = SVO_PLAIN;
    for (size_t i = 0; i < 3; i++) {
        out->color[i] = color ? (float)color->value[i] : 0.8F;
        material->emission[i] =
            emission && emission->texture == RS_NONE ? (float)fmin(fmax(emission->value[i], 0), 1e20) : 0;
    }
    /* Only a mask cuts holes: what is merely faint stays. */
    out->alpha = (float)parameter_number(list, "alpha", 1);
    out->cutoff = (float)parameter_number(list, "alpha_cutoff", 0);
    out->cutoff = out->cutoff > 0 ? out->cutoff : fmaxf(out->alpha / 2, 1e-6F);
    material->ior = (float)fmin(fmax(parameter_number(list, "ior", material->ior), 1), 10);
    const rs_parameter *alpha = parameter_named(list, "alpha");
    return find_map(subject, color, is_under_own_alpha(&subject->loaded, color, alpha), &out->color_map) &&
           find_map(subject, alpha, false, &out->alpha_map) &&
           find_mean(subject, list, "metallic", &material->metallic) &&
           find_mean(subject, list, "roughness", &material->roughness) &&
           find_mean(subject, list, "specular", &material->specular) &&
           find_mean(subject, list, "transmission", &material->transmission);
}

/* What a voxel loses of one of a material's parameters, or NULL. */
static const char *loss_of(const svo_description *about, const model_parameters *list,
                           const rs_parameter *input) {
    static const struct {
        const char *name;
        bool only_as_texture;
        const char *loss;
    } losses[] = {{"normal", false, "normal maps"},
                  {"metallic", true, "the detail of metalness"},
                  {"roughness", true, "the detail of roughness"},
                  {"specular", true, "the detail of specular strength"},
                  {"transmission", true, "the detail of transmission"},
                  {"emission", true, "the glow of emission textures"},
                  {"specular_color", false, "specular colours"},
                  {"attenuation_color", false, "absorption in glass"},
                  {"clearcoat", false, "clearcoat"},
                  {"sheen_color", false, "sheen"},
                  {"anisotropy", false, "anisotropy"},
                  {"unlit", false, "unlit shading"}};
    for (size_t i = 0; i < COUNT_OF(losses); i++)
        if (strcmp(input->name, losses[i].name) == 0 &&
            (!losses[i].only_as_texture || input->texture != RS_NONE))
            return losses[i].loss;
    if (strcmp(input->name, "alpha") == 0 && !parameter_named(list, "alpha_cutoff") &&
        (input->texture != RS_NONE || input->value[0] > 0))
        return "partial alpha";
    if (strcmp(input->name, "transmission") == 0 && !parameter_named(list, "thin") && about->has_thin_glass)
        return "the refraction of solid glass beside thin glass";
    return NULL;
}

static void warn_of_losses(const svo_description *about, const model *loaded, const char *path,
                           const warnings *sink) {
    char said[400] = "";
    for (size_t i = 0; i < loaded->materials.count; i++) {
        const model_parameters *list = &loaded->materials.data[i].parameters;
        for (size_t j = 0; j < list->count; j++) {
            const char *loss = loss_of(about, list, &list->data[j]);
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
    subject->paints = calloc(loaded->materials.count + 1, sizeof *subject->paints);
    subject->maps = calloc(2 * loaded->textures.count + 1, sizeof *subject->maps);
    if (!subject->paints || !subject->maps)
        return FAIL_MEMORY(error, path);
    bool all_fit = true;
    for (size_t i = 0; i < loaded->materials.count + lacks_a_material(loaded); i++) {
        const model_parameters *list =
            i < loaded->materials.count ? &loaded->materials.data[i].parameters : &(model_parameters){0};
        svo_material material;
        if (!make_paint(subject, list, &subject->paints[i], &material))
            return FAIL_MEMORY(error, path);
        all_fit = svo_intern_material(description, &material, &subject->paints[i].material) && all_fit;
        description->has[SVO_COLOR] = description->has[SVO_COLOR] || parameter_named(list, "base_color");
        description->has_thin_glass = description->has_thin_glass || parameter_named(list, "thin");
    }
    warn_of_losses(description, loaded, path, sink);
    if (!all_fit)
        warn_input(sink, "%s: an octree has room for %d materials; the others keep only their colours", path,
                   SVO_MAX_MATERIALS);
    return true;
}

void painted_free(painted_model *subject) {
    for (size_t i = 0; subject->maps && i < 2 * subject->loaded.textures.count; i++)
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
        for (size_t row = 0; row < 3; row++)
            vector_store(vector_cross(vector_of(instance->to_model[(row + 1) % 3]),
                                      vector_of(instance->to_model[(row + 2) % 3])),
                         part.to_normals.rows[row]);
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
