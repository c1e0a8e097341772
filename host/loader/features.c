#include "host/loader/features.h"

#include "host/base/abi_array.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct feature_check {
    rs_array offered;
    char missing[1600]; /* Each in quotes, separated by commas. */
} feature_check;

bool features_hold(rs_array offered, const char *feature) {
    for (uint64_t i = 0; i < offered.count; i++)
        if (strcmp(ABI_ELEMENT(const char *, offered, i), feature) == 0)
            return true;
    return false;
}

PRINTF_LIKE(2) static void need(feature_check *check, const char *format, ...) {
    char feature[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(feature, sizeof feature, format, arguments);
    va_end(arguments);
    if (features_hold(check->offered, feature))
        return;
    char quoted[sizeof feature + 2];
    snprintf(quoted, sizeof quoted, "'%s'", feature);
    const size_t used = strlen(check->missing);
    if (!strstr(check->missing, quoted) && used + strlen(quoted) + 3 < sizeof check->missing)
        snprintf(check->missing + used, sizeof check->missing - used, "%s%s", used ? ", " : "", quoted);
}

static void need_node(feature_check *check, const char *kind, const rs_node *node) {
    need(check, "%s.%s", kind, node->type);
    for (uint64_t i = 0; i < node->parameters.count; i++) {
        const rs_parameter *parameter = &ABI_ELEMENT(rs_parameter, node->parameters, i);
        if (parameter->text)
            need(check, "%s.%s.%s=%s", kind, node->type, parameter->name, parameter->text);
        else
            need(check, "%s.%s.%s%s", kind, node->type, parameter->name,
                 parameter->texture == RS_NONE ? "" : ":texture");
    }
}

static void need_nodes(feature_check *check, const char *kind, rs_array nodes) {
    for (uint64_t i = 0; i < nodes.count; i++)
        need_node(check, kind, &ABI_ELEMENT(rs_node, nodes, i));
}

static void need_scene(feature_check *check, const rs_scene *description) {
    need_node(check, "integrator", description->integrator);
    need_node(check, "filter", description->filter);
    need_node(check, "camera", description->camera);
    need_node(check, "world", description->world);
    need_nodes(check, "light", description->lights);
    need_nodes(check, "material", description->materials);
    need_nodes(check, "texture", description->textures);
    need_nodes(check, "volume", description->volumes);
    if (description->streaming)
        need_node(check, "streaming", description->streaming);
    static const char *const moved[] = {[RS_TRACK_CAMERA] = "camera",
                                        [RS_TRACK_INSTANCE] = "instance",
                                        [RS_TRACK_LIGHT] = "light",
                                        [RS_TRACK_POSITIONS] = "position",
                                        [RS_TRACK_NORMALS] = "normal"};
    for (uint64_t i = 0; i < description->motion.count; i++)
        need(check, "motion.%s", moved[ABI_ELEMENT(rs_track, description->motion, i).kind]);
    if (description->octrees.count)
        need(check, "geometry.octree");
    for (uint64_t i = 0; i < description->grids.count; i++)
        if (!ABI_ELEMENT(rs_grid, description->grids, i).values)
            need(check, "grid.sparse");
    if (description->splats.count)
        need(check, "geometry.splats");
    for (uint64_t i = 0; i < description->instances.count; i++)
        if (ABI_ELEMENT(rs_instance, description->instances, i).object)
            need_node(check, "object", ABI_ELEMENT(rs_instance, description->instances, i).object);
    for (uint64_t i = 0; i < description->meshes.count; i++) {
        const rs_array attributes = ABI_ELEMENT(rs_mesh, description->meshes, i).attributes;
        for (uint64_t j = 0; j < attributes.count; j++)
            need(check, "mesh.%s", ABI_ELEMENT(rs_attribute, attributes, j).name);
    }
}

bool features_check(const device *target, const device_needs *needs, rs_error *error) {
    feature_check check = {.offered = target->info.features};
    if (needs->description)
        need_scene(&check, needs->description);
    for (uint64_t i = 0; i < needs->channels.count; i++)
        need(&check, "film.%s", ABI_ELEMENT(rs_film_channel, needs->channels, i).name);
    if (needs->view_transform)
        need(&check, "view_transform.%s", needs->view_transform);
    if (needs->measures && !target->plugin.measure_film)
        need(&check, "measure_film");
    if (!check.missing[0])
        return true;
    error_set(error, RS_ERROR_UNSUPPORTED,
              "device '%s' lacks what this render needs: %s; 'render devices --verbose' lists each device's "
              "features",
              target->label, check.missing);
    return false;
}
