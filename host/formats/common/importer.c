#include "host/formats/common/importer.h"

#include "host/base/named_files.h"

#include <stdarg.h>
#include <stdio.h>

void import_locate(rs_error *error, const char *path, size_t line) {
    if (line)
        error_prefix(error, "%s:%zu: ", path, line);
    else
        error_prefix(error, "%s: ", path);
}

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
    import_locate(&warning, path, line);
    warn_input(job->sink, "%s", warning.message);
}

bool import_find_file(const importer *job, const char *referrer, size_t line, span name, char **path) {
    if (named_file_find(job->file->path, referrer, name, path, job->error))
        return true;
    import_locate(job->error, referrer, line);
    return false;
}

bool import_material(importer *job, span name) {
    const model_material material = {.name = span_copy(name)};
    if (material.name && ARRAY_PUSH(&job->model->materials, material))
        return true;
    free(material.name);
    return import_allocated(job, false);
}

bool import_parameter(importer *job, model_parameters *list, const char *name, const double value[3],
                      uint32_t texture) {
    const rs_parameter parameter = {
        .size = sizeof parameter, .texture = texture, .name = name, .value = {value[0], value[1], value[2]}};
    return import_allocated(job, ARRAY_PUSH(list, parameter));
}

bool import_color(importer *job, const char *name, const double color[3], uint32_t texture) {
    model_material *last = &job->model->materials.data[job->model->materials.count - 1];
    return import_parameter(job, &last->parameters, name, color, texture);
}

bool import_number(importer *job, const char *name, double value) {
    return import_color(job, name, (double[3]){value}, RS_NONE);
}

bool import_white_material(importer *job, span name, uint32_t texture) {
    return import_material(job, name) && import_color(job, "base_color", (double[3]){1, 1, 1}, texture);
}
