/* The steps between a hit and lighting. They settle all that is particular to a path or a material: what
 * rays pass through, what the surface emits, and its textures and lobes. */
#ifndef KERNEL_STAGES_MATERIAL_EVALUATION_H
#define KERNEL_STAGES_MATERIAL_EVALUATION_H

#include "kernel_src/stages/dispersion.h"
#include "kernel_src/stages/emission.h"
#include "kernel_src/stages/learning.h"
#include "kernel_src/stages/surface_events.h"
#include "kernel_src/stages/texture_steps.h"

RS_DEVICE const RS_GLOBAL rs_basic_material *material_of_hit(const RS_PRIVATE rs_queue *queue,
                                                             const RS_PRIVATE rs_vertex *vertex) {
    return RS_AT(const rs_basic_material, surface_material(queue, &vertex->surface), 0);
}

RS_DEVICE rs_vertex_path read_path(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    rs_path path = path_load(path_pool(queue), vertex->item);
    path.roulette_unit = roulette_unit(queue, &path);
    return path_for_vertex(&path);
}

RS_DEVICE bool is_unlit(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scene_uses(queue, RS_USES_MAPS) && is_basic(queue, vertex) &&
           ((vertex->hit.material.flags & RS_MATERIAL_UNLIT) != 0);
}

RS_DEVICE rs_basic_material glow_in_own_color(const RS_PRIVATE rs_queue *queue,
                                              const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    rs_basic_material material = vertex->hit.material;
    material.emission = material.base_color;
    material.base_color = splat3(0.0f);
    return material;
}

RS_DEVICE bool emits(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return has_material(queue, vertex) && !vertex_is(vertex, RS_VERTEX_REPEATED) &&
           (largest3(vertex->hit.material.emission) > 0.0f);
}

RS_DEVICE void add_emission(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_path path = vertex_whole_path(queue, vertex);
    emission(queue, &path, &vertex->surface, vertex->hit.material.emission);
}

RS_DEVICE bool is_last_hit(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_path path = vertex_path(vertex);
    return has_hit(queue, vertex) && path_termination(queue, &path);
}

RS_DEVICE uint32_t end_path(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    const rs_path path = vertex_path(vertex);
    const uint32_t clear = path_shares_light(&path) ? vertex->hit.material.flags & RS_MATERIAL_CLEAR : 0;
    return clear != 0 ? vertex->role | RS_VERTEX_ENDS : 0;
}

/* ---- Basic lobes ---- */

RS_DEVICE bool is_matte(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return has_hit(queue, vertex) &&
           (!has_material(queue, vertex) ||
            (is_basic(queue, vertex) && ((vertex->hit.material.flags & RS_MATERIAL_LAMBERT) != 0)));
}

RS_DEVICE rs_bsdf matte_lobe(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const bool basic = is_basic(queue, vertex);
    rs_bsdf bsdf = bsdf_lambert(choose3(basic, vertex->hit.normal, vertex->surface.shading_normal),
                                basic ? vertex->hit.material.base_color : splat3(1.0f));
    bsdf.mapped = has_normal_map(queue, vertex) ? 1 : 0;
    return bsdf;
}

RS_DEVICE bool is_glossy(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return is_basic(queue, vertex) && !(vertex->hit.material.flags & RS_MATERIAL_LAMBERT);
}

/* The inputs that it lacks are constants, so the code for them falls away. */
RS_DEVICE rs_material_data basic_inputs(const RS_PRIVATE rs_queue *queue,
                                        const RS_PRIVATE rs_vertex *vertex) {
    const RS_PRIVATE rs_basic_material *from = &vertex->hit.material;
    rs_material_data to = RS_ZEROED;
    RS_BASIC_MATERIAL_FIELDS(RS_TAKE_FIELD)
    if (vertex->path.flags & RS_PATH_DIFFUSE)
        blurring(queue, &to);
    return to;
}

RS_DEVICE rs_bsdf orient_lobes(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_material_data material = basic_inputs(queue, vertex);
    const rs_mapped_directions directions = {vertex->hit.normal, vertex->hit.normal, splat3(0.0f)};
    const rs_shading_point point =
        shading_point(&vertex->surface, &material, directions, negate3(vertex->hit.direction), 1.0f);
    rs_bsdf bsdf = bsdf_unweighed(&material, &point);
    bsdf.mapped = has_normal_map(queue, vertex) ? 1 : 0;
    return bsdf;
}

RS_DEVICE rs_gloss_albedo read_gloss_albedo(const RS_PRIVATE rs_queue *queue,
                                            const RS_PRIVATE rs_vertex *vertex) {
    const rs_material_data material = basic_inputs(queue, vertex);
    return rough_gloss_albedo(&material, RS_SCENE_TABLE(float, queue->scene, albedos), vertex->bsdf.view);
}

RS_DEVICE rs_bsdf weigh_basic_lobes(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_material_data material = basic_inputs(queue, vertex);
    rs_bsdf bsdf = vertex->bsdf;
    const rs_gloss_albedo single = bsdf.smooth ? smooth_gloss_albedo(bsdf.view) : vertex->hit.gloss;
    weigh_lobes(&bsdf, &material, single, 1.0f, 1.0f);
    return bsdf;
}

/* ---- All other lobes ---- */

RS_DEVICE bool is_general(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return vertex_is(vertex, RS_VERTEX_GENERAL);
}

RS_DEVICE rs_crossing find_crossing(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_path path = vertex_whole_path(queue, vertex);
    const RS_GLOBAL rs_material_data *material = surface_material(queue, &vertex->surface);
    const rs_crossing none = RS_ZEROED;
    return path_is_settled(queue, &path) ? cross_contact(queue, &path)
           : material->transmission > 0.0f || material->diffuse_transmission > 0.0f
               ? cross_surface(queue, path_surroundings(&path), path.hit, &vertex->surface)
               : none;
}

RS_DEVICE rs_bsdf general_lobes(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_path path = vertex_whole_path(queue, vertex);
    const RS_PRIVATE rs_crossing *crossing = &vertex->crossing;
    rs_material_data material = shader_eval(queue, &vertex->surface);
    if (path.flags & RS_PATH_DIFFUSE)
        blurring(queue, &material);
    rs_bsdf bsdf =
        shader_lobes(queue, &vertex->surface, &material, negate3(vertex->hit.direction),
                     material.transmission > 0.0f ? crossing->far_index / crossing->near_index : 1.0f);
    if (path_is_settled(queue, &path))
        bsdf.glass_tint = mul3(bsdf.glass_tint, path.contact.other_tint);
    disperse(queue, &path, &material, vertex->surface.from_outside != 0, crossing, &bsdf);
    return bsdf;
}

/* ---- What follows from the lobes ---- */

RS_DEVICE uint32_t role_by_lobes(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    const RS_PRIVATE rs_bsdf *bsdf = &vertex->bsdf;
    const uint32_t broad = bsdf_is_broad(bsdf) ? RS_VERTEX_GUIDES | RS_VERTEX_LIT : 0;
    return vertex->role | (vertex_is(vertex, RS_VERTEX_CATCHES) ? 0 : RS_VERTEX_SCATTERS) |
           (broad & (vertex_is(vertex, RS_VERTEX_ENDS) ? RS_VERTEX_GUIDES : ~0u)) |
           (bsdf->subsurface > 0.0f ? RS_VERTEX_GUIDES : 0) |
           (bsdf_transmits(bsdf) ? RS_VERTEX_ALL_SIDES : 0) | bsdf->mapped * RS_VERTEX_ALL_SIDES;
}

RS_DEVICE bool owes_guides(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scene_uses(queue, RS_USES_PASSES) && vertex_is(vertex, RS_VERTEX_GUIDES) &&
           !(vertex->path.flags & RS_PATH_GAVE_ALBEDO);
}

RS_DEVICE uint32_t give_guides(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    rs_path path = vertex_path(vertex);
    if (!vertex_is(vertex, RS_VERTEX_REPEATED))
        buffer_add_guides(queue, &path, mul3(path.throughput, vertex->bsdf.albedo), vertex->bsdf.frame.z);
    return path.flags | RS_PATH_GAVE_ALBEDO;
}

/* clang-format off */
#define RS_MEETING_STEPS(X)                                                \
    X(LOOK_UP,    has_events,        role,              meet_surface)      \
    X(FETCH,      has_hit,           hit.material,      material_of_hit)   \
    X(LOOK_UP,    has_hit,           path,              read_path)         \
    X(EFFECT,     catches,           ,                  show_catcher)

#define RS_LOBE_STEPS(X)                                                   \
    X(ARITHMETIC, is_unlit,          hit.material,      glow_in_own_color) \
    X(EFFECT,     emits,             ,                  add_emission)      \
    X(ARITHMETIC, is_last_hit,       role,              end_path)          \
    X(LOOK_UP,    may_be_shadowless, path.flags,        note_shadowless)   \
    X(LOOK_UP,    is_settled,        surface.clearance, clear_contact)     \
    X(BASIC,      is_matte,          bsdf,              matte_lobe)        \
    X(BASIC,      is_glossy,         bsdf,              orient_lobes)      \
    X(LOOK_UP,    is_glossy,         hit.gloss,         read_gloss_albedo) \
    X(BASIC,      is_glossy,         bsdf,              weigh_basic_lobes) \
    X(LOOK_UP,    is_general,        crossing,          find_crossing)     \
    X(LOOK_UP,    is_general,        bsdf,              general_lobes)     \
    X(LOBES,      has_hit,           role,              role_by_lobes)     \
    X(LOOK_UP,    owes_guides,       path.flags,        give_guides)       \
    X(ARITHMETIC, always,            cell,              no_cell)
/* clang-format on */

/* The body of a function of a `queue`, which runs the steps as RUN says. They find a queue in `own`. */
#define RS_MATERIAL_EVALUATION(RUN)            \
    const rs_queue own = *queue;               \
    RS_SURFACE_STEPS(RUN)                      \
    RS_MEETING_STEPS(RUN)                      \
    RS_COLOR_STEPS(RUN, RUN)                   \
    if (scene_uses(queue, RS_USES_MAPS)) {     \
        RS_MAP_STEPS(RUN, RUN)                 \
    }                                          \
    RS_LOBE_STEPS(RUN)                         \
    if (scene_uses(queue, RS_USES_LEARNING)) { \
        RS_LEARNING_STEPS(RUN)                 \
    }

/* For a hit that has its role, its item and its material. */
RS_DEVICE void evaluate_material(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_vertex *vertex) {
    RS_MATERIAL_EVALUATION(RS_RUN_STEP)
}

#endif
