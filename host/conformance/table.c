/* The rules of the function table: sizes, errors, cancelling, threads and reopening. */
#include "host/conformance/fixture.h"

#include "host/base/abi_array.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>

#define SCENE STUDIO "material pbr; place cube turn=30;"
#define UNTOUCHED 0xa5

enum {
    SAMPLES = 4,
    GROWTH = 40 /* The bytes that a later version is taken to add to a struct. */
};

static bool is_complete(trial *test, const check *self) {
    (void)self;
    const rs_plugin *table = &test->target.plugin;
    const char *missing = !table->description ? "description"
                          : !table->extension ? "extension"
                          : !table->sort      ? "sort"
                          : !table->scan      ? "scan"
                          : !table->compact   ? "compact"
                          : !table->reduce    ? "reduce"
                                              : NULL;
    if (missing)
        return FAIL_CHECK(test, "expected every entry of version 1.0, but the table, of %u bytes, lacks '%s'",
                          table->size, missing);
    if (table->extension("an.extension.that.nobody.has"))
        return FAIL_CHECK(test, "expected extension() to give NULL for a name that it does not know");
    const rs_device_info *info = &test->target.info;
    return (info->name[0] && info->features.count > 0 && info->speed >= 0) ||
           FAIL_CHECK(test, "expected describe_device() to give a name, features, and a speed of 0 or more");
}

/* `given` is a struct that started as UNTOUCHED bytes, and was handed over with a size of `size`. */
static bool kept_within(trial *test, const void *given, uint32_t size, size_t room, const char *entry) {
    if (memcmp(given, &size, sizeof size) != 0)
        return FAIL_CHECK(test, "expected %s() to leave the host's `size` as it was", entry);
    for (size_t i = size; i < room; i++)
        if (((const uint8_t *)given)[i] != UNTOUCHED)
            return FAIL_CHECK(test, "expected %s() to write within a `size` of %u, but it wrote byte %zu",
                              entry, size, i);
    return true;
}

static bool writes_within_sizes(trial *test, const check *self) {
    rs_device_info info;
    rs_statistics statistics;
    memset(&info, UNTOUCHED, sizeof info);
    memset(&statistics, UNTOUCHED, sizeof statistics);
    const uint32_t info_size = info.size = offsetof(rs_device_info, features);
    const uint32_t statistics_size = statistics.size = offsetof(rs_statistics, counters);
    fixture set;
    bool ok = fixture_open(&set, test, &test->target, self->recipe, NULL) &&
              set.on.plugin.describe_device(set.on.index, &info, &test->error) &&
              kept_within(test, &info, info_size, sizeof info, "describe_device");
    if (ok)
        set.on.plugin.read_statistics(set.on.handle, &statistics);
    ok = ok && kept_within(test, &statistics, statistics_size, sizeof statistics, "read_statistics");
    fixture_close(&set);
    return ok;
}

/* Makes an array's structs as long as a later host's would be. */
static bool grow(arena *memory, rs_array *array) {
    const uint32_t size = (uint32_t)array->stride + GROWTH;
    uint8_t *grown = arena_allocate(memory, array->count, size);
    for (uint64_t i = 0; grown && i < array->count; i++) {
        memcpy(grown + i * size, &ABI_ELEMENT(uint8_t, *array, i), array->stride);
        memcpy(grown + i * size, &size, sizeof size);
    }
    *array = (rs_array){grown, array->count, size};
    return grown != NULL;
}

static bool render_as_later_host(fixture *set) {
    recipe *made = &set->scene;
    rs_array *arrays[] = {
        &made->camera.parameters,    &made->lights[0].parameters, &made->materials[0].parameters,
        &made->meshes[0].attributes, &made->scene.lights,         &made->scene.materials,
        &made->scene.meshes,         &made->scene.instances,      &made->film.channels};
    rs_array description = ABI_ARRAY(&made->scene, 1);
    rs_array film = ABI_ARRAY(&made->film, 1);
    bool grown = true;
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        grown = grown && grow(&made->memory, arrays[i]);
    if (!grown || !grow(&made->memory, &description) || !grow(&made->memory, &film))
        return FAIL_MEMORY(&set->test->error, "a scene");
    return FIXTURE_CALL(set, load_scene, description.data, RS_CHANGED_ALL) &&
           FIXTURE_CALL(set, clear_film, film.data) &&
           fixture_trace_tiles(set, ABI_ARRAY(set->tiles, set->tile_count), 0, SAMPLES) && fixture_read(set);
}

/* Takes the outcome of a call that had to fail. */
static bool refused(trial *test, bool succeeded, const char *what) {
    const rs_error error = test->error;
    test->error = NO_ERROR;
    test->skipped = false;
    const size_t length = strnlen(error.message, sizeof error.message);
    if (succeeded)
        return FAIL_CHECK(test, "expected %s to be refused", what);
    if (error.kind != RS_ERROR_INPUT && error.kind != RS_ERROR_UNSUPPORTED)
        return FAIL_CHECK(test, "expected RS_ERROR_INPUT or _UNSUPPORTED for %s, not kind %u", what,
                          error.kind);
    return (length > 0 && error.message[length - 1] != ' ' && error.message[length - 1] != '\n') ||
           FAIL_CHECK(test, "expected a message, with no final line break, for %s", what);
}

static bool render_after_errors(fixture *set) {
    trial *test = set->test;
    fixture unopened;
    const bool opened = fixture_open(&unopened, test, &test->target, NULL, "an_option_that_nobody_has=1");
    fixture_close(&unopened);
    const rs_film *film = &set->scene.film;
    const rs_rect outside = {film->width, 0, 1, 1};
    return refused(test, opened, "an unknown option") &&
           refused(test, fixture_trace_tiles(set, ABI_ARRAY(set->tiles, 1), 0, 1),
                   "trace() without a scene") &&
           fixture_load(set, RS_CHANGED_ALL) &&
           refused(test, FIXTURE_CALL(set, read_film, outside, set->sums, 64),
                   "read_film() outside the window") &&
           refused(test, fixture_trace_tiles(set, ABI_ARRAY(&set->tile_count, 1), 0, 1),
                   "a tile outside the window") &&
           fixture_render(set, RS_CHANGED_ALL, SAMPLES);
}

typedef struct canceller {
    uint32_t calls, calls_allowed;
    bool out_of_range;
} canceller;

static bool cancel_soon(void *context, double share) {
    canceller *state = context;
    state->out_of_range |= !(share >= 0 && share <= 1);
    return ++state->calls <= state->calls_allowed;
}

/* Each job is cancelled a little later than the last, and the next takes up the tiles that it says are left.
 */
static bool render_cancelled(fixture *set) {
    bool ok = fixture_load(set, RS_CHANGED_ALL);
    uint64_t first = 0;
    for (uint32_t calls_allowed = 0; ok && calls_allowed < 3 && first < set->tile_count; calls_allowed++) {
        canceller state = {.calls_allowed = calls_allowed};
        const rs_job job = {sizeof job,  0,
                            SAMPLES,     ABI_ARRAY(set->tiles + first, set->tile_count - first),
                            cancel_soon, &state};
        uint64_t done = UINT64_MAX;
        ok = FIXTURE_CALL(set, trace, &job, &done);
        if (ok && (state.calls == 0 || state.out_of_range))
            ok = FAIL_CHECK(set->test, "expected progress() to be told of shares from 0 to 1");
        if (ok && done > job.tiles.count)
            ok = FAIL_CHECK(set->test, "expected at most %" PRIu64 " tiles done, not %" PRIu64,
                            job.tiles.count, done);
        first += done;
    }
    return ok &&
           fixture_trace_tiles(set, ABI_ARRAY(set->tiles + first, set->tile_count - first), 0, SAMPLES) &&
           fixture_read(set);
}

static void *render_on_thread(void *set) {
    return fixture_render(set, RS_CHANGED_ALL, SAMPLES) ? set : NULL;
}

/* One device is opened and closed here but used on another thread, while a second is busy here. */
static bool render_beside_another(fixture *set) {
    trial other_test = *set->test;
    fixture other;
    pthread_t thread;
    void *result = NULL;
    bool ok = true;
    if (fixture_open(&other, &other_test, &other_test.target, SCENE, NULL) &&
        (pthread_create(&thread, NULL, render_on_thread, &other) == 0 ||
         FAIL_CHECK(&other_test, "cannot start a thread"))) {
        ok = fixture_render(set, RS_CHANGED_ALL, SAMPLES);
        pthread_join(thread, &result);
    }
    if (ok && !result)
        ok = FAIL_CHECK(set->test, "%s", other_test.error.message);
    ok = ok && fixture_same_bits(set, &other, "from two devices that are open at once");
    fixture_close(&other);
    return ok && fixture_render(set, RS_CHANGED_ALL, SAMPLES);
}

static bool counts_stages(trial *test, const check *self) {
    fixture set;
    rs_statistics statistics = {.size = sizeof statistics};
    bool ok = fixture_open(&set, test, &test->target, self->recipe, NULL) &&
              fixture_render(&set, RS_CHANGED_ALL, SAMPLES);
    if (ok)
        set.on.plugin.read_statistics(set.on.handle, &statistics);
    uint64_t items = 0;
    for (uint64_t i = 0; ok && i < statistics.stages.count; i++) {
        const rs_stage_statistics *stage = &ABI_ELEMENT(rs_stage_statistics, statistics.stages, i);
        ok = (stage->name && stage->stages && stage->seconds >= 0) ||
             FAIL_CHECK(test, "expected stage %" PRIu64 " to have names, and a time of 0 or more", i);
        items += stage->items;
    }
    ok =
        ok && (items >= set.sum_count / FIXED_SUMS * SAMPLES ||
               FAIL_CHECK(test, "expected the stages to count an item for each path, but they count %" PRIu64,
                          items));
    fixture_close(&set);
    return ok;
}

const check table_checks[] = {
    {.name = "table.entries", .run = is_complete},
    {.name = "table.shorter_structs", .run = writes_within_sizes},
    SAME_AS_PLAIN("table.longer_structs", SCENE, SAMPLES, render_as_later_host, "from longer structs"),
    SAME_AS_PLAIN("table.errors", SCENE, SAMPLES, render_after_errors, "after refused calls"),
    SAME_AS_PLAIN("table.cancel", SCENE "film sums size=264,200;", SAMPLES, render_cancelled,
                  "from cancelled jobs and their remainders"),
    SAME_AS_PLAIN("table.reopen", SCENE, SAMPLES, render_beside_another, "after another device was closed"),
    {.name = "table.statistics", .run = counts_stages, .recipe = SCENE},
    {0}};
