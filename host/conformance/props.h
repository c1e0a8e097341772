/* The meshes, images, grid, splats and octree that recipes are furnished with. */
#ifndef HOST_CONFORMANCE_PROPS_H
#define HOST_CONFORMANCE_PROPS_H

#include "host/base/arena.h"
#include "host/scene/model.h"

/* The node's type is `quad`, `cube` or `sphere`. Its parameters name attributes, or `byte_color` and
 * `short_color` for other formats, or `slots` to give half of the triangles the material before the last.
 * The mesh borrows from `shape`, for which model_free() is due even after a failure. */
bool prop_mesh(const rs_node *node, arena *memory, model *shape, rs_mesh *mesh, rs_error *error);

/* Image 0 is noise in RGBA bytes, 1 a sky with a bright patch in floats, 2 noise in 16-bit grey and alpha, 3
 * a normal map in RGB bytes, and 4 noise in grey bytes. These two fail only for lack of memory. */
bool prop_images(arena *memory, rs_array *images);
bool prop_grids(arena *memory, bool with_sparse, rs_array *grids); /* The sparse one is number 2. */

/* One set of splats of all shapes in the unit cube, with harmonics of degree 3. Likewise. */
bool prop_splats(arena *memory, rs_array *sets);

/* A gyroid, whose tunnels send rays all over it, with every channel and two materials. NULL after a failure.
 */
struct svo *prop_octree(uint32_t resolution, rs_error *error);

#endif
