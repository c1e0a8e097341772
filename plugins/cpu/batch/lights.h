/* direct_lighting for a batch, one class of lights after the other. */
#ifndef CPU_BATCH_LIGHTS_H
#define CPU_BATCH_LIGHTS_H

#include "plugins/cpu/batch/lobes.h"
#include "plugins/cpu/batch/sky.h"

typedef struct lanes_polygon {
    lanes_vec3 corner, edge_u, edge_v, normal, radiance;
    float size[BATCH_ITEMS], error[BATCH_ITEMS];
    uint32_t kind[BATCH_ITEMS];
} lanes_polygon;

typedef struct lighting {
    /* The light that each vertex has picked. */
    rs_light_choice choice[BATCH_ITEMS];
    float chance[BATCH_ITEMS];
    lanes_polygon polygon;
    lanes_vec3 sun_toward, sun_irradiance;
    float sun_height[BATCH_ITEMS];
    uint32_t row[BATCH_ITEMS], column[BATCH_ITEMS];
    float in_row[BATCH_ITEMS], in_column[BATCH_ITEMS];
    lanes_sky sky;
    /* Its sample. */
    lanes_vec3 direction, weight;
    float distance[BATCH_ITEMS], pdf[BATCH_ITEMS];
    /* The shadow ray. */
    rs_ray ray[BATCH_ITEMS];
    lanes_vec3 light;
    uint32_t flags[BATCH_ITEMS], dips[BATCH_ITEMS];
} lighting;

RS_DEVICE rs_vec2 on_light(const vertices *batch, size_t lane) {
    return vec2(batch->random[4][lane], batch->random[5][lane]);
}

RS_DEVICE float light_pick(const vertices *batch, size_t lane) {
    return batch->random[6][lane];
}

RS_DEVICE void set_sample(lighting *lights, size_t lane, rs_light_sample sample) {
    set3(&lights->direction, lane, sample.direction);
    set3(&lights->weight, lane, sample.weight);
    lights->distance[lane] = sample.distance;
    lights->pdf[lane] = sample.pdf;
}

RS_DEVICE void set_polygon(lanes_polygon *polygon, size_t lane, rs_emitter emitter) {
    set3(&polygon->corner, lane, emitter.corner);
    set3(&polygon->edge_u, lane, emitter.edge_u);
    set3(&polygon->edge_v, lane, emitter.edge_v);
    set3(&polygon->normal, lane, emitter.normal);
    set3(&polygon->radiance, lane, emitter.radiance);
    polygon->size[lane] = emitter.size;
    polygon->error[lane] = emitter.error;
    polygon->kind[lane] = emitter.kind;
}

/* A round lamp has the same fields. */
RS_DEVICE void sample_emitter(const vertices *batch, bool round, lighting *lights, size_t lane) {
    const lanes_polygon *polygon = &lights->polygon;
    const rs_emitter emitter = {.corner = get3(&polygon->corner, lane),
                                .edge_u = get3(&polygon->edge_u, lane),
                                .edge_v = get3(&polygon->edge_v, lane),
                                .normal = get3(&polygon->normal, lane),
                                .radiance = get3(&polygon->radiance, lane),
                                .size = polygon->size[lane],
                                .error = polygon->error[lane],
                                .kind = polygon->kind[lane] & RS_EMITTER_FOUR_SIDED};
    const rs_surface surface = surface_in_lane(batch, lane);
    const rs_vec3 point = surface_exit(&surface, false);
    const rs_light_sample sample = round ? sphere_sample(&emitter, point, on_light(batch, lane))
                                         : polygon_sample((rs_scene_buffers){0}, &emitter, point,
                                                          2.0f * surface.clearance, on_light(batch, lane));
    set_sample(lights, lane, light_picked(sample, lights->chance[lane]));
}

/* The lanes sample plain polygons or, if those are more, round lamps. The other emitters go one by one. */
RS_DEVICE void sample_emitters(const rs_queue *queue, const vertices *batch, lighting *lights) {
    uint32_t round_count = 0;
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        const rs_surface surface = surface_in_lane(batch, lane);
        const rs_light_choice choice =
            emitters_pick(queue, receiver_at(surface_exit(&surface, false), surface.shading_normal),
                          light_pick(batch, lane));
        lights->choice[lane] = choice;
        lights->chance[lane] = choice.chance;
        set_polygon(&lights->polygon, lane, chosen_emitter(queue, choice));
        round_count += (lights->polygon.kind[lane] & RS_EMITTER_ROUND) != 0;
    }
    const uint32_t in_lanes = 2 * round_count > batch->count ? RS_EMITTER_ROUND : 0;
    if (in_lanes) { /* NOLINT(bugprone-branch-clone): it does not look into OpenMP's loops. */
        IN_LANES(batch->count, sample_emitter(batch, true, lights, lane));
    } else {
        IN_LANES(batch->count, sample_emitter(batch, false, lights, lane));
    }
    for (uint32_t lane = 0; lane < batch->count; lane++)
        if (!(lights->chance[lane] > 0)) {
            set_sample(lights, lane, (rs_light_sample){0});
        } else if ((lights->polygon.kind[lane] & ~(RS_EMITTER_FOUR_SIDED | RS_EMITTER_MEMBER)) != in_lanes) {
            const rs_surface surface = surface_in_lane(batch, lane);
            set_sample(lights, lane,
                       light_picked(emitter_sample(queue, chosen_emitter(queue, lights->choice[lane]),
                                                   surface_exit(&surface, false), 2.0f * surface.clearance,
                                                   on_light(batch, lane)),
                                    lights->chance[lane]));
        }
}

RS_DEVICE void sample_sun(const vertices *batch, lighting *lights, size_t lane) {
    const rs_sun sun = {get3(&lights->sun_toward, lane), lights->sun_height[lane],
                        get3(&lights->sun_irradiance, lane), lights->chance[lane]};
    set_sample(lights, lane, light_picked(sun_sample(&sun, on_light(batch, lane)), sun.chance));
}

RS_DEVICE void sample_suns(const rs_queue *queue, const vertices *batch, lighting *lights) {
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        const rs_sun sun = suns_pick(queue->scene, light_pick(batch, lane));
        set3(&lights->sun_toward, lane, sun.toward);
        set3(&lights->sun_irradiance, lane, sun.irradiance);
        lights->sun_height[lane] = sun.height;
        lights->chance[lane] = sun.chance;
    }
    IN_LANES(batch->count, sample_sun(batch, lights, lane));
}

RS_DEVICE void place_world_sample(const rs_world_data *world, lighting *lights, size_t lane) {
    rs_vec3 direction;
    set_sky_place(&lights->sky, lane,
                  world_place_around(world, lights->column[lane], lights->row[lane],
                                     vec2(lights->in_column[lane], lights->in_row[lane]), &direction));
    set3(&lights->direction, lane, direction);
}

RS_DEVICE void weigh_world_sample(lighting *lights, size_t lane) {
    set_sample(lights, lane, world_light(get3(&lights->direction, lane), sky_in_lane(&lights->sky, lane)));
}

/* Each search has a short loop to itself, so that the cache misses of several paths overlap. */
RS_DEVICE void sample_world(const rs_queue *queue, const rs_world_data *world, const vertices *batch,
                            lighting *lights) {
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        lights->in_row[lane] = on_light(batch, lane).y;
        lights->row[lane] = world_pick_row(world, queue->texels, &lights->in_row[lane]);
    }
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        lights->in_column[lane] = on_light(batch, lane).x;
        lights->column[lane] =
            world_pick_column(world, queue->texels, lights->row[lane], &lights->in_column[lane]);
    }
    IN_LANES(batch->count, place_world_sample(world, lights, lane));
    read_sky(world, queue->texels, batch->count, &lights->sky);
    IN_LANES(batch->count, weigh_world_sample(lights, lane));
}

RS_DEVICE void connect_sample(const rs_queue *queue, const vertices *batch, const lanes_gloss *gloss,
                              bool glossy, bool of_world, bool shared, lighting *lights, size_t lane) {
    const rs_path path = path_in_lane(batch, lane);
    const rs_surface surface = surface_in_lane(batch, lane);
    const rs_bsdf bsdf = bsdf_in_lane(batch, gloss, glossy, lane);
    const rs_light_sample sample = {get3(&lights->direction, lane), lights->distance[lane],
                                    get3(&lights->weight, lane), lights->pdf[lane], of_world};
    const rs_connection connection = connect_light(queue, &path, &surface, &bsdf, &sample, shared);
    set_ray(&lights->ray[lane], connection.ray);
    set3(&lights->light, lane, bsdf_is_broad(&bsdf) ? connection.light : splat3(0));
    lights->flags[lane] = connection.flags;
    lights->dips[lane] =
        largest3(connection.light) > 0 && dips_into(&surface, sample.direction, connection.through);
}

/* A ray that brings nothing is written too, and then overwritten, which is quicker than a branch. */
RS_DEVICE void send_shadow_rays(const rs_queue *queue, const vertices *batch, const lighting *lights) {
    const rs_shadow_store store = shadow_pool(queue);
    uint32_t count = queued_shadows(queue);
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        const rs_vec3 light = get3(&lights->light, lane);
        store.ray[count] = lights->ray[lane];
        store.light[count] = light;
        store.pixel[count] = batch->pixel[lane];
        if (scene_uses(queue, RS_USES_PASSES)) {
            const rs_path path = path_in_lane(batch, lane);
            store.target[count] = light_target(&path, path.bounce + 1);
        }
        if (scene_uses(queue, RS_USES_CUT_OUTS)) {
            const rs_path path = path_in_lane(batch, lane);
            store.sampler[count] = filter_sampler(queue, &path, true);
        }
        if (scene_uses(queue, RS_USES_PASSABLE))
            store.flags[count] = lights->flags[lane];
        count += largest3(light) > 0;
    }
    queue->control->shadow_count[queue->values.shadow_parity] = count;
}

RS_DEVICE void send_catcher_rays(const rs_queue *queue, const vertices *batch, const lighting *lights) {
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        const rs_path path = path_in_lane(batch, lane);
        send_shadow_ray(queue, &path, lights->ray[lane], path_surroundings(&path), get3(&lights->light, lane),
                        RS_TARGET_CATCHER, RS_SHADOW_DIFFUSE);
    }
}

/* `gloss` is NULL for a matte batch, which one that `catches` shadows is. */
RS_DEVICE void light_vertices(const rs_queue *queue, const rs_queue *in_lanes, const vertices *batch,
                              const lanes_gloss *gloss, bool catches, lighting *lights) {
    for (uint32_t left = queue->values.uses & RS_LIGHT_CLASSES; left != 0; left &= left - 1) {
        const uint32_t class = left & -left;
        if (class == RS_USES_EMITTERS)
            sample_emitters(queue, batch, lights);
        else if (class == RS_USES_SUNS)
            sample_suns(queue, batch, lights);
        else
            sample_world(queue, &in_lanes->scene->world, batch, lights);
        const bool of_world = class == RS_USES_WORLD_LIGHT;
        if (gloss) {
            IN_LANES(batch->count,
                     connect_sample(in_lanes, batch, gloss, true, of_world, true, lights, lane));
        } else if (catches && !of_world) {
            IN_LANES(batch->count, connect_sample(in_lanes, batch, NULL, false, false, false, lights, lane));
        } else {
            IN_LANES(batch->count,
                     connect_sample(in_lanes, batch, NULL, false, of_world, true, lights, lane));
        }
        for (uint32_t lane = 0; lane < batch->count; lane++)
            if (lights->dips[lane])
                lights->ray[lane] = lifted_in_lane(queue, batch, lane, lights->ray[lane]);
        if (catches)
            send_catcher_rays(queue, batch, lights);
        else
            send_shadow_rays(queue, batch, lights);
    }
}

#endif
