/* Finds each cell's mean radiance, by passing light along the training paths from cell to cell. A scattered
 * ray is then judged by the cell that it has reached, which is much less noisy than the rest of its own path.
 */
#include "plugins/sdk/learn/lesson.h"

#include <stdlib.h>

#define BOUNCES 8

typedef struct cell_sums {
    float albedo, direct;               /* Of all records. */
    float scattering_albedo, scattered; /* Of those that send a ray. */
} cell_sums;

static float direct_light(const rs_record *record) {
    return record->light[RS_ESTIMATE_EMITTERS] + record->light[RS_ESTIMATE_SUNS] +
           record->light[RS_ESTIMATE_WORLD];
}

static float ratio(float sum, float weight) {
    return weight > 0 ? sum / weight : 0;
}

/* `passed` gets, for each record, the share of the next cell's radiance that comes back to it. */
static void sum_records(const rs_lesson *lesson, cell_sums *sums, float *passed) {
    for (uint32_t i = 0; i < lesson->record_count; i++) {
        const rs_record *record = &lesson->records[i];
        cell_sums *own = &sums[lesson->region_of_record[i]];
        own->albedo += record->albedo;
        own->direct += direct_light(record);
        own->scattering_albedo += rs_record_scatters(record) ? record->albedo : 0;
        own->scattered += record->light[RS_ESTIMATE_SCATTER];
        passed[i] = record->continues ? record[1].arrived * record[1].albedo : 0;
    }
}

static void bounce(const rs_lesson *lesson, const cell_sums *sums, const float *passed, float *gathered) {
    for (uint32_t i = 0; i + 1 < lesson->record_count; i++)
        gathered[lesson->region_of_record[i]] +=
            passed[i] * lesson->radiance[lesson->region_of_record[i + 1]];
    for (uint32_t region = 0; region < lesson->region_count; region++) {
        const cell_sums *own = &sums[region];
        lesson->radiance[region] = ratio(own->direct, own->albedo) +
                                   ratio(own->scattered + gathered[region], own->scattering_albedo);
        gathered[region] = 0;
    }
}

/* Noise in a pixel matters relative to its value, down to this share of the picture's mean. */
#define DARKEST_SHARE 0.3f

static float darkest_value(const rs_lesson *lesson) {
    double sum = 0, count = 0;
    for (uint32_t i = 0; i < lesson->record_count; i++) {
        const rs_record *record = &lesson->records[i];
        if (record->depth == 0) {
            sum += record->arrived * record->albedo * lesson->radiance[lesson->region_of_record[i]];
            count++;
        }
    }
    return sum > 1e-20 * count && sum < 1e30 ? DARKEST_SHARE * (float)(sum / count) : 1;
}

bool rs_spread_light(rs_lesson *lesson, rs_error *error) {
    cell_sums *sums = rs_allocate(lesson->region_count, sizeof *sums, "learning", error);
    float *gathered = rs_allocate(lesson->region_count, sizeof *gathered, "learning", error);
    lesson->radiance = rs_allocate(lesson->region_count, sizeof *lesson->radiance, "learning", error);
    float *scattered = lesson->scattered =
        rs_allocate(lesson->record_count, sizeof *scattered, "learning", error);
    const bool ok = sums && gathered && lesson->radiance && scattered;
    if (ok) {
        sum_records(lesson, sums, scattered);
        for (int i = 0; i < BOUNCES; i++)
            bounce(lesson, sums, scattered, gathered);
        lesson->header.darkest = darkest_value(lesson);
        for (uint32_t i = 0; i < lesson->record_count; i++) {
            const rs_record *record = &lesson->records[i];
            if (record->continues) {
                /* A cell blurs the edge of a patch of sunlight, so direct light is the record's own. */
                const uint32_t next = lesson->region_of_record[i + 1];
                const float surprise =
                    direct_light(record + 1) / record[1].albedo - ratio(sums[next].direct, sums[next].albedo);
                scattered[i] *= lesson->radiance[next] + surprise;
            }
            scattered[i] += record->light[RS_ESTIMATE_SCATTER];
        }
    }
    free(sums);
    free(gathered);
    return ok;
}
