/* Opens what a glTF document's URIs name: data within the URI (RFC 2397), or a file. Never the network. */
#include "host/base/named_files.h"
#include "host/base/path.h"
#include "host/formats/gltf/data.h"

#include <strings.h>

static int hex_digit(char c) {
    return c >= '0' && c <= '9' ? c - '0' : (c | 32) >= 'a' && (c | 32) <= 'f' ? (c | 32) - 'a' + 10 : -1;
}

char *gltf_decode_percents(const char *text, size_t *size) {
    char *decoded = malloc(strlen(text) + 1);
    for (*size = 0; decoded && *text; ++*size) {
        const bool escaped = *text == '%' && hex_digit(text[1]) >= 0 && hex_digit(text[2]) >= 0;
        decoded[*size] = (char)(escaped ? hex_digit(text[1]) << 4 | hex_digit(text[2]) : *text);
        text += escaped ? 3 : 1;
    }
    if (decoded)
        decoded[*size] = '\0';
    return decoded;
}

/* In place. Takes both alphabets of RFC 4648, and line breaks. */
static bool decode_base64(uint8_t *bytes, size_t *size) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t digits[256] = {['-'] = 63, ['_'] = 64}; /* One more than their values. */
    for (uint8_t i = 0; i < 64; i++)
        digits[(uint8_t)alphabet[i]] = i + 1;
    size_t length = 0;
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = 0; i < *size && bytes[i] != '='; i++) {
        if (is_space((char)bytes[i]))
            continue;
        if (!digits[bytes[i]])
            return false;
        bits = bits << 6 | (digits[bytes[i]] - 1U);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[length++] = (uint8_t)(bits >> bit_count);
        }
    }
    *size = length;
    return true;
}

static bool open_data(const char *uri, input_file *file, rs_error *error) {
    const char *comma = strchr(uri, ',');
    if (!comma)
        return FAIL_INPUT(error, "a data URI has no comma before its data");
    file->data = file->allocation = gltf_decode_percents(comma + 1, &file->size);
    if (!file->data)
        return FAIL_MEMORY(error, "a data URI");
    const bool is_base64 = comma - uri >= 7 && strncasecmp(comma - 7, ";base64", 7) == 0;
    return !is_base64 || decode_base64(file->allocation, &file->size) ||
           FAIL_INPUT(error, "a data URI is not valid base64");
}

/* Some exporters do not encode names, so "100%25.png" may be a file's very name. */
static bool find_file(const char *referrer, const char *uri, char **path, rs_error *error) {
    size_t size;
    char *decoded = gltf_decode_percents(uri, &size), *literal = NULL;
    const bool sound = decoded ? named_file_find(referrer, referrer, span_of(decoded), path, error)
                               : FAIL_MEMORY(error, "a path");
    free(decoded);
    if (!sound || path_is_file(*path))
        return sound;
    if (!named_file_find(referrer, referrer, span_of(uri), &literal, error))
        return false;
    const bool found = path_is_file(literal);
    free(found ? *path : literal);
    *path = found ? literal : *path;
    return true;
}

bool gltf_open_uri(const char *referrer, const char *uri, char **path, input_file *file, rs_error *error) {
    *path = NULL;
    *file = (input_file){.path = "embedded data"};
    if (strncasecmp(uri, "data:", 5) == 0)
        return open_data(uri, file, error);
    if (!find_file(referrer, strncasecmp(uri, "file://", 7) == 0 ? uri + 7 : uri, path, error))
        return false;
    if (strncasecmp(uri, "http", 4) == 0 && strstr(uri, "://") && !path_is_file(*path))
        return FAIL_INPUT(error, "%.200s is not fetched; save it beside the model", uri);
    return file_open(*path, file, error);
}
