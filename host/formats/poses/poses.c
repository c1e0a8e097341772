/* Reads lists of camera-to-world matrices, as data sets give them. */
#include "host/formats/poses/poses.h"
#include "host/base/file.h"
#include "host/base/json.h"
#include "host/base/number.h"
#include "host/scene/schema.h"

#include <cJSON.h>
#include <string.h>

const char *const coefficient_names[LENS_COEFFICIENTS] = {"k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2"};

typedef struct pose_reader {
    const input_file *file;
    bool has_opencv_axes;
    double width, height;
    pose_list *poses;
    const char *lost_lens; /* The key that first asked for a lens that cannot be rendered. */
    rs_error *error;
} pose_reader;

/* A rotation, perhaps scaled, as against a mirror, a shear or a matrix given by columns. */
static const char *find_fault(const double numbers[16], const affine *map) {
    const double tolerance = 1e-2;
    for (int i = 0; i < 16; i++)
        if (!(fabs(numbers[i]) < 1e15))
            return "holds a number that is not finite";
    if (fabs(numbers[12]) + fabs(numbers[13]) + fabs(numbers[14]) + fabs(numbers[15] - 1) > 1e-6)
        return "does not end with 0 0 0 1; give each matrix row by row";
    if (affine_determinant(map) <= 0)
        return "mirrors or flattens; give rotations";
    const double squared_scale = pow(affine_determinant(map), 2.0 / 3);
    for (int i = 0; i < 3; i++)
        for (int j = i; j < 3; j++)
            if (fabs(vector_dot(vector_of(map->rows[i]), vector_of(map->rows[j])) / squared_scale -
                     (i == j)) > tolerance)
                return "is no rotation; give camera-to-world matrices, without the intrinsics";
    return NULL;
}

static bool add_pose(pose_reader *reader, const double numbers[16], camera_pose pose) {
    memcpy(pose.to_user.rows, numbers, sizeof pose.to_user.rows);
    const char *fault = find_fault(numbers, &pose.to_user);
    if (fault)
        return FAIL_INPUT(reader->error, "%s: pose %zu %s", reader->file->path, reader->poses->count + 1,
                          fault);
    if (reader->poses->count == MAX_FRAMES)
        return FAIL_INPUT(reader->error, "%s: more than %d poses", reader->file->path, MAX_FRAMES);
    for (size_t i = 0; i < LENS_COEFFICIENTS; i++)
        if (!(fabs(pose.distortion.values[i]) <= 1e6))
            return FAIL_INPUT(reader->error, "%s: pose %zu has a '%s' beyond a million", reader->file->path,
                              reader->poses->count + 1, coefficient_names[i]);
    const affine flip = affine_upright(reader->has_opencv_axes ? UP_MINUS_Y : UP_Y);
    pose.to_user = affine_compose(&pose.to_user, &flip);
    return ARRAY_PUSH(reader->poses, pose) || FAIL_MEMORY(reader->error, "the camera's poses");
}

/* A spreadsheet may put a number in quotes. */
static bool take_cell(span *line, double *number) {
    if (*line->at != '"')
        return take_double(line, number);
    line->at++;
    return parse_double(span_take_before(line, '"'), number);
}

static bool read_numbers(pose_reader *reader) {
    line_scanner lines = scanner_over(reader->file->data, reader->file->size);
    double numbers[16];
    size_t count = 0;
    for (span line; scanner_next_line(&lines, &line);) {
        line = span_before(line, '#');
        /* Beside semicolons, a comma would be a decimal mark. */
        const char separator = span_before(line, ';').end < line.end ? ';' : ',';
        while (!span_is_empty(line)) {
            if (is_space(*line.at) || *line.at == separator) {
                line.at++;
                continue;
            }
            const span start = line;
            if (!take_cell(&line, &numbers[count]) ||
                !(span_is_empty(line) || is_space(*line.at) || *line.at == separator))
                return FAIL_IN_FILE(reader->error, reader->file->path, lines.line,
                                    "expected a number, not '%.*s'", SPAN_FORMAT(start));
            count = (count + 1) % 16;
            if (!count && !add_pose(reader, numbers, (camera_pose){0}))
                return false;
        }
    }
    return !count ||
           FAIL_INPUT(reader->error, "%s: the last pose has %zu numbers, not 16", reader->file->path, count);
}

/* A frame's own value, or else the file's. */
static const cJSON *json_item(const cJSON *root, const cJSON *frame, const char *key) {
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(frame, key);
    return value ? value : cJSON_GetObjectItemCaseSensitive(root, key);
}

static double json_value(const cJSON *root, const cJSON *frame, const char *key, double fallback) {
    const cJSON *value = json_item(root, frame, key);
    return value ? value->valuedouble : fallback;
}

/* The first key of a frame's lens that holds something other than numbers, or NULL. */
static const char *find_non_number(const cJSON *root, const cJSON *frame) {
    static const char *const intrinsics[] = {"w", "h", "camera_angle_x", "fl_x", "fl_y", "cx", "cy"};
    for (size_t i = 0; i < COUNT_OF(intrinsics) + LENS_COEFFICIENTS; i++) {
        const char *key = i < LENS_COEFFICIENTS ? coefficient_names[i] : intrinsics[i - LENS_COEFFICIENTS];
        const cJSON *value = json_item(root, frame, key);
        if (value && !isfinite(cJSON_GetNumberValue(value)))
            return key;
    }
    const cJSON *list = json_item(root, frame, "distortion_params");
    for (const cJSON *value = list ? list->child : NULL; value; value = value->next)
        if (!cJSON_IsNumber(value))
            return list->string;
    return NULL;
}

/* Stretched from the file's image size to ours. */
static void read_intrinsics(const pose_reader *reader, const cJSON *root, const cJSON *frame,
                            camera_pose *pose) {
    const double width = fmax(1, json_value(root, frame, "w", reader->width));
    const double height = fmax(1, json_value(root, frame, "h", reader->height));
    const double angle = json_value(root, frame, "camera_angle_x", 0);
    const double half_view = pose->is_fisheye ? angle / 2 : tan(angle / 2);
    const double fx = json_value(root, frame, "fl_x", angle > 0 ? width / 2 / half_view : 0);
    const double fy = json_value(root, frame, "fl_y", fx);
    if (fx <= 0 || fy <= 0)
        return;
    pose->fx = fx * reader->width / width;
    pose->fy = fy * reader->height / height;
    pose->cx = json_value(root, frame, "cx", width / 2) * reader->width / width;
    pose->cy = json_value(root, frame, "cy", height / 2) * reader->height / height;
}

/* Returns the key by which a frame asks for a lens that is neither of OpenCV's, or NULL. The models have
 * COLMAP's names, and the switches those of Instant NGP. */
static const char *read_distortion(const cJSON *root, const cJSON *frame, camera_pose *pose) {
    static const char *const switches[] = {"latlong", "equirectangular"};
    static const size_t nerfstudio_order[] = {0, 1, 2, 3, 6, 7};
    const char *plain_models = "PINHOLE SIMPLE_PINHOLE OPENCV FULL_OPENCV RADIAL SIMPLE_RADIAL perspective";
    const char *fisheye_models = "OPENCV_FISHEYE RADIAL_FISHEYE SIMPLE_RADIAL_FISHEYE fisheye";
    const char *name = cJSON_GetStringValue(json_item(root, frame, "camera_model"));
    if (name && !span_place(span_of(name), plain_models) && !span_place(span_of(name), fisheye_models))
        return "camera_model";
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (cJSON_IsTrue(json_item(root, frame, switches[i])))
            return switches[i];
    const cJSON *list = json_item(root, frame, "distortion_params");
    if (cJSON_GetArraySize(list) > (int)COUNT_OF(nerfstudio_order))
        return "distortion_params";
    pose->is_fisheye = (name && span_place(span_of(name), fisheye_models)) ||
                       cJSON_IsTrue(json_item(root, frame, "is_fisheye"));
    double *values = pose->distortion.values;
    for (int i = 0; i < cJSON_GetArraySize(list); i++)
        values[nerfstudio_order[i]] = cJSON_GetArrayItem(list, i)->valuedouble;
    for (size_t i = 0; i < LENS_COEFFICIENTS; i++)
        values[i] = json_value(root, frame, coefficient_names[i], values[i]);
    for (size_t i = FISHEYE_COEFFICIENTS; pose->is_fisheye && i < LENS_COEFFICIENTS; i++)
        if (values[i] != 0)
            return coefficient_names[i];
    return NULL;
}

static bool json_matrix(const cJSON *rows, double numbers[16]) {
    if (!cJSON_IsArray(rows) || cJSON_GetArraySize(rows) != 4)
        return false;
    for (int i = 0; i < 16; i++) {
        const cJSON *row = cJSON_GetArrayItem(rows, i / 4);
        const cJSON *number = cJSON_GetArrayItem(row, i % 4);
        if (cJSON_GetArraySize(row) != 4 || !cJSON_IsNumber(number))
            return false;
        numbers[i] = number->valuedouble;
    }
    return true;
}

static bool read_frames(pose_reader *reader, const cJSON *root) {
    const cJSON *frames = cJSON_IsArray(root) ? root : cJSON_GetObjectItemCaseSensitive(root, "frames");
    for (const cJSON *frame = frames ? frames->child : NULL; frame; frame = frame->next) {
        const char *wrong = find_non_number(root, frame);
        if (wrong)
            return FAIL_IN_FILE(
                reader->error, reader->file->path, 0,
                "the '%s' of frame %zu is not a number; write one without quotes, or leave the key out",
                wrong, reader->poses->count + 1);
        camera_pose pose = {0};
        const char *lost = read_distortion(root, frame, &pose);
        reader->lost_lens = reader->lost_lens ? reader->lost_lens : lost;
        read_intrinsics(reader, root, frame, &pose);
        double numbers[16];
        if (!json_matrix(cJSON_IsArray(frame) ? frame
                                              : cJSON_GetObjectItemCaseSensitive(frame, "transform_matrix"),
                         numbers))
            return FAIL_INPUT(reader->error,
                              "%s: frame %zu lacks a 'transform_matrix' of four rows of four numbers",
                              reader->file->path, reader->poses->count + 1);
        if (!add_pose(reader, numbers, pose))
            return false;
    }
    return true;
}

static bool read_file(pose_reader *reader) {
    const span text = span_trim(file_text(reader->file));
    if (span_is_empty(text) || (*text.at != '{' && *text.at != '['))
        return read_numbers(reader);
    cJSON *root = json_parse(reader->file->path, file_text(reader->file), reader->error);
    const bool read = root && read_frames(reader, root);
    cJSON_Delete(root);
    return read;
}

bool read_poses(const char *path, bool has_opencv_axes, double width, double height, pose_list *poses,
                const warnings *sink, rs_error *error) {
    input_file file;
    if (!file_open(path, &file, error))
        return false;
    pose_reader reader = {&file, has_opencv_axes, width, height, poses, NULL, error};
    const bool read = file_decode_text(&file, error) && read_file(&reader);
    file_close(&file);
    if (read && reader.lost_lens)
        warn_input(
            sink,
            "%s: the lens of '%s' is left out, since it is neither of OpenCV's two models; undistort the "
            "photographs to match",
            path, reader.lost_lens);
    return read && (poses->count || FAIL_INPUT(error, "%s: holds no pose", path));
}
