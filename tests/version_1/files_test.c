/* Today's host loads the plugins of version 1, and reads its files. */
#include "tests/support/program.h"

#include "host/base/file.h"

#include <math.h>

#define OLD(name) (SOURCE_FOLDER "/tests/version_1/files/" name)

TestSuite(version_1, .init = workspace_enter, .fini = workspace_leave);

Test(version_1, a_plugin_of_the_first_header_draws) {
    put_text("sky.ini", "[world]\ncolor = 0.25 0.5 2\n[film]\nprecision = float\n");
    RENDER("sky.ini", "--device", "tiny", "--plugin-path", OLD_PLUGINS, "--size", "40x40", "-o", "sky.exr");
    cr_expect(image_mean("sky.exr", 0) == 0.25 && image_mean("sky.exr", 2) == 2);
    EXPECT(RUN(OLD("scene.ini"), "--device", "tiny", "--plugin-path", OLD_PLUGINS), 2, "'light.sun'");
}

Test(version_1, a_back_end_of_the_first_sdk_conforms) {
    const outcome *result = RUN("conformance", "--device", "example", "--plugin-path", OLD_PLUGINS, "--only",
                                "film", "--only", "blocks.short", "--only", "table.errors", "--only",
                                "feature.plain", "--only", "feature.octree.full_depth", "--json");
    cr_expect(result->status == 0 && json_at(parse_json(result->out), "skipped") == 0, "%s", result->out);
}

/* Another seed differs by noise, as a later sampler would. */
Test(version_1, a_scene_means_what_it_meant) {
    RENDER(OLD("scene.ini"), "--strict", "--seed", "8", "-o", "today.exr");
    const cJSON *figures = parse_json(RENDER("diff", "today.exr", OLD("scene.exr"), "--json")->out);
    cr_expect(fabs(json_at(figures, "mean_ratio") - 1) < 0.003, "%g", json_at(figures, "mean_ratio"));
    cr_expect(json_at(figures, "relative_mse") < 3e-4, "%g", json_at(figures, "relative_mse"));
}

Test(version_1, an_octree_holds_what_it_held) {
    static const char *const keys[] = {"voxels", "resolution", "bounds_min.0", "bounds_max.1",
                                       "bounds_max.2"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const double expected = json_at(read_json(OLD("knot.json")), keys[i]);
        cr_expect(json_at(parse_json(RENDER("info", OLD("knot.svo"), "--json")->out), keys[i]) == expected,
                  "%s", keys[i]);
    }
}

Test(version_1, shards_merge) {
    RENDER("merge", OLD("scene.1.part"), OLD("scene.2.part"), "-o", "merged.exr");
    cr_expect(same_pixels("merged.exr", OLD("scene.exr")));
}

Test(version_1, a_checkpoint_goes_on) {
    input_file old;
    cr_assert(file_open(OLD("scene.checkpoint"), &old, &NO_ERROR));
    put_bytes("copy", old.data, old.size);
    file_close(&old);
    RENDER(OLD("scene.ini"), "--checkpoint", "copy", "-o", "same.exr");
    cr_expect(same_pixels("same.exr", OLD("scene.exr")));
    RENDER(OLD("scene.ini"), "--checkpoint", "copy", "--samples", "513", "--stats", "more.json", "-o",
           "more.exr");
    cr_expect(json_at(read_json("more.json"), "devices.0.paths") == 36 * 20);
}
