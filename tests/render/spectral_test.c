/* Thin films, dispersion and diffuse transmission in whole paths, against closed forms. */
#include "tests/render/measure.h"

TestSuite(spectral, .init = workspace_enter, .fini = workspace_leave);

#define FROM_ABOVE "[camera]\ntype=orthographic\nposition=0 5 0\nlook_at=0 0 0\nup=0 0 -1\nview_height=0.1\n"

static void expect_grey(double share, double expected) {
    for (int c = 0; c < 3; c++)
        EXPECT_WITHIN(share, image_mean("measured.exr", c), expected, "colour %d", c);
}

TEST_ON_DEVICES(spectral, a_leaf_shines_with_the_light_behind_it) {
    const char *const lights[] = {"[light a]\ntype=point\nposition=0 -2 0\nintensity=12.566\n",
                                  "[light a]\ntype=sphere\nposition=0 -2 0\nradius=1\nradiance=4\n"};
    for (size_t i = 0; i < 2; i++)
        EXPECT_WITHIN(
            0.01,
            mean_radiance(
                FROM_ABOVE
                "%s[object leaf]\nshape=quad\nmaterial=m\n"
                "[material m]\nspecular=0\ndiffuse_transmission=0.5\ndiffuse_transmission_color=0.6\n",
                lights[i]),
            0.3, "light %zu", i);
}

TEST_ON_DEVICES(spectral, a_white_ball_vanishes_in_every_colour) {
    const char *const materials[] = {"transmission=1\nroughness=0\ndispersion=5",
                                     "transmission=1\nroughness=0.3\ndispersion=1",
                                     "transmission=1\nroughness=0\nthin=true\nior=1\niridescence=1",
                                     "iridescence=1\niridescence_ior=2\ndiffuse_transmission=0.3"};
    for (size_t i = 0; i < sizeof materials / sizeof *materials; i++) {
        mean_radiance(
            "[render]\nsamples=512\n[world]\ncolor=1\n[camera]\nposition=1 2 10\nlook_at=0 0 0\nfov=5.87\n"
            "[object ball]\nshape=sphere\nmaterial=m\n[material m]\nbase_color=1\n%s\n",
            materials[i]);
        expect_grey(0.01, 1);
    }
}

/* A cube that is entered at 45 degrees mirrors a ray at its side only above an index of the root of 1.5, and
 * else lets it out toward the lamp there. This glass has that index at 545 nm, in the middle of green. */
TEST_ON_DEVICES(spectral, glass_bends_blue_more_than_red) {
    const double red = mean_radiance(
        "[camera]\ntype=orthographic\nposition=-1.7 2.5 0\nlook_at=0.3 0.5 0\nview_height=0.01\n"
        "[object lamp]\nshape=cube\nmaterial=lamp\nscale=0.1 60 1\ntranslate=0.56 -30 0\n"
        "[material lamp]\nbase_color=0\nspecular=0\nemission=1\n[object glass]\nshape=cube\nmaterial=m\n"
        "[material m]\nbase_color=1\ntransmission=1\nroughness=0\nspecular=0\nior=1.2193\ndispersion=2\n");
    cr_expect(red > 0.95 && image_mean("measured.exr", 2) < 0.01, "red is %g", red);
}
