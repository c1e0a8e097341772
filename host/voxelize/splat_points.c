/* The centres of Gaussian splats, as points with their colours. An octree cannot say that its Y points down,
 * so such splats are stood up here, as a render of them does. */
#include "host/formats/splats/splats.h"
#include "host/voxelize/voxelizer.h"

/* Fainter splats are haze, which a solid voxel would overstate. */
#define LEAST_OPACITY 0.1F

static bool next_point(void *reader, scan_point *out, bool *ended, rs_error *error) {
    splat_record record;
    const rs_splat *splat = &record.splat;
    do {
        if (!splats_read(reader, &record, ended, error))
            return false;
        if (*ended)
            return true;
    } while (splat->opacity < LEAST_OPACITY);
    const float turn = splats_format(reader)->y_up ? 1 : -1;
    *out = (scan_point){.position = {splat->centre[0], turn * splat->centre[1], turn * splat->centre[2]}};
    for (size_t i = 0; i < 3; i++)
        out->color[i] = fminf(fmaxf(splat->color[i], 0), 1);
    return true;
}

static double progress(const void *reader) {
    return splats_progress(reader);
}

static void close_reader(void *reader) {
    splats_close(reader);
}

point_reader *open_splats_as_points(input_file *file, const warnings *sink, rs_error *error) {
    splat_reader *reader = splats_open(file, sink, error);
    if (!reader)
        return NULL;
    const point_format format = {.name = splats_format(reader)->name,
                                 .has_color = true,
                                 .color_may_be_fraction = true,
                                 .claimed_bounds = EMPTY_BOX};
    return points_open_supply((point_supply){reader, next_point, progress, close_reader}, format, file->path,
                              error);
}
