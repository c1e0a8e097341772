/* Labels and lenses against geometry, and against the formulas of OpenCV's manual. */
#include "host/film/cryptomatte.h"
#include "tests/render/measure.h"

#include <stdlib.h>

TestSuite(labels, .init = workspace_enter, .fini = workspace_leave);

enum {
    EDGE = 16,
    PIXELS = EDGE * EDGE
};

typedef struct channel {
    float at[PIXELS];
} channel;

static channel measured(const char *name) {
    size_t count;
    float *values = read_channel("measured.exr", name, &count);
    cr_assert_eq(count, PIXELS);
    channel copy;
    memcpy(copy.at, values, sizeof copy.at);
    free(values);
    return copy;
}

#define FROM_ABOVE "[camera]\ntype=orthographic\nposition=0 5 0\nlook_at=0 0 0\nview_height=4\n"

TEST_ON_DEVICES(labels, a_card_has_its_place_its_coordinates_and_its_ids) {
    mean_radiance(FROM_ABOVE
                  "[film]\npasses=position surface_normal uv part_id material_id class_id\n"
                  "[material a]\n[material b]\n[object away]\nshape=cube\nmaterial=a\ntranslate=9 0 0\n"
                  "[object card]\nshape=quad\nscale=2\ntranslate=0 -1 0\nmaterial=b\nclass_id=70001\n");
    const char *const names[] = {"position.X", "position.Y", "position.Z",    "surface_normal.Y", "uv.U",
                                 "uv.V",       "part_id.X",  "material_id.X", "class_id.X"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const channel found = measured(names[i]);
        double worst = 0;
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            const int row = pixel / EDGE;
            const double x = (pixel % EDGE + 0.5) / 4 - 2, z = (row + 0.5) / 4 - 2;
            const double expected[] = {x, -1, z, 1, (1 + x) / 2, (1 - z) / 2, 2, 2, 70001};
            worst = fmax(worst, fabs(found.at[pixel] - (fabs(x) < 1 && fabs(z) < 1 ? expected[i] : 0)));
        }
        cr_expect_lt(worst, 1e-4, "%s is off by %g", names[i], worst);
    }
}

/* In pixels, for a point in OpenCV's axes. */
static void project(bool fisheye, const double point[3], double *at) {
    const double x = point[0] / point[2], y = point[1] / point[2], r2 = x * x + y * y;
    const double angle = atan(sqrt(r2)), a2 = angle * angle;
    const double factor = fisheye
                              ? angle * (1 + a2 * (-0.1 + a2 * (0.05 + a2 * (0.01 + a2 * 0.02)))) / sqrt(r2)
                              : (1 + r2 * (-0.1 + r2 * (0.05 + r2 * 0.01))) / (1 + r2 * 0.02);
    const double p1 = fisheye ? 0 : 0.01, p2 = fisheye ? 0 : -0.02;
    at[0] = 11 * (x * factor + 2 * p1 * x * y + p2 * (r2 + 2 * x * x)) + 7.2;
    at[1] = 12 * (y * factor + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y) + 8.4;
}

/* The room turns a quarter about the view axis and comes nearer, while the camera steps to the right. */
TEST_ON_DEVICES(labels, both_lenses_and_their_flow_follow_opencv) {
    for (int fisheye = 0; fisheye < 2; fisheye++) {
        mean_radiance(
            "[render]\nsamples=1\n[film]\npasses=position flow\n[animation]\nframes=1\n"
            "[camera]\nposition=0 0 0\nlook_at=0 0 -1\nfx=11\nfy=12\ncx=7.2\ncy=8.4\n"
            "k1=-0.1\nk2=0.05\nk3=0.01\nk4=0.02\n%s\n[world]\ncolor=1\n[object room]\nshape=cube\nscale=10\n"
            "[keyframe 1]\nposition=0 0 0\nlook_at=0 0 -1\n[keyframe 2]\nposition=0.3 0 0\nlook_at=0.3 0 -1\n"
            "[pose room 1]\nrotate=0\ntranslate=0\n[pose room 2]\nrotate=0 0 90\ntranslate=0 0 0.2\n",
            fisheye ? "type=fisheye" : "p1=0.01\np2=-0.02");
        const channel x = measured("position.X"), y = measured("position.Y"), z = measured("position.Z");
        const channel across = measured("flow.X"), down = measured("flow.Y");
        double worst = 0;
        for (int i = 0; i < PIXELS; i++) {
            double now[2], next[2];
            const int row = i / EDGE;
            project(fisheye, (const double[]){x.at[i], -y.at[i], -z.at[i]}, now);
            project(fisheye, (const double[]){-y.at[i] - 0.3, -x.at[i], -z.at[i] - 0.2}, next);
            const double miss = hypot(now[0] - i % EDGE - 0.5, now[1] - row - 0.5) +
                                hypot(next[0] - now[0] - across.at[i], next[1] - now[1] - down.at[i]);
            worst = miss <= worst ? worst : miss;
        }
        cr_expect_lt(worst, 1e-3, "lens %d is off by %g pixels", fisheye, worst);
    }
}

/* The circle of a whole turn has a radius of 4 pixels. */
TEST_ON_DEVICES(labels, a_fisheye_is_black_outside_its_circle) {
    EXPECT_WITHIN(0.01, mean_radiance("[camera]\ntype=fisheye\nfx=%.9g\n[world]\ncolor=1\n", 4 / M_PI),
                  M_PI * 16 / PIXELS, "%s", "the lit share");
}

Test(labels, a_lens_comes_back_from_the_cameras_that_were_written) {
    const char *const lenses[] = {"k1=-0.1\nk2=0.05\np1=0.01\np2=-0.02", "k3=0.1\nk4=0.2\nk5=0.1\nk6=0.3",
                                  "type=fisheye\nk1=0.1\nk4=0.01"};
    put_text("world.ini",
             "[render]\nwidth=16\nheight=16\nsamples=1\n[film]\npasses=position\n[world]\ncolor=1\n"
             "[object room]\nshape=cube\nscale=10\n");
    put_text("read.ini", "[camera]\nposes=t.json\n");
    for (size_t i = 0; i < COUNT_OF(lenses); i++) {
        char text[200];
        snprintf(text, sizeof text, "[camera]\nposition=0 0 1\nlook_at=0 0 0\nfx=11\nfy=12\ncx=7\n%s\n",
                 lenses[i]);
        put_text("lens.ini", text);
        RENDER("world.ini", "lens.ini", "--cameras", "t.json", "-o", "first.exr");
        RENDER("world.ini", "read.ini", "--strict", "-o", "second.exr");
        cr_expect(same_bytes("first.exr", "second.exr"), "%s", lenses[i]);
    }
}

/* Each pixel of column 8 is a quarter `left` and half `right`, and both have the same material. */
#define STRIPS                                                                               \
    FROM_ABOVE "[film]\npasses=cryptomatte part_id\n[material paint]\n"                      \
               "[object left]\nshape=quad\nscale=8\ntranslate=-3.9375 0 0\nmaterial=paint\n" \
               "[object right]\nshape=quad\nscale=8\ntranslate=4.125 0 0\nmaterial=paint\n"

TEST_ON_DEVICES(labels, cryptomatte_ranks_what_covers_a_pixel) {
    mean_radiance(STRIPS);
    const struct {
        const char *channel;
        float value;
    } expected[] = {{"CryptoObject00.r", cryptomatte_id("right")},
                    {"CryptoObject00.g", 0.5f},
                    {"CryptoObject00.b", cryptomatte_id("left")},
                    {"CryptoObject00.a", 0.25f},
                    {"CryptoObject01.r", 0},
                    {"CryptoObject02.a", 0},
                    {"CryptoMaterial00.r", cryptomatte_id("paint")},
                    {"CryptoMaterial00.g", 0.75f}};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        cr_expect_eq(measured(expected[i].channel).at[5 * EDGE + 8], expected[i].value, "%s",
                     expected[i].channel);
}

Test(labels, parts_and_checkpoints_keep_labels_and_their_names) {
    put_text("a.ini", "[render]\nwidth=40\nheight=8\nsamples=8\n" STRIPS);
    RENDER("a.ini", "-o", "whole.exr");
    RENDER("a.ini", "--shard", "1/2", "-o", "1.part");
    RENDER("a.ini", "--shard", "2/2", "-o", "2.part");
    RENDER("merge", "1.part", "2.part", "-o", "merged.exr");
    RENDER("a.ini", "--samples", "3", "--checkpoint", "c", "-o", "early.exr");
    RENDER("a.ini", "--checkpoint", "c", "-o", "resumed.exr");
    cr_expect(same_bytes("whole.exr", "merged.exr") && same_bytes("whole.exr", "resumed.exr"));
}
