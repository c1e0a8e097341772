/* Reads the files of --list: one name a line, quoted or not, as any system spells it. */
#ifndef HOST_BASE_NAME_LIST_H
#define HOST_BASE_NAME_LIST_H

#include "host/base/arena.h"
#include "host/base/array.h"

/* Adds to `names`, which then point into `memory`. They are found as by path_find(), from `referrer`: "" is
 * the working directory. A line that starts with # is a comment, unless it names a file. `path` may be a
 * pipe, or "-" for standard input. */
bool name_list_read(const char *path, const char *referrer, arena *memory, text_array *names,
                    rs_error *error);

#endif
