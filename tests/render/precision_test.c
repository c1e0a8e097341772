/* No light leaks, and no surface shadows itself, however large, small or far away a scene is. */
#include "tests/render/measure.h"

TestSuite(precision, .init = workspace_enter, .fini = workspace_leave);

typedef struct placement {
    double scale, offset; /* The offset is along each axis. */
} placement;

static const placement placements[] = {{1, 0}, {1000, 0}, {0.001, 0}, {1, 1000}};
static const char *const accelerators[] = {"own", "portable"};

/* The camera is at `height` and looks down. A far speck keeps the scene's centre at zero, since a scene that
 * lies all to one side would be moved back there. The two objects of `shape` share a large mesh's tree. */
static double render_placed(placement at, const char *accelerator, double height, const char *shape,
                            const char *rest) {
    const double o = at.offset;
    return mean_radiance("[device]\naccelerator=%s\n"
                         "[camera]\nposition=%.17g %.17g %.17g\nlook_at=%.17g %.17g %.17g\nfov=30\n"
                         "[object speck]\nshape=%s\nmaterial=it\nscale=%g\ntranslate=%.17g %.17g %.17g\n"
                         "[object it]\nshape=%s\nmaterial=it\nscale=%g\nrotate=20 35 0\ntranslate=%.17g\n"
                         "[material it]\nspecular=0\n%s",
                         accelerator, o, o + height * at.scale, o, o, o - at.scale, o, shape, 1e-3 * at.scale,
                         -o, -o - 5 * at.scale, -o, shape, at.scale, o, rest);
}

static void expect_everywhere(double height, const char *shape, const char *rest, double expected,
                              double share) {
    for (size_t i = 0; i < sizeof placements / sizeof *placements; i++)
        for (size_t j = 0; j < 2; j++)
            EXPECT_WITHIN(share, render_placed(placements[i], accelerators[j], height, shape, rest), expected,
                          "a %s of size %g at %g, by %s", shape, placements[i].scale, placements[i].offset,
                          accelerators[j]);
}

Test(precision, a_plane_in_grazing_light_does_not_shadow_itself) {
    const double tilt = 20 * M_PI / 180;
    const double turn = 35 * M_PI / 180;
    const double rise = 0.02; /* Of the sun, which otherwise stands along the plane's own X axis. */
    char rest[256];
    snprintf(rest, sizeof rest, "base_color=1\n[light sun]\ntype=sun\nangle=0\ndirection=%.9g %.9g %.9g\n",
             -cos(turn) - rise * sin(tilt) * sin(turn), -rise * cos(tilt),
             sin(turn) - rise * sin(tilt) * cos(turn));
    /* Rounding its corners to floats near 1,000 may tilt the plane by 3e-5. */
    expect_everywhere(0.5, "quad", rest, rise / hypot(1, rise) / M_PI, 3e-5 / rise);
}

Test(precision, a_convex_shape_sees_nothing_but_the_world) {
    expect_everywhere(1, "cube", "base_color=0.5\n[world]\ncolor=1\n", 0.5, 1e-4);
    expect_everywhere(1, "sphere", "base_color=0.5\n[world]\ncolor=1\n", 0.5, 2e-3);
}

Test(precision, a_closed_shape_lets_no_light_in) {
    const char *const outside =
        "base_color=0.7\n[world]\ncolor=1000\n[light sun]\ntype=sun\nirradiance=1000\nangle=60\n";
    expect_everywhere(0.1, "cube", outside, 0, 0);
    expect_everywhere(0.1, "sphere", outside, 0, 0);
}

Test(precision, an_emitter_does_not_shadow_its_own_light) {
    expect_everywhere(0.1, "cube", "base_color=0.5\nemission=1\n", 2, 0.005);
}
