/* Reads a grid's numbers a row at a time, whatever their type and encoding. */
#include "host/grid/grid_reader.h"

#include "host/base/number.h"
#include "host/base/path.h"
#include "host/grid/vdb.h"

#include <float.h>

/* "Grid-based volume data source" in Mitsuba's manual. */
static bool vol_read_header(grid_reader *reader, rs_error *error) {
    const char *path = reader->file->path;
    byte_cursor *bytes = &reader->bytes;
    if (!file_starts_with(reader->file, "VOL"))
        return FAIL_INPUT(error, "%s: not a Mitsuba grid: it does not start with 'VOL'", path);
    cursor_take(bytes, 3);
    const uint32_t version = cursor_u8(bytes), encoding = cursor_u32(bytes);
    for (size_t axis = 0; axis < 3; axis++)
        reader->shape.counts[axis] = cursor_u32(bytes);
    reader->channels = cursor_u32(bytes);
    for (size_t axis = 0; axis < 3; axis++)
        reader->shape.to_file[axis][3] = cursor_f32(bytes);
    reader->shape.placed = true;
    for (size_t axis = 0; axis < 3; axis++) {
        reader->shape.to_file[axis][axis] = cursor_f32(bytes) - reader->shape.to_file[axis][3];
        reader->shape.placed = reader->shape.placed && reader->shape.to_file[axis][axis] != 0;
    }
    if (bytes->overrun)
        return FAIL_INPUT(error, "%s: the file is cut off within its header", path);
    if (version != 3 || (encoding != 1 && encoding != 3))
        return FAIL_INPUT(
            error, "%s: has version %u and encoding %u; only version 3 with floats or bytes can be read",
            path, version, encoding);
    reader->type = encoding == 1 ? NUMBER_F32 : NUMBER_U8;
    if (reader->channels != 1 && reader->channels != 3)
        return FAIL_INPUT(error, "%s: has %u channels, where a density has 1 or 3", path, reader->channels);
    return true;
}

bool grid_check_shape(grid_shape *shape, const char *path, rs_error *error) {
    vector edges[3];
    bool finite = true;
    for (size_t axis = 0; axis < 3; axis++) {
        if (shape->counts[axis] < 1 || shape->counts[axis] > GRID_MAX_SIDE)
            return FAIL_INPUT(error, "%s: a side of the grid must have 1 to %u cells", path, GRID_MAX_SIDE);
        for (size_t column = 0; column < 4; column++) {
            if (!shape->placed)
                shape->to_file[axis][column] = column == axis ? shape->counts[axis] : 0;
            finite = finite && fabs(shape->to_file[axis][column]) <= 1e18;
        }
        edges[axis] = vector_unit(vector_of(shape->to_file[axis]));
        finite = finite && vector_length(vector_of(shape->to_file[axis])) >= 1e-18;
    }
    return (finite && fabs(vector_dot(edges[0], vector_cross(edges[1], edges[2]))) > 1e-6) ||
           FAIL_INPUT(error, "%s: the grid's spacing or place is zero, infinite or not a number", path);
}

static bool fail_cut_off(const grid_reader *reader, rs_error *error) {
    return FAIL_INPUT(
        error, "%s: the file is cut off: it has fewer numbers than the grid's %u x %u x %u cells",
        reader->file->path, reader->shape.counts[0], reader->shape.counts[1], reader->shape.counts[2]);
}

/* Inflates `size` bytes, or fewer at the data's end. Parallel compressors write several members in a row. */
static bool inflate_bytes(grid_reader *reader, uint8_t *out, size_t size, size_t *count, rs_error *error) {
    z_stream *stream = &reader->inflater;
    stream->next_out = out;
    stream->avail_out = (uInt)size;
    while (stream->avail_out) {
        const size_t offered = MIN(cursor_left(&reader->bytes), 1 << 20);
        stream->next_in = (Bytef *)reader->bytes.at;
        stream->avail_in = (uInt)offered;
        const int status = inflate(stream, Z_NO_FLUSH);
        cursor_take(&reader->bytes, offered - stream->avail_in);
        if (status == Z_BUF_ERROR)
            return fail_cut_off(reader, error);
        if (status != Z_OK && status != Z_STREAM_END)
            return FAIL_INPUT(error, "%s: the compressed data is damaged: %s", reader->file->path,
                              stream->msg ? stream->msg : "it cannot be inflated");
        if (status == Z_STREAM_END && (cursor_left(&reader->bytes) < 2 || reader->bytes.at[0] != 0x1f))
            break;
        if (status == Z_STREAM_END)
            inflateReset(stream);
    }
    *count = size - stream->avail_out;
    return true;
}

static bool inflate_row(grid_reader *reader, size_t size, rs_error *error) {
    size_t count;
    return inflate_bytes(reader, reader->row, size, &count, error) &&
           (count == size || fail_cut_off(reader, error));
}

/* Also refuses sizes that the file cannot hold, before anyone allocates for them. */
static bool start_data(grid_reader *reader, rs_error *error) {
    const uint32_t *counts = reader->shape.counts;
    const uint64_t row_bytes = counts[0] * reader->channels * number_bytes(reader->type);
    const uint64_t all_bytes = row_bytes * counts[1] * counts[2], left = cursor_left(&reader->bytes);
    const uint64_t deflate_best_ratio = 1032;
    if (reader->encoding == GRID_GZIP   ? all_bytes / deflate_best_ratio > left
        : reader->encoding == GRID_TEXT ? all_bytes / number_bytes(reader->type) > left
                                        : all_bytes > left)
        return fail_cut_off(reader, error);
    if (reader->skip < 0 && reader->encoding != GRID_RAW)
        return FAIL_INPUT(error, "%s: a 'byte skip' of -1 needs the encoding 'raw'", reader->file->path);
    if (reader->encoding != GRID_GZIP)
        return cursor_take(&reader->bytes, reader->skip < 0 ? left - all_bytes : (uint64_t)reader->skip) ||
               fail_cut_off(reader, error);
    reader->row = malloc(row_bytes);
    reader->inflating = reader->row && inflateInit2(&reader->inflater, MAX_WBITS + 32) == Z_OK;
    if (!reader->inflating)
        return FAIL_MEMORY(error, reader->file->path);
    for (uint64_t skip = (uint64_t)reader->skip; skip; skip -= MIN(skip, row_bytes))
        if (!inflate_row(reader, MIN(skip, row_bytes), error))
            return false;
    return true;
}

static bool start_dense(grid_reader *reader, rs_error *error) {
    const char *path = reader->file->path;
    return grid_check_name(reader->file, error) &&
           (path_has_extension(path, "vol") ? vol_read_header : nrrd_read_header)(reader, error) &&
           grid_check_shape(&reader->shape, path, error) && start_data(reader, error);
}

static bool start_sparse(grid_reader *reader, rs_error *error) {
    const bool ok = grid_decode(reader->file, NULL, &reader->sparse, error);
    reader->shape = reader->sparse.shape;
    return ok;
}

grid_reader *grid_open(input_file *file, grid_shape *shape, rs_error *error) {
    grid_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        (void)FAIL_MEMORY(error, file->path);
        return NULL;
    }
    reader->file = file;
    reader->bytes = cursor_over(file->data, file->size);
    reader->channels = 1;
    if (path_has_extension(file->path, "vdb") ? start_sparse(reader, error) : start_dense(reader, error)) {
        *shape = reader->shape;
        return reader;
    }
    grid_close(reader);
    return NULL;
}

static bool next_text_value(grid_reader *reader, double *value, rs_error *error) {
    span rest = {(const char *)reader->bytes.at, (const char *)reader->bytes.end};
    while (!span_is_empty(rest) && (is_space(*rest.at) || *rest.at == ','))
        rest.at++;
    if (span_is_empty(rest))
        return fail_cut_off(reader, error);
    if (!take_double(&rest, value)) {
        const span word = span_next_word(&rest);
        return FAIL_INPUT(error, "%s: '%.*s' is not a number", reader->file->path, SPAN_FORMAT(word));
    }
    reader->bytes.at = (const uint8_t *)rest.at;
    return true;
}

static bool read_row(grid_reader *reader, float *values, rs_error *error) {
    const size_t count = reader->shape.counts[0],
                 size = count * reader->channels * number_bytes(reader->type);
    byte_cursor inflated =
        cursor_over(reader->inflating ? reader->row : reader->bytes.at, reader->inflating ? size : 0);
    inflated.big_endian = reader->bytes.big_endian;
    byte_cursor *source = reader->inflating ? &inflated : &reader->bytes;
    if (reader->inflating && !inflate_row(reader, size, error))
        return false;
    const bool is_fraction = reader->type == NUMBER_U8 && path_has_extension(reader->file->path, "vol");
    const double scale = (is_fraction ? 1.0 / 255 : 1.0) / reader->channels;
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (size_t channel = 0; channel < reader->channels; channel++) {
            double value;
            if (reader->encoding != GRID_TEXT)
                value = cursor_number(source, reader->type);
            else if (!next_text_value(reader, &value, error))
                return false;
            sum += value * scale;
        }
        values[i] = fabs(sum) <= FLT_MAX ? (float)sum : NAN;
    }
    return !source->overrun || fail_cut_off(reader, error);
}

bool grid_read_slice(grid_reader *reader, float *values, rs_error *error) {
    if (reader->sparse.levels.count) {
        vdb_read_slice(&reader->sparse, reader->slices_read++, values);
        return true;
    }
    for (size_t y = 0; y < reader->shape.counts[1]; y++)
        if (!read_row(reader, values + y * reader->shape.counts[0], error))
            return false;
    file_release_before(reader->file, reader->bytes.at);
    /* The checksum comes last, and is only looked at when more is asked for. */
    size_t count;
    return ++reader->slices_read < reader->shape.counts[2] || !reader->inflating ||
           inflate_bytes(reader, reader->row, 1, &count, error);
}

void grid_close(grid_reader *reader) {
    if (!reader)
        return;
    if (reader->inflating)
        inflateEnd(&reader->inflater);
    grid_free(&reader->sparse);
    file_close(&reader->detached);
    free(reader->detached_path);
    free(reader->row);
    free(reader);
}
