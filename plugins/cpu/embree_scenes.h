/* Embree's scenes over the objects that the list of large triangles leaves: one for each tree of the plan,
 * and the world. Where surfaces coincide, Embree's hit depends on the shape of its tree. So a tree is kept or
 * built anew, and never refitted. */
#ifndef CPU_EMBREE_SCENES_H
#define CPU_EMBREE_SCENES_H

#include "plugins/cpu/large_triangles/list.h"
#include "plugins/sdk/bvh/plan.h"

#if RAYSPLIT_EMBREE == 3
#include <embree3/rtcore.h>
#define SCENE_FLAG_FILTERED RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION
typedef struct RTCIntersectContext embree_context;
#else
#include <embree4/rtcore.h>
#define SCENE_FLAG_FILTERED RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS
typedef struct RTCRayQueryContext embree_context;
#endif

struct rs_accelerator {
    rs_large_triangles large;
    RTCDevice device;
    /* A placement has its own number there. The trees of groups follow, as instances that move nothing. */
    RTCScene world;
    uint32_t placement_count;
    bvh_plan plan;
    RTCScene *trees; /* NULL for one whose members lie in the world itself. In others they count from 0. */
};

/* The placement of a hit, from Embree's numbers of its instance and its geometry. */
static inline uint32_t rs_embree_instance(const rs_accelerator *accelerator, uint32_t instance,
                                          uint32_t geometry) {
    if (instance == RS_NONE)
        return geometry;
    if (instance < accelerator->placement_count)
        return instance;
    const bvh_plan *plan = &accelerator->plan;
    return plan->members[plan->trees[instance - accelerator->placement_count].first_member + geometry];
}

/* As in rs_intersector. */
bool rs_embree_build(rs_context *context, const rs_geometry *geometry, rs_accelerator **accelerator,
                     rs_error *error);
bool rs_embree_update(rs_context *context, const rs_geometry *geometry, rs_accelerator *accelerator,
                      rs_error *error);
void rs_embree_destroy(rs_accelerator *accelerator);

#endif
