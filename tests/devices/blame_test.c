/* `render conformance` names the part of a back end that is at fault, and no other. */
#include "tests/support/program.h"

#include <string.h>

TestSuite(blame, .init = workspace_enter, .fini = workspace_leave);

#define CHECK_PLANTED(...) \
    RUN("conformance", "--device", "planted", "--plugin-path", PLANTED_FOLDER, __VA_ARGS__)

typedef struct planted {
    const char *fault, *check, *words;
} planted;

static void expect_blame(planted bug, const outcome *result) {
    const char *failure = strstr(result->out, "FAILED");
    cr_expect(result->status == 1 && failure && strstr(failure, bug.check) && strstr(failure, bug.words) &&
                  strstr(result->out, " 1 failed"),
              "%s:\n%s%s", bug.fault, result->out, result->err);
}

Test(blame, falls_on_nothing_in_a_sound_back_end) {
    const outcome *result = CHECK_PLANTED("--only", "backend", "--only", "intersector", "--json");
    cr_expect(result->status == 0 && json_at(parse_json(result->out), "skipped") == 1, "%s", result->out);
}

/* This device cannot render, so each run also shows that nothing is tried on top of a failed part. */
Test(blame, falls_on_the_lowest_part_that_fails) {
    static const planted bugs[] = {{"no_queues", "backend.limits", "rs_limits.queues at 0"},
                                   {"countless_queues", "backend.limits", "rs_limits.queues to 4294967295"},
                                   {"no_pool", "backend.limits", "rs_limits.pool at 0"},
                                   {"no_memory", "backend.limits", "rs_limits.free_bytes at 0"},
                                   {"no_offset", "backend.copies", "after an upload() of"},
                                   {"whole_words", "backend.copies", "after a download() of"},
                                   {"short_values", "backend.launches", "from byte 128"},
                                   {"few_buffers", "backend.launches", "all 32 buffers"},
                                   {"short_launches", "backend.launches", "has not run"},
                                   {"trailing_zeros", "backend.arithmetic", "rs_leading_zeros"},
                                   {"returns_the_sum", "backend.atomics", "the value before"},
                                   {"no_carry", "backend.atomics", "rs_atomic_add_64"},
                                   {"no_barrier", "backend.barriers", "rs_barrier"}};
    for (size_t i = 0; i < sizeof bugs / sizeof *bugs; i++) {
        setenv("RAYSPLIT_FAULT", bugs[i].fault, 1);
        expect_blame(bugs[i], CHECK_PLANTED("--quiet"));
    }
}

Test(blame, falls_on_the_rule_that_an_intersector_breaks) {
    static const planted bugs[] = {{"other_weights", "intersector.hits", "the closest hit"},
                                   {"endless_shadows", "intersector.hits", "with any_hit"},
                                   {"no_translation", "intersector.transforms", "a shared mesh"},
                                   {"open_range", "intersector.range", "at t_max itself"},
                                   {"cracks", "intersector.watertight", "gives a miss"},
                                   {"last_tie", "intersector.ties", "of the 84 triangles"},
                                   {"one_tie_an_instance", "intersector.ties", "of the 84 triangles"},
                                   {"short_primitives", "intersector.triangles", "primitive 65536"},
                                   {"short_instances", "intersector.instances", "instance 1024"}};
    for (size_t i = 0; i < sizeof bugs / sizeof *bugs; i++) {
        setenv("RAYSPLIT_FAULT", bugs[i].fault, 1);
        expect_blame(bugs[i], CHECK_PLANTED("--only", bugs[i].check));
    }
}

#define RENDER_PLANTED \
    (SOURCE_FOLDER "/scenes/box.ini"), "--device", "planted", "--plugin-path", PLANTED_FOLDER

Test(blame, a_render_is_refused_with_the_field_that_is_missing) {
    setenv("RAYSPLIT_FAULT", "no_queues", 1);
    EXPECT(RUN(RENDER_PLANTED, "-o", "box.png"), 1, "rs_limits.queues");
    cr_expect_not(file_exists("box.png"));
    setenv("RAYSPLIT_FAULT", "no_wait", 1);
    expect_blame((planted){"no_wait", "load", "rs_backend.wait"}, CHECK_PLANTED("--quiet"));
}

Test(blame, settings_reach_the_device) {
    expect_blame((planted){"--set", "backend.limits", "rs_limits.pool"},
                 CHECK_PLANTED("--set", "device.x_fault=no_pool"));
    EXPECT(CHECK_PLANTED("--set", "device.x_other=1"), 2, "no option 'other'");
    EXPECT(CHECK_PLANTED("--set", "device.pol=1"), 2, "did you mean 'pool'");
    EXPECT(CHECK_PLANTED("--set", "render.samples=1"), 2, "only device.KEY");
    /* The target cannot hold the film. A check's own option wins over the same key. */
    const outcome *result = RUN("conformance", "--set", "device.max_allocation=1K", "--only", "feature.plain",
                                "--only", "blocks.long.reduce_in_pieces");
    cr_expect(strstr(result->out, "FAILED   feature.plain") && strstr(result->out, "passed   blocks.long"),
              "%s", result->out);
}
