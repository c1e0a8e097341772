/* Tells whether two films are of the same image, and if not, what differs. */
#ifndef HOST_FILM_KINSHIP_H
#define HOST_FILM_KINSHIP_H

#include "host/film/film.h"

/* What differs, separated by commas and cut short if it is much; empty if nothing does. */
typedef struct differences {
    char text[600];
} differences;

void differences_add(differences *found, const char *format, ...) PRINTF_LIKE(2);

/* Of all that shapes the sums, except for the shard and the number of samples. Figures are given as
 * "found, not expected". */
differences film_differences(const film *found, const film *expected);

#endif
