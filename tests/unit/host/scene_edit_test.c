/* Edits of a scene, what they make a device load again, and what a model brings along. */
#include "tests/support/built_scene.h"

#include <string.h>

TestSuite(scene_edit, .fini = free_built_scene);

static rs_error error = {.size = sizeof error};
#define DO(call) cr_assert(call, "%s", error.message)
#define SET(title, key, text) DO(scene_set(&all, title, key, text, &error))

static model_mesh triangle(void) {
    static float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    static uint32_t corners[] = {0, 1, 2};
    return (model_mesh){.vertex_count = 3, .triangle_count = 1, .positions = positions, .triangles = corners};
}

static model *triangle_model(void) {
    model *made = model_create();
    const model_mesh own = triangle();
    model_mesh copy;
    cr_assert(made && model_mesh_copy(&own, &copy) && model_of_mesh(made, copy));
    DO(scene_add_model(&all, "model", made, &error));
    model_release(made); /* The scene keeps it. */
    return made;
}

Test(scene_edit, a_device_loads_only_what_an_edit_changes) {
    const model_mesh mesh = triangle();
    DO(scene_add_mesh(&all, "blob", &mesh, &error));
    SET("object ball", "shape", "sphere");
    SET("object ball", "material", "brass");
    SET("material brass", "metallic", "1");
    SET("world", "preset", "studio");
    cr_assert_eq(finish_scene(), RS_CHANGED_ALL);
    const float *sphere = built.meshes.data[1].geometry.positions;
    cr_assert_eq(finish_scene(), 0);
    SET("camera", "fov", "20");
    cr_assert_eq(finish_scene(), RS_CHANGED_VIEW);
    DO(scene_set_numbers(&all, "object blob", "translate", (double[]){0.1, 0, 1.0 / 3}, 3, &error));
    cr_assert_eq(finish_scene(), RS_CHANGED_VIEW | RS_CHANGED_INSTANCES);
    cr_assert_eq(built.instances.data[0].to_world[2][3], 1.0 / 3);
    SET("material brass", "metallic", NULL);
    cr_assert(finish_scene() & RS_CHANGED_CONTENT && built.materials.data[1].parameters.count == 0);
    DO(scene_remove(&all, "object blob", &error));
    cr_assert(finish_scene() & RS_CHANGED_CONTENT && built.instances.count == 1);
    cr_assert_eq(built.meshes.data[0].geometry.positions, sphere);
}

Test(scene_edit, a_failed_edit_leaves_no_trace) {
    cr_assert(!scene_set(&all, "light new", "radius", "-1", &error) && !all.nodes[NODE_LIGHT].count);
    cr_assert(!scene_remove(&all, "object absent", &error) && !all.nodes[NODE_OBJECT].count);
    model_mesh mesh = triangle();
    mesh.vertex_count = 2;
    cr_assert(!scene_add_mesh(&all, "bad", &mesh, &error) && !all.nodes[NODE_OBJECT].count);
    cr_assert(strstr(error.message, "triangle 0 names vertex 2"), "%s", error.message);
}

Test(scene_edit, a_model_brings_an_area_lamp_and_a_medium) {
    model *made = triangle_model();
    DO(scene_set(&made->content, "light panel", "type", "rectangle", &error));
    DO(scene_set(&made->content, "light panel", "size", "2 3", &error));
    DO(scene_set(&made->content, "light panel", "position", "1 5 0", &error));
    DO(scene_set(&made->content, "volume mist", "scattering", "0.25", &error));
    made->instances.data->interior = 1;
    SET("object model", "lights", "true");
    SET("object model", "scale", "-2 2 2");
    finish_scene();
    const rs_node *lamp = built.lights.data;
    expect_near(parameter(lamp, "position"), (vector){-2, 10, 0});
    /* Even in a mirror it faces down, with four times the area. */
    expect_near(vector_cross(parameter(lamp, "edge_u"), parameter(lamp, "edge_v")), (vector){0, -24, 0});
    expect_near(parameter(built.instances.data->object, "interior"), (vector){0});
    expect_near(parameter(built.volumes.data, "scattering"), (vector){0.25, 0.25, 0.25});
    cr_assert_str_eq(built.materials.data->type, "invisible");
}

Test(scene_edit, the_setup_takes_a_models_world_and_settings_and_spares_the_scene) {
    model *made = triangle_model();
    float *grey = malloc(sizeof *grey);
    *grey = 4;
    cr_assert(ARRAY_PUSH(&made->images, (image){1, 1, RS_FORMAT_FLOAT, 1, .pixels = grey}));
    cr_assert(node_put(scene_append(&made->content, NODE_WORLD, span_of("")), "image", (double[3]){0}));
    DO(scene_set(&made->content, "render", "width", "100", &error));
    DO(scene_set(&made->content, "render", "samples", "7", &error));
    SET("render", "samples", "3");
    all.wants_setup = true;
    finish_scene();
    const scene_node *render = scene_single(&finished_keys, NODE_RENDER);
    cr_assert(node_number(render, "width") == 100 && node_number(render, "samples") == 3);
    cr_assert(strcmp(built.description.world->type, "image") == 0 && built.images.count == 2);
    cr_assert_eq(node_number(scene_single(&finished_keys, NODE_FILM), "exposure"), -2);
    cr_assert(all.wants_setup && !all.nodes[NODE_CAMERA].count && !all.nodes[NODE_WORLD].count);
}
