/* The points of glTF files: as they are read, and as the octrees that they become. */
#include "gltf_files.h"
#include "host/formats/points/points.h"
#include "host/import/import.h"
#include "host/octree/svo.h"

#define POINTS(more) "'mode':0,'attributes':{'POSITION':0" more "}"
#define COPIES "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1}}}"

TestSuite(gltf_points, .init = start_gltf, .fini = leave_scratch);

static model decode(const char *members) {
    put_gltf(members);
    input_file file;
    model loaded;
    rs_error error = NO_ERROR;
    cr_assert(file_open("a.gltf", &file, &error) && model_decode(&file, 1, fresh_warnings(), &loaded, &error),
              "%s", error.message);
    file_close(&file);
    return loaded;
}

Test(gltf_points, follow_their_indices_node_and_material) {
    BYTES(1, 2, 1);
    ADD(uint8_t, 5121, 3, NORMALIZED, 0, 0, 0, 255, 255, 0, 0, 0, 0);
    model loaded = decode(MESH("'indices':1,'material':0," POINTS(
        ",'COLOR_0':2,'NORMAL':0")) ","
                                    "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[1,0.2159,1,1]}}"
                                    "],"
                                    "'nodes':[{'mesh':0,'translation':[5e6,0,0],'rotation':[0,0,0.70710678,0."
                                    "70710678]},{'mesh':0,'scale':[0,0,0]}]");
    cr_assert(loaded.cloud->points.count == 2 && loaded.cloud->format.has_color && !*warned, "%s", warned);
    const scan_point *last = &loaded.cloud->points.data[1];
    EXPECT_NEAR(last->position, 5e6, 1, 0);
    cr_assert(lroundf(last->color[0]) == 255 && lroundf(last->color[1]) == 128 && last->color[2] == 0);
    cr_assert_gt(last->normal[1], 0.999);
    model_free(&loaded);
}

Test(gltf_points, alone_they_become_an_octree_with_y_up) {
    model loaded = expect_gltf(MESH(POINTS("")) ",'nodes':[{'mesh':0,'translation':[0,7,0]}]", 0, 0);
    cr_assert(loaded.octree_instances.count == 1 && !loaded.cloud && loaded.up == MODEL_UP_Y);
    cr_assert_eq(loaded.origin[1] + loaded.octree_instances.data->to_model[1][3], 7);
    cr_assert_geq(svo_describe(loaded.octrees.data[0])->voxels, 3);
    model_free(&loaded);
}

Test(gltf_points, among_triangles_a_cloud_is_kept_and_a_few_warn) {
    int8_t shifts[400][3] = {{0}};
    for (size_t i = 0; i < COUNT_OF(shifts); i++)
        memcpy(shifts[i], (int8_t[]){(int8_t)(i % 20 * 2), (int8_t)(i / 20 * 2)}, 2);
    add_values(shifts, sizeof shifts, sizeof shifts, 5120, 3, "");
#define MIXED MESH("'material':0,'attributes':{'POSITION':0}},{" POINTS(",'COLOR_0':0")) ",'materials':[{}],"
    model loaded = expect_gltf(MIXED "'nodes':[{'mesh':0," COPIES "}]", 400, 200);
    cr_assert(loaded.octree_instances.count == 1 && !*warned, "%s", warned);
    cr_assert_str_eq(
        model_node(&loaded, NODE_MATERIAL, loaded.octree_instances.data->materials.data[0])->name, "voxels");
    model_free(&loaded);
    loaded = expect_gltf(MIXED ONE_NODE, 1, 0.5);
    cr_assert(!loaded.octrees.count && strstr(warned, "its 3 points are left out"));
    model_free(&loaded);
}

Test(gltf_points, what_does_not_apply_to_them_warns) {
    FLOATS(1, 0, 1, 2);
    model loaded = decode(MESH("'material':0,'targets':[{'POSITION':0}]," POINTS(
        "")) ","
             "'nodes':[{'mesh':0,'weights':[1]}],'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'"
             "index':0}}}],"
             "'animations':[{'samplers':[{'input':1,'output':0}],'channels':[{'sampler':0,'target':{'node':0,"
             "'path':'translation'}}]}]");
    cr_assert(strstr(warned, "morph targets") && strstr(warned, "texture") && strstr(warned, "animation"),
              "%s", warned);
    model_free(&loaded);
}

Test(gltf_points, faults_are_refused) {
    BYTES(1, 3);
    FLOATS(3, 1, 1, 1);
    put_gltf(MESH("'indices':1," POINTS("")) "," ONE_NODE);
    expect_refusal("a.gltf", "a point uses vertex index 3, but there are 3");
    put_gltf(MESH(POINTS(",'COLOR_0':2")) "," ONE_NODE);
    expect_refusal("a.gltf", "COLOR_0 has 1 elements");
}
