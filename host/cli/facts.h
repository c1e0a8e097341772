/* What `render info` finds out about a file: a JSON object of texts, numbers and lists of either. */
#ifndef HOST_CLI_FACTS_H
#define HOST_CLI_FACTS_H

#include "host/base/file.h"
#include "host/base/json.h"
#include "host/base/space.h"
#include "host/formats/points/points.h"

/* Comes first. `format` may be NULL. */
static inline void add_kind(cJSON *out, const char *kind, const char *format) {
    json_add_text(out, "kind", kind);
    if (format)
        json_add_text(out, "format", format);
}

static inline void add_count(cJSON *out, const char *name, uint64_t count) {
    cJSON_AddNumberToObject(out, name, (double)count);
}

static inline void add_vector(cJSON *out, const char *name, vector value) {
    json_add_numbers(out, name, (const double[]){value.x, value.y, value.z}, 3);
}

/* Adds nothing for an empty box. */
static inline void add_bounds(cJSON *out, box bounds) {
    if (box_is_empty(bounds))
        return;
    add_vector(out, "bounds_min", bounds.low);
    add_vector(out, "bounds_max", bounds.high);
}

/* Closes the reader, which is NULL after a failure to open it. */
bool describe_points(point_reader *reader, const char *path, cJSON *out, rs_error *error);

/* Describes an .svo, a .vox, splats, a point cloud or a grid. For any other file it adds nothing. */
bool describe_voxel_file(input_file *file, uint32_t threads, const warnings *sink, cJSON *out,
                         rs_error *error);

#endif
