/* A first pass over a batch of rays, many at once, before any of them walks a tree alone.
 *
 * Floors, walls and other simple objects are met by most rays, and spoil a tree with their size. The sieve
 * tests every ray against all their triangles, and passes on only the rays that meet a box around the rest.
 * It takes objects whole, so that no mesh has a seam between two kinds of triangle test, and leaves those
 * whose hits are filtered. */
#ifndef CPU_SIEVE_SIEVE_H
#define CPU_SIEVE_SIEVE_H

#include <raysplit/backend.h>

/* This many cost a ray about half of what its shortest walk through a tree does. */
#define RS_SIEVE_TRIANGLES 64
#define RS_SIEVE_BOXES 8

typedef struct rs_sieve_triangle {
    uint32_t instance, primitive;
    uint8_t corners[3];
    bool starts_plane; /* Otherwise it lies exactly in the plane of the one before. */
    float normal[3];
} rs_sieve_triangle;

typedef struct rs_sieve {
    uint32_t vertex_count, triangle_count, box_count;
    float vertices[3 * RS_SIEVE_TRIANGLES][3];
    rs_sieve_triangle triangles[RS_SIEVE_TRIANGLES]; /* By instance, and then by primitive. */
    float boxes[RS_SIEVE_BOXES][2][3];               /* Low and high corners. */
} rs_sieve;

/* `bytes` is what the geometry's offsets refer to. */
bool rs_sieve_build(const rs_geometry *geometry, const unsigned char *bytes, rs_sieve *sieve,
                    rs_error *error);

bool rs_sieve_holds(const rs_sieve *sieve, uint32_t instance);

/* The most rays of one call. */
#define RS_SIFTED_RAYS 256

/* Finds each ray's hit among the sieve's triangles, past its hit in `passed` as raysplit/backend.h has it.
 * Lists the rays for which another object may change that, and returns their number. Both outputs have room
 * for RS_SIFTED_RAYS. */
typedef uint32_t rs_sift(const rs_sieve *sieve, const rs_batch_ray *rays, const rs_batch_hit *passed,
                         uint32_t count, bool any_hit, rs_batch_hit *hits, uint32_t *unsettled);

rs_sift rs_sift_baseline, rs_sift_avx2, rs_sift_avx512;

#endif
