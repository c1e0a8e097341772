/* The state that a voxelizer's steps share. Each input is first measured; a plan follows from all measures;
 * then each input is fed to the sorter, except for meshes that fit in memory, which are drawn directly. */
#ifndef HOST_VOXELIZE_VOXELIZER_H
#define HOST_VOXELIZE_VOXELIZER_H

#include "host/formats/points/survey.h"
#include "host/grid/grid.h"
#include "host/voxelize/bricks.h"
#include "host/voxelize/voxelize.h"

#include <pthread.h>
#include <stdatomic.h>

/* The default base colour of 0.8, in sRGB. */
#define DEFAULT_GREY 231

typedef enum source_kind {
    SOURCE_MESH,
    SOURCE_POINTS,
    SOURCE_VOX,
    SOURCE_GRID,
    SOURCE_KINDS
} source_kind;

typedef struct source {
    const char *path;
    source_kind kind;
    box bounds;
    bool z_up;
    double own_voxel_size; /* 0 unless it is made of cells. */
    double done;           /* The share of the current step. */

    painted_model mesh; /* Empty unless it is kept in memory. */
    bool is_resident;
    double threshold;

    const point_cloud *cloud; /* NULL unless the points are in memory. */
    decoded_copy copy;
    point_survey survey;
    point_format format;
    float color_full;
    uint64_t dropped;
    point_reader *pipe;     /* Stays open between the steps, */
    ARRAY(scan_point) held; /* and these are the points that measuring took from it. */
    bool pipe_has_more;     /* Then the measures are those of its start only. */
} source;

struct voxelizer {
    const voxelize_request *request;
    uint32_t threads;
    source *sources;
    size_t counts[SOURCE_KINDS], pipe_count;
    uint64_t resident_bytes;

    /* These two start as the request's, and may be mended. */
    box keep;
    double z_scale;

    decoded_store store;
    point_survey points; /* Of all sources. */
    lattice cells;
    bool floats; /* The bounds are not known, so the lattice reaches far to all sides of the first points. */
    svo_description description;
    cell_rounding rounding;
    point_style style;
    uint8_t point_material, grid_material;
    double intensities[2], heights[2]; /* The ends of the ramps of colour. */
    size_t height_axis;

    surfaces resident;
    sorter *samples;
    svo_writer *writer;
    voxelize_report report;

    pthread_mutex_t lock; /* For progress, and `first_error`. */
    double step_start, step_share, step_done;
    atomic_bool failed;
    rs_error first_error;
};

/* Says how much of a source the current step has done. False if the job is to stop. Any thread. */
bool voxelizer_progress(voxelizer *job, source *input, double done, rs_error *error);

/* Opens a source's file in `own`, unless the request has it open. NULL after a failure. file_close(own) is
 * due. */
input_file *source_open(const voxelizer *job, const source *input, input_file *own, rs_error *error);

/* Each kind's two steps. Those of points run on several threads at once. Measuring a mesh file that holds
 * only points makes it a source of those, and measuring a level set makes it a mesh. */
bool mesh_source_measure(voxelizer *job, source *input, rs_error *error);
bool mesh_source_feed(voxelizer *job, source *input, rs_error *error);
bool points_source_measure(voxelizer *job, source *input, rs_error *error);
bool points_source_feed(voxelizer *job, source *input, rs_error *error);
bool vox_source_measure(voxelizer *job, source *input, rs_error *error);
bool vox_source_feed(voxelizer *job, source *input, rs_error *error);
bool grid_source_measure(voxelizer *job, source *input, rs_error *error);
bool grid_source_feed(voxelizer *job, source *input, rs_error *error);

/* Joins the sources' surveys, and warns of strays and of degrees. Sets `mended` if they must be taken again.
 */
bool review_points(voxelizer *job, bool *mended, rs_error *error);

/* Chooses the lattice, the channels and the points' style. */
bool voxelizer_plan(voxelizer *job, rs_error *error);

/* The sRGB colour of a point that has none of its own. */
void point_paint(const voxelizer *job, const scan_point *subject, uint8_t color[3]);
void choose_point_color(voxelizer *job);

static inline double box_longest(box bounds) {
    return fmax(bounds.high.x - bounds.low.x,
                fmax(bounds.high.y - bounds.low.y, bounds.high.z - bounds.low.z));
}

/* NULL after a failure. The file is borrowed. */
point_reader *open_splats_as_points(input_file *file, const warnings *sink, rs_error *error);

#endif
