/* The cameras, lights and glass that a glTF file brings, at the file's own size and in a scaled object. */
#include "tests/render/on_devices.h"

#include "host/compile/builder.h"
#include "host/formats/ini/ini.h"
#include "host/setup/finish.h"

#include <string.h>

TestSuite(model_scenes, .init = workspace_enter, .fini = workspace_leave);

/* Meshes 0 to 2 are a square from -1 to 1 that faces +Z, each with the material of its number. */
static void put_model_by(const char *generator, const char *members) {
    put_bytes("square.bin", (const float[]){-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0}, 72);
    char text[4096];
#define SQUARE(material) "{'primitives':[{'attributes':{'POSITION':0},'material':" #material "}]}"
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0','generator':'%s'},'buffers':[{'uri':'square.bin','byteLength':72}],"
             "'bufferViews':[{'buffer':0,'byteLength':72}],"
             "'accessors':[{'bufferView':0,'componentType':5126,'count':6,'type':'VEC3'}],"
             "'meshes':[" SQUARE(0) "," SQUARE(1) "," SQUARE(2) "],%s}",
             generator, members);
    for (char *c = text; (c = strchr(c, '\''));)
        *c = '"';
    put_text("model.gltf", text);
}

static void put_model(const char *members) {
    put_model_by("hand", members);
}

#define GREY(level)                                                             \
    "{'pbrMetallicRoughness':{'baseColorFactor':[" #level "," #level "," #level \
    ",1]},'extensions':{'KHR_materials_unlit':{}}}"
#define GREYS "'materials':[" GREY(1) "," GREY(0.5) "," GREY(0.25) "],"
#define OWN_CAMERA "[camera]\nfrom_file=1\n[object it]\nfile=model.gltf\nlights=true\nscale=10\n"
#define TINY "--size", "4x4", "--samples", "1"

TEST_EVERYWHERE(model_scenes, a_cameras_planes_clip) {
    put_model(GREYS
              "'cameras':[{'type':'perspective','perspective':{'yfov':0.1,'znear':1.5,'zfar':2.5}}],"
              "'nodes':[{'camera':0},{'mesh':0,'translation':[0,0,-1]},{'mesh':1,'translation':[0,0,-2]},"
              "{'mesh':2,'translation':[0,0,-3]}]");
    put_text("scene.ini", OWN_CAMERA);
    EXPECT_WITHIN(1e-5, RENDER_SCENE(TINY), 0.5, "%s", "the file's planes");
    EXPECT_WITHIN(1e-5, RENDER_SCENE(TINY, "--set", "camera.near=0"), 1, "%s", "no near plane");
    EXPECT_WITHIN(0, RENDER_SCENE(TINY, "--set", "camera.near=22"), 0, "%s", "nothing between the planes");
    EXPECT_WITHIN(1e-5, RENDER_SCENE(TINY, "--set", "camera.near=28"), 0.25, "%s",
                  "beyond the file's far plane");
    EXPECT(RUN("scene.ini", "--set", "camera.near=2", "--set", "camera.far=1"), 2, "not beyond near");
}

/* The camera frames 4 by 2 where the square is, so an image of 4 by 4 or 4 by 8 has it on a quarter or an
 * eighth. */
Test(model_scenes, a_camera_is_never_cropped) {
    const char *const lenses[] = {
        "'perspective','perspective':{'yfov':0.9272952,'aspectRatio':2,'znear':0.1}",
        "'orthographic','orthographic':{'xmag':2,'ymag':1,'znear':0,'zfar':9}"};
    for (size_t i = 0; i < 2; i++) {
        char members[1024];
        snprintf(members, sizeof members,
                 GREYS "'cameras':[{'type':%s}],'nodes':[{'camera':0},{'mesh':0,'translation':[1,0,-2]}]",
                 lenses[i]);
        put_model(members);
        put_text("scene.ini", OWN_CAMERA);
        EXPECT_WITHIN(0.01, RENDER_SCENE("--size", "8x8", "--samples", "4"), 0.25, "%s", lenses[i]);
        EXPECT_WITHIN(0.01, RENDER_SCENE("--size", "8x16", "--samples", "4"), 0.125, "%s", lenses[i]);
        EXPECT_WITHIN(0.01, RENDER_SCENE("--size", "16x4", "--samples", "4"), 0.25, "%s", lenses[i]);
    }
}

#define MATTE                                                                                                \
    "{'pbrMetallicRoughness':{'metallicFactor':0},'extensions':{'KHR_materials_specular':{'specularFactor':" \
    "0}}}"
#define LIT_SQUARE                                                                                          \
    "'materials':[" MATTE                                                                                   \
    ",{},{}],'cameras':[{'type':'perspective','perspective':{'yfov':0.001,'znear':0.1}}],"                  \
    "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point','intensity':4,'range':4}]}},"           \
    "'nodes':[{'camera':0,'extensions':{'KHR_lights_punctual':{'light':0}}},{'mesh':0,'translation':[0,0,-" \
    "2]}]"

TEST_EVERYWHERE(model_scenes, a_light_fades_toward_its_range) {
    put_model(LIT_SQUARE);
    put_text("scene.ini", OWN_CAMERA);
    EXPECT_WITHIN(1e-3, RENDER_SCENE(TINY), (1 - pow(0.5, 4)) / M_PI, "%s", "at half the range");
}

/* A sun of strength 2 on a white square that glows with 0.5, as Blender's exporter writes them. */
static void put_exported(const char *generator, double lux) {
    char members[1024];
    snprintf(members, sizeof members,
             "'materials':[{'emissiveFactor':[0.5,0.5,0.5],'pbrMetallicRoughness':{'metallicFactor':0},"
             "'extensions':{'KHR_materials_specular':{'specularFactor':0}}},{},{}],"
             "'cameras':[{'type':'perspective','perspective':{'yfov':0.001,'znear':0.1}}],"
             "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'directional','intensity':%g}]}},"
             "'nodes':[{'camera':0,'extensions':{'KHR_lights_punctual':{'light':0}}},"
             "{'mesh':0,'translation':[0,0,-2]}]",
             lux);
    put_model_by(generator, members);
}

Test(model_scenes, blenders_lights_are_in_step_with_its_emission) {
    put_text("scene.ini", OWN_CAMERA);
    put_exported("Khronos glTF Blender I/O v4.10.3", 2 * 683);
    EXPECT_WITHIN(1e-3, RENDER_SCENE(TINY), 0.5 + 2 / M_PI, "%s", "its standard mode");
    EXPECT_WITHIN(1e-3, RENDER_SCENE(TINY, "--set", "object it.light_scale=1"), 0.5 + 1366 / M_PI, "%s",
                  "as told");
    put_exported("Khronos glTF Blender I/O v4.10.3", 2);
    EXPECT_WITHIN(1e-3, RENDER_SCENE(TINY), 0.5 + 2 / M_PI, "%s", "its unitless mode");
    put_exported("Khronos glTF Blender I/O v3.3.27", 100);
    EXPECT_WITHIN(1e-3, RENDER_SCENE(TINY), 0.5 + 100 / M_PI, "%s", "before it had modes");
}

Test(model_scenes, the_studio_passes_over_a_files_camera_and_lights) {
    put_model("'materials':[" MATTE ",{},{}],'nodes':[{'mesh':0,'translation':[0,0,-2]}]");
    RENDER("model.gltf", TINY, "--studio", "-o", "bare.exr");
    put_model(LIT_SQUARE);
    RENDER("model.gltf", TINY, "--studio", "-o", "studio.exr");
    RENDER("model.gltf", TINY, "-o", "own.exr");
    cr_expect(same_pixels("studio.exr", "bare.exr") && !same_pixels("own.exr", "bare.exr"));
}

static bool offers_nothing(const void *devices, const char *feature) {
    (void)devices;
    (void)feature;
    return false;
}

Test(model_scenes, an_older_device_is_sent_only_what_keys_ask_for) {
    put_model(LIT_SQUARE);
    put_text("scene.ini", "[camera]\nfar=99\n" OWN_CAMERA);
    scene all = {0}, keys = {0};
    compiled_scene built = {0};
    cr_assert(ini_read_scene(&all, "scene.ini", &NO_ERROR));
    const compile_options options = {.threads = 1, .devices_offer = offers_nothing};
    cr_assert(scene_finish(&all, &options, &keys, &built, &(uint32_t){0}, &NO_ERROR) &&
              built.lights.count == 1);
    cr_expect(!find_parameter(built.description.camera, "near") &&
              !find_parameter(built.lights.data, "range"));
    cr_expect(find_parameter(built.description.camera, "far"));
    compiled_scene_free(&built);
    scene_free(&keys);
    scene_free(&all);
}

/* A slab that is as thick as its attenuation distance, and does not refract, halves the light. A small one
 * stands before a large one. */
TEST_EVERYWHERE(model_scenes, glass_keeps_its_colour_at_any_scale) {
    put_model(
        "'materials':[{'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0},'extensions':{"
        "'KHR_materials_ior':{'ior':1},'KHR_materials_transmission':{'transmissionFactor':1},'KHR_materials_"
        "volume':"
        "{'thicknessFactor':1,'attenuationDistance':2,'attenuationColor':[0.5,0.5,0.5]}}},{},{}],"
        "'nodes':[{'mesh':0,'translation':[0,0,1]},{'mesh':0,'translation':[0,0,-1],'rotation':[0,1,0,0]}]");
    put_text("scene.ini", "[world]\ncolor=1\n[camera]\nposition=0.01 0.02 30\nlook_at=0.01 0.02 0\nfov=0.1\n"
                          "[object large]\nfile=model.gltf\nscale=10\n"
                          "[object small]\nfile=model.gltf\nscale=0.1\ntranslate=0 0 20\n");
    EXPECT_WITHIN(0.03, RENDER_SCENE("--size", "16x16", "--samples", "64"), 0.25, "%s", "through both");
}
