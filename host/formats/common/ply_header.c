/* Parses a PLY header, and checks its counts against the length of the file. */
#include "host/base/number.h"
#include "host/formats/common/ply_stream.h"

#include <inttypes.h>

/* The messages of these parsers get their place from read_header(). */
static bool parse_type(span word, number_type *type, rs_error *error) {
    /* Both lists are in the order of number_type. */
    *type = (number_type)span_place(word, "char uchar short ushort int uint int64 uint64 float double");
    *type = *type ? *type
                  : (number_type)span_place(
                        word, "int8 uint8 int16 uint16 int32 uint32 int64 uint64 float32 float64");
    return *type || FAIL_INPUT(error, "unknown property type '%.*s'", SPAN_FORMAT(word));
}

static bool parse_format(ply_stream *ply, span rest, rs_error *error) {
    const span name = span_next_word(&rest);
    ply->is_text = span_is(name, "ascii");
    ply->position.bytes.big_endian = span_is(name, "binary_big_endian");
    return ply->is_text || ply->position.bytes.big_endian || span_is(name, "binary_little_endian") ||
           FAIL_INPUT(error, "unknown format '%.*s'", SPAN_FORMAT(name));
}

static bool parse_element(ply_stream *ply, span rest, rs_error *error) {
    const span name = span_next_word(&rest);
    int64_t count;
    if (!parse_integer(span_trim(rest), &count) || count < 0)
        return FAIL_INPUT(error, "expected 'element NAME COUNT'");
    return ARRAY_PUSH(&ply->elements, (ply_element){.name = name, .count = (uint64_t)count}) ||
           FAIL_MEMORY(error, "the header");
}

static bool parse_property(ply_stream *ply, span rest, rs_error *error) {
    if (ply->elements.count == 0)
        return FAIL_INPUT(error, "a property comes before any element");
    ply_property property = {0};
    span type = span_next_word(&rest);
    if (span_is(type, "list")) {
        if (!parse_type(span_next_word(&rest), &property.count_type, error))
            return false;
        type = span_next_word(&rest);
    }
    property.name = span_trim(rest);
    ply_element *element = &ply->elements.data[ply->elements.count - 1];
    if (!parse_type(type, &property.type, error))
        return false;
    property.offset = element->least_bytes;
    element->least_bytes += number_bytes(property.count_type ? property.count_type : property.type);
    element->list_count += property.count_type != NUMBER_NONE;
    return ARRAY_PUSH(&element->properties, property) || FAIL_MEMORY(error, "the header");
}

static bool parse_line(ply_stream *ply, span keyword, span rest, rs_error *error) {
    if (span_is(keyword, "format"))
        return parse_format(ply, rest, error);
    if (span_is(keyword, "element"))
        return parse_element(ply, rest, error);
    if (span_is(keyword, "property"))
        return parse_property(ply, rest, error);
    if (span_is(keyword, "comment"))
        return ARRAY_PUSH(&ply->comments, span_trim(rest)) || FAIL_MEMORY(error, "the header");
    return span_is_empty(keyword) || span_is(keyword, "obj_info") ||
           FAIL_INPUT(error, "unknown keyword '%.*s' in the header", SPAN_FORMAT(keyword));
}

static bool read_header(ply_stream *ply, rs_error *error) {
    const char *path = ply->file->path;
    line_scanner *scanner = &ply->position.text;
    span line;
    if (!scanner_next_line(scanner, &line) || !span_is(span_trim(line), "ply"))
        return FAIL_IN_FILE(error, path, 0, "not a PLY file: it does not start with 'ply'");
    const bool ends_lines_with_cr = scanner->rest.at[-1] == '\r';
    bool has_format = false;
    while (scanner_next_line(scanner, &line) && !span_is_empty(scanner->rest)) {
        const span keyword = span_next_word(&line);
        if (span_is(keyword, "end_header")) {
            /* Where lines end with CR alone, an LF after the last is already data. */
            const char *data = ends_lines_with_cr ? line.end + 1 : scanner->rest.at;
            ply->position.bytes.at = (const uint8_t *)data;
            ply->position.bytes.end = (const uint8_t *)scanner->rest.end;
            return has_format || FAIL_IN_FILE(error, path, 0, "the header has no 'format' line");
        }
        has_format = has_format || span_is(keyword, "format");
        if (!parse_line(ply, keyword, line, error))
            return error_locate(error, path, scanner->line);
    }
    return FAIL_IN_FILE(error, path, 0, "the file is cut off: it ends before any data");
}

static bool check_counts(const ply_stream *ply, rs_error *error) {
    /* A value in text takes a digit and a separator, which the last may lack. */
    uint64_t left = cursor_left(&ply->position.bytes) + ply->is_text;
    for (size_t e = 0; e < ply->elements.count; e++) {
        const ply_element *element = &ply->elements.data[e];
        const uint64_t least_bytes = ply->is_text ? 2 * element->properties.count : element->least_bytes;
        if (element->count == 0)
            continue;
        if (least_bytes == 0)
            return FAIL_IN_FILE(error, ply->file->path, 0, "element '%.*s' has no properties",
                                SPAN_FORMAT(element->name));
        if (element->count > left / least_bytes)
            return FAIL_IN_FILE(error, ply->file->path, 0,
                                "the file is cut off: it is too short for %" PRIu64 " of element '%.*s'",
                                element->count, SPAN_FORMAT(element->name));
        left -= element->count * least_bytes;
    }
    return true;
}

bool ply_open(input_file *file, ply_stream *ply, rs_error *error) {
    *ply = (ply_stream){.file = file};
    if (!file_decode_text(file, error))
        return false;
    ply->position.text = scanner_over(file->data, file->size);
    return read_header(ply, error) && check_counts(ply, error);
}

void ply_close(ply_stream *ply) {
    for (size_t i = 0; i < ply->elements.count; i++)
        free(ply->elements.data[i].properties.data);
    ARRAY_FREE(&ply->elements);
    ARRAY_FREE(&ply->comments);
    ARRAY_FREE(&ply->values);
}

ply_element *ply_find_element(const ply_stream *ply, const char *name) {
    for (size_t i = 0; i < ply->elements.count; i++)
        if (span_is(ply->elements.data[i].name, name))
            return &ply->elements.data[i];
    return NULL;
}

const ply_property *ply_find_property(const ply_element *element, const char *names, bool is_list) {
    for (span rest = span_of(names); !span_is_empty(rest);) {
        const span name = span_next_word(&rest);
        for (size_t i = 0; i < element->properties.count; i++) {
            const ply_property *property = &element->properties.data[i];
            if (spans_match(property->name, name) && (property->count_type != NUMBER_NONE) == is_list)
                return property;
        }
    }
    return NULL;
}

bool ply_has_faces(const ply_stream *ply) {
    const ply_element *faces = ply_find_element(ply, "face"), *strips = ply_find_element(ply, "tristrips");
    return (faces && faces->count) || (strips && strips->count);
}
