/* Roughens what a path meets after it has scattered diffusely, which trades sharp caustics for less noise. */
#ifndef KERNEL_STAGES_BLURRING_H
#define KERNEL_STAGES_BLURRING_H

#include "kernel_src/state/queue.h"

/* The least roughness of the surface that the path has hit. */
RS_DEVICE float blurring(const rs_queue *queue, const rs_path *path) {
    return scene_uses(queue, RS_USES_BLURRING) && (path->flags & RS_PATH_DIFFUSE)
               ? queue->scene->view.blur_glossy
               : 0.0f;
}

#endif
