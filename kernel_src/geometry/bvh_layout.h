/* The portable BVH in memory, as its builder writes it and its traversal reads it.
 *
 * It is one block: an array of records, of which the first is the root, and then the triangles. A record is
 * a node or an instance. Nodes are eight wide, with their children's boxes on a grid of bytes, after Ylitie,
 * Karras and Laine 2017, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs". An
 * instance is a child like any node, so it is visited in the same order and needs no stack entry of its own.
 */
#ifndef KERNEL_GEOMETRY_BVH_LAYOUT_H
#define KERNEL_GEOMETRY_BVH_LAYOUT_H

#include "kernel_src/base/vector.h"

#define BVH_WIDTH 8
#define BVH_LEAF_TRIANGLES 3 /* The most in one child. */
#define BVH_TREE_LEVELS 16   /* The most nodes on a way down one tree. The builder guarantees it. */

/* Rounding, in the box test and the triangle test together, moves a hit by a few float steps of its distance
 * plus a few of the node's size. So traversal stretches distances by this share (32 roundings), the builder
 * widens boxes by this share of the node's longest side, and no box test loses a hit. */
#define BVH_SLACK 1.9073486e-6f

/* In a node's `contents`, bit 3 * slot + k says that the slot has a k-th triangle, and bit 24 + slot that it
 * has a record. Both are stored densely, in the order of their bits. */
#define BVH_RECORD_SHIFT 24
#define BVH_TRIANGLE_BITS 0x00ffffffu

/* The children's bounds on one axis, in grid steps: a byte for each slot, starting with the lowest. */
typedef struct RS_ALIGNED(16) bvh_planes {
    uint32_t low[2], high[2];
} bvh_planes;

/* Bit k of a slot's number is set if the child lies toward the high end of axis k. */
typedef struct RS_ALIGNED(16) bvh_node {
    rs_vec3 origin;          /* Of the grid. */
    uint32_t contents;       /* BVH_INSTANCE marks the record as no node. */
    uint16_t step[4];        /* Of the grid on each axis: the upper half of a float. The last is 0. */
    uint32_t first_record;   /* In records from the start of the block. */
    uint32_t first_triangle; /* In triangles from the start of the block. */
    bvh_planes planes[3];
} bvh_node;

#define BVH_INSTANCE 0xffffffffu /* No slot has both triangles and a record, so no node has these bits. */

typedef struct RS_ALIGNED(16) bvh_instance {
    rs_vec3 origin;    /* The object's, in the world. */
    uint32_t contents; /* BVH_INSTANCE */
    rs_vec3 x, y, z;   /* The columns of the linear map from the world to the object. */
    uint32_t root;     /* The record of the mesh's tree. */
    uint32_t number;
} bvh_instance;

typedef union bvh_record {
    bvh_node node;
    bvh_instance instance;
} bvh_record;

/* One coordinate of a triangle's three vertices. */
typedef struct RS_ALIGNED(16) bvh_row {
    float a, b, c;
    uint32_t tag;
} bvh_row;

/* Stored by axis, so that the triangle test permutes the axes by its choice of three loads. The first row's
 * tag is the primitive, and the second's the instance if the triangle is in world space. */
typedef struct bvh_triangle {
    bvh_row rows[3];
} bvh_triangle;

/* The block may be cut into buffers at multiples of this, which cuts through no record and no triangle. */
#define BVH_CUT_BYTES 240

/* A ray as the box test wants it. */
typedef struct bvh_box_ray {
    rs_vec3 origin;
    rs_vec3 inverse; /* Of the direction, and finite. */
    uint32_t octant; /* Bit k is set if the ray runs down axis k. */
} bvh_box_ray;

RS_DEVICE float bvh_step(uint16_t upper_half) {
    return bits_to_float((uint32_t)upper_half << 16);
}

/* The bits of `contents` that belong to a slot. */
RS_DEVICE uint32_t bvh_slot_bits(uint32_t slot) {
    return (7u << (BVH_LEAF_TRIANGLES * slot)) | (1u << (BVH_RECORD_SHIFT + slot));
}

#endif
