/* The steps that sample the path's next direction, and queue it. */
#ifndef KERNEL_STAGES_NEXT_ITERATION_SETUP_H
#define KERNEL_STAGES_NEXT_ITERATION_SETUP_H

#include "kernel_src/bsdf/sample.h"
#include "kernel_src/stages/clear_glass.h"
#include "kernel_src/stages/learning.h"
#include "kernel_src/stages/subsurface_scatter.h"

/* Glass counts as clear where it keeps a ray within about six degrees, which is this density. The share of a
 * rough surface's rays that do so falls smoothly with its roughness. */
#define RS_CLEAR_DENSITY 100.0f

RS_DEVICE bool picks_diffuse(const RS_PRIVATE rs_vertex *vertex) {
    return vertex->work.scatter_numbers.lobe < vertex->bsdf.diffuse_chance;
}

RS_DEVICE bool scatters(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return vertex_is(vertex, RS_VERTEX_SCATTERS);
}

RS_DEVICE rs_warped plain_scatter_numbers(const RS_PRIVATE rs_queue *queue,
                                          const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    const rs_warped plain = {vertex->work.scatter_numbers.direction, 1.0f, 0};
    return plain;
}

RS_DEVICE bool warps_scatter(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scatters(queue, vertex) && vertex_is_warped(vertex, RS_ESTIMATE_SCATTER) && picks_diffuse(vertex);
}

RS_DEVICE const RS_GLOBAL rs_warp_row *scatter_warp_rows(const RS_PRIVATE rs_queue *queue,
                                                         const RS_PRIVATE rs_vertex *vertex) {
    return warp_row_at(vertex_warp(queue, vertex, RS_ESTIMATE_SCATTER)->rows);
}

RS_DEVICE const RS_GLOBAL rs_warp_row *scatter_warp_columns(const RS_PRIVATE rs_queue *queue,
                                                            const RS_PRIVATE rs_vertex *vertex) {
    return scatter_warp_rows(queue, vertex) + 1 + vertex->work.warped.bin / RS_WARP_SIDE;
}

RS_DEVICE bool trains_scatter(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scene_uses(queue, RS_USES_TRAINING) && warps_scatter(queue, vertex);
}

RS_DEVICE void record_scatter(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    record_warp(queue, vertex, RS_ESTIMATE_SCATTER);
}

RS_DEVICE bool aims(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scene_uses(queue, RS_USES_CAUSTIC_TARGETS) && scatters(queue, vertex) && picks_diffuse(vertex);
}

RS_DEVICE rs_aimed_direction aim_diffuse_ray(const RS_PRIVATE rs_queue *queue,
                                             const RS_PRIVATE rs_vertex *vertex) {
    return aimed_direction(&queue->scene->caustic_targets, vertex->surface.position, vertex->bsdf.frame.z,
                           vertex->work.warped.numbers);
}

RS_DEVICE bool does_not_aim(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return vertex_is(vertex, RS_VERTEX_SCATTERS | RS_VERTEX_CATCHES) && !aims(queue, vertex);
}

RS_DEVICE rs_aimed_direction draw_diffuse_ray(const RS_PRIVATE rs_queue *queue,
                                              const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    const rs_aimed_direction plain = {sample_cosine_around(vertex->bsdf.frame.z, vertex->work.warped.numbers),
                                      1.0f};
    return plain;
}

/* A path that may scatter no more can still pass clear glass, as its shadow rays did. */
RS_DEVICE rs_scattering scatter(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const RS_PRIVATE rs_bsdf *bsdf = &vertex->bsdf;
    const RS_PRIVATE rs_scatter_numbers *numbers = &vertex->work.scatter_numbers;
    const rs_surface surface = vertex_surface(vertex);
    const rs_bsdf_sample sample =
        bsdf_sample_with(bsdf, vertex->work.diffuse.direction, numbers->direction, numbers->lobe);
    rs_path path = vertex_path(vertex);
    path.throughput = mul3(path.throughput, sample.weight);
    const bool passes_glass = sample.through && sample.pdf == 0.0f && !sample.subsurface &&
                              scene_uses(queue, RS_USES_GLASS) && path_shares_light(&path);
    const bool tipped =
        bsdf->mapped && on_wrong_side(sample.direction, surface.shading_normal, sample.through);
    const rs_vec3 direction =
        tipped ? mirror_in_plane(sample.direction, surface.shading_normal) : sample.direction;
    const float sharpness = sample.pdf == 0.0f ? RS_FAR : sample.pdf;
    const uint32_t looking = queue->scene->view.transparent_glass & (uint32_t)path_is_in_view(queue, &path) &
                             (uint32_t)(sample.through != sample.subsurface) &
                             (uint32_t)(sharpness > RS_CLEAR_DENSITY);
    if (passes_glass)
        path_pass_glass(&path, surface_exit(&surface, true), direction);
    else
        path_turn(&path, surface_exit(&surface, sample.through), direction, sample.pdf, splat3(0.0f));
    path.flags |= looking * RS_PATH_LOOKING;

    const float unit = path.roulette_unit * sample.eta_scale;
    const float learned_chance = mean3(path.throughput) * vertex->cell.scatter_rate;
    const float chance = learned_chance > 0.0f ? max_f(learned_chance, RS_LEAST_SURVIVAL)
                                               : survival_by_throughput(queue, &path, unit);
    const bool survives = path_survives_roulette(&path, sample.subsurface ? 1.0f : chance, numbers->roulette);
    /* Only now, or roulette would end the very paths that were aimed. */
    path.throughput = scale3(path.throughput, vertex->work.warped.thinning * vertex->work.diffuse.thinning);

    const bool goes_on = survives && (passes_glass || !vertex_is(vertex, RS_VERTEX_ENDS));
    const uint32_t outcome = (uint32_t)(!goes_on            ? RS_NEXT_NONE
                                        : sample.subsurface ? RS_NEXT_UNDER_SURFACE
                                        : passes_glass      ? RS_NEXT_PAST_GLASS
                                                            : RS_NEXT_RAY);
    const rs_scattering next = {
        outcome, path.ray.origin, direction, path.throughput,
        passes_glass ? path.scatter_pdf : weighing_pdf(vertex, sample.direction, sample.pdf),
        /* What a cell has judged to be worth its cost is at full brightness for the mirrors that follow. */
        vertex->cell.scatter_rate > 0.0f ? largest3(path.throughput) : unit, path.flags, sample.through,
        dips_into(&surface, direction, sample.through)};
    return next;
}

RS_DEVICE bool goes_on(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scatters(queue, vertex) && vertex->work.next.outcome != RS_NEXT_NONE;
}

RS_DEVICE void next_iteration_setup(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const RS_PRIVATE rs_scattering *next = &vertex->work.next;
    rs_path path = vertex_whole_path(queue, vertex);
    path.throughput = next->throughput;
    path.roulette_unit = next->roulette_unit;
    path.branch = branch_of_copy(vertex);
    if (scene_uses(queue, RS_USES_SUBSURFACE) && next->outcome == RS_NEXT_UNDER_SURFACE) {
        const rs_surface surface = vertex_surface(vertex);
        const rs_surface painted = surface_at(queue, path.ray, path.hit);
        if (subsurface_enter(queue, &path, &surface, surface_color(queue, &painted),
                             surface_material(queue, &painted)->subsurface_radius,
                             mirrored_off_surface(next->direction, negate3(surface.normal))))
            enqueue_next_bounce(queue, &path);
        return;
    }
    if (next->through)
        path_move_into(&path, vertex->crossing.beyond);
    if (scene_uses(queue, RS_USES_GLASS) && next->outcome == RS_NEXT_PAST_GLASS) {
        const rs_surface surface = vertex_whole_surface(queue, vertex);
        add_to_detour(queue, &path, &surface, &vertex->bsdf, &vertex->crossing);
    } else {
        path.scatter_normal = receiving_normal(vertex);
    }
    path_turn(&path, next->origin, next->direction, next->pdf, path.scatter_normal);
    path.flags = next->flags;
    const rs_hit none = RS_ZEROED; /* It is not read again, and so need not be loaded. */
    path.hit = none;
    if (scene_uses(queue, RS_USES_RARE_MATERIALS) && next->through && vertex->bsdf.disperses)
        path.flags |= RS_PATH_DISPERSED;
    if (next->dips)
        path.ray = lifted_from_vertex(queue, vertex, path.ray);
    enqueue_next_bounce(queue, &path);
}

#endif
