/* The command line's options. One table drives parsing and --help; a test holds docs/command-line.md to it.
 */
#ifndef HOST_CLI_OPTIONS_H
#define HOST_CLI_OPTIONS_H

#include "host/base/error.h"
#include "host/scene/arena.h"

/* Bits that say which commands take an option. */
enum {
    FOR_RENDER = 1,
    FOR_DEVICES = 2,
    FOR_INFO = 4,
    FOR_ALL = FOR_RENDER | FOR_DEVICES | FOR_INFO
};

typedef struct text_list {
    const char **items;
    size_t count;
} text_list;

/* An option that sets a scene key. */
typedef struct key_override {
    const char *option;
    const char *assignment; /* SECTION.KEY=VALUE */
    struct key_override *next;
} key_override;

typedef struct options {
    text_list files, outputs, plugin_folders;
    key_override *overrides, *last_override;
    const char *device;
    const char *stats_path;
    double threads;            /* 0 for every core that the process may use */
    double time_limit_seconds; /* 0 for none */
    bool strict, quiet, json, help, version;
    arena memory;
} options;

typedef enum option_kind {
    OPTION_SWITCH, /* Sets a bool of `options`. */
    OPTION_TEXT,
    OPTION_LIST,
    OPTION_COUNT,
    OPTION_SECONDS,
    OPTION_KEY, /* Sets the scene key that `key` gives; with none, the argument names one. */
    OPTION_SIZE
} option_kind;

typedef struct option_schema {
    const char *name;
    const char *short_name;
    const char *argument; /* For --help; NULL if it takes none. */
    unsigned commands;
    option_kind kind;
    size_t offset; /* Into `options`. */
    const char *key;
    const char *help;
} option_schema;

extern const option_schema option_schemas[];
extern const size_t option_schema_count;

/* Reads the words after the command, which is one of the bits above. options_free() is due even on failure.
 */
bool options_parse(options *parsed, unsigned command_bit, size_t count, char *const *words, rs_error *error);
void options_free(options *parsed);

#endif
