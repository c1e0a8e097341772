/* Finds the dense part of a capture. An object comes with a few stray splats, and a place with a backdrop
 * that reaches to the horizon, so the box around them all says little about either. */
#include "host/scene/splat_set.h"

#include <xxhash.h>

/* Medians are taken over about this many splats. */
#define MEASURED_SPLATS 8192

/* A capture is of a place if nine in ten splats take a sphere this many times as wide as half of them do. Its
 * dense part is then that half. */
#define BACKDROP_SPREAD 5.0
/* Of an object, splats are strays beyond this many times the radius that holds nine in ten. */
#define STRAY_DISTANCE 2.0

/* Sorts the values. */
static double quantile(double *values, size_t count, double share) {
    sort_numbers(values, count);
    return values[(size_t)(share * (double)count)];
}

static double distance_from_middle(const splat_set *set, const rs_splat *splat) {
    return vector_length(vector_subtract(vector_of_floats(splat->centre), set->middle));
}

static box box_around(const splat_set *set, const rs_splat *splat) {
    const vector centre = vector_of_floats(splat->centre), margin = {set->margin, set->margin, set->margin};
    return (box){vector_subtract(centre, margin), vector_add(centre, margin)};
}

bool splat_set_measure(splat_set *set) {
    const rs_splat *splats = set->splats.data;
    const size_t stride = set->splats.count / MEASURED_SPLATS + 1;
    const size_t count = (set->splats.count - 1) / stride + 1;
    double *values = allocate_array(count, sizeof *values), middle[3];
    if (!values)
        return false;
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < count; i++)
            values[i] = splats[i * stride].centre[axis];
        middle[axis] = quantile(values, count, 0.5);
    }
    set->middle = vector_of(middle);
    for (size_t i = 0; i < count; i++)
        values[i] = vector_largest(vector_of_floats(splats[i * stride].deviations));
    set->margin = 2 * quantile(values, count, 0.5);
    for (size_t i = 0; i < count; i++)
        values[i] = distance_from_middle(set, &splats[i * stride]);
    const double half = quantile(values, count, 0.5), most = quantile(values, count, 0.9);
    set->radius = half > 0 && most > BACKDROP_SPREAD * half ? half : STRAY_DISTANCE * most;
    free(values);

    set->bounds = EMPTY_BOX;
    for (size_t i = 0; i < set->splats.count; i++)
        box_add_box(&set->bounds, box_around(set, &splats[i]));
    set->hash = XXH3_64bits_withSeed(set->harmonics.data, set->harmonics.count,
                                     XXH3_64bits(splats, set->splats.count * sizeof *splats));
    return true;
}

void splat_set_visit_dense(const splat_set *set, size_t most, void (*visit)(void *context, box bounds),
                           void *context) {
    for (size_t i = 0; i < set->splats.count; i += set->splats.count / (most + 1) + 1)
        if (distance_from_middle(set, &set->splats.data[i]) <= set->radius)
            visit(context, box_around(set, &set->splats.data[i]));
}

rs_splats splat_set_view(const splat_set *set) {
    const size_t count = set->splats.count;
    return (rs_splats){
        .size = sizeof(rs_splats),
        .degree = set->degree,
        .splats = {set->splats.data, count, sizeof(rs_splat)},
        .harmonics = {set->harmonics.data, set->degree ? count : 0, 3 * harmonic_count(set->degree)},
        .hash = set->hash};
}

void splat_set_free(splat_set *set) {
    if (!set)
        return;
    free(set->splats.data);
    free(set->harmonics.data);
    free(set->instance.materials.data);
    free(set);
}
