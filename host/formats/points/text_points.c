/* Points as rows of text: XYZ, PTS and CSV. The start of the table sets the separator, the columns and the
 * decimal mark, and a later row that does not fit them is an error, never a guess. */
#include "host/base/number.h"
#include "host/formats/points/table.h"

#include <inttypes.h>

static bool read_given_names(const char *text, point_columns *columns, rs_error *error) {
    table_row names;
    row_split(span_of(text), ',', &names);
    *columns = columns_none();
    for (size_t i = 0; i < names.count; i++)
        if (!span_is(names.cells[i], "-") && !columns_assign(columns, names.cells[i], i))
            return FAIL_INPUT(error,
                              "--columns: '%.*s' is not one of x, y, z, r, g, b, nx, ny, nz, i, class and -",
                              SPAN_FORMAT(names.cells[i]));
    return columns_have_three(columns, FIELD_X) ||
           FAIL_INPUT(error, "--columns: x, y and z must be among them");
}

static bool take_row(point_reader *reader, table_row *cells, rs_error *error) {
    if (!points_fill(reader, LONGEST_ROW + 2, error))
        return false;
    line_scanner lines = {{(const char *)reader->bytes.at, (const char *)reader->bytes.end},
                          reader->text.line};
    reader->ended = !row_take(&lines, reader->text.separator, cells);
    reader->bytes.at = (const uint8_t *)lines.rest.at;
    reader->text.line = lines.line;
    return reader->ended || span_length(cells->text) <= LONGEST_ROW ||
           FAIL_HERE(reader, error, "the line is too long to be a point");
}

static bool check_count(const point_reader *reader, rs_error *error) {
    return !reader->text.promised ||
           FAIL_HERE(reader, error,
                     "%" PRIu64
                     " of the points that the count before them promised are missing; is the file cut off?",
                     reader->text.promised);
}

/* A row may go on beyond the header's names, unless that could be due to a separator within a coordinate. */
static bool check_length(const point_reader *reader, const table_row *cells, rs_error *error) {
    const text_state *text = &reader->text;
    if (text->column_count && cells->count != text->column_count)
        return FAIL_HERE(reader, error, "the line has %zu columns, where the first point has %zu",
                         cells->count, text->column_count);
    if (!text->name_count || cells->count <= text->name_count)
        return true;
    for (size_t field = FIELD_X; field <= FIELD_Z; field++) {
        const size_t column = reader->columns.of[field];
        if (column + 1 >= cells->count)
            continue;
        const span cell = cells->cells[column], next = cells->cells[column + 1];
        const bool is_whole = parse_integer(next, &(int64_t){0});
        const bool is_grouped = cells_may_be_groups(cell, next);
        if (text->separator == ','   ? is_grouped || (is_whole && parse_integer(cell, &(int64_t){0}))
            : text->separator == ' ' ? is_grouped && !(is_whole && field == FIELD_Z)
                                     : false)
            return FAIL_HERE(
                reader, error,
                "the line has %zu columns and the header %zu, so '%.*s%c%.*s' may be one number; "
                "save numbers with a decimal point and no thousands separators, or name every column",
                cells->count, text->name_count, SPAN_FORMAT(cell), text->separator, SPAN_FORMAT(next));
    }
    return true;
}

static bool parse_cell(const point_reader *reader, const table_row *cells, size_t column, double *value,
                       rs_error *error) {
    if (column >= cells->count)
        return FAIL_HERE(reader, error, "the line has no column %zu", column + 1);
    const span cell = cells->cells[column];
    const char mark = reader->text.decimal_mark;
    if (mark != ',' && parse_double(cell, value))
        return true;
    if (!mark && cell_is_ambiguous(cell))
        return FAIL_HERE(reader, error,
                         "the comma in '%.*s' may be a decimal mark or a thousands separator; save numbers "
                         "with a decimal point and no thousands separators",
                         SPAN_FORMAT(cell));
    return cell_number(cell, mark, value) ||
           FAIL_HERE(reader, error, "column %zu is not a number: '%.*s'", column + 1, SPAN_FORMAT(cell));
}

static bool parse_point(point_reader *reader, const table_row *cells, scan_point *out, rs_error *error) {
    double values[FIELD_COUNT] = {0};
    if (!check_length(reader, cells, error))
        return false;
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        const size_t column = reader->columns.of[field];
        const bool is_blank = column >= cells->count || span_is_empty(cells->cells[column]);
        if (column != NO_COLUMN && !(is_blank && field >= FIELD_INTENSITY) &&
            !parse_cell(reader, cells, column, &values[field], error))
            return false;
    }
    reader->text.promised -= reader->text.promised > 0;
    *out = point_from_fields(values);
    return true;
}

/* Files that have been joined repeat their header. */
static bool repeats_header(const point_reader *reader, const table_row *cells) {
    for (const char *separator = ROW_SEPARATORS; *separator; separator++) {
        table_row names;
        table_split_header(cells->text, *separator, &names);
        const point_columns named = table_named_columns(&names);
        if (columns_have_three(&named, FIELD_X) &&
            memcmp(named.of, reader->text.named.of, sizeof named.of) == 0)
            return true;
    }
    return false;
}

/* A spreadsheet's last row may hold the sums of its columns. */
static bool is_summary(const table_row *cells) {
    static const char *const labels[] = {"total", "totals",  "grand total", "subtotal",
                                         "sum",   "average", "mean"};
    if (span_is_empty(cells->cells[0]) || *cells->cells[0].at <= '9')
        return false;
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (span_is(span_before(cells->cells[0], ':'), labels[i]))
            return true;
    return false;
}

static bool next_point(point_reader *reader, scan_point *out, rs_error *error) {
    text_state *text = &reader->text;
    for (table_row cells;;) {
        if (!take_row(reader, &cells, error))
            return false;
        if (reader->ended)
            return check_count(reader, error);
        if (!cells.count || is_summary(&cells))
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
        if (!repeats_header(reader, &cells))
            return false;
    }
}

/* The mark that the first rows show, or 0. If they show none, semicolons tell of decimal commas; but a number
 * such as 1.234 then keeps its decimal point, unless some other has a comma. */
static char find_decimal_mark(const point_reader *reader, line_scanner lines) {
    bool needs_point = false, needs_comma = false, shows_comma = false;
    table_row cells;
    for (size_t i = 0; i < SAMPLE_ROWS && row_take(&lines, reader->text.separator, &cells); i++) {
        for (size_t field = 0; field < FIELD_COUNT; field++) {
            if (reader->columns.of[field] >= cells.count)
                continue;
            const span cell = cells.cells[reader->columns.of[field]];
            const char mark = cell_decimal_mark(cell);
            needs_point |= mark == '.';
            needs_comma |= mark == ',';
            shows_comma |= span_before(cell, ',').end < cell.end;
        }
    }
    if (needs_point || needs_comma)
        return needs_point && needs_comma ? 0 : needs_point ? '.' : ',';
    return shows_comma && reader->text.separator == ';' ? ',' : 0;
}

bool text_points_start(point_reader *reader, const char *columns, rs_error *error) {
    text_state *text = &reader->text;
    table_sample sample;
    const bool ok = table_read_start(reader, &sample, error) &&
                    (columns ? read_given_names(columns, &reader->columns, error)
                             : table_choose_columns(reader, &sample, error));
    free((void *)sample.values);
    if (!ok)
        return false;
    text->named = sample.header.count ? table_named_columns(&sample.header) : reader->columns;
    text->column_count = columns || sample.header.count ? 0 : sample.column_count;
    text->decimal_mark = find_decimal_mark(reader, sample.first_row);
    text->line = sample.first_row.line;
    reader->bytes.at = (const uint8_t *)sample.first_row.rest.at;
    reader->format.name = "text";
    reader->format.has_color = columns_have_three(&reader->columns, FIELD_RED);
    reader->format.color_may_be_fraction = reader->format.z_up = true;
    reader->next = next_point;
    return true;
}
