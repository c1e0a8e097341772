#include "host/session/cameras.h"

#include "host/base/path.h"

#define CONVENTION                                                                                           \
    "transform_matrix: camera to world, with +X right, +Y up and the view along -Z (OpenGL, NeRF). "         \
    "world_to_camera_opencv: with +X right, +Y down and the view along +Z. Matrices are lists of rows. The " \
    "top "                                                                                                   \
    "left pixel's centre is at (0.5, 0.5) for cx and cy, and at (0, 0) for K_opencv. Depth is along the "    \
    "view axis."

bool cameras_open(camera_file *file, const char *path, rs_rect crop, rs_error *error) {
    *file = (camera_file){.crop = crop};
    if (!output_open(path, &file->output, error))
        return false;
    file->json.stream = file->output.stream;
    json_begin_object(&file->json, NULL);
    json_string(&file->json, "convention", CONVENTION);
    json_string(&file->json, "camera_model", "OPENCV");
    return true;
}

static void write_intrinsics(camera_file *file, const compiled_scene *built) {
    json_writer *json = &file->json;
    json_integer(json, "w", file->crop.width);
    json_integer(json, "h", file->crop.height);
    json_number(json, "fl_x", built->camera.fx);
    json_number(json, "fl_y", built->camera.fy);
    json_number(json, "cx", built->camera.cx - file->crop.x);
    json_number(json, "cy", built->camera.cy - file->crop.y);
    json_number(json, "camera_angle_x", 2 * atan(file->crop.width / (2 * built->camera.fx)));
}

static void write_matrix(json_writer *json, const char *key, const double *values, size_t size) {
    json_begin_array(json, key);
    for (size_t row = 0; row < size; row++)
        json_numbers(json, NULL, values + row * size, size);
    json_end_array(json);
}

/* The pose is rigid, so its inverse is its transpose; OpenCV's Y and Z are the opposites of OpenGL's. */
static void write_opencv(camera_file *file, const compiled_scene *built) {
    json_writer *json = &file->json;
    double view[16] = {[15] = 1};
    for (size_t row = 0; row < 3; row++)
        for (size_t column = 0; column < 3; column++) {
            view[4 * row + column] = (row ? -1 : 1) * built->camera.to_world[column][row];
            view[4 * row + 3] -= view[4 * row + column] * built->camera.to_world[column][3];
        }
    write_matrix(json, "world_to_camera_opencv", view, 4);
    write_matrix(json, "K_opencv",
                 (const double[]){built->camera.fx, 0, built->camera.cx - file->crop.x - 0.5, 0,
                                  built->camera.fy, built->camera.cy - file->crop.y - 0.5, 0, 0, 1},
                 3);
}

bool cameras_add(camera_file *file, const compiled_scene *built, uint32_t frame, const char *image_path,
                 rs_error *error) {
    json_writer *json = &file->json;
    if (!built->camera.is_perspective)
        return FAIL_INPUT(error,
                          "%s: --cameras describes perspective cameras, and this scene has another kind",
                          file->output.path);
    char *relative = path_relative(file->output.path, image_path);
    if (!relative)
        return FAIL_RUNTIME(error, "%s: cannot find the way from it to %s", file->output.path, image_path);
    if (!file->has_frames) { /* Older tools read one lens for all frames. */
        write_intrinsics(file, built);
        json_begin_array(json, "frames");
    }
    file->has_frames = true;
    json_begin_object(json, NULL);
    json_string(json, "file_path", relative);
    json_integer(json, "frame", frame);
    write_intrinsics(file, built);
    write_matrix(json, "transform_matrix", (const double *)built->camera.to_world, 4);
    write_opencv(file, built);
    json_end_object(json);
    free(relative);
    return true;
}

bool cameras_commit(camera_file *file, rs_error *error) {
    json_end_array(&file->json);
    json_end_object(&file->json);
    return output_commit(&file->output, error);
}
