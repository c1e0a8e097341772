#include "plugins/sdk/schedule/pool.h"

#include "kernel_src/octree/waiting.h"
#include "plugins/sdk/octree/cache.h"
#include "plugins/sdk/scene/scene.h"

/* The pool is not shrunk below this many paths; the error then says what even they would need. */
#define LEAST_POOL 64u
/* The more rays wait, the more each read of a page serves. A device gets room for this many of each kind,
 * within a range of multiples of its pools. */
#define WAITING_RAYS (1u << 19)
#define LEAST_POOLS_WAITING 4u
#define MOST_POOLS_WAITING 1024u

/* Paths that split fill a GPU from a smaller pool, and need room for all their branches. */
#define LARGEST_SPLITTING_POOL (1u << 18)

#define POOL_BUFFERS 15

typedef struct need {
    rs_memory *memory;
    uint64_t bytes;
    const char *what;
} need;

typedef struct plan {
    need needs[POOL_BUFFERS];
} plan;

static void plan_waiting_room(rs_waiting_room *room, const rs_device *device, uint32_t in_pool,
                              uint32_t field_bytes) {
    const rs_loaded_scene *scene = device->scene;
    const bool waits = scene->cache && !scene->preview && !rs_cache_holds_all(scene->cache);
    room->slot_bytes = RS_WAITING_LISTS * sizeof(uint32_t) + waiting_record_bytes(field_bytes);
    const uint64_t fitting = device->limits.max_allocation_bytes / room->slot_bytes;
    const uint64_t most =
        (uint64_t)MOST_POOLS_WAITING * in_pool < fitting ? (uint64_t)MOST_POOLS_WAITING * in_pool : fitting;
    const uint32_t share = WAITING_RAYS / device->limits.queues;
    room->capacity =
        waits ? max_u(most < share ? (uint32_t)most / 4 * 4 : share / 4 * 4, LEAST_POOLS_WAITING * in_pool)
              : 0;
}

/* Sets the pool's sizes, and lists the memory that they take. */
static plan plan_pool(rs_pool *pool, uint32_t paths) {
    const rs_device *device = pool->space.device;
    const rs_page_cache *cache = device->scene ? device->scene->cache : NULL;
    const rs_state_size size = pool->layout = state_buffer_size(paths, pool->uses);
    const uint64_t sort_bytes = device->settings.sort ? size.path_capacity * sizeof(uint32_t) : 0;
    const uint64_t copy_bytes = most_branches(pool->uses) > 1 ? size.path_capacity * sizeof(uint32_t) : 0;
    const uint64_t page_words = cache ? cache->page_count * sizeof(uint32_t) : 0;
    rs_waiting_room *rooms = pool->waiting;
    pool->size = paths;
    if (device->scene) {
        plan_waiting_room(&rooms[RS_WAITING_PATHS], device, paths, path_bytes(pool->uses));
        plan_waiting_room(&rooms[RS_WAITING_SHADOWS], device, paths * shadows_per_path(pool->uses),
                          shadow_bytes(pool->uses));
    }
    const char *flight = "paths in flight";
    const char *waiting = "rays that wait for pages";
    return (plan){{{&pool->control, control_bytes(pool->uses), flight},
                   {&pool->paths[0], size.path_store_bytes, flight},
                   {&pool->paths[1], size.path_store_bytes, flight},
                   {&pool->shadows[0], size.shadow_store_bytes, flight},
                   {&pool->shadows[1], size.crossing_store_bytes, flight},
                   {&pool->keys, sort_bytes, flight},
                   {&pool->order, sort_bytes, flight},
                   {&pool->copies, copy_bytes, flight},
                   {&pool->space.scratch, 2 * sort_bytes, flight},
                   {&rooms[0].memory, (uint64_t)rooms[0].capacity * rooms[0].slot_bytes, waiting},
                   {&rooms[1].memory, (uint64_t)rooms[1].capacity * rooms[1].slot_bytes, waiting},
                   {&pool->used, cache ? cache->slot_count * sizeof(uint32_t) : 0, waiting},
                   {&pool->demand, page_words, waiting},
                   {&pool->wanted_pages, page_words, waiting},
                   {&pool->wanted_rays, page_words, waiting}}};
}

static uint64_t bytes_needed(plan all) {
    uint64_t bytes = 0;
    for (int i = 0; i < POOL_BUFFERS; i++)
        bytes += all.needs[i].bytes;
    return bytes;
}

static bool allocate(rs_pool *pool, plan all, rs_error *error) {
    for (int i = 0; i < POOL_BUFFERS; i++)
        if (!rs_memory_reserve(pool->space.device, all.needs[i].memory, all.needs[i].bytes, all.needs[i].what,
                               error))
            return false;
    return true;
}

bool rs_pool_reserve(rs_pool *pool, uint32_t wanted, uint32_t uses, uint64_t budget_bytes, rs_error *error) {
    pool->uses = uses;
    uint32_t paths = most_branches(pool->uses) > 1 ? min_u(wanted, LARGEST_SPLITTING_POOL) : wanted;
    while (paths > LEAST_POOL && bytes_needed(plan_pool(pool, paths)) > budget_bytes)
        paths /= 2;
    for (; !allocate(pool, plan_pool(pool, paths), error); paths /= 2) {
        rs_pool_release(pool);
        if (error->kind != RS_ERROR_MEMORY || paths <= LEAST_POOL)
            return false;
    }
    return true;
}

uint64_t rs_pool_bytes(rs_pool *pool) {
    const plan all = plan_pool(pool, pool->size);
    uint64_t bytes = 0;
    for (int i = 0; i < POOL_BUFFERS; i++)
        bytes += all.needs[i].memory->bytes;
    return bytes;
}

void rs_pool_release(rs_pool *pool) {
    const plan all = plan_pool(pool, 0);
    for (int i = 0; i < POOL_BUFFERS; i++)
        rs_memory_release(pool->space.device, all.needs[i].memory);
    rs_workspace_release(&pool->space);
    pool->waiting[RS_WAITING_PATHS].reached = pool->waiting[RS_WAITING_SHADOWS].reached = 0;
}
