/* Octrees as the kernels see them. Pages and nodes have the layout that raysplit/device.h publishes. */
#ifndef KERNEL_OCTREE_LAYOUT_H
#define KERNEL_OCTREE_LAYOUT_H

#include "kernel_src/base/vector.h"

#define RS_PAGE_BYTES 32768u
#define RS_MOST_LEVELS 10
#define RS_NO_NORMAL 255u

typedef struct RS_ALIGNED(16) rs_voxel_node {
    uint64_t mask;
    uint32_t child_page;
    uint16_t first_child, first_cell;
} rs_voxel_node;

typedef struct RS_ALIGNED(16) rs_page_header {
    uint16_t node_count, cell_count, level;
    uint16_t colors, normals, materials;
    uint16_t reserved[2];
} rs_page_header;

/* The pages of all of a scene's octrees are numbered through. */
typedef struct rs_octree_data {
    uint32_t first_page;
    uint32_t levels;
    uint32_t exact;
    rs_vec3 low, high;
} rs_octree_data;

/* A node of the binary tree over the octrees' instances. It is stored in preorder and walked without a stack,
 * so one number says how far a waiting ray has come. */
typedef struct RS_ALIGNED(16) rs_octree_bound {
    rs_vec3 low;
    uint32_t after; /* The next node that is not under this one. */
    rs_vec3 high;
    uint32_t instance; /* RS_NO_INDEX unless it is a leaf. */
} rs_octree_bound;

typedef struct rs_streaming_data {
    uint32_t octrees, bounds; /* Offsets into the scene. */
    uint32_t bound_count;
    float lod;
    uint32_t preview;
} rs_streaming_data;

/* The cache's slots are spread over this many buffers. OpenCL promises a quarter of the memory in one piece.
 */
#define RS_CACHE_BUFFERS 4

#endif
