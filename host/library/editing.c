/* The public calls that make and edit a scene. Each has a scope, so that numbers are those of the C locale.
 */
#include "host/base/abi_array.h"
#include "host/library/library.h"

bool rs_scene_create(rs_editable_scene **target, rs_error *error) {
    *target = calloc(1, sizeof **target);
    return *target || FAIL_MEMORY(error, "the scene");
}

void rs_scene_destroy(rs_editable_scene *target) {
    if (target)
        scene_free(&target->all);
    free(target);
}

static bool leave_scope(call_scope *scope, bool result) {
    scope_leave(scope);
    return result;
}

/* The files are read into a copy, so that a fault in one leaves the scene as it was. */
bool rs_scene_read(rs_editable_scene *target, const rs_scene_request *request, rs_error *error) {
    call_scope scope;
    scope_enter(&scope, NULL, (rs_text_list){0});
    scene copy = {0};
    const bool read = scene_copy(&target->all, &copy, error) &&
                      inputs_read(&ABI_READ(rs_scene_request, request), &copy, error);
    scene_free(read ? &target->all : &copy);
    if (read)
        target->all = copy;
    return leave_scope(&scope, read);
}

bool rs_scene_set(rs_editable_scene *target, const char *section, const char *key, const char *value,
                  rs_error *error) {
    call_scope scope;
    scope_enter(&scope, NULL, (rs_text_list){0});
    return leave_scope(&scope, scene_set(&target->all, section, key, value, error));
}

bool rs_scene_set_numbers(rs_editable_scene *target, const char *section, const char *key,
                          const double *numbers, size_t count, rs_error *error) {
    call_scope scope;
    scope_enter(&scope, NULL, (rs_text_list){0});
    return leave_scope(&scope, scene_set_numbers(&target->all, section, key, numbers, count, error));
}

bool rs_scene_remove(rs_editable_scene *target, const char *section, rs_error *error) {
    return scene_remove(&target->all, section, error);
}

bool rs_scene_add_mesh(rs_editable_scene *target, const char *name, const rs_mesh_arrays *mesh,
                       rs_error *error) {
    const rs_mesh_arrays given = ABI_READ(rs_mesh_arrays, mesh);
    /* The scene only reads these arrays, to copy them. */
    const model_mesh view = {.vertex_count = given.vertex_count,
                             .triangle_count = given.triangle_count,
                             .positions = (float *)given.positions,
                             .normals = (float *)given.normals,
                             .uvs = (float *)given.uvs,
                             .colors = (float *)given.colors,
                             .color_components = given.color_components,
                             .triangles = (uint32_t *)given.triangles};
    return scene_add_mesh(&target->all, name, &view, error);
}
