/* Motion blur against closed forms, and against the mean of still frames. */
#include "tests/render/on_devices.h"

#include <stdlib.h>

TestSuite(motion, .init = workspace_enter, .fini = workspace_leave);

enum {
    EDGE = 16,
    PIXELS = EDGE * EDGE,
    STILLS = 17
};

/* All moves from frame 1 to frame 17. */
#define FROM_ABOVE                                                                                 \
    "[render]\nwidth=16\nheight=16\n[animation]\ninterpolation=linear\nframes=17\nframe_rate=16\n" \
    "[camera]\ntype=orthographic\nposition=0 5 0\nlook_at=0 0 0\nview_height=4\n"                  \
    "[material glow]\nbase_color=0\nspecular=0\nemission=1\n[material clay]\nspecular=0\n"
#define FLOOR "[object floor]\nshape=quad\nscale=9\ntranslate=0 -0.5 0\nmaterial=clay\n"
#define SUN "[light sun]\ntype=sun\ndirection=1 -1 0.5\nirradiance=3\n"
#define BLURRED "--frames", "9", "--set", "camera.shutter=16"

static void add_red(const char *path, double weight, double *sums) {
    size_t count;
    float *red = read_channel(path, "R", &count);
    for (size_t i = 0; i < PIXELS; i++)
        sums[i] += weight * red[i];
    free(red);
}

/* The sum of the differences, as a share of the first image's sum. */
static double difference(const double *expected, const double *found) {
    double sum = 0, apart = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        sum += expected[i];
        apart += fabs(found[i] - expected[i]);
    }
    return apart / sum;
}

/* The blur must be far closer to the mean of the stills than the sharp frame is. */
static void expect_mean_of_stills(const char *name, const char *scene) {
    put_text("scene.ini", scene);
    RENDER("scene.ini", "--samples", "32", "--threads", "1", "--set", "film.filter=box", "-o", "{frame}.exr");
    double mean[PIXELS] = {0}, sharp[PIXELS] = {0}, blurred[PIXELS] = {0};
    for (int frame = 1; frame <= STILLS; frame++) {
        char path[32];
        snprintf(path, sizeof path, "%04d.exr", frame);
        add_red(path, (frame == 1 || frame == STILLS ? 0.5 : 1) / (STILLS - 1), mean);
    }
    add_red("0009.exr", 1, sharp);
    RENDER_SCENE(BLURRED, "--samples", "512");
    add_red("measured.exr", 1, blurred);
    const double apart = difference(mean, blurred), unblurred = difference(mean, sharp);
    cr_expect(apart < 0.025 && apart < unblurred / 5, "%s is %g from the mean, and the sharp frame %g", name,
              apart, unblurred);
}

TEST_EVERYWHERE(motion, a_bar_that_turns_keeps_its_area) {
    put_text("scene.ini", FROM_ABOVE "[object bar]\nshape=quad\nscale=3 1 1\nmaterial=glow\n"
                                     "[pose bar 1]\nrotate=0 0 0\n[pose bar 17]\nrotate=0 720 0\n");
    EXPECT_WITHIN(0.005, RENDER_SCENE(BLURRED, "--samples", "256"), 3.0 / 16, "%s", "the lit share");
}

TEST_EVERYWHERE(motion, objects_and_their_shadows_and_light_blur) {
    expect_mean_of_stills(
        "a turning box", FROM_ABOVE FLOOR SUN
        "[object box]\nshape=cube\nscale=2 1 0.6\nmaterial=clay\n[pose box 1]\nrotate=0 0 0\n"
        "translate=-1 0 0\n[pose box 17]\nrotate=30 120 0\ntranslate=1 0 0\n"
        "[object still]\nshape=cube\nscale=0.5\ntranslate=-1 0 1\n");
    expect_mean_of_stills(
        "a glowing box", FROM_ABOVE FLOOR
        "[object box]\nshape=cube\nscale=0.7\nmaterial=glow\nvisible=shadows bounces\n"
        "[pose box 1]\ntranslate=-1 0.2 0\nrotate=0 0 0\n[pose box 17]\ntranslate=1 0.2 0\nrotate=0 60 0\n");
}

TEST_EVERYWHERE(motion, voxels_and_smoke_blur) {
    put_text("a.nrrd",
             "NRRD0004\ntype: float\ndimension: 3\nsizes: 2 2 2\nencoding: text\n\n1 0 1 0 1 1 0 0\n");
    const char knot[] = SOURCE_FOLDER "/scenes/meshes/knot.ply";
    RENDER("voxelize", knot, "-o", "knot.svo", "--resolution", "32");
#define TUMBLING \
    "[pose a 1]\nrotate=0 0 0\ntranslate=-0.7 0.5 0\n[pose a 17]\nrotate=40 90 0\ntranslate=0.7 0.5 0\n"
    expect_mean_of_stills("a knot", FROM_ABOVE FLOOR SUN
                          "[object a]\nfile=knot.svo\nscale=2\nmaterial=clay\n" TUMBLING);
    expect_mean_of_stills("smoke", FROM_ABOVE
                          "[world]\ncolor=1\n[volume smoke]\ngrid=a.nrrd\nabsorption=3\n"
                          "[object a]\nshape=cube\nscale=2\nmaterial=none\ninterior=smoke\n" TUMBLING);
}

TEST_ON_DEVICES(motion, the_camera_blurs) {
    tested_device = measured_device;
    expect_mean_of_stills("a zoom", FROM_ABOVE "[object bar]\nshape=quad\nscale=3 1 1\nmaterial=glow\n"
                                               "[keyframe 1]\nview_height=3\n[keyframe 17]\nview_height=5\n");
    expect_mean_of_stills(
        "a flight", FROM_ABOVE
        "[object bar]\nshape=quad\nscale=2 1 1\nmaterial=glow\n"
        "[keyframe 1]\nposition=-1 5 1\nlook_at=-1 0 0\n[keyframe 17]\nposition=2 5 1\nlook_at=1 0 0\n");
}

/* In one second its triangle changes shape, its lamp flies by, and its sun turns. `shown` lists nodes. */
static void put_model(const char *shown) {
    const float data[] = {-1,    0.5f, -1, -1,   0.5f,   1,    0, 0.5f, 0,  /* Positions. */
                          2,     0,    1,  1,    0.4f,   0,    1, 0,    -1, /* What the target adds. */
                          0,     1,                                         /* Times and weights. */
                          -1.5f, 1.3f, 0,  1.5f, 1.3f,   0.5f,              /* The lamp's way. */
                          -0.6f, 0,    0,  0.8f, -0.96f, 0,    0, 0.28f};
    put_bytes("a.bin", data, sizeof data);
    char text[2048];
    snprintf(
        text, sizeof text,
        "{'asset':{'version':'2.0'},'buffers':[{'uri':'a.bin','byteLength':136}],"
        "'bufferViews':[{'buffer':0,'byteLength':136}],'accessors':["
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':3,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':72,'componentType':5126,'count':2,'type':'SCALAR'},"
        "{'bufferView':0,'byteOffset':80,'componentType':5126,'count':2,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':104,'componentType':5126,'count':2,'type':'VEC4'}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':1}]}]}],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point'},{'type':'directional'}]}},"
        "'nodes':[{'mesh':0},{'extensions':{'KHR_lights_punctual':{'light':0}}},"
        "{'extensions':{'KHR_lights_punctual':{'light':1}}}],'scenes':[{'nodes':[%s]}],"
        "'animations':[{'samplers':[{'input':2,'output':2},{'input':2,'output':3},{'input':2,'output':4}],"
        "'channels':[{'sampler':0,'target':{'node':0,'path':'weights'}},"
        "{'sampler':1,'target':{'node':1,'path':'translation'}},"
        "{'sampler':2,'target':{'node':2,'path':'rotation'}}]}]}",
        shown);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    put_text("a.gltf", text);
}

#define MODEL "[animation]\nplay=true\n[object a]\nfile=a.gltf\nlights=true\n"

TEST_EVERYWHERE(motion, a_model_deforms_and_its_lights_move) {
    put_model("0");
    expect_mean_of_stills("a glowing triangle", FROM_ABOVE FLOOR MODEL "material=glow\n");
    put_model("0,1");
    expect_mean_of_stills("a lamp", FROM_ABOVE FLOOR MODEL "material=clay\n");
    put_model("0,2");
    expect_mean_of_stills("a sun", FROM_ABOVE FLOOR MODEL "material=clay\n");
}

/* The first vertex moves by (2, 0, 1) in 16 frames, the second by (1, 0.4, 0) and the third by (1, 0, -1). */
TEST_ON_DEVICES(motion, labels_stay_sharp_and_flow_follows_vertices) {
    tested_device = measured_device;
    put_model("0");
    put_text("scene.ini", FROM_ABOVE MODEL "material=glow\n[film]\npasses=position flow\n");
    RENDER_SCENE("--frames", "1", "--set", "camera.shutter=8", "--samples", "1");
    size_t count, hits = 0;
    float *x = read_channel("measured.exr", "position.X", &count),
          *z = read_channel("measured.exr", "position.Z", &count);
    float *across = read_channel("measured.exr", "flow.X", &count),
          *down = read_channel("measured.exr", "flow.Y", &count);
    for (size_t i = 0; i < count; i++) {
        const double third = x[i] + 1, first = (1 - third - z[i]) / 2;
        hits += x[i] != 0;
        cr_expect(x[i] == 0 || hypot(across[i] - (1 + first) / 4, down[i] - (first - third) / 4) < 1e-3,
                  "pixel %zu", i);
    }
    cr_expect(hits >= 12 && hits <= 20, "%zu pixels", hits);
    free(x);
    free(z);
    free(across);
    free(down);
}

Test(motion, a_shutter_changes_nothing_in_a_still_scene) {
    put_text("scene.ini", FROM_ABOVE FLOOR SUN
             "[object box]\nshape=cube\n[pose box 1]\nscale=1\n[pose box 17]\nscale=1\n");
    RENDER("scene.ini", "--frames", "9", "--samples", "4", "-o", "sharp.exr");
    RENDER("scene.ini", BLURRED, "--samples", "4", "-o", "open.exr");
    cr_expect(same_bytes("sharp.exr", "open.exr"));
}

/* The devices keep what they can from frame to frame, whatever starts or stops moving. */
TEST_EVERYWHERE(motion, a_frame_has_the_same_bits_alone_and_among_others) {
    put_model("0,1");
    put_text("scene.ini", FROM_ABOVE FLOOR MODEL "[object box]\nshape=sphere\n[pose box 14]\ntranslate=0\n"
                                                 "[pose box 15]\ntranslate=1 0 0\n");
#define OPEN                                                                                        \
    "scene.ini", "--device", tested_device, "--set", tested_accelerator, "--samples", "4", "--set", \
        "camera.shutter=1", "--set", "animation.frames=19"
    RENDER(OPEN, "--frames", "13-19", "-o", "{frame}.exr");
    const char *const frames[][2] = {{"15", "0015.exr"}, {"16", "0016.exr"}, {"19", "0019.exr"}};
    for (size_t i = 0; i < 3; i++) {
        RENDER(OPEN, "--frames", frames[i][0], "--threads", "1", "-o", "alone.exr");
        cr_expect(same_bytes("alone.exr", frames[i][1]), "frame %s", frames[i][0]);
    }
}
