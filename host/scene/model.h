/* What every importer gives: all that one file holds, in the file's own axes and units, laid out so that a
 * scene can lend it to a device without copying. Parameters are those of docs/device-abi.md. */
#ifndef HOST_SCENE_MODEL_H
#define HOST_SCENE_MODEL_H

#include "host/base/array.h"
#include "host/base/error.h"
#include "host/image/image.h"

/* For the refusal of another. */
#define MODEL_USUAL_FORMATS "glTF, OBJ, PLY or STL"

/* Of the vertices, and of the triangles, in one mesh. */
#define MODEL_MAX_COUNT 0x7fffffffU
#define MODEL_MAX_INSTANCES (1U << 24)
#define MODEL_MAX_UV_SETS 4

/* Of one material or texture. */
#define MODEL_MAX_PARAMETERS 32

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

/* For each slot, into model.materials, or RS_NONE where the file gives none. */
typedef ARRAY(uint32_t) model_slots;

typedef struct model_instance {
    uint32_t mesh;
    bool hidden;           /* Switched off, or scaled to nothing, in this pose: leave it out. */
    double to_model[3][4]; /* The file's coordinates are model.origin + to_model * position. */
    model_slots materials;
} model_instance;

/* Only those that differ from their defaults. Names and text are static; `texture` is into model.textures. */
typedef ARRAY(rs_parameter) model_parameters;

/* A "pbr" node. A mesh with colours and no material gets a white one. */
typedef struct model_material {
    char *name;
    model_parameters parameters;
} model_material;

/* An "image" texture node. */
typedef struct model_texture {
    uint32_t image; /* Into model.images. */
    bool srgb;
    model_parameters parameters; /* Its others. */
} model_texture;

/* Positions, here and in lights, are relative to model.origin. Angles are degrees. */
typedef struct model_camera {
    char *name;
    double position[3], forward[3], up[3]; /* The last two are unit length and at right angles. */
    double fov;                            /* Vertical; 0 for an orthographic camera. */
    double height;                         /* Of an orthographic view. */
    double aspect;                         /* The width over the height that the file wants, or 0. */
    double aperture_radius, focus_distance;
    double near, far; /* The clipping planes, along the view axis; 0 for none. */
} model_camera;

typedef enum model_light_type {
    MODEL_LIGHT_POINT,
    MODEL_LIGHT_SPOT,
    MODEL_LIGHT_SUN
} model_light_type;

typedef struct model_light {
    char *name;
    model_light_type type;
    double position[3], direction[3];
    double strength[3]; /* Intensity, or a sun's irradiance, in the units of the file's emission. */
    double inner_angle, outer_angle; /* A spot's, from its axis. */
    double angle;                    /* A sun's diameter. */
    double range;                    /* Where a point's or a spot's light ends; 0 for nowhere. */
} model_light;

typedef enum model_up {
    MODEL_UP_UNKNOWN,
    MODEL_UP_Y,       /* The format says so. */
    MODEL_UP_Z,       /* The format says so. */
    MODEL_UP_LIKELY_Z /* Only by the custom of the format, or of the program that wrote the file. */
} model_up;

typedef struct model_clip {
    char *name;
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
    /* Release 0.1 read other meshes or voxels from this file: see host/compile/first_release.h. */
    bool has_revised_geometry;
    bool has_sky;
    double sky[3]; /* The radiance of an even sky. */
    ARRAY(model_mesh) meshes;
    ARRAY(model_instance) instances;
    ARRAY(struct svo *) octrees;            /* Open files; see host/octree/svo.h. */
    ARRAY(model_instance) octree_instances; /* Their `mesh` is into `octrees`, and positions are voxels. */
    struct point_cloud *cloud; /* Any points of a glTF file, until model_load() makes an octree of them. */
    ARRAY(model_material) materials;
    ARRAY(model_texture) textures;
    ARRAY(image) images;
    ARRAY(model_camera) cameras;
    ARRAY(model_light) lights;
    model_animation animation;
} model;

/* The first clip, together with each later one that moves only other things. */
#define MODEL_DEFAULT_CLIP RS_NONE

/* Moves instances, cameras and lights, and rewrites deformed vertices where they lie, to a time in one of
 * model.animation.clips. No count or pointer changes, and earlier poses leave no trace. Times outside a clip
 * give its ends. A model that does not move is left as it is. */
bool model_pose(model *posed, uint32_t clip, double seconds, rs_error *error);

void model_free(model *loaded);
void model_mesh_free(model_mesh *mesh);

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
