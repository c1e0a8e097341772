/* Renders a scene given as text, and measures it. */
#ifndef TESTS_RENDER_MEASURE_H
#define TESTS_RENDER_MEASURE_H

#include "tests/support/program.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static const char *measured_device = "cpu";

/* Like Test(), but once on each device that can run here. */
#define TEST_ON_DEVICES(suite, name) \
    static void name(void);          \
    Test(suite, name##_on_cpu) {     \
        name();                      \
    }                                \
    Test(suite, name##_on_opencl) {  \
        need_device("opencl");       \
        measured_device = "opencl";  \
        name();                      \
    }                                \
    static void name(void)

/* The mean of red. The text is layered over a small image in floats, and stays as "scene.ini". */
__attribute__((format(printf, 1, 2))) static inline double mean_radiance(const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    cr_assert_lt(vsnprintf(text, sizeof text, format, arguments), (int)sizeof text);
    va_end(arguments);
    put_text("defaults.ini", "[render]\nwidth=16\nheight=16\nsamples=64\n"
                             "[film]\nfilter=box\nprecision=float\n");
    put_text("scene.ini", text);
    RENDER("defaults.ini", "scene.ini", "--threads", "1", "--device", measured_device, "-o", "measured.exr");
    return image_mean("measured.exr", 0);
}

#define EXPECT_WITHIN(share, found, expected, format, ...)                                          \
    do {                                                                                            \
        const double got = (found);                                                                 \
        cr_expect(fabs(got - (expected)) <= (share) * (expected), format ": %.6g in place of %.6g", \
                  __VA_ARGS__, got, (double)(expected));                                            \
    } while (0)

#endif
