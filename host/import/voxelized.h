/* Makes models of point clouds and grids, at a resolution that suits them. */
#ifndef HOST_IMPORT_VOXELIZED_H
#define HOST_IMPORT_VOXELIZED_H

#include "host/formats/common/importer.h"

/* The second turns the model's `cloud` into an octree, beside its meshes. */
format_reader import_voxelized, import_cloud;

#endif
