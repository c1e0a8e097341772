/* The scene on the device. */
#ifndef SDK_SCENE_SCENE_H
#define SDK_SCENE_SCENE_H

#include "plugins/sdk/bvh/bvh.h"
#include "plugins/sdk/device/launch.h"
#include "plugins/sdk/scene/boundaries.h"
#include "plugins/sdk/scene/pack.h"

typedef struct rs_loaded_scene {
    uint32_t uses; /* RS_USES_... */
    uint32_t material_count;
    rs_memory tables, geometry, texels;
    uint64_t bvh_bytes, bvh_part_bytes; /* In all, and as rs_trace_values has it. */
    rs_memory bvh[RS_BVH_BUFFERS];      /* The portable one, unless there is... */
    rs_accelerator *accelerator;        /* ...the back end's own. */
    struct rs_page_cache *cache;        /* NULL without octrees. */
    bool preview;
    bool world_shines;
    uint32_t learn; /* RS_LEARN_... */
    rs_boundaries boundaries;
    float scale;        /* Of its lengths, over the host's. */
    uint32_t view_uses; /* What rs_view_uses() gave: a view with others needs the scene packed anew. */
    double pack_seconds, build_seconds;
    /* What makes the next load cheap. */
    rs_packed_scene packed;
    rs_bvh_trees *trees;
    uint64_t geometry_key; /* Of what the accelerator was made for. */
} rs_loaded_scene;

bool rs_scene_load(rs_device *device, const rs_scene *scene, uint32_t changed, rs_error *error);
void rs_scene_release(rs_device *device);

/* Copies a blob of rs_range from the host to the same places in a buffer, and waits for that. */
bool rs_scene_upload(rs_device *device, rs_memory *memory, const void *from, const rs_blob *ranges,
                     rs_error *error);

#endif
