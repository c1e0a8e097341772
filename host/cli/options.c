#include "host/cli/options.h"

#include "host/scene/suggest.h"
#include "host/scene/value.h"

#include <stdio.h>
#include <string.h>

#define DEFAULT_DEVICE "cpu"

/* clang-format off */
#define FIELD(kind, field) OPTION_##kind, offsetof(options, field), NULL

const option_schema option_schemas[] = {
    {"--output", "-o", "FILE", FOR_RENDER, FIELD(LIST, outputs),
     "Write a .png or .exr; may be repeated (default: NAME.png)"},
    {"--samples", NULL, "N", FOR_RENDER, OPTION_KEY, 0, "render.samples",
     "Samples for each pixel"},
    {"--size", NULL, "WxH", FOR_RENDER, OPTION_SIZE, 0, NULL,
     "The image's size in pixels"},
    {"--seed", NULL, "N", FOR_RENDER, OPTION_KEY, 0, "render.seed",
     "Choose another pattern of noise"},
    {"--set", NULL, "SECTION.KEY=VALUE", FOR_RENDER | FOR_INFO, OPTION_KEY, 0, NULL,
     "Override a key of the scene; may be repeated"},
    {"--time-limit", NULL, "SECONDS", FOR_RENDER, FIELD(SECONDS, time_limit_seconds),
     "Stop tracing after about this long, with fewer samples"},
    {"--device", NULL, "NAME[:INDEX]", FOR_RENDER, FIELD(TEXT, device),
     "A device, or 'auto' for the fastest (default: " DEFAULT_DEVICE ")"},
    {"--threads", NULL, "N", FOR_RENDER, FIELD(COUNT, threads),
     "Threads to use (default: one for each usable core)"},
    {"--plugin-path", NULL, "DIR", FOR_RENDER | FOR_DEVICES, FIELD(LIST, plugin_folders),
     "Look for plugins here first; may be repeated"},
    {"--stats", NULL, "FILE.json", FOR_RENDER, FIELD(TEXT, stats_path),
     "Write times and counts for each stage"},
    {"--strict", NULL, NULL, FOR_RENDER | FOR_INFO, FIELD(SWITCH, strict),
     "Treat warnings about the input as errors"},
    {"--quiet", "-q", NULL, FOR_RENDER, FIELD(SWITCH, quiet),
     "Print only warnings and errors"},
    {"--json", NULL, NULL, FOR_DEVICES | FOR_INFO, FIELD(SWITCH, json),
     "Answer in JSON"},
    {"--help", "-h", NULL, FOR_ALL, FIELD(SWITCH, help),
     "Show this help"},
    {"--version", NULL, NULL, FOR_ALL, FIELD(SWITCH, version),
     "Show the version"},
};
/* clang-format on */

const size_t option_schema_count = sizeof option_schemas / sizeof *option_schemas;

/* Finds the option that `word` names before any "=". Abbreviations are refused, since each new option would
 * break some of them. */
static const option_schema *find_option(const char *word, unsigned command_bit, rs_error *error) {
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    suggestion guess = {.typed = name};
    for (size_t i = 0; i < option_schema_count; i++) {
        const option_schema *option = &option_schemas[i];
        if (!(option->commands & command_bit))
            continue;
        if (strcmp(option->name, name) == 0 || (option->short_name && strcmp(option->short_name, name) == 0))
            return option;
        suggestion_offer(&guess, option->name);
    }
    error_set(error, RS_ERROR_INPUT, "unknown option '%s'%s", name, suggestion_hint(&guess));
    return NULL;
}

/* Adds "KEY=" and the first `length` bytes of the text, or with no key the text alone. */
static bool add_override(options *parsed, const char *option, const char *key, const char *text,
                         size_t length, rs_error *error) {
    const char *assignment =
        arena_format(&parsed->memory, "%s%s%.*s", key ? key : "", key ? "=" : "", (int)length, text);
    key_override *added = arena_allocate(&parsed->memory, 1, sizeof *added);
    if (!assignment || !added)
        return FAIL_MEMORY(error, "options");
    *added = (key_override){option, assignment, NULL};
    *(parsed->last_override ? &parsed->last_override->next : &parsed->overrides) = added;
    parsed->last_override = added;
    return true;
}

static bool add_size(options *parsed, const char *option, const char *text, rs_error *error) {
    const char *cross = strpbrk(text, "xX");
    if (!cross || cross == text || !cross[1])
        return FAIL_INPUT(error, "%s: '%s' is not a size such as 1920x1080", option, text);
    return add_override(parsed, option, "render.width", text, (size_t)(cross - text), error) &&
           add_override(parsed, option, "render.height", cross + 1, strlen(cross + 1), error);
}

static bool parse_quantity(const option_schema *option, const char *text, double *result, rs_error *error) {
    const scene_key count = {.name = option->name, .type = VALUE_INTEGER, .range = {1, 4096}};
    const scene_key seconds = {.name = option->name, .type = VALUE_NUMBER, .range = {0.001, 1e9}};
    double number[3];
    if (!value_parse(option->kind == OPTION_COUNT ? &count : &seconds, text, number, error))
        return false;
    *result = number[0];
    return true;
}

static bool apply_argument(options *parsed, const option_schema *option, const char *text, rs_error *error) {
    void *field = (char *)parsed + option->offset;
    text_list *list = field;
    switch (option->kind) {
    case OPTION_SWITCH:
        return FAIL_INPUT(error, "%s takes no value", option->name);
    case OPTION_TEXT:
        *(const char **)field = text;
        return true;
    case OPTION_LIST:
        list->items[list->count++] = text;
        return true;
    case OPTION_COUNT:
    case OPTION_SECONDS:
        return parse_quantity(option, text, field, error);
    case OPTION_KEY:
        return add_override(parsed, option->name, option->key, text, strlen(text), error);
    case OPTION_SIZE:
        return add_size(parsed, option->name, text, error);
    }
    return false;
}

/* Reads the option at words[*at], and moves `at` to its last word. */
static bool parse_option(options *parsed, unsigned command_bit, size_t count, char *const *words, size_t *at,
                         rs_error *error) {
    const option_schema *option = find_option(words[*at], command_bit, error);
    if (!option)
        return false;
    const char *equals = strchr(words[*at], '=');
    if (option->kind == OPTION_SWITCH && !equals) {
        *(bool *)((char *)parsed + option->offset) = true;
        return true;
    }
    const char *text = equals ? equals + 1 : ++*at < count ? words[*at] : "";
    if (option->argument && (!*text || (!equals && strncmp(text, "--", 2) == 0)))
        return FAIL_INPUT(error, "%s needs a value: %s %s", option->name, option->name, option->argument);
    return apply_argument(parsed, option, text, error);
}

bool options_parse(options *parsed, unsigned command_bit, size_t count, char *const *words, rs_error *error) {
    *parsed = (options){.device = DEFAULT_DEVICE};
    text_list *lists[] = {&parsed->files, &parsed->outputs, &parsed->plugin_folders};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        lists[i]->items = arena_allocate(&parsed->memory, count, sizeof(const char *));
        if (!lists[i]->items)
            return FAIL_MEMORY(error, "options");
    }
    bool only_files = false;
    for (size_t at = 0; at < count; at++) {
        if (only_files || words[at][0] != '-')
            parsed->files.items[parsed->files.count++] = words[at];
        else if (strcmp(words[at], "--") == 0)
            only_files = true;
        else if (!parse_option(parsed, command_bit, count, words, &at, error))
            return false;
    }
    return true;
}

void options_free(options *parsed) {
    arena_free(&parsed->memory);
}
