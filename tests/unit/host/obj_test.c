/* OBJ and MTL, and through them the triangulator and the choice of origin. */
#include "files.h"

#include <sys/stat.h>

TestSuite(obj, .init = enter_scratch, .fini = leave_scratch);

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

Test(obj, spellings_of_one_square) {
    const char *texts[] = {
        SQUARE "f 1 2 3 4", SQUARE "f -4 -3 -2 -1\nv 9 9 9\n", "f 1 2 3 4\n" SQUARE,
        SQUARE "f 1 2 \\\n 3 4 # note\n",
        "\xef\xbb\xbfv 0 0 0 0.5\r\nv 1 0 0 2\r\n\tv 1 1 0\rv 0 1e0 0\rf 1// 2// 3// 4//\r"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        put_text("a.obj", texts[i]);
        expect_shape("a.obj", 2, 1);
        cr_assert_str_empty(warned);
    }
}

Test(obj, concave_faces_keep_their_area_from_any_corner_in_either_direction) {
    /* A square with a hole, joined to it by a bridge, and a comb with corners in line. */
    const int shapes[][10][2] = {
        {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}},
        {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}}};
    for (int trial = 0; trial < 40; trial++) {
        FILE *stream = fopen("a.obj", "w");
        for (int i = 0; i < 10; i++) {
            const int *point = shapes[trial / 20][(trial + (trial % 20 < 10 ? i : 10 - i)) % 10];
            fprintf(stream, "v %d 7 %d\n", point[0], point[1]);
        }
        fputs("f 1 2 3 4 5 6 7 8 9 10\n", stream);
        fclose(stream);
        expect_shape("a.obj", 8, trial < 20 ? 12 : 7);
    }
}

Test(obj, survey_coordinates_keep_millimetres) {
    put_text("a.obj", "v 0 0 0\nv 500000.001 5400000.001 9\nv 500000.003 5400000.001 9\nv 500000.001 "
                      "5400000.004 9\nf 2 3 4\n");
    model loaded = expect_model("a.obj", 1, 3e-6);
    cr_assert(fabs(model_summarize(&loaded).bounds_max[1] - 5400000.004) < 1e-8 &&
              loaded.up == MODEL_UP_LIKELY_Z);
    model_free(&loaded);
}

Test(obj, smoothing_groups_share_normals_and_others_give_way_to_the_face) {
    put_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvn nan 0 0\ns 1\nf 1 2 3\nf 1 3 4\ns 2\nf 1 4 "
                      "2\ns off\nf 1 2 3\nf 1//1 2//1 3//1\n");
    model loaded = expect_model("a.obj", 5, 2.5);
    const float expected[5][3] = {{1, 0, 1}, {1, 0, 1}, {0, 1, 0}, {0}, {0}};
    const model_mesh *mesh = loaded.meshes.data;
    for (size_t i = 0; i < 15; i++)
        cr_assert(fabs(mesh->normals[3 * mesh->triangles[i / 3 * 3] + i % 3] -
                       expected[i / 3][i % 3] * M_PI_2) < 1e-6);
    model_free(&loaded);
}

Test(obj, vertex_colors_are_decoded_and_get_a_white_material) {
    put_text("a.obj", "v 0 0 0\nv 1 0 0 255 128 0\nv 0 1 0\nf 1 2 3\n");
    model loaded = expect_model("a.obj", 1, 0.5);
    const float *colors = loaded.meshes.data->colors;
    cr_assert(colors[0] == 1 && colors[3] == 1 && fabs(colors[4] - 0.21586) < 1e-4 && colors[8] == 1);
    cr_assert_eq(parameter(&loaded, 0, "base_color")->number[0], 1);
    model_free(&loaded);
}

Test(obj, materials_and_windows_paths) {
    mkdir("tex", 0700);
    put_png("tex/my map.png", 1, PNG_FORMAT_RGB, "abc");
    put_text("my lib.mtl",
             "newmtl both\nd 1\nTr 0.5\nKd 0 0 0\nmap_Kd -s 2 3 -o 0.5 -clamp off Tex\\My Map.PNG\nnewmtl "
             "lone\nTr 1\nPr 0.25\ndisp a.png\nnewmtl veil\nd 0.25\ndisp b.png\nKe 3\n");
    put_text("a.obj", "mtllib My Lib.mtl\n" SQUARE "vt 1 1\nusemtl both\nf 1/1 2/1 3/1\nusemtl lone\nf 1/1 "
                      "2/1 3/1\nusemtl veil\nf 1 2 3\nusemtl both\nf 1 2 3\n");
    model loaded = expect_model("a.obj", 4, 2);
    const model_mesh *mesh = loaded.meshes.data;
    cr_assert_arr_eq(mesh->slots, ((uint32_t[]){0, 1, 2, 0}), 16);
    cr_assert_arr_eq(texture_parameter(&loaded, 0, "base_color", "u_row")->number, ((double[]){2, 0, 0.5}),
                     24);
    cr_assert_arr_eq(texture_parameter(&loaded, 0, "base_color", "v_row")->number, ((double[]){0, 3, 0}), 24);
    cr_assert(parameter(&loaded, 0, "base_color")->number[1] == 1 &&
              node_given(model_node(&loaded, NODE_TEXTURE, 0), "srgb"));
    cr_assert(!parameter(&loaded, 0, "alpha") && !parameter(&loaded, 1, "alpha"));
    cr_assert_eq(parameter(&loaded, 1, "roughness")->number[0], 0.25);
    cr_assert(parameter(&loaded, 2, "alpha")->number[0] == 0.25 &&
              parameter(&loaded, 2, "emission")->number[2] == 3);
    cr_assert(strstr(warned, "'Tr 1'") && strstr(warned, "my lib.mtl:9: 'disp'") && !strstr(warned, ":12:"),
              "%s", warned);
    model_free(&loaded);
}

Test(obj, maps_of_every_kind) {
    put_png("leaf.png", 1, PNG_FORMAT_RGBA, "abcd");
    put_png("grey.png", 4, PNG_FORMAT_GRAY, "\0\x40\x80\xc0");
    put_png("blue.png", 1, PNG_FORMAT_RGB, "\x80\x80\xff");
    put_text("a.mtl",
             "newmtl a\nmap_Kd -clamp on leaf.png\nmap_d leaf.png\nmap_Pr -imfchan g leaf.png\nPm 0.5\n"
             "Pc 0.25\nmap_Bump -bm 0.5 blue.png\nnewmtl b\nmap_d grey.png\nbump grey.png -bm 2\n"
             "newmtl glass\nillum 7\nKd 0 0 0\nTf 0.5 1 1\nNi 1.25\n");
    put_text("a.obj",
             "mtllib a.mtl\n" SQUARE "vt 0 0\nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\nusemtl glass\nf 1 2 3\n");
    model loaded = expect_model("a.obj", 3, 1.5);
    cr_assert_str_empty(warned);
    cr_assert_str_eq(texture_parameter(&loaded, 0, "base_color", "wrap_v")->text, "clamp");
    cr_assert_str_eq(texture_parameter(&loaded, 0, "alpha", "channel")->text, "a");
    cr_assert_str_eq(texture_parameter(&loaded, 0, "roughness", "channel")->text, "g");
    cr_assert(!node_given(texture_of(&loaded, 0, "roughness"), "srgb") &&
              !texture_parameter(&loaded, 1, "alpha", "channel"));
    cr_assert(parameter(&loaded, 0, "metallic")->number[0] == 0.5 &&
              parameter(&loaded, 0, "clearcoat")->number[0] == 0.25);
    cr_assert(parameter(&loaded, 0, "normal")->number[1] == 0.5 &&
              parameter(&loaded, 1, "normal")->number[0] == 2);
    cr_assert_arr_eq(image_of(&loaded, 0, "normal")->pixels, "\x80\x80\xff", 3);
    /* Heights that rise to the right by one texel for each lean the normal 45 degrees to the left. */
    cr_assert_arr_eq((uint8_t *)image_of(&loaded, 1, "normal")->pixels + 3, "\x25\x80\xd9", 3);
    cr_assert(parameter(&loaded, 2, "transmission")->number[0] == 1 &&
              parameter(&loaded, 2, "ior")->number[0] == 1.25 &&
              parameter(&loaded, 2, "base_color")->number[0] == 0.5);
    model_free(&loaded);
}

Test(obj, missing_libraries_and_textures_only_warn) {
    put_text("a.mtl", "newmtl m\nmap_Kd lost.png\n");
    put_text("a.obj", "mtllib a.mtl lost.mtl\n" SQUARE "usemtl m\nf 1 2 3\n");
    expect_shape("a.obj", 1, 0.5);
    cr_assert(strstr(warned, "lost.mtl") && strstr(warned, "a.mtl:2: a texture is left out: lost.png"), "%s",
              warned);
}

Test(obj, errors_name_line_and_cause) {
    const char *cases[][2] = {{SQUARE "f 1 2 5\n", "a.obj:5: a face uses vertex 5"},
                              {SQUARE "f 0 1 2\n", "vertex 0"},
                              {SQUARE "f -5 1 2\n", "vertex -5"},
                              {SQUARE "f 1 2 3x\n", "'3x'"},
                              {SQUARE "f 1 2", "cut off"},
                              {"v 0 nan 0\n", "a.obj:1: a vertex"},
                              {"v 0,5 1 1\n", "decimal point"},
                              {"\nv 1 1", "a.obj:2: 'v' needs 3"},
                              {SQUARE, "no faces"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_text("a.obj", cases[i][0]);
        expect_refusal("a.obj", cases[i][1]);
    }
}

/* Each pass steps quickly over the other's plain lines, and must still count them. */
Test(obj, long_runs_of_vertices_and_faces) {
    const char *endings[] = {"\n", "\r\n", "\r"};
    for (size_t kind = 0; kind < 6; kind++) {
        const char *end = endings[kind % 3];
        FILE *stream = fopen("a.obj", "w");
        for (int run = 1; run <= 2; run++) {
            for (int i = 0; i < 50; i++)
                fprintf(stream, "v 0 0 0%sv %d 0 0%sv 0 1 \\%s 0%s", end, run, i % 7 ? end : " \r", end, end);
            for (int i = 0; i < 50; i++)
                fprintf(stream, "f %d -2 -1%s", -3 * (i + 1), end);
        }
        fputs(kind < 3 ? "" : "f 1 2 301\n", stream);
        fclose(stream);
        if (kind < 3)
            expect_shape("a.obj", 100, 75);
        else
            expect_refusal("a.obj", "a.obj:501: a face uses vertex 301");
    }
}
