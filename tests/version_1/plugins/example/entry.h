/* The kernels, as the card runs them. */
#ifndef EXAMPLE_ENTRY_H
#define EXAMPLE_ENTRY_H

#include <stdint.h>

/* Runs a launch's items. `buffers` has RS_LAUNCH_BUFFERS addresses in the card's memory. */
void example_run_kernel(uint32_t kernel, const void *values, void *const *buffers, uint32_t items);

#endif
