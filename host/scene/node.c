/* Builds the nodes of the device ABI, which hold only the parameters that differ from their defaults. */
#include "host/scene/builder.h"

#include <assert.h>
#include <string.h>

void node_begin(node_draft *draft, const char *type, const char *name) {
    draft->type = type;
    draft->name = name;
    draft->count = 0;
}

static rs_parameter *append(node_draft *draft, const char *name, vector value) {
    assert(draft->count < MAX_NODE_PARAMETERS);
    rs_parameter *added = &draft->parameters[draft->count++];
    *added = (rs_parameter){.size = sizeof *added, .texture = RS_NONE, .name = name};
    vector_store(value, added->value);
    return added;
}

static bool differ(vector a, vector b) {
    return a.x != b.x || a.y != b.y || a.z != b.z;
}

void node_set_vector(node_draft *draft, const char *name, vector value, vector fallback) {
    if (differ(value, fallback))
        append(draft, name, value);
}

void node_set_number(node_draft *draft, const char *name, double value, double fallback) {
    node_set_vector(draft, name, (vector){value, 0, 0}, (vector){fallback, 0, 0});
}

/* The section's texture key for a parameter, if it is set. */
static const setting *find_texture(const section *source, const char *parameter) {
    for (const setting *value = source->first; value; value = value->next)
        if (value->key->type == VALUE_COLOR_TEXTURE && *value->text &&
            !strcmp(value->key->parameter, parameter))
            return value;
    return NULL;
}

static bool set_key(scene_builder *builder, node_draft *draft, const section *source, const scene_key *key) {
    const setting *given = section_value(source, key->name);
    const setting *texture = find_texture(source, key->parameter);
    vector value = vector_of(given->number);
    if (key->type == VALUE_POINT)
        value = vector_subtract(value, vector_of(builder->out->description.origin));
    if (!texture && !differ(value, vector_of(source->defaults[key - scene_keys].number)))
        return true;
    if (key->type == VALUE_WORD) {
        append(draft, key->parameter, (vector){0})->text = given->text;
        return true;
    }
    rs_parameter *added = append(draft, key->parameter, value);
    return !texture || use_color_texture(builder, texture, &added->texture);
}

bool node_set_section(scene_builder *builder, node_draft *draft, const section *source) {
    for (const scene_key *key = scene_keys; key < scene_keys + scene_key_count; key++) {
        const bool applies =
            key->section == source->kind && (!key->only_for || !strcmp(key->only_for, draft->type));
        if (applies && key->parameter && key->type != VALUE_COLOR_TEXTURE &&
            !set_key(builder, draft, source, key))
            return false;
    }
    return true;
}

const rs_node *node_finish(scene_builder *builder, const node_draft *draft) {
    arena *memory = &builder->out->memory;
    const rs_parameter *parameters = arena_copy(memory, draft->parameters, draft->count, sizeof *parameters);
    const rs_node node = {sizeof node, draft->type, draft->name, ABI_ARRAY(parameters, draft->count)};
    const rs_node *kept = parameters ? arena_copy(memory, &node, 1, sizeof node) : NULL;
    if (!kept)
        (void)OUT_OF_MEMORY(builder);
    return kept;
}

const rs_parameter *node_find(const rs_node *node, const char *name) {
    for (uint64_t i = 0; i < node->parameters.count; i++)
        if (strcmp(ABI_ELEMENT(rs_parameter, node->parameters, i).name, name) == 0)
            return &ABI_ELEMENT(rs_parameter, node->parameters, i);
    return NULL;
}
