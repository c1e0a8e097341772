/* The parts of instances that have an inside: each mesh with an interior, and each glass material of a mesh.
 */
#ifndef SDK_SCENE_BODIES_H
#define SDK_SCENE_BODIES_H

#include "plugins/sdk/scene/mesh.h"

/* A body that lies within another is told by this many points just under its surface, and by its centre. */
#define RS_SHAPE_POINTS 48

/* In the space of the intersector's mesh, which instances may share. */
typedef struct RS_ALIGNED(RS_OFFSET_UNIT) rs_shape {
    rs_vec3 low, high;
    uint32_t triangle_count;
    int winding; /* 1 or -1 if it is closed and wound outward or inward, else 0. */
    rs_vec3 points[RS_SHAPE_POINTS];
} rs_shape;

typedef struct RS_ALIGNED(RS_OFFSET_UNIT) rs_body {
    uint32_t instance;
    uint32_t material; /* RS_NONE for the whole mesh, as the boundary of its interior. */
    uint32_t shape;    /* An offset into the shapes. */
    rs_vec3 low, high; /* In the world. */
    bool closed, inside_out;
    uint32_t solid; /* As in kernel_src/volume/layout.h, or 0. */
} rs_body;

/* Lists the bodies by instance, and turns the instances that are wound inside out. */
bool rs_pack_bodies(rs_packed_scene *packed, rs_error *error);

/* Numbers the bodies of glass that may meet each other, by which of them fills the space where they overlap.
 */
bool rs_pack_solids(rs_packed_scene *packed, rs_error *error);

static inline rs_body *rs_bodies(const rs_packed_scene *packed) {
    return rs_blob_at(&packed->bodies, 0);
}

static inline const rs_shape *rs_body_shape(const rs_packed_scene *packed, const rs_body *body) {
    return rs_blob_at(&packed->shapes, body->shape);
}

/* Takes a point of a body's shape into the world. */
rs_vec3 rs_body_point(const rs_packed_scene *packed, const rs_body *body, rs_vec3 point);

#endif
