/* Adds materials to a scene, from its sections and its models: each once, and only when something uses it. */
#include "host/base/suggest.h"
#include "host/compile/builder.h"

#include <string.h>

/* A texture multiplies its input. If that is not set the texture shows as it is, save that the base colour
 * and a film's thickness keep their defaults. */
static bool set_texture(scene_builder *builder, node_draft *draft, const scene_node *source,
                        const scene_value *reference, uint32_t first_texture) {
    const char *input = reference->key->parameter;
    const scene_value *factor = span_place(span_of(input), "base_color iridescence_thickness")
                                    ? node_value(source, input)
                                    : node_given(source, input);
    vector value = reference->key->type == VALUE_NUMBER_TEXTURE ? (vector){1, 0, 0} : (vector){1, 1, 1};
    if (factor)
        value = vector_of(factor->number);
    else if (strstr(input, "normal"))
        value.x = value.y = node_number(source, "normal_strength");
    uint32_t *texture = &draft_parameter(draft, input, value)->texture;
    *texture = first_texture + (uint32_t)reference->number[0];
    return first_texture != RS_NONE || use_texture(builder, reference, texture);
}

/* Lays a node's keys over the draft. `first_texture` is where those of the node's model begin, or RS_NONE for
 * a section. */
static bool draft_material(scene_builder *builder, node_draft *draft, const scene_node *source,
                           uint32_t first_texture) {
    const scene_value *bumps = node_given(source, "normal_strength");
    for (rs_parameter *each = draft->parameters; bumps && each < draft->parameters + draft->count; each++)
        if (strstr(each->name, "normal"))
            each->value[0] = each->value[1] = bumps->number[0];
    draft_node(draft, source);
    for (const scene_value *value = source->first; value; value = value->next)
        if (*value->text && value_is_texture(value->key->type) &&
            !set_texture(builder, draft, source, value, first_texture))
            return false;
    const scene_value *strength = node_given(source, "emission_strength");
    const scene_value *emission = node_given(source, "emission");
    if (strength || node_given(source, "temperature")) {
        double *color =
            draft_parameter(draft, "emission", emission ? vector_of(emission->number) : (vector){1, 1, 1})
                ->value;
        vector_store(vector_scale(vector_of(color), strength ? strength->number[0] : 1), color);
        draft_temperature(draft, "emission", source);
    }
    return true;
}

/* `edit` is the section that edits a model's material, or NULL. */
static bool add_material(scene_builder *builder, const scene_node *source, uint32_t first_texture,
                         const scene_node *edit) {
    node_draft draft;
    draft_begin(&draft, NODE_MATERIAL, "pbr", source->name);
    if (!draft_material(builder, &draft, source, first_texture))
        return false;
    if (first_texture != RS_NONE)
        fit_material_to_devices(builder, &draft, source);
    return (!edit || draft_material(builder, &draft, edit, RS_NONE)) &&
           DRAFT_ADD(builder, &draft, &builder->out->materials);
}

static bool use_section_material(scene_builder *builder, const scene_node *source, uint32_t *index) {
    if (string_map_get(&builder->material_by_section, span_of(source->name), index))
        return true;
    *index = (uint32_t)builder->out->materials.count;
    return add_material(builder, source, RS_NONE, NULL) &&
           (string_map_put(&builder->material_by_section, span_of(source->name), *index) ||
            OUT_OF_MEMORY(builder));
}

/* A model's material may have the same name, but not the same copy of it. */
const scene_node *material_section(const scene_builder *builder, const rs_node *material) {
    const scene_node *source =
        material->name ? scene_find(builder->all, NODE_MATERIAL, material->name) : NULL;
    return source && source->name == material->name ? source : NULL;
}

bool use_material(scene_builder *builder, const scene_value *name, uint32_t *index) {
    if (strcasecmp(name->text, "none") == 0)
        return use_stock_material(builder, STOCK_INVISIBLE, index);
    const scene_node *source = scene_resolve(builder->all, NODE_MATERIAL, name, builder->error);
    return source && use_section_material(builder, source, index);
}

bool use_stock_material(scene_builder *builder, stock_material which, uint32_t *index) {
    if (builder->stock_materials[which] == RS_NONE) {
        node_draft draft;
        draft_begin(&draft, NODE_MATERIAL, which == STOCK_INVISIBLE ? "invisible" : "pbr",
                    which == STOCK_INVISIBLE ? "none" : "default");
        if (which == STOCK_WHITE)
            draft_parameter(&draft, "base_color", (vector){1, 1, 1});
        builder->stock_materials[which] = (uint32_t)builder->out->materials.count;
        if (!DRAFT_ADD(builder, &draft, &builder->out->materials))
            return false;
    }
    *index = builder->stock_materials[which];
    return true;
}

/* The key under which a name is kept: in lower case, and without the commas that a list could not hold. */
static char *fold_name(scene_builder *builder, span name) {
    char *folded = arena_allocate(&builder->out->memory, span_length(name) + 1, 1);
    for (char *to = folded; to && name.at < name.end; name.at++)
        if (*name.at != ',')
            *to++ = (char)(*name.at >= 'A' && *name.at <= 'Z' ? *name.at - 'A' + 'a' : *name.at);
    return folded;
}

/* Enters the names that one key of a section lists. No name may be in two lists. */
static bool read_names(scene_builder *builder, uint32_t section, const char *key, string_map *names) {
    const scene_node *materials = builder->all->nodes[NODE_MATERIAL].data;
    const scene_value *given = node_given(&materials[section], key);
    for (span list = span_of(given ? given->text : ""); given && !span_is_empty(list);) {
        const char *name = fold_name(builder, span_trim(span_take_before(&list, ',')));
        if (!name)
            return OUT_OF_MEMORY(builder);
        uint32_t other;
        const bool is_edited = string_map_get(&builder->edits, span_of(name), &other);
        if ((is_edited || string_map_get(&builder->replacements, span_of(name), &other)) &&
            (other != section || is_edited != (names == &builder->edits)))
            return FAIL_AT(builder->error, given->place, "'%.80s' is also %s by " NODE_FORMAT, name,
                           is_edited ? "edited" : "replaced", NODE_TITLE(&materials[other]));
        if (!string_map_put(names, span_of(name), section))
            return OUT_OF_MEMORY(builder);
    }
    return true;
}

bool read_replacements(scene_builder *builder) {
    for (uint32_t i = 0; i < builder->all->nodes[NODE_MATERIAL].count; i++)
        if (!read_names(builder, i, "replaces", &builder->replacements) ||
            !read_names(builder, i, "edits", &builder->edits))
            return false;
    return true;
}

static bool use_model_material(scene_builder *builder, const scene_node *material, uint32_t first_texture,
                               uint32_t *index) {
    const char *name = fold_name(builder, span_of(material->name));
    if (!name)
        return OUT_OF_MEMORY(builder);
    const scene_node *sections = builder->all->nodes[NODE_MATERIAL].data;
    uint32_t section;
    if (string_map_get(&builder->replacements, span_of(name), &section))
        return use_section_material(builder, &sections[section], index);
    *index = (uint32_t)builder->out->materials.count;
    return add_material(builder, material, first_texture,
                        string_map_get(&builder->edits, span_of(name), &section) ? &sections[section] : NULL);
}

bool use_model_materials(scene_builder *builder, const model *source, uint32_t **indices) {
    uint32_t first_texture;
    *indices = arena_allocate(&builder->out->memory, model_count(source, NODE_MATERIAL), sizeof **indices);
    if (!(*indices || OUT_OF_MEMORY(builder)) || !add_model_textures(builder, source, &first_texture))
        return false;
    for (size_t i = 0; i < model_count(source, NODE_MATERIAL); i++)
        if (!use_model_material(builder, model_node(source, NODE_MATERIAL, i), first_texture, &(*indices)[i]))
            return false;
    return true;
}

/* The names of the materials in the scene's files. */
typedef struct file_names {
    string_map folded;
    ARRAY(const char *) written;
} file_names;

static bool gather_names(scene_builder *builder, file_names *names) {
    const char *name;
    for (size_t i = 0; i < builder->models.count; i++)
        for (size_t j = 0; (name = model_material_name(builder->models.data[i]->source, j)); j++) {
            const char *folded = fold_name(builder, span_of(name));
            if (!folded || !string_map_put(&names->folded, span_of(folded), 0) ||
                !ARRAY_PUSH(&names->written, name))
                return OUT_OF_MEMORY(builder);
        }
    return true;
}

static bool is_in_a_file(scene_builder *builder, const file_names *names, span name) {
    const char *folded = fold_name(builder, name);
    return folded && string_map_get(&names->folded, span_of(folded), NULL);
}

/* `given` may be NULL. */
static bool check_names(scene_builder *builder, const file_names *names, const scene_value *given,
                        rs_error *note) {
    for (span list = span_of(given ? given->text : ""); given && !span_is_empty(list);) {
        const span name = span_trim(span_take_before(&list, ','));
        if (is_in_a_file(builder, names, name))
            continue;
        const char *typed = fold_name(builder, name);
        suggestion guess = {.typed = typed ? typed : ""};
        for (size_t i = 0; i < names->written.count; i++)
            suggestion_offer(&guess, names->written.data[i]);
        return FAIL_AT(note, given->place, "no file has a material named '%.*s'%s", SPAN_FORMAT(name),
                       suggestion_hint(&guess));
    }
    return true;
}

static void check_replacement(scene_builder *builder, const file_names *names, const scene_node *source) {
    const scene_value *replaces = node_given(source, "replaces"), *edits = node_given(source, "edits");
    rs_error note = NO_ERROR;
    if (!replaces && !edits && !string_map_get(&builder->material_by_section, span_of(source->name), NULL) &&
        is_in_a_file(builder, names, span_of(source->name)))
        (void)FAIL_AT(&note, source->place,
                      NODE_FORMAT " is not used; to change the file's material of that name, add 'replaces = "
                                  "%.80s' or 'edits = %.80s'",
                      NODE_TITLE(source), source->name, source->name);
    if (note.kind || !check_names(builder, names, replaces, &note) ||
        !check_names(builder, names, edits, &note))
        warn_input(builder->options.sink, "%s", note.message);
}

bool check_replacements(scene_builder *builder) {
    const node_list *materials = &builder->all->nodes[NODE_MATERIAL];
    file_names names = {0};
    const bool gathered = !materials->count || gather_names(builder, &names);
    for (size_t i = 0; gathered && i < materials->count; i++)
        check_replacement(builder, &names, &materials->data[i]);
    string_map_free(&names.folded);
    ARRAY_FREE(&names.written);
    return gathered;
}
