#include "plugins/sdk/scene/nodes.h"

#include "plugins/sdk/base/sized.h"

#include <stdio.h>

static unsigned component_count(const rs_parameter_spec *spec) {
    return spec->type <= RS_PARAMETER_VEC4 ? 1u + spec->type - RS_PARAMETER_FLOAT : 1;
}

static void write_parameter(const rs_parameter_spec *spec, const double *value, uint32_t texture,
                            char *target) {
    if (spec->type > RS_PARAMETER_VEC4)
        memcpy(target + spec->offset, &(uint32_t){value[0] < 0 ? RS_NONE : (uint32_t)value[0]},
               sizeof(uint32_t));
    else
        for (unsigned i = 0; i < component_count(spec); i++)
            memcpy(target + spec->offset + i * sizeof(float), &(float){(float)value[i]}, sizeof(float));
    if (spec->texture_offset != 0)
        memcpy(target + spec->texture_offset, &texture, sizeof texture);
}

/* These return what is wrong with the parameter, or NULL. */

static const char *read_choice(const rs_parameter_spec *spec, const char *text, char *target) {
    for (unsigned i = 0; text && spec->choices[i]; i++)
        if (strcmp(spec->choices[i], text) == 0) {
            write_parameter(spec, (const double[4]){i}, RS_NONE, target);
            return NULL;
        }
    return "is none of the words that this device knows for it";
}

static const char *read_parameter(const rs_parameter_spec *spec, const rs_parameter *given,
                                  uint64_t texture_count, char *target) {
    while (spec && spec->name && strcmp(spec->name, given->name) != 0)
        spec++;
    if (!spec || !spec->name)
        return "is unknown to this device";
    if (spec->type == RS_PARAMETER_CHOICE)
        return read_choice(spec, given->text, target);
    if (given->text)
        return "takes no text";
    if (given->texture != RS_NONE && spec->texture_offset == 0)
        return "takes no texture on this device";
    if (given->texture != RS_NONE && given->texture >= texture_count)
        return "names a texture that the scene lacks";
    for (unsigned i = 0; i < component_count(spec); i++)
        if (!(given->value[i] >= spec->least && given->value[i] <= spec->most))
            return "is out of range";
    write_parameter(spec, given->value, given->texture, target);
    return NULL;
}

bool rs_node_read(const rs_node_kind *kind, const rs_node *node, uint64_t texture_count, void *target,
                  uint32_t *type, rs_error *error) {
    if (!node)
        return rs_fail(error, RS_ERROR_INPUT, "the scene has no %s", kind->name);
    const rs_node whole = RS_READ(rs_node, node);
    const rs_node_type *found = kind->types;
    while (found->name && strcmp(found->name, whole.type) != 0)
        found++;
    if (!found->name)
        return rs_fail(error, RS_ERROR_UNSUPPORTED, "this device has no %s of type '%s'", kind->name,
                       whole.type);
    if (type)
        *type = (uint32_t)(found - kind->types);
    for (const rs_parameter_spec *spec = found->parameters; spec && spec->name; spec++)
        write_parameter(spec, spec->fallback, RS_NONE, target);
    for (uint64_t i = 0; i < whole.parameters.count; i++) {
        const rs_parameter given = RS_READ_ELEMENT(rs_parameter, whole.parameters, i);
        const char *fault = read_parameter(found->parameters, &given, texture_count, target);
        if (fault)
            return rs_fail(error, RS_ERROR_INPUT, "%s '%s': the parameter '%s' %s", kind->name,
                           whole.name ? whole.name : whole.type, given.name, fault);
    }
    return true;
}

static void list_parameter(const char *node, const rs_parameter_spec *spec,
                           void (*add)(const char *feature)) {
    char feature[200];
    for (const char *const *word = spec->choices; word && *word; word++) {
        snprintf(feature, sizeof feature, "%s.%s=%s", node, spec->name, *word);
        add(feature);
    }
    if (spec->type != RS_PARAMETER_CHOICE) {
        snprintf(feature, sizeof feature, "%s.%s", node, spec->name);
        add(feature);
    }
    if (spec->texture_offset != 0) {
        snprintf(feature, sizeof feature, "%s.%s:texture", node, spec->name);
        add(feature);
    }
}

void rs_node_list_features(const rs_node_kind *kind, void (*add)(const char *feature)) {
    for (const rs_node_type *type = kind->types; type->name; type++) {
        char node[100];
        snprintf(node, sizeof node, "%s.%s", kind->name, type->name);
        add(node);
        for (const rs_parameter_spec *spec = type->parameters; spec && spec->name; spec++)
            list_parameter(node, spec, add);
    }
}
