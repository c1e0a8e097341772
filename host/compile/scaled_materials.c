/* A model's glass keeps its colour at any `scale`: the distance over which it absorbs grows with the object.
 * The first object to use such a material changes it, and each further scale gets a copy. */
#include "host/compile/builder.h"

#include <stdio.h>

typedef struct scaled_materials {
    ARRAY(rs_node) originals; /* The scene's materials before any was changed. */
    string_map by_use;        /* From an original's index and a scale; and from its index alone, once used. */
} scaled_materials;

static bool absorbs(const scene_builder *builder, const rs_node *material) {
    return find_parameter(material, "attenuation_color") && !material_section(builder, material);
}

static bool store_scaled(scene_builder *builder, const rs_node *original, double scale, rs_node *scaled) {
    const double distance = parameter_value(NODE_MATERIAL, original, "attenuation_distance").x;
    node_draft draft;
    draft_begin(&draft, NODE_MATERIAL, original->type, original->name);
    for (; draft.count < original->parameters.count; draft.count++)
        draft.parameters[draft.count] = ABI_ELEMENT(rs_parameter, original->parameters, draft.count);
    draft_number(&draft, "attenuation_distance", fmin(fmax(scale * distance, 1e-30), 1e30));
    return draft_finish_into(builder, &draft, scaled);
}

static bool scale_slot(scene_builder *builder, scaled_materials *known, double scale, uint32_t *slot) {
    const rs_node original = known->originals.data[*slot];
    char own[16], use[48];
    snprintf(own, sizeof own, "%u", *slot);
    snprintf(use, sizeof use, "%u %.6g", *slot, scale);
    if (string_map_get(&known->by_use, span_of(use), slot))
        return true;
    if (string_map_get(&known->by_use, span_of(own), NULL)) {
        *slot = (uint32_t)builder->out->materials.count;
        builder->objects_doubt = DOUBT_ALWAYS;
        if (!ARRAY_PUSH(&builder->out->materials, original))
            return OUT_OF_MEMORY(builder);
    }
    if (!string_map_put(&known->by_use, span_of(own), 0) ||
        !string_map_put(&known->by_use, span_of(use), *slot))
        return OUT_OF_MEMORY(builder);
    return store_scaled(builder, &original, scale, &builder->out->materials.data[*slot]);
}

static bool scale_object(scene_builder *builder, scaled_materials *known, size_t index) {
    const placement *placed = &builder->placements.data[index];
    const model *source = placed->use->source;
    uint32_t *slot = placed->materials;
    for (size_t part = 0; part < part_count(source); part++)
        for (size_t i = 0; i < part_at(source, part)->materials.count; i++, slot++)
            if (absorbs(builder, &known->originals.data[*slot]) &&
                !scale_slot(builder, known, placed->size, slot))
                return false;
    return true;
}

bool scale_model_materials(scene_builder *builder) {
    scaled_materials known = {0};
    bool scaled = true;
    for (size_t i = 0; scaled && i < builder->out->materials.count; i++)
        scaled = ARRAY_PUSH(&known.originals, builder->out->materials.data[i]) || OUT_OF_MEMORY(builder);
    for (size_t i = 0; scaled && known.originals.count && i < builder->placements.count; i++)
        scaled = scale_object(builder, &known, i);
    ARRAY_FREE(&known.originals);
    string_map_free(&known.by_use);
    return scaled;
}
