#include "host/base/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum {
    COMPARED_LENGTH = 63,
    LISTED_WORDS = 16
};

/* Insertions, deletions, changes and swaps of neighbours, in any letter case (Damerau 1964). */
static size_t edit_distance(const char *a, const char *b) {
    const size_t rows = strnlen(a, COMPARED_LENGTH);
    const size_t columns = strnlen(b, COMPARED_LENGTH);
    unsigned char table[COMPARED_LENGTH + 1][COMPARED_LENGTH + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i && j) {
                const size_t differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
                best = MIN(table[i - 1][j - 1] + differs, MIN(table[i - 1][j], table[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, (size_t)table[i - 2][j - 2] + 1);
            table[i][j] = (unsigned char)best;
        }
    return table[rows][columns];
}

void suggestion_offer(suggestion *guess, const char *word) {
    size_t distance = edit_distance(guess->typed, word);
    /* Part of a name, such as "color" for "base_color", is a near miss however much is absent. */
    if (strlen(guess->typed) > 2 && strcasestr(word, guess->typed))
        distance = MIN(distance, 2);
    if (!guess->nearest || distance < guess->distance) {
        guess->nearest = word;
        guess->distance = distance;
    }
    const size_t used = strlen(guess->known);
    if (guess->offered <= LISTED_WORDS)
        snprintf(guess->known + used, sizeof guess->known - used, "%s%s", used ? ", " : "",
                 guess->offered < LISTED_WORDS ? word : "...");
    guess->offered++;
}

const char *suggestion_hint(suggestion *guess) {
    if (!guess->nearest)
        return "";
    const size_t length = strlen(guess->typed);
    /* One letter is a step from any other, so that tells nothing. */
    if (length > 1 && guess->distance <= 1 + length / 4)
        snprintf(guess->hint, sizeof guess->hint, "; did you mean '%s'?", guess->nearest);
    else
        snprintf(guess->hint, sizeof guess->hint, "; known: %s", guess->known);
    return guess->hint;
}
