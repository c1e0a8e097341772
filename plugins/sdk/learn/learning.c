#include "plugins/sdk/learn/learning.h"

#include "plugins/sdk/base/threads.h"
#include "plugins/sdk/film/film.h"
#include "plugins/sdk/learn/lesson.h"
#include "plugins/sdk/scene/scene.h"
#include "plugins/sdk/schedule/tracer.h"

#include <stdlib.h>

#define LOT_RECORDS ((uint64_t)RS_TRAINING_PATHS * RS_RECORDS_PER_PATH)

/* Each generation is trained with the one before it, on this many new paths. */
static uint32_t training_paths(uint32_t generation) {
    return (uint32_t)4096.0f << 2 * generation;
}

/* A generation waits until the samples before it have traced this many times as many paths as it takes. */
#define PATIENCE 3.0f

/* It is a power of two, so that a render of as many samples does not pay for tables that it hardly uses. */
static uint32_t first_sample(const rs_learning *learning, uint32_t generation) {
    const double samples = training_paths(generation) / ((double)learning->width * learning->height);
    return generation == 0 || samples < 1.5f ? 0 : 1u << (int)ceil(log2(PATIENCE * samples));
}

/* Appends the records of a lot's paths, path after path. */
static uint32_t gather_records(const rs_record *lot, uint32_t paths, rs_record *to) {
    uint32_t count = 0;
    for (uint32_t path = 0; path < paths; path++)
        for (uint32_t depth = 0;
             depth < RS_RECORDS_PER_PATH && lot[depth * RS_TRAINING_PATHS + path].albedo > 0; depth++) {
            to[count] = lot[depth * RS_TRAINING_PATHS + path];
            to[count].depth = (uint8_t)depth;
            if (depth > 0)
                to[count - 1].continues = true;
            count++;
        }
    return count;
}

/* Fills `records` for the lesson's paths. */
static bool trace_paths(rs_device *device, const rs_job *job, rs_lesson *lesson, rs_record *records,
                        bool *cancelled, rs_error *error) {
    /* No two generations have a lot in common. */
    uint32_t number = device->tracer->learning.generations << 8;
    const uint64_t bytes = LOT_RECORDS * sizeof(rs_record);
    rs_record *lot = rs_allocate(LOT_RECORDS, sizeof *lot, "learning", error);
    rs_memory memory = {0};
    bool ok = lot && rs_memory_reserve(device, &memory, bytes, "learning", error);
    for (uint32_t done = 0; ok && done < lesson->path_count && !*cancelled; done += RS_TRAINING_PATHS) {
        const uint32_t paths = min_u(lesson->path_count - done, RS_TRAINING_PATHS);
        ok = rs_stream_finish(device, device->stream,
                              rs_launch_clear(device, device->stream, &memory, bytes, error), error) &&
             rs_trace_training(device, number++, paths, memory.buffer, error) &&
             rs_memory_read(device, device->stream, &memory, lot, bytes, error);
        if (ok)
            lesson->record_count += gather_records(lot, paths, records + lesson->record_count);
        *cancelled = job->progress && !job->progress(job->progress_context, 0);
    }
    rs_memory_release(device, &memory);
    free(lot);
    return ok;
}

static bool add_generation(rs_device *device, rs_lesson *lesson, rs_error *error) {
    rs_learning *learning = &device->tracer->learning;
    lesson->uses = rs_learning_uses(device);
    lesson->threads = device->threads;
    if (!rs_learn_lesson(lesson, &learning->tables, error))
        return false;
    lesson->header.first_sample = first_sample(learning, learning->generations);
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
    return rs_blob_append(&device->tracer->learning.tables, none, sizeof none, &offset, error) &&
           add_generation(device, &(rs_lesson){0}, error);
}

static bool train_generation(rs_device *device, const rs_job *job, bool *cancelled, rs_error *error) {
    rs_learning *learning = &device->tracer->learning;
    const uint32_t paths = training_paths(learning->generations);
    rs_record *records =
        rs_allocate((uint64_t)paths * RS_RECORDS_PER_PATH, sizeof *records, "learning", error);
    rs_lesson lesson = {.records = records, .path_count = paths};
    const bool ok = records && trace_paths(device, job, &lesson, records, cancelled, error) &&
                    (*cancelled || add_generation(device, &lesson, error));
    free(records);
    if (ok && !*cancelled) {
        learning->generations++;
        learning->paths += paths;
    }
    return ok;
}

bool rs_learn(rs_device *device, const rs_job *job, bool *cancelled, rs_error *error) {
    rs_learning *learning = &device->tracer->learning;
    if (learning->width != device->film->width || learning->height != device->film->height)
        rs_forget_learning(device);
    learning->width = device->film->width;
    learning->height = device->film->height;
    if (device->scene->learn != RS_LEARN_ALWAYS || learning->declined)
        return true;
    const double start_time = rs_seconds();
    bool ok = learning->tables.size > 0 || start(device, error);
    while (ok && !*cancelled && learning->generations < RS_GENERATIONS &&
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
