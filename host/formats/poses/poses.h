/* Lists of cameras, as data sets give them. */
#ifndef HOST_FORMATS_POSES_POSES_H
#define HOST_FORMATS_POSES_POSES_H

#include "host/base/array.h"
#include "host/base/error.h"
#include "host/base/space.h"

enum {
    FISHEYE_COEFFICIENTS = 4,
    LENS_COEFFICIENTS = 8
};

/* OpenCV's k1 to k6, and then p1 and p2. A fisheye has only the first few. */
typedef struct lens_distortion {
    double values[LENS_COEFFICIENTS];
} lens_distortion;

extern const char *const coefficient_names[LENS_COEFFICIENTS];

/* An entry of a `poses` file. The intrinsics are in pixels of the image being rendered, or 0. */
typedef struct camera_pose {
    affine to_user; /* From +X right and +Y up, looking along -Z. */
    double fx, fy, cx, cy;
    bool is_fisheye;
    lens_distortion distortion;
} camera_pose;

typedef ARRAY(camera_pose) pose_list;

/* Reads a NeRF transforms.json, or text with 16 numbers for each matrix, for an image of this size. */
bool read_poses(const char *path, bool has_opencv_axes, double width, double height, pose_list *poses,
                const warnings *sink, rs_error *error);

#endif
