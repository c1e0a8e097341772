/* Fits each cell's warps. Noise is least when samples are as dense as the root of the mean square that they
 * find. */
#include "plugins/sdk/learn/lesson.h"

#include "common/threads.h"

#include "kernel_src/scene/uses.h"

#include <stdlib.h>

/* This share of the samples stays even, for the light that training has missed. */
#define EVEN_SHARE 0.2f
/* A region counts its parent as this many records that have found light. */
#define PARENT_FINDS 48.0f
/* Its mean counts its parent's as this many records. */
#define PARENT_RECORDS 16.0f
/* Each bin gives this share to each neighbour. */
#define BLUR 0.25f
/* A brighter find, relative to its cell, is too rare to say where the next one will be. Lights stay where
 * they are, so theirs say more. */
#define BRIGHTEST_SCATTERED 30.0f
#define BRIGHTEST_LIGHT 300.0f
/* Training may have missed a gap that a bright light shines through. So a share of the blocked light counts
 * as if it had got through: this number over that of the training paths. */
#define UNSEEN_GAPS 4.0f
/* Keeps cells that are all but black from weighing most in their parents. */
#define LEAST_LEVEL 0.2f
/* A warp that lessens the mean square by a smaller factor does not repay its look-ups. */
#define LEAST_GAIN 1.1f

/* What the records of a region have found with one estimate. Light is relative to the level of its cell, so
 * that bright and dark cells can be summed. */
typedef struct tally {
    float records, albedo, albedo_squared;
    float light;
    float squares, squares_squared; /* Of the samples that went by the warp, as if they had not. */
    float other_squares;            /* Of those that took another lobe. */
    float arrived, offered;         /* The squares of the shadow rays' light. */
    float find_rate;                /* The share of the records that count as finds. */
} tally;

typedef struct histogram {
    float bins[RS_WARP_BINS];
} histogram;

typedef struct fitter {
    rs_lesson *lesson;
    tally *tallies[RS_ESTIMATES];
    histogram *histograms[RS_ESTIMATES];
} fitter;

/* In units of the darkest value. */
static float level_of(const rs_lesson *lesson, uint32_t region) {
    return min_f(lesson->radiance[region] / lesson->header.darkest, 1e6f) + LEAST_LEVEL;
}

static void count_records(const rs_lesson *lesson, uint32_t estimate, tally *tallies, histogram *histograms) {
    const bool scatters = estimate == RS_ESTIMATE_SCATTER;
    for (uint32_t i = 0; i < lesson->record_count; i++) {
        const rs_record *record = &lesson->records[i];
        if (scatters && !rs_record_scatters(record))
            continue;
        const uint32_t region = lesson->region_of_record[i];
        tally *own = &tallies[region];
        const float unit = 1 / (level_of(lesson, region) * lesson->header.darkest);
        const float light = clamp_f((scatters ? lesson->scattered[i] : record->light[estimate]) * unit, 0,
                                    scatters ? BRIGHTEST_SCATTERED : BRIGHTEST_LIGHT);
        const float thinning = record->thinning[estimate];
        own->records += 1;
        own->albedo += record->albedo;
        own->albedo_squared += square(record->albedo);
        own->light += light;
        if (!(thinning > 0)) {
            own->other_squares += square(light);
            continue;
        }
        const float squared = square(light) / thinning;
        histograms[region].bins[record->bins[estimate]] += squared;
        own->squares += squared;
        own->squares_squared += square(squared);
        if (!scatters) {
            own->arrived += square(light / thinning);
            const float offered = clamp_f(record->offered[estimate] * unit, 0, BRIGHTEST_LIGHT);
            own->offered += square(offered / thinning);
            histograms[region].bins[record->bins[estimate]] +=
                UNSEEN_GAPS / (float)lesson->path_count * square(offered) / thinning;
        }
    }
}

static void add_to_parents(const rs_lesson *lesson, tally *tallies, histogram *histograms) {
    for (uint32_t region = lesson->region_count; region-- > 0;) {
        const uint32_t parent = lesson->regions[region].parent;
        if (parent == RS_NO_INDEX)
            continue;
        const tally a = tallies[parent], b = tallies[region];
        tallies[parent] = (tally){a.records + b.records,
                                  a.albedo + b.albedo,
                                  a.albedo_squared + b.albedo_squared,
                                  a.light + b.light,
                                  a.squares + b.squares,
                                  a.squares_squared + b.squares_squared,
                                  a.other_squares + b.other_squares,
                                  a.arrived + b.arrived,
                                  a.offered + b.offered,
                                  0};
        for (int bin = 0; bin < RS_WARP_BINS; bin++)
            histograms[parent].bins[bin] += histograms[region].bins[bin];
    }
}

/* Turns a region's sums of squares into means, and mixes them with its parent's, which have been turned
 * already. Where light is rare, a region may well have missed it, so the parent has a say in how rare it is.
 * A root leans on an even spread, and has NULL for both. */
static void lean_on_parent(histogram *own, tally *sums, const histogram *parent, const tally *parent_sums) {
    const float own_rate =
        sums->squares_squared > 0 ? square(sums->squares) / sums->squares_squared / sums->records : 1;
    sums->find_rate = parent ? sqrtf(own_rate * parent_sums->find_rate) : own_rate;
    const float finds = sums->find_rate * sums->records;
    const float trust = finds / (finds + PARENT_FINDS);
    const float scale = sums->albedo_squared > 0 ? 1 / sums->albedo_squared : 0;
    const float even = max_f(sums->squares * scale, 1e-12f) / RS_WARP_BINS;
    for (int bin = 0; bin < RS_WARP_BINS; bin++)
        own->bins[bin] = mix_f(parent ? parent->bins[bin] : even, own->bins[bin] * scale, trust);
}

/* Mixes bins with those `stride` away, within their row or column. */
static histogram blurred(const histogram *sharp, int stride) {
    histogram soft;
    for (int bin = 0; bin < RS_WARP_BINS; bin++) {
        const int place = bin / stride % RS_WARP_SIDE;
        soft.bins[bin] = (1 - 2 * BLUR) * sharp->bins[bin] +
                         BLUR * (sharp->bins[place > 0 ? bin - stride : bin] +
                                 sharp->bins[place + 1 < RS_WARP_SIDE ? bin + stride : bin]);
    }
    return soft;
}

/* Returns the sum of the weights, which are all positive. */
static float set_ends(const float *weights, int16_t *ends) {
    float total = 0, sum = 0;
    for (int i = 0; i < RS_WARP_SIDE; i++)
        total += weights[i];
    for (int i = 0; i < RS_WARP_SIDE; i++) {
        sum += weights[i];
        ends[i] = (int16_t)(sum / total * RS_WARP_END + 0.5f);
    }
    return total;
}

/* Sets the mean squares and the concentration. */
static void fit_warp(const histogram *shares, rs_warp *warp, rs_noise *noise) {
    const histogram across = blurred(shares, 1);
    const histogram soft = blurred(&across, RS_WARP_SIDE);
    float densities[RS_WARP_BINS];
    float total = 0;
    for (int bin = 0; bin < RS_WARP_BINS; bin++) {
        densities[bin] = sqrtf(max_f(soft.bins[bin], 1e-20f));
        total += densities[bin];
    }
    for (int bin = 0; bin < RS_WARP_BINS; bin++) {
        const float share = densities[bin] / total;
        densities[bin] = EVEN_SHARE + (1 - EVEN_SHARE) * RS_WARP_BINS * share;
        noise->plain_square += soft.bins[bin];
        noise->warped_square += soft.bins[bin] / densities[bin];
        noise->concentration += soft.bins[bin] * densities[bin];
    }
    noise->warped = noise->plain_square > LEAST_GAIN * noise->warped_square;
    if (!noise->warped) {
        noise->warped_square = noise->concentration = noise->plain_square;
        for (int bin = 0; bin < RS_WARP_BINS; bin++)
            densities[bin] = 1;
    }
    float rows[RS_WARP_SIDE];
    for (size_t row = 0; row < RS_WARP_SIDE; row++)
        rows[row] = set_ends(densities + row * RS_WARP_SIDE, warp->columns[row]);
    set_ends(rows, warp->rows);
    noise->concentration /= max_f(noise->plain_square, 1e-20f);
}

/* A sum over a region's records for each unit of `weight`, leaning on the same for its parent. */
static float leaning_mean(float sum, float weight, float parent_sum, float parent_weight,
                          float parent_records) {
    const float share = parent_records > 0 ? PARENT_RECORDS / parent_records : 0;
    weight += share * parent_weight;
    return weight > 0 ? (sum + share * parent_sum) / weight : 0;
}

static void finish_noise(rs_noise *noise, const tally *own, const tally *parent, float level) {
#define MEAN(sum, weight) leaning_mean(own->sum, own->weight, parent->sum, parent->weight, parent->records)
    const float other = MEAN(other_squares, albedo_squared);
    noise->is_known = parent->records > PARENT_RECORDS && parent->light > 0;
    noise->mean = level * MEAN(light, albedo);
    noise->plain_square = square(level) * (noise->plain_square + other);
    noise->warped_square = square(level) * (noise->warped_square + other);
    noise->unseen_square = square(level) * MEAN(offered, albedo_squared) / (own->records + 1);
    noise->visibility = min_f(MEAN(arrived, offered) + 1 / (own->records + 1), 1);
#undef MEAN
}

static void fit_estimate(void *context, size_t estimate) {
    const fitter *all = context;
    rs_lesson *lesson = all->lesson;
    tally *tallies = all->tallies[estimate];
    histogram *histograms = all->histograms[estimate];
    if (!tallies || !histograms)
        return;
    count_records(lesson, (uint32_t)estimate, tallies, histograms);
    add_to_parents(lesson, tallies, histograms);
    for (uint32_t index = 0; index < lesson->region_count; index++) {
        const rs_region region = lesson->regions[index];
        const bool is_root = region.parent == RS_NO_INDEX;
        lean_on_parent(&histograms[index], &tallies[index], is_root ? NULL : &histograms[region.parent],
                       is_root ? NULL : &tallies[region.parent]);
        if (region.cell == RS_NO_INDEX)
            continue;
        const size_t slot = (size_t)region.cell * RS_ESTIMATES + estimate;
        fit_warp(&histograms[index], &lesson->warps[slot], &lesson->noise[slot]);
        finish_noise(&lesson->noise[slot], &tallies[index], &tallies[is_root ? index : region.parent],
                     level_of(lesson, index));
    }
}

bool rs_fit_warps(rs_lesson *lesson, rs_error *error) {
    static const uint32_t needs[RS_ESTIMATES] = {RS_USES_EMITTERS, RS_USES_SUNS, RS_USES_WORLD_LIGHT,
                                                 RS_USES_LEARNING};
    const uint64_t slots = (uint64_t)lesson->cell_count * RS_ESTIMATES;
    lesson->warps = rs_allocate(slots, sizeof *lesson->warps, "learning", error);
    lesson->noise = rs_allocate(slots, sizeof *lesson->noise, "learning", error);
    bool ok = lesson->warps && lesson->noise;
    fitter all = {lesson, {0}, {0}};
    for (int i = 0; i < RS_ESTIMATES; i++)
        if (lesson->uses & needs[i]) {
            all.tallies[i] = rs_allocate(lesson->region_count, sizeof(tally), "learning", error);
            all.histograms[i] = rs_allocate(lesson->region_count, sizeof(histogram), "learning", error);
            ok = ok && all.tallies[i] && all.histograms[i];
        }
    if (ok)
        rs_parallel_for(lesson->threads, RS_ESTIMATES, fit_estimate, &all);
    for (int i = 0; i < RS_ESTIMATES; i++) {
        free(all.tallies[i]);
        free(all.histograms[i]);
    }
    return ok;
}
