/* Makes a model's one mesh from a file's lists of values and its polygons. A reader fills in `points` and
 * calls builder_place(), then adds the polygons, then calls builder_finish(). */
#ifndef HOST_FORMATS_COMMON_MESH_BUILDER_H
#define HOST_FORMATS_COMMON_MESH_BUILDER_H

#include "host/base/record_set.h"
#include "host/formats/common/importer.h"
#include "host/formats/common/triangulate.h"

/* In a colour of floats, stands for the full scale, whichever that turns out to be. */
#define COLOR_FULL (-COORDINATE_LIMIT)

/* Three numbers as a file has them. */
typedef struct triple {
    double v[3];
} triple;

enum {
    ATTRIBUTE_NORMAL, /* 3 floats */
    ATTRIBUTE_UV,     /* 2 floats */
    ATTRIBUTE_COLOR,  /* 3 floats, encoded as sRGB; or 3 bytes, if the reader sets that record size */
    ATTRIBUTE_COUNT
};

typedef struct mesh_corner {
    uint32_t point;
    uint32_t attributes[ATTRIBUTE_COUNT]; /* Into `values`, or RS_NONE. Must be 0 unless `by_corner`. */
} mesh_corner;

typedef struct mesh_builder {
    importer *job;
    record_set points; /* Of triple; or of 3 floats, if the reader sets that record size. */
    record_set values[ATTRIBUTE_COUNT];
    bool by_corner[ATTRIBUTE_COUNT]; /* Otherwise there is a value for each point, or none at all. */
    ARRAY(mesh_corner) polygon;      /* The next one to add. */
    ARRAY(uint32_t) materials;       /* Of each slot. Left empty, there is one slot with no material. */

    ARRAY(uint32_t)
    triangles; /* A reader with one slot and nothing `by_corner` may add points here itself. */

    /* The rest is the builder's own. Vertex i is point i with the attributes of its first use; further
     * combinations follow the points. */
    float *positions;
    size_t point_count;
    uint32_t (*first_uses)[ATTRIBUTE_COUNT];
    bool *used;
    record_set further_uses; /* Of mesh_corner. */
    model_slots slots;
    ARRAY(polygon_corner) outline;
} mesh_builder;

static inline bool is_point(triple point) {
    return is_coordinate(point.v[0]) && is_coordinate(point.v[1]) && is_coordinate(point.v[2]);
}

/* Like allocate_array(), for a block that will be filled: huge pages save most of the time of its faults. */
void *allocate_large(size_t count, size_t size);

mesh_builder builder_start(importer *job);
void builder_free(mesh_builder *builder);

/* Appends a value; if a component is not finite, as in the normal of a collapsed face, it appends zeros. */
bool builder_append(mesh_builder *builder, size_t attribute, const double value[3]);

/* Finds or adds a value, for a corner. */
bool builder_intern(mesh_builder *builder, size_t attribute, const double value[3], uint32_t *index);

/* Chooses the model's origin, and turns the points into positions relative to it. Set `by_corner` first. */
bool builder_place(mesh_builder *builder);

/* Adds `polygon`, whose indices the reader has checked. One of under three corners only warns. */
bool builder_add_polygon(mesh_builder *builder, uint32_t slot, size_t line);

/* Sets `outline` to the positions of `polygon`. */
bool builder_trace_outline(mesh_builder *builder);

/* Gives the model the mesh, and one instance of it. */
bool builder_finish(mesh_builder *builder);

#endif
