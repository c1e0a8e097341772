#include "plugins/sdk/device/options.h"

#include "plugins/sdk/base/sized.h"

#include <stddef.h>
#include <stdlib.h>

typedef struct option_spec {
    const char *key;
    size_t offset;
    const char *words[2]; /* For a choice. */
    uint64_t most;        /* For a number. */
} option_spec;

enum {
    FIRST_WORD = 1,
    SECOND_WORD = 2
};

static const option_spec specs[] = {
    /* Both words name the one schedule that the SDK has; see docs/architecture.md. */
    {"schedule", offsetof(rs_options, schedule), {"auto", "queued"}, 0},
    {"pool", offsetof(rs_options, pool), {NULL}, 1u << 26},
    {"sort", offsetof(rs_options, sort), {"true", "false"}, 0},
    {"accelerator", offsetof(rs_options, accelerator), {"auto", "portable"}, 0},
    {"max_allocation", offsetof(rs_options, max_allocation), {NULL}, INT64_MAX},
};

bool rs_refuse_option(const rs_option *option, rs_error *error) {
    return rs_fail(error, RS_ERROR_INPUT, "this device has no option '%s'", option->key);
}

static bool parse_value(const option_spec *spec, const char *text, uint64_t *value, rs_error *error) {
    if (spec->words[0]) {
        *value = strcmp(text, spec->words[0]) == 0   ? FIRST_WORD
                 : strcmp(text, spec->words[1]) == 0 ? SECOND_WORD
                                                     : 0;
        return *value != 0 || rs_fail(error, RS_ERROR_INPUT, "device.%s is '%s', and must be %s or %s",
                                      spec->key, text, spec->words[0], spec->words[1]);
    }
    char *end;
    *value = strtoull(text, &end, 10);
    return (*end == '\0' && *value >= 1 && *value <= spec->most) ||
           rs_fail(error, RS_ERROR_INPUT, "device.%s is '%s', and must be a whole number from 1 to %llu",
                   spec->key, text, (unsigned long long)spec->most);
}

bool rs_options_parse(rs_array given, rs_options *options, rs_option *others, uint64_t *other_count,
                      rs_error *error) {
    *options = (rs_options){0};
    *other_count = 0;
    for (uint64_t i = 0; i < given.count; i++) {
        const rs_option option = RS_READ_ELEMENT(rs_option, given, i);
        const option_spec *spec = specs;
        while (spec < specs + RS_COUNT(specs) && strcmp(spec->key, option.key) != 0)
            spec++;
        if (spec == specs + RS_COUNT(specs))
            others[(*other_count)++] = (rs_option){sizeof(rs_option), option.key, option.value};
        else if (!parse_value(spec, option.value, (uint64_t *)(void *)((char *)options + spec->offset),
                              error))
            return false;
    }
    return true;
}

rs_settings rs_options_apply(const rs_options *options, rs_limits *limits) {
    if (options->max_allocation != 0 && options->max_allocation < limits->max_allocation_bytes)
        limits->max_allocation_bytes = options->max_allocation;
    return (rs_settings){.pool = (uint32_t)options->pool,
                         .sort = options->sort == 0 ? limits->sorts : options->sort == FIRST_WORD,
                         .portable = options->accelerator == SECOND_WORD};
}
