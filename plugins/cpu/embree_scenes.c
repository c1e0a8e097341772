#include "plugins/cpu/embree_scenes.h"

#include "plugins/cpu/handles.h"
#include "plugins/cpu/instructions.h"
#include "plugins/sdk/base/blob.h"
#include "plugins/sdk/base/keys.h"

#include <stdio.h>
#include <stdlib.h>

/* From here on a tree would near a gigabyte, and its leaves name their vertices in place of holding copies.
 */
#define COMPACT_TRIANGLES 8000000u

static bool check(RTCDevice device, rs_error *error) {
    const enum RTCError code = rtcGetDeviceError(device);
    if (code == RTC_ERROR_OUT_OF_MEMORY)
        return rs_fail(error, RS_ERROR_MEMORY, "out of memory while Embree built its BVH");
    return code == RTC_ERROR_NONE ||
           rs_fail(error, RS_ERROR_RUNTIME, "Embree failed with error %d", (int)code);
}

static RTCScene new_scene(RTCDevice device, uint64_t triangles) {
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST | SCENE_FLAG_FILTERED |
                                (triangles >= COMPACT_TRIANGLES ? RTC_SCENE_FLAG_COMPACT : 0));
    return scene;
}

static void attach(RTCScene scene, RTCGeometry part, uint32_t number) {
    rtcCommitGeometry(part);
    rtcAttachGeometryByID(scene, part, number);
    rtcReleaseGeometry(part);
}

static RTCGeometry new_triangles(RTCDevice device, const rs_geometry *geometry, uint32_t placement) {
    const rs_triangle_mesh *mesh = RS_ELEMENT(
        rs_triangle_mesh, geometry->meshes, RS_ELEMENT(rs_placement, geometry->placements, placement)->mesh);
    RTCGeometry part = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    const unsigned char *bytes = geometry->buffer->bytes;
    const uint32_t keys = mesh->key_count > 0 ? mesh->key_count : 1;
    const unsigned char *first = bytes + (mesh->key_count > 0 ? mesh->keys_offset : mesh->positions_offset);
    rtcSetGeometryTimeStepCount(part, keys);
    for (uint32_t key = 0; key < keys; key++)
        rtcSetSharedGeometryBuffer(part, RTC_BUFFER_TYPE_VERTEX, key, RTC_FORMAT_FLOAT3,
                                   first + sizeof(float[3]) * key * mesh->vertex_count, 0, sizeof(float[3]),
                                   mesh->vertex_count);
    rtcSetSharedGeometryBuffer(part, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, bytes + mesh->indices_offset,
                               0, 3 * sizeof(uint32_t), mesh->triangle_count);
    return part;
}

static void build_tree(rs_accelerator *made, const rs_geometry *geometry, uint32_t index) {
    const bvh_planned_tree *planned = &made->plan.trees[index];
    RTCScene scene = made->trees[index] = new_scene(made->device, planned->triangle_count);
    for (uint32_t i = 0; i < planned->member_count; i++)
        attach(scene, new_triangles(made->device, geometry, made->plan.members[planned->first_member + i]),
               i);
    rtcCommitScene(scene);
}

/* `maps` are one for each key, or a single one. */
static void attach_instance(rs_accelerator *made, uint32_t tree, rs_array maps, uint32_t number) {
    RTCGeometry instance = rtcNewGeometry(made->device, RTC_GEOMETRY_TYPE_INSTANCE);
    rtcSetGeometryInstancedScene(instance, made->trees[tree]);
    rtcSetGeometryTimeStepCount(instance, (unsigned)maps.count);
    for (uint32_t key = 0; key < maps.count; key++)
        rtcSetGeometryTransform(instance, key, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR,
                                RS_ELEMENT(float, maps, key));
    attach(made->world, instance, number);
}

/* If nothing may move, what is in world space lies in the world itself, which is quicker to search. */
static void build_world(rs_accelerator *made, const rs_geometry *geometry) {
    static const float identity[4][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const bvh_plan *plan = &made->plan;
    bool may_move = false;
    for (uint32_t i = 0; i < made->placement_count; i++)
        may_move |= RS_ELEMENT(rs_placement, geometry->placements, i)->group != 0;
    const bool holds_triangles = !may_move && plan->tree_count > 0 && !plan->trees[0].is_shared;
    made->world = new_scene(made->device, holds_triangles ? plan->trees[0].triangle_count : 0);
    for (uint32_t i = holds_triangles; i < plan->tree_count; i++) {
        if (!made->trees[i])
            build_tree(made, geometry, i);
        if (!plan->trees[i].is_shared)
            attach_instance(made, i, (rs_array){identity, 1, 0}, made->placement_count + i);
    }
    for (uint32_t i = 0; i < made->placement_count; i++) {
        const rs_placement *placement = RS_ELEMENT(rs_placement, geometry->placements, i);
        if (plan->tree_of_placement[i] == RS_NONE)
            continue;
        if (!placement->in_world)
            attach_instance(
                made, plan->tree_of_placement[i],
                placement->keys.count > 0 ? placement->keys : (rs_array){placement->to_world, 1, 0}, i);
        else if (holds_triangles)
            attach(made->world, new_triangles(made->device, geometry, i), i);
    }
    rtcCommitScene(made->world);
}

/* Plans without what the list of large triangles holds. Embree reads meshes where they lie, so their places
 * are part of their keys. */
static bool make_plan(const rs_accelerator *made, const rs_geometry *geometry, bvh_plan *plan,
                      rs_error *error) {
    rs_placement *placements =
        rs_allocate(geometry->placements.count, sizeof *placements, "instances", error);
    rs_triangle_mesh *meshes = rs_allocate(geometry->meshes.count, sizeof *meshes, "meshes", error);
    for (uint32_t i = 0; placements && i < geometry->placements.count; i++) {
        placements[i] = *RS_ELEMENT(rs_placement, geometry->placements, i);
        placements[i].mesh = rs_large_triangles_holds(&made->large, i) ? RS_NONE : placements[i].mesh;
    }
    for (uint32_t i = 0; meshes && i < geometry->meshes.count; i++) {
        meshes[i] = *RS_ELEMENT(rs_triangle_mesh, geometry->meshes, i);
        const uint64_t places[] = {meshes[i].positions_offset, meshes[i].indices_offset,
                                   meshes[i].keys_offset};
        meshes[i].content_key = RS_MIX(meshes[i].content_key, places);
    }
    const rs_geometry rest = {.size = sizeof rest,
                              .meshes = {meshes, geometry->meshes.count, sizeof *meshes},
                              .placements = {placements, geometry->placements.count, sizeof *placements}};
    const bool ok = placements && meshes && bvh_plan_make(&rest, &made->plan, plan, error);
    free(placements);
    free(meshes);
    return ok;
}

static void release_scenes(rs_accelerator *accelerator) {
    if (accelerator->world)
        rtcReleaseScene(accelerator->world);
    accelerator->world = NULL;
    for (uint32_t i = 0; i < accelerator->plan.tree_count; i++)
        if (accelerator->trees[i])
            rtcReleaseScene(accelerator->trees[i]);
    free((void *)accelerator->trees);
    bvh_plan_free(&accelerator->plan);
}

bool rs_embree_update(rs_context *context, const rs_geometry *geometry, rs_accelerator *accelerator,
                      rs_error *error) {
    (void)context;
    bvh_plan plan = {0};
    RTCScene *trees = NULL;
    if (!rs_large_triangles_build(geometry, geometry->buffer->bytes, &accelerator->large, error) ||
        !make_plan(accelerator, geometry, &plan, error) ||
        !(trees =
              (RTCScene *)rs_allocate(plan.tree_count, sizeof(RTCScene), "Embree's list of meshes", error))) {
        bvh_plan_free(&plan);
        return false;
    }
    for (uint32_t i = 0; i < plan.tree_count; i++)
        if (plan.trees[i].is_unchanged) {
            trees[i] = accelerator->trees[plan.trees[i].former];
            accelerator->trees[plan.trees[i].former] = NULL;
        }
    release_scenes(accelerator);
    accelerator->plan = plan;
    accelerator->trees = trees;
    accelerator->placement_count = (uint32_t)geometry->placements.count;
    build_world(accelerator, geometry);
    return check(accelerator->device, error);
}

void rs_embree_destroy(rs_accelerator *accelerator) {
    release_scenes(accelerator);
    if (accelerator->device)
        rtcReleaseDevice(accelerator->device);
    free(accelerator);
}

bool rs_embree_build(rs_context *context, const rs_geometry *geometry, rs_accelerator **accelerator,
                     rs_error *error) {
    rs_accelerator *made = rs_allocate(1, sizeof *made, "Embree's scene", error);
    if (!made)
        return false;
    char settings[64];
    (void)snprintf(settings, sizeof settings, "threads=%u%s", context->threads,
                   context->instructions->embree_settings);
    made->device = rtcNewDevice(settings);
    if (!check(made->device, error) || !rs_embree_update(context, geometry, made, error)) {
        rs_embree_destroy(made);
        return false;
    }
    *accelerator = made;
    return true;
}
