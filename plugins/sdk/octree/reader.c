#include "plugins/sdk/octree/reader.h"

#include "common/threads.h"

#include <stddef.h>

/* A thread takes this many pages at a time. */
#define CHUNK_PAGES 8u

static const rs_page_source *source_of(const rs_page_reader *reader, uint32_t page) {
    const rs_page_source *source = reader->sources;
    for (uint32_t count = reader->source_count; count > 1; count -= count / 2)
        source += source[count / 2].first_page <= page ? count / 2 : 0;
    return source;
}

static void read_chunk(void *context, size_t chunk) {
    rs_page_reader *reader = context;
    const size_t end = (chunk + 1) * CHUNK_PAGES < reader->count ? (chunk + 1) * CHUNK_PAGES : reader->count;
    for (size_t next = chunk * CHUNK_PAGES; next < end && !reader->failed;) {
        const rs_page_source *source = source_of(reader, reader->pages[next]);
        uint64_t ids[CHUNK_PAGES];
        void *pages[CHUNK_PAGES];
        uint32_t count = 0;
        for (; next < end && source_of(reader, reader->pages[next]) == source; next++, count++) {
            ids[count] = reader->pages[next] - source->first_page;
            pages[count] = reader->bytes + next * RS_OCTREE_PAGE_BYTES;
        }
        uint64_t bytes = 0;
        rs_error error = {.size = sizeof error};
        if (!source->octree.read_pages(source->octree.context, ids, pages, count, &bytes, &error) &&
            !atomic_exchange(&reader->failed, true))
            reader->error = error;
        reader->bytes_read += bytes;
    }
}

static void *read_batch(void *context) {
    rs_page_reader *reader = context;
    const double start = rs_seconds();
    rs_parallel_for(reader->threads, (reader->count + CHUNK_PAGES - 1) / CHUNK_PAGES, read_chunk, reader);
    reader->seconds += rs_seconds() - start;
    return NULL;
}

void rs_reader_start(rs_page_reader *reader) {
    reader->running = reader->count > 0 && pthread_create(&reader->thread, NULL, read_batch, reader) == 0;
    if (!reader->running)
        read_batch(reader);
}

bool rs_reader_finish(rs_page_reader *reader, rs_error *error) {
    if (reader->running)
        pthread_join(reader->thread, NULL);
    reader->running = false;
    if (!atomic_exchange(&reader->failed, false))
        return true;
    reader->count = 0;
    return error && rs_fail(error, reader->error.kind, "%s", reader->error.message);
}
