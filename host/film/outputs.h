/* Writes a film as a file, whose extension picks the format: an image, or a part to merge. */
#ifndef HOST_FILM_OUTPUTS_H
#define HOST_FILM_OUTPUTS_H

#include "host/film/develop.h"

typedef enum output_kind {
    OUTPUT_UNKNOWN,
    OUTPUT_DISPLAY, /* Exposure and the view transform apply. */
    OUTPUT_LINEAR,
    OUTPUT_PART
} output_kind;

output_kind film_output_kind(const char *path);

/* Whether the format is known and can hold the crop, and the file can be written, before time is spent on it.
 */
bool film_output_check(const char *path, rs_rect crop, rs_error *error);

/* Writes the format of `output`, which has passed the check, to `path`. A part needs no device. */
bool film_output_write(developer *state, const char *output, const char *path, rs_error *error);

#endif
