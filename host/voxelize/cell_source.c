/* Inputs that are made of cells: .vox models and grids. A voxel is set if its centre lies in the solid, so at
 * the input's own size each cell is one voxel. A grid is read in slices, five of which are held. */
#include "host/formats/vox/vox.h"
#include "host/voxelize/voxelizer.h"

#include <string.h>

enum {
    SLICES = 5
};

/* The kept voxels whose centres lie in a box, or with `at_least_one` failing that the one at its middle. */
static bool centres_within(const lattice *cells, box bounds, bool at_least_one, int32_t first[3],
                           int32_t last[3]) {
    double low[3], high[3];
    vector_store(bounds.low, low);
    vector_store(bounds.high, high);
    for (size_t axis = 0; axis < 3; axis++) {
        first[axis] = floor_clamped(low[axis] + 0.5 - LATTICE_SLACK);
        last[axis] = floor_clamped(high[axis] + 0.5 - LATTICE_SLACK) - 1;
        if (at_least_one && high[axis] - low[axis] < 1)
            first[axis] = last[axis] = floor_clamped((low[axis] + high[axis]) / 2);
        first[axis] = MAX(first[axis], cells->low[axis]);
        last[axis] = MIN(last[axis], cells->high[axis] - 1);
    }
    return first[0] <= last[0] && first[1] <= last[1] && first[2] <= last[2];
}

/* Steps through a range of voxels; false after the last. */
static bool next_voxel(int32_t at[3], const int32_t first[3], const int32_t last[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        if (++at[axis] <= last[axis])
            return true;
        at[axis] = first[axis];
    }
    return false;
}

static bool load_vox(voxelizer *job, const source *input, const warnings *sink, svo_description *description,
                     vox_cells *cells, uint8_t slots[256], rs_error *error) {
    input_file own, *file = source_open(job, input, &own, error);
    vox_file vox = {0};
    const bool ok = file && vox_read_cells(file, &vox, cells, error);
    if (ok && !vox_intern_materials(&vox, cells, sink, description, slots))
        warn_input(sink, "%s: an octree has room for %d materials; the others keep only their colours",
                   input->path, SVO_MAX_MATERIALS);
    if (ok && vox.frame_count > 1)
        warn_input(sink, "%s: an octree has no animation, so all frames but the first are left out",
                   input->path);
    vox_free(&vox);
    file_close(&own);
    return ok;
}

static vector vector_of_whole(const int64_t numbers[3]) {
    return (vector){(double)numbers[0], (double)numbers[1], (double)numbers[2]};
}

bool vox_source_measure(voxelizer *job, source *input, rs_error *error) {
    vox_cells cells = {0};
    const bool ok =
        load_vox(job, input, job->request->sink, &job->description, &cells, (uint8_t[256]){0}, error);
    if (cells.count)
        input->bounds = (box){vector_of_whole(cells.low), vector_of_whole(cells.high)};
    input->own_voxel_size = 1;
    job->description.has[SVO_COLOR] = true;
    free(cells.voxels);
    return ok;
}

bool vox_source_feed(voxelizer *job, source *input, rs_error *error) {
    static const double identity[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    svo_description settled = job->description;
    vox_cells cells = {0};
    uint8_t slots[256];
    sample_sender sender = {.samples = job->samples, .cells = &job->cells};
    bool ok = load_vox(job, input, NULL, &settled, &cells, slots, error);
    const affine to_voxels = lattice_from(
        &job->cells, identity, (double[3]){input->bounds.low.x, input->bounds.low.y, input->bounds.low.z});
    for (size_t i = 0; ok && i < cells.count; i++) {
        voxel cell = cells.voxels[i];
        cell.value.material = slots[cell.value.material];
        const vector low = {key_coordinate(cell.key, 0), key_coordinate(cell.key, 1),
                            key_coordinate(cell.key, 2)};
        const box bounds = {affine_point(&to_voxels, low),
                            affine_point(&to_voxels, vector_add(low, (vector){1, 1, 1}))};
        int32_t first[3], last[3];
        bool more = centres_within(&job->cells, bounds, true, first, last);
        for (int32_t at[3] = {first[0], first[1], first[2]}; ok && more; more = next_voxel(at, first, last))
            ok = sample_send(&sender, at, cell.value, SAMPLE_AT_CENTRE, error);
        ok = ok && (i % 4096 || voxelizer_progress(job, input, (double)i / (double)cells.count, error));
    }
    free(cells.voxels);
    return ok && sample_flush(&sender, error);
}

/* Cell (i, j, k) then reaches from (i, j, k) to 1 more. */
static affine map_of_cells(const grid_shape *shape) {
    affine map = affine_of(shape->to_file);
    for (size_t i = 0; i < 9; i++)
        map.rows[i / 3][i % 3] /= shape->counts[i % 3];
    return map;
}

bool grid_source_measure(voxelizer *job, source *input, rs_error *error) {
    input_file own, *file = source_open(job, input, &own, error);
    grid_summary summary;
    const bool ok = file && grid_summarize(file, &summary, error);
    file_close(&own);
    if (!ok)
        return false;
    if (summary.about.is_level_set) {
        const affine cell = map_of_cells(&summary.shape);
        input->own_voxel_size = cbrt(fabs(affine_determinant(&cell)));
        input->kind = SOURCE_MESH;
        job->counts[SOURCE_GRID]--;
        job->counts[SOURCE_MESH]++;
        return mesh_source_measure(job, input, error);
    }
    const double wanted = job->request->threshold;
    input->threshold = isnan(wanted) ? (summary.least + summary.most) / 2 : wanted;
    if (!(input->threshold <= summary.most))
        return FAIL_INPUT(error, "%s: no cell reaches the threshold; the values are from %g to %g",
                          input->path, summary.least, summary.most);
    const affine whole = affine_of(summary.shape.to_file), cell = map_of_cells(&summary.shape);
    input->bounds = affine_box(&whole, (box){{0, 0, 0}, {1, 1, 1}});
    input->z_up = summary.shape.z_up;
    input->own_voxel_size = INFINITY;
    for (size_t axis = 0; axis < 3; axis++)
        input->own_voxel_size =
            fmin(input->own_voxel_size,
                 vector_length(affine_direction(&cell, (vector){axis == 0, axis == 1, axis == 2})));
    /* Very oblong cells are not to make more than 64 voxels each. */
    const vector size = vector_subtract(input->bounds.high, input->bounds.low);
    const double most_voxels =
        64.0 * summary.shape.counts[0] * summary.shape.counts[1] * summary.shape.counts[2];
    input->own_voxel_size = fmax(input->own_voxel_size, cbrt(size.x * size.y * size.z / most_voxels));
    return true;
}

typedef struct grid_feed {
    const voxelizer *job;
    grid_shape shape;
    float *slices;    /* Slice z is number z % SLICES. */
    bool *rows_reach; /* For each row of those, whether a cell of it reaches the threshold. */
    float threshold;
    affine to_voxels, to_cells;
    sample_sender sender;
} grid_feed;

/* Beyond the grid, its edge goes on. */
static float value_at(const grid_feed *feed, int32_t x, int32_t y, int32_t z) {
    const uint32_t *counts = feed->shape.counts;
    const size_t i = (size_t)MIN(MAX(x, 0), (int32_t)counts[0] - 1),
                 j = (size_t)MIN(MAX(y, 0), (int32_t)counts[1] - 1);
    const size_t k = (size_t)MIN(MAX(z, 0), (int32_t)counts[2] - 1) % SLICES;
    return feed->slices[(k * counts[1] + j) * counts[0] + i];
}

/* Trilinear, at an offset of at most half a cell from a cell's centre. At no offset it is exactly the cell's.
 */
static double interpolate(const grid_feed *feed, int32_t x, int32_t y, int32_t z, const double offset[3]) {
    double sum = 0;
    for (unsigned corner = 0; corner < 8; corner++) {
        int32_t step[3];
        double weight = 1;
        for (unsigned axis = 0; axis < 3; axis++) {
            step[axis] = corner >> axis & 1 ? offset[axis] < 0 ? -1 : 1 : 0;
            weight *= step[axis] ? fabs(offset[axis]) : 1 - fabs(offset[axis]);
        }
        sum += weight > 0 ? weight * value_at(feed, x + step[0], y + step[1], z + step[2]) : 0;
    }
    return sum;
}

/* Sobel's filter for a voxel at a cell's centre, where plain differences would show the steps of a mask. */
static void find_normal(const grid_feed *feed, const int32_t cell[3], const double offset[3],
                        uint8_t bytes[2]) {
    const bool is_centred = offset[0] == 0 && offset[1] == 0 && offset[2] == 0;
    double slope[3] = {0};
    for (int32_t i = 0; i < 27; i++) {
        const int32_t step[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1},
                      distance = abs(step[0]) + abs(step[1]) + abs(step[2]);
        if (distance == 0 || (distance > 1 && !is_centred))
            continue;
        const int32_t x = cell[0] + step[0], y = cell[1] + step[1], z = cell[2] + step[2];
        const double value = is_centred ? value_at(feed, x, y, z) : interpolate(feed, x, y, z, offset);
        for (size_t axis = 0; axis < 3; axis++)
            slope[axis] -= step[axis] * value / (1 << distance);
    }
    vector normal = {0, 0, 0};
    for (size_t axis = 0; axis < 3; axis++)
        normal = vector_step(normal, vector_of(feed->to_cells.rows[axis]), slope[axis]);
    float unit[3];
    vector_store_floats(vector_unit(normal), unit);
    normal_encode(unit, bytes);
}

/* Only where the threshold passes close by is there a surface. Elsewhere a cut shows the voxels' faces. */
static bool send_cell(grid_feed *feed, const int32_t cell[3], bool near_surface, rs_error *error) {
    const vector low = {cell[0], cell[1], cell[2]};
    int32_t first[3], last[3];
    const box bounds = affine_box(&feed->to_voxels, (box){vector_step(low, (vector){1, 1, 1}, -1e-4),
                                                          vector_add(low, (vector){1, 1, 1})});
    bool more = centres_within(&feed->job->cells, bounds, false, first, last);
    for (int32_t at[3] = {first[0], first[1], first[2]}; more; more = next_voxel(at, first, last)) {
        double offset[3];
        vector_store(affine_point(&feed->to_cells, (vector){at[0] + 0.5, at[1] + 0.5, at[2] + 0.5}), offset);
        bool inside = true;
        for (size_t axis = 0; axis < 3; axis++) {
            offset[axis] = round(offset[axis] * 8192) / 8192 - cell[axis] - 0.5;
            inside = inside && offset[axis] >= -0.5 && offset[axis] < 0.5;
        }
        if (!inside ||
            (near_surface && !(interpolate(feed, cell[0], cell[1], cell[2], offset) >= feed->threshold)))
            continue;
        cell_value value = {
            {DEFAULT_GREY, DEFAULT_GREY, DEFAULT_GREY}, {NO_NORMAL, 0}, feed->job->grid_material};
        if (near_surface)
            find_normal(feed, cell, offset, value.normal);
        if (!sample_send(&feed->sender, at, value, SAMPLE_AT_CENTRE, error))
            return false;
    }
    return true;
}

/* How many of the nine cells around (y, z), at one x, reach the threshold. */
static uint32_t count_reaching(const grid_feed *feed, int32_t x, int32_t y, int32_t z) {
    uint32_t count = 0;
    for (int32_t k = z - 1; k <= z + 1; k++)
        for (int32_t j = y - 1; j <= y + 1; j++)
            count += value_at(feed, x, j, k) >= feed->threshold;
    return count;
}

static bool read_slice(grid_feed *feed, grid_reader *reader, size_t z, rs_error *error) {
    const size_t width = feed->shape.counts[0], height = feed->shape.counts[1], first = z % SLICES * height;
    if (!grid_read_slice(reader, feed->slices + first * width, error))
        return false;
    for (size_t row = first; row < first + height; row++) {
        const float *value = feed->slices + row * width, *const end = value + width;
        while (value < end && !(*value >= feed->threshold))
            value++;
        feed->rows_reach[row] = value < end;
    }
    return true;
}

/* Most rows of a sparse grid are far from any solid. */
static bool is_near_solid(const grid_feed *feed, int32_t y, int32_t z) {
    const uint32_t *counts = feed->shape.counts;
    for (int32_t k = MAX(z - 1, 0); k <= MIN(z + 1, (int32_t)counts[2] - 1); k++)
        for (int32_t j = MAX(y - 1, 0); j <= MIN(y + 1, (int32_t)counts[1] - 1); j++)
            if (feed->rows_reach[(size_t)k % SLICES * counts[1] + (size_t)j])
                return true;
    return false;
}

static bool send_slice(grid_feed *feed, int32_t z, rs_error *error) {
    for (int32_t y = 0; y < (int32_t)feed->shape.counts[1]; y++) {
        if (!is_near_solid(feed, y, z))
            continue;
        uint32_t here = count_reaching(feed, 0, y, z), before = here;
        for (int32_t x = 0; x < (int32_t)feed->shape.counts[0]; x++) {
            const uint32_t after = count_reaching(feed, x + 1, y, z), around = before + here + after;
            if (around && !send_cell(feed, (int32_t[3]){x, y, z}, around < 27, error))
                return false;
            before = here;
            here = after;
        }
    }
    return true;
}

bool grid_source_feed(voxelizer *job, source *input, rs_error *error) {
    grid_feed feed = {.job = job,
                      .threshold = (float)input->threshold,
                      .sender = {.samples = job->samples, .cells = &job->cells}};
    input_file own, *file = source_open(job, input, &own, error);
    grid_reader *reader = file ? grid_open(file, &feed.shape, error) : NULL;
    const size_t slice = (size_t)feed.shape.counts[0] * feed.shape.counts[1], depth = feed.shape.counts[2];
    feed.slices = reader ? allocate_array(slice * SLICES, sizeof(float)) : NULL;
    feed.rows_reach = allocate_array(feed.shape.counts[1], SLICES * sizeof(bool));
    bool ok = reader && ((feed.slices && feed.rows_reach) || FAIL_MEMORY(error, input->path));
    if (ok) {
        const affine to_file = map_of_cells(&feed.shape);
        feed.to_voxels = lattice_from(&job->cells, to_file.rows, (double[3]){0});
        feed.to_cells = affine_inverse(&feed.to_voxels);
    }
    for (size_t z = 0; ok && z < depth + SLICES / 2; z++)
        ok = (z >= depth || read_slice(&feed, reader, z, error)) &&
             (z < SLICES / 2 || send_slice(&feed, (int32_t)(z - SLICES / 2), error)) &&
             voxelizer_progress(job, input, fmin((double)z / (double)depth, 1), error);
    free(feed.slices);
    free(feed.rows_reach);
    grid_close(reader);
    file_close(&own);
    return ok && sample_flush(&feed.sender, error);
}
