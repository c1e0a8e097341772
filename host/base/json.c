#include "host/base/json.h"

#include "host/base/file.h"
#include "host/base/output.h"
#include "host/base/utf8.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void json_add_text(cJSON *object, const char *key, const char *text) {
    cJSON_AddItemToObject(object, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

void json_add_numbers(cJSON *object, const char *key, const double *values, size_t count) {
    cJSON_AddItemToObject(object, key, cJSON_CreateDoubleArray(values, (int)count));
}

cJSON *json_append_object(cJSON *array) {
    cJSON *added = array ? cJSON_CreateObject() : NULL;
    cJSON_AddItemToArray(array, added);
    return added;
}

/* cJSON prints 15 digits wherever they come within a rounding error. These numbers get all that they need. */
static void keep_last_bits(cJSON *item) {
    for (; item; item = item->next) {
        keep_last_bits(item->child);
        if (!cJSON_IsNumber(item) || !isfinite(item->valuedouble))
            continue;
        char text[32];
        snprintf(text, sizeof text, "%.15g", item->valuedouble);
        if (strtod(text, NULL) != item->valuedouble &&
            asprintf(&item->valuestring, "%.17g", item->valuedouble) > 0)
            item->type = cJSON_Raw;
    }
}

char *json_finish(cJSON *root) {
    keep_last_bits(root);
    char *text = cJSON_Print(root);
    cJSON_Delete(root);
    if (text)
        utf8_make_printable(text, "\t\n");
    for (char *at = text; at && (at = strstr(at, ":\t"));) /* cJSON puts a tab where people expect a space. */
        *++at = ' ';
    return text;
}

bool json_write(cJSON *root, const char *path, rs_error *error) {
    char *text = json_finish(root);
    output_file output;
    const bool opened = text ? output_open(path, &output, error) : FAIL_MEMORY(error, path);
    if (opened)
        fprintf(output.stream, "%s\n", text);
    free(text);
    return opened && output_commit(&output, error);
}

/* cJSON tells only where it stopped. */
static bool fail_parsing(const char *path, span text, size_t offset, rs_error *error) {
    size_t line = 1, depth = 0, deepest = 0;
    bool quoted = false;
    for (size_t i = 0; i < span_length(text); i++) {
        const char c = text.at[i];
        line += c == '\n' && i < offset;
        i += quoted && c == '\\';
        quoted ^= c == '"';
        depth += !quoted && (c == '{' || c == '[');
        depth -= !quoted && depth && (c == '}' || c == ']');
        deepest = MAX(depth, deepest);
    }
    if (deepest > CJSON_NESTING_LIMIT)
        return FAIL_IN_FILE(error, path, line, "the JSON is past the limit of %d levels of nesting",
                            CJSON_NESTING_LIMIT);
    if (depth || quoted)
        return FAIL_IN_FILE(error, path, line, "the file is cut off: its JSON is not closed");
    const span near = span_before((span){text.at + offset, text.end}, '\n');
    return FAIL_IN_FILE(error, path, line, "not valid JSON at '%.*s'", (int)MIN(span_length(near), 24),
                        near.at);
}

cJSON *json_parse(const char *path, span text, rs_error *error) {
    /* Some versions of cJSON read a byte past text that is not terminated. */
    char *terminated = span_copy(text);
    const char *end = terminated;
    errno = 0;
    cJSON *root = terminated ? cJSON_ParseWithOpts(terminated, &end, true) : NULL;
    if (!root && (!terminated || errno == ENOMEM))
        (void)FAIL_MEMORY(error, path);
    else if (!root)
        fail_parsing(path, text, (size_t)(end - terminated), error);
    free(terminated);
    return root;
}
