/* The OpenCL plugin's cache of compiled programs, and what it tells the user. Clearing a film takes one small
 * kernel, so these stay quick with nothing cached. */
#include "host/conformance/recipe.h"
#include "host/loader/device.h"
#include "tests/support/program.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

#define ENTRIES "cache/raysplit/opencl/*"

static char said[4096];
static rs_error failure = {.size = sizeof failure};

static void use_own_cache(void) {
    workspace_enter();
    char folder[1024];
    char path[1100];
    cr_assert(getcwd(folder, sizeof folder));
    snprintf(path, sizeof path, "%s/cache", folder);
    setenv("XDG_CACHE_HOME", path, 1);
}

TestSuite(opencl, .init = use_own_cache, .fini = workspace_leave);

static void take_note(void *context, uint32_t level, const char *message) {
    (void)context;
    snprintf(said + strlen(said), sizeof said - strlen(said), "%u:%s\n", level, message);
}

static device find_device(void) {
    plugin_catalog catalog;
    device found;
    const bool present = plugin_catalog_read(&catalog, (const char *[]){PLUGIN_FOLDER}, 1, &failure) &&
                         device_choose(&catalog, "opencl", &found, &failure);
    plugin_catalog_free(&catalog);
    if (!present) {
        fprintf(stderr, "nothing to check: %s\n", failure.message);
        cr_skip_test();
    }
    return found;
}

static bool clears_a_film(void) {
    const device found = find_device();
    const rs_open_request request = {
        .size = sizeof request, .index = found.index, .threads = 1, .log = take_note};
    rs_device *handle = NULL;
    recipe made;
    int64_t sums[FIXED_SUMS] = {1, 1, 1, 1};
    said[0] = '\0';
    cr_assert(recipe_make("", &made, &failure) && found.plugin.open(&request, &handle, &failure));
    const bool ok = found.plugin.clear_film(handle, &made.film, &failure) &&
                    found.plugin.read_film(handle, (rs_rect){9, 9, 1, 1}, sums, sizeof sums, &failure);
    found.plugin.close(handle);
    recipe_free(&made);
    return ok && sums[0] == 0 && sums[3] == 0;
}

static const char *only_entry(void) {
    static char path[256];
    glob_t found;
    cr_assert(glob(ENTRIES, 0, NULL, &found) == 0 && found.gl_pathc == 1);
    snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

static void expect_compiled_then_cached(void) {
    cr_assert(clears_a_film(), "%s", failure.message);
    cr_expect(strstr(said, "compiling"));
    cr_assert(clears_a_film(), "%s", failure.message);
    cr_expect_str_empty(said);
}

Test(opencl, compiles_once_and_again_after_damage) {
    expect_compiled_then_cached();
    FILE *entry = fopen(only_entry(), "r+");
    fseek(entry, 200, SEEK_SET);
    fputs("damage", entry);
    fclose(entry);
    expect_compiled_then_cached();
    cr_assert(truncate(only_entry(), 100) == 0);
    expect_compiled_then_cached();

    put_text(only_entry(), "");
    put_text("cache/raysplit/opencl/forgotten.program", "old");
    utime("cache/raysplit/opencl/forgotten.program", &(struct utimbuf){1, 1});
    expect_compiled_then_cached();
    only_entry();
}

Test(opencl, does_without_a_cache_that_cannot_be_written) {
    mkdir("cache", 0700);
    put_text("cache/raysplit", "a file in the folder's way");
    cr_assert(clears_a_film(), "%s", failure.message);
    cr_expect(strstr(said, "2:compiled kernels cannot be kept"), "%s", said);
}

Test(opencl, two_processes_fill_the_cache_at_once) {
    find_device();
#define CLEAR_A_FILM "conformance", "--device", "opencl", "--only", "film.restore"
    const pid_t first = START(CLEAR_A_FILM);
    const pid_t second = START(CLEAR_A_FILM);
    cr_expect(program_finish(first)->status == 0);
    cr_expect(program_finish(second)->status == 0);
    only_entry();
    cr_assert(clears_a_film(), "%s", failure.message);
    cr_expect_str_empty(said);
}

Test(opencl, a_failed_build_shows_its_log) {
    setenv("POCL_EXTRA_BUILD_FLAGS", "-Dkernel_data_init=7", 1);
    if (!strstr(find_device().info.detail, "Portable Computing Language"))
        cr_skip_test("only PoCL can be made to fail so");
    cr_assert(!clears_a_film());
    cr_expect(strstr(failure.message, "cannot compile kernel data_init") &&
                  strstr(failure.message, "kernel_src/stages/data_init.h:"),
              "%s", failure.message);
}

Test(opencl, says_when_there_is_no_driver) {
    mkdir("vendors", 0700);
    setenv("OCL_ICD_VENDORS", "vendors", 1);
    EXPECT(RUN(SOURCE_FOLDER "/scenes/box.ini", "--device", "opencl"), 2, "no OpenCL driver is installed");
}
