/* What a node's transform does to the things that hang on it. */
#ifndef HOST_FORMATS_COMMON_PLACING_H
#define HOST_FORMATS_COMMON_PLACING_H

#include "host/base/space.h"

/* A scale of 0 on one axis is a common way to make a plane; it gets back a millionth of its size. False if
 * nothing with an area is left, which is how animations hide things. */
bool place_make_invertible(affine *map);

/* Cameras and lights look along -Z, with +Y up, whatever their node's scale. */
void place_aim(const affine *map, double position[3], double forward[3], double up[3]);

#endif
