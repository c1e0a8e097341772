/* What readers/vdb.cpp prints: one section for the chosen grid, and if that is smoke beside a grid named
 * "temperature", a second one for that. A section has two arrays and then a vdb_section, so the answer is
 * read from its end. The arrays of smoke are those of a sparse rs_grid: `levels`, and `bricks` in the order
 * of z, y and x. Those of a level set are its surface's points, as float[3], and its quads, as uint32_t[4].
 */
#ifndef HOST_GRID_VDB_ANSWER_H
#define HOST_GRID_VDB_ANSWER_H

#include <stdint.h>

#define VDB_MAX_SIDE 65536

/* The same as rs_brick. A change of the ABI's header is not to have OpenVDB's headers compiled again. */
typedef struct vdb_brick {
    uint32_t place[3], levels;
    float highest;
} vdb_brick;

typedef struct vdb_section {
    uint64_t lengths[2];  /* Of the arrays: in blocks of levels and in bricks, or in points and in quads. */
    double to_file[3][4]; /* From cells, where cell (i, j, k) reaches from (i, j, k) to 1 more. */
    double sum, sum_of_fourth_powers, least, most; /* Of the active voxels. */
    uint64_t active_count;
    uint64_t replaced_count; /* Of the values that are not finite, or in smoke negative. */
    uint32_t counts[3];      /* Of the cells, which go on beyond the active ones so that smoke fades out. */
    uint32_t first[3], size[3]; /* The box of the active cells. */
    uint32_t is_level_set;
    char name[128];
    char all_names[512]; /* Of the file's grids, with commas between. */
} vdb_section;

#endif
