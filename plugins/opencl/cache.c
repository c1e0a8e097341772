#include "plugins/opencl/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#define EXTENSION ".program"
#define UNUSED_SECONDS (30 * 24 * 3600)

void cache_locate(const char *const *key, cache_entry *entry) {
    XXH128_hash_t hash = {0, 0};
    for (; *key; key++) {
        const XXH128_hash_t pair[2] = {hash, XXH3_128bits(*key, strlen(*key))};
        hash = XXH3_128bits(pair, sizeof pair);
    }
    /* The XDG specification has a relative path ignored. */
    const char *base = getenv("XDG_CACHE_HOME");
    const bool given = base && base[0] == '/';
    base = given ? base : getenv("HOME");
    if (!base || base[0] != '/' ||
        snprintf(entry->folder, sizeof entry->folder, "%s%s/raysplit/opencl", base, given ? "" : "/.cache") >=
            (int)sizeof entry->folder)
        entry->folder[0] = '\0';
    (void)snprintf(entry->path, sizeof entry->path, "%s/%016" PRIx64 "%016" PRIx64 EXTENSION, entry->folder,
                   hash.high64, hash.low64);
}

/* It covers the entry's name too, so that no entry can pass for another. */
static uint64_t checksum(const cache_entry *entry, const unsigned char *bytes, size_t size) {
    const char *name = strrchr(entry->path, '/');
    return XXH3_64bits_withSeed(bytes, size, XXH3_64bits(name, strlen(name)));
}

unsigned char *cache_read(const cache_entry *entry, size_t *size) {
    FILE *file = entry->folder[0] ? fopen(entry->path, "rbe") : NULL;
    if (!file)
        return NULL;
    struct stat status;
    uint64_t stored;
    unsigned char *bytes = NULL;
    if (fstat(fileno(file), &status) == 0 && status.st_size > (off_t)sizeof stored) {
        *size = (size_t)status.st_size - sizeof stored;
        bytes = malloc(*size);
    }
    if (bytes && fread(&stored, sizeof stored, 1, file) == 1 && fread(bytes, *size, 1, file) == 1 &&
        stored == checksum(entry, bytes, *size)) {
        (void)futimens(fileno(file), NULL);
    } else {
        free(bytes);
        bytes = NULL;
    }
    (void)fclose(file);
    return bytes;
}

bool cache_prepare(const cache_entry *entry) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/", entry->folder);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
    return access(entry->folder, W_OK | X_OK) == 0;
}

static void remove_unused(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *file; (file = readdir(folder));) {
        struct stat status;
        if (strstr(file->d_name, EXTENSION) && fstatat(dirfd(folder), file->d_name, &status, 0) == 0 &&
            status.st_mtime < time(NULL) - UNUSED_SECONDS)
            (void)unlinkat(dirfd(folder), file->d_name, 0);
    }
    (void)closedir(folder);
}

bool cache_write(const cache_entry *entry, const unsigned char *bytes, size_t size) {
    remove_unused(entry->folder);
    char temporary[PATH_MAX + 8];
    (void)snprintf(temporary, sizeof temporary, "%s.XXXXXX", entry->path);
    const int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return false;
    const uint64_t sum = checksum(entry, bytes, size);
    errno = ENOSPC; /* A short write sets none. */
    const bool written =
        write(file, &sum, sizeof sum) == (ssize_t)sizeof sum && write(file, bytes, size) == (ssize_t)size;
    if (close(file) == 0 && written && rename(temporary, entry->path) == 0)
        return true;
    const int cause = errno;
    (void)unlink(temporary);
    errno = cause;
    return false;
}
