/* Chooses the pages to read next: those that most rays wait for, so that one read serves many. Rays that want
 * a lonely page go on waiting, until others join them or the work runs out. */
#include "plugins/sdk/octree/cache.h"

/* Beyond this, pages count as wanted alike. */
#define MOST_DEMAND 1023u

void rs_cache_note_demand(rs_page_cache *cache, const uint32_t *pages, const uint32_t *rays, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *demand = &cache->demand[pages[i]];
        if (*demand == 0)
            cache->wanted[cache->wanted_count++] = pages[i];
        *demand = min_u(*demand + min_u(rays[i], MOST_DEMAND), MOST_DEMAND);
    }
}

void rs_cache_serve_demand(rs_page_cache *cache) {
    rs_page_reader *reader = &cache->reader;
    uint32_t pages_with[MOST_DEMAND + 1] = {0};
    for (uint32_t i = 0; i < cache->wanted_count; i++)
        pages_with[cache->demand[cache->wanted[i]]]++;
    /* All pages above the threshold are read, and `room` of those at it. */
    uint32_t room = reader->capacity;
    uint32_t threshold = MOST_DEMAND;
    for (; threshold > 0 && pages_with[threshold] < room; threshold--)
        room -= pages_with[threshold];
    for (uint32_t i = 0; i < cache->wanted_count; i++) {
        uint32_t *demand = &cache->demand[cache->wanted[i]];
        const bool ties = *demand == threshold && room > 0;
        if (*demand > threshold || ties)
            reader->pages[reader->count++] = cache->wanted[i];
        room -= ties;
        *demand = 0;
    }
    cache->wanted_count = 0;
    rs_reader_start(reader);
}
