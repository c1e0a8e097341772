#include "host/base/utf8.h"

#include <stdbool.h>
#include <string.h>

static bool is_character(uint32_t code) {
    return code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
}

static size_t encoded_length(uint32_t code) {
    return (size_t)1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
}

size_t utf8_encode(uint32_t code, char *bytes) {
    static const uint8_t lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    if (!is_character(code))
        code = UTF8_REPLACEMENT;
    const size_t length = encoded_length(code);
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3f));
    bytes[0] = (char)(lead[length] | code);
    return length;
}

uint32_t utf8_next(const char **text) {
    const uint8_t *bytes = (const uint8_t *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return UTF8_REPLACEMENT;
    const size_t length = (size_t)2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return UTF8_REPLACEMENT;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    if (!is_character(code) || encoded_length(code) != length)
        return UTF8_REPLACEMENT;
    *text += length - 1;
    return code;
}

void utf8_make_printable(char *text) {
    enum {
        LINE_SEPARATOR = 0x2028,
        PARAGRAPH_SEPARATOR
    };
    while (*text) {
        const char *next = text;
        const uint32_t code = utf8_next(&next);
        const size_t length = (size_t)(next - text);
        if (code < 0x20 || (code >= 0x7f && code < 0xa0) || code == LINE_SEPARATOR ||
            code == PARAGRAPH_SEPARATOR || code == UTF8_REPLACEMENT)
            memset(text, '?', length);
        text += length;
    }
}
