/* The rows of a table in text, and the numbers in their cells as people and spreadsheets write them. */
#ifndef HOST_FORMATS_POINTS_CELLS_H
#define HOST_FORMATS_POINTS_CELLS_H

#include "host/base/text.h"

enum {
    MAX_TEXT_COLUMNS = 256,
    LONGEST_ROW = 1 << 16
};

/* In the order in which they are tried. ' ' stands for any run of white space. */
#define ROW_SEPARATORS ";\t| ,"

typedef struct table_row {
    span text;
    span cells[MAX_TEXT_COLUMNS]; /* Without their quotes and the space around them. */
    size_t count;                 /* Up to the last cell that is not empty. */
    bool starts_quoted;
} table_row;

/* Takes the next row, which is one line unless a quoted cell holds line breaks (RFC 4180). A comment has no
 * cells. False at the end of the text. */
bool row_take(line_scanner *lines, char separator, table_row *out);

/* Splits one line, even if it is a comment. */
void row_split(span line, char separator, table_row *out);

bool line_is_comment(span line);

/* Reads a number whose decimal mark is `mark`, '.' or ','. Its digits may be grouped by the other one, by
 * spaces or by apostrophes. */
bool cell_number_with(span cell, char mark, double *value);

/* Reads a number with either mark. One such as 1,234, which could have both, gets `preferred`; if that is 0,
 * the mark that it shows is taken as the decimal one. */
bool cell_number(span cell, char preferred, double *value);

/* The decimal mark that a number must have, or 0 if it could have either or is no number. */
char cell_decimal_mark(span cell);

/* Whether it is a number such as 1,234 or 1.234, whose value depends on the decimal mark. */
bool cell_is_ambiguous(span cell);

/* Whether the two cells may be one number that a thousands separator has cut, as 512 and 034.5 are. */
bool cells_may_be_groups(span first, span second);

size_t row_count_numbers(const table_row *cells);

#endif
