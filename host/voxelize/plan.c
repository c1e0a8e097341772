/* Chooses the lattice and the channels, from the request and the inputs' measures. */
#include "host/voxelize/voxelizer.h"

#include <string.h>

typedef struct extent {
    double low[3], high[3];
    double own_voxel_size; /* The smallest that a source has; infinite if none has one. */
    bool is_open;          /* A pipe may go beyond it. */
} extent;

static bool is_usable(box bounds) {
    return bounds.low.x <= bounds.high.x && bounds.low.y <= bounds.high.y && bounds.low.z <= bounds.high.z &&
           box_longest(bounds) < 1e19;
}

/* Where the rest of a pipe must lie, going by its header or else by --box. False if neither tells. */
static bool guess_pipe_bounds(const voxelizer *job, const source *input, box *bounds) {
    box claimed = input->format.claimed_bounds;
    claimed.low.z *= job->z_scale;
    claimed.high.z *= job->z_scale;
    const double slack = 1e-4 * box_longest(claimed); /* Headers often round. */
    const box widened = {vector_step(claimed.low, (vector){1, 1, 1}, -slack),
                         vector_step(claimed.high, (vector){1, 1, 1}, slack)};
    const bool is_plausible = is_usable(claimed) && slack > 0 && box_holds(widened, input->bounds);
    *bounds = is_plausible ? claimed : job->keep;
    return is_plausible || job->request->has_box;
}

static bool find_extent(const voxelizer *job, extent *out, rs_error *error) {
    box all = EMPTY_BOX;
    *out = (extent){.own_voxel_size = INFINITY};
    for (const source *input = job->sources; input < job->sources + job->request->input_count; input++) {
        box bounds = input->bounds;
        if (input->pipe_has_more && job->request->voxel_size > 0 && !box_is_empty(bounds))
            out->is_open = true;
        else if (input->pipe_has_more && !guess_pipe_bounds(job, input, &bounds))
            return FAIL_INPUT(
                error,
                "%s: the pipe is too long to measure in memory, and has no header with its true bounds; "
                "give --voxel-size, or --box with --resolution",
                input->path);
        box_add_box(&all, bounds);
        if (input->own_voxel_size > 0)
            out->own_voxel_size = fmin(out->own_voxel_size, input->own_voxel_size);
    }
    const box keep = job->keep;
    all =
        (box){{fmax(all.low.x, keep.low.x), fmax(all.low.y, keep.low.y), fmax(all.low.z, keep.low.z)},
              {fmin(all.high.x, keep.high.x), fmin(all.high.y, keep.high.y), fmin(all.high.z, keep.high.z)}};
    vector_store(all.low, out->low);
    vector_store(all.high, out->high);
    return is_usable(all) || FAIL_INPUT(error, "%s%s: no points, triangles or cells %s", job->sources->path,
                                        job->request->input_count > 1 ? " and the other inputs" : "",
                                        job->request->has_box   ? "lie within --box"
                                        : job->sources->dropped ? "are left by --drop-classes"
                                                                : "are there");
}

/* Few points get small voxels and wide discs, for a smooth surface; many are kept to about 30 million voxels.
 */
static double fit_to_spacing(voxelizer *job, double spacing, double longest) {
    const double count = job->points.points.total, wanted_voxels = 30e6;
    const double in_voxels = fmin(sqrt(wanted_voxels / count), count < 1e6 ? 4 : 2);
    const double size = fmax(spacing > 0 ? spacing / in_voxels : longest / 32, 2 * longest / VOXEL_RANGE);
    if (job->request->thicken < 0)
        job->style.thicken =
            spacing > 0 ? (int32_t)fmin(round(1.3 * spacing / size), VOXELIZE_MOST_THICKENING) : 0;
    return size;
}

/* With a size given, faces lie at multiples of it from the box's corner or from 0, so that files line up. */
static bool place_axis(voxelizer *job, const extent *bounds, size_t axis, rs_error *error) {
    const voxelize_request *request = job->request;
    lattice *cells = &job->cells;
    double keep[2][3];
    vector_store(job->keep.low, keep[0]);
    vector_store(job->keep.high, keep[1]);
    const double size = cells->voxel_size;
    double origin = bounds->low[axis];
    if (request->voxel_size > 0) {
        const double anchor = request->has_box ? keep[0][axis] : 0;
        /* In base 4 this is all 1s and 2s, so it lies well inside its node at every level. */
        const double middle = bounds->is_open ? 0x66666 : 0;
        origin = anchor + (floor((origin - anchor) / size + LATTICE_SLACK) - middle) * size;
    } else if (!request->resolution && isfinite(bounds->own_voxel_size)) {
        const double anchor = ((const double[]){job->sources->bounds.low.x, job->sources->bounds.low.y,
                                                job->sources->bounds.low.z})[axis];
        origin = isfinite(anchor) ? anchor + floor((origin - anchor) / size + LATTICE_SLACK) * size : origin;
    }
    const double reach = (bounds->high[axis] - origin) / size;
    const double wanted = bounds->is_open ? VOXEL_RANGE
                          : job->counts[SOURCE_POINTS] && !request->resolution
                              ? floor(reach + LATTICE_SLACK) + 1
                              : ceil(reach - LATTICE_SLACK);
    const double count = fmax(fmin(wanted, ceil((keep[1][axis] - origin) / size - LATTICE_SLACK)), 1);
    if (!(count <= VOXEL_RANGE))
        return FAIL_INPUT(error,
                          "%s: voxels of %g are too small: a side would need %.0f, and the limit is %u; "
                          "give 'render voxelize' a larger --voxel-size, or --box",
                          job->sources->path, size, reach, VOXEL_RANGE);
    if (!(fabs(origin) / size < 1e14))
        return FAIL_INPUT(error, "%s: voxels of %g are too small to tell apart at a distance of %g from 0",
                          job->sources->path, size, fabs(origin));
    cells->origin[axis] = job->description.origin[axis] = origin;
    cells->low[axis] = MAX(floor_clamped((keep[0][axis] - origin) / size + LATTICE_SLACK), 0);
    cells->high[axis] = (int32_t)count;
    return true;
}

static void choose_channels(voxelizer *job) {
    const voxelize_request *request = job->request;
    svo_description *about = &job->description;
    const bool only_vox = job->counts[SOURCE_VOX] == request->input_count;
    if (job->counts[SOURCE_POINTS]) {
        svo_intern_material(about, &SVO_MATTE, &job->point_material);
        choose_point_color(job);
    }
    if (job->counts[SOURCE_GRID])
        svo_intern_material(about, &SVO_PLAIN, &job->grid_material);
    about->has[SVO_COLOR] = about->has[SVO_COLOR] && request->color != COLOR_NONE;
    about->has[SVO_NORMAL] = request->normal_bits && !only_vox;
    about->has[SVO_MATERIAL] = about->material_count > 1;
    /* Without colours, a material's white would stand in for the default grey. */
    if (!about->has[SVO_COLOR] && about->material_count == 1 && !svo_material_emits(about->materials) &&
        about->materials->metallic == 0 && about->materials->transmission == 0)
        about->material_count = 0;
    about->z_up = request->up != UP_AS_Y;
    for (size_t i = 0; i < request->input_count && request->up == UP_AS_INPUTS; i++)
        about->z_up = about->z_up && job->sources[i].z_up;
    job->rounding = rounding_make(request->color_tolerance, request->normal_bits ? request->normal_bits : 8);
}

bool voxelizer_plan(voxelizer *job, rs_error *error) {
    const voxelize_request *request = job->request;
    extent bounds;
    if (!find_extent(job, &bounds, error))
        return false;
    const double longest = box_longest((box){vector_of(bounds.low), vector_of(bounds.high)});
    const double spacing = survey_spacing(&job->points);
    job->style.thicken = MAX(request->thicken, 0);
    double size = request->voxel_size > 0 ? request->voxel_size
                  : request->resolution   ? longest / request->resolution
                                          : bounds.own_voxel_size;
    if (isinf(size) && job->points.count == 0)
        return FAIL_INPUT(error, "%s: give --resolution or --voxel-size", job->sources->path);
    size = isinf(size) ? fit_to_spacing(job, spacing, longest) : size;
    /* The cells of a small grid would show as steps. */
    if (request->unattended && job->counts[SOURCE_GRID])
        size /= fmin(ceil(160 * size / longest), 8);
    /* What has next to no extent becomes one voxel. */
    job->cells.voxel_size = job->description.voxel_size = size = size >= 1e-30 ? size : 1;
    job->floats = bounds.is_open;
    for (size_t axis = 0; axis < 3; axis++)
        if (!place_axis(job, &bounds, axis, error))
            return false;
    job->description.resolution = longest > 0 ? request->resolution : 0;
    choose_channels(job);
    job->style.wants_normals = job->description.has[SVO_NORMAL];
    job->style.reach = (int32_t)fmin(fmax(ceil(2.5 * spacing / size), 3 + 2 * job->style.thicken),
                                     SAMPLE_MARGIN - 1 - job->style.thicken);
    return true;
}
