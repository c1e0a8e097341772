/* Writes the cameras of a run's images as the transforms.json that NeRF tools read; docs/long-renders.md
 * gives its conventions. */
#ifndef HOST_SESSION_CAMERAS_H
#define HOST_SESSION_CAMERAS_H

#include "host/base/json_writer.h"
#include "host/base/output.h"
#include "host/compile/compile.h"

typedef struct camera_file {
    output_file output;
    json_writer json;
    rs_rect crop; /* The matrices are those of the pixels that are written. */
    bool has_frames;
} camera_file;

/* After success, end with cameras_commit() or with output_abandon(). */
bool cameras_open(camera_file *file, const char *path, rs_rect crop, rs_error *error);

/* Adds the scene's present frame, whose number is from 1. */
bool cameras_add(camera_file *file, const compiled_scene *built, uint32_t frame, const char *image_path,
                 rs_error *error);

bool cameras_commit(camera_file *file, rs_error *error);

#endif
