#include "host/base/lock_file.h"

#include "host/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

/* A hash stands for the name, which may already be as long as names can be. */
static char *lock_path(const char *guarded_path) {
    char *real = path_canonical(guarded_path), name[64];
    if (!real)
        return NULL;
    snprintf(name, sizeof name, ".raysplit-%016" PRIx64 ".lock",
             XXH3_64bits(path_name(real), strlen(path_name(real))));
    char *path = path_beside(real, name);
    free(real);
    return path;
}

/* The last holder may have removed the file between our opening and our locking it. */
static bool is_still_there(const char *path, int descriptor) {
    struct stat named, held;
    return fstat(descriptor, &held) == 0 && stat(path, &named) == 0 && named.st_ino == held.st_ino;
}

/* Gives a descriptor, or -1 and errno. */
static int open_locked(const char *path) {
    for (int attempt = 0; attempt < 100; attempt++) {
        int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (descriptor < 0 && errno == EACCES) /* Another user made it. */
            descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
        if (descriptor < 0)
            return -1;
        const bool is_taken = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        if (!is_taken && is_still_there(path, descriptor))
            return descriptor;
        close(descriptor);
        if (is_taken)
            break;
    }
    errno = EWOULDBLOCK;
    return -1;
}

bool lock_file_take(const char *guarded_path, lock_file *lock, rs_error *error) {
    *lock = (lock_file){0};
    if (path_is_device_or_pipe(guarded_path))
        return true;
    char *path = lock_path(guarded_path);
    if (!path)
        return FAIL_MEMORY(error, "a file's name");
    const int descriptor = open_locked(path), cause = errno;
    if (descriptor >= 0) {
        *lock = (lock_file){path, descriptor};
        return true;
    }
    free(path);
    return cause == EWOULDBLOCK
               ? FAIL_INPUT(error, "%s: another render is using it; wait for that, or name another file",
                            guarded_path)
               : FAIL_INPUT(error, "%s: cannot lock: %s", guarded_path, strerror(cause));
}

void lock_file_release(lock_file *lock) {
    if (!lock->path)
        return;
    unlink(lock->path);
    close(lock->descriptor);
    free(lock->path);
    *lock = (lock_file){0};
}
