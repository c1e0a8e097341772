/* Reads and checks the settings once all their layers are in. */
#include "host/base/path.h"
#include "host/scene/scene.h"

#include <assert.h>
#include <string.h>

void error_at_place(rs_error *error, source_place place) {
    if (place.line)
        error_prefix(error, "%s:%zu: ", place.file, place.line);
    else if (*place.file)
        error_prefix(error, "%s: ", place.file);
}

const scene_node *scene_single(const scene *all, node_kind kind) {
    assert(!kind_schemas[kind].named);
    return &all->nodes[kind].data[0];
}

const scene_value *node_given(const scene_node *source, const char *key) {
    for (const scene_value *value = source->first; value; value = value->next)
        if (strcmp(value->name, key) == 0)
            return *value->text ? value : NULL;
    return NULL;
}

const scene_value *node_value(const scene_node *source, const char *key) {
    const scene_value *given = node_given(source, key);
    if (given)
        return given;
    const scene_key *known = schema_find_key(source->kind, key);
    assert(known);
    return known->fallback ? &source->defaults[known - scene_keys] : NULL;
}

double node_number(const scene_node *source, const char *key) {
    const scene_value *value = node_value(source, key);
    assert(value);
    return value->number[0];
}

const char *node_text(const scene_node *source, const char *key) {
    const scene_value *value = node_value(source, key);
    assert(value);
    return value->text;
}

bool node_choose(const scene_node *source, const char *const *keys, const scene_value **chosen,
                 rs_error *error) {
    const scene_value *rival = NULL;
    for (*chosen = NULL; *keys; keys++) {
        const scene_value *value = node_given(source, *keys);
        if (value && *chosen && value->layer == (*chosen)->layer) {
            rival = value;
        } else if (value && (!*chosen || value->layer > (*chosen)->layer)) {
            *chosen = value;
            rival = NULL;
        }
    }
    return !rival ||
           FAIL_AT(error, rival->place.line > (*chosen)->place.line ? rival->place : (*chosen)->place,
                   NODE_FORMAT " has both '%s' and '%s'; remove one", NODE_TITLE(source), (*chosen)->name,
                   rival->name);
}

static bool check_path(const scene *all, const scene_value *value, rs_error *error) {
    const bool is_texture = value_is_texture(value->key->type);
    if (path_is_file(value->text) || (is_texture && scene_find(all, NODE_TEXTURE, value->written)))
        return true;
    if (!is_texture || *path_extension(value->written))
        return FAIL_AT(error, value->place, "%s: no such file", value->text);
    const scene_value name = {.text = value->written, .place = value->place};
    return scene_resolve(all, NODE_TEXTURE, &name, error);
}

/* A later layer may change a section's type; the keys of the earlier type then lapse. */
static bool check_value(const scene *all, const scene_node *owner, const scene_value *value,
                        rs_error *error) {
    const scene_value *type = value->key->only_for ? node_value(owner, "type") : NULL;
    if (type && !schema_key_applies(value->key, type->text))
        return value->layer < type->layer ||
               FAIL_AT(error, value->place, "'%s' is for type %s, and " NODE_FORMAT " has type %s",
                       value->name, value->key->only_for, NODE_TITLE(owner), type->text);
    return !value_is_path(value->key->type) || check_path(all, value, error);
}

static bool check_section(const scene *all, const scene_node *source, rs_error *error) {
    const scene_key *type = schema_find_key(source->kind, "type");
    if (type && !node_value(source, "type"))
        return FAIL_AT(error, source->place, NODE_FORMAT " needs a type, such as 'type = %s'",
                       NODE_TITLE(source), type->words[0]);
    for (const scene_value *value = source->first; value; value = value->next)
        if (value->key && *value->text && !check_value(all, source, value, error))
            return false;
    return true;
}

bool scene_check(const scene *all, rs_error *error) {
    for (size_t kind = 0; kind < NODE_KIND_COUNT; kind++)
        for (size_t i = 0; i < all->nodes[kind].count; i++)
            if (!check_section(all, &all->nodes[kind].data[i], error))
                return false;
    return true;
}
