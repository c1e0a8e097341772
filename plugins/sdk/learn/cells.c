/* Cuts space into cells that each hold enough records. A cell is a box of voxels of one grid, so that a
 * kernel finds it with a single look-up. */
#include "plugins/sdk/learn/lesson.h"

#include <stdlib.h>

/* A region is halved if it has twice as many records. */
#define RECORDS_PER_CELL 256.0
#define VOXELS_PER_RECORD 0.25f
#define MOST_VOXELS 131072.0f
#define LONGEST_SIDE 256u
/* The grid is fitted to this many records, and leaves out the share of them that lies farthest to each side.
 */
#define MEASURED_RECORDS 2048u
#define OUTLYING_SHARE 0.005f

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void fit_grid(rs_lesson *lesson) {
    const uint32_t count = min_u(lesson->record_count, MEASURED_RECORDS);
    const uint32_t outlying = (uint32_t)(OUTLYING_SHARE * (float)count);
    float low[3] = {0}, sides[3] = {0};
    for (uint32_t axis = 0; axis < 3 && count > 0; axis++) {
        float places[MEASURED_RECORDS];
        for (uint64_t i = 0; i < count; i++)
            places[i] = component3(lesson->records[i * lesson->record_count / count].position, axis);
        qsort(places, count, sizeof *places, compare_floats);
        low[axis] = places[outlying];
        sides[axis] = places[count - 1 - outlying] - low[axis];
    }
    const float longest = max_f(largest3(vec3(sides[0], sides[1], sides[2])), 1e-20f);
    const float wanted = min_f(VOXELS_PER_RECORD * (float)lesson->record_count, MOST_VOXELS);
    rs_generation *header = &lesson->header;
    header->grid_origin = vec3(low[0], low[1], low[2]);
    for (uint32_t steps = LONGEST_SIDE;; steps--) {
        header->voxels_per_unit = ((float)steps - 0.5f) / longest;
        header->size_x = (uint32_t)(sides[0] * header->voxels_per_unit) + 1;
        header->size_y = (uint32_t)(sides[1] * header->voxels_per_unit) + 1;
        header->size_z = (uint32_t)(sides[2] * header->voxels_per_unit) + 1;
        const uint32_t voxels = header->size_x * header->size_y * header->size_z;
        lesson->grid_entries = voxels * RS_NORMAL_AXES;
        if (steps == 1 || (float)voxels <= wanted)
            return;
    }
}

typedef struct voxel {
    uint8_t at[3];
    uint32_t records;
} voxel;

typedef struct box {
    uint32_t low[3], end[3];
} box;

typedef struct divider {
    rs_lesson *lesson;
    uint32_t axis; /* Of the normals. */
    uint32_t *region_of_cell;
} divider;

static void fill_box(const divider *all, box space, uint32_t cell) {
    const rs_generation *header = &all->lesson->header;
    for (uint32_t z = space.low[2]; z < space.end[2]; z++)
        for (uint32_t y = space.low[1]; y < space.end[1]; y++)
            for (uint32_t x = space.low[0]; x < space.end[0]; x++)
                all->lesson
                    ->grid[((z * header->size_y + y) * header->size_x + x) * RS_NORMAL_AXES + all->axis] =
                    (uint16_t)cell;
}

/* The plane across which the voxels' records spread most, and that halves them best. Returns whether there is
 * one that leaves enough on both sides. */
static bool choose_plane(const voxel *voxels, uint32_t count, uint32_t *across, uint32_t *plane) {
    double widest = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t slices[LONGEST_SIDE] = {0};
        double records = 0, sum = 0, squares = 0;
        for (const voxel *own = voxels; own < voxels + count; own++) {
            slices[own->at[axis]] += own->records;
            records += own->records;
            sum += (double)own->records * own->at[axis];
            squares += (double)own->records * own->at[axis] * own->at[axis];
        }
        double below = 0, smaller = RECORDS_PER_CELL / 2;
        const double spread = squares - sum * sum / records;
        if (records < 2 * RECORDS_PER_CELL || !(spread > widest))
            continue;
        for (uint32_t slice = 0; below < records / 2; slice++) {
            below += slices[slice];
            if (fmin(below, records - below) > smaller) {
                smaller = fmin(below, records - below);
                widest = spread;
                *across = axis;
                *plane = slice + 1;
            }
        }
    }
    return widest > 0;
}

/* `voxels` are those in `space` that have records. It recurs once for each plane of the grid at most. */
static void divide(divider *all, uint32_t parent, box space, voxel *voxels, uint32_t count) {
    rs_lesson *lesson = all->lesson;
    const uint32_t region = lesson->region_count++;
    uint32_t across = 0, plane = 0;
    const bool is_leaf = !choose_plane(voxels, count, &across, &plane);
    lesson->regions[region] = (rs_region){parent, is_leaf ? lesson->cell_count : RS_NO_INDEX};
    if (is_leaf) {
        all->region_of_cell[lesson->cell_count] = region;
        fill_box(all, space, lesson->cell_count++);
        return;
    }
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++)
        if (voxels[i].at[across] < plane) {
            const voxel moved = voxels[i];
            voxels[i] = voxels[below];
            voxels[below++] = moved;
        }
    box lower = space, upper = space;
    lower.end[across] = upper.low[across] = plane;
    divide(all, region, lower, voxels, below);
    divide(all, region, upper, voxels + below, count - below);
}

static void divide_axis(divider *all, const uint32_t *counts, voxel *voxels) {
    const rs_generation *header = &all->lesson->header;
    uint32_t count = 0;
    for (uint32_t index = 0; index < all->lesson->grid_entries / RS_NORMAL_AXES; index++) {
        const uint32_t records = counts[index * RS_NORMAL_AXES + all->axis];
        if (records > 0)
            voxels[count++] = (voxel){{(uint8_t)(index % header->size_x),
                                       (uint8_t)(index / header->size_x % header->size_y),
                                       (uint8_t)(index / header->size_x / header->size_y)},
                                      records};
    }
    divide(all, RS_NO_INDEX, (box){{0}, {header->size_x, header->size_y, header->size_z}}, voxels, count);
}

bool rs_find_cells(rs_lesson *lesson, rs_error *error) {
    const char *what = "learning";
    fit_grid(lesson);
    const uint32_t most_cells = (uint32_t)(lesson->record_count / (RECORDS_PER_CELL / 2)) + RS_NORMAL_AXES;
    divider all = {lesson, 0, rs_allocate(most_cells, sizeof(uint32_t), what, error)};
    uint32_t *counts = rs_allocate(lesson->grid_entries, sizeof *counts, what, error);
    voxel *voxels = rs_allocate(lesson->grid_entries / RS_NORMAL_AXES, sizeof *voxels, what, error);
    lesson->grid = rs_allocate(lesson->grid_entries, sizeof *lesson->grid, what, error);
    lesson->regions = rs_allocate(2 * (uint64_t)most_cells, sizeof *lesson->regions, what, error);
    uint32_t *places = lesson->region_of_record =
        rs_allocate(lesson->record_count, sizeof *places, what, error);
    const bool ok = all.region_of_cell && counts && voxels && lesson->grid && lesson->regions && places;
    if (ok) {
        for (uint32_t i = 0; i < lesson->record_count; i++) {
            places[i] = voxel_entry(&lesson->header, lesson->records[i].position, lesson->records[i].axis);
            counts[places[i]]++;
        }
        for (; all.axis < RS_NORMAL_AXES; all.axis++)
            divide_axis(&all, counts, voxels);
        for (uint32_t i = 0; i < lesson->record_count; i++)
            places[i] = all.region_of_cell[lesson->grid[places[i]]];
    }
    free(all.region_of_cell);
    free(counts);
    free(voxels);
    return ok;
}
