/* Tests a BVH node's eight boxes as one vector, for a device that is a CPU. */
#ifndef OPENCL_BOX_TEST_H
#define OPENCL_BOX_TEST_H

#include "kernel_src/geometry/bvh_layout.h"

#ifndef RS_ON_GPU

/* When the ray crosses one plane of each child; `side` is 0 for the low planes. */
RS_DEVICE float8 opencl_crossings(const __global bvh_planes *planes, uint32_t side, float start, float step) {
#pragma OPENCL FP_CONTRACT ON
    return convert_float8(((const __global uchar8 *)planes)[side]) * step + start;
}

RS_DEVICE uint32_t opencl_test_children(const __global bvh_node *node, const __private bvh_box_ray *ray,
                                        float t_min, float t_max) {
    const rs_vec3 starts = mul3(sub3(node->origin, ray->origin), ray->inverse);
    float8 t_in = t_min, t_out = t_max;
    RS_UNROLLED
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float step = bvh_step(node->step[axis]) * component3(ray->inverse, axis);
        const uint32_t down = ray->octant >> axis & 1;
        const float8 near = opencl_crossings(&node->planes[axis], down, component3(starts, axis), step);
        const float8 far = opencl_crossings(&node->planes[axis], down ^ 1, component3(starts, axis), step);
        t_in = near > t_in ? near : t_in;
        t_out = far < t_out ? far : t_out;
    }
    const uint8 slots = (uint8)(bvh_slot_bits(0), bvh_slot_bits(1), bvh_slot_bits(2), bvh_slot_bits(3),
                                bvh_slot_bits(4), bvh_slot_bits(5), bvh_slot_bits(6), bvh_slot_bits(7));
    const uint8 met = as_uint8(t_in <= t_out * (1.0f + BVH_SLACK)) & slots;
    const uint4 four = met.lo | met.hi;
    const uint2 two = four.lo | four.hi;
    return (two.x | two.y) & node->contents;
}

#define RS_BVH_TEST_CHILDREN opencl_test_children

#endif
#endif
