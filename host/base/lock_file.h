/* Keeps two processes from working on one file. A file that is replaced by renaming cannot hold a lock
 * itself, so the lock is on a hidden file beside it. That is removed at the end, and is harmless if a kill
 * leaves it. */
#ifndef HOST_BASE_LOCK_FILE_H
#define HOST_BASE_LOCK_FILE_H

#include "host/base/error.h"

/* All zeros is one that is not held. */
typedef struct lock_file {
    char *path;
    int descriptor;
} lock_file;

/* Fails at once if another process holds the lock of `guarded_path`, however it spelt that. On a file system
 * without locks it succeeds. */
bool lock_file_take(const char *guarded_path, lock_file *lock, rs_error *error);

void lock_file_release(lock_file *lock);

#endif
