/* What the scene files and the command line say, layered: sections of checked values, each of which remembers
 * where it was written. Section kinds, names and keys match in any letter case. */
#ifndef HOST_SCENE_SCENE_H
#define HOST_SCENE_SCENE_H

#include "host/base/arena.h"
#include "host/base/array.h"
#include "host/base/error.h"
#include "host/base/string_map.h"
#include "host/scene/schema.h"

/* A line of a file, or with line 0 an option of the command line. An empty `file` is no place. */
typedef struct source_place {
    const char *file;
    size_t line;
} source_place;

typedef struct scene_value {
    const scene_key *key; /* NULL for a foreign key of [device]. */
    const char *name;
    const char *text;    /* Empty for a return to the default. A path is usable from the working directory. */
    const char *written; /* The text before a path was looked for. */
    double number[3];
    source_place place;
    size_t layer; /* Rises with each file or override. */
    struct scene_value *next;
} scene_value;

typedef struct scene_node {
    node_kind kind;
    const char *name; /* Empty if the kind takes none. */
    size_t index;     /* Among the sections of its kind, in order of first appearance. */
    source_place place;
    scene_value *first;
    const scene_value *defaults; /* One for each of scene_keys. */
} scene_node;

/* A section's title in a message: the format, and its arguments. */
#define NODE_FORMAT "[%s%s%.80s]"
#define NODE_TITLE(source) kind_schemas[(source)->kind].name, *(source)->name ? " " : "", (source)->name

typedef ARRAY(scene_node) node_list;

typedef struct scene {
    arena memory;
    size_t layer_count;
    const scene_value *defaults;
    node_list nodes[NODE_KIND_COUNT];    /* A kind without names always has its one section. */
    string_map by_name[NODE_KIND_COUNT]; /* From lower-case names. */
    ARRAY(const char *) paths_named;     /* By any layer, even if a later one replaced the key. */
    /* The first object is a model that came with no scene: scene_compile() adds what the layers leave open.
     */
    bool wants_setup, wants_ground;
    /* Tells whether all devices have a feature. A model's clipping planes and the ranges of its lights are
     * left out for those that lack them, which still render the rest. NULL means that they have every
     * feature. */
    bool (*devices_offer)(const void *devices, const char *feature);
    const void *devices;
} scene;

/* scene_free() is due even after a failure, here or below. */
bool scene_init(scene *all, rs_error *error);
void scene_free(scene *all);

/* Lays a scene file over what was read before. */
bool ini_read_scene(scene *all, const char *path, rs_error *error);

/* Lays "SECTION.KEY=VALUE" over what was read before. Messages name `option` as its place. */
bool ini_read_assignment(scene *all, const char *option, const char *assignment, rs_error *error);

/* Lays one value, taken as it is, over what was read before. `title` is what stands between brackets. */
bool scene_set(scene *all, const char *title, const char *key, const char *text, rs_error *error);

/* Writes the merged layers as one scene file. */
bool ini_write_scene(const scene *all, const char *path, rs_error *error);

/* Fails on what only the finished layers show: an absent type or file, or a key that a type does not take. */
bool scene_check(const scene *all, rs_error *error);

/* The section of a kind that takes no name. */
const scene_node *scene_single(const scene *all, node_kind kind);

/* The section of that name, or NULL. */
const scene_node *scene_find(const scene *all, node_kind kind, const char *name);

/* The section that the text of `reference` names, or NULL and an error. */
const scene_node *scene_resolve(const scene *all, node_kind kind, const scene_value *reference,
                                rs_error *error);

/* A key's value if it was set, else NULL. */
const scene_value *node_given(const scene_node *source, const char *key);

/* A key's value or else its default; NULL if it has neither. */
const scene_value *node_value(const scene_node *source, const char *key);

/* Of keys that exclude each other, gives the one that the latest layer sets, or NULL if none is set. Two in
 * that layer are an error. `keys` ends with NULL. */
bool node_choose(const scene_node *source, const char *const *keys, const scene_value **chosen,
                 rs_error *error);
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The first number, and the text, of a key that has a default. */
double node_number(const scene_node *source, const char *key);
const char *node_text(const scene_node *source, const char *key);

/* Puts "file:line: " before the error's message. */
void error_at_place(rs_error *error, source_place place);

/* Is false, after filling in an input error that starts with the place. */
#define FAIL_AT(error, place, ...) \
    (error_set(error, RS_ERROR_INPUT, __VA_ARGS__), error_at_place(error, place), false)

#endif
