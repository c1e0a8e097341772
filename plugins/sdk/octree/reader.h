/* Reads a batch of pages from the host into host memory, on threads of its own, while the queues trace. */
#ifndef SDK_OCTREE_READER_H
#define SDK_OCTREE_READER_H

#include <raysplit/backend.h>

#include <pthread.h>
#include <stdatomic.h>

typedef struct rs_page_source {
    rs_octree octree;
    uint32_t first_page; /* Among the scene's. */
} rs_page_source;

typedef struct rs_page_reader {
    rs_page_source *sources;
    uint32_t source_count;
    uint32_t threads;
    /* The batch: up to `capacity` of the scene's page numbers, and room for their bytes. */
    uint32_t count, capacity;
    uint32_t *pages;
    unsigned char *bytes;

    pthread_t thread;
    bool running;
    atomic_bool failed;
    rs_error error;
    /* Totals. */
    atomic_uint_least64_t bytes_read;
    double seconds;
} rs_page_reader;

/* Starts on the batch, which must then be left alone. */
void rs_reader_start(rs_page_reader *reader);

/* Returns when the batch is in memory. Without an `error` it only waits. */
bool rs_reader_finish(rs_page_reader *reader, rs_error *error);

#endif
