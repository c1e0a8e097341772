/* What the parts of scene_finish() and scene_set_frame() share. */
#ifndef HOST_COMPILE_BUILDER_H
#define HOST_COMPILE_BUILDER_H

#include "host/base/abi_array.h"
#include "host/compile/camera.h"
#include "host/compile/compile.h"

#include <string.h>

typedef enum shading {
    SHADING_OF_FILE,
    SHADING_FLAT,
    SHADING_SMOOTH,
    SHADING_COUNT
} shading;

/* Where the parts of one of the scene's models are in its arrays. */
typedef struct model_use {
    model *source;                      /* A share of it. */
    uint32_t first_mesh[SHADING_COUNT]; /* RS_NONE until an object needs them. */
    uint32_t first_octree, splat_set;
    uint32_t *materials; /* For each of the file's own; NULL until an object needs them. */
    bool plays;
    uint32_t clip;
    const struct model_use *former; /* Of the same model in the earlier scene, while that lasts; or NULL. */
} model_use;

typedef struct object_motion object_motion;

/* One [object], ready to be instanced in any frame. */
typedef struct placement {
    model_use *use;
    uint32_t first_mesh;
    uint32_t first_part_id, class_id;
    affine
        standing;   /* From the model's coordinates, less its origin, to those that the object's keys move. */
    affine to_user; /* The same and those keys, in the current frame. */
    double size;    /* The factor by which the keys change lengths, in the first frame. */
    object_motion *motion; /* NULL without a [pose]. */
    uint32_t *materials;   /* The slots of all the model's parts, one after the other. */
    const rs_node *node;
    const rs_node **filled_nodes; /* For parts that hold each of the model's own volumes; or NULL. */
    bool has_lights, is_catcher;
    bool may_move; /* As in rs_instance, by its own keys. */
} placement;

/* What stands for something without a section of its own. */
typedef enum stock_material {
    STOCK_GREY,
    STOCK_WHITE, /* For geometry with colours. */
    STOCK_INVISIBLE,
    STOCK_COUNT
} stock_material;

typedef struct preloaded_image {
    const char *path;
    image picture; /* Empty if it has failed. */
} preloaded_image;

/* Over the colours of an image of floats. */
typedef struct image_sums {
    uint64_t hash; /* The image's. */
    double sum;
    float brightest;
} image_sums;

/* A grid that fills an object with poses. */
typedef struct carried_grid {
    uint32_t volume;
    size_t object;
    affine cube_to_model;
} carried_grid;

typedef struct scene_builder {
    const scene *all;
    compile_options options;
    /* The scene before an edit, while this one is compiled; or NULL. See reuse.c. */
    struct scene_builder *earlier;
    compiled_scene *out;
    rs_error *error;
    arena *node_memory; /* The scene's or the frame's. */

    affine upright; /* Turns what was made for Y up to the scene's up. */
    string_map model_by_source, image_by_path, grid_by_path, texture_by_use;
    string_map own_image_by_source, grid_by_source;
    string_map material_by_section;        /* From their names. */
    string_map volume_by_node;             /* From their addresses. */
    string_map replacements;               /* From lower-case names of files' materials, to sections. */
    string_map edits;                      /* Likewise. */
    uint32_t stock_materials[STOCK_COUNT]; /* RS_NONE until used. */
    uint32_t parts_left_out;               /* Those of materials that stand_ins.c has warned of. */
    ARRAY(preloaded_image) preloaded;
    string_map preloaded_by_path;
    ARRAY(model_use *) models;
    ARRAY(placement) placements; /* One for each [object]. */
    size_t fixed_light_count;    /* Those of models follow them. */
    uint32_t world_image;        /* Among the scene's images, or RS_NONE. */
    vector sky_irradiance;       /* Of the sun that goes with that, if it is a sky. */
    image_sums world_sums;

    camera_path path;
    uint32_t frame;
    bool models_move;      /* By their own animation. */
    uint32_t posed_frames; /* Up to the last [pose]; 0 without any. */
    ARRAY(carried_grid) carried_grids;
    double frame_rate;

    /* Where the description departs from that of release 0.1: see first_release.h. */
    part_doubt origin_doubt, camera_doubt, objects_doubt;
} scene_builder;

#define OUT_OF_MEMORY(builder) FAIL_MEMORY((builder)->error, "the scene")

/* From the user's coordinates to the device's. */
static inline vector from_origin(const scene_builder *builder, vector point) {
    return vector_subtract(point, vector_of(builder->out->description.origin));
}

static inline vector scene_up(const scene_builder *builder) {
    return affine_direction(&builder->upright, (vector){0, 1, 0});
}

static inline bool objects_move(const scene_builder *builder) {
    return builder->models_move || builder->posed_frames > 0;
}

/* Whether curves ease in and out. */
static inline bool is_eased(const scene_builder *builder) {
    return strcmp(node_text(scene_single(builder->all, NODE_ANIMATION), "interpolation"), "smooth") == 0;
}

/* A direction as given; its default is turned to the scene's up. */
static inline vector node_direction(const scene_builder *builder, const scene_node *source, const char *key) {
    const vector value = node_vector(source, key);
    return node_given(source, key) ? value : affine_direction(&builder->upright, value);
}

/* ---- compile.c: three stages, between which the set-up may add to the scene ---- */

/* Reads the objects' models. The scene must have passed scene_check(), and outlive `out`.
 * compiled_scene_free() is due even after a failure. */
bool compile_models(const scene *all, const compile_options *options, compiled_scene *earlier,
                    compiled_scene *out, rs_error *error);

/* Places the objects, and chooses the frames and the origin. */
bool compile_layout(scene_builder *builder);

/* Adds all else, and any objects that are new, and gives the first frame. */
bool compile_description(scene_builder *builder);

/* ---- reuse.c ---- */

/* Names a file, or a part of it unless that is NULL, for some use: the same text however it is reached, and
 * another once it has changed. NULL when memory runs out. */
const char *file_source(scene_builder *builder, const char *use, const char *path, const char *part);

/* Whether the earlier scene has an image from that source, and the same while taking it over. */
bool has_earlier_image(const scene_builder *builder, const char *source);
bool take_earlier_image(scene_builder *builder, const char *source, image *picture);
bool take_earlier_grid(scene_builder *builder, const char *source, grid *cells);

/* Takes over one of a model's meshes, with its bounds, normals and hashes, if the earlier scene has it so. */
bool take_earlier_mesh(scene_builder *builder, const model_use *use, shading wanted, size_t index,
                       scene_mesh *mesh);

/* Gives their hashes to the images and grids that the earlier scene has too. */
bool take_earlier_hashes(scene_builder *builder);

/* ---- fingerprint.c ---- */

uint64_t node_hash(const rs_node *node);

/* Gives a hash to each mesh, image and grid that lacks one. */
bool hash_contents(scene_builder *builder);

/* What a device that holds one description must load again for the other, as RS_CHANGED_... */
uint32_t description_changes(const compiled_scene *before, const compiled_scene *after);

/* ---- draft.c ---- */

enum {
    MAX_NODE_PARAMETERS = 64
};

typedef struct node_draft {
    node_kind kind;
    const char *type, *name;
    size_t count;
    rs_parameter parameters[MAX_NODE_PARAMETERS];
} node_draft;

void draft_begin(node_draft *draft, node_kind kind, const char *type, const char *name);

/* The parameter of that name, which is added with the value `initial` if the draft lacks it. */
rs_parameter *draft_parameter(node_draft *draft, const char *name, vector initial);

/* These leave out a parameter whose value is its default. */
void draft_number(node_draft *draft, const char *name, double value);
void draft_vector(node_draft *draft, const char *name, vector value);
void draft_text(node_draft *draft, const char *name, const char *text);

/* For a number whose default is 0, and that no key asked for: leaves it out unless the devices take it. */
void draft_offer_number(const scene_builder *builder, node_draft *draft, const char *kind, const char *name,
                        double value);

/* Sets the parameters that the table of keys gives for a section's values, except for textures. */
void draft_node(node_draft *draft, const scene_node *source);

/* Multiplies a colour, which is white if the draft lacks it, by that of the section's `temperature`. */
void draft_temperature(node_draft *draft, const char *name, const scene_node *source);

/* The node, in the builder's node memory; NULL and an error when that runs out. */
const rs_node *draft_finish(scene_builder *builder, node_draft *draft);

/* Finishes a node into one of the scene's arrays of nodes. */
#define DRAFT_ADD(builder, draft, array)                                       \
    (ARRAY_RESERVE(array, (array)->count + 1)                                  \
         ? draft_finish_into(builder, draft, &(array)->data[(array)->count++]) \
         : OUT_OF_MEMORY(builder))
bool draft_finish_into(scene_builder *builder, node_draft *draft, rs_node *node);

/* The parameter's value, or else its default. */
vector parameter_value(node_kind kind, const rs_node *node, const char *name);

/* ---- textures.c, materials.c and volumes.c: each adds what the scene lacks, and gives its index ---- */

/* Takes over a picture, also when it fails. */
bool add_own_image(scene_builder *builder, const char *source, image picture, uint32_t *index);
bool use_texture(scene_builder *builder, const scene_value *reference, uint32_t *index);
bool add_model_textures(scene_builder *builder, const model *source, uint32_t *first);

bool use_material(scene_builder *builder, const scene_value *name, uint32_t *index);
bool use_stock_material(scene_builder *builder, stock_material which, uint32_t *index);
bool read_replacements(scene_builder *builder);
bool use_model_materials(scene_builder *builder, const model *source, uint32_t **indices);

/* The section that a material comes from, or NULL. */
const scene_node *material_section(const scene_builder *builder, const rs_node *material);

/* Fits the lengths in models' materials to the scales of the objects that use them. */
bool scale_model_materials(scene_builder *builder);

/* Warns of a [material] that was meant to replace or edit a file's and does not. */
bool check_replacements(scene_builder *builder);

typedef struct volume_fill {
    const affine *cube_to_user; /* Where a grid lies; NULL for where its file puts it. */
    const grid *own_grid;       /* Of the model that is filled, or NULL. */
    bool has_fire;              /* That model has a grid of temperatures, so its smoke does not glow. */
} volume_fill;

/* Needs the origin. `source` may be NULL, after a failure to find it. */
bool use_volume(scene_builder *builder, const scene_node *source, const volume_fill *fill, uint32_t *index);

/* Takes the carried grids to where their objects are. */
void carry_grids(scene_builder *builder);

/* ---- stand_ins.c ---- */

/* Takes what the devices lack out of the draft of a model's material. */
void fit_material_to_devices(scene_builder *builder, node_draft *draft, const scene_node *source);

/* ---- preload.c ---- */

bool preload_images(scene_builder *builder);
void free_preloaded_images(scene_builder *builder);

/* ---- objects.c: three steps for the [object] of each index ---- */

bool load_object(scene_builder *builder, size_t index);
bool orient_object(scene_builder *builder, size_t index); /* Needs `upright`. */
bool finish_object(scene_builder *builder, size_t index); /* Needs the origin. */

/* ---- motion.c ---- */

/* Reads the [pose] sections, once the objects are loaded. */
bool read_motions(scene_builder *builder);
void free_motion(object_motion *motion);

/* Sets `to_user` and `size` for the first frame. Needs `standing`. */
bool start_motion(scene_builder *builder, const scene_node *object, placement *placed);

/* What `to_user` is at any time, in frames from 0. */
affine object_to_user(const scene_builder *builder, const placement *placed, double frame);

/* ---- instances.c ---- */

/* Finds a mesh's bounds, and on request gives it smooth normals. */
bool measure_mesh(scene_builder *builder, scene_mesh *mesh, bool smooth);

/* A model's parts are its instances of meshes, then those of octrees, and then its splats. */
static inline size_t part_count(const model *source) {
    return source->instances.count + source->octree_instances.count + (source->splats != NULL);
}

static inline bool part_is_splats(const model *source, size_t index) {
    return source->splats && index + 1 == part_count(source);
}

static inline const model_instance *part_at(const model *source, size_t index) {
    if (part_is_splats(source, index))
        return &source->splats->instance;
    return index < source->instances.count ? &source->instances.data[index]
                                           : &source->octree_instances.data[index - source->instances.count];
}

/* Names a part's geometry, and maps it to its model's coordinates. */
rs_instance instance_of(const placement *placed, size_t part);

/* From a part's geometry into the device's world, in its model's current pose. */
affine part_to_world(const scene_builder *builder, const placement *placed, size_t part);

/* Replaces the scene's instances with those of the models' current poses. */
bool place_instances(scene_builder *builder);

/* In the geometry's own space, and in the scene's. */
box geometry_bounds(const compiled_scene *built, const rs_instance *instance);
box instance_bounds(const compiled_scene *built, const rs_instance *instance);

/* ---- origin.c ---- */

/* Around the instances up to that size; a unit cube if there are none. */
box instances_bounds(const scene_builder *builder, bool with_catchers, double largest_radius);

/* Places the instances anew if it moves the origin. */
bool choose_origin(scene_builder *builder);

/* ---- outline.c ---- */

/* Calls `visit` with points, from the origin, whose hull is that of all but the shadow catchers, or for a
 * huge scene a little larger. It spans the models' animation, and leaves them at the first frame. */
bool visit_outline(scene_builder *builder, void (*visit)(void *context, vector point), void *context);

/* ---- frames.c ---- */

/* Chooses the models' clips and counts the frames; needs the camera's path. */
bool plan_frames(scene_builder *builder);

/* Take the models' own animation, and the objects' poses, to a time in frames from 0. */
bool play_models(scene_builder *builder, double time);
void pose_objects(scene_builder *builder, double time);

/* Does both, and places the instances. */
bool pose_models(scene_builder *builder, uint32_t frame);

/* Completes the description once the instances are placed: the models' lights, and the camera. */
bool finish_frame(scene_builder *builder, uint32_t frame);

/* ---- tracks.c ---- */

static inline bool track_has_nodes(uint32_t kind) {
    return kind == RS_TRACK_CAMERA || kind == RS_TRACK_LIGHT;
}

/* Says where things are while the shutter is open and in the next frame, as far as that is needed. The scene
 * is at `frame` before and after. */
bool add_tracks(scene_builder *builder, uint32_t frame);

/* ---- lights.c, world.c and film_scale.c ---- */

bool add_lights(scene_builder *builder);
bool add_model_lights(scene_builder *builder);
bool add_sun(scene_builder *builder, const char *name, vector direction, vector irradiance, double angle);
bool add_world(scene_builder *builder);

/* What the lights of the model of that [object] are multiplied by. */
double object_light_scale(const scene_builder *builder, size_t index);

/* Along its axis, in its own space. A sun gives its irradiance. */
vector light_intensity(const scene_node *light);

/* Sets `film_exponent` and `glint_contrast` from the finished description. Warns of a scene with no light. */
void choose_film_scale(compiled_scene *built, const warnings *sink);

#endif
