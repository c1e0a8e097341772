/* Packs one set of Gaussian splats, with its tree, into the geometry. */
#ifndef SDK_SCENE_SPLAT_SET_H
#define SDK_SCENE_SPLAT_SET_H

#include "plugins/sdk/bvh/box.h"
#include "plugins/sdk/scene/pack.h"

typedef struct rs_packed_splats {
    bvh_box bounds; /* Empty if no splat can be seen. */
    rs_splat_set set;
} rs_packed_splats;

/* A set that the last load had is not packed again. */
bool rs_pack_splat_set(rs_packed_scene *packed, uint32_t index, rs_packed_splats *out, rs_error *error);

#endif
