/* Builds the nodes of the device ABI, which hold only the parameters that differ from their defaults. */
#include "host/compile/builder.h"
#include "host/procedural/blackbody.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

void draft_begin(node_draft *draft, node_kind kind, const char *type, const char *name) {
    draft->kind = kind;
    draft->type = type;
    draft->name = name;
    draft->count = 0;
}

rs_parameter *draft_parameter(node_draft *draft, const char *name, vector initial) {
    for (size_t i = 0; i < draft->count; i++)
        if (strcmp(draft->parameters[i].name, name) == 0)
            return &draft->parameters[i];
    assert(draft->count < MAX_NODE_PARAMETERS);
    rs_parameter *added = &draft->parameters[draft->count++];
    *added = (rs_parameter){.size = sizeof *added, .texture = RS_NONE, .name = name};
    vector_store(initial, added->value);
    return added;
}

void draft_vector(node_draft *draft, const char *name, vector value) {
    rs_parameter *parameter = draft_parameter(draft, name, value);
    vector_store(value, parameter->value);
    if (parameter->texture == RS_NONE && parameter_is_default(draft->kind, name, parameter->value))
        *parameter = draft->parameters[--draft->count];
}

void draft_number(node_draft *draft, const char *name, double value) {
    draft_vector(draft, name, (vector){value, 0, 0});
}

void draft_offer_number(const scene_builder *builder, node_draft *draft, const char *kind, const char *name,
                        double value) {
    char feature[100];
    snprintf(feature, sizeof feature, "%s.%s.%s", kind, draft->type, name);
    if (value != 0 && scene_is_offered(builder->out, feature))
        draft_number(draft, name, value);
}

void draft_text(node_draft *draft, const char *name, const char *text) {
    if (strcmp(text, parameter_default(draft->kind, name)->text) != 0)
        draft_parameter(draft, name, (vector){0})->text = text;
}

void draft_node(node_draft *draft, const scene_node *source) {
    for (const scene_value *given = source->first; given; given = given->next) {
        const scene_key *key = given->key;
        if (!*given->text || !key->parameter || value_is_texture(key->type) || !node_takes(source, key))
            continue;
        if (key->type == VALUE_WORD)
            draft_text(draft, key->parameter, key->words[(size_t)given->number[0]]);
        else
            draft_vector(draft, key->parameter, vector_of(given->number));
    }
}

void draft_temperature(node_draft *draft, const char *name, const scene_node *source) {
    const scene_value *kelvin = node_given(source, "temperature");
    if (!kelvin)
        return;
    double *color = draft_parameter(draft, name, (vector){1, 1, 1})->value;
    vector_store(vector_multiply(vector_of(color), blackbody_color(kelvin->number[0])), color);
}

static int compare_names(const void *first, const void *second) {
    return strcmp(((const rs_parameter *)first)->name, ((const rs_parameter *)second)->name);
}

/* Sorted, so that the order of a file's lines leaves no trace. */
bool draft_finish_into(scene_builder *builder, node_draft *draft, rs_node *node) {
    qsort(draft->parameters, draft->count, sizeof *draft->parameters, compare_names);
    const rs_parameter *parameters =
        arena_copy(builder->node_memory, draft->parameters, draft->count, sizeof *parameters);
    *node = (rs_node){sizeof *node, draft->type, draft->name, ABI_ARRAY(parameters, draft->count)};
    return parameters || OUT_OF_MEMORY(builder);
}

const rs_node *draft_finish(scene_builder *builder, node_draft *draft) {
    rs_node *node = arena_allocate(builder->node_memory, 1, sizeof *node);
    return (node ? draft_finish_into(builder, draft, node) : OUT_OF_MEMORY(builder)) ? node : NULL;
}

vector parameter_value(node_kind kind, const rs_node *node, const char *name) {
    const rs_parameter *found = find_parameter(node, name);
    return vector_of(found ? found->value : parameter_default(kind, name)->number);
}
