/* No run destroys a file of the user's, or takes one for its own finished work. */
#include "host/base/lock_file.h"
#include "tests/cli/long_render.h"

#include <jpeglib.h>
#include <png.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"

static void set_up(void) {
    long_render_enter();
    put_text("tiny.ini", "[render]\nwidth = 8\nheight = 8\nsamples = 1\n");
    put_text("sky.ini", "[render]\nwidth = 40\nheight = 40\nsamples = 1\n[world]\ncolor = 1 0 0\n");
    put_text("a.obj", TRIANGLE);
}

TestSuite(outputs, .init = set_up, .fini = workspace_leave);

/* Gives the file a second name, by which to tell that it has not been replaced. */
static void keep(const char *path) {
    remove("kept");
    cr_assert(link(path, "kept") == 0);
}

/* A picture from another program. */
static void put_photo(const char *path) {
    png_image png = {.version = PNG_IMAGE_VERSION, .width = 1, .height = 1, .format = PNG_FORMAT_RGB};
    cr_assert(png_image_write_to_file(&png, path, 0, "abc", 0, NULL));
    keep(path);
}

Test(outputs, a_name_that_was_not_given_replaces_only_our_own_image) {
    for (int run = 0; run < 2; run++)
        EXPECT(RUN("a.obj", "tiny.ini"), 0, "Wrote a.png");
    put_photo("a.png");
    for (int run = 0; run < 2; run++)
        EXPECT(RUN("a.obj", "tiny.ini"), 0, "Wrote a.render.png");
    put_text("a.render.png", "notes");
    EXPECT(RUN("a.obj", "tiny.ini", "--skip-existing"), 0, "Wrote a.render2.png");
    EXPECT(RUN("a.obj", "tiny.ini", "--skip-existing"), 0, "Skipped 1");
    cr_assert(same_bytes("a.png", "kept"));
    EXPECT(RUN("a.obj", "tiny.ini", "-o", "a.png"), 0, "Wrote a.png");
}

/* These save a picture as editors do: with the comment that it had, and in their own way otherwise. */
static void retouch_jpeg(const char *path, bool fits_tables) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct codec = {.err = jpeg_std_error(&errors)};
    FILE *stream = fopen(path, "wb");
    jpeg_create_compress(&codec);
    jpeg_stdio_dest(&codec, stream);
    codec.image_width = codec.image_height = 1;
    codec.input_components = 3;
    codec.in_color_space = JCS_RGB;
    jpeg_set_defaults(&codec);
    codec.optimize_coding = fits_tables;
    codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = fits_tables ? 1 : 2;
    jpeg_start_compress(&codec, TRUE);
    jpeg_write_marker(&codec, JPEG_COM, (const JOCTET *)"raysplit: finished", 18);
    jpeg_write_scanlines(&codec, &(JSAMPROW){(JSAMPLE[]){1, 2, 3}}, 1);
    jpeg_finish_compress(&codec);
    jpeg_destroy_compress(&codec);
    cr_assert(fclose(stream) == 0);
}

static void retouch_png(const char *path) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    FILE *stream = fopen(path, "wb");
    png_init_io(png, stream);
    png_set_IHDR(png, info, 1, 1, 8, PNG_COLOR_TYPE_RGB, 0, 0, 0);
    png_set_sRGB(png, info, 0);
    png_set_text(
        png, info,
        &(png_text){.compression = PNG_TEXT_COMPRESSION_NONE, .key = "Comment", .text = "raysplit: finished"},
        1);
    png_write_info(png, info);
    png_write_row(png, (png_const_bytep) "abc");
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    cr_assert(fclose(stream) == 0);
}

Test(outputs, a_retouched_picture_is_not_ours_though_it_keeps_our_comment) {
    retouch_png("a.png");
    EXPECT(RUN("a.obj", "tiny.ini"), 0, "Wrote a.render.png");
    for (int fits_tables = 0; fits_tables < 2; fits_tables++) {
        retouch_jpeg("a.jpg", fits_tables);
        EXPECT(RUN("a.obj", "tiny.ini", "-o", "{name}.jpg"), 0, "Wrote a.render.jpg");
    }
}

Test(outputs, numbered_frames_step_aside_together) {
    put_photo("a_0003.png");
    EXPECT(RUN("a.obj", "tiny.ini", "--turntable", "3", "--frames", "1"), 0, "Wrote a.render_0001.png");
    EXPECT(RUN("a.obj", "tiny.ini", "--turntable", "3", "-o", "a.png"), 0, "Skipped 1", "a.render_0003.png");
    cr_assert(same_bytes("a_0003.png", "kept"));
    for (int samples = 0; samples < 2; samples++)
        EXPECT(RUN("a.obj", "tiny.ini", "--turntable", "2", "--samples", samples ? "2" : "1", "-o", "b.exr",
                   "-o", "b.jpg"),
               0, "Wrote b_0002.exr", "Wrote b_0002.jpg");
}

/* Each names "my a.png", or would look for it. The image is in turn missing, and one that raysplit wrote. */
Test(outputs, the_default_name_is_never_one_that_a_model_or_scene_looks_for) {
    static const char *const namers[][2] = {
        {"z.mtl", "newmtl unused\nmap_Ka -s 1 1 1 my a.png # A comment\n"},
        {"z.mtl", "newmtl unused\r\ndisp C:\\maps\\MY A.PNG -bm 2\r\n"},
        {"z.gltf", "{\"images\":[{\"uri\" : \"m\\u0079%20a.png\"}]}"},
        {"z.ply", "ply\nformat ascii 1.0\ncomment TextureFile my a.png\nend_header\n"},
        {"z.dae", "<COLLADA><init_from>./my%20a.png</init_from>"},
        {"z.ini", "[world]\nimage = my a.png\n"}};
    put_text("my a.obj", TRIANGLE);
    put_text("z.obj", TRIANGLE "mtllib other.mtl z.mtl\n");
    for (size_t i = 0; i < 2 * (sizeof namers / sizeof *namers); i++) {
        const char *file = namers[i / 2][0];
        put_text(file, namers[i / 2][1]);
        if (i % 2)
            RENDER("sky.ini", "-o", "my a.png");
        const char *log =
            RUN("my a.obj", strstr(file, "mtl") ? "z.obj" : file, "tiny.ini", "--set", "world.image=")->err;
        cr_expect(strstr(log, "Wrote my a.render.png"), "%s: %s", namers[i / 2][1], log);
        cr_assert(remove(file) == 0 && (remove("my a.png") == 0) == i % 2);
    }
    put_text("z.mtl", "# Rendered as my a.png\nnewmtl m\nmap_Kd maps/my a.png\n");
    cr_assert(mkdir("maps", 0700) == 0);
    put_photo("maps/my a.png");
    EXPECT(RUN("my a.obj", "z.obj", "tiny.ini"), 0, "Wrote my a.png");
}

Test(outputs, a_pattern_neither_replaces_a_texture_nor_takes_it_for_done) {
    cr_assert(mkdir("maps", 0700) == 0);
    put_text("z.obj", "mtllib z.mtl\n" TRIANGLE);
    put_text("z.mtl", "newmtl m\nmap_Ka maps/a.png\n");
    put_photo("maps/a.png");
    EXPECT(RUN("a.obj", "z.obj", "tiny.ini", "-o", "maps/{name}.png"), 2, "a.png: it is one of the inputs",
           "Wrote maps/z.png");
    EXPECT(RUN("a.obj", "z.obj", "tiny.ini", "-o", "maps/{name}.png", "--skip-existing"), 2,
           "one of the inputs");
    EXPECT(RUN("a.obj", "tiny.ini", "-o", "maps/{name}.png", "--skip-existing"), 0, "Skipped 1");
    put_text("maps/a.obj", TRIANGLE);
    EXPECT(RUN("maps/a.obj", "tiny.ini", "-o", "{folder}/{name}.png"), 0, "Wrote maps/a.render.png");
    cr_assert(same_bytes("maps/a.png", "kept"));
}

Test(outputs, a_file_that_is_cut_off_is_rendered_again) {
    static const char *const names[][2] = {{"{frame}.png", "0001.png"},
                                           {"{frame}.jpg", "0001.jpg"},
                                           {"{frame}.exr", "0001.exr"},
                                           {"{frame}.part", "0001.part"},
                                           {"b.png", "b_0001.png"}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *pattern = names[i][0], *path = names[i][1];
        RENDER("sky.ini", "--turntable", "2", "-o", pattern);
        EXPECT(RUN("sky.ini", "--turntable", "2", "-o", pattern), 0, "Skipped 2");
        struct stat whole, again;
        cr_assert(stat(path, &whole) == 0);
        const off_t lengths[] = {whole.st_size - 1, whole.st_size - 2, whole.st_size / 2, 60, 0};
        for (size_t cut = 0; cut < sizeof lengths / sizeof *lengths; cut++) {
            cr_assert(truncate(path, lengths[cut]) == 0);
            EXPECT(RUN("sky.ini", "--turntable", "2", "-o", pattern, cut % 2 ? "--skip-existing" : NULL), 0,
                   "Skipped 1");
            cr_assert(stat(path, &again) == 0 && again.st_size == whole.st_size, "%s", path);
        }
    }
}

Test(outputs, no_file_of_a_run_replaces_an_input_or_another) {
    put_text("poses.json", "[[[1,0,0,0],[0,1,0,0],[0,0,1,4],[0,0,0,1]]]");
    put_text("list", "a.obj\n");
    put_text("layer", "[world]\ncolor = 1\n");
    cr_assert(mkdir("sub", 0700) == 0 && symlink("..", "sub/up") == 0 &&
              symlink("s.json", "later.json") == 0);
    keep("poses.json");
    EXPECT(RUN("sky.ini", "--set", "camera.poses=poses.json", "--stats", "sub/up/poses.json"), 2,
           "one of the inputs");
    EXPECT(RUN("--list", "list", "--stats", "list"), 2, "one of the inputs");
    EXPECT(RUN("a.obj", "layer", "--write-scene", "./layer"), 2, "one of the inputs");
    EXPECT(RUN("sky.ini", "--stats", "s.json", "--cameras", "later.json"), 2,
           "the statistics and the cameras");
    EXPECT(RUN("sky.ini", "-o", "a.part", "--checkpoint", "sub/../a.part"), 2,
           "an output and the checkpoint");
    EXPECT(RUN("sky.ini", "--checkpoint", "c", "--write-scene", "sub/up/c"), 2,
           "the checkpoint and the written scene");
    EXPECT(RUN("sky.ini", "--turntable", "3", "--checkpoint", "c", "--cameras", "c_0003"), 2,
           "the checkpoint and the cameras");
    EXPECT(RUN("sky.ini", "--checkpoint", "c", "--stats", "./c"), 2, "the statistics and the checkpoint");
    cr_assert(same_bytes("poses.json", "kept") && !file_exists("sky.png") && !file_exists("c"));
    RENDER("sky.ini", "--stats", "/dev/null", "--cameras", "/dev/null");
}

Test(outputs, an_interrupted_run_keeps_a_finished_picture) {
    RENDER("scene.ini", "--samples", "2", "-o", "out.png", "-o", "out.part");
    keep("out.png");
    plan_mishap("cpu", "15", "60");
    for (int run = 0; run < 2; run++)
        EXPECT(RUN("scene.ini", "--device", "mishap", "--refresh", "0.001", "-o", "out.png", "-o", "out.part",
                   "-o", "new.png"),
               128 + SIGTERM, "Wrote out.partial.png", "Wrote out.part.partial", "Wrote new.png");
    cr_assert(same_bytes("out.png", "kept"));
    RENDER("merge", "out.part", "-o", "merged.png");
    cr_assert(same_bytes("merged.png", "kept"));
    put_photo("new.partial.png");
    RENDER("scene.ini", "--samples", "3", "-o", "out.png", "-o", "new.png");
    cr_assert(!file_exists("out.partial.png") && same_bytes("new.partial.png", "kept"));
}

Test(outputs, two_runs_cannot_share_a_checkpoint) {
    lock_file lock;
    cr_assert(symlink("c", "alias") == 0 && lock_file_take("c", &lock, &NO_ERROR));
    EXPECT(RUN("sky.ini", "--checkpoint", "./alias"), 2, "another render is using it");
    RENDER("sky.ini", "--checkpoint", "other");
    lock_file_release(&lock);
    plan_mishap("cpu", "9", "1");
    cr_assert(RUN("sky.ini", "--checkpoint", "c", "--device", "mishap")->status == -SIGKILL);
    RENDER("sky.ini", "--checkpoint", "c");
}
