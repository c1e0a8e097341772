/* Renders KHR_materials_iridescence in part: a material takes the colour that its thin film reflects face on
 * (Airy's sum; Born and Wolf, Principles of Optics, 7.6.1), and keeps it at every angle. */
#include "host/formats/gltf/reader.h"

typedef struct thin_film {
    double share, ior, nanometres;
} thin_film;

/* Of a base whose bare reflectance is given, averaged over the band of one channel. */
static double reflectance(const thin_film *film, double bare, size_t channel) {
    const double root = sqrt(fmin(bare, 0.99)), base_ior = (1 + root) / (1 - root);
    const double top = (1 - film->ior) / (1 + film->ior),
                 bottom = (film->ior - base_ior) / (film->ior + base_ior);
    const double centres[3] = {612, 549, 465}; /* The dominant wavelengths of Rec. 709's primaries. */
    double sum = 0;
    for (int step = -3; step <= 3; step++) {
        const double phase = 4 * M_PI * film->ior * film->nanometres / (centres[channel] + 12 * step);
        const double cross = 2 * top * bottom * cos(phase);
        sum += (top * top + bottom * bottom + cross) / (1 + top * top * bottom * bottom + cross);
    }
    return bare + film->share * (sum / 7 - bare);
}

/* The last material's colour, which is added with its default if need be. NULL when memory runs out. */
static double *parameter(gltf_reader *reader, const char *name, double usual) {
    model_parameters *list = &reader->model->materials.data[reader->model->materials.count - 1].parameters;
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->data[i].name, name) == 0)
            return list->data[i].value;
    const double value[3] = {usual, usual, usual};
    return gltf_done(reader->document, import_parameter(reader->document->job, list, name, value, RS_NONE))
               ? list->data[list->count - 1].value
               : NULL;
}

bool gltf_add_iridescence(gltf_reader *reader, gltf_value material, double ior) {
    const gltf_value source = gltf_extension(material, "KHR_materials_iridescence");
    const double thickest = gltf_number(gltf_get(source, "iridescenceThicknessMaximum"), 400);
    const double thinnest = gltf_number(gltf_get(source, "iridescenceThicknessMinimum"), 100);
    const thin_film film = {fmin(gltf_number(gltf_get(source, "iridescenceFactor"), 0), 1),
                            fmin(fmax(gltf_number(gltf_get(source, "iridescenceIor"), 1.3), 1), 100),
                            gltf_get(source, "iridescenceThicknessTexture").json ? (thinnest + thickest) / 2
                                                                                 : thickest};
    if (film.share <= 0)
        return !reader->document->failed;
    GLTF_WARN(reader->document,
              "KHR_materials_iridescence is rendered as one colour, without its textures or "
              "its change with angle");
    const bool is_metal =
        gltf_number(gltf_get(gltf_get(material, "pbrMetallicRoughness"), "metallicFactor"), 1) >= 0.5;
    const double unit = is_metal ? 1 : pow((ior - 1) / (ior + 1), 2);
    double *color = parameter(reader, is_metal ? "base_color" : "specular_color", is_metal ? 0.8 : 1);
    for (size_t c = 0; color && unit > 1e-6 && c < 3; c++)
        color[c] = reflectance(&film, unit * color[c], c) / unit;
    return !reader->document->failed;
}
