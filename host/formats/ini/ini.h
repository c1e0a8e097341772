/* Scene files, as people type them: UTF-8 or UTF-16, any line ending, indentation, comments, quotes, and
 * lines of any length. */
#ifndef HOST_FORMATS_INI_INI_H
#define HOST_FORMATS_INI_INI_H

#include "host/scene/scene.h"

/* Lays a scene file over what the scene holds. A failure may leave some of its keys there. */
bool ini_read_scene(scene *all, const char *path, rs_error *error);

/* Lays "SECTION.KEY=VALUE" over what the scene holds. Messages name `origin` as its place. */
bool ini_read_assignment(scene *all, const char *origin, const char *assignment, rs_error *error);

/* Whether the first line of a file that is no comment is a section's title. */
bool ini_starts_file(const char *path);

/* Writes the merged layers as one scene file. */
bool ini_write_scene(const scene *all, const char *path, rs_error *error);

#endif
