/* What kernels finish by themselves, with no further launch and no word to the host: cut-outs, walks under a
 * surface and shadow rays through glass. Also a BVH in several buffers. */
#include "tests/render/on_devices.h"

TestSuite(traversal, .init = workspace_enter, .fini = workspace_leave);

#define KNOT SOURCE_FOLDER "/scenes/meshes/knot.ply"

/* A white floor of radiance 1 under a sun, seen from straight above. The pool holds all of its paths. */
#define LIT_FLOOR                                                                                 \
    "[render]\nwidth=16\nheight=16\nsamples=64\nmax_bounces=1\n[device]\npool=65536\n"            \
    "[camera]\ntype=orthographic\nlook_at=0 0 0\nup=0 0 1\nview_height=1\n"                       \
    "[world]\ncolor=0\n[light sun]\ntype=sun\ndirection=0 -1 0\nangle=0\nirradiance=3.14159265\n" \
    "[material white]\nbase_color=1\nspecular=0\n[object floor]\nshape=quad\nscale=4\nmaterial=white\n"

#define STATS "--stats", "stats.json"

static double total_launches(void) {
    double sum = 0;
    const cJSON *stage;
    cJSON_ArrayForEach(stage, cJSON_GetObjectItem(read_json("stats.json"), "stages")) sum +=
        json_at(stage, "launches");
    cr_assert_gt(sum, 0);
    return sum;
}

static double count_reads(void) {
    return json_at(read_json("stats.json"), "queues.count_reads");
}

/* The floor under layers of a material that has these keys. */
static double floor_under(int layers, double camera_height, const char *key, double value,
                          const char *more_keys) {
    FILE *text = start_scene();
    put_text("floor.ini", LIT_FLOOR);
    (void)fprintf(text, "[camera]\nposition=0 %g 0\n[material layer]\nspecular=0\n%s=%.9g\n%s", camera_height,
                  key, value, more_keys);
    for (int i = 0; i < layers; i++)
        (void)fprintf(text, "[object layer%d]\nshape=quad\nscale=4\nmaterial=layer\ntranslate=0 %g 0\n", i,
                      1 + 0.1 * i);
    cr_assert_eq(fclose(text), 0);
    return RENDER_SCENE("floor.ini", STATS);
}

/* Camera rays and shadow rays each pass all the layers with a chance of a half. */
TEST_EVERYWHERE(traversal, many_layers_of_cut_outs_take_no_more_launches_than_one) {
    EXPECT_WITHIN(0.03, floor_under(1, 9, "alpha", 0.5, "base_color=0\n"), 0.25, "%d layer", 1);
    const double launches = total_launches(), reads = count_reads();
    EXPECT_WITHIN(0.04, floor_under(32, 9, "alpha", 1 - pow(0.5, 1.0 / 32), "base_color=0\n"), 0.25,
                  "%d layers", 32);
    cr_expect_leq(total_launches(), launches);
    cr_expect_leq(count_reads(), reads);
}

/* A ray that drew once in traversal and again after its hit would stop too seldom. The far object makes the
 * later stages look for holes. */
TEST_EVERYWHERE(traversal, a_hole_is_decided_once) {
    EXPECT_WITHIN(0.03,
                  floor_under(2, 9, "alpha", 0.25,
                              "base_color=0\n[object far]\nshape=cube\ntranslate=9 0 0\nvisible=camera\n"),
                  pow(0.75, 4), "%d layers", 2);
}

/* The camera is under the panes, so only shadow rays and the last bounce meet them. */
Test(traversal, shadow_rays_pass_glass_without_waiting_for_the_host) {
    need_device("opencl");
    tested_device = "opencl";
    const char panes[] = "transmission=1\nroughness=0\nthin=true\nior=1\n";
    EXPECT_WITHIN(0.01, floor_under(8, 0.5, "base_color", 0.9, panes), pow(0.9, 8), "%d panes", 8);
    /* A bounce is about seven launches. */
    cr_expect_lt(count_reads(), total_launches() / 14);
}

TEST_ON_DEVICES(traversal, walks_under_a_surface_take_few_launches) {
    put_text("scene.ini",
             "[render]\nwidth=16\nheight=16\nsamples=4\nmax_bounces=2\n[camera]\nposition=0 0 2\n"
             "[world]\ncolor=1\n[device]\npool=4096\naccelerator=portable\n"
             "[material wax]\nbase_color=1\nspecular=0\nsubsurface=1\nsubsurface_radius=0.03\n"
             "[object ball]\nshape=sphere\nmaterial=wax\n");
    RENDER("scene.ini", "--device", measured_device, "--threads", "1", "-o", "measured.exr", STATS);
    /* The longest of these walks have over a thousand steps. */
    cr_expect_lt(total_launches(), 200);
    EXPECT_WITHIN(0.03, image_mean("measured.exr", 0), 1, "a white ball in a %s", "furnace");
}

TEST_ON_DEVICES(traversal, a_bvh_larger_than_one_buffer_gives_the_same_bits) {
    put_text("scene.ini", "[render]\nwidth=24\nheight=24\nsamples=2\n[film]\nprecision=float\n"
                          "[camera]\nposition=0 0 3\n[world]\ncolor=0.5\n[light sun]\ntype=sun\n"
                          "[device]\npool=256\naccelerator=portable\n[material veil]\nalpha=0.7\n"
                          "[object knot]\nfile=" KNOT "\nmaterial=veil\n"
                          "[object twin]\nfile=" KNOT "\nrotate=0 90 0\ntranslate=0.5 0 0\n");
    RENDER("scene.ini", "--device", measured_device, "-o", "whole.exr", STATS);
    const double bvh_bytes = json_at(read_json("stats.json"), "scene.portable_bvh_bytes");
    const double geometry_bytes = json_at(read_json("stats.json"), "scene.geometry_bytes");
    cr_assert_lt(geometry_bytes, bvh_bytes / 2);
    char limit[64];
    (void)snprintf(limit, sizeof limit, "device.max_allocation=%.0f", fmax(geometry_bytes, bvh_bytes / 3));
    RENDER("scene.ini", "--device", measured_device, "-o", "split.exr", "--set", limit);
    cr_expect(same_bytes("whole.exr", "split.exr"));
}
