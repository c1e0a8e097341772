/* Whole grids: loaded as densities, or measured. */
#include "host/grid/grid.h"

#include "host/base/array.h"
#include "host/base/path.h"
#include "host/grid/vdb.h"

#include <inttypes.h>
#include <math.h>

bool grid_is_known(const char *path) {
    return span_place(span_of(path_extension(path)), DENSE_GRID_EXTENSIONS " vdb");
}

static void clean(grid *loaded, size_t count, const char *path, const warnings *sink) {
    uint64_t replaced = 0;
    for (size_t i = 0; i < count; i++) {
        if (loaded->values[i] >= 0)
            continue;
        loaded->values[i] = 0;
        replaced++;
    }
    if (replaced)
        warn_input(sink, "%s: %" PRIu64 " densities are negative or not finite, and count as 0", path,
                   replaced);
}

bool grid_check_name(const input_file *file, rs_error *error) {
    return !file->grid_name || path_has_extension(file->path, "vdb") ||
           FAIL_INPUT(error, "%s: has no grid named '%.80s'; only OpenVDB files name their grids", file->path,
                      file->grid_name);
}

static bool decode_sparse(input_file *file, const warnings *sink, grid *out, rs_error *error) {
    vdb_content content;
    const bool ok = vdb_read(file, sink, &content, error) &&
                    (!content.grids->about.is_level_set ||
                     FAIL_INPUT(error, "%s: '%s' is a level set, not smoke; name it as an object's 'file'",
                                file->path, content.grids->about.name));
    *out = content.grids[0];
    if (!ok)
        grid_free(out);
    return ok;
}

bool grid_decode(input_file *file, const warnings *sink, grid *out, rs_error *error) {
    *out = (grid){0};
    if (path_has_extension(file->path, "vdb"))
        return decode_sparse(file, sink, out, error);
    grid_reader *reader = grid_open(file, &out->shape, error);
    if (!reader)
        return false;
    const size_t slice = (size_t)out->shape.counts[0] * out->shape.counts[1];
    out->values = allocate_array(slice * out->shape.counts[2], sizeof(float));
    bool ok = out->values || FAIL_MEMORY(error, file->path);
    for (size_t z = 0; ok && z < out->shape.counts[2]; z++)
        ok = grid_read_slice(reader, out->values + z * slice, error);
    grid_close(reader);
    if (ok)
        clean(out, slice * out->shape.counts[2], file->path, sink);
    else
        grid_free(out);
    return ok;
}

bool grid_load(const char *path, const char *grid_name, const warnings *sink, grid *out, rs_error *error) {
    *out = (grid){0};
    if (!grid_is_known(path))
        return FAIL_INPUT(
            error, "%s: not a format of grid that can be read; convert it to .vdb, .nrrd or .vol", path);
    input_file file;
    bool ok = file_open(path, &file, error);
    file.grid_name = grid_name;
    ok = ok && grid_decode(&file, sink, out, error);
    file_close(&file);
    return ok;
}

rs_grid grid_view(const grid *loaded) {
    const uint32_t *counts = loaded->values ? loaded->shape.counts : loaded->about.counts;
    return (rs_grid){sizeof(rs_grid),
                     {counts[0], counts[1], counts[2]},
                     loaded->values,
                     loaded->bricks,
                     .levels = loaded->levels};
}

affine grid_shape_to_view(const grid *loaded) {
    const vdb_section *about = &loaded->about;
    affine map = affine_translation((vector){0});
    for (size_t axis = 0; axis < 3 && !loaded->values; axis++) {
        map.rows[axis][axis] = (double)about->size[axis] / about->counts[axis];
        map.rows[axis][3] = (double)about->first[axis] / about->counts[axis];
    }
    return map;
}

void grid_free(grid *loaded) {
    free(loaded->values);
    file_close(&loaded->stored);
    *loaded = (grid){0};
}

/* The inactive cells within the box count as 0. */
static bool summarize_sparse(const input_file *file, grid_summary *summary, rs_error *error) {
    vdb_content content;
    const bool ok = vdb_read(file, NULL, &content, error);
    const vdb_section *about = &content.grids->about;
    const double cells = (double)about->size[0] * about->size[1] * about->size[2];
    const bool has_gaps = (double)about->active_count < cells && !about->is_level_set;
    *summary = (grid_summary){
        content.grids->shape, about->sum / cells, has_gaps ? 0 : about->least, about->most, 0, *about};
    grid_free(content.grids);
    return ok;
}

bool grid_summarize(input_file *file, grid_summary *summary, rs_error *error) {
    if (path_has_extension(file->path, "vdb"))
        return summarize_sparse(file, summary, error);
    *summary = (grid_summary){.least = INFINITY, .most = -INFINITY};
    grid_reader *reader = grid_open(file, &summary->shape, error);
    if (!reader)
        return false;
    const size_t slice = (size_t)summary->shape.counts[0] * summary->shape.counts[1];
    float *values = allocate_array(slice, sizeof *values);
    bool ok = values || FAIL_MEMORY(error, file->path);
    double sum = 0;
    for (size_t z = 0; ok && z < summary->shape.counts[2]; z++) {
        ok = grid_read_slice(reader, values, error);
        for (size_t i = 0; ok && i < slice; i++) {
            summary->non_finite_values += isnan(values[i]) != 0;
            sum += isnan(values[i]) ? 0 : values[i];
            summary->least = MIN(values[i], summary->least);
            summary->most = MAX(values[i], summary->most);
        }
    }
    summary->mean = sum / (double)(slice * summary->shape.counts[2] - summary->non_finite_values);
    free(values);
    grid_close(reader);
    return ok;
}
