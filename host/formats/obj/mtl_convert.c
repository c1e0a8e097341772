/* Turns an MTL material into a "pbr" one. MTL describes Phong shading, so there is no exact answer; where
 * Blender's exporter has a rule, this inverts it. */
#include "host/formats/obj/mtl.h"

#include <string.h>

typedef struct translation {
    importer *job;
    const mtl_material *material;
    uint32_t textures[MTL_KEY_COUNT];
} translation;

static double largest(const mtl_material *material, mtl_key key) {
    const double *values = material->values[key];
    return fmax(values[0], fmax(values[1], values[2]));
}

static double fraction(const mtl_material *material, mtl_key key) {
    return fmin(material->values[key][0], 1);
}

static bool uses(const translation *work, mtl_key key) {
    return work->material->has[key] || work->textures[key] != RS_NONE;
}

static bool load_map(translation *work, mtl_key key) {
    importer *job = work->job;
    const mtl_map *map = work->material->maps[key];
    work->textures[key] = RS_NONE;
    if (!map || key == MTL_KA)
        return true;
    texture_settings settings = {
        .is_color = key == MTL_KD || key == MTL_KS || key == MTL_KE,
        .wraps = {map->clamps, map->clamps},
        .rows = {{map->scale[0], 0, map->offset[0]}, {0, map->scale[1], map->offset[1]}}};
    if (!import_image(job, work->material->path, map->line, span_of(map->name), &settings))
        return false;
    if (settings.image == RS_NONE)
        return true;
    if (key == MTL_BUMP && !import_heights_as_normals(job, &settings.image))
        return false;
    if (!settings.is_color && key != MTL_BUMP && key != MTL_NORM)
        settings.channel = map->channel;
    /* The map of dissolve is either a grey mask, or the colour's own image for the sake of its alpha. */
    if (key == MTL_D && map->channel == CHANNEL_RGB &&
        image_has_transparency(&job->model->images.data[settings.image]))
        settings.channel = CHANNEL_ALPHA;
    return import_texture(job, &settings, &work->textures[key]);
}

/* Illumination models 3 and 5 trace reflections; with a faint diffuse colour, that is a mirror. */
static bool is_mirror(const translation *work) {
    const mtl_material *material = work->material;
    const double model_number = material->values[MTL_ILLUM][0];
    return (model_number == 3 || model_number == 5) && !uses(work, MTL_PM) && !material->maps[MTL_KD] &&
           largest(material, MTL_KD) < 0.1 && largest(material, MTL_KS) > 0.5;
}

static bool is_grey(const mtl_material *material, mtl_key key) {
    const double *values = material->values[key];
    return material->has[key] && values[0] == values[1] && values[1] == values[2];
}

static bool has_pbr_keys(const mtl_material *material) {
    return material->has[MTL_PR] || material->has[MTL_PM] || material->maps[MTL_PR];
}

/* By the library's first comment; or where a tool has dropped that, by the keys that Blender always writes,
 * those that it never does, and its default Ks. */
static bool is_from_blender(const mtl_material *material) {
    const bool *has = material->has;
    return material->says_blender || (has[MTL_NI] && has[MTL_D] && has[MTL_KE] && !has[MTL_TR] &&
                                      is_grey(material, MTL_KS) && material->values[MTL_KS][0] == 0.5 &&
                                      (has_pbr_keys(material) ? !has[MTL_KA] && !has[MTL_NS] : !has[MTL_TF]));
}

static bool has_refracting_model(const mtl_material *material) {
    return material->values[MTL_ILLUM][0] == 6 || material->values[MTL_ILLUM][0] == 7;
}

/* Such glass is opaque by its 'd', and has its colour in its transmission filter. */
static bool is_filter_glass(const mtl_material *material) {
    return has_refracting_model(material) && largest(material, MTL_TF) > 0 && !material->maps[MTL_KD] &&
           largest(material, MTL_KD) < 0.1;
}

/* Blender marks a metal by model 3, or by 6 if it has alpha too. Without the PBR keys, Ka is its metalness.
 */
static bool is_blender_metal(const mtl_material *material) {
    const double model_number = material->values[MTL_ILLUM][0];
    return is_from_blender(material) && (model_number == 3 || model_number == 6) &&
           !is_filter_glass(material);
}

static bool refracts(const mtl_material *material) {
    return has_refracting_model(material) && !is_blender_metal(material);
}

/* With the PBR keys, Blender writes its transmission as Tf. Other programs write a Tf of 1 for opaque. */
bool mtl_has_blender_glass(const mtl_material *material) {
    return is_from_blender(material) && has_pbr_keys(material) && !refracts(material) &&
           largest(material, MTL_TF) > 0;
}

static bool add_color(const translation *work, const char *name, mtl_key key) {
    const mtl_material *material = work->material;
    const uint32_t texture = work->textures[key];
    /* Maya and others write black beside a map that is meant to replace it, and Blender any colour. */
    if (texture != RS_NONE && (largest(material, key) == 0 || (key == MTL_KD && material->says_blender)))
        return import_input(work->job, name, (double[3]){1, 1, 1}, texture);
    if (!material->has[key] || (largest(material, key) == 0 && (key != MTL_KD || material->maps[key])))
        return true;
    /* A surface cannot reflect more than it receives. */
    const double *color = material->values[key];
    const double scale = key == MTL_KE ? 1 : 1 / fmax(largest(material, key), 1);
    return import_input(work->job, name, (double[3]){color[0] * scale, color[1] * scale, color[2] * scale},
                        texture);
}

/* Adds a number unless it is the default. A map replaces it. */
static bool add_number(const translation *work, const char *name, mtl_key key, double value) {
    if (work->textures[key] != RS_NONE)
        return import_input(work->job, name, (double[3]){1}, work->textures[key]);
    return !work->material->has[key] || import_number(work->job, NODE_MATERIAL, name, value);
}

static bool add_fraction(const translation *work, const char *name, mtl_key key) {
    return add_number(work, name, key, fraction(work->material, key));
}

static bool add_reflection(const translation *work) {
    const mtl_material *material = work->material;
    if (uses(work, MTL_PR)
            ? !add_fraction(work, "roughness", MTL_PR)
            : !add_number(work, "roughness", MTL_NS, 1 - sqrt(fmin(material->values[MTL_NS][0] / 1000, 1))))
        return false;
    if (is_mirror(work))
        return import_number(work->job, NODE_MATERIAL, "metallic", 1);
    /* Blender's Ks of 0.5 is a dielectric's full reflection. */
    const bool is_phong = !uses(work, MTL_PR) && !uses(work, MTL_PM) && !refracts(material);
    const bool has_metal_in_ka =
        !uses(work, MTL_PM) && is_blender_metal(material) && is_grey(material, MTL_KA);
    const double specular = is_phong || (material->says_blender && !refracts(material))
                                ? fmin(2 * largest(material, MTL_KS), 1)
                                : 1;
    /* An index of 1 is what many exporters write for "not set". */
    const double ior = material->values[MTL_NI][0] > 1 ? material->values[MTL_NI][0] : 1.5;
    return add_fraction(work, "metallic", has_metal_in_ka ? MTL_KA : MTL_PM) &&
           add_number(work, "specular", MTL_KS, specular) && add_number(work, "ior", MTL_NI, ior);
}

static bool add_layers(const translation *work) {
    const mtl_material *material = work->material;
    return add_color(work, "sheen_color", MTL_PS) &&
           (!uses(work, MTL_PS) || largest(material, MTL_PS) + (work->textures[MTL_PS] != RS_NONE) == 0 ||
            import_number(work->job, NODE_MATERIAL, "sheen_roughness", 0.5)) &&
           add_fraction(work, "clearcoat", MTL_PC) && add_fraction(work, "clearcoat_roughness", MTL_PCR) &&
           add_fraction(work, "anisotropy", MTL_ANISO) &&
           add_number(work, "anisotropy_rotation", MTL_ANISOR, 360 * fraction(material, MTL_ANISOR));
}

static bool add_normals(const translation *work) {
    const mtl_key key = work->textures[MTL_NORM] != RS_NONE ? MTL_NORM : MTL_BUMP;
    if (work->textures[key] == RS_NONE)
        return true;
    const double factor = work->material->maps[key]->bump_factor;
    return import_input(work->job, "normal", (double[3]){factor, factor, 1}, work->textures[key]);
}

static bool add_opacity(const translation *work) {
    const mtl_material *material = work->material;
    importer *job = work->job;
    double opacity = material->has[MTL_D] ? fraction(material, MTL_D) : 1 - fraction(material, MTL_TR);
    if (!material->has[MTL_D] && opacity == 0) {
        import_warn_once(
            job, material->path, material->line,
            "'Tr 1' without 'd' is taken as opaque, as its exporters mean it; write 'd 0' for clear");
        opacity = 1;
    }
    if (mtl_has_blender_glass(material) &&
        !import_number(job, NODE_MATERIAL, "transmission", fmin(largest(material, MTL_TF), 1)))
        return false;
    if (!refracts(material))
        return (opacity == 1 && work->textures[MTL_D] == RS_NONE) ||
               import_input(job, "alpha", (double[3]){opacity == 0 && material->maps[MTL_D] ? 1 : opacity},
                            work->textures[MTL_D]);
    const double transmission = is_filter_glass(material) ? 1 : 1 - opacity;
    return import_number(job, NODE_MATERIAL, "transmission", transmission) &&
           add_number(work, "alpha", MTL_D, 1);
}

static void warn_of_unused(importer *job, const mtl_material *material) {
    mtl_map *const *maps = material->maps;
    const bool is_plain_filter = is_grey(material, MTL_TF) && fmod(material->values[MTL_TF][0], 1) == 0;
    if (material->has[MTL_TF] && !is_plain_filter && !is_filter_glass(material) &&
        !mtl_has_blender_glass(material) &&
        !(is_grey(material, MTL_TF) && (material->has[MTL_D] || material->has[MTL_TR])))
        import_warn_once(job, material->path, material->line,
                         "'Tf' is left out; it is read with 'illum 7' and a black 'Kd'");
    if (maps[MTL_KA] && !maps[MTL_KD])
        import_warn_once(job, material->path, maps[MTL_KA]->line,
                         "'map_Ka' is left out; name the image in 'map_Kd' if it holds the colours");
    if (maps[MTL_NORM] && maps[MTL_BUMP] && strcmp(maps[MTL_NORM]->name, maps[MTL_BUMP]->name) != 0)
        import_warn_once(job, material->path, maps[MTL_BUMP]->line,
                         "a bump map beside a normal map is left out");
}

bool mtl_convert(importer *job, const mtl_material *material, span name) {
    translation work = {.job = job, .material = material};
    for (mtl_key key = 0; key < MTL_KEY_COUNT; key++)
        if (!load_map(&work, key))
            return false;
    warn_of_unused(job, material);
    return import_node(job, NODE_MATERIAL, name) &&
           add_color(&work, "base_color",
                     is_mirror(&work)            ? MTL_KS
                     : is_filter_glass(material) ? MTL_TF
                                                 : MTL_KD) &&
           add_color(&work, "emission", MTL_KE) && add_reflection(&work) && add_layers(&work) &&
           add_normals(&work) && add_opacity(&work);
}
