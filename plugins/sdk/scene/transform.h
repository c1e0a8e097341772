/* Checks an instance's transform, inverts it in doubles, and bounds what it adds to rounding errors. */
#ifndef SDK_SCENE_TRANSFORM_H
#define SDK_SCENE_TRANSFORM_H

#include "plugins/sdk/scene/pack.h"

rs_affine rs_narrow_affine(const double (*map)[4]);

/* Returns the determinant. */
double rs_invert_affine(const double (*map)[4], double (*inverse)[4]);

/* `reach` is the largest size of each of its geometry's coordinates. The data's flags say if it is in the
 * world. */
bool rs_pack_transform(const rs_instance *instance, const double *reach, rs_instance_data *data,
                       rs_error *error);

#endif
