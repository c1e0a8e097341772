/* Counts a scene's frames, and moves it to any one of them. */
#include "host/base/number.h"
#include "host/base/suggest.h"
#include "host/compile/builder.h"

#include <string.h>

#define DEFAULT_FRAME_RATE 24.0

/* By its name, or else by its number from 1. */
static bool find_clip(const model *source, const char *wanted, suggestion *guess, uint32_t *clip) {
    for (*clip = 0; *clip < source->animation.clips.count; ++*clip) {
        const char *name = source->animation.clips.data[*clip].name;
        if (name && strcasecmp(name, wanted) == 0)
            return true;
        if (name && *name)
            suggestion_offer(guess, name);
    }
    int64_t number;
    if (!parse_integer(span_of(wanted), &number) || number < 1 ||
        (uint64_t)number > source->animation.clips.count)
        return false;
    *clip = (uint32_t)number - 1;
    return true;
}

static bool choose_clips(scene_builder *builder, const scene_node *animation, double *duration) {
    const scene_value *wanted = node_given(animation, "clip");
    const scene_value *play = node_given(animation, "play");
    if (play && !(wanted && wanted->layer > play->layer) ? play->number[0] == 0 : !wanted)
        return true;
    suggestion guess = {.typed = wanted ? wanted->text : ""};
    for (size_t i = 0; i < builder->models.count; i++) {
        model_use *use = builder->models.data[i];
        const model *source = use->source;
        use->clip = MODEL_DEFAULT_CLIP;
        use->plays =
            wanted ? find_clip(source, wanted->text, &guess, &use->clip) : source->animation.clips.count > 0;
        if (!use->plays)
            continue;
        builder->models_move = true;
        *duration = fmax(*duration, wanted ? source->animation.clips.data[use->clip].duration
                                           : source->animation.duration);
        builder->frame_rate = fmax(builder->frame_rate, source->animation.frame_rate);
    }
    if (!builder->models_move && !wanted)
        warn_input(builder->options.sink, "no model in the scene has an animation to play");
    return builder->models_move || !wanted ||
           FAIL_AT(builder->error, wanted->place, "no model has a clip '%.80s'%s", wanted->text,
                   suggestion_hint(&guess));
}

bool plan_frames(scene_builder *builder) {
    const scene_node *animation = scene_single(builder->all, NODE_ANIMATION);
    const camera_path *path = &builder->path;
    double duration = 0;
    if (!choose_clips(builder, animation, &duration))
        return false;
    const scene_value *rate = node_given(animation, "frame_rate");
    const scene_value *frames = node_given(animation, "frames");
    if (rate || builder->frame_rate == 0)
        builder->frame_rate = rate ? rate->number[0] : DEFAULT_FRAME_RATE;
    /* A clip's end is left out, as a turntable's is, so that a loop has no frame twice. */
    double count = fmax(1, ceil(duration * builder->frame_rate - 1e-3));
    count = fmax(count, fmax(path->turntable, (double)path->poses.count));
    count = fmax(count, builder->posed_frames);
    if (path->keyframes.count)
        count = fmax(count, path->keyframes.data[path->keyframes.count - 1].frame + 1);
    if (!frames && count > MAX_FRAMES)
        return FAIL_INPUT(builder->error,
                          "the animation has %.0f frames, and the limit is %d; set animation.frames", count,
                          MAX_FRAMES);
    builder->out->frame_count = (uint32_t)(frames ? frames->number[0] : count);
    return true;
}

bool play_models(scene_builder *builder, double time) {
    compiled_scene *out = builder->out;
    for (size_t i = 0; i < builder->models.count; i++)
        if (builder->models.data[i]->plays &&
            !model_pose(builder->models.data[i]->source, builder->models.data[i]->clip,
                        time / builder->frame_rate, builder->error))
            return false;
    for (size_t i = 0; builder->models_move && i < out->meshes.count; i++)
        if (out->meshes.data[i].deforms &&
            !measure_mesh(builder, &out->meshes.data[i], out->meshes.data[i].computed_normals != NULL))
            return false;
    return true;
}

void pose_objects(scene_builder *builder, double time) {
    for (size_t i = 0; i < builder->placements.count; i++)
        builder->placements.data[i].to_user = object_to_user(builder, &builder->placements.data[i], time);
}

bool pose_models(scene_builder *builder, uint32_t frame) {
    if (!play_models(builder, frame))
        return false;
    pose_objects(builder, frame);
    carry_grids(builder);
    return place_instances(builder);
}

/* Points the description at the arrays, which have stopped growing. */
static bool describe(scene_builder *builder) {
    compiled_scene *out = builder->out;
    rs_mesh *meshes = arena_allocate(&out->frame_memory, out->meshes.count, sizeof *meshes);
    rs_attribute *attributes =
        arena_allocate(&out->frame_memory, out->meshes.count, MODEL_MAX_ATTRIBUTES * sizeof *attributes);
    if (!meshes || !attributes)
        return OUT_OF_MEMORY(builder);
    for (size_t i = 0; i < out->meshes.count; i++) {
        meshes[i] = model_mesh_view(&out->meshes.data[i].geometry, &attributes[i * MODEL_MAX_ATTRIBUTES]);
        meshes[i].hash = out->meshes.data[i].hash;
        meshes[i].topology_hash = out->meshes.data[i].topology_hash;
    }
    out->description.meshes = ABI_ARRAY(meshes, out->meshes.count);
    out->description.grids = ABI_ARRAY_OF(out->grid_views);
    out->description.lights = ABI_ARRAY_OF(out->lights);
    out->description.materials = ABI_ARRAY_OF(out->materials);
    out->description.textures = ABI_ARRAY_OF(out->textures);
    out->description.images = ABI_ARRAY_OF(out->images);
    out->description.instances = ABI_ARRAY_OF(out->instances);
    out->description.volumes = ABI_ARRAY_OF(out->volumes);
    out->description.octrees = ABI_ARRAY_OF(out->octrees);
    out->description.splats = ABI_ARRAY_OF(out->splat_views);
    return true;
}

bool finish_frame(scene_builder *builder, uint32_t frame) {
    arena_free(&builder->out->frame_memory);
    builder->node_memory = &builder->out->frame_memory;
    builder->frame = frame;
    return add_model_lights(builder) && add_camera(builder, frame) && add_tracks(builder, frame) &&
           hash_contents(builder) && describe(builder);
}

bool scene_set_frame(compiled_scene *built, uint32_t index, uint32_t *changed, rs_error *error) {
    scene_builder *builder = built->builder;
    builder->out = built;
    builder->error = error;
    *changed = 0;
    if (index >= built->frame_count)
        return FAIL_INPUT(error, "there is no frame %u; the scene has %u", index + 1, built->frame_count);
    if (index == builder->frame)
        return true;
    bool reshapes = builder->carried_grids.count > 0;
    for (size_t i = 0; i < builder->models.count; i++)
        reshapes |= builder->models.data[i]->plays && builder->models.data[i]->source->animation.deforms;
    *changed = RS_CHANGED_VIEW | (reshapes ? RS_CHANGED_CONTENT : 0) |
               (objects_move(builder) ? RS_CHANGED_INSTANCES : 0);
    builder->frame = RS_NONE;
    return (!objects_move(builder) || pose_models(builder, index)) && finish_frame(builder, index);
}
