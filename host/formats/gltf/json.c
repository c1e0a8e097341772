#include "host/formats/gltf/json.h"

#include "host/base/json.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *const list_names[GLTF_LIST_COUNT] = {
    "accessors", "animations", "buffers",  "bufferViews", "cameras", "images",   "materials",
    "meshes",    "nodes",      "samplers", "scenes",      "skins",   "textures", "lights"};

void gltf_fail(gltf_value place, const char *format, ...) {
    const importer *job = place.document->job;
    if (place.document->failed)
        return;
    place.document->failed = true;
    va_list arguments;
    va_start(arguments, format);
    job->error->kind = RS_ERROR_INPUT;
    vsnprintf(job->error->message, sizeof job->error->message, format, arguments);
    va_end(arguments);
    if (place.list != GLTF_LIST_COUNT)
        error_prefix(job->error, "%s[%u]: ", list_names[place.list], place.index);
    error_locate(job->error, job->file->path, 0);
}

/* A cJSON array is a linked list, in which following each index would take quadratic time. */
static bool index_lists(gltf_document *document) {
    const gltf_value root = gltf_root(document);
    for (gltf_list list = 0; list < GLTF_LIST_COUNT; list++) {
        const gltf_value owner = list == GLTF_LIGHTS ? gltf_extension(root, "KHR_lights_punctual") : root;
        GLTF_EACH(item, gltf_get(owner, list_names[list])) {
            if (!cJSON_IsObject(item.json))
                return GLTF_FAIL(root, "'%s' must hold objects", list_names[list]);
            gltf_allocated(document, ARRAY_PUSH(&document->lists[list], item.json));
        }
    }
    return !document->failed;
}

bool gltf_parse(gltf_document *document, span text) {
    const importer *job = document->job;
    if (span_is_empty(span_trim(text)) || *span_trim(text).at != '{')
        return FAIL_IN_FILE(job->error, job->file->path, 0,
                            "not a glTF file: it starts with neither '{' nor 'glTF'");
    document->root = json_parse(job->file->path, text, job->error);
    return document->root && index_lists(document);
}

void gltf_document_free(gltf_document *document) {
    cJSON_Delete(document->root);
    for (gltf_list list = 0; list < GLTF_LIST_COUNT; list++)
        ARRAY_FREE(&document->lists[list]);
}

gltf_value gltf_root(gltf_document *document) {
    return (gltf_value){document, document->root, GLTF_LIST_COUNT, 0};
}

gltf_value gltf_item(gltf_document *document, gltf_list list, uint32_t index) {
    return (gltf_value){document, index == RS_NONE ? NULL : document->lists[list].data[index], list, index};
}

/* Whether the value is there and `fits`. */
static bool expect(gltf_value value, bool fits, const char *wanted) {
    if (value.json && !fits && value.json->string)
        gltf_fail(value, "'%.80s' must be %s", value.json->string, wanted);
    else if (value.json && !fits)
        gltf_fail(value, "an element of an array must be %s", wanted);
    return value.json && fits;
}

gltf_value gltf_get(gltf_value object, const char *key) {
    cJSON *member = expect(object, cJSON_IsObject(object.json), "an object")
                        ? cJSON_GetObjectItemCaseSensitive(object.json, key)
                        : NULL;
    object.json = cJSON_IsNull(member) ? NULL : member;
    return object;
}

gltf_value gltf_extension(gltf_value object, const char *name) {
    return gltf_get(gltf_get(object, "extensions"), name);
}

gltf_value gltf_need(gltf_value object, const char *key) {
    const gltf_value member = gltf_get(object, key);
    if (!member.json)
        gltf_fail(object, "'%s' is missing", key);
    return member;
}

gltf_value gltf_first(gltf_value array) {
    const bool usable = expect(array, cJSON_IsArray(array.json), "an array") && !array.document->failed;
    array.json = usable ? array.json->child : NULL;
    return array;
}

gltf_value gltf_next(gltf_value element) {
    element.json = element.json && !element.document->failed ? element.json->next : NULL;
    return element;
}

size_t gltf_length(gltf_value array) {
    size_t length = 0;
    GLTF_EACH(element, array)
        length++;
    return length;
}

double gltf_number(gltf_value value, double absent) {
    const double number = cJSON_GetNumberValue(value.json);
    return expect(value, is_coordinate(number), "a number within 1e18") ? number : absent;
}

void gltf_numbers(gltf_value array, double *values, size_t count) {
    if (array.json && gltf_length(array) != count)
        gltf_fail(array, "'%.80s' must hold %zu numbers", array.json->string, count);
    GLTF_EACH(element, array) {
        *values = gltf_number(element, *values);
        values++;
    }
}

size_t gltf_size(gltf_value value, size_t absent) {
    const double number = cJSON_GetNumberValue(value.json);
    return expect(value, number >= 0 && number < 0x1p48 && number == floor(number),
                  "a whole number below 2^48")
               ? (size_t)number
               : absent;
}

bool gltf_flag(gltf_value value, bool absent) {
    return expect(value, cJSON_IsBool(value.json), "true or false") ? cJSON_IsTrue(value.json) : absent;
}

const char *gltf_text(gltf_value value, const char *absent) {
    return expect(value, cJSON_IsString(value.json), "text") ? value.json->valuestring : absent;
}

uint32_t gltf_choice(gltf_value value, const char *words) {
    const char *text = gltf_text(value, NULL);
    const size_t place = text ? span_place(span_of(text), words) : 1;
    if (!place)
        gltf_fail(value, "'%.80s' is '%.80s', not one of: %s", value.json->string, text, words);
    return place ? (uint32_t)place - 1 : 0;
}

uint32_t gltf_index(gltf_value value, gltf_list list) {
    const size_t index = gltf_size(value, SIZE_MAX), count = value.document->lists[list].count;
    if (index != SIZE_MAX && index >= count)
        gltf_fail(value, "refers to %s[%zu], but there are %zu", list_names[list], index, count);
    return index < count ? (uint32_t)index : RS_NONE;
}

gltf_value gltf_follow(gltf_value value, gltf_list list) {
    return gltf_item(value.document, list, gltf_index(value, list));
}

const char *gltf_name(gltf_value object, const char *kind) {
    char numbered[64];
    snprintf(numbered, sizeof numbered, "%s%u", kind, object.index);
    const char *given = gltf_text(gltf_get(object, "name"), "");
    const char *kept = blocks_keep(&object.document->job->model->blocks, strdup(*given ? given : numbered));
    return gltf_allocated(object.document, kept != NULL) ? kept : "";
}
