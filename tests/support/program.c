#include "tests/support/program.h"

#include "host/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char workspace[PATH_MAX];
static cJSON *last_json;

void workspace_enter(void) {
    const char *parent = getenv("TMPDIR");
    snprintf(workspace, sizeof workspace, "%s/raysplit-test-XXXXXX",
             parent && *parent == '/' ? parent : "/tmp");
    cr_assert(mkdtemp(workspace) && chdir(workspace) == 0, "cannot make %s", workspace);
    unsetenv("RAYSPLIT_PLUGIN_PATH");
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

void workspace_leave(void) {
    cJSON_Delete(last_json);
    nftw(workspace, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void put_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write %s", path);
}

void put_text(const char *path, const char *text) {
    put_bytes(path, text, strlen(text));
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

char *read_text(const char *path) {
    rs_error error = NO_ERROR;
    input_file file;
    cr_assert(file_open(path, &file, &error), "%s", error.message);
    char *text = span_copy((span){(const char *)file.data, (const char *)file.data + file.size});
    file_close(&file);
    cr_assert(text);
    return text;
}

pid_t program_start_other(const char *program, const char *const *arguments) {
    const char *words[64] = {program};
    for (size_t i = 0; arguments[i]; i++) {
        cr_assert(i + 2 < sizeof words / sizeof *words);
        words[i + 1] = arguments[i];
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, ".stdout", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, ".stderr", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child = 0;
    const int problem = posix_spawnp(&child, program, &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    cr_assert(problem == 0 || problem == ENOENT, "cannot run %s: %s", program, strerror(problem));
    return problem ? 0 : child;
}

pid_t program_start(const char *const *arguments) {
    const pid_t child = program_start_other(RENDER_PROGRAM, arguments);
    cr_assert(child, "%s is not there", RENDER_PROGRAM);
    return child;
}

static void copy_file_text(const char *path, char *buffer, size_t size) {
    char *text = read_text(path);
    snprintf(buffer, size, "%s", text);
    free(text);
}

const outcome *program_finish(pid_t child) {
    static outcome result;
    int status = 0;
    cr_assert(waitpid(child, &status, 0) == child);
    result.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    copy_file_text(".stdout", result.out, sizeof result.out);
    copy_file_text(".stderr", result.err, sizeof result.err);
    return &result;
}

const outcome *expect_outcome(const outcome *result, int status, const char *const *words) {
    cr_assert(result->status == status, "status %d, not %d, after: %s", result->status, status, result->err);
    for (; *words; words++)
        cr_assert(strstr(result->err, *words), "\"%s\" is not in: %s", *words, result->err);
    return result;
}

image read_image(const char *path) {
    rs_error error = NO_ERROR;
    image picture;
    cr_assert(image_load_raw(path, 1, &picture, &error), "%s", error.message);
    return picture;
}

float *read_channel(const char *path, const char *channel, size_t *count) {
    rs_error error = NO_ERROR;
    image plane;
    cr_assert(image_load_exr_channel(path, channel, &plane, &error), "%s", error.message);
    *count = (size_t)plane.width * plane.height;
    return plane.pixels;
}

bool same_bytes(const char *first_path, const char *second_path) {
    rs_error error = NO_ERROR;
    input_file first, second;
    cr_assert(file_open(first_path, &first, &error) && file_open(second_path, &second, &error), "%s",
              error.message);
    const bool same = first.size == second.size && memcmp(first.data, second.data, first.size) == 0;
    file_close(&first);
    file_close(&second);
    return same;
}

/* Asks the program, so that no driver is loaded into the test. */
void need_device(const char *name) {
    put_text(".probe.ini", "");
    const outcome *result = RUN(".probe.ini", "--device", name, "-o", ".probe.unknown");
    if (!strstr(result->err, "unknown image format"))
        cr_skip_test("%s", result->err);
}

double image_mean(const char *path, int component) {
    image picture = read_image(path);
    const image_summary summary = image_summarize(&picture);
    image_free(&picture);
    cr_assert(summary.non_finite_values == 0, "%s holds values that are not finite", path);
    return summary.mean_rgb[component];
}

bool same_pixels(const char *first_path, const char *second_path) {
    image first = read_image(first_path);
    image second = read_image(second_path);
    const bool same = first.width == second.width && first.height == second.height &&
                      first.format == second.format && first.channels == second.channels &&
                      memcmp(first.pixels, second.pixels, first.height * image_view(&first).rows.stride) == 0;
    image_free(&first);
    image_free(&second);
    return same;
}

const cJSON *parse_json(const char *text) {
    cJSON_Delete(last_json);
    last_json = cJSON_ParseWithOpts(text, NULL, true);
    cr_assert(last_json, "this is not JSON: %s", text);
    return last_json;
}

const cJSON *read_json(const char *path) {
    char *text = read_text(path);
    const cJSON *root = parse_json(text);
    free(text);
    return root;
}

double json_at(const cJSON *root, const char *path) {
    char steps[128];
    snprintf(steps, sizeof steps, "%s", path);
    for (char *rest = steps; rest;) {
        const char *step = strsep(&rest, ".");
        root = cJSON_IsArray(root) ? cJSON_GetArrayItem(root, (int)strtol(step, NULL, 10))
                                   : cJSON_GetObjectItemCaseSensitive(root, step);
    }
    cr_assert(cJSON_IsNumber(root), "no number at %s", path);
    return cJSON_GetNumberValue(root);
}
