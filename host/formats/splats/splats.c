/* Picks the reader for a file of splats, and checks what it gives. A .splat is too simple for a file of its
 * own. */
#include "host/base/path.h"
#include "host/formats/splats/splat_reader.h"

#include <float.h>
#include <inttypes.h>

enum {
    PLAIN_SPLAT_BYTES = 32
};

bool splats_are_in(input_file *file) {
    if (!path_has_extension(file->path, "ply"))
        return span_place(span_of(path_extension(file->path)), SPLAT_EXTENSIONS);
    ply_stream ply;
    rs_error ignored = NO_ERROR; /* The reader of meshes will report it. */
    const bool has_splats = ply_open(file, &ply, &ignored) && ply_has_splats(&ply);
    ply_close(&ply);
    return has_splats;
}

void splats_choose_degree(splat_reader *reader, size_t stored_harmonics) {
    uint32_t *degree = &reader->format.degree;
    while (*degree < SPLAT_MAX_DEGREE && harmonic_count(*degree + 1) <= stored_harmonics)
        ++*degree;
    if (stored_harmonics > harmonic_count(*degree))
        warn_input(reader->sink, "%s: the harmonics above degree %u are left out", reader->file->path,
                   *degree);
}

void complete_rotation(double rotation[4], size_t largest) {
    double rest = 1;
    for (size_t i = 0; i < 4; i++)
        rest -= i == largest ? 0 : rotation[i] * rotation[i];
    rotation[largest] = sqrt(fmax(rest, 0));
}

/* Six floats, the centre and the deviations; then a byte each for red, green, blue, opacity, w, x, y and z.
 */
static bool next_plain_splat(splat_reader *reader, stored_splat *out, rs_error *error) {
    (void)error;
    byte_cursor bytes = cursor_over(reader->file->data + reader->read * PLAIN_SPLAT_BYTES, PLAIN_SPLAT_BYTES);
    for (size_t i = 0; i < 3; i++)
        out->centre[i] = cursor_f32(&bytes);
    for (size_t i = 0; i < 3; i++)
        out->deviations[i] = fabsf(cursor_f32(&bytes));
    for (size_t i = 0; i < 3; i++)
        out->color[i] = cursor_u8(&bytes) / 255.0;
    out->opacity = cursor_u8(&bytes) / 255.0;
    for (size_t i = 0; i < 4; i++)
        out->rotation[i] = cursor_u8(&bytes) - 128;
    file_release_before(reader->file, bytes.at);
    return true;
}

static bool plain_splats_start(splat_reader *reader, rs_error *error) {
    const input_file *file = reader->file;
    reader->format = (splat_format){.name = "SPLAT", .count = file->size / PLAIN_SPLAT_BYTES};
    reader->next = next_plain_splat;
    return file->size % PLAIN_SPLAT_BYTES == 0 ||
           FAIL_IN_FILE(error, file->path, 0,
                        "the file is cut off, or is no .splat: its %zu bytes are not a multiple of %d",
                        file->size, PLAIN_SPLAT_BYTES);
}

static bool start(splat_reader *reader, rs_error *error) {
    const input_file *file = reader->file;
    if (file_starts_with(file, "version https://git-lfs"))
        return FAIL_IN_FILE(error, file->path, 0,
                            "is only a Git LFS pointer; fetch the file with 'git lfs pull'");
    if (path_has_extension(file->path, "ply"))
        return ply_splats_start(reader, error);
    return path_has_extension(file->path, "spz") ? spz_start(reader, error)
                                                 : plain_splats_start(reader, error);
}

splat_reader *splats_open(input_file *file, const warnings *sink, rs_error *error) {
    splat_reader *reader = malloc(sizeof *reader);
    if (reader)
        *reader = (splat_reader){.file = file, .sink = sink};
    if (reader ? start(reader, error) : FAIL_MEMORY(error, file->path))
        return reader;
    splats_close(reader);
    return NULL;
}

const splat_format *splats_format(const splat_reader *reader) {
    return &reader->format;
}

static bool narrow(const double *values, size_t count, float *out) {
    for (size_t i = 0; i < count; i++) {
        if (!is_coordinate(values[i]))
            return false;
        out[i] = (float)values[i];
    }
    return true;
}

/* The harmonics become bytes, in steps that fit the splat's largest. */
static bool narrow_harmonics(const stored_splat *stored, size_t count, splat_record *out) {
    double largest = 0;
    for (size_t i = 0; i < 3 * count; i++) {
        const double size = fabs(stored->harmonics[i / 3][i % 3]);
        if (!is_coordinate(size))
            return false;
        largest = MAX(size, largest);
    }
    out->splat.harmonic_scale = (float)(largest / INT8_MAX);
    for (size_t i = 0; i < 3 * count; i++)
        out->harmonics[i] =
            (int8_t)(largest > 0 ? lrint(stored->harmonics[i / 3][i % 3] / largest * INT8_MAX) : 0);
    return true;
}

/* False if something is not finite. A rotation of no length is none. */
static bool make_record(stored_splat *stored, uint32_t degree, splat_record *out) {
    double *turn = stored->rotation;
    const double length = sqrt(turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2] + turn[3] * turn[3]);
    for (size_t i = 0; i < 4; i++)
        turn[i] = length < FLT_MIN ? i == 0 : turn[i] / length;
    rs_splat *splat = &out->splat;
    return is_coordinate(length) && narrow(stored->centre, 3, splat->centre) &&
           narrow(&stored->opacity, 1, &splat->opacity) && narrow(stored->deviations, 3, splat->deviations) &&
           narrow(turn, 4, splat->rotation) && narrow(stored->color, 3, splat->color) &&
           narrow_harmonics(stored, harmonic_count(degree), out);
}

bool splats_read(splat_reader *reader, splat_record *out, bool *ended, rs_error *error) {
    *ended = false;
    for (stored_splat stored; reader->read < reader->format.count; reader->left_out++) {
        if (!reader->next(reader, &stored, error))
            return false;
        reader->read++;
        if (make_record(&stored, reader->format.degree, out))
            return true;
    }
    *ended = true;
    const char *path = reader->file->path;
    if (reader->left_out == reader->read)
        return FAIL_IN_FILE(error, path, 0, "the file holds no splats%s",
                            reader->read ? " that are finite" : "");
    if (reader->left_out)
        warn_input(reader->sink,
                   "%s: %" PRIu64 " splats have a value that is NaN or infinite, and are left out", path,
                   reader->left_out);
    return true;
}

double splats_progress(const splat_reader *reader) {
    return (double)reader->read / ((double)reader->format.count + 1);
}

void splats_close(splat_reader *reader) {
    if (!reader)
        return;
    if (reader->release)
        reader->release(reader->state);
    free(reader->state);
    free(reader);
}
