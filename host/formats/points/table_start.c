/* Finds the first point of a table, its separator, and among the lines before it the header. */
#include "host/base/number.h"
#include "host/base/path.h"
#include "host/formats/points/table.h"

enum {
    MOST_TITLE_LINES = 100
};

/* The separator under which the next row has three numbers or more and the fewest other cells, or 0. */
static char find_separator(line_scanner lines) {
    char best = 0;
    size_t fewest_others = SIZE_MAX;
    for (const char *separator = ROW_SEPARATORS; *separator; separator++) {
        line_scanner ahead = lines;
        table_row cells;
        if (!row_take(&ahead, *separator, &cells))
            return 0;
        bool ends_in_comma = false;
        for (size_t i = 0; i < cells.count; i++)
            ends_in_comma |= !span_is_empty(cells.cells[i]) && cells.cells[i].end[-1] == ',';
        const size_t numbers = row_count_numbers(&cells);
        if (numbers < 3 || (*separator == ' ' && ends_in_comma))
            continue;
        /* Spaces and commas also occur within cells, so only they need comparing. */
        if (*separator != ' ' && *separator != ',')
            return *separator;
        if (cells.count - numbers < fewest_others) {
            best = *separator;
            fewest_others = cells.count - numbers;
        }
    }
    return best;
}

static bool take_filled_row(line_scanner *lines, char separator, table_row *cells) {
    while (row_take(lines, separator, cells))
        if (cells->count)
            return true;
    return false;
}

/* pandas numbers the columns that have no names, and leaves the cell above its index empty. */
static bool is_numbering(const table_row *cells, const table_row *next) {
    const size_t first = span_is_empty(cells->cells[0]);
    int64_t number;
    for (size_t i = first; i < cells->count; i++)
        if (!parse_integer(cells->cells[i], &number) || number != (int64_t)(i - first))
            return false;
    return first || (next->count == cells->count && !parse_integer(next->cells[0], &number));
}

/* Whether a row that has three numbers is a title, such as "Surveyed 12 03 2024", or a header. */
static bool only_looks_like_a_point(line_scanner lines, char separator) {
    table_row cells, next;
    if (!row_take(&lines, separator, &cells))
        return false;
    if (!take_filled_row(&lines, separator, &next))
        return false;
    if (separator == ',' && is_numbering(&cells, &next))
        return true;
    if (cell_number(cells.cells[0], 0, &(double){0}))
        return false;
    return row_count_numbers(&next) < 3 ||
           (next.count != cells.count && cell_number(next.cells[0], 0, &(double){0}));
}

/* The separator under which the line names x, y and z, or 0. */
static char find_header_separator(span line) {
    for (const char *separator = ROW_SEPARATORS; *separator; separator++) {
        table_row names;
        table_split_header(line, *separator, &names);
        const point_columns named = table_named_columns(&names);
        if (columns_have_three(&named, FIELD_X))
            return *separator;
    }
    return 0;
}

/* Stops before the row that follows a header, if there is one, so that reading it tells what is wrong. */
static bool pass_header(text_state *text, line_scanner *lines) {
    for (span line; lines->line < MOST_TITLE_LINES && scanner_next_line(lines, &line);) {
        text->separator = find_header_separator(line);
        line_scanner ahead = *lines;
        table_row cells;
        if (text->separator)
            return take_filled_row(&ahead, text->separator, &cells);
    }
    return false;
}

/* Leaves `lines` before the first row that is clearly a point. */
static bool pass_titles(point_reader *reader, line_scanner *lines, rs_error *error) {
    text_state *text = &reader->text;
    const line_scanner start = *lines;
    line_scanner ahead = start;
    size_t titles = 0;
    for (span line; titles < MOST_TITLE_LINES && scanner_next_line(&ahead, &line); *lines = ahead) {
        text->separator = find_separator(*lines);
        if (text->separator && !only_looks_like_a_point(*lines, text->separator))
            return true;
        int64_t count;
        if ((path_has_extension(reader->path, "pts") || !reader->file) &&
            parse_integer(span_trim(line), &count) && count >= 0) {
            text->has_counts = true;
            text->promised = (uint64_t)count;
        }
        titles += !line_is_comment(line);
    }
    *lines = start;
    return pass_header(text, lines) ||
           FAIL_INPUT(error, "%s: has no points: no line near its start holds three numbers", reader->path);
}

void table_split_header(span line, char separator, table_row *header) {
    span_skip_space(&line);
    for (; line_is_comment(line); span_skip_space(&line))
        line.at++;
    row_split(line, separator, header);
    if (separator != ' ')
        return;
    /* The unit in "X (m) Y (m)" is no column. */
    size_t kept = 0;
    for (size_t i = 0; i < header->count; i++)
        if (span_is_empty(header->cells[i]) || (*header->cells[i].at != '(' && *header->cells[i].at != '['))
            header->cells[kept++] = header->cells[i];
    header->count = kept;
}

point_columns table_named_columns(const table_row *header) {
    point_columns named = columns_none();
    for (size_t i = 0; i < header->count; i++)
        columns_assign(&named, header->cells[i], i);
    return named;
}

/* How surely a line is the header of rows like `first`; 0 if it is not. One that names all three coordinates
 * may have any form. Any other must fit the rows, and where it could be a sentence must show a known name. */
static size_t header_score(span line, const table_row *header, bool has_their_separator, char separator,
                           const table_row *first) {
    const point_columns named = table_named_columns(header);
    size_t axes = 0;
    for (size_t field = FIELD_X; field <= FIELD_Z; field++)
        axes += named.of[field] != NO_COLUMN;
    if (axes == 3)
        return 4 + has_their_separator;
    const bool fits = header->count == first->count ||
                      (header->count + 1 == first->count && header->starts_quoted) ||
                      (header->count > first->count && separator != ' ');
    const bool could_be_prose = separator == ' ' ? !header->starts_quoted : line_is_comment(line);
    const bool has_x_and_y =
        axes == 2 && named.of[FIELD_Z] == NO_COLUMN &&
        (named.of[FIELD_X] + 1 == named.of[FIELD_Y] || named.of[FIELD_Y] + 1 == named.of[FIELD_X]);
    if (!has_their_separator || !fits || header->count < 3 ||
        (could_be_prose && !has_x_and_y && !name_is_of_labels(header->cells[0])))
        return 0;
    return 1 + axes;
}

/* Whether a row among the titles is a point after all, which is to be read, and reported if it lacks a
 * number. */
static bool is_overlooked_point(const table_row *cells, const table_row *first, bool follows_header) {
    const size_t numbers = row_count_numbers(cells);
    return follows_header ? numbers >= 2 || (numbers == 1 && cells->count > 2)
                          : numbers == 2 && cells->count == 3 && first->count == 3;
}

static void find_header(char separator, line_scanner lines, const table_row *first, table_sample *sample) {
    size_t best = 0;
    for (span line; lines.line < sample->first_row.line;) {
        const line_scanner before = lines;
        table_row cells;
        if (!scanner_next_line(&lines, &line))
            return;
        row_split(line, separator, &cells);
        if (!line_is_comment(line) && is_overlooked_point(&cells, first, best > 3)) {
            sample->first_row = before;
            return;
        }
        for (const char *tried = ROW_SEPARATORS; *tried; tried++) {
            table_split_header(line, *tried, &cells);
            const size_t score = header_score(line, &cells, *tried == separator, separator, first);
            if (score > best || (score == best && score > 3)) {
                best = score;
                sample->header = cells;
            }
        }
    }
}

static void take_values(char separator, table_sample *sample) {
    table_row cells;
    sample->starts_grouped = separator == ',' || separator == ' ';
    for (line_scanner lines = sample->first_row;
         sample->row_count < SAMPLE_ROWS && take_filled_row(&lines, separator, &cells);) {
        if (row_count_numbers(&cells) < 3)
            continue;
        double *values = sample->values[sample->row_count++];
        for (size_t i = 0; i < MAX_TEXT_COLUMNS; i++)
            if (i >= cells.count || !cell_number(cells.cells[i], 0, &values[i]))
                values[i] = NAN;
        sample->starts_grouped &= cells_may_be_groups(cells.cells[0], cells.cells[1]);
    }
}

bool table_read_start(point_reader *reader, table_sample *sample, rs_error *error) {
    const line_scanner start = scanner_over(reader->bytes.at, cursor_left(&reader->bytes));
    *sample =
        (table_sample){.first_row = start, .values = allocate_array(SAMPLE_ROWS, sizeof *sample->values)};
    if (!sample->values)
        return FAIL_MEMORY(error, reader->path);
    if (!pass_titles(reader, &sample->first_row, error))
        return false;
    const char separator = reader->text.separator;
    line_scanner lines = sample->first_row;
    table_row first = {0};
    row_take(&lines, separator, &first);
    sample->column_count = first.count;
    sample->starts_quoted = first.starts_quoted && first.count > 1 && first.cells[1].at[-1] != '"';
    find_header(separator, start, &first, sample);
    take_values(separator, sample);
    return true;
}
