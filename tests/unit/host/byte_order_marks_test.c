/* Every reader of text, on files with byte order marks: repeated by an editor, or left inside by joining
 * files. */
#include "files.h"
#include "host/cli/facts.h"
#include "host/formats/ini/ini.h"

#define MARK "\xef\xbb\xbf"
#define PLY_VERTICES \
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
#define CORNERS "0 0 0\n1 0 0\n0 1 0\n"
#define SOLID                                                                        \
    "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 " \
    "0\nendloop\nendfacet\nendsolid\n"

enum {
    MOST_MARKS = 6
};

TestSuite(byte_order_marks, .init = enter_scratch, .fini = leave_scratch);

static void put_marked(const char *path, size_t marks, const char *text) {
    char marked[512];
    snprintf(marked, sizeof marked, "%.*s%s", (int)(3 * marks), MARK MARK MARK MARK MARK MARK, text);
    put_text(path, marked);
}

Test(byte_order_marks, meshes) {
    const struct {
        const char *path, *text;
        uint64_t triangles;
    } cases[] = {{"a.ply",
                  PLY_VERTICES "element face 1\nproperty list uchar int vertex_indices\nend_header\n" CORNERS
                               "3 0 1 2\n",
                  1},
                 {"a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\n" MARK "v 0 1 0\nusemtl a\nf 1 2 3\n", 1},
                 {"a.stl", SOLID MARK SOLID, 2}};
    for (size_t marks = 0; marks <= MOST_MARKS; marks++) {
        put_marked("a.mtl", marks, "newmtl a\n" MARK "Kd 1 0 0\n");
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            put_marked(cases[i].path, marks, cases[i].text);
            expect_shape(cases[i].path, cases[i].triangles, 0.5 * (double)cases[i].triangles);
            cr_assert_str_empty(warned);
        }
    }
}

/* These are opened several times: to tell their kind, to measure them, and to voxelize them. */
Test(byte_order_marks, clouds_and_grids) {
    const struct {
        const char *path, *text, *kind;
    } cases[] = {
        {"a.ply", PLY_VERTICES "end_header\n" CORNERS, "points"},
        {"a.txt", PLY_VERTICES "end_header\n" CORNERS, "points"},
        {"a.csv", "x,y,z\n0,0,0\n" MARK "x,y,z\n1,0,0\n" MARK "0,1,0\n", "points"},
        {"a.nrrd", "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 3 1 1\nencoding: ascii\n\n0 9 0\n", "grid"}};
    for (size_t n = 0; n < (MOST_MARKS + 1) * COUNT_OF(cases); n++) {
        const size_t i = n % COUNT_OF(cases);
        put_marked(cases[i].path, n / COUNT_OF(cases), cases[i].text);
        input_file file;
        cJSON *facts = cJSON_CreateObject();
        rs_error error = NO_ERROR;
        cr_assert(file_open(cases[i].path, &file, &error) &&
                      describe_voxel_file(&file, 1, NULL, facts, &error),
                  "%s", error.message);
        const cJSON *size = cJSON_GetObjectItem(facts, "size");
        const cJSON *count = size ? size->child : cJSON_GetObjectItem(facts, "points");
        cr_assert_str_eq(cJSON_GetStringValue(cJSON_GetObjectItem(facts, "kind")), cases[i].kind);
        cr_assert(cJSON_GetNumberValue(count) == 3, "case %zu", n);
        cJSON_Delete(facts);
        file_close(&file);
        model loaded = expect_model(cases[i].path, 0, 0);
        cr_assert_eq(loaded.octrees.count, 1);
        model_free(&loaded);
    }
}

Test(byte_order_marks, scene_files) {
    put_marked("a.ini", MOST_MARKS, "[camera]\n" MARK "[render]\nsamples = 7\n");
    scene all = {0};
    rs_error error = NO_ERROR;
    cr_assert(ini_read_scene(&all, "a.ini", &error), "%s", error.message);
    cr_assert_eq(node_number(scene_single(&all, NODE_RENDER), "samples"), 7);
    scene_free(&all);
}
