#include "host/session/checkpoint.h"

#include "common/threads.h"
#include "host/base/output.h"
#include "host/base/path.h"
#include "host/film/film_file.h"

#define DEFAULT_INTERVAL_SECONDS 60.0

/* By default a large film, or a slow disk, is saved so seldom that it costs no more than this share of the
 * time. */
#define DEFAULT_LARGEST_COST 0.01

#define LEFT_ALONE "It is left as it is: remove it to start again, or name another file"

static bool check_fit(const char *path, const film *stored, const film *sums, differences *excused,
                      rs_error *error) {
    differences found = film_differences(stored, sums, excused);
    if (stored->share.number != sums->share.number || stored->share.count != sums->share.count)
        differences_add(&found, "the shard (%u/%u, not %u/%u)", stored->share.number, stored->share.count,
                        sums->share.number, sums->share.count);
    if (*found.text)
        return FAIL_INPUT(error, "%s: the checkpoint is of another scene; it differs in %s. " LEFT_ALONE,
                          path, found.text);
    uint32_t most = 0;
    for (uint32_t i = 0; i < layout_tile_limit(&stored->layout); i++)
        most = MAX(stored->tiles[i].samples, most);
    return most <= sums->samples_wanted || FAIL_INPUT(error,
                                                      "%s: the checkpoint has up to %u samples, more than "
                                                      "the %u asked for; give --samples %u or more",
                                                      path, most, sums->samples_wanted, most);
}

static bool read_stored(const char *path, film *stored, rs_error *error) {
    if (film_file_read(path, stored, error))
        return true;
    const rs_error cause = *error;
    error_set(error, cause.kind, "%s. " LEFT_ALONE, cause.message);
    return false;
}

bool checkpoint_resume(const char *path, film *sums, uint32_t *sampler, differences *excused,
                       rs_error *error) {
    if (!path_is_file(path))
        return output_check(path, error);
    film stored;
    const bool fits = read_stored(path, &stored, error) && check_fit(path, &stored, sums, excused, error) &&
                      output_check(path, error);
    if (fits) {
        film_tile *empty = sums->tiles;
        sums->tiles = stored.tiles;
        sums->layout = stored.layout; /* Another release may have chosen another scale for the sums. */
        sums->samples_done = MIN(stored.samples_done, sums->samples_wanted);
        stored.tiles = empty;
        *sampler = stored.sampler;
    }
    film_free(&stored);
    return fits;
}

checkpoint checkpoint_start(const char *path, double interval_seconds) {
    const double wait = interval_seconds > 0 ? interval_seconds : DEFAULT_INTERVAL_SECONDS;
    return (checkpoint){path, interval_seconds, path ? rs_seconds() + wait : INFINITY, 0};
}

bool checkpoint_save(checkpoint *saver, const film *sums, rs_error *error) {
    const double start = rs_seconds();
    const bool saved = film_file_write(saver->path, sums, error);
    const double end = rs_seconds();
    saver->saves += saved;
    saver->due_seconds = end + (saver->interval_seconds > 0
                                    ? saver->interval_seconds
                                    : fmax(DEFAULT_INTERVAL_SECONDS, (end - start) / DEFAULT_LARGEST_COST));
    return saved;
}
