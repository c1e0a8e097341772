/* Octrees in whole renders: against the mesh that they were made from, in furnaces, and short of cache. */
#include "tests/render/measure.h"

static const char knot[] = SOURCE_FOLDER "/scenes/meshes/knot.ply";

static void set_up(void) {
    workspace_enter();
    RENDER("voxelize", knot, "-o", "knot.svo", "--resolution", "400");
}

TestSuite(voxels, .init = set_up, .fini = workspace_leave);

/* The world is hidden, so the mean is the knot's alone. */
#define LIT_KNOT                                                                                    \
    "[render]\nwidth=48\nheight=48\nsamples=16\n[camera]\nposition=0.5 1 2\nlook_at=0 0 "           \
    "0\nfov=30\n[world]\ncolor=0.5\nhidden=true\n"                                                  \
    "[light sun]\ntype=sun\ndirection=1 -1 -1\nirradiance=3\n[material clay]\nspecular=0\n[object " \
    "knot]\nmaterial=clay\n"

Test(voxels, are_as_bright_as_their_mesh) {
    const double mesh = mean_radiance(LIT_KNOT "file=%s\n", knot);
    cr_assert_gt(mesh, 0.05);
    EXPECT_WITHIN(0.03, mean_radiance(LIT_KNOT "file=knot.svo\n[octree]\nlod=0\n"), mesh, "%s",
                  "at full depth");
}

/* A density that falls evenly from the centre, so that the inside has gradients too. */
static void put_ball(void) {
    enum {
        SIDE = 40
    };
    FILE *file = fopen("ball.nrrd", "wb");
    cr_assert(file && fprintf(file, "NRRD0004\ntype: uchar\ndimension: 3\nsizes: %d %d %d\nencoding: raw\n\n",
                              SIDE, SIDE, SIDE) > 0);
    for (int z = 0; z < SIDE; z++)
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                cr_assert_neq(fputc((int)(250 - 7 * hypot(hypot(x - 19.5, y - 19.5), z - 19.5)), file), EOF);
    cr_assert_eq(fclose(file), 0);
}

Test(voxels, of_any_white_material_vanish_in_a_furnace) {
    put_ball();
    const char *const materials[] = {"specular=0", "metallic=1\nroughness=0", "transmission=1\nroughness=0",
                                     "alpha=0.5\nspecular=0", "subsurface=1\nsubsurface_radius=3"};
    for (int smooth = 0; smooth < 2; smooth++) {
        RENDER("voxelize", "ball.nrrd", "-o", "ball.svo", "--normal-bits", smooth ? "8" : "0");
        for (int i = 0; i < 5; i++)
            EXPECT_WITHIN(
                0.02,
                mean_radiance(
                    "[world]\ncolor=1\n[octree]\nlod=0\n[material white]\nbase_color=1\n%s\n[object "
                    "ball]\nfile=ball.svo\nmaterial=white\nrotate=10 20 30\n",
                    materials[i]),
                1, "%s, smooth: %d", materials[i], smooth);
    }
}

Test(voxels, level_of_detail_touches_fewer_pages) {
    put_text("scene.ini", LIT_KNOT "file=knot.svo\n");
    RENDER("scene.ini", "--stats", "coarse.json");
    RENDER("scene.ini", "--stats", "fine.json", "--set", "octree.lod=0");
    const double coarse = json_at(read_json("coarse.json"), "octree.touched_bytes");
    cr_expect_lt(5 * coarse, json_at(read_json("fine.json"), "octree.touched_bytes"));
}

Test(voxels, a_cache_too_small_is_refused_with_the_least_that_works) {
    put_text("scene.ini", LIT_KNOT "file=knot.svo\n[octree]\nlod=0\n");
    EXPECT(RUN("scene.ini", "--set", "octree.cache=511K"), 2, "too small", "512K");
    RENDER("scene.ini", "--set", "octree.cache=512K", "--stats", "stats.json");
    cr_expect_eq(json_at(read_json("stats.json"), "octree.peak_resident_bytes"), 512 * 1024);
}

Test(voxels, a_preview_never_waits_and_says_so) {
    put_text("scene.ini", LIT_KNOT "file=knot.svo\n[octree]\nlod=0\ncache=512K\npreview=true\n");
    EXPECT(RUN("scene.ini", "--samples", "64", "--stats", "stats.json", "-o", "preview.exr"), 0,
           "coarser voxel");
    cr_expect_eq(json_at(read_json("stats.json"), "octree.waiting_bytes"), 0);
    cr_expect_gt(json_at(read_json("stats.json"), "octree.evictions"), 0);
    cr_expect_gt(image_mean("preview.exr", 0), 0.05);
}
