/* All that one file holds, in the file's own axes and units, laid out so that a device can borrow it without
 * a copy: geometry, images, cameras and animation, and a scene of its own for the rest. */
#ifndef HOST_SCENE_MODEL_H
#define HOST_SCENE_MODEL_H

#include "host/base/array.h"
#include "host/base/error.h"
#include "host/image/image.h"
#include "host/scene/scene.h"

#include <math.h>
#include <stdatomic.h>

/* For the refusal of another. */
#define MODEL_USUAL_FORMATS "glTF, OBJ, PLY or STL"

/* Beyond this, the square of a length overflows a float. */
#define COORDINATE_LIMIT 1e18

#define BAD_POINT_MESSAGE "a vertex has a coordinate that is NaN, infinite or beyond 1e18"

/* False also for NaN. */
static inline bool is_coordinate(double value) {
    return fabs(value) <= COORDINATE_LIMIT;
}

/* Of the vertices, and of the triangles, in one mesh. */
#define MODEL_MAX_COUNT 0x7fffffffU
#define MODEL_MAX_INSTANCES (1U << 24)
#define MODEL_MAX_UV_SETS 4

/* Each array is its own allocation, and all but `positions` and `triangles` may be NULL. Every value is
 * finite and every index in range. Attributes mean what rs_attribute says. */
typedef struct model_mesh {
    size_t vertex_count, triangle_count;
    float *positions; /* 3 a vertex */
    float *normals;   /* 3 a vertex */
    float *tangents;  /* 4 a vertex */
    float *uvs;       /* 2 a vertex; (0, 0) is an image's bottom left corner */
    float *further_uvs[MODEL_MAX_UV_SETS - 1];
    void *colors;
    uint32_t color_format, color_components;
    uint32_t *triangles; /* 3 a triangle */
    uint32_t *slots;     /* 1 a triangle, into model_instance.materials; NULL means all 0 */
} model_mesh;

/* For each slot, among the model's materials, or RS_NONE where the file gives none. */
typedef ARRAY(uint32_t) model_slots;

typedef struct model_instance {
    uint32_t mesh;
    bool hidden;           /* Switched off, or scaled to nothing, in this pose: leave it out. */
    double to_model[3][4]; /* The file's coordinates are model.origin + to_model * position. */
    model_slots materials;
    uint32_t
        interior; /* Among the model's volumes, from 1; 0 for none. A slot of RS_NONE is then invisible. */
    const char *name; /* May be NULL. */
} model_instance;

/* Positions, here and in the model's lights, are relative to model.origin. Angles are degrees. */
typedef struct model_camera {
    const char *name;
    double position[3], forward[3], up[3]; /* The last two are unit length and at right angles. */
    double fov;                            /* Vertical; 0 for an orthographic camera. */
    double height;                         /* Of an orthographic view. */
    double aspect;                         /* The width over the height that the file wants, or 0. */
    double aperture_radius, focus_distance;
    double near, far; /* The clipping planes, along the view axis; 0 for none. */
} model_camera;

typedef enum model_up {
    MODEL_UP_UNKNOWN,
    MODEL_UP_Y,       /* The format says so. */
    MODEL_UP_Z,       /* The format says so. */
    MODEL_UP_MINUS_Y, /* As captures have it. */
    MODEL_UP_LIKELY_Z /* Only by the custom of the format, or of the program that wrote the file. */
} model_up;

typedef struct model_clip {
    const char *name;
    double duration; /* Seconds. */
} model_clip;

struct model;

/* Set by an importer whose file moves. Call it through model_pose(). */
typedef struct model_animation {
    ARRAY(model_clip) clips; /* Empty if nothing moves. */
    double duration;         /* Of MODEL_DEFAULT_CLIP. */
    double frame_rate;       /* The file's own, or 0. */
    bool deforms;            /* Whether a pose can change the vertices of meshes. */
    bool (*pose)(struct model *posed, uint32_t clip, double seconds, rs_error *error);
    void (*release)(void *context);
    void *context;
} model_animation;

typedef struct model {
    const char *format; /* Static, for people: "glTF", "OBJ". */
    double origin[3];   /* 0 unless the model lies so far out that floats would lose its detail. */
    model_up up;
    bool stands_up;         /* A scene turns it from MODEL_UP_Z, as it does any model from MODEL_UP_Y. */
    double metres_per_unit; /* A scene scales it by this, unless it is 0. */
    /* Release 0.1 read other meshes or voxels from this file: see host/compile/first_release.h. */
    bool has_revised_geometry;
    /* Its lights are this many times too bright beside its emission; 0 if the two are in one unit. */
    double light_excess;
    ARRAY(model_mesh) meshes;
    ARRAY(model_instance) instances;
    ARRAY(struct svo *) octrees;            /* Open files; see host/octree/svo.h. */
    ARRAY(model_instance) octree_instances; /* Their `mesh` is into `octrees`, and positions are voxels. */
    struct point_cloud *cloud; /* Any points of a glTF file, until model_load() makes an octree of them. */
    ARRAY(struct grid) grids;  /* None, or one for each of its volumes. */
    struct splat_set *splats;  /* Or NULL; see splat_set.h. */
    ARRAY(image) images;
    ARRAY(model_camera) cameras;
    /* The names of the file's sets of materials, of which it was read with one or none, and if there are any,
     * those of the materials in all sets. */
    ARRAY(const char *) variants;
    ARRAY(const char *) variant_materials;
    model_animation animation;
    /* The rest, with the keys of scene files and of common/parameters.h. Materials, textures, volumes and
     * lights go wherever an object puts the model. `world.preset = model` takes its world, and the set-up
     * takes its [render], [film], [camera] and [animation] which scene_set() must fill, where the user leaves
     * them open. A texture's or the world's `image` is an index into `images`, where the world's must be
     * linear floats. */
    scene content;
    block_list blocks; /* The names of cameras and clips, and whatever else a reader leaves here. */
    atomic_size_t further_shares; /* Of one from model_create(). */
} model;

static inline size_t model_count(const model *source, node_kind kind) {
    return source->content.nodes[kind].count;
}

static inline scene_node *model_node(const model *source, node_kind kind, size_t index) {
    return &source->content.nodes[kind].data[index];
}

/* Of the materials that a scene may replace or edit. NULL past the last. */
static inline const char *model_material_name(const model *source, size_t index) {
    if (source->variants.count)
        return index < source->variant_materials.count ? source->variant_materials.data[index] : NULL;
    return index < model_count(source, NODE_MATERIAL) ? model_node(source, NODE_MATERIAL, index)->name : NULL;
}

/* An empty model on the heap, or NULL. It lives until each share of it is released. The other two take NULL
 * too. */
model *model_create(void);
model *model_share(model *shared);
void model_release(model *shared);

/* Gives an empty model one mesh, which it takes over whatever the result, and one instance with no material.
 * False when memory runs out. */
bool model_of_mesh(model *out, model_mesh mesh);

/* Checks and copies a mesh, and makes [object NAME] show it. Colours are floats, and `slots` is not read. */
bool scene_add_mesh(scene *all, const char *name, const model_mesh *mesh, rs_error *error);

/* The first clip, together with each later one that moves only other things. */
#define MODEL_DEFAULT_CLIP RS_NONE

/* No clip: at time 0 it gives the pose in which the model was loaded. */
#define MODEL_REST_CLIP (RS_NONE - 1)

/* Moves instances, cameras and lights, and rewrites deformed vertices where they lie, to a time in one of
 * model.animation.clips. No count or pointer changes, and earlier poses leave no trace. Times outside a clip
 * give its ends. A model that does not move is left as it is. */
bool model_pose(model *posed, uint32_t clip, double seconds, rs_error *error);

void model_free(model *loaded);
void model_mesh_free(model_mesh *mesh);

/* False when memory runs out; model_mesh_free() is due anyway. */
bool model_mesh_copy(const model_mesh *from, model_mesh *to);

#define MODEL_MAX_ATTRIBUTES (4 + MODEL_MAX_UV_SETS)

/* Borrows the mesh's arrays, and `attributes`, which it fills in. */
rs_mesh model_mesh_view(const model_mesh *mesh, rs_attribute attributes[MODEL_MAX_ATTRIBUTES]);

/* Of the triangles of all instances that are not hidden, in the file's coordinates. */
typedef struct model_summary {
    uint64_t triangles;
    double area;
    double bounds_min[3], bounds_max[3];
} model_summary;

model_summary model_summarize(const model *loaded);

#endif
