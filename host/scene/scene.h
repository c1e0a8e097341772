/* The one editable scene: typed nodes with named values, each of which remembers where it came from. Scene
 * files, models, the set-up and callers all fill it through these calls. Kinds, names and keys match in any
 * letter case. scene_finish() in host/setup/finish.h turns it into what a device loads. */
#ifndef HOST_SCENE_SCENE_H
#define HOST_SCENE_SCENE_H

#include "host/base/arena.h"
#include "host/base/array.h"
#include "host/base/error.h"
#include "host/base/file.h"
#include "host/base/space.h"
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
    size_t layer; /* Rises with each file or call. Of keys that exclude each other, the latest counts. */
    struct scene_value *next;
} scene_value;

typedef struct scene_node {
    node_kind kind;
    const char *name; /* Empty if the kind takes none. */
    size_t index;     /* Among the nodes of its kind, in order of first appearance. */
    source_place place;
    scene_value *first;
    struct model *model; /* An object's geometry from memory, which serves if it has no shape or file. */
} scene_node;

/* A node's title in a message: the format, and its arguments. */
#define NODE_FORMAT "[%s%s%.80s]"
#define NODE_TITLE(source) kind_schemas[(source)->kind].name, *(source)->name ? " " : "", (source)->name

typedef ARRAY(scene_node) node_list;

/* All zeros is an empty scene. An edit ends the life of pointers to the nodes of the kind that it changes. */
typedef struct scene {
    node_list nodes[NODE_KIND_COUNT];
    string_map by_name[NODE_KIND_COUNT]; /* From lower-case names. */
    size_t layer_count;
    uint64_t revision; /* Changes with each edit. Only a copy shares it. */
    /* The first object is a model that came with no scene, so the set-up adds what the layers leave open. */
    bool wants_setup, wants_ground;
    ARRAY(const char *) paths_named; /* By any layer, even if a later one replaced the key. */
    string_map named_once;
    arena memory;
} scene;

void scene_free(scene *all);

/* `to` must be empty, and stays so after a failure. The two share only their objects' models. */
bool scene_copy(const scene *from, scene *to, rs_error *error);

/* ---- Edits. One that fails leaves the scene as it was. `title` is what stands between a file's brackets,
 * such as "camera" or "material brass", and a node is made when it is first named. ---- */

/* Sets a key from text, as a file would have it but with no quotes or comment. NULL or "" resets the key. */
bool scene_set(scene *all, const char *title, const char *key, const char *text, rs_error *error);
bool scene_set_numbers(scene *all, const char *title, const char *key, const double *numbers, size_t count,
                       rs_error *error);

/* Makes [object NAME] show a model, in place of any shape or file. The scene takes its own share of a model
 * from model_create(). For a mesh from arrays, see scene_add_mesh() in model.h. */
bool scene_add_model(scene *all, const char *name, struct model *shown, rs_error *error);

/* Makes a model's file the first object, [object model], and asks for the set-up, with a ground. */
bool scene_add_subject(scene *all, const char *path, rs_error *error);

/* Removes a node, in time that grows with the number of its kind. One without a name returns to its defaults.
 */
bool scene_remove(scene *all, const char *title, rs_error *error);

/* ---- Edits for readers ---- */

/* Values that are laid over the scene together, as those of one file are. No key may come twice. */
typedef struct scene_layer {
    scene *all;
    size_t number;
    source_place place; /* With a line, paths are relative to the file. The caller keeps it up to date. */
    scene_node *node;   /* The one that is open, or NULL. */
} scene_layer;

scene_layer scene_begin_layer(scene *all, const char *origin);

/* These leave it to the caller to put the place before an error. */
bool layer_open(scene_layer *layer, const char *kind, const char *name, rs_error *error);
bool layer_set(scene_layer *layer, const char *key, const char *text, rs_error *error);

/* For a model's materials, textures and lights, which are known by their index and may share a name. A kind
 * that takes no name gives its one node. NULL when memory runs out. */
scene_node *scene_append(scene *all, node_kind kind, span name);

/* Sets any key of such a node to what a reader has worked out and bounded itself: numbers, the index of a
 * word, or the index of a texture. False when memory runs out. */
bool node_put(scene_node *node, const char *key, const double number[3]);
bool node_put_word(scene_node *node, const char *key, const char *word);

/* ---- Reading (node.c) ---- */

/* Fails on what only the finished layers show: an absent type or file, or a key that a type does not take. */
bool scene_check(const scene *all, rs_error *error);

/* The node of a kind that takes no name; it has no values if none was ever set. */
const scene_node *scene_single(const scene *all, node_kind kind);

/* The node of that name, or NULL. */
const scene_node *scene_find(const scene *all, node_kind kind, const char *name);

/* The node that the text of `reference` names, or NULL and an error. */
const scene_node *scene_resolve(const scene *all, node_kind kind, const scene_value *reference,
                                rs_error *error);

/* A key's value if it was set, else NULL. */
const scene_value *node_given(const scene_node *source, const char *key);

/* A key's value or else its default; NULL if it has neither. */
const scene_value *node_value(const scene_node *source, const char *key);

/* The first number, and the text, of a key that has a default. */
double node_number(const scene_node *source, const char *key);
const char *node_text(const scene_node *source, const char *key);

/* A key's three numbers, likewise. */
vector node_vector(const scene_node *source, const char *key);

/* Among a model's textures, the one that multiplies an input of one of its materials, or RS_NONE. */
uint32_t node_texture(const scene_node *material, const char *input);

/* Whether the value is a file's path, and not the name of a [texture]. */
bool value_names_file(const scene *all, const scene_value *value);

/* Whether the node's `type` takes the key. */
bool node_takes(const scene_node *source, const scene_key *key);

/* Of keys that exclude each other, gives the one that the latest layer sets, or NULL if none is set. Two in
 * that layer are an error. `keys` ends with NULL. */
bool node_choose(const scene_node *source, const char *const *keys, const scene_value **chosen,
                 rs_error *error);
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define WORLD_SOURCES KEYS("color", "image", "preset")
#define CAMERA_SOURCES KEYS("position", "view", "from_file", "poses")

/* Whether neither the key nor one that excludes it is set. */
bool node_is_open(const scene_node *source, const char *key);

/* Whether a value has no effect, since a later layer has changed its node's type or set a key that excludes
 * it. */
bool node_overrides(const scene_node *source, const scene_value *value);

/* What a device assumes for a parameter that it is not sent, and whether these numbers are just that. */
const scene_value *parameter_default(node_kind kind, const char *name);
bool parameter_is_default(node_kind kind, const char *name, const double number[3]);

/* Puts "file:line: " before the error's message, and is false. */
static inline bool error_at_place(rs_error *error, source_place place) {
    return *place.file && error_locate(error, place.file, place.line);
}

/* Is false, after filling in an input error that starts with the place. */
#define FAIL_AT(error, place, ...) \
    (error_set(error, RS_ERROR_INPUT, __VA_ARGS__), error_at_place(error, place), false)

#endif
