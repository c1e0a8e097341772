/* Packs what the kernels must know of octrees beside their pages, and a tree over their instances. */
#include "plugins/sdk/scene/motion.h"

#include <assert.h>
#include <stdlib.h>

static_assert(RS_PAGE_BYTES == RS_OCTREE_PAGE_BYTES && RS_MOST_LEVELS == RS_OCTREE_MAX_LEVELS &&
                  sizeof(rs_voxel_node) == sizeof(rs_octree_node) &&
                  sizeof(rs_page_header) == sizeof(rs_octree_page),
              "the kernels read the pages of the ABI");

typedef struct streaming_node {
    double cache_bytes;
    float lod;
    uint32_t preview;
} streaming_node;

#define RS_NODE streaming_node
const rs_node_kind rs_streaming_nodes = {"streaming", RS_WORDS("lru"),
                                         RS_PARAMETERS(RS_STREAMING_PARAMETERS)};

static bool is_sound(const rs_octree *octree) {
    bool sound = octree->levels >= 1 && octree->levels <= RS_MOST_LEVELS && octree->page_count > 0 &&
                 octree->read_pages;
    for (int axis = 0; axis < 3; axis++)
        sound = sound && octree->low[axis] < octree->high[axis] &&
                octree->high[axis] <= 1u << (2 * octree->levels);
    return sound;
}

static bool pack_table(rs_packed_scene *packed, rs_error *error) {
    const rs_array octrees = packed->source.octrees;
    if (!rs_blob_reserve(&packed->tables, octrees.count * sizeof(rs_octree_data),
                         &packed->header.streaming.octrees, error))
        return false;
    rs_octree_data *table = rs_blob_at(&packed->tables, packed->header.streaming.octrees);
    uint64_t pages = 0;
    for (uint64_t i = 0; i < octrees.count; i++) {
        const rs_octree octree = RS_READ_ELEMENT(rs_octree, octrees, i);
        if (!is_sound(&octree))
            return rs_fail(error, RS_ERROR_INPUT,
                           "an octree has no pages, or levels or bounds that are out of range");
        if (octree.page_count >= RS_NONE - pages)
            return rs_fail(error, RS_ERROR_UNSUPPORTED, "the scene's octrees have 2^32 or more pages");
        table[i] =
            (rs_octree_data){.first_page = (uint32_t)pages, .levels = octree.levels, .exact = octree.exact};
        table[i].low = vec3((float)octree.low[0], (float)octree.low[1], (float)octree.low[2]);
        table[i].high = vec3((float)octree.high[0], (float)octree.high[1], (float)octree.high[2]);
        pages += octree.page_count;
    }
    return true;
}

static rs_octree_bound instance_bound(const rs_packed_scene *packed, uint32_t number) {
    const rs_instance_data *instance = &packed->instances[number];
    const rs_octree *octree = RS_ELEMENT(rs_octree, packed->source.octrees, instance->octree);
    const rs_vec3 slack = splat3(4 * instance->transform_error);
    const rs_bounds own = {vec3((float)octree->low[0], (float)octree->low[1], (float)octree->low[2]),
                           vec3((float)octree->high[0], (float)octree->high[1], (float)octree->high[2])};
    const rs_bounds swept = rs_swept_bounds(packed, instance, own);
    return (rs_octree_bound){
        .low = sub3(swept.low, slack), .high = add3(swept.high, slack), .instance = number};
}

/* While leaves are sorted, `after` holds the axis. */
static int compare_centres(const void *left, const void *right) {
    const rs_octree_bound *a = left;
    const rs_octree_bound *b = right;
    const float difference = component3(sub3(add3(a->low, a->high), add3(b->low, b->high)), a->after);
    if (difference != 0)
        return difference < 0 ? -1 : 1;
    return a->instance < b->instance ? -1 : 1;
}

/* Halves the leaves across the longest side of their box. A tree over n leaves has 2 n - 1 nodes. */
static void build_tree(rs_octree_bound *leaves, uint32_t count, rs_octree_bound *nodes, uint32_t index) {
    rs_octree_bound *node = &nodes[index];
    *node = leaves[0];
    node->after = index + 2 * count - 1;
    if (count == 1)
        return;
    node->instance = RS_NONE;
    for (uint32_t i = 1; i < count; i++) {
        node->low = min3(node->low, leaves[i].low);
        node->high = max3(node->high, leaves[i].high);
    }
    const rs_vec3 size = sub3(node->high, node->low);
    for (uint32_t i = 0; i < count; i++)
        leaves[i].after = size.x == largest3(size) ? 0 : size.y == largest3(size) ? 1 : 2;
    qsort(leaves, count, sizeof *leaves, compare_centres);
    build_tree(leaves, count / 2, nodes, index + 1);
    build_tree(leaves + count / 2, count - count / 2, nodes, index + count / 2 * 2);
}

static bool pack_tree(rs_packed_scene *packed, rs_error *error) {
    rs_streaming_data *streaming = &packed->header.streaming;
    rs_octree_bound *leaves = rs_allocate(packed->source.instances.count, sizeof *leaves, "instances", error);
    if (!leaves)
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < packed->source.instances.count; i++)
        if (packed->instances[i].octree != RS_NONE)
            leaves[count++] = instance_bound(packed, i);
    streaming->bound_count = count > 0 ? 2 * count - 1 : 0;
    const bool ok =
        rs_blob_reserve(&packed->tables, streaming->bound_count * sizeof *leaves, &streaming->bounds, error);
    if (ok && count > 0) {
        build_tree(leaves, count, rs_blob_at(&packed->tables, streaming->bounds), 0);
        packed->uses |= RS_USES_OCTREES;
    }
    free(leaves);
    return ok;
}

bool rs_pack_octrees(rs_packed_scene *packed, rs_error *error) {
    if (packed->source.octrees.count == 0)
        return true;
    streaming_node node = {.lod = 1};
    if (packed->source.streaming &&
        !rs_node_read(&rs_streaming_nodes, packed->source.streaming, 0, &node, NULL, error))
        return false;
    packed->cache_bytes = (uint64_t)node.cache_bytes;
    packed->header.streaming.lod = node.lod;
    packed->header.streaming.preview = node.preview;
    return pack_table(packed, error) && pack_tree(packed, error);
}
