/* The surface point of a hit on a voxel: on the cube's face, or with a stored normal on the smooth surface
 * that the voxels stand for. */
#ifndef KERNEL_OCTREE_SURFACE_H
#define KERNEL_OCTREE_SURFACE_H

#include "kernel_src/geometry/surface.h"
#include "kernel_src/octree/hit.h"
#include "kernel_src/octree/layout.h"
#include "kernel_src/scene/motion.h"
#include "kernel_src/scene/texture.h"

RS_DEVICE uint32_t voxel_material(const RS_GLOBAL rs_scene_data *scene,
                                  const RS_GLOBAL rs_instance_data *instance, rs_hit hit) {
    return RS_OFFSET(uint32_t, scene, instance->material)[paint_material(hit.primitive)];
}

/* Its components' sizes add up to 1. */
RS_DEVICE rs_vec3 octahedral_normal(uint32_t bytes) {
    const float x = (float)(int32_t)(bytes & 255) * (1.0f / 127.0f) - 1.0f;
    const float y = (float)(int32_t)(bytes >> 8) * (1.0f / 127.0f) - 1.0f;
    const float z = 1.0f - fabsf(x) - fabsf(y);
    return z < 0.0f ? vec3(times_sign(1.0f - fabsf(y), x), times_sign(1.0f - fabsf(x), y), z) : vec3(x, y, z);
}

/* The cells that a plane cuts reach as far from it as their diagonal does along its normal. Rays start beyond
 * that, or the steps of the voxels would shadow a surface that has none. */
RS_DEVICE void smooth_voxel_surface(const RS_GLOBAL rs_instance_data *instance, rs_affine to_object,
                                    rs_voxel_hit voxel, rs_vec3 view, RS_PRIVATE rs_surface *surface) {
    const rs_vec3 stored = affine_transposed(to_object, octahedral_normal(voxel.normal));
    const float thickness = (float)(1 << voxel.shift) / length3(stored);
    /* Neither the face nor the view alone tells the side where it is nearly at right angles to the normal. */
    const float side = dot3(stored, add3(surface->normal, view));
    surface->from_outside = side >= 0.0f;
    surface->shading_normal = scale3(normalize3(stored), times_sign(1.0f, side));
    surface->normal = normalize3(
        add_scaled3(surface->shading_normal, view, max_f(0.02f - dot3(surface->shading_normal, view), 0.0f)));
    surface->clearance += instance->flags & RS_INSTANCE_REFRACTS ? 2.0f * thickness : thickness;
}

RS_DEVICE rs_surface voxel_surface(rs_scene_buffers buffers, const RS_GLOBAL rs_instance_data *instance,
                                   rs_ray ray, rs_hit hit) {
    const RS_GLOBAL rs_scene_data *scene = buffers.scene;
    const rs_affine to_world = instance_to_world(buffers, instance);
    const rs_affine to_object = instance_to_object(buffers, instance);
    const rs_voxel_hit voxel = voxel_hit_unpack(hit);
    const rs_vec3 axis = vec3((float)(voxel.axis == 0), (float)(voxel.axis == 1), (float)(voxel.axis == 2));
    const rs_vec3 near = add_scaled3(affine_vector(to_object, sub3(ray.origin, to_world.origin)),
                                     affine_vector(to_object, ray.direction), hit.t);
    const rs_vec3 on_face = add_scaled3(mul3(near, sub3(splat3(1.0f), axis)), axis, (float)voxel.plane);
    const rs_vec3 across = normalize3(affine_transposed(to_object, axis));
    const uint32_t material = voxel_material(scene, instance, hit);
    rs_surface surface = surface_plain(affine_point(to_world, on_face),
                                       scale3(across, times_sign(1.0f, -dot3(across, ray.direction))),
                                       2.0f * instance->transform_error, material);
    surface.from_outside = !voxel.leaving;
    surface.tint = color_of_srgb_bytes(scene, voxel.paint);
    /* A walk under the surface must start inside, which only the true face can promise. */
    if ((voxel.normal & 255) != RS_NO_NORMAL &&
        RS_SCENE_TABLE(rs_material_data, scene, materials)[material].subsurface == 0.0f)
        smooth_voxel_surface(instance, to_object, voxel, negate3(ray.direction), &surface);
    return surface;
}

#endif
