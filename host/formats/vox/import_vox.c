/* Makes a model of a .vox file. All that stands still is one octree. Each model that moves has its own, which
 * the frames only place or hide, so that nothing is rebuilt between them. */
#include "host/formats/common/octrees.h"
#include "host/formats/vox/vox.h"

/* The format has no rate of its own. */
#define FRAMES_PER_SECOND 12.0

/* An octree and a mesh of lights, either of which may be RS_NONE. */
typedef struct vox_part {
    bool made;
    uint32_t octree, mesh;
    uint32_t first_material, material_count;
    int64_t low[3];
} vox_part;

/* An instance that shows one model of one placement, in the frames that have it. */
typedef struct vox_actor {
    size_t placement, instance;
    uint32_t model;
    bool is_mesh;
    int64_t low[3];
} vox_actor;

typedef struct vox_stage {
    vox_file vox; /* Its models' voxels are gone once it has been imported. */
    vox_placements placements;
    ARRAY(vox_actor) actors;
} vox_stage;

/* Moves a part's corner to `low`, and then applies the transform as it reads with Y up. */
static void set_matrix(model_instance *instance, const vox_transform *transform, const int64_t low[3]) {
    static const size_t file_axis[3] = {0, 2, 1};
    static const int64_t sign[3] = {1, 1, -1};
    for (size_t row = 0; row < 3; row++) {
        const int64_t *map = transform->rows[file_axis[row]];
        int64_t shift = sign[row] * map[3];
        for (size_t column = 0; column < 3; column++) {
            const int64_t entry = sign[row] * sign[column] * map[file_axis[column]];
            instance->to_model[row][column] = (double)entry;
            shift += entry * low[column];
        }
        instance->to_model[row][3] = (double)shift;
    }
}

static bool pose(model *posed, uint32_t clip, double seconds, rs_error *error) {
    (void)clip;
    vox_stage *stage = posed->animation.context;
    const double frame = fmin(fmax(seconds * FRAMES_PER_SECOND + 1e-6, 0), stage->vox.frame_count - 1);
    if (!vox_place(&stage->vox, (uint32_t)frame, &stage->placements, error))
        return false;
    for (size_t i = 0; i < stage->actors.count; i++) {
        const vox_actor *actor = &stage->actors.data[i];
        const vox_placement *placement = &stage->placements.data[actor->placement];
        model_instance *instance =
            (actor->is_mesh ? posed->instances.data : posed->octree_instances.data) + actor->instance;
        instance->hidden = placement->model != actor->model;
        set_matrix(instance, &placement->transform, actor->low);
    }
    return true;
}

static void release(void *context) {
    vox_stage *stage = context;
    vox_free(&stage->vox);
    free(stage->placements.data);
    free(stage->actors.data);
    free(stage);
}

static bool build_part(importer *job, const vox_file *vox, vox_cells *cells, vox_part *part) {
    model *out = job->model;
    svo_description description = {.voxel_size = 1, .has = {[SVO_COLOR] = true}, .exact = true};
    uint8_t slots[256];
    vox_intern_materials(vox, cells, job->sink, &description, slots);
    description.has[SVO_MATERIAL] = description.material_count > 1;
    part->first_material = (uint32_t)model_count(out, NODE_MATERIAL);
    part->material_count = description.material_count;
    memcpy(part->low, cells->low, sizeof part->low);
    for (size_t slot = 0; slot < description.material_count; slot++)
        if (!import_octree_material(job, &description.materials[slot]))
            return false;
    model_mesh lights;
    if (!vox_emissive_mesh(vox, cells, slots, &lights) ||
        (lights.triangle_count && !ARRAY_PUSH(&out->meshes, lights))) {
        model_mesh_free(&lights);
        return import_allocated(job, false);
    }
    part->mesh = lights.triangle_count ? (uint32_t)out->meshes.count - 1 : RS_NONE;
    size_t count = 0;
    for (size_t i = 0; i < cells->count; i++) {
        voxel cell = cells->voxels[i];
        cell.value.material = slots[cell.value.material];
        if (!svo_material_emits(&description.materials[cell.value.material]))
            cells->voxels[count++] = cell;
    }
    part->octree = count ? (uint32_t)out->octrees.count : RS_NONE;
    return !count ||
           import_octree(job, svo_from_voxels(cells->voxels, count, &description, vox->path, job->error));
}

static bool make_part(importer *job, const vox_file *vox, const vox_placement *placements, size_t count,
                      vox_part *part) {
    vox_cells cells;
    part->made = true;
    const bool ok =
        vox_gather(vox, placements, count, &cells, job->error) && build_part(job, vox, &cells, part);
    free(cells.voxels);
    return ok;
}

/* `actor` is NULL for what stands still. */
static bool add_instances(importer *job, vox_stage *stage, const vox_part *part, const vox_actor *actor) {
    model *out = job->model;
    for (int is_mesh = 0; is_mesh < 2; is_mesh++) {
        model_instance instance = {.mesh = is_mesh ? part->mesh : part->octree};
        if (instance.mesh == RS_NONE)
            continue;
        const size_t index = is_mesh ? out->instances.count : out->octree_instances.count;
        set_matrix(&instance, &VOX_IDENTITY, part->low);
        bool ok = index < MODEL_MAX_INSTANCES;
        for (uint32_t slot = 0; ok && slot < part->material_count; slot++)
            ok = ARRAY_PUSH(&instance.materials, part->first_material + slot);
        if (ok && actor)
            ok = ARRAY_PUSH(&stage->actors, (vox_actor){actor->placement,
                                                        index,
                                                        actor->model,
                                                        is_mesh,
                                                        {part->low[0], part->low[1], part->low[2]}});
        if (!ok || !(is_mesh ? ARRAY_PUSH(&out->instances, instance)
                             : ARRAY_PUSH(&out->octree_instances, instance))) {
            free(instance.materials.data);
            return import_allocated(job, false);
        }
    }
    return true;
}

/* `parts` and `last_user` have an element for each model. */
static bool add_moving(importer *job, vox_stage *stage, size_t placement, vox_part *parts,
                       size_t *last_user) {
    const vox_node *shape = stage->placements.data[placement].shape;
    for (size_t k = 0; k < shape->key_count; k++) {
        const uint32_t index = stage->vox.keys.data[shape->first_key + k].target;
        if (parts[index].made && last_user[index] == placement)
            continue;
        last_user[index] = placement;
        const vox_placement alone = {.model = index, .transform = VOX_IDENTITY};
        if ((!parts[index].made && !make_part(job, &stage->vox, &alone, 1, &parts[index])) ||
            !add_instances(job, stage, &parts[index], &(vox_actor){.placement = placement, .model = index}))
            return false;
    }
    return true;
}

static bool add_parts(importer *job, vox_stage *stage) {
    vox_part *parts = calloc(stage->vox.models.count + 1, sizeof *parts), rest;
    size_t *last_user = calloc(stage->vox.models.count + 1, sizeof *last_user);
    vox_placements still = {0};
    bool ok = import_allocated(job, parts && last_user);
    for (size_t i = 0; ok && i < stage->placements.count; i++)
        ok = stage->placements.data[i].moves
                 ? add_moving(job, stage, i, parts, last_user)
                 : import_allocated(job, ARRAY_PUSH(&still, stage->placements.data[i]));
    ok = ok && make_part(job, &stage->vox, still.data, still.count, &rest) &&
         add_instances(job, stage, &rest, NULL);
    free(still.data);
    free(last_user);
    free(parts);
    return ok;
}

static bool add_daylight(importer *job, const vox_file *vox) {
    return (!vox->has_sky || (import_node(job, NODE_WORLD, span_of("")) &&
                              import_vector(job, NODE_WORLD, "color", vox->sky))) &&
           (!vox->has_sun ||
            (import_node(job, NODE_LIGHT, span_of("sun")) && import_word(job, NODE_LIGHT, "type", "sun") &&
             import_vector(job, NODE_LIGHT, "irradiance", vox->sun) &&
             import_vector(job, NODE_LIGHT, "direction", vox->sun_direction) &&
             import_number(job, NODE_LIGHT, "angle", vox->sun_angle)));
}

static bool add_view(model *out, const vox_file *vox) {
    out->up = MODEL_UP_Y;
    if (vox->has_camera && !ARRAY_PUSH(&out->cameras, vox->camera))
        return false;
    if (vox->frame_count == 1)
        return true;
    model_animation *animation = &out->animation;
    animation->frame_rate = FRAMES_PER_SECOND;
    animation->duration = vox->frame_count / FRAMES_PER_SECOND; /* The last frame lasts as long as any. */
    animation->pose = pose;
    return ARRAY_PUSH(&animation->clips, (model_clip){"frames", animation->duration});
}

format_reader import_vox;
bool import_vox(importer *job) {
    model *out = job->model;
    vox_stage *stage = calloc(1, sizeof *stage);
    if (!stage)
        return import_allocated(job, false);
    out->animation.context = stage;
    out->animation.release = release;
    if (!vox_read(job->file, &stage->vox, job->error) ||
        !vox_place(&stage->vox, 0, &stage->placements, job->error) || !add_parts(job, stage) ||
        !pose(out, 0, 0, job->error))
        return false;
    if (stage->vox.has_other_sky)
        import_warn_once(job, job->file->path, 0,
                         "its image or atmosphere is left out, and its uniform sky is used");
    if (stage->vox.has_fog)
        import_warn_once(job, job->file->path, 0, "its fog is left out");
    stage->vox.path = "the animation";
    stage->vox.camera.name = "saved";
    if (!out->instances.count && !out->octree_instances.count)
        return FAIL_INPUT(job->error, "%s: has no visible voxels", job->file->path);
    return import_allocated(job, add_view(out, &stage->vox)) && add_daylight(job, &stage->vox);
}
