/* File names. What returns `char *` allocates it, and gives NULL when memory runs out. */
#ifndef HOST_BASE_PATH_H
#define HOST_BASE_PATH_H

#include <limits.h>
#include <stdbool.h>

/* What follows the last slash. */
const char *path_name(const char *path);

/* What follows the name's last dot, or "". */
const char *path_extension(const char *path);

/* Compares in any letter case; `extension` has no dot. */
bool path_has_extension(const char *path, const char *extension);

/* `path` as seen from the folder that holds `referrer`; an absolute one stays as it is. */
char *path_beside(const char *referrer, const char *path);

/* Like path_beside(), for a path that may have been written on Windows: if no such file exists, backslashes
 * separate folders and letter case is ignored. If that finds none either, the result is path_beside()'s. */
char *path_find(const char *referrer, const char *path);

/* Gives the folder that holds `path`: absolute, without links, and with no final slash, so the root is "".
 * False if it does not exist. */
bool path_real_folder(const char *path, char folder[PATH_MAX]);

/* `path` as the file at `referrer` should name it. Without `through_root`, it is absolute if the two share
 * only the root. Both must be in folders that exist. */
char *path_relative(const char *referrer, const char *path, bool through_root);

/* One spelling for all that lead to the same place: absolute, and with links followed, even to a file or into
 * folders that are not there yet. */
char *path_canonical(const char *path);

/* For a program that runs in another folder. Links are followed in the folder, but the file keeps its name,
 * which may tell its format. The folder must exist. */
char *path_absolute(const char *path);

/* Makes the folders that lead to a file, as far as it can. */
void path_make_folders(const char *path);

/* Whether something other than a folder is there. */
bool path_is_file(const char *path);

/* Whether anything has the name, even a link that leads nowhere. */
bool path_exists(const char *path);

bool path_is_device_or_pipe(const char *path);

#endif
