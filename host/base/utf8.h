/* Single characters of UTF-8, and making any bytes safe to show. */
#ifndef HOST_BASE_UTF8_H
#define HOST_BASE_UTF8_H

#include <stddef.h>
#include <stdint.h>

#define UTF8_REPLACEMENT 0xfffdu

/* Writes up to four bytes, and returns how many. What is no character becomes UTF8_REPLACEMENT. */
size_t utf8_encode(uint32_t code, char *bytes);

/* Takes one character from terminated text. A byte that starts none gives UTF8_REPLACEMENT. */
uint32_t utf8_next(const char **text);

/* Turns control characters, and bytes that are not UTF-8, into '?', so that a terminal takes all as text. */
void utf8_make_printable(char *text);

#endif
