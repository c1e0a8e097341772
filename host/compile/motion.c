/* Where an [object] is at any time: its own keys, and its [pose] sections. Poses with `scale`, `rotate` and
 * `translate` give each of those a curve. Poses with a `matrix` are split into a stretch, a rotation and a
 * translation, so that between them an object turns and does not shrink (Shoemake and Duff 1992). */
#include "host/base/number.h"
#include "host/compile/builder.h"
#include "host/scene/value.h"

typedef enum part {
    PART_SCALE,
    PART_ROTATE,
    PART_TRANSLATE,
    PART_COUNT
} part;

static const char *const part_keys[PART_COUNT] = {"scale", "rotate", "translate"};

typedef struct matrix_pose {
    affine map, rotation;
} matrix_pose;

struct object_motion {
    const scene_node *object;
    knot_list parts[PART_COUNT];
    /* With matrices, these have an element for each pose, as the curve of the translation has. `turns` sums
     * the rotation vectors that lead from each pose to the next. */
    ARRAY(matrix_pose) matrices;
    knot_list turns, stretch_rows[3];
};

/* NULL if the key is not set, or a later layer has set one that excludes it. */
static const scene_value *in_force(const scene_node *source, const char *key) {
    const scene_value *value = node_given(source, key);
    return value && !node_overrides(source, value) ? value : NULL;
}

static bool check_keys(const scene_node *source, rs_error *error) {
    /* Below this, a determinant in floats is zero. */
    const double least_scale = 1e-12;
    const scene_value *scale = in_force(source, "scale"), *chosen;
    for (part i = 0; i < PART_COUNT; i++)
        if (!node_choose(source, KEYS("matrix", part_keys[i]), &chosen, error))
            return false;
    for (int axis = 0; scale && axis < 3; axis++)
        if (fabs(scale->number[axis]) < least_scale)
            return FAIL_AT(error, scale->place,
                           "scale = %.80s: no axis may be scaled to zero; use 1 for a flat one", scale->text);
    return true;
}

/* ---- Reading ---- */

/* The frame is the last word, since an object's name may have several. */
static bool read_title(scene_builder *builder, const scene_node *source, keyframe *pose) {
    const span title = span_of(source->name);
    const char *last = title.end;
    while (last > title.at && !is_space(last[-1]))
        last--;
    int64_t number;
    if (last == title.at || !parse_integer((span){last, title.end}, &number) || number < 1 ||
        number > MAX_FRAMES)
        return FAIL_AT(builder->error, source->place,
                       NODE_FORMAT " must name an object, and then a frame from 1 to %d", NODE_TITLE(source),
                       MAX_FRAMES);
    char *name = span_copy(span_trim((span){title.at, last}));
    if (!name)
        return OUT_OF_MEMORY(builder);
    const scene_node *object = scene_resolve(
        builder->all, NODE_OBJECT, &(scene_value){.text = name, .place = source->place}, builder->error);
    free(name);
    *pose = (keyframe){(uint32_t)number - 1, source, object ? object->index : 0};
    return object && check_keys(source, builder->error);
}

static bool refuse_mirroring(scene_builder *builder, const scene_value *value) {
    return FAIL_AT(builder->error, value->place,
                   "%s = %.80s: on its way from the pose before, the object would be scaled to zero; mirror "
                   "it in all poses or in none",
                   value->name, value->text);
}

static bool add_matrix(scene_builder *builder, object_motion *motion, double frame,
                       const scene_value *given) {
    matrix_pose pose = {.map = value_matrix(given->key, given->text)};
    affine stretch;
    affine_split(&pose.map, &stretch, &pose.rotation);
    vector turned = {0};
    if (motion->matrices.count) {
        const matrix_pose *before = &motion->matrices.data[motion->matrices.count - 1];
        if ((affine_determinant(&before->map) < 0) != (affine_determinant(&pose.map) < 0))
            return refuse_mirroring(builder, given);
        const affine back = affine_inverse(&before->rotation), step = affine_compose(&pose.rotation, &back);
        turned = vector_add(motion->turns.data[motion->turns.count - 1].value, affine_rotation_vector(&step));
    }
    bool added =
        ARRAY_PUSH(&motion->matrices, pose) && ARRAY_PUSH(&motion->turns, (knot){frame, turned}) &&
        ARRAY_PUSH(&motion->parts[PART_TRANSLATE], (knot){frame, affine_point(&pose.map, (vector){0})});
    for (int row = 0; added && row < 3; row++)
        added = ARRAY_PUSH(&motion->stretch_rows[row], (knot){frame, vector_of(stretch.rows[row])});
    return added || OUT_OF_MEMORY(builder);
}

static bool add_parts(scene_builder *builder, object_motion *motion, const keyframe *pose) {
    for (part i = 0; i < PART_COUNT; i++) {
        const scene_value *given = in_force(pose->source, part_keys[i]);
        if (!given)
            continue;
        knot_list *curve = &motion->parts[i];
        const vector value = vector_of(given->number);
        if (i == PART_SCALE && curve->count &&
            vector_largest(vector_multiply(vector_scale(value, -1), curve->data[curve->count - 1].value)) > 0)
            return refuse_mirroring(builder, given);
        if (!ARRAY_PUSH(curve, (knot){pose->frame, value}))
            return OUT_OF_MEMORY(builder);
    }
    return true;
}

/* `before` is the pose that comes before it in order, or NULL. */
static bool add_pose(scene_builder *builder, const keyframe *pose, const keyframe *before) {
    object_motion **motion = &builder->placements.data[pose->object].motion;
    const scene_node *object = &builder->all->nodes[NODE_OBJECT].data[pose->object];
    const scene_value *matrix = in_force(pose->source, "matrix");
    if (before && before->object == pose->object) {
        if (before->frame == pose->frame)
            return FAIL_AT(builder->error, pose->source->place, "a second pose of '%.80s' for frame %u",
                           object->name, pose->frame + 1);
        if (!matrix != !in_force(before->source, "matrix"))
            return FAIL_AT(builder->error, pose->source->place,
                           "of " NODE_FORMAT " and " NODE_FORMAT
                           ", only one has a 'matrix'; give one in all poses of an object, or in none",
                           NODE_TITLE(before->source), NODE_TITLE(pose->source));
    } else if (!(*motion = arena_copy(&builder->out->memory, &(object_motion){.object = object}, 1,
                                      sizeof **motion))) {
        return OUT_OF_MEMORY(builder);
    }
    if (pose->frame >= builder->posed_frames)
        builder->posed_frames = pose->frame + 1;
    return matrix ? add_matrix(builder, *motion, pose->frame, matrix) : add_parts(builder, *motion, pose);
}

bool read_motions(scene_builder *builder) {
    const node_list *nodes = &builder->all->nodes[NODE_POSE];
    keyframe *poses = arena_allocate(&builder->out->memory, nodes->count, sizeof *poses);
    if (!poses)
        return OUT_OF_MEMORY(builder);
    for (size_t i = 0; i < nodes->count; i++)
        if (!read_title(builder, &nodes->data[i], &poses[i]))
            return false;
    qsort(poses, nodes->count, sizeof *poses, compare_keyframes);
    for (size_t i = 0; i < nodes->count; i++)
        if (!add_pose(builder, &poses[i], i ? &poses[i - 1] : NULL))
            return false;
    return true;
}

void free_motion(object_motion *motion) {
    if (!motion)
        return;
    for (int i = 0; i < 3; i++) {
        ARRAY_FREE(&motion->parts[i]);
        ARRAY_FREE(&motion->stretch_rows[i]);
    }
    ARRAY_FREE(&motion->turns);
    ARRAY_FREE(&motion->matrices);
}

/* ---- At a time ---- */

static affine with_translation(affine map, vector offset) {
    map.rows[0][3] = offset.x;
    map.rows[1][3] = offset.y;
    map.rows[2][3] = offset.z;
    return map;
}

static affine between_matrices(const object_motion *motion, double frame, bool eases) {
    const size_t index = curve_find(&motion->turns, frame);
    const matrix_pose *from = &motion->matrices.data[index];
    if (frame <= motion->turns.data[index].frame || index + 1 == motion->turns.count)
        return from->map;
    const vector turn =
        vector_subtract(curve_value(&motion->turns, frame, eases), motion->turns.data[index].value);
    const affine further = affine_rotation(vector_unit(turn), vector_length(turn));
    const affine rotation = affine_compose(&further, &from->rotation);
    affine stretch = {0};
    for (int row = 0; row < 3; row++)
        vector_store(curve_value(&motion->stretch_rows[row], frame, eases), stretch.rows[row]);
    return with_translation(affine_compose(&rotation, &stretch),
                            curve_value(&motion->parts[PART_TRANSLATE], frame, eases));
}

/* The object's own matrix, with those of its parts replaced that have a curve. */
static affine over_matrix(const object_motion *motion, affine map, double parts[PART_COUNT][3]) {
    static const double ones[3] = {1, 1, 1}, zeros[3] = {0};
    const vector offset = motion->parts[PART_TRANSLATE].count ? vector_of(parts[PART_TRANSLATE])
                                                              : affine_point(&map, (vector){0});
    if (motion->parts[PART_SCALE].count || motion->parts[PART_ROTATE].count) {
        affine stretch, rotation;
        affine_split(&map, &stretch, &rotation);
        if (motion->parts[PART_SCALE].count)
            stretch = affine_from_parts(parts[PART_SCALE], zeros, zeros);
        if (motion->parts[PART_ROTATE].count)
            rotation = affine_from_parts(ones, parts[PART_ROTATE], zeros);
        map = affine_compose(&rotation, &stretch);
    }
    return with_translation(map, offset);
}

/* Gives the map, and the factor by which it changes lengths on the whole. */
static affine map_at(const object_motion *motion, double frame, bool eases, double *size) {
    double parts[PART_COUNT][3];
    for (part i = 0; i < PART_COUNT; i++) {
        const scene_value *own = in_force(motion->object, part_keys[i]);
        const double unset = i == PART_SCALE;
        vector_store(motion->parts[i].count ? curve_value(&motion->parts[i], frame, eases)
                     : own                  ? vector_of(own->number)
                                            : (vector){unset, unset, unset},
                     parts[i]);
    }
    const scene_value *matrix = in_force(motion->object, "matrix");
    const double *scale = parts[PART_SCALE];
    if (!matrix && !motion->matrices.count) {
        *size = cbrt(fabs(scale[0] * scale[1] * scale[2]));
        return affine_from_parts(scale, parts[PART_ROTATE], parts[PART_TRANSLATE]);
    }
    const affine map = motion->matrices.count
                           ? between_matrices(motion, frame, eases)
                           : over_matrix(motion, value_matrix(matrix->key, matrix->text), parts);
    *size = cbrt(fabs(affine_determinant(&map)));
    return map;
}

affine object_to_user(const scene_builder *builder, const placement *placed, double frame) {
    if (!placed->motion)
        return placed->to_user;
    const affine map = map_at(placed->motion, frame, is_eased(builder), &(double){0});
    return affine_compose(&map, &placed->standing);
}

bool start_motion(scene_builder *builder, const scene_node *object, placement *placed) {
    if (!check_keys(object, builder->error))
        return false;
    const affine map =
        map_at(placed->motion ? placed->motion : &(object_motion){.object = object}, 0, false, &placed->size);
    placed->to_user = affine_compose(&map, &placed->standing);
    placed->may_move = placed->motion || in_force(object, "matrix");
    return true;
}
