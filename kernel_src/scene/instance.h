/* An instance of a mesh as the kernels see it. */
#ifndef KERNEL_SCENE_INSTANCE_H
#define KERNEL_SCENE_INSTANCE_H

#include "kernel_src/base/vector.h"
#include "kernel_src/scene/offset.h"

#define RS_INSTANCE_IN_WORLD 1u /* Its positions are in world space already. */
#define RS_INSTANCE_MIRRORED 2u
#define RS_INSTANCE_BYTE_COLORS 4u /* Colours are four sRGB bytes, and not four floats. */

typedef struct RS_ALIGNED(16) rs_instance_data {
    uint32_t flags;
    uint32_t positions, indices;          /* Offsets into RS_BUFFER_GEOMETRY. */
    uint32_t normals, uvs, colors, slots; /* Likewise, or RS_NO_INDEX. */
    uint32_t material;                    /* With slots, the offset in the scene of a material for each. */
    uint32_t emitter_map; /* The offset in the scene of an emitter, or RS_NO_INDEX, for each triangle. */
    uint32_t object_id;
    float transform_error; /* Bounds what the transforms add to the error of a position. */
    rs_affine to_world, to_object;
} rs_instance_data;

RS_DEVICE uint32_t instance_material(const RS_GLOBAL rs_instance_data *instance, const RS_GLOBAL void *scene,
                                     const RS_GLOBAL void *geometry, uint32_t triangle) {
    if (instance->slots == RS_NO_INDEX)
        return instance->material;
    return RS_OFFSET(uint32_t, scene,
                     instance->material)[RS_OFFSET(uint32_t, geometry, instance->slots)[triangle]];
}

#endif
