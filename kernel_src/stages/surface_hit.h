/* What a hit is on, be it a triangle, a voxel or a splat. */
#ifndef KERNEL_STAGES_SURFACE_HIT_H
#define KERNEL_STAGES_SURFACE_HIT_H

#include "kernel_src/octree/surface.h"
#include "kernel_src/splat/surface.h"
#include "kernel_src/stages/shader_setup.h"

RS_DEVICE bool hits_voxel(const RS_PRIVATE rs_queue *queue, rs_hit hit) {
    return scene_uses(queue, RS_USES_OCTREES) && (hit_instance(queue, hit)->flags & RS_INSTANCE_OCTREE);
}

RS_DEVICE bool hits_splat(const RS_PRIVATE rs_queue *queue, rs_hit hit) {
    return scene_uses(queue, RS_USES_SPLATS) && (hit_instance(queue, hit)->flags & RS_INSTANCE_SPLATS);
}

RS_DEVICE bool hits_triangle(const RS_PRIVATE rs_queue *queue, rs_hit hit) {
    return !scene_uses(queue, RS_USES_OCTREES | RS_USES_SPLATS) ||
           !(hit_instance(queue, hit)->flags & (RS_INSTANCE_OCTREE | RS_INSTANCE_SPLATS));
}

RS_DEVICE uint32_t material_at(const RS_PRIVATE rs_queue *queue, rs_hit hit) {
    return hits_voxel(queue, hit) ? voxel_material(queue->scene, hit_instance(queue, hit), hit)
                                  : hit_material(queue, hit);
}

RS_DEVICE rs_surface surface_at(const RS_PRIVATE rs_queue *queue, rs_ray ray, rs_hit hit) {
    if (hits_voxel(queue, hit))
        return voxel_surface(scene_buffers(queue), hit_instance(queue, hit), ray, hit);
    if (hits_splat(queue, hit))
        return splat_surface(scene_buffers(queue), hit_instance(queue, hit), ray, hit);
    return surface_of_hit(queue, hit, ray.direction);
}

#endif
