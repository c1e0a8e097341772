/* The tangents that a mesh lacks, seen through a normal map that leans along them. */
#include "tests/render/on_devices.h"

#include <string.h>

TestSuite(tangents, .init = workspace_enter, .fini = workspace_leave);

static const char *mesh_name = "mesh.obj";

/* Looks straight down on a point of the mesh, and gives the angle in degrees from +X toward +Y to which its
 * normal leans. `lean` is the map's one texel, and `more` continues the texture's section. */
static double lean_at(double x, double y, const char *lean, const char *more) {
    FILE *text = start_scene();
    fprintf(text,
            "[film]\npasses=normal\n[world]\ncolor=1\n[camera]\ntype=orthographic\nview_height=1e-4\n"
            "position=%g %g 1\nlook_at=%g %g 0\n[material bumpy]\nspecular=0\nnormal_texture=map\n"
            "[object it]\nfile=%s\nmaterial=bumpy\n[texture map]\ntype=checker\ncolor_a=%s\ncolor_b=%s\n%s",
            x, y, x, y, mesh_name, lean, lean, more);
    fclose(text);
    RENDER_SCENE("--size", "1x1", "--samples", "1");
    size_t count;
    float *across = read_channel("measured.exr", "normal.X", &count),
          *up = read_channel("measured.exr", "normal.Y", &count);
    const double angle = atan2f(*up, *across) * 180 / M_PI;
    free(across);
    free(up);
    return angle;
}

#define ALONG_U "0.7 0.5 1"
#define ALONG_V "0.5 0.7 1"

/* Two triangles meet at the origin, with angles of 90 and 45 degrees. In the first u rises along +X. In the
 * second, which is far larger, the third corner's coordinates decide. No index is shared, so only equal
 * values join them. */
static void put_fan(const char *third) {
    char text[256];
    snprintf(
        text, sizeof text,
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 0\nv 0 1 0\nv -5 5 0\nvt 0 0\nvt 1 0\nvt 0 1\nvt %s\nvn 0 0 1\n"
        "f 1/1/1 2/2/1 3/3/1\nf 4/1/1 5/3/1 6/4/1\n",
        third);
    put_text("mesh.obj", text);
}

TEST_EVERYWHERE(tangents, are_the_mean_by_angle_around_a_vertex) {
    put_fan("-1 0"); /* u rises toward (1, -1). */
    const double mean = atan2(-45 * M_SQRT1_2, 90 + 45 * M_SQRT1_2) * 180 / M_PI;
    cr_expect_float_eq(lean_at(1e-3, 1e-3, ALONG_U, ""), mean, 0.1);
    cr_expect_float_eq(lean_at(-1e-3, 2e-3, ALONG_V, ""), mean + 90, 0.1);
    cr_expect_float_eq(lean_at(1e-3, 1e-3, ALONG_U, "uv_rotation=30\n"), mean - 30, 0.1);
}

TEST_EVERYWHERE(tangents, do_not_blend_across_a_mirror_seam) {
    put_fan("1 0"); /* u rises toward (-1, 1), and the texture is mirrored. */
    cr_expect_float_eq(lean_at(1e-3, 1e-3, ALONG_U, ""), 0, 0.1);
    cr_expect_float_eq(lean_at(-1e-3, 2e-3, ALONG_U, ""), 135, 0.1);
    cr_expect_float_eq(lean_at(-1e-3, 2e-3, ALONG_V, ""), 45, 0.1);
}

/* A triangle whose morph target turns it by a quarter about +Z. It has tangents of its own, which the target
 * turns too, or has none. */
static double morphed_lean(bool has_tangents) {
    const float data[] = {-1, -1, 0, 2,  -1, 0, -1, 2,  0, /* positions */
                          2,  0,  0, -1, 3,  0, -1, -3, 0, /* their displacements */
                          0,  0,  1, 0,  0,  1, 0,  0,  1, /* normals */
                          -1, 1,  0, -1, 1,  0, -1, 1,  0, /* the tangents' displacements */
                          0,  1,  1, 1,  0,  0,            /* texture coordinates */
                          1,  0,  0, 1,  1,  0, 0,  1,  1, 0, 0, 1};
    put_bytes("data.bin", data, sizeof data);
    char text[2048];
#define ACCESSOR(offset, type) \
    "{'bufferView':0,'byteOffset':" #offset ",'componentType':5126,'count':3,'type':'" #type "'}"
    snprintf(
        text, sizeof text,
        "{'asset':{'version':'2.0'},'nodes':[{'mesh':0}],'buffers':[{'uri':'data.bin','byteLength':216}],"
        "'bufferViews':[{'buffer':0,'byteLength':216}],'accessors':[" ACCESSOR(0, VEC3) "," ACCESSOR(
            36,
            VEC3) "," ACCESSOR(72,
                               VEC3) "," ACCESSOR(108,
                                                  VEC3) "," ACCESSOR(144,
                                                                     VEC2) "," ACCESSOR(168,
                                                                                        VEC4) "],"
                                                                                              "'materials':[{"
                                                                                              "'extensions':{"
                                                                                              "'KHR_"
                                                                                              "materials_"
                                                                                              "anisotropy':{'"
                                                                                              "anisotropyStre"
                                                                                              "ngth':1}}}],"
                                                                                              "'meshes':[{'"
                                                                                              "weights':[1],'"
                                                                                              "primitives':[{"
                                                                                              "'material':0,'"
                                                                                              "attributes':{'"
                                                                                              "POSITION':0,'"
                                                                                              "NORMAL':2,'"
                                                                                              "TEXCOORD_0':4%"
                                                                                              "s},"
                                                                                              "'targets':[{'"
                                                                                              "POSITION':1%s}"
                                                                                              "]}]}]}",
        has_tangents ? ",'TANGENT':5" : "", has_tangents ? ",'TANGENT':3" : "");
    for (char *c = text; (c = strchr(c, '\''));)
        *c = '"';
    put_text("mesh.gltf", text);
    return lean_at(0, 0, ALONG_U, "");
}

Test(tangents, follow_a_morph) {
    mesh_name = "mesh.gltf";
    cr_expect_float_eq(morphed_lean(false), 90, 0.1);
    cr_expect_float_eq(morphed_lean(true), 90, 0.1);
}
