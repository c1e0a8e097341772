/* Functions of a library that is loaded only when a file needs it. */
#ifndef HOST_BASE_LIBRARY_H
#define HOST_BASE_LIBRARY_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

/* For an X macro that lists the functions: declares a member that points to one. */
#define LIBRARY_MEMBER(name) __typeof__(name) *(name);

/* Sets the function pointer at `function_address`. False if the library lacks the name. */
static inline bool library_find(void *handle, const char *name, void *function_address) {
    void *symbol = dlsym(handle, name);
    memcpy(function_address, (void *)&symbol, sizeof symbol);
    return symbol != NULL;
}

#endif
