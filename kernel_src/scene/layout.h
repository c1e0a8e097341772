/* The scene as the kernels see it. The SDK packs it; nothing outside a plugin depends on it. */
#ifndef KERNEL_SCENE_LAYOUT_H
#define KERNEL_SCENE_LAYOUT_H

#include "kernel_src/camera/layout.h"
#include "kernel_src/light/layout.h"
#include "kernel_src/octree/layout.h"
#include "kernel_src/scene/instance.h"
#include "kernel_src/scene/material.h"
#include "kernel_src/scene/uses.h"
#include "kernel_src/splat/layout.h"
#include "kernel_src/volume/layout.h"

/* What camera rays start in. */
typedef struct rs_camera_place {
    rs_surroundings around;
    /* If not 0, that differs from ray to ray. Each then comes from this much less depth, where `around`
     * holds, and notes the boundaries on the way to its start. */
    float approach;
} rs_camera_place;

/* The start of RS_BUFFER_SCENE. The tables are at these offsets in it. */
typedef struct rs_scene_data {
    rs_view_data view;
    rs_camera_place camera_place;
    rs_world_data world;
    rs_media_tables media;
    rs_streaming_data streaming;
    rs_splat_tables splats;
    uint32_t instances, materials, textures;
    uint32_t emitters, light_nodes;
    uint32_t suns, sun_count;
    uint32_t sun_keys; /* For each sun, the rs_keys of its `toward`. */
    rs_caustic_targets caustic_targets;
    uint32_t albedos;
    float srgb_to_linear[256];
} rs_scene_data;

#endif
