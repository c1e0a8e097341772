/* Writes the film as an image file, whose extension picks the format. The device converts the pixels. */
#ifndef HOST_SESSION_IMAGE_OUTPUT_H
#define HOST_SESSION_IMAGE_OUTPUT_H

#include "host/session/session.h"

/* Whether the format is known and the file can be written, before time is spent on rendering. */
bool image_output_check(const char *path, rs_error *error);

/* Whether the format holds display colours, to which exposure and the view transform apply. */
bool image_output_is_for_display(const char *path);

/* `path` has passed the check, and `film` is the [film] section. */
bool image_output_write(const session *job, const section *film, const char *path, uint32_t threads,
                        rs_error *error);

#endif
