/* What model.c and the reader of each format share. */
#ifndef HOST_FORMATS_COMMON_IMPORTER_H
#define HOST_FORMATS_COMMON_IMPORTER_H

#include "host/base/file.h"
#include "host/base/record_set.h"
#include "host/base/string_map.h"
#include "host/scene/model.h"

#include <math.h>

/* Beyond this, the square of a length overflows a float. */
#define COORDINATE_LIMIT 1e18

#define BAD_POINT_MESSAGE "a vertex has a coordinate that is NaN, infinite or beyond 1e18"

/* False also for NaN. */
static inline bool is_coordinate(double value) {
    return fabs(value) <= COORDINATE_LIMIT;
}

typedef struct importer {
    input_file *file;
    uint32_t threads;
    const warnings *sink;
    model *model; /* Freed by the caller after a failure. */
    rs_error *error;
    string_map images_by_path;
    record_set textures; /* Of texture_settings, one for each of the model's. */
    string_map warned;
} importer;

bool import_converted(importer *job);
bool import_gltf(importer *job);
bool import_ply(importer *job);
bool import_obj(importer *job);
bool import_stl(importer *job);

/* False, with an input error of the form "path:line: message". A line of 0 is left out. */
#define FAIL_IN_FILE(error, path, line, ...) \
    (error_set(error, RS_ERROR_INPUT, __VA_ARGS__), import_locate(error, path, line), false)
void import_locate(rs_error *error, const char *path, size_t line);

/* Passes `ok` on; if it is false, memory has run out, and this says so. */
static inline bool import_allocated(const importer *job, bool ok) {
    if (!ok)
        error_set(job->error, RS_ERROR_MEMORY, "%s: out of memory", job->file->path);
    return ok;
}

/* Warns, unless the same message has been given for another line. */
void import_warn_once(importer *job, const char *path, size_t line, const char *format, ...) PRINTF_LIKE(4);

/* named_file_find() for the job's model, of a name on that line of `referrer`. */
bool import_find_file(const importer *job, const char *referrer, size_t line, span name, char **path);

/* Adds a material with no parameters, which is then the model's last. */
bool import_material(importer *job, span name);

bool import_parameter(importer *job, model_parameters *list, const char *name, const double value[3],
                      uint32_t texture);

/* Add a parameter to the last material. */
bool import_number(importer *job, const char *name, double value);
bool import_color(importer *job, const char *name, const double color[3], uint32_t texture);

/* Adds a white material, for vertex colours or a texture to show as they are. */
bool import_white_material(importer *job, span name, uint32_t texture);

#endif
