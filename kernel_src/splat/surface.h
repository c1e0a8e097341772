/* What shading needs of a hit on a splat. */
#ifndef KERNEL_SPLAT_SURFACE_H
#define KERNEL_SPLAT_SURFACE_H

#include "kernel_src/geometry/surface.h"
#include "kernel_src/scene/motion.h"
#include "kernel_src/splat/gaussian.h"

RS_DEVICE rs_splat_set splat_set_of(rs_scene_buffers buffers, const RS_GLOBAL rs_instance_data *instance) {
    return RS_SCENE_TABLE(rs_splat_set, buffers.scene, splats.sets)[instance->splat_set];
}

RS_DEVICE const RS_GLOBAL rs_splat_data *splat_at(rs_scene_buffers buffers, rs_splat_set set,
                                                  uint32_t primitive) {
    return RS_OFFSET(rs_splat_data, buffers.geometry, set.splats) + primitive;
}

RS_DEVICE rs_surface splat_surface(rs_scene_buffers buffers, const RS_GLOBAL rs_instance_data *instance,
                                   rs_ray ray, rs_hit hit) {
    const rs_affine to_object = instance_to_object(buffers, instance);
    const rs_vec3 normal = splat_normal(splat_at(buffers, splat_set_of(buffers, instance), hit.primitive),
                                        affine_vector(to_object, ray.direction));
    return surface_plain(add_scaled3(ray.origin, ray.direction, hit.t),
                         direction_or(affine_transposed(to_object, normal), negate3(ray.direction)),
                         instance->transform_error, instance->material);
}

/* The light that the splat of a hit sends back along a ray. */
RS_DEVICE rs_vec3 splat_glow(rs_scene_buffers buffers, rs_vec3 direction, rs_hit hit) {
    const RS_GLOBAL rs_instance_data *instance =
        &RS_SCENE_TABLE(rs_instance_data, buffers.scene, instances)[hit.instance];
    const rs_splat_set set = splat_set_of(buffers, instance);
    return splat_radiance(
        splat_at(buffers, set, hit.primitive),
        RS_OFFSET(int8_t, buffers.geometry, set.harmonics) + (uint64_t)hit.primitive * 3 * set.harmonic_count,
        set.harmonic_count, normalize3(affine_vector(instance_to_object(buffers, instance), direction)));
}

#endif
