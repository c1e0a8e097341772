#include "host/film/assembly.h"

#include "host/film/compatibility.h"
#include "host/film/film_file.h"

#include <string.h>

typedef struct assembly {
    film *whole; /* The first sound part, which gains the others' tiles. */
    const char *first_path;
    const char **sources; /* For each shard, the file that gave it. */
    bool partial;
    uint32_t most_samples;
    size_t fault_count;
    const warnings *faults, *notes;
} assembly;

#define FAULT(work, ...) ((work)->fault_count++, warn_input((work)->faults, __VA_ARGS__))

static differences compare_parts(const film *part, const film *first, differences *excused) {
    differences found = film_differences(part, first, excused);
    if (part->share.count != first->share.count)
        differences_add(&found, "the number of shards (%u, not %u)", part->share.count, first->share.count);
    if (part->samples_wanted != first->samples_wanted)
        differences_add(&found, "the samples (%u, not %u)", part->samples_wanted, first->samples_wanted);
    if (film_is_of_first_release(part) != film_is_of_first_release(first))
        return found; /* The settings hold defaults, which have changed since. */
    /* The metered exposure is left out, since different kinds of device meter a little differently. */
    for (size_t i = 0; i < part->look_settings.count && i < first->look_settings.count; i++)
        if (strcmp(part->look_settings.data[i], first->look_settings.data[i]) != 0 &&
            !strstr(part->look_settings.data[i], METERED_KEY))
            differences_add(&found, "%s", part->look_settings.data[i]);
    return found;
}

/* Releases may choose different scales for the sums, and releases and devices differ in the channels that
 * they add for denoising. Both films take the coarser scale, and those channels that both have. */
static bool share_shape(film *a, film *b, rs_error *error) {
    film_shape x = a->layout.shape, y = b->layout.shape;
    x.light_exponent = y.light_exponent = MIN(x.light_exponent, y.light_exponent);
    x.depth_exponent = y.depth_exponent = MIN(x.depth_exponent, y.depth_exponent);
    x.groups &= y.groups | ~DENOISING_GROUPS;
    y.groups &= x.groups | ~DENOISING_GROUPS;
    return film_reduce(a, x, error) && film_reduce(b, y, error);
}

/* `part` may be the whole itself. */
static void add_part(assembly *work, const char *path, film *part) {
    film *whole = work->whole;
    differences excused;
    const differences found = compare_parts(part, whole, &excused);
    if (*found.text) {
        FAULT(work, "%s: it does not match %s; it differs in %s", path, work->first_path, found.text);
        return;
    }
    const char **source = &work->sources[part->share.number - 1];
    if (*source) {
        FAULT(work, "%s: shard %u/%u is repeated; %s has it too", path, part->share.number, part->share.count,
              *source);
        return;
    }
    *source = path;
    if (*excused.text)
        warn_input(work->notes, "%s: another release than that of %s made it, and the two differ on %s", path,
                   work->first_path, excused.text);
    if (!part->finished && !work->partial)
        FAULT(work, "%s: shard %u/%u is unfinished, at %u of %u samples; run it again", path,
              part->share.number, part->share.count, part->samples_done, part->samples_wanted);
    if (part->sampler != whole->sampler)
        warn_input(work->notes, "%s: its sampler is of version %u, and that of %s of version %u", path,
                   part->sampler, work->first_path, whole->sampler);
    if (part != whole && film_has_samples(part) && part->samples_done > work->most_samples)
        work->most_samples = part->samples_done;
    whole->finished &= part->finished;
    whole->samples_done = MIN(part->samples_done, whole->samples_done);
    for (uint32_t i = 0; part != whole && i < layout_tile_limit(&whole->layout); i++)
        if (part->tiles[i].samples) {
            whole->tiles[i] = part->tiles[i];
            part->tiles[i] = (film_tile){0};
        }
}

static bool read_part(assembly *work, const char *path, rs_error *error) {
    film part;
    rs_error cause = NO_ERROR;
    const bool read = film_file_read(path, &part, &cause);
    if (read && !work->sources) {
        *work->whole = part;
        work->first_path = path;
        work->most_samples = film_has_samples(&part) ? part.samples_done : 0;
        work->sources = (const char **)calloc(part.share.count, sizeof *work->sources);
        if (work->sources)
            add_part(work, path, work->whole);
        return work->sources || FAIL_MEMORY(error, "the list of parts");
    }
    const bool sound = !read || share_shape(work->whole, &part, error);
    if (!read)
        FAULT(work, "%s", cause.message);
    else if (sound)
        add_part(work, path, &part);
    film_free(&part);
    return sound;
}

static void name_missing(assembly *work) {
    const uint32_t count = work->whole->share.count;
    differences missing = {""};
    for (uint32_t first = 0, last; first < count; first = last + 1) {
        for (last = first; last + 1 < count && !work->sources[last + 1] == !work->sources[first];)
            last++;
        if (!work->sources[first] && first < last)
            differences_add(&missing, "%u/%u to %u/%u", first + 1, count, last + 1, count);
        else if (!work->sources[first])
            differences_add(&missing, "%u/%u", first + 1, count);
    }
    if (!*missing.text)
        return;
    work->whole->finished = false;
    work->whole->samples_done = 0;
    work->fault_count += !work->partial;
    warn_input(work->partial ? work->notes : work->faults, "missing: shard %s", missing.text);
}

bool film_assemble(const char *const *paths, size_t count, bool partial, const warnings *faults,
                   const warnings *notes, film *whole, rs_error *error) {
    *whole = (film){0};
    assembly work = {.whole = whole, .partial = partial, .faults = faults, .notes = notes};
    bool sound = true;
    for (size_t i = 0; sound && i < count; i++)
        sound = read_part(&work, paths[i], error);
    if (sound && work.sources)
        name_missing(&work);
    free((void *)work.sources);
    if (sound && work.fault_count)
        return FAIL_INPUT(error, "the parts do not make an image, so nothing is written");
    if (work.most_samples > whole->samples_done)
        warn_input(notes, "the parts have from %u to %u samples", whole->samples_done, work.most_samples);
    whole->share = WHOLE_SHARD;
    return sound;
}
