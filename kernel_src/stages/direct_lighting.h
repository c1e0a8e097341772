/* The steps that sample one class of lights and queue a shadow ray. Emitters, suns and the world get one
 * sample each: only learning can tell which of them is hidden behind a wall, so none is starved for another.
 * The queue that these steps get uses just one of the classes. */
#ifndef KERNEL_STAGES_DIRECT_LIGHTING_H
#define KERNEL_STAGES_DIRECT_LIGHTING_H

#include "kernel_src/bsdf/evaluate.h"
#include "kernel_src/light/sun.h"
#include "kernel_src/stages/learning.h"
#include "kernel_src/stages/shadow_ray.h"

RS_DEVICE uint32_t light_estimate(const RS_PRIVATE rs_queue *queue) {
    return scene_uses(queue, RS_USES_EMITTERS) ? RS_ESTIMATE_EMITTERS
           : scene_uses(queue, RS_USES_SUNS)   ? RS_ESTIMATE_SUNS
                                               : RS_ESTIMATE_WORLD;
}

/* By masks, since gcc 12 puts no loop into vectors that has a choice of three in it. */
RS_DEVICE float for_light_class(const RS_PRIVATE rs_queue *queue, float emitters, float suns, float world) {
    const uint32_t uses = queue->values.uses;
    return bits_to_float((float_to_bits(emitters) & (0 - uses / RS_USES_EMITTERS % 2)) |
                         (float_to_bits(suns) & (0 - uses / RS_USES_SUNS % 2)) |
                         (float_to_bits(world) & (0 - uses / RS_USES_WORLD_LIGHT % 2)));
}

/* Of sampling the class at all. */
RS_DEVICE float light_chance(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const RS_PRIVATE rs_vertex_cell *cell = &vertex->cell;
    return clamp_f(for_light_class(queue, cell->emitters_chance, cell->suns_chance, cell->world_chance),
                   RS_LEAST_SURVIVAL, 1.0f);
}

/* This holds from the first step on. */
RS_DEVICE bool is_lit(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return vertex->work.warped.thinning > 0.0f;
}

/* Among several emitters, a warp's row chooses the emitter. */
RS_DEVICE bool warps_choice(const RS_PRIVATE rs_queue *queue) {
    return (queue->values.uses & (RS_USES_EMITTERS | RS_USES_LIGHT_TREE)) ==
           (RS_USES_EMITTERS | RS_USES_LIGHT_TREE);
}

RS_DEVICE rs_warped plain_light_numbers(const RS_PRIVATE rs_queue *queue,
                                        const RS_PRIVATE rs_vertex *vertex) {
    const RS_PRIVATE rs_light_numbers *numbers = &vertex->work.light_numbers;
    const float chance = vertex_is(vertex, RS_VERTEX_LIT) ? light_chance(queue, vertex) : 0.0f;
    const rs_warped plain = {
        vec2(numbers->on_light.x, warps_choice(queue) ? numbers->which_light : numbers->on_light.y),
        numbers->roulette < chance ? 1.0f / chance : 0.0f, 0};
    return plain;
}

/* A sun is too small for a warp to matter. */
RS_DEVICE bool warps_light(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return !scene_uses(queue, RS_USES_SUNS) && is_lit(queue, vertex) &&
           vertex_is_warped(vertex, light_estimate(queue));
}

RS_DEVICE const RS_GLOBAL rs_warp_row *light_warp_rows(const RS_PRIVATE rs_queue *queue,
                                                       const RS_PRIVATE rs_vertex *vertex) {
    return warp_row_at(vertex_warp(queue, vertex, light_estimate(queue))->rows);
}

RS_DEVICE const RS_GLOBAL rs_warp_row *light_warp_columns(const RS_PRIVATE rs_queue *queue,
                                                          const RS_PRIVATE rs_vertex *vertex) {
    return light_warp_rows(queue, vertex) + 1 + vertex->work.warped.bin / RS_WARP_SIDE;
}

/* ---- Emitters ---- */

RS_DEVICE rs_vec3 lit_point(const RS_PRIVATE rs_vertex *vertex) {
    const rs_surface surface = vertex_surface(vertex);
    return surface_exit(&surface, false);
}

RS_DEVICE rs_vec2 place_on_emitter(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_vec2 warped = vertex->work.warped.numbers;
    return vec2(warped.x, warps_choice(queue) ? vertex->work.light_numbers.on_light.y : warped.y);
}

RS_DEVICE bool samples_emitters(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scene_uses(queue, RS_USES_EMITTERS) && is_lit(queue, vertex);
}

RS_DEVICE rs_light_descent enter_light_tree(const RS_PRIVATE rs_queue *queue,
                                            const RS_PRIVATE rs_vertex *vertex) {
    const rs_light_descent top = {scene_uses(queue, RS_USES_LIGHT_TREE) ? 0 : RS_LIGHT_LEAF, 1.0f,
                                  vertex->work.warped.numbers.y};
    return top;
}

RS_DEVICE bool is_in_light_tree(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return samples_emitters(queue, vertex) && !(vertex->work.descent.link & RS_LIGHT_LEAF);
}

RS_DEVICE rs_light_weights weigh_light_node(const RS_PRIVATE rs_queue *queue,
                                            const RS_PRIVATE rs_vertex *vertex) {
    return weigh_light_children(RS_SCENE_TABLE(rs_light_node, queue->scene, light_nodes) +
                                    vertex->work.descent.link,
                                receiver_at(lit_point(vertex), receiving_normal(vertex)));
}

RS_DEVICE rs_light_descent choose_in_light_node(const RS_PRIVATE rs_queue *queue,
                                                const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return choose_light_child(&vertex->work.weights, vertex->work.descent);
}

RS_DEVICE uint32_t follow_light_link(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const RS_GLOBAL rs_light_node *nodes = RS_SCENE_TABLE(rs_light_node, queue->scene, light_nodes);
    return light_child_link(nodes, vertex->work.descent);
}

RS_DEVICE const RS_GLOBAL rs_emitter *emitter_at_leaf(const RS_PRIVATE rs_queue *queue,
                                                      const RS_PRIVATE rs_vertex *vertex) {
    return RS_SCENE_TABLE(rs_emitter, queue->scene, emitters) + (vertex->work.descent.link & ~RS_LIGHT_LEAF);
}

RS_DEVICE float chance_of_leaf(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return vertex->work.descent.chance;
}

RS_DEVICE bool samples_stand_in(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scene_uses(queue, RS_USES_LIGHT_GROUPS | RS_USES_MOTION) && samples_emitters(queue, vertex) &&
           (vertex->work.picked.emitter.kind &
            (RS_EMITTER_GROUP | RS_EMITTER_MOVING_LAMP | RS_EMITTER_MOVING_FACE));
}

/* For a leaf that stands for a group, or for an emitter that moves. */
RS_DEVICE rs_picked_emitter pick_emitter(const RS_PRIVATE rs_queue *queue,
                                         const RS_PRIVATE rs_vertex *vertex) {
    const rs_light_choice choice =
        within_group(queue, light_tree_choice(vertex->work.descent),
                     receiver_at(lit_point(vertex), receiving_normal(vertex)), vertex->work.warped.numbers.y);
    const rs_picked_emitter picked = {chosen_emitter(queue, choice), choice.chance};
    return picked;
}

RS_DEVICE rs_emitter picked_emitter(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    rs_emitter emitter = vertex->work.picked.emitter;
    emitter.kind &= emitter_kinds(queue);
    return emitter;
}

RS_DEVICE bool samples_round_lamp(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return samples_emitters(queue, vertex) && (vertex->work.picked.emitter.kind & RS_EMITTER_ROUND);
}

RS_DEVICE rs_light_sample sample_round_lamp(const RS_PRIVATE rs_queue *queue,
                                            const RS_PRIVATE rs_vertex *vertex) {
    const rs_emitter lamp = picked_emitter(queue, vertex);
    return light_picked(sphere_sample(&lamp, lit_point(vertex), place_on_emitter(queue, vertex)),
                        vertex->work.picked.chance);
}

RS_DEVICE bool samples_polygon(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return samples_emitters(queue, vertex) && !(vertex->work.picked.emitter.kind & RS_EMITTER_ROUND);
}

RS_DEVICE rs_light_sample sample_polygon(const RS_PRIVATE rs_queue *queue,
                                         const RS_PRIVATE rs_vertex *vertex) {
    const rs_emitter polygon = picked_emitter(queue, vertex);
    return light_picked(even_polygon_sample(&polygon, lit_point(vertex), 2.0f * vertex->surface.clearance,
                                            place_on_emitter(queue, vertex)),
                        vertex->work.picked.chance);
}

RS_DEVICE bool samples_varied_polygon(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return samples_emitters(queue, vertex) && (vertex->work.picked.emitter.kind & RS_EMITTER_VARIED);
}

RS_DEVICE rs_light_sample vary_polygon(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return varied_sample(scene_buffers(queue), &vertex->work.picked.emitter, lit_point(vertex),
                         vertex->work.sample);
}

/* ---- Suns ---- */

RS_DEVICE bool samples_suns(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scene_uses(queue, RS_USES_SUNS) && is_lit(queue, vertex);
}

RS_DEVICE rs_sun pick_sun(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return suns_pick(scene_buffers(queue), vertex->work.light_numbers.which_light);
}

RS_DEVICE rs_light_sample sample_sun(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return light_picked(sun_sample(&vertex->work.sun, vertex->work.warped.numbers), vertex->work.sun.chance);
}

/* ---- The world ---- */

RS_DEVICE bool samples_world(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scene_uses(queue, RS_USES_WORLD_LIGHT) && is_lit(queue, vertex);
}

RS_DEVICE bool samples_world_image(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return samples_world(queue, vertex) &&
           picks_by_image(queue->values.world_evenness, vertex->work.warped.numbers);
}

RS_DEVICE bool samples_world_evenly(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return samples_world(queue, vertex) &&
           !picks_by_image(queue->values.world_evenness, vertex->work.warped.numbers);
}

RS_DEVICE rs_world_pick pick_world_row(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return world_pick_row(&queue->scene->world, queue->texels, queue->values.world_evenness,
                          vertex->work.warped.numbers);
}

RS_DEVICE void prefetch_world_columns(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const RS_GLOBAL rs_world_data *world = &queue->scene->world;
    const RS_GLOBAL uint32_t *words = row_distribution_at(world, queue->texels, vertex->work.world_pick.row);
    const RS_GLOBAL uint32_t *guide =
        distribution_guide(words, world->width, vertex->work.world_pick.random.x);
    RS_PREFETCH(words + guide[0]);
    RS_PREFETCH(words + guide[1] + 1);
}

RS_DEVICE rs_world_pick pick_world_column(const RS_PRIVATE rs_queue *queue,
                                          const RS_PRIVATE rs_vertex *vertex) {
    return world_pick_column(&queue->scene->world, queue->texels, vertex->work.world_pick);
}

RS_DEVICE rs_world_look look_at_world_pick(const RS_PRIVATE rs_queue *queue,
                                           const RS_PRIVATE rs_vertex *vertex) {
    return world_look_at_pick(&queue->scene->world, vertex->work.world_pick);
}

RS_DEVICE rs_world_look look_evenly(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return world_look_evenly(&queue->scene->world, queue->values.world_evenness, vertex->work.warped.numbers);
}

RS_DEVICE bool samples_textured_world(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return queue->scene->world.width != 0 && samples_world(queue, vertex);
}

#define RS_DEFINE_SKY_TEXEL(name, row, column)                                                 \
    RS_DEVICE const RS_GLOBAL rs_world_texel *sky_##name(const RS_PRIVATE rs_queue *queue,     \
                                                         const RS_PRIVATE rs_vertex *vertex) { \
        return world_row(&queue->scene->world, queue->texels, vertex->work.look.place.y.row) + \
               vertex->work.look.place.x.column;                                               \
    }
RS_DEFINE_SKY_TEXEL(upper_left, first, first)
RS_DEFINE_SKY_TEXEL(upper_right, first, second)
RS_DEFINE_SKY_TEXEL(lower_left, second, first)
RS_DEFINE_SKY_TEXEL(lower_right, second, second)

/* Does what world_seen() does, with the texels in hand. */
RS_DEVICE rs_world_texel mix_sky(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_world_texel plain = {queue->scene->world.radiance, 0.0f};
    const rs_world_texel mixed = world_between(&vertex->work.sky_texels, vertex->work.look.place);
    return with_even_samples(queue->scene->world.width != 0 ? mixed : plain, queue->values.world_evenness);
}

RS_DEVICE rs_light_sample sample_world(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return world_light(vertex->work.look.direction, vertex->work.sky);
}

/* ---- The shadow ray ---- */

/* A shadow catcher sends no path on, and only for the world has it another ray to share the light with.
 * What a normal map tips to the wrong side of the surface is mirrored back, so that no light is lost: a
 * direction then has a second term, that of its mirror image. */
RS_DEVICE rs_connection connect_light(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const RS_PRIVATE rs_bsdf *bsdf = &vertex->bsdf;
    const RS_PRIVATE rs_light_sample *light = &vertex->work.sample;
    const rs_path path = vertex_path(vertex);
    const rs_surface surface = vertex_surface(vertex);
    const bool shared = ((~vertex->role & RS_VERTEX_CATCHES) | light->of_world) != 0;
    const float side = dot3(light->direction, bsdf->mapped ? surface.shading_normal : bsdf->frame.z);
    const bool through = side < 0.0f;
    rs_vec3 direction = light->direction;
    rs_vec3 sum = splat3(0.0f);
    float pdf = 0.0f;
    RS_FEW_TURNS(term, 1 + bsdf->mapped, 2) {
        const float height =
            bsdf->mapped ? times_sign(dot3(direction, bsdf->frame.z), side) : 0.5f - (float)term;
        if (height > 0.0f) {
            const rs_bsdf_value scattered = bsdf_evaluate(bsdf, direction);
            sum = add_scaled3(
                sum, scattered.value,
                shared ? light_sample_weight(light, weighing_pdf(vertex, direction, scattered.pdf)) : 1.0f);
            pdf = max_f(scattered.pdf, pdf);
        }
        direction = mirror_in_plane(direction, surface.shading_normal);
    }
    const rs_vec3 found =
        scale3(mul3(path.throughput, mul3(sum, light->weight)), vertex->work.warped.thinning);
    const rs_connection connection = {
        {surface_exit(&surface, through), 0.0f, light->direction, light->distance},
        clamp_indirect(queue, found, path.bounce + 1),
        shadow_flags(&path, light->pdf > 0.0f, pdf),
        through,
        dips_into(&surface, light->direction, through)};
    return connection;
}

RS_DEVICE bool has_shadow_rates(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return !scene_uses(queue, RS_USES_TRAINING) && is_lit(queue, vertex) && vertex_has_cell(vertex);
}

/* Roulette, for a ray that is dim or likely to be blocked. */
RS_DEVICE rs_vec3 thin_out_shadow(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const float rate =
        for_light_class(queue, vertex->cell.emitters_rate, vertex->cell.suns_rate, vertex->cell.world_rate);
    const rs_vec3 light = vertex->work.connection.light;
    const float so_far = light_chance(queue, vertex);
    const float chance = clamp_f(mean3(light) * rate * so_far, RS_LEAST_SURVIVAL, so_far);
    return scale3(light, vertex->work.light_numbers.roulette < chance ? so_far / chance : 0.0f);
}

RS_DEVICE bool trains(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scene_uses(queue, RS_USES_TRAINING) && is_lit(queue, vertex);
}

RS_DEVICE void record_light_sample(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    record_warp(queue, vertex, light_estimate(queue));
    last_record(queue, vertex->path.pixel)->offered[light_estimate(queue)] =
        mean3(vertex->work.connection.light);
}

RS_DEVICE bool has_found_light(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return is_lit(queue, vertex) && largest3(vertex->work.connection.light) > 0.0f;
}

RS_DEVICE void send_connection(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const RS_PRIVATE rs_connection *connection = &vertex->work.connection;
    const bool caught = catches(queue, vertex);
    rs_path path = vertex_whole_path(queue, vertex);
    if (scene_uses(queue, RS_USES_TRAINING))
        path.pixel = pixel_of_shadow(path.pixel, light_estimate(queue));
    send_shadow_ray(queue, &path,
                    connection->dips ? lifted_from_vertex(queue, vertex, connection->ray) : connection->ray,
                    connection->through ? vertex->crossing.beyond : path_surroundings(&path),
                    connection->light, caught ? RS_TARGET_CATCHER : light_target(&path, path.bounce + 1),
                    caught ? RS_SHADOW_DIFFUSE : connection->flags);
}

#endif
