/* Runs a test once for each way of tracing: Embree, the portable BVH, and OpenCL where there is a device. */
#ifndef TESTS_RENDER_ON_DEVICES_H
#define TESTS_RENDER_ON_DEVICES_H

#include "tests/render/measure.h"

static const char *tested_device = "cpu", *tested_accelerator = "device.accelerator=own";

#define TEST_EVERYWHERE(suite, name)                        \
    static void name(void);                                 \
    Test(suite, name##_on_cpu) {                            \
        name();                                             \
    }                                                       \
    Test(suite, name##_in_the_portable_bvh) {               \
        tested_accelerator = "device.accelerator=portable"; \
        name();                                             \
    }                                                       \
    Test(suite, name##_on_opencl) {                         \
        need_device("opencl");                              \
        tested_device = "opencl";                           \
        name();                                             \
    }                                                       \
    static void name(void)

/* Renders "scene.ini" in floats to "measured.exr", with further arguments, and gives the mean of red. */
#define RENDER_SCENE(...)                                                                                   \
    (RENDER("scene.ini", "--device", tested_device, "--set", tested_accelerator, "--threads", "1", "--set", \
            "film.precision=float", "--set", "film.filter=box", "-o", "measured.exr", __VA_ARGS__),         \
     image_mean("measured.exr", 0))

/* Starts "scene.ini" anew, for the caller to write and close. */
static inline FILE *start_scene(void) {
    FILE *text = fopen("scene.ini", "w");
    cr_assert(text);
    return text;
}

#endif
