/* Files that several threads use at once, each at its own offset. */
#ifndef HOST_OCTREE_DESCRIPTOR_H
#define HOST_OCTREE_DESCRIPTOR_H

#include "host/base/error.h"

#include <stddef.h>

/* These return the cause of a failure, or NULL. */
const char *read_exactly(int descriptor, uint64_t offset, void *bytes, size_t size);
const char *write_exactly(int descriptor, uint64_t offset, const void *bytes, size_t size);

/* Opens a file in `folder` that has no name, so that it goes with the process however that ends. Negative
 * after a failure. */
int open_nameless(const char *folder, rs_error *error);

#endif
