/* Packs the lights: suns by themselves, and lamps together with emissive surfaces. */
#include "plugins/sdk/scene/emitters.h"

typedef struct light_node {
    rs_vec3 position, direction, strength;
    float radius, angle_degrees;
} light_node;

static const rs_parameter_spec point_parameters[] = {
    {"position", RS_PARAMETER_VEC3, offsetof(light_node, position), {0, 0, 0}, -1e18, 1e18, 0},
    {"intensity", RS_PARAMETER_VEC3, offsetof(light_node, strength), {1, 1, 1}, RS_NOT_NEGATIVE, 0},
    {"radius", RS_PARAMETER_FLOAT, offsetof(light_node, radius), {0}, 0, 1e18, 0},
    {0}};
static const rs_parameter_spec sun_parameters[] = {
    {"direction", RS_PARAMETER_VEC3, offsetof(light_node, direction), {0, -1, 0}, RS_ANY, 0},
    {"irradiance", RS_PARAMETER_VEC3, offsetof(light_node, strength), {1, 1, 1}, RS_NOT_NEGATIVE, 0},
    {"angle", RS_PARAMETER_FLOAT, offsetof(light_node, angle_degrees), {0.53}, 0, 180, 0},
    {0}};
const rs_node_kind rs_light_nodes = {
    "light", (const rs_node_type[]){{"point", point_parameters}, {"sun", sun_parameters}, {0}}};

enum {
    LIGHT_POINT,
    LIGHT_SUN
};

static bool add_lamp(rs_packed_scene *packed, const light_node *node, rs_emitter_list *list,
                     rs_error *error) {
    const rs_listed_emitter lamp = {.emitter = {.kind = RS_EMITTER_LAMP,
                                                .corner = node->position,
                                                .size = node->radius,
                                                .radiance = node->strength,
                                                .texture = RS_NONE},
                                    .power = mean3(node->strength),
                                    .back_share = 1};
    packed->uses |= node->radius > 0 ? RS_USES_SPHERE_LAMPS : 0;
    return rs_emitters_add(list, &lamp, error);
}

static bool add_sun(rs_packed_scene *packed, const light_node *node, rs_error *error) {
    if (!(length3(node->direction) > 0))
        return rs_fail(error, RS_ERROR_INPUT, "a sun has no direction");
    /* Floats cannot tell the directions within a narrower disc apart. */
    const double least_degrees = 0.001;
    const double height =
        node->angle_degrees < least_degrees ? 0 : 2 * pow(sin(node->angle_degrees * M_PI / 720), 2);
    rs_sun *suns = rs_blob_at(&packed->tables, packed->header.suns);
    suns[packed->header.sun_count++] =
        (rs_sun){.toward = negate3(normalize3(node->direction)),
                 .height = (float)height,
                 .irradiance = scale3(node->strength, (float)(2 / (2 - height)))};
    packed->uses |= RS_USES_SUNS;
    return true;
}

static void share_among_suns(rs_sun *suns, uint32_t count) {
    float total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += mean3(suns[i].irradiance);
    for (uint32_t i = 0; i < count; i++)
        suns[i].chance = mean3(suns[i].irradiance) / total;
}

static bool add_lights(rs_packed_scene *packed, rs_emitter_list *list, rs_error *error) {
    const rs_array nodes = packed->source.lights;
    if (!rs_blob_reserve(&packed->tables, nodes.count * sizeof(rs_sun), &packed->header.suns, error))
        return false;
    memset(rs_blob_at(&packed->tables, packed->header.suns), 0, nodes.count * sizeof(rs_sun));
    for (uint64_t i = 0; i < nodes.count; i++) {
        light_node node = {0};
        uint32_t type;
        if (!rs_node_read(&rs_light_nodes, RS_ELEMENT(rs_node, nodes, i), 0, &node, &type, error))
            return false;
        if (mean3(node.strength) > 0 &&
            !(type == LIGHT_SUN ? add_sun(packed, &node, error) : add_lamp(packed, &node, list, error)))
            return false;
    }
    share_among_suns(rs_blob_at(&packed->tables, packed->header.suns), packed->header.sun_count);
    return true;
}

static bool pack_emitters(rs_packed_scene *packed, const rs_emitter_list *list, rs_error *error) {
    rs_listed_emitter *listed = rs_blob_at(&list->blob, 0);
    packed->uses |= RS_USES_EMITTERS | (list->count > 1 ? RS_USES_LIGHT_TREE : 0);
    if (!rs_pack_light_tree(packed, listed, list->count, error) ||
        !rs_blob_reserve(&packed->tables, (uint64_t)list->count * sizeof(rs_emitter),
                         &packed->header.emitters, error))
        return false;
    rs_emitter *emitters = rs_blob_at(&packed->tables, packed->header.emitters);
    for (uint32_t i = 0; i < list->count; i++)
        emitters[i] = listed[i].emitter;
    return true;
}

bool rs_pack_lights(rs_packed_scene *packed, rs_error *error) {
    rs_emitter_list list = {0};
    const bool ok = add_lights(packed, &list, error) && rs_emitters_add_surfaces(packed, &list, error) &&
                    (list.count == 0 || pack_emitters(packed, &list, error));
    rs_blob_free(&list.blob);
    return ok;
}
