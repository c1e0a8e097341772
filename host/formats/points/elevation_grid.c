/* Elevation grids in text, as ESRI and GRASS write them: a header of keys, and then the heights row by row
 * from the north-west corner. Each cell that has data is a point at its centre. */
#include "host/formats/common/importer.h"
#include "host/formats/points/point_reader.h"

#include <inttypes.h>

enum {
    KEY_COLUMNS,
    KEY_ROWS,
    KEY_WEST,
    KEY_SOUTH,
    KEY_WEST_CENTRE,
    KEY_SOUTH_CENTRE,
    KEY_EAST,
    KEY_NORTH,
    KEY_SIZE,
    KEY_WIDTH,
    KEY_HEIGHT,
    KEY_NO_DATA,
    KEY_MULTIPLIER,
    KEY_TYPE,
    KEY_COUNT
};

static const char *const key_names[KEY_COUNT] = {"ncols cols",
                                                 "nrows rows",
                                                 "xllcorner west",
                                                 "yllcorner south",
                                                 "xllcenter",
                                                 "yllcenter",
                                                 "east",
                                                 "north",
                                                 "cellsize",
                                                 "dx",
                                                 "dy",
                                                 "nodata_value nodata null",
                                                 "multiplier",
                                                 "type"};

/* Takes the key off a line of the header; KEY_COUNT if it has none. */
static size_t take_key(span *line) {
    span name = span_before(span_next_word(line), ':');
    line->at = name.end + (name.end < line->end && *name.end == ':');
    for (size_t key = 0; key < KEY_COUNT; key++)
        if (span_place(name, key_names[key]))
            return key;
    return KEY_COUNT;
}

/* Leaves `lines` before the heights. A value that is absent or no number is NaN. */
static void read_keys(line_scanner *lines, double values[KEY_COUNT], bool given[KEY_COUNT]) {
    for (size_t key = 0; key < KEY_COUNT; key++) {
        values[key] = NAN;
        given[key] = false;
    }
    line_scanner ahead = *lines;
    for (span line; scanner_next_line(&ahead, &line); *lines = ahead) {
        if (span_is_empty(span_trim(line)) || line_is_comment(line))
            continue;
        const size_t key = take_key(&line);
        if (key == KEY_COUNT)
            return;
        given[key] = true;
        if (!cell_number(span_trim(line), 0, &values[key]))
            values[key] = NAN;
    }
}

bool is_elevation_grid(const point_reader *reader) {
    line_scanner lines = scanner_over(reader->bytes.at, cursor_left(&reader->bytes));
    double values[KEY_COUNT];
    bool given[KEY_COUNT];
    read_keys(&lines, values, given);
    return given[KEY_COLUMNS] || given[KEY_ROWS];
}

/* Rows may be of any length, and broken anywhere, so heights are taken a word at a time. */
static bool take_word(point_reader *reader, span *word, rs_error *error) {
    const size_t longest_word = 256;
    for (;; reader->bytes.at++) {
        if (!points_fill(reader, longest_word, error))
            return false;
        if (!cursor_left(&reader->bytes) || !is_space((char)*reader->bytes.at))
            break;
        reader->text.line += *reader->bytes.at == '\n';
    }
    span rest = {(const char *)reader->bytes.at, (const char *)reader->bytes.end};
    *word = span_next_word(&rest);
    reader->bytes.at = (const uint8_t *)rest.at;
    return true;
}

static bool next_point(point_reader *reader, scan_point *out, rs_error *error) {
    elevation_state *grid = &reader->elevation;
    for (span word; take_word(reader, &word, error);) {
        const uint64_t cell = grid->read++, count = grid->columns * grid->rows;
        if (cell == count) {
            reader->ended = true;
            return span_is_empty(word) || *word.at == '\x1a' ||
                   FAIL_HERE(reader, error,
                             "there are more than the %" PRIu64 " heights that the header counts", count);
        }
        if (span_is_empty(word))
            return FAIL_HERE(reader, error, "the file is cut off after %" PRIu64 " of %" PRIu64 " heights",
                             cell, count);
        double height = NAN;
        if (!span_is(word, "*") && !cell_number(word, 0, &height))
            return FAIL_HERE(reader, error, "'%.*s' is not a height", SPAN_FORMAT(word));
        /* The header and the cells often give the lowest float with different numbers of digits. */
        if (isnan(height) || fabs(height - grid->no_data) <= 1e-7 * fabs(grid->no_data))
            continue;
        const uint64_t rows_below = grid->rows - 1 - cell / grid->columns;
        *out = (scan_point){.position = {grid->first[0] + grid->step[0] * (double)(cell % grid->columns),
                                         grid->first[1] + grid->step[1] * (double)rows_below,
                                         height * grid->multiplier}};
        return true;
    }
    return false;
}

bool elevation_grid_start(point_reader *reader, rs_error *error) {
    line_scanner lines = scanner_over(reader->bytes.at, cursor_left(&reader->bytes));
    double values[KEY_COUNT];
    bool given[KEY_COUNT];
    read_keys(&lines, values, given);
    elevation_state *grid = &reader->elevation;
    for (size_t axis = 0; axis < 2; axis++) {
        const double count = values[KEY_COLUMNS + axis], edge = values[KEY_WEST + axis];
        const double step = given[KEY_WIDTH + axis] ? values[KEY_WIDTH + axis]
                            : given[KEY_SIZE]       ? values[KEY_SIZE]
                                                    : (values[KEY_EAST + axis] - edge) / count;
        grid->step[axis] = step;
        grid->first[axis] = given[KEY_WEST_CENTRE + axis] ? values[KEY_WEST_CENTRE + axis] : edge + step / 2;
        if (!(count >= 1 && count <= INT32_MAX && count == floor(count) && step > 0 && is_coordinate(step) &&
              is_coordinate(grid->first[axis])))
            return FAIL_INPUT(
                error,
                "%s: the header of an elevation grid needs ncols, nrows, xllcorner, yllcorner and "
                "cellsize, each with a fitting number",
                reader->path);
    }
    const double esri_no_data = -9999;
    grid->columns = (uint64_t)values[KEY_COLUMNS];
    grid->rows = (uint64_t)values[KEY_ROWS];
    grid->no_data = given[KEY_NO_DATA] ? values[KEY_NO_DATA] : esri_no_data;
    grid->multiplier = isfinite(values[KEY_MULTIPLIER]) ? values[KEY_MULTIPLIER] : 1;
    reader->bytes.at = (const uint8_t *)lines.rest.at;
    reader->text.line = lines.line + 1;
    reader->format.name = "elevation grid";
    reader->format.z_up = true;
    reader->next = next_point;
    return true;
}
