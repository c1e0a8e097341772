#include "plugins/sdk/scene/nodes.h"

#include "plugins/sdk/base/sized.h"

#include <stdio.h>

static unsigned component_count(const rs_parameter_spec *spec) {
    return spec->type <= RS_PARAMETER_ROW ? spec->type : 1;
}

static bool applies(const rs_parameter_spec *spec, const char *type) {
    return !spec->node_types || strstr(spec->node_types, type);
}

static void write_parameter(const rs_parameter_spec *spec, const double *value, uint32_t texture,
                            char *target) {
    if (spec->type == RS_PARAMETER_BYTES)
        memcpy(target + spec->offset, value, sizeof *value);
    else if (spec->type > RS_PARAMETER_BYTES)
        memcpy(target + spec->offset, &(uint32_t){value[0] < 0 ? RS_NONE : (uint32_t)value[0]},
               sizeof(uint32_t));
    else
        for (unsigned i = 0; i < component_count(spec); i++)
            memcpy(target + spec->offset + i * sizeof(float), &(float){(float)value[i]}, sizeof(float));
    if (spec->texture_offset != 0)
        memcpy(target + spec->texture_offset, &texture, sizeof texture);
}

static bool write_word(const rs_parameter_spec *spec, const char *text, char *target) {
    for (unsigned i = 0; text && spec->words[i]; i++)
        if (strcmp(spec->words[i], text) == 0) {
            write_parameter(spec, (const double[4]){i}, RS_NONE, target);
            return true;
        }
    return false;
}

const rs_parameter_spec *rs_parameter_find(const rs_parameter_spec *specs, const char *type,
                                           const char *name) {
    for (; specs->name; specs++)
        if (strcmp(specs->name, name) == 0 && applies(specs, type))
            return specs;
    return NULL;
}

void rs_parameters_reset(const rs_parameter_spec *specs, const char *type, void *target) {
    for (const rs_parameter_spec *spec = specs; spec->name; spec++) {
        const double first = spec->fallback[0], repeated[4] = {first, first, first, first};
        if (!applies(spec, type))
            continue;
        if (spec->words)
            write_word(spec, spec->fallback_word, target);
        else
            write_parameter(spec, spec->fallback_count == 1 ? repeated : spec->fallback, RS_NONE, target);
    }
}

const char *rs_parameter_read(const rs_parameter_spec *spec, const rs_parameter *given,
                              uint64_t texture_count, void *target) {
    if (!spec)
        return "is unknown to this device";
    if (spec->words)
        return write_word(spec, given->text, target) ? NULL
                                                     : "is none of the words that this device knows for it";
    if (given->text)
        return "takes no text";
    if (given->texture != RS_NONE && spec->texture_offset == 0)
        return "takes no texture on this device";
    if (given->texture != RS_NONE && given->texture >= texture_count)
        return "names a texture that the scene lacks";
    for (unsigned i = 0; i < component_count(spec); i++)
        if (!(given->value[i] >= spec->range[0] && given->value[i] <= spec->range[1]))
            return "is out of range";
    write_parameter(spec, given->value, given->texture, target);
    return NULL;
}

bool rs_node_read(const rs_node_kind *kind, const rs_node *node, uint64_t texture_count, void *target,
                  uint32_t *type, rs_error *error) {
    if (!node)
        return rs_fail(error, RS_ERROR_INPUT, "the scene has no %s", kind->name);
    const rs_node whole = RS_READ(rs_node, node);
    const char *const *found = kind->types;
    while (*found && strcmp(*found, whole.type) != 0)
        found++;
    if (!*found)
        return rs_fail(error, RS_ERROR_UNSUPPORTED, "this device has no %s of type '%s'", kind->name,
                       whole.type);
    if (type)
        *type = (uint32_t)(found - kind->types);
    rs_parameters_reset(kind->parameters, whole.type, target);
    for (uint64_t i = 0; i < whole.parameters.count; i++) {
        const rs_parameter given = RS_READ_ELEMENT(rs_parameter, whole.parameters, i);
        const char *fault = rs_parameter_read(rs_parameter_find(kind->parameters, whole.type, given.name),
                                              &given, texture_count, target);
        if (fault)
            return rs_fail(error, RS_ERROR_INPUT, "%s '%s': the parameter '%s' %s", kind->name,
                           whole.name ? whole.name : whole.type, given.name, fault);
    }
    return true;
}

static void list_parameter(const char *node, const rs_parameter_spec *spec,
                           void (*add)(const char *feature)) {
    char feature[200];
    for (const char *const *word = spec->words; word && *word; word++) {
        snprintf(feature, sizeof feature, "%s.%s=%s", node, spec->name, *word);
        add(feature);
    }
    if (!spec->words) {
        snprintf(feature, sizeof feature, "%s.%s", node, spec->name);
        add(feature);
    }
    if (spec->texture_offset != 0) {
        snprintf(feature, sizeof feature, "%s.%s:texture", node, spec->name);
        add(feature);
    }
}

void rs_node_list_features(const rs_node_kind *kind, void (*add)(const char *feature)) {
    for (const char *const *type = kind->types; *type; type++) {
        char node[100];
        snprintf(node, sizeof node, "%s.%s", kind->name, *type);
        add(node);
        for (const rs_parameter_spec *spec = kind->parameters; spec->name; spec++)
            if (applies(spec, *type))
                list_parameter(node, spec, add);
    }
}
