/* OBJ and MTL, and through them the triangulator and the choice of origin. */
#include "files.h"
#include "host/image/write.h"

#include <sys/stat.h>

TestSuite(obj, .init = enter_scratch, .fini = leave_scratch);

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

static const rs_parameter *parameter(const model *loaded, size_t slot, const char *name) {
    const model_material *material = &loaded->materials.data[loaded->instances.data->materials.data[slot]];
    for (size_t i = 0; i < material->parameters.count; i++)
        if (strcmp(material->parameters.data[i].name, name) == 0)
            return &material->parameters.data[i];
    return NULL;
}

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
    cr_assert(fabs(model_summarize(&loaded).bounds_max[1] - 5400000.004) < 1e-8);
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
    cr_assert_eq(parameter(&loaded, 0, "base_color")->value[0], 1);
    model_free(&loaded);
}

Test(obj, materials_and_windows_paths) {
    mkdir("tex", 0700);
    cr_assert(
        write_png("tex/my map.png", &(png_request){1, 1, RS_FORMAT_U8, false, "abcd", 4}, 1, &NO_ERROR));
    put_text("my lib.mtl",
             "newmtl both\nd 1\nTr 0.5\nKd 0 0 0\nmap_Kd -s 2 3 -o 0.5 -clamp off Tex\\My Map.PNG\nnewmtl "
             "lone\nTr 1\nPr 0.25\nbump a.png\nnewmtl veil\nd 0.25\nbump b.png\nKe 3\n");
    put_text("a.obj", "mtllib My Lib.mtl\n" SQUARE "vt 1 1\nusemtl both\nf 1/1 2/1 3/1\nusemtl lone\nf 1/1 "
                      "2/1 3/1\nusemtl veil\nf 1 2 3\nusemtl both\nf 1 2 3\n");
    model loaded = expect_model("a.obj", 4, 2);
    const model_mesh *mesh = loaded.meshes.data;
    cr_assert_arr_eq(mesh->slots, ((uint32_t[]){0, 1, 2, 0}), 16);
    cr_assert_arr_eq(mesh->uvs + 2 * mesh->triangles[0], ((float[]){2.5F, 3}), 8);
    cr_assert_arr_eq(mesh->uvs + 2 * mesh->triangles[3], ((float[]){1, 1}), 8);
    cr_assert(parameter(&loaded, 0, "base_color")->texture == 0 &&
              parameter(&loaded, 0, "base_color")->value[1] == 1 && loaded.textures.data->srgb);
    cr_assert(!parameter(&loaded, 0, "transmission") && !parameter(&loaded, 1, "transmission"));
    cr_assert_eq(parameter(&loaded, 1, "roughness")->value[0], 0.25);
    cr_assert(parameter(&loaded, 2, "transmission")->value[0] == 0.75 &&
              parameter(&loaded, 2, "emission")->value[2] == 3);
    cr_assert(strstr(warned, "'Tr 1'") && strstr(warned, "my lib.mtl:9: 'bump'") && !strstr(warned, ":12:"),
              "%s", warned);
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

Test(obj, damage) {
    const char text[] =
        SQUARE "v 2 2 0 1 0 0\nvt 0 1\nvn 0 0 1\ns 1\nusemtl m\nf 1/1/1 2/1 -3//1 \\\n5 4\nf 1 2 3\n";
    expect_damage_survived("a.obj", text, sizeof text - 1);
}
