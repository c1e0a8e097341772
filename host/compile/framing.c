/* Finds the nearest camera that sees all of the scene. Each side of the view is a plane; the scene's outline
 * says how far in each can be pushed, and the camera goes where opposite ones meet. */
#include "host/compile/builder.h"

/* The scene fills this much of the image's height or width. */
#define FRAMING_FILL 0.84

enum {
    RIGHT,
    LEFT,
    TOP,
    BOTTOM,
    NEAR,
    FAR,
    SIDES
};

typedef struct extents {
    vector centre;
    vector spin_axis; /* Zero, or each point stands for its circle about this axis through the centre. */
    vector normals[SIDES];
    double reach[SIDES]; /* Along each normal, from the centre. */
} extents;

static void extend(void *context, vector point) {
    extents *found = context;
    const vector offset = vector_subtract(point, found->centre);
    const bool spins = vector_dot(found->spin_axis, found->spin_axis) > 0;
    for (int side = 0; side < SIDES; side++) {
        const vector normal = found->normals[side];
        const double reach =
            spins ? vector_dot(offset, found->spin_axis) * vector_dot(normal, found->spin_axis) +
                        vector_length(vector_cross(offset, found->spin_axis)) *
                            vector_length(vector_cross(normal, found->spin_axis))
                  : vector_dot(offset, normal);
        found->reach[side] = MAX(reach, found->reach[side]);
    }
}

static void extend_box(void *context, vector point) {
    box_add_point(context, point);
}

bool outline_bounds(scene_builder *builder, box *bounds) {
    *bounds = EMPTY_BOX;
    if (!visit_outline(builder, extend_box, bounds))
        return false;
    if (box_is_empty(*bounds))
        *bounds = builder->out->bounds;
    return true;
}

/* `slopes` are the tangents of half the view's width and height. */
static bool measure(scene_builder *builder, const view_axes *axes, const double slopes[2], extents *found) {
    const vector outward[SIDES] = {axes->right,
                                   vector_scale(axes->right, -1),
                                   axes->up,
                                   vector_scale(axes->up, -1),
                                   vector_scale(axes->forward, -1),
                                   axes->forward};
    for (int side = 0; side < SIDES; side++) {
        found->normals[side] = vector_step(outward[side], axes->forward, side < NEAR ? -slopes[side / 2] : 0);
        found->reach[side] = -INFINITY;
    }
    if (!visit_outline(builder, extend, found))
        return false;
    const bool is_empty = isinf(found->reach[0]);
    for (int corner = 0; corner < 8 && is_empty; corner++)
        extend(found, box_corner(builder->out->bounds, corner));
    return true;
}

bool frame_scene(scene_builder *builder, vector direction, bool has_target, shot *framed) {
    const scene_node *render = scene_single(builder->all, NODE_RENDER);
    const double width = node_number(render, "width");
    const double height = node_number(render, "height");
    const bool is_parallel = framed->type == CAMERA_ORTHOGRAPHIC;
    const double half_view =
        framed->fy > 0 ? height / 2 / framed->fy : half_view_of(framed->type, framed->fov);
    const double slope = is_parallel ? 0 : FRAMING_FILL * half_view;
    const double slopes[2] = {slope * width / height * (framed->fy > 0 ? framed->fy / framed->fx : 1), slope};
    const bool spins = builder->path.turntable > 0;
    view_axes axes;
    find_view_axes(builder, direction, framed->up, &axes);
    extents found = {.centre = from_origin(builder, framed->target),
                     .spin_axis = spins ? scene_up(builder) : (vector){0}};
    if (!measure(builder, &axes, slopes, &found))
        return false;

    const double *reach = found.reach;
    const bool stays_centred = has_target || spins;
    const double right = stays_centred ? 0 : (reach[RIGHT] - reach[LEFT]) / 2;
    const double up = stays_centred ? 0 : (reach[TOP] - reach[BOTTOM]) / 2;
    const double half_width = fmax(reach[RIGHT] - right, reach[LEFT] + right);
    const double half_height = fmax(reach[TOP] - up, reach[BOTTOM] + up);
    const double depth = reach[NEAR] + reach[FAR];
    double distance = is_parallel ? reach[NEAR] + depth + 2 * fmax(half_width, half_height)
                                  : fmax(half_width / slopes[0], half_height / slopes[1]);
    distance = fmax(distance, fmax(reach[NEAR], 0) + depth / 8);
    if (is_parallel && framed->view_height == 0)
        framed->view_height = 2 * fmax(half_height, half_width * height / width) / FRAMING_FILL;
    framed->target = vector_step(vector_step(framed->target, axes.right, right), axes.up, up);
    framed->eye = vector_step(framed->target, axes.forward, distance > 0 ? -distance : -1);
    return true;
}
