/* What every importer gives: the meshes, materials and images of one file, in the file's own axes and units,
 * laid out so that a scene can lend them to a device without copying. */
#ifndef HOST_IMPORT_MODEL_H
#define HOST_IMPORT_MODEL_H

#include "host/base/array.h"
#include "host/base/error.h"
#include "host/image/image.h"

/* Of the vertices, and of the triangles, in one mesh. */
#define MODEL_MAX_COUNT 0x7fffffffU

/* Each array is its own allocation, and all but `positions` and `triangles` may be NULL. Every value is
 * finite and every index in range. Attributes mean what rs_attribute says. */
typedef struct model_mesh {
    size_t vertex_count, triangle_count;
    float *positions; /* 3 a vertex */
    float *normals;   /* 3 a vertex */
    float *uvs;       /* 2 a vertex; (0, 0) is an image's bottom left corner */
    void *colors;
    uint32_t color_format, color_components;
    uint32_t *triangles; /* 3 a triangle */
    uint32_t *slots;     /* 1 a triangle, into model_instance.materials; NULL means all 0 */
} model_mesh;

typedef struct model_instance {
    uint32_t mesh;
    double to_model[3][4]; /* The file's coordinates are model.origin + to_model * position. */
    ARRAY(uint32_t)
    materials; /* For each slot, into model.materials, or RS_NONE where the file gives none. */
} model_instance;

/* A "pbr" node of docs/device-abi.md. A mesh with colours and no material gets a white one. */
typedef struct model_material {
    char *name;
    ARRAY(rs_parameter) parameters; /* Names are static, and `texture` is into model.textures. */
} model_material;

/* An "image" texture node. */
typedef struct model_texture {
    uint32_t image; /* Into model.images. */
    bool srgb;
} model_texture;

typedef struct model {
    double origin[3]; /* 0 unless the model lies so far out that floats would lose its detail. */
    ARRAY(model_mesh) meshes;
    ARRAY(model_instance) instances;
    ARRAY(model_material) materials;
    ARRAY(model_texture) textures;
    ARRAY(image) images;
} model;

/* Whether the path has the extension of a format that model_load() reads. */
bool model_is_known(const char *path);

/* Gives at least one triangle. After a failure `out` is empty, and the message starts with a path. */
bool model_load(const char *path, uint32_t threads, const warnings *sink, model *out, rs_error *error);

/* The same for a file in memory, whose path gives the format. The file may be changed, but stays open. */
bool model_decode(input_file *file, uint32_t threads, const warnings *sink, model *out, rs_error *error);

void model_free(model *loaded);
void model_mesh_free(model_mesh *mesh);

#define MODEL_MAX_ATTRIBUTES 4

/* Borrows the mesh's arrays, and `attributes`, which it fills in. */
rs_mesh model_mesh_view(const model_mesh *mesh, rs_attribute attributes[MODEL_MAX_ATTRIBUTES]);

/* Of all instances' triangles, in the file's coordinates. */
typedef struct model_summary {
    uint64_t triangles;
    double area;
    double bounds_min[3], bounds_max[3];
} model_summary;

model_summary model_summarize(const model *loaded);

#endif
