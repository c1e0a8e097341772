/* LAS 1.0 to 1.5 (ASPRS), with point formats 0 to 10. A pipe may carry several files, one after the other. */
#include "host/formats/points/point_reader.h"

#include <inttypes.h>

enum {
    SHORTEST_HEADER = 227,
    HEADER_OF_1_4 = 375,
    EXTENDED_RECORD_HEADER = 60,
    FIRST_WIDE_FORMAT = 6 /* From here on, the class has a byte to itself. */
};

static const struct {
    uint8_t bytes, color_at;
} record_layouts[] = {{20, 0}, {28, 0},  {26, 20}, {34, 28}, {57, 0}, {63, 28},
                      {30, 0}, {36, 30}, {38, 30}, {59, 0},  {67, 30}};

static byte_cursor field_at(byte_cursor start, size_t offset) {
    cursor_take(&start, offset);
    return start;
}

/* LAZ sets one of the two highest bits of the point format. */
bool las_is_compressed(byte_cursor header) {
    byte_cursor format = field_at(header, 104);
    return cursor_u8(&format) & 0xc0;
}

static uint64_t position_of(const point_reader *reader) {
    return reader->received - cursor_left(&reader->bytes);
}

/* Stops early at the input's end. */
static bool skip_to(point_reader *reader, uint64_t offset, rs_error *error) {
    while (position_of(reader) < offset) {
        if (!points_fill(reader, 1, error))
            return false;
        const uint64_t left = cursor_left(&reader->bytes), wanted = offset - position_of(reader);
        if (!left)
            break;
        cursor_take(&reader->bytes, MIN(wanted, left));
    }
    return true;
}

static bool check_header(const point_reader *reader, uint32_t major, uint32_t minor, rs_error *error) {
    const las_state *las = &reader->las;
    if (major != 1 || minor > 5)
        return FAIL_INPUT(error, "%s: has LAS version %u.%u; 1.0 to 1.5 can be read", reader->path, major,
                          minor);
    if (las->format >= COUNT_OF(record_layouts) || las->record_bytes < record_layouts[las->format].bytes)
        return FAIL_INPUT(error, "%s: LAS has no point format %u with records of %u bytes", reader->path,
                          las->format, las->record_bytes);
    for (size_t axis = 0; axis < 3; axis++)
        if (!isnormal(las->scale[axis]) || !isfinite(las->offset[axis]))
            return FAIL_INPUT(error, "%s: the header's scale or offset is zero or not finite", reader->path);
    return true;
}

static bool read_header(point_reader *reader, rs_error *error) {
    if (!points_fill(reader, HEADER_OF_1_4, error))
        return false;
    const byte_cursor header = reader->bytes;
    const uint64_t start = position_of(reader);
    if (!cursor_starts_with(&header, "LASF"))
        return FAIL_INPUT(error, "%s: not a LAS file: it does not start with 'LASF'", reader->path);
    if (cursor_left(&header) < SHORTEST_HEADER)
        return FAIL_INPUT(error, "%s: the file is cut off within its header", reader->path);
    las_state *las = &reader->las;
    *las = (las_state){0};
    byte_cursor fields = field_at(header, 94);
    const uint32_t header_bytes = cursor_u16(&fields), points_at = cursor_u32(&fields);
    cursor_take(&fields, 4);
    las->format = cursor_u8(&fields);
    las->record_bytes = cursor_u16(&fields);
    las->count = cursor_u32(&fields);
    fields = field_at(header, 131);
    double numbers[12];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = cursor_f64(&fields);
    memcpy(las->scale, numbers, sizeof las->scale);
    memcpy(las->offset, numbers + 3, sizeof las->offset);
    reader->format.claimed_bounds =
        (box){{numbers[7], numbers[9], numbers[11]}, {numbers[6], numbers[8], numbers[10]}};
    if (header.at[25] >= 4 && header_bytes >= HEADER_OF_1_4) {
        fields = field_at(header, 235);
        las->extended_records_at = start + cursor_u64(&fields);
        las->extended_records = cursor_u32(&fields);
        const uint64_t count = cursor_u64(&fields);
        las->count = count ? count : las->count;
    }
    /* A writer that cannot seek, or that was stopped, leaves the count at 0. */
    las->count = las->count || las->extended_records ? las->count : UINT64_MAX;
    if (!check_header(reader, header.at[24], header.at[25], error))
        return false;
    if (points_at < SHORTEST_HEADER || points_at < header_bytes)
        return FAIL_INPUT(error, "%s: the header says that the points start within it", reader->path);
    reader->format.has_color = reader->format.has_color || record_layouts[las->format].color_at;
    return skip_to(reader, start + points_at, error);
}

/* Passes over what follows the points, and starts the next file or ends. */
static bool finish_file(point_reader *reader, rs_error *error) {
    const las_state *las = &reader->las;
    if (las->extended_records && !skip_to(reader, las->extended_records_at, error))
        return false;
    for (uint32_t i = 0; i < las->extended_records && cursor_left(&reader->bytes) + !reader->drained; i++) {
        if (!points_fill(reader, EXTENDED_RECORD_HEADER, error))
            return false;
        byte_cursor length = field_at(reader->bytes, 20);
        const uint64_t bytes = cursor_u64(&length) % ((uint64_t)1 << 56);
        if (!skip_to(reader, position_of(reader) + EXTENDED_RECORD_HEADER + bytes, error))
            return false;
    }
    if (!points_fill(reader, 4, error))
        return false;
    if (cursor_starts_with(&reader->bytes, "LASF"))
        return read_header(reader, error);
    reader->ended = true;
    return skip_to(reader, UINT64_MAX, error);
}

static bool next_point(point_reader *reader, scan_point *out, rs_error *error) {
    las_state *las = &reader->las;
    for (;;) {
        if (!points_fill(reader, las->record_bytes, error))
            return false;
        const bool at_end = !cursor_left(&reader->bytes) || cursor_starts_with(&reader->bytes, "LASF");
        if (las->count == UINT64_MAX ? !at_end : las->read < las->count)
            break;
        if (!finish_file(reader, error))
            return false;
        if (reader->ended)
            return true;
    }
    const uint8_t *bytes = cursor_take(&reader->bytes, las->record_bytes);
    if (!bytes)
        return FAIL_INPUT(error, "%s: the file is cut off at point %" PRIu64, reader->path, las->read + 1);
    las->read++;
    const bool is_wide = las->format >= FIRST_WIDE_FORMAT;
    *out = (scan_point){.classification = is_wide ? bytes[16] : bytes[15] & 31,
                        .withheld = bytes[15] & (is_wide ? 4 : 128)};
    byte_cursor record = cursor_over(bytes, las->record_bytes);
    byte_cursor color = field_at(record, record_layouts[las->format].color_at);
    for (size_t axis = 0; axis < 3; axis++)
        out->position[axis] = (int32_t)cursor_u32(&record) * las->scale[axis] + las->offset[axis];
    out->intensity = cursor_u16(&record);
    for (size_t i = 0; i < 3 && color.at != bytes; i++)
        out->color[i] = cursor_u16(&color);
    return true;
}

bool las_start(point_reader *reader, rs_error *error) {
    reader->format.name = "LAS";
    reader->format.z_up = reader->format.has_asprs_classes = true;
    reader->next = next_point;
    return read_header(reader, error);
}
