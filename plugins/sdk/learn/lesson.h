/* Makes one generation of tables from the records of training paths: see kernel_src/learn/layout.h. All sums
 * run in the order of the records, so the tables do not depend on threads. */
#ifndef SDK_LEARN_LESSON_H
#define SDK_LEARN_LESSON_H

#include "plugins/sdk/base/blob.h"

#include <raysplit/compat_c.h>

#include "kernel_src/learn/layout.h"

/* A part of space, for one axis of normals. Regions form a k-d tree for each axis, whose leaves are the
 * cells. A region with few records leans on its parent. */
typedef struct rs_region {
    uint32_t parent; /* It comes earlier in the list. RS_NO_INDEX for a root. */
    uint32_t cell;   /* RS_NO_INDEX if it is no leaf. */
} rs_region;

/* The noise of one estimate in a cell, for a white surface. */
typedef struct rs_noise {
    float mean, plain_square, warped_square; /* The mean square without and with the warp. */
    float concentration;                     /* The warp's mean density where the light is. */
    float visibility;                        /* Of its shadow rays. */
    float unseen_square;                     /* What it would gain if one more of them got through. */
    bool warped;                             /* Whether the warp is worth its cost. */
    bool is_known;                           /* Whether enough records have found any light to judge by. */
} rs_noise;

typedef struct rs_lesson {
    /* Path after path. */
    const rs_record *records;
    uint32_t record_count, path_count;
    uint32_t uses; /* RS_USES_... */
    uint32_t threads;
    bool is_open; /* Then paths neither split nor end by what is learned. */

    /* From rs_find_cells(). */
    rs_generation header;
    uint16_t *grid;
    uint32_t grid_entries;
    rs_region *regions;
    uint32_t region_count, cell_count;
    uint32_t *region_of_record;

    /* From rs_spread_light(). */
    float *radiance;  /* For each region. */
    float *scattered; /* For each record: what its scattered ray is expected to bring. */

    /* From rs_fit_warps(). Each cell has one of these for each estimate. */
    rs_warp *warps;
    rs_noise *noise;

    /* From rs_set_rates(). */
    rs_cell *cells;
    float plain_variance; /* Of one sample without learning, relative to its pixel. */
    float spared_samples; /* How many light samples a vertex will skip, on average. */
} rs_lesson;

bool rs_find_cells(rs_lesson *lesson, rs_error *error);
bool rs_spread_light(rs_lesson *lesson, rs_error *error);
bool rs_fit_warps(rs_lesson *lesson, rs_error *error);
bool rs_set_rates(rs_lesson *lesson, rs_error *error);

/* Runs those four, and appends the tables to `buffer`. Tables made of no records leave sampling as it is. */
bool rs_learn_lesson(rs_lesson *lesson, rs_blob *buffer, rs_error *error);

/* The last record of a path sends no ray. */
static inline bool rs_record_scatters(const rs_record *record) {
    return record->depth + 1u < RS_RECORDS_PER_PATH;
}

#endif
