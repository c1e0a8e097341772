/* Typed access to a glTF document. A value of the wrong type or out of range fails the whole document, with
 * its place in the message, and gives a harmless stand-in; so a reader can take many values and check once.
 */
#ifndef HOST_FORMATS_GLTF_JSON_H
#define HOST_FORMATS_GLTF_JSON_H

#include "host/formats/common/importer.h"

#include <cJSON.h>

/* The arrays that indices refer to. */
typedef enum gltf_list {
    GLTF_ACCESSORS,
    GLTF_ANIMATIONS,
    GLTF_BUFFERS,
    GLTF_VIEWS,
    GLTF_CAMERAS,
    GLTF_IMAGES,
    GLTF_MATERIALS,
    GLTF_MESHES,
    GLTF_NODES,
    GLTF_SAMPLERS,
    GLTF_SCENES,
    GLTF_SKINS,
    GLTF_TEXTURES,
    GLTF_LIGHTS,
    GLTF_LIST_COUNT
} gltf_list;

typedef struct gltf_document {
    importer *job;
    bool failed; /* job->error then holds the first cause. */
    cJSON *root;
    ARRAY(cJSON *) lists[GLTF_LIST_COUNT];
} gltf_document;

/* A JSON value, and the item of a list within which it lies. */
typedef struct gltf_value {
    gltf_document *document;
    cJSON *json;    /* NULL if absent. What an absent value holds is absent too. */
    gltf_list list; /* GLTF_LIST_COUNT outside any. */
    uint32_t index;
} gltf_value;

/* Set `job` first, and call gltf_document_free() whatever the result. */
bool gltf_parse(gltf_document *document, span text);
void gltf_document_free(gltf_document *document);

gltf_value gltf_root(gltf_document *document);

/* RS_NONE gives an absent value. */
gltf_value gltf_item(gltf_document *document, gltf_list list, uint32_t index);

gltf_value gltf_get(gltf_value object, const char *key);
gltf_value gltf_extension(gltf_value object, const char *name);

/* Fails if the member is absent. */
gltf_value gltf_need(gltf_value object, const char *key);

/* Visits the elements of an array, until the document fails. */
#define GLTF_EACH(element, array) \
    for (gltf_value element = gltf_first(array); (element).json; (element) = gltf_next(element))
gltf_value gltf_first(gltf_value array);
gltf_value gltf_next(gltf_value element);
size_t gltf_length(gltf_value array);

/* These give `absent`, or leave `values` as they are, for an absent value. Numbers are within 1e18. */
double gltf_number(gltf_value value, double absent);
void gltf_numbers(gltf_value array, double *values, size_t count);
size_t gltf_size(gltf_value value,
                 size_t absent); /* Below 2^48, so that a few can be added and multiplied. */
bool gltf_flag(gltf_value value, bool absent);
const char *gltf_text(gltf_value value, const char *absent);

/* The place of a text among `words`, which are separated by spaces; 0 if it is absent. */
uint32_t gltf_choice(gltf_value value, const char *words);

/* RS_NONE if absent. */
uint32_t gltf_index(gltf_value value, gltf_list list);

/* The item that an index names. */
gltf_value gltf_follow(gltf_value value, gltf_list list);

/* The object's name, or failing that `kind` and its index. It lasts as long as the model. */
const char *gltf_name(gltf_value object, const char *kind);

/* False, so that a caller can return it. */
#define GLTF_FAIL(place, ...) (gltf_fail(place, __VA_ARGS__), false)
void gltf_fail(gltf_value place, const char *format, ...) PRINTF_LIKE(2);

#define GLTF_WARN(document, ...) \
    import_warn_once((document)->job, (document)->job->file->path, 0, __VA_ARGS__)

/* Pass `ok` on. If it is false, an importer's function has set the error, or memory has run out. */
static inline bool gltf_done(gltf_document *document, bool ok) {
    document->failed = document->failed || !ok;
    return ok && !document->failed;
}

static inline bool gltf_allocated(gltf_document *document, bool ok) {
    return !document->failed && gltf_done(document, import_allocated(document->job, ok)) && ok;
}

#endif
