/* One image from several processes, devices or windows has the bits of one plain run. */
#include "host/film/shard.h"
#include "tests/cli/long_render.h"

#include <string.h>
#include <unistd.h>

TestSuite(shard, .init = long_render_enter, .fini = workspace_leave);

#define SHARD(share) "scene.ini", "--shard", share, "-o", "{shard}.part"

TEST_ON_DEVICES(shard, parts_merge_to_the_plain_bits) {
    RENDER("scene.ini", "--device", device, PLAIN_IMAGES);
    plan_mishap(device, "15", "40");
    EXPECT(RUN(SHARD("1/2"), "--device", "mishap", "--checkpoint", "{shard}.kept"), 143, "Interrupted");
    RENDER(SHARD("2/2"), "--device", device);
    EXPECT(RUN("merge", "2.part", "1.part", "-o", "out.exr"), 2, "1.part: shard 1/2 is unfinished");
    EXPECT(RUN(SHARD("2/2"), "--checkpoint", "1.kept", "--device", device), 2, "the shard (1/2, not 2/2)");
    EXPECT(RUN(SHARD("1/2"), "--device", device, "--checkpoint", "{shard}.kept"), 0, "Resuming");
    RENDER("merge", "2.part", "1.part", "--device", device, OUT_IMAGES);
    expect_plain_bits();
}

TEST_ON_DEVICES(shard, there_may_be_more_than_tiles) {
    RENDER("scene.ini", "--size", "33x9", "--device", device, PLAIN_IMAGES);
    static const char *const shares[] = {"1/3", "2/3", "3/3"};
    for (size_t i = 0; i < 3; i++)
        RENDER(SHARD(shares[i]), "--size", "33x9", "--device", device);
    RENDER("merge", "3.part", "1.part", "2.part", "--device", device, OUT_IMAGES);
    expect_plain_bits();
}

TEST_ON_DEVICES(shard, two_devices_share_an_image_and_one_may_fail) {
    char pair[32];
    RENDER("scene.ini", "--device", device, PLAIN_IMAGES);
    snprintf(pair, sizeof pair, "%s,%s", device, device);
    RENDER("scene.ini", "--device", pair, OUT_IMAGES, "--stats", "s.json");
    expect_plain_bits();
    const cJSON *stats = read_json("s.json");
    cr_assert_float_eq(json_at(stats, "devices.0.paths") + json_at(stats, "devices.1.paths"),
                       json_at(stats, "mean_samples") * 66 * 35, 0.5, "no sample is traced twice");
    plan_mishap(device, "fail", "1");
    snprintf(pair, sizeof pair, "mishap,%s", device);
    EXPECT(RUN("scene.ini", "--device", pair, OUT_IMAGES), 0, "'mishap:0': it fell off the bus", "take over");
    expect_plain_bits();
}

Test(shard, the_last_device_to_fail_leaves_a_checkpoint) {
    RENDER("scene.ini", PLAIN_IMAGES);
    plan_mishap("cpu", "fail", "200");
    EXPECT(RUN("scene.ini", "--device", "mishap", "--checkpoint", "kept", OUT_IMAGES), 1, "fell off the bus");
    cr_assert(!file_exists("out.exr"));
    EXPECT(RUN("scene.ini", "--checkpoint", "kept", OUT_IMAGES), 0, "at 32 of 56");
    expect_plain_bits();
}

Test(shard, a_device_with_room_for_one_tile_renders_tile_by_tile) {
    RENDER("scene.ini", PLAIN_IMAGES);
    plan_mishap("cpu", NULL, "0");
    setenv("MISHAP_TILES", "1", 1);
    RENDER("scene.ini", "--device", "mishap", OUT_IMAGES);
    expect_plain_bits();
    setenv("MISHAP_TILES", "0", 1);
    EXPECT(RUN("scene.ini", "--device", "mishap"), 1, "no room for the film");
}

Test(shard, wrong_parts_are_named) {
    RENDER(SHARD("1/5"), "--samples", "1");
    RENDER(SHARD("2/5"), "--samples", "1", "--set", "camera.fov=30");
    RENDER(SHARD("3/5"), "--samples", "2", "--set", "film.exposure=1");
    RENDER(SHARD("4/5"), "--samples", "1");
    cr_assert(link("1.part", "again.part") == 0 && truncate("4.part", 900) == 0);
    EXPECT(RUN("merge", "1.part", "2.part", "3.part", "4.part", "again.part", "gone.part", "-o", "out.png"),
           2, "2.part: it does not match 1.part", "camera", "the samples (2, not 1), film.exposure=1",
           "4.part: the file is damaged", "again.part: shard 1/5 is repeated", "gone.part",
           "missing: shard 2/5 to 5/5");
    cr_assert(!file_exists("out.png"));
    EXPECT(RUN("merge", "1.part", "--partial", "-o", "out.png"), 0, "warning: missing");
    EXPECT(RUN("merge", "1.part", "--partial", "-o", "2.part"), 2, "writes images");
}

Test(shard, merging_can_change_the_look_but_not_the_light) {
    RENDER("scene.ini", "--samples", "2", "--set", "film.exposure=-1", PLAIN_IMAGES);
    RENDER("scene.ini", "--samples", "2", "-o", "all.part");
    RENDER("merge", "all.part", "--set", "film.exposure=-1", OUT_IMAGES);
    expect_plain_bits();
    EXPECT(RUN("merge", "all.part", "--set", "film.filter=box", "-o", "out.png"), 2,
           "cannot change after rendering");
    RENDER("scene.ini", "--samples", "1", "--set", "film.passes=", "-o", "all.part");
    EXPECT(RUN("merge", "all.part", "--set", "film.passes=depth", "-o", "out.exr"), 2,
           "without the pass 'depth'");
}

Test(shard, mpirun_starts_three) {
    RENDER("scene.ini", PLAIN_IMAGES);
    const pid_t child = program_start_other(
        "mpirun",
        (const char *const[]){"--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--mca",
                              "oob_tcp_if_include", "lo", "-n", "3", RENDER_PROGRAM, SHARD("auto"), NULL});
    if (!child)
        cr_skip_test("there is no mpirun");
    EXPECT(program_finish(child), 0, "shard 1/3", "shard 2/3", "shard 3/3");
    RENDER("merge", "1.part", "2.part", "3.part", OUT_IMAGES);
    expect_plain_bits();
}

static void expect_auto(uint32_t number, uint32_t count) {
    shard share;
    rs_error error = NO_ERROR;
    cr_assert(shard_parse("auto", &share, &error), "%s", error.message);
    cr_assert(share.number == number && share.count == count, "%u/%u", share.number, share.count);
}

Test(shard, auto_follows_slurm) {
    shard share;
    clearenv();
    cr_assert(!shard_parse("auto", &share, &NO_ERROR));
    setenv("SLURM_ARRAY_TASK_ID", "14", 1);
    setenv("SLURM_ARRAY_TASK_MIN", "10", 1);
    setenv("SLURM_ARRAY_TASK_MAX", "16", 1);
    setenv("SLURM_ARRAY_TASK_STEP", "2", 1);
    setenv("SLURM_ARRAY_TASK_COUNT", "4", 1);
    expect_auto(3, 4);
    setenv("SLURM_PROCID", "1", 1);
    setenv("SLURM_NTASKS", "3", 1);
    expect_auto(3, 4); /* A batch script, which is one process. */
    setenv("SLURM_STEP_ID", "0", 1);
    expect_auto(8, 12);
    setenv("SLURM_ARRAY_TASK_COUNT", "3", 1);
    cr_assert(!shard_parse("auto", &share, &NO_ERROR), "an array with gaps");
    unsetenv("SLURM_ARRAY_TASK_ID");
    expect_auto(2, 3);
    setenv("SLURM_STEP_NUM_TASKS", "2", 1);
    expect_auto(2, 2);
    unsetenv("SLURM_STEP_NUM_TASKS");
    setenv("SLURM_STEP_ID", "4294967291", 1);
    expect_auto(1, 1);
    unsetenv("SLURM_STEP_ID");
    expect_auto(1, 1);
}

Test(shard, what_would_lose_work_is_refused) {
    EXPECT(RUN(SHARD("0/2")), 2, "K runs from 1");
    EXPECT(RUN(SHARD("3/2")), 2, "no shard 3/2");
    EXPECT(RUN(SHARD("half")), 2, "not K/N");
    EXPECT(RUN("scene.ini", "--shard", "1/2", "-o", "a.png"), 2, ".part");
    setenv("OMPI_COMM_WORLD_RANK", "0", 1);
    setenv("OMPI_COMM_WORLD_SIZE", "2", 1);
    EXPECT(RUN("scene.ini", "--shard", "auto", "-o", "a.part"), 2, "put {shard} in its name");
    EXPECT(RUN(SHARD("auto"), "--checkpoint", "kept"), 2, "kept: every shard");
}

Test(shard, each_gets_its_share_of_every_region) {
    const film_layout layout =
        layout_of((film_shape){.width = 2048, .height = 1024, .crop = {0, 0, 2048, 1024}, .groups = 3});
    for (uint32_t left = 0; left < 64; left += 4) {
        uint32_t counts[8] = {0};
        for (uint32_t i = 0; i < 4 * 32; i++)
            counts[shard_of_tile(&layout, 8, i / 4 * 64 + left + i % 4) - 1]++;
        for (size_t k = 0; k < 8; k++)
            cr_assert(counts[k] >= 12 && counts[k] <= 20, "%u of a column's 128 tiles", counts[k]);
    }
}
