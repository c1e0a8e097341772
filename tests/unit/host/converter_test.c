/* Formats that go through another program: with stand-ins for it, and with assimp where it is installed. */
#include "gltf_files.h"
#include "host/base/converter.h"

#include <glob.h>
#include <limits.h>
#include <sys/stat.h>

static void start(void) {
    start_gltf();
    setenv("TMPDIR", scratch_folder, 1);
}

TestSuite(converter, .init = start, .fini = leave_scratch);

/* Makes this the only program that can be found. */
static void install(const char *name, const char *script) {
    char text[1024] = "";
    APPEND(text, "#!/bin/sh\nPATH=/usr/bin:/bin\n%s\n", script);
    put_text(name, text);
    cr_assert(chmod(name, 0700) == 0 && setenv("PATH", scratch_folder, 1) == 0);
}

static void expect_nothing_left(void) {
    glob_t found;
    cr_assert_eq(glob("raysplit-*", 0, NULL, &found), GLOB_NOMATCH);
}

/* From draco_transcoder: a unit square with coordinates and colours, whose top follows a second joint. */
static const char draco_square[] =
    "{'asset':{'version':'2.0'},'extensionsRequired':['KHR_draco_mesh_compression'],'buffers':[{'byteLength':"
    "272,"
    "'uri':'data:;base64,"
    "RFJBQ08CAgEBAAAABAIEAgAAAR//ARH/ARH/ARH/ARH/AREFAAAAAQAA/wAAAgAAAwAAAQIJAwAAAgEEAgQAAQEBAAkD"
    "AAICAQMJAgADAgEECQQABAIBAQEAAwMBMAEQAwAkgkoEAAAAAP8AAAAAAAAAAAAAAAAAAAAAAIA/CAEBAQACAwFAAQAR"
    "AQAAAAABAAAAAQEBAAMDATABEAMAJIJKBAAAAAD/BwAAAAAAAAAAAAAAAAAAAACAPwsFAQEAAwMBMAEQAwAkgiYAAgAA"
    "AIACgHAAAAAA/wMAAAAAAAAAAAAAAACAPwoBAQEBAQEBQAEAAAAAAAAAAAAAAIA/AAAAAAAAAAAAAAAAAACAPwg="
    "'}],'bufferViews':[{'buffer':0,'byteLength':272}],'accessors':[{'componentType':5121,'count':6,'type':'"
    "SCALAR'},"
    "{'componentType':5126,'count':4,'type':'VEC3'},{'componentType':5126,'count':4,'type':'VEC3'},"
    "{'componentType':5126,'count':4,'type':'VEC2'},{'componentType':5121,'count':4,'type':'VEC4'},"
    "{'componentType':5126,'count':4,'type':'VEC4'}],'meshes':[{'primitives':[{'indices':0,'material':0,"
    "'attributes':{'POSITION':1,'COLOR_0':2,'TEXCOORD_0':3,'JOINTS_0':4,'WEIGHTS_0':5},"
    "'extensions':{'KHR_draco_mesh_compression':{'bufferView':0,"
    "'attributes':{'COLOR_0':0,'JOINTS_0':1,'POSITION':2,'TEXCOORD_0':3,'WEIGHTS_0':4}}}}]}],"
    "'materials':[{'emissiveFactor':[1,1,1],'extensions':{'KHR_materials_emissive_strength':{'"
    "emissiveStrength':7}}}],"
    "'skins':[{'joints':[1,2]}],'nodes':[{'mesh':0,'skin':0},{},{'translation':[0,2,0]}]}";

#define KTX_MODEL                                                                                         \
    MESH("'material':0,'attributes':{'POSITION':0}")                                                      \
    "," ONE_NODE ",'images':[{'uri':'a.ktx2'}],"                                                          \
    "'textures':[{'extensions':{'KHR_texture_basisu':{'source':0}}}],'extensionsRequired':['KHR_texture_" \
    "basisu'],"                                                                                           \
    "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}]"

Test(converter, without_one_the_refusal_names_the_command) {
    install("assimp", "exit 0");
    setenv("PATH", ".:", 1); /* The working folder is never searched. */
    put_text("a.FBX", "x");
    expect_refusal("a.FBX", "assimp export \"a.FBX\" model.glb");
    put_text("a.ktx2", "\xabKTX 20");
    put_gltf(KTX_MODEL);
    expect_refusal("a.gltf", "ktx extract");
}

Test(converter, names_reach_it_whole_and_what_it_drops_is_told) {
    const char *name = "-a b; $(c) 'd'.dae";
    put_gltf(TRIANGLE "," ONE_NODE);
    rename("a.gltf", name);
    install("assimp",
            "if [ $1 = export ]; then cp \"$2\" \"$3\"; else\n"
            "printf \"Cameras: 1\\nLights: 0\\nTexture Refs:\\n  'bumps.png'\\n\\nNodes:\\n'x'\\n\"; fi");
    expect_shape(name, 1, 0.5);
    cr_assert(strstr(warned, "cameras") && strstr(warned, "'bumps.png'") && !strstr(warned, "lights") &&
                  !strstr(warned, "'x'"),
              "%s", warned);
    expect_nothing_left();
}

Test(converter, its_failures_are_input_errors) {
    put_text("a.fbx", "x");
    const char *cases[][2] = {{"echo one; echo it is broken >&2; echo; exit 1",
                               "a.fbx: 'assimp' could not convert it: it is broken"},
                              {"kill -KILL $$", "Killed"},
                              {"true", "no result"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        install("assimp", cases[i][0]);
        expect_refusal("a.fbx", cases[i][1]);
    }
    expect_nothing_left();
}

Test(converter, textures) {
    put_png("b.png", 1, PNG_FORMAT_RGB, "abc");
    put_text("a.ktx2", "\xabKTX 20");
    install("ktx", "grep -aq KTX $4 && cp ../b.png $5");
    model loaded = expect_gltf(KTX_MODEL, 1, 0.5);
    cr_assert_arr_eq(image_of(&loaded, 0, "base_color")->pixels, "abc", 3);
    model_free(&loaded);
    expect_nothing_left();
}

Test(converter, draco_keeps_skins_and_materials) {
    char reader[PATH_MAX];
    snprintf(reader, sizeof reader, "%s/draco", getenv("RAYSPLIT_READERS") ?: "");
    if (access(reader, X_OK) != 0)
        cr_skip_test("RAYSPLIT_READERS does not have the reader of Draco");
    put_json("a.gltf", draco_square);
    model loaded = expect_model("a.gltf", 2, 3);
    const model_mesh *mesh = loaded.meshes.data;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const double x = mesh->positions[3 * i], top = mesh->positions[3 * i + 1] / 3;
        const uint16_t *color = (uint16_t *)mesh->colors + 3 * i;
        EXPECT_NEAR(
            ((double[]){mesh->uvs[2 * i], mesh->uvs[2 * i + 1], color[0] / 65535.0, color[1] / 65535.0}), x,
            1 - top, x, top);
    }
    cr_assert_eq(parameter(&loaded, 0, "emission")->number[0], 7);
    model_free(&loaded);
}

Test(converter, assimp_reads_another_format) {
    if (!converter_is_installed("assimp"))
        cr_skip_test("assimp is not installed");
    put_text("a.off", "OFF\n4 1 0\n0 0 0\n2 0 0\n2 3 0\n0 3 0\n4 0 1 2 3\n");
    expect_shape("a.off", 2, 6);
    cr_assert_str_empty(warned);
}
