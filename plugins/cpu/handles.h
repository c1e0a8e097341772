/* What the back end's opaque handles are on the CPU, for the back end and its intersector. */
#ifndef CPU_HANDLES_H
#define CPU_HANDLES_H

#include <raysplit/backend.h>

struct rs_context {
    uint32_t threads;
    const struct rs_instructions *instructions;
};

struct rs_buffer {
    unsigned char *bytes;
    uint64_t size;
};

struct rs_stream {
    rs_context *context;
    void *scratch;
};

#endif
