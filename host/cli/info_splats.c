/* `render info` for Gaussian splats, which are read to their end and not kept. */
#include "host/cli/facts.h"
#include "host/formats/splats/splats.h"

bool describe_splats(input_file *file, const warnings *sink, cJSON *out, rs_error *error) {
    splat_reader *reader = splats_open(file, sink, error);
    uint64_t count = 0;
    box bounds = EMPTY_BOX;
    bool ended = false;
    for (splat_record next; reader && splats_read(reader, &next, &ended, error) && !ended; count++)
        box_add_point(&bounds, vector_of_floats(next.splat.centre));
    const bool ok = ended && count > 0;
    if (ok) {
        const splat_format *format = splats_format(reader);
        add_kind(out, "splats", format->name);
        add_count(out, "points", count);
        add_bounds(out, bounds);
        add_count(out, "degree", format->degree);
        if (format->version)
            add_count(out, "version", format->version);
    }
    splats_close(reader);
    return ok;
}
