/* An instance of a mesh, an octree or a set of splats as the kernels see it. */
#ifndef KERNEL_SCENE_INSTANCE_H
#define KERNEL_SCENE_INSTANCE_H

#include "kernel_src/base/keys.h"
#include "kernel_src/base/vector.h"
#include "kernel_src/scene/offset.h"

#define RS_INSTANCE_IN_WORLD 0x1u /* Its positions are in world space already. */
#define RS_INSTANCE_MIRRORED 0x2u
#define RS_INSTANCE_BYTE_COLORS 0x4u  /* Colours are four sRGB bytes, and not four floats. */
#define RS_INSTANCE_VERTEX_ALPHA 0x8u /* Some colour has an alpha below 1. */
#define RS_INSTANCE_HOLDOUT 0x10u
#define RS_INSTANCE_CATCHER 0x20u
#define RS_INSTANCE_OCTREE 0x40u
#define RS_INSTANCE_REFRACTS 0x80u /* An octree with a material that rays go into. */
/* The kinds of ray that do not meet it. */
#define RS_INSTANCE_NO_CAMERA 0x100u
#define RS_INSTANCE_NO_SHADOWS 0x200u
#define RS_INSTANCE_NO_BOUNCES 0x400u
#define RS_INSTANCE_MESH 0x800u
#define RS_INSTANCE_OPAQUE 0x1000u   /* Only a peering shadow ray may pass a hit on it. */
#define RS_INSTANCE_CUT_OUTS 0x2000u /* Traversal filters the hits on it. */
#define RS_INSTANCE_SPLATS 0x10000u

/* Its map, its positions and its normals have keys: see motion.h. */
#define RS_INSTANCE_MOVES 0x100000u
#define RS_INSTANCE_DEFORMS 0x200000u
#define RS_INSTANCE_BENDS 0x400000u

#define RS_UV_SETS 4

/* clang-format off */
#define RS_MESH_FIELDS(X)                                                                                   \
    X(uint32_t, flags)                                                                                      \
    X(uint32_t, positions) X(uint32_t, indices)                /* Offsets into RS_BUFFER_GEOMETRY. */       \
    X(uint32_t, normals) X(uint32_t, colors) X(uint32_t, slots) /* Likewise, or RS_NO_INDEX. */             \
    X(uint32_t, material)       /* With slots, the offset in the scene of a material for each. */           \
    X(float, transform_error)   /* Bounds what the transforms add to the error of a position. */            \
    X(uint32_t, uvs[RS_UV_SETS]) /* Like `normals`. */
/* clang-format on */

/* The start of an rs_instance_data. */
typedef struct rs_mesh_tables {
    RS_MESH_FIELDS(RS_FIELD)
} rs_mesh_tables;

typedef struct RS_ALIGNED(16) rs_instance_data {
    RS_MESH_FIELDS(RS_FIELD)
    rs_affine to_world, to_object;
    uint32_t tangents; /* Like `normals`. */
    /* Likewise, the tangents that were made for each corner of each triangle; and from which coordinates. */
    uint32_t corner_tangents, corner_tangent_set;
    /* The offset in the scene of an emitter, or RS_NO_INDEX, for each triangle; RS_NO_INDEX if none emits. */
    uint32_t emitter_map;
    uint32_t emitter_group; /* If not RS_NO_INDEX, the map gives members of this emitter. */
    uint32_t object_id, part_id, class_id;
    uint32_t motion; /* The offset in the scene of its rs_instance_motion; 0 if it stays where it is. */
    uint32_t interior, octree; /* Indices, or RS_NO_INDEX. */
    /* The offset in the scene of a solid for each slot; RS_NO_INDEX if it meets no other glass. */
    uint32_t solids;
    uint32_t splat_set; /* An index, under RS_INSTANCE_SPLATS. */
} rs_instance_data;

typedef struct rs_instance_motion {
    /* If not 0, the offset in the scene of its mesh's positions in the next frame. `to_next` then starts from
     * those, and otherwise from the world of this frame. */
    uint32_t next_positions;
    rs_affine to_next;
    rs_keys maps;               /* Of rs_affine, in the scene. */
    rs_keys positions, normals; /* Of an rs_vec3 for each vertex, in the geometry. */
    uint32_t vertex_count;
} rs_instance_motion;

RS_DEVICE rs_instance_data instance_without_attributes(void) {
    rs_instance_data instance = RS_ZEROED;
    instance.normals = instance.colors = instance.slots = instance.tangents = instance.corner_tangents =
        RS_NO_INDEX;
    instance.emitter_map = instance.interior = instance.octree = RS_NO_INDEX;
    instance.emitter_group = instance.solids = RS_NO_INDEX;
    for (uint32_t set = 0; set < RS_UV_SETS; set++)
        instance.uvs[set] = RS_NO_INDEX;
    return instance;
}

RS_DEVICE uint32_t instance_material(const RS_GLOBAL rs_instance_data *instance, const RS_GLOBAL void *scene,
                                     const RS_GLOBAL void *geometry, uint32_t triangle) {
    if (instance->slots == RS_NO_INDEX)
        return instance->material;
    return RS_OFFSET(uint32_t, scene,
                     instance->material)[RS_OFFSET(uint32_t, geometry, instance->slots)[triangle]];
}

#endif
