/* Packs the lights: suns by themselves, and lamps together with emissive surfaces. */
#include "plugins/sdk/scene/emitters.h"

#include "plugins/sdk/scene/tracks.h"

typedef struct light_node {
    rs_vec3 position, direction, strength, edge_u, edge_v;
    float radius, range, angle_degrees, inner_degrees;
} light_node;

#define RS_NODE light_node
const rs_node_kind rs_light_nodes = {"light", RS_WORDS("point", "spot", "rectangle", "disc", "sun"),
                                     RS_PARAMETERS(RS_LIGHT_PARAMETERS)};

enum {
    LIGHT_POINT,
    LIGHT_SPOT,
    LIGHT_RECTANGLE,
    LIGHT_DISC,
    LIGHT_SUN
};

static rs_listed_emitter round_lamp(const light_node *node, uint32_t type) {
    rs_listed_emitter lamp = {
        .emitter = {.kind = RS_EMITTER_ROUND | (node->range > 0 ? RS_EMITTER_RANGED : 0),
                    .range = node->range,
                    .corner = node->position,
                    .size = node->radius,
                    .radiance = node->strength},
        .power = mean3(node->strength)};
    if (type == LIGHT_SPOT) {
        const double outer = cos(node->angle_degrees * M_PI / 180);
        const double inner = cos(node->inner_degrees * M_PI / 180);
        lamp.emitter.kind |= RS_EMITTER_SPOT;
        lamp.emitter.normal = normalize3(node->direction);
        lamp.emitter.edge_u = vec3((float)outer, (float)(1 / fmax(inner - outer, 1e-7)), 0);
    }
    return lamp;
}

static rs_listed_emitter panel_lamp(const light_node *node, uint32_t type) {
    rs_listed_emitter lamp = {
        .emitter = {.kind =
                        RS_EMITTER_FOUR_SIDED | RS_EMITTER_PANEL | (type == LIGHT_DISC ? RS_EMITTER_DISC : 0),
                    .corner = add_scaled3(node->position, add3(node->edge_u, node->edge_v), -0.5f),
                    .edge_u = node->edge_u,
                    .edge_v = node->edge_v,
                    .radiance = node->strength}};
    rs_emitter_measure(&lamp);
    return lamp;
}

static rs_listed_emitter lamp_of(const light_node *node, uint32_t type) {
    return type == LIGHT_RECTANGLE || type == LIGHT_DISC ? panel_lamp(node, type) : round_lamp(node, type);
}

/* A point's or a spot's intensity is a radiance times an area. */
static void scale_light(light_node *node, uint32_t type, float scale) {
    node->position = scale3(node->position, scale);
    node->edge_u = scale3(node->edge_u, scale);
    node->edge_v = scale3(node->edge_v, scale);
    node->radius *= scale;
    node->range *= scale;
    if (type == LIGHT_POINT || type == LIGHT_SPOT)
        node->strength = scale3(scale3(node->strength, scale), scale);
}

static bool read_light(const rs_packed_scene *packed, const rs_node *source, light_node *node, uint32_t *type,
                       rs_error *error) {
    *node = (light_node){0};
    if (!rs_node_read(&rs_light_nodes, source, 0, node, type, error))
        return false;
    if ((*type == LIGHT_SUN || *type == LIGHT_SPOT) && !(length3(node->direction) > 0))
        return rs_fail(error, RS_ERROR_INPUT, "a sun or a spot has no direction");
    if (node->range > 0 && node->radius > 0)
        return rs_fail(error, RS_ERROR_INPUT, "a lamp has both a radius and a range");
    scale_light(node, *type, packed->scale);
    return true;
}

/* A lamp's keys are emitters, and `way` grows to hold them. A sun's are the directions toward it. */
static bool pack_keys(rs_packed_scene *packed, rs_array track, uint32_t own_type, rs_keys *keys,
                      rs_bounds *way, rs_error *error) {
    const size_t bytes = own_type == LIGHT_SUN ? sizeof(rs_vec3) : sizeof(rs_emitter);
    keys->steps = (uint32_t)track.count - 1;
    packed->uses |= RS_USES_MOTION;
    if (!rs_blob_reserve(&packed->tables, track.count * bytes, &keys->offset, error))
        return false;
    for (uint64_t i = 0; i < track.count; i++) {
        light_node node;
        uint32_t type;
        if (!read_light(packed, RS_ELEMENT(rs_node, track, i), &node, &type, error))
            return false;
        if (type != own_type)
            return rs_fail(error, RS_ERROR_INPUT, "a light changes its type while the shutter is open");
        if (type == LIGHT_SUN) {
            ((rs_vec3 *)rs_blob_at(&packed->tables, keys->offset))[i] = negate3(normalize3(node.direction));
            continue;
        }
        rs_emitter *key = (rs_emitter *)rs_blob_at(&packed->tables, keys->offset) + i;
        *key = lamp_of(&node, type).emitter;
        rs_vec3 points[4];
        const rs_vec3 margin = splat3(rs_emitter_hull(key, points));
        for (int corner = 0; corner < 4; corner++)
            *way = rs_bounds_with(rs_bounds_with(*way, sub3(points[corner], margin)),
                                  add3(points[corner], margin));
    }
    return true;
}

/* `keys` and `way` are those of pack_keys(), if it moves. */
static bool add_lamp(rs_packed_scene *packed, const light_node *node, uint32_t type, rs_keys keys,
                     rs_bounds way, rs_emitter_list *list, rs_error *error) {
    rs_listed_emitter lamp = lamp_of(node, type);
    if (!(lamp.power > 0))
        return true;
    packed->uses |= (lamp.emitter.size > 0 ? RS_USES_SPHERE_LAMPS : 0) |
                    (lamp.emitter.kind & ~RS_EMITTER_LEAN ? RS_USES_RICH_LIGHTS : 0);
    if (keys.steps > 0) {
        rs_emitter_sweep(&lamp.emitter, RS_EMITTER_MOVING_LAMP, way);
        lamp.emitter.primitive = keys.offset;
        lamp.emitter.instance = keys.steps;
    }
    return rs_emitters_add(list, &lamp, error);
}

static void add_sun(rs_packed_scene *packed, const light_node *node, rs_keys keys) {
    /* Floats cannot tell the directions within a narrower disc apart. */
    const double least_degrees = 0.001;
    const double height =
        node->angle_degrees < least_degrees ? 0 : 2 * pow(sin(node->angle_degrees * M_PI / 720), 2);
    ((rs_keys *)rs_blob_at(&packed->tables, packed->header.sun_keys))[packed->header.sun_count] = keys;
    rs_sun *suns = rs_blob_at(&packed->tables, packed->header.suns);
    suns[packed->header.sun_count++] =
        (rs_sun){.toward = negate3(normalize3(node->direction)),
                 .height = (float)height,
                 .irradiance = scale3(node->strength, (float)(2 / (2 - height)))};
    packed->uses |= RS_USES_SUNS;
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
    if (!rs_blob_reserve(&packed->tables, nodes.count * sizeof(rs_sun), &packed->header.suns, error) ||
        !rs_blob_reserve(&packed->tables, nodes.count * sizeof(rs_keys), &packed->header.sun_keys, error))
        return false;
    memset(rs_blob_at(&packed->tables, packed->header.suns), 0, nodes.count * sizeof(rs_sun));
    memset(rs_blob_at(&packed->tables, packed->header.sun_keys), 0, nodes.count * sizeof(rs_keys));
    for (uint64_t i = 0; i < nodes.count; i++) {
        const rs_array track = rs_track_keys(packed->source.motion, RS_TRACK_LIGHT, i);
        light_node node;
        uint32_t type;
        rs_keys keys = {0};
        rs_bounds way = RS_EMPTY_BOUNDS;
        if (!read_light(packed, RS_ELEMENT(rs_node, nodes, i), &node, &type, error) ||
            (track.count > 0 && !pack_keys(packed, track, type, &keys, &way, error)))
            return false;
        if (type == LIGHT_SUN && mean3(node.strength) > 0)
            add_sun(packed, &node, keys);
        if (type != LIGHT_SUN && !add_lamp(packed, &node, type, keys, way, list, error))
            return false;
    }
    share_among_suns(rs_blob_at(&packed->tables, packed->header.suns), packed->header.sun_count);
    return true;
}

static bool pack_emitters(rs_packed_scene *packed, const rs_emitter_list *list, rs_error *error) {
    packed->uses |= RS_USES_EMITTERS | (list->count > 1 ? RS_USES_LIGHT_TREE : 0);
    rs_pack_caustic_targets(packed, list);
    return rs_pack_emitters(packed, list, &packed->header.emitters, &packed->header.light_nodes, error);
}

bool rs_pack_lights(rs_packed_scene *packed, rs_error *error) {
    rs_emitter_list list = {0};
    const bool ok = add_lights(packed, &list, error) && rs_emitters_add_surfaces(packed, &list, error) &&
                    (list.count == 0 || pack_emitters(packed, &list, error));
    rs_blob_free(&list.blob);
    return ok;
}
