/* The header of an NRRD file, attached or detached (Teem's "Definition of NRRD File Format"). */
#include "host/base/named_files.h"
#include "host/base/number.h"
#include "host/grid/grid_reader.h"

#include <math.h>

#define NRRD_FIELDS(X) \
    X(type)            \
    X(dimension)       \
    X(sizes)           \
    X(encoding)        \
    X(endian)          \
    X(spacings)        \
    X(axismins)        \
    X(axismaxs)        \
    X(centers) X(centerings) X(space) X(spacedirections) X(spaceorigin) X(datafile) X(lineskip) X(byteskip)

/* The values of the fields that matter; `at` is NULL for an absent one. */
typedef struct nrrd_header {
#define DECLARE(name) span name;
    NRRD_FIELDS(DECLARE)
    size_t leading_axes; /* 1 if an axis of channels comes before those of space. */
    const char *path;
    rs_error *error;
} nrrd_header;

#define FAIL_FIELD(header, name, value, wanted)                                                     \
    FAIL_INPUT((header)->error, "%s: '%s' must be %s, and is '%.*s'", (header)->path, name, wanted, \
               SPAN_FORMAT((value).at ? (value) : span_of("")))

/* Most names may be written with or without their spaces; `name` has none. */
static bool is_named(span text, span name) {
    char packed[32];
    size_t length = 0;
    for (; !span_is_empty(text) && length < sizeof packed; text.at++)
        if (*text.at != ' ')
            packed[length++] = *text.at;
    return spans_match((span){packed, packed + length}, name);
}

/* Returns what follows the header's empty line. */
static span read_fields(const input_file *file, nrrd_header *header) {
    span rest = file_text(file);
    while (!span_is_empty(rest)) {
        const span line = span_before(rest, '\n'), name = span_before(line, ':');
        rest.at = line.end + (line.end < rest.end);
        if (span_is_empty(span_trim(line)))
            break;
        if (line.end - name.end < 2 || name.end[1] == '=')
            continue;
#define MATCH(field)                     \
    if (is_named(name, span_of(#field))) \
        header->field = span_trim((span){name.end + 1, line.end});
        NRRD_FIELDS(MATCH)
    }
    return rest;
}

static number_type find_type(span name) {
    static const char *const names[] = {
        [NUMBER_I8] = "signedchar int8 int8_t",
        [NUMBER_U8] = "uchar unsignedchar uint8 uint8_t",
        [NUMBER_I16] = "short shortint signedshort signedshortint int16 int16_t",
        [NUMBER_U16] = "ushort unsignedshort unsignedshortint uint16 uint16_t",
        [NUMBER_I32] = "int signedint int32 int32_t",
        [NUMBER_U32] = "uint unsignedint uint32 uint32_t",
        [NUMBER_I64] = "longlong longlongint signedlonglong signedlonglongint int64 int64_t",
        [NUMBER_U64] = "ulonglong unsignedlonglong unsignedlonglongint uint64 uint64_t",
        [NUMBER_F32] = "float",
        [NUMBER_F64] = "double",
    };
    for (size_t type = NUMBER_I8; type < COUNT_OF(names); type++)
        for (span rest = span_of(names[type]); !span_is_empty(rest);)
            if (is_named(name, span_next_word(&rest)))
                return (number_type)type;
    return NUMBER_NONE;
}

static bool read_storage(const nrrd_header *header, grid_reader *reader) {
    reader->type = find_type(header->type);
    if (!reader->type)
        return FAIL_FIELD(header, "type", header->type, "an integer, 'float' or 'double'");
    const span encoding = header->encoding;
    if (span_place(encoding, "gzip gz"))
        reader->encoding = GRID_GZIP;
    else if (span_place(encoding, "ascii text txt"))
        reader->encoding = GRID_TEXT;
    else if (!span_is(encoding, "raw"))
        return FAIL_FIELD(header, "encoding", encoding,
                          "raw, gzip or ascii ('unu save -f nrrd -e gzip' converts)");
    if (reader->encoding != GRID_TEXT && number_bytes(reader->type) > 1 &&
        !span_place(header->endian, "big little"))
        return FAIL_FIELD(header, "endian", header->endian, "little or big");
    if (header->byteskip.at && (!parse_integer(header->byteskip, &reader->skip) || reader->skip < -1))
        return FAIL_FIELD(header, "byte skip", header->byteskip, "a count, or -1");
    return true;
}

static bool read_sizes(nrrd_header *header, grid_reader *reader) {
    int64_t dimension, sizes[4];
    if (!parse_integer(header->dimension, &dimension) || dimension < 3 || dimension > 4)
        return FAIL_FIELD(header, "dimension", header->dimension, "3, or 4 with channels");
    span rest = header->sizes;
    for (int64_t i = 0; i < dimension; i++)
        if (!next_integer(&rest, &sizes[i]) || sizes[i] < 1 || sizes[i] > GRID_MAX_SIDE)
            return FAIL_FIELD(header, "sizes", header->sizes, "a number from 1 to 65536 for each axis");
    header->leading_axes = dimension == 4 && (sizes[3] > 1 || sizes[0] == 1);
    if (header->leading_axes && sizes[0] != 1 && sizes[0] != 3)
        return FAIL_FIELD(header, "sizes", header->sizes, "those of one volume, of 1 or 3 channels");
    reader->channels = header->leading_axes ? (uint32_t)sizes[0] : 1;
    for (size_t axis = 0; axis < 3; axis++)
        reader->shape.counts[axis] = (uint32_t)sizes[header->leading_axes + axis];
    return true;
}

static span word_of_axis(const nrrd_header *header, span list, size_t axis) {
    for (size_t i = 0; i < header->leading_axes + axis; i++)
        span_next_word(&list);
    return span_next_word(&list);
}

/* NaN, which the format also uses, if it is not known. */
static double number_of_axis(const nrrd_header *header, span list, size_t axis) {
    double number;
    return parse_double(word_of_axis(header, list, axis), &number) ? number : NAN;
}

/* Takes the next "(x,y,z)", passing over the "none" of an axis of channels. */
static bool next_vector(span *text, double numbers[3]) {
    text->at = span_before(*text, '(').end;
    for (size_t i = 0; i < 3; i++) {
        if (span_is_empty(*text) || *text->at++ != (i ? ',' : '('))
            return false;
        span_skip_space(text);
        if (!take_double(text, &numbers[i]))
            return false;
        span_skip_space(text);
    }
    return !span_is_empty(*text) && *text->at == ')';
}

/* The origin is the centre of the first cell. */
static bool read_directions(const nrrd_header *header, grid_shape *shape) {
    double origin[3] = {0}, step[3];
    span rest = header->spaceorigin;
    if (rest.at && !next_vector(&rest, origin))
        return FAIL_FIELD(header, "space origin", header->spaceorigin, "a vector such as (0,0,0)");
    rest = header->spacedirections;
    for (size_t axis = 0; axis < 3; axis++) {
        if (!next_vector(&rest, step))
            return FAIL_FIELD(header, "space directions", header->spacedirections,
                              "three vectors such as (1,0,0)");
        for (size_t row = 0; row < 3; row++) {
            shape->to_file[row][axis] = step[row] * shape->counts[axis];
            shape->to_file[row][3] = origin[row] -= step[row] / 2;
        }
    }
    shape->placed = true;
    const span space = header->space;
    shape->z_up =
        space.at && (memmem(space.at, span_length(space), "superior", 8) || span_place(space, "RAS LAS LPS"));
    return true;
}

static void read_spacings(const nrrd_header *header, grid_shape *shape) {
    for (size_t axis = 0; axis < 3; axis++) {
        const span centering =
            word_of_axis(header, header->centers.at ? header->centers : header->centerings, axis);
        const bool on_nodes = span_is(centering, "node");
        const double least = number_of_axis(header, header->axismins, axis);
        double step = number_of_axis(header, header->spacings, axis);
        if (isnan(step))
            step =
                (number_of_axis(header, header->axismaxs, axis) - least) / (shape->counts[axis] - on_nodes);
        shape->placed = shape->placed || !isnan(step) || !isnan(least);
        step = isnan(step) ? 1 : step;
        shape->to_file[axis][axis] = step * shape->counts[axis];
        shape->to_file[axis][3] = isnan(least) ? 0 : least - on_nodes * step / 2;
    }
}

static bool open_detached(const nrrd_header *header, grid_reader *reader) {
    span words = header->datafile;
    if (span_is(span_next_word(&words), "LIST") ||
        span_before(header->datafile, '%').end < header->datafile.end)
        return FAIL_FIELD(header, "data file", header->datafile,
                          "one file ('unu save -f nrrd' joins several)");
    reader->file = &reader->detached;
    return (named_file_find(header->path, header->path, header->datafile, &reader->detached_path,
                            header->error) &&
            file_open(reader->detached_path, reader->file, header->error)) ||
           error_locate(header->error, header->path, 0);
}

bool nrrd_read_header(grid_reader *reader, rs_error *error) {
    nrrd_header header = {.path = reader->file->path, .error = error};
    if (!file_decode_text(reader->file, error))
        return false;
    if (!file_starts_with(reader->file, "NRRD"))
        return FAIL_INPUT(error, "%s: not an NRRD file: it does not start with 'NRRD'", header.path);
    span data = read_fields(reader->file, &header);
    if (!read_sizes(&header, reader) || !read_storage(&header, reader))
        return false;
    if (!header.spacedirections.at)
        read_spacings(&header, &reader->shape);
    else if (!read_directions(&header, &reader->shape))
        return false;
    if (header.datafile.at) {
        if (!open_detached(&header, reader))
            return false;
        data = file_text(reader->file);
    }
    int64_t lines = 0;
    if (header.lineskip.at && (!parse_integer(header.lineskip, &lines) || lines < 0))
        return FAIL_FIELD(&header, "line skip", header.lineskip, "a count");
    for (; lines > 0 && !span_is_empty(data); lines--) {
        data.at = span_before(data, '\n').end;
        data.at += !span_is_empty(data);
    }
    reader->bytes = cursor_over(data.at, span_length(data));
    reader->bytes.big_endian = span_is(header.endian, "big");
    return true;
}
