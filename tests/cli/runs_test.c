/* Runs as scripts and schedulers start them: lists from pipes, signals, time limits, and awkward names. */
#include "tests/cli/long_render.h"

#include <glob.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
#define TINY "--size", "8x8", "--samples", "1"

TestSuite(runs, .init = long_render_enter, .fini = workspace_leave);

static const outcome *run_script(const char *script) {
    return program_finish(
        program_start_other("sh", (const char *const[]){"-c", script, RENDER_PROGRAM, NULL}));
}

Test(runs, a_list_may_come_through_a_pipe) {
    put_text("a.obj", TRIANGLE);
    put_text("b c.obj", TRIANGLE);
    EXPECT(run_script("ls *.obj | \"$0\" --list - --size 8x8 --samples 1"), 0, "a.png", "b c.png");
    EXPECT(run_script("ls *.obj | \"$0\" voxelize --list /dev/stdin -o a.svo --resolution 4"), 0, "a.svo");
    EXPECT(run_script("true | \"$0\" --list -"), 2, "names no model");
}

/* The stand-in sends the signal itself, and would then outlast the test. */
Test(runs, a_signal_stops_a_converter_and_removes_its_folder) {
    cr_assert(mkdir("tmp", 0700) == 0);
    put_text("assimp", "#!/bin/sh\nkill -TERM $PPID\nexec sleep 900\n");
    cr_assert(chmod("assimp", 0700) == 0);
    put_text("a.obj", TRIANGLE);
    put_text("b.off", "OFF");
    EXPECT(run_script("TMPDIR=$PWD/tmp PATH=$PWD:$PATH exec \"$0\" b.off"), -SIGTERM, "");
    EXPECT(run_script("TMPDIR=$PWD/tmp PATH=$PWD:$PATH exec \"$0\" a.obj b.off --size 8x8 --samples 1"),
           128 + SIGTERM, "Wrote a.png");
    glob_t found;
    cr_assert_eq(glob("tmp/*", 0, NULL, &found), GLOB_NOMATCH);
}

/* The second run's messages go into a pipe that nobody reads any more. */
Test(runs, a_hangup_saves_the_work_unless_it_is_ignored) {
    put_text("long.ini", "[render]\nwidth = 64\nheight = 64\nsamples = 400\n[world]\ncolor = 1\n");
    signal(SIGHUP, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    plan_mishap("cpu", "1", "100");
    EXPECT(RUN("long.ini", "--device", "mishap", "--checkpoint", "c", "-o", "a.exr"), 128 + SIGHUP,
           "goes on");
    cr_assert(file_exists("c") && file_exists("a.exr"));
    EXPECT(
        run_script("mkfifo log; : <log & exec 2>log; wait; exec \"$0\" long.ini --device mishap -q -o b.exr"),
        128 + SIGHUP, "");
    cr_assert(file_exists("b.exr"));
    EXPECT(run_script("trap '' HUP; exec \"$0\" long.ini --device mishap -o c.exr"), 0, "400 samples");
}

Test(runs, a_written_scene_holds_any_name_or_is_refused) {
    const char *name = "Bob's 2\" #1/\"a\" b's.obj";
    cr_assert(mkdir("Bob's 2\" #1", 0700) == 0);
    put_text(name, TRIANGLE);
    RENDER(name, TINY, "--write-scene", "a.ini", "-o", "a.png");
    RENDER("a.ini", "-o", "b.png");
    cr_assert(same_bytes("a.png", "b.png"));
    put_text("a\nb.obj", TRIANGLE);
    EXPECT(RUN("a\nb.obj", TINY, "--write-scene", "b.ini"), 2, "line break");
    cr_assert(!file_exists("b.ini"));
}

#define POSE "\"transform_matrix\":[[1,0,0,0],[0,1,0,0],[0,0,1,4],[0,0,0,1]]"

Test(runs, a_lens_that_is_left_out_warns) {
    put_text("posed.ini", "[world]\ncolor = 1\n[camera]\nposes = t.json\n");
    put_text("t.json", "{\"camera_model\":\"OPENCV\",\"k1\":0,\"frames\":[{" POSE "}]}");
    RENDER("info", "posed.ini", "--strict");
    put_text("t.json", "{\"camera_model\":\"THIN_PRISM_FISHEYE\",\"frames\":[{" POSE "}]}");
    EXPECT(RUN("info", "posed.ini", "--strict"), 2, "'camera_model' is left out");
    put_text("t.json", "{\"is_fisheye\":true,\"frames\":[{" POSE "},{\"p2\":0.01," POSE "}]}");
    EXPECT(RUN("info", "posed.ini", "--strict"), 2, "'p2' is left out");
}

Test(runs, poses_are_read_as_spreadsheets_save_them_and_never_in_part) {
    put_text("posed.ini", "[world]\ncolor = 1\n[camera]\nposes = t.txt\n");
    put_text("t.txt",
             "1;0;0;0.5;0;1;0;0;0;0;1;4;0;0;0;1\n\"1\",\"0\",\"0\",\"-2.5\",0,1,0,0,0,0,1,4,0,0,0,1\n");
    RENDER("posed.ini", "--size", "4x4", "--samples", "1", "--cameras", "c.json", "-o", "a.exr");
    cr_assert(json_at(read_json("c.json"), "frames.0.transform_matrix.0.3") == 0.5);
    cr_assert(json_at(read_json("c.json"), "frames.1.transform_matrix.0.3") == -2.5);
    static const char *const faults[][2] = {
        {"1;0;0;0,5;0;1;0;0;0;0;1;4;0;0;0;1", "t.txt:1: expected a number, not '0,5"},
        {"{\"fl_x\":\"500\",\"frames\":[{" POSE "}]}", "'fl_x' of frame 1 is not a number"},
        {"{\"frames\":[{" POSE "},{\"k1\":null," POSE "}]}", "'k1' of frame 2"},
        {"{\"distortion_params\":[\"0.1\"],\"frames\":[{" POSE "}]}", "'distortion_params' of frame 1"},
        {"{\"frames\":[{" POSE "}]}\n{\"frames\":[{" POSE "}]}", "t.txt:2: not valid JSON"}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        put_text("t.txt", faults[i][0]);
        EXPECT(RUN("info", "posed.ini"), 2, faults[i][1]);
    }
}

/* The limit is over at once, so just the first pass is traced: one sample for the tiles that are behind. */
Test(runs, a_time_limit_holds_for_a_pass_that_a_checkpoint_left_half_done) {
    put_text("long.ini", "[render]\nwidth = 256\nheight = 256\nsamples = 200\n[world]\ncolor = 1\n");
    RENDER("long.ini", "-o", "plain.exr");
    plan_mishap("cpu", "15", "1500");
    EXPECT(RUN("long.ini", "--device", "mishap", "--threads", "1", "--checkpoint", "c"), 128 + SIGTERM,
           "goes on");
    EXPECT(RUN("long.ini", "--checkpoint", "c", "--time-limit", "0.001", "--stats", "s.json"), 0,
           "time limit");
    cr_expect(json_at(read_json("s.json"), "devices.0.paths") <= 256 * 256);
    RENDER("long.ini", "--checkpoint", "c", "-o", "out.exr");
    cr_expect(same_bytes("plain.exr", "out.exr"));
}

/* A device that compiles at its first launch has done so before the clock starts. */
Test(runs, a_time_limit_leaves_out_compiling) {
    plan_mishap("cpu", NULL, "0");
    setenv("MISHAP_COMPILE_SECONDS", "1", 1);
    RENDER("scene.ini", "--size", "8x8", "--samples", "2", "--device", "mishap", "--time-limit", "1",
           "--stats", "s.json");
    cr_expect(json_at(read_json("s.json"), "samples") == 2);
}
