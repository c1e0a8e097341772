#include "plugins/sdk/bvh/plan.h"

#include "plugins/sdk/base/blob.h"
#include "plugins/sdk/base/keys.h"

#include <stdlib.h>

typedef enum tree_kind {
    TREE_STILL,
    TREE_SHARED,
    TREE_MOVED,
    TREE_KIND_COUNT
} tree_kind;

static const rs_placement *placement_at(const rs_geometry *geometry, uint64_t index) {
    return RS_ELEMENT(rs_placement, geometry->placements, index);
}

/* NULL if the placement has no triangles. */
static const rs_triangle_mesh *mesh_of(const rs_geometry *geometry, const rs_placement *placement) {
    const rs_triangle_mesh *mesh =
        placement->mesh == RS_NONE ? NULL : RS_ELEMENT(rs_triangle_mesh, geometry->meshes, placement->mesh);
    return mesh && mesh->triangle_count > 0 ? mesh : NULL;
}

/* Gives the placements of one kind their trees, of which it only counts those that it makes. */
static bool number_trees(const rs_geometry *geometry, tree_kind kind, bvh_plan *plan, rs_error *error) {
    rs_key_map trees = {0};
    bool ok = true;
    for (uint64_t i = 0; ok && i < geometry->placements.count; i++) {
        const rs_placement *placement = placement_at(geometry, i);
        if (kind != (!placement->in_world ? TREE_SHARED : placement->group == 0 ? TREE_STILL : TREE_MOVED))
            continue;
        const uint32_t name = kind == TREE_SHARED ? placement->mesh : placement->group;
        const bool has_tree = mesh_of(geometry, placement) != NULL;
        if (has_tree && rs_key_map_get(&trees, name) == RS_NONE)
            ok = rs_key_map_put(&trees, name, plan->tree_count++, error);
        plan->tree_of_placement[i] = has_tree ? rs_key_map_get(&trees, name) : RS_NONE;
    }
    rs_key_map_free(&trees);
    return ok;
}

static void list_members(const rs_geometry *geometry, bvh_plan *plan) {
    for (uint64_t i = 0; i < geometry->placements.count; i++)
        if (plan->tree_of_placement[i] != RS_NONE)
            plan->trees[plan->tree_of_placement[i]].member_count++;
    for (uint32_t i = 0, first = 0; i < plan->tree_count; i++) {
        const uint32_t room = plan->trees[i].member_count;
        plan->trees[i] = (bvh_planned_tree){.first_member = first, .former = RS_NONE};
        first += room;
    }
    for (uint32_t i = 0; i < geometry->placements.count; i++) {
        const rs_placement *placement = placement_at(geometry, i);
        const rs_triangle_mesh *mesh = mesh_of(geometry, placement);
        bvh_planned_tree *tree = mesh ? &plan->trees[plan->tree_of_placement[i]] : NULL;
        if (!tree || tree->is_shared)
            continue;
        tree->is_shared = !placement->in_world;
        tree->group = placement->group;
        plan->members[tree->first_member + tree->member_count++] = i;
        tree->triangle_count += mesh->triangle_count;
        tree->content_key = RS_MIX(tree->content_key + tree->is_shared, mesh->content_key);
        tree->topology_key = RS_MIX(tree->topology_key + tree->is_shared, mesh->topology_key);
    }
}

static uint64_t key_of(const bvh_planned_tree *tree, bool exactly) {
    return exactly ? tree->content_key : tree->topology_key;
}

/* Pairs trees that have the same key, in order. `next` has room for a link from each former tree to the next
 * with its key. */
static bool pair_trees(const bvh_plan *before, bvh_plan *plan, bool exactly, bool *is_taken, uint32_t *next,
                       rs_error *error) {
    rs_key_map first = {0};
    bool ok = true;
    for (uint32_t i = before->tree_count; ok && i-- > 0;) {
        next[i] = rs_key_map_get(&first, key_of(&before->trees[i], exactly));
        ok = is_taken[i] || rs_key_map_put(&first, key_of(&before->trees[i], exactly), i, error);
    }
    for (bvh_planned_tree *tree = plan->trees; ok && tree < plan->trees + plan->tree_count; tree++) {
        const uint32_t former = rs_key_map_get(&first, key_of(tree, exactly));
        if (tree->former != RS_NONE || former == RS_NONE)
            continue;
        tree->former = former;
        tree->is_unchanged = exactly;
        is_taken[former] = true;
        ok = rs_key_map_put(&first, key_of(tree, exactly), next[former], error);
    }
    rs_key_map_free(&first);
    return ok;
}

bool bvh_plan_make(const rs_geometry *geometry, const bvh_plan *before, bvh_plan *plan, rs_error *error) {
    const uint64_t count = geometry->placements.count;
    *plan = (bvh_plan){.members = rs_allocate(count, sizeof *plan->members, "instances", error),
                       .tree_of_placement =
                           rs_allocate(count, sizeof *plan->tree_of_placement, "instances", error)};
    bool ok = plan->members && plan->tree_of_placement;
    for (tree_kind kind = 0; ok && kind < TREE_KIND_COUNT; kind++)
        ok = number_trees(geometry, kind, plan, error);
    if (!ok || !(plan->trees = rs_allocate(plan->tree_count, sizeof *plan->trees, "meshes", error)))
        return false;
    list_members(geometry, plan);
    bool *is_taken = rs_allocate(before->tree_count, sizeof *is_taken, "meshes", error);
    uint32_t *next = rs_allocate(before->tree_count, sizeof *next, "meshes", error);
    ok = is_taken && next && pair_trees(before, plan, true, is_taken, next, error) &&
         pair_trees(before, plan, false, is_taken, next, error);
    free(is_taken);
    free(next);
    return ok;
}

void bvh_plan_free(bvh_plan *plan) {
    free(plan->trees);
    free(plan->members);
    free(plan->tree_of_placement);
    *plan = (bvh_plan){0};
}
