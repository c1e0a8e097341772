/* Guesses from their numbers what the columns of a table hold besides the coordinates. */
#include "host/base/path.h"
#include "host/formats/points/table.h"

typedef struct table {
    const double (*rows)[MAX_TEXT_COLUMNS];
    size_t row_count, column_count;
    bool taken[MAX_TEXT_COLUMNS];
} table;

static bool are_free(const table *numbers, size_t first) {
    return first + 3 <= numbers->column_count && !numbers->taken[first] && !numbers->taken[first + 1] &&
           !numbers->taken[first + 2];
}

static void take_three(table *numbers, size_t first, point_columns *columns, point_field field) {
    for (size_t i = 0; i < 3; i++) {
        columns->of[field + i] = first + i;
        numbers->taken[first + i] = true;
    }
}

static bool are_normals(const table *numbers, size_t first) {
    size_t units = 0;
    for (size_t row = 0; row < numbers->row_count; row++) {
        const double length = vector_length(vector_of(numbers->rows[row] + first));
        if (length > 0 && fabs(length - 1) > 0.02)
            return false;
        units += length > 0;
    }
    return units > 0;
}

/* How unlike the three columns are, for the channels of real colours rise and fall together. Infinite unless
 * they are all fractions, or all whole and of at most 16 bits. */
static double color_discord(const table *numbers, size_t first) {
    bool whole = true, fractions = true;
    double discord = 0;
    for (size_t row = 0; row < numbers->row_count; row++) {
        const double *color = numbers->rows[row] + first;
        for (size_t i = 0; i < 3; i++) {
            whole = whole && color[i] >= 0 && color[i] <= UINT16_MAX && color[i] == floor(color[i]);
            fractions = fractions && color[i] >= 0 && color[i] <= 1;
            discord += fabs(color[i] - color[(i + 1) % 3]);
        }
    }
    return whole || fractions ? discord : INFINITY;
}

static bool is_constant(const table *numbers, size_t column) {
    for (size_t row = 1; row < numbers->row_count; row++)
        if (numbers->rows[row][column] != numbers->rows[0][column])
            return false;
    return true;
}

/* Seven columns are common in two orders: intensity and then colour, as in PTS, or colour and then more. */
static size_t find_color(const table *numbers, const char *path, const warnings *sink) {
    size_t first = 3;
    while (first < numbers->column_count &&
           !(are_free(numbers, first) && isfinite(color_discord(numbers, first))))
        first++;
    if (first >= numbers->column_count)
        return NO_COLUMN;
    if (!are_free(numbers, first + 1) || !isfinite(color_discord(numbers, first + 1)))
        return first;
    if (path_has_extension(path, "pts"))
        return first + 1;
    if (is_constant(numbers, first) != is_constant(numbers, first + 3))
        return first + is_constant(numbers, first);
    first += color_discord(numbers, first + 1) < color_discord(numbers, first);
    warn_input(
        sink,
        "%s: columns %zu to %zu are taken as the colour, but others could be; name them in a first line, "
        "or with 'render voxelize --columns'",
        path, first + 1, first + 3);
    return first;
}

point_columns columns_guess(const table_sample *sample, size_t x_column, const char *path,
                            const warnings *sink) {
    const size_t row_count = sample->row_count, column_count = sample->column_count;
    const double(*rows)[MAX_TEXT_COLUMNS] = (const double(*)[MAX_TEXT_COLUMNS])sample->values;
    table numbers = {.rows = rows, .row_count = row_count, .column_count = column_count};
    for (size_t label = 0; label < x_column; label++)
        numbers.taken[label] = true;
    point_columns columns = columns_none();
    take_three(&numbers, x_column, &columns, FIELD_X);
    for (size_t first = column_count; first-- > 3 && columns.of[FIELD_NORMAL_X] == NO_COLUMN;)
        if (are_free(&numbers, first) && are_normals(&numbers, first))
            take_three(&numbers, first, &columns, FIELD_NORMAL_X);
    const size_t color = find_color(&numbers, path, sink);
    if (color != NO_COLUMN)
        take_three(&numbers, color, &columns, FIELD_RED);
    size_t spare = 3;
    while (spare < column_count && numbers.taken[spare])
        spare++;
    bool is_numeric = spare < column_count;
    for (size_t row = 0; is_numeric && row < row_count; row++)
        is_numeric = !isnan(rows[row][spare]);
    if (is_numeric)
        columns.of[FIELD_INTENSITY] = spare;
    return columns;
}
