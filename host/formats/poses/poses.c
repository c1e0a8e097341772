/* Reads lists of camera-to-world matrices, as data sets give them. */
#include "host/formats/poses/poses.h"
#include "host/base/file.h"
#include "host/base/number.h"
#include "host/scene/schema.h"

#include <cJSON.h>
#include <string.h>

typedef struct pose_reader {
    const input_file *file;
    bool has_opencv_axes;
    double width, height;
    pose_list *poses;
    const char *lost_lens; /* The key that first asked for more than a pinhole. */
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
    const affine flip = affine_upright(reader->has_opencv_axes ? UP_MINUS_Y : UP_Y);
    pose.to_user = affine_compose(&pose.to_user, &flip);
    return ARRAY_PUSH(reader->poses, pose) || FAIL_MEMORY(reader->error, "the camera's poses");
}

static bool read_numbers(pose_reader *reader) {
    line_scanner lines = scanner_over(reader->file->data, reader->file->size);
    double numbers[16];
    size_t count = 0;
    for (span line; scanner_next_line(&lines, &line);) {
        for (line = span_before(line, '#'); !span_is_empty(line);) {
            if (is_space(*line.at) || *line.at == ',') {
                line.at++;
                continue;
            }
            const span start = line;
            if (!take_double(&line, &numbers[count]) ||
                !(span_is_empty(line) || is_space(*line.at) || *line.at == ','))
                return FAIL_INPUT(reader->error, "%s:%zu: expected a number, not '%.*s'", reader->file->path,
                                  lines.line, SPAN_FORMAT(start));
            count = (count + 1) % 16;
            if (!count && !add_pose(reader, numbers, (camera_pose){0}))
                return false;
        }
    }
    return !count ||
           FAIL_INPUT(reader->error, "%s: the last pose has %zu numbers, not 16", reader->file->path, count);
}

/* A frame's own value, or else the file's. */
static double json_value(const cJSON *root, const cJSON *frame, const char *key, double fallback) {
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(frame, key);
    value = value ? value : cJSON_GetObjectItemCaseSensitive(root, key);
    return value && cJSON_IsNumber(value) && isfinite(value->valuedouble) ? value->valuedouble : fallback;
}

/* Stretched from the file's image size to ours. */
static camera_pose json_intrinsics(const pose_reader *reader, const cJSON *root, const cJSON *frame) {
    const double width = fmax(1, json_value(root, frame, "w", reader->width));
    const double height = fmax(1, json_value(root, frame, "h", reader->height));
    const double angle = json_value(root, frame, "camera_angle_x", 0);
    const double fx = json_value(root, frame, "fl_x", angle > 0 ? width / 2 / tan(angle / 2) : 0);
    const double fy = json_value(root, frame, "fl_y", fx);
    if (fx <= 0 || fy <= 0)
        return (camera_pose){0};
    return (camera_pose){.fx = fx * reader->width / width,
                         .fy = fy * reader->height / height,
                         .cx = json_value(root, frame, "cx", width / 2) * reader->width / width,
                         .cy = json_value(root, frame, "cy", height / 2) * reader->height / height};
}

/* The key by which a frame, or the whole file, asks for a lens that is not a pinhole; or NULL. */
static const char *find_distortion(const cJSON *owner) {
    static const char *const coefficients[] = {"k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2"};
    static const char *const switches[] = {"is_fisheye", "latlong", "equirectangular"};
    const char *plain_models = "PINHOLE SIMPLE_PINHOLE OPENCV FULL_OPENCV RADIAL SIMPLE_RADIAL perspective";
    for (size_t i = 0; i < COUNT_OF(coefficients); i++)
        if (json_value(NULL, owner, coefficients[i], 0) != 0)
            return coefficients[i];
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(owner, switches[i])))
            return switches[i];
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(owner, "distortion_params");
    for (const cJSON *number = list ? list->child : NULL; number; number = number->next)
        if (number->valuedouble != 0)
            return "distortion_params";
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(owner, "camera_model"));
    return name && !span_place(span_of(name), plain_models) ? "camera_model" : NULL;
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
    reader->lost_lens = find_distortion(root);
    for (const cJSON *frame = frames ? frames->child : NULL; frame; frame = frame->next) {
        reader->lost_lens = reader->lost_lens ? reader->lost_lens : find_distortion(frame);
        double numbers[16];
        if (!json_matrix(cJSON_IsArray(frame) ? frame
                                              : cJSON_GetObjectItemCaseSensitive(frame, "transform_matrix"),
                         numbers))
            return FAIL_INPUT(reader->error,
                              "%s: frame %zu lacks a 'transform_matrix' of four rows of four numbers",
                              reader->file->path, reader->poses->count + 1);
        if (!add_pose(reader, numbers, json_intrinsics(reader, root, frame)))
            return false;
    }
    return true;
}

static bool read_file(pose_reader *reader) {
    const span text = span_trim(file_text(reader->file));
    if (span_is_empty(text) || (*text.at != '{' && *text.at != '['))
        return read_numbers(reader);
    const char *stop = text.at;
    cJSON *root = cJSON_ParseWithLengthOpts(text.at, span_length(text), &stop, false);
    const bool read = root ? read_frames(reader, root)
                           : FAIL_INPUT(reader->error, "%s: the JSON is broken at byte %td",
                                        reader->file->path, stop - (const char *)reader->file->data);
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
        warn_input(sink,
                   "%s: the lens of '%s' is left out, so the frames are those of a pinhole; undistort the "
                   "photographs to match",
                   path, reader.lost_lens);
    return read && (poses->count || FAIL_INPUT(error, "%s: holds no pose", path));
}
