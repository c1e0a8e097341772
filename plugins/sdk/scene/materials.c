/* Packs materials, and notes which of them can take the short ways through shading. */
#include "plugins/sdk/scene/mesh.h"

#include <stdlib.h>

typedef struct pbr_node {
    rs_material_data data;
    uint32_t thin, unlit, single_sided;
    rs_vec3 attenuation_color;
    float attenuation_distance, anisotropy_degrees;
} pbr_node;

#define RS_NODE pbr_node
const rs_node_kind rs_material_nodes = {"material", RS_WORDS("pbr", "invisible"),
                                        RS_PARAMETERS(RS_MATERIAL_PARAMETERS)};

enum {
    MATERIAL_PBR,
    MATERIAL_INVISIBLE
};

static uint32_t flag_if(bool condition, uint32_t flag) {
    return condition ? flag : 0;
}

static uint32_t material_flags(const pbr_node *node) {
    const rs_material_data *data = &node->data;
    /* RS_NONE has every bit set. */
    const uint32_t lobe_textures =
        data->metallic_texture & data->roughness_texture & data->specular_texture &
        data->specular_color_texture & data->transmission_texture & data->subsurface_texture &
        data->clearcoat_texture & data->clearcoat_roughness_texture & data->sheen_color_texture &
        data->sheen_roughness_texture & data->anisotropy_texture & data->iridescence_texture &
        data->iridescence_thickness_texture & data->diffuse_transmission_texture &
        data->diffuse_transmission_color_texture;
    return flag_if(material_is_lambert(data) || node->unlit, RS_MATERIAL_LAMBERT) |
           flag_if(largest3(data->emission) > 0 && !node->unlit, RS_MATERIAL_EMITS) |
           flag_if(node->thin, RS_MATERIAL_THIN) |
           flag_if((data->base_color_texture & data->emission_texture) != RS_NONE, RS_MATERIAL_TEXTURED) |
           flag_if(lobe_textures != RS_NONE, RS_MATERIAL_RICH_TEXTURES) |
           flag_if((data->normal_texture & data->clearcoat_normal_texture) != RS_NONE || data->anisotropy > 0,
                   RS_MATERIAL_TANGENTS) |
           flag_if(data->alpha < 1 || data->alpha_texture != RS_NONE || data->alpha_cutoff > 1,
                   RS_MATERIAL_ALPHA) |
           flag_if(node->single_sided, RS_MATERIAL_SINGLE_SIDED) | flag_if(node->unlit, RS_MATERIAL_UNLIT);
}

/* By Beer's law. Black stands for a very dark grey. */
static float absorption(float color, float distance) {
    return (float)fmin(fabs(log(fmax(color, 1e-12))) / distance, 1e30);
}

static bool may_be_clear(const rs_material_data *material) {
    return material->transmission > 0 && !(material->flags & RS_MATERIAL_UNLIT) &&
           (material->roughness < RS_CLEAR_ROUGHNESS || material->roughness_texture != RS_NONE) &&
           (material->metallic < 1 || material->metallic_texture != RS_NONE);
}

static rs_material_data finish_material(const pbr_node *node) {
    rs_material_data material = node->data;
    material.flags = material_flags(node);
    material.flags |= flag_if(material_is_rich(&material), RS_MATERIAL_RICH) |
                      flag_if(material_is_rare(&material), RS_MATERIAL_RARE) |
                      flag_if(material_is_basic(&material), RS_MATERIAL_BASIC);
    material.ior = material.ior == 0 ? 1e6f : max_f(material.ior, 1e-3f);
    material.flags |= flag_if(may_be_clear(&material), RS_MATERIAL_CLEAR);
    if (material.transmission > 0 && !node->thin)
        material.attenuation = vec3(absorption(node->attenuation_color.x, node->attenuation_distance),
                                    absorption(node->attenuation_color.y, node->attenuation_distance),
                                    absorption(node->attenuation_color.z, node->attenuation_distance));
    const double radians = node->anisotropy_degrees * M_PI / 180;
    material.anisotropy_turn = vec2((float)cos(radians), (float)sin(radians));
    return material;
}

static uint32_t material_uses(const rs_material_data *material) {
    return flag_if(material_is_solid_glass(material), RS_USES_REFRACTION) |
           flag_if(material->flags & RS_MATERIAL_RARE, RS_USES_RARE_MATERIALS) |
           flag_if(material->flags & RS_MATERIAL_RICH,
                   material->flags & RS_MATERIAL_BASIC ? RS_USES_MAPS : RS_USES_RICH_MATERIALS) |
           flag_if((material->flags & RS_MATERIAL_ALPHA) && !material_is_cut_out(material), RS_USES_ALPHA) |
           flag_if(material->flags & RS_MATERIAL_CLEAR, RS_USES_GLASS) |
           flag_if(material->subsurface > 0, RS_USES_SUBSURFACE) |
           flag_if(material->flags & RS_MATERIAL_SINGLE_SIDED, RS_USES_SINGLE_SIDED);
}

static bool pack_material(rs_packed_scene *packed, uint64_t index, rs_error *error) {
    const rs_node plain = {.size = sizeof plain, .type = "pbr"};
    pbr_node node = {0};
    uint32_t type;
    if (!rs_node_read(&rs_material_nodes, &plain, 0, &node, NULL, error) ||
        !rs_node_read(&rs_material_nodes, RS_ELEMENT(rs_node, packed->source.materials, index),
                      packed->source.textures.count, &node, &type, error))
        return false;
    node.attenuation_distance *= packed->scale;
    node.data.subsurface_radius = scale3(node.data.subsurface_radius, packed->scale);
    if (type == MATERIAL_INVISIBLE)
        node.data.alpha = node.data.specular = 0;
    rs_material_data *data = &node.data;
    data->base_color_texture = rs_texture_under_alpha(packed, data->base_color_texture, data->alpha_texture);
    data->emission_texture = rs_texture_under_alpha(packed, data->emission_texture, data->alpha_texture);
    packed->materials[index] = finish_material(&node);
    packed->materials[index].flags |= flag_if(type == MATERIAL_INVISIBLE, RS_MATERIAL_INVISIBLE);
    return true;
}

/* Indices that name nothing are left for the packing of instances to refuse. */
static bool note_vertex_alpha(rs_packed_scene *packed, rs_error *error) {
    const rs_scene *source = &packed->source;
    bool *has_alpha = rs_allocate(source->meshes.count, sizeof *has_alpha, "meshes", error);
    if (!has_alpha)
        return false;
    for (uint64_t i = 0; i < source->meshes.count; i++)
        has_alpha[i] = rs_mesh_has_alpha(&RS_READ_ELEMENT(rs_mesh, source->meshes, i));
    for (uint64_t i = 0; i < source->instances.count; i++) {
        const rs_instance instance = RS_READ_ELEMENT(rs_instance, source->instances, i);
        if (instance.geometry_kind != RS_GEOMETRY_MESH || instance.geometry >= source->meshes.count ||
            !has_alpha[instance.geometry])
            continue;
        for (uint64_t slot = 0; slot < instance.materials.count; slot++) {
            const uint32_t material = *RS_ELEMENT(uint32_t, instance.materials, slot);
            if (material < source->materials.count)
                packed->materials[material].flags |= RS_MATERIAL_ALPHA;
        }
    }
    free(has_alpha);
    return true;
}

bool rs_pack_materials(rs_packed_scene *packed, rs_error *error) {
    const uint64_t count = packed->source.materials.count;
    packed->materials = rs_allocate(count, sizeof *packed->materials, "materials", error);
    bool ok = packed->materials != NULL;
    for (uint64_t i = 0; ok && i < count; i++)
        ok = pack_material(packed, i, error);
    ok = ok && note_vertex_alpha(packed, error);
    for (uint64_t i = 0; ok && i < count; i++)
        packed->uses |= material_uses(&packed->materials[i]);
    packed->uses |= rs_view_uses(&packed->header.view);
    return ok;
}
