/* Level of detail. Whether a cell counts as a voxel depends on the cell and the camera, never on the ray, so
 * all rays see one surface. */
#ifndef KERNEL_OCTREE_DETAIL_H
#define KERNEL_OCTREE_DETAIL_H

#include "kernel_src/octree/step.h"
#include "kernel_src/scene/instance.h"

/* In the octree's space: a cell is fine enough if its edge is at most `edge` + `growth` times its
 * distance.
 */
typedef struct rs_detail {
    rs_vec3 eye;
    float edge, growth;
} rs_detail;

/* `world` is the same in the world. Under uneven scaling it errs toward finer cells. */
RS_DEVICE rs_detail detail_in_instance(rs_detail world, const RS_GLOBAL rs_instance_data *instance) {
    const rs_vec3 scales =
        vec3(length3(instance->to_world.x), length3(instance->to_world.y), length3(instance->to_world.z));
    const rs_detail detail = {affine_vector(instance->to_object, sub3(world.eye, instance->to_world.origin)),
                              rs_exact_divide(world.edge, largest3(scales)),
                              rs_exact_divide(world.growth * smallest3(scales), largest3(scales))};
    return detail;
}

RS_DEVICE bool cell_is_fine(const RS_PRIVATE rs_detail *detail, rs_vec3 mirror, rs_voxel_place place,
                            uint32_t shift) {
    const rs_vec3 eye = mul3(detail->eye, mirror);
    const int32_t edge = 1 << shift;
    const rs_vec3 low = vec3((float)(place.x & -edge), (float)(place.y & -edge), (float)(place.z & -edge));
    const rs_vec3 gap = max3(max3(sub3(low, eye), sub3(eye, add3(low, splat3((float)edge)))), splat3(0.0f));
    return square(max_f((float)edge - detail->edge, 0.0f)) <= square(detail->growth) * dot3(gap, gap);
}

#endif
