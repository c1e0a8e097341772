/* What one pass over a point cloud learns: its extent, the scale of its colours, and a fair sample of its
 * distinct places. Copies of a point add no surface, so they count once in the sample. */
#ifndef HOST_POINTS_SURVEY_H
#define HOST_POINTS_SURVEY_H

#include "host/base/array.h"
#include "host/base/record_set.h"
#include "host/points/points.h"

typedef struct survey_sample {
    double values[4]; /* The position, and the intensity. */
    uint32_t rank;    /* A hash of the position. Those of lowest rank are kept. */
    float weight;     /* How many places it stands for; set by survey_join(). */
} survey_sample;

typedef struct point_survey {
    uint64_t count;
    box bounds;
    double color_sum[3];
    float brightest;
    uint64_t classes[4]; /* A bit for each that occurs. */
    ARRAY(survey_sample) samples;
    record_set places;  /* The position of each sample. */
    double place_count; /* An estimate of the distinct points; set by survey_join(). */
    size_t most_samples;
    uint32_t highest_rank;
} point_survey;

/* It keeps at least half of `most_samples`, given enough points. */
point_survey survey_start(size_t most_samples);

/* Frees the samples, and leaves the totals. */
void survey_free(point_survey *survey);

/* These are false when memory runs out. */
bool survey_add(point_survey *survey, const scan_point *points, size_t count);
bool survey_join(point_survey *all, const point_survey *part);

/* The rest take a survey that others have joined, and that no more will join. */

/* The values between which all but a `share` of the places at each end lie. Reorders the samples. */
void survey_range(point_survey *all, size_t value, double share, double range[2]);

/* The side of the square of surface that a point has to itself; 0 if there are too few to tell. */
double survey_spacing(const point_survey *all);

/* Surveys all that a reader has left, for describing it. survey_free() is due even on failure. */
bool survey_all(point_reader *reader, const char *path, point_survey *survey, rs_error *error);

#endif
