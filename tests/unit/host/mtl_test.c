/* What an MTL file means: its comments, Blender's metal and glass, and what is left out. */
#include "files.h"

static model loaded;

static void leave(void) {
    model_free(&loaded);
    leave_scratch();
}

TestSuite(mtl, .init = enter_scratch, .fini = leave);

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"

static void load_material(const char *first_line, const char *statements) {
    char text[512];
    snprintf(text, sizeof text, "%s\nnewmtl m\n%s\n", first_line, statements);
    put_text("a.mtl", text);
    put_text("a.obj", "mtllib a.mtl\n" CORNERS "usemtl m\nf 1 2 3\n");
    model_free(&loaded);
    loaded = expect_model("a.obj", 1, 0.5);
}

static double value_of(const char *name, double fallback) {
    const scene_value *found = parameter(&loaded, 0, name);
    return found ? found->number[0] : fallback;
}

Test(mtl, a_comment_is_told_from_a_hash_in_the_name_of_a_file) {
    const char *const cases[][2] = {{"a.png", "map_Kd a.png # was b.png"},
                                    {"a.png", "map_Kd a.png#diffuse"},
                                    {"a.png", "map_Kd a.png -s 2 2 #twice -o 1"},
                                    {"a.png", "Kd 1 1 1 # from C:\\maps\\\nmap_Kd a.png"},
                                    {"b #2.png", "map_Kd b #2.png"},
                                    {"c # d.png", "map_Kd \"c # d.png\" # quoted"},
                                    {"e#f.png", "map_Kd e#f.png\t# note"},
                                    {"#g.png", "map_Kd #g.png"},
                                    {"bare", "map_Kd bare # no extension"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_png(cases[i][0], 1, PNG_FORMAT_RGB, "abc");
        load_material("", cases[i][1]);
        cr_assert(loaded.images.count == 1 && !*warned, "%s: %s", cases[i][1], warned);
    }
}

Test(mtl, a_comment_is_told_from_a_hash_in_the_name_of_a_material) {
    put_text("a.mtl", "newmtl wood # oak\nPr 0.1\nnewmtl Material #25\nPr 0.2\nnewmtl Material #26\nPr 0.3\n"
                      "newmtl paint #a\nPr 0.4\nnewmtl paint #b\nPr 0.6\n");
    put_text("a.obj",
             "mtllib a.mtl # see b.mtl\n" CORNERS "usemtl wood #floor\nf 1 2 3\nusemtl Material #25 # a\n"
             "f 1 2 3\nusemtl Material #26\nf 1 2 3\nusemtl paint #a\nf 1 2 3\n");
    loaded = expect_model("a.obj", 4, 2);
    cr_assert_str_empty(warned);
    cr_assert_str_eq(model_node(&loaded, NODE_MATERIAL, 0)->name, "wood");
    for (size_t slot = 0; slot < 4; slot++)
        cr_assert_float_eq(parameter(&loaded, slot, "roughness")->number[0], 0.1 * (double)(slot + 1), 1e-9);
}

#define BLENDER "# Blender 4.2.0 MTL File: 'a.blend'"
#define USUAL "Kd 1 0.8 0.3\nKs 0.5 0.5 0.5\nKe 0 0 0\nNi 1.45\n"

Test(mtl, metal_and_glass_are_read_as_blender_writes_them) {
    const struct {
        const char *first_line, *statements;
        double metallic, transmission, alpha;
    } cases[] = {{BLENDER, USUAL "Ns 250\nKa 1 1 1\nd 1\nillum 3", 1, 0, 1},
                 {"", USUAL "Ns 250\nKa 0.25 0.25 0.25\nd 1\nillum 3", 0.25, 0, 1},
                 {BLENDER, USUAL "Ns 250\nKa 1 1 1\nd 0.5\nillum 6", 1, 0, 0.5},
                 {BLENDER, USUAL "Ns 250\nKa 1 1 1\nd 1\nillum 2", 0, 0, 1},
                 {BLENDER, USUAL "d 1\nillum 2\nPr 0\nPm 0\nTf 0.75 0.75 0.75", 0, 0.75, 1},
                 {"", USUAL "d 0.5\nillum 9\nPr 0\nPm 0\nTf 1 1 1", 0, 1, 0.5},
                 /* Other programs mean ambient light by Ka, and nothing by a Tf of 1. */
                 {"# 3ds Max", USUAL "Ns 30\nKa 0.6 0.6 0.6\nd 1\nTr 0\nTf 1 1 1\nillum 3", 0, 0, 1},
                 {"", "Kd 1 1 1\nKa 0 0 0\nPr 0.5\nTf 1 1 1\nillum 2", 0, 0, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        load_material(cases[i].first_line, cases[i].statements);
        cr_expect(value_of("metallic", 0) == cases[i].metallic && value_of("alpha", 1) == cases[i].alpha &&
                      value_of("transmission", 0) == cases[i].transmission && !*warned,
                  "case %zu: %s", i, warned);
        cr_expect_eq(value_of("base_color", 0), 1);
    }
}

Test(mtl, blenders_glass_is_thin_unless_its_faces_close_a_solid) {
#define GLASS "d 1\nPr 0\nTf 1 1 1\n"
    put_text("a.mtl", BLENDER "\nnewmtl pane\n" GLASS "newmtl top\n" GLASS "newmtl base\n" GLASS);
    put_text("a.obj",
             "mtllib a.mtl\n" CORNERS "v 0 0 1\nv -0 0 0\nv 0 0 5\nv 1 0 5\nv 0 1 5\nusemtl pane\nf 6 7 8\n"
             "usemtl top\nf 1 2 4\nf 2 3 4\nf 3 1 4\nusemtl base\nf 5 3 2\n");
    loaded = expect_model("a.obj", 5, 2 + sqrt(3) / 2);
    cr_assert(parameter(&loaded, 0, "thin") && !parameter(&loaded, 1, "thin") &&
              !parameter(&loaded, 2, "thin"));
}

Test(mtl, a_map_multiplies_its_colour_unless_blender_wrote_it) {
    put_png("a.png", 1, PNG_FORMAT_RGB, "abc");
    load_material("", "Kd 0.5 0.5 0.5\nmap_Kd a.png");
    cr_assert_eq(value_of("base_color", 0), 0.5);
    load_material(BLENDER, "Kd 0.5 0.5 0.5\nmap_Kd a.png");
    cr_assert_eq(value_of("base_color", 0), 1);
}

Test(mtl, what_is_left_out_warns) {
    put_png("a.png", 1, PNG_FORMAT_RGB, "abc");
    const char *const cases[][2] = {{"illum 4\nKd 1 1 1\nTf 0.2 0.2 0.2", "'Tf' is left out"},
                                    {"map_Ka a.png", "'map_Ka' is left out"},
                                    {"norm a.png\nbump ./a.png", "a bump map beside a normal map"},
                                    {"map_Kd -mm 0 0.5 a.png", "'-mm' is left out"},
                                    {"map_Kd -t 1 1 a.png", "'-t' is left out"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        load_material("", cases[i][0]);
        cr_expect(strstr(warned, cases[i][1]), "%s: %s", cases[i][0], warned);
    }
    load_material("", "map_Ka a.png\nmap_Kd -mm 0.0 1.0 -t 0 0 0 a.png\nTf 1 1 1");
    cr_assert_str_empty(warned);
    put_text("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n");
    expect_shape("a.obj", 1, 0.5);
    cr_assert(strstr(warned, "no texture coordinates"));
}
