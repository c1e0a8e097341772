#include "plugins/sdk/schedule/pool.h"

#include "kernel_src/stages/state_buffer_size.h"
#include "kernel_src/state/control.h"
#include "plugins/sdk/scene/scene.h"

/* The pool is not shrunk below this many paths; the error then says what even they would need. */
#define LEAST_POOL 64u

static uint64_t sort_buffer_bytes(const rs_device *device, uint32_t paths) {
    return device->settings.sort ? (uint64_t)paths * sizeof(uint32_t) : 0;
}

static uint64_t bytes_needed(const rs_device *device, uint32_t paths) {
    const rs_state_size size = state_buffer_size(paths, device->scene->uses);
    /* Keys, their order, and as much again for the sort's scratch. */
    return 2 * size.path_store_bytes + size.shadow_store_bytes + 4 * sort_buffer_bytes(device, paths);
}

static bool allocate(rs_pool *pool, uint32_t paths, rs_error *error) {
    rs_device *device = pool->space.device;
    const rs_state_size size = state_buffer_size(paths, device->scene->uses);
    const char *what = "paths in flight";
    pool->size = paths;
    pool->path_capacity = size.path_capacity;
    pool->shadow_capacity = size.shadow_capacity;
    return rs_memory_reserve(device, &pool->control, sizeof(rs_control), what, error) &&
           rs_memory_reserve(device, &pool->paths[0], size.path_store_bytes, what, error) &&
           rs_memory_reserve(device, &pool->paths[1], size.path_store_bytes, what, error) &&
           rs_memory_reserve(device, &pool->shadows, size.shadow_store_bytes, what, error) &&
           rs_memory_reserve(device, &pool->keys, sort_buffer_bytes(device, paths), what, error) &&
           rs_memory_reserve(device, &pool->order, sort_buffer_bytes(device, paths), what, error);
}

bool rs_pool_reserve(rs_pool *pool, uint32_t wanted, uint64_t budget_bytes, rs_error *error) {
    uint32_t paths = wanted;
    while (paths > LEAST_POOL && bytes_needed(pool->space.device, paths) > budget_bytes)
        paths /= 2;
    for (; !allocate(pool, paths, error); paths /= 2) {
        rs_pool_release(pool);
        if (error->kind != RS_ERROR_MEMORY || paths <= LEAST_POOL)
            return false;
    }
    return true;
}

uint64_t rs_pool_bytes(const rs_pool *pool) {
    return pool->paths[0].bytes + pool->paths[1].bytes + pool->shadows.bytes + pool->keys.bytes +
           pool->order.bytes + pool->space.scratch.bytes;
}

void rs_pool_release(rs_pool *pool) {
    rs_memory *all[] = {&pool->control, &pool->paths[0], &pool->paths[1],
                        &pool->shadows, &pool->keys,     &pool->order};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++)
        rs_memory_release(pool->space.device, all[i]);
    rs_workspace_release(&pool->space);
    pool->size = 0;
}
