/* Edits a scene. Each node and each value is one block of memory with its texts, so a scene that is edited
 * for ever does not grow. */
#include "host/scene/scene.h"

#include "common/threads.h"
#include "host/base/path.h"
#include "host/base/suggest.h"
#include "host/scene/model.h"
#include "host/scene/value.h"

#include <assert.h>
#include <string.h>

#define NOWHERE ((source_place){"", 0})
#define OUT_OF_MEMORY(error) FAIL_MEMORY(error, "the scene")

/* Revisions follow the clock's nanoseconds, so that two scenes do not share one. */
static void note_edit(scene *all) {
    const uint64_t now = (uint64_t)(rs_seconds() * 1e9);
    all->revision = now > all->revision ? now : all->revision + 1;
}

/* Copies `*text` to `to`, points it there, and returns the place after it. */
static char *keep_text(char *to, const char **text) {
    char *end = stpcpy(to, *text) + 1;
    *text = to;
    return end;
}

static scene_value **find_link(scene_node *node, const char *name) {
    scene_value **link = &node->first;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    return link;
}

/* Every value is set through here. */
static bool store(scene_node *node, scene_value value) {
    scene_value *kept = malloc(sizeof *kept + strlen(value.name) + strlen(value.text) +
                               strlen(value.written) + strlen(value.place.file) + 4);
    if (!kept)
        return false;
    char *texts = keep_text(keep_text((char *)(kept + 1), &value.name), &value.text);
    keep_text(keep_text(texts, &value.written), &value.place.file);
    scene_value **link = find_link(node, value.name);
    value.next = *link ? (*link)->next : NULL;
    free(*link);
    *kept = value;
    *link = kept;
    return true;
}

static void node_free(scene_node *node) {
    for (scene_value *value = node->first, *next; value; value = next) {
        next = value->next;
        free(value);
    }
    model_release(node->model);
    free((void *)node->name);
}

static scene_node *append(scene *all, node_kind kind, span name, source_place place) {
    node_list *list = &all->nodes[kind];
    char *texts = calloc(span_length(name) + strlen(place.file) + 2, 1);
    if (!texts || !ARRAY_RESERVE(list, list->count + 1)) {
        free(texts);
        return NULL;
    }
    keep_text((char *)mempcpy(texts, name.at, span_length(name)) + 1, &place.file);
    assert(list->data);
    list->data[list->count] = (scene_node){kind, texts, list->count, place, NULL, NULL};
    return &list->data[list->count++];
}

static char *lower_case_copy(const char *text) {
    char *copy = strdup(text);
    if (copy)
        text_lower_case(copy);
    return copy;
}

static bool register_name(scene *all, const scene_node *node) {
    char *folded = lower_case_copy(node->name);
    const bool put =
        folded && string_map_put(&all->by_name[node->kind], span_of(folded), (uint32_t)node->index);
    free(folded);
    return put;
}

const scene_node *scene_find(const scene *all, node_kind kind, const char *name) {
    char *folded = lower_case_copy(name);
    uint32_t index;
    const bool found = folded && string_map_get(&all->by_name[kind], span_of(folded), &index);
    free(folded);
    return found ? &all->nodes[kind].data[index] : NULL;
}

/* After nodes have moved in their list. */
static bool renumber(scene *all, node_kind kind, rs_error *error) {
    string_map_free(&all->by_name[kind]);
    bool registered = true;
    for (size_t i = 0; i < all->nodes[kind].count; i++) {
        all->nodes[kind].data[i].index = i;
        registered = registered && register_name(all, &all->nodes[kind].data[i]);
    }
    return registered || OUT_OF_MEMORY(error);
}

static bool note_path(scene *all, const char *path) {
    if (string_map_get(&all->named_once, span_of(path), NULL))
        return true;
    const char *kept = arena_text(&all->memory, path);
    return kept && ARRAY_PUSH(&all->paths_named, kept) && string_map_put(&all->named_once, span_of(path), 0);
}

void scene_free(scene *all) {
    for (size_t kind = 0; kind < NODE_KIND_COUNT; kind++) {
        for (size_t i = 0; i < all->nodes[kind].count; i++)
            node_free(&all->nodes[kind].data[i]);
        ARRAY_FREE(&all->nodes[kind]);
        string_map_free(&all->by_name[kind]);
    }
    ARRAY_FREE(&all->paths_named);
    string_map_free(&all->named_once);
    arena_free(&all->memory);
    *all = (scene){0};
}

static bool copy_node(scene *to, const scene_node *from) {
    scene_node *node = append(to, from->kind, span_of(from->name), from->place);
    bool copied = node && register_name(to, node);
    if (node)
        node->model = model_share(from->model);
    for (const scene_value *value = from->first; copied && value; value = value->next)
        copied = store(node, *value);
    return copied;
}

bool scene_copy(const scene *from, scene *to, rs_error *error) {
    *to = (scene){.layer_count = from->layer_count,
                  .revision = from->revision,
                  .wants_setup = from->wants_setup,
                  .wants_ground = from->wants_ground};
    bool copied = true;
    for (size_t kind = 0; kind < NODE_KIND_COUNT; kind++)
        for (size_t i = 0; copied && i < from->nodes[kind].count; i++)
            copied = copy_node(to, &from->nodes[kind].data[i]);
    for (size_t i = 0; copied && i < from->paths_named.count; i++)
        copied = note_path(to, from->paths_named.data[i]);
    if (!copied)
        scene_free(to);
    return copied || OUT_OF_MEMORY(error);
}

scene_node *scene_append(scene *all, node_kind kind, span name) {
    if (!kind_schemas[kind].named && all->nodes[kind].count)
        return all->nodes[kind].data;
    scene_node *node = append(all, kind, name, NOWHERE);
    return node && register_name(all, node) ? node : NULL;
}

bool node_put(scene_node *node, const char *key, const double number[3]) {
    const scene_key *known = schema_find_key(node->kind, key);
    assert(known);
    const char *text = known->type == VALUE_WORD ? known->words[(size_t)number[0]] : "the model's value";
    return store(node,
                 (scene_value){known, key, text, "", {number[0], number[1], number[2]}, NOWHERE, 0, NULL});
}

bool node_put_word(scene_node *node, const char *key, const char *word) {
    double index[3];
    return value_parse(schema_find_key(node->kind, key), word, index, &NO_ERROR) &&
           node_put(node, key, index);
}

scene_layer scene_begin_layer(scene *all, const char *origin) {
    note_edit(all);
    return (scene_layer){.all = all, .number = ++all->layer_count, .place = {origin, 0}};
}

static bool find_kind(const char *word, node_kind *kind, rs_error *error) {
    for (*kind = 0; *kind < NODE_KIND_COUNT; ++*kind)
        if (span_is(span_of(word), kind_schemas[*kind].name))
            return true;
    suggestion guess = {.typed = word};
    for (size_t i = 0; i < NODE_KIND_COUNT; i++)
        suggestion_offer(&guess, kind_schemas[i].name);
    return FAIL_INPUT(error, "unknown section '%.80s'%s", word, suggestion_hint(&guess));
}

bool layer_open(scene_layer *layer, const char *kind_name, const char *name, rs_error *error) {
    node_kind kind;
    if (!find_kind(kind_name, &kind, error))
        return false;
    if (kind == NODE_MATERIAL && span_is(span_of(name), "none"))
        return FAIL_INPUT(error, "'none' stands for an invisible boundary; give this material another name");
    if (kind_schemas[kind].named && !*name)
        return FAIL_INPUT(error, "[%s] needs a name: [%s %s]", kind_name, kind_name,
                          kind == NODE_KEYFRAME ? "FRAME"
                          : kind == NODE_POSE   ? "OBJECT FRAME"
                                                : "NAME");
    if (!kind_schemas[kind].named && *name)
        return FAIL_INPUT(error, "[%s] takes no name, but has '%.80s'", kind_name, name);
    const scene_node *found = scene_find(layer->all, kind, name);
    layer->node = found ? &layer->all->nodes[kind].data[found->index]
                        : append(layer->all, kind, span_of(name), layer->place);
    return found || (layer->node && register_name(layer->all, layer->node)) || OUT_OF_MEMORY(error);
}

static bool refuse_key(const scene_node *owner, const char *name, rs_error *error) {
    suggestion guess = {.typed = name};
    const char *home = NULL;
    for (node_kind kind = 0; kind < NODE_KIND_COUNT; kind++)
        FOR_KEYS (key, kind) {
            if (!key_is_public(key) || key->is_retired)
                continue;
            if (kind == owner->kind)
                suggestion_offer(&guess, key->name);
            else if (!home && strcmp(key->name, name) == 0)
                home = kind_schemas[kind].name;
        }
    return FAIL_INPUT(error, "unknown key '%s' in " NODE_FORMAT "%s%s%s%s", name, NODE_TITLE(owner),
                      home ? " (it is a key of [" : "", home ? home : "", home ? "])" : "",
                      suggestion_hint(&guess));
}

/* Words get the table's spelling, and a file's paths are made usable from the working directory. */
static bool store_parsed(scene_layer *layer, scene_value value) {
    const value_type type = *value.text && value.key ? value.key->type : VALUE_TEXT;
    if (type == VALUE_WORD)
        value.text = value.written = value.key->words[(size_t)value.number[0]];
    if (!value_is_path(type))
        return store(layer->node, value);
    char *path = layer->place.line ? path_find(layer->place.file, value.text) : strdup(value.text);
    value.text = path;
    const bool stored = path && note_path(layer->all, path) && store(layer->node, value);
    free(path);
    return stored;
}

static bool set_folded(scene_layer *layer, const char *name, const char *text, rs_error *error) {
    scene_node *node = layer->node;
    scene_value value = {
        schema_find_key(node->kind, name), name, text, text, {0}, layer->place, layer->number, NULL};
    const bool is_foreign =
        node->kind == NODE_DEVICE && strncmp(name, FOREIGN_KEY_PREFIX, strlen(FOREIGN_KEY_PREFIX)) == 0;
    if (!is_foreign && !(value.key && key_is_public(value.key)))
        return refuse_key(node, name, error);
    if (value.key && *text && !value_parse(value.key, text, value.number, error))
        return false;
    const scene_value *earlier = *find_link(node, name);
    if (earlier && earlier->layer == value.layer)
        return FAIL_INPUT(error, "repeated key '%s' in " NODE_FORMAT ", which line %zu has set; remove one",
                          name, NODE_TITLE(node), earlier->place.line);
    return (value.key && value.key->is_retired) || store_parsed(layer, value) || OUT_OF_MEMORY(error);
}

bool layer_set(scene_layer *layer, const char *key, const char *text, rs_error *error) {
    if (!layer->node)
        return FAIL_INPUT(error, "key '%s' comes before any [section]", key);
    char *name = lower_case_copy(key);
    const bool set = name ? set_folded(layer, name, text, error) : OUT_OF_MEMORY(error);
    free(name);
    return set;
}

static bool remove_node(scene *all, scene_node *node, rs_error *error) {
    const node_kind kind = node->kind;
    node_list *list = &all->nodes[kind];
    all->wants_setup &= kind != NODE_OBJECT || node->index > 0;
    node_free(node);
    memmove(node, node + 1, (--list->count - node->index) * sizeof *node);
    return renumber(all, kind, error);
}

/* Opens a node in a layer of its own, and tells whether it had to be made. */
static bool open_title(scene *all, const char *title, scene_layer *layer, bool *is_new, rs_error *error) {
    span rest = span_of(title);
    char *kind = span_copy(span_next_word(&rest)), *name = span_copy(span_trim(rest));
    *layer = scene_begin_layer(all, "");
    node_kind found;
    *is_new = kind && name && find_kind(kind, &found, error) && !scene_find(all, found, name);
    const bool opened = kind && name ? layer_open(layer, kind, name, error) : OUT_OF_MEMORY(error);
    free(kind);
    free(name);
    return opened;
}

bool scene_set(scene *all, const char *title, const char *key, const char *text, rs_error *error) {
    scene_layer layer;
    bool is_new;
    if (!open_title(all, title, &layer, &is_new, error))
        return false;
    const bool set = !key || layer_set(&layer, key, text ? text : "", error);
    if (!set && is_new)
        remove_node(all, layer.node, &NO_ERROR);
    return set;
}

bool scene_set_numbers(scene *all, const char *title, const char *key, const double *numbers, size_t count,
                       rs_error *error) {
    if (count > VALUE_MAX_NUMBERS)
        return FAIL_INPUT(error, "%.80s: no key takes %zu numbers", key, count);
    const number_text written = value_format(numbers, count);
    return scene_set(all, title, key, written.text, error);
}

bool scene_remove(scene *all, const char *title, rs_error *error) {
    scene_layer layer;
    bool is_new;
    if (!open_title(all, title, &layer, &is_new, error))
        return false;
    const bool is_missing = is_new && *layer.node->name;
    return remove_node(all, layer.node, error) &&
           (!is_missing || FAIL_INPUT(error, "there is no [%.80s] to remove", title));
}

bool scene_add_model(scene *all, const char *name, model *shown, rs_error *error) {
    scene_layer layer = scene_begin_layer(all, "");
    if (!layer_open(&layer, "object", name, error) || !layer_set(&layer, "shape", "", error) ||
        !layer_set(&layer, "file", "", error))
        return false;
    model *former = layer.node->model;
    layer.node->model = model_share(shown);
    model_release(former);
    return true;
}

bool scene_add_subject(scene *all, const char *path, rs_error *error) {
    if (!scene_set(all, "object model", "file", path, error))
        return false;
    const scene_node subject = *scene_find(all, NODE_OBJECT, "model");
    scene_node *objects = all->nodes[NODE_OBJECT].data;
    memmove(objects + 1, objects, subject.index * sizeof subject);
    objects[0] = subject;
    all->wants_setup = all->wants_ground = true;
    return renumber(all, NODE_OBJECT, error);
}
