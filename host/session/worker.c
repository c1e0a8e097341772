#include "host/session/worker.h"

#include "common/threads.h"
#include "host/base/abi_array.h"
#include "host/base/system.h"
#include "host/session/pacing.h"

#include <stdatomic.h>
#include <string.h>

/* Holds a 4K image, and is more pixels than a GPU needs to stay busy. */
#define WINDOW_BYTES ((uint64_t)288 << 20)

/* Packing a tile takes about as long as starting a thread. */
#define TILES_FOR_A_THREAD 8

void worker_forget_film(worker *member) {
    free(member->held);
    member->held = NULL;
    member->window = (rs_rect){0};
}

void worker_begin(worker *member, const film_layout *layout) {
    const uint64_t quarter = member->target.info.memory_bytes / 4;
    const uint64_t tile_bytes = sizeof(int64_t) * RS_TILE_SIZE * RS_TILE_SIZE * layout->channel_count;
    member->window_tiles =
        (uint32_t)((quarter && quarter < WINDOW_BYTES ? quarter : WINDOW_BYTES) / tile_bytes) + 1;
    worker_forget_film(member);
}

static bool hold_window(worker *member, const film_layout *layout, rs_rect window, rs_error *error) {
    if (memcmp(&member->window, &window, sizeof window) == 0)
        return true;
    worker_forget_film(member);
    member->window = window;
    member->held = calloc((size_t)window.width * window.height, sizeof *member->held);
    const rs_film empty = layout_film(layout, window);
    return member->held ? member->target.plugin.clear_film(member->target.handle, &empty, error)
                        : FAIL_MEMORY(error, "the film");
}

/* The sums of one row of the window's tiles, which a device copies in one piece, and the job's tiles in it.
 */
typedef struct strip {
    worker *member;
    film *sums;
    const tile_job *job;
    int64_t *pixels;
    size_t row_stride; /* In values. */
    const uint32_t *tiles;
    size_t count;
    const double *noise; /* For each of `tiles`, or NULL. */
    atomic_bool out_of_memory;
} strip;

static uint32_t *held_samples(const strip *row, uint32_t tile) {
    const rs_rect window = row->member->window;
    const uint32_t across = row->sums->layout.across;
    return &row->member->held[(tile / across - window.y) * window.width + tile % across - window.x];
}

static int64_t *tile_pixels(const strip *row, uint32_t tile) {
    const film_layout *layout = &row->sums->layout;
    return row->pixels +
           (size_t)(tile % layout->across - row->member->window.x) * RS_TILE_SIZE * layout->channel_count;
}

static rs_rect strip_rect(const strip *row) {
    const rs_rect window = row->member->window;
    return layout_pixels(&row->sums->layout,
                         (rs_rect){window.x, row->tiles[0] / row->sums->layout.across, window.width, 1});
}

static void for_each_tile(strip *row, void (*work)(void *context, size_t index)) {
    const uint32_t useful = (uint32_t)(row->count / TILES_FOR_A_THREAD) + 1;
    parallel_for(MIN(row->member->threads, useful), row->count, work, row);
}

static void load_tile(void *context, size_t index) {
    const strip *row = context;
    const uint32_t tile = row->tiles[index];
    film_load_tile(row->sums, tile, tile_pixels(row, tile), row->row_stride);
    *held_samples(row, tile) = row->job->first_sample;
}

static bool restore_strip(strip *row, rs_error *error) {
    const worker *member = row->member;
    bool is_stale = false;
    for (size_t i = 0; i < row->count; i++)
        is_stale |= *held_samples(row, row->tiles[i]) != row->job->first_sample;
    if (!is_stale)
        return true;
    const uint32_t leftmost = row->tiles[0] - row->tiles[0] % row->sums->layout.across + member->window.x;
    memset(held_samples(row, leftmost), 0, member->window.width * sizeof *member->held);
    memset(row->pixels, 0, sizeof *row->pixels * row->row_stride * RS_TILE_SIZE);
    for_each_tile(row, load_tile);
    return member->target.plugin.restore_film(member->target.handle, strip_rect(row), row->pixels,
                                              row->row_stride * sizeof *row->pixels, error);
}

static void store_tile(void *context, size_t index) {
    strip *row = context;
    film *sums = row->sums;
    const uint32_t tile = row->tiles[index];
    if (!film_store_tile(sums, tile, tile_pixels(row, tile), row->row_stride, row->job->end_sample)) {
        row->out_of_memory = true;
        return;
    }
    const rs_rect rect = layout_tile_rect(&sums->layout, tile);
    const uint32_t pixels = rect.width * rect.height;
    sums->tiles[tile].settled = row->noise && tile_noise(row->noise[index], pixels) < sums->noise_threshold &&
                                (double)pixels * row->job->end_sample >=
                                    least_tile_paths(sums->glint_contrast, sums->noise_threshold);
    *held_samples(row, tile) = row->job->end_sample;
}

static bool store_strip(strip *row, rs_error *error) {
    const device *target = &row->member->target;
    if (!target->plugin.read_film(target->handle, strip_rect(row), row->pixels,
                                  row->row_stride * sizeof *row->pixels, error))
        return false;
    for_each_tile(row, store_tile);
    for (size_t i = 0; i < row->count; i++) {
        const rs_rect rect = layout_tile_rect(&row->sums->layout, row->tiles[i]);
        row->member->paths +=
            (uint64_t)rect.width * rect.height * (row->job->end_sample - row->job->first_sample);
    }
    return !row->out_of_memory || FAIL_MEMORY(error, "the film");
}

/* Goes through the job's first `count` tiles. */
static bool for_each_strip(strip *row, size_t count, const double *noise,
                           bool (*use)(strip *row, rs_error *error), rs_error *error) {
    const uint32_t across = row->sums->layout.across;
    for (size_t first = 0; first < count; first += row->count) {
        row->tiles = row->job->tiles + first;
        row->noise = noise ? noise + first : NULL;
        for (row->count = 1;
             first + row->count < count && row->tiles[row->count] / across == row->tiles[0] / across;)
            row->count++;
        if (!use(row, error))
            return false;
    }
    return true;
}

/* `noise` has room for each tile if it is to be measured, and is otherwise NULL. */
static bool run_job(strip *row, double *noise, rs_error *error) {
    worker *member = row->member;
    const tile_job *job = row->job;
    const device *target = &member->target;
    const rs_job work = {sizeof work,
                         job->first_sample,
                         job->end_sample - job->first_sample,
                         ABI_ARRAY(job->tiles, job->count),
                         job->progress,
                         job->context};
    const double start = rs_seconds();
    uint64_t done = 0;
    if (!hold_window(member, &row->sums->layout, job->window, error) ||
        !for_each_strip(row, job->count, NULL, restore_strip, error) ||
        !target->plugin.trace(target->handle, &work, &done, error))
        return false;
    if (done > job->count || (done < job->count && job->progress(job->context, 0)))
        return FAIL_RUNTIME(error, "it left tiles out of a job");
    const rs_measurement measurement = {sizeof measurement, RS_MEASURE_NOISE,
                                        layout_dark_level(&row->sums->layout, NOISE_FLOOR_STOPS),
                                        ABI_ARRAY(job->tiles, done), noise};
    if ((noise && !target->plugin.measure_film(target->handle, &measurement, error)) ||
        !for_each_strip(row, done, noise, store_strip, error))
        return false;
    member->recent_work = member->recent_work / 2 + (double)done * work.sample_count;
    member->recent_seconds = member->recent_seconds / 2 + rs_seconds() - start;
    return true;
}

bool worker_trace(worker *member, film *sums, const tile_job *job, rs_error *error) {
    strip row = {.member = member,
                 .sums = sums,
                 .job = job,
                 .row_stride =
                     (size_t)layout_pixels(&sums->layout, job->window).width * sums->layout.channel_count};
    row.pixels = allocate_array(row.row_stride * RS_TILE_SIZE, sizeof *row.pixels);
    double *noise = allocate_array(job->count, sizeof *noise);
    const bool traced = row.pixels && noise ? run_job(&row, job->checks_noise ? noise : NULL, error)
                                            : FAIL_MEMORY(error, "the film");
    free(noise);
    free(row.pixels);
    if (!traced)
        worker_forget_film(member);
    return device_call(&member->target, traced, error);
}
