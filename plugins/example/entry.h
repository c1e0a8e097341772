/* The kernels, as the card runs them. */
#ifndef EXAMPLE_ENTRY_H
#define EXAMPLE_ENTRY_H

#include <stdbool.h>
#include <stdint.h>

/* Runs a launch's items. `buffers` has RS_LAUNCH_BUFFERS addresses in the card's memory. */
void example_run_kernel(uint32_t kernel, const void *values, void *const *buffers, uint32_t items);

/* The smallest work group that the kernels can use. A real GPU runs 256 items in one. */
#define EXAMPLE_GROUP_SIZE 16

/* From groups.c: the same for a kernel of RS_GROUP_KERNELS. It fails if threads cannot be started. */
bool example_runs_in_groups(uint32_t kernel);
bool example_run_groups(uint32_t kernel, const void *values, void *const *buffers, uint32_t groups,
                        uint32_t size);

#endif
