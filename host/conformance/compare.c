/* Both devices render the scene under each of several seeds. For each channel, over the whole image and over
 * each block of it, Student's t of the paired differences tells bias from noise. Devices that share a sampler
 * differ by little, so a few samples settle it; the others get more, until a bias of 2% could not hide. */
#include "host/conformance/compare.h"

#include "host/base/abi_array.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    SEEDS = 16,
    FIRST_SAMPLES = 2,
    MOST_SAMPLES = 32,
    BLOCK_EDGE = 8,
    DEEPEST_BOUNCE = 6
};

/* A difference may be `sigmas` standard errors plus `share` of the level. With 15 degrees of freedom, noise
 * alone passes 6.5 once in 100,000 and 8 once in a million. The share is for rounding and for tables. */
typedef struct allowance {
    double sigmas, share;
} allowance;

static const allowance whole_allowance = {6.5, 0.003};
static const allowance block_allowance = {8, 0.01};

/* More samples are drawn while the whole image's allowance is a larger share of its level than this. */
#define DECISIVE_SHARE 0.015

/* Of one channel's mean over a region, summed over the seeds. */
typedef struct tally {
    double expected, level, difference, difference_squared;
} tally;

typedef struct comparison {
    fixture *found, *expected;
    uint32_t samples;
    size_t region_count;                   /* The whole image, and then its blocks. */
    tally *tallies;                        /* For each region, for each channel. */
    int64_t *found_total, *expected_total; /* Over the seeds, to be saved. */
} comparison;

static rs_rect region_rect(const rs_film *film, size_t region) {
    if (region == 0)
        return film->window;
    const uint32_t across = film->width / BLOCK_EDGE;
    const uint32_t block = (uint32_t)region - 1;
    return (rs_rect){block % across * BLOCK_EDGE, block / across * BLOCK_EDGE, BLOCK_EDGE, BLOCK_EDGE};
}

static double number_in(int64_t sum, bool holds_bits) {
    float value;
    memcpy(&value, &(uint32_t){(uint32_t)sum}, sizeof value);
    return holds_bits ? value : (double)sum;
}

static void add_region(const comparison *c, rs_rect rect, size_t channel, tally *total) {
    const recipe *made = &c->expected->scene;
    const double unit = ldexp(1.0 / rect.width / rect.height / c->samples, -made->channels[channel].exponent);
    const bool holds_bits = channel_holds_bits(made->channels[channel].name);
    double difference = 0;
    for (size_t y = rect.y; y < rect.y + rect.height; y++)
        for (size_t x = rect.x; x < rect.x + rect.width; x++) {
            const size_t i = (y * made->film.width + x) * made->film.channels.count + channel;
            const double expected = number_in(c->expected->sums[i], holds_bits) * unit;
            total->expected += expected;
            total->level += fabs(expected);
            difference += number_in(c->found->sums[i], holds_bits) * unit - expected;
        }
    total->difference += difference;
    total->difference_squared += difference * difference;
}

static bool render_seed(fixture *set, uint32_t seed, uint32_t samples, int64_t *total) {
    recipe_set(&set->scene.integrator, "seed", seed);
    if (!fixture_render(set, seed == 0 ? RS_CHANGED_ALL : RS_CHANGED_VIEW, samples))
        return false;
    const size_t channels = set->scene.film.channels.count;
    for (size_t i = 0; i < set->sum_count; i++) {
        if (i % channels == SUM_SAMPLES && set->sums[i] != samples)
            return FAIL_CHECK(set->test,
                              "expected %s to count %u samples in pixel %zu, but it counts %" PRId64,
                              set->on.label, samples, i / channels, set->sums[i]);
        total[i] = (int64_t)((seed == 0 ? 0 : (uint64_t)total[i]) + (uint64_t)set->sums[i]);
    }
    return true;
}

static bool gather(comparison *c) {
    const rs_film *film = &c->expected->scene.film;
    const size_t channels = film->channels.count;
    memset(c->tallies, 0, c->region_count * channels * sizeof *c->tallies);
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        if (!render_seed(c->expected, seed, c->samples, c->expected_total) ||
            !render_seed(c->found, seed, c->samples, c->found_total))
            return false;
        for (size_t i = 0; i < c->region_count * channels; i++)
            add_region(c, region_rect(film, i / channels), i % channels, &c->tallies[i]);
    }
    return true;
}

/* `whole` is the same channel's tally over the image, which sets a floor for dark blocks. */
static double allowed_difference(const tally *region, const tally *whole) {
    const allowance allowed = region == whole ? whole_allowance : block_allowance;
    const double squares = region->difference_squared - region->difference * region->difference / SEEDS;
    const double standard_error = sqrt(fmax(squares, 0) / (SEEDS - 1) / SEEDS);
    return allowed.sigmas * standard_error + allowed.share * fmax(region->level, whole->level / 4) / SEEDS;
}

static bool report_difference(const comparison *c, size_t region, size_t channel, double allowed) {
    const recipe *made = &c->expected->scene;
    const tally *sums = &c->tallies[region * made->film.channels.count + channel];
    const rs_rect rect = region_rect(&made->film, region);
    char where[64] = "the whole image";
    if (region > 0)
        snprintf(where, sizeof where, "the %ux%u pixels at (%u, %u)", rect.width, rect.height, rect.x,
                 rect.y);
    (void)FAIL_CHECK(c->found->test, "expected '%s' over %s to be %.5g, as on %s, within %.2g; it is %.5g",
                     made->channels[channel].name, where, sums->expected / SEEDS, c->expected->on.label,
                     allowed, (sums->expected + sums->difference) / SEEDS);
    if (sums->expected > 0)
        trial_add(c->found->test, " (%+.1f%%)", 100 * sums->difference / sums->expected);
    return false;
}

static bool judge(const comparison *c, bool *decisive) {
    const size_t channels = c->expected->scene.film.channels.count;
    *decisive = true;
    for (size_t region = 0; region < c->region_count; region++)
        for (size_t channel = 0; channel < channels; channel++) {
            const tally *sums = &c->tallies[region * channels + channel];
            const double allowed = allowed_difference(sums, &c->tallies[channel]);
            if (region == 0 && channel < FIXED_SUMS && allowed > DECISIVE_SHARE * sums->level / SEEDS)
                *decisive = false;
            if (!(fabs(sums->difference / SEEDS) <= allowed))
                return report_difference(c, region, channel, allowed);
        }
    return true;
}

/* These count the work of the schedule, which is each device's own affair. */
static bool follows_schedule(const char *stage) {
    return strcmp(stage, "enqueue_inactive") == 0 || strcmp(stage, "shader_sort") == 0;
}

static bool count_stages(fixture *set, uint32_t bounces, rs_statistics *statistics) {
    recipe_set(&set->scene.integrator, "max_bounces", bounces);
    *statistics = (rs_statistics){.size = sizeof *statistics};
    if (!fixture_render(set, RS_CHANGED_ALL, MOST_SAMPLES))
        return false;
    set->on.plugin.read_statistics(set->on.handle, statistics);
    return true;
}

/* Counts how many stages the two have in common, and stops at the first that departs. */
static bool stages_agree(const comparison *c, rs_array found, rs_array expected, uint32_t bounce,
                         size_t *common) {
    for (uint64_t i = 0; i < expected.count * found.count; i++) {
        const rs_stage_statistics *theirs = &ABI_ELEMENT(rs_stage_statistics, expected, i / found.count);
        const rs_stage_statistics *ours = &ABI_ELEMENT(rs_stage_statistics, found, i % found.count);
        if (strcmp(theirs->name, ours->name) != 0 || follows_schedule(ours->name))
            continue;
        ++*common;
        /* Five standard deviations of the difference of two Poisson counts. */
        if (fabs((double)ours->items - (double)theirs->items) >
            5 * sqrt((double)(ours->items + theirs->items))) {
            trial_add(c->found->test,
                      "\nthe counts first depart in stage %s at bounce %u: %" PRIu64
                      " items so far, and %" PRIu64 " on %s",
                      ours->name, bounce, ours->items, theirs->items, c->expected->on.label);
            return false;
        }
    }
    return true;
}

/* Statistics are totals, so the scene is rendered to one more bounce each time. */
static void find_departure(const comparison *c) {
    trial *test = c->found->test;
    const rs_error verdict = test->error;
    size_t common = 0;
    for (uint32_t bounce = 0; bounce <= DEEPEST_BOUNCE; bounce++) {
        rs_statistics found;
        rs_statistics expected;
        if (!count_stages(c->found, bounce, &found) || !count_stages(c->expected, bounce, &expected)) {
            test->error = verdict;
            return;
        }
        if (!stages_agree(c, found.stages, expected.stages, bounce, &common))
            return;
    }
    if (common > 0)
        trial_add(
            test,
            "\nevery stage's counts agree up to bounce %d: the paths are as long, and their light differs",
            DEEPEST_BOUNCE);
}

static bool compare(comparison *c) {
    bool decisive = false;
    for (c->samples = FIRST_SAMPLES; !decisive && c->samples <= MOST_SAMPLES; c->samples *= 4) {
        if (!gather(c))
            return false;
        if (!judge(c, &decisive)) {
            find_departure(c);
            fixture_save(c->expected, c->expected_total, "expected");
            fixture_save(c->found, c->found_total, "found");
            return false;
        }
    }
    return true;
}

static bool compare_fixtures(fixture *found, fixture *expected) {
    const rs_film *film = &expected->scene.film;
    comparison c = {.found = found,
                    .expected = expected,
                    .region_count = 1 + (size_t)(film->width / BLOCK_EDGE) * (film->height / BLOCK_EDGE),
                    .found_total = allocate_array(found->sum_count, sizeof(int64_t)),
                    .expected_total = allocate_array(expected->sum_count, sizeof(int64_t))};
    c.tallies = allocate_array(c.region_count * film->channels.count, sizeof *c.tallies);
    const bool agree = c.tallies && c.found_total && c.expected_total
                           ? compare(&c)
                           : FAIL_MEMORY(&found->test->error, "a comparison");
    free(c.tallies);
    free(c.found_total);
    free(c.expected_total);
    return agree;
}

bool compare_with_reference(trial *test, const check *self) {
    /* The reference is compared with its own other intersector and schedule. */
    const bool itself = strcmp(test->target.label, test->reference.label) == 0;
    fixture found = {0};
    fixture expected = {0};
    const bool agree = fixture_open(&found, test, &test->target, self->recipe, NULL) &&
                       fixture_open(&expected, test, &test->reference, self->recipe,
                                    itself ? "accelerator=portable sort=true" : NULL) &&
                       compare_fixtures(&found, &expected);
    fixture_close(&found);
    fixture_close(&expected);
    return agree;
}
