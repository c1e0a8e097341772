#include "host/base/utf8.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The length of the character that starts here, or 0 if it is malformed, a control or a line separator. */
static size_t printable_length(const uint8_t *bytes) {
    static const uint32_t least_of_length[] = {0, 0, 0xa0, 0x800, 0x10000};
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return bytes[0] >= ' ' && bytes[0] <= '~';
    const size_t length = (size_t)2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    const bool is_character = code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    return is_character && code >= least_of_length[length] && code != 0x2028 && code != 0x2029 ? length : 0;
}

void utf8_make_printable(char *text, const char *kept) {
    while (*text) {
        const size_t length = printable_length((const uint8_t *)text);
        if (!length && !strchr(kept, *text))
            *text = '?';
        text += length ? length : 1;
    }
}
