/* Packs what moves while the shutter is open: see kernel_src/scene/motion.h. */
#ifndef SDK_SCENE_MOTION_H
#define SDK_SCENE_MOTION_H

#include "plugins/sdk/scene/mesh.h"

/* Whether the instance of that index, or its mesh, has a track. It must then stay in its own space. */
bool rs_instance_moves(const rs_packed_scene *packed, uint64_t index);

/* A mesh's keys in the geometry buffer. */
typedef struct rs_mesh_keys {
    rs_keys positions, normals;
    double reach[3]; /* The largest size of each coordinate of those positions. */
} rs_mesh_keys;

/* Packs the tracks of the source's mesh of that index, whose positions have been multiplied by `scale`, and
 * tells the intersector's mesh of them. */
bool rs_pack_mesh_keys(rs_packed_scene *packed, uint32_t index, double scale, rs_triangle_mesh *mesh,
                       rs_mesh_keys *keys, rs_error *error);

/* Packs the track of an instance, and gives it the keys of its mesh, if it has one. `scale` and `reach` are
 * those of its geometry. */
bool rs_pack_instance_motion(rs_packed_scene *packed, uint64_t index, double scale, const double *reach,
                             const rs_mesh_keys *keys, rs_error *error);

/* Its keys, of rs_affine, until the tables next grow; none if it stays where it is. */
rs_array rs_instance_maps(const rs_packed_scene *packed, const rs_instance_data *instance);

/* Points the placements at their keys, once the tables have stopped growing. */
void rs_link_motion(rs_packed_scene *packed);

typedef struct rs_bounds {
    rs_vec3 low, high;
} rs_bounds;

#define RS_EMPTY_BOUNDS ((rs_bounds){{RS_FAR, RS_FAR, RS_FAR}, {-RS_FAR, -RS_FAR, -RS_FAR}})

static inline rs_bounds rs_bounds_with(rs_bounds bounds, rs_vec3 point) {
    return (rs_bounds){min3(bounds.low, point), max3(bounds.high, point)};
}

/* In the space of a deforming instance's mesh, around one vertex at all times. */
rs_bounds rs_add_vertex_path(const rs_packed_scene *packed, const rs_instance_data *instance, uint32_t vertex,
                             rs_bounds bounds);

/* In the world, around a box of an instance's own space at all times. */
rs_bounds rs_swept_bounds(const rs_packed_scene *packed, const rs_instance_data *instance, rs_bounds own);

#endif
