/* Samples what moves while the shutter is open. Devices go from key to key in straight lines, so each thing
 * gets twice as many steps until those lines are close to its true way. */
#include "host/compile/movers.h"

/* A line may miss the way by this share of how far the thing gets from its start. A quarter turn then takes
 * 32 steps, and an object that turns shrinks by a thousandth at most. */
#define MOST_MISS 5e-4
/* It may also miss by the rounding of floats. */
#define ROUNDING 2e-7
/* A line is tested at this share of its length. It is irrational, so that no number of whole turns can hide.
 */
#define PROBE_SHARE 0.381966

enum {
    MOST_STEPS = RS_MOST_TRACK_KEYS - 1,
    MOST_VERTEX_STEPS = 8 /* Each is a copy of the mesh. */
};

/* For one group of a key's vectors, which have the same unit. */
typedef struct fit {
    double reach, miss, size;
} fit;

typedef struct sampled {
    const mover *moving;
    uint32_t steps;
    char *keys; /* One for each end of a step, and then the probe. */
    bool is_settled;
    fit fits[MOST_KEY_GROUPS];
} sampled;

typedef struct sampling {
    scene_builder *builder;
    double frame, shutter;
    sampled *all;
    size_t count;
    bool poses_models; /* Whether any that is not settled follows a model's own animation. */
} sampling;

static void *key_at(const sampled *one, size_t key) {
    return one->keys + key * one->moving->key_bytes;
}

/* Reads the keys at `place` steps into their slot of that number. */
static bool read_unsettled(const sampling *job, uint32_t steps, double place, size_t slot) {
    if (!visit_time(job->builder, job->frame + job->shutter * (place / steps - 0.5), job->poses_models))
        return false;
    for (const sampled *one = job->all; one < job->all + job->count; one++)
        if (!one->is_settled)
            read_key(job->builder, one->moving, key_at(one, slot));
    return true;
}

static void measure_step(sampled *one, uint32_t step) {
    for (size_t i = 0; i < key_vector_count(one->moving); i++) {
        const vector from = key_vector(one->moving, key_at(one, step), i);
        const vector line = vector_subtract(key_vector(one->moving, key_at(one, step + 1), i), from);
        const vector probe = key_vector(one->moving, key_at(one, one->steps + 1), i);
        const vector start = key_vector(one->moving, one->keys, i);
        fit *own = &one->fits[key_vector_group(one->moving, i)];
        own->reach = fmax(own->reach, vector_length(vector_subtract(vector_add(from, line), start)));
        own->miss =
            fmax(own->miss, vector_length(vector_subtract(probe, vector_step(from, line, PROBE_SHARE))));
        own->size = fmax(own->size, vector_length(from));
    }
}

static bool has_enough_steps(const sampled *one) {
    bool fits = true;
    for (const fit *own = one->fits; own < one->fits + MOST_KEY_GROUPS; own++)
        fits &= own->miss <= MOST_MISS * own->reach + ROUNDING * own->size;
    return fits || one->steps == (moves_vertices(one->moving) ? MOST_VERTEX_STEPS : MOST_STEPS);
}

/* Samples all that is not settled with this many steps. */
static bool try_steps(sampling *job, uint32_t steps) {
    job->poses_models = false;
    for (sampled *one = job->all; one < job->all + job->count; one++) {
        if (one->is_settled)
            continue;
        free(one->keys);
        *one = (sampled){one->moving, steps, .keys = allocate_array(steps + 2, one->moving->key_bytes)};
        if (!one->keys)
            return OUT_OF_MEMORY(job->builder);
        job->poses_models |= one->moving->follows_model;
    }
    for (uint32_t key = 0; key <= steps; key++)
        if (!read_unsettled(job, steps, key, key))
            return false;
    for (uint32_t step = 0; step < steps && steps < MOST_STEPS; step++) {
        if (!read_unsettled(job, steps, step + PROBE_SHARE, steps + 1))
            return false;
        for (sampled *one = job->all; one < job->all + job->count; one++)
            if (!one->is_settled)
                measure_step(one, step);
    }
    for (sampled *one = job->all; one < job->all + job->count; one++)
        one->is_settled = has_enough_steps(one);
    return true;
}

static bool all_are_settled(const sampling *job) {
    for (size_t i = 0; i < job->count; i++)
        if (!job->all[i].is_settled)
            return false;
    return true;
}

static bool stays(const sampled *one) {
    for (uint32_t key = 1; key <= one->steps; key++)
        if (!keys_agree(one->moving, one->keys, key_at(one, key)))
            return false;
    return true;
}

static bool keep_tracks(const sampling *job) {
    arena *memory = &job->builder->out->frame_memory;
    rs_track *tracks = arena_allocate(memory, job->count, sizeof *tracks);
    size_t count = 0;
    for (const sampled *one = job->all; tracks && one < job->all + job->count; one++) {
        if (stays(one))
            continue;
        const mover *moving = one->moving;
        const void *keys = arena_copy(memory, one->keys, one->steps + 1, moving->key_bytes);
        if (!keys)
            return OUT_OF_MEMORY(job->builder);
        tracks[count++] = (rs_track){
            sizeof *tracks, moving->kind, moving->index, {keys, one->steps + 1, moving->key_bytes}};
    }
    job->builder->out->description.motion = ABI_ARRAY(tracks, count);
    return tracks || OUT_OF_MEMORY(job->builder);
}

bool sample_shutter(scene_builder *builder, const mover_list *movers, uint32_t frame, double shutter) {
    sampling job = {builder, frame, shutter, calloc(movers->count, sizeof *job.all), .count = movers->count};
    if (!job.all)
        return OUT_OF_MEMORY(builder);
    for (size_t i = 0; i < job.count; i++)
        job.all[i].moving = &movers->data[i];
    bool sound = true;
    for (uint32_t steps = 2; sound && !all_are_settled(&job); steps *= 2)
        sound = try_steps(&job, steps);
    sound = sound && keep_tracks(&job);
    for (size_t i = 0; i < job.count; i++)
        free(job.all[i].keys);
    free(job.all);
    return sound;
}
