#include "plugins/sdk/learn/learning.h"

#include "common/threads.h"
#include "plugins/sdk/film/film.h"
#include "plugins/sdk/learn/lesson.h"
#include "plugins/sdk/scene/scene.h"
#include "plugins/sdk/schedule/tracer.h"

#include <stdlib.h>

/* The first generation is trained on this many paths, and each further one, with the tables of the last, on
 * four times as many new ones. */
#define FIRST_PATHS 4096u
/* A generation serves from the start if it takes no more paths than this many samples do. Otherwise it waits
 * until the samples before it have traced this many times as many. */
#define SAMPLES_AT_ONCE 1.5f
#define PATIENCE 3
/* A scene is enclosed if at least this share of its scattered rays meets another surface. Most of its light
 * then comes from a few directions, and by way of other surfaces. */
#define ENCLOSED_SHARE 0.7
#define ENCLOSED_RECORDS 2.5 /* Its paths also have at least this many vertices, on average. */

/* Learning pays from about this relative variance of one sample on: below, stratified numbers have removed
 * most noise anyway. Where all geometry stays in a cache, rays are so cheap that its look-ups weigh several
 * times as much. */
#define LEAST_VARIANCE 1
#define LEAST_VARIANCE_OF_SMALL_SCENE 3
#define SMALL_SCENE_BYTES (2u << 20)

/* In the open it pays only by the light samples that it spares: from this many for each vertex on. */
#define LEAST_SPARED_SAMPLES 0.5f
/* That takes fewer generations. */
#define OPEN_GENERATIONS 3u

static uint32_t training_paths(uint32_t generation) {
    return FIRST_PATHS << 2 * generation;
}

/* It is a power of two, so that a render of as many samples does not pay for tables that it hardly uses. */
static uint32_t first_sample(const rs_learning *learning, uint32_t generation) {
    const double samples = training_paths(generation) / ((double)learning->width * learning->height);
    return generation == 0 || samples < SAMPLES_AT_ONCE ? 0 : 1u << (int)ceil(log2(PATIENCE * samples));
}

/* Closes the gaps that short paths have left, and returns the number of records. */
static uint32_t gather_records(rs_record *records, uint32_t paths) {
    uint32_t count = 0;
    for (const rs_record *path = records; path < records + (size_t)paths * RS_RECORDS_PER_PATH;
         path += RS_RECORDS_PER_PATH)
        for (uint32_t depth = 0; depth < RS_RECORDS_PER_PATH && path[depth].albedo > 0; depth++) {
            const bool continues = depth + 1 < RS_RECORDS_PER_PATH && path[depth + 1].albedo > 0;
            records[count] = path[depth];
            records[count].depth = (uint8_t)depth;
            records[count++].continues = continues;
        }
    return count;
}

static bool is_enclosed(const rs_lesson *lesson) {
    double sent = 0, arrived = 0;
    for (const rs_record *record = lesson->records; record < lesson->records + lesson->record_count;
         record++) {
        sent += rs_record_scatters(record) ? record->albedo : 0;
        arrived += record->continues ? record[1].arrived : 0;
    }
    return lesson->record_count >= ENCLOSED_RECORDS * lesson->path_count && arrived >= ENCLOSED_SHARE * sent;
}

/* Fills `records` for the lesson's paths. */
static bool trace_paths(rs_device *device, const rs_job *job, rs_lesson *lesson, rs_record *records,
                        bool *cancelled, rs_error *error) {
    /* No two generations have a path in common. */
    const uint32_t first = device->tracer->learning.generations * training_paths(RS_GENERATIONS - 1);
    uint32_t paths = min_u(lesson->path_count, RS_LOT_PATHS);
    uint64_t bytes = (uint64_t)paths * RS_RECORDS_PER_PATH * sizeof(rs_record);
    for (; bytes > device->limits.max_allocation_bytes && paths > RS_BLOCK_PIXELS; bytes /= 2)
        paths /= 2;
    rs_memory memory = {0};
    bool ok = rs_memory_reserve(device, &memory, bytes, "learning", error);
    for (uint32_t done = 0; ok && done < lesson->path_count && !*cancelled; done += paths) {
        rs_record *lot = records + lesson->record_count;
        ok = rs_stream_finish(device, device->stream,
                              rs_launch_clear(device, device->stream, &memory, bytes, error), error) &&
             rs_trace_training(device, first + done, paths, memory.buffer, error) &&
             rs_memory_read(device, device->stream, &memory, lot, bytes, error);
        if (ok)
            lesson->record_count += gather_records(lot, paths);
        *cancelled = job->progress && !job->progress(job->progress_context, 0);
    }
    rs_memory_release(device, &memory);
    return ok;
}

static bool add_generation(rs_device *device, rs_lesson *lesson, rs_error *error) {
    rs_learning *learning = &device->tracer->learning;
    lesson->uses = rs_learning_uses(device);
    lesson->threads = device->threads;
    lesson->is_open = learning->is_open;
    lesson->header.first_sample = first_sample(learning, learning->generations);
    if (!rs_learn_lesson(lesson, &learning->tables, error))
        return false;
    ((rs_generation *)rs_blob_at(&learning->tables, 0))[learning->generations] = lesson->header;
    learning->cells = lesson->cell_count;
    return rs_memory_fill(device, &learning->memory, learning->tables.bytes, learning->tables.size,
                          "learning", error);
}

/* The first training paths need tables too: those of no records, which the first generation then replaces. */
static bool start(rs_device *device, rs_error *error) {
    rs_generation none[RS_GENERATIONS];
    for (int i = 0; i < RS_GENERATIONS; i++)
        none[i] = (rs_generation){.first_sample = RS_NO_INDEX};
    uint32_t offset;
    device->tracer->learning.seeks_windows = device->scene->world_shines;
    return rs_blob_append(&device->tracer->learning.tables, none, sizeof none, &offset, error) &&
           add_generation(device, &(rs_lesson){0}, error);
}

static void decline(rs_device *device) {
    rs_learning *learning = &device->tracer->learning;
    learning->declined = true;
    learning->seeks_windows = false;
    learning->cells = 0;
    rs_memory_release(device, &learning->memory);
}

static bool learning_pays(const rs_device *device, const rs_lesson *first) {
    const bool is_small = device->scene->geometry.bytes < SMALL_SCENE_BYTES;
    return first->is_open
               ? first->spared_samples >= LEAST_SPARED_SAMPLES
               : first->plain_variance >= (is_small ? LEAST_VARIANCE_OF_SMALL_SCENE : LEAST_VARIANCE);
}

/* Makes the next generation. The first also decides for all of them how, and whether, to go on. */
static bool take_lesson(rs_device *device, rs_lesson *lesson, rs_error *error) {
    rs_learning *learning = &device->tracer->learning;
    const bool decides = learning->generations == 0;
    learning->paths += lesson->path_count;
    learning->is_open |= decides && !is_enclosed(lesson);
    learning->seeks_windows &= !learning->is_open;
    if (!add_generation(device, lesson, error))
        return false;
    learning->generations++;
    if (decides && device->scene->learn == RS_LEARN_WHERE_IT_PAYS && !learning_pays(device, lesson))
        decline(device);
    return true;
}

static bool train_generation(rs_device *device, const rs_job *job, bool *cancelled, rs_error *error) {
    const uint32_t paths = training_paths(device->tracer->learning.generations);
    rs_record *records =
        rs_allocate((uint64_t)paths * RS_RECORDS_PER_PATH, sizeof *records, "learning", error);
    rs_lesson lesson = {.records = records, .path_count = paths};
    const bool ok = records && trace_paths(device, job, &lesson, records, cancelled, error) &&
                    (*cancelled || take_lesson(device, &lesson, error));
    free(records);
    return ok;
}

/* Training in an octree would read many pages for few rays, and its rays cannot split. For a tiny image, even
 * the paths that decide would cost more than a sample. */
static bool may_learn(const rs_device *device) {
    const rs_loaded_scene *scene = device->scene;
    const rs_learning *learning = &device->tracer->learning;
    return scene->learn == RS_LEARN_ALWAYS ||
           (scene->learn == RS_LEARN_WHERE_IT_PAYS && !(scene->uses & RS_USES_OCTREES) &&
            !learning->declined && (uint64_t)learning->width * learning->height >= FIRST_PATHS);
}

bool rs_learn(rs_device *device, const rs_job *job, bool *cancelled, rs_error *error) {
    rs_learning *learning = &device->tracer->learning;
    if (learning->width != device->film->width || learning->height != device->film->height)
        rs_forget_learning(device);
    learning->width = device->film->width;
    learning->height = device->film->height;
    const double start_time = rs_seconds();
    bool ok = !may_learn(device) || learning->tables.size > 0 || start(device, error);
    while (ok && !*cancelled && may_learn(device) &&
           learning->generations < (learning->is_open ? OPEN_GENERATIONS : RS_GENERATIONS) &&
           first_sample(learning, learning->generations) < job->first_sample + job->sample_count)
        ok = train_generation(device, job, cancelled, error);
    learning->seconds += rs_seconds() - start_time;
    if (!ok)
        rs_forget_learning(device);
    return ok;
}

void rs_forget_learning(rs_device *device) {
    rs_learning *learning = &device->tracer->learning;
    rs_blob_free(&learning->tables);
    rs_memory_release(device, &learning->memory);
    *learning = (rs_learning){0};
}
