/* Measures a compiled scene as one model, which borrows its meshes. */
#include "host/compile/builder.h"

#include <string.h>

bool scene_summarize(const compiled_scene *built, model_summary *summary, rs_error *error) {
    model whole = {0};
    box voxels = EMPTY_BOX;
    bool listed = true;
    for (size_t i = 0; listed && i < built->meshes.count; i++)
        listed = ARRAY_PUSH(&whole.meshes, built->meshes.data[i].geometry);
    for (size_t i = 0; listed && i < built->instances.count; i++) {
        const rs_instance *instance = &built->instances.data[i];
        model_instance part = {.mesh = instance->geometry};
        memcpy(part.to_model, instance->to_world, sizeof part.to_model);
        if (instance->geometry_kind == RS_GEOMETRY_MESH)
            listed = ARRAY_PUSH(&whole.instances, part);
        else
            box_add_box(&voxels, instance_bounds(built, instance));
    }
    *summary = model_summarize(&whole);
    box_add_box(&voxels, (box){vector_of(summary->bounds_min), vector_of(summary->bounds_max)});
    vector_store(vector_add(voxels.low, vector_of(built->description.origin)), summary->bounds_min);
    vector_store(vector_add(voxels.high, vector_of(built->description.origin)), summary->bounds_max);
    ARRAY_FREE(&whole.meshes);
    ARRAY_FREE(&whole.instances);
    return listed || FAIL_MEMORY(error, "the scene's summary");
}
