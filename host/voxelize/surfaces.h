/* The triangles of models, numbered in one sequence, placed among the voxels and ready to be drawn. */
#ifndef HOST_VOXELIZE_SURFACES_H
#define HOST_VOXELIZE_SURFACES_H

#include "host/octree/brick.h"
#include "host/octree/svo.h"
#include "host/voxelize/lattice.h"
#include "host/voxelize/texture.h"

/* What a voxel keeps of a material. */
typedef struct paint {
    float color[3], alpha, cutoff;
    const mip_texture *color_map, *alpha_map; /* Either may be NULL. */
    uint8_t material;
} paint;

typedef struct painted_model {
    model loaded;
    paint *paints;     /* For each material, and then for none. */
    mip_texture *maps; /* Two for each texture: the second weighs its colours by alpha. */
} painted_model;

/* Makes the paints of `loaded`, and adds what they need to the description. painted_free() is due anyway. */
bool painted_make(painted_model *subject, const char *path, const warnings *sink,
                  svo_description *description, rs_error *error);
void painted_free(painted_model *subject);

/* About what it takes in memory while it is drawn. */
uint64_t model_bytes(const model *loaded);

typedef struct surface_part {
    const painted_model *owner;
    const model_instance *instance;
    const model_mesh *mesh;
    affine to_voxels, to_normals;
    uint32_t first_triangle;
} surface_part;

typedef struct surfaces {
    const lattice *cells;
    ARRAY(surface_part) parts;
    uint32_t triangle_count;
} surfaces;

/* Borrows the model. */
bool surfaces_add(surfaces *all, const painted_model *subject, const char *path, rs_error *error);

/* Gives a triangle's corners in voxels, and returns its part. */
const surface_part *surfaces_locate(const surfaces *all, uint32_t triangle, double corners[3][3]);

/* Twice the triangle's area, along its normal. */
static inline vector triangle_cross(double corners[3][3]) {
    return vector_cross(vector_subtract(vector_of(corners[1]), vector_of(corners[0])),
                        vector_subtract(vector_of(corners[2]), vector_of(corners[0])));
}

void surfaces_draw(const surfaces *all, uint32_t triangle, const brick_frame *frame, brick *block);

/* Hands out, brick by brick in the tree's order, the triangles that touch each. */
typedef struct binner {
    const surfaces *all;
    struct bin_level {
        ARRAY(uint32_t) triangles; /* Of each cell in turn. */
        size_t starts[65];
        uint64_t waiting; /* The cells that have some, and have not been visited. */
    } levels[RS_OCTREE_MAX_LEVELS - BRICK_LEVELS];
    ARRAY(uint64_t) masks;
    uint32_t top, level;
    uint64_t node; /* The key of the one at `level`. */

    /* The current brick; its key is UINT64_MAX at the end. */
    uint64_t key;
    const uint32_t *triangles;
    size_t count;
} binner;

/* These are false when memory runs out. binner_free() is due anyway. */
bool binner_start(binner *bins, const surfaces *all);
bool binner_advance(binner *bins);
void binner_free(binner *bins);

#endif
