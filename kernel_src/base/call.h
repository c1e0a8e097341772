/* What a launch hands to a kernel: a block of plain values and a list of buffers. */
#ifndef KERNEL_BASE_CALL_H
#define KERNEL_BASE_CALL_H

#include "kernel_src/film/values.h"
#include "kernel_src/parallel/values.h"

/* These agree with RS_LAUNCH_VALUE_BYTES and RS_LAUNCH_BUFFERS of raysplit/backend.h. */
#define RS_CALL_WORDS 64
#define RS_CALL_BUFFERS 32

/* For the stages of path tracing. */
typedef struct rs_trace_values {
    uint64_t work_begin, work_end; /* The job's paths, by number, that this queue may start. */
    uint64_t bvh_part_bytes;       /* In each buffer of the BVH; 0 if one holds it all. */
    uint32_t first_sample, sample_count;
    uint32_t patch_shift; /* Paths start in patches of 2 to this power pixels: see state/control.h. */
    uint32_t image_width, image_height;
    rs_film_view film;
    uint32_t uses;            /* RS_USES_... */
    uint32_t pool;            /* The most paths in flight. */
    uint32_t path_capacity;   /* The length of each array of a path store. */
    uint32_t shadow_capacity; /* The same for the shadow store. */
    uint32_t parity;          /* Which of the control's two path counts belongs to RS_BUFFER_PATHS. */
    uint32_t sorted;          /* Whether RS_BUFFER_ORDER is filled. */
    uint32_t tracing_shadows; /* Whether an intersector's batch is that of the shadow store. */
    uint32_t shading_copies;  /* Whether shade takes its items from RS_BUFFER_COPIES. */
    uint32_t walk_steps;      /* The most steps that subsurface_scatter traces by itself. */
    uint32_t most_branches;   /* Into which one camera path may split. */
    uint32_t recorded_paths;  /* How many training paths the buffer of records holds: a power of two. */
    float world_evenness;     /* The share of the world's light samples that ignore its image. */
    /* For octrees. */
    uint32_t buffer_slots;             /* In each buffer of the cache. */
    uint32_t waiting_capacity;         /* Of RS_BUFFER_WAITING. */
    uint32_t waiting_kind;             /* RS_WAITING_... */
    uint32_t batch_first, batch_count; /* The part of the waiting store, or of its woken, to work on. */
    uint32_t shadow_parity;            /* Like `parity`, for RS_BUFFER_SHADOWS. */
    uint32_t shadow_round;             /* How often this iteration's shadow rays have been traced. */
} rs_trace_values;

/* OpenCL promises no buffer of more than a quarter of a device's memory. */
#define RS_BVH_BUFFERS 4

enum {
    RS_BUFFER_CONTROL,
    RS_BUFFER_PATHS,
    RS_BUFFER_NEXT_PATHS,
    RS_BUFFER_SHADOWS,
    RS_BUFFER_NEXT_SHADOWS,
    RS_BUFFER_KEYS,
    RS_BUFFER_ORDER,
    RS_BUFFER_COPIES,
    RS_BUFFER_TILES,
    RS_BUFFER_FILM,
    RS_BUFFER_SCENE,
    RS_BUFFER_GEOMETRY,
    RS_BUFFER_TEXELS,
    RS_BUFFER_LEARNED,
    RS_BUFFER_BVH, /* The first of RS_BVH_BUFFERS. */
    RS_BUFFER_WAITING = RS_BUFFER_BVH + RS_BVH_BUFFERS,
    RS_BUFFER_USED,
    RS_BUFFER_DEMAND,
    RS_BUFFER_PAGE_TABLE,
    RS_BUFFER_CACHE /* The first of RS_CACHE_BUFFERS. */
};

typedef union rs_values {
    uint32_t words[RS_CALL_WORDS];
    rs_trace_values trace;
    rs_convert_values convert;
    rs_measure_values measure;
    rs_block_values block;
} rs_values;

typedef struct rs_call {
    rs_values values;
    RS_GLOBAL void *buffers[RS_CALL_BUFFERS];
#ifdef RS_ITEMS_IN_RUNS
    RS_PRIVATE struct rs_gathered *gathered; /* See state/append.h. */
#endif
} rs_call;

/* A pointer to `type` that lies `bytes` into a buffer. */
#define RS_AT(type, buffer, bytes) \
    ((RS_GLOBAL type *)(RS_GLOBAL void *)((RS_GLOBAL char *)(buffer) + (bytes)))

#endif
