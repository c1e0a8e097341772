/* Turns files and overrides into a checked scene. */
#include "host/base/abi_array.h"
#include "host/base/output.h"
#include "host/base/path.h"
#include "host/base/text.h"
#include "host/import/import.h"
#include "host/library/library.h"

#define LARGEST_TEXT_SCENE ((size_t)1 << 28)

/* Whether the first line that is no comment is a section's title. */
static bool starts_as_a_scene(const char *path) {
    input_file file;
    if (!file_open(path, &file, &NO_ERROR))
        return false;
    char first = '\0';
    if (file.size < LARGEST_TEXT_SCENE && file_decode_text(&file, &NO_ERROR)) {
        line_scanner lines = scanner_over(file.data, file.size);
        for (span line; !first && scanner_next_line(&lines, &line);) {
            line = span_trim(line);
            if (!span_is_empty(line) && *line.at != '#' && *line.at != ';')
                first = *line.at;
        }
    }
    file_close(&file);
    return first == '[';
}

/* A .txt is a point cloud, or a scene file that an editor has renamed. */
bool inputs_is_model(const char *path) {
    return model_is_known(path) && !(path_has_extension(path, "txt") && starts_as_a_scene(path));
}

const char *inputs_subject(rs_text_list files) {
    for (size_t i = 0; i < files.count; i++)
        if (inputs_is_model(files.items[i]))
            return files.items[i];
    return files.items[0];
}

static bool read_scene_file(scene *all, const char *path, const char *subject, rs_error *error) {
    if (inputs_is_model(path))
        return FAIL_INPUT(error, "%s: a second model, after %s; name each in an [object] of a scene file",
                          path, subject);
    /* A name with no extension may be a pipe, such as /dev/stdin. */
    if (!path_has_extension(path, "ini") && *path_extension(path) && !path_has_extension(path, "txt"))
        return FAIL_INPUT(
            error, "%s: not a scene file (.ini), or a model in a known format, such as " MODEL_USUAL_FORMATS,
            path);
    return ini_read_scene(all, path, error);
}

static bool add_model(const rs_scene_request *given, scene *all, const char *path, rs_error *error) {
    all->wants_setup = true;
    all->wants_ground = !given->no_ground;
    return scene_set(all, "object model", "file", path, error);
}

/* The options whose key depends on their argument or on the input. They lie under the other options. */
static bool apply_options(const rs_scene_request *given, scene *all, rs_error *error) {
    const char *up = given->up;
    const char *world = given->environment;
    const bool is_preset = world && !*path_extension(world) && !path_is_file(world);
    return (!up || scene_set(all, all->wants_setup ? "object model" : "scene", "up", up, error)) &&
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

bool inputs_read(const rs_scene_request *given, scene *all, rs_error *error) {
    if (!scene_init(all, error))
        return false;
    const char *subject = given->files.count ? inputs_subject(given->files) : "";
    const bool is_model = inputs_is_model(subject);
    if (is_model && !add_model(given, all, subject, error))
        return false;
    for (size_t i = 0; i < given->files.count; i++)
        if (!(is_model && given->files.items[i] == subject) &&
            !read_scene_file(all, given->files.items[i], subject, error))
            return false;
    if (!apply_options(given, all, error))
        return false;
    for (uint64_t i = 0; i < given->overrides.count; i++) {
        const rs_override *change = &ABI_ELEMENT(rs_override, given->overrides, i);
        if (!ini_read_assignment(all, change->origin, change->assignment, error))
            return false;
    }
    return scene_check(all, error);
}
