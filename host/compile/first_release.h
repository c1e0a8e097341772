/* Checkpoints of release 0.1 know their scene only by hashes of its description. To recognise them, today's
 * description is hashed a second time as 0.1 would have given it, as far as that can be told. Whatever makes
 * the host describe an input of 0.1 in another way must be entered in first_release.c. */
#ifndef HOST_COMPILE_FIRST_RELEASE_H
#define HOST_COMPILE_FIRST_RELEASE_H

#include "host/compile/builder.h"

/* Whether 0.1 had this parameter in the node for a section, or with NULL for something of a model's. */
bool first_release_has(const scene_node *source, const char *node_kind, const rs_parameter *parameter);

/* How far 0.1 may have described these otherwise. */
part_doubt doubt_about_material(const compiled_scene *built, size_t index);
part_doubt doubt_about_light(const compiled_scene *built, size_t index);
part_doubt doubt_about_volume(const compiled_scene *built, size_t index);
part_doubt doubt_about_images(const compiled_scene *built);
part_doubt doubt_about_geometry(const compiled_scene *built);
part_doubt doubt_about_world(const compiled_scene *built);

#endif
