/* Checkpoints: the same bits as one plain run whatever happens, and nothing lost to a bad disk or a wrong
 * file. */
#include "tests/cli/long_render.h"

#include <dirent.h>
#include <signal.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(checkpoint, .init = long_render_enter, .fini = workspace_leave);

#define KEPT "scene.ini", "--checkpoint", "kept", OUT_IMAGES

static void copy_file(const char *from, const char *to, size_t cut_bytes, size_t flipped_byte) {
    rs_error error = NO_ERROR;
    input_file file;
    cr_assert(file_open(from, &file, &error), "%s", error.message);
    uint8_t *bytes = malloc(file.size);
    memcpy(bytes, file.data, file.size);
    if (flipped_byte < file.size)
        bytes[flipped_byte] ^= 4;
    put_bytes(to, bytes, file.size - cut_bytes);
    free(bytes);
    file_close(&file);
}

static void keep_copy(const char *from, const char *to) {
    copy_file(from, to, 0, SIZE_MAX);
}

static size_t file_size(const char *path) {
    rs_error error = NO_ERROR;
    input_file file;
    cr_assert(file_open(path, &file, &error), "%s", error.message);
    const size_t size = file.size;
    file_close(&file);
    return size;
}

TEST_ON_DEVICES(checkpoint, resuming_and_extending_give_the_plain_bits) {
    RENDER("scene.ini", "--device", device, PLAIN_IMAGES);
    RENDER(KEPT, "--device", device, "--samples", "5");
    plan_mishap(device, "15", "60");
    EXPECT(RUN(KEPT, "--device", "mishap"), 128 + SIGTERM, "at 5 of 56", "The same command goes on");
    cr_assert(!same_pixels("plain.exr", "out.exr"));
    EXPECT(RUN(KEPT, "--device", device, "--samples", "48"), 0, "Resuming from kept");
    EXPECT(RUN(KEPT, "--device", device), 0, "at 48 of 56");
    expect_plain_bits();
    RENDER(KEPT, "--device", device, "--stats", "s.json");
    cr_assert(json_at(read_json("s.json"), "devices.0.paths") == 0);
    expect_plain_bits();
}

/* Kills the program after it has written to a file `writes` times, which is in the middle of a save. */
static bool is_killed_while_saving(const char *device, int writes) {
    const int watcher = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    cr_assert(inotify_add_watch(watcher, ".", IN_MODIFY) >= 0);
    const pid_t child = START(KEPT, "--device", device, "--checkpoint-interval", "0.001", "--quiet");
    siginfo_t end = {0};
    while (writes > 0 && waitid(P_PID, child, &end, WEXITED | WNOHANG | WNOWAIT) == 0 && !end.si_pid) {
        char events[4096];
        writes -= read(watcher, events, sizeof events) > 0;
        usleep(20);
    }
    kill(child, SIGKILL);
    close(watcher);
    const outcome *result = program_finish(child);
    cr_assert(result->status == 0 || result->status == -SIGKILL, "%s", result->err);
    return result->status != 0;
}

TEST_ON_DEVICES(checkpoint, kills_at_any_moment_cost_no_bit) {
    RENDER("scene.ini", "--device", device, PLAIN_IMAGES);
    plan_mishap(device, "9", "150");
    cr_assert(RUN(KEPT, "--device", "mishap", "--checkpoint-interval", "0.001")->status == -SIGKILL);
    for (int writes = 2; is_killed_while_saving(device, writes); writes *= 3)
        continue;
    expect_plain_bits();
}

Test(checkpoint, one_of_another_scene_is_refused_with_what_differs) {
    put_text("part.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    put_text("more.ini", "[render]\nsamples = 2\n[object part]\nfile = part.obj\n");
    RENDER(KEPT, "more.ini");
    keep_copy("kept", "before");
    EXPECT(RUN(KEPT, "more.ini", "--set", "camera.fov=30", "--size", "64x35"), 2, "kept: ", "camera",
           "66x35, not 64x35");
    EXPECT(RUN(KEPT, "more.ini", "--set", "light lamp.intensity=8"), 2, "another scene", "light");
    EXPECT(RUN(KEPT, "more.ini", "--seed", "1"), 2, "another scene");
    EXPECT(RUN(KEPT, "more.ini", "--set", "film.passes=depth"), 2, "channels");
    EXPECT(RUN(KEPT, "more.ini", "--set", "render.noise_threshold=0.1"), 2,
           "noise_threshold (0.005, not 0.1)");
    EXPECT(RUN(KEPT, "more.ini", "--samples", "1"), 2, "give --samples 2 or more");
    EXPECT(RUN(KEPT, "more.ini", "--set", "film.exposure=1", "--threads", "1"), 0, "Resuming");
    put_text("part.obj", "v 0 0 0\nv 1 0 0\nv 0.5 1 0\nf 1 2 3\n");
    EXPECT(RUN(KEPT, "more.ini"), 2, "another scene");
    cr_assert(same_bytes("kept", "before"));
    EXPECT(RUN("scene.ini", "--checkpoint", "more.ini"), 2, "more.ini: not a raysplit checkpoint");
    EXPECT(RUN("scene.ini", "--checkpoint", "a.exr", "-o", "a.exr"), 2, "both an output and the checkpoint");
}

static void expect_refusal(size_t cut_bytes, size_t flipped_byte) {
    copy_file("sound", "kept", cut_bytes, flipped_byte);
    keep_copy("kept", "before");
    EXPECT(RUN(KEPT), 2, "kept: ", "damaged", "left as it is");
    cr_assert(same_bytes("kept", "before"));
}

Test(checkpoint, a_damaged_one_is_refused_and_left) {
    RENDER("scene.ini", "--checkpoint", "sound", "--samples", "1");
    const size_t size = file_size("sound");
    for (size_t place = 1; place < size; place *= 3) {
        expect_refusal(0, place);
        expect_refusal(place, SIZE_MAX);
    }
    expect_refusal(0, size - 1);
    expect_refusal(size, SIZE_MAX);
    cr_assert(!file_exists("out.exr"));
}

static size_t count_files(void) {
    DIR *folder = opendir(".");
    cr_assert(folder);
    size_t count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static void limit_files_to(rlim_t bytes) {
    struct rlimit limit;
    cr_assert(getrlimit(RLIMIT_FSIZE, &limit) == 0);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    cr_assert(setrlimit(RLIMIT_FSIZE, &limit) == 0);
}

/* A limit on the size of files makes writes fail halfway, as a full disk does. */
Test(checkpoint, a_full_disk_loses_nothing) {
    RENDER("scene.ini", PLAIN_IMAGES);
    RENDER(KEPT, "--samples", "2");
    keep_copy("kept", "before");
    keep_copy("out.exr", "before.exr");
    const size_t files = count_files();
    limit_files_to(file_size("plain.exr") - 1);
    const pid_t child = START(KEPT, "--checkpoint-interval", "0.001");
    limit_files_to(RLIM_INFINITY);
    EXPECT(program_finish(child), 1, "kept: cannot write", "the render goes on", "out.exr: cannot write");
    cr_assert(same_bytes("kept", "before") && same_bytes("out.exr", "before.exr") && count_files() == files);
    cr_assert(same_bytes("out.png", "plain.png"), "what fits is still written");
    EXPECT(RUN(KEPT), 0, "at 2 of 56");
    expect_plain_bits();
    EXPECT(RUN("scene.ini", "--checkpoint", "nowhere/kept"), 2, "nowhere/kept: cannot write");
}

Test(checkpoint, a_refreshed_image_is_there_before_the_end_and_changes_no_bit) {
    RENDER("scene.ini", PLAIN_IMAGES);
    plan_mishap("cpu", "9", "100");
    cr_assert(RUN("scene.ini", "--device", "mishap", "--refresh", "0.001", OUT_IMAGES)->status == -SIGKILL);
    cr_assert_float_eq(image_mean("out.exr", 0), image_mean("plain.exr", 0), 0.02);
    RENDER("scene.ini", "--refresh", "0.01", "--skip-existing", OUT_IMAGES);
    expect_plain_bits();
}
