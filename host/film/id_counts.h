/* Finds which ids a pixel's samples have met, and how often each, from the sums of the ids' powers.
 *
 * The sums of n ids obey a linear recurrence of order n, whose roots are the ids. So 2 n sums give them
 * exactly, as in the decoding of Reed-Solomon codes, and one more sum tells whether there were more than n.
 */
#ifndef HOST_FILM_ID_COUNTS_H
#define HOST_FILM_ID_COUNTS_H

#include "common/channels.h"

#include <stdint.h>

typedef struct id_shares {
    uint32_t count;
    uint32_t ids[RS_ID_RANKS];
    double shares[RS_ID_RANKS]; /* Of the pixel's samples. */
} id_shares;

/* `sums` are one group of channels, and the ids run from 1 to `last_id`. Those of `nearby` are tried first,
 * which saves time and changes nothing. If there are too many ids, the first few samples stand for all. */
id_shares find_id_shares(const int64_t *sums, int64_t samples, uint32_t last_id, const id_shares *nearby);

#endif
