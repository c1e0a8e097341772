/* Tells, without decoding it, whether an image's file is as the writers here left it. */
#ifndef HOST_IMAGE_WRITTEN_H
#define HOST_IMAGE_WRITTEN_H

#include "host/base/file.h"

/* The comments, and the names of EXR attributes, that mark a file as ours start with this. */
#define IMAGE_MARK "raysplit"

/* Whether one of our writers made the file, as far as it goes if it is cut off. An editor may keep our
 * comment, but does not keep the layout around it, so a retouched picture is not ours. */
bool image_is_ours(const input_file *file);

/* Whether it is a PNG, JPEG or EXR that goes on to its end, whoever wrote it. */
bool image_is_whole(const input_file *file);

#endif
