/* Decides which columns of a table hold the coordinates. A wrong choice would pass unnoticed, so where
 * neither the header nor the numbers settle it, the table is refused. */
#include "host/formats/points/table.h"

#define ADVICE "name the columns in a first line, such as '%s', or with 'render voxelize --columns'"

enum {
    ROWS_TO_TELL = 8 /* Fewer may rise evenly by chance. */
};

static size_t count_rows(const table_sample *sample, size_t column, bool (*holds)(double value)) {
    size_t count = 0;
    for (size_t i = 0; column < MAX_TEXT_COLUMNS && i < sample->row_count; i++)
        count += holds(sample->values[i][column]);
    return count;
}

static bool is_number(double value) {
    return !isnan(value);
}

static bool is_fraction(double value) {
    return value > floor(value);
}

static bool is_whole(double value) {
    return value == floor(value);
}

/* Of a number of three digits beside a whole one: it has decimals, or a leading zero. */
static bool looks_like_a_group(double value) {
    return is_fraction(value) || value < 100;
}

static bool is_numeric(const table_sample *sample, size_t column) {
    return 2 * count_rows(sample, column, is_number) > sample->row_count;
}

/* How many of the steps from one row to the next are of that size. */
static size_t count_steps(const table_sample *sample, size_t column, double step) {
    size_t count = 0;
    for (size_t i = 1; i < sample->row_count; i++)
        count += sample->values[i][column] - sample->values[i - 1][column] == step;
    return count;
}

static bool never_repeats(const table_sample *sample, size_t column) {
    for (size_t i = 0; i < sample->row_count; i++)
        for (size_t j = 0; j < i; j++)
            if (sample->values[i][column] == sample->values[j][column])
                return false;
    return true;
}

/* Whether its values mostly rise by one, or by the step between the first two: numbering may have gaps. */
static bool counts_rows(const table_sample *sample, size_t column) {
    if (sample->row_count < 2 || !is_whole(sample->values[0][column]))
        return false;
    const double step = fmax(sample->values[1][column] - sample->values[0][column], 1);
    return 2 * count_steps(sample, column, 1) >= sample->row_count ||
           (sample->row_count >= ROWS_TO_TELL && 2 * count_steps(sample, column, step) >= sample->row_count);
}

/* Whether a column that has three more after it holds the points' names or numbers. A whole x may also count
 * up, along a row of a raster, but then y is whole and stays the same. */
static bool holds_labels(const table_sample *sample, size_t column) {
    const size_t rows = sample->row_count;
    if (!is_numeric(sample, column) || (column == 0 && sample->starts_quoted))
        return true;
    if (!is_numeric(sample, column + 3) || count_rows(sample, column, is_whole) < rows ||
        !never_repeats(sample, column))
        return false;
    const bool has_fractions = count_rows(sample, column + 1, is_fraction) > 0;
    if (has_fractions && count_rows(sample, column + 2, is_fraction))
        return rows > 1 || count_rows(sample, column + 3, is_fraction);
    const bool is_raster = !has_fractions && count_steps(sample, column + 1, 0) + 1 == rows;
    return counts_rows(sample, column) && !is_raster &&
           (rows >= ROWS_TO_TELL || count_rows(sample, column + 3, is_fraction));
}

static size_t count_label_columns(const table_sample *sample) {
    size_t count = 0;
    while (count + 3 < sample->column_count && holds_labels(sample, count))
        count++;
    return count;
}

/* Gives each name the place of its column. R writes no name above its row names; and between spaces, a
 * name such as "Point ID" or a title such as "Fields:" takes more cells than it has columns. */
static void align_header(const point_reader *reader, const table_sample *sample, table_row *header) {
    const point_columns named = table_named_columns(header);
    const size_t labels = count_label_columns(sample);
    size_t first = NO_COLUMN;
    for (size_t field = FIELD_X; field <= FIELD_Z; field++)
        first = MIN(named.of[field], first);
    if (header->count + 1 == sample->column_count && labels > 0 &&
        (!name_is_of_labels(header->cells[0]) || labels > first || sample->starts_quoted)) {
        memmove(header->cells + 1, header->cells, header->count++ * sizeof(span));
        header->cells[0].end = header->cells[0].at;
    } else if (reader->text.separator == ' ' && header->count > sample->column_count && first != NO_COLUMN &&
               first > labels) {
        const size_t surplus = header->count - sample->column_count;
        const size_t dropped = MIN(first - labels, surplus);
        header->count -= dropped;
        memmove(header->cells, header->cells + dropped, header->count * sizeof(span));
    }
}

/* The character by which three names in a row differ, if it is all that does and it rises: 'x' for scanX,
 * scanY and scanZ, or '1' for V1, V2 and V3. Otherwise 0. */
static char series_start(const table_row *header, size_t first) {
    if (first + 3 > header->count)
        return 0;
    plain_name expected = name_made_plain(header->cells[first]);
    const plain_name second = name_made_plain(header->cells[first + 1]);
    const plain_name third = name_made_plain(header->cells[first + 2]);
    size_t at = 0;
    while (expected.text[at] && expected.text[at] == second.text[at])
        at++;
    const char start = expected.text[at];
    if (start != 'x' && start != '0' && start != '1')
        return 0;
    expected.text[at]++;
    const bool second_fits = strcmp(expected.text, second.text) == 0;
    expected.text[at]++;
    return second_fits && strcmp(expected.text, third.text) == 0 ? start : 0;
}

static bool is_unknown_name(span name) {
    point_columns any = columns_none();
    return !columns_assign(&any, name, 0) && !name_is_of_labels(name);
}

/* Takes the only three columns that are named alike but for x, y and z. */
static bool take_only_vector(const table_row *header, point_columns *columns) {
    size_t found = 0, first = 0;
    for (size_t i = 0; i < header->count; i++) {
        if (series_start(header, i) == 'x' && is_unknown_name(header->cells[i])) {
            found++;
            first = i;
        }
    }
    for (size_t axis = 0; found == 1 && axis < 3; axis++)
        columns->of[FIELD_X + axis] = first + axis;
    return found == 1;
}

/* Gives the coordinates that lack a name to the unknown columns of numbers, if there are just as many. After
 * point numbers, northing comes first as often as easting, so there one of them must be named. */
static bool take_remaining(const table_sample *sample, const table_row *header, point_columns *columns) {
    const bool is_numbered = count_label_columns(sample) > 0 || name_is_of_labels(header->cells[0]);
    if (is_numbered && columns->of[FIELD_X] == NO_COLUMN && columns->of[FIELD_Y] == NO_COLUMN)
        return false;
    size_t field = FIELD_X;
    for (size_t i = count_label_columns(sample); i < header->count; i++) {
        if (!is_unknown_name(header->cells[i]) || !is_numeric(sample, i))
            continue;
        while (field <= FIELD_Z && columns->of[field] != NO_COLUMN)
            field++;
        if (field > FIELD_Z)
            return false;
        columns->of[field] = i;
    }
    return columns_have_three(columns, FIELD_X);
}

/* Forgets named columns that cannot be what they seem: classes in words, a lone b, an i that counts rows. */
static void drop_false_friends(const table_sample *sample, const table_row *header, point_columns *columns) {
    for (point_field first = FIELD_RED; first <= FIELD_NORMAL_X; first += 3)
        if (!columns_have_three(columns, first))
            columns->of[first] = columns->of[first + 1] = columns->of[first + 2] = NO_COLUMN;
    for (size_t field = FIELD_INTENSITY; field <= FIELD_CLASS; field++)
        if (columns->of[field] != NO_COLUMN && !count_rows(sample, columns->of[field], is_number))
            columns->of[field] = NO_COLUMN;
    if (columns->of[FIELD_INTENSITY] == 0 && span_is(header->cells[0], "i") && counts_rows(sample, 0))
        columns->of[FIELD_INTENSITY] = NO_COLUMN;
}

static void warn_of_packed_color(const point_reader *reader, const table_row *header) {
    for (size_t i = 0; i < header->count && !columns_have_three(&reader->columns, FIELD_RED); i++) {
        const span name = header->cells[i];
        if (span_is(name, "rgb") || span_is(name, "rgba") || span_is(name, "color") ||
            span_is(name, "colour"))
            warn_input(reader->sink,
                       "%s: the column '%.*s' is left out; colours need three columns, r, g and b",
                       reader->path, SPAN_FORMAT(name));
    }
}

/* `first` is the first column that is not known to hold labels. */
static bool choose_by_numbers(point_reader *reader, const table_sample *sample, size_t first,
                              rs_error *error) {
    const size_t line = sample->first_row.line + 1;
    if (first == 0 && sample->starts_grouped && sample->column_count > 3 &&
        count_rows(sample, 1, looks_like_a_group))
        return FAIL_IN_FILE(error, reader->path, line,
                            "columns 1 and 2 may be one number with a thousands separator; save the table "
                            "without those, or " ADVICE,
                            "x,y,z,intensity");
    if (first + 3 < sample->column_count && holds_labels(sample, first))
        return FAIL_IN_FILE(error, reader->path, line,
                            "column %zu holds point numbers or names, and nothing tells whether easting or "
                            "northing follows; " ADVICE,
                            first + 1, "id,x,y,z' or 'id,y,x,z");
    reader->columns = columns_guess(sample, first, reader->path, reader->sink);
    return true;
}

bool table_choose_columns(point_reader *reader, const table_sample *sample, rs_error *error) {
    table_row header = sample->header;
    if (!header.count)
        return choose_by_numbers(reader, sample, 0, error);
    align_header(reader, sample, &header);
    reader->text.name_count = header.count;
    point_columns *columns = &reader->columns;
    *columns = table_named_columns(&header);
    if (!columns_have_three(columns, FIELD_X) && !take_only_vector(&header, columns)) {
        /* Names that only number the columns, as R and pandas make them up, say nothing. */
        const size_t first = name_is_of_labels(header.cells[0]);
        const char start = series_start(&header, first);
        if (start == '0' || start == '1')
            return choose_by_numbers(reader, sample, first, error);
        if (!take_remaining(sample, &header, columns))
            return FAIL_INPUT(error,
                              "%s: the header '%.*s' does not tell which columns are x, y and z; " ADVICE,
                              reader->path, SPAN_FORMAT(header.text), "id,x,y,z");
    }
    drop_false_friends(sample, &header, columns);
    warn_of_packed_color(reader, &header);
    return true;
}
