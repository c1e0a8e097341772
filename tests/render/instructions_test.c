/* The CPU's vector code against its baseline, which takes one path at a time. Only Embree's bits may differ.
 */
#include "tests/support/program.h"

#include <string.h>

static void need_vector_code(void) {
    workspace_enter();
    if (strstr(RENDER("devices", "--verbose")->out, "baseline kernels")) {
        workspace_leave();
        cr_skip_test("this processor runs only the baseline");
    }
}

TestSuite(instructions, .init = need_vector_code, .fini = workspace_leave);

#define KNOT SOURCE_FOLDER "/scenes/meshes/knot.ply"
#define SUN "[light sun]\ntype=sun\ndirection=1 -2 -1\nangle=2\n"
#define PANEL                                                                                                \
    "[material lamp]\nemission=9\n[object panel]\nshape=quad\nmaterial=lamp\nrotate=180 0 0\ntranslate=0 2 " \
    "0\n"
#define BULBS "[light a]\ntype=point\nposition=1 2 1\nradius=0.2\n[light b]\ntype=point\nposition=-1 1 1\n"

static const char stage[] =
    "[render]\nwidth=43\nheight=31\nsamples=5\n[film]\nprecision=float\n"
    "[camera]\nposition=0 1.5 4\nlook_at=0 0.3 0\n[material matte]\nspecular=0\nbase_color=0.7 0.6 0.5\n"
    "[object floor]\nshape=quad\nscale=8\nmaterial=matte\n"
    "[object block]\nshape=cube\nmaterial=matte\nscale=0.5\nrotate=0 30 0\ntranslate=1.2 0.25 0\n";

static void expect_same_bits(const char *objects, const char *lights, const char *accelerator) {
    put_text("stage.ini", stage);
    put_text("objects.ini", objects);
    put_text("lights.ini", lights);
    RENDER("stage.ini", "objects.ini", "lights.ini", "-o", "vector.exr", "--set", accelerator);
    RENDER("stage.ini", "objects.ini", "lights.ini", "-o", "baseline.exr", "--set", accelerator, "--set",
           "device.x_instructions=baseline");
    cr_expect(same_bytes("vector.exr", "baseline.exr"), "%s%s", objects, lights);
    RENDER("stage.ini", "objects.ini", "lights.ini", "-o", "narrow.exr", "--set", accelerator, "--set",
           "device.x_instructions=avx2");
    cr_expect(same_bytes("vector.exr", "narrow.exr"), "in eight lanes: %s%s", objects, lights);
    cr_expect_gt(image_mean("vector.exr", 0), 1e-3, "%s", lights);
}

Test(instructions, agree_under_every_kind_of_light) {
    const char objects[] = "[object knot]\nfile=" KNOT "\nmaterial=matte\ntranslate=0 0.7 0\n"
                           "[material brass]\nmetallic=0.7\nroughness=0.3\nbase_color=0.9 0.7 0.2\n"
                           "[object brass]\nshape=sphere\nmaterial=brass\nscale=0.4\ntranslate=0.5 0.2 1\n"
                           "[object plastic]\nshape=sphere\nscale=0.4\ntranslate=-0.5 0.2 1\n"
                           "[material glass]\ntransmission=1\nroughness=0\n"
                           "[object ball]\nshape=sphere\nmaterial=glass\ntranslate=-1.2 0.5 0\n";
    expect_same_bits(objects, SUN "[world]\ncolor=0.2\n", "device.accelerator=portable");
    RENDER("stage.ini", "objects.ini", "lights.ini", "-o", "sky.exr");
    const char *const lights[] = {PANEL, BULBS, BULBS PANEL SUN, "[world]\nimage=sky.exr\n",
                                  SUN "[camera]\naperture_radius=0.05\n"};
    for (size_t i = 0; i < sizeof lights / sizeof *lights; i++)
        expect_same_bits(objects, lights[i], "device.accelerator=portable");
}

Test(instructions, agree_beside_what_lean_scenes_lack) {
    const char objects[] =
        "[film]\npasses=albedo normal direct depth\n[object floor]\nshadow_catcher=true\n"
        "[material side]\nsingle_sided=true\n[object cup]\nshape=sphere\nmaterial=side\ntranslate=0 0.5 0\n"
        "[object flap]\nshape=quad\nmaterial=side\nrotate=250 0 0\ntranslate=0.5 0.5 1\n"
        "[material veil]\nalpha=0.5\n[object veil]\nshape=cube\nmaterial=veil\nscale=0.5\ntranslate=-0.6 0.3 "
        "1\n"
        "[material coat]\nclearcoat=1\n[object coat]\nshape=sphere\nmaterial=coat\ntranslate=-1.2 0.5 0\n"
        "[object hole]\nshape=sphere\nholdout=true\nscale=0.3\ntranslate=-1 1.3 0\n";
    const char *const lights[] = {"[world]\npreset=studio\nhidden=true\n",
                                  SUN PANEL "[world]\ncolor=0.2\n[film]\ntransparent=true\n",
                                  BULBS "[light spot]\ntype=spot\nposition=0 3 1\nlook_at=0 0 0\n"};
    for (size_t i = 0; i < sizeof lights / sizeof *lights; i++)
        expect_same_bits(objects, lights[i], "device.accelerator=portable");
}

Test(instructions, agree_on_every_lobe_in_media_and_under_learning) {
    const char objects[] = "[texture bumps]\ntype=noise\nscale=9\ncolor_a=0.3 0.4 1\ncolor_b=0.7 0.6 1\n"
                           "[material rough]\nnormal_texture=bumps\nroughness_texture=bumps\n[object "
                           "rough]\nshape=sphere\nmaterial=rough\ntranslate=0 0.5 0\n"
                           "[material cloth]\nsheen_color=1\nsheen_roughness=0.4\nanisotropy=0.5\n[object "
                           "cloth]\nshape=sphere\nmaterial=cloth\ntranslate=-1.2 0.5 0\n"
                           "[material wax]\nsubsurface=1\n[object "
                           "wax]\nshape=sphere\nmaterial=wax\nscale=0.5\ntranslate=0.7 0.25 1\n"
                           "[material wine]\ntransmission=1\nroughness=0.2\nattenuation_color=0.8 0.2 0.3\n"
                           "[object wine]\nshape=sphere\nmaterial=wine\nscale=0.5\ntranslate=-0.6 0.26 1\n"
                           "[volume mist]\nscattering=0.5\n[object "
                           "mist]\nshape=cube\nmaterial=none\ninterior=mist\ntranslate=0 1.2 0\n";
    expect_same_bits(objects, BULBS SUN "[world]\ncolor=0.2\n", "device.accelerator=portable");
    expect_same_bits(objects, BULBS SUN "[world]\npreset=studio\n[render]\nlearn=true\n",
                     "device.accelerator=portable");
}

Test(instructions, agree_on_images_however_they_wrap) {
    put_text("stage.ini", stage);
    RENDER("stage.ini", "--set", "world.preset=studio", "-o", "bytes.png");
    RENDER("stage.ini", "--set", "world.preset=studio", "-o", "floats.exr");
    const char objects[] =
        "[texture repeats]\nfile=bytes.png\nuv_scale=3\nuv_rotation=20\n"
        "[texture mirrors]\nfile=floats.exr\nwrap=mirror\nuv_scale=-2.5\n"
        "[texture ends]\nfile=bytes.png\nwrap=clamp\nfilter=nearest\nuv_scale=2\nuv_offset=-0.5\n"
        "[material matte]\nbase_color_texture=mirrors\nnormal_texture=repeats\n"
        "[material mapped]\nbase_color_texture=ends\nmetallic=1\nmetallic_texture=repeats\n"
        "roughness_texture=mirrors\nnormal_texture=ends\nemission=1\nemission_texture=repeats\n"
        "[object a]\nshape=sphere\nmaterial=mapped\ntranslate=0 0.5 0\n"
        "[object b]\nshape=sphere\nmaterial=mapped\nscale=1 0.6 -1\ntranslate=-1.2 0.5 0\n";
    expect_same_bits(objects, SUN "[world]\nimage=floats.exr\n", "device.accelerator=portable");
}

Test(instructions, agree_among_large_triangles) {
    expect_same_bits("", PANEL, "device.accelerator=own");
    expect_same_bits("[material veil]\nalpha=0.5\ntransmission=1\n[object "
                     "veil]\nshape=cube\nmaterial=veil\ntranslate=0 0.5 0\n",
                     PANEL, "device.accelerator=own");
}

#define VOXELS "[object knot]\nfile=knot.svo\nmaterial=matte\ntranslate=0 0.7 0\n"
#define TWIN "[object twin]\nfile=knot.svo\nscale=0.5 0.7 -0.5\nrotate=20 30 0\ntranslate=0.3 0.5 0.3\n"

Test(instructions, agree_in_octrees) {
    const char knot[] = KNOT;
    RENDER("voxelize", knot, "-o", "knot.svo", "--resolution", "300");
    const char *const objects[] = {VOXELS "[octree]\nlod=0\n", VOXELS TWIN "[octree]\nlod=0.2\n",
                                   VOXELS TWIN "[octree]\nlod=0\ncache=512K\n",
                                   VOXELS TWIN
                                   "material=glass\n[material glass]\ntransmission=1\nalpha=0.8\n"};
    for (size_t i = 0; i < sizeof objects / sizeof *objects; i++)
        expect_same_bits(objects[i], SUN "[world]\ncolor=0.2\n", "device.accelerator=own");
}

Test(instructions, agree_under_shared_emitters_and_between_clipping_planes) {
    expect_same_bits("[camera]\nnear=3\nfar=6\n[material glow]\nemission=4\n"
                     "[object a]\nshape=sphere\nmaterial=glow\nscale=0.3\ntranslate=0 1 0\n"
                     "[object b]\nshape=sphere\nmaterial=glow\nscale=0.2 0.6 -0.3\ntranslate=-1 0.5 0\n"
                     "[object c]\nshape=sphere\nmaterial=glow\nscale=0.1\ntranslate=1 1 1\n",
                     BULBS, "device.accelerator=portable");
}
