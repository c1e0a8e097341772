/* Checks a mesh, and copies its attributes into the geometry buffer. */
#ifndef SDK_SCENE_MESH_H
#define SDK_SCENE_MESH_H

#include "plugins/sdk/scene/pack.h"

typedef struct rs_packed_mesh {
    rs_instance_data
        shared;         /* The offsets and flags that its instances start from; `positions` is not set. */
    rs_array positions; /* Still the host's. */
    uint32_t triangle_count;
    uint32_t slot_count;
    double reach[3]; /* The largest size of each coordinate. */
    bool has_all_tangents;
    uint64_t key, topology_key;
} rs_packed_mesh;

/* The source's mesh of that index. */
bool rs_pack_mesh(rs_packed_scene *scene, uint32_t index, rs_packed_mesh *packed, rs_error *error);

/* Whether some vertex colour has an alpha below 1. */
bool rs_mesh_has_alpha(const rs_mesh *mesh);

/* Copies the positions, through `to_world`, and gives their key. */
bool rs_pack_positions(const rs_packed_mesh *mesh, const double (*to_world)[4], rs_blob *geometry,
                       uint32_t *offset, uint64_t *key, rs_error *error);

/* The rest is for the steps of packing that come after the instances. */

typedef struct rs_placed_mesh {
    const rs_packed_scene *packed;
    const rs_instance_data *instance;
    const uint32_t *indices;
    uint32_t triangle_count;
} rs_placed_mesh;

/* Whether an instance is of a mesh with triangles, and lists a material that is wanted. */
bool rs_mesh_instance_has(const rs_packed_scene *packed, uint64_t instance,
                          bool (*wanted)(const rs_material_data *material));
rs_placed_mesh rs_placed_mesh_of(const rs_packed_scene *packed, uint64_t instance);

uint32_t rs_triangle_slot(const rs_placed_mesh *mesh, uint32_t triangle);
const rs_material_data *rs_triangle_material(const rs_placed_mesh *mesh, uint32_t triangle);
/* Writes three points in the world. */
void rs_triangle_corners(const rs_placed_mesh *mesh, uint32_t triangle, rs_vec3 *corners);

#endif
