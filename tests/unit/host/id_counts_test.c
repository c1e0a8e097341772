/* The ids of a pixel come back from the sums of their powers, and names get Cryptomatte's own ids. */
#include "host/film/cryptomatte.h"

#include <criterion/criterion.h>

/* As docs/device-abi.md has it. */
static void add_sample(int64_t *sums, uint32_t sample, uint64_t id) {
    uint64_t power = 1;
    for (uint32_t i = 0; i < 13; i++) {
        power = power * id % 2147483647;
        sums[i] += (int64_t)power;
    }
    if (sample < 6)
        sums[13 + sample / 3] += (int64_t)(id << 21 * (sample % 3));
}

static uint32_t next_number(uint32_t *state) {
    *state = *state * 1664525 + 1013904223;
    return *state >> 12;
}

Test(id_counts, up_to_six_ids_are_counted_exactly_and_more_by_the_first_samples) {
    enum {
        LAST_ID = 3000,
        SAMPLES = 100
    };
    uint32_t state = 1;
    id_shares found = {0};
    for (uint32_t trial = 0; trial < 400; trial++) {
        uint32_t palette[10] = {0}, counts[LAST_ID + 1] = {0}, early[LAST_ID + 1] = {0}, distinct = 0;
        const uint32_t choices = 1 + trial % 10;
        for (uint32_t i = 1; i < choices; i++)
            palette[i] = 1 + next_number(&state) % LAST_ID;
        int64_t sums[RS_ID_CHANNELS] = {0};
        for (uint32_t sample = 0; sample < SAMPLES; sample++) {
            const uint32_t id = palette[next_number(&state) % choices];
            add_sample(sums, sample, id);
            distinct += id != 0 && counts[id]++ == 0;
            early[id] += sample < 6;
        }
        found = find_id_shares(sums, SAMPLES, LAST_ID, &found);
        double shares[LAST_ID + 1] = {0}, worst = 0;
        for (uint32_t i = 0; i < found.count; i++)
            shares[found.ids[i]] += found.shares[i];
        for (uint32_t id = 1; id <= LAST_ID; id++)
            worst = fmax(worst, fabs(shares[id] - (distinct <= 6 ? counts[id] / 100.0 : early[id] / 6.0)));
        cr_expect_lt(worst, 1e-12, "trial %u, with %u ids", trial, distinct);
    }
}

/* The values are those of an independent MurmurHash3, the Python package mmh3. */
Test(id_counts, names_have_the_specified_ids) {
    cr_expect_eq(cryptomatte_id("hello"), 6.0705627102400005616e-17f);
    cr_expect_eq(cryptomatte_id("cube"), -4.08461912519e+15f);
    cr_expect_eq(cryptomatte_id("sphere"), 2.79018604383e+15f);
    cr_expect_eq(cryptomatte_id("plane"), 3.66557617593e-11f);
}
