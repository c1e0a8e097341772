/* The lobes against mathematics: their samplers by chi-square, their energy in a furnace, and their values by
 * the textbook's formulas, written out here in doubles and integrated numerically. */
#include "tests/unit/kernel/chi_square.h"
#include "tests/unit/kernel/lobes.h"

#include "kernel_src/light/caustic_targets.h"

TestSuite(bsdf, .fini = fixture_free);

static bool draw_scattered(const void *bsdf, rs_vec3 *direction) {
    const rs_vec2 random = uniform2();
    const rs_bsdf_sample sample = bsdf_sample(bsdf, random, uniform());
    *direction = sample.direction;
    return sample.pdf > 0 && largest3(sample.weight) > 0;
}

static float scattered_density(const void *bsdf, rs_vec3 direction) {
    return bsdf_evaluate(bsdf, direction).pdf;
}

static double lobes_score(const rs_bsdf *bsdf, float (*density)(const void *, rs_vec3)) {
    return direction_score((direction_sampler){draw_scattered, density, bsdf, vec3(0, 0, 1), RS_PI});
}

Test(bsdf, each_lobe_is_sampled_by_its_density) {
    const rs_node materials[] = {
        NODE(pbr, SET(specular, 0)),
        NODE(pbr, SET(roughness, 0.3)),
        NODE(pbr, SET(roughness, 0)),
        NODE(pbr, SET(metallic, 1), SET(roughness, 0.25)),
        NODE(pbr, SET(metallic, 1), SET(roughness, 1)),
        NODE(pbr, SET(metallic, 1), SET(roughness, 0.3), SET(anisotropy, 0.7)),
        NODE(pbr, SET(transmission, 1), SET(roughness, 0.45)),
        NODE(pbr, SET(transmission, 1), SET(roughness, 0.45), SET(anisotropy, 0.6), SET(ior, 1.8)),
        NODE(pbr, SET(transmission, 1), SET(thin, 1)),
        NODE(pbr, SET(base_color, 0.02, 0.02, 0.02), SET(specular, 0), SET(clearcoat, 1),
             SET(clearcoat_roughness, 0.3)),
        NODE(pbr, SET(base_color, 0.1, 0.1, 0.1), SET(specular, 0), SET(sheen_color, 1, 1, 1),
             SET(sheen_roughness, 0.6)),
        NODE(pbr, SET(subsurface, 0.5)),
        NODE(pbr, SET(diffuse_transmission, 0.7), SET(diffuse_transmission_color, 0.9, 0.5, 0.1)),
        NODE(pbr, SET(diffuse_transmission, 0.5), SET(transmission, 0.5)),
        NODE(pbr, SET(iridescence, 1), SET(metallic, 0.5), SET(roughness, 0.4)),
        NODE(pbr, SET(iridescence, 0.8), SET(iridescence_ior, 2.4), SET(transmission, 1),
             SET(roughness, 0.45)),
        NODE(pbr, SET(metallic, 0.3), SET(transmission, 0.4), SET(clearcoat, 0.7), SET(subsurface, 0.3),
             SET(sheen_color, 0.5, 0.2, 0.1), SET(sheen_roughness, 0.4))};
    for (size_t i = 0; i < RS_COUNT(materials); i++) {
        const rs_queue queue = pack_material(materials[i]);
        for (int view = 0; view < 3; view++) {
            const rs_bsdf bsdf =
                lobes_seen(&queue, view_at((float[]){0.9f, 0.25f, 0.6f}[view], 0.7f), view < 2);
            EXPECT_FIT(lobes_score(&bsdf, scattered_density), "material %zu in view %d", i, view);
        }
    }
}

static float density_too_rough(const void *context, rs_vec3 direction) {
    rs_bsdf bsdf = *(const rs_bsdf *)context;
    bsdf.alpha = vec2(bsdf.alpha.x * 1.1f, bsdf.alpha.y * 1.1f);
    return scattered_density(&bsdf, direction);
}

static float density_too_low(const void *bsdf, rs_vec3 direction) {
    return 0.9f * scattered_density(bsdf, direction);
}

Test(bsdf, the_chi_square_test_finds_planted_errors) {
    const rs_queue queue = pack_material((rs_node)NODE(pbr, SET(metallic, 1), SET(roughness, 0.4)));
    const rs_bsdf bsdf = lobes_seen(&queue, view_at(0.7f, 0), true);
    cr_expect_gt(lobes_score(&bsdf, density_too_rough), CHI_SQUARE_LIMIT);
    cr_expect_gt(lobes_score(&bsdf, density_too_low), CHI_SQUARE_LIMIT);
}

/* Two overlap, and the horizon cuts the third. */
static const rs_caustic_targets targets = {.x = {1, 0.8f, -2},
                                           .y = {0, 0.3f, 0},
                                           .z = {1, 1.5f, 0.3f},
                                           .radius = {0.4f, 0.5f, 0.8f},
                                           .boost = {3, 8, 5}};

static bool draw_aimed(const void *bsdf, rs_vec3 *direction) {
    const rs_aimed_direction aimed = aimed_direction(&targets, splat3(0), vec3(0, 0, 1), uniform2());
    const float pick = uniform();
    const rs_bsdf_sample sample = bsdf_sample_with(bsdf, aimed.direction, uniform2(), pick);
    const float thinning = pick < ((const rs_bsdf *)bsdf)->diffuse_chance ? aimed.thinning : 1;
    *direction = sample.direction;
    /* Thinning them out as their weights say must bring back the BSDF's own distribution, at half its count.
     */
    return sample.pdf > 0 && largest3(sample.weight) > 0 && uniform() < thinning / 2;
}

static float half_density(const void *bsdf, rs_vec3 direction) {
    return scattered_density(bsdf, direction) / 2;
}

Test(bsdf, rays_aimed_at_targets_are_weighted_by_their_density) {
    const rs_node materials[] = {NODE(pbr, SET(specular, 0)),
                                 NODE(pbr, SET(metallic, 0.3), SET(transmission, 0.3))};
    for (size_t i = 0; i < RS_COUNT(materials); i++) {
        const rs_queue queue = pack_material(materials[i]);
        const rs_bsdf bsdf = lobes_seen(&queue, view_at(0.7f, 3), true);
        EXPECT_FIT(
            direction_score((direction_sampler){draw_aimed, half_density, &bsdf, vec3(0, 0, 1), RS_PI}),
            "material %zu", i);
        cr_expect_lt(aimed_direction(&targets, splat3(0), vec3(0, 0, 1), vec2(0.8f, 0.5f)).thinning, 0.5f);
    }
}

/* The largest loss or gain over several views, from both sides. */
static float furnace_error(rs_node material) {
    const rs_queue queue = pack_material(material);
    const float cosines[] = {1, 0.83f, 0.72f, 0.5f, 0.21f, 0.06f};
    float worst = 0;
    for (size_t i = 0; i < 2 * RS_COUNT(cosines); i++) {
        const rs_bsdf bsdf = lobes_seen(&queue, view_at(cosines[i / 2], (float)i), i % 2);
        float error = 1;
        /* The first count is itself off by up to 0.2%, so an error near the limit is measured again. */
        for (uint32_t count = 6000; count < 50000 && error > 0.008f; count *= 8)
            error = largest3(abs3(sub3(sampled_albedo(&bsdf, count), splat3(1))));
        worst = error <= worst ? worst : error;
    }
    return worst;
}

Test(bsdf, white_materials_keep_all_light_at_every_roughness) {
    /* Most of these fall between the rows of the tables. */
    const double steps[] = {0, 0.03, 0.08, 0.14, 0.2, 0.3, 0.42, 0.55, 0.7, 0.86, 1};
    float worst[16] = {0};
    for (size_t step = 0; step < RS_COUNT(steps); step++) {
        const double r = steps[step];
        const rs_node materials[RS_COUNT(worst)] = {
            NODE(pbr, WHITE, SET(roughness, r), SET(metallic, 1)),
            NODE(pbr, WHITE, SET(roughness, r)),
            NODE(pbr, WHITE, SET(roughness, r), SET(transmission, 1)),
            NODE(pbr, WHITE, SET(roughness, r), SET(transmission, 1), SET(ior, 1.2), SET(specular, 0.5)),
            NODE(pbr, WHITE, SET(roughness, r), SET(transmission, 1), SET(thin, 1)),
            NODE(pbr, WHITE, SET(clearcoat, 1), SET(clearcoat_roughness, r)),
            NODE(pbr, WHITE, SET(sheen_color, 1, 1, 1), SET(sheen_roughness, r)),
            NODE(pbr, WHITE, SET(roughness, r), SET(metallic, 1), SET(anisotropy, 0.8)),
            NODE(pbr, WHITE, SET(roughness, r), SET(ior, 0)),
            NODE(pbr, WHITE, SET(roughness, r), SET(metallic, 0.3), SET(transmission, 0.4),
                 SET(subsurface, 0.5), SET(clearcoat, 0.5), SET(specular_color, 2, 2, 2)),
            NODE(pbr, WHITE, SET(roughness, r), SET(diffuse_transmission, 0.6)),
            NODE(pbr, WHITE, SET(roughness, r), SET(iridescence, 1)),
            NODE(pbr, WHITE, SET(roughness, r), SET(iridescence, 0.7), SET(iridescence_ior, 2),
                 SET(metallic, 0.4)),
            NODE(pbr, WHITE, SET(roughness, r), SET(iridescence, 1), SET(iridescence_ior, 2),
                 SET(iridescence_thickness, 250)),
            NODE(pbr, WHITE, SET(roughness, r), SET(iridescence, 1), SET(transmission, 1), SET(thin, 1)),
            NODE(pbr, WHITE, SET(roughness, r), SET(iridescence, 1), SET(iridescence_ior, 1.8),
                 SET(transmission, 1))};
        for (size_t i = 0; i < RS_COUNT(materials); i++) {
            const float error = furnace_error(materials[i]);
            cr_expect_lt(error, 0.01f, "material %zu at roughness %g is off by %.2f%%", i, r, 100 * error);
            worst[i] = max_f(worst[i], error);
        }
    }
    for (size_t i = 0; i < RS_COUNT(worst); i++)
        cr_log_info("material %zu is off by at most %.2f%%", i, 100 * worst[i]);
}

/* Walter et al. 2007, equations 20 to 22, with the distribution and masking of Heitz 2014, section 5.4. */
typedef struct textbook {
    double alpha_x, alpha_y;
    double eta; /* 0 for a perfect reflector. */
} textbook;

static double textbook_lambda(textbook model, rs_vec3 v) {
    return (sqrt(1 + (pow(model.alpha_x * v.x, 2) + pow(model.alpha_y * v.y, 2)) / pow(v.z, 2)) - 1) / 2;
}

static double textbook_fresnel(double c, double eta) {
    if (eta == 0 || eta * eta - 1 + c * c < 0)
        return 1;
    const double g = sqrt(eta * eta - 1 + c * c);
    return pow((g - c) / (g + c), 2) / 2 * (1 + pow((c * (g + c) - 1) / (c * (g - c) + 1), 2));
}

/* Of power, and times the cosine. */
static double textbook_lobe(textbook model, rs_vec3 view, rs_vec3 light) {
    const bool through = light.z < 0;
    rs_vec3 facet = normalize3(add_scaled3(view, light, through ? (float)model.eta : 1));
    facet = facet.z < 0 ? negate3(facet) : facet;
    const double in = dot3(view, facet);
    const double out = dot3(light, facet);
    if (in <= 0 || out * light.z <= 0)
        return 0;
    const double slopes =
        (pow(facet.x / model.alpha_x, 2) + pow(facet.y / model.alpha_y, 2)) / pow(facet.z, 2);
    const double facets = 1 /
                          (M_PI * model.alpha_x * model.alpha_y * pow(pow(facet.z, 2) * (1 + slopes), 2)) /
                          (1 + textbook_lambda(model, view) + textbook_lambda(model, light)) / view.z;
    const double reflected = textbook_fresnel(in, model.eta);
    return through ? facets * (1 - reflected) * in * -out * pow(model.eta / (in + model.eta * out), 2)
                   : facets * reflected / 4;
}

/* The integral of the difference from the textbook's lobe, once that is scaled to keep all light. */
static double textbook_difference(const rs_bsdf *bsdf, textbook model, rs_vec3 view) {
    enum {
        STEPS = 160
    };
    static double theirs[STEPS * STEPS];
    static double ours[STEPS * STEPS];
    double total = 0;
    for (int i = 0; i < STEPS * STEPS; i++) {
        const int ring = i / STEPS;
        const float down = RS_PI * ((float)ring + 0.5f) / STEPS;
        const rs_vec3 light = view_at(cosf(down), 2 * RS_PI * ((float)(i % STEPS) + 0.5f) / STEPS);
        const double solid_angle = sinf(down) * 2 * pow(M_PI / STEPS, 2);
        theirs[i] = solid_angle * textbook_lobe(model, view, light);
        ours[i] = solid_angle * bsdf_evaluate(bsdf, light).value.x * (light.z < 0 ? pow(model.eta, 2) : 1);
        total += theirs[i];
    }
    double difference = 0;
    for (int i = 0; i < STEPS * STEPS; i++)
        difference += fabs(ours[i] - theirs[i] / total);
    return difference;
}

Test(bsdf, rough_lobes_are_the_textbooks_scaled_to_keep_all_light) {
    double worst = 0;
    for (int step = 0; step < 4; step++)
        for (int kind = 0; kind < 4; kind++) {
            const double r = 0.4 + 0.2 * step;
            const double anisotropy = kind == 1 ? 0.6 : 0;
            const textbook model = {r * r + (1 - r * r) * anisotropy * anisotropy, r * r,
                                    (double[]){0, 0, 1.5, 1 / 1.5}[kind]};
            const rs_queue queue =
                pack_material((rs_node)NODE(pbr, WHITE, SET(roughness, r), SET(metallic, kind < 2),
                                            SET(transmission, 1), SET(anisotropy, anisotropy)));
            for (int i = 0; i < 2; i++) {
                const rs_vec3 view = view_at(i ? 0.9f : 0.4f, 0.5f);
                const rs_bsdf bsdf = lobes_seen(&queue, view, kind != 3);
                const double difference = textbook_difference(&bsdf, model, view);
                cr_expect_lt(difference, 0.01, "kind %d at roughness %g differs by %g", kind, r, difference);
                worst = fmax(worst, difference);
            }
        }
    cr_log_info("the lobes differ by at most %.2f%%", 100 * worst);
}

static rs_vec3 albedo_of(rs_node material, float cosine) {
    const rs_queue queue = pack_material(material);
    const rs_bsdf bsdf = lobes_seen(&queue, view_at(cosine, 0), true);
    const rs_vec3 sampled = sampled_albedo(&bsdf, 20000);
    cr_expect(near3(bsdf.albedo, sampled, 0.01f), "the albedo pass would differ from what is scattered");
    return sampled;
}

Test(bsdf, polished_surfaces_reflect_as_fresnel_says) {
#define POLISHED_BLACK SET(base_color, 0, 0, 0), SET(roughness, 0)
    EXPECT_VEC3(albedo_of((rs_node)NODE(pbr, POLISHED_BLACK, SET(ior, 2)), 1), 1 / 9.f, 1 / 9.f, 1 / 9.f,
                1e-3f);
    EXPECT_VEC3(
        albedo_of((rs_node)NODE(pbr, POLISHED_BLACK, SET(specular_color, 1, 0.5, 0), SET(specular, 0.5)), 1),
        0.02f, 0.01f, 0, 1e-4f);
    EXPECT_VEC3(albedo_of((rs_node)NODE(pbr, POLISHED_BLACK, SET(specular, 0), SET(clearcoat, 1)), 0.5f),
                0.07f, 0.07f, 0.07f, 1e-3f);
    EXPECT_VEC3(
        albedo_of((rs_node)NODE(pbr, SET(base_color, 1, 0.5, 0), SET(roughness, 0), SET(metallic, 1)), 0.5f),
        1, 0.5f + 1 / 64.f, 1 / 32.f, 1e-3f);
    /* At Brewster's angle only half of the light has a reflectance at all. */
    const rs_queue queue = pack_material((rs_node)NODE(pbr, POLISHED_BLACK, SET(transmission, 1)));
    const rs_bsdf glass = lobes_seen(&queue, view_at(cosf(atanf(1.5f)), 0), true);
    cr_expect_float_eq(sampled_albedo(&glass, 20000).x, pow(1.25 / 3.25, 2) / 2, 1e-3);
    const rs_bsdf_sample refracted = bsdf_sample(&glass, vec2(0.5f, 0.5f), 0.9f);
    EXPECT_VEC3(refracted.direction, -cosf(atanf(1.5f)), 0, -sinf(atanf(1.5f)), 1e-5f);
}

Test(bsdf, subsurface_takes_its_share_of_the_diffuse_lobe_without_the_colour) {
    const rs_queue queue = pack_material(
        (rs_node)NODE(pbr, SET(base_color, 0.8, 0.4, 0), SET(specular, 0), SET(subsurface, 0.25)));
    const rs_bsdf bsdf = lobes_seen(&queue, view_at(0.6f, 0), true);
    EXPECT_VEC3(scale3(bsdf_evaluate(&bsdf, vec3(0, 0, 1)).value, RS_PI), 0.6f, 0.3f, 0, 1e-5f);
    const uint32_t count = 4000;
    rs_vec3 entered = splat3(0);
    float depth = 0;
    for (uint32_t i = 0; i < count; i++) {
        const rs_vec3 random = lattice_point(i, count);
        const rs_bsdf_sample sample = bsdf_sample(&bsdf, vec2(random.x, random.y), random.z);
        if (!sample.subsurface)
            continue;
        cr_assert(sample.through && sample.pdf == 0);
        entered = add_scaled3(entered, sample.weight, 1 / (float)count);
        depth -= sample.direction.z * sample.weight.x / (float)count;
    }
    EXPECT_VEC3(entered, 0.25f, 0.25f, 0.25f, 1e-3f);
    cr_expect_float_eq(depth / entered.x, 2 / 3.0, 5e-3, "the mean of a cosine distribution");
}

Test(bsdf, a_blurred_mirror_is_a_rough_one_that_keeps_its_light) {
    const rs_node blurring = NODE(path, SET(blur_glossy, 0.6));
    const rs_queue queue =
        fixture_pack((rs_scene){.integrator = &blurring,
                                .materials = LIST(rs_node, NODE(pbr, WHITE, SET(roughness, 0),
                                                                SET(transmission, 0.5), SET(clearcoat, 1)))});
    const rs_bsdf bsdf =
        lobes_on(&queue, surface_plain(splat3(0), vec3(0, 0, 1), 0, 0), view_at(0.5f, 0), 0.6f);
    cr_expect_float_eq(bsdf.alpha.x, 0.36, 1e-6);
    cr_expect_float_eq(bsdf.cover.coat_alpha.x, 0.36, 1e-6);
    EXPECT_VEC3(sampled_albedo(&bsdf, 6000), 1, 1, 1, 0.01f);
}
