/* Adds the lights of [light] sections, and those that models bring. */
#include "host/compile/builder.h"

#include <string.h>

#define WHITE ((vector){1, 1, 1})
#define DOWN ((vector){0, -1, 0})

static vector light_position(const scene_node *source) {
    return vector_of(node_value(source, "position")->number);
}

static bool find_direction(const scene_builder *builder, const scene_node *source, vector *direction) {
    const scene_value *aim;
    *direction = node_direction(builder, source, "direction");
    if (strcmp(node_text(source, "type"), "sun") == 0)
        return true;
    if (!node_choose(source, KEYS("direction", "look_at"), &aim, builder->error))
        return false;
    if (!aim || aim->key->type != VALUE_POINT)
        return true;
    *direction = vector_unit(vector_subtract(vector_of(aim->number), light_position(source)));
    return vector_length(*direction) > 0 ||
           FAIL_AT(builder->error, aim->place, "look_at is the light's own position; move one of them");
}

/* A rectangle's first side is level, before its rotation. */
static void set_edges(const scene_builder *builder, node_draft *draft, const scene_node *source,
                      vector direction) {
    const bool is_disc = strcmp(draft->type, "disc") == 0;
    const double diameter = 2 * node_number(source, "radius");
    const double *size = is_disc ? (const double[]){diameter, diameter} : node_value(source, "size")->number;
    view_axes axes;
    find_view_axes(builder, direction, scene_up(builder), &axes);
    const affine turn = affine_rotation(direction, is_disc ? 0 : node_number(source, "rotation"));
    const vector across = affine_direction(&turn, axes.right);
    draft_vector(draft, "edge_u", vector_scale(across, size[0]), (vector){1, 0, 0});
    draft_vector(draft, "edge_v", vector_scale(vector_cross(direction, across), size[1]), (vector){0, 0, 1});
}

static bool check_light(const scene_builder *builder, const scene_node *source, const char *type) {
    if (strstr("sphere disc", type) && node_number(source, "radius") == 0)
        return FAIL_AT(builder->error, source->place, NODE_FORMAT " needs a 'radius' above 0",
                       NODE_TITLE(source));
    const scene_value *inner = node_value(source, "inner_angle");
    const double outer = node_number(source, "outer_angle");
    return strcmp(type, "spot") != 0 || inner->number[0] <= outer ||
           FAIL_AT(builder->error, inner->place, "inner_angle = %s is wider than outer_angle, %g",
                   inner->text, outer);
}

static bool add_light(scene_builder *builder, const scene_node *source) {
    const char *type = node_text(source, "type");
    const bool is_sphere = strcmp(type, "sphere") == 0;
    const bool is_sun = strcmp(type, "sun") == 0;
    const bool is_flat = strstr("rectangle disc", type);
    const double radius = node_number(source, "radius");
    const vector radiance = vector_of(node_value(source, "radiance")->number);
    vector direction;
    if (!check_light(builder, source, type) || !find_direction(builder, source, &direction))
        return false;
    node_draft draft;
    draft_begin(&draft, is_sphere ? "point" : type, source->name);
    draft_node(builder, &draft, source);
    if (!is_sun)
        draft_vector(&draft, "position", from_origin(builder, light_position(source)), (vector){0});
    if (is_sun || strcmp(type, "spot") == 0)
        draft_vector(&draft, "direction", direction, DOWN);
    if (is_sphere)
        draft_vector(&draft, "intensity", vector_scale(radiance, M_PI * radius * radius), WHITE);
    if (is_flat) {
        set_edges(builder, &draft, source, direction);
        draft_vector(&draft, "radiance", radiance, WHITE);
    } else if (!is_sun) {
        draft_number(&draft, "radius", radius, 0);
    }
    draft_temperature(&draft, is_sun ? "irradiance" : is_flat ? "radiance" : "intensity", source);
    return DRAFT_ADD(builder, &draft, &builder->out->lights);
}

bool add_lights(scene_builder *builder) {
    const node_list *lights = &builder->all->nodes[NODE_LIGHT];
    for (size_t i = 0; i < lights->count; i++)
        if (!add_light(builder, &lights->data[i]))
            return false;
    return true;
}

bool add_sun(scene_builder *builder, const char *name, vector direction, vector irradiance, double angle) {
    node_draft draft;
    draft_begin(&draft, "sun", name);
    draft_vector(&draft, "direction", direction, DOWN);
    draft_vector(&draft, "irradiance", irradiance, WHITE);
    draft_number(&draft, "angle", angle, 0.53);
    return DRAFT_ADD(builder, &draft, &builder->out->lights);
}

/* A lamp's intensity grows with the square of its model's scale, so that the model looks as it did. */
static bool add_model_light(scene_builder *builder, const affine *to_user, const model_light *light) {
    const vector direction = vector_unit(affine_direction(to_user, vector_of(light->direction)));
    if (light->type == MODEL_LIGHT_SUN)
        return add_sun(builder, light->name, direction, vector_of(light->strength), light->angle);
    const double scale = cbrt(fabs(affine_determinant(to_user)));
    node_draft draft;
    draft_begin(&draft, light->type == MODEL_LIGHT_SPOT ? "spot" : "point", light->name);
    draft_vector(&draft, "position", from_origin(builder, affine_point(to_user, vector_of(light->position))),
                 (vector){0});
    draft_vector(&draft, "intensity", vector_scale(vector_of(light->strength), scale * scale), WHITE);
    draft_offer_number(builder, &draft, "light", "range", light->range * scale);
    if (light->type == MODEL_LIGHT_SPOT) {
        draft_vector(&draft, "direction", direction, DOWN);
        draft_number(&draft, "inner_angle", light->inner_angle, 0);
        draft_number(&draft, "outer_angle", light->outer_angle, 45);
    }
    return DRAFT_ADD(builder, &draft, &builder->out->lights);
}

bool add_model_lights(scene_builder *builder) {
    builder->out->lights.count = builder->fixed_light_count;
    for (size_t i = 0; i < builder->placements.count; i++) {
        const placement *placed = &builder->placements.data[i];
        const model *source = &builder->out->models.data[placed->model];
        for (size_t j = 0; placed->has_lights && j < source->lights.count; j++)
            if (!add_model_light(builder, &placed->to_user, &source->lights.data[j]))
                return false;
    }
    return true;
}
