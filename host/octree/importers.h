/* The importers of models that are octrees, and what they share. */
#ifndef HOST_OCTREE_IMPORTERS_H
#define HOST_OCTREE_IMPORTERS_H

#include "host/import/importer.h"
#include "host/octree/svo.h"

bool import_svo(importer *job);
bool import_vox(importer *job);

/* Voxelizes a point cloud, or the dense part of a grid, at a resolution that suits it. */
bool import_voxelized(importer *job);

/* Gives the model an octree, even if it fails. `tree` may be NULL, after a failure to make it. */
bool import_octree(importer *job, svo *tree);

/* Adds a white material with these parameters, which is then the model's last. */
bool import_octree_material(importer *job, const svo_material *material);

/* Makes the octree the whole model: with its materials, and one instance at its own place. */
bool import_whole_octree(importer *job, svo *tree);

#endif
