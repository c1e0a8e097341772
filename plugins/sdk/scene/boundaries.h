/* Finds the media that the camera is in. The meshes that bound them stay in host memory, for when it moves.
 */
#ifndef SDK_SCENE_BOUNDARIES_H
#define SDK_SCENE_BOUNDARIES_H

#include "plugins/sdk/scene/pack.h"

typedef struct rs_boundaries {
    rs_blob bodies; /* An array of one record for each instance that has an interior. */
    rs_blob meshes;
    uint32_t count;
    uint32_t world_medium; /* Or RS_NONE. */
} rs_boundaries;

/* Call rs_boundaries_free() afterwards, also after a failure. */
bool rs_boundaries_keep(const rs_packed_scene *packed, rs_boundaries *boundaries, rs_error *error);
void rs_boundaries_free(rs_boundaries *boundaries);

bool rs_media_at(const rs_boundaries *boundaries, rs_vec3 point, rs_media *media, rs_error *error);

#endif
