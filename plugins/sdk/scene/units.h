/* Kernels square areas, which floats can hold only for lengths from about 1e-9 to 1e9. So a scene that is far
 * smaller or larger than 1 is packed at another scale. That is a power of two, which rounds nothing. */
#ifndef SDK_SCENE_UNITS_H
#define SDK_SCENE_UNITS_H

#include "plugins/sdk/scene/pack.h"

/* Sets the packed scene's `scale`, and applies it to the transforms of the source's instances. */
bool rs_choose_scale(rs_packed_scene *packed, rs_error *error);

/* Intersectors meet a shared mesh in its own space, so that must be of a moderate size too. This gives the
 * factor for its positions, and adjusts an instance's transform and the mesh's reach to it. */
double rs_scale_shared_mesh(rs_instance *instance, double reach[3]);

/* The largest size of a coordinate of a light's position, in the source's units; 0 for a sun. */
double rs_light_reach(const rs_scene *source, uint64_t light);

/* About how far from its origin a set of splats reaches. */
double rs_splats_reach(const rs_scene *source, uint32_t set);

#endif
