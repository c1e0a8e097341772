/* Takes shadow rays, and the paths that share their light, through smooth glass. light/glazing.h says how the
 * two divide that light. */
#ifndef KERNEL_STAGES_CLEAR_GLASS_H
#define KERNEL_STAGES_CLEAR_GLASS_H

#include "kernel_src/geometry/smooth.h"
#include "kernel_src/stages/blurring.h"
#include "kernel_src/stages/path_termination.h"
#include "kernel_src/stages/shader_eval.h"
#include "kernel_src/volume/solids.h"

RS_DEVICE void add_glass_face(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_glazing *glazing,
                              rs_vec3 direction, float t, const RS_PRIVATE rs_surface *surface,
                              const RS_PRIVATE rs_bsdf *bsdf, const RS_PRIVATE rs_crossing *crossing) {
    if (!bsdf->thin)
        glazing_add_face(glazing, direction, t, bsdf->mapped ? bsdf->frame.z : surface->shading_normal,
                         smooth_curvature(scene_buffers(queue), surface->hit, surface->normal),
                         crossing->near_index, crossing->far_index);
}

/* Whether a shadow ray may have looked for the light that this path finds next. */
RS_DEVICE bool path_shares_light(const RS_PRIVATE rs_path *path) {
    return path->scatter_pdf > 0.0f;
}

/* Notes a face that such a path is about to pass. */
RS_DEVICE void add_to_detour(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path,
                             const RS_PRIVATE rs_surface *surface, const RS_PRIVATE rs_bsdf *bsdf,
                             const RS_PRIVATE rs_crossing *crossing) {
    if (!(path->flags & RS_PATH_GLAZED)) {
        const rs_detour fresh = RS_ZEROED;
        path->detour = fresh;
        path->detour.origin = path->ray.origin;
        path->detour.direction = path->ray.direction;
    }
    add_glass_face(queue, &path->detour.glazing, path->detour.direction,
                   length3(sub3(surface->position, path->detour.origin)), surface, bsdf, crossing);
    path->detour.faces++;
}

/* The like of path_turn() for such a path. It keeps the density and the normal of its last scattering. */
RS_DEVICE void path_pass_glass(RS_PRIVATE rs_path *path, rs_vec3 origin, rs_vec3 direction) {
    const uint32_t kept = path->flags & (RS_PATH_SHADOWED | RS_PATH_LIGHT_ONLY);
    const float pdf = path->scatter_pdf;
    path_turn(path, origin, direction, 0.0f, path->scatter_normal);
    path->scatter_pdf = pdf;
    path->flags |= kept | RS_PATH_GLAZED;
}

/* A straight ray has the angle that a refracted one would have on the side of the lower index. */
RS_DEVICE float straight_eta(float near_index, float far_index) {
    return max_f(near_index, far_index) / min_f(near_index, far_index);
}

/* The share of a shadow ray's light that passes a surface as glass. */
RS_DEVICE rs_vec3 shadow_pass_glass(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_shadow *shadow,
                                    const RS_PRIVATE rs_surface *surface,
                                    const RS_PRIVATE rs_crossing *crossing) {
    rs_material_data material = shader_eval(queue, surface);
    if (shadow->flags & RS_SHADOW_DIFFUSE)
        blurring(queue, &material);
    if (!ggx_is_smooth(ggx_alpha(material.roughness, material.anisotropy)))
        return splat3(0.0f);
    /* Where two solids touch, the ray has just crossed a gap that is not there. */
    const bool touches =
        scene_uses(queue, RS_USES_NESTING) && (shadow->flags & RS_SHADOW_GLAZED) &&
        shadow->hit.t - shadow->ray.t_min <= same_place_distance(surface, shadow->ray, shadow->hit.t);
    const float near_index = touches ? shadow->index_before : crossing->near_index;
    const rs_bsdf bsdf = shader_lobes(queue, surface, &material, negate3(shadow->ray.direction),
                                      straight_eta(near_index, crossing->far_index));
    const float gap_passes =
        touches ? 1.0f - fresnel_dielectric(bsdf.view.z, straight_eta(near_index, crossing->near_index),
                                            bsdf.glass_specular)
                : 1.0f;
    add_glass_face(queue, &shadow->glazing, shadow->ray.direction, shadow->hit.t, surface, &bsdf, crossing);
    shadow->index_before = near_index;
    shadow->flags |= bsdf.thin ? 0 : RS_SHADOW_GLAZED;
    return scale3(split_at_facet(&bsdf, bsdf.view.z).passed, 1.0f / max_f(gap_passes, 1e-6f));
}

#endif
