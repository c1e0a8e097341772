/* Turns the [camera] section, and all that moves it, into each frame's camera node and matrices. */
#include "host/base/number.h"
#include "host/base/suggest.h"
#include "host/compile/builder.h"

#include <string.h>

/* Directions whose angle has a smaller sine count as parallel. */
#define PARALLEL_SINE 1e-7

static const scene_node *camera_section(const scene_builder *builder) {
    return scene_single(builder->all, NODE_CAMERA);
}

static double image_size(const scene_builder *builder, const char *side) {
    return node_number(scene_single(builder->all, NODE_RENDER), side);
}

static double given_or(const scene_node *source, const char *key, double fallback) {
    const scene_value *given = node_given(source, key);
    return given ? given->number[0] : fallback;
}

bool find_view_axes(const scene_builder *builder, vector direction, vector up, view_axes *axes) {
    axes->forward = vector_unit(direction);
    vector right = vector_cross(axes->forward, vector_unit(up));
    const bool is_across = vector_length(right) >= PARALLEL_SINE;
    const bool is_vertical = vector_length(vector_cross(axes->forward, scene_up(builder))) < PARALLEL_SINE;
    if (!is_across)
        right =
            vector_cross(axes->forward, is_vertical ? affine_direction(&builder->upright, (vector){0, 0, -1})
                                                    : scene_up(builder));
    axes->right = vector_unit(right);
    axes->up = vector_cross(axes->right, axes->forward);
    return is_across || is_vertical;
}

/* By its name, or else by its number among those of all objects. */
static bool find_file_camera(scene_builder *builder, const scene_value *wanted) {
    int64_t number = 0;
    parse_integer(span_of(wanted->text), &number);
    suggestion guess = {.typed = wanted->text};
    int64_t count = 0;
    camera_path *path = &builder->path;
    for (size_t i = 0; i < builder->placements.count; i++) {
        const model *source = builder->placements.data[i].use->source;
        for (size_t j = 0; j < source->cameras.count; j++) {
            const char *name = source->cameras.data[j].name;
            const bool is_named = name && strcasecmp(name, wanted->text) == 0;
            if (++count == number || is_named) {
                path->is_from_file = true;
                path->object = i;
                path->camera = j;
            }
            if (is_named)
                return true;
            if (name && *name)
                suggestion_offer(&guess, name);
        }
    }
    if (!count)
        return FAIL_AT(builder->error, wanted->place,
                       "no camera '%.80s': the scene's files have none; choose a view instead", wanted->text);
    return path->is_from_file || FAIL_AT(builder->error, wanted->place,
                                         "no camera '%.80s': the scene's files have %d, numbered from 1%s",
                                         wanted->text, (int)count, suggestion_hint(&guess));
}

static bool check_fov(const scene_builder *builder, const scene_node *source) {
    const scene_value *fov = node_given(source, "fov");
    return !fov || fov->number[0] <= 179 || node_number(camera_section(builder), "type") >= CAMERA_LATLONG ||
           FAIL_AT(builder->error, fov->place,
                   "fov = %.40s: it must be from 0.001 to 179, unless type = fisheye", fov->text);
}

bool read_camera_path(scene_builder *builder) {
    const scene_node *camera = camera_section(builder);
    const scene_value *source;
    builder->path.turntable = (uint32_t)given_or(scene_single(builder->all, NODE_ANIMATION), "turntable", 0);
    if (!node_choose(camera, CAMERA_SOURCES, &source, builder->error) || !read_keyframes(builder))
        return false;
    for (size_t i = 0; i <= builder->path.keyframes.count; i++)
        if (!check_fov(builder, i == 0 ? camera : builder->path.keyframes.data[i - 1].source))
            return false;
    if (!source || source->key->type != VALUE_PATH)
        return true;
    if (builder->path.keyframes.count)
        return FAIL_AT(builder->error, source->place,
                       "'poses' and [keyframe] both move the camera; remove one");
    return read_poses(source->text, strcmp(node_text(camera, "pose_axes"), "opencv") == 0,
                      image_size(builder, "width"), image_size(builder, "height"), &builder->path.poses,
                      builder->options.sink, builder->error) ||
           error_at_place(builder->error, source->place);
}

/* Of `fov` and the focal lengths, the later layer's counts. */
static bool read_lens(const scene_builder *builder, shot *lens) {
    const scene_node *camera = camera_section(builder);
    const scene_value *across;
    const scene_value *down;
    if (!node_choose(camera, KEYS("fov", "fx"), &across, builder->error) ||
        !node_choose(camera, KEYS("fov", "fy"), &down, builder->error))
        return false;
    const double fx = across && across != node_given(camera, "fov") ? across->number[0] : 0;
    const double fy = down && down != node_given(camera, "fov") ? down->number[0] : 0;
    *lens = (shot){.type = (camera_type)node_number(camera, "type"),
                   .up = node_direction(builder, camera, "up"),
                   .fov = node_number(camera, "fov"),
                   .aperture_radius = node_number(camera, "aperture_radius"),
                   .focus_distance = given_or(camera, "focus_distance", 0),
                   .view_height = given_or(camera, "view_height", 0),
                   .fx = fx > 0 ? fx : fy,
                   .fy = fy > 0 ? fy : fx,
                   .cx = given_or(camera, "cx", image_size(builder, "width") / 2),
                   .cy = given_or(camera, "cy", image_size(builder, "height") / 2)};
    return true;
}

/* Looks along a direction, at the depth of the former target. */
static void aim(shot *current, vector eye, vector forward, vector up) {
    const vector offset = vector_subtract(current->target, eye);
    const double depth = vector_dot(offset, vector_unit(forward));
    current->eye = eye;
    current->up = up;
    current->target = vector_step(eye, vector_unit(forward),
                                  depth > 1e-3 * vector_length(offset) ? depth : 1 + vector_length(offset));
}

/* How much taller the view must be, so that an image narrower than a file's camera still shows all its width.
 * An image whose height was rounded to whole pixels is not narrower. */
static double uncropping_factor(const scene_builder *builder, const model_camera *own) {
    const double width = image_size(builder, "width");
    const double height = image_size(builder, "height");
    return width < own->aspect * (height - 0.5) ? own->aspect * height / width : 1;
}

/* Keys that the section sets win over the file's. */
static void take_file_camera(scene_builder *builder, shot *current) {
    const scene_node *camera = camera_section(builder);
    const placement *placed = &builder->placements.data[builder->path.object];
    const model_camera *own = &placed->use->source->cameras.data[builder->path.camera];
    const vector up = affine_direction(&placed->to_user, vector_of(own->up));
    const double scale = vector_length(up);
    aim(current, affine_point(&placed->to_user, vector_of(own->position)),
        affine_direction(&placed->to_user, vector_of(own->forward)), up);
    if (!node_given(camera, "type") && own->fov == 0)
        current->type = CAMERA_ORTHOGRAPHIC;
    const double taller = uncropping_factor(builder, own);
    const double fov =
        taller > 1 ? fmin(2 * to_degrees(atan(taller * tan(radians(own->fov) / 2))), 179.9) : own->fov;
    if (taller > 1)
        builder->camera_doubt = DOUBT_ALWAYS;
    current->fov = given_or(camera, "fov", fov > 0 ? fov : current->fov);
    current->view_height = given_or(camera, "view_height", own->height * scale * taller);
    const double depth_scale = vector_length(affine_direction(&placed->to_user, vector_of(own->forward)));
    current->near = own->near * depth_scale;
    current->far = own->far * depth_scale;
    current->aperture_radius = given_or(camera, "aperture_radius", own->aperture_radius * scale);
    current->focus_distance = given_or(camera, "focus_distance", own->focus_distance * scale);
}

/* Between two poses, the camera goes straight and turns evenly. It has the lens of the nearer one, or halfway
 * between them that of the frame. */
static camera_pose pose_at(const scene_builder *builder, double time) {
    const pose_list *poses = &builder->path.poses;
    time = fmin(fmax(time, 0), (double)poses->count - 1);
    const double share = time - floor(time);
    const camera_pose *from = &poses->data[(size_t)time];
    if (share == 0)
        return *from;
    const camera_pose *to = from + 1;
    camera_pose pose = share < 0.5 || (share == 0.5 && time > builder->frame) ? *from : *to;
    affine stretch, start, end;
    affine_split(&from->to_user, &stretch, &start);
    affine_split(&to->to_user, &stretch, &end);
    const affine back = affine_inverse(&start), whole = affine_compose(&end, &back);
    const vector turn = affine_rotation_vector(&whole);
    const affine part = affine_rotation(vector_unit(turn), share * vector_length(turn));
    pose.to_user = affine_compose(&part, &start);
    for (int row = 0; row < 3; row++)
        pose.to_user.rows[row][3] =
            from->to_user.rows[row][3] + share * (to->to_user.rows[row][3] - from->to_user.rows[row][3]);
    return pose;
}

static void take_pose(const scene_builder *builder, double time, shot *current) {
    const scene_node *camera = camera_section(builder);
    const camera_pose between = pose_at(builder, time), *pose = &between;
    aim(current, affine_point(&pose->to_user, (vector){0}),
        affine_direction(&pose->to_user, (vector){0, 0, -1}),
        affine_direction(&pose->to_user, (vector){0, 1, 0}));
    if (pose->is_fisheye && !node_given(camera, "type"))
        current->type = CAMERA_FISHEYE;
    if (pose->is_fisheye == (current->type == CAMERA_FISHEYE))
        current->distortion = pose->distortion;
    const scene_value *fov = node_given(camera, "fov");
    if (pose->fx == 0 || current->fx > 0 || (fov && fov->layer >= node_given(camera, "poses")->layer))
        return;
    current->fx = pose->fx;
    current->fy = pose->fy;
    current->cx = given_or(camera, "cx", pose->cx);
    current->cy = given_or(camera, "cy", pose->cy);
}

bool find_rest_shot(scene_builder *builder, shot *rest) {
    const scene_node *camera = camera_section(builder);
    const scene_value *look_at = node_given(camera, "look_at");
    const scene_value *source;
    box bounds = builder->out->bounds;
    if (!node_choose(camera, CAMERA_SOURCES, &source, builder->error) || !read_lens(builder, rest) ||
        (!look_at && !outline_bounds(builder, &bounds)))
        return false;
    rest->target = look_at ? vector_of(look_at->number)
                           : vector_add(box_center(bounds), vector_of(builder->out->description.origin));
    if (source && source->key->type == VALUE_TEXT) {
        if (!find_file_camera(builder, source))
            return false;
        shot own = *rest;
        take_file_camera(builder, &own);
        rest->eye = own.eye;
        return true;
    }
    if (source && source->key->type != VALUE_VIEW) {
        rest->eye = vector_of(source->number);
        return true;
    }
    const double *angles = node_value(camera, "view")->number;
    const vector outward = affine_direction(&builder->upright, vector_from_angles(angles[0], angles[1]));
    return frame_scene(builder, vector_scale(outward, -1), look_at != NULL, rest);
}

/* The camera circles what it looks at, so that the scene seems to turn anticlockwise. */
static void turn(const scene_builder *builder, double time, shot *current) {
    const uint32_t steps = builder->path.turntable;
    view_axes axes;
    if (find_view_axes(builder, vector_subtract(current->target, current->eye), current->up, &axes))
        current->up = axes.up;
    const affine spin = affine_rotation(scene_up(builder), -360.0 * fmod(time, steps) / steps);
    current->eye =
        vector_add(current->target, affine_direction(&spin, vector_subtract(current->eye, current->target)));
    current->up = affine_direction(&spin, current->up);
}

static bool orient(const scene_builder *builder, double time, shot *current, view_axes *axes) {
    const scene_node *camera = camera_section(builder);
    const scene_value *look_at = node_given(camera, "look_at");
    const source_place keyframes =
        builder->path.keyframes.count ? builder->path.keyframes.data[0].source->place : (source_place){"", 0};
    if (vector_length(vector_subtract(current->target, current->eye)) == 0) {
        if (*keyframes.file)
            return FAIL_AT(builder->error, keyframes, "in frame %.7g the camera looks at its own position",
                           time + 1);
        if (look_at)
            return FAIL_AT(builder->error, look_at->place,
                           "look_at is the camera's own position; move one of them");
        current->target = vector_add(current->eye, affine_direction(&builder->upright, (vector){0, 0, -1}));
    }
    return find_view_axes(builder, vector_subtract(current->target, current->eye), current->up, axes) ||
           FAIL_AT(builder->error, node_given(camera, "up") ? node_given(camera, "up")->place : keyframes,
                   "up lies along the view; give a direction across it");
}

/* Keys that the section sets win over a pose's. */
static void set_distortion(scene_builder *builder, node_draft *draft, const shot *current) {
    const size_t count = current->type == CAMERA_FISHEYE ? FISHEYE_COEFFICIENTS : LENS_COEFFICIENTS;
    for (size_t i = 0; i < count; i++) {
        const double value =
            given_or(camera_section(builder), coefficient_names[i], current->distortion.values[i]);
        builder->out->camera.distortion.values[i] = value;
        draft_number(draft, coefficient_names[i], value);
    }
}

static void set_lens(scene_builder *builder, node_draft *draft, const shot *current, double distance) {
    const double width = image_size(builder, "width");
    const double height = image_size(builder, "height");
    scene_camera *lens = &builder->out->camera;
    lens->is_fisheye = current->type == CAMERA_FISHEYE;
    lens->is_perspective = !lens->is_fisheye;
    lens->fy = current->fy > 0 ? current->fy : height / 2 / half_view_of(current->type, current->fov);
    lens->fx = current->fx > 0 ? current->fx : lens->fy;
    lens->cx = current->cx;
    lens->cy = current->cy;
    const double half_angle = lens->is_fisheye ? height / 2 / lens->fy : atan(height / 2 / lens->fy);
    draft_number(draft, "fov", current->fy > 0 ? 2 * to_degrees(half_angle) : current->fov);
    draft_number(draft, "pixel_aspect", lens->fy / lens->fx);
    draft_vector(draft, "shift",
                 (vector){(width / 2 - lens->cx) / height, (lens->cy - height / 2) / height, 0});
    set_distortion(builder, draft, current);
    if (lens->is_fisheye)
        return;
    draft_number(draft, "aperture_radius", current->aperture_radius);
    if (current->aperture_radius > 0)
        draft_number(draft, "focus_distance",
                     current->focus_distance > 0 ? current->focus_distance : distance);
}

/* A key replaces the plane of a file's camera, and also that camera's other plane if it is in the way. */
static bool set_planes(const scene_builder *builder, node_draft *draft, const shot *current) {
    const scene_value *near = node_given(camera_section(builder), "near");
    const scene_value *far = node_given(camera_section(builder), "far");
    if (near && far && far->number[0] <= near->number[0])
        return FAIL_AT(builder->error, far->place, "far = %.40s is not beyond near, %g", far->text,
                       near->number[0]);
    if (near)
        draft_number(draft, "near", near->number[0]);
    else if (!far || current->near < far->number[0])
        draft_offer_number(builder, draft, "camera", "near", current->near);
    if (far)
        draft_number(draft, "far", far->number[0]);
    else if (!near || current->far > near->number[0])
        draft_offer_number(builder, draft, "camera", "far", current->far);
    return true;
}

bool add_camera(scene_builder *builder, double time) {
    compiled_scene *out = builder->out;
    shot current = builder->path.rest;
    if (builder->path.is_from_file)
        take_file_camera(builder, &current);
    if (builder->path.poses.count)
        take_pose(builder, time, &current);
    apply_keyframes(builder, time, &current);
    if (builder->path.turntable)
        turn(builder, time, &current);
    view_axes axes;
    if (!orient(builder, time, &current, &axes))
        return false;
    const double distance = vector_length(vector_subtract(current.target, current.eye));
    if (time == 0)
        out->view_distance = distance;
    out->camera = (scene_camera){.to_world = {{axes.right.x, axes.up.x, -axes.forward.x, current.eye.x},
                                              {axes.right.y, axes.up.y, -axes.forward.y, current.eye.y},
                                              {axes.right.z, axes.up.z, -axes.forward.z, current.eye.z},
                                              {0, 0, 0, 1}}};
    node_draft draft;
    draft_begin(&draft, NODE_CAMERA, schema_find_key(NODE_CAMERA, "type")->words[current.type], NULL);
    draft_vector(&draft, "position", from_origin(builder, current.eye));
    draft_vector(&draft, "forward", axes.forward);
    draft_vector(&draft, "up", axes.up);
    if (current.type == CAMERA_PERSPECTIVE || current.type == CAMERA_FISHEYE)
        set_lens(builder, &draft, &current, distance);
    if (current.type == CAMERA_ORTHOGRAPHIC)
        draft_number(&draft, "height",
                     current.view_height > 0 ? current.view_height
                                             : 2 * distance * tan(radians(current.fov) / 2));
    if (!set_planes(builder, &draft, &current))
        return false;
    out->description.camera = draft_finish(builder, &draft);
    return out->description.camera;
}
