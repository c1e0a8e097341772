#include "host/base/json.h"

#include "host/base/output.h"
#include "host/base/utf8.h"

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
