/* Reads one record of a PLY element into doubles, which hold any of its 32-bit values exactly. */
#include "host/base/number.h"
#include "host/formats/common/ply_stream.h"

#include <inttypes.h>

typedef enum record_result {
    RECORD_READ,
    RECORD_CUT_OFF,
    RECORD_BAD_LIST,
    RECORD_BAD_NUMBER,
    RECORD_TOO_SHORT,
    RECORD_TOO_LONG,
    RECORD_NO_MEMORY
} record_result;

/* Makes room for a property's values, of which the rest of the input could hold at most `most`. */
static inline record_result claim_values(ply_stream *ply, ply_property *property, double count, size_t most) {
    if (!(count >= 0))
        return RECORD_BAD_LIST;
    if (count > (double)most)
        return ply->is_text ? RECORD_TOO_SHORT : RECORD_CUT_OFF;
    property->first = ply->values.count;
    property->count = (size_t)(int64_t)count;
    if ((double)(int64_t)count != count)
        return RECORD_BAD_LIST;
    if (!ARRAY_RESERVE(&ply->values, property->first + property->count + 1))
        return RECORD_NO_MEMORY;
    ply->values.count += property->count;
    return RECORD_READ;
}

/* For an element without lists. */
static record_result read_fixed_record(ply_stream *ply, ply_element *element) {
    const size_t count = element->properties.count;
    if (!ARRAY_RESERVE(&ply->values, count))
        return RECORD_NO_MEMORY;
    const uint8_t *bytes = cursor_take(&ply->position.bytes, element->least_bytes);
    if (!bytes)
        return RECORD_CUT_OFF;
    const bool big_endian = ply->position.bytes.big_endian;
    for (size_t p = 0; p < count; p++) {
        ply_property *property = &element->properties.data[p];
        byte_cursor value = cursor_over(bytes + property->offset, element->least_bytes - property->offset);
        value.big_endian = big_endian;
        ply->values.data[p] = cursor_number(&value, property->type);
        property->first = p;
        property->count = 1;
    }
    ply->values.count = count;
    file_release_before(ply->file, bytes);
    return RECORD_READ;
}

bool ply_read_floats(ply_stream *ply, const ply_element *element, const ply_property *const parts[3],
                     float *values, rs_error *error) {
    const size_t size = element->least_bytes,
                 offsets[3] = {parts[0]->offset, parts[1]->offset, parts[2]->offset};
    const uint8_t *record = cursor_take(&ply->position.bytes, element->count * size);
    if (!record)
        return FAIL_IN_FILE(error, ply->file->path, 0, "the file is cut off within element '%.*s'",
                            SPAN_FORMAT(element->name));
    const bool big_endian = ply->position.bytes.big_endian;
    for (uint64_t i = 0; i < element->count; i++, record += size) {
        for (size_t part = 0; part < 3; part++)
            *values++ = cursor_f32(&(byte_cursor){record + offsets[part],
                                                  record + offsets[part] + sizeof(float), big_endian, false});
        if (i % 4096 == 0)
            file_release_before(ply->file, record);
    }
    return true;
}

size_t ply_read_triangles(ply_stream *ply, const ply_element *element, const ply_property *list,
                          size_t vertex_count, size_t most, uint32_t *triangles) {
    if (ply->is_text || element->list_count != 1 || list->count_type != NUMBER_U8 ||
        (list->type != NUMBER_I32 && list->type != NUMBER_U32))
        return 0;
    const size_t record_bytes = element->least_bytes + sizeof(uint32_t[3]), offset = list->offset;
    byte_cursor cursor = ply->position.bytes;
    size_t count = 0;
    for (; count < most && cursor_left(&cursor) >= record_bytes && cursor.at[offset] == 3; count++) {
        byte_cursor indices = cursor_over(cursor.at + offset + 1, sizeof(uint32_t[3]));
        indices.big_endian = cursor.big_endian;
        const uint32_t a = cursor_u32(&indices), b = cursor_u32(&indices), c = cursor_u32(&indices);
        if (a >= vertex_count || b >= vertex_count || c >= vertex_count)
            break;
        memcpy(triangles + 3 * count, (uint32_t[]){a, b, c}, sizeof(uint32_t[3]));
        cursor_take(&cursor, record_bytes);
    }
    ply->position.bytes = cursor;
    file_release_before(ply->file, cursor.at);
    return count;
}

static record_result read_binary_record(ply_stream *ply, ply_element *element) {
    byte_cursor cursor = ply->position.bytes;
    for (size_t p = 0; p < element->properties.count; p++) {
        ply_property *property = &element->properties.data[p];
        const double count = property->count_type ? cursor_number(&cursor, property->count_type) : 1;
        const record_result result = claim_values(ply, property, count, cursor_left(&cursor));
        if (result != RECORD_READ)
            return result;
        for (size_t i = property->first; i < ply->values.count; i++)
            ply->values.data[i] = cursor_number(&cursor, property->type);
    }
    ply->position.bytes = cursor;
    file_release_before(ply->file, cursor.at);
    return cursor.overrun ? RECORD_CUT_OFF : RECORD_READ;
}

static record_result why_no_number(span rest) {
    return span_is_empty(rest) ? RECORD_TOO_SHORT : RECORD_BAD_NUMBER;
}

/* A record is a line. Leaves `line` at what is wrong. */
static record_result read_text_record(ply_stream *ply, ply_element *element, span *line) {
    while (span_is_empty(*line)) {
        if (!scanner_next_line(&ply->position.text, line))
            return RECORD_CUT_OFF;
        span_skip_space(line);
    }
    file_release_before(ply->file, line->at);
    for (size_t p = 0; p < element->properties.count; p++) {
        ply_property *property = &element->properties.data[p];
        double count = 1;
        if (property->count_type && !next_double(line, &count))
            return why_no_number(*line);
        const record_result result = claim_values(ply, property, count, span_length(*line));
        if (result != RECORD_READ)
            return result;
        for (size_t i = property->first; i < ply->values.count; i++)
            if (!next_double(line, &ply->values.data[i]))
                return why_no_number(*line);
    }
    span_skip_space(line);
    return span_is_empty(*line) ? RECORD_READ : RECORD_TOO_LONG;
}

bool ply_read_record(ply_stream *ply, ply_element *element, uint64_t index, rs_error *error) {
    static const char *const causes[] = {
        [RECORD_CUT_OFF] = "the file is cut off",
        [RECORD_BAD_LIST] = "a list's length is negative or not whole",
        [RECORD_BAD_NUMBER] = "not a number: ",
        [RECORD_TOO_SHORT] = "fewer values than the header lists; is the file cut off?",
        [RECORD_TOO_LONG] = "more values than the header lists: ",
        [RECORD_NO_MEMORY] = "out of memory",
    };
    span line = {0};
    ply->values.count = 0;
    const record_result result = ply->is_text          ? read_text_record(ply, element, &line)
                                 : element->list_count ? read_binary_record(ply, element)
                                                       : read_fixed_record(ply, element);
    if (result == RECORD_READ)
        return true;
    const span culprit =
        result == RECORD_BAD_NUMBER || result == RECORD_TOO_LONG ? span_next_word(&line) : span_of("");
    error_set(error, result == RECORD_NO_MEMORY ? RS_ERROR_MEMORY : RS_ERROR_INPUT,
              "%.*s %" PRIu64 " of %" PRIu64 ": %s%.*s", SPAN_FORMAT(element->name), index + 1,
              element->count, causes[result], SPAN_FORMAT(culprit));
    return error_locate(error, ply->file->path, ply_line(ply));
}
