/* Turns a scene into the plain description that a device loads, one frame at a time: reads the files that it
 * names, places the objects, lights and camera, and chooses the origin and the film's scale. Callers begin
 * with scene_finish() in host/setup/finish.h. */
#ifndef HOST_COMPILE_COMPILE_H
#define HOST_COMPILE_COMPILE_H

#include "host/base/space.h"
#include "host/formats/poses/poses.h"
#include "host/grid/grid.h"
#include "host/scene/model.h"
#include "host/scene/scene.h"
#include "host/scene/splat_set.h"

/* A model's mesh with the normals that an object asks for. */
typedef struct scene_mesh {
    model_mesh geometry;     /* Borrows its arrays. */
    float *computed_normals; /* Owned; NULL unless `geometry` uses them. */
    bool deforms;
    box bounds;
    uint64_t hash, topology_hash; /* As in rs_mesh; 0 until they are needed. */
} scene_mesh;

/* In pixels, with (0, 0) at the image's top left corner. */
typedef struct scene_camera {
    bool is_perspective, is_fisheye; /* With neither, the lens is all zeros. */
    double fx, fy, cx, cy;
    lens_distortion distortion;
    double to_world[4][4]; /* Into the user's coordinates, from +X right and +Y up, looking along -Z. */
} scene_camera;

typedef struct compiled_scene {
    rs_scene description; /* Of the current frame; points into the rest. */
    scene_camera camera;  /* Of the current frame. */
    uint32_t frame_count; /* 1 for a still. */
    bool has_shadow_catcher;
    ARRAY(const char *) object_names; /* Entry i names object id i + 1. */

    /* These four are those of the first frame. */
    int32_t film_exponent;
    double
        glint_contrast; /* The brightest image of a light in a polished surface, over the typical radiance. */
    box bounds;         /* Around the instances' boxes, from the origin; a unit cube if there are none. */
    double view_distance; /* From the camera to what it looks at. */

    arena memory, frame_memory;
    ARRAY(image) own_images;
    ARRAY(scene_mesh) meshes;
    ARRAY(rs_image) images;
    ARRAY(grid) grids;
    ARRAY(rs_grid) grid_views;
    ARRAY(rs_octree) octrees;
    ARRAY(const splat_set *) splat_sets;
    ARRAY(rs_splats) splat_views;
    ARRAY(rs_node) textures, materials, lights, volumes;
    ARRAY(rs_instance) instances;
    struct scene_builder *builder;
} compiled_scene;

typedef struct compile_options {
    uint32_t threads;
    const warnings *sink;
    /* Tells whether all devices have a feature. A model's clipping planes and the ranges of its lights are
     * left out for those that lack them, which still render the rest. NULL means that they have every
     * feature. */
    bool (*devices_offer)(const void *devices, const char *feature);
    const void *devices;
} compile_options;

/* Whether all the devices that it was compiled for have the feature. */
bool scene_is_offered(const compiled_scene *built, const char *feature);

/* May be repeated. The fields that are plain numbers stay. */
void compiled_scene_free(compiled_scene *built);

/* Moves to a frame, counted from 0, and tells by RS_CHANGED_... how it differs from the one before. A frame
 * is the same whichever were visited earlier. */
bool scene_set_frame(compiled_scene *built, uint32_t index, uint32_t *changed, rs_error *error);

/* Whether release 0.1 may have given a part a hash that cannot be worked out today. */
typedef enum part_doubt {
    DOUBT_NONE,
    DOUBT_WITH_IMAGES, /* It names a texture or an image by its number, which changes if those differ. */
    DOUBT_ALWAYS
} part_doubt;

#define PART_TEXTURES "the textures"
#define PART_IMAGES "the images of the textures and the world"

typedef struct scene_part {
    const char *name; /* For people, and unique: "the camera", "material 'red'". */
    uint64_t hash;
    uint64_t first_hash; /* What release 0.1 gave it, but for the doubt. */
    part_doubt doubt;
} scene_part;

/* Hashes all that shapes the current frame's light, the files' contents included, in under 1,000 parts that
 * last as long as the frame. Paths, the image's size, the sample count and the octree cache play no part. */
bool scene_fingerprint(compiled_scene *built, scene_part **parts, size_t *count, rs_error *error);

/* Of its triangles and attributes. Checkpoints store it, so it must never change. */
uint64_t mesh_hash(const rs_mesh *mesh);

/* The map from the coordinates of an object's model to the user's, in the current frame. */
void scene_object_pose(const compiled_scene *built, size_t object, double to_world[4][4]);

/* Part ids count the parts of one object after the other. A name is NULL when memory runs out. */
size_t scene_part_count(const compiled_scene *built, size_t object);
const char *scene_part_name(const compiled_scene *built, size_t object, size_t part, arena *memory);

/* In the coordinates of its model, likewise. */
box scene_object_bounds(const compiled_scene *built, size_t object);

/* Of all instances' triangles, and for the bounds their voxels too, in the user's coordinates. With neither
 * the bounds are infinite. */
bool scene_summarize(const compiled_scene *built, model_summary *summary, rs_error *error);

#endif
