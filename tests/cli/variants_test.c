/* A model's variants, edits of its materials, and the names that `render info` gives for both. */
#include "tests/support/built_scene.h"
#include "tests/support/program.h"

#include <stdio.h>

static void tear_down(void) {
    free_built_scene();
    workspace_leave();
}

#define UNLIT(name, color)                                                 \
    "{'name':'" name "','pbrMetallicRoughness':{'baseColorFactor':[" color \
    ",1]},'extensions':{'KHR_materials_unlit':{}}}"

/* One triangle, whose corners are also its texture coordinates. */
static void put_model(const char *path, const char *materials) {
    char text[4096];
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'extensionsUsed':['KHR_materials_variants'],"
             "'extensions':{'KHR_materials_variants':{'variants':[{'name':'Sea "
             "Green'},{'name':'../Blue'},{'name':'Plain'}]}},"
             "'buffers':[{'uri':'corners.bin','byteLength':36}],"
             "'bufferViews':[{'buffer':0,'byteLength':36,'byteStride':12}],"
             "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
             "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC2'}],"
             "'images':[{'uri':'t.png'}],'textures':[{'source':0}],'materials':[%s],"
             "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0,"
             "'extensions':{'KHR_materials_variants':"
             "{'mappings':[{'material':1,'variants':[0]},{'material':2,'variants':[1]}]}}}]}],"
             "'cameras':[{'name':'Close','type':'perspective','perspective':{'yfov':0.1,'znear':0.1}}],"
             "'nodes':[{'mesh':0},{'camera':0,'translation':[0.3,0.3,1]}],'scenes':[{'nodes':[0,1]}]}",
             materials);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    put_text(path, text);
}

static void set_up(void) {
    workspace_enter();
    put_bytes("corners.bin", (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36);
    put_model("a.gltf", UNLIT("red", "1,0,0") "," UNLIT("green", "0,1,0") "," UNLIT("blue", "0,0,1"));
}

TestSuite(variants, .init = set_up, .fini = tear_down);

#define TINY "--size", "2x2", "--samples", "1", "--strict"

static bool shows(const char *path, int component) {
    return image_mean(path, component) > 0.9 && image_mean(path, (component + 1) % 3) < 0.01;
}

Test(variants, one_is_chosen_by_name_or_number) {
    RENDER("a.gltf", TINY, "-o", "{variant}.exr");
    RENDER("a.gltf", TINY, "--variant", "sea green", "-o", "{variant}.exr");
    RENDER("a.gltf", TINY, "--set", "object model.variant=2", "-o", "{variant}.exr");
    cr_assert(shows("default.exr", 0) && shows("sea green.exr", 1) && shows("2.exr", 2));
    EXPECT(RUN("a.gltf", "--variant", "Plane"), 2, "has no variant 'Plane'", "did you mean 'Plain'?");
    BUILD("object a.file=a.gltf", "object b.file=a.gltf", "object b.variant=Sea Green");
    cr_assert(built.materials.count == 2 && strcmp(built.materials.data[1].name, "green") == 0);
}

Test(variants, all_are_rendered_under_names_of_their_own) {
    put_text("b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    RENDER("a.gltf", "b.obj", TINY, "--variant", "all", "-o", "{name}.exr", "-o", "{name}/{variant}.exr");
    cr_assert(shows("a_Sea Green.exr", 1) && shows("a/_._Blue.exr", 2) && shows("a/Plain.exr", 0));
    cr_assert(file_exists("b.exr") && file_exists("b/default.exr") && !file_exists("a.exr"));
    EXPECT(RUN("a.gltf", TINY, "--variant", "all", "-o", "{name}.exr", "--skip-existing"), 0, "Skipped 3");
    EXPECT(RUN("b.obj", "--variant", "Plain"), 2, "b.obj: has no variants");
    put_text("s.ini", "[world]\ncolor = 1\n");
    EXPECT(RUN("s.ini", "--variant", "Plain"), 2, "--variant needs a model");
}

Test(variants, info_lists_the_names) {
    const cJSON *found = parse_json(RENDER("info", "a.gltf", "--json")->out);
    const char *const expected[][2] = {{"variants", "[\"Sea Green\",\"../Blue\",\"Plain\"]"},
                                       {"material_names", "[\"red\",\"green\",\"blue\"]"},
                                       {"camera_names", "[\"Close\"]"},
                                       {"clip_names", "[]"}};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        char *list = cJSON_PrintUnformatted(cJSON_GetObjectItem(found, expected[i][0]));
        cr_assert_str_eq(list, expected[i][1]);
        free(list);
    }
    cr_assert(strstr(RENDER("info", "a.gltf")->out, " 'red' 'green' 'blue'\n"));
}

Test(variants, an_edit_keeps_what_it_does_not_set) {
    RENDER("a.gltf", TINY, "-o", "t.png");
    put_model("c.gltf",
              "{'name':'Seat','emissiveFactor':[1,0.5,0],'normalTexture':{'index':0},"
              "'pbrMetallicRoughness':{'baseColorTexture':{'index':0},'roughnessFactor':0.2}},{},{}");
    BUILD("object a.file=c.gltf", "material m.edits=seat", "material m.base_color=0.8",
          "material m.metallic=0", "material m.emission_strength=4", "material m.normal_strength=2",
          "material m.roughness_texture=t.png");
    const rs_node *seat = &built.materials.data[0];
    cr_assert(built.materials.count == 1 && !find_parameter(seat, "metallic"));
    cr_assert(find_parameter(seat, "base_color")->texture == 0 &&
              find_parameter(seat, "normal")->texture == 1 &&
              find_parameter(seat, "roughness")->texture == 2);
    expect_near(parameter(seat, "base_color"), (vector){0.8, 0.8, 0.8});
    expect_near(parameter(seat, "roughness"), (vector){0.2, 0, 0});
    expect_near(parameter(seat, "emission"), (vector){4, 2, 0});
    expect_near(parameter(seat, "normal"), (vector){2, 2, 1});
    RENDER("info", "a.gltf", "--strict", "--set", "material m.edits=blue");
    EXPECT(RUN("info", "c.gltf", "--set", "material m.edits=Seet"), 0, "warning", "did you mean 'Seat'?");
    EXPECT(RUN("info", "c.gltf", "--set", "material a.edits=Seat", "--set", "material b.replaces=seat"), 2,
           "also edited by [material a]");
}

static bool offers_nothing(const void *devices, const char *feature) {
    (void)devices;
    (void)feature;
    return false;
}

/* A quarter of a wave, at the root of the base's index, is the textbook coating against reflection. */
Test(variants, an_older_device_gets_only_the_colour_of_a_film) {
    put_model("c.gltf",
              "{'pbrMetallicRoughness':{'metallicFactor':0},'extensions':{'KHR_materials_iridescence':"
              "{'iridescenceFactor':1,'iridescenceIor':1.2247,'iridescenceThicknessMaximum':112},"
              "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':1}}},{},{}");
    rs_error error = NO_ERROR;
    cr_assert(scene_set(&all, "object a", "file", "c.gltf", &error) &&
              scene_finish(&all, &(compile_options){.threads = 1, .devices_offer = offers_nothing},
                           &finished_keys, &built, &(uint32_t){0}, &error));
    const rs_node *sent = &built.materials.data[0];
    const vector color = parameter(sent, "specular_color");
    cr_assert(color.y < 0.01 && color.x > 0.02 && color.z > 0.05);
    cr_assert(!find_parameter(sent, "iridescence") && !find_parameter(sent, "iridescence_ior") &&
              !find_parameter(sent, "diffuse_transmission"));
}
