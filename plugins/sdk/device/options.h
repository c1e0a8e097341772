/* The [device] options that mean the same on every back end. */
#ifndef SDK_DEVICE_OPTIONS_H
#define SDK_DEVICE_OPTIONS_H

#include "plugins/sdk/device/device.h"

/* What RS_DEVICE_OPTIONS in common/parameters.h fills in. */
typedef struct rs_options {
    double max_allocation;
    uint32_t pool, sort, accelerator;
} rs_options;

/* Copies those that the SDK does not know to `others`. */
bool rs_options_parse(rs_array given, rs_options *options, rs_option *others, uint64_t *other_count,
                      rs_error *error);

/* Fills the gaps from the back end's limits, and lowers those as asked. */
rs_settings rs_options_apply(const rs_options *options, rs_limits *limits);

#endif
