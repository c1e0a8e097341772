/* PLY and STL, in text and in binary. */
#include "files.h"

TestSuite(ply, .init = enter_scratch, .fini = leave_scratch);
TestSuite(stl, .init = enter_scratch, .fini = leave_scratch);

typedef struct buffer {
    uint8_t bytes[1024];
    size_t size;
} buffer;

static void append(buffer *file, const void *value, size_t size, bool reversed) {
    for (size_t i = 0; i < size; i++)
        file->bytes[file->size++] = ((const uint8_t *)value)[reversed ? size - 1 - i : i];
}

/* A 2 by 3 rectangle, whose first byte of data is a line feed. */
static buffer binary_ply(bool big_endian, const char *ending) {
    const char *lines[] = {"ply",
                           big_endian ? "format binary_big_endian 1.0" : "format binary_little_endian 1.0",
                           "element vertex 4",
                           "property uchar flags",
                           "property double x",
                           "property float32 y",
                           "property short z",
                           "element face 1",
                           "property list ushort uint vertex_index",
                           "end_header"};
    buffer file = {0};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        append(&file, lines[i], strlen(lines[i]), false);
        append(&file, ending, strlen(ending), false);
    }
    for (int i = 0; i < 4; i++) {
        append(&file, "\n", 1, false);
        append(&file, &(double){5400000.1 + (i == 1 || i == 2 ? 2 : 0)}, 8, big_endian);
        append(&file, &(float){i < 2 ? 0 : 3}, 4, big_endian);
        append(&file, &(int16_t){-2}, 2, big_endian);
    }
    append(&file, &(uint16_t){4}, 2, big_endian);
    for (uint32_t i = 0; i < 4; i++)
        append(&file, &i, 4, big_endian);
    return file;
}

Test(ply, binary_in_both_orders_with_any_line_ending) {
    const char *endings[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < 6; i++) {
        const buffer file = binary_ply(i % 2, endings[i / 2]);
        put_bytes("a.ply", file.bytes, file.size);
        model loaded = expect_model("a.ply", 2, 6);
        const model_summary summary = model_summarize(&loaded);
        cr_assert(fabs(summary.bounds_min[0] - 5400000.1) < 1e-6 && summary.bounds_max[2] == -2);
        model_free(&loaded);
        expect_cuts_refused("a.ply", file.bytes, file.size);
    }
}

#define START "ply\nformat ascii 1.0\n"
#define VERTICES "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
#define FACE "element face 1\nproperty list uchar int vertex_indices\n"
#define SQUARE "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"

Test(ply, attributes_by_vertex_and_by_corner) {
    const char text[] = START VERTICES "property uchar red\nproperty uchar green\nproperty uchar blue\n" FACE
                                       "property list uchar float texcoord\nend_header\n0 0 0 1 2 3\n1 0 0 4 "
                                       "5 6\n1 1 0 7 8 9\n0 1 0 0 0 0\n3 2 0 1 6 .5 .25 0 0 1 0\n";
    put_text("a.ply", text);
    model loaded = expect_model("a.ply", 1, 0.5);
    const model_mesh *mesh = loaded.meshes.data;
    cr_assert(mesh->color_format == RS_FORMAT_U8 && memcmp(mesh->colors, "\1\2\3\4\5\6", 6) == 0);
    cr_assert_arr_eq(mesh->uvs + 2 * mesh->triangles[0], ((float[]){0.5F, 0.25F}), 8);
    model_free(&loaded);
    expect_cuts_refused("a.ply", text, sizeof text - 2);
}

Test(ply, binary_floats_and_runs_of_triangles_among_other_values) {
    for (size_t kind = 0; kind < 4; kind++) {
        const bool big = kind % 2;
        buffer file = {0};
        file.size = (size_t)sprintf(
            (char *)file.bytes,
            "ply\nformat binary_%s_endian 1.0\nelement vertex 4\nproperty uchar red\nproperty float z\n"
            "property float y\nproperty float x\nproperty uchar green\nproperty uchar blue\nelement face 4\n"
            "property uchar flags\nproperty list uchar uint vertex_index\nproperty uchar "
            "quality\nend_header\n",
            big ? "big" : "little");
        for (uint8_t i = 0; i < 4; i++) {
            append(&file, &i, 1, false);
            for (size_t c = 0; c < 3; c++)
                append(&file, &(float[]){0, 3.0F * (i > 1), 4096 + 2.0F * (i % 2)}[c], 4, big);
            append(&file, "gb", 2, false);
        }
        for (size_t face = 0; face < 4; face++) {
            append(&file, face == 1 ? "\3\4" : "\4\3", 2, false);
            for (size_t c = 0; c < 3U + (face == 1); c++)
                append(&file, &(uint32_t[]){0, 1, face == 3 && kind > 1 ? 4 : 3, 2}[c], 4, big);
            append(&file, "\3", 1, false);
        }
        put_bytes("a.ply", file.bytes, file.size);
        if (kind > 1) {
            expect_refusal("a.ply", "face 4 uses vertex index 4");
            continue;
        }
        model loaded = expect_model("a.ply", 5, 15);
        cr_assert_arr_eq(loaded.meshes.data->colors, "\0gb\1gb\2gb\3gb", 12);
        cr_assert_eq(model_summarize(&loaded).bounds_max[0], 4098);
        model_free(&loaded);
        expect_cuts_refused("a.ply", file.bytes, file.size);
    }
}

Test(ply, faces_before_vertices_and_strips) {
    put_text("a.ply", START FACE VERTICES "end_header\n4 0 1 2 3\n" SQUARE);
    expect_shape("a.ply", 2, 1);
    put_text("a.ply",
             START VERTICES "element tristrips 1\nproperty list int int vertex_indices\nend_header\n" SQUARE
                            "8 0 1 3 2 -1 0 1 2\n");
    model loaded = expect_model("a.ply", 3, 1.5);
    cr_assert_arr_eq(loaded.meshes.data->triangles, ((uint32_t[]){0, 1, 3, 3, 1, 2, 0, 1, 2}), 36);
    model_free(&loaded);
}

Test(ply, errors_name_line_and_cause) {
    const char *cases[][2] = {
        {START VERTICES FACE "end_header\n" SQUARE "3 0 1 4\n", "a.ply:14: face 1 uses vertex index 4"},
        {START VERTICES FACE "end_header\n0 nan 0\n" SQUARE, "a.ply:10: vertex 1: a vertex"},
        {START VERTICES FACE "end_header\n0 0 0 0\n" SQUARE, "more values"},
        {START "element vertex 2000000000\nproperty float x\nend_header\n0\n", "too short for 2000000000"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_text("a.ply", cases[i][0]);
        expect_refusal("a.ply", cases[i][1]);
    }
}

Test(stl, binary_that_says_solid) {
    buffer file = {.size = 80};
    memset(file.bytes, ' ', 80);
    memcpy(file.bytes, "solid part", 10);
    append(&file, &(uint32_t){2}, 4, false);
    append(&file, (float[13]){0, 0, 1, 0, 0, 0, 2, 0, 0, 2, 3, 0}, 50, false);
    append(&file, (float[13]){0, 0, 1, -0.0F, 0, 0, 2, 3, 0, 0, 3, 0}, 50, false);
    for (size_t padding = 0; padding < 2; padding++) {
        put_bytes("a.STL", file.bytes, file.size + padding);
        model loaded = expect_model("a.STL", 2, 6);
        cr_assert_eq(loaded.meshes.data->vertex_count, 4);
        model_free(&loaded);
    }
    expect_cuts_refused("a.stl", file.bytes, file.size);
}

#define SOLID                                                                                      \
    "solid a b\nfacet normal 0 0 1\n outer loop\n vertex 0 0 0\n VERTEX 2 0 0\n vertex 0 3e0 0\n " \
    "endloop\nendfacet\nendsolid"

Test(stl, text_with_two_solids) {
    put_text("a.stl", SOLID " a b\n" SOLID);
    expect_shape("a.stl", 2, 6);
    expect_cuts_refused("a.stl", SOLID, strlen(SOLID));
}

Test(stl, colors_of_both_conventions) {
    const struct {
        const char *title;
        uint16_t spare[2];
        const char *colors; /* Of both facets. */
    } cases[] = {{"COLOR=abcd", {31, 0x8000}, "\xff\0\0abc"},
                 {"by VisCAM.", {0x8000 | 31, 0}, "\0\0\xff\xe7\xe7\xe7"},
                 {"plain ones", {0x2020, 0xffff}, NULL}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buffer file = {.size = 80};
        memcpy(file.bytes, cases[i].title, 10);
        append(&file, &(uint32_t){2}, 4, false);
        for (size_t facet = 0; facet < 2; facet++) {
            append(&file, (float[12]){0, 0, 1, 0, 0, 0, 2, 0, 0, 2, 3, 0}, 48, false);
            append(&file, &cases[i].spare[facet], 2, false);
        }
        put_bytes("a.stl", file.bytes, file.size);
        model loaded = expect_model("a.stl", 2, 6);
        const model_mesh *mesh = loaded.meshes.data;
        cr_assert(!mesh->colors == !cases[i].colors && loaded.up == MODEL_UP_LIKELY_Z);
        for (size_t facet = 0; mesh->colors && facet < 2; facet++)
            cr_assert_arr_eq((uint8_t *)mesh->colors + 3 * mesh->triangles[3 * facet],
                             cases[i].colors + 3 * facet, 3);
        model_free(&loaded);
    }
}

Test(ply, edges_materials_and_partial_alpha_warn) {
    put_text(
        "a.ply",
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
        "property uchar alpha\nelement face 1\nproperty list uchar int vertex_indices\nelement edge 1\n"
        "property int vertex1\nproperty int vertex2\nelement material 1\nproperty float shine\nend_header\n"
        "0 0 0 255\n1 0 0 128\n0 1 0 255\n3 0 1 2\n0 1\n9\n");
    expect_shape("a.ply", 1, 0.5);
    cr_assert(strstr(warned, "material") && strstr(warned, "edges") && strstr(warned, "alpha"), "%s", warned);
}
