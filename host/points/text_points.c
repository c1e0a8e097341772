/* Points as lines of text: XYZ, PTS and CSV. The first line of numbers sets the separator and the count of
 * columns, and a later line that differs is an error, never a guess. */
#include "host/base/number.h"
#include "host/base/path.h"
#include "host/import/importer.h"
#include "host/points/point_reader.h"

#include <inttypes.h>

enum {
    LONGEST_LINE = 1 << 16,
    MOST_TITLE_LINES = 100,
    ROWS_TO_GUESS_FROM = 500
};

typedef struct row {
    span cells[MAX_TEXT_COLUMNS];
    size_t count; /* Up to the last cell that is not empty. */
} row;

#define FAIL_HERE(reader, error, ...) FAIL_IN_FILE(error, (reader)->path, (reader)->text.line, __VA_ARGS__)

/* Quotes protect separators, and are taken off. */
static void split(span line, char separator, row *out) {
    out->count = 0;
    for (size_t i = 0; i < MAX_TEXT_COLUMNS; i++) {
        while (!span_is_empty(line) && is_space(*line.at) && (*line.at != separator || separator == ' '))
            line.at++;
        if (span_is_empty(line))
            return;
        const bool quoted = *line.at == '"';
        span cell = {line.at + quoted, line.at + quoted};
        line.at = cell.end = quoted ? span_before((span){cell.at, line.end}, '"').end : cell.at;
        while (!span_is_empty(line) && *line.at != separator && !(separator == ' ' && is_space(*line.at)))
            line.at++;
        cell.end = quoted ? cell.end : line.at;
        line.at += !span_is_empty(line);
        out->cells[i] = span_trim(cell);
        out->count = span_is_empty(out->cells[i]) ? out->count : i + 1;
    }
}

/* Where commas do not separate columns, they are decimal marks. */
static bool parse_cell(span cell, char separator, double *value) {
    if (parse_double(cell, value))
        return true;
    char copy[64];
    const size_t length = span_length(cell), comma = span_length(span_before(cell, ','));
    if (separator == ',' || comma == length || length > sizeof copy)
        return false;
    memcpy(copy, cell.at, length);
    copy[comma] = '.';
    return parse_double((span){copy, copy + length}, value);
}

/* Not a row that starts with a spreadsheet's error, such as #N/A or #REF!. */
static bool is_comment(span line) {
    span_skip_space(&line);
    if (span_is_empty(line) || !*line.at || !strchr("#/%\x1a", *line.at))
        return false;
    span word = {line.at, line.at + 1};
    while (word.end < line.end &&
           ((*word.end >= '/' && *word.end <= '0') || (*word.end >= 'A' && *word.end <= 'Z')))
        word.end++;
    return *line.at != '#' ||
           !(span_is(word, "#N/A") ||
             (word.end < line.end && (*word.end == '!' || *word.end == '?') && span_length(word) > 3));
}

static size_t count_numbers(const row *cells, char separator) {
    size_t numbers = 0;
    for (size_t i = 0; i < cells->count; i++)
        numbers += parse_cell(cells->cells[i], separator, &(double){0});
    return numbers;
}

/* The separator under which the line has three numbers or more, or 0. */
static char find_separator(span line) {
    for (const char *separator = ";\t| ,"; *separator && !is_comment(line); separator++) {
        row cells;
        split(line, *separator, &cells);
        bool ends_in_comma = false;
        for (size_t i = 0; i < cells.count; i++)
            ends_in_comma =
                ends_in_comma || (!span_is_empty(cells.cells[i]) && cells.cells[i].end[-1] == ',');
        if (count_numbers(&cells, *separator) >= 3 && !(*separator == ' ' && ends_in_comma))
            return *separator;
    }
    return 0;
}

static bool read_names(span line, point_columns *columns) {
    span_skip_space(&line);
    while (is_comment(line)) {
        line.at++;
        span_skip_space(&line);
    }
    for (const char *separator = ";\t|, "; *separator; separator++) {
        row names;
        split(line, *separator, &names);
        point_columns named = columns_none();
        for (size_t i = 0; i < names.count; i++)
            columns_assign(&named, names.cells[i], i);
        if (columns_have_three(&named, FIELD_X)) {
            *columns = named;
            return true;
        }
    }
    return false;
}

static bool read_given_names(const char *text, point_columns *columns, rs_error *error) {
    row names;
    split(span_of(text), ',', &names);
    *columns = columns_none();
    for (size_t i = 0; i < names.count; i++)
        if (!span_is(names.cells[i], "-") && !columns_assign(columns, names.cells[i], i))
            return FAIL_INPUT(error,
                              "--columns: '%.*s' is not one of x, y, z, r, g, b, nx, ny, nz, i, class and -",
                              SPAN_FORMAT(names.cells[i]));
    return columns_have_three(columns, FIELD_X) ||
           FAIL_INPUT(error, "--columns: x, y and z must be among them");
}

static bool take_line(point_reader *reader, span *line, rs_error *error) {
    if (!points_fill(reader, LONGEST_LINE + 2, error))
        return false;
    line_scanner lines = {{(const char *)reader->bytes.at, (const char *)reader->bytes.end},
                          reader->text.line};
    reader->ended = !scanner_next_line(&lines, line);
    reader->bytes.at = (const uint8_t *)lines.rest.at;
    reader->text.line = lines.line;
    return reader->ended || span_length(*line) <= LONGEST_LINE ||
           FAIL_HERE(reader, error, "the line is too long to be a point");
}

static bool check_count(const point_reader *reader, rs_error *error) {
    return !reader->text.promised ||
           FAIL_HERE(reader, error,
                     "%" PRIu64
                     " of the points that the count before them promised are missing; is the file cut off?",
                     reader->text.promised);
}

static bool parse_point(point_reader *reader, const row *cells, scan_point *out, rs_error *error) {
    double values[FIELD_COUNT] = {0};
    if (cells->count != reader->text.column_count && !reader->text.has_names)
        return FAIL_HERE(reader, error, "the line has %zu columns, where the first point has %zu",
                         cells->count, reader->text.column_count);
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        const size_t column = reader->columns.of[field];
        const bool is_blank = column >= cells->count || span_is_empty(cells->cells[column]);
        if (column == NO_COLUMN || (is_blank && field >= FIELD_INTENSITY))
            continue;
        if (column >= cells->count)
            return FAIL_HERE(reader, error, "the line has no column %zu", column + 1);
        if (!parse_cell(cells->cells[column], reader->text.separator, &values[field]))
            return FAIL_HERE(reader, error, "column %zu is not a number: '%.*s'", column + 1,
                             SPAN_FORMAT(cells->cells[column]));
    }
    reader->text.promised -= reader->text.promised > 0;
    *out = point_from_fields(values);
    return true;
}

static bool next_point(point_reader *reader, scan_point *out, rs_error *error) {
    text_state *text = &reader->text;
    for (;;) {
        span line;
        if (!take_line(reader, &line, error))
            return false;
        if (reader->ended)
            return check_count(reader, error);
        row cells;
        split(line, text->separator, &cells);
        if (!cells.count || is_comment(line))
            continue;
        int64_t count;
        if (text->has_counts && cells.count == 1 && parse_integer(cells.cells[0], &count) && count >= 0) {
            if (!check_count(reader, error))
                return false;
            text->promised = (uint64_t)count;
            continue;
        }
        if (parse_point(reader, &cells, out, error))
            return true;
        /* Files that have been joined repeat their header. */
        point_columns again;
        if (!read_names(line, &again) || memcmp(&again, &reader->columns, sizeof again) != 0)
            return false;
    }
}

static bool guess_columns(point_reader *reader, line_scanner lines, rs_error *error) {
    double(*rows)[MAX_TEXT_COLUMNS] = allocate_array(ROWS_TO_GUESS_FROM, sizeof *rows);
    if (!rows)
        return FAIL_MEMORY(error, reader->path);
    size_t count = 0;
    for (span line; count < ROWS_TO_GUESS_FROM && scanner_next_line(&lines, &line);) {
        row cells;
        split(line, reader->text.separator, &cells);
        if (cells.count != reader->text.column_count || is_comment(line))
            continue;
        for (size_t i = 0; i < cells.count; i++)
            if (!parse_cell(cells.cells[i], reader->text.separator, &rows[count][i]))
                rows[count][i] = NAN;
        count++;
    }
    reader->columns = columns_guess((const double(*)[MAX_TEXT_COLUMNS])rows, count, reader->text.column_count,
                                    reader->path, reader->sink);
    free(rows);
    return true;
}

/* A point with one bad number is no title: it is to be read, and so reported. */
static void step_back_to_faulty_point(const text_state *text, line_scanner start, line_scanner *lines) {
    line_scanner ahead = start;
    for (span line; start.line < lines->line && scanner_next_line(&ahead, &line); start = ahead) {
        row cells;
        split(line, text->separator, &cells);
        if (!is_comment(line) && cells.count == text->column_count &&
            count_numbers(&cells, text->separator) + 1 == cells.count)
            *lines = start;
    }
}

/* Leaves `lines` before the first point. */
static bool read_title(point_reader *reader, line_scanner *lines, rs_error *error) {
    text_state *text = &reader->text;
    const line_scanner start = *lines;
    line_scanner ahead = start;
    size_t titles = 0;
    for (span line; titles < MOST_TITLE_LINES && scanner_next_line(&ahead, &line); *lines = ahead) {
        text->separator = find_separator(line);
        if (text->separator) {
            row cells;
            split(line, text->separator, &cells);
            text->column_count = cells.count;
            step_back_to_faulty_point(text, start, lines);
            return true;
        }
        int64_t count;
        if (path_has_extension(reader->path, "pts") || !reader->file) {
            if (parse_integer(span_trim(line), &count) && count >= 0) {
                text->has_counts = true;
                text->promised = (uint64_t)count;
            }
        }
        text->has_names = read_names(line, &reader->columns) || text->has_names;
        titles += !is_comment(line);
    }
    return FAIL_INPUT(error, "%s: has no points: no line near its start holds three numbers", reader->path);
}

bool text_points_start(point_reader *reader, const char *columns, rs_error *error) {
    line_scanner lines = scanner_over(reader->bytes.at, cursor_left(&reader->bytes));
    if (!read_title(reader, &lines, error))
        return false;
    reader->bytes.at = (const uint8_t *)lines.rest.at;
    reader->text.line = lines.line;
    reader->text.has_names = reader->text.has_names || columns;
    if (columns ? !read_given_names(columns, &reader->columns, error)
                : !reader->text.has_names && !guess_columns(reader, lines, error))
        return false;
    reader->format.name = "text";
    reader->format.has_color = columns_have_three(&reader->columns, FIELD_RED);
    reader->format.color_may_be_fraction = reader->format.z_up = true;
    reader->next = next_point;
    return true;
}
