/* Reads and checks a scene's nodes. */
#include "host/base/path.h"
#include "host/base/suggest.h"
#include "host/scene/scene.h"
#include "host/scene/value.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

enum {
    MOST_KEYS = 96 /* Of one kind. */
};

/* The table's defaults, parsed once and then constant, and a node with no values of each kind. */
static struct {
    scene_value values[NODE_KIND_COUNT][MOST_KEYS];
    scene_node nodes[NODE_KIND_COUNT];
} defaults;

static void parse_defaults(void) {
    const source_place place = {"defaults", 0};
    for (node_kind kind = 0; kind < NODE_KIND_COUNT; kind++) {
        assert(kind_schemas[kind].key_count <= MOST_KEYS);
        defaults.nodes[kind] = (scene_node){.kind = kind, .name = "", .place = place};
        scene_value *value = defaults.values[kind];
        FOR_KEYS (key, kind) {
            scene_key unbounded = *key;
            unbounded.range = (value_range){-INFINITY, INFINITY};
            *value = (scene_value){.key = key, .name = key->name, .text = key->fallback, .place = place};
            if (!key->fallback || !value_parse(&unbounded, key->fallback, value->number, &NO_ERROR))
                value->text = NULL;
            value++;
        }
    }
}

static void need_defaults(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, parse_defaults);
}

static const scene_value *default_of(node_kind kind, const scene_key *key) {
    assert(key);
    need_defaults();
    const scene_value *value = &defaults.values[kind][key - kind_schemas[kind].keys];
    return value->text ? value : NULL;
}

const scene_value *parameter_default(node_kind kind, const char *name) {
    const scene_value *usual = default_of(kind, schema_find_parameter(kind, name));
    assert(usual);
    return usual;
}

bool parameter_is_default(node_kind kind, const char *name, const double number[3]) {
    const double *usual = parameter_default(kind, name)->number;
    return number[0] == usual[0] && number[1] == usual[1] && number[2] == usual[2];
}

const scene_node *scene_single(const scene *all, node_kind kind) {
    assert(!kind_schemas[kind].named);
    need_defaults();
    return all->nodes[kind].count ? all->nodes[kind].data : &defaults.nodes[kind];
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

const scene_value *node_given(const scene_node *source, const char *key) {
    for (const scene_value *value = source->first; value; value = value->next)
        if (strcmp(value->name, key) == 0)
            return *value->text ? value : NULL;
    return NULL;
}

const scene_value *node_value(const scene_node *source, const char *key) {
    const scene_value *given = node_given(source, key);
    return given ? given : default_of(source->kind, schema_find_key(source->kind, key));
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

vector node_vector(const scene_node *source, const char *key) {
    const scene_value *value = node_value(source, key);
    assert(value);
    return vector_of(value->number);
}

uint32_t node_texture(const scene_node *material, const char *input) {
    for (const scene_value *value = material->first; value; value = value->next)
        if (value_is_texture(value->key->type) && strcmp(value->key->parameter, input) == 0)
            return (uint32_t)value->number[0];
    return RS_NONE;
}

bool value_names_file(const scene *all, const scene_value *value) {
    return value->key && value_is_path(value->key->type) &&
           !(value_is_texture(value->key->type) && scene_find(all, NODE_TEXTURE, value->written));
}

/* No type's name is part of another's. */
bool node_takes(const scene_node *source, const scene_key *key) {
    return !key->only_for || !schema_find_key(source->kind, "type") ||
           strstr(key->only_for, node_text(source, "type"));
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

static bool is_for_absent_sky(const scene_node *source, const scene_value *value) {
    if (source->kind != NODE_WORLD ||
        !(strncmp(value->name, "sun_", strlen("sun_")) == 0 || strcmp(value->name, "haze") == 0 ||
          strcmp(value->name, "ground_color") == 0))
        return false;
    const scene_value *chosen;
    node_choose(source, WORLD_SOURCES, &chosen, &NO_ERROR);
    return !chosen || chosen->key->type != VALUE_WORD || strcmp(chosen->text, "sky") != 0;
}

/* Whether a key that excludes this one is set, in the latest layer of them. */
static bool has_rival(const scene_node *source, const char *name) {
    const char *const *const rivals[] = {WORLD_SOURCES,
                                         CAMERA_SOURCES,
                                         KEYS("fov", "fx"),
                                         KEYS("fov", "fy"),
                                         KEYS("direction", "look_at"),
                                         KEYS("matrix", "scale"),
                                         KEYS("matrix", "rotate"),
                                         KEYS("matrix", "translate")};
    for (size_t i = 0; i < COUNT_OF(rivals); i++)
        for (const char *const *key = rivals[i]; *key; key++) {
            const scene_value *chosen;
            if (strcmp(*key, name) == 0 && node_choose(source, rivals[i], &chosen, &NO_ERROR) && chosen &&
                strcmp(chosen->name, name) != 0)
                return true;
        }
    return false;
}

bool node_is_open(const scene_node *source, const char *key) {
    return !node_given(source, key) && !has_rival(source, key);
}

bool node_overrides(const scene_node *source, const scene_value *value) {
    return has_rival(source, value->name) || !node_takes(source, value->key) ||
           is_for_absent_sky(source, value);
}

/* A key of the sky with another world is a mistake, unless a later layer has replaced the sky. */
static bool check_sky_key(const scene_node *world, const scene_value *value, rs_error *error) {
    const scene_value *chosen;
    return node_choose(world, WORLD_SOURCES, &chosen, error) &&
           ((chosen && value->layer < chosen->layer) ||
            FAIL_AT(error, value->place, "'%s' is for the sky; add 'preset = sky'", value->name));
}

static bool check_path(const scene *all, const scene_value *value, rs_error *error) {
    if (!value_names_file(all, value) || path_is_file(value->text))
        return true;
    if (!value_is_texture(value->key->type) || *path_extension(value->written))
        return FAIL_AT(error, value->place, "%s: no such file", value->text);
    const scene_value name = {.text = value->written, .place = value->place};
    return scene_resolve(all, NODE_TEXTURE, &name, error);
}

/* A later layer may change a section's type; the keys of the earlier type then lapse. */
static bool check_value(const scene *all, const scene_node *owner, const scene_value *value,
                        rs_error *error) {
    if (!node_takes(owner, value->key)) {
        const scene_value *type = node_value(owner, "type");
        return value->layer < type->layer ||
               FAIL_AT(error, value->place, "'%s' is for type %s, and " NODE_FORMAT " has type %s",
                       value->name, value->key->only_for, NODE_TITLE(owner), type->text);
    }
    if (is_for_absent_sky(owner, value))
        return check_sky_key(owner, value, error);
    return check_path(all, value, error);
}

static bool check_node(const scene *all, const scene_node *source, rs_error *error) {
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
            if (!check_node(all, &all->nodes[kind].data[i], error))
                return false;
    return true;
}
