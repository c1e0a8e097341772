/* Makes the instances, cameras and lights of USD's answer, and poses them between the samples of their
 * places. */
#include "host/formats/common/placing.h"
#include "host/formats/usd/answer.h"

typedef enum track_kind {
    TRACK_INSTANCES,
    TRACK_CAMERA,
    TRACK_LIGHT
} track_kind;

/* Moves `count` of the model's things, from `first` on. */
typedef struct track {
    track_kind kind;
    size_t first, count, samples;
    const affine *places;
} track;

typedef struct usd_motion {
    double sample_rate;
    ARRAY(track) tracks; /* Those with several samples. */
} usd_motion;

static bool is_hidden(const affine *map) {
    for (size_t i = 0; i < 9; i++)
        if (map->rows[i / 3][i % 3] != 0)
            return false;
    return true;
}

/* A flat light fills the unit square in XY. */
static bool place_light(scene_node *light, const affine *map) {
    double position[3], direction[3], edges[2][3];
    place_aim(map, position, direction, (double[3]){0});
    const vector across = affine_direction(map, (vector){1, 0, 0}),
                 upward = affine_direction(map, (vector){0, 1, 0});
    vector_store(across, edges[0]);
    vector_store(vector_scale(upward, affine_determinant(map) < 0 ? 1 : -1), edges[1]);
    return node_put(light, "position", position) && node_put(light, "direction", direction) &&
           (!strstr("rectangle disc", node_text(light, "type")) ||
            (node_put(light, "edge_u", edges[0]) && node_put(light, "edge_v", edges[1])));
}

static bool place_track(model *posed, const track *moved, double sample) {
    const double last = (double)moved->samples - 1, at = fmin(fmax(sample, 0), last);
    const double whole = fmin(floor(at + 1e-6), last), share = at - whole > 1e-6 ? at - whole : 0;
    for (size_t i = 0; i < moved->count; i++) {
        const affine *before = &moved->places[(size_t)whole * moved->count + i];
        const affine *after = share > 0 ? before + moved->count : before;
        affine map = *before;
        for (size_t k = 0; k < 12 && !is_hidden(before) && !is_hidden(after); k++)
            map.rows[k / 4][k % 4] += share * (after->rows[k / 4][k % 4] - before->rows[k / 4][k % 4]);
        if (moved->kind == TRACK_INSTANCES) {
            model_instance *instance = &posed->instances.data[moved->first + i];
            instance->hidden = !place_make_invertible(&map);
            memcpy(instance->to_model, map.rows, sizeof map.rows);
        } else if (moved->kind == TRACK_CAMERA) {
            model_camera *camera = &posed->cameras.data[moved->first];
            place_aim(&map, camera->position, camera->forward, camera->up);
        } else if (!place_light(model_node(posed, NODE_LIGHT, moved->first), &map)) {
            return false;
        }
    }
    return true;
}

static bool pose(model *posed, uint32_t clip, double seconds, rs_error *error) {
    const usd_motion *motion = posed->animation.context;
    for (size_t i = 0; i < motion->tracks.count; i++)
        if (!place_track(posed, &motion->tracks.data[i],
                         clip == MODEL_REST_CLIP ? 0 : seconds * motion->sample_rate))
            return FAIL_MEMORY(error, "the animation");
    return true;
}

static void release(void *context) {
    usd_motion *motion = context;
    ARRAY_FREE(&motion->tracks);
    free(motion);
}

/* Places the last `count` things of a kind, and keeps their track if they move. */
static bool add_track(usd_answer *answer, const cJSON *record, track_kind kind, size_t end, size_t count) {
    importer *job = answer->job;
    model_animation *animation = &job->model->animation;
    const rs_array places = usd_array(answer, record, "places", sizeof(affine));
    if (!usd_fits(answer, count && places.count >= count))
        return false;
    track made = {kind, end - count, count, places.count / count, places.data};
    for (size_t i = 0; i < 12 * places.count; i++)
        if (!is_coordinate(made.places[i / 12].rows[i / 4 % 3][i % 4]))
            return FAIL_IN_FILE(job->error, job->file->path, 0,
                                "a transform is NaN, infinite or beyond 1e18");
    if (!import_allocated(job, place_track(job->model, &made, 0)))
        return false;
    if (made.samples == 1)
        return true;
    usd_motion *motion = animation->context;
    void *kept = blocks_keep(&job->model->blocks, allocate_array(places.count, sizeof(affine)));
    made.places = kept ? memcpy(kept, places.data, places.count * sizeof(affine)) : NULL;
    /* The last frame lasts as long as any. */
    animation->duration = (double)(made.samples - 1) / motion->sample_rate + 1 / animation->frame_rate;
    return import_allocated(job, kept && ARRAY_PUSH(&motion->tracks, made));
}

static bool has_slots(const model_mesh *mesh, size_t count) {
    for (size_t i = 0; mesh->slots && i < mesh->triangle_count; i++)
        if (mesh->slots[i] >= count)
            return false;
    return count > 0;
}

static bool add_part(usd_answer *answer, const cJSON *record) {
    model *out = answer->job->model;
    const double mesh = usd_number(record, "mesh"), count = usd_number(record, "count");
    if (!usd_fits(answer, mesh >= 0 && mesh < (double)out->meshes.count && count >= 0 &&
                              count <= MODEL_MAX_INSTANCES &&
                              has_slots(&out->meshes.data[(size_t)mesh],
                                        (size_t)cJSON_GetArraySize(usd_get(record, "materials")))))
        return false;
    for (size_t i = 0; i < (size_t)count; i++) {
        if (!import_allocated(answer->job,
                              ARRAY_PUSH(&out->instances, (model_instance){.mesh = (uint32_t)mesh})))
            return false;
        model_slots *slots = &out->instances.data[out->instances.count - 1].materials;
        USD_EACH(material, record, "materials") {
            const bool is_given =
                material->valueint >= 0 && (size_t)material->valueint < model_count(out, NODE_MATERIAL);
            if (!import_allocated(answer->job,
                                  ARRAY_PUSH(slots, is_given ? (uint32_t)material->valueint : RS_NONE)))
                return false;
        }
    }
    return add_track(answer, record, TRACK_INSTANCES, out->instances.count, (size_t)count);
}

static bool add_camera(usd_answer *answer, const cJSON *record) {
    model *out = answer->job->model;
    const model_camera camera = {.name = blocks_keep(&out->blocks, strdup(usd_text(record, "name"))),
                                 .fov = usd_number(record, "fov"),
                                 .height = usd_number(record, "height"),
                                 .aspect = usd_number(record, "aspect"),
                                 .aperture_radius = usd_number(record, "aperture_radius"),
                                 .focus_distance = usd_number(record, "focus_distance"),
                                 .near = usd_number(record, "near"),
                                 .far = usd_number(record, "far")};
    return import_allocated(answer->job, camera.name && ARRAY_PUSH(&out->cameras, camera)) &&
           add_track(answer, record, TRACK_CAMERA, out->cameras.count, 1);
}

static bool add_light(usd_answer *answer, const cJSON *record) {
    importer *job = answer->job;
    if (!import_node(job, NODE_LIGHT, span_of(usd_text(record, "name"))) ||
        !import_word(job, NODE_LIGHT, "type", usd_text(record, "type")))
        return false;
    USD_EACH(value, record, "values")
    if (!usd_put(answer, NODE_LIGHT, value))
        return false;
    return add_track(answer, record, TRACK_LIGHT, model_count(job->model, NODE_LIGHT), 1);
}

bool usd_read_places(usd_answer *answer) {
    importer *job = answer->job;
    model_animation *animation = &job->model->animation;
    usd_motion *motion = calloc(1, sizeof *motion);
    if (!motion)
        return import_allocated(job, false);
    motion->sample_rate = usd_number(answer->root, "sample_rate");
    *animation = (model_animation){.frame_rate = usd_number(answer->root, "frame_rate"),
                                   .pose = pose,
                                   .release = release,
                                   .context = motion};
    bool ok = true;
    USD_EACH(part, answer->root, "parts")
    ok = ok && add_part(answer, part);
    USD_EACH(camera, answer->root, "cameras")
    ok = ok && add_camera(answer, camera);
    USD_EACH(light, answer->root, "lights")
    ok = ok && add_light(answer, light);
    if (ok && !job->model->instances.count)
        return FAIL_IN_FILE(job->error, job->file->path, 0,
                            "its stage shows no surface that can be rendered");
    return ok &&
           (!motion->tracks.count ||
            import_allocated(job, ARRAY_PUSH(&animation->clips, (model_clip){"stage", animation->duration})));
}
