#include "host/octree/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *read_exactly(int descriptor, uint64_t offset, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t count = pread(descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count == 0)
            return "the file has been cut off since it was opened";
        if (count < 0 && errno != EINTR)
            return strerror(errno);
        done += count > 0 ? (size_t)count : 0;
    }
    return NULL;
}

const char *write_exactly(int descriptor, uint64_t offset, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            pwrite(descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR)
            return strerror(errno);
        done += count > 0 ? (size_t)count : 0;
    }
    return NULL;
}

int open_nameless(const char *folder, rs_error *error) {
    char *name;
    if (asprintf(&name, "%s/.raysplit-XXXXXX", folder) < 0) {
        (void)FAIL_MEMORY(error, "a file's name");
        return -1;
    }
    const int descriptor = mkostemp(name, O_CLOEXEC);
    if (descriptor < 0)
        error_set(error, RS_ERROR_INPUT, "%s: cannot make a temporary file there: %s", folder,
                  strerror(errno));
    else
        unlink(name);
    free(name);
    return descriptor;
}
