/* Writes the cameras of a run's images as the transforms.json that NeRF tools read; docs/long-renders.md
 * gives its conventions. */
#ifndef HOST_SESSION_CAMERAS_H
#define HOST_SESSION_CAMERAS_H

#include "host/base/json.h"
#include "host/compile/compile.h"

#include <raysplit/raysplit.h>

/* The camera's matrices for the pixels within `crop`. */
rs_frame_camera camera_of_crop(const scene_camera *camera, rs_rect crop);

/* Starts the document, which json_write() or cJSON_Delete() ends. */
cJSON *cameras_begin(void);

/* Adds a frame, whose number is from 1, to the document that will be saved as `path`. */
bool cameras_add(cJSON *document, const char *path, const scene_camera *whole, rs_rect crop, uint32_t frame,
                 const char *image_path, rs_error *error);

#endif
