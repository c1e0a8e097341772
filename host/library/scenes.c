/* Turns files and overrides into a scene. */
#include "host/base/abi_array.h"
#include "host/base/output.h"
#include "host/base/path.h"
#include "host/formats/ini/ini.h"
#include "host/import/import.h"
#include "host/library/library.h"

const char *inputs_subject(rs_text_list files) {
    for (size_t i = 0; i < files.count; i++)
        if (model_is_known(files.items[i]))
            return files.items[i];
    return files.items[0];
}

/* The options whose key depends on their argument or on the input. They lie under the other options. */
static bool apply_options(const rs_scene_request *given, scene *all, rs_error *error) {
    const char *up = given->up;
    const char *world = given->environment;
    const bool is_preset = world && !*path_extension(world) && !path_is_file(world);
    if (given->variant && !scene_find(all, NODE_OBJECT, "model"))
        return FAIL_INPUT(
            error, "--variant needs a model among the files; in a scene file, set 'variant' in the [object]");
    return (!given->variant || scene_set(all, "object model", "variant", given->variant, error)) &&
           (!up || scene_set(all, all->wants_setup ? "object model" : "scene", "up", up, error)) &&
           (!world || scene_set(all, "world", is_preset ? "preset" : "image", world, error)) &&
           (!given->animate || scene_set(all, "animation", "play", "true", error));
}

/* So that `--write-scene chair.glb`, with the name forgotten, cannot replace the model, nor any other input.
 */
bool inputs_check_written_scene(const char *path, rs_error *error) {
    if (!path)
        return true;
    if (*path_extension(path) && !path_has_extension(path, "ini"))
        return FAIL_INPUT(error, "%s: --write-scene writes a scene file; end the name with .ini", path);
    if (path_has_extension(path, "ini") && path_is_file(path))
        return FAIL_INPUT(error, "%s: exists, and may hold your changes; remove it or choose another name",
                          path);
    return output_check(path, error);
}

bool inputs_write_scene(const char *path, const scene *all, rs_error *error) {
    return !path || (output_spares_inputs(path, error) && ini_write_scene(all, path, error));
}

bool inputs_override(scene *all, rs_array overrides, rs_error *error) {
    for (uint64_t i = 0; i < overrides.count; i++) {
        const rs_override *change = &ABI_ELEMENT(rs_override, overrides, i);
        if (!ini_read_assignment(all, change->origin ? change->origin : "", change->assignment, error))
            return false;
    }
    return true;
}

bool inputs_read(const rs_scene_request *given, scene *all, rs_error *error) {
    /* The model lies under all scene files, wherever it stands among them. */
    const char *subject = given->files.count ? inputs_subject(given->files) : NULL;
    if (subject && !scene_load(all, subject, error))
        return false;
    for (size_t i = 0; i < given->files.count; i++)
        if (given->files.items[i] != subject && !scene_load(all, given->files.items[i], error))
            return false;
    all->wants_ground &= !given->no_ground;
    return apply_options(given, all, error) && inputs_override(all, given->overrides, error);
}
