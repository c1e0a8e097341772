/* What the readers share. Each is a small program around one C++ library, and host/base/readers.h runs it. */
#ifndef READERS_READER_H
#define READERS_READER_H

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

/* The host quotes the last line that a reader prints. */
__attribute__((noreturn)) static inline void fail(const char *cause) {
    fprintf(stderr, "\n%s\n", cause);
    _Exit(1);
}

static inline void put(const void *values, size_t size, size_t count) {
    if (count && fwrite(values, size, count, stdout) != count)
        fail("its result cannot be written; if the disk is full, set TMPDIR");
}

static inline int finish(void) {
    if (fflush(stdout) != 0)
        fail("its result cannot be written; if the disk is full, set TMPDIR");
    return 0;
}

#define PAST_MEMORY_LIMIT "it is damaged, or unpacks to more than the limit of 1 GiB and 1,000 times its size"

/* The libraries allocate whatever a count in the file asks for, so a damaged one could fill all memory. */
static inline void limit_memory(const char *path) {
    struct stat status;
    struct rlimit data, no_core = {0, 0};
    if (stat(path, &status) != 0 || getrlimit(RLIMIT_DATA, &data) != 0)
        fail("it cannot be opened");
    const rlim_t most = ((rlim_t)1 << 30) + 1000 * (rlim_t)status.st_size;
    data.rlim_cur = most < data.rlim_cur ? most : data.rlim_cur;
    setrlimit(RLIMIT_DATA, &data);
    setrlimit(RLIMIT_CORE, &no_core);
}

#endif
