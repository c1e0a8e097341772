/* A model may come from a stranger. It reads only its own files, and its name cannot forge the log. */
#include "host/base/converter.h"
#include "tests/support/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TINY "--size", "8x8", "--samples", "1", "-o", "out.png"
#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"

static void put_format(const char *path, const char *format, const char *name) {
    char text[8192];
    snprintf(text, sizeof text, format, name);
    put_text(path, text);
}

static void set_up(void) {
    static const char *const folders[] = {"upload",  "upload/sub",   "upload2",
                                          "private", "private/deep", "Textures"};
    workspace_enter();
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        cr_assert(mkdir(folders[i], 0700) == 0);
    put_text("sky.ini", "[render]\nwidth = 2\nheight = 2\nsamples = 1\n[world]\ncolor = 1\n");
    RENDER("sky.ini", "-o", "private/photo.png", "-o", "upload2/photo.png", "-o", "Textures/wood.png", "-o",
           "upload/own.png", "-o", "top.png");
    put_text("upload/a.obj", "mtllib sub/a.mtl\n" TRIANGLE);
}

TestSuite(leaks, .init = set_up, .fini = workspace_leave);

/* The MTL is in upload/sub. */
static void name_texture(const char *name) {
    put_format("upload/sub/a.mtl", "newmtl m\nmap_Kd %s\n", name);
}

static const char *absolute(const char *path) {
    static char text[4096];
    char *folder = get_current_dir_name();
    snprintf(text, sizeof text, "%s/%s", folder, path);
    free(folder);
    return text;
}

static void expect_refusal_until_allowed(const char *model) {
    EXPECT(RUN(model, TINY), 2, "--allow-path");
    EXPECT(RUN("info", model), 2, "--allow-path");
    EXPECT(RUN("info", model, "--allow-path", "private/deep"), 2, "--allow-path");
    RENDER("info", model, "--strict", "--allow-path", "Textures", "--allow-path", "./private/");
}

Test(leaks, no_spelling_reaches_another_folder) {
    const char *const names[] = {"../../private/photo.png",
                                 "..\\..\\PRIVATE\\Photo.PNG",
                                 "../../Textures/../private/photo.png",
                                 "./../sub/../../private/photo.png",
                                 "../../upload2/photo.png",
                                 "../../top.png",
                                 absolute("private/photo.png"),
                                 NULL};
    for (const char *const *name = names; *name; name++) {
        name_texture(*name);
        EXPECT(RUN("upload/a.obj", TINY), 2, "a.mtl:2", "outside the model's folder", "--allow-path");
    }
    EXPECT(RUN("voxelize", "upload/a.obj", "-o", "a.svo", "--resolution", "4"), 2, "--allow-path");
    RENDER("voxelize", "upload/a.obj", "-o", "a.svo", "--resolution", "4", "--allow-path", "private");
    EXPECT(RUN("upload/a.obj", "--allow-path", "privat"), 2, "privat is not a folder");
    cr_assert(!file_exists("out.png"));
}

Test(leaks, a_models_own_files_are_read) {
    cr_assert(symlink("../private/deep", "upload/linked") == 0 &&
              link("top.png", "private/deep/kept.png") == 0 && link("top.png", "private/own.png") == 0);
    const char *const names[] = {"../own.png",
                                 "../../upload/own.png",
                                 "..\\..\\textures\\wood.png",
                                 "../linked/kept.png",
                                 "../../private/own.png",
                                 "C:\\Users\\me\\own.png",
                                 absolute("upload/own.png"),
                                 NULL};
    for (const char *const *name = names; *name; name++) {
        name_texture(*name);
        RENDER("info", "upload/a.obj", "--strict");
    }
    name_texture("../linked/../photo.png");
    EXPECT(RUN("info", "upload/a.obj"), 0, "a texture is left out");
    put_text("upload/free.ini", "[world]\ncolor = 1\n[material m]\nbase_color_texture = "
                                "../private/photo.png\n[object a]\nshape = quad\nmaterial = m\n");
    RENDER("info", "upload/free.ini", "--strict");
}

#define GLTF(buffer_uri, rest)                                                                               \
    "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],\"buffers\":[{\"byteLength\":36,\"uri\":"     \
    "\"" buffer_uri "\"}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"accessors\":[{"               \
    "\"bufferView\":0,\"componentType\":5126,"                                                               \
    "\"count\":3,\"type\":\"VEC3\"},{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC2\"}" \
    "],"                                                                                                     \
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0,\"TEXCOORD_0\":1},\"material\":0}]}]"      \
    "," rest "}"

Test(leaks, every_format_that_names_files_is_held_to_it) {
    const float corners[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    put_bytes("private/data", corners, sizeof corners);
    put_bytes("upload/own.bin", corners, sizeof corners);
    put_text("private/b.mtl", "newmtl m\nKd 1 0 0\n");
    put_text("upload/b.obj", "mtllib ../private/b.mtl\n" TRIANGLE);
    expect_refusal_until_allowed("upload/b.obj");
    put_text("upload/buffer.gltf", GLTF("%2e%2e/private/data", "\"materials\":[{}]"));
    expect_refusal_until_allowed("upload/buffer.gltf");
    put_format("upload/image.gltf",
               GLTF("own.bin",
                    "\"images\":[{\"uri\":\"file://%s\"}],\"textures\":[{\"source\":0}],\"materials\":[{"
                    "\"emissiveFactor\":[1,1,1],\"emissiveTexture\":{\"index\":0}}]"),
               absolute("private/photo.png"));
    expect_refusal_until_allowed("upload/image.gltf");
    put_text("upload/a.ply",
             "ply\nformat ascii 1.0\ncomment TextureFile ../private/photo.png\nelement vertex 3\n"
             "property float x\nproperty float y\nproperty float z\nproperty float s\nproperty float t\n"
             "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
             "0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n3 0 1 2\n");
    expect_refusal_until_allowed("upload/a.ply");
    put_text(
        "upload/a.nhdr",
        "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 3 3 4\nencoding: raw\ndata file: ../private/data\n");
    expect_refusal_until_allowed("upload/a.nhdr");
}

#define X3D(content) "<?xml version=\"1.0\"?><X3D><Scene>" content "</Scene></X3D>"

Test(leaks, nor_does_a_converter_include_other_files) {
    if (!converter_is_installed("assimp"))
        cr_skip_test("assimp is not installed");
    put_text("private/secret.x3d", X3D("<Shape><Box/></Shape>"));
    put_text("upload/a.x3d", X3D("<Inline DEF='>' url = 'sub/b.x3d'/>"));
    put_text("upload/sub/b.x3d", X3D("<Inline url=\"../../private/secret.x3d\"/>"));
    EXPECT(RUN("info", "upload/a.x3d"), 2, "b.x3d", "--allow-path");
    put_text("upload/a.x3d", X3D("<Inline url='&#46;./private/secret.x3d'/>"));
    EXPECT(RUN("info", "upload/a.x3d"), 2, "plain relative path");
    put_text("upload/a.x3d", X3D("<Inline url='../private/secret.x3d'/>"));
    EXPECT(RUN("info", "upload/a.x3d"), 2, "--allow-path");
    RENDER("info", "upload/a.x3d", "--allow-path", "private");
}

Test(leaks, a_name_cannot_start_a_line_of_the_log) {
    put_text("a\nforged.obj", "mtllib gone.mtl\n" TRIANGLE);
    put_text("b\r\nforged\xe2\x80\xa8.ply", "junk");
    const char *log = EXPECT(RUN("a\nforged.obj", "b\r\nforged\xe2\x80\xa8.ply", "sky.ini"), 2,
                             "warning: a?forged.obj", "Wrote a?forged.png", "Failed:")
                          ->err;
    cr_assert(!strstr(log, "\nforged") && !strpbrk(log, "\r\xe2"), "%s", log);
}
