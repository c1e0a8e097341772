/* A model's material may have parts that a device lacks, and that no key asked for. They are left out with a
 * warning. A thin film leaves the colour that it reflects face on (Airy's sum; Born and Wolf, Principles of
 * Optics, 7.6.1). */
#include "host/compile/builder.h"

#include <stdio.h>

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

static void tint_as_film(node_draft *draft, const scene_node *source) {
    const double thickest = node_number(source, "iridescence_thickness");
    const thin_film film = {node_number(source, "iridescence"), node_number(source, "iridescence_ior"),
                            node_texture(source, "iridescence_thickness") == RS_NONE
                                ? thickest
                                : (node_number(source, "iridescence_thickness_minimum") + thickest) / 2};
    const bool is_metal = node_number(source, "metallic") >= 0.5;
    const double ior = node_number(source, "ior"), unit = is_metal ? 1 : pow((ior - 1) / (ior + 1), 2);
    if (film.share == 0 || unit <= 1e-6)
        return;
    const char *input = is_metal ? "base_color" : "specular_color";
    double color[3];
    vector_store(node_vector(source, input), color);
    for (size_t c = 0; c < 3; c++)
        color[c] = reflectance(&film, unit * color[c], c) / unit;
    draft_vector(draft, input, vector_of(color));
}

/* The names of a part's parameters start with its own. */
static bool is_of_part(const rs_parameter *parameter, const char *part) {
    return strncmp(parameter->name, part, strlen(part)) == 0;
}

static bool devices_lack(const compiled_scene *built, const node_draft *draft, const char *part) {
    for (const rs_parameter *each = draft->parameters; each < draft->parameters + draft->count; each++) {
        if (!is_of_part(each, part))
            continue;
        char feature[100];
        snprintf(feature, sizeof feature, "material.pbr.%s%s", each->name,
                 each->texture == RS_NONE ? "" : ":texture");
        if (!scene_is_offered(built, feature))
            return true;
    }
    return false;
}

void fit_material_to_devices(scene_builder *builder, node_draft *draft, const scene_node *source) {
    static const char *const parts[] = {"iridescence", "dispersion", "diffuse_transmission"};
    for (uint32_t part = 0; part < COUNT_OF(parts); part++) {
        if (!devices_lack(builder->out, draft, parts[part]))
            continue;
        for (size_t i = draft->count; i-- > 0;)
            if (is_of_part(&draft->parameters[i], parts[part]))
                draft->parameters[i] = draft->parameters[--draft->count];
        if (part == 0)
            tint_as_film(draft, source);
        if (node_number(source, parts[part]) == 0 || (builder->parts_left_out >> part & 1))
            continue;
        builder->parts_left_out |= 1U << part;
        warn_input(builder->options.sink, "the device lacks KHR_materials_%s, which is %s", parts[part],
                   part == 0 ? "rendered as one colour" : "left out");
    }
}
