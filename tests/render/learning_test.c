/* Learned sampling lessens noise where it is used, keeps the mean, and gives the same bits however a render
 * is cut up. */
#include "tests/render/measure.h"

#include <string.h>

TestSuite(learning, .init = workspace_enter, .fini = workspace_leave);

#define WALL(name, scale, at) \
    "[object " name "]\nshape=cube\nmaterial=wall\nscale=" scale "\ntranslate=" at "\n"

/* It is 4 wide and 2 high, and has a slit under its ceiling. */
static const char room[] =
    "[render]\nwidth=64\nheight=64\nsamples=20\n[film]\nprecision=float\nfilter=box\n"
    "[camera]\nposition=1.5 1 1.8\nlook_at=-0.5 0.6 -1\nfov=70\n"
    "[material wall]\nbase_color=0.7\nspecular=0\n[material tiles]\nbase_color=0.6 0.4 0.3\nroughness=0.6\n"
    "[object floor]\nshape=cube\nmaterial=tiles\nscale=4.4 0.2 4.4\ntranslate=0 -0.1 0\n" WALL(
        "ceiling", "4.4 0.2 4.4", "0 2.1 0") WALL("right", "0.2 2.2 4.3", "2.1 1 0")
        WALL("back", "4.3 2.1 0.2", "0 1 -2.1") WALL("front", "4.3 2.1 0.2", "0 1 2.1")
            WALL("sill", "0.2 1.7 4.3", "-2.1 0.8 0") WALL("pier", "0.21 2.2 3", "-2.1 1 0.7")
                WALL("table", "1 0.7 1", "0.3 0.3 -0.8");

/* The camera does not see it, since the noise of the slit's edges has nothing to do with how light is
 * sampled. */
static const char daylight[] = "[world]\ncolor=30\nhidden=true\n";

/* One light of each class, and things that paths pass or bounce off between two cells. */
static const char everything[] =
    "[world]\ncolor=5\n[light sun]\ntype=sun\ndirection=1 -0.6 0.2\nirradiance=3\nangle=5\n"
    "[light bulb]\ntype=point\nposition=0.3 0.3 -1.7\nradius=0.1\nintensity=0.5\n"
    "[material glow]\nemission=3\n[object glow]\nshape=cube\nmaterial=glow\nscale=0.2\ntranslate=-1.5 0.2 1\n"
    "[material pane]\ntransmission=1\nroughness=0\nthin=true\n"
    "[object pane]\nshape=quad\nmaterial=pane\nrotate=0 0 90\nscale=1.5\ntranslate=-1 0.8 -1\n"
    "[material veil]\nalpha=0.5\n[object veil]\nshape=quad\nmaterial=veil\ntranslate=0 1.4 0\n";

static void write_room(const char *lights) {
    put_text("room.ini", room);
    put_text("lights.ini", lights);
}

#define ROOM "room.ini", "lights.ini", "--device", measured_device
#define LEARNED ROOM, "--set", "render.learn=true"

/* At this size, a second generation of tables serves from sample 16 on. */
TEST_ON_DEVICES(learning, the_bits_do_not_depend_on_how_a_render_is_cut_up) {
    write_room(everything);
    RENDER(LEARNED, "-o", "whole.exr", "--threads", "1");
    RENDER(LEARNED, "-o", "again.exr", "--threads", "3", "--set", "device.pool=700", "--set",
           "device.sort=true", "--set", "device.max_allocation=2M");
    cr_expect(same_pixels("whole.exr", "again.exr"), "other threads and pool");
    if (strcmp(measured_device, "cpu") != 0)
        return; /* The rest is the work of the host and the SDK. */

    RENDER(LEARNED, "-o", "again.exr", "--samples", "13", "--checkpoint", "kept");
    RENDER(LEARNED, "-o", "again.exr", "--checkpoint", "kept");
    cr_expect(same_pixels("whole.exr", "again.exr"), "extended from 13 samples");

    const char *const shards[][2] = {{"1/3", "1.part"}, {"2/3", "2.part"}, {"3/3", "3.part"}};
    for (int i = 0; i < 3; i++)
        RENDER(LEARNED, "--shard", shards[i][0], "-o", shards[i][1]);
    RENDER("merge", "1.part", "2.part", "3.part", "-o", "again.exr");
    cr_expect(same_pixels("whole.exr", "again.exr"), "in three shards");

    RENDER(LEARNED, "-o", "crop.exr", "--set", "film.crop=37 33 20 21");
    image whole = read_image("whole.exr"), crop = read_image("crop.exr");
    const size_t bytes = whole.channels * sizeof(float);
    for (size_t y = 0; y < 21; y++)
        cr_expect(!memcmp((char *)whole.pixels + ((33 + y) * 64 + 37) * bytes,
                          (char *)crop.pixels + y * 20 * bytes, 20 * bytes),
                  "row %zu of a crop", y);
    image_free(&whole);
    image_free(&crop);
}

/* Split paths send more shadow rays than there are paths, and every launch must cover them all. */
static void expect_all_shadow_rays(const char *addition) {
    write_room(daylight);
    put_text("addition.ini", addition);
    RENDER(LEARNED, "addition.ini", "-o", "large.exr");
    RENDER(LEARNED, "addition.ini", "-o", "small.exr", "--set", "device.pool=700");
    cr_expect(same_pixels("large.exr", "small.exr"));
}

TEST_ON_DEVICES(learning, a_room_keeps_its_light_behind_a_single_sided_wall) {
    expect_all_shadow_rays("[material side]\nsingle_sided=true\n[object screen]\nshape=quad\nmaterial=side\n"
                           "scale=0.6\nrotate=-90 0 0\ntranslate=1.4 1 1.65\n");
    const double behind_wall = image_mean("large.exr", 0);
    RENDER(LEARNED, "addition.ini", "-o", "plain.exr", "--set", "render.learn=false", "--samples", "64");
    EXPECT_WITHIN(0.05, behind_wall, image_mean("plain.exr", 0), "%s", "the room");
}

TEST_ON_DEVICES(learning, splats_shade_every_branch_of_a_path) {
    const struct {
        float centre[3], deviations[3];
        uint8_t color[4], rotation[4];
    } curtain = {{0, 0, 0}, {0.01f, 9, 9}, {0, 0, 0, 230}, {255, 128, 128, 128}};
    put_bytes("curtain.splat", &curtain, sizeof curtain);
    expect_all_shadow_rays("[object curtain]\nfile=curtain.splat\ntranslate=-2.5 1 0\n");
}

typedef struct estimate {
    double mean, variance; /* Of a pixel's red. */
    double rays, pixels;
} estimate;

static estimate from_two_seeds(const char *setting) {
    float *seeds[2];
    size_t count = 0;
    for (int i = 0; i < 2; i++) {
        RENDER(ROOM, "--set", setting, "--size", "96x64", "--samples", "24", "--seed", i ? "2" : "1", "-o",
               "a.exr", "--stats", "stats.json");
        seeds[i] = read_channel("a.exr", "R", &count);
    }
    estimate found = {.pixels = (double)count};
    for (size_t i = 0; i < count; i++) {
        found.mean += (seeds[0][i] + seeds[1][i]) / 2 / found.pixels;
        found.variance += pow(seeds[0][i] - seeds[1][i], 2) / 2 / found.pixels;
    }
    const cJSON *stage;
    cJSON_ArrayForEach(stage, cJSON_GetObjectItem(read_json("stats.json"), "stages")) {
        if (strstr(cJSON_GetStringValue(cJSON_GetObjectItem(stage, "name")), "_intersect"))
            found.rays += json_at(stage, "items");
    }
    free(seeds[0]);
    free(seeds[1]);
    return found;
}

static void expect_same_mean(estimate plain, estimate learned) {
    const double error = sqrt((plain.variance + learned.variance) / (2 * plain.pixels));
    cr_expect_lt(error, 0.02 * plain.mean, "too noisy to tell");
    cr_expect_lt(fabs(learned.mean - plain.mean), 4 * error, "%g in place of %g", learned.mean, plain.mean);
}

Test(learning, it_finds_a_slit_and_keeps_the_mean) {
    write_room(daylight);
    const estimate plain = from_two_seeds("render.learn=false"),
                   learned = from_two_seeds("render.learn=auto");
    expect_same_mean(plain, learned);
    cr_expect_lt(learned.variance * learned.rays, plain.variance * plain.rays / 1.5);
}

Test(learning, it_keeps_the_mean_under_every_class_of_light) {
    write_room(everything);
    expect_same_mean(from_two_seeds("render.learn=false"), from_two_seeds("render.learn=true"));
}

/* Inside a box that emits 1 and reflects a half, radiance is 2. */
TEST_ON_DEVICES(learning, it_keeps_the_light_of_a_furnace) {
    EXPECT_WITHIN(
        0.005,
        mean_radiance("[render]\nlearn=true\nsamples=512\n[camera]\nposition=0 0 0.1\nlook_at=0 0 -1\n"
                      "[material m]\nbase_color=0.5\nspecular=0\nemission=1\n"
                      "[object o]\nshape=cube\nmaterial=m\nscale=1 2 3\n"),
        2, "%s", "the furnace");
}

Test(learning, auto_leaves_an_open_scene_as_it_is) {
    put_text("open.ini",
             "[render]\nwidth=64\nheight=64\nsamples=8\n[camera]\nposition=0 2 4\n[world]\ncolor=1\n"
             "[object floor]\nshape=quad\nscale=9\n[object ball]\nshape=sphere\n");
    RENDER("open.ini", "-o", "auto.exr", "--stats", "stats.json");
    cr_expect_eq(json_at(read_json("stats.json"), "learning.used"), 0);
    RENDER("open.ini", "-o", "plain.exr", "--set", "render.learn=false");
    cr_expect(same_pixels("auto.exr", "plain.exr"));
}

/* Many faint emitters beside a bright sky cost much to sample, and bring next to nothing. */
Test(learning, in_the_open_it_spares_the_samples_of_faint_lights) {
    put_text("room.ini", "[film]\nprecision=float\n[camera]\nposition=0 3 2\n[world]\ncolor=1\n"
                         "[object floor]\nshape=quad\nscale=19\n[object box]\nshape=cube\n");
    put_text("lights.ini", "[material glow]\nemission=0.05\n"
                           "[object glow]\nshape=sphere\nmaterial=glow\nscale=0.3\ntranslate=1 0.5 0\n");
    const estimate plain = from_two_seeds("render.learn=false"),
                   learned = from_two_seeds("render.learn=auto");
    expect_same_mean(plain, learned);
    cr_expect_lt(learned.rays, 0.8 * plain.rays);
    cr_expect_lt(learned.variance, 1.15 * plain.variance);
}
