#include "plugins/sdk/device/options.h"

#include "plugins/sdk/base/sized.h"
#include "plugins/sdk/scene/nodes.h"

#include <stdlib.h>

/* A larger pool would overflow the kernels' indices, and gains nothing. */
#define LARGEST_POOL (1u << 26)

#define RS_NODE rs_options
static const rs_parameter_spec specs[] = {RS_DEVICE_OPTIONS{0}};

bool rs_refuse_option(const rs_option *option, rs_error *error) {
    return rs_fail(error, RS_ERROR_INPUT, "this device has no option '%s'", option->key);
}

static bool parse_value(const rs_parameter_spec *spec, const char *text, rs_options *options,
                        rs_error *error) {
    rs_parameter given = {.texture = RS_NONE, .text = spec->words ? text : NULL};
    char *end;
    const double number = (double)strtoull(text, &end, 10);
    if (spec->type == RS_PARAMETER_SWITCH)
        given.value[0] = strcmp(text, "true") == 0 ? 1 : strcmp(text, "false") == 0 ? 0 : -1;
    else
        given.value[0] = *end == '\0' ? number : -1;
    const char *fault = rs_parameter_read(spec, &given, 0, options);
    return !fault || rs_fail(error, RS_ERROR_INPUT, "device.%s is '%s', which %s", spec->name, text, fault);
}

bool rs_options_parse(rs_array given, rs_options *options, rs_option *others, uint64_t *other_count,
                      rs_error *error) {
    rs_parameters_reset(specs, "", options);
    *other_count = 0;
    for (uint64_t i = 0; i < given.count; i++) {
        const rs_option option = RS_READ_ELEMENT(rs_option, given, i);
        const rs_parameter_spec *spec = rs_parameter_find(specs, "", option.key);
        if (!spec)
            others[(*other_count)++] = (rs_option){sizeof(rs_option), option.key, option.value};
        else if (!parse_value(spec, option.value, options, error))
            return false;
    }
    return true;
}

rs_settings rs_options_apply(const rs_options *options, rs_limits *limits) {
    if (options->max_allocation != 0 && options->max_allocation < (double)limits->max_allocation_bytes)
        limits->max_allocation_bytes = (uint64_t)options->max_allocation;
    if (limits->pool > LARGEST_POOL)
        limits->pool = LARGEST_POOL;
    return (rs_settings){.pool = options->pool < LARGEST_POOL ? options->pool : LARGEST_POOL,
                         .sort = options->sort == RS_NONE ? limits->sorts : options->sort != 0,
                         .accelerator = (rs_accelerator_choice)options->accelerator};
}
