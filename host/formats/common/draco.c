#include "host/formats/common/draco.h"

#include "host/base/readers.h"

bool draco_decode(importer *job, const byte_cursor *streams, size_t count, input_file *answer) {
    *answer = (input_file){.path = job->file->path};
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += sizeof(uint64_t) + cursor_left(&streams[i]);
    uint8_t *input = allocate_array(size, 1), *at = input;
    for (size_t i = 0; input && i < count; i++) {
        const uint64_t length = cursor_left(&streams[i]);
        at = mempcpy(mempcpy(at, &length, sizeof length), streams[i].at, length);
    }
    const bool ok = import_allocated(job, input) &&
                    reader_run(&(reader_request){READER_DRACO, NULL, input, size}, answer, job->error);
    free(input);
    return ok;
}

static bool take(byte_cursor *answer, void *record, size_t size) {
    const uint8_t *bytes = cursor_take(answer, size);
    return bytes && memcpy(record, bytes, size);
}

bool draco_next(importer *job, byte_cursor *answer, draco_mesh *mesh) {
    const draco_counts *counts = &mesh->counts;
    bool sound = take(answer, &mesh->counts, sizeof *counts) &&
                 (mesh->corners = cursor_take(answer, counts->triangles * sizeof(uint32_t[3])));
    for (size_t i = 0; sound && i < 3 * (size_t)counts->triangles; i++)
        sound = draco_corner(mesh, i) < counts->points;
    for (mesh->attributes.count = 0; sound && mesh->attributes.count < counts->attributes;) {
        draco_attribute next = {0};
        const draco_layout *layout = &next.layout;
        sound = take(answer, &next.layout, sizeof *layout) && layout->components <= UINT8_MAX &&
                (layout->value_bytes == sizeof(float) || layout->value_bytes == sizeof(double)) &&
                (next.values = cursor_take(answer, (uint64_t)counts->points * layout->components *
                                                       layout->value_bytes));
        if (!import_allocated(job, ARRAY_PUSH(&mesh->attributes, next)))
            return false;
    }
    if (!sound)
        return FAIL_IN_FILE(job->error, job->file->path, 0, "its Draco data is damaged");
    return (counts->points <= MODEL_MAX_COUNT && counts->triangles <= MODEL_MAX_COUNT) ||
           FAIL_IN_FILE(job->error, job->file->path, 0, "past the limit of %u triangles or vertices",
                        MODEL_MAX_COUNT);
}
