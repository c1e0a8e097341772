/* Reads a glTF document's cameras and punctual lights. The scene graph places them. */
#include "host/formats/gltf/reader.h"

#include <string.h>

/* A plane or a range this far away counts as none. */
#define ENDLESS 1e15

/* Blender's exporter, from version 3.4 on, multiplies lights by this in its default mode, and leaves emission
 * as it is. The file does not name the mode. */
#define BLENDER_LUMENS_PER_WATT 683

/* These tell that mode from the unitless one. In it they are a sun of strength 0.04 and a lamp of 3.7 W, far
 * below Blender's defaults of 1 and 10 W. Without units they would be a sun of 26 and a lamp of 2,500 W. */
#define DIMMEST_SCALED_LUX 26
#define DIMMEST_SCALED_CANDELA 200

static double degrees_of(gltf_value angle, double absent) {
    return gltf_number(angle, absent) / radians(1);
}

/* People name the object, which is the node. */
static const char *name_of(gltf_value node, gltf_value part, const char *kind) {
    return gltf_name(*gltf_text(gltf_get(node, "name"), "") ? node : part, kind);
}

/* Exporters write the largest float for "endless", and some write planes that leave nothing between them. */
static void read_planes(gltf_value lens, model_camera *camera) {
    const double near = fmax(gltf_number(gltf_get(lens, "znear"), 0), 0);
    const double far = cJSON_GetNumberValue(gltf_get(lens, "zfar").json);
    camera->near = near < ENDLESS ? near : 0;
    camera->far = far > near && far < ENDLESS ? far : 0;
}

static bool read_camera(gltf_reader *reader, gltf_value node, gltf_value source) {
    model_camera camera = {.focus_distance = 1};
    const bool is_orthographic = gltf_choice(gltf_need(source, "type"), "perspective orthographic");
    const gltf_value lens = gltf_need(source, is_orthographic ? "orthographic" : "perspective");
    if (is_orthographic) {
        camera.height = 2 * fabs(gltf_number(gltf_need(lens, "ymag"), 0));
        camera.aspect =
            camera.height > 1e-18 ? 2 * fabs(gltf_number(gltf_get(lens, "xmag"), 0)) / camera.height : 0;
    } else {
        camera.fov = degrees_of(gltf_need(lens, "yfov"), 0);
        camera.aspect = fabs(gltf_number(gltf_get(lens, "aspectRatio"), 0));
    }
    if (is_orthographic ? camera.height <= 1e-18 : camera.fov <= 0 || camera.fov >= 180) {
        GLTF_WARN(reader->document, "cameras[%u] has no usable field of view, and is left out", source.index);
        return !reader->document->failed;
    }
    read_planes(lens, &camera);
    camera.name = name_of(node, source, "camera");
    return gltf_allocated(reader->document, ARRAY_PUSH(&reader->model->cameras, camera) &&
                                                ARRAY_PUSH(&reader->graph->camera_nodes, node.index));
}

static bool is_from_scaling_blender(gltf_document *document) {
    const char *const name = "Khronos glTF Blender I/O v";
    const char *generator = gltf_text(gltf_get(gltf_get(gltf_root(document), "asset"), "generator"), "");
    return strncmp(generator, name, strlen(name)) == 0 && strverscmp(generator + strlen(name), "3.4") >= 0;
}

/* Candela and lux are taken as they are, which keeps them in step with emission in nits. */
static bool read_light(gltf_reader *reader, gltf_value node, gltf_value source) {
    static const char *const types[] = {"point", "spot", "sun"};
    const char *type = types[gltf_choice(gltf_need(source, "type"), "point spot directional")];
    const bool is_sun = type == types[2];
    double strength[3] = {1, 1, 1};
    gltf_numbers(gltf_get(source, "color"), strength, 3);
    const double intensity = gltf_number(gltf_get(source, "intensity"), 1);
    for (size_t c = 0; c < 3; c++)
        strength[c] = fmax(strength[c], 0) * fmax(intensity, 0);
    if (intensity >= (is_sun ? DIMMEST_SCALED_LUX : DIMMEST_SCALED_CANDELA) &&
        is_from_scaling_blender(reader->document))
        reader->model->light_excess = BLENDER_LUMENS_PER_WATT;
    const gltf_value cone = gltf_get(source, "spot");
    const double outer = fmin(fmax(degrees_of(gltf_get(cone, "outerConeAngle"), M_PI_4), 0), 90);
    const double inner = fmin(fmax(degrees_of(gltf_get(cone, "innerConeAngle"), 0), 0), outer);
    const double range = cJSON_GetNumberValue(gltf_get(source, "range").json);
    importer *job = reader->document->job;
    const bool added = import_node(job, NODE_LIGHT, span_of(name_of(node, source, "light"))) &&
                       import_word(job, NODE_LIGHT, "type", type) &&
                       import_vector(job, NODE_LIGHT, is_sun ? "irradiance" : "intensity", strength) &&
                       import_number(job, NODE_LIGHT, "angle", 0) &&
                       import_number(job, NODE_LIGHT, "outer_angle", outer) &&
                       import_number(job, NODE_LIGHT, "inner_angle", inner) &&
                       import_number(job, NODE_LIGHT, "range", range > 0 && range < ENDLESS ? range : 0);
    return !reader->document->failed && gltf_done(reader->document, added) &&
           gltf_allocated(reader->document, ARRAY_PUSH(&reader->graph->light_nodes, node.index));
}

bool gltf_read_cameras_and_lights(gltf_reader *reader) {
    for (uint32_t i = 0; i < reader->graph->nodes.count; i++) {
        const graph_node *place = &reader->graph->nodes.data[i];
        if (!place->is_in_scene)
            continue;
        const gltf_value node = gltf_item(reader->document, GLTF_NODES, i);
        const gltf_value camera = gltf_follow(gltf_get(node, "camera"), GLTF_CAMERAS);
        const gltf_value light =
            gltf_follow(gltf_get(gltf_extension(node, "KHR_lights_punctual"), "light"), GLTF_LIGHTS);
        if ((camera.json && !read_camera(reader, node, camera)) ||
            (light.json && place->is_visible && !read_light(reader, node, light)))
            return false;
    }
    return !reader->document->failed;
}
