/* A line of text near the start of an output, by which a later run tells whether the file is done. */
#ifndef HOST_FILM_STAMP_H
#define HOST_FILM_STAMP_H

#include "host/film/film.h"

typedef struct stamp {
    char text[80];
} stamp;

/* An unfinished film's says so. A finished frame's has a hash of all that shapes it, and its samples. A
 * finished still's is empty, so that equal pictures are equal files. */
stamp stamp_of(const film *sums);

/* Whether the file is there, and no interrupted or running render wrote it. */
bool stamp_is_finished(const char *path);

/* Whether the file is the finished frame that the film would give; with `any_samples`, at whatever count. */
bool stamp_matches(const char *path, const film *sums, bool any_samples);

#endif
