/* Adds media to a scene. A homogeneous one is shared; a grid gets a node for each place where it is used. */
#include "host/compile/builder.h"

static bool use_grid(scene_builder *builder, const scene_value *path, uint32_t *index) {
    compiled_scene *out = builder->out;
    if (string_map_get(&builder->grid_by_path, span_of(path->text), index))
        return true;
    *index = (uint32_t)out->grids.count;
    if (!ARRAY_PUSH(&out->grids, (grid){0}))
        return OUT_OF_MEMORY(builder);
    if (grid_load(path->text, builder->options.sink, &out->grids.data[*index], builder->error))
        return string_map_put(&builder->grid_by_path, span_of(path->text), *index) || OUT_OF_MEMORY(builder);
    error_at_place(builder->error, path->place);
    return false;
}

static const char *const row_names[3] = {"x_row", "y_row", "z_row"};

static affine world_to_cube(const scene_builder *builder, const affine *cube_to_user) {
    const affine shift = affine_translation(from_origin(builder, (vector){0}));
    const affine to_world = affine_compose(&shift, cube_to_user);
    return affine_inverse(&to_world);
}

void carry_grids(scene_builder *builder) {
    for (size_t i = 0; i < builder->carried_grids.count; i++) {
        const carried_grid *carried = &builder->carried_grids.data[i];
        const affine to_user =
            affine_compose(&builder->placements.data[carried->object].to_user, &carried->cube_to_model);
        const affine to_cube = world_to_cube(builder, &to_user);
        for (int row = 0; row < 3; row++) {
            rs_parameter *own =
                (rs_parameter *)find_parameter(&builder->out->volumes.data[carried->volume], row_names[row]);
            memcpy(own->value, to_cube.rows[row], sizeof own->value);
        }
    }
}

static bool set_grid(scene_builder *builder, node_draft *draft, const scene_value *path,
                     const affine *cube_to_user) {
    uint32_t index;
    if (!use_grid(builder, path, &index))
        return false;
    const affine to_user =
        cube_to_user ? *cube_to_user : affine_of(builder->out->grids.data[index].shape.to_file);
    if (affine_determinant(&to_user) == 0)
        return FAIL_AT(builder->error, path->place, "a grid cannot fill a flat object; use 'shape = cube'");
    const affine to_cube = world_to_cube(builder, &to_user);
    draft_number(draft, "grid", index);
    for (int row = 0; row < 3; row++)
        draft_parameter(draft, row_names[row], vector_of(to_cube.rows[row]))->value[3] = to_cube.rows[row][3];
    return true;
}

bool use_volume(scene_builder *builder, const scene_node *source, const affine *cube_to_user,
                uint32_t *index) {
    if (!source)
        return false;
    const scene_value *path = node_given(source, "grid");
    const span address = {(const char *)&source, (const char *)(&source + 1)};
    if (!path && string_map_get(&builder->volume_by_node, address, index))
        return true;
    *index = (uint32_t)builder->out->volumes.count;
    node_draft draft;
    draft_begin(&draft, NODE_VOLUME, path ? "grid" : "homogeneous", source->name);
    draft_node(&draft, source);
    draft_temperature(&draft, "emission", source);
    return (!path || set_grid(builder, &draft, path, cube_to_user)) &&
           DRAFT_ADD(builder, &draft, &builder->out->volumes) &&
           (string_map_put(&builder->volume_by_node, address, *index) || OUT_OF_MEMORY(builder));
}
