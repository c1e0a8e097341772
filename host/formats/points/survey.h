/* What one pass over a point cloud learns: its extent, the scale of its colours, and a fair sample. */
#ifndef HOST_FORMATS_POINTS_SURVEY_H
#define HOST_FORMATS_POINTS_SURVEY_H

#include "host/base/array.h"
#include "host/base/record_set.h"
#include "host/formats/points/points.h"

typedef struct survey_sample {
    double values[4]; /* The position, and the intensity. */
    uint32_t rank;    /* A hash. Those of lowest rank are kept. */
    float weight;     /* How many it stands for; set by survey_join(). */
} survey_sample;

typedef struct sample_set {
    ARRAY(survey_sample) samples;
    uint32_t highest_rank;
    double total; /* Of the weights. */
} sample_set;

typedef struct point_survey {
    uint64_t count;
    box bounds;
    double color_sum[3];
    float brightest;
    uint64_t classes[4];  /* A bit for each that occurs. */
    sample_set points;    /* Ranked by their numbers. */
    sample_set places;    /* Ranked by their positions, so that the copies of a point are one sample. */
    record_set positions; /* Of those. */
    size_t most_samples;
} point_survey;

/* It keeps at least half of `most_samples`, given enough points. */
point_survey survey_start(size_t most_samples);

/* Frees the samples, and leaves the totals. */
void survey_free(point_survey *survey);

/* These are false when memory runs out. */
bool survey_add(point_survey *survey, const scan_point *points, size_t count);
bool survey_join(point_survey *all, const point_survey *part);

/* Ends the joining. Copies of a point add no surface, so if there are enough of them to matter, `points`
 * becomes the sample of the distinct places. False when memory runs out. The rest need this step. */
bool survey_discount_copies(point_survey *all);

/* The values between which all but a `share` of the points at each end lie. Reorders the samples. */
void survey_range(point_survey *all, size_t value, double share, double range[2]);

/* The side of the square of surface that a point has to itself; 0 if there are too few to tell. */
double survey_spacing(const point_survey *all);

/* Surveys all that a reader has left, for describing it. survey_free() is due even on failure. */
bool survey_all(point_reader *reader, const char *path, point_survey *survey, rs_error *error);

#endif
