/* Checkpoints and parts outlive the release that made them, though defaults and readers change. Those in
 * files/models are of release 0.1. If a change makes one of them fail, enter it in
 * host/compile/first_release.c. */
#include "tests/support/program.h"

#include "host/base/file.h"
#include "host/film/film_file.h"

#include <math.h>
#include <stdio.h>

#define SMALL "--size", "8x6", "-o", "out.exr", "--checkpoint"

static const char *const inputs[] = {"wall.gltf", "roof.obj", "both.ini"};

static void fetch(const char *name, const char *ending, const char *copy) {
    char path[1024];
    snprintf(path, sizeof path, SOURCE_FOLDER "/tests/version_1/files/models/%s%s", name, ending);
    input_file old;
    cr_assert(file_open(path, &old, &NO_ERROR));
    put_bytes(copy, old.data, old.size);
    file_close(&old);
}

static void enter(void) {
    workspace_enter();
    const char *const names[] = {"wall.gltf", "roof.obj", "roof.mtl", "both.ini", "bumps.png"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        fetch(names[i], "", names[i]);
}

TestSuite(releases, .init = enter, .fini = workspace_leave);

Test(releases, the_first_ones_checkpoints_keep_their_samples_and_extend) {
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        fetch(inputs[i], ".checkpoint", "old");
        RENDER("merge", "old", "-o", "stored.exr");
        RENDER(inputs[i], SMALL, "old", "--samples", "4");
        cr_expect(image_mean("out.exr", 0) == image_mean("stored.exr", 0), "%s", inputs[i]);
        for (int samples = 5; samples <= 6; samples++) {
            RENDER(inputs[i], SMALL, "old", "--samples", samples == 5 ? "5" : "6", "--stats", "more.json");
            cr_expect(json_at(read_json("more.json"), "devices.0.paths") == 8 * 6, "%s", inputs[i]);
            cr_expect(fabs(image_mean("out.exr", 0) / image_mean("stored.exr", 0) - 1) < 0.2, "%s",
                      inputs[i]);
        }
    }
}

Test(releases, the_first_ones_parts_merge_with_todays) {
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        fetch(inputs[i], ".part", "1.part");
        RENDER(inputs[i], "--size", "34x20", "--samples", "4", "--shard", "2/2", "-o", "2.part");
        RENDER("merge", "1.part", "--partial", "-o", "1.exr");
        RENDER("merge", "2.part", "--partial", "-o", "2.exr");
        const double sum = image_mean("1.exr", 0) + image_mean("2.exr", 0);
        RENDER("merge", "1.part", "2.part", "-o", "12.exr");
        RENDER("merge", "2.part", "1.part", "-o", "21.exr");
        cr_expect(fabs(image_mean("12.exr", 0) / sum - 1) < 1e-3, "%s", inputs[i]);
        cr_expect(fabs(image_mean("21.exr", 0) / sum - 1) < 1e-3, "%s", inputs[i]);
    }
}

Test(releases, the_first_ones_checkpoint_of_another_scene_is_refused) {
    static const char *const changes[][3] = {{"both.ini", "material red.roughness=0.1", "material 'red'"},
                                             {"both.ini", "render.max_bounces=5", "[render]"},
                                             {"both.ini", "light lamp.intensity=2", "light 'lamp'"},
                                             {"both.ini", "camera.near=1", "the camera"},
                                             {"both.ini", "object small.lights=false", "light"},
                                             {"roof.obj", "camera.view=top", "the camera"},
                                             {"roof.obj", "object model.smooth=true", "the meshes"},
                                             {"roof.obj", "material m.replaces=tiles", "material 'm'"},
                                             {"roof.obj", "object model.file=wall.gltf", "the meshes"}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        fetch(changes[i][0], ".checkpoint", "old");
        EXPECT(RUN(changes[i][0], SMALL, "old", "--set", changes[i][1]), 2, "another scene", changes[i][2]);
    }
}

/* Stands for a release that describes every part otherwise, and has a coarser scale for the sums. */
static void make_of_another_release(const char *path) {
    film sums;
    cr_assert(film_file_read(path, &sums, &NO_ERROR));
    for (size_t i = 0; i < sums.fingerprint.count; i++)
        sums.fingerprint.data[i].hash++;
    film_shape coarser = sums.layout.shape;
    coarser.light_exponent -= 3;
    cr_assert(film_reduce(&sums, coarser, &NO_ERROR));
    cr_assert(film_file_write(path, &sums, &NO_ERROR));
    film_free(&sums);
}

Test(releases, any_later_one_knows_a_scene_by_its_keys_and_files) {
    RENDER("roof.obj", SMALL, "kept", "--samples", "4");
    const double mean = image_mean("out.exr", 0);
    make_of_another_release("kept");
    EXPECT(RUN("roof.obj", SMALL, "kept", "--seed", "1"), 2, "another scene");
    EXPECT(RUN("roof.obj", SMALL, "kept", "--no-ground"), 2, "another scene");
    cr_assert(rename("bumps.png", "away.png") == 0);
    EXPECT(RUN("roof.obj", SMALL, "kept"), 2, "another scene");
    cr_assert(rename("away.png", "bumps.png") == 0);
    put_text("roof.mtl", "newmtl tiles\nKd 0 1 0\n");
    EXPECT(RUN("roof.obj", SMALL, "kept"), 2, "another scene");
    fetch("roof.mtl", "", "roof.mtl");
    cr_assert(rename("roof.obj", "renamed.obj") == 0);
    EXPECT(RUN("renamed.obj", SMALL, "kept", "--samples", "5", "--set", "film.dither=false"), 0,
           "another release");
    cr_expect(fabs(image_mean("out.exr", 0) / mean - 1) < 0.1);
}

Test(releases, a_texture_that_has_turned_up_makes_another_scene) {
    cr_assert(rename("bumps.png", "away.png") == 0);
    RENDER("roof.obj", SMALL, "kept", "--samples", "1");
    cr_assert(rename("away.png", "bumps.png") == 0);
    EXPECT(RUN("roof.obj", SMALL, "kept"), 2, "another scene");
}
