/* One more object, or adaptive sampling, changes the cost and the noise of a render by a little, and its
 * light not at all. */
#include "tests/render/on_devices.h"

TestSuite(cliffs, .init = workspace_enter, .fini = workspace_leave);

#define WHITE_FLOOR "[material white]\nbase_color=1\nspecular=0\n[object floor]\nshape=quad\nmaterial=white\n"
#define SEES_THE_ORIGIN "[camera]\nposition=0.1 0.1 0\nlook_at=0 0 0\nfov=0.1\n"

/* Balls on a ring above the origin, each with a material of its own, and every other one mirrored. One of
 * radiance L and radius r at a distance d gives a white floor L (r / d)^2 times the cosine. */
static double write_ring(int count, double radius) {
    FILE *text = start_scene();
    fputs(SEES_THE_ORIGIN WHITE_FLOOR "scale=0.01\n", text);
    double sum = 0;
    for (int i = 0; i < count; i++) {
        const double turn = 2 * M_PI * i / count, radiance = 1 + i % 7;
        fprintf(text, "[material m%d]\nbase_color=0\nspecular=0\nemission=%g\n", i, radiance);
        fprintf(text,
                "[object o%d]\nshape=sphere\nmaterial=m%d\nscale=%g\nrotate=%d 0 %d\ntranslate=%.9g 4 %.9g\n",
                i, i, i % 2 ? 2 * radius : -2 * radius, 40 * i, 7 * i, 3 * cos(turn), 3 * sin(turn));
        sum += radiance * radius * radius / 25 * 0.8;
    }
    fclose(text);
    return sum;
}

TEST_EVERYWHERE(cliffs, glowing_instances_give_their_light) {
    const double near = write_ring(5, 1.5);
    EXPECT_WITHIN(0.01, RENDER_SCENE("--size", "16x16", "--samples", "128"), near, "%d large balls", 5);
    const double far = write_ring(600, 0.01);
    EXPECT_WITHIN(0.015, RENDER_SCENE("--size", "16x16", "--samples", "256"), far, "%d small balls", 600);
}

/* Inside a black box that glows with 1, a ball that glows with 1 changes nothing, however it is stretched. */
TEST_EVERYWHERE(cliffs, stretched_glowing_instances_hide_as_much_as_they_give) {
    put_text("scene.ini", SEES_THE_ORIGIN WHITE_FLOOR
             "scale=0.01\n[material glow]\nbase_color=0\nspecular=0\nemission=1\n"
             "[object around]\nshape=sphere\nmaterial=glow\nscale=9 12 20\n"
             "[object a]\nshape=sphere\nmaterial=glow\nscale=3 0.1 -1\nrotate=20 30 10\ntranslate=0 1 0\n"
             "[object b]\nshape=sphere\nmaterial=glow\nscale=0.2 4 1\nrotate=10 0 5\ntranslate=-1 0 0.5\n");
    EXPECT_WITHIN(0.01, RENDER_SCENE("--size", "16x16", "--samples", "128"), 1, "%s", "an even radiance");
}

static double scene_bytes(int count) {
    write_ring(count, 0.001);
    RENDER_SCENE("--size", "1x1", "--samples", "1", "--stats", "stats.json");
    return json_at(read_json("stats.json"), "peak_resident_bytes");
}

/* A copy of the ball's emitters would take over a megabyte. */
Test(cliffs, a_glowing_instance_takes_little_memory) {
    cr_expect_lt((scene_bytes(1010) - scene_bytes(10)) / 1000, 100e3);
}

static double caustic_noise(int specks) {
    FILE *text = start_scene();
    fputs("[camera]\nposition=0 1.2 2.5\nlook_at=0.4 0 0\nfov=25\n" WHITE_FLOOR "scale=6\n"
          "[light lamp]\ntype=sphere\nradius=0.3\nposition=-2 3 0\nradiance=50\n[material "
          "chrome]\nmetallic=1\nroughness=0\n"
          "[material glass]\ntransmission=1\nroughness=0\nbase_color=1\n",
          text);
    for (int i = 0; i < specks; i++)
        fprintf(text, "[object s%d]\nshape=cube\nscale=0.001\nmaterial=chrome\ntranslate=%g -1 0\n", i,
                0.002 * i);
    fputs("[object ball]\nshape=sphere\nscale=0.5\ntranslate=0 0.4 0\nmaterial=glass\n", text);
    fclose(text);
    RENDER_SCENE("--size", "32x32", "--samples", "32", "--seed", "1", "-o", "other.exr");
    RENDER_SCENE("--size", "32x32", "--samples", "32", "--seed", "2");
    return json_at(parse_json(RENDER("diff", "measured.exr", "other.exr", "--json")->out), "relative_mse");
}

TEST_EVERYWHERE(cliffs, many_polished_specks_leave_a_caustic_as_clean) {
    cr_expect_lt(caustic_noise(500), 1.3 * caustic_noise(0));
}

/* A mirror adds the sun's image, and so doubles its light on the floor. A tile's first 32 samples meet that
 * image less than once on average. */
TEST_EVERYWHERE(cliffs, adaptive_sampling_waits_for_a_caustic) {
    put_text("scene.ini", SEES_THE_ORIGIN WHITE_FLOOR
             "scale=0.01\n[light sun]\ntype=sun\ndirection=-1 -1 0\nangle=0.5\n"
             "[material mirror]\nbase_color=1\nmetallic=1\nroughness=0\n"
             "[object mirror]\nshape=quad\nmaterial=mirror\nrotate=0 0 90\ntranslate=-1 1 0\n");
    const double plain = RENDER_SCENE("--size", "96x32", "--samples", "256");
    EXPECT_WITHIN(0.25, plain, 2 * M_SQRT1_2 / M_PI, "%s", "without adaptive sampling");
    EXPECT_WITHIN(0.01,
                  RENDER_SCENE("--size", "96x32", "--samples", "256", "--set", "render.noise_threshold=0.05"),
                  plain, "%s", "with it");
}
