#include "host/conformance/fixture.h"

#include "host/base/abi_array.h"
#include "host/image/write.h"
#include "host/loader/features.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define MOST_OWN_OPTIONS 8

void trial_add(trial *test, const char *format, ...) {
    const size_t used = strlen(test->error.message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(test->error.message + used, sizeof test->error.message - used, format, arguments);
    va_end(arguments);
}

const rs_diagnostics *trial_diagnostics(trial *test) {
    const rs_plugin *table = &test->target.plugin;
    const rs_diagnostics *found = table->extension ? table->extension(RS_DIAGNOSTICS_NAME) : NULL;
    if (!found)
        (void)SKIP_CHECK(test, "the plugin lacks the extension for diagnostics, which today's SDK brings");
    return found;
}

/* Adds those of the user's settings whose keys the check does not set itself. */
static void add_settings(rs_array settings, rs_option *given, uint64_t *count) {
    const uint64_t own = *count;
    for (uint64_t i = 0; i < settings.count; i++) {
        const rs_option setting = ABI_ELEMENT(rs_option, settings, i);
        uint64_t match = 0;
        while (match < own && strcmp(given[match].key, setting.key) != 0)
            match++;
        if (match == own)
            given[(*count)++] = setting;
    }
}

static bool open_device(fixture *set, rs_array settings, const char *options) {
    char text[256];
    snprintf(text, sizeof text, "%s", options ? options : "");
    rs_option *given = arena_allocate(&set->scene.memory, MOST_OWN_OPTIONS + settings.count, sizeof *given);
    if (!given)
        return FAIL_MEMORY(&set->test->error, "the device's options");
    rs_open_request request = {.size = sizeof request,
                               .index = set->on.index,
                               .threads = set->test->threads,
                               .options = ABI_ARRAY(given, 0)};
    for (char *rest = text, *word; (word = strtok_r(rest, " ", &rest));) {
        const char *key = strsep(&word, "=");
        if (strcmp(key, "threads") == 0)
            request.threads = (uint32_t)strtoul(word, NULL, 10);
        else
            given[request.options.count++] = (rs_option){sizeof(rs_option), key, word};
    }
    const bool has_own = request.options.count > 0;
    add_settings(settings, given, &request.options.count);
    rs_error *error = &set->test->error;
    if (device_open(&set->on, &request, error))
        return true;
    set->test->skipped = has_own && (error->kind == RS_ERROR_INPUT || error->kind == RS_ERROR_UNSUPPORTED);
    return false;
}

bool fixture_open(fixture *set, trial *test, const device *which, const char *text, const char *options) {
    *set = (fixture){.test = test, .on = *which};
    if (!recipe_make(text ? text : "", &set->scene, &test->error))
        return false;
    const rs_film *film = &set->scene.film;
    if (text &&
        !features_check(which, &(device_needs){.description = &set->scene.scene, .channels = film->channels},
                        &test->error)) {
        test->skipped = true;
        return false;
    }
    set->tile_count = ((film->width - 1) / RS_TILE_SIZE + 1) * ((film->height - 1) / RS_TILE_SIZE + 1);
    set->sum_count = (size_t)film->width * film->height * film->channels.count;
    set->tiles = allocate_array(set->tile_count, sizeof *set->tiles);
    set->sums = calloc(set->sum_count, sizeof *set->sums);
    if (!set->tiles || !set->sums)
        return FAIL_MEMORY(&test->error, "a film");
    for (uint32_t i = 0; i < set->tile_count; i++)
        set->tiles[i] = i;
    return open_device(set, which == &test->target ? test->settings : (rs_array){0}, options);
}

void fixture_close(fixture *set) {
    device_close(&set->on);
    recipe_free(&set->scene);
    free(set->tiles);
    free(set->sums);
    *set = (fixture){0};
}

bool fixture_load(fixture *set, uint32_t changed) {
    return FIXTURE_CALL(set, load_scene, &set->scene.scene, changed) &&
           FIXTURE_CALL(set, clear_film, &set->scene.film);
}

bool fixture_trace_tiles(fixture *set, rs_array tiles, uint32_t first_sample, uint32_t sample_count) {
    const rs_job job = {
        .size = sizeof job, .first_sample = first_sample, .sample_count = sample_count, .tiles = tiles};
    uint64_t done = 0;
    return FIXTURE_CALL(set, trace, &job, &done) &&
           (done == tiles.count ||
            FAIL_CHECK(set->test,
                       "expected trace() to report all %" PRIu64 " tiles done, but it reports %" PRIu64,
                       tiles.count, done));
}

bool fixture_read(fixture *set) {
    const rs_film *film = &set->scene.film;
    const size_t row = film->width * film->channels.count;
    int64_t *corner = set->sums + film->window.y * row + film->window.x * film->channels.count;
    return FIXTURE_CALL(set, read_film, film->window, corner, row * sizeof *corner);
}

bool fixture_render(fixture *set, uint32_t changed, uint32_t samples) {
    return fixture_load(set, changed) &&
           fixture_trace_tiles(set, ABI_ARRAY(set->tiles, set->tile_count), 0, samples) && fixture_read(set);
}

bool fixture_same_bits(const fixture *plain, const fixture *other, const char *change) {
    size_t first = 0;
    size_t count = 0;
    for (size_t i = plain->sum_count; i-- > 0;)
        if (plain->sums[i] != other->sums[i]) {
            first = i;
            count++;
        }
    if (count == 0)
        return true;
    const rs_film *film = &plain->scene.film;
    const size_t pixel = first / film->channels.count;
    (void)FAIL_CHECK(plain->test,
                     "expected the same bits %s, but %zu sums differ: '%s' of pixel (%zu, %zu) is %" PRId64
                     " in place of %" PRId64,
                     change, count, plain->scene.channels[first % film->channels.count].name,
                     pixel % film->width, pixel / film->width, other->sums[first], plain->sums[first]);
    fixture_save(plain, plain->sums, "expected");
    fixture_save(other, other->sums, "found");
    return false;
}

bool fixture_same_as_plain(trial *test, const check *self) {
    fixture plain = {0};
    fixture other = {0};
    bool same = fixture_open(&plain, test, &test->target, self->recipe, NULL) &&
                fixture_render(&plain, RS_CHANGED_ALL, (uint32_t)self->values[0]);
    device_close(&plain.on);
    same = same && fixture_open(&other, test, &test->target, self->recipe, self->options) &&
           self->render(&other) && fixture_same_bits(&plain, &other, self->change);
    fixture_close(&plain);
    fixture_close(&other);
    return same;
}

void fixture_save(const fixture *set, const int64_t *sums, const char *suffix) {
    const rs_film *film = &set->scene.film;
    const size_t count = film->channels.count;
    float *means = allocate_array(set->sum_count, sizeof *means);
    if (!means)
        return;
    for (size_t i = 0; i < set->sum_count; i++) {
        const double samples = i % count == SUM_SAMPLES ? 1 : fmax((double)sums[i - i % count], 1);
        means[i] = (float)ldexp((double)sums[i] / samples, -set->scene.channels[i % count].exponent);
    }
    exr_channel channels[RECIPE_LIST_LENGTH];
    for (size_t i = 0; i < count; i++)
        channels[i] = (exr_channel){
            i < FIXED_SUMS ? (const char *[]){"samples", "R", "G", "B"}[i] : set->scene.channels[i].name,
            RS_FORMAT_FLOAT, means + i, count * sizeof *means, film->width * count * sizeof *means};
    const exr_request request = {
        .width = film->width, .height = film->height, .channels = channels, .channel_count = count};
    char path[1024];
    snprintf(path, sizeof path, "%s/%s.%s.exr", set->test->image_folder, set->test->name, suffix);
    mkdir(set->test->image_folder, 0777);
    rs_error cause = NO_ERROR;
    if (write_exr(path, &request, 1, &cause))
        trial_add(set->test, "\nsaved %s", path);
    else
        trial_add(set->test, "\n%s", cause.message);
    free(means);
}
