/* Picks a point cloud's reader, and feeds it from a file, a pipe or memory. */
#include "host/base/path.h"
#include "host/formats/points/point_reader.h"
#include "host/scene/model.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool points_is_pipe(const char *path) {
    struct stat status;
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0 ||
           (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
}

bool points_are_in(input_file *file) {
    if (!path_has_extension(file->path, "ply"))
        return span_place(span_of(path_extension(file->path)), POINT_EXTENSIONS);
    ply_stream ply;
    rs_error ignored = NO_ERROR; /* The reader of meshes will report it. */
    const bool has_only_points = ply_open(file, &ply, &ignored) && !ply_has_faces(&ply);
    ply_close(&ply);
    return has_only_points;
}

static float moderate(double value) {
    return is_coordinate(value) ? (float)value : 0;
}

scan_point point_from_fields(const double *values) {
    const double class = values[FIELD_CLASS];
    scan_point made = {.intensity = moderate(values[FIELD_INTENSITY]),
                       .classification = class >= 0 && class <= UINT8_MAX ? (uint8_t) class : 0};
    for (size_t i = 0; i < 3; i++) {
        made.position[i] = values[FIELD_X + i];
        made.color[i] = moderate(values[FIELD_RED + i]);
        made.normal[i] = moderate(values[FIELD_NORMAL_X + i]);
    }
    return made;
}

static bool receive(point_reader *reader, uint8_t *bytes, size_t room, size_t *count, rs_error *error) {
    if (reader->is_decoded)
        return decoded_read(&reader->decoded, bytes, room, count, error);
    const ssize_t size = read(reader->pipe, bytes, room);
    *count = (size_t)size;
    return size >= 0 || FAIL_RUNTIME(error, "cannot read: %s", strerror(errno));
}

bool points_fill(point_reader *reader, size_t wanted, rs_error *error) {
    size_t held = cursor_left(&reader->bytes);
    if (held >= wanted || reader->drained)
        return true;
    memmove(reader->buffer, reader->bytes.at, held);
    while (held < wanted && !reader->drained) {
        size_t count;
        if (!receive(reader, reader->buffer + held, POINT_BUFFER_BYTES - held, &count, error))
            return error_locate(error, reader->path, 0);
        reader->drained = count == 0;
        reader->received += count;
        held += count;
    }
    reader->bytes = cursor_over(reader->buffer, held);
    return true;
}

static bool start_as_text(point_reader *reader, const char *columns, rs_error *error) {
    const char *path = reader->path;
    if (reader->file) {
        if (!file_decode_text(reader->file, error))
            return false;
        reader->bytes = cursor_over(reader->file->data, reader->file->size);
    }
    line_scanner lines = scanner_over(reader->bytes.at, cursor_left(&reader->bytes));
    span first;
    if (!(scanner_next_line(&lines, &first) && span_is(first, "ply")) && !path_has_extension(path, "ply"))
        return is_elevation_grid(reader) ? elevation_grid_start(reader, error)
                                         : text_points_start(reader, columns, error);
    return reader->file
               ? ply_points_start(reader, error)
               : FAIL_INPUT(error, "%s: a pipe can carry LAS or text, but not PLY; name the file", path);
}

/* The library's reader prints LAS, which then stands in for the file. */
static bool start_decoder(point_reader *reader, reader_kind kind, const char *name, rs_error *error) {
    if (!reader->file)
        return FAIL_INPUT(error, "%s: a pipe can carry LAS or text, but not %s; name the file", reader->path,
                          name);
    *reader = (point_reader){.path = reader->path,
                             .sink = reader->sink,
                             .is_decoded = true,
                             .decoded = reader->decoded,
                             .buffer = malloc(POINT_BUFFER_BYTES)};
    if (!reader->buffer)
        return FAIL_MEMORY(error, reader->path);
    reader->bytes = cursor_over(reader->buffer, 0);
    const bool ok = decoded_start(&reader->decoded, kind, reader->path, error) && las_start(reader, error);
    reader->format.name = name;
    return ok;
}

static bool start(point_reader *reader, const char *columns, rs_error *error) {
    const char *path = reader->path;
    reader->format.claimed_bounds = EMPTY_BOX;
    if (!points_fill(reader, POINT_BUFFER_BYTES, error))
        return false;
    if (!cursor_left(&reader->bytes))
        return FAIL_INPUT(error, "%s: %s", path,
                          reader->file ? "the file is empty" : "nothing came through the pipe");
    if (reader->file && reader->file->is_text) /* An earlier pass has found it so. */
        return start_as_text(reader, columns, error);
    if (cursor_starts_with(&reader->bytes, "LASF") && las_is_compressed(reader->bytes))
        return start_decoder(reader, READER_LAZ, "LAZ", error);
    if (cursor_starts_with(&reader->bytes, "LASF") || path_has_extension(path, "las") ||
        path_has_extension(path, "laz"))
        return las_start(reader, error);
    if (cursor_starts_with(&reader->bytes, "ASTM-E57") || path_has_extension(path, "e57"))
        return start_decoder(reader, READER_E57, "E57", error);
    return start_as_text(reader, columns, error);
}

static point_reader *open_either(point_reader initial, const char *columns, rs_error *error) {
    point_reader *reader = malloc(sizeof *reader);
    if (reader) {
        *reader = initial;
        reader->buffer = initial.file ? NULL : malloc(POINT_BUFFER_BYTES);
        reader->bytes = initial.file ? cursor_over(initial.file->data, initial.file->size)
                                     : cursor_over(reader->buffer, 0);
    } else if (!initial.file) {
        close(initial.pipe);
    }
    if (reader && (reader->file || reader->buffer) ? start(reader, columns, error)
                                                   : FAIL_MEMORY(error, initial.path))
        return reader;
    points_close(reader);
    return NULL;
}

point_reader *points_open_again(input_file *file, const char *columns, decoded_copy *copy,
                                const warnings *sink, rs_error *error) {
    return open_either((point_reader){.path = file->path,
                                      .sink = sink,
                                      .file = file,
                                      .drained = true,
                                      .received = file->size,
                                      .decoded.copy = copy},
                       columns, error);
}

point_reader *points_open(input_file *file, const char *columns, const warnings *sink, rs_error *error) {
    return points_open_again(file, columns, NULL, sink, error);
}

point_reader *points_open_pipe(const char *path, const char *columns, const warnings *sink, rs_error *error) {
    const bool is_standard = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0;
    const int pipe = is_standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    const char *name = is_standard ? "standard input" : path;
    if (pipe >= 0)
        return open_either((point_reader){.path = name, .sink = sink, .pipe = pipe}, columns, error);
    error_set(error, RS_ERROR_INPUT, "%s: cannot open: %s", name, strerror(errno));
    return NULL;
}

static bool next_of_cloud(point_reader *reader, scan_point *out, rs_error *error) {
    (void)error;
    reader->ended = reader->cloud_read == reader->cloud->points.count;
    if (!reader->ended)
        *out = reader->cloud->points.data[reader->cloud_read++];
    return true;
}

point_reader *points_open_cloud(const point_cloud *cloud, const char *path, rs_error *error) {
    point_reader *reader = malloc(sizeof *reader);
    if (reader)
        *reader =
            (point_reader){.format = cloud->format, .path = path, .next = next_of_cloud, .cloud = cloud};
    else
        (void)FAIL_MEMORY(error, path);
    return reader;
}

static bool next_of_supply(point_reader *reader, scan_point *out, rs_error *error) {
    return reader->supply.next(reader->supply.context, out, &reader->ended, error);
}

point_reader *points_open_supply(point_supply supply, point_format format, const char *path,
                                 rs_error *error) {
    point_reader *reader = malloc(sizeof *reader);
    if (!reader) {
        supply.close(supply.context);
        (void)FAIL_MEMORY(error, path);
        return NULL;
    }
    *reader = (point_reader){.format = format, .path = path, .next = next_of_supply, .supply = supply};
    return reader;
}

const point_format *points_format(const point_reader *reader) {
    return &reader->format;
}

bool points_read(point_reader *reader, scan_point *points, size_t room, size_t *count, rs_error *error) {
    /* Scanners also mark a missing return with the largest float. */
    *count = 0;
    while (*count < room && !reader->ended) {
        if (!reader->next(reader, &points[*count], error))
            return false;
        const double *at = points[*count].position;
        *count += !reader->ended && is_coordinate(at[0]) && is_coordinate(at[1]) && is_coordinate(at[2]);
    }
    reader->given_count += *count;
    if (reader->file && !reader->vertices)
        file_release_before(reader->file, reader->bytes.at);
    return true;
}

double points_progress(const point_reader *reader) {
    if (reader->is_decoded)
        return (double)reader->given_count / ((double)reader->decoded.point_count + 1);
    if (reader->cloud)
        return (double)reader->cloud_read / ((double)reader->cloud->points.count + 1);
    if (reader->supply.context)
        return reader->supply.progress(reader->supply.context);
    if (reader->vertices)
        return (double)reader->vertices_read / ((double)reader->vertices->count + 1);
    return reader->file ? 1 - (double)cursor_left(&reader->bytes) / (double)reader->file->size : 0;
}

void points_close(point_reader *reader) {
    if (!reader)
        return;
    if (reader->supply.context)
        reader->supply.close(reader->supply.context);
    else if (!reader->file && !reader->cloud && !reader->is_decoded)
        close(reader->pipe);
    converter_stop(&reader->decoded.stream);
    ply_close(&reader->ply);
    free(reader->buffer);
    free(reader);
}

float points_color_full(const point_format *format, float brightest) {
    if (!format->has_color || brightest <= 0)
        return 0;
    return brightest <= 1 && format->color_may_be_fraction ? 1 : brightest <= 255 ? 255 : 65535;
}
