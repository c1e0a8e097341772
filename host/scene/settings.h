/* What the scene files and the command line say, layered: sections of checked values, each of which remembers
 * where it was written. Section kinds, names and keys match in any letter case. */
#ifndef HOST_SCENE_SETTINGS_H
#define HOST_SCENE_SETTINGS_H

#include "host/base/array.h"
#include "host/base/error.h"
#include "host/base/string_map.h"
#include "host/scene/arena.h"
#include "host/scene/schema.h"

/* A line of a file, or with line 0 an option of the command line. An empty `file` is no place. */
typedef struct source_place {
    const char *file;
    size_t line;
} source_place;

typedef struct setting {
    const scene_key *key; /* NULL for a foreign key of [device]. */
    const char *name;
    const char *text;    /* Empty for a return to the default. A path is usable from the working directory. */
    const char *written; /* The text before a path was looked for. */
    double number[3];
    source_place place;
    size_t layer; /* Rises with each file or override. */
    struct setting *next;
} setting;

typedef struct section {
    section_kind kind;
    const char *name; /* Empty if the kind takes none. */
    size_t index;     /* Among the sections of its kind, in order of first appearance. */
    source_place place;
    setting *first;
    const setting *defaults; /* One for each of scene_keys. */
} section;

/* A section's title in a message: the format, and its arguments. */
#define SECTION_FORMAT "[%s%s%.80s]"
#define SECTION_TITLE(source) section_schemas[(source)->kind].name, *(source)->name ? " " : "", (source)->name

typedef ARRAY(section) section_list;

typedef struct settings {
    arena memory;
    size_t layer_count;
    const setting *defaults;
    section_list sections[SECTION_KIND_COUNT]; /* A kind without names always has its one section. */
    string_map by_name[SECTION_KIND_COUNT];    /* From lower-case names. */
    ARRAY(const char *) paths_named;           /* By any layer, even if a later one replaced the key. */
    /* The first object is a model that came with no scene: scene_build() adds what the layers leave open. */
    bool wants_setup, wants_ground;
    /* Tells whether all devices have a feature. A model's clipping planes and the ranges of its lights are
     * left out for those that lack them, which still render the rest. NULL means that they have every
     * feature. */
    bool (*devices_offer)(const void *devices, const char *feature);
    const void *devices;
} settings;

/* settings_free() is due even after a failure, here or below. */
bool settings_init(settings *all, rs_error *error);
void settings_free(settings *all);

/* Lays a scene file over what was read before. */
bool settings_read_file(settings *all, const char *path, rs_error *error);

/* Lays "SECTION.KEY=VALUE" over what was read before. Messages name `option` as its place. */
bool settings_override(settings *all, const char *option, const char *assignment, rs_error *error);

/* Lays one value, taken as it is, over what was read before. `title` is what stands between brackets. */
bool settings_put(settings *all, const char *title, const char *key, const char *text, rs_error *error);

/* Writes the merged layers as one scene file. */
bool settings_write(const settings *all, const char *path, rs_error *error);

/* Fails on what only the finished layers show: an absent type or file, or a key that a type does not take. */
bool settings_check(const settings *all, rs_error *error);

/* The section of a kind that takes no name. */
const section *settings_section(const settings *all, section_kind kind);

/* The section of that name, or NULL. */
const section *settings_find(const settings *all, section_kind kind, const char *name);

/* The section that the text of `reference` names, or NULL and an error. */
const section *settings_resolve(const settings *all, section_kind kind, const setting *reference,
                                rs_error *error);

/* A key's value if it was set, else NULL. */
const setting *section_given(const section *source, const char *key);

/* A key's value or else its default; NULL if it has neither. */
const setting *section_value(const section *source, const char *key);

/* Of keys that exclude each other, gives the one that the latest layer sets, or NULL if none is set. Two in
 * that layer are an error. `keys` ends with NULL. */
bool section_choose(const section *source, const char *const *keys, const setting **chosen, rs_error *error);
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The first number, and the text, of a key that has a default. */
double section_number(const section *source, const char *key);
const char *section_text(const section *source, const char *key);

/* Puts "file:line: " before the error's message. */
void error_at_place(rs_error *error, source_place place);

/* Is false, after filling in an input error that starts with the place. */
#define FAIL_AT(error, place, ...) \
    (error_set(error, RS_ERROR_INPUT, __VA_ARGS__), error_at_place(error, place), false)

#endif
