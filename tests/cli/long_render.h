/* What the tests of long renders share: a small scene with every kind of channel, and mishaps on cue. */
#ifndef TESTS_CLI_LONG_RENDER_H
#define TESTS_CLI_LONG_RENDER_H

#include "tests/support/program.h"

#include <stdio.h>
#include <stdlib.h>

/* Six tiles, four of them cut. Those that see only the sky settle at the first look, and the others later. */
static inline void long_render_enter(void) {
    workspace_enter();
    put_text("scene.ini",
             "[render]\nwidth = 66\nheight = 35\nsamples = 56\nmax_bounces = 1\nnoise_threshold = 0.005\n"
             "[film]\nprecision = float\npasses = all\nauto_exposure = true\n"
             "[camera]\nposition = 0 1 4\nlook_at = 0.9 0.2 0\n[world]\ncolor = 0.5\n"
             "[object box]\nshape = cube\n[light lamp]\ntype = point\nposition = 1 2 2\nintensity = 9\n");
}

#define PLAIN_IMAGES "-o", "plain.exr", "-o", "plain.png"
#define OUT_IMAGES "-o", "out.exr", "-o", "out.png"

static inline void expect_plain_bits(void) {
    cr_assert(same_bytes("plain.exr", "out.exr") && same_bytes("plain.png", "out.png"));
    cr_assert(remove("out.exr") == 0 && remove("out.png") == 0);
}

/* Makes the device "mishap" stand for another; see mishap_plugin.c. `what` may be NULL. */
static inline void plan_mishap(const char *device, const char *what, const char *after_tile_samples) {
    char path[4096];
    snprintf(path, sizeof path, PLUGIN_FOLDER "/raysplit_%s.so", device);
    setenv("RAYSPLIT_PLUGIN_PATH", MOCK_PLUGINS "/mishap", 1);
    setenv("MISHAP_PLUGIN", path, 1);
    setenv("MISHAP_AFTER", after_tile_samples, 1);
    cr_assert((what ? setenv("MISHAP", what, 1) : unsetenv("MISHAP")) == 0);
}

/* Defines a test for each bundled device that can run here; its body sees `device`. */
#define TEST_ON_DEVICES(suite, name)      \
    static void name(const char *device); \
    Test(suite, name##_on_cpu) {          \
        name("cpu");                      \
    }                                     \
    Test(suite, name##_on_opencl) {       \
        need_device("opencl");            \
        name("opencl");                   \
    }                                     \
    static void name(const char *device)

#endif
