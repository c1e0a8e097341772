/* What readers/draco.cpp prints for each stream: a draco_counts, the corners of the triangles as uint32_t,
 * and for each attribute a draco_layout and its values. */
#ifndef HOST_FORMATS_COMMON_DRACO_ANSWER_H
#define HOST_FORMATS_COMMON_DRACO_ANSWER_H

#include <stdint.h>

typedef struct draco_counts {
    uint32_t points, triangles, attributes;
} draco_counts;

/* As Draco numbers them. */
enum {
    DRACO_POSITION,
    DRACO_NORMAL,
    DRACO_COLOR,
    DRACO_UV
};

typedef struct draco_layout {
    uint32_t id, meaning, components;
    uint32_t value_bytes; /* 4 for floats, or 8 for doubles where floats could not hold the file's type. */
    uint32_t is_normalized;
    float full_scale; /* The largest value of the file's type, or 1 if that is not an integer. */
} draco_layout;

#endif
