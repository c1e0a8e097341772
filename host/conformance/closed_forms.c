/* Scenes whose light is known from physics, so that agreeing with the reference is not the only evidence. */
#include "host/conformance/fixture.h"

#include <math.h>

enum {
    SAMPLES = 32
};

/* The check's values are the image's mean red, green and blue, and the share by which each may be off. */
static bool holds_closed_form(trial *test, const check *self) {
    fixture set;
    bool ok = fixture_open(&set, test, &test->target, self->recipe, NULL) &&
              fixture_render(&set, RS_CHANGED_ALL, SAMPLES);
    for (size_t color = 0; ok && color < 3; color++) {
        double sum = 0;
        for (size_t i = SUM_RED + color; i < set.sum_count; i += FIXED_SUMS)
            sum += (double)set.sums[i];
        const rs_film_channel *channel = &set.scene.channels[SUM_RED + color];
        const double mean =
            ldexp(sum / SAMPLES / set.scene.film.width / set.scene.film.height, -channel->exponent);
        const double expected = self->values[color];
        if (fabs(mean - expected) <= self->values[3] * expected)
            continue;
        ok = FAIL_CHECK(test, "expected the mean of '%s' to be %.5g within %g%%; it is %.5g (%+.1f%%)",
                        channel->name, expected, 100 * self->values[3], mean, 100 * (mean / expected - 1));
        fixture_save(&set, set.sums, "found");
    }
    fixture_close(&set);
    return ok;
}

#define CLOSED_FORM(check_name, text, ...)                                                         \
    {                                                                                              \
        .name = "closed_form." check_name, .run = holds_closed_form, .recipe = (text), .values = { \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

/* Looks down on the origin through so narrow a field that every ray is as good as vertical. */
#define FROM_ABOVE "camera perspective position=0.01,4,0.02 forward=0,-1,0 up=0,0,-1 fov=0.5;"
#define LAMBERT "material pbr base_color=0.2,0.5,0.8 specular=0; place quad scale=9,1,9;"
#define WHITE_SKY "world constant radiance=1,1,1;"

/* Inside walls that glow with 1 and reflect half, three bounces give the first five terms of 1 + 1/2 + ... */
#define GLOWING_ROOM(emission)                                                                         \
    "integrator path max_bounces=3; material pbr base_color=0.5,0.5,0.5 specular=0 emission=" emission \
    "; place cube;"
#define FIVE_TERMS 1.9375

/* Each face of a pane with an index of 1.5 reflects R = 0.04, and (1 - R) / (1 + R) comes through both. */
#define THROUGH_PANE (0.96 / 1.04)
#define GLOW_BELOW "material pbr base_color=0,0,0 specular=0 emission=1,1,1; place quad at=0,-2,0;"

/* Red walls lie just before the near plane and just behind the far one, which the corners of a wide view
 * reach only at twice the distance. Between them is a green wall that is half holes, and behind all a blue
 * sky. */
#define UNLIT(color) "material pbr unlit=1 base_color=" color ";"
#define WALL(height) "place quad scale=99,1,99 at=0," height ",0;"
#define BETWEEN_PLANES(camera)                                                                               \
    "camera " camera " forward=0,-1,0 up=0,0,-1 near=2 far=3; world constant radiance=0,0,1;" UNLIT("1,0,0") \
        WALL("-1.99") WALL("-3.01") UNLIT("0,1,0 alpha=0.5") WALL("-2.99")

/* clang-format off */
const check closed_form_checks[] = {
    CLOSED_FORM("sky", "world constant radiance=0.25,0.5,3;", 0.25, 0.5, 3, 1e-5),
    CLOSED_FORM("lambert", FROM_ABOVE LAMBERT WHITE_SKY, 0.2, 0.5, 0.8, 0.005),
    CLOSED_FORM("sun", FROM_ABOVE LAMBERT "light sun direction=0.8,-0.6,0 irradiance=2,2,2;",
                0.2 * 1.2 / M_PI, 0.5 * 1.2 / M_PI, 0.8 * 1.2 / M_PI, 0.005),
    CLOSED_FORM("inverse_square", FROM_ABOVE LAMBERT "light point position=0,2,0 intensity=12,12,12;",
                0.2 * 3 / M_PI, 0.5 * 3 / M_PI, 0.8 * 3 / M_PI, 0.005),
    /* At half its range a lamp keeps 1 - (1/2)^4 of its light. */
    CLOSED_FORM("point_range", FROM_ABOVE LAMBERT "light point position=0,2,0 intensity=12,12,12 range=4;"
                "light point position=0,3,0 intensity=99,99,99 range=2.9;",
                0.2 * 3 / M_PI * 15 / 16, 0.5 * 3 / M_PI * 15 / 16, 0.8 * 3 / M_PI * 15 / 16, 0.02),
    CLOSED_FORM("spot_range", FROM_ABOVE LAMBERT "light spot position=0,2,0 intensity=12,12,12 inner_angle=30 range=4;",
                0.2 * 3 / M_PI * 15 / 16, 0.5 * 3 / M_PI * 15 / 16, 0.8 * 3 / M_PI * 15 / 16, 0.005),
    CLOSED_FORM("perspective_planes", BETWEEN_PLANES("perspective fov=90"), 0, 0.5, 0.5, 0.02),
    CLOSED_FORM("orthographic_planes", BETWEEN_PLANES("orthographic"), 0, 0.5, 0.5, 0.02),
    /* A latlong camera clips by distance: it sees none of the two cubes around it, but the sky. */
    CLOSED_FORM("latlong_planes", "camera latlong near=1 far=4;" WHITE_SKY UNLIT("0,0,0")
                "place cube; place cube scale=9,9,9;", 1, 1, 1, 1e-5),
    CLOSED_FORM("glowing_room", GLOWING_ROOM("1,1,1"), FIVE_TERMS, FIVE_TERMS, FIVE_TERMS, 0.005),
    CLOSED_FORM("bright_room", GLOWING_ROOM("1e6,1e6,1e6") "film sums exponent=10;",
                1e6 * FIVE_TERMS, 1e6 * FIVE_TERMS, 1e6 * FIVE_TERMS, 0.005),
    CLOSED_FORM("dim_room", GLOWING_ROOM("1e-6,1e-6,1e-6") "film sums exponent=50;",
                1e-6 * FIVE_TERMS, 1e-6 * FIVE_TERMS, 1e-6 * FIVE_TERMS, 0.005),
    CLOSED_FORM("white_furnace", FROM_ABOVE WHITE_SKY
                "material pbr base_color=1,1,1 metallic=1 roughness=0.7; place quad;", 1, 1, 1, 0.01),
    CLOSED_FORM("fresnel", FROM_ABOVE GLOW_BELOW "material pbr base_color=1,1,1 transmission=1 roughness=0; place cube;",
                THROUGH_PANE, THROUGH_PANE, THROUGH_PANE, 0.005),
    CLOSED_FORM("beer_lambert", FROM_ABOVE GLOW_BELOW "volume homogeneous absorption=0.5,1,2; material invisible;"
                "place cube; object solid interior=0;", 0.60653066, 0.36787944, 0.13533528, 0.005),
    {0}};
/* clang-format on */
