/* Nothing in [device], no thread count and no cache size may show in the image. */
#include "tests/support/program.h"

#include <string.h>

TestSuite(same_bits, .init = workspace_enter, .fini = workspace_leave);

static const char plain[] =
    "[render]\nwidth=45\nheight=37\nsamples=6\n[film]\nprecision=float\n"
    "[camera]\nposition=0 1.5 4\nlook_at=0 0.3 0\naperture_radius=0.02\n[world]\ncolor=0.3\n[light "
    "sun]\ntype=sun\ndirection=1 -2 -1\n"
    "[light bulb]\ntype=point\nposition=1 2 1\nradius=0.2\n[material "
    "glass]\ntransmission=1\nroughness=0.1\n[material lamp]\nemission=5\n"
    "[object floor]\nshape=quad\nscale=8\n[object ball]\nshape=sphere\nmaterial=glass\ntranslate=-1 0.5 0\n"
    "[object lamp]\nshape=cube\nmaterial=lamp\nscale=0.3\ntranslate=1 0.15 1\n";

static const char rich[] =
    "[render]\nblur_glossy=0.2\nclamp=20\n[film]\npasses=all\ntransparent=true\n[material "
    "glass]\nattenuation_color=0.5 0.8 0.9\n"
    "[material wax]\nsubsurface=1\nclearcoat=1\n[material "
    "veil]\nalpha=0.5\nsheen_color=1\nsingle_sided=true\n"
    "[volume mist]\nscattering=1 2 3\n[volume smoke]\nscattering=2\nemission=0.2\ngrid=grid.nrrd\n[object "
    "floor]\nshadow_catcher=true\n"
    "[object wax]\nshape=sphere\nmaterial=wax\ntranslate=1 0.5 -1\n[object "
    "veil]\nshape=cube\nmaterial=veil\ntranslate=0 0.6 1\n"
    "[object mist]\nshape=cube\nmaterial=none\ninterior=mist\ntranslate=0 0.5 0\n[object "
    "smoke]\nshape=cube\nmaterial=none\ninterior=smoke\ntranslate=0.3 1 0\n"
    "[object hole]\nshape=sphere\nholdout=true\nscale=0.3\ntranslate=-1 1.3 0\n";

static const char voxels[] =
    "[object knot]\nfile=knot.svo\ntranslate=0 0.7 0\n[object twin]\nfile=knot.svo\nscale=0.5 0.7 "
    "-0.5\nrotate=20 30 0\ntranslate=1 0.5 0.5\n";

static const char knot[] = SOURCE_FOLDER "/scenes/meshes/knot.ply";

static void write_scene(bool with_rich, bool with_voxels) {
    put_text("plain.ini", plain);
    put_text("rich.ini", with_rich ? rich : "");
    put_text("voxels.ini", with_voxels ? voxels : "");
    put_text("grid.nrrd",
             "NRRD0004\ntype: float\ndimension: 3\nsizes: 2 2 2\nencoding: ascii\n\n0 1 2 0 3 0 1 2\n");
    if (with_voxels)
        RENDER("voxelize", knot, "-o", "knot.svo", "--resolution", "400");
}

#define SCENE "plain.ini", "rich.ini", "voxels.ini"

static void expect_no_setting_shows(void) {
    const char *const settings[][2] = {{"2", "device.schedule=queued"}, {"5", "device.pool=37"},
                                       {"1", "device.pool=1"},          {"3", "device.pool=50000"},
                                       {"2", "device.sort=true"},       {"1", "device.sort=false"}};
    RENDER(SCENE, "-o", "first.exr", "--threads", "1");
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        RENDER(SCENE, "-o", "again.exr", "--threads", settings[i][0], "--set", settings[i][1]);
        cr_expect(same_bytes("first.exr", "again.exr"), "%s threads, %s", settings[i][0], settings[i][1]);
    }
    RENDER(SCENE, "-o", "first.exr", "--threads", "1", "--set", "device.accelerator=portable");
    RENDER(SCENE, "-o", "again.exr", "--threads", "4", "--set", "device.accelerator=portable", "--set",
           "device.sort=true");
    cr_expect(same_bytes("first.exr", "again.exr"));
    RENDER(SCENE, "-o", "again.exr", "--set", "device.accelerator=portable", "--seed", "1");
    cr_expect_not(same_pixels("first.exr", "again.exr"));
}

Test(same_bits, in_a_plain_scene) {
    write_scene(false, false);
    expect_no_setting_shows();
}

Test(same_bits, with_every_feature) {
    write_scene(true, false);
    expect_no_setting_shows();
}

static void expect_no_cache_shows(const char *device, const char *lod) {
    const char *const settings[][3] = {{"octree.cache=512K", "2", "device.pool="},
                                       {"octree.cache=544K", "3", "device.pool=2"},
                                       {"octree.cache=800K", "1", "device.pool=100"},
                                       {"octree.cache=1300K", "2", "device.sort=true"}};
    RENDER(SCENE, "-o", "first.exr", "--device", device, "--set", lod, "--stats", "stats.json");
    cr_expect_eq(json_at(read_json("stats.json"), "octree.faults"), 0);
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        const char *pool = strcmp(device, "cpu") == 0 || i != 1 ? settings[i][2] : "device.pool=1000";
        RENDER(SCENE, "-o", "again.exr", "--device", device, "--set", lod, "--set", settings[i][0],
               "--threads", settings[i][1], "--set", pool, "--stats", "stats.json");
        cr_expect(same_bytes("first.exr", "again.exr"), "%s, %s", lod, settings[i][0]);
        cr_expect(i > 0 || json_at(read_json("stats.json"), "octree.evictions") > 0, "%s", lod);
    }
}

/* So that the level of detail changes across the model, and leaves more than the least cache. */
#define FINE_LOD "octree.lod=0.11"

Test(same_bits, for_any_cache) {
    write_scene(false, true);
    expect_no_cache_shows("cpu", "octree.lod=0");
    expect_no_cache_shows("cpu", FINE_LOD);
}

Test(same_bits, for_any_cache_with_every_feature) {
    write_scene(true, true);
    expect_no_cache_shows("cpu", "octree.lod=0");
}

Test(same_bits, for_any_cache_on_opencl) {
    need_device("opencl");
    write_scene(false, true);
    expect_no_cache_shows("opencl", "octree.lod=0");
    expect_no_cache_shows("opencl", FINE_LOD);
}
