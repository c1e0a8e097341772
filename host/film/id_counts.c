#include "host/film/id_counts.h"

#include <stdbool.h>

/* All arithmetic here is modulo RS_ID_PRIME. */
typedef uint64_t residue;

/* The highest power's coefficient comes first. */
typedef struct polynomial {
    uint32_t degree;
    residue terms[RS_ID_POWERS + 1];
} polynomial;

/* a + b c */
static residue add_product(residue a, residue b, residue c) {
    return (a + b * c) % RS_ID_PRIME;
}

/* By Fermat's little theorem. */
static residue quotient(residue dividend, residue divisor) {
    for (uint32_t exponent = RS_ID_PRIME - 2; exponent > 0; exponent /= 2) {
        dividend = exponent % 2 ? add_product(0, dividend, divisor) : dividend;
        divisor = add_product(0, divisor, divisor);
    }
    return dividend;
}

/* The shortest recurrence that the sums obey (Berlekamp; Massey 1969). */
static polynomial find_recurrence(const residue *sums) {
    polynomial found = {0, {1}}, former = found;
    residue former_miss = 1;
    for (uint32_t n = 0, gap = 1; n < RS_ID_POWERS; n++, gap++) {
        residue miss = 0;
        for (uint32_t i = 0; i <= found.degree; i++)
            miss = add_product(miss, found.terms[i], sums[n - i]);
        if (miss == 0)
            continue;
        const polynomial before = found;
        const residue factor = RS_ID_PRIME - quotient(miss, former_miss);
        for (uint32_t i = gap; i <= RS_ID_POWERS; i++)
            found.terms[i] = add_product(found.terms[i], factor, former.terms[i - gap]);
        if (2 * found.degree <= n) {
            found.degree = n + 1 - found.degree;
            former = before;
            former_miss = miss;
            gap = 0;
        }
    }
    return found;
}

static residue value_at(const polynomial *of, residue x) {
    residue value = 0;
    for (uint32_t i = 0; i <= of->degree; i++)
        value = add_product(of->terms[i], value, x);
    return value;
}

static polynomial without_root(polynomial whole, residue root) {
    for (uint32_t i = 1; i < whole.degree; i++)
        whole.terms[i] = add_product(whole.terms[i], whole.terms[i - 1], root);
    whole.degree--;
    return whole;
}

/* Takes the id out of the polynomial and into the list, if it is a root. */
static void try_id(polynomial *rest, residue id, uint32_t last_id, id_shares *found) {
    if (rest->degree == 0 || id == 0 || id > last_id || value_at(rest, id) != 0)
        return;
    *rest = without_root(*rest, id);
    found->ids[found->count++] = (uint32_t)id;
}

/* The recurrence of all other ids cancels their terms in the sums, and leaves this one's. */
static residue count_of(const polynomial *recurrence, const residue *sums, residue id) {
    const polynomial others = without_root(*recurrence, id);
    residue own = 0;
    for (uint32_t i = 0; i <= others.degree; i++)
        own = add_product(own, others.terms[i], sums[others.degree - i]);
    return quotient(own, add_product(0, id, value_at(&others, id)));
}

static id_shares shares_of_first_samples(const int64_t *sums, int64_t samples, uint32_t last_id) {
    const uint32_t listed = samples < RS_ID_RANKS ? (uint32_t)samples : RS_ID_RANKS;
    id_shares found = {0};
    for (uint32_t sample = 0; sample < listed; sample++) {
        const uint64_t list = (uint64_t)sums[RS_ID_POWERS + sample / RS_IDS_PER_CHANNEL];
        const uint32_t id = (list >> sample % RS_IDS_PER_CHANNEL * RS_ID_BITS) % (1U << RS_ID_BITS);
        if (id == 0 || id > last_id)
            continue;
        uint32_t place = 0;
        while (place < found.count && found.ids[place] != id)
            place++;
        found.count += place == found.count;
        found.ids[place] = id;
        found.shares[place] += 1.0 / listed;
    }
    return found;
}

id_shares find_id_shares(const int64_t *sums, int64_t samples, uint32_t last_id, const id_shares *nearby) {
    if (samples <= 0)
        return (id_shares){0};
    residue powers[RS_ID_POWERS];
    for (uint32_t i = 0; i < RS_ID_POWERS; i++)
        powers[i] = (uint64_t)sums[i] % RS_ID_PRIME;
    const id_shares first = shares_of_first_samples(sums, samples, last_id);
    const polynomial recurrence = find_recurrence(powers);
    if (recurrence.degree > RS_ID_RANKS)
        return first;
    polynomial rest = recurrence;
    id_shares found = {0};
    for (uint32_t i = 0; i < RS_ID_RANKS; i++) {
        try_id(&rest, first.ids[i], last_id, &found);
        try_id(&rest, nearby->ids[i], last_id, &found);
    }
    for (uint32_t id = 1; id <= last_id && rest.degree > 1; id++)
        try_id(&rest, id, last_id, &found);
    try_id(&rest, RS_ID_PRIME - rest.terms[1], last_id, &found);
    for (uint32_t i = 0; i < found.count; i++)
        found.shares[i] = (double)count_of(&recurrence, powers, found.ids[i]) / (double)samples;
    return rest.degree == 0 ? found : first;
}
