/* What `render info` finds out about a file: a list of named numbers. */
#ifndef HOST_CLI_FACTS_H
#define HOST_CLI_FACTS_H

#include "host/base/file.h"
#include "host/base/space.h"
#include "host/formats/points/points.h"

#include <assert.h>
#include <string.h>

enum {
    MAX_FACTS = 24
};

typedef struct fact {
    const char *name;
    size_t count;
    double values[3];
} fact;

typedef struct fact_list {
    const char *kind, *format; /* The format may be NULL. */
    size_t count;
    fact facts[MAX_FACTS];
} fact_list;

static inline void add_numbers(fact_list *out, const char *name, const double *values, size_t count) {
    assert(out->count < MAX_FACTS && count <= 3);
    fact *added = &out->facts[out->count++];
    *added = (fact){.name = name, .count = count};
    memcpy(added->values, values, count * sizeof *values);
}

static inline void add_count(fact_list *out, const char *name, uint64_t count) {
    add_numbers(out, name, &(double){(double)count}, 1);
}

static inline void add_vector(fact_list *out, const char *name, vector value) {
    add_numbers(out, name, (const double[]){value.x, value.y, value.z}, 3);
}

/* Adds nothing for an empty box. */
static inline void add_bounds(fact_list *out, box bounds) {
    if (box_is_empty(bounds))
        return;
    add_vector(out, "bounds_min", bounds.low);
    add_vector(out, "bounds_max", bounds.high);
}

/* Closes the reader, which is NULL after a failure to open it. */
bool describe_points(point_reader *reader, const char *path, fact_list *out, rs_error *error);

/* Describes an .svo, a .vox, a point cloud or a grid. For any other file it leaves `kind` NULL. */
bool describe_voxel_file(input_file *file, uint32_t threads, const warnings *sink, fact_list *out,
                         rs_error *error);

#endif
