/* glTF: containers, accessors, meshes, nodes, cameras, lights and limits. */
#include "gltf_files.h"
#include "host/base/system.h"

#include <dlfcn.h>
#include <meshoptimizer.h>

TestSuite(gltf, .init = start_gltf, .fini = leave_scratch);

Test(gltf, buffers_in_files_and_uris) {
    put_bytes("100%25.bin", gltf.bytes, gltf.size);
    const char *uris[] = {
        "a%20b.bin",  "a b.bin",
        "A%20B.BIN",  "C:\\\\lost\\\\a b.bin",
        "100%25.bin", "data:application/gltf-buffer;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"};
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        put_gltf_at(uris[i], TRIANGLE "," ONE_NODE);
        expect_shape("a.gltf", 1, 0.5);
    }
    const char *bad[][2] = {{"lost.bin", "buffers[0]: lost.bin: cannot open"},
                            {"https://example.invalid/a.bin", "is not fetched"},
                            {"data:;base64,AAAA", "cut off: it has 3 of its 36 bytes"},
                            {"data:;base64,A*AA", "not valid base64"}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        put_gltf_at(bad[i][0], TRIANGLE "," ONE_NODE);
        expect_refusal("a.gltf", bad[i][1]);
    }
}

Test(gltf, glb_is_told_by_content_and_any_cut_is_refused) {
    put_gltf_at(NULL, TRIANGLE "," ONE_NODE);
    input_file json;
    cr_assert(file_open("a.gltf", &json, &NO_ERROR));
    uint8_t glb[1024];
    const size_t size = 28 + json.size + gltf.size;
    memcpy(glb, (uint32_t[]){0x46546c67, 2, size, json.size, 0x4e4f534a}, 20);
    memcpy(glb + 20, json.data, json.size);
    memcpy(glb + 20 + json.size, (uint32_t[]){gltf.size, 0x4e4942}, 8);
    memcpy(glb + 28 + json.size, gltf.bytes, gltf.size);
    put_bytes("b.gltf", glb, size);
    expect_shape("b.gltf", 1, 0.5);
    expect_cuts_refused("b.glb", glb, size);
    expect_cuts_refused("b.gltf", json.data, json.size);
    file_close(&json);
}

Test(gltf, quantized_interleaved_and_sparse_accessors) {
    add_data((int16_t[]){7, -32768, 0, 0, 7, 32767, 0, 0, 7, 0, 32767, 0}, 24, ",'byteStride':8",
             "'byteOffset':2,'componentType':5122,'count':3,'type':'VEC3'" NORMALIZED);
    ADD(int8_t, 5120, 3, "", -2, 0, 0, 2, 0, 0, 0, 5, 0);
    BYTES(1, 1, 2);
    FLOATS(3, 4, 0, 0, 0, 3, 0);
    APPEND(gltf.accessors,
           ",{'componentType':5126,'count':3,'type':'VEC3','sparse':{'count':2,"
           "'indices':{'bufferView':3,'componentType':5121},'values':{'bufferView':4}}}"
           ",{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3','sparse':{'count':1,"
           "'indices':{'bufferView':3,'componentType':5121},'values':{'bufferView':4}}}");
    const double areas[] = {[1] = 1, [2] = 10, [5] = 6, [6] = 2};
    for (size_t i = 0; i < COUNT_OF(areas); i++) {
        char members[256] = "";
        APPEND(members, MESH("'attributes':{'POSITION':%zu}") "," ONE_NODE, i);
        put_gltf(members);
        if (areas[i] > 0)
            expect_shape("a.gltf", 1, areas[i]);
    }
}

Test(gltf, strips_and_fans_keep_their_winding_and_lines_warn) {
    FLOATS(3, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 9, 9, 9);
    BYTES(1, 0, 1, 2, 3);
    ADD(uint32_t, 5125, 1, "", 0, 1, 3, 2);
    model loaded = expect_gltf(
        MESH("'mode':5,'indices':2,'attributes':{'POSITION':1}},{'mode':1,'attributes':{'POSITION':1}},{"
             "'mode':6,'indices':3,'attributes':{'POSITION':1}") "," ONE_NODE,
        4, 2);
    const model_mesh *mesh = loaded.meshes.data;
    for (size_t t = 0; t < 4; t++) {
        const float *a = mesh->positions + 3 * mesh->triangles[3 * t],
                    *b = mesh->positions + 3 * mesh->triangles[3 * t + 1],
                    *c = mesh->positions + 3 * mesh->triangles[3 * t + 2];
        cr_assert_eq((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]), 1);
    }
    cr_assert_arr_eq(mesh->slots, ((uint32_t[]){0, 0, 1, 1}), 16);
    cr_assert(mesh->vertex_count == 8 && strstr(warned, "a.gltf: lines"));
    model_free(&loaded);
}

Test(gltf, colors_are_linear_and_their_alpha_counts_only_where_the_material_blends) {
    ADD(uint8_t, 5121, 4, NORMALIZED, 128, 0, 255, 51, 0, 0, 0, 0, 0, 0, 0, 0);
    FLOATS(3, 0.5F, 0, 2, 0, 0, 0, 0, 0, 0);
    model loaded = expect_gltf(MESH("'material':0,'attributes':{'POSITION':0,'COLOR_0':1}},{'attributes':{'"
                                    "POSITION':0,'COLOR_0':1}},{"
                                    "'material':0,'attributes':{'POSITION':0,'COLOR_0':2}},{'attributes':{'"
                                    "POSITION':0}") ",'materials':[{'alphaMode':'BLEND'}]," ONE_NODE,
                               4, 2);
    const uint16_t expected[4][4] = {{32896, 0, 65535, 13107},
                                     {32896, 0, 65535, 65535},
                                     {32768, 0, 65535, 65535},
                                     {65535, 65535, 65535, 65535}};
    cr_assert(loaded.meshes.data->color_format == RS_FORMAT_U16 && loaded.meshes.data->color_components == 4);
    for (size_t i = 0; i < 4; i++)
        cr_assert_arr_eq((uint16_t *)loaded.meshes.data->colors + 12 * i, expected[i], 8);
    cr_assert(parameter(&loaded, 1, "base_color")->number[0] == 1 &&
              loaded.instances.data->materials.data[3] == RS_NONE);
    model_free(&loaded);
}

Test(gltf, nodes_compose_and_only_the_default_scene_shows) {
    model loaded = expect_gltf(
        TRIANGLE ",'scene':1,'scenes':[{'nodes':[0]},{'nodes':[2,3,4,5]}],'nodes':[{'mesh':0},"
                 "{'mesh':0,'translation':[1,0,0],'rotation':[0,0,0.7071068,0.7071068],'scale':[-2,1,1]},"
                 "{'children':[1],'matrix':[1,0,0,0, 0,0,1,0, 0,-1,0,0, 5400000.001,0,0,1]},"
                 "{'mesh':0,'scale':[1,1,0]},{'mesh':0,'scale':[0,0,0]},"
                 "{'mesh':0,'extensions':{'KHR_node_visibility':{'visible':false}}}]",
        2, 1.5);
    EXPECT_NEAR(placed(&loaded, 0, 1), 5400001.001, 0, -2);
    cr_assert(loaded.meshes.count == 1 && loaded.instances.count == 3 && loaded.up == MODEL_UP_Y);
    cr_assert(loaded.instances.data[1].to_model[2][2] > 0 && loaded.instances.data[2].hidden);
    model_free(&loaded);
}

Test(gltf, instances_and_recolored_copies_share_one_mesh) {
    FLOATS(3, 0, 0, 0, 5, 0, 0);
    FLOATS(3, 1, 1, 1, 2, 3, 1);
    ADD(int8_t, 5120, 4, NORMALIZED, 0, 0, 0, 127, 0, 0, 127, 0);
    model loaded = expect_gltf(
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]},{'primitives':[{'material':0,'attributes':{"
        "'POSITION':0}}]}],"
        "'materials':[{}],'nodes':[{'mesh':0,'scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':"
        "{'attributes':{'TRANSLATION':1,'SCALE':2,'ROTATION':3}}}},{'mesh':1}]",
        3, 14.5);
    EXPECT_NEAR(placed(&loaded, 1, 2), 10, -6, 0);
    cr_assert(loaded.meshes.count == 1 && loaded.instances.data[2].materials.data[0] == 0);
    model_free(&loaded);
}

Test(gltf, cameras_and_lights) {
    model loaded = expect_gltf(
        TRIANGLE
        ",'cameras':[{'type':'perspective','perspective':{'yfov':1,'aspectRatio':2}},"
        "{'type':'orthographic','name':'plan','orthographic':{'xmag':3,'ymag':2}}],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','intensity':20,'color':[1,0.5,0],"
        "'spot':{'innerConeAngle':0.2}},{'type':'directional'}]}},'nodes':[{'mesh':0},"
        "{'name':'side','camera':0,'translation':[1,2,3],'rotation':[0,1,0,1],'scale':[5,5,5],"
        "'extensions':{'KHR_lights_punctual':{'light':0}}},{'camera':1,'extensions':{'KHR_lights_punctual':{'"
        "light':1}}}]",
        1, 0.5);
    const model_camera *cameras = loaded.cameras.data;
    const scene_node *lights = model_node(&loaded, NODE_LIGHT, 0);
    EXPECT_NEAR(cameras->position, 1, 2, 3);
    EXPECT_NEAR(cameras->forward, -1, 0, 0);
    EXPECT_NEAR(cameras->up, 0, 1, 0);
    EXPECT_NEAR(
        ((double[]){cameras->fov, cameras->aspect, cameras[1].fov, cameras[1].height, cameras[1].aspect}),
        57.29578, 2, 0, 4, 1.5);
    cr_assert(strcmp(cameras->name, "side") == 0 && strcmp(cameras[1].name, "plan") == 0);
    cr_assert(strcmp(node_text(lights, "type"), "spot") == 0 &&
              strcmp(node_text(lights + 1, "type"), "sun") == 0);
    EXPECT_NEAR(node_value(lights, "intensity")->number, 20, 10, 0);
    EXPECT_NEAR(node_value(lights, "direction")->number, -1, 0, 0);
    EXPECT_NEAR(((double[]){node_number(lights, "inner_angle"), node_number(lights, "outer_angle")}),
                11.45916, 45);
    model_free(&loaded);
}

Test(gltf, meshopt_views_are_unpacked_and_filtered) {
    void *library = dlopen(RAYSPLIT_MESHOPT_SONAME, RTLD_NOW);
    __typeof__(meshopt_encodeVertexBuffer) *encode_vertices = NULL;
    __typeof__(meshopt_encodeIndexBuffer) *encode_indices = NULL;
    cr_assert(library && library_function(library, "meshopt_encodeVertexBuffer", (void *)&encode_vertices) &&
              library_function(library, "meshopt_encodeIndexBuffer", (void *)&encode_indices));
    /* The exponential filter makes 2^1 * 3 of 0x01000003. */
    const uint32_t points[] = {0, 0, 0, 0x01000003, 0, 0, 0, 1, 0}, indices[] = {0, 1, 2};
    const size_t sizes[] = {encode_vertices(gltf.bytes + 1024, 1024, points, 3, 12),
                            encode_indices(gltf.bytes + 2048, 1024, indices, 3)};
    gltf.size = 3072;
    APPEND(gltf.accessors, ",{'bufferView':1,'componentType':5126,'count':3,'type':'VEC3'}"
                           ",{'bufferView':2,'componentType':5123,'count':3,'type':'SCALAR'}");
    for (size_t i = 0; i < 2; i++)
        APPEND(gltf.views,
               ",{'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteOffset':%zu,'byteLength':%zu,'"
               "count':3,%s}}}",
               1024 + 1024 * i, sizes[i],
               i ? "'byteStride':2,'mode':'TRIANGLES'"
                 : "'byteStride':12,'mode':'ATTRIBUTES','filter':'EXPONENTIAL'");
    const char *members = MESH("'indices':2,'attributes':{'POSITION':1}") "," ONE_NODE;
    put_gltf(members);
    expect_shape("a.gltf", 1, 3);
    gltf.bytes[1024] = 0;
    put_gltf(members);
    expect_refusal("a.gltf", "bufferViews[1]: the meshopt data is damaged");
}

Test(gltf, unknown_extensions_are_refused_by_name_or_warn_once) {
    put_gltf(TRIANGLE "," ONE_NODE ",'extensionsUsed':['X_y','KHR_materials_ior','X_y']");
    expect_shape("a.gltf", 1, 0.5);
    cr_assert_str_eq(warned, "a.gltf: the extension X_y is not rendered, and is left out\n");
    put_gltf(TRIANGLE "," ONE_NODE ",'extensionsRequired':['KHR_materials_ior','X_y']");
    expect_refusal("a.gltf", "requires the extension X_y");
}

#define WITH_POSITION(index) MESH("'attributes':{'POSITION':" #index "}") "," ONE_NODE

Test(gltf, errors_and_limits_name_place_and_cause) {
    BYTES(1, 0, 1, 3);
    FLOATS(3, 0, 0, 0, NAN, 0, 0, 0, 1, 0);
    FLOATS(3, 0, 0, 1);
    APPEND(gltf.accessors, ",{'bufferView':0,'componentType':5126,'count':2000000000,'type':'VEC3'}"
                           ",{'componentType':5126,'count':2000000000,'type':'VEC3'}"
                           ",{'componentType':5120,'count':20000000,'type':'VEC3'}");
    const char *cases[][2] = {
        {WITH_POSITION(9), "meshes[0]: refers to accessors[9], but there are 7"},
        {WITH_POSITION(-1), "'POSITION' must be a whole number"},
        {WITH_POSITION(1), "'POSITION' needs 3 components"},
        {WITH_POSITION(2), "NaN"},
        {WITH_POSITION(4), "accessors[4]: 2000000000 elements do not fit in a view of 36 bytes"},
        {WITH_POSITION(5), "past the limit of 256 MiB"},
        {MESH("'indices':1,'attributes':{'POSITION':0}") "," ONE_NODE, "vertex index 3, but there are 3"},
        {MESH("'attributes':{'POSITION':0,'NORMAL':3}") "," ONE_NODE, "NORMAL has 1 elements"},
        {MESH("'mode':1,'attributes':{'POSITION':0}") "," ONE_NODE, "lines cannot be rendered"},
        {TRIANGLE ",'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':6}}}}]",
         "limit of 16777216 instances"},
        {TRIANGLE ",'nodes':[{'mesh':0,'children':[1]},{'children':[0]}]", "its own ancestor"},
        {TRIANGLE ",'nodes':[{'children':[2]},{'children':[2]},{'mesh':0}]",
         "nodes[2]: is listed as a child twice"},
        {TRIANGLE ",'nodes':[{'mesh':0,'scale':[1,2]}]", "nodes[0]: 'scale' must hold 3 numbers"},
        {TRIANGLE ",\n'nodes':[{'mesh':NaN}]", "a.gltf:2: not valid JSON at 'NaN"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_gltf(cases[i][0]);
        expect_refusal("a.gltf", cases[i][1]);
    }
    put_json("a.gltf", "{'asset':{'version':'1.0'},'nodes':{}}");
    expect_refusal("a.gltf", "version 1.0");
    char nested[4096] = "{'a':";
    memset(nested + 5, '[', 2000);
    put_json("a.gltf", nested);
    expect_refusal("a.gltf", "levels of nesting");
}
