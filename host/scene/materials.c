/* Adds materials, textures and images to a scene: each once, and only when something uses it. */
#include "host/scene/builder.h"

#include <assert.h>

bool add_image(scene_builder *builder, const setting *path, bool as_linear_float, uint32_t *index) {
    scene *out = builder->out;
    if (!ARRAY_PUSH(&out->own_images, (image){0}))
        return OUT_OF_MEMORY(builder);
    image *picture = &out->own_images.data[out->own_images.count - 1];
    if (!image_load(path->text, builder->threads, builder->sink, picture, builder->error) ||
        (as_linear_float && !image_to_linear_float(picture, builder->error))) {
        error_at_place(builder->error, path->place);
        return false;
    }
    *index = (uint32_t)out->images.count;
    return ARRAY_PUSH(&out->images, image_view(picture)) || OUT_OF_MEMORY(builder);
}

static bool add_texture(scene_builder *builder, uint32_t image_index, bool srgb) {
    node_draft draft;
    node_begin(&draft, "image", NULL);
    node_set_number(&draft, "image", image_index, 0);
    node_set_number(&draft, "srgb", srgb && builder->out->images.data[image_index].format != RS_FORMAT_FLOAT,
                    0);
    const rs_node *node = node_finish(builder, &draft);
    return node && (ARRAY_PUSH(&builder->out->textures, *node) || OUT_OF_MEMORY(builder));
}

bool use_color_texture(scene_builder *builder, const setting *path, uint32_t *index) {
    if (string_map_get(&builder->texture_by_path, span_of(path->text), index))
        return true;
    uint32_t image_index;
    *index = (uint32_t)builder->out->textures.count;
    return add_image(builder, path, false, &image_index) && add_texture(builder, image_index, true) &&
           (string_map_put(&builder->texture_by_path, span_of(path->text), *index) || OUT_OF_MEMORY(builder));
}

static bool add_material(scene_builder *builder, const node_draft *draft, uint32_t *index) {
    const rs_node *node = node_finish(builder, draft);
    *index = (uint32_t)builder->out->materials.count;
    return node && (ARRAY_PUSH(&builder->out->materials, *node) || OUT_OF_MEMORY(builder));
}

bool use_material(scene_builder *builder, const section *source, uint32_t *index) {
    uint32_t *known = &builder->material_by_section[source->index];
    if (*known == RS_NONE) {
        node_draft draft;
        node_begin(&draft, "pbr", source->name);
        if (!node_set_section(builder, &draft, source) || !add_material(builder, &draft, known))
            return false;
    }
    *index = *known;
    return true;
}

bool use_default_material(scene_builder *builder, bool has_vertex_colors, uint32_t *index) {
    uint32_t *known = &builder->default_material[has_vertex_colors];
    if (*known == RS_NONE) {
        node_draft draft;
        node_begin(&draft, "pbr", "default");
        if (has_vertex_colors)
            node_set_vector(&draft, "base_color", (vector){1, 1, 1}, (vector){0});
        if (!add_material(builder, &draft, known))
            return false;
    }
    *index = *known;
    return true;
}

static bool add_model_material(scene_builder *builder, const model_material *material,
                               uint32_t first_texture) {
    assert(material->parameters.count <= MAX_NODE_PARAMETERS);
    node_draft draft;
    node_begin(&draft, "pbr", material->name);
    for (; draft.count < material->parameters.count; draft.count++) {
        rs_parameter *parameter = &draft.parameters[draft.count];
        *parameter = material->parameters.data[draft.count];
        if (parameter->texture != RS_NONE)
            parameter->texture += first_texture;
    }
    uint32_t index;
    return add_material(builder, &draft, &index);
}

bool add_model_materials(scene_builder *builder, const model *source, uint32_t *first) {
    scene *out = builder->out;
    const uint32_t first_image = (uint32_t)out->images.count;
    const uint32_t first_texture = (uint32_t)out->textures.count;
    *first = (uint32_t)out->materials.count;
    for (size_t i = 0; i < source->images.count; i++)
        if (!ARRAY_PUSH(&out->images, image_view(&source->images.data[i])))
            return OUT_OF_MEMORY(builder);
    for (size_t i = 0; i < source->textures.count; i++)
        if (!add_texture(builder, first_image + source->textures.data[i].image,
                         source->textures.data[i].srgb))
            return false;
    for (size_t i = 0; i < source->materials.count; i++)
        if (!add_model_material(builder, &source->materials.data[i], first_texture))
            return false;
    return true;
}
