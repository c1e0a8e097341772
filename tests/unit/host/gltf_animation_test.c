/* glTF: morph targets, skins and animation. */
#include "gltf_files.h"

TestSuite(gltf_animation, .init = start_gltf, .fini = leave_scratch);

#define CLIP(node, path, sampler) \
    "{'channels':[{'sampler':0,'target':{'node':" #node ",'path':'" path "'}}],'samplers':[{" sampler "}]}"

static model *at(model *loaded, uint32_t clip, double seconds) {
    rs_error error = NO_ERROR;
    cr_assert(model_pose(loaded, clip, seconds, &error), "%s", error.message);
    return loaded;
}

Test(gltf_animation, each_interpolation_and_the_ends_of_a_clip) {
    FLOATS(1, 1, 3);
    FLOATS(3, 2, 0, 0, 6, 0, 0);
    FLOATS(3, 9, 9, 9, 0, 0, 0, 0, 1, 0, 0, 0, 3, 4, 0, 0, 9, 9, 9);
    FLOATS(4, 0, 0, 0, 1, 0, 0, -0.8660254F, -0.5F); /* 120 degrees about Z, with the far sign. */
    model loaded = expect_gltf(
        TRIANGLE
        ",'nodes':[{'mesh':0,'translation':[0,0,7]}],'animations':[" CLIP(0, "translation", "'input':1,'output':2") "," CLIP(
            0, "translation",
            "'input':1,'output':2,'interpolation':'STEP'") "," CLIP(0, "translation",
                                                                    "'input':1,'output':3,'interpolation':'"
                                                                    "CUBICSPLINE'") "," CLIP(0, "rotation",
                                                                                             "'input':1,'"
                                                                                             "output':4") "]",
        1, 0.5);
    const float *positions = loaded.meshes.data->positions;
    cr_assert(loaded.animation.clips.count == 4 && loaded.animation.duration == 3 &&
              !loaded.animation.deforms);
    EXPECT_NEAR(placed(&loaded, 0, 0), 0, 0, 7);
    EXPECT_NEAR(placed(at(&loaded, 0, 1.5), 0, 0), 3, 0, 0);
    EXPECT_NEAR(placed(at(&loaded, 0, 0), 0, 0), 2, 0, 0);
    EXPECT_NEAR(placed(at(&loaded, 0, 99), 0, 0), 6, 0, 0);
    EXPECT_NEAR(placed(at(&loaded, 1, 2.9), 0, 0), 2, 0, 0);
    /* Hermite's weights at a quarter are 5/32 for the far value, and 9/64 and -3/64 for the tangents. */
    EXPECT_NEAR(placed(at(&loaded, 2, 1.5), 0, 0), 4 * 5.0 / 32, 2 * 9.0 / 64, -2 * 3 * 3.0 / 64);
    EXPECT_NEAR(placed(at(&loaded, 3, 1.5), 0, 1), 0.8660254, 0.5, 7);
    /* By default the first translation plays, with the rotation. */
    EXPECT_NEAR(placed(at(&loaded, MODEL_DEFAULT_CLIP, 1.5), 0, 1), 3.8660254, 0.5, 0);
    cr_assert(loaded.meshes.data->positions == positions && positions[3] == 1);
    model_free(&loaded);
}

Test(gltf_animation, children_cameras_and_lights_follow_and_a_scale_of_zero_hides) {
    FLOATS(1, 0, 1);
    FLOATS(3, 0, 0, 0, 2, 2, 2);
    model loaded = expect_gltf(
        TRIANGLE
        ",'cameras':[{'type':'perspective','perspective':{'yfov':1}}],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point'}]}},'nodes':[{'children':[1]},"
        "{'mesh':0,'camera':0,'translation':[1,0,0],'extensions':{'KHR_lights_punctual':{'light':0}}}],"
        "'animations':[" CLIP(0, "scale", "'input':1,'output':2") "]",
        1, 0.5);
    cr_assert(at(&loaded, 0, 0)->instances.data->hidden);
    cr_assert(!at(&loaded, 0, 1)->instances.data->hidden);
    EXPECT_NEAR(loaded.cameras.data->position, 2, 0, 0);
    EXPECT_NEAR(node_value(model_node(&loaded, NODE_LIGHT, 0), "position")->number, 2, 0, 0);
    model_free(&loaded);
}

Test(gltf_animation, morph_weights_of_the_mesh_the_node_and_a_clip) {
    FLOATS(3, 0, 0, 0, 2, 0, 0, 0, 0, 0);
    FLOATS(3, 0, 0, 0, 0, 0, 0, 0, 4, 0);
    FLOATS(1, 0, 1);
    FLOATS(1, 0, 0, 1, 0.5F);
    model loaded = expect_gltf("'meshes':[{'weights':[0.5,0],'primitives':[{'attributes':{'POSITION':0},'"
                               "targets':[{'POSITION':1},{'POSITION':2}]}]}],"
                               "'nodes':[{'mesh':0},{'mesh':0,'weights':[0,1]},{'mesh':0,'weights':[0,0]}],"
                               "'animations':[" CLIP(0, "weights", "'input':3,'output':4") "]",
                               3, 1 + 2.5 + 0.5);
    cr_assert(loaded.animation.deforms);
    EXPECT_NEAR(placed(at(&loaded, 0, 1), 0, 1), 3, 0, 0);
    EXPECT_NEAR(placed(at(&loaded, 0, 0.5), 0, 2), 0, 2, 0);
    EXPECT_NEAR(placed(&loaded, 1, 2), 0, 5, 0);
    model_free(&loaded);
}

#define SKINNED MESH("'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2,'NORMAL':3}")

Test(gltf_animation, skins_blend_their_joints_and_ignore_their_own_node) {
    BYTES(4, 0, 9, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0);
    FLOATS(4, 1, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0);
    FLOATS(3, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    FLOATS(16, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -0.5F,
           0, 1);
    FLOATS(1, 0);
    FLOATS(4, 0.7071068F, 0, 0, 0.7071068F);
    model loaded = expect_gltf(
        SKINNED
        ",'skins':[{'joints':[1,2],'inverseBindMatrices':4}],'nodes':[{'mesh':0,'skin':0,'scale':[9,9,9]},"
        "{'children':[2],'translation':[5400000,0,0]},{'translation':[0,0.5,0]}],"
        "'animations':[" CLIP(2, "rotation", "'input':5,'output':6") "]",
        1, 0.5);
    EXPECT_NEAR(placed(at(&loaded, 0, 0), 0, 2), 5400000, 0.5, 0.5);
    EXPECT_NEAR(placed(&loaded, 0, 1), 5400001, 0.25, -0.25);
    cr_assert(fabsf(loaded.meshes.data->normals[7] + 1) < 1e-6F);
    model_free(&loaded);
    loaded = expect_gltf(
        SKINNED ",'skins':[{'joints':[1,1]}],'nodes':[{'mesh':0,'skin':0},{'scale':[1,-1,1]}]", 1, 0.5);
    EXPECT_NEAR(placed(&loaded, 0, 2), 0, -1, 0);
    cr_assert(loaded.instances.data->to_model[0][0] == -1 && loaded.meshes.data->normals[2] == 1);
    model_free(&loaded);
    put_gltf(SKINNED ",'skins':[{'joints':[0]}],'nodes':[{'mesh':0,'skin':0}]");
    expect_refusal("a.gltf", "uses joint 1, but its skin has 1");
    put_gltf(TRIANGLE "," ONE_NODE ",'animations':[" CLIP(0, "scale", "'input':5,'output':3") "]");
    expect_refusal("a.gltf", "animations[0]: 9 values do not suit 1 keys");
}
