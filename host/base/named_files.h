/* Finds the files that a model names, and keeps it to those that are its own. A model may come from a
 * stranger, and must not be able to pull a private file into its picture. */
#ifndef HOST_BASE_NAMED_FILES_H
#define HOST_BASE_NAMED_FILES_H

#include "host/base/error.h"
#include "host/base/text.h"

#include <raysplit/raysplit.h>

/* The kind of a refusal, by which a reader tells it from a file that is only missing or damaged. */
#define NAMED_FILE_REFUSED RS_ERROR_UNSUPPORTED

/* Checks the folders that a scope is to allow. */
bool named_files_check_folders(rs_text_list folders, rs_error *error);

/* Finds the file that `referrer` calls `name`; that is the model itself, or one of its files such as an MTL.
 * It looks as path_find() does, and then for the bare name beside the referrer and the model.
 *
 * The model may read under its own folder, under a sibling folder with a usual name such as ../textures, and
 * under the allowed ones. A file that is found only elsewhere fails with NAMED_FILE_REFUSED. If none is
 * found, `path` is where it should be. `path` is to be freed, and NULL after a failure. Any thread. */
bool named_file_find(const char *model_path, const char *referrer, span name, char **path, rs_error *error);

/* The same judgement of one path, for a file that a library has found by itself. */
bool named_file_check(const char *model_path, const char *path, rs_error *error);

/* What follows the last slash or backslash. */
const char *named_file_bare_name(const char *name);

#endif
