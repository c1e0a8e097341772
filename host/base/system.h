/* Processors and libraries. */
#ifndef HOST_BASE_SYSTEM_H
#define HOST_BASE_SYSTEM_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How many processors this process's affinity lets it use; at least 1. */
uint32_t cpu_count(void);

/* Calls work(context, i) once for each i below `count`, on up to `threads` threads, the caller's among them.
 * If threads cannot be started, fewer do the work. */
void parallel_for(uint32_t threads, size_t count, void (*work)(void *context, size_t index), void *context);

/* Sets the function pointer at `function_address` from a library that dlopen() gave; false if it has none. */
bool library_function(void *library, const char *name, void *function_address);

/* The folder, with its last slash, that holds libraysplit, or the program if this code is part of that. */
bool own_folder(char folder[PATH_MAX]);

#endif
