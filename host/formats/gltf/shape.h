/* The state of joining a glTF mesh's primitives into one shape: triangles.c finds the triangles and the
 * vertices that they use, and then attributes.c gathers those vertices' values. */
#ifndef HOST_FORMATS_GLTF_SHAPE_H
#define HOST_FORMATS_GLTF_SHAPE_H

#include "host/formats/gltf/reader.h"

/* One primitive. */
typedef struct shape_part {
    gltf_value primitive, attributes;
    gltf_value target;   /* The next to read. */
    size_t source_count; /* Of the elements in each of its attributes. */
    size_t first_vertex, end_vertex;
} shape_part;

typedef struct shape_builder {
    gltf_reader *reader;
    graph_shape *shape;
    ARRAY(shape_part) parts;
    ARRAY(uint32_t) sources; /* For each vertex, its element in its part's attributes. */
    ARRAY(uint32_t) corners;
    model_slots slots;
} shape_builder;

bool gltf_gather_attributes(shape_builder *builder);
bool gltf_gather_deformation(shape_builder *builder, size_t target_count);

#endif
