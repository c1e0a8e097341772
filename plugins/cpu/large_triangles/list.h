/* A first pass over a batch of rays, many at once, before any of them walks a tree alone.
 *
 * Floors, walls and other simple objects are met by most rays, and spoil a tree with their size. This pass
 * tests every ray against all their triangles, and passes on only the rays that meet a box around the rest.
 * It takes objects whole, so that no mesh has a seam between two kinds of triangle test, and leaves those
 * whose hits are filtered. */
#ifndef CPU_LARGE_TRIANGLES_LIST_H
#define CPU_LARGE_TRIANGLES_LIST_H

#include <raysplit/backend.h>

/* This many cost a ray about half of what its shortest walk through a tree does. */
#define RS_LARGE_TRIANGLES 64
#define RS_BOXES_AROUND_REST 8

typedef struct rs_large_triangle {
    uint32_t instance, primitive;
    uint8_t corners[3];
    bool starts_plane; /* Otherwise it lies exactly in the plane of the one before. */
    float normal[3];
} rs_large_triangle;

typedef struct rs_large_triangles {
    uint32_t vertex_count, triangle_count, box_count;
    float vertices[3 * RS_LARGE_TRIANGLES][3];
    rs_large_triangle triangles[RS_LARGE_TRIANGLES]; /* By instance, and then by primitive. */
    float boxes[RS_BOXES_AROUND_REST][2][3];         /* Low and high corners. */
} rs_large_triangles;

/* `bytes` is what the geometry's offsets refer to. */
bool rs_large_triangles_build(const rs_geometry *geometry, const unsigned char *bytes,
                              rs_large_triangles *large, rs_error *error);

bool rs_large_triangles_holds(const rs_large_triangles *large, uint32_t instance);

/* The most rays of one call. */
#define RS_FIRST_PASS_RAYS 256

/* Finds each ray's hit among the listed triangles, past its hit in `passed` as raysplit/backend.h has it.
 * Lists the rays for which another object may change that, and returns their number. Both outputs have room
 * for RS_FIRST_PASS_RAYS. */
typedef uint32_t rs_first_pass(const rs_large_triangles *large, const rs_batch_ray *rays,
                               const rs_batch_hit *passed, uint32_t count, bool any_hit, rs_batch_hit *hits,
                               uint32_t *unsettled);

rs_first_pass rs_first_pass_baseline, rs_first_pass_avx2, rs_first_pass_avx512;

#endif
