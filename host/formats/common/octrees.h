/* What the readers of models with octrees share. */
#ifndef HOST_FORMATS_COMMON_OCTREES_H
#define HOST_FORMATS_COMMON_OCTREES_H

#include "host/formats/common/importer.h"
#include "host/octree/svo.h"

/* Gives the model an octree, even if it fails. `tree` may be NULL, after a failure to make it. */
bool import_octree(importer *job, svo *tree);

/* Adds a white material with these parameters, which is then the model's last. */
bool import_octree_material(importer *job, const svo_material *material);

/* Adds the octree with its materials, and one instance at its own place. */
bool import_placed_octree(importer *job, svo *tree);

/* The same for a model of nothing else, which takes the octree's up axis and, if that is far out, its origin.
 */
bool import_whole_octree(importer *job, svo *tree);

#endif
