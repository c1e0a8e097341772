/* Ends paths: by the bounce limit, and by roulette, which adds no bias. */
#ifndef KERNEL_STAGES_PATH_TERMINATION_H
#define KERNEL_STAGES_PATH_TERMINATION_H

#include "kernel_src/state/queue.h"

/* Paths dimmer than this play roulette, and those that survive go on at this brightness. */
#define RS_ROULETTE_THROUGHPUT 0.25f
/* From this bounce on, even a path that loses nothing is likely to end within a few dozen more. */
#define RS_LONG_PATH 128u

/* The last ray that the limit allows may still find light, but does not scatter. */
RS_DEVICE bool path_termination(const rs_queue *queue, const rs_path *path) {
    return path->bounce > queue->scene->view.max_bounces;
}

/* Called before a ray is traced, since that is the cost to save. */
RS_DEVICE bool path_survives_roulette(const rs_queue *queue, rs_path *path, float random) {
    float brightness = largest3(path->throughput);
    if (scene_uses(queue, RS_USES_REFRACTION))
        brightness /= path->compression; /* It will be as bright again when it leaves the glass. */
    const float chance =
        min_f(path->bounce < RS_LONG_PATH ? 1.0f : 0.98f, brightness * (1.0f / RS_ROULETTE_THROUGHPUT));
    if (!(random < chance))
        return false;
    path->throughput = scale3(path->throughput, 1.0f / chance);
    return true;
}

#endif
