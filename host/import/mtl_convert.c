/* Turns an MTL material into a "pbr" one. MTL describes Phong shading, so there is no exact answer; where
 * Blender's exporter has a rule, this inverts it. */
#include "host/import/mtl.h"

#include <math.h>

static double largest(const mtl_material *material, mtl_key key) {
    const double *values = material->values[key];
    return fmax(values[0], fmax(values[1], values[2]));
}

static double fraction(const mtl_material *material, mtl_key key) {
    return fmin(material->values[key][0], 1);
}

/* Illumination models 3 and 5 trace reflections; with a faint diffuse colour, that is a mirror. */
static bool is_mirror(const mtl_material *material) {
    const double model_number = material->values[MTL_ILLUM][0];
    return (model_number == 3 || model_number == 5) && !material->has[MTL_PM] && !material->color_map.name &&
           largest(material, MTL_KD) < 0.1 && largest(material, MTL_KS) > 0.5;
}

static bool add_color(importer *job, const mtl_material *material, const char *name, mtl_key key,
                      const mtl_map *map) {
    uint32_t texture = RS_NONE;
    if (map->name && !import_texture(job, material->path, map->line, span_of(map->name), &texture))
        return false;
    /* Maya and others write black beside a map that is meant to replace it. */
    if (texture != RS_NONE && largest(material, key) == 0)
        return import_color(job, name, (double[3]){1, 1, 1}, texture);
    if (!material->has[key] || (largest(material, key) == 0 && (key == MTL_KE || map->name)))
        return true;
    /* A surface cannot reflect more than it receives. */
    const double *color = material->values[key],
                 scale = key == MTL_KE ? 1 : 1 / fmax(largest(material, key), 1);
    return import_color(job, name, (double[3]){color[0] * scale, color[1] * scale, color[2] * scale},
                        texture);
}

static bool add_reflection(importer *job, const mtl_material *material) {
    const bool *has = material->has;
    const double roughness =
        has[MTL_PR] ? fraction(material, MTL_PR) : 1 - sqrt(fmin(material->values[MTL_NS][0] / 1000, 1));
    if ((has[MTL_PR] || has[MTL_NS]) && !import_number(job, "roughness", roughness))
        return false;
    if (is_mirror(material))
        return import_number(job, "metallic", 1);
    if (has[MTL_PM] && !import_number(job, "metallic", fraction(material, MTL_PM)))
        return false;
    /* Blender's Ks of 0.5 is a dielectric's full reflection. */
    const double specular = 2 * largest(material, MTL_KS);
    if (has[MTL_KS] && !has[MTL_PR] && !has[MTL_PM] && specular < 1 &&
        !import_number(job, "specular", specular))
        return false;
    /* An index of 1 is what many exporters write for "not set". */
    return material->values[MTL_NI][0] <= 1 || import_number(job, "ior", material->values[MTL_NI][0]);
}

static bool add_transmission(importer *job, const mtl_material *material) {
    double transmission = material->has[MTL_D] ? 1 - fraction(material, MTL_D) : fraction(material, MTL_TR);
    if (!material->has[MTL_D] && transmission == 1) {
        import_warn_once(
            job, material->path, material->line,
            "'Tr 1' without 'd' is taken as opaque, as its exporters mean it; write 'd 0' for clear");
        transmission = 0;
    }
    const bool refracts = material->values[MTL_ILLUM][0] == 6 || material->values[MTL_ILLUM][0] == 7;
    return transmission == 0 ||
           (import_number(job, "transmission", transmission) && (refracts || import_number(job, "thin", 1)));
}

bool mtl_convert(importer *job, const mtl_material *material, span name) {
    return import_material(job, name) &&
           add_color(job, material, "base_color", is_mirror(material) ? MTL_KS : MTL_KD,
                     &material->color_map) &&
           add_color(job, material, "emission", MTL_KE, &material->emission_map) &&
           add_reflection(job, material) && add_transmission(job, material);
}
