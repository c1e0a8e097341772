/* Tells whether two films are of the same image, and if not, what differs. They are if their scenes'
 * descriptions agree. Releases may describe one scene differently, so they also are if the user gave the same
 * keys and files. A film of release 0.1 does not record those, and is held against the description that 0.1
 * would have made. */
#ifndef HOST_FILM_COMPATIBILITY_H
#define HOST_FILM_COMPATIBILITY_H

#include "host/film/film.h"

/* What differs, separated by commas and cut short if it is much; empty if nothing does. */
typedef struct differences {
    char text[600];
} differences;

void differences_add(differences *found, const char *format, ...) PRINTF_LIKE(2);

/* Of all that shapes the sums, except for the shard, the number of samples and the sums' scale. Figures are
 * given as "found, not expected". `excused` gets the parts whose difference is put down to another release.
 */
differences film_differences(const film *found, const film *expected, differences *excused);

static inline bool film_is_of_first_release(const film *sums) {
    return sums->notes.count == 0;
}

#endif
