/* Makes a model of a file of splats. */
#include "host/formats/common/importer.h"
#include "host/formats/splats/splats.h"

#include <string.h>

/* The arrays grow with what is read, since a compressed file's header may promise any number. */
static bool read_set(importer *job, splat_reader *reader, splat_set *set) {
    const splat_format *format = splats_format(reader);
    if (format->count > SPLAT_MAX_COUNT)
        return FAIL_IN_FILE(job->error, job->file->path, 0,
                            "it is past the limit of %u splats; 'render voxelize' takes any number",
                            SPLAT_MAX_COUNT);
    job->model->format = format->name;
    job->model->up = format->y_up ? MODEL_UP_Y : MODEL_UP_MINUS_Y;
    set->degree = format->degree;
    const size_t bytes = 3 * harmonic_count(set->degree);
    splat_record record;
    for (bool ended; splats_read(reader, &record, &ended, job->error);) {
        if (ended)
            return true;
        if (!import_allocated(job, ARRAY_PUSH(&set->splats, record.splat) &&
                                       ARRAY_RESERVE(&set->harmonics, set->harmonics.count + bytes + 1)))
            return false;
        memcpy(set->harmonics.data + set->harmonics.count, record.harmonics, bytes);
        set->harmonics.count += bytes;
    }
    return false;
}

format_reader import_splats;
bool import_splats(importer *job) {
    splat_set *set = job->model->splats = calloc(1, sizeof *set);
    if (!import_allocated(job, set != NULL))
        return false;
    set->instance = (model_instance){.to_model = {{1}, {0, 1}, {0, 0, 1}}};
    splat_reader *reader = splats_open(job->file, job->sink, job->error);
    const bool ok =
        reader && read_set(job, reader, set) &&
        import_allocated(job, ARRAY_PUSH(&set->instance.materials, RS_NONE) && splat_set_measure(set));
    splats_close(reader);
    return ok;
}
