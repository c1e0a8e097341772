/* Turns the text of one value into numbers, as its key's type demands, and checks its range. */
#ifndef HOST_SCENE_VALUE_H
#define HOST_SCENE_VALUE_H

#include "host/base/error.h"
#include "host/base/space.h"
#include "host/scene/schema.h"

/* Components that the type does not use are 0. A switch is 0 or 1, and a word its index among the key's.
 * The error names the key and the text, and leaves the place to the caller. */
bool value_parse(const scene_key *key, const char *text, double number[3], rs_error *error);

/* The map of a text that value_parse() has taken for a matrix. */
affine value_matrix(const scene_key *key, const char *text);

/* Room for so many numbers as text. */
#define VALUE_MAX_NUMBERS 16
typedef struct number_text {
    char text[26 * VALUE_MAX_NUMBERS];
} number_text;

/* Writes numbers exactly, as a scene file has them. */
number_text value_format(const double *numbers, size_t count);

/* The nearest number with so many significant digits. */
double value_round(double value, int digits);

#endif
