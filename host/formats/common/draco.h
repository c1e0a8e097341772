/* Decodes Draco streams, through the reader that has libdraco. */
#ifndef HOST_FORMATS_COMMON_DRACO_H
#define HOST_FORMATS_COMMON_DRACO_H

#include "host/base/cursor.h"
#include "host/formats/common/draco_answer.h"
#include "host/formats/common/importer.h"

typedef struct draco_attribute {
    draco_layout layout;
    const uint8_t *values;
} draco_attribute;

/* A mesh, or with no triangles a point cloud. It borrows from the answer. */
typedef struct draco_mesh {
    draco_counts counts;
    const uint8_t *corners; /* Each is below counts.points. */
    ARRAY(draco_attribute) attributes;
} draco_mesh;

/* Decodes all streams in one run of the reader. file_close(answer) is due even after a failure. */
bool draco_decode(importer *job, const byte_cursor *streams, size_t count, input_file *answer);

/* Takes the next stream's mesh from the answer. `mesh` starts as zeros, and may be used again; its
 * `attributes` are to be freed. */
bool draco_next(importer *job, byte_cursor *answer, draco_mesh *mesh);

static inline uint32_t draco_corner(const draco_mesh *mesh, size_t corner) {
    uint32_t point;
    memcpy(&point, mesh->corners + corner * sizeof point, sizeof point);
    return point;
}

/* As stored; a component that the attribute lacks is 0. */
static inline double draco_value(const draco_attribute *attribute, size_t point, size_t component) {
    const size_t size = attribute->layout.value_bytes, width = attribute->layout.components;
    if (component >= width)
        return 0;
    byte_cursor value = cursor_over(attribute->values + (point * width + component) * size, size);
    return size == sizeof(float) ? cursor_f32(&value) : cursor_f64(&value);
}

#endif
