/* Makes the tangents that a mesh lacks, by the method of MikkTSpace (Mikkelsen 2008, "Simulation of Wrinkled
 * Surfaces Revisited"), which glTF asks for and which normal maps are baked against. They come from the mesh
 * as it is loaded, so they follow whatever deforms it. */
#ifndef SDK_SCENE_TANGENTS_H
#define SDK_SCENE_TANGENTS_H

#include "plugins/sdk/scene/mesh.h"

/* Sets the `corner_tangents` of an instance whose materials need them. The mesh's other instances share them.
 */
bool rs_pack_missing_tangents(rs_packed_scene *packed, const rs_instance *instance,
                              const rs_packed_mesh *mesh, rs_instance_data *data, rs_error *error);

#endif
