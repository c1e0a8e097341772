/* Adds a surface's own light. */
#ifndef KERNEL_STAGES_EMISSION_H
#define KERNEL_STAGES_EMISSION_H

#include "kernel_src/bsdf/cover.h"
#include "kernel_src/stages/found_light.h"
#include "kernel_src/stages/shader_eval.h"
#include "kernel_src/stages/shader_setup.h"

/* `emitted` has its texture applied. */
RS_DEVICE void emission(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                        const RS_PRIVATE rs_surface *surface, rs_vec3 emitted) {
    const RS_GLOBAL rs_material_data *material = surface_material(queue, surface);
    const float coat = share_times_texture(scene_buffers(queue), material->clearcoat,
                                           material->clearcoat_texture, texture_point(surface));
    const uint32_t map = hit_instance(queue, path->hit)->emitter_map;
    const uint32_t index =
        map == RS_NO_INDEX ? RS_NO_INDEX : RS_OFFSET(uint32_t, queue->scene, map)[path->hit.primitive];
    const rs_vec3 radiance = scale3(emitted, coat_passes(coat, dot3(surface->normal, path->ray.direction)));
    rs_found_light found = unsampled_light(radiance);
    if (index != RS_NO_INDEX) {
        const rs_emitter emitter = mapped_emitter(queue, path->hit.instance, index);
        found = emitter_light(queue, path, &emitter, path->hit.t, radiance);
    }
    add_found_light(queue, path, found);
}

#endif
