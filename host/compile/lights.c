/* Adds the lights of [light] sections, and those that models bring. */
#include "host/compile/builder.h"

#include <string.h>

static bool has_type(const scene_node *light, const char *types) {
    return strstr(types, node_text(light, "type"));
}

static bool find_direction(const scene_builder *builder, const scene_node *source, vector *direction) {
    const scene_value *aim;
    *direction = node_direction(builder, source, "direction");
    if (has_type(source, "sun"))
        return true;
    if (!node_choose(source, KEYS("direction", "look_at"), &aim, builder->error))
        return false;
    if (!aim || aim->key->type != VALUE_POINT)
        return true;
    *direction = vector_unit(vector_subtract(vector_of(aim->number), node_vector(source, "position")));
    return vector_length(*direction) > 0 ||
           FAIL_AT(builder->error, aim->place, "look_at is the light's own position; move one of them");
}

/* A rectangle's first side is level, before its rotation. A model may give both sides instead. */
static void find_edges(const scene_builder *builder, const scene_node *source, vector direction,
                       vector edges[2]) {
    const bool is_disc = has_type(source, "disc"), are_given = node_given(source, "edge_u");
    const double diameter = 2 * node_number(source, "radius");
    const double *size = is_disc ? (const double[]){diameter, diameter} : node_value(source, "size")->number;
    view_axes axes;
    find_view_axes(builder, direction, scene_up(builder), &axes);
    const affine turn = affine_rotation(direction, is_disc ? 0 : node_number(source, "rotation"));
    const vector across = affine_direction(&turn, axes.right);
    edges[0] = are_given ? node_vector(source, "edge_u") : vector_scale(across, size[0]);
    edges[1] =
        are_given ? node_vector(source, "edge_v") : vector_scale(vector_cross(direction, across), size[1]);
}

vector light_intensity(const scene_node *light) {
    if (has_type(light, "sun point spot"))
        return node_vector(light, has_type(light, "sun") ? "irradiance" : "intensity");
    const double radius = node_number(light, "radius"), *size = node_value(light, "size")->number;
    double area = has_type(light, "rectangle") ? size[0] * size[1] : M_PI * radius * radius;
    if (node_given(light, "edge_u"))
        area = vector_length(vector_cross(node_vector(light, "edge_u"), node_vector(light, "edge_v"))) *
               (has_type(light, "disc") ? M_PI_4 : 1);
    return vector_scale(node_vector(light, "radiance"), area);
}

static bool check_light(const scene_builder *builder, const scene_node *source) {
    if (has_type(source, "sphere disc") && node_number(source, "radius") == 0)
        return FAIL_AT(builder->error, source->place, NODE_FORMAT " needs a 'radius' above 0",
                       NODE_TITLE(source));
    const scene_value *inner = node_value(source, "inner_angle");
    const double outer = node_number(source, "outer_angle");
    return !has_type(source, "spot") || inner->number[0] <= outer ||
           FAIL_AT(builder->error, inner->place, "inner_angle = %s is wider than outer_angle, %g",
                   inner->text, outer);
}

/* `to_user` is the map of the light's model, or NULL. A lamp's intensity grows with the square of its model's
 * scale, so that the model looks as it did. */
static bool add_light(scene_builder *builder, const scene_node *source, const affine *to_user, double gain) {
    const bool is_sun = has_type(source, "sun"), is_flat = has_type(source, "rectangle disc");
    vector position = node_vector(source, "position"), direction, edges[2] = {0};
    if (!find_direction(builder, source, &direction))
        return false;
    if (is_flat)
        find_edges(builder, source, direction, edges);
    const double determinant = to_user ? affine_determinant(to_user) : 1, scale = cbrt(fabs(determinant));
    if (to_user) {
        position = affine_point(to_user, position);
        direction = vector_unit(affine_direction(to_user, direction));
        edges[0] = affine_direction(to_user, edges[0]);
        edges[1] = vector_scale(affine_direction(to_user, edges[1]), determinant < 0 ? -1 : 1);
    }
    node_draft draft;
    draft_begin(&draft, NODE_LIGHT, has_type(source, "sphere") ? "point" : node_text(source, "type"),
                source->name);
    draft_node(&draft, source);
    if (!is_sun)
        draft_vector(&draft, "position", from_origin(builder, position));
    if (has_type(source, "sun spot"))
        draft_vector(&draft, "direction", direction);
    if (is_flat) {
        draft_vector(&draft, "edge_u", edges[0]);
        draft_vector(&draft, "edge_v", edges[1]);
        draft_vector(&draft, "radiance", node_vector(source, "radiance"));
    } else if (!is_sun) {
        draft_vector(&draft, "intensity", vector_scale(light_intensity(source), scale * scale));
        draft_number(&draft, "radius", node_number(source, "radius") * scale);
        draft_offer_number(builder, &draft, "light", "range", node_number(source, "range") * scale);
    }
    const char *strength = is_sun ? "irradiance" : is_flat ? "radiance" : "intensity";
    draft_temperature(&draft, strength, source);
    if (gain != 1) {
        double *light = draft_parameter(&draft, strength, (vector){1, 1, 1})->value;
        vector_store(vector_scale(vector_of(light), gain), light);
    }
    return DRAFT_ADD(builder, &draft, &builder->out->lights);
}

bool add_lights(scene_builder *builder) {
    const node_list *lights = &builder->all->nodes[NODE_LIGHT];
    for (size_t i = 0; i < lights->count; i++)
        if (!check_light(builder, &lights->data[i]) || !add_light(builder, &lights->data[i], NULL, 1))
            return false;
    return true;
}

bool add_sun(scene_builder *builder, const char *name, vector direction, vector irradiance, double angle) {
    node_draft draft;
    draft_begin(&draft, NODE_LIGHT, "sun", name);
    draft_vector(&draft, "direction", direction);
    draft_vector(&draft, "irradiance", irradiance);
    draft_number(&draft, "angle", angle);
    return DRAFT_ADD(builder, &draft, &builder->out->lights);
}

double object_light_scale(const scene_builder *builder, size_t index) {
    const scene_value *given = node_given(&builder->all->nodes[NODE_OBJECT].data[index], "light_scale");
    const double excess = builder->placements.data[index].use->source->light_excess;
    return given ? given->number[0] : excess > 0 ? 1 / excess : 1;
}

bool add_model_lights(scene_builder *builder) {
    builder->out->lights.count = builder->fixed_light_count;
    for (size_t i = 0; i < builder->placements.count; i++) {
        const placement *placed = &builder->placements.data[i];
        const model *source = placed->use->source;
        for (size_t j = 0; placed->has_lights && j < model_count(source, NODE_LIGHT); j++)
            if (!add_light(builder, model_node(source, NODE_LIGHT, j), &placed->to_user,
                           object_light_scale(builder, i)))
                return false;
    }
    return true;
}
