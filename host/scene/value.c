#include "host/scene/value.h"

#include "host/base/array.h"
#include "host/base/number.h"
#include "host/base/suggest.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define REFUSE(format, ...) FAIL_INPUT(error, "%s = %.80s: " format, key->name, text, __VA_ARGS__)

/* "1,2,3" and "1, 2, 3" are lists. Any other comma between two digits may be part of one number. */
static bool has_doubtful_comma(const char *text) {
    size_t between_digits = 0;
    size_t commas = 0;
    bool groups_thousands = false;
    for (const char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ',')) {
        commas++;
        between_digits +=
            comma > text && isdigit((unsigned char)comma[-1]) && isdigit((unsigned char)comma[1]);
        groups_thousands |= comma[1] == '0' && isdigit((unsigned char)comma[2]);
    }
    return between_digits && (commas != 2 || strpbrk(text, " \t") || groups_thousands);
}

static const char *expected_form(value_type type) {
    return type == VALUE_PAIR     ? "one number or two"
           : type == VALUE_VIEW   ? "front, back, left, right, top, bottom, or an azimuth and an elevation"
           : type == VALUE_MATRIX ? "16 numbers, row by row"
           : type < VALUE_PAIR    ? "a number"
                                  : "one number or three";
}

/* Reads up to three numbers, or a matrix's 16, with white space or a comma between them. */
static bool parse_numbers(const scene_key *key, const char *text, double *number, size_t *count,
                          rs_error *error) {
    /* A view has no use for one number, so its one comma can only separate two. */
    const bool is_view = key->type == VALUE_VIEW && !strpbrk(text, " \t");
    const bool is_matrix = key->type == VALUE_MATRIX;
    if (!is_view && !is_matrix && has_doubtful_comma(text))
        return REFUSE("%s", "this may be a decimal comma; write 0.5 and 1000, with spaces between numbers");
    span rest = span_trim(span_of(text));
    for (*count = 0; !span_is_empty(rest); ++*count) {
        double value;
        if (!take_double(&rest, &value) || !(span_is_empty(rest) || is_space(*rest.at) || *rest.at == ','))
            return REFUSE("expected %s", expected_form(key->type));
        if (!isfinite(value))
            return REFUSE("%s is not a finite number", isnan(value) ? "NaN" : "infinity");
        if (*count < (is_matrix ? 16 : 3))
            number[*count] = value;
        span_skip_space(&rest);
        rest.at += span_length(rest) > 1 && *rest.at == ',';
        span_skip_space(&rest);
    }
    return true;
}

static bool check_range(const scene_key *key, const char *text, double value, rs_error *error) {
    if (value >= key->range.low && value <= key->range.high)
        return true;
    if (key->range.low == key->range.high)
        return REFUSE("this version of raysplit takes only %.10g", key->range.low);
    return REFUSE("must be from %.10g to %.10g", key->range.low, key->range.high);
}

static bool parse_scalar(const scene_key *key, const char *text, double number[3], rs_error *error) {
    size_t count;
    if (!parse_numbers(key, text, number, &count, error))
        return false;
    if (count != 1)
        return REFUSE("expected one number, not %zu", count);
    if (key->type == VALUE_INTEGER && number[0] != floor(number[0]))
        return REFUSE("%s", "expected a whole number");
    return check_range(key, text, number[0], error);
}

static bool parse_pair(const scene_key *key, const char *text, double number[3], rs_error *error) {
    size_t count;
    if (!parse_numbers(key, text, number, &count, error))
        return false;
    if (count == 1 && key->type == VALUE_PAIR)
        number[1] = number[0];
    else if (count != 2)
        return REFUSE("expected %s", expected_form(key->type));
    return check_range(key, text, number[0], error) && check_range(key, text, number[1], error);
}

static bool parse_view(const scene_key *key, const char *text, double number[3], rs_error *error) {
    static const char *const sides[][2] = {{"front", "0 0"},  {"back", "180 0"}, {"left", "-90 0"},
                                           {"right", "90 0"}, {"top", "0 90"},   {"bottom", "0 -90"}};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (strcasecmp(text, sides[i][0]) == 0)
            return parse_pair(key, sides[i][1], number, error);
    return parse_pair(key, text, number, error) &&
           (fabs(number[1]) <= 90 || REFUSE("%s", "the elevation must be from -90 to 90"));
}

static bool parse_triple(const scene_key *key, const char *text, double number[3], rs_error *error) {
    size_t count;
    if (!parse_numbers(key, text, number, &count, error))
        return false;
    if (count == 1)
        number[1] = number[2] = number[0];
    else if (count != 3)
        return REFUSE("expected one number or three, not %zu", count);
    for (int i = 0; i < 3; i++)
        if (!check_range(key, text, number[i], error))
            return false;
    if (key->type != VALUE_DIRECTION)
        return true;
    const double length = hypot(hypot(number[0], number[1]), number[2]);
    if (length == 0)
        return REFUSE("%s", "a direction cannot be zero");
    for (int i = 0; i < 3; i++)
        number[i] /= length;
    return true;
}

static bool parse_matrix(const scene_key *key, const char *text, affine *map, rs_error *error) {
    double numbers[16];
    size_t count;
    if (!parse_numbers(key, text, numbers, &count, error))
        return false;
    if (count != 16)
        return REFUSE("expected %s, not %zu", expected_form(key->type), count);
    for (int i = 0; i < 16; i++)
        if (!check_range(key, text, numbers[i], error))
            return false;
    if (fabs(numbers[12]) + fabs(numbers[13]) + fabs(numbers[14]) + fabs(numbers[15] - 1) > 1e-6)
        return REFUSE(
            "%s", "it must end with 0 0 0 1; give it row by row, with the translation in the last column");
    *map = affine_of(numbers);
    return !affine_is_flat(map) || REFUSE("%s", "it flattens the object; no axis may be scaled to zero");
}

affine value_matrix(const scene_key *key, const char *text) {
    affine map = {0};
    parse_matrix(key, text, &map, &NO_ERROR);
    return map;
}

static bool parse_bytes(const scene_key *key, const char *text, double number[3], rs_error *error) {
    span rest = span_of(text);
    if (take_double(&rest, &number[0])) {
        const size_t power = span_place(span_trim(rest), "K M G T");
        number[0] = floor(ldexp(number[0], 10 * (int)power));
        if (power || span_is_empty(span_trim(rest)))
            return check_range(key, text, number[0], error);
    }
    return REFUSE("%s", "expected a size in bytes, such as 4096, 64K, 512M or 1.5G");
}

static bool parse_switch(const scene_key *key, const char *text, double number[3], rs_error *error) {
    const size_t place = span_place(span_of(text), "true false yes no on off 1 0");
    const bool is_other = key->words && span_is(span_of(text), key->words[0]);
    number[0] = is_other ? 2 : (double)(place % 2);
    return place || is_other ||
           REFUSE("expected true or false%s%s", key->words ? ", or " : "", key->words ? key->words[0] : "");
}

static bool parse_word(const scene_key *key, const char *text, double number[3], rs_error *error) {
    for (size_t i = 0; key->words[i]; i++)
        if (strcasecmp(text, key->words[i]) == 0) {
            number[0] = (double)i;
            return true;
        }
    suggestion guess = {.typed = text};
    for (size_t i = 0; key->words[i]; i++)
        suggestion_offer(&guess, key->words[i]);
    return FAIL_INPUT(error, "unknown %s '%.80s'%s", key->name, text, suggestion_hint(&guess));
}

static bool parse_word_set(const scene_key *key, const char *text, double number[3], rs_error *error) {
    uint32_t set = 0;
    const bool all = strcasecmp(text, "all") == 0;
    for (size_t i = 0; all && key->words[i]; i++)
        set |= 1U << i;
    const char *const separators = " \t,";
    for (const char *rest = all || strcasecmp(text, "none") == 0 ? "" : text;
         *(rest += strspn(rest, separators)); rest += strcspn(rest, separators)) {
        char word[81];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(rest, separators), rest);
        if (!parse_word(key, word, number, error))
            return false;
        set |= 1U << (int)number[0];
    }
    number[0] = set;
    return true;
}

bool value_parse(const scene_key *key, const char *text, double number[3], rs_error *error) {
    number[0] = number[1] = number[2] = 0;
    switch (key->type) {
    case VALUE_INTEGER:
    case VALUE_NUMBER:
        return parse_scalar(key, text, number, error);
    case VALUE_BYTES:
        return parse_bytes(key, text, number, error);
    case VALUE_PAIR:
        return parse_pair(key, text, number, error);
    case VALUE_VIEW:
        return parse_view(key, text, number, error);
    case VALUE_TRIPLE:
    case VALUE_POINT:
    case VALUE_DIRECTION:
        return parse_triple(key, text, number, error);
    case VALUE_MATRIX:
        return parse_matrix(key, text, &(affine){0}, error);
    case VALUE_SWITCH:
        return parse_switch(key, text, number, error);
    case VALUE_WORD_SET:
        return parse_word_set(key, text, number, error);
    case VALUE_WORD:
        return parse_word(key, text, number, error);
    default:
        return true;
    }
}

double value_round(double value, int digits) {
    char text[32];
    snprintf(text, sizeof text, "%.*g", digits, value);
    return strtod(text, NULL);
}

number_text value_format(const double *numbers, size_t count) {
    number_text out = {""};
    char *at = out.text;
    for (size_t i = 0; i < count; i++)
        at += sprintf(at, "%s%.*g", i ? " " : "", value_round(numbers[i], 15) == numbers[i] ? 15 : 17,
                      numbers[i]);
    return out;
}
