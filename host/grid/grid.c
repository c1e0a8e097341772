/* Whole grids: loaded as densities, or measured. */
#include "host/grid/grid.h"

#include "host/base/array.h"
#include "host/base/path.h"

#include <inttypes.h>
#include <math.h>

bool grid_is_known(const char *path) {
    return span_place(span_of(path_extension(path)), GRID_EXTENSIONS);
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

bool grid_decode(input_file *file, const warnings *sink, grid *out, rs_error *error) {
    *out = (grid){0};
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

bool grid_load(const char *path, const warnings *sink, grid *out, rs_error *error) {
    *out = (grid){0};
    if (!grid_is_known(path))
        return FAIL_INPUT(error, "%s: not a format of grid that can be read; convert it to .nrrd or .vol",
                          path);
    input_file file;
    const bool ok = file_open(path, &file, error) && grid_decode(&file, sink, out, error);
    file_close(&file);
    return ok;
}

rs_grid grid_view(const grid *loaded) {
    const uint32_t *counts = loaded->shape.counts;
    return (rs_grid){sizeof(rs_grid), {counts[0], counts[1], counts[2]}, loaded->values};
}

void grid_free(grid *loaded) {
    free(loaded->values);
    *loaded = (grid){0};
}

bool grid_summarize(input_file *file, grid_summary *summary, rs_error *error) {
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
            summary->least = values[i] < summary->least ? values[i] : summary->least;
            summary->most = values[i] > summary->most ? values[i] : summary->most;
        }
    }
    summary->mean = sum / (double)(slice * summary->shape.counts[2] - summary->non_finite_values);
    free(values);
    grid_close(reader);
    return ok;
}
