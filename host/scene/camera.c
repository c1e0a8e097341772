/* Places the camera; one with no position frames the scene. */
#include "host/scene/builder.h"

/* From the front, a little to the right and above, which shows three sides of a box. */
#define FRAMING_DIRECTION ((vector){-0.5, -0.4, -1})

/* The scene's box fills this much of the image's height or width. */
#define FRAMING_FILL 0.9

/* Directions whose angle has a smaller sine count as parallel. */
#define PARALLEL_SINE 1e-7

typedef struct view {
    vector forward, right, up;
} view;

static bool orient(scene_builder *builder, const section *camera, vector direction, view *axes) {
    const setting *up = section_value(camera, "up");
    axes->forward = vector_unit(direction);
    vector right = vector_cross(axes->forward, vector_of(up->number));
    if (vector_length(right) < PARALLEL_SINE) {
        if (hypot(axes->forward.x, axes->forward.z) > PARALLEL_SINE)
            return FAIL_AT(builder->error, up->place,
                           "up = %s lies along the view; give a direction across it", up->text);
        right = vector_cross(axes->forward, (vector){0, 0, -1});
    }
    axes->right = vector_unit(right);
    axes->up = vector_cross(axes->right, axes->forward);
    return true;
}

/* The least distance from the target at which every corner of the scene's box is in view. */
static double framing_distance(const scene_builder *builder, const section *camera, const view *axes,
                               vector target) {
    const section *render = settings_section(builder->all, SECTION_RENDER);
    const double half_height = FRAMING_FILL * tan(radians(section_number(camera, "fov")) / 2);
    const double half_width =
        half_height * section_number(render, "width") / section_number(render, "height");
    double distance = box_radius(builder->out->bounds);
    for (int corner = 0; corner < 8; corner++) {
        const vector offset = vector_subtract(box_corner(builder->out->bounds, corner), target);
        const double depth = fmax(fabs(vector_dot(offset, axes->right)) / half_width,
                                  fabs(vector_dot(offset, axes->up)) / half_height);
        distance = fmax(distance, depth - vector_dot(offset, axes->forward));
    }
    return distance;
}

bool add_camera(scene_builder *builder) {
    scene *out = builder->out;
    const section *camera = settings_section(builder->all, SECTION_CAMERA);
    const setting *position = section_given(camera, "position");
    const setting *look_at = section_given(camera, "look_at");
    const setting *focus = section_given(camera, "focus_distance");
    const vector origin = vector_of(out->description.origin);
    const vector target =
        look_at ? vector_subtract(vector_of(look_at->number), origin) : box_center(out->bounds);

    vector eye = position ? vector_subtract(vector_of(position->number), origin) : target;
    vector direction = position ? vector_subtract(target, eye) : FRAMING_DIRECTION;
    if (vector_length(direction) == 0) {
        if (look_at)
            return FAIL_AT(builder->error, look_at->place,
                           "look_at is the camera's own position; move one of them");
        direction = (vector){0, 0, -1};
    }
    view axes;
    if (!orient(builder, camera, direction, &axes))
        return false;
    out->view_distance =
        position ? vector_length(direction) : framing_distance(builder, camera, &axes, target);
    if (!position)
        eye = vector_subtract(target, vector_scale(axes.forward, out->view_distance));

    node_draft draft;
    node_begin(&draft, "perspective", NULL);
    node_set_vector(&draft, "position", eye, (vector){0});
    node_set_vector(&draft, "forward", axes.forward, (vector){0, 0, -1});
    node_set_vector(&draft, "up", axes.up, (vector){0, 1, 0});
    if (section_number(camera, "aperture_radius") > 0)
        node_set_number(&draft, "focus_distance", focus ? focus->number[0] : out->view_distance, 1);
    out->description.camera = node_set_section(builder, &draft, camera) ? node_finish(builder, &draft) : NULL;
    return out->description.camera;
}
