/* Compiled programs on disk, in $XDG_CACHE_HOME/raysplit/opencl. An entry is named by a hash of all that it
 * depends on, carries a checksum, and appears by renaming, so a reader gets a whole one or none. */
#ifndef OPENCL_CACHE_H
#define OPENCL_CACHE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct cache_entry {
    char folder[PATH_MAX - 64]; /* Empty if the user has no home. */
    char path[PATH_MAX];
} cache_entry;

/* `key` ends with NULL. */
void cache_locate(const char *const *key, cache_entry *entry);

/* The bytes, to free; NULL if the entry is missing or damaged. */
unsigned char *cache_read(const cache_entry *entry, size_t *size);

/* Makes the folder, and tells whether an entry could be written to it. If not, errno says why. */
bool cache_prepare(const cache_entry *entry);

/* Also removes entries that nobody has read for a month. After a failure errno says why. */
bool cache_write(const cache_entry *entry, const unsigned char *bytes, size_t size);

#endif
