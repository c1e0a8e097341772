/* Sizes the cache, makes it, and fills it from the roots. */
#include "plugins/sdk/octree/cache.h"

#include "plugins/sdk/base/blob.h"
#include "plugins/sdk/base/sized.h"

#include <stdlib.h>

/* A waiting ray needs one page to advance, but with less than a way down from the root it would wait at each
 * step. */
#define LEAST_SLOTS 16u
/* A round replaces at most this share of the cache, and this many pages. */
#define BATCHES_PER_CACHE 4u
#define MOST_BATCH_PAGES 512u
/* At first, octrees of up to this many pages are read whole, and of others one batch. */
#define SMALL_SCENE_PAGES 2048u

static const char what[] = "the octree cache";

static bool read_sources(rs_page_cache *cache, rs_array octrees, rs_error *error) {
    rs_page_reader *reader = &cache->reader;
    free(reader->sources);
    reader->sources = rs_allocate(octrees.count, sizeof *reader->sources, what, error);
    if (!reader->sources)
        return false;
    uint32_t pages = 0;
    for (reader->source_count = 0; reader->source_count < octrees.count; reader->source_count++) {
        rs_page_source *source = &reader->sources[reader->source_count];
        *source = (rs_page_source){RS_READ_ELEMENT(rs_octree, octrees, reader->source_count), pages};
        pages += (uint32_t)source->octree.page_count;
    }
    if (cache->page_count != 0 && cache->page_count != pages)
        return rs_fail(error, RS_ERROR_INPUT, "the scene's octrees have changed, but are not marked so");
    cache->page_count = pages;
    return true;
}

static bool choose_size(rs_page_cache *cache, uint64_t asked_bytes, rs_error *error) {
    const rs_device *device = cache->device;
    const uint64_t least = min_u(LEAST_SLOTS, cache->page_count);
    const uint64_t in_one_buffer = device->limits.max_allocation_bytes / RS_PAGE_BYTES;
    uint64_t slots = (asked_bytes != 0 ? asked_bytes : rs_memory_available(device) / 4) / RS_PAGE_BYTES;
    if (slots < least && asked_bytes != 0)
        return rs_fail(
            error, RS_ERROR_INPUT,
            "an octree cache of %llu bytes is too small; the smallest that works is octree.cache = %lluK",
            (unsigned long long)asked_bytes, (unsigned long long)least * RS_PAGE_BYTES / 1024);
    slots = slots < least ? least : slots < cache->page_count ? slots : cache->page_count;
    if (slots / RS_CACHE_BUFFERS >= in_one_buffer && in_one_buffer * RS_CACHE_BUFFERS >= least) {
        if (asked_bytes != 0 && slots > in_one_buffer * RS_CACHE_BUFFERS)
            rs_device_log(device, RS_LOG_NOTE,
                          "the octree cache is cut to %d of the device's largest allocations",
                          RS_CACHE_BUFFERS);
        slots = in_one_buffer * RS_CACHE_BUFFERS;
    }
    cache->slot_count = (uint32_t)slots;
    cache->buffer_slots =
        slots <= in_one_buffer ? cache->slot_count : (cache->slot_count - 1) / RS_CACHE_BUFFERS + 1;
    cache->reader.capacity = min_u(
        cache->slot_count == cache->page_count ? cache->slot_count : cache->slot_count / BATCHES_PER_CACHE,
        MOST_BATCH_PAGES);
    return true;
}

static bool allocate_on_host(rs_page_cache *cache, rs_error *error) {
    rs_page_reader *reader = &cache->reader;
    cache->slots = rs_allocate(cache->slot_count, sizeof *cache->slots, what, error);
    cache->eviction_order = rs_allocate(cache->slot_count, sizeof *cache->eviction_order, what, error);
    cache->touched = rs_allocate(cache->page_count, sizeof *cache->touched, what, error);
    cache->demand = rs_allocate(cache->page_count, sizeof *cache->demand, what, error);
    cache->wanted = rs_allocate(cache->page_count, sizeof *cache->wanted, what, error);
    cache->changes = rs_allocate(reader->capacity, 2 * sizeof *cache->changes, what, error);
    reader->pages = rs_allocate(reader->capacity, sizeof *reader->pages, what, error);
    reader->bytes = rs_allocate(reader->capacity, RS_PAGE_BYTES, what, error);
    return cache->slots && cache->eviction_order && cache->touched && cache->demand && cache->wanted &&
           cache->changes && reader->pages && reader->bytes;
}

static bool allocate_on_device(rs_page_cache *cache, rs_error *error) {
    rs_device *device = cache->device;
    for (uint32_t first = 0; first < cache->slot_count; first += cache->buffer_slots)
        if (!rs_memory_reserve(
                device, &cache->buffers[first / cache->buffer_slots],
                (uint64_t)min_u(cache->buffer_slots, cache->slot_count - first) * RS_PAGE_BYTES, what, error))
            return false;
    const uint64_t table_bytes = cache->page_count * sizeof(uint32_t);
    const bool ok = rs_memory_reserve(device, &cache->table_changes,
                                      2 * sizeof *cache->changes * cache->reader.capacity, what, error) &&
                    rs_memory_reserve(device, &cache->table, table_bytes, "the page table", error) &&
                    rs_launch_clear(device, device->stream, &cache->table, table_bytes, error);
    return rs_stream_finish(device, device->stream, ok, error);
}

/* Takes each octree's first page, then each one's second, and so on: hosts number pages breadth first. */
static bool fill_from_roots(rs_page_cache *cache, rs_error *error) {
    rs_page_reader *reader = &cache->reader;
    uint32_t left = min_u(cache->slot_count,
                          cache->page_count <= SMALL_SCENE_PAGES ? SMALL_SCENE_PAGES : MOST_BATCH_PAGES);
    for (uint32_t page = 0; left > 0; page++)
        for (const rs_page_source *source = reader->sources;
             source < reader->sources + reader->source_count && left > 0; source++) {
            if (page >= source->octree.page_count)
                continue;
            reader->pages[reader->count++] = source->first_page + page;
            if (--left > 0 && reader->count < reader->capacity)
                continue;
            rs_reader_start(reader);
            if (!rs_cache_install(cache, error))
                return false;
        }
    return true;
}

bool rs_cache_attach(rs_device *device, rs_array octrees, uint64_t bytes, rs_page_cache **cache,
                     rs_error *error) {
    if (*cache)
        return read_sources(*cache, octrees, error);
    rs_page_cache *made = *cache = rs_allocate(1, sizeof *made, what, error);
    if (!made)
        return false;
    made->device = device;
    made->reader.threads = device->threads;
    return read_sources(made, octrees, error) && choose_size(made, bytes, error) &&
           allocate_on_host(made, error) && allocate_on_device(made, error) && fill_from_roots(made, error);
}

void rs_cache_destroy(rs_page_cache *cache) {
    if (!cache)
        return;
    for (int i = 0; i < RS_CACHE_BUFFERS; i++)
        rs_memory_release(cache->device, &cache->buffers[i]);
    rs_memory_release(cache->device, &cache->table);
    rs_memory_release(cache->device, &cache->table_changes);
    void *all[] = {
        cache->slots,   cache->eviction_order, cache->touched,      cache->demand,         cache->wanted,
        cache->changes, cache->reader.pages,   cache->reader.bytes, cache->reader.sources, cache};
    for (size_t i = 0; i < RS_COUNT(all); i++)
        free(all[i]);
}

bool rs_cache_holds_all(const rs_page_cache *cache) {
    return cache->filled_slots == cache->page_count;
}
