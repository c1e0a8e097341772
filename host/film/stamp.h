/* A line of text near the start of an output, by which a later run tells whether the file is ours, and done.
 */
#ifndef HOST_FILM_STAMP_H
#define HOST_FILM_STAMP_H

#include "host/film/film.h"

typedef struct stamp {
    char text[80];
} stamp;

/* An unfinished film's says so. A finished frame's has a hash of all that shapes it, and its samples. All
 * finished stills have the same, so that equal pictures are equal files. */
stamp stamp_of(const film *sums);

/* Whether raysplit wrote the file, and no other program has rewritten it. It may be cut off. */
bool stamp_is_ours(const char *path);

/* Whether the file is a whole image or part, and no interrupted or running render wrote it. */
bool stamp_is_finished(const char *path);

/* Whether it is ours and not that, so that nothing is lost with it. */
bool stamp_is_unfinished(const char *path);

/* Whether the file is the finished frame that the film would give; with `any_samples`, at whatever count. */
bool stamp_matches(const char *path, const film *sums, bool any_samples);

#endif
