/* The camera: where the settings put it, and how it moves from frame to frame. */
#ifndef HOST_COMPILE_CAMERA_H
#define HOST_COMPILE_CAMERA_H

#include "host/compile/curve.h"
#include "host/formats/poses/poses.h"
#include "host/scene/scene.h"

struct scene_builder;

/* In the order of the words of the camera's `type`. */
typedef enum camera_type {
    CAMERA_PERSPECTIVE,
    CAMERA_ORTHOGRAPHIC,
    CAMERA_LATLONG,
    CAMERA_FISHEYE
} camera_type;

/* One frame's camera, in the user's coordinates. */
typedef struct shot {
    camera_type type;
    vector eye, target, up;
    double fov, aperture_radius;
    double focus_distance, view_height; /* 0 follows from the distance to the target. */
    double fx, fy;                      /* Pixels; 0 follows from `fov`. */
    double cx, cy;
    lens_distortion distortion; /* That of a pose, which keys have yet to replace. */
    double near, far;           /* Those of a file's camera; 0 for none. */
} shot;

/* Half of the image's height, in focal lengths. */
static inline double half_view_of(camera_type type, double fov) {
    return type == CAMERA_FISHEYE ? radians(fov) / 2 : tan(radians(fov) / 2);
}

/* Unit vectors at right angles. */
typedef struct view_axes {
    vector forward, right, up;
} view_axes;

/* A [keyframe], or a [pose]. */
typedef struct keyframe {
    uint32_t frame; /* From 0. */
    const scene_node *source;
    size_t object; /* Of a pose. */
} keyframe;

/* The keys that a [keyframe] can set. */
typedef enum moving_key {
    MOVING_POSITION,
    MOVING_LOOK_AT,
    MOVING_UP,
    MOVING_FOV,
    MOVING_APERTURE_RADIUS,
    MOVING_FOCUS_DISTANCE,
    MOVING_VIEW_HEIGHT,
    MOVING_KEY_COUNT
} moving_key;

typedef struct camera_path {
    shot rest;         /* What the [camera] section gives, framing included. */
    bool is_from_file; /* Then the next two say which camera. */
    size_t object, camera;
    pose_list poses;
    ARRAY(keyframe) keyframes;          /* By rising frame. */
    knot_list curves[MOVING_KEY_COUNT]; /* Likewise, of the keyframes that set each key. */
    uint32_t turntable;                 /* Frames in a turn, or 0. */
} camera_path;

/* ---- camera.c ---- */

/* Reads all that moves the camera, once the models are loaded. */
bool read_camera_path(struct scene_builder *builder);

/* Gives the shot of the [camera] section, once the instances are placed. */
bool find_rest_shot(struct scene_builder *builder, shot *rest);

/* False if `up` lies along the view and is not the scene's up. */
bool find_view_axes(const struct scene_builder *builder, vector direction, vector up, view_axes *axes);

/* `time` is in frames from 0, here and below. */
bool add_camera(struct scene_builder *builder, double time);

/* ---- framing.c ---- */

/* Around visit_outline()'s points, or else the scene's bounds. */
bool outline_bounds(struct scene_builder *builder, box *bounds);

/* Moves a shot along and across `direction` until the scene just fits; a fixed target stays in the centre. */
bool frame_scene(struct scene_builder *builder, vector direction, bool has_target, shot *framed);

/* ---- keyframes.c ---- */

/* For qsort(): by object, then by frame, and then in the scene's order. */
int compare_keyframes(const void *first, const void *second);

bool read_keyframes(struct scene_builder *builder);
void free_keyframes(camera_path *path);

/* Replaces those of a shot's values that any keyframe sets. */
void apply_keyframes(const struct scene_builder *builder, double time, shot *current);

#endif
