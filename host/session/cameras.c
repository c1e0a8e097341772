#include "host/session/cameras.h"

#include "host/base/path.h"

#include <string.h>

#define CONVENTION                                                                                           \
    "transform_matrix: camera to world, with +X right, +Y up and the view along -Z (OpenGL, NeRF). "         \
    "world_to_camera_opencv: with +X right, +Y down and the view along +Z. Matrices are lists of rows. The " \
    "top left pixel's centre is at (0.5, 0.5) for cx and cy, and at (0, 0) for K_opencv. Depth is along "    \
    "the view axis, or for a fisheye along the ray."

cJSON *cameras_begin(void) {
    cJSON *document = cJSON_CreateObject();
    json_add_text(document, "convention", CONVENTION);
    return document;
}

/* The models have COLMAP's names. The longer one is for lenses that need k4, k5 or k6. */
static void add_distortion(cJSON *json, const scene_camera *camera) {
    const double *values = camera->distortion.values;
    const bool is_rational = values[3] != 0 || values[4] != 0 || values[5] != 0;
    json_add_text(json, "camera_model",
                  camera->is_fisheye ? "OPENCV_FISHEYE"
                  : is_rational      ? "FULL_OPENCV"
                                     : "OPENCV");
    if (camera->is_fisheye) /* Instant NGP reads only this. */
        cJSON_AddTrueToObject(json, "is_fisheye");
    for (size_t i = 0; i < (camera->is_fisheye ? FISHEYE_COEFFICIENTS : LENS_COEFFICIENTS); i++)
        cJSON_AddNumberToObject(json, coefficient_names[i], values[i]);
}

static void add_intrinsics(cJSON *json, const rs_frame_camera *camera, rs_rect crop) {
    cJSON_AddNumberToObject(json, "w", crop.width);
    cJSON_AddNumberToObject(json, "h", crop.height);
    cJSON_AddNumberToObject(json, "fl_x", camera->fx);
    cJSON_AddNumberToObject(json, "fl_y", camera->fy);
    cJSON_AddNumberToObject(json, "cx", camera->cx);
    cJSON_AddNumberToObject(json, "cy", camera->cy);
    cJSON_AddNumberToObject(json, "camera_angle_x",
                            camera->is_fisheye ? crop.width / camera->fx
                                               : 2 * atan(crop.width / (2 * camera->fx)));
}

static void add_matrix(cJSON *json, const char *key, const double *values, size_t size) {
    cJSON *rows = cJSON_AddArrayToObject(json, key);
    for (size_t row = 0; row < size; row++)
        cJSON_AddItemToArray(rows, cJSON_CreateDoubleArray(values + row * size, (int)size));
}

rs_frame_camera camera_of_crop(const scene_camera *camera, rs_rect crop) {
    rs_frame_camera out = {
        .size = sizeof out, .is_perspective = camera->is_perspective, .is_fisheye = camera->is_fisheye};
    memcpy(out.to_world, camera->to_world, sizeof out.to_world);
    /* The pose is rigid, so its inverse is its transpose; OpenCV's Y and Z are the opposites of OpenGL's. */
    double(*view)[4] = out.world_to_camera_opencv;
    view[3][3] = 1;
    for (size_t row = 0; row < 3; row++)
        for (size_t column = 0; column < 3; column++) {
            view[row][column] = (row ? -1 : 1) * camera->to_world[column][row];
            view[row][3] -= view[row][column] * camera->to_world[column][3];
        }
    if (!camera->is_perspective && !camera->is_fisheye)
        return out;
    static const size_t opencv_order[LENS_COEFFICIENTS] = {0, 1, 6, 7, 2, 3, 4, 5};
    for (size_t i = 0; i < LENS_COEFFICIENTS; i++)
        out.distortion_opencv[i] = camera->distortion.values[camera->is_fisheye ? i : opencv_order[i]];
    out.fx = camera->fx;
    out.fy = camera->fy;
    out.cx = camera->cx - crop.x;
    out.cy = camera->cy - crop.y;
    const double lens[3][3] = {{out.fx, 0, out.cx - 0.5}, {0, out.fy, out.cy - 0.5}, {0, 0, 1}};
    memcpy(out.k_opencv, lens, sizeof lens);
    return out;
}

bool cameras_add(cJSON *document, const char *path, const scene_camera *whole, rs_rect crop, uint32_t frame,
                 const char *image_path, rs_error *error) {
    const rs_frame_camera camera = camera_of_crop(whole, crop);
    if (!camera.is_perspective && !camera.is_fisheye)
        return FAIL_INPUT(
            error, "%s: --cameras describes perspective and fisheye cameras, and this scene has another kind",
            path);
    char *relative = path_relative(path, image_path, true);
    if (!relative)
        return FAIL_RUNTIME(error, "%s: cannot find the way from it to %s", path, image_path);
    cJSON *frames = cJSON_GetObjectItem(document, "frames");
    if (!frames) { /* Older tools read one lens for all frames. */
        add_intrinsics(document, &camera, crop);
        add_distortion(document, whole);
        frames = cJSON_AddArrayToObject(document, "frames");
    }
    cJSON *json = json_append_object(frames);
    json_add_text(json, "file_path", relative);
    cJSON_AddNumberToObject(json, "frame", frame);
    add_intrinsics(json, &camera, crop);
    add_distortion(json, whole);
    add_matrix(json, "transform_matrix", (const double *)camera.to_world, 4);
    add_matrix(json, "world_to_camera_opencv", (const double *)camera.world_to_camera_opencv, 4);
    add_matrix(json, "K_opencv", (const double *)camera.k_opencv, 3);
    json_add_numbers(json, "distortion_opencv", camera.distortion_opencv,
                     camera.is_fisheye ? FISHEYE_COEFFICIENTS : LENS_COEFFICIENTS);
    free(relative);
    return true;
}
