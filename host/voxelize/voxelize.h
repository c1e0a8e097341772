/* Builds an .svo file from meshes, point clouds, .vox models and grids, within a limit on memory. */
#ifndef HOST_VOXELIZE_VOXELIZE_H
#define HOST_VOXELIZE_VOXELIZE_H

#include "host/base/file.h"
#include "host/base/space.h"
#include "host/formats/points/points.h"
#include "host/octree/svo_writer.h"
#include "host/scene/model.h"

#define VOXELIZE_LEAST_MEMORY (16U << 20)
#define VOXELIZE_MOST_THICKENING 10

typedef enum color_source {
    COLOR_AUTO, /* The file's, or for points the first of the next three that varies. */
    COLOR_INTENSITY,
    COLOR_CLASS,
    COLOR_HEIGHT,
    COLOR_NONE
} color_source;

typedef enum up_choice {
    UP_AS_INPUTS,
    UP_AS_Y,
    UP_AS_Z
} up_choice;

typedef struct voxelize_request {
    const char *const *inputs;
    size_t input_count;
    input_file *open_input;        /* Stands for the only input, if it is not NULL. */
    const point_cloud *open_cloud; /* Likewise, and before that. */
    /* model_is_known() and model_decode() of host/import/import.h, or NULL if no input is a mesh. */
    bool (*is_model)(const char *path);
    bool (*decode_model)(input_file *file, uint32_t threads, const warnings *sink, model *out,
                         rs_error *error);

    /* With neither, a .vox or a grid keeps its own cells, and points get a size that suits their spacing. */
    uint32_t resolution;
    double voxel_size;
    bool has_box;
    box keep;

    uint64_t memory_bytes;
    const char *spill_folder;
    uint32_t threads;

    color_source color;
    uint32_t color_tolerance;
    uint32_t normal_bits; /* 0 for no normals. */
    bool smooth;          /* Compute vertex normals for meshes, in place of their own. */
    up_choice up;
    double threshold; /* NaN for halfway between a grid's extremes. */

    int32_t thicken;          /* Negative for 0, or with no given size as much as closes the surface. */
    bool has_dropped_classes; /* Without them, LAS loses its classes of noise, and other formats nothing. */
    uint64_t dropped_classes[4]; /* A bit for each. If any is set, withheld points go too. */
    const char *columns;
    const char *grid_name; /* As in input_file. */
    float color_full;      /* 0 to tell it from each file's brightest value. */
    double z_scale;

    /* For a picture with no options given: leave out strays and rescale heights over degrees, instead of only
     * warning of them, and refine a small grid. */
    bool unattended;

    const warnings *sink;
    /* Told the share that is done, one call at a time; returns false to stop with an error. May be NULL. */
    bool (*progress)(void *context, double share);
    void *progress_context;
} voxelize_request;

/* One thread, and no inputs. */
voxelize_request voxelize_defaults(void);

typedef struct voxelize_report {
    svo_report file;
    uint64_t triangles, points, dropped_points, spilled_bytes;
    uint32_t thicken;
    color_source point_color; /* Of the points that have none of their own. */
} voxelize_report;

typedef struct voxelizer voxelizer;

/* Reads and sorts the inputs. It leaves no named file, even if it is killed. NULL after a failure. The
 * request is borrowed. */
voxelizer *voxelizer_prepare(const voxelize_request *request, rs_error *error);

/* Once only. `path` serves messages. */
bool voxelizer_write(voxelizer *job, FILE *stream, const char *path, voxelize_report *report,
                     rs_error *error);

/* Takes NULL too. */
void voxelizer_free(voxelizer *job);

#endif
