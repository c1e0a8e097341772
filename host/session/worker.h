/* One open device at work on a film. It holds a working copy of a window of the tiles, and what it adds
 * counts only once it has been copied back, so a device that fails takes nothing with it but its last job. */
#ifndef HOST_SESSION_WORKER_H
#define HOST_SESSION_WORKER_H

#include "host/film/film.h"
#include "host/loader/device.h"

typedef struct worker {
    device target;
    uint32_t threads;
    bool failed, holds_scene;
    uint32_t window_tiles;              /* The most that it holds at once. */
    rs_rect window;                     /* In tiles; empty if it holds nothing of the film. */
    uint32_t *held;                     /* For each tile of the window, the samples in the device's copy. */
    double recent_work, recent_seconds; /* Tile samples, and their time; older jobs count for less. */
    uint64_t paths;                     /* In all. */
} worker;

typedef struct tile_job {
    rs_rect window;
    const uint32_t *tiles; /* Rising, within the window, and each with `first_sample` samples. */
    size_t count;
    uint32_t first_sample, end_sample;
    bool checks_noise; /* Tiles that are clean afterwards are settled. */
    bool (*progress)(void *context, double share);
    void *context;
} tile_job;

/* Sizes its window for a new film. */
void worker_begin(worker *member, const film_layout *layout);

/* Tells it that the device's film has been replaced. */
void worker_forget_film(worker *member);

/* Traces the job, or its first tiles if it is cancelled, and stores them. No one else may touch these tiles.
 * After a failure, each is either as it was or complete. */
bool worker_trace(worker *member, film *sums, const tile_job *job, rs_error *error);

#endif
