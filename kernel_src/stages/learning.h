/* Gives a vertex its cell, and decides by that how often it is lit. Each estimate is taken as often as its
 * noise in the pixel repays its cost (Vorba and Krivanek 2016; Rath et al. 2022). */
#ifndef KERNEL_STAGES_LEARNING_H
#define KERNEL_STAGES_LEARNING_H

#include "kernel_src/learn/record.h"
#include "kernel_src/stages/steps.h"

/* A cell may have missed rare light, so its roulette spares at least this share. */
#define RS_LEAST_SURVIVAL 0.05f

RS_DEVICE rs_vertex_cell no_cell(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    (void)vertex;
    const rs_vertex_cell none = {1, 0, 0, 0.0f, 0.0f, 0.0f, 0.0f, 1.0f, 1.0f, 1.0f, 1.0f};
    return none;
}

RS_DEVICE bool needs_cell(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return (vertex->role & (RS_VERTEX_LIT | RS_VERTEX_CATCHES)) == RS_VERTEX_LIT;
}

/* Training paths use the newest. */
RS_DEVICE const RS_GLOBAL rs_generation *generation_of_sample(const RS_PRIVATE rs_queue *queue,
                                                              const RS_PRIVATE rs_vertex *vertex) {
    const RS_GLOBAL rs_generation *generations = (const RS_GLOBAL rs_generation *)queue->learned;
    const uint32_t sample =
        max_u(vertex->path.sample, scene_uses(queue, RS_USES_TRAINING) ? RS_NO_INDEX - 1 : 0);
    uint32_t index = 0;
    RS_UNROLLED
    for (uint32_t i = 1; i < RS_GENERATIONS; i++)
        index += sample >= generations[i].first_sample ? 1 : 0;
    return generations + index;
}

RS_DEVICE uint32_t find_voxel(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return voxel_entry(&vertex->hit.tables, vertex->surface.position,
                       normal_axis(vertex->surface.shading_normal));
}

RS_DEVICE uint32_t read_voxel(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return RS_OFFSET(uint16_t, queue->learned, vertex->hit.tables.grid)[vertex->hit.entry];
}

RS_DEVICE const RS_GLOBAL rs_cell *cell_of_voxel(const RS_PRIVATE rs_queue *queue,
                                                 const RS_PRIVATE rs_vertex *vertex) {
    return RS_OFFSET(rs_cell, queue->learned, vertex->hit.tables.cells) + vertex->hit.entry;
}

RS_DEVICE uint32_t branch_ways(uint32_t branch) {
    return (branch >> 16) + 1;
}

/* The branch that a copy goes on as. */
RS_DEVICE uint32_t branch_of_copy(const RS_PRIVATE rs_vertex *vertex) {
    const uint32_t ways = branch_ways(vertex->path.branch);
    return ((vertex->path.branch & 0xffffu) + vertex->copy * ways) | (ways * vertex->cell.copies - 1) << 16;
}

RS_DEVICE bool goes_by_cell(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return !scene_uses(queue, RS_USES_TRAINING) && needs_cell(queue, vertex);
}

RS_DEVICE float reflected_share(const RS_PRIVATE rs_vertex *vertex) {
    return mean3(mul3(vertex->path.throughput, vertex->bsdf.albedo));
}

/* A path takes it from its first cell. */
RS_DEVICE float judge_worth(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    const float judged =
        pixel_worth(reflected_share(vertex) * vertex->hit.cell.radiance, vertex->hit.tables.darkest);
    return vertex->path.worth == 0.0f ? judged : vertex->path.worth;
}

RS_DEVICE rs_vertex_cell apply_cell(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const RS_PRIVATE rs_cell *cell = &vertex->hit.cell;
    const float reflected = reflected_share(vertex), worth = vertex->path.worth;
    const float room =
        (float)(int32_t)queue->values.most_branches / (float)(int32_t)branch_ways(vertex->path.branch);
    const int32_t copies = (int32_t)clamp_f(reflected * worth * cell->copy_rate + 0.5f, 1.0f, room);
    const float importance = reflected * worth * (1.0f / (float)copies);
    const rs_vertex_cell applied = {(uint32_t)copies,
                                    cell->warps,
                                    cell->warped | RS_CELL_FOUND,
                                    worth * cell->scatter_rate,
                                    worth * cell->shadow_rates[RS_ESTIMATE_EMITTERS],
                                    worth * cell->shadow_rates[RS_ESTIMATE_SUNS],
                                    worth * cell->shadow_rates[RS_ESTIMATE_WORLD],
                                    importance * cell->light_rates[RS_ESTIMATE_EMITTERS],
                                    importance * cell->light_rates[RS_ESTIMATE_SUNS],
                                    importance * cell->light_rates[RS_ESTIMATE_WORLD],
                                    cell->diffuse_share};
    return applied;
}

RS_DEVICE rs_vec3 share_among_copies(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return scale3(vertex->path.throughput, 1.0f / (float)(int32_t)vertex->cell.copies);
}

RS_DEVICE bool trains_cell(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scene_uses(queue, RS_USES_TRAINING) && needs_cell(queue, vertex);
}

/* A record needs the bins of all its samples, so each of them is warped. */
RS_DEVICE rs_vertex_cell apply_warps(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    rs_vertex_cell cell = no_cell(queue, vertex);
    cell.warps = vertex->hit.cell.warps;
    cell.flags = 2 * RS_CELL_FOUND - 1;
    cell.diffuse_share = vertex->hit.cell.diffuse_share;
    return cell;
}

/* Starts the record of a training path, from which on its throughput is 1. */
RS_DEVICE rs_vertex_path record_vertex(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    rs_vertex_path path = vertex->path;
    path.pixel += RS_LOT_PATHS;
    RS_GLOBAL rs_record *record = last_record(queue, path.pixel);
    record->position = vertex->surface.position;
    record->axis = (uint8_t)normal_axis(vertex->surface.shading_normal);
    record->albedo = max_f(mean3(vertex->bsdf.albedo), 1e-6f);
    record->arrived = mean3(path.throughput);
    path.throughput = splat3(1.0f);
    path.roulette_unit = 1.0f;
    return path;
}

RS_DEVICE uint32_t end_with_last_record(const RS_PRIVATE rs_queue *queue,
                                        const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return vertex->role &
           (records_written(vertex->path.pixel) == RS_RECORDS_PER_PATH ? ~RS_VERTEX_SCATTERS : ~0u);
}

/* clang-format off */
#define RS_LEARNING_STEPS(X)                                           \
    X(FETCH,      needs_cell,   hit.tables,      generation_of_sample) \
    X(ARITHMETIC, needs_cell,   hit.entry,       find_voxel)           \
    X(LOOK_UP,    needs_cell,   hit.entry,       read_voxel)           \
    X(FETCH,      needs_cell,   hit.cell,        cell_of_voxel)        \
    X(ARITHMETIC, goes_by_cell, path.worth,      judge_worth)          \
    X(ARITHMETIC, goes_by_cell, cell,            apply_cell)           \
    X(ARITHMETIC, goes_by_cell, path.throughput, share_among_copies)   \
    X(ARITHMETIC, trains_cell,  cell,            apply_warps)          \
    X(LOOK_UP,    trains_cell,  path,            record_vertex)        \
    X(ARITHMETIC, trains_cell,  role,            end_with_last_record)
/* clang-format on */

/* ---- For lighting ---- */

/* These follow the step that has fetched their row. */
RS_DEVICE rs_warped choose_row(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    rs_warped warped = vertex->work.warped;
    warped.bin = RS_WARP_SIDE * warp_number(&vertex->work.warp_row, &warped.numbers.y, &warped.thinning);
    return warped;
}

RS_DEVICE rs_warped choose_column(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    rs_warped warped = vertex->work.warped;
    warped.bin += warp_number(&vertex->work.warp_row, &warped.numbers.x, &warped.thinning);
    return warped;
}

RS_DEVICE void record_warp(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex,
                           uint32_t estimate) {
    RS_GLOBAL rs_record *record = last_record(queue, vertex->path.pixel);
    record->bins[estimate] = (uint8_t)vertex->work.warped.bin;
    record->thinning[estimate] = vertex->work.warped.thinning;
}

#endif
