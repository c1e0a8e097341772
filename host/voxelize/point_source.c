/* Point clouds as inputs. A file is read twice. A pipe is measured by as much of its start as can be held,
 * and if the rest then proves those measures wrong, that is an error. */
#include "host/formats/splats/splats.h"
#include "host/voxelize/voxelizer.h"

#include <string.h>

enum {
    BATCH_POINTS = 1024,
    SURVEY_SAMPLES = 1 << 16
};

typedef struct point_pass {
    voxelizer *job;
    source *input;
    input_file own;
    point_reader *reader;
    bool ended;
    uint64_t dropped;
    size_t count;
    scan_point batch[BATCH_POINTS];
} point_pass;

static bool start_pass(point_pass *pass, const warnings *sink, rs_error *error) {
    source *input = pass->input;
    const char *columns = pass->job->request->columns;
    if (input->cloud)
        pass->reader = points_open_cloud(input->cloud, input->path, error);
    else if (input->pipe_has_more && !input->pipe)
        pass->reader = input->pipe = points_open_pipe(input->path, columns, sink, error);
    else if (input->pipe)
        pass->reader = input->pipe;
    else {
        input_file *file = source_open(pass->job, input, &pass->own, error);
        pass->reader = !file                 ? NULL
                       : splats_are_in(file) ? open_splats_as_points(file, sink, error)
                                             : points_open_again(file, columns, &input->copy, sink, error);
    }
    return pass->reader != NULL;
}

static void end_pass(point_pass *pass) {
    if (pass->reader != pass->input->pipe)
        points_close(pass->reader);
    file_close(&pass->own);
}

static const uint64_t *dropped_classes(const point_pass *pass) {
    static const uint64_t asprs_noise[4] = {1U << 7 | 1U << 18}, none[4] = {0};
    const voxelize_request *request = pass->job->request;
    if (request->has_dropped_classes)
        return request->dropped_classes;
    return points_format(pass->reader)->has_asprs_classes ? asprs_noise : none;
}

/* Reads a batch, and keeps those that the request wants. */
static bool read_batch(point_pass *pass, rs_error *error) {
    const voxelizer *job = pass->job;
    const uint64_t *dropped = dropped_classes(pass);
    const bool drops_withheld = dropped[0] | dropped[1] | dropped[2] | dropped[3];
    size_t count;
    if (!points_read(pass->reader, pass->batch, BATCH_POINTS, &count, error))
        return false;
    pass->ended = count < BATCH_POINTS;
    pass->count = 0;
    for (scan_point *next = pass->batch; next < pass->batch + count; next++) {
        next->position[2] *= job->z_scale;
        const vector at = vector_of(next->position);
        if (box_holds(job->keep, (box){at, at}) &&
            !(dropped[next->classification / 64] >> (next->classification % 64) & 1) &&
            !(next->withheld && drops_withheld))
            pass->batch[pass->count++] = *next;
    }
    pass->dropped += count - pass->count;
    return voxelizer_progress(pass->job, pass->input, points_progress(pass->reader), error);
}

static bool hold_batch(point_pass *pass, size_t most) {
    source *input = pass->input;
    if (!input->held.data) {
        input->held.capacity = most + BATCH_POINTS;
        input->held.data = allocate_array(input->held.capacity, sizeof(scan_point));
    }
    if (input->held.data)
        memcpy(input->held.data + input->held.count, pass->batch, pass->count * sizeof(scan_point));
    input->held.count += pass->count;
    input->pipe_has_more = !pass->ended;
    return input->held.data != NULL;
}

bool points_source_measure(voxelizer *job, source *input, rs_error *error) {
    const voxelize_request *request = job->request;
    const size_t samples = SURVEY_SAMPLES / job->counts[SOURCE_POINTS];
    const size_t most_held =
        job->pipe_count ? request->memory_bytes / 6 / job->pipe_count / sizeof(scan_point) + 1 : 1;
    point_pass pass = {.job = job, .input = input};
    const bool is_repeated = input->survey.most_samples != 0;
    survey_free(&input->survey);
    input->survey = survey_start(MAX(samples, 64));
    bool ok = start_pass(&pass, is_repeated ? NULL : request->sink, error);
    while (ok && !pass.ended && input->held.count < most_held)
        ok = read_batch(&pass, error) && ((survey_add(&input->survey, pass.batch, pass.count) &&
                                           (!input->pipe || hold_batch(&pass, most_held))) ||
                                          FAIL_MEMORY(error, input->path));
    if (ok) {
        input->format = *points_format(pass.reader);
        input->color_full = request->color_full > 0 && input->format.has_color
                                ? request->color_full
                                : points_color_full(&input->format, input->survey.brightest);
        input->bounds = input->survey.bounds;
        input->z_up = input->format.z_up;
        input->dropped = pass.dropped;
    }
    end_pass(&pass);
    return ok;
}

static bool color_point(const voxelizer *job, const source *input, const scan_point *subject,
                        uint8_t color[3], rs_error *error) {
    const voxelize_request *request = job->request;
    const float full = input->color_full,
                brightest = fmaxf(subject->color[0], fmaxf(subject->color[1], subject->color[2]));
    if (input->pipe && request->color == COLOR_AUTO && request->color_full == 0 && brightest > full &&
        full < UINT16_MAX)
        return FAIL_INPUT(
            error,
            "%s: the start of the pipe %s, but a later point has a colour of %g; give the value of "
            "white with --color-scale, such as 65535",
            input->path, full > 0 ? "had dim colours" : "was black", brightest);
    if (request->color != COLOR_AUTO || full == 0) {
        point_paint(job, subject, color);
        return true;
    }
    for (size_t i = 0; i < 3; i++) {
        const float scaled = subject->color[i] * 255 / full;
        color[i] = (uint8_t)(scaled < 0 ? 0 : scaled > 255 ? 255 : scaled + 0.5F);
    }
    return true;
}

static bool send_points(const point_pass *pass, const scan_point *points, size_t count, sample_sender *sender,
                        rs_error *error) {
    const voxelizer *job = pass->job;
    const lattice *cells = &job->cells;
    for (const scan_point *next = points; next < points + count; next++) {
        int32_t at[3];
        uint32_t spare = SAMPLE_IS_POINT;
        for (unsigned axis = 0; axis < 3; axis++) {
            const double coordinate = lattice_coordinate(cells, next->position[axis], axis) + LATTICE_SLACK;
            const double tolerance = 1 + 2e-4 * job->request->resolution; /* For a header that rounds. */
            if (coordinate < cells->low[axis] - tolerance || coordinate > cells->high[axis] + tolerance)
                return FAIL_INPUT(
                    error, "%s: the point (%.12g, %.12g, %.12g) lies %s", pass->input->path,
                    next->position[0], next->position[1], next->position[2],
                    job->floats
                        ? "too many voxels away from the first ones; give --box, or a larger --voxel-size"
                        : "outside the bounds that the header gave; give --voxel-size");
            at[axis] = MIN(MAX(floor_clamped(coordinate), cells->low[axis]), cells->high[axis] - 1);
            spare |=
                (uint32_t)MIN(MAX(floor_clamped((coordinate - at[axis]) * SAMPLE_STEPS), 0), SAMPLE_STEPS - 1)
                << (5 * axis);
        }
        cell_value value = {.material = job->point_material};
        normal_encode(next->normal, value.normal);
        if (!color_point(job, pass->input, next, value.color, error) ||
            !sample_send(sender, at, value, (uint16_t)spare, error))
            return false;
    }
    return true;
}

bool points_source_feed(voxelizer *job, source *input, rs_error *error) {
    const point_style *style = &job->style;
    point_pass pass = {.job = job, .input = input, .ended = input->pipe && !input->pipe_has_more};
    sample_sender sender = {
        .samples = job->samples,
        .cells = &job->cells,
        .margin = style->wants_normals || style->thicken ? style->reach + style->thicken + 1 : 0};
    if (!input->pipe && !input->survey.count)
        return true;
    bool ok = start_pass(&pass, NULL, error) &&
              (!input->held.count || send_points(&pass, input->held.data, input->held.count, &sender, error));
    ARRAY_FREE(&input->held);
    while (ok && !pass.ended) {
        ok = read_batch(&pass, error) && send_points(&pass, pass.batch, pass.count, &sender, error);
        input->survey.count += input->pipe ? pass.count : 0;
    }
    input->dropped += input->pipe ? pass.dropped : 0;
    end_pass(&pass);
    return ok && sample_flush(&sender, error);
}
