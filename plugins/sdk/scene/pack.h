/* Packing: turns the ABI's description of a scene into the kernels' layout, in host memory.
 * Each step is a file of this folder, and rs_pack_scene() gives their order. The tables are made anew in
 * each load. The geometry and the texels keep their parts, as base/parts.h describes, and of the texels the
 * host holds only those that are new. */
#ifndef SDK_SCENE_PACK_H
#define SDK_SCENE_PACK_H

#include <raysplit/compat_c.h>

#include "kernel_src/scene/layout.h"
#include "plugins/sdk/base/parts.h"
#include "plugins/sdk/base/sized.h"
#include "plugins/sdk/scene/nodes.h"

/* What one load leaves for the next, beside the geometry and the texels. */
typedef struct rs_packing_history {
    uint64_t loads;
    rs_key_map still, topologies; /* Sets of the keys of meshes: see groups.c. */
    uint64_t albedos_key;
    rs_blob albedos;
} rs_packing_history;

typedef struct rs_packed_scene {
    rs_scene source;
    uint32_t threads;
    float scale; /* Multiplies the source's lengths: see units.h. Its instances have been scaled already. */
    rs_instance *scaled_instances; /* Those, unless the scale is 1. */
    uint32_t uses;                 /* RS_USES_... */
    rs_scene_data header;          /* Copied to the start of `tables` at the end. */
    rs_blob tables, geometry, texels;
    rs_packing_history history;

    /* What later steps need of earlier ones. */
    rs_material_data *materials;
    rs_instance_data *instances;
    float *texture_means; /* The mean of each texture's linear values. */
    rs_triangle_mesh *meshes;
    uint32_t mesh_count;
    rs_placement *placements;
    uint64_t cache_bytes;   /* As the scene asks for its octrees; 0 leaves it open. */
    rs_blob bodies, shapes; /* See bodies.h. */
    uint32_t body_count;
    rs_vec2 nested_indices; /* The least and the greatest index of refraction that glass may border on. */
} rs_packed_scene;

/* `packed` is all zeros, or holds an earlier scene. Call rs_packed_free() in the end, also after a failure.
 */
bool rs_pack_scene(const rs_scene *scene, uint32_t threads, rs_packed_scene *packed, rs_error *error);
void rs_packed_free(rs_packed_scene *packed);

/* Frees all that a later load does not use. */
void rs_packed_trim(rs_packed_scene *packed);

/* The key of an image, a mesh or a grid. If the host gives no hash, it is known by `name` in this load alone.
 */
static inline uint64_t rs_content_key(const rs_packed_scene *packed, uint64_t hash, uint64_t name) {
    return hash != 0 ? hash : RS_MIX(packed->history.loads, name);
}

/* The triangles, as an intersector sees them. */
rs_geometry rs_packed_geometry(const rs_packed_scene *packed, rs_buffer *buffer);

bool rs_pack_view(const rs_scene *scene, float scale, rs_view_data *view, rs_error *error);
uint32_t rs_view_uses(const rs_view_data *view); /* The RS_USES_... that its settings add. */
bool rs_pack_textures(rs_packed_scene *packed, rs_error *error);
bool rs_pack_world(rs_packed_scene *packed, rs_error *error);
/* The texture that a material is to take a colour from: its twin, if `alpha` is the same image's alpha. */
uint32_t rs_texture_under_alpha(const rs_packed_scene *packed, uint32_t color, uint32_t alpha);
bool rs_pack_materials(rs_packed_scene *packed, rs_error *error);
bool rs_pack_albedos(rs_packed_scene *packed, rs_error *error);
bool rs_pack_instances(rs_packed_scene *packed, rs_error *error);
bool rs_pack_octrees(rs_packed_scene *packed, rs_error *error);
bool rs_pack_splats(rs_packed_scene *packed, rs_error *error);
bool rs_pack_volumes(rs_packed_scene *packed, rs_error *error);
bool rs_pack_lights(rs_packed_scene *packed, rs_error *error);

/* For the portable BVH, once the scene is packed. */
bool rs_group_placements(rs_packed_scene *packed, rs_error *error);

/* Checks and copies the description of one of the scene's images. */
bool rs_scene_image(const rs_scene *scene, uint32_t index, rs_image *image, rs_error *error);
uint64_t rs_image_key(const rs_packed_scene *packed, const rs_image *image);

extern const rs_node_kind rs_integrator_nodes, rs_filter_nodes, rs_camera_nodes, rs_world_nodes,
    rs_light_nodes, rs_material_nodes, rs_texture_nodes, rs_object_nodes, rs_volume_nodes, rs_streaming_nodes;

/* For rs_pack_volumes(), which has set the counts of cells and blocks. */
bool rs_pack_sparse_grid(const rs_grid *grid, rs_blob *texels, rs_volume_data *packed, rs_error *error);

#endif
