/* Packs the sets of Gaussian splats that instances place, and a tree over those instances. */
#include "plugins/sdk/bvh/instance.h"
#include "plugins/sdk/scene/motion.h"
#include "plugins/sdk/scene/splat_set.h"

#include <stdlib.h>

static bool is_splats(const rs_packed_scene *packed, uint32_t instance) {
    return (packed->instances[instance].flags & RS_INSTANCE_SPLATS) != 0;
}

static bool pack_sets(rs_packed_scene *packed, rs_packed_splats *sets, rs_error *error) {
    const uint32_t count = (uint32_t)packed->source.splats.count;
    uint32_t *table = &packed->header.splats.sets;
    if (!rs_blob_reserve(&packed->tables, count * sizeof(rs_splat_set), table, error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!rs_pack_splat_set(packed, i, &sets[i], error))
            return false;
        ((rs_splat_set *)rs_blob_at(&packed->tables, *table))[i] = sets[i].set;
    }
    return true;
}

static bool pack_tree(rs_packed_scene *packed, const rs_packed_splats *sets, bvh_box *boxes,
                      rs_error *error) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < packed->source.instances.count; i++) {
        const bvh_box own = is_splats(packed, i) ? sets[packed->instances[i].splat_set].bounds : box_empty();
        rs_placement placement = packed->placements[i];
        placement.keys = rs_instance_maps(packed, &packed->instances[i]);
        if (own.low[0] <= own.high[0])
            boxes[count++] = box_numbered(bvh_place_box(&placement, own), i);
    }
    if (count == 0)
        return true;
    packed->uses |= RS_USES_SPLATS;
    rs_splat_tables *tables = &packed->header.splats;
    bvh_tree tree;
    const bool ok =
        (bvh_tree_build(boxes, count, false, packed->threads, &tree) ||
         rs_fail(error, RS_ERROR_MEMORY, "out of memory for the tree over %u instances of splats", count)) &&
        rs_blob_append(&packed->tables, tree.records, tree.record_count * sizeof *tree.records,
                       &tables->nodes, error) &&
        rs_blob_append(&packed->tables, tree.order, count * sizeof *tree.order, &tables->instances, error);
    bvh_tree_free(&tree);
    return ok;
}

bool rs_pack_splats(rs_packed_scene *packed, rs_error *error) {
    if (packed->source.splats.count == 0)
        return true;
    rs_packed_splats *sets = rs_allocate(packed->source.splats.count, sizeof *sets, "splats", error);
    bvh_box *boxes = rs_allocate(packed->source.instances.count, sizeof *boxes, "instances", error);
    const bool ok = sets && boxes && pack_sets(packed, sets, error) && pack_tree(packed, sets, boxes, error);
    free(sets);
    free(boxes);
    return ok;
}
