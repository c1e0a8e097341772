/* What a launch hands to a kernel: a block of plain values and a list of buffers. */
#ifndef KERNEL_BASE_CALL_H
#define KERNEL_BASE_CALL_H

#include "kernel_src/base/compat.h"

/* These agree with RS_LAUNCH_VALUE_BYTES and RS_LAUNCH_BUFFERS of raysplit/backend.h. */
#define RS_CALL_WORDS 32
#define RS_CALL_BUFFERS 24

/* The rows of the film that one buffer holds. */
typedef struct rs_film_view {
    uint32_t x, y, width; /* Where the buffer's first pixel lies in the image, and the pixels in a row. */
    uint32_t channels;
    float radiance_scale; /* 2^exponent of the colour channels. */
} rs_film_view;

/* For the stages of path tracing. */
typedef struct rs_trace_values {
    uint64_t work_begin, work_end; /* The job's paths, by number, that this queue may start. */
    uint32_t first_sample, sample_count;
    uint32_t image_width, image_height;
    rs_film_view film;
    uint32_t uses;            /* RS_USES_... */
    uint32_t pool;            /* The most paths in flight. */
    uint32_t path_capacity;   /* The length of each array of a path store. */
    uint32_t shadow_capacity; /* The same for the shadow store. */
    uint32_t parity;          /* Which of the control's two path counts belongs to RS_BUFFER_PATHS. */
    uint32_t sorted;          /* Whether RS_BUFFER_ORDER is filled. */
} rs_trace_values;

enum {
    RS_BUFFER_CONTROL,
    RS_BUFFER_PATHS,
    RS_BUFFER_NEXT_PATHS,
    RS_BUFFER_SHADOWS,
    RS_BUFFER_KEYS,
    RS_BUFFER_ORDER,
    RS_BUFFER_TILES,
    RS_BUFFER_FILM,
    RS_BUFFER_SCENE,
    RS_BUFFER_GEOMETRY,
    RS_BUFFER_TEXELS,
    RS_BUFFER_BVH
};

/* For film conversion. Buffer 0 is the film, and buffer 1 receives packed pixels. */
typedef struct rs_convert_values {
    rs_film_view film;
    uint32_t x, y, width, height;
    uint32_t channels[4];
    float units[4]; /* 2^-exponent of each channel. */
    float gain;
    uint32_t view_transform;
} rs_convert_values;

/* For the parallel building blocks, each of which says what its buffers are. */
typedef struct rs_block_values {
    uint32_t count;        /* The number of elements, or a bound if it is on the device. */
    uint32_t count_offset; /* The word of the count's buffer that holds it, or RS_NO_INDEX. */
    uint32_t first;
    uint32_t key_limit;
    uint32_t operation;
} rs_block_values;

typedef union rs_values {
    uint32_t words[RS_CALL_WORDS];
    rs_trace_values trace;
    rs_convert_values convert;
    rs_block_values block;
} rs_values;

typedef struct rs_call {
    rs_values values;
    RS_GLOBAL void *buffers[RS_CALL_BUFFERS];
} rs_call;

/* A pointer to `type` that lies `bytes` into a buffer. */
#define RS_AT(type, buffer, bytes) \
    ((RS_GLOBAL type *)(RS_GLOBAL void *)((RS_GLOBAL char *)(buffer) + (bytes)))

#endif
