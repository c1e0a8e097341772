/* The command line's options. Each command has tables of them, which drive parsing, --help, shell completion
 * and the manual page; a test holds docs/command-line.md to the same tables. */
#ifndef HOST_CLI_OPTIONS_H
#define HOST_CLI_OPTIONS_H

#include "host/base/arena.h"
#include "host/base/error.h"
#include "host/scene/schema.h"

#include <raysplit/raysplit.h>

typedef enum option_kind {
    OPTION_SWITCH,
    OPTION_TEXT,    /* One of `words`, if there are any. */
    OPTION_INTEGER, /* These three are checked against `range`. */
    OPTION_NUMBER,
    OPTION_BYTES,
    OPTION_KEY, /* Sets the scene key that `key` gives; with none, the argument names one. */
    OPTION_SIZE /* Sets the image's width and height. */
} option_kind;

/* A table of these ends with {0}. */
typedef struct option_schema {
    const char *name;
    /* NULL for a switch. The shell completes one that starts with FILE or DIR as such. */
    const char *argument;
    option_kind kind;
    const char *help;
    const char *short_name;
    const char *fallback; /* The default, as it would be typed. */
    value_range range;
    const char *key;
    const char *const *words; /* Ends with NULL. */
} option_schema;

#define DEFAULT_DEVICE "cpu"

/* Rows that several commands share. */
/* clang-format off */
#define THREADS_OPTION \
    {"--threads", "N", OPTION_INTEGER, .help = "Threads to use (default: one for each usable core)", .range = {1, 4096}}
#define DEVICE_OPTION \
    {"--device", "NAME[:INDEX]", OPTION_TEXT, .help = "A device, or 'auto' for the fastest", .fallback = DEFAULT_DEVICE}
#define PLUGIN_PATH_OPTION \
    {"--plugin-path", "DIR", OPTION_TEXT, .help = "Look for plugins here first; may be repeated"}
#define ALLOW_PATH_OPTION \
    {"--allow-path", "DIR", OPTION_TEXT, .help = "Let models name files under this folder; may be repeated"}
#define STRICT_OPTION {"--strict", NULL, OPTION_SWITCH, .help = "Treat warnings about the input as errors"}
#define QUIET_OPTION {"--quiet", NULL, OPTION_SWITCH, .help = "Print only warnings and errors", .short_name = "-q"}
#define JSON_OPTION {"--json", NULL, OPTION_SWITCH, .help = "Answer in JSON"}
#define OUTPUT_OPTION(argument, text) {"--output", argument, OPTION_TEXT, .help = (text), .short_name = "-o"}
/* clang-format on */

enum {
    MAX_OPTION_TABLES = 4
};

/* A command's tables; those it does not need are NULL. */
typedef struct option_tables {
    const option_schema *tables[MAX_OPTION_TABLES];
} option_tables;

/* The rows of all tables in turn, then --help and --version, then NULL. */
const option_schema *option_at(const option_tables *known, size_t index);

typedef struct options {
    rs_text_list files;
    rs_array overrides; /* Of rs_override, for the options that set scene keys. */
    const option_tables *known;
    rs_text_list *arguments; /* For each row, what it was given. */
    arena memory;
} options;

/* Reads the words after the command. options_free() is due even on failure. */
bool options_parse(options *parsed, const option_tables *known, size_t count, char *const *words,
                   rs_error *error);
void options_free(options *parsed);

/* These take an option's long name. One that the command does not have counts as not given. */

/* Every argument, in order. */
rs_text_list option_list(const options *given, const char *name);
bool option_given(const options *given, const char *name);

/* The last argument, or else the default, or else NULL or 0. */
const char *option_text(const options *given, const char *name);
double option_number(const options *given, const char *name);

/* --threads, or else the cores that the process may use. */
uint32_t option_threads(const options *given);

#endif
