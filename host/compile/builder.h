/* What the parts of scene_compile() and scene_set_frame() share. */
#ifndef HOST_COMPILE_BUILDER_H
#define HOST_COMPILE_BUILDER_H

#include "host/base/abi_array.h"
#include "host/compile/camera.h"
#include "host/compile/compile.h"

typedef enum shading {
    SHADING_OF_FILE,
    SHADING_FLAT,
    SHADING_SMOOTH,
    SHADING_COUNT
} shading;

/* Where the parts of one of the scene's models are in its arrays. */
typedef struct model_use {
    uint32_t first_mesh[SHADING_COUNT]; /* RS_NONE until an object needs them. */
    uint32_t first_octree;
    uint32_t *materials; /* For each of the file's own; NULL until an object needs them. */
    bool plays;
    uint32_t clip;
} model_use;

/* One [object], ready to be instanced in any frame. */
typedef struct placement {
    uint32_t model, first_mesh;
    affine to_user;      /* From the model's coordinates, less its origin. */
    uint32_t *materials; /* The slots of all the model's parts, one after the other. */
    const rs_node *node;
    bool has_lights, is_catcher;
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
    image picture; /* Empty if it has failed, or is taken. */
} preloaded_image;

typedef struct scene_builder {
    scene *all;
    uint32_t threads;
    const warnings *sink;
    compiled_scene *out;
    rs_error *error;
    arena *node_memory; /* The scene's or the frame's. */

    affine upright; /* Turns what was made for Y up to the scene's up. */
    string_map model_by_source, image_by_path, grid_by_path, texture_by_use;
    string_map material_by_section, volume_by_section; /* From their names. */
    string_map replacements;                           /* From lower-case names of files' materials. */
    uint32_t stock_materials[STOCK_COUNT];             /* RS_NONE until used. */
    ARRAY(preloaded_image) preloaded;
    string_map preloaded_by_path;
    ARRAY(model_use) model_uses;
    ARRAY(placement) placements; /* One for each [object]. */
    size_t fixed_light_count;    /* Those of models follow them. */
    bool exposes_for_map;        /* The set-up waits for the world's image. */

    camera_path path;
    uint32_t frame;
    bool models_move;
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

/* A direction as given; its default is turned to the scene's up. */
static inline vector node_direction(const scene_builder *builder, const scene_node *source, const char *key) {
    const vector value = vector_of(node_value(source, key)->number);
    return node_given(source, key) ? value : affine_direction(&builder->upright, value);
}

/* ---- node.c ---- */

enum {
    MAX_NODE_PARAMETERS = 64
};

typedef struct node_draft {
    const char *type, *name;
    size_t count;
    rs_parameter parameters[MAX_NODE_PARAMETERS];
} node_draft;

void draft_begin(node_draft *draft, const char *type, const char *name);

/* The parameter of that name, which is added with the value `initial` if the draft lacks it. */
rs_parameter *draft_parameter(node_draft *draft, const char *name, vector initial);

/* These leave out a value that equals its default. */
void draft_number(node_draft *draft, const char *name, double value, double fallback);
void draft_vector(node_draft *draft, const char *name, vector value, vector fallback);
void draft_text(node_draft *draft, const char *name, const char *text, const char *fallback);

/* For a number whose default is 0, and that no key asked for: leaves it out unless the devices take it. */
void draft_offer_number(const scene_builder *builder, node_draft *draft, const char *kind, const char *name,
                        double value);

/* Sets the parameters that the table of keys gives for a section's values, except for textures. */
void draft_node(const scene_builder *builder, node_draft *draft, const scene_node *source);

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

/* NULL if the node leaves the parameter at its default. */
const rs_parameter *find_parameter(const rs_node *node, const char *name);

/* ---- textures.c, materials.c and volumes.c: each adds what the scene lacks, and gives its index ---- */

/* Takes over a picture, also when it fails. */
bool add_own_image(scene_builder *builder, image picture, uint32_t *index);
bool load_image(scene_builder *builder, const scene_value *path, image *picture);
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

/* Warns of a [material] that was meant to replace a file's and does not. */
bool check_replacements(scene_builder *builder);

/* A grid fills the unit cube as mapped, or with NULL lies where its file puts it. Needs the origin. */
bool use_volume(scene_builder *builder, const scene_value *name, const affine *cube_to_user, uint32_t *index);

/* ---- preload.c ---- */

bool preload_images(scene_builder *builder);

/* Is false, with no error, if the image is still to be read. */
bool take_preloaded_image(scene_builder *builder, const char *path, image *picture);
void free_preloaded_images(scene_builder *builder);

/* ---- objects.c: three steps for the [object] of each index ---- */

bool load_object(scene_builder *builder, size_t index);
bool orient_object(scene_builder *builder, size_t index); /* Needs `upright`. */
bool finish_object(scene_builder *builder, size_t index); /* Needs the origin. */

/* ---- instances.c ---- */

/* Finds a mesh's bounds, and on request gives it smooth normals. */
bool measure_mesh(scene_builder *builder, scene_mesh *mesh, bool smooth);

/* A model's parts are its instances of meshes, and then those of octrees. */
static inline size_t part_count(const model *source) {
    return source->instances.count + source->octree_instances.count;
}

static inline const model_instance *part_at(const model *source, size_t index) {
    return index < source->instances.count ? &source->instances.data[index]
                                           : &source->octree_instances.data[index - source->instances.count];
}

/* Names a part's geometry, and maps it to its model's coordinates. */
rs_instance instance_of(const scene_builder *builder, const placement *placed, size_t part);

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

/* Poses the models and places their instances. */
bool pose_models(scene_builder *builder, uint32_t frame);

/* Completes the description once the instances are placed: the models' lights, and the camera. */
bool finish_frame(scene_builder *builder, uint32_t frame);

/* ---- lights.c, world.c, setup.c and film_scale.c ---- */

/* Of each group of keys, the one in the latest layer counts. */
#define WORLD_SOURCES KEYS("color", "image", "preset")
#define CAMERA_SOURCES KEYS("position", "view", "from_file", "poses")

bool add_lights(scene_builder *builder);
bool add_model_lights(scene_builder *builder);
bool add_sun(scene_builder *builder, const char *name, vector direction, vector irradiance, double angle);
bool add_world(scene_builder *builder);
bool world_is_sky(const scene_node *world);
bool is_sky_key(const char *name);

/* Add to the settings what a bare model lacks: its up axis once it is loaded, the rest once placed, and with
 * `exposes_for_map` its exposure once that is read. */
bool set_up_axes(scene_builder *builder);
bool set_up_stage(scene_builder *builder);
bool set_up_exposure(scene_builder *builder, const image *map);

/* Sets `film_exponent` and `glint_contrast` from the finished description. Warns of a scene with no light. */
void choose_film_scale(compiled_scene *built, const warnings *sink);

#endif
