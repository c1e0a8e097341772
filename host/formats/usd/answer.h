/* Makes a model of what python/raysplit/readers/usd prints: arrays, then JSON, then the length of that as a
 * uint64_t. The reader has composed the stage and bounded its numbers. The JSON names an array by its offset
 * and its size, and has these lists:
 *
 *   files, warnings     The layers and packages that were read; what was left out.
 *   variants            Their names.
 *   images              `name`, and `bytes` if it was in a package.
 *   materials           `name`; `values` by key, three numbers each; `textures` by key, as texture_settings.
 *   meshes              Arrays by vertex; `sizes` and `slots` by polygon; `corners`; `is_smooth`.
 *   parts               `count` instances of a `mesh` with `materials`.
 *   cameras             The fields of model_camera.
 *   lights              `name`, `type` and `values`.
 *   worlds              At most one, with `color`, and perhaps an `image` with its axes.
 *
 * Parts, cameras and lights have `places`: for one time, or for each at `sample_rate`, `count` affine maps. A
 * map of all zeros hides its instance. */
#ifndef HOST_FORMATS_USD_ANSWER_H
#define HOST_FORMATS_USD_ANSWER_H

#include "host/base/cursor.h"
#include "host/formats/common/importer.h"

#include <cJSON.h>

typedef struct usd_answer {
    importer *job;
    input_file file;
    cJSON *root;
} usd_answer;

/* In their order. */
bool usd_read_looks(usd_answer *answer);
bool usd_read_meshes(usd_answer *answer);
bool usd_read_places(usd_answer *answer);

static inline const cJSON *usd_get(const cJSON *record, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(record, key);
}

#define USD_EACH(item, record, key)                                                           \
    for (const cJSON *item = usd_get(record, key) ? usd_get(record, key)->child : NULL; item; \
         (item) = (item)->next)

/* What is absent is 0, or empty. */
double usd_number(const cJSON *record, const char *key);
const char *usd_text(const cJSON *record, const char *key);
void usd_numbers(const cJSON *list, double *numbers, size_t count);

/* The array's data is NULL if it is absent. */
rs_array usd_array(const usd_answer *answer, const cJSON *record, const char *key, size_t stride);

/* Sets a key of the last node of a kind to the three numbers of a member that is named after it. */
bool usd_put(usd_answer *answer, node_kind kind, const cJSON *member);

/* False, with an error, unless `holds`. It does not if the reader is of another version than the host. */
static inline bool usd_fits(const usd_answer *answer, bool holds) {
    return holds || FAIL_RUNTIME(answer->job->error,
                                 "%s: the answer of USD's reader does not fit this version of raysplit",
                                 answer->job->file->path);
}

#endif
