/* Runs every fuzz target on its seeds, which it must take, and on cuts and seeded mutations of them. */
#include "targets.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <string.h>

enum {
    CUTS = 40,
    MUTATIONS = 400,
    ROOM = 64
};

/* Knuth's MMIX generator. */
static size_t random_below(uint64_t *state, size_t limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*state >> 33) % limit;
}

/* Changes a byte or a digit, or puts in or takes out a few bytes. Gives the new size. */
static size_t mutate(uint64_t *state, uint8_t *bytes, size_t size) {
    static const char *const words[] = {"-",   "0", "99999999999", "1e39",
                                        "nan", " ", "\n",          "\xff\xff\xff\x7f"};
    size_t at = random_below(state, size);
    const char *word = words[random_below(state, COUNT_OF(words))];
    const size_t length = strlen(word), kept = size - at < length ? size - at : length;
    switch (random_below(state, 5)) {
    case 0:
        bytes[at] = (uint8_t)random_below(state, 256);
        return size;
    case 1:
        while (at + 1 < size && (bytes[at] < '0' || bytes[at] > '9'))
            at++;
        bytes[at] = (uint8_t)('0' + random_below(state, 10));
        return size;
    case 2:
        memcpy(bytes + at, word, kept);
        return size;
    case 3:
        memmove(bytes + at + length, bytes + at, size - at);
        for (size_t i = 0; i < length; i++)
            bytes[at + i] = (uint8_t)word[i];
        return size + length;
    default:
        memmove(bytes + at, bytes + at + kept, size - at - kept);
        return size - kept;
    }
}

/* Gives how many of the damaged copies were refused. */
static size_t try_seed(const fuzz_target *target, const char *path) {
    input_file seed;
    cr_assert(file_open(path, &seed, &NO_ERROR));
    cr_expect(fuzz_run(target, seed.data, seed.size), "%s is refused", path);
    size_t refused = 0;
    for (size_t cut = 0; cut < CUTS; cut++)
        refused += !fuzz_run(target, seed.data, seed.size * cut / CUTS);
    uint8_t *bytes = malloc(seed.size + ROOM);
    uint64_t state = seed.size;
    for (size_t trial = 0; bytes && trial < MUTATIONS; trial++) {
        size_t size = seed.size;
        memcpy(bytes, seed.data, size);
        for (size_t change = 0; change <= trial % 3 && size; change++)
            size = mutate(&state, bytes, size);
        refused += !fuzz_run(target, bytes, size);
    }
    free(bytes);
    file_close(&seed);
    return refused;
}

Test(fuzz, parsers_refuse_damage_or_keep_their_promises, .fini = fuzz_clean_up) {
    for (const fuzz_target *target = fuzz_targets; target < fuzz_targets + fuzz_target_count; target++) {
        char pattern[4096];
        snprintf(pattern, sizeof pattern, SEED_FOLDER "/%s/*", target->name);
        glob_t seeds;
        cr_assert_eq(glob(pattern, 0, NULL, &seeds), 0, "%s has no seeds", target->name);
        size_t refused = 0;
        for (size_t i = 0; i < seeds.gl_pathc; i++)
            refused += try_seed(target, seeds.gl_pathv[i]);
        cr_expect(refused > 0, "%s refuses nothing", target->name);
        globfree(&seeds);
    }
}
