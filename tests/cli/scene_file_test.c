/* What scene files mean, and how their faults are reported, as `render info` shows. */
#include "tests/support/program.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

TestSuite(scene_file, .init = workspace_enter, .fini = workspace_leave);

#define TRIANGLE_OBJ "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n"
#define INFO(...) parse_json(RENDER("info", "--json", __VA_ARGS__)->out)

Test(scene_file, faults_name_the_file_the_line_and_the_cause) {
    static const char *const cases[][3] = {
        {"[material brass]\n\nroughnes = 1\n", "a.ini:3: unknown key 'roughnes' in [material brass]",
         "mean 'roughness'?"},
        {"[camra]\n", "a.ini:1: unknown section 'camra'", "mean 'camera'?"},
        {"[camera]\nsamples = 4\n", "a.ini:2:", "a key of [render]"},
        {"[material gold]\n[object a]\nshape = cube\nmaterial = glod\n", "a.ini:4: undefined material",
         "'gold'?"},
        {"[camera]\nposition = 0 nan 1\n", "a.ini:2:", "NaN"},
        {"[camera]\nfov = 1e999\n", "a.ini:2:", "finite"},
        {"[camera]\nfov = 180\n", "a.ini:2:", "must be from"},
        {"[camera]\nfov = 38,5\n", "a.ini:2:", "decimal comma"},
        {"[camera]\nposition = 0,5 1\n", "a.ini:2:", "decimal comma"},
        {"[camera]\nposition = 1 2\n", "a.ini:2:", "one number or three"},
        {"[camera]\nposition = 1\nlook_at = 1\n", "a.ini:3:", "own position"},
        {"[camera]\nposition = 1 0 0\nup = 1 0 0\n", "a.ini:3:", "along the view"},
        {"[render]\nsamples = 1.5\n", "a.ini:2:", "whole number"},
        {"[render]\nsamples = 4\n[film]\n[render]\nSamples = 5\n", "a.ini:5: repeated key 'samples'",
         "line 2"},
        {"[render]\nsamples 4\nseed = 1\n", "a.ini:2:", "key = value"},
        {"[render]\nsamples", "a.ini:2:", "key = value"},
        {"samples = 4\n", "a.ini:1:", "before any [section]"},
        {"[render\n", "a.ini:1:", "closing ']'"},
        {"[material]\n", "a.ini:1:", "needs a name"},
        {"[material a]\nbase_color = #ff8000\n", "a.ini:2:", "#ff8000"},
        {"[scene]\nversion = 2\n", "a.ini:2:", "only 1"},
        {"[device]\npool = 0\n", "a.ini:2:", "from 1"},
        {"[light a]\n", "a.ini:1:", "needs a type"},
        {"[light a]\nradius = 1\ntype = sun\n", "a.ini:2:", "'radius' is for type point"},
        {"[light a]\ntype = sun\ndirection = 0\n", "a.ini:3:", "zero"},
        {"[world]\nimage = a.ini\ncolor = 1\n", "a.ini:3:", "both"},
        {"[world]\nhaze = 2\n", "a.ini:2:", "preset = sky"},
        {"[world]\nvolume = mist\n", "a.ini:2: undefined volume", "mist"},
        {"[camera]\nview = frnt\n", "a.ini:2:", "front, back"},
        {"[camera]\nview = top\nposition = 1\n", "a.ini:3:", "both"},
        {"[camera]\nfov = 9\nfy = 9\n", "a.ini:3:", "both"},
        {"[camera]\nview_height = 2\n", "a.ini:2:", "for type orthographic"},
        {"[light a]\ntype = disc\n", "a.ini:1:", "'radius'"},
        {"[light a]\ntype = rectangle\nsize = 1,5\n", "a.ini:3:", "decimal comma"},
        {"[light a]\ntype = spot\ninner_angle = 50\n", "a.ini:3:", "outer_angle"},
        {"[material none]\n", "a.ini:1:", "another name"},
        {"[texture wood]\n[material a]\nalpha_texture = wod\n", "a.ini:3: undefined texture", "'wood'?"},
        {"[material a]\nalpha_texture = wood.png\n", "a.ini:2: wood.png", "no such file"},
        {"[texture t]\n[material m]\nalpha_texture = t\n[object a]\nshape = cube\nmaterial = m\n",
         "a.ini:1:", "needs a 'file'"},
        {"[object a]\nshape = cube\nholdout = on\nshadow_catcher = on\n", "a.ini:3:", "both"},
        {"[object a]\n", "a.ini:1:", "'shape' or a 'file'"},
        {"[object a]\nshape = spere\n", "a.ini:2:", "mean 'sphere'?"},
        {"[object a]\nshape = quad\nscale = 1 0 1\n", "a.ini:3:", "zero"},
        {"[object a]\nfile = \"gone.ply\n", "a.ini:2:", "closing quote"},
        {"[object a]\nfile = gone.ply\n", "a.ini:2: gone.ply", "no such file"},
        {"[object a]\nfile = cut.ply\n", "a.ini:2: cut.ply", ""},
        {"[world]\nimage = cut.hdr\n", "a.ini:2: cut.hdr", ""},
    };
    put_text("cut.ply",
             "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
             "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n1234");
    put_text("cut.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 2\n1234");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put_text("a.ini", cases[i][0]);
        EXPECT(RUN("info", "a.ini"), 2, cases[i][1], cases[i][2]);
    }
    EXPECT(RUN("gone.ini"), 2, "gone.ini");
}

static void expect_typed_scene(void) {
    const cJSON *info = INFO("a.ini");
    cr_assert(json_at(info, "samples") == 5 && json_at(info, "area") == 2 &&
              json_at(info, "bounds_max.2") == 3);
}

Test(scene_file, every_way_of_typing_a_scene_means_the_same) {
    static const char *const forms[] = {
        "[render]\nsamples=5\n[material m]\n[object a]\nfile = my parts/t.obj\nmaterial = m\nscale = 1 2 "
        "1\ntranslate = 1 2 3",
        "\xef\xbb\xbf[Render]\r\n  SAMPLES : 5 ; few\r\n[ MATERIAL M ] # grey\r\n\t[Object A]\r\n\tFile = "
        "\"My Parts\\T.obj\"\r\n"
        "\tmaterial = m\r\n\tscale = 1,2,1\r\n\ttranslate = 1.0, +2, 3e0 # up\r\n",
        "; old\r[object a]\rfile='my parts/t.obj' ; it\rscale=1\t2\t1\rtranslate=1 2 "
        "3\rrotate=\r[render]\rsamples=\u00a05\r",
    };
    cr_assert(mkdir("my parts", 0700) == 0);
    put_text("my parts/t.obj", TRIANGLE_OBJ);
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        put_text("a.ini", forms[i]);
        expect_typed_scene();
    }
    char utf16[512] = "\xff\xfe";
    for (size_t i = 0; forms[0][i]; i++)
        utf16[2 + 2 * i] = forms[0][i];
    put_bytes("a.ini", utf16, 2 + 2 * strlen(forms[0]));
    expect_typed_scene();
}

Test(scene_file, a_txt_is_a_scene_or_points_by_its_content) {
    put_text("a.ini.txt", "; Saved by Notepad\r\n[render]\r\nsamples = 5\r\n");
    put_text("b.txt", "# x y z\n0 0 0\n1 2 3\n");
    cr_assert(json_at(INFO("a.ini.txt"), "samples") == 5 && json_at(INFO("b.txt"), "points") == 2);
}

Test(scene_file, long_lines_and_names_are_read_whole) {
    char text[4096];
    snprintf(
        text, sizeof text,
        "[render]\nsamples =%500d\n#%500s\n[object %0300d]\nshape = quad\n[object %0300d]\nshape = quad\n", 5,
        "samples = 9", 1, 2);
    put_text("a.ini", text);
    const cJSON *info = INFO("a.ini");
    cr_assert(json_at(info, "samples") == 5 && json_at(info, "objects") == 2);
}

Test(scene_file, later_layers_win_and_paths_follow_their_own_file) {
    cr_assert(mkdir("sub", 0700) == 0);
    put_text("sub/t.obj", TRIANGLE_OBJ);
    put_text("a.ini",
             "[render]\nwidth = 10\nheight = 20\nsamples = 3\n[object a.b]\nshape = cube\nscale = 2\n");
    put_text("sub/b.ini", "[render]\nwidth = 30\nsamples =\n[object A.B]\nshape =\nfile = t.obj\n");
    const cJSON *info = INFO("a.ini", "sub/b.ini");
    cr_assert(json_at(info, "size.0") == 30 && json_at(info, "size.1") == 20 &&
              json_at(info, "samples") == 64);
    cr_assert(json_at(info, "area") == 4);
    info = INFO("--set", "object a.b.scale=0.5", "a.ini", "--set=render.width=7");
    cr_assert(json_at(info, "area") == 1.5 && json_at(info, "size.0") == 7);
    EXPECT(RUN("info", "a.ini", "--set", "render.widht=1"), 2, "--set: unknown key 'widht'");
    EXPECT(RUN("info", "a.ini", "--set", "width=1"), 2, "SECTION.KEY=VALUE");
}

Test(scene_file, scale_comes_before_rotation_about_x_y_z_and_translation) {
    put_text("t.obj", "v 1 2 3\nv 1 2 4\nv 1 3 3\nf 1 2 3\n");
    put_text("a.ini", "[object a]\nfile = t.obj\nscale = -2 1 1\nrotate = 90 90 180\ntranslate = 1e9 0 0\n");
    /* (-2, y, z) becomes (-2, -z, y), then (y, -z, 2), then (-y, z, 2). */
    const cJSON *info = INFO("a.ini");
    cr_assert(json_at(info, "bounds_min.0") == 1e9 - 3 && json_at(info, "bounds_max.0") == 1e9 - 2);
    cr_assert(json_at(info, "bounds_min.1") == 3 && json_at(info, "bounds_max.1") == 4 &&
              json_at(info, "bounds_min.2") == 2);
}

Test(scene_file, many_objects_share_one_mesh) {
    put_text("t.obj", TRIANGLE_OBJ);
    FILE *file = fopen("a.ini", "w");
    cr_assert(file);
    for (int i = 0; i < 20000; i++)
        fprintf(file, "[material m%d]\n[object o%d]\nfile = %st.obj\nmaterial = m%d\n", i, i,
                i % 2 ? "./" : "", i);
    fclose(file);
    const cJSON *info = INFO("a.ini");
    cr_assert(json_at(info, "meshes") == 1 && json_at(info, "triangles") == 20000 &&
              json_at(info, "materials") == 20000);
}

Test(scene_file, strict_makes_warnings_errors) {
    put_text("t.obj", "mtllib gone.mtl\n" TRIANGLE_OBJ);
    put_text("empty.ini", "");
    EXPECT(RUN("info", "empty.ini", "--strict"), 2, "no light");
    EXPECT(RUN("info", "t.obj"), 0, "warning:", "gone.mtl");
    EXPECT(RUN("info", "t.obj", "--strict"), 2, "gone.mtl", "--strict");
    EXPECT(RUN("t.obj", "--strict", "--plugin-path", MOCK_PLUGINS, "--device", "mock"), 2, "gone.mtl",
           "--strict");
}

Test(scene_file, bad_usage_is_explained) {
    put_text("a.ini", "");
    EXPECT(RUN("--quiet"), 2, "no input file");
    EXPECT(RUN("a.ini", "--sample", "4"), 2, "did you mean '--samples'?");
    EXPECT(RUN("a.ini", "--samples"), 2, "--samples needs a value");
    EXPECT(RUN("a.ini", "--samples", "0"), 2, "--samples: ", "from 1");
    EXPECT(RUN("a.ini", "--size", "100"), 2, "1920x1080");
    EXPECT(RUN("a.ini", "--threads", "many"), 2, "--threads");
    EXPECT(RUN("a.ini", "-o", "a.bmp"), 2, "a.bmp", ".png");
    EXPECT(RUN("a.ini", "--stats", "a.ini"), 2, ".json");
    cr_assert(strstr(RENDER("--help")->out, "--time-limit SECONDS") &&
              strstr(RENDER("--version")->out, "raysplit "));
}
