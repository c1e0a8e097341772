#include "host/formats/points/survey.h"

#include <xxhash.h>

#define NO_POSITIONS ((record_set){.record_size = sizeof(double[3])})

point_survey survey_start(size_t most_samples) {
    return (point_survey){.bounds = EMPTY_BOX,
                          .points.highest_rank = UINT32_MAX,
                          .places.highest_rank = UINT32_MAX,
                          .positions = NO_POSITIONS,
                          .most_samples = most_samples};
}

void survey_free(point_survey *survey) {
    ARRAY_FREE(&survey->points.samples);
    ARRAY_FREE(&survey->places.samples);
    record_set_free(&survey->positions);
}

/* The finaliser of SplitMix64. Taking every n-th point instead would beat against the scanner's own rhythm.
 */
static uint32_t rank_of(uint64_t number) {
    number = (number ^ number >> 30) * 0xbf58476d1ce4e5b9U;
    number = (number ^ number >> 27) * 0x94d049bb133111ebU;
    return (uint32_t)(number >> 32);
}

/* Gives the sample's index. With `positions`, one that the set has at the same place stands for it. */
static bool keep_sample(sample_set *set, record_set *positions, survey_sample sample, uint32_t *index) {
    *index = (uint32_t)set->samples.count;
    return (!positions || record_set_intern(positions, sample.values, index)) &&
           (*index < set->samples.count || ARRAY_PUSH(&set->samples, sample));
}

static bool halve_samples(sample_set *set, record_set *positions) {
    const size_t count = set->samples.count;
    set->highest_rank /= 2;
    set->samples.count = 0;
    if (positions)
        record_set_free(positions);
    for (size_t i = 0; i < count; i++)
        if (set->samples.data[i].rank <= set->highest_rank &&
            !keep_sample(set, positions, set->samples.data[i], &(uint32_t){0}))
            return false;
    return true;
}

static bool offer_sample(sample_set *set, record_set *positions, survey_sample sample, size_t most) {
    return sample.rank > set->highest_rank || (keep_sample(set, positions, sample, &(uint32_t){0}) &&
                                               (set->samples.count <= most || halve_samples(set, positions)));
}

bool survey_add(point_survey *survey, const scan_point *points, size_t count) {
    for (const scan_point *next = points; next < points + count; next++) {
        box_add_point(&survey->bounds, vector_of(next->position));
        for (size_t i = 0; i < 3; i++) {
            survey->color_sum[i] += next->color[i];
            survey->brightest = MAX(next->color[i], survey->brightest);
        }
        survey->classes[next->classification / 64] |= (uint64_t)1 << (next->classification % 64);
        const double *at = next->position;
        const survey_sample point = {{at[0], at[1], at[2], next->intensity}, rank_of(++survey->count), 0};
        survey_sample place = point;
        place.rank = rank_of(XXH3_64bits(at, sizeof next->position));
        if (!offer_sample(&survey->points, NULL, point, survey->most_samples) ||
            !offer_sample(&survey->places, &survey->positions, place, survey->most_samples))
            return false;
    }
    return true;
}

/* A place that several parts have was sampled at the highest of their rates, and keeps the least weight. */
static bool join_samples(sample_set *all, record_set *positions, const sample_set *part, float weight) {
    for (size_t i = 0; i < part->samples.count; i++) {
        uint32_t index;
        if (!keep_sample(all, positions, part->samples.data[i], &index))
            return false;
        survey_sample *kept = &all->samples.data[index];
        const float least = kept->weight > 0 ? fminf(kept->weight, weight) : weight;
        all->total += least - kept->weight;
        kept->weight = least;
    }
    return true;
}

bool survey_join(point_survey *all, const point_survey *part) {
    all->count += part->count;
    if (part->count)
        box_add_box(&all->bounds, part->bounds);
    for (size_t i = 0; i < COUNT_OF(all->classes); i++)
        all->classes[i] |= part->classes[i];
    const size_t sampled = part->points.samples.count;
    const bool ok =
        (!sampled || join_samples(&all->points, NULL, &part->points, (float)part->count / (float)sampled)) &&
        join_samples(&all->places, &all->positions, &part->places,
                     (float)((UINT32_MAX + 1.0) / (part->places.highest_rank + 1.0)));
    all->points.total = (double)all->count;
    return ok;
}

/* The most copies that the sample has of any one point. */
static bool find_largest_heap(const sample_set *set, size_t *largest) {
    record_set positions = NO_POSITIONS;
    size_t *copies = calloc(set->samples.count + 1, sizeof *copies);
    bool ok = copies != NULL;
    *largest = 0;
    for (size_t i = 0; ok && i < set->samples.count; i++) {
        uint32_t index;
        ok = record_set_intern(&positions, set->samples.data[i].values, &index);
        if (ok && copies[index]++ > *largest)
            *largest = copies[index] - 1;
    }
    record_set_free(&positions);
    free(copies);
    return ok;
}

/* A tenth of copies moves the spacing by a twentieth, and a heap hides from the search for strays once it
 * nears a hundredth of the points. Below both, the sample of points serves, so that a scan keeps the voxels
 * that its stored checkpoints were rendered with. */
bool survey_discount_copies(point_survey *all) {
    size_t heap;
    if (!find_largest_heap(&all->points, &heap))
        return false;
    if (all->places.total < 0.9 * all->points.total || heap > all->points.samples.count / 200) {
        const sample_set points = all->points;
        all->points = all->places;
        all->places = points;
    }
    return true;
}

static int by_value(const void *first, const void *second, void *value) {
    const double a = ((const survey_sample *)first)->values[*(const size_t *)value];
    const double b = ((const survey_sample *)second)->values[*(const size_t *)value];
    return (a > b) - (a < b);
}

void survey_range(point_survey *all, size_t value, double share, double range[2]) {
    const size_t count = all->points.samples.count;
    range[0] = range[1] = 0;
    if (!count)
        return;
    qsort_r(all->points.samples.data, count, sizeof(survey_sample), by_value, &value);
    for (size_t end = 0; end < 2; end++) {
        double passed = 0;
        for (size_t i = 0; i < count && passed <= share * all->points.total; i++) {
            const survey_sample *sample = &all->points.samples.data[end ? count - 1 - i : i];
            range[end] = sample->values[value];
            passed += sample->weight;
        }
    }
}

/* On a surface, the disc that reaches a sample's k-th neighbour holds about k samples, whether the points lie
 * in a grid or at random. The upper quartile is taken, so that the sparser parts close too. */
double survey_spacing(const point_survey *all) {
    enum {
        PROBES = 256,
        NEIGHBOURS = 6
    };
    const size_t count = all->points.samples.count, probes = MIN(count, PROBES);
    if (count <= NEIGHBOURS)
        return 0;
    double areas[PROBES];
    for (size_t p = 0; p < probes; p++) {
        const survey_sample *probe = &all->points.samples.data[p * count / probes];
        double nearest[NEIGHBOURS + 1]; /* Squared and rising; the first is the probe itself. */
        for (size_t k = 0; k <= NEIGHBOURS; k++)
            nearest[k] = INFINITY;
        for (size_t i = 0; i < count; i++) {
            const vector offset =
                vector_subtract(vector_of(all->points.samples.data[i].values), vector_of(probe->values));
            const double squared = vector_dot(offset, offset);
            for (size_t k = NEIGHBOURS + 1; k-- > 0 && squared < nearest[k];)
                nearest[k] = k && squared < nearest[k - 1] ? nearest[k - 1] : squared;
        }
        areas[p] = M_PI * nearest[NEIGHBOURS] / NEIGHBOURS / probe->weight;
    }
    sort_numbers(areas, probes);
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
