/* Volumes, subsurface walks and holes in surfaces, against closed forms. */
#include "tests/render/measure.h"

TestSuite(media, .init = workspace_enter, .fini = workspace_leave);

/* Straight down the Z axis at a unit cube. */
#define NARROW_VIEW "[camera]\ntype=orthographic\nview_height=0.5\nposition=0 0 5\nlook_at=0 0 0\n"
#define WHITE_WORLD "[world]\ncolor=1\n"
#define BLOCK "[object block]\nshape=cube\nmaterial=none\ninterior=mist\n"
#define FROM_ABOVE "[camera]\ntype=orthographic\nview_height=0.2\nposition=0 5 0\nlook_at=0 0 0\n"
#define LIT_FLOOR                                                       \
    "[light sun]\ntype=sun\nangle=0\nirradiance=3.14159265\n[material " \
    "white]\nbase_color=1\nspecular=0\n[object floor]\nshape=quad\nscale=9\nmaterial=white\n"

/* Of `side` cells each way, with a density that goes from `back` to `front` along Z. */
static void put_grid(int side, double back, double front) {
    FILE *file = fopen("grid.nrrd", "wb");
    cr_assert(
        file &&
        fprintf(file,
                "NRRD0004\ntype: float\ndimension: 3\nsizes: %d %d %d\nendian: little\nencoding: raw\n\n",
                side, side, side) > 0);
    for (int z = 0; z < side; z++)
        for (int i = 0; i < side * side; i++)
            cr_assert_eq(
                fwrite(&(float){(float)(back + (front - back) * (z + 0.5) / side)}, sizeof(float), 1, file),
                1);
    cr_assert_eq(fclose(file), 0);
}

Test(media, absorption_follows_beers_law) {
    EXPECT_WITHIN(1e-4,
                  mean_radiance(NARROW_VIEW WHITE_WORLD BLOCK "scale=2\n[volume mist]\nabsorption=0.7 2 3\n"),
                  exp(-1.4), "%s", "a block");
    EXPECT_WITHIN(1e-4,
                  mean_radiance(NARROW_VIEW WHITE_WORLD BLOCK "scale=12\n[volume mist]\nabsorption=0.1\n"),
                  exp(-1.1), "%s", "the camera inside");
    EXPECT_WITHIN(
        1e-4,
        mean_radiance(NARROW_VIEW WHITE_WORLD BLOCK
                      "[volume mist]\nabsorption=0.5\n[object "
                      "other]\nshape=cube\nmaterial=none\ninterior=mist\ntranslate=0 0 0.5\n"
                      "[object next]\nshape=cube\nmaterial=none\ninterior=mist\ntranslate=0 0 -1\n"),
        exp(-1.5), "%s", "blocks that overlap and touch");
    EXPECT_WITHIN(
        1e-4,
        mean_radiance(
            NARROW_VIEW
            "[world]\nvolume=air\n[volume air]\nabsorption=0.2\n[material "
            "lamp]\nbase_color=0\nspecular=0\nemission=1\n[object lamp]\nshape=cube\nmaterial=lamp\n"),
        exp(-0.9), "%s", "the world's");
    EXPECT_WITHIN(1e-3,
                  mean_radiance(NARROW_VIEW WHITE_WORLD
                                "[object block]\nshape=cube\nmaterial=glass\n[material "
                                "glass]\nbase_color=1\nroughness=0\nior=1\ntransmission="
                                "1\nattenuation_color=0.6\nattenuation_distance=0.5\n"),
                  0.36, "%s", "glass");
}

Test(media, fog_on_a_floor_dims_both_ways) {
    const char *const places[] = {"0", "3.3", "-1.7"};
    for (int i = 0; i < 3; i++)
        EXPECT_WITHIN(1e-3,
                      mean_radiance(FROM_ABOVE LIT_FLOOR "translate=0 %s 0\n" BLOCK
                                                         "translate=0 %g 0\n[volume mist]\nabsorption=0.4\n",
                                    places[i], strtod(places[i], NULL) + 0.5),
                      exp(-0.8), "at height %s", places[i]);
}

Test(media, emission_adds_up_along_the_ray) {
    const double expected = 3 * (1 - exp(-0.5)) / 0.5;
    put_grid(9, 1, 1);
    EXPECT_WITHIN(1e-4, mean_radiance(NARROW_VIEW BLOCK "[volume mist]\nabsorption=0.5\nemission=3\n"),
                  expected, "%s", "even");
    EXPECT_WITHIN(
        0.015,
        mean_radiance(NARROW_VIEW BLOCK
                      "[volume mist]\nabsorption=0.5\nemission=3\ngrid=grid.nrrd\n[render]\nsamples=256\n"),
        expected, "%s", "a grid");
    EXPECT_WITHIN(
        0.015,
        mean_radiance(NARROW_VIEW BLOCK "[volume mist]\nemission=3\ngrid=grid.nrrd\n[render]\nsamples=256\n"),
        3, "%s", "a grid that absorbs nothing");
}

Test(media, single_scattering_matches_its_integral) {
    const double g = 0.5, scattering = 0.3, extinction = 0.5;
    double expected = 0;
    for (int i = 0; i < 4000; i++) { /* The ray runs from z = 2 to -2, and the lamp is 0.3 beside it. */
        const double z = 2 - (i + 0.5) / 1000, distance = hypot(z, 0.3);
        expected += scattering * exp(-extinction * (2 - z + distance)) / (distance * distance) / 1000 *
                    (1 - g * g) / (4 * M_PI * pow(1 + g * g - 2 * g * z / distance, 1.5));
    }
    put_grid(5, 1, 1);
    for (int tracked = 0; tracked < 2; tracked++)
        EXPECT_WITHIN(
            tracked ? 0.015 : 0.003,
            mean_radiance("[render]\nmax_bounces=0\nsamples=%d\n[camera]\nposition=0 0 5\nlook_at=0 0 "
                          "0\nfov=0.01\n[light bulb]\ntype=point\nposition=0.3 0 0\n" BLOCK
                          "scale=4\n[volume mist]\nscattering=0.3\nabsorption=0.2\nanisotropy=0.5\n%s",
                          tracked ? 1024 : 64, tracked ? "grid=grid.nrrd\n" : ""),
            expected, "tracked: %d", tracked);
}

Test(media, a_medium_that_only_scatters_vanishes_in_a_furnace) {
    put_grid(20, 0, 2);
    const char *const rooms[] = {WHITE_WORLD,
                                 "[material wall]\nbase_color=0\nspecular=0\nemission=1\n[object "
                                 "room]\nshape=cube\nmaterial=wall\nscale=3 3 12\n"};
    for (int i = 0; i < 4; i++)
        EXPECT_WITHIN(0.01,
                      mean_radiance("[render]\nsamples=256\n" NARROW_VIEW "%s" BLOCK
                                    "[volume mist]\nscattering=3 1 2\nanisotropy=0.6\n%s",
                                    rooms[i % 2], i / 2 ? "grid=grid.nrrd\n" : ""),
                      1, "case %d", i);
}

Test(media, a_constant_grid_equals_the_even_medium) {
    const char *scene = "[render]\nsamples=512\n" NARROW_VIEW
                        "[light sun]\ntype=sun\ndirection=1 -1 0\n" BLOCK "[volume mist]\nanisotropy=-0.3\n";
    put_grid(12, 2, 2);
    const double even = mean_radiance("%sscattering=3 2 1\nabsorption=0.4\n", scene);
    EXPECT_WITHIN(0.01, mean_radiance("%sscattering=1.5 1 0.5\nabsorption=0.2\ngrid=grid.nrrd\n", scene),
                  even, "%s", "a grid of twos");
}

Test(media, a_ramp_absorbs_by_its_mean) {
    put_grid(30, 0, 2);
    EXPECT_WITHIN(0.01,
                  mean_radiance("[render]\nsamples=256\n" NARROW_VIEW WHITE_WORLD BLOCK
                                "[volume mist]\nabsorption=1 2 0\ngrid=grid.nrrd\n"),
                  exp(-1), "%s", "along it");
    EXPECT_WITHIN(0.01,
                  mean_radiance("[render]\nsamples=256\n" FROM_ABOVE LIT_FLOOR BLOCK
                                "translate=0 2 0\n[volume mist]\nabsorption=0.3\ngrid=grid.nrrd\n"),
                  exp(-0.6), "%s", "across it, and in shadow");
}

Test(media, white_subsurface_vanishes_in_a_furnace) {
    const char *const materials[] = {
        "specular=0\nsubsurface_radius=0.3 0.1 0.05", "roughness=0\nsubsurface_radius=0.1",
        "roughness=0.5\nsubsurface_radius=2", "roughness=1\nsubsurface_radius=0.03"};
    for (int i = 0; i < 4; i++)
        EXPECT_WITHIN(
            0.01,
            mean_radiance("[render]\nsamples=128\n" NARROW_VIEW WHITE_WORLD
                          "[object ball]\nshape=sphere\nmaterial=wax\n[object "
                          "pip]\nshape=cube\nscale=0.3\n[material wax]\nbase_color=1\nsubsurface=1\n%s\n",
                          materials[i]),
            1, "%s", materials[i]);
}

Test(media, deep_subsurface_has_its_base_colour) {
    for (int step = 1; step <= 4; step++)
        EXPECT_WITHIN(0.015,
                      mean_radiance("[render]\nsamples=256\nmax_bounces=0\n" NARROW_VIEW WHITE_WORLD
                                    "[object slab]\nshape=cube\nscale=4\nmaterial=wax\n[material "
                                    "wax]\nbase_color=%g\nspecular=0\nsubsurface=1\nsubsurface_radius=0.02\n",
                                    0.2 * step),
                      0.2 * step, "colour %g", 0.2 * step);
}

Test(media, veils_let_their_share_through_for_rays_and_shadows) {
    for (int portable = 0; portable < 2; portable++)
        EXPECT_WITHIN(
            0.01,
            mean_radiance(FROM_ABOVE LIT_FLOOR
                          "[material veil]\nbase_color=0\nspecular=0\nalpha=0.2\n[object "
                          "a]\nshape=quad\nmaterial=veil\ntranslate=0 1 0\n"
                          "[object b]\nshape=quad\nmaterial=veil\ntranslate=0 1 0\n[object "
                          "c]\nshape=quad\nmaterial=veil\ntranslate=0 2 0\n[device]\naccelerator=%s\n",
                          portable ? "portable" : "own"),
            pow(0.8, 6), "portable: %d", portable);
}

Test(media, single_sided_faces_in_one_place_each_show_their_own_side) {
    const char *one = "[material a]\nunlit=true\nbase_color=0.25\nsingle_sided=true\n[material "
                      "b]\nunlit=true\nbase_color=0.75\nsingle_sided=true\n[world]\ncolor=2\n"
                      "[material mirror]\nbase_color=1\nmetallic=1\nroughness=0\n[object "
                      "mirror]\nshape=quad\nmaterial=mirror\nrotate=90 0 0\ntranslate=0 0 -4\n"
                      "[object a]\nshape=quad\nscale=3\nmaterial=a\nrotate=70 0 0\n[camera]\nfov=1\n";
    const char *both = "[object b]\nshape=quad\nscale=3\nmaterial=b\nrotate=250 0 0\n";
    const char *from_front = "position=0 0 2\nlook_at=0 0 0\n",
               *from_behind = "position=0 0 -2\nlook_at=0 0 0\n",
               *mirrored = "position=0 0 -2\nlook_at=0 0 -4\n";
    EXPECT_WITHIN(1e-4, mean_radiance("%s%s%s", one, from_front, both), 0.25, "%s", "the first");
    EXPECT_WITHIN(1e-4, mean_radiance("%s%s%s", one, from_behind, both), 0.75, "%s", "the second");
    EXPECT_WITHIN(1e-4, mean_radiance("%s%s%s", one, mirrored, both), 0.75, "%s", "the second in a mirror");
    EXPECT_WITHIN(1e-4, mean_radiance("%s%s", one, from_behind), 2, "%s", "a lone back");
    EXPECT_WITHIN(1e-4, mean_radiance("%s%s", one, mirrored), 0.25, "%s", "a lone back in a mirror");
}
