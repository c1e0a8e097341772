/* The Gaussian splats of one file, laid out so that a device can borrow them. */
#ifndef HOST_SCENE_SPLAT_SET_H
#define HOST_SCENE_SPLAT_SET_H

#include "host/base/space.h"
#include "host/scene/model.h"

#define SPLAT_MAX_DEGREE 3
#define SPLAT_MAX_COUNT (1U << 30)

/* The number of a colour's harmonics after the constant one. */
static inline size_t harmonic_count(uint32_t degree) {
    return (degree + 1) * (degree + 1) - 1;
}

/* Every value is finite, and means what rs_splats says. */
typedef struct splat_set {
    ARRAY(rs_splat) splats;
    ARRAY(int8_t) harmonics;
    uint32_t degree;
    model_instance instance;

    /* These are set by splat_set_measure(). */
    uint64_t hash;
    box bounds;    /* Of the centres, widened by the margin. */
    double margin; /* How far a typical splat shows from its centre. */
    vector middle; /* The dense part is the splats within `radius` of this. */
    double radius;
} splat_set;

/* For a set that has all its splats, of which there is at least one. False when memory runs out. */
bool splat_set_measure(splat_set *set);

/* Calls `visit` with a box around each of about `most` splats, spread evenly over the dense part. */
void splat_set_visit_dense(const splat_set *set, size_t most, void (*visit)(void *context, box bounds),
                           void *context);

rs_splats splat_set_view(const splat_set *set);

/* Of one from malloc(), or NULL. */
void splat_set_free(splat_set *set);

#endif
