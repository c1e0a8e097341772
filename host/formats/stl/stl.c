/* Reads binary and text STL. Equal corners become one vertex, so that the mesh can be smoothed. The stored
 * normals are not used: they are often wrong, and the winding says the same. */
#include "host/base/cursor.h"
#include "host/base/number.h"
#include "host/formats/common/mesh_builder.h"

enum {
    TITLE_BYTES = 80,
    HEADER_BYTES = 84,
    FACET_BYTES = 50
};

typedef struct stl_reader {
    importer *job;
    mesh_builder builder;
    ARRAY(uint32_t) corners; /* Indices of points; RS_NONE ends each facet. */
    ARRAY(uint32_t) colors;  /* Of each facet, if any has one. */
    triple waiting[64];      /* The next of `corners`; NaN ends a facet. */
    size_t waiting_count;
    line_scanner scanner;
    span line; /* What is left of it. */
} stl_reader;

#define FAIL_HERE(reader, ...) \
    FAIL_IN_FILE((reader)->job->error, (reader)->job->file->path, (reader)->scanner.line, __VA_ARGS__)

/* Looks up the corners that wait. In a large table each lookup misses the cache, so they are overlapped. */
static bool flush_corners(stl_reader *reader) {
    record_set *points = &reader->builder.points;
    if (!import_allocated(reader->job,
                          ARRAY_RESERVE(&reader->corners, reader->corners.count + reader->waiting_count)))
        return false;
    for (size_t i = 0; i < reader->waiting_count; i++) {
        uint32_t *index = &reader->corners.data[reader->corners.count++];
        *index = RS_NONE;
        if (!isnan(reader->waiting[i].v[0]) && !record_set_intern(points, &reader->waiting[i], index))
            return import_allocated(reader->job, false);
    }
    reader->waiting_count = 0;
    return true;
}

static bool add_waiting(stl_reader *reader, triple point) {
    reader->waiting[reader->waiting_count++] = point;
    return reader->waiting_count < COUNT_OF(reader->waiting) || flush_corners(reader);
}

static bool add_corner(stl_reader *reader, triple point) {
    if (!is_point(point))
        return FAIL_HERE(reader, BAD_POINT_MESSAGE);
    for (size_t axis = 0; axis < 3; axis++)
        point.v[axis] += 0.0; /* Turns -0 into 0, whose bytes differ. */
    record_set_prefetch(&reader->builder.points, &point);
    return add_waiting(reader, point);
}

static bool end_facet(stl_reader *reader) {
    return add_waiting(reader, (triple){{NAN}});
}

static bool read_binary_facet(stl_reader *reader, byte_cursor *cursor) {
    cursor_take(cursor, 3 * sizeof(float));
    for (size_t corner = 0; corner < 3; corner++) {
        triple point;
        for (size_t axis = 0; axis < 3; axis++)
            point.v[axis] = cursor_f32(cursor);
        if (!add_corner(reader, point))
            return false;
    }
    cursor_u16(cursor);
    return end_facet(reader);
}

/* Materialise puts the part's colour in the title; NULL for a file of anyone else's. */
static const uint8_t *find_usual_color(const uint8_t *title) {
    const uint8_t *mark = memmem(title, TITLE_BYTES - 3, "COLOR=", strlen("COLOR="));
    return mark ? mark + strlen("COLOR=") : NULL;
}

/* A facet's two spare bytes hold five bits a channel. Materialise has red lowest, and clears the top bit to
 * use them; VisCAM has blue lowest, and sets it. Programs that know neither write zeros, or all ones. */
static bool has_own_color(unsigned bits, const uint8_t *usual) {
    return usual ? bits < 0x8000 && bits != 0 : bits >= 0x8000 && bits != UINT16_MAX;
}

static bool read_colors(stl_reader *reader, byte_cursor facets, const uint8_t *usual) {
    const double plain = 231; /* The default material's 0.8. */
    reader->builder.by_corner[ATTRIBUTE_COLOR] = true;
    reader->builder.values[ATTRIBUTE_COLOR].record_size = 3;
    while (cursor_take(&facets, FACET_BYTES - 2)) {
        const unsigned bits = cursor_u16(&facets);
        double color[3];
        for (unsigned c = 0; c < 3; c++)
            color[c] = has_own_color(bits, usual) ? round((bits >> 5 * (usual ? c : 2 - c) & 31) * 255.0 / 31)
                       : usual                    ? usual[c]
                                                  : plain;
        uint32_t index;
        if (!builder_intern(&reader->builder, ATTRIBUTE_COLOR, color, &index) ||
            !import_allocated(reader->job, ARRAY_PUSH(&reader->colors, index)))
            return false;
        file_release_before(reader->job->file, facets.at);
    }
    return true;
}

static bool read_binary(stl_reader *reader) {
    importer *job = reader->job;
    byte_cursor cursor = cursor_over(job->file->data, job->file->size);
    const uint8_t *title = cursor_take(&cursor, TITLE_BYTES);
    const uint32_t count = cursor_u32(&cursor);
    if (cursor.overrun)
        return FAIL_HERE(reader, "the file is cut off within its header");
    if (count > cursor_left(&cursor) / FACET_BYTES)
        return FAIL_HERE(reader, "the file is cut off: it holds %zu of %u triangles",
                         cursor_left(&cursor) / FACET_BYTES, count);
    bool is_colored = false;
    const uint8_t *facets = cursor.at, *usual = find_usual_color(title);
    for (uint32_t i = 0; i < count; i++) {
        if (!read_binary_facet(reader, &cursor))
            return false;
        is_colored = is_colored || has_own_color((unsigned)(cursor.at[-1] << 8 | cursor.at[-2]), usual);
        file_release_before(job->file, cursor.at);
    }
    if ((is_colored || usual) &&
        !read_colors(reader, cursor_over(facets, (size_t)count * FACET_BYTES), usual))
        return false;
    if (cursor_left(&cursor) >= FACET_BYTES)
        import_warn_once(job, job->file->path, 0,
                         "%zu bytes follow the %u triangles that the header counts, and are left out",
                         cursor_left(&cursor), count);
    return true;
}

/* Empty at the end of the file. */
static span next_word(stl_reader *reader) {
    span word = span_next_word(&reader->line);
    while (span_is_empty(word) && scanner_next_line(&reader->scanner, &reader->line))
        word = span_next_word(&reader->line);
    return word;
}

static bool fail_expecting(stl_reader *reader, const char *expected, span found) {
    if (span_is_empty(found) || found.end == reader->scanner.rest.end)
        return FAIL_HERE(reader, "the file is cut off: expected %s", expected);
    return FAIL_HERE(reader, "expected %s, not '%.*s'", expected, SPAN_FORMAT(found));
}

static bool expect(stl_reader *reader, const char *keyword) {
    const span word = next_word(reader);
    return span_is(word, keyword) || fail_expecting(reader, keyword, word);
}

static bool read_text_facet(stl_reader *reader) {
    span word = next_word(reader);
    for (size_t skipped = 0; skipped < 4 && !span_is(word, "outer"); skipped++) /* "normal" and its numbers */
        word = next_word(reader);
    if (!span_is(word, "outer"))
        return fail_expecting(reader, "outer loop", word);
    if (!expect(reader, "loop"))
        return false;
    for (word = next_word(reader); span_is(word, "vertex"); word = next_word(reader)) {
        triple point;
        for (size_t axis = 0; axis < 3; axis++) {
            word = next_word(reader);
            if (!parse_double(word, &point.v[axis]))
                return fail_expecting(reader, "a number", word);
        }
        if (!add_corner(reader, point))
            return false;
    }
    if (!span_is(word, "endloop"))
        return fail_expecting(reader, "vertex or endloop", word);
    return expect(reader, "endfacet") && end_facet(reader);
}

static bool read_text(stl_reader *reader) {
    input_file *file = reader->job->file;
    if (!file_decode_text(file, reader->job->error))
        return false;
    reader->scanner = scanner_over(file->data, file->size);
    for (span word = next_word(reader); !span_is_empty(word); word = next_word(reader)) {
        if (!span_is(word, "solid"))
            return fail_expecting(reader, "solid", word);
        reader->line.at = reader->line.end; /* The solid's name. */
        for (word = next_word(reader); span_is(word, "facet"); word = next_word(reader)) {
            if (!read_text_facet(reader))
                return false;
            file_release_before(file, word.at);
        }
        if (!span_is(word, "endsolid"))
            return fail_expecting(reader, "facet or endsolid", word);
        reader->line.at = reader->line.end;
    }
    return true;
}

/* Many binary files start with "solid" too. Their length gives them away; if that is wrong, their control
 * bytes do, of which the count alone has one below 150 million triangles. */
static bool is_binary(const input_file *file) {
    byte_cursor cursor = cursor_over(file->data, file->size);
    cursor_take(&cursor, TITLE_BYTES);
    if (HEADER_BYTES + (uint64_t)cursor_u32(&cursor) * FACET_BYTES == file->size)
        return true;
    if (file_starts_with(file, "\xff\xfe") || file_starts_with(file, "\xfe\xff") ||
        (file->size >= 4 && memcmp(file->data, "s\0o\0", 4) == 0))
        return false;
    for (size_t i = 0; i < file->size && i < HEADER_BYTES + FACET_BYTES; i++)
        if (file->data[i] < '\t')
            return true;
    return false;
}

static bool add_facets(stl_reader *reader) {
    mesh_builder *builder = &reader->builder;
    for (size_t i = 0, facet = 0; i < reader->corners.count; i++) {
        const mesh_corner corner = {
            reader->corners.data[i],
            {[ATTRIBUTE_COLOR] = reader->colors.count ? reader->colors.data[facet] : 0}};
        if (corner.point != RS_NONE) {
            if (!import_allocated(reader->job, ARRAY_PUSH(&builder->polygon, corner)))
                return false;
            continue;
        }
        if (!builder_add_polygon(builder, 0, 0))
            return false;
        builder->polygon.count = 0;
        facet++;
    }
    return true;
}

format_reader import_stl;
bool import_stl(importer *job) {
    stl_reader reader = {.job = job, .builder = builder_start(job)};
    job->model->up = MODEL_UP_LIKELY_Z; /* Printers and CAD programs have it so. */
    const bool ok = (is_binary(job->file) ? read_binary(&reader) : read_text(&reader)) &&
                    flush_corners(&reader) && builder_place(&reader.builder) && add_facets(&reader) &&
                    builder_finish(&reader.builder);
    ARRAY_FREE(&reader.corners);
    ARRAY_FREE(&reader.colors);
    builder_free(&reader.builder);
    return ok;
}
