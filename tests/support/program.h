/* Runs the render program as a user would, in a scratch folder, and reads back what it wrote. A test suite
 * starts with TestSuite(name, .init = workspace_enter, .fini = workspace_leave). */
#ifndef TESTS_SUPPORT_PROGRAM_H
#define TESTS_SUPPORT_PROGRAM_H

#include "host/image/image.h"

#include <cJSON.h>
#include <criterion/criterion.h>
#include <sys/types.h>

/* Makes an empty folder the working directory; removes it. */
void workspace_enter(void);
void workspace_leave(void);

void put_bytes(const char *path, const void *bytes, size_t size);
void put_text(const char *path, const char *text);
bool file_exists(const char *path);

/* What the program printed, cut to these sizes. */
typedef struct outcome {
    int status; /* The exit status, or minus the signal that killed it. */
    char out[32768], err[8192];
} outcome;

/* `arguments` ends with NULL. The outcome lasts until the next run. */
pid_t program_start(const char *const *arguments);
pid_t program_start_other(const char *program, const char *const *arguments); /* 0 if it is not in PATH. */
const outcome *program_finish(pid_t child);

#define START(...) program_start((const char *const[]){__VA_ARGS__, NULL})
#define RUN(...) program_finish(START(__VA_ARGS__))

/* These fail the test unless the status is right, and standard error holds each of the `words`. */
const outcome *expect_outcome(const outcome *result, int status, const char *const *words);
#define EXPECT(result, status, ...) expect_outcome(result, status, (const char *const[]){__VA_ARGS__, NULL})
#define RENDER(...) EXPECT(RUN(__VA_ARGS__), 0, "")

/* An EXR's or PNG's stored values, for image_pixel() and image_free(). */
image read_image(const char *path);

/* One channel of an EXR, as floats to free, with their number in `count`. */
float *read_channel(const char *path, const char *channel, size_t *count);

/* Whether two files hold the same bytes. */
bool same_bytes(const char *first_path, const char *second_path);

/* Makes the test count as skipped unless the plugin of that name has a usable device. */
void need_device(const char *name);

/* Of one of red, green and blue, over a whole image. */
double image_mean(const char *path, int component);

/* Whether two images have the same size, format and bits. */
bool same_pixels(const char *first_path, const char *second_path);

/* Both last until the next call of either, or the end of the test. */
const cJSON *parse_json(const char *text);
const cJSON *read_json(const char *path);

/* The number at a path such as "seconds.trace" or "bounds_min.2". */
double json_at(const cJSON *root, const char *path);

/* A whole file as text, to free. */
char *read_text(const char *path);

#endif
