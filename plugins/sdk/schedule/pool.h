/* A queue's stream and memory, and its totals for the statistics. */
#ifndef SDK_SCHEDULE_POOL_H
#define SDK_SCHEDULE_POOL_H

#include "plugins/sdk/parallel/blocks.h"

/* X(launch, the stages that share it), in the order of one bounce. */
#define RS_LAUNCHES(X)                                                                               \
    X(enqueue_inactive, "enqueue_inactive")                                                          \
    X(path_init, "path_init")                                                                        \
    X(scene_intersect, "scene_intersect")                                                            \
    X(shader_sort, "shader_sort")                                                                    \
    X(shade, "lamp_emission indirect_background shader_setup shader_eval emission path_termination " \
             "direct_lighting next_iteration_setup queue_enqueue buffer_update")                     \
    X(shadow_intersect, "scene_intersect")                                                           \
    X(shadow_blocked_dl, "shadow_blocked_dl buffer_update")

#define RS_LAUNCH_ID(name, stages) RS_LAUNCH_##name,
enum {
    RS_LAUNCHES(RS_LAUNCH_ID) RS_LAUNCH_COUNT
};

typedef struct rs_totals {
    uint64_t launches[RS_LAUNCH_COUNT], items[RS_LAUNCH_COUNT];
    double seconds[RS_LAUNCH_COUNT];
    uint64_t saturated;
} rs_totals;

typedef struct rs_pool {
    rs_workspace space; /* With the queue's stream. */
    uint32_t size;      /* In paths. */
    uint32_t path_capacity, shadow_capacity;
    rs_memory control, paths[2], shadows, keys, order;
    rs_totals totals;
    char apart[64]; /* Keeps neighbouring queues' totals off each other's cache lines. */
} rs_pool;

/* Makes room for `wanted` paths of the loaded scene in at most `budget_bytes`, or for as many as fit. */
bool rs_pool_reserve(rs_pool *pool, uint32_t wanted, uint64_t budget_bytes, rs_error *error);

/* The device memory that it holds. */
uint64_t rs_pool_bytes(const rs_pool *pool);

/* Gives back the memory, but keeps the stream. */
void rs_pool_release(rs_pool *pool);

#endif
