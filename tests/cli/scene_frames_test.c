/* Cameras and frames: framing, turntables, keyframes, poses and a model's own animation. */
#include "tests/support/built_scene.h"
#include "tests/support/program.h"

#include <stdio.h>

static void tear_down(void) {
    free_built_scene();
    workspace_leave();
}

TestSuite(scene_frames, .init = workspace_enter, .fini = tear_down);

static uint32_t go_to(uint32_t frame) {
    uint32_t changed;
    rs_error error = NO_ERROR;
    cr_assert(scene_set_frame(&built, frame, &changed, &error), "%s", error.message);
    return changed;
}

static vector eye(void) {
    const affine map = affine_of(built.camera.to_world);
    return affine_point(&map, (vector){0});
}

/* The pixel at which the camera's matrices put a point. */
static vector project(vector point) {
    const affine to_world = affine_of(built.camera.to_world);
    const affine to_camera = affine_inverse(&to_world);
    const vector seen = affine_point(&to_camera, point);
    return (vector){built.camera.cx - built.camera.fx * seen.x / seen.z,
                    built.camera.cy + built.camera.fy * seen.y / seen.z, 0};
}

static box projected_bounds(void) {
    box pixels = EMPTY_BOX;
    for (int corner = 0; corner < 8; corner++)
        box_add_point(&pixels, project(box_corner(built.bounds, corner)));
    return pixels;
}

Test(scene_frames, a_turntable_moves_only_the_camera_and_keeps_the_scene_in_view) {
    BUILD("object a.shape=cube", "object a.scale=1 1 9", "camera.view=0 30", "animation.turntable=36",
          "render.width=100", "render.height=100");
    cr_assert(built.frame_count == 36 && go_to(0) == 0);
    const vector first = eye();
    double widest = 0;
    for (uint32_t frame = 35; frame > 0; frame--) {
        cr_assert(go_to(frame) == RS_CHANGED_VIEW);
        cr_assert(box_holds((box){{7.9, 7.9, 0}, {92.1, 92.1, 0}}, projected_bounds()));
        widest = fmax(widest, projected_bounds().high.x);
    }
    cr_assert(widest > 91);
    go_to(9);
    expect_near(eye(), (vector){-first.z, first.y, 0});
    cr_assert_not(scene_set_frame(&built, 36, &(uint32_t){0}, &NO_ERROR));
}

/* Three voxels on a diagonal, seen with that diagonal level. */
Test(scene_frames, framing_follows_the_voxels_and_not_their_box) {
    put_text("g.nrrd",
             "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 3 3 1\nencoding: ascii\n\n0 0 9 0 9 0 9 0 0\n");
    BUILD("object a.file=g.nrrd", "camera.view=front", "camera.type=orthographic", "camera.up=1 1 0",
          "render.width=2000");
    cr_assert(built.octrees.count == 1 && built.description.streaming);
    cr_assert_float_eq(parameter(built.description.camera, "height").x, sqrt(2) / 0.84, 1e-9);
}

Test(scene_frames, keyframes_are_met_eased_and_held) {
#define PATH                                                                        \
    "camera.look_at=0 0 -9", "keyframe 11.position=4 0 0", "keyframe 3.position=0", \
        "keyframe 13.position=4 1 0", "keyframe 15.fov=90"
    BUILD(PATH, "animation.interpolation=linear");
    cr_assert(built.frame_count == 15);
    expect_near(eye(), (vector){0});
    go_to(4);
    expect_near(eye(), (vector){1, 0, 0});
    cr_assert_float_eq(built.camera.fy, 270, 1e-9);
    BUILD(PATH);
    go_to(4);
    expect_near(eye(), (vector){4 * (3.0 / 16 - 2.0 / 64), 0, 0});
    go_to(11);
    expect_near(eye(), (vector){4, 0.5, 0});
    go_to(14);
    expect_near(eye(), (vector){4, 1, 0});
}

Test(scene_frames, poses_read_the_same_as_text_in_either_axes_and_as_json) {
    put_text("gl.txt", "# first\n1 0 0 0  0 1 0 0  0 0 1 0  0 0 0 1\n0,0,1,5\n0,1,0,6\n-1,0,0,7\n0,0,0,1\n");
    put_text("cv.txt", "1 0 0 0 0 -1 0 0 0 0 -1 0 0 0 0 1\r\n0 0 -1 5 0 -1 0 6 -1 0 0 7 0 0 0 1\r\n");
    put_text("t.json",
             "{\"w\": 1920, \"h\": 1080, \"fl_x\": 200, \"fl_y\": 400, \"cx\": 20, \"cy\": 40, \"frames\": ["
             "{\"transform_matrix\": [[1,0,0,0],[0,1,0,0],[0,0,1,0],[0,0,0,1]]},"
             "{\"transform_matrix\": [[0,0,1,5],[0,1,0,6],[-1,0,0,7],[0,0,0,1]]}]}");
#define LENS "camera.fx=100", "camera.fy=200", "camera.cx=10", "camera.cy=20"
    const char *const *const forms[] = {KEYS(LENS, "camera.poses=gl.txt"),
                                        KEYS(LENS, "camera.poses=cv.txt", "camera.pose_axes=opencv"),
                                        KEYS("camera.poses=t.json")};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        build_scene(forms[i]);
        cr_assert(built.frame_count == 2 && go_to(1) == RS_CHANGED_VIEW);
        expect_near(project((vector){3, 5, 6}), (vector){60, 120, 0});
    }
}

/* A small glowing square lands on the pixel that the matrices give. */
Test(scene_frames, the_device_agrees_with_the_intrinsics) {
    put_text(
        "a.ini",
        "[film]\nfilter = box\n[camera]\nposition = 0 0 2\nlook_at = 0\nfx = 8\nfy = 16\ncx = 3\ncy = 9\n"
        "[material m]\nemission = 1\n[object a]\nshape = quad\nmaterial = m\nrotate = 90 0 0\n"
        "scale = 0.25 1 0.125\ntranslate = 1.125 0.5625 0\n");
    RENDER("a.ini", "--size", "16x12", "--samples", "16", "-o", "a.exr");
    image picture = read_image("a.exr");
    float color[4];
    image_pixel(&picture, 4 * 16 + 7, color);
    image_free(&picture);
    cr_assert(color[0] > 0.99 && image_mean("a.exr", 0) < 1.01 / (16 * 12));
}

Test(scene_frames, bad_poses_and_keyframes_are_refused) {
    static const char *const cases[][2] = {{"", "no pose"},
                                           {"1 0 0 0 0 1 0 0 0 0 1 0", "12 numbers"},
                                           {"1 0\n0 x", "p.txt:2"},
                                           {"1 0 0 0 0 1 0 0 0 0 1 0 5 6 7 1", "row by row"},
                                           {"1 0 0 0 0 1 0 0 0 0 -1 0 0 0 0 1", "mirrors"},
                                           {"9 0 4 0 0 9 3 0 0 0 1 0 0 0 0 1", "no rotation"},
                                           {"1 0 0 nan 0 1 0 0 0 0 1 0 0 0 0 1", "finite"},
                                           {"{\"frames\": [{}]}", "transform_matrix"},
                                           {"{\"frames\": [", "p.txt:1: the file is cut off"}};
    put_text("a.ini", "[camera]\nposes = p.txt\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_text("p.txt", cases[i][0]);
        EXPECT(RUN("info", "a.ini"), 2, "a.ini:2: p.txt", cases[i][1]);
    }
    put_text("a.ini", "[keyframe 1]\n[keyframe 01]\n");
    EXPECT(RUN("info", "a.ini"), 2, "a.ini:2: a second keyframe");
    EXPECT(RUN("info", "a.ini", "--set", "keyframe end.fov=3"), 2, "[keyframe end]", "from 1");
}

/* One triangle that slides 8 along X in a second, with a lamp and a camera as its children. */
static void put_sliding_triangle(void) {
    const float numbers[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, /* times */ 0, 1, /* places */ 0, 0, 0, 8, 0, 0};
    put_bytes("a.bin", numbers, sizeof numbers);
    put_text("a.gltf",
             "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0,"
             "\"children\":[1]},"
             "{\"camera\":0,\"translation\":[0,0,3],\"extensions\":{\"KHR_lights_punctual\":{\"light\":0}}}],"
             "\"cameras\":[{\"name\":\"Close\",\"type\":\"perspective\",\"perspective\":{\"yfov\":1,"
             "\"znear\":0.1}}],"
             "\"extensions\":{\"KHR_lights_punctual\":{\"lights\":[{\"type\":\"point\",\"intensity\":5}]}},"
             "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
             "\"animations\":[{\"name\":\"Slide\",\"samplers\":[{\"input\":1,\"output\":2}],"
             "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"translation\"}}]}],"
             "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},"
             "{\"bufferView\":0,\"byteOffset\":36,\"componentType\":5126,\"count\":2,\"type\":\"SCALAR\"},"
             "{\"bufferView\":0,\"byteOffset\":44,\"componentType\":5126,\"count\":2,\"type\":\"VEC3\"}],"
             "\"bufferViews\":[{\"buffer\":0,\"byteLength\":68}],\"buffers\":[{\"uri\":\"a.bin\","
             "\"byteLength\":68}]}");
}

Test(scene_frames, a_model_s_animation_moves_its_mesh_lamp_and_camera) {
    put_sliding_triangle();
    BUILD("object a.file=a.gltf");
    cr_assert(built.frame_count == 1 && built.lights.count == 0);
    BUILD("object a.file=a.gltf", "object a.scale=2", "object a.lights=true", "camera.from_file=close",
          "animation.clip=slide", "animation.frame_rate=4");
    cr_assert(built.frame_count == 4 && go_to(3) == (RS_CHANGED_VIEW | RS_CHANGED_INSTANCES));
    go_to(1);
    cr_assert(built.instances.data[0].to_world[0][3] == 4 && built.lights.count == 1);
    expect_near(eye(), (vector){4, 0, 6});
    expect_near(parameter(&built.lights.data[0], "position"), (vector){4, 0, 6});
    expect_near(parameter(&built.lights.data[0], "intensity"), (vector){20, 20, 20});
    EXPECT(RUN("info", "a.gltf", "--clip", "slid"), 2, "did you mean 'Slide'?");
    EXPECT(RUN("info", "a.gltf", "--camera", "2"), 2, "no camera '2'", "have 1");
}

Test(scene_frames, framing_covers_the_whole_animation) {
    put_sliding_triangle();
    BUILD("object a.file=a.gltf", "animation.play=true", "animation.frame_rate=4", "camera.view=front");
    cr_assert(built.instances.data[0].to_world[0][3] == 0);
    cr_assert_float_eq(project((vector){0}).x, 960 * 0.08, 1e-6);
    cr_assert_float_eq(project((vector){7, 0, 0}).x, 960 * 0.92, 1e-6);
}

Test(scene_frames, each_key_has_its_own_curve_through_many_keyframes) {
    enum {
        COUNT = 301
    };
    static char texts[COUNT][48];
    const char *assignments[COUNT + 3] = {"camera.look_at=0 0 -9", "animation.interpolation=linear"};
    for (int i = 0; i < COUNT; i++) {
        if (i % 2)
            snprintf(texts[i], sizeof texts[i], "keyframe %d.fov=90", i + 1);
        else
            snprintf(texts[i], sizeof texts[i], "keyframe %d.position=%d 0 0", i + 1, i * i % 17);
        assignments[2 + i] = texts[i];
    }
    build_scene(assignments);
    cr_assert_eq(built.builder->path.curves[MOVING_POSITION].count, COUNT / 2 + 1);
    for (uint32_t i = 1; i < COUNT; i += 2) {
        go_to(i);
        expect_near(eye(), (vector){((i - 1) * (i - 1) % 17 + (i + 1) * (i + 1) % 17) / 2.0, 0, 0});
    }
}
