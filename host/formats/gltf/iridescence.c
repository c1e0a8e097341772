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
    const char *input = is_metal ? "base_color" : "specular_color";
    const scene_node *last =
        model_node(reader->model, NODE_MATERIAL, model_count(reader->model, NODE_MATERIAL) - 1);
    double color[3];
    vector_store(node_vector(last, input), color);
    for (size_t c = 0; unit > 1e-6 && c < 3; c++)
        color[c] = reflectance(&film, unit * color[c], c) / unit;
    return gltf_done(reader->document, import_vector(reader->document->job, NODE_MATERIAL, input, color)) &&
           !reader->document->failed;
}
