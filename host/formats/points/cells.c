#include "host/formats/points/cells.h"

#include "host/base/array.h"
#include "host/base/number.h"

#include <string.h>

static bool is_separator(char c, char separator) {
    return separator == ' ' ? is_space(c) : c == separator;
}

static void skip_padding(span *text, char separator) {
    while (!span_is_empty(*text) && is_space(*text->at) && (*text->at != separator || separator == ' '))
        text->at++;
}

/* The quote that ends a cell whose content starts `text`, or the text's end. A doubled quote is content. */
static const char *find_closing_quote(span text) {
    for (;; text.at += 2) {
        text.at = span_before(text, '"').end;
        if (span_length(text) < 2 || text.at[1] != '"')
            return text.at;
    }
}

/* Extends a line over those that a quoted cell runs into, and gives the closing quote. If none closes the
 * cell properly, the opening quote was a stray one, and the cell ends with its line. */
static const char *continue_quoted_cell(span *line, line_scanner *lines, char separator) {
    line_scanner ahead = *lines;
    for (span next; scanner_next_line(&ahead, &next) && next.end - line->at <= LONGEST_ROW;) {
        const char *quote = find_closing_quote(next);
        if (quote == next.end)
            continue;
        if (quote + 1 < next.end && !is_separator(quote[1], separator))
            break;
        *lines = ahead;
        line->end = next.end;
        return quote;
    }
    return line->end;
}

/* `lines` is what follows the line, or NULL. */
static void split(span line, line_scanner *lines, char separator, table_row *out) {
    out->text = line;
    out->count = 0;
    out->starts_quoted = false;
    for (size_t i = 0; i < MAX_TEXT_COLUMNS; i++) {
        skip_padding(&line, separator);
        if (span_is_empty(line))
            break;
        const bool quoted = *line.at == '"';
        span cell = {line.at + quoted, line.at + quoted};
        if (quoted) {
            cell.end = find_closing_quote((span){cell.at, line.end});
            if (cell.end == line.end && lines)
                cell.end = continue_quoted_cell(&line, lines, separator);
            line.at = cell.end;
            out->starts_quoted |= i == 0;
        }
        while (!span_is_empty(line) && !is_separator(*line.at, separator))
            line.at++;
        cell.end = quoted ? cell.end : line.at;
        line.at += !span_is_empty(line);
        out->cells[i] = span_trim(cell);
        out->count = span_is_empty(out->cells[i]) ? out->count : i + 1;
    }
    out->text.end = line.end;
}

void row_split(span line, char separator, table_row *out) {
    split(line, NULL, separator, out);
}

bool row_take(line_scanner *lines, char separator, table_row *out) {
    span line;
    if (!scanner_next_line(lines, &line))
        return false;
    split(line_is_comment(line) ? (span){line.end, line.end} : line, lines, separator, out);
    out->text.at = line.at;
    return true;
}

/* A row that starts with a spreadsheet's error, such as #N/A or #REF!, is no comment. */
bool line_is_comment(span line) {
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

static bool take_prefix(span *text, const char *prefix) {
    const size_t length = strlen(prefix);
    const bool found = span_length(*text) >= length && memcmp(text->at, prefix, length) == 0;
    text->at += found ? length : 0;
    return found;
}

static bool take_group_separator(span *text, char mark) {
    static const char *const others[] = {" ", "'", "\u00a0", "\u2009", "\u202f", "\u2019"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (take_prefix(text, others[i]))
            return true;
    return take_prefix(text, mark == '.' ? "," : ".");
}

static size_t count_digits(span text) {
    size_t count = 0;
    while (count < span_length(text) && is_digit(text.at[count]))
        count++;
    return count;
}

/* Copies the digits before the decimal mark. Groups have three of them; in India, all but the last have two.
 */
static bool copy_whole_part(span *text, char mark, char **to) {
    for (size_t group = 0;; group++) {
        const size_t digits = count_digits(*text);
        const bool can_lead = digits >= 1 && digits <= 3 && *text->at != '0';
        memcpy(*to, text->at, digits);
        *to += digits;
        text->at += digits;
        if (!take_group_separator(text, mark))
            return group == 0 || digits == 3;
        if (group == 0 ? !can_lead : digits != 2 && digits != 3)
            return false;
    }
}

bool cell_number_with(span cell, char mark, double *value) {
    if (mark == '.' && parse_double(cell, value))
        return true;
    char plain[64], *end = plain;
    if (span_is_empty(cell) || span_length(cell) > sizeof plain)
        return false;
    if (take_prefix(&cell, "-") || take_prefix(&cell, "\u2212"))
        *end++ = '-';
    else
        take_prefix(&cell, "+");
    if (!copy_whole_part(&cell, mark, &end))
        return false;
    for (; !span_is_empty(cell); cell.at++) {
        if (*cell.at == '.' && mark != '.')
            return false;
        *end++ = *cell.at == mark ? (char)'.' : *cell.at;
    }
    return parse_double((span){plain, end}, value);
}

bool cell_number(span cell, char preferred, double *value) {
    if (!preferred && parse_double(cell, value))
        return true;
    return preferred == '.' ? cell_number_with(cell, '.', value) || cell_number_with(cell, ',', value)
                            : cell_number_with(cell, ',', value) || cell_number_with(cell, '.', value);
}

char cell_decimal_mark(span cell) {
    const bool has_point = cell_number_with(cell, '.', &(double){0});
    if (has_point == cell_number_with(cell, ',', &(double){0}))
        return 0;
    return has_point ? '.' : ',';
}

bool cell_is_ambiguous(span cell) {
    double with_point, with_comma;
    return cell_number_with(cell, '.', &with_point) && cell_number_with(cell, ',', &with_comma) &&
           (with_point < with_comma || with_point > with_comma);
}

bool cells_may_be_groups(span first, span second) {
    take_prefix(&first, "-");
    const size_t digits = count_digits(first);
    return digits >= 1 && digits <= 3 && digits == span_length(first) && *first.at != '0' &&
           count_digits(second) == 3;
}

size_t row_count_numbers(const table_row *cells) {
    size_t numbers = 0;
    for (size_t i = 0; i < cells->count; i++)
        numbers += cell_number(cells->cells[i], 0, &(double){0});
    return numbers;
}
