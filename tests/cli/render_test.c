/* A whole run on the default device: outputs, passes, time limits, signals and statistics. */
#include "tests/support/program.h"

#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ENDLESS "1048576"

static void set_up(void) {
    workspace_enter();
    cr_assert(mkdir("in", 0700) == 0);
    put_text(
        "in/sky.ini",
        "[render]\nwidth = 40\nheight = 33\nsamples = 2\n[world]\ncolor = 0.125 0.25 0.1\nstrength = 2\n");
    put_text("cube.ini", "[object a]\nshape = cube\n[film]\nprecision = float\n");
}

TestSuite(render, .init = set_up, .fini = workspace_leave);

static double srgb_encode(double linear) {
    return 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

Test(render, each_output_has_its_format_and_only_displays_get_exposure) {
    RENDER("in/sky.ini", "-o", "a.png", "-o", "a.EXR", "--set", "film.exposure=-1", "--set",
           "film.view_transform=standard");
    cr_assert(image_mean("a.EXR", 0) == 0.25 && image_mean("a.EXR", 1) == 0.5);
    cr_assert_float_eq(image_mean("a.png", 1), srgb_encode(0.25), 1 / 255.0);
    RENDER("in/sky.ini", "-o", "b.exr", "--set", "film.precision=float");
    cr_assert_float_eq(image_mean("b.exr", 2), 0.2, 1e-7);
    cr_assert(fabs(image_mean("a.EXR", 2) - 0.2) > 1e-5, "halves are the default");
}

Test(render, the_default_output_is_named_after_the_first_input) {
    cr_assert_str_empty(RENDER("in/sky.ini", "cube.ini", "--size", "9x5", "--quiet")->err);
    image picture = read_image("sky.png");
    cr_assert(picture.width == 9 && picture.height == 5);
    image_free(&picture);
}

Test(render, a_model_alone_is_framed_and_lit) {
    put_text("far.obj", "v 5e6 0 0\nv 5000001 0 0\nv 5e6 1 0\nf 1 2 3\n");
    RENDER("far.obj", "--size", "16x16", "--samples", "4", "-o", "a.exr");
    image picture = read_image("a.exr");
    float corner[4], inside[4];
    image_pixel(&picture, 0, corner);
    image_pixel(&picture, 10 * 16 + 5, inside);
    image_free(&picture);
    cr_assert(corner[0] > 0.1 && inside[0] > 0.1 && fabsf(inside[0] - corner[0]) > 0.05);
}

Test(render, an_unwritable_output_is_refused_before_rendering) {
    EXPECT(RUN("in/sky.ini", "--samples", ENDLESS, "-o", "a.png", "-o", "nowhere/b.png"), 2, "nowhere/b.png");
    EXPECT(RUN("in/sky.ini", "--samples", ENDLESS, "-o", "a.png", "--stats", "nowhere/s.json"), 2,
           "nowhere/s.json");
    cr_assert(!file_exists("a.png"));
}

Test(render, no_output_replaces_a_texture) {
    RENDER("in/sky.ini", "-o", "tile.png", "-o", "copy.png");
    put_text("tile.mtl", "newmtl tile\nmap_Kd tile.png\n");
    put_text("tile.obj", "mtllib tile.mtl\nusemtl tile\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    EXPECT(RUN("tile.obj", "--size", "8x8", "--samples", "1"), 0, "Wrote tile.render.png");
    EXPECT(RUN("tile.obj", "-o", "./tile.png"), 2, "./tile.png: it is one of the inputs");
    EXPECT(RUN("diff", "tile.png", "copy.png", "-o", "tile.png"), 2, "one of the inputs");
    cr_assert(same_bytes("tile.png", "copy.png"));
}

Test(render, a_time_limit_equals_the_sample_count_that_it_reports) {
    EXPECT(RUN("in/sky.ini", "cube.ini", "--samples", ENDLESS, "--time-limit", "0.1", "-o", "a.exr",
               "--stats", "s.json"),
           0, "time limit");
    const double samples = json_at(read_json("s.json"), "samples");
    char count[32];
    snprintf(count, sizeof count, "%.0f", samples);
    RENDER("in/sky.ini", "cube.ini", "--samples", count, "-o", "b.exr");
    cr_assert(same_pixels("a.exr", "b.exr"));
    snprintf(count, sizeof count, "%.0f", samples + 1);
    RENDER("in/sky.ini", "cube.ini", "--samples", count, "-o", "b.exr");
    cr_assert(!same_pixels("a.exr", "b.exr"));
}

/* The program catches SIGTERM from when it starts to trace. */
static bool is_tracing(pid_t child) {
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%d/status", (int)child);
    FILE *status = fopen(path, "r");
    cr_assert(status);
    bool catches = false;
    while (fgets(line, sizeof line, status)) {
        cr_assert(strncmp(line, "State:\tZ", 8) != 0, "the program has ended");
        catches |= strncmp(line, "SigCgt:", 7) == 0 && (strtoull(line + 7, NULL, 16) >> (SIGTERM - 1) & 1);
    }
    fclose(status);
    return catches;
}

static void interrupt_with(int signal_number) {
    /* A busy machine may need longer for the first pass; then the run is repeated with more time. */
    for (useconds_t wait = 50000;; wait *= 4) {
        const pid_t child = START("in/sky.ini", "--samples", ENDLESS, "-o", "a.exr", "--stats", "s.json");
        while (!is_tracing(child))
            usleep(2000);
        usleep(wait);
        kill(child, signal_number);
        EXPECT(program_finish(child), 128 + signal_number, "Interrupted");
        if (json_at(read_json("s.json"), "samples") > 0)
            break;
        cr_assert(wait < 10000000, "no pass is ever finished");
    }
    cr_assert(image_mean("a.exr", 1) == 0.5);
}

Test(render, ctrl_c_writes_the_image_so_far) {
    interrupt_with(SIGINT);
}

Test(render, termination_writes_the_image_so_far) {
    interrupt_with(SIGTERM);
}

static double threads_used(const char *option) {
    RENDER("in/sky.ini", "--stats", "s.json", option);
    return json_at(read_json("s.json"), "threads");
}

Test(render, the_default_thread_count_follows_affinity) {
    cpu_set_t cores;
    cr_assert(sched_getaffinity(0, sizeof cores, &cores) == 0);
    cr_assert(threads_used("--quiet") == CPU_COUNT(&cores));
    CPU_ZERO(&cores);
    CPU_SET(sched_getcpu(), &cores);
    cr_assert(sched_setaffinity(0, sizeof cores, &cores) == 0);
    cr_assert(threads_used("--quiet") == 1 && threads_used("--threads=3") == 3);
}

Test(render, statistics_give_phases_memory_and_stages) {
    RENDER("in/sky.ini", "cube.ini", "--stats", "s.json", "--set", "device.schedule=queued");
    const cJSON *stats = read_json("s.json");
    cr_assert(json_at(stats, "samples") == 2 && json_at(stats, "peak_resident_bytes") > 1e6);
    cr_assert(json_at(stats, "seconds.total") > json_at(stats, "seconds.trace") &&
              json_at(stats, "stages.0.items") > 0);
}
