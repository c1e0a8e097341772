/* Puts pages into slots. The one to go is that least recently used; among those last used in one round it is
 * the deepest, so a page outlasts the children that rays have reached through it. */
#include "plugins/sdk/octree/cache.h"

#include "common/threads.h"

#include <stdlib.h>

void rs_cache_note_use(rs_page_cache *cache, const uint32_t *used) {
    for (uint32_t i = 0; i < cache->filled_slots; i++) {
        rs_cache_slot *slot = &cache->slots[i];
        if (!used[i])
            continue;
        slot->last_used = cache->round;
        cache->totals.pages_touched += !cache->touched[slot->page];
        cache->touched[slot->page] = true;
    }
}

static int compare_keys(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* The low half of each key is its slot. */
static void order_for_eviction(rs_page_cache *cache) {
    for (uint32_t i = 0; i < cache->filled_slots; i++) {
        const uint32_t age = min_u(cache->round - cache->slots[i].last_used, 0xffffffu);
        cache->eviction_order[i] = (uint64_t) ~(age << 8 | cache->slots[i].level) << 32 | i;
    }
    qsort(cache->eviction_order, cache->filled_slots, sizeof *cache->eviction_order, compare_keys);
}

static bool change_table(rs_page_cache *cache, uint32_t count, rs_error *error) {
    rs_device *device = cache->device;
    rs_arguments arguments = {.stream = device->stream,
                              .buffers = {cache->table.buffer, cache->table_changes.buffer}};
    arguments.values.block.count = count;
    return device->backend->upload(device->stream, cache->table_changes.buffer, 0, cache->changes,
                                   count * sizeof *cache->changes, error) &&
           rs_launch_kernel(device, RS_KERNEL_octree_map, count, &arguments, error);
}

static bool place_batch(rs_page_cache *cache, rs_error *error) {
    const rs_page_reader *reader = &cache->reader;
    rs_device *device = cache->device;
    if (reader->count > cache->slot_count - cache->filled_slots)
        order_for_eviction(cache);
    uint32_t evicted = 0;
    for (uint32_t i = 0; i < reader->count; i++) {
        const bool is_full = cache->filled_slots == cache->slot_count;
        const uint32_t slot = is_full ? (uint32_t)cache->eviction_order[evicted] : cache->filled_slots++;
        if (is_full) {
            cache->changes[reader->count + evicted][0] = cache->slots[slot].page;
            cache->changes[reader->count + evicted++][1] = 0;
        }
        const void *bytes = reader->bytes + (size_t)i * RS_PAGE_BYTES;
        cache->slots[slot] =
            (rs_cache_slot){reader->pages[i], cache->round, ((const rs_octree_page *)bytes)->level};
        cache->changes[i][0] = reader->pages[i];
        cache->changes[i][1] = slot + 1;
        if (!device->backend->upload(device->stream, cache->buffers[slot / cache->buffer_slots].buffer,
                                     (uint64_t)(slot % cache->buffer_slots) * RS_PAGE_BYTES, bytes,
                                     RS_PAGE_BYTES, error))
            return false;
    }
    cache->totals.evictions += evicted;
    cache->totals.pages_loaded += reader->count;
    return change_table(cache, reader->count + evicted, error);
}

bool rs_cache_install(rs_page_cache *cache, rs_error *error) {
    if (!rs_reader_finish(&cache->reader, error))
        return false;
    const double start = rs_seconds();
    const bool ok = cache->reader.count == 0 ||
                    rs_stream_finish(cache->device, cache->device->stream, place_batch(cache, error), error);
    cache->reader.count = 0;
    cache->round++;
    cache->totals.transfer_seconds += rs_seconds() - start;
    return ok;
}
