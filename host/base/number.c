#include "host/base/number.h"

#include "host/base/array.h"

#include <locale.h>
#include <math.h>
#include <string.h>

static bool convert_with_libc(span digits, double *value) {
    char text[1100]; /* Holds any double written out in full. */
    locale_t plain =
        span_length(digits) < sizeof text ? newlocale(LC_ALL_MASK, "C", (locale_t)0) : (locale_t)0;
    if (!plain)
        return false;
    memcpy(text, digits.at, span_length(digits));
    text[span_length(digits)] = '\0';
    *value = strtod_l(text, NULL, plain);
    freelocale(plain);
    return true;
}

/* Returns whether the sign was a minus. */
static inline bool take_sign(span *text) {
    return text->at < text->end && (*text->at == '-' || *text->at == '+') && *text->at++ == '-';
}

/* Appends digits to `number`, which wraps round past 19 of them, and counts them. */
static inline size_t take_digits(span *text, uint64_t *number) {
    const char *start = text->at;
    for (; text->at < text->end && *text->at >= '0' && *text->at <= '9'; text->at++)
        *number = *number * 10 + (uint64_t)(*text->at - '0');
    return (size_t)(text->at - start);
}

static bool take_non_finite(span *text, double *value) {
    static const struct {
        const char *word;
        double value;
    } spellings[] = {{"infinity", INFINITY}, {"inf", INFINITY}, {"1.#inf", INFINITY}, {"nan(ind)", NAN},
                     {"nan", NAN},           {"1.#qnan", NAN},  {"1.#ind", NAN}};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const size_t length = strlen(spellings[i].word);
        if (length <= span_length(*text) && span_is((span){text->at, text->at + length}, spellings[i].word)) {
            uint64_t padding = 0;
            text->at += length;
            take_digits(text, &padding);
            *value = spellings[i].value;
            return true;
        }
    }
    return false;
}

static int64_t take_exponent(span *text) {
    if (span_is_empty(*text) || (*text->at != 'e' && *text->at != 'E'))
        return 0;
    span rest = {text->at + 1, text->end};
    int64_t exponent;
    if (!take_integer(&rest, &exponent))
        return 0;
    *text = rest;
    return exponent;
}

static inline bool take_magnitude(span *text, double *value) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    span rest = *text;
    uint64_t mantissa = 0;
    size_t decimals = 0;
    const size_t whole = take_digits(&rest, &mantissa);
    if (rest.at < rest.end && *rest.at == '.') {
        rest.at++;
        decimals = take_digits(&rest, &mantissa);
    }
    if (decimals == 0 && (whole == 0 || (rest.at < rest.end && *rest.at == '#')) &&
        take_non_finite(text, value))
        return true;
    if (whole + decimals == 0)
        return false;
    const int64_t exponent = take_exponent(&rest) - (int64_t)decimals;
    const span digits = {text->at, rest.at};
    *text = rest;
    /* Where both operands are exact, one operation rounds correctly (Clinger 1990). That covers nearly every
     * number in a mesh or a point cloud, in a fifth of the time that strtod_l() takes. */
    if (whole + decimals > 19 || mantissa > (uint64_t)1 << 53 || exponent < -22 || exponent > 22)
        return convert_with_libc(digits, value);
    *value = exponent < 0 ? (double)mantissa / powers[-exponent] : (double)mantissa * powers[exponent];
    return true;
}

bool take_double(span *text, double *value) {
    span rest = *text;
    const bool negative = take_sign(&rest);
    if (!take_magnitude(&rest, value))
        return false;
    *value = copysign(*value, negative ? -1.0 : 1.0);
    *text = rest;
    return true;
}

bool take_integer(span *text, int64_t *value) {
    span rest = *text;
    const bool negative = take_sign(&rest);
    uint64_t magnitude = 0;
    const size_t digits = take_digits(&rest, &magnitude);
    if (digits == 0 || digits > 18)
        return false;
    *value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    *text = rest;
    return true;
}

/* Moves `text` on to `rest` if a word ends there. */
static bool end_word(span *text, span rest) {
    if (rest.at < rest.end && !is_space(*rest.at))
        return false;
    *text = rest;
    return true;
}

bool next_double(span *text, double *value) {
    span_skip_space(text);
    span rest = *text;
    return take_double(&rest, value) && end_word(text, rest);
}

bool next_integer(span *text, int64_t *value) {
    span_skip_space(text);
    span rest = *text;
    return take_integer(&rest, value) && end_word(text, rest);
}

bool parse_double(span text, double *value) {
    return take_double(&text, value) && span_is_empty(text);
}

bool parse_integer(span text, int64_t *value) {
    return take_integer(&text, value) && span_is_empty(text);
}
