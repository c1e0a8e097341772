/* Hashes the description that a device gets, so that whatever shapes the image is covered and nothing else.
 */
#include "host/base/system.h"
#include "host/compile/first_release.h"
#include "host/octree/svo.h"

#include <string.h>
#include <xxhash.h>

enum {
    /* Up to this many materials, lights or volumes are parts of their own. */
    NAMED_PARTS = 250
};

typedef struct fingerprint {
    compiled_scene *built;
    ARRAY(scene_part) parts;
    string_map by_name;
    bool failed;
} fingerprint;

static uint64_t mix(uint64_t hash, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, hash);
}

#define MIX(hash, value) mix(hash, &(value), sizeof(value))

static uint64_t mix_text(uint64_t hash, const char *text) {
    return text ? mix(hash, text, strlen(text) + 1) : hash;
}

/* The host's arrays are packed. */
static uint64_t mix_array(uint64_t hash, rs_array array) {
    return mix(MIX(hash, array.count), array.data, array.count * array.stride);
}

static uint64_t mix_parameter(uint64_t hash, const rs_parameter *parameter) {
    /* Samples with and without these have the same mean, and may be added. */
    if (strcmp(parameter->name, "learn") == 0 || strcmp(parameter->name, "cache") == 0)
        return hash;
    hash = mix_text(mix_text(hash, parameter->name), parameter->text);
    return MIX(MIX(hash, parameter->texture), parameter->value);
}

static uint64_t mix_node(uint64_t hash, const rs_node *node) {
    if (!node)
        return hash;
    hash = mix_text(hash, node->type);
    for (uint64_t i = 0; i < node->parameters.count; i++)
        hash = mix_parameter(hash, &ABI_ELEMENT(rs_parameter, node->parameters, i));
    return hash;
}

uint64_t node_hash(const rs_node *node) {
    return mix_node(0, node);
}

/* Mixes in the camera's tracks, or else all others. */
static uint64_t mix_tracks(uint64_t hash, rs_array tracks, bool of_camera) {
    for (uint64_t i = 0; i < tracks.count; i++) {
        const rs_track *track = &ABI_ELEMENT(rs_track, tracks, i);
        if ((track->kind == RS_TRACK_CAMERA) != of_camera)
            continue;
        hash = MIX(MIX(hash, track->kind), track->index);
        for (uint64_t key = 0; track_has_nodes(track->kind) && key < track->keys.count; key++)
            hash = mix_node(hash, &ABI_ELEMENT(rs_node, track->keys, key));
        hash = track_has_nodes(track->kind) ? hash : mix_array(hash, track->keys);
    }
    return hash;
}

static uint64_t hash_tracks(const rs_scene *description, bool of_camera) {
    const uint64_t of_next = mix_tracks(0, description->next_frame, of_camera);
    return mix_tracks(MIX(0, of_next), description->motion, of_camera);
}

/* `source` is the section that the node comes from, or NULL. */
static scene_part node_part(const char *name, uint64_t seed, const char *kind, const scene_node *source,
                            const rs_node *node, part_doubt doubt) {
    scene_part part = {name, mix_node(seed, node), mix_text(seed, node->type), doubt};
    for (uint64_t i = 0; i < node->parameters.count; i++) {
        const rs_parameter *parameter = &ABI_ELEMENT(rs_parameter, node->parameters, i);
        if (first_release_has(source, kind, parameter))
            part.first_hash = mix_parameter(part.first_hash, parameter);
    }
    return part;
}

/* Parts of one name are merged. */
static void add_part(fingerprint *print, scene_part part) {
    uint32_t index = (uint32_t)print->parts.count;
    if (part.name && index > 0 && string_map_get(&print->by_name, span_of(part.name), &index)) {
        scene_part *merged = &print->parts.data[index];
        merged->hash = MIX(merged->hash, part.hash);
        merged->first_hash = MIX(merged->first_hash, part.first_hash);
        merged->doubt = MAX(part.doubt, merged->doubt);
    } else if (!part.name || !string_map_put(&print->by_name, span_of(part.name), index) ||
               !ARRAY_PUSH(&print->parts, part)) {
        print->failed = true;
    }
}

static void add_hash(fingerprint *print, const char *name, uint64_t hash, part_doubt doubt) {
    add_part(print, (scene_part){name, hash, hash, doubt});
}

static void add_nodes(fingerprint *print, const char *kind, const char *all_of_them, rs_array nodes,
                      part_doubt (*doubt_about)(const compiled_scene *built, size_t index)) {
    for (uint64_t i = 0; i < nodes.count; i++) {
        const rs_node *node = &ABI_ELEMENT(rs_node, nodes, i);
        const bool is_named = nodes.count <= NAMED_PARTS && node->name && *node->name;
        const char *name = is_named
                               ? arena_format(&print->built->frame_memory, "%s '%.60s'", kind, node->name)
                               : all_of_them;
        add_part(print, node_part(name, i, kind, NULL, node, doubt_about(print->built, i)));
    }
}

static uint64_t hash_triangles(const rs_mesh *mesh) {
    return mix_array(mix_array(0, mesh->triangles), mesh->slots);
}

uint64_t mesh_hash(const rs_mesh *mesh) {
    uint64_t hash = hash_triangles(mesh);
    for (uint64_t i = 0; i < mesh->attributes.count; i++) {
        const rs_attribute *attribute = &ABI_ELEMENT(rs_attribute, mesh->attributes, i);
        hash = mix_array(MIX(mix_text(hash, attribute->name), attribute->format), attribute->values);
    }
    return hash;
}

static uint64_t hash_grid(const rs_grid *cells) {
    if (!cells->values)
        return mix_array(mix_array(MIX(0, cells->counts), cells->bricks), cells->levels);
    return mix(MIX(0, cells->counts), cells->values,
               sizeof(float) * cells->counts[0] * cells->counts[1] * cells->counts[2]);
}

static void hash_mesh(scene_mesh *mesh) {
    rs_attribute attributes[MODEL_MAX_ATTRIBUTES];
    const rs_mesh view = model_mesh_view(&mesh->geometry, attributes);
    mesh->hash = mesh_hash(&view);
    if (!mesh->topology_hash)
        mesh->topology_hash = MIX(hash_triangles(&view), mesh->geometry.vertex_count);
}

/* The indices count the meshes, then the images, and then the grids. */
static uint64_t *hash_at(compiled_scene *built, size_t index) {
    const size_t meshes = built->meshes.count, first_grid = meshes + built->images.count;
    return index < meshes       ? &built->meshes.data[index].hash
           : index < first_grid ? &built->images.data[index - meshes].hash
                                : &built->grid_views.data[index - first_grid].hash;
}

typedef struct content_job {
    compiled_scene *built;
    ARRAY(size_t) indices;
} content_job;

static void hash_content(void *context, size_t item) {
    const content_job *job = context;
    compiled_scene *built = job->built;
    const size_t index = job->indices.data[item];
    const size_t meshes = built->meshes.count, first_grid = meshes + built->images.count;
    if (index < meshes) {
        hash_mesh(&built->meshes.data[index]);
    } else if (index < first_grid) {
        rs_image *picture = &built->images.data[index - meshes];
        picture->hash = mix_array(MIX(MIX(0, picture->format), picture->channels), picture->rows);
    } else {
        *hash_at(built, index) = hash_grid(&built->grid_views.data[index - first_grid]);
    }
}

static size_t content_count(const compiled_scene *built) {
    return built->meshes.count + built->images.count + built->grid_views.count;
}

bool hash_contents(scene_builder *builder) {
    content_job job = {.built = builder->out};
    bool listed = true;
    for (size_t i = 0; listed && i < content_count(job.built); i++)
        listed = *hash_at(job.built, i) || ARRAY_PUSH(&job.indices, i);
    parallel_for(builder->options.threads, job.indices.count, hash_content, &job);
    ARRAY_FREE(&job.indices);
    return listed || OUT_OF_MEMORY(builder);
}

static void add_contents(fingerprint *print, part_doubt images_doubt) {
    const compiled_scene *built = print->built;
    const part_doubt meshes_doubt = doubt_about_geometry(built);
    for (size_t i = 0; i < built->meshes.count; i++)
        add_hash(print, "the meshes", built->meshes.data[i].hash, meshes_doubt);
    for (size_t i = 0; i < built->images.count; i++)
        add_hash(print, PART_IMAGES, built->images.data[i].hash, images_doubt);
    for (size_t i = 0; i < built->grid_views.count; i++)
        add_hash(print, "the density grids", built->grid_views.data[i].hash, DOUBT_NONE);
}

static uint64_t hash_instances(const compiled_scene *built) {
    uint64_t hash = MIX(0, built->description.origin);
    for (size_t i = 0; i < built->instances.count; i++) {
        const rs_instance *instance = &built->instances.data[i];
        hash = MIX(MIX(MIX(hash, instance->geometry_kind), instance->geometry), instance->object_id);
        hash = mix_node(mix_array(MIX(hash, instance->to_world), instance->materials), instance->object);
        hash = instance->class_id ? MIX(hash, instance->class_id) : hash;
    }
    return hash;
}

bool scene_fingerprint(compiled_scene *built, scene_part **parts, size_t *count, rs_error *error) {
    const rs_scene *description = &built->description;
    fingerprint print = {.built = built};
    const scene *all = built->builder->all;
    const part_doubt images_doubt = doubt_about_images(built), voxels_doubt = doubt_about_geometry(built);
    add_part(&print, node_part("the [render] keys", 0, "integrator", scene_single(all, NODE_RENDER),
                               description->integrator, DOUBT_NONE));
    add_hash(&print, "the pixel filter", mix_node(0, description->filter), DOUBT_NONE);
    add_part(&print, node_part("the camera", 0, "camera", scene_single(all, NODE_CAMERA), description->camera,
                               built->builder->camera_doubt));
    add_hash(&print, "the world", mix_node(0, description->world), doubt_about_world(built));
    add_nodes(&print, "light", "the lights", description->lights, doubt_about_light);
    add_nodes(&print, "material", "the materials", description->materials, doubt_about_material);
    add_nodes(&print, "volume", "the volumes", description->volumes, doubt_about_volume);
    for (size_t i = 0; i < built->textures.count; i++)
        add_hash(&print, PART_TEXTURES, mix_node(i, &built->textures.data[i]), images_doubt);
    add_hash(&print, "the objects", hash_instances(built), built->builder->objects_doubt);
    add_contents(&print, images_doubt);
    for (size_t i = 0; i < built->builder->models.count; i++)
        for (size_t j = 0; j < built->builder->models.data[i]->source->octrees.count; j++)
            add_hash(&print, "the voxels",
                     svo_checksum(built->builder->models.data[i]->source->octrees.data[j]), voxels_doubt);
    if (description->next_frame.count || description->motion.count)
        add_hash(&print, "the motion", hash_tracks(description, true) ^ hash_tracks(description, false),
                 DOUBT_NONE);
    for (size_t i = 0; i < built->splat_views.count; i++)
        add_hash(&print, "the splats", built->splat_views.data[i].hash, DOUBT_NONE);
    if (description->streaming)
        add_hash(&print, "the [octree] keys", mix_node(0, description->streaming), DOUBT_NONE);
    *count = print.parts.count;
    *parts = print.failed ? NULL : arena_copy(&built->frame_memory, print.parts.data, *count, sizeof **parts);
    ARRAY_FREE(&print.parts);
    string_map_free(&print.by_name);
    return *parts || FAIL_MEMORY(error, "the scene's fingerprint");
}

static uint64_t mix_nodes(uint64_t hash, rs_array nodes) {
    for (uint64_t i = 0; i < nodes.count; i++)
        hash = mix_node(hash, &ABI_ELEMENT(rs_node, nodes, i));
    return MIX(hash, nodes.count);
}

/* Of all but the view, the instances, the lights and the octrees. */
static uint64_t hash_shared_content(const compiled_scene *built) {
    const rs_scene *description = &built->description;
    uint64_t hash = mix_node(MIX(hash_tracks(description, false), description->origin), description->world);
    hash = mix_nodes(mix_nodes(mix_nodes(hash, description->materials), description->textures),
                     description->volumes);
    for (size_t i = 0; i < built->splat_views.count; i++)
        hash = MIX(hash, built->splat_views.data[i].hash);
    for (size_t i = 0; i < content_count(built); i++)
        hash = MIX(hash, *hash_at((compiled_scene *)built, i));
    return hash;
}

static uint64_t hash_placed(const compiled_scene *built) {
    uint64_t hash = mix_nodes(hash_instances(built), built->description.lights);
    for (size_t i = 0; i < built->instances.count; i++)
        hash = MIX(MIX(hash, built->instances.data[i].may_move), built->instances.data[i].part_id);
    return hash;
}

static uint64_t hash_octrees(const compiled_scene *built) {
    const rs_parameter *cache =
        built->octrees.count ? find_parameter(built->description.streaming, "cache") : NULL;
    uint64_t hash = mix_node(cache ? (uint64_t)cache->value[0] : 0, built->description.streaming);
    for (size_t i = 0; i < built->octrees.count; i++)
        hash = MIX(hash, built->octrees.data[i].context);
    return hash;
}

uint32_t description_changes(const compiled_scene *before, const compiled_scene *after) {
    if (!before->builder)
        return RS_CHANGED_ALL;
    const bool has_new_content = hash_shared_content(before) != hash_shared_content(after);
    return RS_CHANGED_VIEW | (hash_octrees(before) != hash_octrees(after) ? RS_CHANGED_OCTREES : 0) |
           (has_new_content ? RS_CHANGED_CONTENT : 0) |
           (has_new_content || hash_placed(before) != hash_placed(after) ? RS_CHANGED_INSTANCES : 0);
}
