/* Clears the first values.block.count words of buffer 0: a queue's counts, or the film.
 * Stores need no clearing, since nothing past their count is read. */
#ifndef KERNEL_STAGES_DATA_INIT_H
#define KERNEL_STAGES_DATA_INIT_H

#include "kernel_src/base/call.h"

RS_DEVICE void kernel_data_init(const RS_PRIVATE rs_call *call, uint32_t item) {
    if (item < call->values.block.count)
        ((RS_GLOBAL uint32_t *)call->buffers[0])[item] = 0;
}

#endif
