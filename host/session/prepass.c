#include "host/session/prepass.h"

#include "host/film/develop.h"
#include "host/session/session.h"

/* Noise lowers a logarithmic mean. With this many samples, in pixels this large, it does so by little. */
enum {
    METERED_SIDE = 48,
    METERED_SAMPLES = 64
};

static uint32_t scaled(uint32_t length, double scale) {
    return (uint32_t)fmax(1, round(length * scale));
}

/* An empty film of the same view, whose crop has no side longer than `side`. A scene's description does not
 * depend on the image's size, only on its proportions. film_free() is due even after a failure. */
static bool plan(const film *real, uint32_t side, uint32_t groups, film *small, rs_error *error) {
    film_shape shape = real->layout.shape;
    const double scale = fmin(1, side / fmax(shape.crop.width, shape.crop.height));
    shape.width = scaled(shape.width, scale);
    shape.height = scaled(shape.height, scale);
    shape.crop = rect_overlap((rs_rect){0, 0, shape.width, shape.height},
                              (rs_rect){(uint32_t)fmin(shape.crop.x * scale, shape.width - 1),
                                        (uint32_t)fmin(shape.crop.y * scale, shape.height - 1),
                                        scaled(shape.crop.width, scale), scaled(shape.crop.height, scale)});
    shape.groups &= groups;
    *small = (film){.layout = layout_of(shape), .share = WHOLE_SHARD};
    small->tiles = calloc(layout_tile_limit(&small->layout), sizeof *small->tiles);
    return small->tiles || FAIL_MEMORY(error, "the film");
}

static bool go_on_with_job(void *context, double share) {
    (void)context, (void)share;
    return true;
}

void prepass_warm_up(device_group *group, const film *real) {
    for (worker *member = group->workers.data; member < group->workers.data + group->workers.count;
         member++) {
        film small = {0};
        if (!member->failed && plan(real, RS_TILE_SIZE, ~0U, &small, &NO_ERROR)) {
            const rs_rect all = small.layout.tiles;
            const uint32_t tile = all.y * small.layout.across + all.x;
            const tile_job job = {.window = {all.x, all.y, 1, 1},
                                  .tiles = &tile,
                                  .count = 1,
                                  .end_sample = 1,
                                  .checks_noise = real->noise_threshold > 0,
                                  .progress = go_on_with_job};
            worker trial = *member; /* Its speed and its paths are not to count. */
            trial.held = NULL;
            worker_begin(&trial, &small.layout);
            (void)worker_trace(&trial, &small, &job, &NO_ERROR);
            worker_forget_film(&trial);
            worker_forget_film(member);
        }
        film_free(&small);
    }
}

bool prepass_meter(device_group *group, const film *real, double *stops, rs_error *error) {
    const uint32_t picture_groups =
        1U << GROUP_samples | 1U << GROUP_color | 1U << GROUP_transparency | 1U << GROUP_catcher;
    film small;
    session job = {0};
    bool sound = plan(real, METERED_SIDE, picture_groups, &small, error);
    small.samples_wanted = METERED_SAMPLES;
    sound = sound && session_begin(&job, group, &small, (trace_control){.is_silent = true}, error);
    while (sound && !session_is_over(&job))
        sound = session_advance(&job, INFINITY, error);
    session_end(&job);
    if (sound) {
        worker *member = device_group_leader(group);
        worker_forget_film(member);
        sound = develop_meter(&(developer){.sums = &small, .target = &member->target, .threads = 1}, stops,
                              error);
    }
    film_free(&small);
    return sound;
}
