/* Finds plugin files and loads their function tables. A library is never unloaded: threads that its own
 * dependencies started may still be running its code. */
#ifndef HOST_LOADER_PLUGIN_H
#define HOST_LOADER_PLUGIN_H

#include "host/base/arena.h"
#include "host/base/array.h"
#include "host/base/error.h"

typedef struct plugin_file {
    const char *name; /* The NAME of raysplit_NAME.so. */
    const char *path;
    bool crashes; /* As plugin_catalog_try() found. */
} plugin_file;

typedef struct plugin_catalog {
    ARRAY(const char *) folders; /* In the order searched. */
    ARRAY(plugin_file) files;    /* The first found of each name. */
    arena memory;
} plugin_catalog;

/* Lists, without loading any, the plugins in `folders`, in RAYSPLIT_PLUGIN_PATH and beside the program or
 * library. plugin_catalog_free() is due even after a failure. */
bool plugin_catalog_read(plugin_catalog *catalog, const char *const *folders, size_t folder_count,
                         rs_error *error);
void plugin_catalog_free(plugin_catalog *catalog);

/* Loads each plugin in a child process first, so that plugin_load() refuses one that would end this process.
 * For those who load them all; call it before any is loaded, while there are no threads. */
void plugin_catalog_try(const plugin_catalog *catalog);

/* Returns NULL if there is none of that name. */
const plugin_file *plugin_catalog_find(const plugin_catalog *catalog, const char *name);

/* Copies the plugin's table, with NULL for entries that are newer than it. Those that rendering needs are
 * checked to be there. The message of a failure starts with the path. */
bool plugin_load(const plugin_file *file, rs_plugin *table, rs_error *error);

#endif
