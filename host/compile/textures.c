/* Adds textures and images to a scene: each once, and only when something uses it. */
#include "host/compile/builder.h"
#include "host/image/shared.h"

#include <string.h>

bool add_own_image(scene_builder *builder, const char *source, image picture, uint32_t *index) {
    compiled_scene *out = builder->out;
    if (!ARRAY_PUSH(&out->own_images, picture)) {
        image_free(&picture);
        return OUT_OF_MEMORY(builder);
    }
    *index = (uint32_t)out->images.count;
    return (ARRAY_PUSH(&out->images, image_view(&picture)) &&
            string_map_put(&builder->own_image_by_source, span_of(source),
                           (uint32_t)out->own_images.count - 1)) ||
           OUT_OF_MEMORY(builder);
}

/* Gives its index among the scene's images. `as_srgb` is whether it is taken as that without being told. */
static bool use_image(scene_builder *builder, const scene_value *path, bool as_srgb, uint32_t *index) {
    image picture;
    if (string_map_get(&builder->image_by_path, span_of(path->text), index))
        return true;
    const char *source = file_source(builder, "texture", path->text, NULL);
    if (!source)
        return OUT_OF_MEMORY(builder);
    if (!take_earlier_image(builder, source, &picture)) {
        if (!texture_load(path->text, builder->options.threads, &picture, builder->error))
            return error_at_place(builder->error, path->place);
        image_warn_of_values(&picture, path->text, builder->options.sink);
    }
    if (as_srgb && picture.tags.has_other_profile)
        warn_input(builder->options.sink, OTHER_PROFILE_MESSAGE, path->text);
    return add_own_image(builder, source, picture, index) &&
           (string_map_put(&builder->image_by_path, span_of(path->text), *index) || OUT_OF_MEMORY(builder));
}

static bool is_for_alpha(const scene_value *reference) {
    return strcmp(reference->key->parameter, "alpha") == 0;
}

/* What the texture's section, if it has one, leaves open follows from the input that it feeds. */
static bool draft_image(scene_builder *builder, const scene_value *reference, const scene_node *source,
                        node_draft *draft) {
    const scene_value *file = source ? node_given(source, "file") : reference;
    if (!file)
        return FAIL_AT(builder->error, source->place,
                       NODE_FORMAT " needs a 'file', or a type such as 'type = checker'", NODE_TITLE(source));
    const scene_value *space = source ? node_given(source, "color_space") : NULL;
    uint32_t index;
    if (!use_image(builder, file, !space && reference->key->type == VALUE_COLOR_TEXTURE, &index))
        return false;
    const bool has_alpha = builder->out->images.data[index].channels % 2 == 0;
    const bool srgb = space ? strcmp(space->text, "srgb") == 0 : reference->key->type == VALUE_COLOR_TEXTURE;
    draft_number(draft, "image", index);
    draft_number(draft, "srgb", srgb && builder->out->images.data[index].format != RS_FORMAT_FLOAT);
    if (has_alpha && is_for_alpha(reference) && !(source && node_given(source, "channel")))
        draft_text(draft, "channel", "a");
    const char *wrap = source ? node_text(source, "wrap") : "repeat";
    draft_text(draft, "wrap_u", wrap);
    draft_text(draft, "wrap_v", wrap);
    return true;
}

static void set_mapping(node_draft *draft, const scene_node *source) {
    const double *scale = node_value(source, "uv_scale")->number;
    const double *offset = node_value(source, "uv_offset")->number;
    const affine map =
        affine_from_parts(scale, (const double[]){0, 0, node_number(source, "uv_rotation")}, offset);
    draft_vector(draft, "u_row", (vector){map.rows[0][0], map.rows[0][1], offset[0]});
    draft_vector(draft, "v_row", (vector){map.rows[1][0], map.rows[1][1], offset[1]});
}

static bool add_texture(scene_builder *builder, const scene_value *reference, const scene_node *source) {
    node_draft draft;
    draft_begin(&draft, NODE_TEXTURE, source ? node_text(source, "type") : "image",
                source ? source->name : NULL);
    if (source) {
        draft_node(&draft, source);
        set_mapping(&draft, source);
    }
    return (strcmp(draft.type, "image") != 0 || draft_image(builder, reference, source, &draft)) &&
           DRAFT_ADD(builder, &draft, &builder->out->textures);
}

bool use_texture(scene_builder *builder, const scene_value *reference, uint32_t *index) {
    const scene_node *source = scene_find(builder->all, NODE_TEXTURE, reference->written);
    const char *role = is_for_alpha(reference)                       ? "alpha"
                       : reference->key->type == VALUE_COLOR_TEXTURE ? "colour"
                                                                     : "data";
    const char *use = arena_format(&builder->out->memory, "%s %s %s", role, source ? "section" : "file",
                                   source ? source->name : reference->text);
    if (!use)
        return OUT_OF_MEMORY(builder);
    if (string_map_get(&builder->texture_by_use, span_of(use), index))
        return true;
    *index = (uint32_t)builder->out->textures.count;
    return add_texture(builder, reference, source) &&
           (string_map_put(&builder->texture_by_use, span_of(use), *index) || OUT_OF_MEMORY(builder));
}

bool add_model_textures(scene_builder *builder, const model *source, uint32_t *first) {
    compiled_scene *out = builder->out;
    const uint32_t first_image = (uint32_t)out->images.count;
    *first = (uint32_t)out->textures.count;
    for (size_t i = 0; i < source->images.count; i++)
        if (!ARRAY_PUSH(&out->images, image_view(&source->images.data[i])))
            return OUT_OF_MEMORY(builder);
    for (size_t i = 0; i < model_count(source, NODE_TEXTURE); i++) {
        const scene_node *texture = model_node(source, NODE_TEXTURE, i);
        node_draft draft;
        draft_begin(&draft, NODE_TEXTURE, node_text(texture, "type"), NULL);
        draft_node(&draft, texture);
        if (node_given(texture, "image"))
            draft_number(&draft, "image", first_image + node_number(texture, "image"));
        if (!DRAFT_ADD(builder, &draft, &out->textures))
            return false;
    }
    return true;
}
