/* `render info` for splats, and for the files that become octrees. Each is read to its end, and nothing is
 * built. */
#include "host/base/path.h"
#include "host/cli/facts.h"
#include "host/formats/points/survey.h"
#include "host/formats/splats/splats.h"
#include "host/formats/vox/vox.h"
#include "host/grid/grid.h"

static bool describe_svo(const char *path, uint32_t threads, cJSON *out, rs_error *error) {
    static const char *const names[SVO_STREAM_COUNT] = {"geometry_bytes", "color_bytes", "normal_bytes",
                                                        "material_bytes"};
    svo *tree = svo_open(path, error);
    uint64_t stream_bytes[SVO_STREAM_COUNT];
    const bool ok = tree && svo_check(tree, threads, stream_bytes, error);
    if (ok) {
        const svo_description *about = svo_describe(tree);
        const vector low = {about->low[0], about->low[1], about->low[2]},
                     high = {about->high[0], about->high[1], about->high[2]};
        add_kind(out, "octree", "SVO");
        add_count(out, "voxels", about->voxels);
        add_count(out, "resolution", about->resolution);
        cJSON_AddNumberToObject(out, "voxel_size", about->voxel_size);
        add_vector(out, "size", vector_subtract(high, low));
        add_bounds(out, (box){vector_step(vector_of(about->origin), low, about->voxel_size),
                              vector_step(vector_of(about->origin), high, about->voxel_size)});
        add_count(out, "levels", about->levels);
        add_count(out, "pages", about->pages);
        add_count(out, "materials", about->material_count);
        add_count(out, "bytes", about->file_bytes);
        for (size_t s = 0; s < SVO_STREAM_COUNT; s++)
            if (about->has[s])
                add_count(out, names[s], stream_bytes[s]);
        add_count(out, "decoded_bytes", about->pages * RS_OCTREE_PAGE_BYTES);
    }
    svo_close(tree);
    return ok;
}

static bool describe_vox(const input_file *file, const warnings *sink, cJSON *out, rs_error *error) {
    vox_file vox;
    vox_cells cells;
    const bool ok = vox_read_cells(file, &vox, &cells, error);
    add_kind(out, "voxels", "MagicaVoxel");
    add_count(out, "voxels", cells.count);
    if (cells.count) {
        /* Back in the file's own axes. */
        const box bounds = {{(double)cells.low[0], (double)-cells.high[2], (double)cells.low[1]},
                            {(double)cells.high[0], (double)-cells.low[2], (double)cells.high[1]}};
        vector sum = {0, 0, 0};
        for (const voxel *cell = cells.voxels; cell < cells.voxels + cells.count; cell++)
            sum = vector_add(sum, (vector){cell->value.color[0], cell->value.color[1], cell->value.color[2]});
        svo_description used = {0};
        vox_intern_materials(&vox, &cells, sink, &used, (uint8_t[256]){0});
        add_vector(out, "size", vector_subtract(bounds.high, bounds.low));
        add_bounds(out, bounds);
        add_vector(out, "mean_rgb", vector_scale(sum, 1 / (255 * (double)cells.count)));
        add_count(out, "materials", used.material_count);
    }
    add_count(out, "models", vox.models.count);
    add_count(out, "frames", vox.frame_count);
    add_count(out, "cameras", vox.has_camera);
    add_count(out, "version", vox.version);
    free(cells.voxels);
    vox_free(&vox);
    return ok;
}

bool describe_points(point_reader *reader, const char *path, cJSON *out, rs_error *error) {
    point_survey survey = {0};
    const bool ok = reader && survey_all(reader, path, &survey, error);
    if (ok) {
        const double full = points_color_full(points_format(reader), survey.brightest);
        add_kind(out, "points", points_format(reader)->name);
        add_count(out, "points", survey.count);
        add_bounds(out, survey.bounds);
        if (full > 0) {
            add_vector(out, "mean_rgb",
                       vector_scale(vector_of(survey.color_sum), 1 / (full * (double)survey.count)));
            cJSON_AddNumberToObject(out, "color_scale", full);
        }
    }
    survey_free(&survey);
    points_close(reader);
    return ok;
}

static bool describe_splats(input_file *file, const warnings *sink, cJSON *out, rs_error *error) {
    splat_reader *reader = splats_open(file, sink, error);
    uint64_t count = 0;
    box bounds = EMPTY_BOX;
    bool ended = false;
    for (splat_record next; reader && splats_read(reader, &next, &ended, error) && !ended; count++)
        box_add_point(&bounds, vector_of_floats(next.splat.centre));
    const bool ok = ended && count > 0;
    if (ok) {
        const splat_format *format = splats_format(reader);
        add_kind(out, "splats", format->name);
        add_count(out, "points", count);
        add_bounds(out, bounds);
        add_count(out, "degree", format->degree);
        if (format->version)
            add_count(out, "version", format->version);
    }
    splats_close(reader);
    return ok;
}

static bool describe_grid(input_file *file, cJSON *out, rs_error *error) {
    grid_summary summary;
    if (!grid_summarize(file, &summary, error))
        return false;
    const uint32_t *counts = summary.shape.counts;
    const affine to_file = affine_of(summary.shape.to_file);
    const bool is_sparse = summary.about.active_count;
    add_kind(out, "grid", is_sparse ? "OpenVDB" : path_has_extension(file->path, "vol") ? "Mitsuba" : "NRRD");
    if (is_sparse) {
        json_add_text(out, "grid", summary.about.name);
        json_add_text(out, "grids", summary.about.all_names);
        json_add_text(out, "class", summary.about.is_level_set ? "level set" : "fog volume");
        add_count(out, "active_voxels", summary.about.active_count);
    }
    add_vector(out, "size", (vector){counts[0], counts[1], counts[2]});
    cJSON_AddNumberToObject(out, "mean", summary.mean);
    cJSON_AddNumberToObject(out, "min", summary.least);
    cJSON_AddNumberToObject(out, "max", summary.most);
    if (summary.shape.placed)
        add_bounds(out, affine_box(&to_file, (box){{0, 0, 0}, {1, 1, 1}}));
    if (summary.non_finite_values)
        add_count(out, "non_finite", summary.non_finite_values);
    return true;
}

bool describe_voxel_file(input_file *file, uint32_t threads, const warnings *sink, cJSON *out,
                         rs_error *error) {
    if (path_has_extension(file->path, "svo"))
        return describe_svo(file->path, threads, out, error);
    if (path_has_extension(file->path, "vox"))
        return describe_vox(file, sink, out, error);
    if (grid_is_known(file->path))
        return describe_grid(file, out, error);
    if (splats_are_in(file))
        return describe_splats(file, sink, out, error);
    return !points_are_in(file) ||
           describe_points(points_open(file, NULL, sink, error), file->path, out, error);
}
