/* Makes emitters of emissive triangles. Two that form a parallelogram become one. */
#include "plugins/sdk/scene/emitters.h"

#include "kernel_src/base/sampler.h"

#include <assert.h>
#include <stdlib.h>

/* The inside of a closed mesh is seldom seen, so it is sampled this much less. Any share is free of bias. */
#define INSIDE_SHARE 0.02f

/* Beyond this many copies of its triangles, the instances of a mesh share their emitters. */
#define COPIED_EMITTERS 8192u

static_assert(sizeof(rs_listed_emitter) % RS_OFFSET_UNIT == 0, "a blob of them is an array");

bool rs_emitters_add(rs_emitter_list *list, const rs_listed_emitter *emitter, rs_error *error) {
    uint32_t offset;
    list->count++;
    return rs_blob_append(&list->blob, emitter, sizeof *emitter, &offset, error);
}

void rs_emitter_measure(rs_listed_emitter *listed) {
    listed->emitter = emitter_measured(listed->emitter);
    listed->power = listed->emitter.size * mean3(listed->emitter.radiance);
}

void rs_emitter_sweep(rs_emitter *emitter, uint32_t kind, rs_bounds way) {
    emitter->kind = RS_EMITTER_ROUND | kind;
    emitter->corner = mix3(way.low, way.high, 0.5f);
    emitter->size = 0.5f * length3(sub3(way.high, way.low));
}

bool rs_emission_varies(const rs_material_data *material) {
    return material->flags & RS_MATERIAL_ALPHA || material->emission_texture != RS_NONE ||
           material->clearcoat > 0;
}

float rs_mean_emission(const rs_packed_scene *packed, const rs_material_data *material) {
    const uint32_t texture = material->emission_texture;
    return mean3(material->emission) * (texture == RS_NONE ? 1 : packed->texture_means[texture]);
}

static uint32_t hash_position(rs_vec3 p) {
    /* Adding zero makes -0 equal to 0. */
    return hash_u32(float_to_bits(p.x + 0.0f) +
                    hash_u32(float_to_bits(p.y + 0.0f) + hash_u32(float_to_bits(p.z + 0.0f))));
}

/* 1 or -1 if the mesh is closed and wound outward or inward, else 0. In a closed mesh every edge is walked as
 * often in one direction as in the other, so their hashes cancel. */
static int closed_winding(const rs_placed_mesh *mesh) {
    uint32_t open_edges = 0;
    double volume = 0;
    rs_vec3 first[3];
    rs_triangle_corners(mesh, 0, first);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        rs_vec3 p[3];
        rs_triangle_corners(mesh, triangle, p);
        for (int i = 0; i < 3; i++) {
            const uint32_t from = hash_position(p[i]);
            const uint32_t to = hash_position(p[(i + 1) % 3]);
            open_edges += hash_u32(from + hash_u32(to)) - hash_u32(to + hash_u32(from));
        }
        volume += dot3(sub3(p[0], first[0]), cross3(sub3(p[1], p[0]), sub3(p[2], p[0])));
    }
    return open_edges != 0 ? 0 : (volume > 0) - (volume < 0);
}

static bool same_position(rs_vec3 a, rs_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* The corner of `own` that faces the edge along which `other` completes it to a parallelogram, or -1. */
static int parallelogram_corner(const rs_vec3 *own, const rs_vec3 *other) {
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            const rs_vec3 b = own[(i + 1) % 3];
            const rs_vec3 c = own[(i + 2) % 3];
            if (!same_position(b, other[(j + 2) % 3]) || !same_position(c, other[(j + 1) % 3]))
                continue;
            const rs_vec3 gap = sub3(sub3(other[j], b), sub3(c, own[i]));
            const float rounding = RS_POSITION_ERROR * largest3(add3(abs3(b), add3(abs3(c), abs3(own[i]))));
            if (length3(gap) <= min_f(rounding, 1e-3f * length3(sub3(b, c))))
                return i;
        }
    return -1;
}

static rs_bounds triangle_way(const rs_placed_mesh *mesh, uint32_t triangle) {
    rs_bounds own = RS_EMPTY_BOUNDS;
    for (uint64_t i = 0; i < 3; i++)
        own =
            rs_add_vertex_path(mesh->packed, mesh->instance, mesh->indices[3 * (uint64_t)triangle + i], own);
    return rs_swept_bounds(mesh->packed, mesh->instance, own);
}

/* The emitter that starts at a triangle; it has no power if that is dark or has no area. */
static rs_listed_emitter polygon_emitter(const rs_placed_mesh *mesh, uint32_t triangle, int winding) {
    const rs_material_data *material = rs_triangle_material(mesh, triangle);
    if (!(material->flags & RS_MATERIAL_EMITS))
        return (rs_listed_emitter){0};
    rs_listed_emitter listed = {.emitter = {.kind = rs_emission_varies(material) ? RS_EMITTER_VARIED : 0,
                                            .radiance = material->emission,
                                            .primitive = triangle},
                                .back_share =
                                    winding == 0 || material->flags & RS_MATERIAL_ALPHA ? 1 : INSIDE_SHARE};
    rs_emitter *emitter = &listed.emitter;
    rs_vec3 own[3];
    rs_vec3 next[3];
    rs_triangle_corners(mesh, triangle, own);
    int corner = -1;
    const bool deforms = mesh->instance->flags & RS_INSTANCE_DEFORMS;
    if (emitter->kind == 0 && !deforms && triangle + 1 < mesh->triangle_count &&
        rs_triangle_slot(mesh, triangle + 1) == rs_triangle_slot(mesh, triangle)) {
        rs_triangle_corners(mesh, triangle + 1, next);
        corner = parallelogram_corner(own, next);
    }
    emitter->kind |= corner < 0 ? 0 : RS_EMITTER_FOUR_SIDED;
    corner = corner < 0 ? 0 : corner;
    emitter->corner = own[corner];
    emitter->edge_u = sub3(own[(corner + 1) % 3], own[corner]);
    emitter->edge_v = sub3(own[(corner + 2) % 3], own[corner]);
    rs_emitter_measure(&listed);
    emitter->normal = scale3(emitter->normal, winding < 0 ? -1.0f : 1.0f);
    emitter->error += 2 * mesh->instance->transform_error;
    listed.power = emitter->size * rs_mean_emission(mesh->packed, material);
    if (deforms)
        rs_emitter_sweep(emitter, RS_EMITTER_MOVING_FACE | emitter->kind, triangle_way(mesh, triangle));
    return listed;
}

static bool emits(const rs_material_data *material) {
    return material->flags & RS_MATERIAL_EMITS;
}

bool rs_emitters_add_mesh(rs_packed_scene *packed, const rs_placed_mesh *mesh, uint32_t instance,
                          rs_emitter_list *list, uint32_t *map_offset, rs_error *error) {
    if (!rs_blob_reserve(&packed->tables, (uint64_t)mesh->triangle_count * sizeof(uint32_t), map_offset,
                         error))
        return false;
    uint32_t *map = rs_blob_at(&packed->tables, *map_offset);
    const int winding = closed_winding(mesh);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        rs_listed_emitter listed = polygon_emitter(mesh, triangle, winding);
        listed.emitter.instance = instance;
        map[triangle] = listed.power > 0 ? list->count : RS_NONE;
        if (!(listed.power > 0))
            continue;
        if (listed.emitter.kind & RS_EMITTER_FOUR_SIDED)
            map[++triangle] = list->count;
        if (!rs_emitters_add(list, &listed, error))
            return false;
    }
    return true;
}

static bool is_sampled(const rs_packed_scene *packed, uint64_t instance) {
    return rs_mesh_instance_has(packed, instance, emits) &&
           !(packed->instances[instance].flags & RS_INSTANCE_NO_BOUNCES);
}

typedef struct mesh_glow {
    uint64_t instances;
    rs_shared_set *sets;
} mesh_glow;

/* Emitters in the world are picked a little better and sooner, so a mesh has them while that takes little
 * room. A group moves with its instance, but cannot deform. */
static bool add_instance(rs_packed_scene *packed, uint64_t index, mesh_glow *glow, rs_emitter_list *list,
                         rs_error *error) {
    const rs_placed_mesh mesh = rs_placed_mesh_of(packed, index);
    const uint32_t flags = mesh.instance->flags;
    if (!(flags & RS_INSTANCE_DEFORMS) &&
        (flags & RS_INSTANCE_MOVES || (glow->instances - 1) * mesh.triangle_count > COPIED_EMITTERS))
        return rs_emitters_add_group(packed, index, &glow->sets, list, error);
    return rs_emitters_add_mesh(packed, &mesh, (uint32_t)index, list, &packed->instances[index].emitter_map,
                                error);
}

bool rs_emitters_add_surfaces(rs_packed_scene *packed, rs_emitter_list *list, rs_error *error) {
    mesh_glow *glows = rs_allocate(packed->mesh_count, sizeof *glows, "meshes", error);
    bool ok = glows != NULL;
    for (uint64_t i = 0; ok && i < packed->source.instances.count; i++)
        if (is_sampled(packed, i))
            glows[packed->placements[i].mesh].instances++;
    for (uint64_t i = 0; ok && i < packed->source.instances.count; i++)
        ok = !is_sampled(packed, i) ||
             add_instance(packed, i, &glows[packed->placements[i].mesh], list, error);
    for (uint32_t i = 0; glows && i < packed->mesh_count; i++)
        rs_shared_sets_free(glows[i].sets);
    free(glows);
    return ok;
}
