/* The set-up for a model that came with no scene: its up axis, a camera, light, a ground and the exposure. It
 * reads the compiled scene, and sets ordinary keys of a copy of the user's scene, only where that leaves them
 * open. So writing the copy out gives a scene file that renders the same picture. */
#ifndef HOST_SETUP_SETUP_H
#define HOST_SETUP_SETUP_H

#include "host/compile/builder.h"

typedef struct scene_setup {
    scene *keys;
    scene_builder *builder;
    bool exposes_for_map; /* The exposure waits for the world's image. */
} scene_setup;

/* Once the model is read: its own settings, and its up axis. */
bool set_up_settings(scene_setup *setup);

/* Once it is placed: the camera, the light and the ground. */
bool set_up_stage(scene_setup *setup);

/* Once the world's image is read. */
bool set_up_exposure(scene_setup *setup);

#endif
