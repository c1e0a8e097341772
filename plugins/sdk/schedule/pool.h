/* A queue's stream and memory, and its totals for the statistics. */
#ifndef SDK_SCHEDULE_POOL_H
#define SDK_SCHEDULE_POOL_H

#include "plugins/sdk/parallel/blocks.h"

#include "kernel_src/stages/state_buffer_size.h"
#include "kernel_src/state/control.h"

/* X(launch, the stages that share it), in the order of one bounce. */
/* clang-format off */
#define RS_LAUNCHES(X)                                                                                    \
    X(enqueue_inactive,   "enqueue_inactive")                                                             \
    X(path_init,          "path_init")                                                                    \
    X(scene_intersect,    "scene_intersect")                                                              \
    X(octree_intersect,   "scene_intersect")                                                              \
    X(splat_intersect,    "scene_intersect")                                                              \
    X(subsurface_scatter, "subsurface_scatter")                                                           \
    X(do_volume,          "do_volume lamp_emission direct_lighting")                                      \
    X(shader_sort,        "shader_sort")                                                                  \
    X(shade,              "lamp_emission indirect_background shader_setup indirect_subsurface ao holdout " \
                          "shader_eval emission path_termination blurring direct_lighting "               \
                          "next_iteration_setup queue_enqueue buffer_update")                             \
    X(splat_shadow,       "scene_intersect")                                                              \
    X(shadow_intersect,   "scene_intersect")                                                              \
    X(octree_shadow,      "scene_intersect")                                                              \
    X(shadow_blocked_dl,  "shadow_blocked_dl shadow_blocked_ao buffer_update")                            \
    X(shadow_finish,      "scene_intersect shadow_blocked_dl shadow_blocked_ao buffer_update")            \
    X(octree_feedback,    "scene_intersect")
/* clang-format on */

#define RS_LAUNCH_ID(name, stages) RS_LAUNCH_##name,
enum {
    RS_LAUNCHES(RS_LAUNCH_ID) RS_LAUNCH_COUNT
};

typedef struct rs_totals {
    uint64_t launches[RS_LAUNCH_COUNT], items[RS_LAUNCH_COUNT];
    double seconds[RS_LAUNCH_COUNT];
    uint64_t reads; /* Of the control, each of which waits for the device. */
    uint64_t saturated, crowded_media, page_hits, page_faults;
} rs_totals;

/* Where one kind of ray waits for pages. */
typedef struct rs_waiting_room {
    rs_memory memory;
    uint32_t capacity;
    uint32_t reached; /* No slot from here on has been used. */
    uint32_t slot_bytes;
} rs_waiting_room;

typedef struct rs_pool {
    rs_workspace space; /* With the queue's stream. */
    uint32_t size;      /* In paths. */
    uint32_t uses;      /* What its stores are laid out for. */
    rs_state_size layout;
    rs_memory control, paths[2], shadows[2], keys, order, copies;
    /* For octrees. */
    rs_waiting_room waiting[RS_WAITING_KINDS];
    rs_memory used, demand, wanted_pages, wanted_rays;
    rs_totals totals;
    char apart[64]; /* Keeps neighbouring queues' totals off each other's cache lines. */
} rs_pool;

/* Of the control and, with octrees, the tallies after it. */
static inline uint64_t control_bytes(uint32_t uses) {
    return sizeof(rs_control) + (uses & RS_USES_OCTREES ? RS_PAGE_TALLIES * sizeof(rs_page_tally) : 0);
}

/* Makes room for `wanted` paths of the loaded scene in at most `budget_bytes`, or for as many as fit. */
bool rs_pool_reserve(rs_pool *pool, uint32_t wanted, uint32_t uses, uint64_t budget_bytes, rs_error *error);

/* The device memory that it holds. */
uint64_t rs_pool_bytes(rs_pool *pool);

/* Gives back the memory, but keeps the stream. */
void rs_pool_release(rs_pool *pool);

#endif
