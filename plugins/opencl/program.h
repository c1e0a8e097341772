/* Makes a kernel ready: from the cache, or else from the source that the plugin carries. */
#ifndef OPENCL_PROGRAM_H
#define OPENCL_PROGRAM_H

#include "plugins/opencl/handles.h"

/* As in rs_backend. */
bool opencl_load_kernel(rs_context *context, uint32_t kernel, const char *name, uint32_t *max_group_size,
                        rs_error *error);

#endif
