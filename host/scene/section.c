/* Reads and checks the settings once all their layers are in. */
#include "host/base/path.h"
#include "host/scene/settings.h"

#include <assert.h>
#include <string.h>

void error_at_place(rs_error *error, source_place place) {
    if (place.line)
        error_prefix(error, "%s:%zu: ", place.file, place.line);
    else if (*place.file)
        error_prefix(error, "%s: ", place.file);
}

const section *settings_section(const settings *all, section_kind kind) {
    assert(!section_schemas[kind].named);
    return &all->sections[kind].data[0];
}

const setting *section_given(const section *source, const char *key) {
    for (const setting *value = source->first; value; value = value->next)
        if (strcmp(value->name, key) == 0)
            return *value->text ? value : NULL;
    return NULL;
}

const setting *section_value(const section *source, const char *key) {
    const setting *given = section_given(source, key);
    if (given)
        return given;
    const scene_key *known = schema_find_key(source->kind, key);
    assert(known);
    return known->fallback ? &source->defaults[known - scene_keys] : NULL;
}

double section_number(const section *source, const char *key) {
    const setting *value = section_value(source, key);
    assert(value);
    return value->number[0];
}

const char *section_text(const section *source, const char *key) {
    const setting *value = section_value(source, key);
    assert(value);
    return value->text;
}

bool section_choose(const section *source, const char *const *keys, const setting **chosen, rs_error *error) {
    const setting *rival = NULL;
    for (*chosen = NULL; *keys; keys++) {
        const setting *value = section_given(source, *keys);
        if (value && *chosen && value->layer == (*chosen)->layer) {
            rival = value;
        } else if (value && (!*chosen || value->layer > (*chosen)->layer)) {
            *chosen = value;
            rival = NULL;
        }
    }
    return !rival ||
           FAIL_AT(error, rival->place.line > (*chosen)->place.line ? rival->place : (*chosen)->place,
                   SECTION_FORMAT " has both '%s' and '%s'; remove one", SECTION_TITLE(source),
                   (*chosen)->name, rival->name);
}

static bool check_path(const settings *all, const setting *value, rs_error *error) {
    const bool is_texture = value_is_texture(value->key->type);
    if (path_is_file(value->text) || (is_texture && settings_find(all, SECTION_TEXTURE, value->written)))
        return true;
    if (!is_texture || *path_extension(value->written))
        return FAIL_AT(error, value->place, "%s: no such file", value->text);
    const setting name = {.text = value->written, .place = value->place};
    return settings_resolve(all, SECTION_TEXTURE, &name, error);
}

/* A later layer may change a section's type; the keys of the earlier type then lapse. */
static bool check_value(const settings *all, const section *owner, const setting *value, rs_error *error) {
    const setting *type = value->key->only_for ? section_value(owner, "type") : NULL;
    if (type && !schema_key_applies(value->key, type->text))
        return value->layer < type->layer ||
               FAIL_AT(error, value->place, "'%s' is for type %s, and " SECTION_FORMAT " has type %s",
                       value->name, value->key->only_for, SECTION_TITLE(owner), type->text);
    return !value_is_path(value->key->type) || check_path(all, value, error);
}

static bool check_section(const settings *all, const section *source, rs_error *error) {
    const scene_key *type = schema_find_key(source->kind, "type");
    if (type && !section_value(source, "type"))
        return FAIL_AT(error, source->place, SECTION_FORMAT " needs a type, such as 'type = %s'",
                       SECTION_TITLE(source), type->words[0]);
    for (const setting *value = source->first; value; value = value->next)
        if (value->key && *value->text && !check_value(all, source, value, error))
            return false;
    return true;
}

bool settings_check(const settings *all, rs_error *error) {
    for (size_t kind = 0; kind < SECTION_KIND_COUNT; kind++)
        for (size_t i = 0; i < all->sections[kind].count; i++)
            if (!check_section(all, &all->sections[kind].data[i], error))
                return false;
    return true;
}
