/* The public calls give what the command gives, and a renderer that is kept gives what a new one does. */
#include "host/base/abi_array.h"
#include "tests/support/program.h"

#include <locale.h>
#include <math.h>
#include <raysplit/raysplit.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define OK(call) cr_assert(call, "%s", error.message)
#define REFUSED(call, words) cr_assert(!(call) && strstr(error.message, words), "%s", error.message)
#define NO_OVERRIDES ((rs_array){0})
#define SCENE                                                                                            \
    "[render]\nwidth=40\nheight=36\nsamples=4\n[film]\nprecision=float\npasses=normal depth object_id\n" \
    "[world]\ncolor=1 0.5 0.25\n[camera]\nposition=0 0 4\nlook_at=0 0 0\n[object box]\nshape=cube\n"

static rs_error error = {.size = sizeof error};
static rs_editable_scene *scene;
static rs_renderer *renderer;
static const rs_frame *frame;
static atomic_bool cancels, has_begun;

static void note_progress(void *context, double share, double seconds) {
    (void)context, (void)seconds;
    has_begun = share > 0;
}

static bool is_cancelled(void *context) {
    (void)context;
    return cancels && has_begun;
}

static rs_renderer *open_renderer(void) {
    const rs_callbacks callbacks = {sizeof callbacks, .progress = note_progress,
                                    .is_cancelled = is_cancelled};
    const rs_renderer_request request = {
        sizeof request, .plugin_folders = {(const char *[]){PLUGIN_FOLDER}, 1}, .callbacks = &callbacks};
    rs_renderer *opened;
    OK(rs_renderer_open(&request, &opened, &error));
    return opened;
}

static bool read_file(const char *path) {
    return rs_scene_read(scene, &(rs_scene_request){sizeof(rs_scene_request), .files = {&path, 1}}, &error);
}

static void begin(void) {
    workspace_enter();
    put_text("a.ini", SCENE);
    OK(rs_scene_create(&scene, &error) && read_file("a.ini"));
    renderer = open_renderer();
}

static void end(void) {
    rs_frame_free(frame);
    rs_renderer_close(renderer);
    rs_scene_destroy(scene);
    workspace_leave();
}

TestSuite(library, .init = begin, .fini = end);

static bool render(rs_render_request request) {
    rs_frame_free(frame);
    request.size = sizeof request;
    return rs_render(renderer, scene, &request, &frame, &error);
}

static void render_to(const char *path) {
    OK(render((rs_render_request){0}) && rs_frame_save(renderer, frame, path, NO_OVERRIDES, &error));
}

static void set(const char *section, const char *key, const char *value) {
    OK(rs_scene_set(scene, section, key, value, &error));
}

static bool add_triangle(float depth, uint32_t last_corner) {
    const rs_mesh_arrays mesh = {sizeof mesh, .vertex_count = 3, .triangle_count = 1,
                                 .positions = (const float[]){-9, -9, depth, 9, -9, depth, 0, 9, depth},
                                 .triangles = (const uint32_t[]){0, 1, last_corner}};
    return rs_scene_add_mesh(scene, "sheet", &mesh, &error);
}

static const rs_frame_channel *channel(size_t index) {
    return &ABI_ELEMENT(rs_frame_channel, frame->channels, index);
}

static float centre_of(size_t index) {
    return channel(index)->values[frame->height / 2 * frame->width + frame->width / 2];
}

Test(library, a_frame_has_the_bits_and_the_camera_of_the_command) {
    RENDER("a.ini", "--set", "film.crop=4 2 30 20", "-o", "command.exr", "-o", "command.png", "--cameras",
           "c.json");
    set("film", "crop", "4 2 30 20");
    render_to("saved.exr");
    rs_renderer_close(renderer);
    renderer = open_renderer();
    OK(rs_frame_save(renderer, frame, "saved.png", NO_OVERRIDES, &error));
    OK(rs_frame_save(renderer, frame, "saved.part", NO_OVERRIDES, &error));
    RENDER("merge", "saved.part", "-o", "merged.exr");
    cr_assert(same_bytes("saved.exr", "command.exr") && same_bytes("saved.png", "command.png") &&
              same_bytes("merged.exr", "command.exr"));

    static const char *const names[][3] = {
        {"color", "B"}, {"normal", "normal.Z"}, {"depth", "depth.Z"}, {"object_id", "object_id.X"}};
    cr_assert(frame->channels.count == 4 && frame->width == 30 && frame->height == 20 && frame->finished);
    for (size_t i = 0; i < 4; i++) {
        size_t count;
        float *expected = read_channel("command.exr", names[i][1], &count);
        cr_assert_str_eq(channel(i)->name, names[i][0]);
        for (size_t pixel = 0; pixel < count; pixel++)
            cr_assert(channel(i)->values[pixel * channel(i)->components + (i < 2 ? 2 : 0)] ==
                      expected[pixel]);
        free(expected);
    }
    cr_assert(frame->camera->cx == 16 && frame->camera->k_opencv[1][2] == 15.5);
    cr_assert(frame->camera->to_world[2][3] == 4 && frame->camera->world_to_camera_opencv[2][3] == 4);
    cr_assert(frame->camera->fx == json_at(read_json("c.json"), "fl_x"));
}

Test(library, after_each_edit_a_kept_renderer_gives_what_the_command_does) {
    static const char *const edits[][3] = {{"camera", "position", "1 2 4"},
                                           {"object box", "translate", "0.5 0 0"},
                                           {"object ball", "shape", "sphere"},
                                           {"light key", "type", "sun"},
                                           {"material red", "base_color", "1 0 0"},
                                           {"object box", "material", "red"},
                                           {"material red", "metallic", "1"},
                                           {"world", "color", "3"},
                                           {"render", "width", "70"},
                                           {"device", "accelerator", "portable"},
                                           {"render", "seed", "5"}};
    const char *arguments[64] = {"a.ini", "-o", "command.exr"};
    char texts[sizeof edits / sizeof *edits][64];
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        set(edits[i][0], edits[i][1], edits[i][2]);
        render_to("kept.exr");
        snprintf(texts[i], sizeof texts[i], "%s.%s=%s", edits[i][0], edits[i][1], edits[i][2]);
        arguments[3 + 2 * i] = "--set";
        arguments[4 + 2 * i] = texts[i];
        EXPECT(program_finish(program_start(arguments)), 0, "");
        cr_assert(same_bytes("kept.exr", "command.exr"), "after %s", texts[i]);
    }
}

Test(library, a_run_into_files_does_not_disturb_the_kept_scene) {
    render_to("before.exr");
    put_text("b.ini", SCENE "scale=2\n");
    const rs_scene_request other = {sizeof other, .files = {(const char *[]){"b.ini"}, 1}};
    OK(rs_render_files(renderer, &(rs_files_request){sizeof(rs_files_request), .scene = &other}, &error));
    render_to("after.exr");
    cr_assert(file_exists("b.png") && same_bytes("before.exr", "after.exr"));
}

Test(library, a_mesh_from_memory_is_an_object_with_an_id_and_a_pose) {
    OK(add_triangle(1, 2) &&
       rs_scene_set_numbers(scene, "object sheet", "translate", (double[]){0, 0, 0.25}, 3, &error));
    OK(render((rs_render_request){0}));
    const rs_frame_object *sheet = &ABI_ELEMENT(rs_frame_object, frame->objects, 1);
    cr_assert(fabs(centre_of(2) - 2.75) < 1e-5 && centre_of(3) == 2 && sheet->id == 2);
    cr_assert(strcmp(sheet->name, "sheet") == 0 && sheet->to_world[2][3] == 0.25 &&
              sheet->to_world[3][3] == 1);
    OK(rs_scene_remove(scene, "object sheet", &error) && render((rs_render_request){0}));
    cr_assert(fabs(centre_of(2) - 3.5) < 1e-5 && frame->objects.count == 1);
}

Test(library, overrides_and_frames_last_for_one_call) {
    set("animation", "turntable", "4");
    const rs_override fewer = {"test", "render.samples=1"}, more = {"test", "render.samples=2"};
    OK(render((rs_render_request){.overrides = ABI_ARRAY(&fewer, 1)}) && frame->samples == 1);
    OK(render((rs_render_request){.overrides = ABI_ARRAY(&more, 1)}) && frame->samples == 2);
    OK(render((rs_render_request){.frame = 3}) && frame->samples == 4 && frame->frame_count == 4);
    cr_assert(fabs(frame->camera->to_world[2][3] + 4) < 1e-9);
    REFUSED(render((rs_render_request){.frame = 5}), "no frame 5");
}

Test(library, a_cancelled_render_resumes_but_not_with_another_mesh) {
    set("render", "samples", "256");
    OK(add_triangle(-1, 2));
    render_to("whole.exr");
    cancels = true;
    OK(render((rs_render_request){.checkpoint = "a.checkpoint"}) && !frame->finished && frame->samples < 256);
    cancels = false;
    OK(render((rs_render_request){.checkpoint = "a.checkpoint"}) && frame->finished);
    OK(rs_frame_save(renderer, frame, "resumed.exr", NO_OVERRIDES, &error));
    cr_assert(same_bytes("resumed.exr", "whole.exr"));
    OK(add_triangle(-2, 2));
    REFUSED(render((rs_render_request){.checkpoint = "a.checkpoint"}), "another scene");
}

Test(library, bad_input_is_refused_and_loses_nothing) {
    render_to("before.png");
    put_text("bad.ini", "[world]\ncolor=7\ncolour=8\n");
    REFUSED(read_file("bad.ini"), "bad.ini:3: unknown key 'colour'");
    REFUSED(rs_scene_set(scene, "object new", "shape", "cone", &error), "cone");
    REFUSED(rs_scene_remove(scene, "light none", &error), "light none");
    REFUSED(add_triangle(0, 3), "vertex 3");
    set("object box", "material", "absent");
    REFUSED(render((rs_render_request){0}), "undefined material 'absent'");
    set("object box", "material", NULL);
    render_to("after.png");
    cr_assert(same_bytes("before.png", "after.png"));

    set("world", "image", "before.png");
    render_to("lit.png");
    REFUSED(rs_frame_save(renderer, frame, "before.png", NO_OVERRIDES, &error), "one of the inputs");
    const rs_override late = {"test", "film.filter=box"};
    REFUSED(rs_frame_save(renderer, frame, "b.png", ABI_ARRAY(&late, 1), &error), "cannot change");
}

/* Turkish has a decimal comma, and a capital I that is not that of i. */
static void enter_turkish_locale(void) {
    const char *const definition[] = {"-i", "tr_TR", "-f", "ISO-8859-9", "./comma", NULL};
    EXPECT(program_finish(program_start_other("localedef", definition)), 0, "");
    char *folder = realpath(".", NULL);
    setenv("LOCPATH", folder, 1);
    cr_assert(setlocale(LC_ALL, "comma") && *localeconv()->decimal_point == ',');
    unsetenv("LOCPATH");
    free(folder);
}

Test(library, the_locale_of_the_program_changes_nothing) {
    put_text("m.gltf",
             "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0,\"translation\":[0.1,0.25,0]}],"
             "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
             "\"accessors\":[{\"bufferView\":0,\"componentType\":5121,\"count\":3,\"type\":\"VEC3\"}],"
             "\"bufferViews\":[{\"buffer\":0,\"byteLength\":9}],"
             "\"buffers\":[{\"byteLength\":9,\"uri\":\"data:,%00%00%00%01%00%00%00%01%00\"}]}");
    put_text("b.ini", "[render]\nwidth=8\nheight=8\nsamples=1\n[film]\ndenoise=false\nview_transform=FILMIC\n"
                      "exposure=0.12345678901234567890123\n[animation]\nturntable=3\n");
    RENDER("m.gltf", "b.ini", "--frames", "2", "-o", "a.part", "-o", "a.png", "--cameras", "plain.json",
           "--write-scene", "plain.ini");
    cr_assert(rename("a.part", "plain.part") == 0 && rename("a.png", "plain.png") == 0);
    set("world", "strength", "0.7");
    render_to("plain.exr");

    enter_turkish_locale();
    const rs_scene_request files = {sizeof files, .files = {(const char *[]){"m.gltf", "b.ini"}, 2}};
    const rs_files_request request = {sizeof request,
                                      &files,
                                      .outputs = {(const char *[]){"a.part", "a.png"}, 2},
                                      .cameras = "a.json",
                                      .statistics = "times.json",
                                      .written_scene = "written.ini",
                                      .frames = "2"};
    OK(rs_render_files(renderer, &request, &error));
    cr_assert(same_bytes("a.part", "plain.part") && same_bytes("a.png", "plain.png"));
    cr_assert(same_bytes("a.json", "plain.json") && same_bytes("written.ini", "plain.ini"));
    OK(rs_scene_set_numbers(scene, "world", "strength", &(double){0.7}, 1, &error));
    render_to("a.exr");
    cr_assert(same_bytes("a.exr", "plain.exr"));
    REFUSED(rs_scene_set(scene, "film", "shadow_fade", "0.6", &error), "from 0 to 0.5");
    cr_assert(*localeconv()->decimal_point == ',');
    setlocale(LC_ALL, "C");
    cr_assert(json_at(read_json("times.json"), "seconds.total") > 0);
}
