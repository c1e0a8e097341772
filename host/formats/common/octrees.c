/* Makes a model of an octree. */
#include "host/formats/common/octrees.h"

bool import_octree(importer *job, svo *tree) {
    if (!tree)
        return false;
    if (ARRAY_PUSH(&job->model->octrees, tree))
        return true;
    svo_close(tree);
    return import_allocated(job, false);
}

bool import_octree_material(importer *job, const svo_material *material) {
    const double emission[3] = {material->emission[0], material->emission[1], material->emission[2]};
    return import_white_material(job, span_of("voxels"), RS_NONE) &&
           import_number(job, NODE_MATERIAL, "metallic", material->metallic) &&
           import_number(job, NODE_MATERIAL, "roughness", material->roughness) &&
           import_number(job, NODE_MATERIAL, "specular", material->specular) &&
           import_number(job, NODE_MATERIAL, "ior", material->ior) &&
           import_number(job, NODE_MATERIAL, "transmission", material->transmission) &&
           (!svo_material_emits(material) || import_input(job, "emission", emission, RS_NONE));
}

bool import_placed_octree(importer *job, svo *tree) {
    model *out = job->model;
    const model_instance added = {.mesh = (uint32_t)out->octrees.count};
    if (!import_octree(job, tree) || !import_allocated(job, ARRAY_PUSH(&out->octree_instances, added)))
        return false;
    const svo_description *about = svo_describe(tree);
    model_instance *instance = &out->octree_instances.data[out->octree_instances.count - 1];
    for (size_t axis = 0; axis < 3; axis++) {
        instance->to_model[axis][3] = about->origin[axis] - out->origin[axis];
        instance->to_model[axis][axis] = about->voxel_size;
    }
    const uint32_t first = (uint32_t)model_count(out, NODE_MATERIAL);
    for (uint32_t slot = 0; slot < about->material_count; slot++)
        if (!import_octree_material(job, &about->materials[slot]) ||
            (about->has_thin_glass && about->materials[slot].transmission > 0 &&
             !import_number(job, NODE_MATERIAL, "thin", 1)) ||
            !import_allocated(job, ARRAY_PUSH(&instance->materials, first + slot)))
            return false;
    if (about->material_count)
        return true;
    return (!about->has[SVO_COLOR] || import_white_material(job, span_of("voxels"), RS_NONE)) &&
           import_allocated(job, ARRAY_PUSH(&instance->materials, about->has[SVO_COLOR] ? first : RS_NONE));
}

bool import_whole_octree(importer *job, svo *tree) {
    if (!tree)
        return false;
    const svo_description *about = svo_describe(tree);
    job->model->up = about->z_up ? MODEL_UP_LIKELY_Z : MODEL_UP_UNKNOWN;
    for (size_t axis = 0; axis < 3; axis++)
        if (fabs(about->origin[axis]) > about->voxel_size * (1U << (2 * about->levels)))
            job->model->origin[axis] = about->origin[axis];
    return import_placed_octree(job, tree);
}

format_reader import_svo;
bool import_svo(importer *job) {
    return import_whole_octree(job, svo_open(job->file->path, job->error));
}
