/* The one table of formats: picks the reader of a file. */
#ifndef HOST_IMPORT_IMPORT_H
#define HOST_IMPORT_IMPORT_H

#include "host/scene/model.h"

/* Whether the path has the extension of a format that model_load() reads. */
bool model_is_known(const char *path);

/* Gives the rest pose, with something to render. After a failure `out` is empty, and the message starts with
 * a path. */
bool model_load(const char *path, uint32_t threads, const warnings *sink, model *out, rs_error *error);

/* The same for a file in memory, whose path gives the format, except that `cloud` stays as it is. The file
 * may be changed, but stays open. */
bool model_decode(input_file *file, uint32_t threads, const warnings *sink, model *out, rs_error *error);

#endif
