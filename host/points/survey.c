#include "host/points/survey.h"

#include <xxhash.h>

point_survey survey_start(size_t most_samples) {
    return (point_survey){.bounds = EMPTY_BOX,
                          .places.record_size = sizeof(double[3]),
                          .most_samples = most_samples,
                          .highest_rank = UINT32_MAX};
}

static void forget_places(point_survey *survey) {
    record_set_free(&survey->places);
    survey->places = (record_set){.record_size = sizeof(double[3])};
}

void survey_free(point_survey *survey) {
    ARRAY_FREE(&survey->samples);
    forget_places(survey);
}

/* Copies of a point get one rank, so they are sampled together and can be told (Gibbons 2001). Taking every
 * n-th point instead would also beat against the scanner's own rhythm. */
static survey_sample sample_of(const scan_point *subject) {
    const double *at = subject->position;
    survey_sample sample = {.values = {at[0] + 0.0, at[1] + 0.0, at[2] + 0.0, subject->intensity}};
    const uint64_t seed = 1; /* The set of places needs a hash that the rank says nothing about. */
    sample.rank = (uint32_t)XXH3_64bits_withSeed(sample.values, sizeof(double[3]), seed);
    return sample;
}

/* Gives the index of the sample at that place, which is added if there is none. */
static bool keep_sample(point_survey *survey, survey_sample sample, uint32_t *index) {
    return record_set_intern(&survey->places, sample.values, index) &&
           (*index < survey->samples.count || ARRAY_PUSH(&survey->samples, sample));
}

static bool halve_samples(point_survey *survey) {
    const size_t count = survey->samples.count;
    survey->highest_rank /= 2;
    survey->samples.count = 0;
    forget_places(survey);
    for (size_t i = 0; i < count; i++)
        if (survey->samples.data[i].rank <= survey->highest_rank &&
            !keep_sample(survey, survey->samples.data[i], &(uint32_t){0}))
            return false;
    return true;
}

bool survey_add(point_survey *survey, const scan_point *points, size_t count) {
    for (const scan_point *next = points; next < points + count; next++) {
        box_add_point(&survey->bounds, vector_of(next->position));
        for (size_t i = 0; i < 3; i++) {
            survey->color_sum[i] += next->color[i];
            survey->brightest = next->color[i] > survey->brightest ? next->color[i] : survey->brightest;
        }
        survey->classes[next->classification / 64] |= (uint64_t)1 << (next->classification % 64);
        survey->count++;
        const survey_sample sample = sample_of(next);
        if (sample.rank <= survey->highest_rank &&
            (!keep_sample(survey, sample, &(uint32_t){0}) ||
             (survey->samples.count > survey->most_samples && !halve_samples(survey))))
            return false;
    }
    return true;
}

bool survey_join(point_survey *all, const point_survey *part) {
    all->count += part->count;
    if (part->count)
        box_add_box(&all->bounds, part->bounds);
    for (size_t i = 0; i < COUNT_OF(all->classes); i++)
        all->classes[i] |= part->classes[i];
    /* A place that several parts have was sampled at the highest of their rates. */
    const float weight = (float)((UINT32_MAX + 1.0) / (part->highest_rank + 1.0));
    for (size_t i = 0; i < part->samples.count; i++) {
        uint32_t index;
        if (!keep_sample(all, part->samples.data[i], &index))
            return false;
        survey_sample *kept = &all->samples.data[index];
        const float least = kept->weight > 0 ? fminf(kept->weight, weight) : weight;
        all->place_count += least - kept->weight;
        kept->weight = least;
    }
    return true;
}

static int by_value(const void *first, const void *second, void *value) {
    const double a = ((const survey_sample *)first)->values[*(const size_t *)value];
    const double b = ((const survey_sample *)second)->values[*(const size_t *)value];
    return (a > b) - (a < b);
}

void survey_range(point_survey *all, size_t value, double share, double range[2]) {
    const size_t count = all->samples.count;
    range[0] = range[1] = 0;
    if (!count)
        return;
    qsort_r(all->samples.data, count, sizeof(survey_sample), by_value, &value);
    for (size_t end = 0; end < 2; end++) {
        double passed = 0;
        for (size_t i = 0; i < count && passed <= share * all->place_count; i++) {
            const survey_sample *sample = &all->samples.data[end ? count - 1 - i : i];
            range[end] = sample->values[value];
            passed += sample->weight;
        }
    }
}

static int by_size(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* On a surface, the disc that reaches a sample's k-th neighbour holds about k samples, whether the points lie
 * in a grid or at random. The upper quartile is taken, so that the sparser parts close too. */
double survey_spacing(const point_survey *all) {
    enum {
        PROBES = 256,
        NEIGHBOURS = 6
    };
    const size_t count = all->samples.count, probes = count < PROBES ? count : PROBES;
    if (count <= NEIGHBOURS)
        return 0;
    double areas[PROBES];
    for (size_t p = 0; p < probes; p++) {
        const survey_sample *probe = &all->samples.data[p * count / probes];
        double nearest[NEIGHBOURS + 1]; /* Squared and rising; the first is the probe itself. */
        for (size_t k = 0; k <= NEIGHBOURS; k++)
            nearest[k] = INFINITY;
        for (size_t i = 0; i < count; i++) {
            const vector offset =
                vector_subtract(vector_of(all->samples.data[i].values), vector_of(probe->values));
            const double squared = vector_dot(offset, offset);
            for (size_t k = NEIGHBOURS + 1; k-- > 0 && squared < nearest[k];)
                nearest[k] = k && squared < nearest[k - 1] ? nearest[k - 1] : squared;
        }
        areas[p] = M_PI * nearest[NEIGHBOURS] / NEIGHBOURS / probe->weight;
    }
    qsort(areas, probes, sizeof *areas, by_size);
    return sqrt(areas[probes * 3 / 4]);
}

bool survey_all(point_reader *reader, const char *path, point_survey *survey, rs_error *error) {
    *survey = survey_start(2);
    scan_point batch[256];
    bool ok = true;
    for (size_t count = COUNT_OF(batch); ok && count == COUNT_OF(batch);)
        ok = points_read(reader, batch, COUNT_OF(batch), &count, error) &&
             (survey_add(survey, batch, count) || FAIL_MEMORY(error, path));
    return ok;
}
