#include "host/formats/common/importer.h"

#include "host/base/named_files.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void import_warn_once(importer *job, const char *path, size_t line, const char *format, ...) {
    const size_t most_warnings = 100; /* More would only bury the first ones. */
    rs_error warning = NO_ERROR;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    if (job->warned.count > most_warnings || string_map_get(&job->warned, span_of(warning.message), NULL))
        return;
    string_map_put(&job->warned, span_of(warning.message), 0); /* At worst, the warning comes again. */
    if (job->warned.count > most_warnings)
        error_set(&warning, RS_ERROR_INPUT, "further warnings are not shown");
    error_locate(&warning, path, line);
    warn_input(job->sink, "%s", warning.message);
}

bool import_find_file(const importer *job, const char *referrer, size_t line, span name, char **path) {
    return named_file_find(job->file->path, referrer, name, path, job->error) ||
           error_locate(job->error, referrer, line);
}

bool import_node(importer *job, node_kind kind, span name) {
    return import_allocated(job, scene_append(&job->model->content, kind, name));
}

static scene_node *last_node(const importer *job, node_kind kind) {
    return model_node(job->model, kind, model_count(job->model, kind) - 1);
}

bool import_vector(importer *job, node_kind kind, const char *key, const double value[3]) {
    return import_allocated(job, node_put(last_node(job, kind), key, value));
}

bool import_number(importer *job, node_kind kind, const char *key, double value) {
    const scene_value *usual = node_value(last_node(job, kind), key);
    return (usual && usual->number[0] == value) || import_vector(job, kind, key, (double[3]){value});
}

bool import_word(importer *job, node_kind kind, const char *key, const char *word) {
    const scene_value *usual = node_value(last_node(job, kind), key);
    return (usual && strcmp(usual->text, word) == 0) ||
           import_allocated(job, node_put_word(last_node(job, kind), key, word));
}

bool import_input(importer *job, const char *name, const double value[3], uint32_t texture) {
    char key[64];
    snprintf(key, sizeof key, "%s_texture", name);
    return import_vector(job, NODE_MATERIAL, name, value) &&
           (texture == RS_NONE || import_vector(job, NODE_MATERIAL, key, (double[3]){texture}));
}

bool import_white_material(importer *job, span name, uint32_t texture) {
    return import_node(job, NODE_MATERIAL, name) &&
           import_input(job, "base_color", (double[3]){1, 1, 1}, texture);
}
