/* The one table of formats: picks the reader of a file. */
#ifndef HOST_IMPORT_IMPORT_H
#define HOST_IMPORT_IMPORT_H

#include "host/import/mentions.h"
#include "host/scene/model.h"

/* Lays a scene file over the scene, or makes a model its subject, which is read when the scene is finished.
 */
bool scene_load(scene *all, const char *path, rs_error *error);

/* Whether the file is in a format that model_load() reads, as against a scene file. */
bool model_is_known(const char *path);

/* Gives the rest pose, with something to render. `variant` is a name or a number, or NULL for the file's
 * default materials. `grid_name` is as in input_file. After a failure `out` is empty, and the message starts
 * with a path. */
bool model_load(const char *path, const char *variant, const char *grid_name, uint32_t threads,
                const warnings *sink, model *out, rs_error *error);

/* Gives a model that may have nothing but `variants`, which is quick for glTF. model_free() is due even after
 * a failure. */
bool model_list_variants(const char *path, model *out, rs_error *error);

/* As model_load() for a file in memory, whose path gives the format, except that `cloud` stays as it is. The
 * file may be changed, but stays open. */
bool model_decode(input_file *file, uint32_t threads, const warnings *sink, model *out, rs_error *error);

/* False when memory runs out. A model that cannot be read names nothing. */
bool model_list_mentions(const char *path, const mention_listener *listener);

#endif
