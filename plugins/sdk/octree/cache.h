/* The cache of pages on the device, which all of a scene's octrees share. It changes only between rounds of
 * tracing, so no queue can hold a slot that is being reused. */
#ifndef SDK_OCTREE_CACHE_H
#define SDK_OCTREE_CACHE_H

#include "plugins/sdk/device/launch.h"
#include "plugins/sdk/octree/reader.h"

#include "kernel_src/octree/layout.h"

typedef struct rs_cache_slot {
    uint32_t page;
    uint32_t last_used; /* A round. */
    uint32_t level;
} rs_cache_slot;

typedef struct rs_cache_totals {
    uint64_t rounds, pages_loaded, pages_touched, evictions;
    double transfer_seconds, tracing_seconds;
    bool told_of_thrashing, told_of_preview;
} rs_cache_totals;

typedef struct rs_page_cache {
    rs_device *device;
    uint32_t page_count;
    uint32_t slot_count, filled_slots, buffer_slots;
    rs_memory buffers[RS_CACHE_BUFFERS], table, table_changes;
    rs_cache_slot *slots;
    uint32_t round;
    /* For each page: whether a ray has entered it, and how many want it in this round. */
    bool *touched;
    uint32_t *demand;
    uint32_t *wanted, wanted_count; /* The pages that have demand. */
    uint64_t *eviction_order;       /* Scratch, for each slot. */
    uint32_t (*changes)[2];         /* Scratch, for the page table. */
    rs_page_reader reader;
    rs_cache_totals totals;
} rs_page_cache;

/* Makes a cache of at most `bytes`, or a share of the free memory for 0, and fills it from the roots. A cache
 * that is there already keeps its pages. It is to be destroyed after a failure too. */
bool rs_cache_attach(rs_device *device, rs_array octrees, uint64_t bytes, rs_page_cache **cache,
                     rs_error *error);
void rs_cache_destroy(rs_page_cache *cache);

/* If so, no ray will ever wait. */
bool rs_cache_holds_all(const rs_page_cache *cache);

/* Waits for the pages that are being read, and puts them in the place of those least recently used. */
bool rs_cache_install(rs_page_cache *cache, rs_error *error);

/* Takes in one queue's flags, for each filled slot. */
void rs_cache_note_use(rs_page_cache *cache, const uint32_t *used);

/* Takes in how many of one queue's rays want each of some absent pages. */
void rs_cache_note_demand(rs_page_cache *cache, const uint32_t *pages, const uint32_t *rays, uint32_t count);

/* Starts to read the pages that most rays want, and forgets the demand. */
void rs_cache_serve_demand(rs_page_cache *cache);

#endif
