/* Light through glass, and glass in glass, against Fresnel's and Beer's laws. */
#include "tests/render/measure.h"

TestSuite(glass, .init = workspace_enter, .fini = workspace_leave);

/* A small floor, whose own light hardly comes back to it. Its radiance is a tenth of its
 * irradiance. */
#define FLOOR                                                                            \
    "[camera]\ntype=orthographic\nview_height=0.01\nposition=0 0.1 0\nlook_at=0 0 0\n"   \
    "[material floor]\nbase_color=0.314159265\nspecular=0\n[object floor]\nshape=quad\n" \
    "scale=0.02\nmaterial=floor\n"
#define GLASS(name, ior) "[material " name "]\nbase_color=1\ntransmission=1\nroughness=0\nior=" ior "\n"
#define PANE \
    GLASS("thin", "1.5") "thin=true\n[object pane]\nshape=quad\nmaterial=thin\nscale=40\ntranslate=0 1 0\n"
#define SLAB(name, height) \
    "[object " name "]\nshape=cube\nmaterial=glass\nscale=40 0.005 40\ntranslate=0 " height " 0\n"
#define BALL(name, size) \
    "[object " name "]\nshape=sphere\nscale=" size "\ntranslate=0 3 0\nmaterial=" name "\n"
#define GLOW "[material glow]\nbase_color=0\nspecular=0\nemission="

/* Down the Z axis, at a lamp of radiance 1 that shines from behind. */
#define BACKLIT                                                                          \
    "[camera]\ntype=orthographic\nview_height=0.1\nposition=0 0 5\nlook_at=0 0 0\n" GLOW \
    "1\n[object lamp]\nshape=quad\nmaterial=glow\nrotate=90 0 0\ntranslate=0 0 -4\n"
#define BLOCK(name, size, z) \
    "[object " name "]\nshape=cube\nmaterial=" name "\nscale=" size "\ntranslate=0 0 " z "\n"

/* Of unpolarised light that arrives at an angle from the side of the lower index. */
static double reflectance(double eta, double degrees) {
    const double outer = cos(degrees * M_PI / 180), inner = sqrt(1 - (1 - outer * outer) / (eta * eta));
    return (pow((outer - eta * inner) / (outer + eta * inner), 2) +
            pow((eta * outer - inner) / (eta * outer + inner), 2)) /
           2;
}

/* Through faces with these ratios of indices, head on, with all reflections between them (Stokes 1862). */
static double through_faces(const double *etas, int count) {
    double odds = 0;
    for (int i = 0; i < count; i++)
        odds += reflectance(etas[i], 0) / (1 - reflectance(etas[i], 0));
    return 1 / (1 + odds);
}

/* Each gives the floor an irradiance of 1, from straight above. */
static const char *const lamps[] = {
    "[light l]\ntype=point\nposition=0 3 0\nintensity=9\n",
    "[light l]\ntype=spot\nposition=0 3 0\nintensity=9\ninner_angle=20\n",
    "[light l]\ntype=point\nposition=0 3 0\nintensity=9\nradius=0.003\n",
    "[light l]\ntype=sun\n",
    "[light l]\ntype=sun\nangle=40\n",
    "[light l]\ntype=disc\nposition=0 3 0\nradius=1\nradiance=3.18309886\n",
    (GLOW "2.86478898\n[object l]\nshape=sphere\nscale=2\ntranslate=0 3 0\nmaterial=glow\n")};

TEST_ON_DEVICES(glass, every_lamp_shines_through_panes_and_slabs) {
    const double face = 1 - reflectance(1.5, 0);
    for (size_t i = 0; i < sizeof lamps / sizeof *lamps; i++) {
        EXPECT_WITHIN(0.006, mean_radiance(FLOOR PANE "%s", lamps[i]), 0.1 * face, "a pane, and %s",
                      lamps[i]);
        EXPECT_WITHIN(
            0.008, mean_radiance(FLOOR GLASS("glass", "1.5") SLAB("a", "1") SLAB("b", "1.02") "%s", lamps[i]),
            0.1 * pow(face, 4) * (i < 4 ? 1 : 1.009), "double glazing, and %s", lamps[i]);
    }
}

TEST_ON_DEVICES(glass, windows_tint_and_reflect_by_the_angle) {
    const char *sun = "[light l]\ntype=sun\ndirection=1.7320508 -1 0\nirradiance=2\n";
    const double face = 1 - reflectance(1.5, 60);
    EXPECT_WITHIN(
        0.002,
        mean_radiance(FLOOR "%s[material thin]\ntransmission=1\nthin=true\nroughness=0.05\nbase_color=0.5\n"
                            "[object pane]\nshape=quad\nmaterial=thin\nscale=40\ntranslate=0 1 0\n",
                      sun),
        0.1 * 0.5 * face, "%s", "a tinted pane that is not quite smooth");
    EXPECT_WITHIN(
        0.002, mean_radiance(FLOOR GLASS("glass", "1.5") SLAB("a", "1") "%s[render]\nmax_bounces=0\n", sun),
        0.1 * face * face, "%s", "a slab, in direct light alone");
    EXPECT_WITHIN(
        0.002,
        mean_radiance(FLOOR GLASS("glass", "1.5") "attenuation_color=0.5\nattenuation_distance=0.005\n" SLAB(
                          "a", "1") "%s",
                      lamps[3]),
        0.1 * 0.5 * pow(1 - reflectance(1.5, 0), 2), "%s", "a slab that absorbs");
}

TEST_ON_DEVICES(glass, a_thick_slab_brings_a_lamp_nearer) {
    const char *slab =
        GLASS("glass", "1.5") "[object a]\nshape=cube\nmaterial=glass\nscale=40 0.3 40\ntranslate=0 1 0\n";
    for (int i = 0; i < 3; i += 2)
        EXPECT_WITHIN(0.003, mean_radiance(FLOOR "%s%s", slab, lamps[i]),
                      0.1 * pow(1 - reflectance(1.5, 0), 2) * 9 / pow(3 - 0.3 * (1 - 1 / 1.5), 2), "%s",
                      lamps[i]);
}

TEST_ON_DEVICES(glass, bulbs_let_their_lamps_shine) {
    const double face = 1 - reflectance(1.5, 0);
    for (int i = 0; i < 3; i += 2) {
        EXPECT_WITHIN(0.006, mean_radiance(FLOOR GLASS("bulb", "1.5") BALL("bulb", "0.2") "%s", lamps[i]),
                      0.1 * face, "a solid ball, and %s", lamps[i]);
        EXPECT_WITHIN(0.006,
                      mean_radiance(FLOOR GLASS("bulb", "1.5") BALL("bulb", "0.2") GLASS("air", "1")
                                        BALL("air", "0.19") "%s",
                                    lamps[i]),
                      0.1 * face * face, "a hollow one, and %s", lamps[i]);
    }
}

/* Paths bring the light that the ball bends, and shadow rays the rest. With glass that reflects nothing, a
 * floor as far away as it is small gets all the light of the lamp, however that is divided. */
Test(glass, a_lamp_in_a_ball_is_counted_once) {
    const char *const sizes[] = {"0.2", "0.3", "0.5", "1"};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        EXPECT_WITHIN(
            0.03,
            mean_radiance("[render]\nsamples=2048\n" FLOOR GLASS("bulb", "1.5") "specular=0\n" BALL(
                              "bulb", "2") "[light l]\ntype=point\nposition=0 3 0\nintensity=9\nradius=%g\n",
                          strtod(sizes[i], NULL) / 2),
            0.1, "a lamp %s wide", sizes[i]);
}

TEST_ON_DEVICES(glass, a_lens_passes_the_light_of_a_point) {
    /* The ray passes half way out from the centre, so it meets both faces at 30 degrees. */
    EXPECT_WITHIN(
        0.005,
        mean_radiance(
            FLOOR GLASS("glass",
                        "1.5") "[object ball]\nshape=sphere\nmaterial=glass\ntranslate=0.25 1.5 0\n%s",
            lamps[0]),
        0.1 * pow(1 - reflectance(1.5, 30), 2), "%s", "a ball");
}

TEST_ON_DEVICES(glass, refraction_takes_the_indices_that_meet) {
    const struct {
        const char *what, *blocks;
        double etas[4];
    } cases[] = {
        {"inside", BLOCK("dense", "2", "0") BLOCK("light", "1", "0"), {2.4, 2, 2, 2.4}},
        {"the other way round", BLOCK("light", "2", "0") BLOCK("dense", "1", "0"), {1.2, 2, 2, 1.2}},
        {"overlapping", BLOCK("dense", "1", "0.4") BLOCK("light", "1", "-0.4"), {2.4, 2, 1.2, 1}},
        {"touching", BLOCK("dense", "1", "0.5") BLOCK("light", "1", "-0.5"), {2.4, 2, 1.2, 1}},
        {"touching behind", BLOCK("dense", "1", "-0.5") BLOCK("light", "1", "0.5"), {1.2, 2, 2.4, 1}},
        {"buried in a wall", BLOCK("dense", "0.5 0.5 2", "0") BLOCK("light", "1", "0"), {2.4, 2.4, 1, 1}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        EXPECT_WITHIN(0.006,
                      mean_radiance("[render]\nsamples=128\n" BACKLIT GLASS("dense", "2.4")
                                        GLASS("light", "1.2") "%s",
                                    cases[i].blocks),
                      through_faces(cases[i].etas, 4), "%s", cases[i].what);
}

TEST_ON_DEVICES(glass, shadow_rays_take_them_too) {
    const char *const heights[] = {"1.005", "0.995", "1.003"};
    for (size_t i = 0; i < sizeof heights / sizeof *heights; i++)
        EXPECT_WITHIN(
            0.002,
            mean_radiance(
                FLOOR GLASS("glass", "2.4") SLAB("a", "1") GLASS(
                    "water",
                    "1.2") "[object b]\nshape=cube\nmaterial=water\nscale=40 0.005 40\ntranslate=0 %s 0\n%s",
                heights[i], lamps[0]),
            0.1 * 1.0027 * (1 - reflectance(2.4, 0)) * (1 - reflectance(2, 0)) * (1 - reflectance(1.2, 0)),
            "water at %s", heights[i]);
}

#define TEA GLASS("tea", "1") "attenuation_color=0.5\n"

TEST_ON_DEVICES(glass, only_the_solid_that_fills_a_place_absorbs) {
    EXPECT_WITHIN(1e-3,
                  mean_radiance(BACKLIT TEA BLOCK("tea", "3", "0") GLASS("ice", "1") BLOCK("ice", "1", "0")),
                  0.25, "%s", "ice in tea");
}

TEST_ON_DEVICES(glass, rough_glass_in_glass_vanishes_in_a_furnace) {
    EXPECT_WITHIN(
        0.012,
        mean_radiance(
            "[camera]\nposition=0 3 3\nlook_at=0 3 0\nfov=15\n[world]\ncolor=1\n" GLASS("a", "1.37") BALL(
                "a", "2") "[material "
                          "b]\nbase_color=1\ntransmission=1\nroughness=0.6\nior=1.83\nspecular=0.7\n" BALL(
                              "b", "1")),
        1, "%s", "a rough ball in a smooth one");
}

TEST_ON_DEVICES(glass, a_camera_starts_in_what_is_around_each_ray) {
    const char *white = "[world]\ncolor=1\n[camera]\nposition=0 0 0\nlook_at=0 0 -1\n";
    const char *fog =
        "[volume v]\nabsorption=0.69314718\n[object fog]\nshape=cube\nscale=2\nmaterial=none\ninterior=v\n";
    EXPECT_WITHIN(1e-3, mean_radiance("%sfov=1\n" TEA BLOCK("tea", "2", "0"), white), 0.5, "%s", "in glass");
    EXPECT_WITHIN(
        1e-3,
        mean_radiance("%sfov=1\n" TEA BLOCK("tea", "4", "0") GLASS("ice", "1") BLOCK("ice", "2", "0"), white),
        0.5, "%s", "in ice in tea");
    EXPECT_WITHIN(1e-3, mean_radiance("%stype=orthographic\nview_height=4\n%s", white, fog), 1 - 0.5 / 4,
                  "%s", "a quarter of the rays in fog");
    EXPECT_WITHIN(1e-3, mean_radiance("%sfov=1\nnear=2\n%stranslate=0 0 -2\n", white, fog), 0.5, "%s",
                  "the near plane in fog");
    EXPECT_WITHIN(1e-3, mean_radiance("%sfov=1\nnear=2\n%s", white, fog), 1, "%s",
                  "the near plane beyond it");
}

TEST_ON_DEVICES(glass, a_mesh_wound_inside_out_has_an_inside) {
    put_text("box.obj", "v -1 -1 -1\nv -1 -1 1\nv -1 1 -1\nv -1 1 1\nv 1 -1 -1\nv 1 -1 1\nv 1 1 -1\nv 1 1 1\n"
                        "f 3 4 2 1\nf 6 8 7 5\nf 2 6 5 1\nf 7 8 4 3\nf 5 7 3 1\nf 4 8 6 2\n");
    for (int mirror = -1; mirror <= 1; mirror += 2) {
        EXPECT_WITHIN(1e-3,
                      mean_radiance(BACKLIT "[volume v]\nabsorption=0.5\n[object "
                                            "box]\nfile=box.obj\nmaterial=none\ninterior=v\nscale=%d 1 1\n",
                                    mirror),
                      exp(-1), "fog, scaled by %d", mirror);
        EXPECT_WITHIN(
            1e-3,
            mean_radiance(BACKLIT TEA "[object box]\nfile=box.obj\nmaterial=tea\nscale=%d 1 1\n", mirror),
            0.25, "glass, scaled by %d", mirror);
    }
    EXPECT_WITHIN(
        1e-3, mean_radiance(BACKLIT TEA BLOCK("tea", "3", "0") "[object box]\nfile=box.obj\nmaterial=tea\n"),
        0.5, "%s", "a bubble");
}

TEST_ON_DEVICES(glass, only_a_limit_that_is_set_ends_long_paths) {
    const char *panes =
        BACKLIT GLASS("a", "1") BLOCK("a", "1 1 0.1", "0") GLASS("b", "1") BLOCK("b", "1 1 0.1", "1");
    EXPECT_WITHIN(1e-4, mean_radiance("[render]\nmax_bounces=3\n%s", panes), 1, "%s",
                  "four faces in three bounces");
    cr_expect_eq(mean_radiance("[render]\nmax_bounces=2\n%s", panes), 0);
    const char *cloud =
        "[world]\ncolor=1\n[camera]\nfov=1\nposition=0 0 0\nlook_at=0 0 -1\n[volume v]\nscattering=30\n"
        "[object cloud]\nshape=cube\nmaterial=none\ninterior=v\n";
    EXPECT_WITHIN(0.03, mean_radiance("[render]\nsamples=8\n%s", cloud), 1, "%s",
                  "from the heart of a cloud");
    cr_expect_lt(mean_radiance("[render]\nsamples=8\nmax_bounces=12\n%s", cloud), 0.01);
}

/* Tables for rough glass are shared among indices, so their memory stands for the time that they take. */
Test(glass, many_indices_cost_no_more_than_their_range) {
    double bytes[2];
    for (int many = 0; many < 2; many++) {
        FILE *file = fopen("many.ini", "w");
        for (int i = 0; i < 1000; i++)
            fprintf(file,
                    "[material m%d]\ntransmission=1\nior=%g\n[object "
                    "o%d]\nshape=cube\nmaterial=m%d\ntranslate=%d 0 0\n",
                    i, 1.3 + many * i / 2000.0, i, i, 2 * i);
        cr_assert_eq(fclose(file), 0);
        RENDER("many.ini", "--environment", "studio", "--size", "4x4", "--samples", "1", "-o", "many.exr",
               "--stats", "stats.json");
        bytes[many] = json_at(read_json("stats.json"), "peak_resident_bytes");
    }
    cr_expect_lt(bytes[1] - bytes[0], 4e6);
}
