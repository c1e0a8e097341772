/* Turns glTF materials into "pbr" ones, by a table of their inputs. Occlusion and thickness maps are a
 * rasteriser's stand-ins for what is traced here, and are not read. */
#include "host/formats/gltf/reader.h"

#define MOST_NANOMETRES 1e6

/* The objects that hold a material's inputs. */
typedef enum material_part {
    PART_MATERIAL,
    PART_METAL,
    PART_GLOSS,
    PART_SPECULAR,
    PART_TRANSMISSION,
    PART_CLEARCOAT,
    PART_SHEEN,
    PART_ANISOTROPY,
    PART_IRIDESCENCE,
    PART_TRANSLUCENCY,
    PART_COUNT
} material_part;

typedef enum input_kind {
    KIND_FRACTION,
    KIND_COLOR,
    KIND_BASE_COLOR, /* With alpha. */
    KIND_EMISSION,
    KIND_GLOSSINESS,
    KIND_NANOMETRES,
    KIND_NORMAL, /* This and the next exist only as textures. */
    KIND_DIRECTION
} input_kind;

typedef struct material_input {
    material_part part;
    input_kind kind;
    const char *parameter, *factor_key, *texture_key;
    uint16_t channel;
    double absent; /* glTF's default. */
} material_input;

static const material_input inputs[] = {
    {PART_METAL, KIND_BASE_COLOR, "base_color", "baseColorFactor", "baseColorTexture", CHANNEL_RGB, 1},
    {PART_METAL, KIND_FRACTION, "metallic", "metallicFactor", "metallicRoughnessTexture", CHANNEL_BLUE, 1},
    {PART_METAL, KIND_FRACTION, "roughness", "roughnessFactor", "metallicRoughnessTexture", CHANNEL_GREEN, 1},
    {PART_GLOSS, KIND_BASE_COLOR, "base_color", "diffuseFactor", "diffuseTexture", CHANNEL_RGB, 1},
    {PART_GLOSS, KIND_COLOR, "specular_color", "specularFactor", "specularGlossinessTexture", CHANNEL_RGB, 1},
    {PART_GLOSS, KIND_GLOSSINESS, "roughness", "glossinessFactor", "specularGlossinessTexture", CHANNEL_ALPHA,
     1},
    {PART_MATERIAL, KIND_EMISSION, "emission", "emissiveFactor", "emissiveTexture", CHANNEL_RGB, 0},
    {PART_MATERIAL, KIND_NORMAL, "normal", NULL, "normalTexture", CHANNEL_RGB, 1},
    {PART_SPECULAR, KIND_FRACTION, "specular", "specularFactor", "specularTexture", CHANNEL_ALPHA, 1},
    {PART_SPECULAR, KIND_COLOR, "specular_color", "specularColorFactor", "specularColorTexture", CHANNEL_RGB,
     1},
    {PART_TRANSMISSION, KIND_FRACTION, "transmission", "transmissionFactor", "transmissionTexture",
     CHANNEL_RED, 0},
    {PART_CLEARCOAT, KIND_FRACTION, "clearcoat", "clearcoatFactor", "clearcoatTexture", CHANNEL_RED, 0},
    {PART_CLEARCOAT, KIND_FRACTION, "clearcoat_roughness", "clearcoatRoughnessFactor",
     "clearcoatRoughnessTexture", CHANNEL_GREEN, 0},
    {PART_CLEARCOAT, KIND_NORMAL, "clearcoat_normal", NULL, "clearcoatNormalTexture", CHANNEL_RGB, 1},
    {PART_SHEEN, KIND_COLOR, "sheen_color", "sheenColorFactor", "sheenColorTexture", CHANNEL_RGB, 0},
    {PART_SHEEN, KIND_FRACTION, "sheen_roughness", "sheenRoughnessFactor", "sheenRoughnessTexture",
     CHANNEL_ALPHA, 0},
    {PART_ANISOTROPY, KIND_FRACTION, "anisotropy", "anisotropyStrength", "anisotropyTexture", CHANNEL_BLUE,
     0},
    {PART_ANISOTROPY, KIND_DIRECTION, "anisotropy_direction", NULL, "anisotropyTexture", CHANNEL_RGB, 1},
    {PART_IRIDESCENCE, KIND_FRACTION, "iridescence", "iridescenceFactor", "iridescenceTexture", CHANNEL_RED,
     0},
    {PART_IRIDESCENCE, KIND_NANOMETRES, "iridescence_thickness", "iridescenceThicknessMaximum",
     "iridescenceThicknessTexture", CHANNEL_GREEN, 400},
    {PART_TRANSLUCENCY, KIND_FRACTION, "diffuse_transmission", "diffuseTransmissionFactor",
     "diffuseTransmissionTexture", CHANNEL_ALPHA, 0},
    {PART_TRANSLUCENCY, KIND_COLOR, "diffuse_transmission_color", "diffuseTransmissionColorFactor",
     "diffuseTransmissionColorTexture", CHANNEL_RGB, 1},
};

typedef struct material_source {
    gltf_reader *reader;
    gltf_value parts[PART_COUNT];
    bool is_unlit, is_opaque;
    double cutoff;
} material_source;

static double bounded(gltf_value number, double absent, double low, double high) {
    return fmin(fmax(gltf_number(number, absent), low), high);
}

static material_source open_material(gltf_reader *reader, uint32_t index) {
    static const char *const extensions[PART_COUNT] = {[PART_GLOSS] = "KHR_materials_pbrSpecularGlossiness",
                                                       "KHR_materials_specular",
                                                       "KHR_materials_transmission",
                                                       "KHR_materials_clearcoat",
                                                       "KHR_materials_sheen",
                                                       "KHR_materials_anisotropy",
                                                       "KHR_materials_iridescence",
                                                       "KHR_materials_diffuse_transmission"};
    enum {
        OPAQUE,
        MASK
    };
    const gltf_value material = gltf_item(reader->document, GLTF_MATERIALS, index);
    material_source source = {reader, {material, gltf_get(material, "pbrMetallicRoughness")}, .cutoff = 0};
    for (material_part part = PART_GLOSS; part < PART_COUNT; part++)
        source.parts[part] = gltf_extension(material, extensions[part]);
    source.is_unlit = gltf_extension(material, "KHR_materials_unlit").json != NULL;
    /* assimp passes Phong's highlight off as a reflectance, which would make plastic a mirror. */
    if (reader->conversion || source.is_unlit)
        source.parts[PART_GLOSS].json = NULL;
    const uint32_t mode = gltf_choice(gltf_get(material, "alphaMode"), "OPAQUE MASK BLEND");
    source.cutoff = mode == MASK ? gltf_number(gltf_get(material, "alphaCutoff"), 0.5) : 0;
    source.is_opaque = mode == OPAQUE || (mode == MASK && source.cutoff <= 0);
    return source;
}

static bool applies(const material_source *source, const material_input *input) {
    if (source->is_unlit)
        return input->part == PART_METAL && input->kind == KIND_BASE_COLOR;
    if (input->part == PART_METAL || input->part == PART_SPECULAR)
        return !source->parts[PART_GLOSS].json;
    return source->parts[input->part].json != NULL;
}

static bool is_color(const material_input *input) {
    return input->kind == KIND_COLOR || input->kind == KIND_BASE_COLOR || input->kind == KIND_EMISSION;
}

static double extension_number(const material_source *source, const char *extension, const char *key,
                               double absent) {
    return gltf_number(gltf_get(gltf_extension(source->parts[PART_MATERIAL], extension), key), absent);
}

/* The fourth value is alpha. */
static void read_factor(const material_source *source, const material_input *input, double value[4]) {
    const gltf_value part = source->parts[input->part];
    value[0] = value[1] = value[2] = value[3] = input->absent;
    if (input->kind == KIND_NORMAL) {
        value[0] = value[1] = gltf_number(gltf_get(gltf_get(part, input->texture_key), "scale"), 1);
    } else if (input->kind == KIND_DIRECTION) {
        value[2] = 0;
    } else if (!is_color(input)) {
        value[0] = bounded(gltf_get(part, input->factor_key), input->absent, 0,
                           input->kind == KIND_NANOMETRES ? MOST_NANOMETRES : 1);
        value[1] = value[2] = 0;
    } else {
        gltf_numbers(gltf_get(part, input->factor_key), value, input->kind == KIND_BASE_COLOR ? 4 : 3);
        const bool emits = input->kind == KIND_EMISSION;
        const double strength =
            emits ? extension_number(source, "KHR_materials_emissive_strength", "emissiveStrength", 1) : 1;
        for (size_t c = 0; c < 4; c++)
            value[c] = fmin(fmax(value[c] * strength, 0),
                            emits || input->part == PART_SPECULAR ? COORDINATE_LIMIT : 1);
    }
}

static bool add(const material_source *source, const char *name, const double value[3],
                const texture_settings *settings) {
    importer *job = source->reader->document->job;
    uint32_t texture = RS_NONE;
    if (settings && settings->image != RS_NONE)
        source->reader->uses_uv_set[settings->uv_set] = true;
    return !source->reader->document->failed &&
           gltf_done(source->reader->document, (!settings || import_texture(job, settings, &texture)) &&
                                                   import_input(job, name, value, texture));
}

static bool add_number(const material_source *source, const char *name, double value) {
    gltf_document *document = source->reader->document;
    return !document->failed && gltf_done(document, import_number(document->job, NODE_MATERIAL, name, value));
}

static bool add_alpha(const material_source *source, double alpha, texture_settings settings, bool varies) {
    settings.is_color = false;
    settings.channel = CHANNEL_ALPHA;
    return source->is_opaque || (((alpha == 1 && !varies) ||
                                  add(source, "alpha", (double[3]){alpha}, varies ? &settings : NULL)) &&
                                 add_number(source, "alpha_cutoff", source->cutoff));
}

static bool add_input(const material_source *source, const material_input *input) {
    const gltf_value use = gltf_get(source->parts[input->part], input->texture_key);
    double value[4];
    read_factor(source, input, value);
    bool has_transparency;
    texture_settings settings = gltf_texture(source->reader, use, &has_transparency);
    settings.is_color = is_color(input);
    settings.channel = input->channel;
    if (input->kind == KIND_BASE_COLOR && !add_alpha(source, value[3], settings, has_transparency))
        return false;
    /* Without its map, a glow would cover the whole surface. */
    if (settings.image == RS_NONE &&
        (input->kind >= KIND_NORMAL || (input->kind == KIND_EMISSION && use.json)))
        return true;
    if ((input->channel == CHANNEL_ALPHA && !has_transparency) ||
        (value[0] == 0 && value[1] == 0 && value[2] == 0 && input->kind != KIND_NANOMETRES))
        settings.image = RS_NONE;
    if (input->kind == KIND_GLOSSINESS) {
        settings.invert = value[0];
        value[0] = settings.image == RS_NONE ? 1 - value[0] : 1;
    }
    /* Release 0.1 left out these maps, and so a set of coordinates that only they use. */
    source->reader->model->has_revised_geometry |=
        input->part >= PART_IRIDESCENCE && settings.image != RS_NONE && settings.uv_set > 0;
    source->reader->uses_tangents |= input->kind == KIND_NORMAL || input->part == PART_ANISOTROPY;
    return (settings.image == RS_NONE && parameter_is_default(NODE_MATERIAL, input->parameter, value)) ||
           add(source, input->parameter, value, &settings);
}

/* Glass without thickness is a sheet. Both sides of a solid are its surface. */
static bool add_volume(const material_source *source) {
    const gltf_value material = source->parts[PART_MATERIAL];
    const gltf_value volume = gltf_extension(material, "KHR_materials_volume");
    const bool transmits =
        gltf_number(gltf_get(source->parts[PART_TRANSMISSION], "transmissionFactor"), 0) > 0;
    if (!transmits || source->is_unlit || gltf_number(gltf_get(volume, "thicknessFactor"), 0) <= 0)
        return add_number(source, "thin", transmits && !source->is_unlit) &&
               add_number(source, "single_sided", !gltf_flag(gltf_get(material, "doubleSided"), false));
    /* Exporters write the largest float for an endless distance. */
    const double distance = cJSON_GetNumberValue(gltf_get(volume, "attenuationDistance").json);
    double color[3] = {1, 1, 1};
    gltf_numbers(gltf_get(volume, "attenuationColor"), color, 3);
    for (size_t c = 0; c < 3; c++)
        color[c] = fmin(fmax(color[c], 0), 1);
    const gltf_value dispersion =
        gltf_get(gltf_extension(material, "KHR_materials_dispersion"), "dispersion");
    return add_number(source, "dispersion", bounded(dispersion, 0, 0, 100)) &&
           (!(distance > 0 && is_coordinate(distance)) ||
            (add(source, "attenuation_color", color, NULL) &&
             add_number(source, "attenuation_distance", distance)));
}

static bool add_thin_film(const material_source *source) {
    const gltf_value film = source->parts[PART_IRIDESCENCE];
    return add_number(source, "iridescence_ior", bounded(gltf_get(film, "iridescenceIor"), 1.3, 1, 10)) &&
           add_number(source, "iridescence_thickness_minimum",
                      bounded(gltf_get(film, "iridescenceThicknessMinimum"), 100, 0, MOST_NANOMETRES));
}

static bool convert(const material_source *source) {
    gltf_document *document = source->reader->document;
    const char *name = gltf_name(source->parts[PART_MATERIAL], "material");
    bool ok = gltf_done(document, import_node(document->job, NODE_MATERIAL, span_of(name)));
    for (size_t i = 0; ok && i < COUNT_OF(inputs); i++)
        ok = !applies(source, &inputs[i]) || add_input(source, &inputs[i]);
    if (source->is_unlit)
        return ok && add_volume(source) && add_number(source, "unlit", 1);
    /* With an endless index, the specular colour is the reflectance itself (KHR_materials_ior). */
    const double ior =
        source->parts[PART_GLOSS].json ? 0 : extension_number(source, "KHR_materials_ior", "ior", 1.5);
    const double turn = gltf_number(gltf_get(source->parts[PART_ANISOTROPY], "anisotropyRotation"), 0);
    return ok && add_volume(source) && add_number(source, "ior", ior == 0 ? 0 : fmax(ior, 1)) &&
           add_number(source, "anisotropy_rotation", turn / radians(1)) && add_thin_film(source);
}

static void want_images(gltf_reader *reader, uint32_t index) {
    const material_source source = open_material(reader, index);
    reader->materials[index] = (gltf_material){.is_used = true, .is_opaque = source.is_opaque};
    for (const material_input *input = inputs; input < inputs + COUNT_OF(inputs); input++)
        if (applies(&source, input))
            gltf_want_image(reader, gltf_get(source.parts[input->part], input->texture_key));
}

bool gltf_read_materials(gltf_reader *reader) {
    gltf_document *document = reader->document;
    for (uint32_t i = 0; i < document->lists[GLTF_MESHES].count; i++) {
        if (!reader->meshes[i].is_used)
            continue;
        GLTF_EACH(primitive, gltf_need(gltf_item(document, GLTF_MESHES, i), "primitives")) {
            const uint32_t index = gltf_material_of(reader, primitive);
            if (index != RS_NONE && !reader->materials[index].is_used && gltf_has_surface(primitive))
                want_images(reader, index);
        }
    }
    if (!gltf_read_images(reader))
        return false;
    for (uint32_t i = 0; i < document->lists[GLTF_MATERIALS].count; i++) {
        if (!reader->materials[i].is_used)
            continue;
        reader->materials[i].index = (uint32_t)model_count(reader->model, NODE_MATERIAL);
        const material_source source = open_material(reader, i);
        if (!convert(&source))
            return false;
    }
    return !document->failed;
}
