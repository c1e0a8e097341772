/* Tells what a point's columns hold: by their names, or failing that by their numbers. */
#include "host/base/path.h"
#include "host/points/point_reader.h"

static const char *const field_names[FIELD_COUNT] = {
    [FIELD_X] = "x easting east e lon long longitude",
    [FIELD_Y] = "y northing north n lat latitude",
    [FIELD_Z] = "z elevation elev height h altitude alt",
    [FIELD_RED] = "r red rf diffusered",
    [FIELD_GREEN] = "g green gf diffusegreen",
    [FIELD_BLUE] = "b blue bf diffuseblue",
    [FIELD_NORMAL_X] = "nx normalx",
    [FIELD_NORMAL_Y] = "ny normaly",
    [FIELD_NORMAL_Z] = "nz normalz",
    [FIELD_INTENSITY] = "i intensity scalarintensity reflectance",
    [FIELD_CLASS] = "c class classification scalarclassification",
};

point_columns columns_none(void) {
    point_columns columns;
    for (size_t field = 0; field < FIELD_COUNT; field++)
        columns.of[field] = NO_COLUMN;
    return columns;
}

/* Only letters and digits count, and not a unit in brackets, so that "//X" and "Easting (m)" are known. */
bool columns_assign(point_columns *columns, span name, size_t column) {
    char letters[32];
    span plain = {letters, letters};
    name = span_before(span_before(name, '('), '[');
    for (const char *c = name.at; c < name.end && span_length(plain) < sizeof letters; c++) {
        if (((*c | 32) >= 'a' && (*c | 32) <= 'z') || (*c >= '0' && *c <= '9')) {
            letters[span_length(plain)] = *c;
            plain.end++;
        }
    }
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        for (span rest = span_of(field_names[field]); !span_is_empty(rest);) {
            if (!spans_match(span_next_word(&rest), plain))
                continue;
            /* A plain x, y or z wins over, say, a height above the ground. */
            if (columns->of[field] == NO_COLUMN ||
                (field <= FIELD_Z && span_is(plain, (char[2]){"xyz"[field]})))
                columns->of[field] = column;
            return true;
        }
    }
    return false;
}

bool columns_have_three(const point_columns *columns, point_field first) {
    return columns->of[first] != NO_COLUMN && columns->of[first + 1] != NO_COLUMN &&
           columns->of[first + 2] != NO_COLUMN;
}

static float moderate(double value) {
    return fabs(value) <= 1e18 ? (float)value : 0;
}

scan_point point_from_fields(const double *values) {
    const double class = values[FIELD_CLASS];
    scan_point made = {.intensity = moderate(values[FIELD_INTENSITY]),
                       .classification = class >= 0 && class <= UINT8_MAX ? (uint8_t) class : 0};
    for (size_t i = 0; i < 3; i++) {
        made.position[i] = values[FIELD_X + i];
        made.color[i] = moderate(values[FIELD_RED + i]);
        made.normal[i] = moderate(values[FIELD_NORMAL_X + i]);
    }
    return made;
}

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

point_columns columns_guess(const double (*rows)[MAX_TEXT_COLUMNS], size_t row_count, size_t column_count,
                            const char *path, const warnings *sink) {
    table numbers = {.rows = rows, .row_count = row_count, .column_count = column_count};
    point_columns columns = columns_none();
    take_three(&numbers, 0, &columns, FIELD_X);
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
