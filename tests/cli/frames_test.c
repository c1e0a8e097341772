/* Many images from one command: an animation's frames, with their cameras, and batches of models. */
#include "tests/support/program.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

static void set_up(void) {
    workspace_enter();
    put_text("small.ini", "[render]\nwidth = 24\nheight = 16\nsamples = 2\n");
    put_text("spin.ini", "[animation]\nturntable = 5\n[world]\ncolor = 1\n[object a]\nshape = cube\n");
}

TestSuite(frames, .init = set_up, .fini = workspace_leave);

#define SPIN "spin.ini", "small.ini"

Test(frames, those_that_are_done_are_skipped_and_stale_ones_are_not) {
    RENDER(SPIN, "--frames", "2-3", "-o", "f/{frame}.png", "-o", "f/{frame}.exr", "-o", "f/{frame}.jpg");
    cr_assert(file_exists("f/0003.png") && !file_exists("f/0001.png") && !file_exists("f/0004.png"));
    cr_assert(remove("f/0003.jpg") == 0);
    EXPECT(RUN(SPIN, "-o", "f/{frame}.png", "-o", "f/{frame}.exr", "-o", "f/{frame}.jpg"), 0,
           "Skipped 1 finished", "f/0003.jpg");
    cr_assert(!same_pixels("f/0001.exr", "f/0002.exr"));
    cr_assert(!strstr(RENDER(SPIN, "-o", "f/{frame}.png", "--samples", "3")->err, "Skipped"));
    cr_assert(!strstr(RENDER(SPIN, "-o", "f/{frame}.exr", "--set", "world.color=2")->err, "Skipped"));
    EXPECT(RUN(SPIN, "-o", "f/{frame}.exr", "--skip-existing"), 0, "Skipped 5");
    EXPECT(RUN(SPIN, "--frames", "4-6"), 2, "it has 5 frames");
    EXPECT(RUN(SPIN, "--frames", "3-2"), 2, "not a frame or a range");
    EXPECT(RUN(SPIN, "-o", "{frme}.png"), 2, "unknown field {frme}");
}

Test(frames, each_is_the_same_however_they_are_shared_out) {
    RENDER(SPIN, "-o", "all.exr", "--stats", "s.json");
    cr_assert(json_at(read_json("s.json"), "images") == 5 &&
              json_at(read_json("s.json"), "scene.bvh_builds") == 1);
    RENDER(SPIN, "-o", "some.exr", "--shard", "2/2");
    cr_assert(same_bytes("all_0002.exr", "some_0002.exr") && same_bytes("all_0004.exr", "some_0004.exr"));
    cr_assert(!file_exists("some_0001.exr") && !file_exists("some_0005.exr"));
    RENDER(SPIN, "--frames", "3", "--shard", "1/2", "-o", "1.part");
    RENDER(SPIN, "--frames", "3", "--shard", "2/2", "-o", "2.part");
    RENDER("merge", "1.part", "2.part", "-o", "merged.exr");
    cr_assert(same_bytes("all_0003.exr", "merged.exr"));
}

enum {
    WIDTH = 64,
    HEIGHT = 48
};

typedef struct view {
    double fx, fy, cx, cy, to_world[3][4], to_opencv[3][4], k[3][3];
    float *depth;
} view;

static double frame_number(const cJSON *root, int frame, const char *key, int row, int column) {
    char path[64];
    snprintf(path, sizeof path, row < 0 ? "frames.%d.%s" : "frames.%d.%s.%d.%d", frame, key, row, column);
    return json_at(root, path);
}

static view read_view(int frame, const char *path) {
    const cJSON *root = read_json("set/transforms.json");
    size_t count;
    view found = {.fx = frame_number(root, frame, "fl_x", -1, 0),
                  .fy = frame_number(root, frame, "fl_y", -1, 0),
                  .cx = frame_number(root, frame, "cx", -1, 0),
                  .cy = frame_number(root, frame, "cy", -1, 0),
                  .depth = read_channel(path, "depth.Z", &count)};
    for (int i = 0; i < 12; i++) {
        found.to_world[i / 4][i % 4] = frame_number(root, frame, "transform_matrix", i / 4, i % 4);
        found.to_opencv[i / 4][i % 4] = frame_number(root, frame, "world_to_camera_opencv", i / 4, i % 4);
        found.k[i / 4][i % 3] = frame_number(root, frame, "K_opencv", i / 4, i % 3);
    }
    return found;
}

/* Lifts a pixel by the NeRF convention and projects it by OpenCV's; gives its column, row and depth there. */
static void carry(const view *from, const view *to, const double pixel[3], double result[3]) {
    const double own[4] = {(pixel[0] + 0.5 - from->cx) / from->fx * pixel[2],
                           -(pixel[1] + 0.5 - from->cy) / from->fy * pixel[2], -pixel[2], 1};
    double world[4] = {[3] = 1}, seen[3] = {0};
    for (int i = 0; i < 12; i++)
        world[i / 4] += from->to_world[i / 4][i % 4] * own[i % 4];
    for (int i = 0; i < 12; i++)
        seen[i / 4] += to->to_opencv[i / 4][i % 4] * world[i % 4];
    result[0] = to->k[0][0] * seen[0] / seen[2] + to->k[0][2];
    result[1] = to->k[1][1] * seen[1] / seen[2] + to->k[1][2];
    result[2] = seen[2];
}

/* On a plane, the inverse of depth is linear in the image. */
static double depth_between_pixels(const view *image_view, double x, double y) {
    const float *corner = image_view->depth + (int)y * WIDTH + (int)x;
    const double u = x - floor(x), v = y - floor(y);
    return 1 / ((1 - v) * ((1 - u) / corner[0] + u / corner[1]) +
                v * ((1 - u) / corner[WIDTH] + u / corner[WIDTH + 1]));
}

Test(frames, matrices_and_depth_carry_a_point_to_its_place_in_the_next) {
    put_text("set.ini",
             "[render]\nwidth = 64\nheight = 48\nsamples = 1\n[film]\npasses = depth\n[world]\ncolor = 1\n"
             "[animation]\nturntable = 12\n[camera]\nposition = 5001 3 2\nlook_at = 5000 0 0\nfx = 70\nfy = "
             "60\ncx = 30\ncy = 27\n"
             "[object floor]\nshape = quad\nscale = 40\nrotate = 10 0 5\ntranslate = 5000 0 0\n");
    RENDER("set.ini", "--frames", "1-2", "-o", "set/images/{frame}.exr", "--cameras", "set/transforms.json");
    char *text = read_text("set/transforms.json");
    cr_assert(strstr(text, "\"file_path\": \"images/0002.exr\""));
    free(text);
    const view first = read_view(0, "set/images/0001.exr"), second = read_view(1, "set/images/0002.exr");
    int carried = 0;
    double farthest_move = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const int row = i / WIDTH;
        const double start[3] = {i % WIDTH, row, first.depth[i]};
        double there[3], back[3];
        carry(&first, &second, start, there);
        if (!(there[0] >= 0 && there[0] < WIDTH - 1 && there[1] >= 0 && there[1] < HEIGHT - 1))
            continue;
        there[2] = depth_between_pixels(&second, there[0], there[1]);
        carry(&second, &first, there, back);
        cr_assert(hypot(back[0] - start[0], back[1] - start[1]) < 0.01, "pixel %d comes back at %g, %g", i,
                  back[0], back[1]);
        farthest_move = fmax(farthest_move, hypot(there[0] - start[0], there[1] - start[1]));
        carried++;
    }
    cr_assert(carried > WIDTH * HEIGHT / 2 && farthest_move > 5);
    free(first.depth);
    free(second.depth);
}

#define BATCH "a.obj", "bad.obj", "notes.pdf", "small.ini", "c.obj", "-o", "thumbs/{name}.png"

Test(frames, a_batch_goes_on_past_bad_files_and_lists_them) {
    put_text("a.obj", TRIANGLE);
    put_text("bad.obj", "v 0 0 0\nf 1 2 3\n");
    put_text("notes.pdf", "%PDF");
    put_text("c.obj", "v 0 0 0\nv 2 0 0\nv 0 1 1\nf 1 2 3\n");
    const char *list = strstr(EXPECT(RUN(BATCH), 2, "Failed:", "2 of 4 models failed")->err, "Failed:");
    cr_assert(strstr(list, "bad.obj:2") && strstr(list, "notes.pdf"));
    RENDER("c.obj", "small.ini");
    cr_assert(same_bytes("c.png", "thumbs/c.png") && !same_pixels("c.png", "thumbs/a.png"));
    put_text("bad.obj", TRIANGLE);
    EXPECT(RUN(BATCH, "--skip-existing"), 2, "Wrote thumbs/bad.png", "Skipped 2", "1 of 4");
    cr_assert(!strstr(EXPECT(RUN(BATCH, "--set", "render.samles=1"), 2, "samles")->err, "Failed:"),
              "a fault of all is said once");
}

Test(frames, a_batch_opens_its_device_once_and_can_be_listed_and_shared) {
    cr_assert(mkdir("x", 0700) == 0 && mkdir("y", 0700) == 0);
    put_text("x/model.obj", TRIANGLE);
    put_text("y/model.obj", TRIANGLE);
    put_text("models.txt", "x/model.obj\r\n\r\ny/model.obj\r\n");
    EXPECT(RUN("--list", "models.txt", "small.ini"), 2, "both x/model.obj and y/model.obj");
    RENDER("--list", "models.txt", "small.ini", "-o", "{folder}.png", "--shard", "2/2");
    cr_assert(file_exists("y.png") && !file_exists("x.png"));
    RENDER("--list", "models.txt", "small.ini", "-o", "{folder}.png", "--stats", "s.json");
    cr_assert(json_at(read_json("s.json"), "scene.bvh_builds") == 2, "one device has loaded both");
}

Test(frames, lists_are_read_as_people_write_them_and_all_count) {
    cr_assert_eq(mkdir("My parts", 0700), 0);
    put_text("My parts/a.obj", TRIANGLE);
    put_text("#2.obj", TRIANGLE);
    put_text("first.txt", "# Copied on Windows\r\n\"my parts\\A.OBJ\" \r\n#gone.obj\r\n");
    put_text("second.txt", "#2.obj");
    RENDER("--list", "first.txt", "--list", "second.txt", "small.ini");
    cr_assert(file_exists("a.png") && file_exists("#2.png"));
    put_text("none.txt", "# Nothing yet\n");
    EXPECT(RUN("--list", "none.txt"), 2, "none.txt: the list names no model");
}

Test(frames, strict_makes_a_warning_one_models_failure) {
    put_text("a.obj", "mtllib gone.mtl\nusemtl red\n" TRIANGLE);
    put_text("b.obj", TRIANGLE);
    EXPECT(RUN("a.obj", "b.obj", "small.ini", "--strict"), 2, "gone.mtl", "a.obj: --strict", "1 of 2");
    cr_assert(!file_exists("a.png") && file_exists("b.png"));
}
