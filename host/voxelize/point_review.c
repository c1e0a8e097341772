/* Looks over a whole survey: for the faults that ruin a picture of it, and for what to colour it by. */
#include "host/voxelize/voxelizer.h"

/* A degree of latitude, in metres. */
#define DEGREE_LENGTH 111195.0

/* Points are strays if the bounds would be many times smaller without the farthest hundredth on each side. */
static bool review_strays(voxelizer *job) {
    const voxelize_request *request = job->request;
    double low[3], high[3], range[2];
    for (size_t axis = 0; axis < 3; axis++) {
        survey_range(&job->points, axis, 0.01, range);
        low[axis] = range[0];
        high[axis] = range[1];
    }
    const box most = {vector_of(low), vector_of(high)};
    const double size = box_longest(most), factor = box_longest(job->points.bounds) / size;
    if (!(size > 1e-20 && factor > 8))
        return false;
    const box suggested = {vector_step(most.low, (vector){1, 1, 1}, -size / 2),
                           vector_step(most.high, (vector){1, 1, 1}, size / 2)};
    const int decimals = (int)fmin(fmax(3 - log10(size), 0), 12);
    warn_input(request->sink,
               "%s%s: a few stray points make the bounds %.0f times as wide as the rest; %s --box "
               "%.*f,%.*f,%.*f,%.*f,%.*f,%.*f",
               job->sources->path, request->input_count > 1 ? " and the other inputs" : "", factor,
               request->unattended ? "they are left out, as by 'render voxelize'" : "leave them out with",
               decimals, suggested.low.x, decimals, suggested.low.y, decimals, suggested.low.z, decimals,
               suggested.high.x, decimals, suggested.high.y, decimals, suggested.high.z);
    if (request->unattended)
        job->keep = suggested;
    return request->unattended;
}

static bool looks_like_degrees(box bounds) {
    const double width = fmax(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y);
    return bounds.low.x >= -180 && bounds.high.x <= 360 && bounds.low.y >= -90 && bounds.high.y <= 90 &&
           width > 0 && width < 2 && bounds.high.z - bounds.low.z > 100 * width;
}

bool review_points(voxelizer *job, bool *mended, rs_error *error) {
    const voxelize_request *request = job->request;
    survey_free(&job->points);
    job->points = survey_start(0);
    for (size_t i = 0; i < request->input_count; i++)
        if (!survey_join(&job->points, &job->sources[i].survey))
            return FAIL_MEMORY(error, "the survey of the points");
    if (!survey_discount_copies(&job->points))
        return FAIL_MEMORY(error, "the survey of the points");
    *mended = false;
    if (job->z_scale == 1 && job->sources->z_up && looks_like_degrees(job->points.bounds)) {
        warn_input(request->sink, "%s: x and y seem to be degrees, and z not; %s --z-scale %.3g for metres",
                   job->sources->path,
                   request->unattended ? "heights are scaled, as by 'render voxelize'"
                                       : "reproject the points, or give",
                   1 / DEGREE_LENGTH);
        job->z_scale = request->unattended ? 1 / DEGREE_LENGTH : 1;
        *mended = request->unattended;
    } else if (isinf(job->keep.low.x)) {
        *mended = review_strays(job);
    }
    return true;
}

void choose_point_color(voxelizer *job) {
    const voxelize_request *request = job->request;
    bool all_have_color = true, z_up = request->up != UP_AS_Y;
    box claimed = EMPTY_BOX;
    for (const source *input = job->sources; input < job->sources + request->input_count; input++) {
        all_have_color = all_have_color && (input->kind != SOURCE_POINTS || input->color_full > 0);
        job->description.has[SVO_COLOR] = job->description.has[SVO_COLOR] || input->color_full > 0;
        z_up = z_up && (input->z_up || request->up == UP_AS_Z);
        if (input->pipe_has_more && box_holds(input->format.claimed_bounds, input->bounds))
            box_add_box(&claimed, input->format.claimed_bounds);
    }
    /* The ends are left out, or a few glints and birds would take most of a ramp. */
    job->height_axis = z_up ? 2 : 1;
    survey_range(&job->points, 3, 0.02, job->intensities);
    survey_range(&job->points, job->height_axis, 0.01, job->heights);
    if (z_up && isfinite(claimed.high.z - claimed.low.z)) {
        job->heights[0] = fmin(job->heights[0], claimed.low.z);
        job->heights[1] = fmax(job->heights[1], claimed.high.z);
    }
    const uint64_t *seen = job->points.classes;
    const bool has_classes =
        mask_count(seen[0]) + mask_count(seen[1]) + mask_count(seen[2]) + mask_count(seen[3]) > 1;
    const bool has_intensities = job->intensities[0] < job->intensities[1];
    color_source chosen = request->color;
    if (chosen == COLOR_AUTO && !all_have_color)
        chosen = has_intensities ? COLOR_INTENSITY
                 : has_classes   ? COLOR_CLASS
                 : z_up          ? COLOR_HEIGHT
                                 : COLOR_NONE;
    if ((chosen == COLOR_INTENSITY && !has_intensities) || (chosen == COLOR_CLASS && !has_classes))
        warn_input(request->sink, "%s: the points do not differ in %s, so they all get one colour",
                   job->sources->path, chosen == COLOR_CLASS ? "class" : "intensity");
    job->report.point_color = chosen;
    job->description.has[SVO_COLOR] = job->description.has[SVO_COLOR] || chosen != COLOR_NONE;
}

static double share_within(const double range[2], double value) {
    return range[0] < range[1] ? fmin(fmax((value - range[0]) / (range[1] - range[0]), 0), 1) : 0.5;
}

void point_paint(const voxelizer *job, const scan_point *subject, uint8_t color[3]) {
    /* By the ASPRS's standard classes, in the hues that surveyors expect. */
    static const uint8_t classes[][3] = {{190, 190, 190}, {170, 170, 170}, {166, 128, 88}, {150, 190, 100},
                                         {90, 160, 70},   {40, 115, 55},   {205, 95, 70},  {230, 60, 200},
                                         {200, 170, 120}, {70, 130, 210},  {120, 90, 130}, {95, 95, 100},
                                         {215, 205, 150}, {235, 215, 80},  {240, 180, 50}, {200, 130, 40},
                                         {230, 150, 140}, {130, 140, 170}, {240, 80, 120}};
    /* From lowland to snow, as on a map. */
    static const uint8_t heights[][3] = {
        {45, 95, 130}, {70, 145, 105}, {190, 195, 115}, {180, 125, 80}, {235, 230, 225}};
    const size_t steps = COUNT_OF(heights) - 1;
    const double height = share_within(job->heights, subject->position[job->height_axis]) * (double)steps;
    const size_t below = (size_t)fmin(height, (double)steps - 1);
    const double grey = 50 + 185 * share_within(job->intensities, subject->intensity);
    for (size_t i = 0; i < 3; i++) {
        switch (job->report.point_color) {
        case COLOR_INTENSITY:
            color[i] = (uint8_t)grey;
            break;
        case COLOR_CLASS:
            color[i] = subject->classification < COUNT_OF(classes)
                           ? classes[subject->classification][i]
                           : (uint8_t)(70 + subject->classification * (37 + 30 * i) % 160);
            break;
        case COLOR_HEIGHT:
            color[i] = (uint8_t)(heights[below][i] +
                                 (height - (double)below) * (heights[below + 1][i] - heights[below][i]));
            break;
        default:
            color[i] = DEFAULT_GREY;
        }
    }
}
