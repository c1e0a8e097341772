/* What the readers of all formats share. */
#ifndef HOST_FORMATS_COMMON_IMPORTER_H
#define HOST_FORMATS_COMMON_IMPORTER_H

#include "host/base/file.h"
#include "host/base/record_set.h"
#include "host/base/string_map.h"
#include "host/scene/model.h"

#include <math.h>

typedef struct importer {
    input_file *file;
    uint32_t threads;
    const warnings *sink;
    model *model; /* Freed by the caller after a failure. */
    rs_error *error;
    const char *variant; /* The name or number of the one to read, or NULL. */
    string_map images_by_path;
    record_set textures; /* Of texture_settings, one for each of the model's. */
    string_map warned;
    bool holds_only_points; /* Set by a reader that leaves its file to the voxelizer. */
} importer;

/* Fills the job's model from its file. A reader declares itself with this type, and host/import/import.c
 * lists it. */
typedef bool format_reader(importer *job);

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

/* Adds a node with no values to the model's content. It is then the last of its kind. */
bool import_node(importer *job, node_kind kind, span name);

/* These set a key of the last node of a kind. A number or a word that is the default is left out. */
bool import_vector(importer *job, node_kind kind, const char *key, const double value[3]);
bool import_number(importer *job, node_kind kind, const char *key, double value);
bool import_word(importer *job, node_kind kind, const char *key, const char *word);

/* Sets an input of the last material, and unless it is RS_NONE the texture that multiplies it. */
bool import_input(importer *job, const char *name, const double value[3], uint32_t texture);

/* Adds a white material, for vertex colours or a texture to show as they are. */
bool import_white_material(importer *job, span name, uint32_t texture);

#endif
