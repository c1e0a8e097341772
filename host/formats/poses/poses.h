/* Lists of cameras, as data sets give them. */
#ifndef HOST_FORMATS_POSES_POSES_H
#define HOST_FORMATS_POSES_POSES_H

#include "host/base/array.h"
#include "host/base/error.h"
#include "host/base/space.h"

/* An entry of a `poses` file. The intrinsics are in pixels of the image being rendered, or 0. */
typedef struct camera_pose {
    affine to_user; /* From +X right and +Y up, looking along -Z. */
    double fx, fy, cx, cy;
} camera_pose;

typedef ARRAY(camera_pose) pose_list;

/* Reads a NeRF transforms.json, or text with 16 numbers for each matrix, for an image of this size. */
bool read_poses(const char *path, bool has_opencv_axes, double width, double height, pose_list *poses,
                const warnings *sink, rs_error *error);

#endif
