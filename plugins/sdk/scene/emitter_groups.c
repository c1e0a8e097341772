/* Gives the instances of a shared mesh one set of emitters between them: see kernel_src/light/groups.h.
 * Instances may differ in their materials, as long as the same slots glow, and evenly or not alike. */
#include "plugins/sdk/scene/emitters.h"

#include <stdlib.h>

struct rs_shared_set {
    struct rs_shared_set *next; /* Of the same mesh. */
    rs_array materials;         /* Of the instance that it was made from. */
    uint32_t offset, map; /* In the tables: its rs_emitter_set, and its map from triangles to emitters. */
    /* The rest is in the set's space, which is the mesh's times `scale`. */
    float scale;
    rs_bounds bounds;
    rs_vec3 centre;
    float radius;
    double outlines[]; /* For each slot, the area that its triangles show on average from all sides. */
};

static const rs_material_data *slot_material(const rs_packed_scene *packed, rs_array materials,
                                             uint64_t slot) {
    const uint32_t index = *RS_ELEMENT(uint32_t, materials, slot);
    return index < packed->source.materials.count ? &packed->materials[index] : NULL;
}

static int glow_class(const rs_material_data *material) {
    return material && material->flags & RS_MATERIAL_EMITS ? 1 + rs_emission_varies(material) : 0;
}

static bool glow_alike(const rs_packed_scene *packed, rs_array a, rs_array b) {
    bool alike = a.count == b.count;
    for (uint64_t slot = 0; alike && slot < a.count; slot++)
        alike = glow_class(slot_material(packed, a, slot)) == glow_class(slot_material(packed, b, slot));
    return alike;
}

/* No direction is stretched more than this, and without shear one is (Gershgorin's bound). */
static double greatest_stretch(rs_affine map) {
    const rs_vec3 columns[3] = {map.x, map.y, map.z};
    double greatest = 0;
    for (int i = 0; i < 3; i++) {
        double sum = 0;
        for (int j = 0; j < 3; j++)
            sum += fabs((double)columns[i].x * columns[j].x + (double)columns[i].y * columns[j].y +
                        (double)columns[i].z * columns[j].z);
        greatest = fmax(greatest, sum);
    }
    return sqrt(greatest);
}

static void measure_set(const rs_placed_mesh *mesh, const rs_emitter_list *members, rs_shared_set *set) {
    const rs_listed_emitter *listed = rs_blob_at(&members->blob, 0);
    rs_vec3 low = splat3(RS_FAR), high = splat3(-RS_FAR), points[4];
    for (uint32_t i = 0; i < members->count; i++) {
        const rs_emitter *member = &listed[i].emitter;
        set->outlines[rs_triangle_slot(mesh, member->primitive)] +=
            member->size * (1 + listed[i].back_share) / 4;
        rs_emitter_hull(member, points);
        for (int corner = 0; corner < 4; corner++) {
            low = min3(low, points[corner]);
            high = max3(high, points[corner]);
        }
    }
    set->bounds = (rs_bounds){low, high};
    set->centre = mix3(low, high, 0.5f);
    for (uint32_t i = 0; i < members->count; i++) {
        rs_emitter_hull(&listed[i].emitter, points);
        for (int corner = 0; corner < 4; corner++)
            set->radius = max_f(set->radius, length3(sub3(points[corner], set->centre)));
    }
}

/* The set's space has about the units of the world, in which floats can hold its areas. */
static bool fill_set(rs_packed_scene *packed, uint64_t instance, rs_shared_set *set, rs_error *error) {
    rs_instance_data local = packed->instances[instance];
    const float scale = set->scale = ldexpf(1, ilogb(greatest_stretch(local.to_world)));
    local.to_world = (rs_affine){{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}, {0, 0, 0}};
    rs_placed_mesh mesh = rs_placed_mesh_of(packed, instance);
    mesh.instance = &local;
    rs_emitter_list members = {0};
    rs_emitter_set stored = {.scale = scale};
    bool ok = rs_emitters_add_mesh(packed, &mesh, (uint32_t)instance, &members, &set->map, error);
    if (ok && members.count > 0) {
        measure_set(&mesh, &members, set);
        ok = rs_pack_emitters(packed, &members, &stored.emitters, &stored.light_nodes, error) &&
             rs_blob_append(&packed->tables, &stored, sizeof stored, &set->offset, error);
    }
    rs_blob_free(&members.blob);
    return ok;
}

/* To the scene's tree the instance is a ball that shines evenly all around. */
static rs_listed_emitter group_emitter(const rs_packed_scene *packed, uint64_t instance, rs_array materials,
                                       const rs_shared_set *set) {
    const rs_instance_data *data = &packed->instances[instance];
    const rs_vec3 x = scale3(data->to_world.x, 1 / set->scale), y = scale3(data->to_world.y, 1 / set->scale),
                  z = scale3(data->to_world.z, 1 / set->scale);
    const float area_ratio = (length3(cross3(x, y)) + length3(cross3(y, z)) + length3(cross3(z, x))) / 3;
    double intensity = 0;
    for (uint64_t slot = 0; slot < materials.count; slot++)
        if (set->outlines[slot] > 0)
            intensity +=
                set->outlines[slot] * rs_mean_emission(packed, slot_material(packed, materials, slot));
    const float radius = set->radius * (float)greatest_stretch(data->to_world) / set->scale;
    return (rs_listed_emitter){
        .emitter = {.kind = RS_EMITTER_ROUND | RS_EMITTER_GROUP,
                    .corner = affine_point(data->to_world, scale3(set->centre, 1 / set->scale)),
                    .size = radius + data->transform_error,
                    .instance = (uint32_t)instance,
                    .primitive = set->offset},
        .power = (float)intensity * area_ratio};
}

bool rs_emitters_add_group(rs_packed_scene *packed, uint64_t instance, rs_shared_set **sets,
                           rs_emitter_list *list, rs_error *error) {
    const rs_array materials = RS_ELEMENT(rs_instance, packed->source.instances, instance)->materials;
    rs_shared_set *set = *sets;
    while (set && !glow_alike(packed, set->materials, materials))
        set = set->next;
    if (!set) {
        set = rs_allocate(1, sizeof *set + materials.count * sizeof(double), "emitters", error);
        if (!set)
            return false;
        set->next = *sets;
        set->materials = materials;
        *sets = set;
        if (!fill_set(packed, instance, set, error))
            return false;
    }
    rs_listed_emitter group = group_emitter(packed, instance, materials, set);
    if (!(group.power > 0))
        return true;
    if (packed->instances[instance].flags & RS_INSTANCE_MOVES) {
        const rs_bounds own = {scale3(set->bounds.low, 1 / set->scale),
                               scale3(set->bounds.high, 1 / set->scale)};
        rs_emitter_sweep(&group.emitter, RS_EMITTER_GROUP,
                         rs_swept_bounds(packed, &packed->instances[instance], own));
    }
    packed->instances[instance].emitter_map = set->map;
    packed->instances[instance].emitter_group = list->count;
    packed->uses |= RS_USES_LIGHT_GROUPS | RS_USES_LIGHT_TREE;
    return rs_emitters_add(list, &group, error);
}

void rs_shared_sets_free(rs_shared_set *sets) {
    for (rs_shared_set *next; sets; sets = next) {
        next = sets->next;
        free(sets);
    }
}
