/* Layers files and overrides into settings. */
#include "host/scene/scene.h"

#include "host/base/path.h"
#include "host/base/suggest.h"
#include "host/formats/ini/ini_reader.h"
#include "host/scene/value.h"

#include <ctype.h>
#include <string.h>

/* One file or one override, while it is read. */
typedef struct layer {
    scene *all;
    source_place place;
    scene_node *current;
} layer;

static char *lower_case(char *text) {
    for (char *at = text; at && *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return text;
}

static bool add_section(layer *reading, node_kind kind, const char *name, rs_error *error) {
    scene *all = reading->all;
    node_list *list = &all->nodes[kind];
    const scene_node added = {kind,         arena_text(&all->memory, name), list->count, reading->place, NULL,
                              all->defaults};
    if (!added.name || !ARRAY_PUSH(list, added))
        return FAIL_MEMORY(error, "the scene's sections");
    reading->current = &list->data[added.index];
    return true;
}

static bool open_named_section(layer *reading, node_kind kind, const char *name, rs_error *error) {
    scene *all = reading->all;
    char *folded = lower_case(strdup(name));
    uint32_t index = (uint32_t)all->nodes[kind].count;
    bool opened = true;
    if (folded && string_map_get(&all->by_name[kind], span_of(folded), &index))
        reading->current = &all->nodes[kind].data[index];
    else if (folded && string_map_put(&all->by_name[kind], span_of(folded), index))
        opened = add_section(reading, kind, name, error);
    else
        opened = FAIL_MEMORY(error, "the scene's sections");
    free(folded);
    return opened;
}

static bool find_kind(const char *word, node_kind *kind, rs_error *error) {
    for (*kind = 0; *kind < NODE_KIND_COUNT; ++*kind)
        if (strcasecmp(word, kind_schemas[*kind].name) == 0)
            return true;
    suggestion guess = {.typed = word};
    for (size_t i = 0; i < NODE_KIND_COUNT; i++)
        suggestion_offer(&guess, kind_schemas[i].name);
    return FAIL_INPUT(error, "unknown section '%.80s'%s", word, suggestion_hint(&guess));
}

static bool take_section(void *context, char *title, size_t line, rs_error *error) {
    layer *reading = context;
    reading->place.line = line;
    char *name = title + strcspn(title, " \t");
    if (*name)
        *name++ = '\0';
    name = ini_trim(name);
    node_kind kind;
    if (!find_kind(title, &kind, error) || (*name == '"' && !ini_unwrap_value(&name, error)))
        return false;
    if (kind == NODE_MATERIAL && strcasecmp(name, "none") == 0)
        return FAIL_INPUT(error, "'none' stands for an invisible boundary; give this material another name");
    if (kind_schemas[kind].named)
        return *name ? open_named_section(reading, kind, name, error)
                     : FAIL_INPUT(error, "[%s] needs a name: [%s %s]", title, title,
                                  kind == NODE_KEYFRAME ? "FRAME" : "NAME");
    if (*name)
        return FAIL_INPUT(error, "[%s] takes no name, but has '%.80s'", title, name);
    reading->current = &reading->all->nodes[kind].data[0];
    return true;
}

static bool refuse_key(const scene_node *owner, const char *name, rs_error *error) {
    suggestion guess = {.typed = name};
    const char *home = NULL;
    for (size_t i = 0; i < scene_key_count; i++)
        if (scene_keys[i].section == owner->kind)
            suggestion_offer(&guess, scene_keys[i].name);
        else if (!home && strcmp(scene_keys[i].name, name) == 0)
            home = kind_schemas[scene_keys[i].section].name;
    return FAIL_INPUT(error, "unknown key '%s' in " NODE_FORMAT "%s%s%s%s", name, NODE_TITLE(owner),
                      home ? " (it is a key of [" : "", home ? home : "", home ? "])" : "",
                      suggestion_hint(&guess));
}

/* Words get the table's spelling, and a file's paths are made usable from the working directory. */
static const char *keep_text(layer *reading, const scene_value *value, const char *text) {
    const value_type type = *text && value->key ? value->key->type : VALUE_TEXT;
    if (type == VALUE_WORD)
        return value->key->words[(size_t)value->number[0]];
    if (!value_is_path(type) || !reading->place.line)
        return arena_text(&reading->all->memory, text);
    char *path = path_find(reading->place.file, text);
    const char *kept = path ? arena_text(&reading->all->memory, path) : NULL;
    free(path);
    return kept;
}

static bool store(layer *reading, scene_value value, rs_error *error) {
    scene_value **link = &reading->current->first;
    while (*link && strcmp((*link)->name, value.name) != 0)
        link = &(*link)->next;
    if (*link && (*link)->layer == value.layer)
        return FAIL_INPUT(error, "repeated key '%s' in " NODE_FORMAT ", which line %zu has set; remove one",
                          value.name, NODE_TITLE(reading->current), (*link)->place.line);
    value.next = *link ? (*link)->next : NULL;
    *link = arena_copy(&reading->all->memory, &value, 1, sizeof value);
    return *link || FAIL_MEMORY(error, "the scene's keys");
}

static bool take_value(void *context, const char *key, char *text, size_t line, rs_error *error) {
    layer *reading = context;
    reading->place.line = line;
    if (!reading->current)
        return FAIL_INPUT(error, "key '%s' comes before any [section]", key);
    scene_value value = {.name = lower_case(arena_text(&reading->all->memory, key)),
                         .place = reading->place,
                         .layer = reading->all->layer_count};
    if (!value.name)
        return FAIL_MEMORY(error, "the scene's keys");
    value.key = schema_find_key(reading->current->kind, value.name);
    const bool foreign = reading->current->kind == NODE_DEVICE &&
                         strncmp(value.name, FOREIGN_KEY_PREFIX, strlen(FOREIGN_KEY_PREFIX)) == 0;
    if (!value.key && !foreign)
        return refuse_key(reading->current, value.name, error);
    if (value.key && *text && !value_parse(value.key, text, value.number, error))
        return false;
    value.text = keep_text(reading, &value, text);
    value.written =
        value.key && value_is_path(value.key->type) ? arena_text(&reading->all->memory, text) : value.text;
    const bool is_path = value.key && *text && value_is_path(value.key->type);
    return value.text && value.written && (!is_path || ARRAY_PUSH(&reading->all->paths_named, value.text))
               ? store(reading, value, error)
               : FAIL_MEMORY(error, "the scene's keys");
}

bool scene_init(scene *all, rs_error *error) {
    *all = (scene){0};
    scene_value *defaults = arena_allocate(&all->memory, scene_key_count, sizeof *defaults);
    if (!defaults)
        return FAIL_MEMORY(error, "the scene's keys");
    all->defaults = defaults;
    layer reading = {.all = all, .place = {.file = "defaults"}};
    for (size_t i = 0; i < scene_key_count; i++) {
        const scene_key *key = &scene_keys[i];
        defaults[i] =
            (scene_value){.key = key, .name = key->name, .text = key->fallback, .place = reading.place};
        if (key->fallback && !value_parse(key, key->fallback, defaults[i].number, error))
            return false;
    }
    for (node_kind kind = 0; kind < NODE_KIND_COUNT; kind++)
        if (!kind_schemas[kind].named && !add_section(&reading, kind, "", error))
            return false;
    return true;
}

void scene_free(scene *all) {
    for (size_t kind = 0; kind < NODE_KIND_COUNT; kind++) {
        ARRAY_FREE(&all->nodes[kind]);
        string_map_free(&all->by_name[kind]);
    }
    ARRAY_FREE(&all->paths_named);
    arena_free(&all->memory);
}

static bool begin_layer(layer *reading, scene *all, const char *origin, rs_error *error) {
    all->layer_count++;
    *reading = (layer){.all = all, .place = {.file = arena_text(&all->memory, origin)}};
    return reading->place.file || FAIL_MEMORY(error, "the scene's keys");
}

bool ini_read_scene(scene *all, const char *path, rs_error *error) {
    layer reading;
    const ini_listener listener = {take_section, take_value, &reading};
    return begin_layer(&reading, all, path, error) && ini_read_file(path, &listener, error);
}

/* The key follows the last dot before the "=", so that names and values may hold dots. */
static bool take_assignment(layer *reading, char *assignment, rs_error *error) {
    char *equals = strchr(assignment, '=');
    char *dot = equals ? memrchr(assignment, '.', (size_t)(equals - assignment)) : NULL;
    if (!dot)
        return FAIL_INPUT(error, "'%.80s' is not SECTION.KEY=VALUE, as in 'material red.roughness=0.2'",
                          assignment);
    *dot = *equals = '\0';
    char *text = equals + 1;
    return take_section(reading, ini_trim(assignment), 0, error) && ini_unwrap_value(&text, error) &&
           take_value(reading, ini_trim(dot + 1), text, 0, error);
}

bool ini_read_assignment(scene *all, const char *option, const char *assignment, rs_error *error) {
    layer reading;
    char *copy = arena_text(&all->memory, assignment);
    if (!copy)
        return FAIL_MEMORY(error, "the scene's keys");
    if (!begin_layer(&reading, all, option, error))
        return false;
    if (take_assignment(&reading, copy, error))
        return true;
    error_at_place(error, reading.place);
    return false;
}

bool scene_set(scene *all, const char *title, const char *key, const char *text, rs_error *error) {
    layer reading;
    char *own_title = arena_text(&all->memory, title);
    char *own_text = arena_text(&all->memory, text);
    if (!own_title || !own_text)
        return FAIL_MEMORY(error, "the scene's keys");
    return begin_layer(&reading, all, "", error) && take_section(&reading, own_title, 0, error) &&
           take_value(&reading, key, own_text, 0, error);
}

const scene_node *scene_find(const scene *all, node_kind kind, const char *name) {
    char *folded = lower_case(strdup(name));
    uint32_t index;
    const bool found = folded && string_map_get(&all->by_name[kind], span_of(folded), &index);
    free(folded);
    return found ? &all->nodes[kind].data[index] : NULL;
}

const scene_node *scene_resolve(const scene *all, node_kind kind, const scene_value *reference,
                                rs_error *error) {
    const node_list *list = &all->nodes[kind];
    const scene_node *found = scene_find(all, kind, reference->text);
    if (found)
        return found;
    suggestion guess = {.typed = reference->text};
    for (size_t i = 0; list->data && i < list->count; i++)
        suggestion_offer(&guess, list->data[i].name);
    (void)FAIL_AT(error, reference->place, "undefined %s '%.80s'%s", kind_schemas[kind].name, reference->text,
                  list->count ? suggestion_hint(&guess) : "; add a section that defines it");
    return NULL;
}
