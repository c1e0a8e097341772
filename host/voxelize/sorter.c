#include "host/voxelize/sorter.h"

#include "host/base/system.h"
#include "host/voxelize/runs.h"

#include <string.h>
#include <unistd.h>

enum {
    MOST_SHARES = 64,
    PROBES_PER_SHARE = 32
};

/* A range of keys, which one thread sorts and packs. */
typedef struct share {
    size_t start, count;
    run blocks;
    bool ok;
    rs_error error;
} share;

struct sorter {
    pthread_mutex_t lock;
    run_store store;
    uint32_t threads;
    voxel *buffer, *spare;
    size_t held, capacity, most_readers;
    uint64_t count, used;
    share shares[MOST_SHARES];
    ARRAY(run) runs;
    run_reader *readers;
    ARRAY(run_reader *) heap; /* The lowest key first. */
};

sorter *sorter_start(uint64_t memory_bytes, const char *spill_folder, uint32_t threads) {
    /* Longer runs than this gain nothing, and sort more slowly. */
    const size_t longest_run = 1 << 23, capacity = memory_bytes / 3 / sizeof(voxel);
    sorter *samples = calloc(1, sizeof *samples);
    if (!samples)
        return NULL;
    pthread_mutex_init(&samples->lock, NULL);
    samples->store = (run_store){.folder = spill_folder, .memory_left = memory_bytes / 3, .descriptor = -1};
    pthread_mutex_init(&samples->store.lock, NULL);
    samples->threads = MIN(threads, MOST_SHARES);
    samples->capacity = capacity < longest_run ? capacity + 1 : longest_run;
    samples->most_readers = memory_bytes / 3 / sizeof(run_reader) + 2;
    return samples;
}

static size_t share_of(const uint64_t *limits, size_t count, uint64_t key) {
    size_t found = 0;
    for (size_t step = MOST_SHARES / 2; step; step /= 2)
        found += found + step < count && limits[found + step] <= key ? step : 0;
    return found;
}

/* Moves the samples to `spare`, split at keys that a few probes suggest. */
static void deal_shares(sorter *samples) {
    voxel probes[MOST_SHARES * PROBES_PER_SHARE], probes_spare[MOST_SHARES * PROBES_PER_SHARE];
    const size_t count = samples->threads, probe_count = count * PROBES_PER_SHARE;
    for (size_t i = 0; i < probe_count; i++)
        probes[i] = samples->buffer[i * samples->held / probe_count];
    voxels_sort(probes, probes_spare, probe_count);
    uint64_t limits[MOST_SHARES];
    size_t ends[MOST_SHARES] = {0};
    for (size_t s = 0; s < count; s++)
        limits[s] = probes[s * PROBES_PER_SHARE].key;
    for (size_t i = 0; i < samples->held; i++)
        ends[share_of(limits, count, samples->buffer[i].key)]++;
    for (size_t s = 0, start = 0; s < count; start += samples->shares[s++].count) {
        samples->shares[s] = (share){.start = start, .count = ends[s], .error = NO_ERROR};
        ends[s] = start;
    }
    for (size_t i = 0; i < samples->held; i++)
        samples->spare[ends[share_of(limits, count, samples->buffer[i].key)]++] = samples->buffer[i];
}

static void pack_share(void *context, size_t index) {
    sorter *samples = context;
    share *own = &samples->shares[index];
    voxel *next = samples->spare + own->start, *end = next + own->count;
    voxels_sort(next, samples->buffer + own->start, own->count);
    run_writer writer = {.store = &samples->store, .blocks = &own->blocks};
    pile sum, one = {.count = 1};
    bool ok = true;
    while (ok && next < end) {
        sum.first = *next++;
        for (sum.count = 1; next < end && next->key == sum.first.key; pile_add(&sum, &one))
            one.first = *next++;
        ok = run_write(&writer, &sum, &own->error);
    }
    own->ok = ok && run_flush(&writer, &own->error);
}

static bool make_run(sorter *samples, rs_error *error) {
    if (!samples->held)
        return true;
    if (!ARRAY_PUSH(&samples->runs, (run){0}))
        return FAIL_MEMORY(error, "sorting voxels");
    deal_shares(samples);
    samples->held = 0;
    parallel_for(samples->threads, samples->threads, pack_share, samples);
    run *joined = &samples->runs.data[samples->runs.count - 1];
    bool ok = true;
    for (share *part = samples->shares; part < samples->shares + samples->threads; part++) {
        if (ok && !part->ok)
            *error = part->error;
        ok = ok && part->ok &&
             (ARRAY_RESERVE(joined, joined->count + part->blocks.count) ||
              FAIL_MEMORY(error, "sorting voxels"));
        for (size_t i = 0; ok && i < part->blocks.count; i++) {
            joined->data[joined->count++] = part->blocks.data[i];
            part->blocks.data[i].memory = NULL;
        }
        run_free(&part->blocks);
    }
    return ok;
}

static bool add_locked(sorter *samples, const voxel *added, size_t count, rs_error *error) {
    if (!samples->buffer) {
        samples->buffer = allocate_array(samples->capacity, sizeof(voxel));
        samples->spare = allocate_array(samples->capacity, sizeof(voxel));
    }
    if (!samples->buffer || !samples->spare)
        return FAIL_MEMORY(error, "sorting voxels; lower --memory");
    samples->count += count;
    while (count) {
        const size_t room = samples->capacity - samples->held, taken = MIN(count, room);
        memcpy(samples->buffer + samples->held, added, taken * sizeof *added);
        samples->held += taken;
        added += taken;
        count -= taken;
        if (samples->held == samples->capacity && !make_run(samples, error))
            return false;
    }
    return true;
}

bool sorter_add(sorter *samples, const voxel *added, size_t count, rs_error *error) {
    pthread_mutex_lock(&samples->lock);
    const bool ok = add_locked(samples, added, count, error);
    pthread_mutex_unlock(&samples->lock);
    return ok;
}

static void sift_down(sorter *samples, size_t place) {
    run_reader **heap = samples->heap.data, *moved = heap[place];
    for (size_t child; (child = 2 * place + 1) < samples->heap.count; place = child) {
        child += child + 1 < samples->heap.count &&
                 heap[child + 1]->current.first.key < heap[child]->current.first.key;
        if (heap[child]->current.first.key >= moved->current.first.key)
            break;
        heap[place] = heap[child];
    }
    heap[place] = moved;
}

static bool start_merge(sorter *samples, size_t first_run, size_t count, rs_error *error) {
    free(samples->readers);
    samples->readers = calloc(count, sizeof(run_reader));
    if (!samples->readers || !ARRAY_RESERVE(&samples->heap, count))
        return FAIL_MEMORY(error, "sorting voxels");
    samples->heap.count = count;
    for (size_t i = count; i-- > 0;) {
        run_reader *reader = samples->heap.data[i] = &samples->readers[i];
        reader->store = &samples->store;
        reader->blocks = &samples->runs.data[first_run + i];
        if (!run_advance(reader, error))
            return false;
        sift_down(samples, i);
    }
    return true;
}

static bool next_pile(sorter *samples, pile *sum, rs_error *error) {
    run_reader *const *lowest = samples->heap.data;
    *sum = (*lowest)->current;
    while (sum->first.key != UINT64_MAX) {
        if (!run_advance(*lowest, error))
            return false;
        sift_down(samples, 0);
        if ((*lowest)->current.first.key != sum->first.key)
            break;
        pile_add(sum, &(*lowest)->current);
    }
    return true;
}

/* Adds a run that holds those from `first_run` on, as many as can be read at once. */
static bool merge_runs(sorter *samples, size_t first_run, rs_error *error) {
    if (!ARRAY_PUSH(&samples->runs, (run){0}))
        return FAIL_MEMORY(error, "sorting voxels");
    run_writer writer = {.store = &samples->store, .blocks = &samples->runs.data[samples->runs.count - 1]};
    bool ok = start_merge(samples, first_run, samples->most_readers, error);
    for (pile sum; ok && (ok = next_pile(samples, &sum, error)) && sum.first.key != UINT64_MAX;)
        ok = run_write(&writer, &sum, error);
    for (size_t i = 0; i < samples->most_readers; i++)
        run_free(&samples->runs.data[first_run + i]);
    return ok && run_flush(&writer, error);
}

bool sorter_finish(sorter *samples, rs_error *error) {
    bool ok = make_run(samples, error);
    free(samples->buffer);
    free(samples->spare);
    samples->buffer = samples->spare = NULL;
    size_t first_run = 0;
    for (; ok && samples->runs.count - first_run > samples->most_readers; first_run += samples->most_readers)
        ok = merge_runs(samples, first_run, error);
    return ok &&
           (!samples->runs.count || start_merge(samples, first_run, samples->runs.count - first_run, error));
}

bool sorter_next(sorter *samples, voxel *next, rs_error *error) {
    pile sum;
    next->key = UINT64_MAX;
    if (!samples->heap.count)
        return true;
    if (!next_pile(samples, &sum, error))
        return false;
    if (sum.first.key != UINT64_MAX) {
        *next = pile_mean(&sum);
        samples->used += sum.count;
    }
    return true;
}

uint64_t sorter_count(const sorter *samples) {
    return samples->count;
}

uint64_t sorter_used(const sorter *samples) {
    return samples->used;
}

uint64_t sorter_spilled_bytes(const sorter *samples) {
    return samples->store.file_bytes;
}

void sorter_free(sorter *samples) {
    if (!samples)
        return;
    for (size_t i = 0; i < samples->runs.count; i++)
        run_free(&samples->runs.data[i]);
    if (samples->store.descriptor >= 0)
        close(samples->store.descriptor);
    pthread_mutex_destroy(&samples->store.lock);
    pthread_mutex_destroy(&samples->lock);
    free(samples->runs.data);
    free(samples->readers);
    free((void *)samples->heap.data);
    free(samples->buffer);
    free(samples->spare);
    free(samples);
}
