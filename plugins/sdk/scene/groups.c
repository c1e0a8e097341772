/* Sorts the placements in world space into groups, each of which has a tree. At first all are in group 0,
 * since one tree is quickest to search. What then moves, deforms or arrives joins the group of its object,
 * and never returns, so that the large tree stays as it is. Groups decide the time that a load and a search
 * take, and never a hit. */
#include "plugins/sdk/scene/pack.h"

static const rs_triangle_mesh *baked_mesh(const rs_packed_scene *packed, uint64_t instance) {
    const rs_placement *placement = &packed->placements[instance];
    return placement->in_world && placement->mesh != RS_NONE ? &packed->meshes[placement->mesh] : NULL;
}

static bool is_new(const rs_packed_scene *packed, const rs_triangle_mesh *mesh) {
    return rs_key_map_get(&packed->history.topologies, mesh->topology_key) == RS_NONE;
}

/* Then building one tree over the new and the still costs at most twice as much as one over the new. */
static bool is_mostly_new(const rs_packed_scene *packed) {
    int64_t balance = 0;
    for (uint64_t i = 0; i < packed->source.instances.count; i++) {
        const rs_triangle_mesh *mesh = baked_mesh(packed, i);
        balance += !mesh ? 0 : is_new(packed, mesh) ? mesh->triangle_count : -(int64_t)mesh->triangle_count;
    }
    return balance > 0;
}

bool rs_group_placements(rs_packed_scene *packed, rs_error *error) {
    const bool starts_afresh = is_mostly_new(packed);
    rs_key_map still = {0}, topologies = {0};
    bool ok = true;
    for (uint64_t i = 0; ok && i < packed->source.instances.count; i++) {
        const rs_triangle_mesh *mesh = baked_mesh(packed, i);
        if (!mesh)
            continue;
        const bool is_still = rs_key_map_get(&packed->history.still, mesh->content_key) != RS_NONE ||
                              (starts_afresh && is_new(packed, mesh));
        packed->placements[i].group = is_still ? 0 : max_u(packed->instances[i].object_id, 1);
        ok = rs_key_map_put(&topologies, mesh->topology_key, 0, error) &&
             (!is_still || rs_key_map_put(&still, mesh->content_key, 0, error));
    }
    rs_key_map_free(&packed->history.still);
    rs_key_map_free(&packed->history.topologies);
    packed->history.still = still;
    packed->history.topologies = topologies;
    return ok;
}
