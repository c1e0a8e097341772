/* That a picture, or an octree, keeps what its model means: lights, glass, frames and the edges of cut-outs.
 */
#include "tests/support/program.h"

#include <math.h>
#include <stdio.h>

TestSuite(meaning, .init = workspace_enter, .fini = workspace_leave);

#define SMALL "--size", "16x16", "--samples", "16"

/* A square of side 2 that faces +Z, with the material m of a.mtl. */
static void put_square(const char *statements) {
    put_text("a.obj", "mtllib a.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
                      "usemtl m\nf 1/1 2/2 3/3 4/4\n");
    char text[256];
    snprintf(text, sizeof text, "newmtl m\n%s\n", statements);
    put_text("a.mtl", text);
}

/* A triangle that faces +Z and covers the origin, with these further members. */
static void put_triangle(const char *members) {
    char text[2048];
    snprintf(
        text, sizeof text,
        "{'asset':{'version':'2.0'},'buffers':[{'byteLength':36,'uri':'data:;base64,"
        "AACAvwAAgL8AAAAAAACAPwAAgL8AAAAAAAAAAAAAgD8AAAAA'}],'bufferViews':[{'buffer':0,'byteLength':36}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],%s}",
        members);
    for (char *c = text; (c = strchr(c, '\''));)
        *c = '"';
    put_text("a.gltf", text);
}

Test(meaning, a_lamp_adds_to_a_models_own_lights) {
    put_triangle(
        "'materials':[{'pbrMetallicRoughness':{'metallicFactor':0,'baseColorFactor':[0.5,0.5,0.5,1]},"
        "'extensions':{'KHR_materials_specular':{'specularFactor':0}}}],"
        "'nodes':[{'mesh':0},{'extensions':{'KHR_lights_punctual':{'light':0}}},"
        "{'camera':0,'translation':[0,0,2]}],"
        "'cameras':[{'type':'perspective','perspective':{'yfov':0.1,'znear':0.1}}],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'directional','intensity':4}]}}");
    put_text("lamp.ini", "[light more]\ntype = sun\ndirection = 0 0 -1\nirradiance = 2\n");
    RENDER("a.gltf", "lamp.ini", SMALL, "-o", "a.exr", "--strict");
    cr_assert_float_eq(image_mean("a.exr", 1), 0.5 * (4 + 2) / M_PI, 0.01);
    EXPECT(RUN("voxelize", "a.gltf", "-o", "a.svo", "--resolution", "4"), 0, "no lights");
}

Test(meaning, voxels_keep_thin_glass_and_tell_what_else_they_leave_out) {
    put_triangle(
        "'nodes':[{'mesh':0}],'materials':[{'pbrMetallicRoughness':{'metallicFactor':0,"
        "'roughnessFactor':0},'extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}}]");
    RENDER("voxelize", "a.gltf", "-o", "a.svo", "--resolution", "16", "--strict");
    put_text("a.ini", "[camera]\nposition = 0 0 5\nlook_at = 0 0 0\nfov = 2\n[object pane]\nfile = a.svo\n"
                      "[material glow]\nemission = 1\nbase_color = 0\nspecular = 0\n"
                      "[object lamp]\nshape = cube\nmaterial = glow\ntranslate = 0 0 -2\n");
    RENDER("a.ini", SMALL, "-o", "a.exr");
    cr_assert_float_eq(image_mean("a.exr", 1), 1 - 0.04, 0.01); /* A thin sheet of glTF reflects once. */
    put_square("Pc 1\nd 0.5");
    EXPECT(RUN("voxelize", "a.obj", "-o", "b.svo", "--resolution", "4", "--strict"), 2,
           "clearcoat, partial alpha");
}

/* Columns of opaque white and of transparent black, as a TGA file. */
static void put_stripes(void) {
    uint8_t file[18 + 4 * 16] = {[2] = 2, [12] = 16, [14] = 1, [16] = 32, [17] = 8};
    for (size_t x = 0; x < 16; x++)
        memset(file + 18 + 4 * x, x % 4 ? 255 : 0, 4);
    put_bytes("a.tga", file, sizeof file);
}

Test(meaning, a_white_cut_out_has_no_dark_rim_as_a_mesh_or_as_voxels) {
    put_stripes();
    put_square("Ks 0 0 0\nmap_Kd a.tga\nmap_d a.tga");
    put_text("a.ini", "[world]\ncolor = 1\n[camera]\nposition = 0 0 5\nlook_at = 0 0 0\nfov = 15\n"
                      "[object o]\nfile = a.obj\n");
    RENDER("a.ini", SMALL, "-o", "a.exr");
    cr_assert_float_eq(image_mean("a.exr", 1), 1, 0.01);
    RENDER("voxelize", "a.obj", "-o", "a.svo", "--resolution", "4");
    RENDER("a.ini", "--set", "object o.file=a.svo", SMALL, "-o", "b.exr");
    cr_assert_float_eq(image_mean("b.exr", 1), 1, 0.01);
}

Test(meaning, every_frame_of_a_vox_is_rendered) {
#define MODEL(x) "SIZE\x0c\0\0\0\0\0\0\0\4\0\0\0\1\0\0\0\1\0\0\0XYZI\x08\0\0\0\0\0\0\0\1\0\0\0" x "\0\0\1"
    const char file[] = "VOX \x96\0\0\0MAIN\0\0\0\0\x58\0\0\0" MODEL("\0") MODEL("\3");
    put_bytes("a.vox", file, sizeof file - 1);
    RENDER("a.vox", "--animate", SMALL, "-o", "{frame}.exr");
    cr_assert(file_exists("0002.exr") && !file_exists("0003.exr") && !same_pixels("0001.exr", "0002.exr"));
    EXPECT(RUN("voxelize", "a.vox", "-o", "a.svo"), 0, "all frames but the first");
}
