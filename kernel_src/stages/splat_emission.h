/* A splat glows, and ends the path that it stops. */
#ifndef KERNEL_STAGES_SPLAT_EMISSION_H
#define KERNEL_STAGES_SPLAT_EMISSION_H

#include "kernel_src/stages/found_light.h"
#include "kernel_src/stages/surface_hit.h"

/* The glow of a splat that `catches` shadows goes to the film as what lies behind a catcher, which they dim.
 */
RS_DEVICE void splat_emission(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path,
                              const RS_PRIVATE rs_surface *surface, bool catches) {
    const rs_vec3 glow = splat_glow(scene_buffers(queue), path->ray.direction, path->hit);
    const rs_vec3 seen = mul3(path->throughput, glow);
    if (catches)
        buffer_add_pass3(queue, path->pixel, queue->values.film.catcher_behind,
                         scale3(seen, queue->values.film.radiance_scale));
    else
        add_found_light(queue, path, unsampled_light(glow));
    buffer_add_guides(queue, path, seen, surface->normal);
}

#endif
