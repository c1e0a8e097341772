/* Packs materials, and notes which of them can take the short ways through shading. */
#include "plugins/sdk/scene/pack.h"

typedef struct pbr_node {
    rs_material_data data;
    uint32_t thin;
} pbr_node;

#define FIELD(name) offsetof(pbr_node, data.name)
static const rs_parameter_spec pbr_parameters[] = {
    {"base_color",
     RS_PARAMETER_VEC3,
     FIELD(base_color),
     {0.8, 0.8, 0.8},
     RS_NOT_NEGATIVE,
     FIELD(base_color_texture)},
    {"metallic", RS_PARAMETER_FLOAT, FIELD(metallic), {0}, RS_UNIT, 0},
    {"roughness", RS_PARAMETER_FLOAT, FIELD(roughness), {0.5}, RS_UNIT, 0},
    {"specular", RS_PARAMETER_FLOAT, FIELD(specular), {1}, RS_UNIT, 0},
    {"ior", RS_PARAMETER_FLOAT, FIELD(ior), {1.5}, 1e-3, 1e6, 0},
    {"transmission", RS_PARAMETER_FLOAT, FIELD(transmission), {0}, RS_UNIT, 0},
    {"thin", RS_PARAMETER_UINT, offsetof(pbr_node, thin), {0}, RS_UNIT, 0},
    {"emission", RS_PARAMETER_VEC3, FIELD(emission), {0, 0, 0}, RS_NOT_NEGATIVE, FIELD(emission_texture)},
    {0}};
const rs_node_kind rs_material_nodes = {"material", (const rs_node_type[]){{"pbr", pbr_parameters}, {0}}};

static rs_material_data finish_material(pbr_node node) {
    rs_material_data material = node.data;
    if (material.metallic == 0 && material.specular == 0 && material.transmission == 0)
        material.flags |= RS_MATERIAL_LAMBERT;
    if (largest3(material.emission) > 0)
        material.flags |= RS_MATERIAL_EMITS;
    if (node.thin)
        material.flags |= RS_MATERIAL_THIN;
    if (material.base_color_texture != RS_NONE || material.emission_texture != RS_NONE)
        material.flags |= RS_MATERIAL_TEXTURED;
    /* At an index of 1 no facet bends light, and the rough lobe's density has no finite value. */
    const float least_contrast = 2e-3f;
    if (material.transmission > 0 && material.roughness > 0 && fabsf(material.ior - 1) < least_contrast)
        material.ior = 1 + least_contrast;
    return material;
}

bool rs_pack_materials(rs_packed_scene *packed, rs_error *error) {
    const rs_array nodes = packed->source.materials;
    packed->materials = rs_allocate(nodes.count, sizeof *packed->materials, "materials", error);
    if (!packed->materials)
        return false;
    for (uint64_t i = 0; i < nodes.count; i++) {
        pbr_node node = {0};
        if (!rs_node_read(&rs_material_nodes, RS_ELEMENT(rs_node, nodes, i), packed->source.textures.count,
                          &node, NULL, error))
            return false;
        packed->materials[i] = finish_material(node);
        if (node.data.transmission > 0 && !node.thin)
            packed->uses |= RS_USES_REFRACTION;
    }
    return true;
}
