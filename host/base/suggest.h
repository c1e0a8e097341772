/* Finds what a misspelt word was meant to be. */
#ifndef HOST_BASE_SUGGEST_H
#define HOST_BASE_SUGGEST_H

#include <stddef.h>

/* Start with {.typed = word}, offer each known word, and then ask for the hint. */
typedef struct suggestion {
    const char *typed;
    const char *nearest;
    size_t distance;
    size_t offered;
    char known[400]; /* The words offered, separated by commas, as far as they fit. */
    char hint[440];
} suggestion;

void suggestion_offer(suggestion *guess, const char *word);

/* The end of a message: "; did you mean 'x'?" if a word is near, else "; known: a, b, c", or nothing. */
const char *suggestion_hint(suggestion *guess);

#endif
