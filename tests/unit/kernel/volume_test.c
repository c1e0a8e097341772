/* The samplers of media against their densities. */
#include "tests/support/brute_force.h"
#include "tests/unit/kernel/chi_square.h"

#include "kernel_src/volume/distance.h"
#include "kernel_src/volume/phase.h"

static uint64_t state = 1;
static const rs_vec3 travel = {0.6f, 0, 0.8f};

static float draw_unit(void) {
    return min_f((float)random_unit(&state), RS_BELOW_ONE);
}

static bool draw_phase(const void *context, rs_vec3 *direction) {
    const float first = draw_unit();
    *direction = phase_sample(((const float *)context)[0], travel, vec2(first, draw_unit()));
    return true;
}

static float phase_density(const void *context, rs_vec3 direction) {
    return phase_value(((const float *)context)[1], dot3(travel, direction));
}

static double phase_score(float sampled, float claimed) {
    return direction_score(
        (direction_sampler){draw_phase, phase_density, (float[]){sampled, claimed}, travel, RS_PI});
}

Test(volume, phase_function_fits) {
    const float anisotropies[] = {-0.7f, 0, 1e-5f, 0.4f, 0.9f};
    for (int i = 0; i < 5; i++)
        EXPECT_FIT(phase_score(anisotropies[i], anisotropies[i]), "anisotropy %g", anisotropies[i]);
    cr_expect_gt(phase_score(0.4f, 0.45f), CHI_SQUARE_LIMIT);
}

enum {
    BINS = 50,
    DRAWS = 50000
};

Test(volume, distances_by_transmittance_fit) {
    const float extinctions[] = {0, 1e-4f, 0.009f, 0.5f, 6};
    for (int i = 0; i < 5; i++) {
        const double k = extinctions[i] + 1e-9;
        double found[BINS + 1] = {0}, expected[BINS + 1] = {0};
        for (int draw = 0; draw < DRAWS; draw++)
            found[(
                int)(sample_visible_distance(extinctions[i], visible_length(extinctions[i], 2), draw_unit()) /
                     2 * BINS)]++;
        for (int bin = 0; bin < BINS; bin++)
            expected[bin] = DRAWS * exp(-k * 2 * bin / BINS) * expm1(-k * 2 / BINS) / expm1(-k * 2);
        EXPECT_FIT(chi_square_score(found, expected, BINS + 1), "extinction %g", extinctions[i]);
    }
}

Test(volume, distances_by_angle_fit) {
    const rs_vec3 lamps[] = {{0.3f, 0, 1}, {1, 1, -2}, {0, 0.5f, 3}};
    for (int i = 0; i < 3; i++) {
        const rs_fan fan = fan_from(lamps[i], 0, vec3(0, 0, 1), 2);
        double found[BINS + 1] = {0}, expected[BINS + 1] = {0};
        for (int draw = 0; draw < DRAWS; draw++)
            found[(int)(fan_sample(&fan, draw_unit()) / 2 * BINS)]++;
        for (int bin = 0; bin < BINS; bin++)
            expected[bin] = DRAWS * 2.0 / BINS * fan_density(&fan, ((float)bin + 0.5f) * 2 / BINS);
        EXPECT_FIT(chi_square_score(found, expected, BINS + 1), "lamp %d", i);
    }
}
