/* Moves the camera through its [keyframe] sections. Each key has its own curve, through the frames that set
 * it. */
#include "host/base/number.h"
#include "host/compile/builder.h"

static const char *const moving_keys[MOVING_KEY_COUNT] = {[MOVING_POSITION] = "position",
                                                          [MOVING_LOOK_AT] = "look_at",
                                                          [MOVING_UP] = "up",
                                                          [MOVING_FOV] = "fov",
                                                          [MOVING_APERTURE_RADIUS] = "aperture_radius",
                                                          [MOVING_FOCUS_DISTANCE] = "focus_distance",
                                                          [MOVING_VIEW_HEIGHT] = "view_height"};

int compare_keyframes(const void *first, const void *second) {
    const keyframe *a = first, *b = second;
    if (a->object != b->object)
        return a->object > b->object ? 1 : -1;
    return a->frame != b->frame ? (a->frame > b->frame ? 1 : -1)
                                : (a->source > b->source) - (a->source < b->source);
}

static bool gather_curves(camera_path *path) {
    for (size_t i = 0; i < path->keyframes.count; i++) {
        for (moving_key key = 0; key < MOVING_KEY_COUNT; key++) {
            const scene_value *given = node_given(path->keyframes.data[i].source, moving_keys[key]);
            if (given && !ARRAY_PUSH(&path->curves[key],
                                     (knot){path->keyframes.data[i].frame, vector_of(given->number)}))
                return false;
        }
    }
    return true;
}

bool read_keyframes(scene_builder *builder) {
    const node_list *nodes = &builder->all->nodes[NODE_KEYFRAME];
    camera_path *path = &builder->path;
    for (size_t i = 0; i < nodes->count; i++) {
        const scene_node *source = &nodes->data[i];
        int64_t number;
        if (!parse_integer(span_of(source->name), &number) || number < 1 || number > MAX_FRAMES)
            return FAIL_AT(builder->error, source->place,
                           NODE_FORMAT " must be named by a frame from 1 to %d", NODE_TITLE(source),
                           MAX_FRAMES);
        if (!ARRAY_PUSH(&path->keyframes, (keyframe){(uint32_t)number - 1, source, 0}))
            return OUT_OF_MEMORY(builder);
    }
    if (path->keyframes.count)
        qsort(path->keyframes.data, path->keyframes.count, sizeof(keyframe), compare_keyframes);
    for (size_t i = 1; i < path->keyframes.count; i++)
        if (path->keyframes.data[i].frame == path->keyframes.data[i - 1].frame)
            return FAIL_AT(builder->error, path->keyframes.data[i].source->place,
                           "a second keyframe for frame %u", path->keyframes.data[i].frame + 1);
    return gather_curves(path) || OUT_OF_MEMORY(builder);
}

void free_keyframes(camera_path *path) {
    ARRAY_FREE(&path->keyframes);
    for (moving_key key = 0; key < MOVING_KEY_COUNT; key++)
        ARRAY_FREE(&path->curves[key]);
}

static bool animate(const scene_builder *builder, moving_key key, double time, vector *value) {
    const knot_list *curve = &builder->path.curves[key];
    if (curve->count)
        *value = curve_value(curve, time, is_eased(builder));
    return curve->count > 0;
}

void apply_keyframes(const scene_builder *builder, double time, shot *current) {
    animate(builder, MOVING_POSITION, time, &current->eye);
    animate(builder, MOVING_LOOK_AT, time, &current->target);
    animate(builder, MOVING_UP, time, &current->up);
    vector value;
    if (animate(builder, MOVING_FOV, time, &value)) {
        current->fov = value.x;
        current->fx = current->fy = 0;
    }
    if (animate(builder, MOVING_APERTURE_RADIUS, time, &value))
        current->aperture_radius = value.x;
    if (animate(builder, MOVING_FOCUS_DISTANCE, time, &value))
        current->focus_distance = value.x;
    if (animate(builder, MOVING_VIEW_HEIGHT, time, &value))
        current->view_height = value.x;
}
