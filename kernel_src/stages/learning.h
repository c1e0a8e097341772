/* Gives a vertex its cell, and decides by that how often it is lit. Each estimate is taken as often as its
 * noise in the pixel repays its cost (Vorba and Krivanek 2016; Rath et al. 2022). */
#ifndef KERNEL_STAGES_LEARNING_H
#define KERNEL_STAGES_LEARNING_H

#include "kernel_src/learn/record.h"
#include "kernel_src/stages/vertex.h"

/* A cell may have missed rare light, so its roulette spares at least this share. */
#define RS_LEAST_SURVIVAL 0.05f

/* Training paths use the newest. */
RS_DEVICE const RS_GLOBAL rs_generation *generation_of(const RS_PRIVATE rs_queue *queue, uint32_t sample) {
    const RS_GLOBAL rs_generation *generations = (const RS_GLOBAL rs_generation *)queue->learned;
    sample = scene_uses(queue, RS_USES_TRAINING) ? RS_NO_INDEX - 1 : sample;
    uint32_t index = 0;
    for (uint32_t i = 1; i < RS_GENERATIONS; i++)
        index += (uint32_t)(sample >= generations[i].first_sample);
    return generations + index;
}

RS_DEVICE const RS_GLOBAL uint16_t *grid_entry(const RS_PRIVATE rs_queue *queue,
                                               const RS_GLOBAL rs_generation *tables, rs_vec3 point,
                                               uint32_t axis) {
    return RS_OFFSET(uint16_t, queue->learned, tables->grid) + voxel_entry(tables, point, axis);
}

RS_DEVICE const RS_GLOBAL rs_cell *cell_at(const RS_PRIVATE rs_queue *queue,
                                           const RS_GLOBAL rs_generation *tables, rs_vec3 point,
                                           rs_vec3 normal) {
    return RS_OFFSET(rs_cell, queue->learned, tables->cells) +
           *grid_entry(queue, tables, point, normal_axis(normal));
}

RS_DEVICE uint32_t branch_ways(uint32_t branch) {
    return (branch >> 16) + 1;
}

/* The branch that a copy goes on as. */
RS_DEVICE uint32_t branch_of_copy(const RS_PRIVATE rs_vertex *vertex) {
    const uint32_t ways = branch_ways(vertex->branch);
    return ((vertex->branch & 0xffffu) + vertex->copy * ways) | (ways * vertex->copies - 1) << 16;
}

/* Starts the record of a training path, from which on its throughput is 1. */
RS_DEVICE void record_vertex(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_vertex *vertex, float albedo) {
    vertex->pixel += RS_LOT_PATHS;
    RS_GLOBAL rs_record *record = last_record(queue, vertex->pixel);
    record->position = vertex->position;
    record->axis = (uint8_t)normal_axis(vertex->shading_normal);
    record->albedo = max_f(albedo, 1e-6f);
    record->arrived = mean3(vertex->throughput);
    vertex->throughput = splat3(1.0f);
    vertex->roulette_unit = 1.0f;
    if (records_written(vertex->pixel) == RS_RECORDS_PER_PATH)
        vertex->role &= ~RS_VERTEX_SCATTERS;
}

RS_DEVICE void prefetch_warps(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    if (scene_uses(queue, RS_USES_EMITTERS))
        RS_PREFETCH(vertex_warp(queue, vertex, RS_ESTIMATE_EMITTERS)->rows);
    if (scene_uses(queue, RS_USES_WORLD_LIGHT))
        RS_PREFETCH(vertex_warp(queue, vertex, RS_ESTIMATE_WORLD)->rows);
    RS_PREFETCH(vertex_warp(queue, vertex, RS_ESTIMATE_SCATTER)->rows);
}

/* For a vertex that is lit, and reflects `albedo` of the light. */
RS_DEVICE void apply_learning(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_vertex *vertex,
                              rs_vec3 albedo) {
    const RS_GLOBAL rs_generation *tables = generation_of(queue, vertex->sample);
    const rs_cell cell = *cell_at(queue, tables, vertex->position, vertex->shading_normal);
    /* A record needs the bins of all its samples. */
    const uint32_t warped = scene_uses(queue, RS_USES_TRAINING) ? (1u << RS_ESTIMATES) - 1 : cell.warped;
    vertex->role |= RS_VERTEX_LEARNED | warped << RS_VERTEX_WARPED_SHIFT;
    vertex->cell.warps = cell.warps;
    vertex->cell.diffuse_share = cell.diffuse_share;
    prefetch_warps(queue, vertex);
    if (scene_uses(queue, RS_USES_TRAINING)) {
        record_vertex(queue, vertex, mean3(albedo));
        return;
    }
    const float reflected = mean3(mul3(vertex->throughput, albedo));
    if (vertex->worth == 0.0f)
        vertex->worth = pixel_worth(reflected * cell.radiance, tables->darkest);
    vertex->cell.scatter_rate = vertex->worth * cell.scatter_rate;
    vertex->cell.emitters_rate = vertex->worth * cell.shadow_rates[RS_ESTIMATE_EMITTERS];
    vertex->cell.suns_rate = vertex->worth * cell.shadow_rates[RS_ESTIMATE_SUNS];
    vertex->cell.world_rate = vertex->worth * cell.shadow_rates[RS_ESTIMATE_WORLD];
    const float room =
        (float)(int32_t)queue->values.most_branches / (float)(int32_t)branch_ways(vertex->branch);
    vertex->copies =
        (uint32_t)(int32_t)clamp_f(reflected * vertex->worth * cell.copy_rate + 0.5f, 1.0f, room);
    const float share = 1.0f / (float)(int32_t)vertex->copies;
    vertex->throughput = scale3(vertex->throughput, share);
    const float importance = reflected * vertex->worth * share;
    vertex->cell.emitters_chance = importance * cell.light_rates[RS_ESTIMATE_EMITTERS];
    vertex->cell.suns_chance = importance * cell.light_rates[RS_ESTIMATE_SUNS];
    vertex->cell.world_chance = importance * cell.light_rates[RS_ESTIMATE_WORLD];
}

RS_DEVICE void record_warp(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex,
                           uint32_t estimate) {
    RS_GLOBAL rs_record *record = last_record(queue, vertex->pixel);
    record->bins[estimate] = (uint8_t)vertex->work.warped.bin;
    record->thinning[estimate] = vertex->work.warped.thinning;
}

#endif
