#include "host/cli/options.h"

#include "host/base/array.h"
#include "host/base/suggest.h"
#include "host/base/system.h"
#include "host/scene/value.h"

#include <stdio.h>
#include <string.h>

static const option_schema universal_options[] = {
    {"--help", NULL, OPTION_SWITCH, .help = "Show this help", .short_name = "-h"},
    {"--version", NULL, OPTION_SWITCH, .help = "Show the version"},
};

const option_schema *option_at(const option_tables *known, size_t index) {
    for (size_t i = 0; i < MAX_OPTION_TABLES && known->tables[i]; i++)
        for (const option_schema *row = known->tables[i]; row->name; row++)
            if (index-- == 0)
                return row;
    return index < COUNT_OF(universal_options) ? &universal_options[index] : NULL;
}

/* Gives the index past the last row if there is none of that name. */
static size_t index_of(const option_tables *known, const char *name) {
    size_t index = 0;
    for (const option_schema *row; (row = option_at(known, index)); index++)
        if (strcmp(row->name, name) == 0 || (row->short_name && strcmp(row->short_name, name) == 0))
            break;
    return index;
}

/* Finds the option that `word` names before any "=". Abbreviations are refused, since each new option would
 * break some of them. */
static bool find_option(const option_tables *known, const char *word, size_t *index, rs_error *error) {
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    *index = index_of(known, name);
    if (option_at(known, *index))
        return true;
    suggestion guess = {.typed = name};
    for (size_t i = 0; i < *index; i++)
        suggestion_offer(&guess, option_at(known, i)->name);
    return FAIL_INPUT(error, "unknown option '%s'%s", name, suggestion_hint(&guess));
}

/* Adds "KEY=" and the first `length` bytes of the text, or with no key the text alone. */
static bool add_override(options *parsed, const char *option, const char *key, const char *text,
                         size_t length, rs_error *error) {
    const char *assignment =
        arena_format(&parsed->memory, "%s%s%.*s", key ? key : "", key ? "=" : "", (int)length, text);
    if (!assignment)
        return FAIL_MEMORY(error, "options");
    ((rs_override *)parsed->overrides.data)[parsed->overrides.count++] = (rs_override){option, assignment};
    return true;
}

static bool add_size(options *parsed, const char *option, const char *text, rs_error *error) {
    const char *cross = strpbrk(text, "xX");
    if (!cross || cross == text || !cross[1])
        return FAIL_INPUT(error, "%s: '%s' is not a size such as 1920x1080", option, text);
    return add_override(parsed, option, "render.width", text, (size_t)(cross - text), error) &&
           add_override(parsed, option, "render.height", cross + 1, strlen(cross + 1), error);
}

/* Numbers and words are read as a scene's are. */
static bool parse_value(const option_schema *option, const char *text, double number[3], rs_error *error) {
    const scene_key key = {.name = option->name,
                           .type = option->kind == OPTION_INTEGER  ? VALUE_INTEGER
                                   : option->kind == OPTION_NUMBER ? VALUE_NUMBER
                                   : option->kind == OPTION_BYTES  ? VALUE_BYTES
                                   : option->words                 ? VALUE_WORD
                                                                   : VALUE_TEXT,
                           .range = option->range,
                           .words = option->words};
    return value_parse(&key, text, number, error);
}

static bool check_argument(options *parsed, const option_schema *option, const char *text, rs_error *error) {
    double number[3];
    if (option->kind == OPTION_KEY)
        return add_override(parsed, option->name, option->key, text, strlen(text), error);
    if (option->kind == OPTION_SIZE)
        return add_size(parsed, option->name, text, error);
    return parse_value(option, text, number, error);
}

/* Each list has room for all of the words. */
static void append(rs_text_list *list, const char *text) {
    ((const char **)list->items)[list->count++] = text;
}

/* Reads the option at words[*at], and moves `at` to its last word. */
static bool parse_option(options *parsed, size_t count, char *const *words, size_t *at, rs_error *error) {
    size_t index;
    if (!find_option(parsed->known, words[*at], &index, error))
        return false;
    const option_schema *option = option_at(parsed->known, index);
    const char *equals = strchr(words[*at], '=');
    const char *text = "true";
    if (!option->argument && equals)
        return FAIL_INPUT(error, "%s takes no value", option->name);
    if (option->argument) {
        text = equals ? equals + 1 : ++*at < count ? words[*at] : "";
        if (!*text || (!equals && strncmp(text, "--", 2) == 0))
            return FAIL_INPUT(error, "%s needs a value: %s %s", option->name, option->name, option->argument);
    }
    rs_text_list *list = &parsed->arguments[index];
    if (!list->items && !(list->items = arena_allocate(&parsed->memory, count, sizeof *list->items)))
        return FAIL_MEMORY(error, "options");
    append(list, text);
    return check_argument(parsed, option, text, error);
}

bool options_parse(options *parsed, const option_tables *known, size_t count, char *const *words,
                   rs_error *error) {
    *parsed = (options){.known = known};
    parsed->files.items = arena_allocate(&parsed->memory, count, sizeof(const char *));
    /* The list past the last row stays empty, and stands for every option that the command lacks. */
    parsed->arguments = arena_allocate(&parsed->memory, index_of(known, "") + 1, sizeof(rs_text_list));
    parsed->overrides =
        (rs_array){arena_allocate(&parsed->memory, count, 2 * sizeof(rs_override)), 0, sizeof(rs_override)};
    if (!parsed->overrides.data || !parsed->files.items || !parsed->arguments)
        return FAIL_MEMORY(error, "options");
    bool only_files = false;
    for (size_t at = 0; at < count; at++) {
        if (only_files || words[at][0] != '-' || !words[at][1])
            append(&parsed->files, words[at]);
        else if (strcmp(words[at], "--") == 0)
            only_files = true;
        else if (!parse_option(parsed, count, words, &at, error))
            return false;
    }
    return true;
}

void options_free(options *parsed) {
    arena_free(&parsed->memory);
}

rs_text_list option_list(const options *given, const char *name) {
    return given->arguments[index_of(given->known, name)];
}

bool option_given(const options *given, const char *name) {
    return option_list(given, name).count > 0;
}

const char *option_text(const options *given, const char *name) {
    const rs_text_list list = option_list(given, name);
    const option_schema *option = option_at(given->known, index_of(given->known, name));
    return list.count ? list.items[list.count - 1] : option ? option->fallback : NULL;
}

double option_number(const options *given, const char *name) {
    const char *text = option_text(given, name);
    double number[3] = {0};
    if (text)
        parse_value(option_at(given->known, index_of(given->known, name)), text, number, &NO_ERROR);
    return number[0];
}

uint32_t option_threads(const options *given) {
    return option_given(given, "--threads") ? (uint32_t)option_number(given, "--threads") : cpu_count();
}
