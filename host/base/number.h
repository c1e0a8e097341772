/* Decimal numbers from text, correctly rounded, whatever the locale. */
#ifndef HOST_BASE_NUMBER_H
#define HOST_BASE_NUMBER_H

#include "host/base/text.h"

#include <stdint.h>

/* Take a number off the very front of `text`, or return false and leave it as it was. "nan" and "inf" are
 * doubles too, also as the Windows C library prints them, so callers check isfinite(). */
bool take_double(span *text, double *value);
bool take_integer(span *text, int64_t *value);

/* The same for the next word, all of which must be the number. A failure leaves `text` at that word. */
bool next_double(span *text, double *value);
bool next_integer(span *text, int64_t *value);

/* The same for all of `text`. */
bool parse_double(span text, double *value);
bool parse_integer(span text, int64_t *value);

#endif
