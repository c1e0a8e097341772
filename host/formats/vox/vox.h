/* MagicaVoxel files, versions 150 and 200 (ephtracy's "MagicaVoxel-file-format-vox" and its extension). What
 * is here has the file's own axes, with Z up, unless it says otherwise. */
#ifndef HOST_FORMATS_VOX_VOX_H
#define HOST_FORMATS_VOX_VOX_H

#include "host/base/cursor.h"
#include "host/base/file.h"
#include "host/base/text.h"
#include "host/octree/svo.h"
#include "host/scene/model.h"

typedef struct vox_model {
    uint32_t size[3];
    uint32_t count;
    const uint8_t *voxels; /* In the file: x, y, z and a palette index for each. */
} vox_model;

/* Rows of a map whose linear part only swaps and mirrors axes. */
typedef struct vox_transform {
    int64_t rows[3][4];
} vox_transform;

#define VOX_IDENTITY ((vox_transform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

/* From a frame on, a transform node has this transform, or a shape this model. A group's are its children. */
typedef struct vox_key {
    int64_t frame;
    uint32_t target;
    vox_transform transform;
} vox_key;

typedef enum vox_node_kind {
    VOX_TRANSFORM,
    VOX_GROUP,
    VOX_SHAPE
} vox_node_kind;

typedef struct vox_node {
    uint32_t id, layer;
    vox_node_kind kind;
    bool hidden, loops;
    size_t first_key, key_count; /* By rising frame. */
} vox_node;

typedef struct vox_file {
    const char *path;
    uint32_t version;
    ARRAY(vox_model) models;
    ARRAY(vox_node) nodes; /* By rising id. The root is the first. */
    ARRAY(vox_key) keys;
    ARRAY(uint32_t) hidden_layers;
    uint32_t frame_count;

    /* These three are by palette index. */
    uint8_t palette[256][3];
    svo_material materials[256];
    bool is_cloud[256];

    /* These have Y up, and no names. */
    bool has_camera, has_sun, has_sky;
    bool has_other_sky, has_fog; /* Neither is rendered. */
    model_camera camera;
    double sun[3], sun_direction[3], sun_angle, sky[3];
} vox_file;

/* Borrows the models' voxels from the file. vox_free() is due even on failure. */
bool vox_read(const input_file *file, vox_file *vox, rs_error *error);
void vox_free(vox_file *vox);

/* A visible use of a shape. Every frame has the same ones, in the same order. */
typedef struct vox_placement {
    const vox_node *shape;
    uint32_t model;
    vox_transform transform;
    bool moves;
} vox_placement;

typedef ARRAY(vox_placement) vox_placements;

/* Replaces the content of `out`. */
bool vox_place(const vox_file *vox, uint32_t frame, vox_placements *out, rs_error *error);

/* Distinct voxels by rising key, with Y up. Their `material` is the palette index. */
typedef struct vox_cells {
    voxel *voxels;
    size_t count;
    int64_t low[3], high[3]; /* Key 0 is at `low`. */
} vox_cells;

/* Where placements overlap, the later one wins. The caller frees the voxels. */
bool vox_gather(const vox_file *vox, const vox_placement *placements, size_t count, vox_cells *out,
                rs_error *error);

/* Reads a file, and gathers its first frame. Both are to be freed even on failure. */
bool vox_read_cells(const input_file *file, vox_file *vox, vox_cells *out, rs_error *error);

/* Adds the materials that the cells use to a table, and gives each palette index's place there. */
bool vox_intern_materials(const vox_file *vox, const vox_cells *cells, const warnings *sink,
                          svo_description *description, uint8_t slots[256]);

/* Makes a mesh of the emissive cells' exposed faces, merged into rectangles, with positions relative to `low`
 * and slots from `slots`. It may be empty. False when memory runs out; the caller frees the mesh anyway. */
bool vox_emissive_mesh(const vox_file *vox, const vox_cells *cells, const uint8_t slots[256],
                       model_mesh *mesh);

/* Between the chunks' readers. */

/* Of two nodes. */
int vox_compare_ids(const void *first, const void *second);

/* Steps over a dictionary, and returns a cursor at its start. */
byte_cursor vox_take_dictionary(byte_cursor *bytes);

/* Empty if there is none. */
span vox_lookup(byte_cursor dictionary, const char *key);

/* Leaves `values` as they are, and is false, unless the entry has that many finite numbers. */
bool vox_numbers(byte_cursor dictionary, const char *key, double *values, size_t count);

void vox_set_default_look(vox_file *vox);
void vox_read_material(vox_file *vox, byte_cursor *bytes);
void vox_read_old_material(vox_file *vox, byte_cursor *bytes);
void vox_read_camera(vox_file *vox, byte_cursor *bytes);
void vox_read_lighting(vox_file *vox, byte_cursor *bytes);

/* Tints each emission by its colour, once both are known. */
void vox_finish_look(vox_file *vox);

#endif
