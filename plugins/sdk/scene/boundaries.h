/* What is kept of a scene to tell, for any camera, which media and solids its rays start in. */
#ifndef SDK_SCENE_BOUNDARIES_H
#define SDK_SCENE_BOUNDARIES_H

#include "plugins/sdk/scene/pack.h"

typedef struct rs_boundaries {
    uint32_t world_medium; /* Or RS_NONE. */
    uint32_t count;
    rs_blob bodies, meshes;
} rs_boundaries;

/* Call rs_boundaries_free() afterwards, also after a failure. */
bool rs_boundaries_keep(const rs_packed_scene *packed, rs_boundaries *boundaries, rs_error *error);
void rs_boundaries_free(rs_boundaries *boundaries);

bool rs_place_camera(const rs_boundaries *boundaries, const rs_camera_data *camera, rs_camera_place *place,
                     rs_error *error);

#endif
