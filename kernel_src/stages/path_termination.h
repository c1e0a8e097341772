/* Counts bounces and ends paths: by the bounce limit, and by roulette, which adds no bias. */
#ifndef KERNEL_STAGES_PATH_TERMINATION_H
#define KERNEL_STAGES_PATH_TERMINATION_H

#include "kernel_src/state/queue.h"

/* Paths dimmer than this play roulette, and those that survive go on at this brightness. */
#define RS_ROULETTE_THROUGHPUT 0.33f
/* At the first bounce the threshold is one of these, and doubles with each further one. Under a sky most
 * paths soon escape, so roulette saves few rays; without one it must end them all. */
#define RS_OPEN_ROULETTE_THROUGHPUT 0.02f
#define RS_CLOSED_ROULETTE_THROUGHPUT 0.16f
/* After a sharp reflection or refraction a dim path may still hit a lamp, so roulette spares it for longer.
 */
#define RS_CAUSTIC_ROULETTE_THROUGHPUT 0.08f
/* A ray of a greater density has left a polished surface. */
#define RS_SHARP_DENSITY 2.0f
/* From this bounce on, even a path that loses nothing plays roulette. Its weight then grows only with the
 * square of its length, so that a thick, white cloud is neither dimmed nor speckled. */
#define RS_LONG_PATH 256u

/* The last ray that the limit allows may still find light, but does not scatter. */
RS_DEVICE bool path_termination(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    return path->bounce > queue->scene->view.max_bounces ||
           (scene_uses(queue, RS_USES_ALPHA) && (path->flags & RS_PATH_LIGHT_ONLY));
}

/* Whether it sees what camera rays see: the backdrop, alpha, holdouts and shadow catchers. */
RS_DEVICE bool path_is_in_view(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    return path->bounce == 0 || (scene_uses(queue, RS_USES_MATTES) && (path->flags & RS_PATH_LOOKING));
}

RS_DEVICE bool is_diffuse(float pdf) {
    return pdf > 0.0f && pdf < 1.0f;
}

/* Counts a bounce, and keeps what weighting a light found along the new ray will need. */
RS_DEVICE void path_turn(RS_PRIVATE rs_path *path, rs_vec3 origin, rs_vec3 direction, float pdf,
                         rs_vec3 receiving_normal) {
    const rs_ray ray = {origin, 0.0f, direction, RS_FAR};
    path->ray = ray;
    path->scatter_pdf = pdf;
    path->scatter_normal = receiving_normal;
    path->bounce++;
    path->crossings = 0;
    path->flags &= RS_PATH_LASTING;
    path->flags |= is_diffuse(pdf) ? RS_PATH_DIFFUSE : 0;
}

/* A path keeps it only in scenes where it changes. */
RS_DEVICE float roulette_unit(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    return scene_uses(queue, RS_USES_REFRACTION | RS_USES_LEARNING) ? path->roulette_unit : 1.0f;
}

RS_DEVICE float roulette_threshold(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    const bool open = scene_uses(queue, RS_USES_SUNS) || queue->scene->world.mean > 0.0f;
    const float first = open ? RS_OPEN_ROULETTE_THROUGHPUT : RS_CLOSED_ROULETTE_THROUGHPUT;
    const bool caustic =
        scene_uses(queue, RS_USES_CAUSTIC_TARGETS) &&
        (path->scatter_pdf == 0.0f || path->scatter_pdf > RS_SHARP_DENSITY || (path->flags & RS_PATH_GLAZED));
    return min_f(0.5f * first * (float)(1 << min_u(path->bounce, 8)),
                 caustic ? RS_CAUSTIC_ROULETTE_THROUGHPUT : RS_ROULETTE_THROUGHPUT);
}

/* By the path's brightness alone. What refraction has taken does not count, as it comes back outside the
 * glass. */
RS_DEVICE float survival_by_throughput(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                                       float unit) {
    return largest3(path->throughput) / (roulette_threshold(queue, path) * unit);
}

/* Called before a ray is traced, since that is the cost to save. */
RS_DEVICE bool path_survives_roulette(RS_PRIVATE rs_path *path, float wanted_chance, float random) {
    const float chance =
        min_f(path->bounce < RS_LONG_PATH ? 1.0f : 1.0f - 2.0f / (float)(int32_t)path->bounce, wanted_chance);
    path->throughput = scale3(path->throughput, 1.0f / chance);
    return random < chance;
}

#endif
