/* A point on a triangle is only as exact as the triangle is small, so on a floor 100,000 wide rays would have
 * to start above the foot of whatever stands on it. Such triangles are cut into pieces that shrink toward the
 * origin, until each is as exact as the coordinates around it. This serves every intersector alike. */
#ifndef SDK_SCENE_VAST_H
#define SDK_SCENE_VAST_H

#include "plugins/sdk/scene/mesh.h"

/* In the mesh's own space. */
typedef struct rs_mesh_detail {
    rs_vec3 low, high;  /* The box around its finest triangles. */
    float longest_edge; /* Negative until it is needed. */
} rs_mesh_detail;

rs_mesh_detail rs_mesh_detail_of(const rs_packed_mesh *mesh, const rs_blob *geometry);

/* The size in the world of what an instance shows at its finest; infinite if that is nothing. */
double rs_instance_detail(const rs_instance *instance, const rs_mesh_detail *detail);

/* The same for the lamps, which may be all that is near a floor. */
double rs_lamps_detail(const rs_packed_scene *packed);

/* If the instance has triangles that are vast beside `finest`, the scene's least detail, this gives it a mesh
 * of its own in `cut`, and a transform for that. `positions` then holds that mesh's positions, for the caller
 * to free. Otherwise it stays empty. */
bool rs_cut_vast_triangles(rs_packed_scene *packed, const rs_packed_mesh *mesh, rs_mesh_detail *detail,
                           double finest, rs_instance *instance, rs_packed_mesh *cut, rs_blob *positions,
                           rs_error *error);

#endif
