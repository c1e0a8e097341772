/* The samplers of lights, the world and the light tree against the densities that weigh their hits. */
#include "tests/unit/kernel/chi_square.h"

#include "kernel_src/stages/indirect_background.h"
#include "kernel_src/stages/lamp_emission.h"

TestSuite(light, .fini = fixture_free);

typedef struct lit_point {
    rs_queue queue;
    rs_vec3 point;
} lit_point;

static bool draw_emitter(const void *context, rs_vec3 *direction) {
    const lit_point *lit = context;
    const rs_light_sample sample =
        emitter_sample(&lit->queue, emitter_at(&lit->queue, 0), lit->point, 0, uniform2());
    *direction = sample.direction;
    return sample.pdf > 0;
}

/* Where a ray meets the emitter, found as a path would find it. */
static float emitter_distance(const lit_point *lit, const rs_emitter *emitter, rs_vec3 direction) {
    if (emitter->kind & (RS_EMITTER_ROUND | RS_EMITTER_PANEL))
        return lamp_entry(&lit->queue, emitter, (rs_ray){lit->point, 0, direction, RS_FAR});
    const rs_vec3 from_corner = sub3(lit->point, emitter->corner);
    const float t = -dot3(from_corner, emitter->normal) / dot3(direction, emitter->normal);
    const rs_vec2 at = polygon_weights(emitter, add_scaled3(from_corner, direction, t));
    const float reach = emitter->kind & RS_EMITTER_FOUR_SIDED ? max_f(at.x, at.y) : at.x + at.y;
    return at.x >= 0 && at.y >= 0 && reach <= 1 ? t : -1;
}

static float emitter_density(const void *context, rs_vec3 direction) {
    const lit_point *lit = context;
    const rs_emitter emitter = emitter_at(&lit->queue, 0);
    const float distance = emitter_distance(lit, &emitter, direction);
    return distance > 0 ? emitter_pdf(&emitter, lit->point, direction, distance) : 0;
}

/* Emitter 0 lies within `radius` of the origin. The near points see it by solid angle and the far by area. */
static void expect_emitter_fits(const char *name, rs_scene scene, float radius) {
    const rs_vec3 points[] = {{0.1f, 0.15f, 0.45f}, {0.7f, -0.3f, 0.25f}, {1.5f, 1, 1.5f}, {-8, 20, 30}};
    lit_point lit = {.queue = fixture_pack(scene)};
    for (size_t i = 0; i < RS_COUNT(points); i++) {
        lit.point = points[i];
        const float distance = length3(lit.point);
        const direction_sampler sampler = {draw_emitter, emitter_density, &lit,
                                           scale3(lit.point, -1 / distance),
                                           distance > radius ? asinf(radius / distance) : RS_PI};
        EXPECT_FIT(direction_score(sampler), "the %s from point %zu", name, i);
    }
}

Test(light, lamps_are_sampled_by_their_densities) {
#define SKEWED SET(edge_u, 1, 0.2, 0), SET(edge_v, 0.1, 0.7, 0)
    const rs_node lamps[] = {NODE(point, SET(radius, 0.4)),
                             NODE(spot, SET(radius, 0.4), SET(direction, 0, 0, 1)), NODE(rectangle, SKEWED),
                             NODE(disc, SKEWED)};
    for (size_t i = 0; i < RS_COUNT(lamps); i++)
        expect_emitter_fits(lamps[i].type, (rs_scene){.lights = {&lamps[i], 1, sizeof lamps[i]}}, 0.75f);
}

Test(light, emissive_surfaces_are_sampled_by_their_densities) {
    rs_mesh mesh = SQUARE(SQUARE_UVS);
    const rs_scene scene = {
        .materials = LIST(rs_node, NODE(pbr, SET(emission, 1, 1, 1))),
        .meshes = {&mesh, 1, sizeof mesh},
        .instances = LIST(rs_instance, INSTANCE({1, 0.3, 0, -0.6}, {0, 0.8, 0, -0.4}, {0, 0, 1, 0}))};
    expect_emitter_fits("parallelogram", scene, 0.85f);
    cr_expect_not(fixture.uses & RS_USES_LIGHT_TREE, "its two triangles should be one emitter");
    mesh.triangles.count = 1;
    expect_emitter_fits("triangle", scene, 0.85f);
}

static bool draw_sun(const void *queue, rs_vec3 *direction) {
    const rs_vec2 random = uniform2();
    *direction = suns_sample(scene_buffers(queue), random, uniform()).direction;
    return true;
}

static float sun_density(const void *context, rs_vec3 direction) {
    const rs_scene_data *scene = ((const rs_queue *)context)->scene;
    float density = 0;
    for (uint32_t i = 0; i < scene->sun_count; i++) {
        const rs_sun *sun = &RS_SCENE_TABLE(rs_sun, scene, suns)[i];
        density += sun_covers(sun, direction) ? sun->chance * sun_pdf(sun) : 0;
    }
    return density;
}

Test(light, suns_are_sampled_by_their_densities) {
    const rs_queue queue = fixture_pack(
        (rs_scene){.lights = LIST(rs_node, NODE(sun, SET(angle, 1)),
                                  NODE(sun, SET(direction, 0.006, -1, 0.002), SET(irradiance, 1, 2, 3)))});
    EXPECT_FIT(direction_score((direction_sampler){draw_sun, sun_density, &queue, vec3(0, 1, 0), 0.012f}),
               "%s", "a pair of suns");
}

static bool draw_world(const void *context, rs_vec3 *direction) {
    const rs_queue *queue = context;
    const rs_light_sample sample = world_sample(&queue->scene->world, queue->texels, 0, uniform2());
    *direction = sample.direction;
    return sample.pdf > 0;
}

static float world_density(const void *context, rs_vec3 direction) {
    const rs_queue *queue = context;
    return world_toward(&queue->scene->world, queue->texels, 0, direction).density;
}

static float mirrored_world_density(const void *queue, rs_vec3 direction) {
    return world_density(queue, vec3(-direction.x, direction.y, direction.z));
}

Test(light, a_turned_world_is_sampled_by_its_density) {
    float texels[8][16];
    for (int i = 0; i < 8 * 16; i++)
        texels[i / 16][i % 16] = powf(uniform(), 4);
    texels[0][3] = texels[4][0] = texels[5][15] = 6; /* At a pole, and on both sides of the seam. */
    const rs_node world = NODE(image, SET(x_axis, 0, 0.6, 0.8), SET(y_axis, 1, 0, 0));
    const rs_queue queue =
        fixture_pack((rs_scene){.world = &world,
                                .images = LIST(rs_image, {sizeof(rs_image), RS_FORMAT_FLOAT, 1, 16,
                                                          .rows = {texels, 8, sizeof texels[0]}})});
    direction_sampler sampler = {draw_world, world_density, &queue, vec3(1, 0, 0), RS_PI};
    EXPECT_FIT(direction_score(sampler), "%s", "the world");
    sampler.density = mirrored_world_density;
    cr_expect_gt(direction_score(sampler), CHI_SQUARE_LIMIT, "a planted error");

    /* The image's centre lies along its X axis. */
    const float centre = (texels[3][7] + texels[3][8] + texels[4][7] + texels[4][8]) / 4;
    const rs_path path = {.ray.direction = {0, 0.6f, 0.8f}};
    EXPECT_VEC3(background_light(&queue, &path).shared, centre, centre, centre, 1e-4f);
}

Test(light, a_hidden_world_shows_its_backdrop_to_camera_rays_alone) {
    const rs_node world = NODE(constant, SET(radiance, 1, 2, 3), SET(hidden, 1), SET(backdrop, 4, 5, 6));
    const rs_queue queue = fixture_pack((rs_scene){.world = &world});
    EXPECT_VEC3(background_light(&queue, &(rs_path){.bounce = 0}).shared, 4, 5, 6, 0);
    EXPECT_VEC3(background_light(&queue, &(rs_path){.bounce = 1}).shared, 1, 2, 3, 0);
}

enum {
    CROWD = 150
};

/* Lamps of every kind, strewn through a ball of radius 3. */
static rs_queue pack_crowd(void) {
    static rs_parameter parameters[CROWD][5];
    static rs_node lamps[CROWD];
    for (int i = 0; i < CROWD; i++) {
        const rs_vec3 p = scale3(uniform_direction(), 3 * uniform());
        const rs_vec3 u = uniform_direction();
        const rs_vec3 v = uniform_direction();
        const double strength = 0.1 + 5 * pow(uniform(), 3);
        const double angle = 10 + 120 * uniform();
        const rs_parameter round[] = {SET(position, p.x, p.y, p.z), SET(intensity, strength, 1, 0),
                                      SET(radius, i % 8 < 4 ? 0 : 0.3), SET(direction, u.x, u.y, u.z),
                                      SET(outer_angle, angle)};
        const rs_parameter flat[5] = {SET(position, p.x, p.y, p.z), SET(radiance, strength, 1, 0),
                                      SET(edge_u, u.x, u.y, u.z), SET(edge_v, v.x, v.y, v.z)};
        memcpy(parameters[i], i % 4 < 2 ? round : flat, sizeof round);
        lamps[i] = (rs_node){sizeof(rs_node),
                             (const char *[]){"point", "spot", "rectangle", "disc"}[i % 4],
                             NULL,
                             {parameters[i], (uint64_t[]){3, 5, 4, 4}[i % 4], sizeof(rs_parameter)}};
    }
    return fixture_pack((rs_scene){.lights = {lamps, CROWD, sizeof lamps[0]}});
}

static const rs_light_node *tree_of(const rs_queue *queue) {
    return RS_SCENE_TABLE(rs_light_node, queue->scene, light_nodes);
}

static double tree_score(const rs_queue *queue, rs_receiver picking, rs_receiver claimed) {
    double found[CROWD] = {0};
    double expected[CROWD];
    for (uint32_t i = 0; i < CROWD; i++)
        expected[i] = CHI_SAMPLES * light_tree_chance(tree_of(queue), claimed, emitter_at(queue, i).leaf);
    for (int i = 0; i < CHI_SAMPLES; i++) {
        const rs_light_choice choice = light_tree_pick(tree_of(queue), picking, uniform());
        found[choice.emitter] += choice.chance > 0;
        if (choice.chance > 0 && i < 500)
            cr_assert_float_eq(
                choice.chance,
                light_tree_chance(tree_of(queue), picking, emitter_at(queue, choice.emitter).leaf),
                1e-5 * choice.chance);
    }
    return chi_square_score(found, expected, CROWD);
}

Test(light, the_tree_picks_by_the_chances_that_it_claims) {
    const rs_queue queue = pack_crowd();
    const rs_receiver receivers[] = {
        receiver_at(vec3(0.5f, 0, 1), vec3(0, 1, 0)), receiver_at(vec3(1, 2, 0), splat3(0)),
        receiver_at(vec3(0, -9, 4), vec3(0, 0.6f, 0.8f)), receiver_along(vec3(-4, 1, 0), vec3(1, 0, 0), 5),
        receiver_along(vec3(0, 0, 1), vec3(0, 1, 0), RS_FAR)};
    for (size_t i = 0; i < RS_COUNT(receivers); i++)
        EXPECT_FIT(tree_score(&queue, receivers[i], receivers[i]), "the tree at receiver %zu", i);
    cr_expect_gt(tree_score(&queue, receivers[1], receiver_at(vec3(1.2f, 2, 0), splat3(0))), CHI_SQUARE_LIMIT,
                 "a planted error");
}

Test(light, the_tree_never_rules_out_a_lamp_that_shines_on_the_receiver) {
    const rs_queue queue = pack_crowd();
    int shining = 0;
    for (int trial = 0; trial < 400; trial++) {
        const rs_vec3 point = scale3(uniform_direction(), 8 * uniform());
        const rs_vec3 normal = uniform_direction();
        const rs_receiver segment = receiver_along(sub3(point, normal), normal, trial % 2 ? 2 : RS_FAR);
        for (uint32_t i = 0; i < CROWD; i++) {
            const rs_light_sample sample =
                emitter_sample(&queue, emitter_at(&queue, i), point, 0, uniform2());
            const uint32_t leaf = emitter_at(&queue, i).leaf;
            const bool shines = largest3(sample.weight) > 0 && dot3(sample.direction, normal) > 0;
            shining += shines;
            if (!(light_tree_chance(tree_of(&queue), segment, leaf) > 0) ||
                (shines && !(light_tree_chance(tree_of(&queue), receiver_at(point, normal), leaf) > 0)))
                cr_assert_fail("lamp %u in trial %d", i, trial);
        }
    }
    cr_expect_gt(shining, 10000);
}

Test(light, a_ray_meets_the_lamps_that_brute_force_finds) {
    const rs_queue queue = pack_crowd();
    int met = 0;
    for (int trial = 0; trial < 2000; trial++) {
        const rs_vec3 origin = scale3(uniform_direction(), 2);
        const rs_path path = {
            .ray = {origin, 0.5f, uniform_direction(), RS_FAR}, .hit.t = trial % 2 ? 3 : RS_FAR, .bounce = 1};
        int left = 0;
        for (uint32_t i = 0; i < CROWD; i++) {
            const rs_emitter lamp = emitter_at(&queue, i);
            const float t = lamp_entry(&queue, &lamp, path.ray);
            left += t > path.ray.t_min && t <= path.hit.t;
        }
        met += left;
        for (rs_lamp_walk walk = lamp_walk_start(&queue, &path);
             lamp_walk_next(&queue, &path, &walk).emitter != RS_NO_INDEX;)
            left--;
        cr_assert_eq(left, 0);
    }
    cr_expect_gt(met, 300);
}

Test(light, a_mirror_is_aimed_at_under_a_small_lamp_and_not_under_an_even_sky) {
    const rs_node sky = NODE(constant, SET(radiance, 5, 5, 5));
    rs_scene scene = {.lights = LIST(rs_node, NODE(point, SET(position, 0, 0, 3), SET(radius, 0.3))),
                      .materials = LIST(rs_node, NODE(pbr, SET(metallic, 1), SET(roughness, 0))),
                      .meshes = LIST(rs_mesh, SQUARE(SQUARE_UVS)),
                      .instances = LIST(rs_instance, IN_PLACE)};
    const rs_caustic_targets *targets = &fixture_pack(scene).scene->caustic_targets;
    cr_assert(fixture.uses & RS_USES_CAUSTIC_TARGETS);
    EXPECT_VEC3(vec3(targets->x[0], targets->y[0], targets->z[0]), 0.5f, 0.5f, 0, 1e-6f);
    cr_expect_float_eq(targets->radius[0], sqrt(0.5), 1e-6);
    scene.world = &sky;
    fixture_pack(scene);
    cr_expect_not(fixture.uses & RS_USES_CAUSTIC_TARGETS);
}
