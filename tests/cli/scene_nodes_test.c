/* What the sections that name files become: textures, grids, replaced materials and the fingerprint. */
#include "tests/support/built_scene.h"
#include "tests/support/program.h"

#include <stdio.h>
#include <string.h>

static void tear_down(void) {
    free_built_scene();
    workspace_leave();
}

TestSuite(scene_nodes, .init = workspace_enter, .fini = tear_down);

#define BALL "object a.shape=sphere", "object a.material=m"

static const rs_node *texture_of(const char *input) {
    const rs_parameter *found = find_parameter(&built.materials.data[0], input);
    cr_assert(found && found->texture < built.textures.count);
    return &built.textures.data[found->texture];
}

Test(scene_nodes, one_image_is_srgb_for_colours_and_linear_for_data) {
    put_text("world.ini", "[world]\ncolor = 0.5\n");
    RENDER("world.ini", "--size", "2x2", "--samples", "1", "-o", "t.png");
    BUILD(BALL, "material m.base_color_texture=t.png", "material m.metallic_texture=t.png",
          "material m.roughness_texture=t.png", "material m.roughness=0.25",
          "material m.normal_texture=t.png", "material m.normal_strength=2");
    const rs_node *material = &built.materials.data[0];
    cr_assert(built.images.count == 1 && built.textures.count == 2);
    cr_assert(find_parameter(texture_of("base_color"), "srgb") &&
              !find_parameter(texture_of("normal"), "srgb"));
    expect_near(parameter(material, "base_color"), (vector){0.8, 0.8, 0.8});
    expect_near(parameter(material, "metallic"), (vector){1, 0, 0});
    expect_near(parameter(material, "roughness"), (vector){0.25, 0, 0});
    expect_near(parameter(material, "normal"), (vector){2, 2, 1});
}

Test(scene_nodes, images_read_at_once_reach_their_own_inputs) {
    put_text("world.ini", "[world]\ncolor = 0.5\n");
    RENDER("world.ini", "--size", "2x2", "--samples", "1", "-o", "two.png");
    RENDER("world.ini", "--size", "3x3", "--samples", "1", "-o", "three.png");
    BUILD(BALL, "material m.base_color_texture=three.png", "material m.emission_texture=t",
          "texture t.file=two.png", "material unused.base_color_texture=world.ini");
    const rs_parameter *second = find_parameter(texture_of("emission"), "image");
    cr_assert(built.images.count == 2 && second && second->value[0] == 1);
    cr_assert(built.images.data[0].width == 3 && built.images.data[1].width == 2);

    put_text("cut.png", "\x89PNG\r\n\x1a\n");
    put_text("a.ini", "[material m]\nbase_color_texture=two.png\nemission_texture=cut.png\n"
                      "[object a]\nshape=cube\nmaterial=m\n");
    EXPECT(RUN("a.ini", "--threads", "2"), 2, "a.ini:3: cut.png");
}

Test(scene_nodes, texture_coordinates_are_scaled_then_turned_then_moved) {
    BUILD(BALL, "material m.emission_texture=Grid", "material m.emission_strength=3",
          "texture grid.type=checker", "texture grid.uv_scale=2 3", "texture grid.uv_rotation=90",
          "texture grid.uv_offset=0.5 0.25");
    cr_assert_str_eq(texture_of("emission")->type, "checker");
    expect_near(parameter(texture_of("emission"), "u_row"), (vector){0, -3, 0.5});
    expect_near(parameter(texture_of("emission"), "v_row"), (vector){2, 0, 0.25});
    expect_near(parameter(&built.materials.data[0], "emission"), (vector){3, 3, 3});
}

static vector grid_point(const rs_node *volume, vector world) {
    double rows[3][4];
    for (int i = 0; i < 3; i++) {
        const rs_parameter *row = find_parameter(volume, (const char *[]){"x_row", "y_row", "z_row"}[i]);
        cr_assert(row);
        memcpy(rows[i], row->value, sizeof rows[i]);
    }
    const affine map = affine_of(rows);
    return affine_point(&map, vector_subtract(world, vector_of(built.description.origin)));
}

Test(scene_nodes, a_grid_fills_each_object_that_holds_it_however_far_out) {
    put_text("g.nrrd", "NRRD0004\ntype: float\ndimension: 3\nsizes: 2 1 1\nencoding: ascii\n\n1 2\n");
    BUILD("volume v.grid=g.nrrd", "object a.shape=cube", "object a.material=none", "object a.interior=v",
          "object a.scale=2 4 6", "object a.rotate=0 90 0", "object a.translate=1e7 0 0",
          "object b.shape=sphere", "object b.interior=v", "object b.translate=1e7 5 0");
    cr_assert(built.grids.count == 1 && built.volumes.count == 2 && built.description.origin[0] == 1e7);
    cr_assert_str_eq(built.materials.data[0].type, "invisible");
    expect_near(grid_point(&built.volumes.data[0], (vector){1e7 + 3, -2, -1}), (vector){1, 0, 1});
    expect_near(grid_point(&built.volumes.data[1], (vector){1e7, 5, 0}), (vector){0.5, 0.5, 0.5});
    expect_near(parameter(built.instances.data[1].object, "interior"), (vector){1, 0, 0});
}

static void put_chair(const char *corner) {
    char text[256];
    snprintf(text, sizeof text,
             "mtllib c.mtl\nv 0 0 0\nv 1 0 0\nv %s\nusemtl Seat\nf 1 2 3\nusemtl Legs\nf 3 2 1\n", corner);
    put_text("c.obj", text);
    put_text("c.mtl", "newmtl Seat\nKd 1 0 0\nnewmtl Legs\nKd 0 1 0\n");
}

Test(scene_nodes, a_material_replaces_only_those_that_it_names) {
    put_chair("0 1 0");
    BUILD("object a.file=c.obj", "material gold.replaces=other, seat");
    const rs_array slots = built.instances.data[0].materials;
    cr_assert_str_eq(built.materials.data[ABI_ELEMENT(uint32_t, slots, 0)].name, "gold");
    cr_assert_str_eq(built.materials.data[ABI_ELEMENT(uint32_t, slots, 1)].name, "Legs");
    EXPECT(RUN("info", "c.obj", "--set", "material m.replaces=Seet"), 0, "warning", "did you mean 'Seat'?");
    EXPECT(RUN("info", "c.obj", "--set", "material seat.ior=2"), 0, "warning", "add 'replaces = seat'");
    EXPECT(RUN("info", "c.obj", "--set", "material a.replaces=Seat", "--set", "material b.replaces=seat"), 2,
           "also replaced by [material a]");
}

/* The names of the parts that differ from those of the call before. */
static const char *differences(void) {
    static uint64_t before[32];
    static char names[512];
    scene_part *parts;
    size_t count;
    cr_assert(scene_fingerprint(&built, &parts, &count, &NO_ERROR) && count <= COUNT_OF(before));
    *names = '\0';
    for (size_t i = 0; i < count; i++) {
        if (parts[i].hash != before[i])
            snprintf(names + strlen(names), sizeof names - strlen(names), "%s;", parts[i].name);
        before[i] = parts[i].hash;
    }
    return names;
}

Test(scene_nodes, the_fingerprint_names_what_changed_and_ignores_what_cannot_show) {
#define FIXED "camera.position=0 0 5", "camera.look_at=0", "material m.replaces=Seat"
    put_chair("0 1 0");
    BUILD(FIXED, "object a.file=c.obj", "material m.ior=2", "material m.metallic=1");
    differences();
    BUILD(FIXED, "material m.metallic=1", "material m.ior=2.0", "object b.file=./c.obj", "render.samples=3",
          "film.exposure=1", "device.pool=64", "material unused.ior=3", "render.seed=0");
    cr_assert_str_eq(differences(), "");
    BUILD(FIXED, "object a.file=c.obj", "material m.ior=2", "render.seed=1");
    cr_assert_str_eq(differences(), "the [render] keys;material 'm';");
    put_chair("0 1.001 0");
    BUILD(FIXED, "object a.file=c.obj", "material m.ior=2", "render.seed=1", "object a.holdout=yes");
    cr_assert_str_eq(differences(), "the objects;the meshes;");
}
