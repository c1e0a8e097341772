#include "host/compile/first_release.h"

#include "host/base/path.h"

#include <string.h>

/* Parameters that the host may now send though no key asks for them, each with the value that 0.1 left out.
 */
static const struct {
    const char *part_kind, *name;
    double former_default;
} unasked[] = {
    {"integrator", "max_bounces", 12}, {"camera", "near", 0}, {"camera", "far", 0}, {"light", "range", 0}};

bool first_release_has(const scene_node *source, const char *part_kind, const rs_parameter *parameter) {
    if (strcmp(parameter->name, "transparent_glass") == 0)
        return false; /* The set-up asks for it. */
    for (size_t i = 0; i < COUNT_OF(unasked); i++)
        if (strcmp(unasked[i].part_kind, part_kind) == 0 && strcmp(unasked[i].name, parameter->name) == 0)
            return source && node_given(source, parameter->name) &&
                   parameter->value[0] != unasked[i].former_default;
    return true;
}

/* The readers of models have been corrected, so only the materials of sections are certain. */
part_doubt doubt_about_material(const compiled_scene *built, size_t index) {
    const rs_node *material = &built->materials.data[index];
    if (!material_section(built->builder, material))
        return DOUBT_ALWAYS;
    for (uint64_t i = 0; i < material->parameters.count; i++)
        if (ABI_ELEMENT(rs_parameter, material->parameters, i).texture != RS_NONE)
            return DOUBT_WITH_IMAGES;
    return DOUBT_NONE;
}

/* 0.1 left a bare model's own lights out when the user added one. */
part_doubt doubt_about_light(const compiled_scene *built, size_t index) {
    const scene_builder *builder = built->builder;
    if (index < builder->fixed_light_count || !builder->all->nodes[NODE_LIGHT].count)
        return builder->origin_doubt;
    const scene_value *lights = node_given(&builder->all->nodes[NODE_OBJECT].data[0], "lights");
    return lights && !*lights->place.file && object_light_scale(builder, 0) == 1 ? DOUBT_ALWAYS
                                                                                 : builder->origin_doubt;
}

/* Nor did 0.1 then add the sky or the studio that goes with a model's own lights. */
static bool has_added_world(const compiled_scene *built) {
    const scene *all = built->builder->all;
    const scene_value *source;
    node_choose(scene_single(all, NODE_WORLD), WORLD_SOURCES, &source, &NO_ERROR);
    return all->nodes[NODE_LIGHT].count && source && !*source->place.file;
}

/* Models may now bring other maps, and the colours and alpha of some images are read more exactly. */
part_doubt doubt_about_images(const compiled_scene *built) {
    if (has_added_world(built))
        return DOUBT_ALWAYS;
    for (size_t i = 0; i < built->own_images.count; i++)
        if (built->own_images.data[i].tags.has_primaries)
            return DOUBT_ALWAYS;
    for (size_t i = 0; i < built->builder->models.count; i++)
        if (built->builder->models.data[i]->source->images.count)
            return DOUBT_ALWAYS;
    const scene *all = built->builder->all;
    for (size_t kind = 0; kind < NODE_KIND_COUNT; kind++)
        for (size_t i = 0; i < all->nodes[kind].count; i++)
            for (const scene_value *value = all->nodes[kind].data[i].first; value; value = value->next)
                if (value->key && value_is_path(value->key->type) &&
                    span_place(span_of(path_extension(value->text)), "exr tif tiff"))
                    return DOUBT_ALWAYS;
    return DOUBT_NONE;
}

/* A grid is placed from the origin. */
part_doubt doubt_about_volume(const compiled_scene *built, size_t index) {
    return strcmp(built->volumes.data[index].type, "grid") == 0 ? built->builder->origin_doubt : DOUBT_NONE;
}

part_doubt doubt_about_geometry(const compiled_scene *built) {
    for (size_t i = 0; i < built->builder->models.count; i++)
        if (built->builder->models.data[i]->source->has_revised_geometry)
            return DOUBT_ALWAYS;
    return DOUBT_NONE;
}

/* Its image is numbered after those of the models. The set-up of 0.1 gave a cut-out another backdrop. */
part_doubt doubt_about_world(const compiled_scene *built) {
    const scene *all = built->builder->all;
    const scene_value *backdrop = node_given(scene_single(all, NODE_WORLD), "backdrop");
    if (has_added_world(built) ||
        (backdrop && !*backdrop->place.file && node_number(scene_single(all, NODE_FILM), "transparent") != 0))
        return DOUBT_ALWAYS;
    return find_parameter(built->description.world, "image") ? DOUBT_WITH_IMAGES : DOUBT_NONE;
}
