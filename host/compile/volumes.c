/* Adds media to a scene. A homogeneous one is shared; a grid gets a node for each place where it is used. */
#include "host/base/path.h"
#include "host/compile/builder.h"
#include "host/procedural/blackbody.h"

#include <assert.h>

static bool use_grid(scene_builder *builder, const scene_node *source, uint32_t *index) {
    compiled_scene *out = builder->out;
    const scene_value *path = node_given(source, "grid"), *name = node_given(source, "grid_name");
    const char *key = arena_format(&out->memory, "%s\n%s", path->text, name ? name->text : "");
    if (key && string_map_get(&builder->grid_by_path, span_of(key), index))
        return true;
    *index = (uint32_t)out->grids.count;
    const char *grid_name = name ? name->text : NULL,
               *origin = file_source(builder, "grid", path->text, grid_name);
    if (!key || !origin || !ARRAY_PUSH(&out->grids, (grid){0}))
        return OUT_OF_MEMORY(builder);
    grid *cells = &out->grids.data[*index];
    /* The values of a detached header may change without it. */
    if ((path_has_extension(path->text, "nhdr") || !take_earlier_grid(builder, origin, cells)) &&
        !grid_load(path->text, grid_name, builder->options.sink, cells, builder->error))
        return error_at_place(builder->error, path->place);
    return (ARRAY_PUSH(&out->grid_views, grid_view(cells)) &&
            string_map_put(&builder->grid_by_path, span_of(key), *index) &&
            string_map_put(&builder->grid_by_source, span_of(origin), *index)) ||
           OUT_OF_MEMORY(builder);
}

/* A model keeps the memory of its own grids. */
static bool borrow_grid(scene_builder *builder, const grid *own, uint32_t *index) {
    const span address = {(const char *)&own, (const char *)(&own + 1)};
    if (string_map_get(&builder->grid_by_path, address, index))
        return true;
    grid borrowed = *own;
    borrowed.stored = (input_file){0};
    *index = (uint32_t)builder->out->grids.count;
    return (ARRAY_PUSH(&builder->out->grids, borrowed) &&
            ARRAY_PUSH(&builder->out->grid_views, grid_view(own)) &&
            string_map_put(&builder->grid_by_path, address, *index)) ||
           OUT_OF_MEMORY(builder);
}

static const char *const row_names[3] = {"x_row", "y_row", "z_row"};

static affine world_to_cube(const scene_builder *builder, const grid *cells, const affine *cube_to_user) {
    const affine shift = affine_translation(from_origin(builder, (vector){0}));
    const affine to_world = affine_compose(&shift, cube_to_user);
    const affine to_shape = affine_inverse(&to_world), to_view = grid_shape_to_view(cells);
    return cells->values ? to_shape : affine_compose(&to_view, &to_shape);
}

void carry_grids(scene_builder *builder) {
    for (size_t i = 0; i < builder->carried_grids.count; i++) {
        const carried_grid *carried = &builder->carried_grids.data[i];
        const affine to_user =
            affine_compose(&builder->placements.data[carried->object].to_user, &carried->cube_to_model);
        const rs_node *volume = &builder->out->volumes.data[carried->volume];
        const size_t index = (size_t)parameter_value(NODE_VOLUME, volume, "grid").x;
        const affine to_cube = world_to_cube(builder, &builder->out->grids.data[index], &to_user);
        for (int row = 0; row < 3; row++) {
            rs_parameter *own = (rs_parameter *)find_parameter(volume, row_names[row]);
            assert(own);
            memcpy(own->value, to_cube.rows[row], sizeof own->value);
        }
    }
}

/* Fits Wien's approximation to the colours of a black body at the hottest temperature and at 0.7 of it. */
static vector find_reddening(double kelvin) {
    double hot[3], cool[3], rates[3];
    vector_store(blackbody_color(kelvin), hot);
    vector_store(blackbody_color(0.7 * kelvin), cool);
    for (size_t c = 0; c < 3; c++)
        rates[c] =
            cool[c] > 0 ? fmin(fmax(log(hot[c] / hot[0] * cool[0] / cool[c]) / (1 / 0.7 - 1), 0), 20) : 20;
    return vector_of(rates);
}

/* Temperatures only glow. */
static void set_heat(node_draft *draft, const scene_node *source, const grid *cells) {
    const scene_value *hottest = node_given(source, "hottest"), *kelvin = node_given(source, "temperature");
    draft_vector(draft, "absorption", (vector){0});
    draft_vector(draft, "scattering", (vector){0});
    draft_number(draft, "hottest", hottest ? hottest->number[0] : fmin(cells->about.most, 1e30));
    if (kelvin)
        draft_vector(draft, "reddening", find_reddening(kelvin->number[0]));
}

static bool set_grid(scene_builder *builder, node_draft *draft, const scene_node *source,
                     const volume_fill *fill) {
    uint32_t index;
    if (fill->own_grid ? !borrow_grid(builder, fill->own_grid, &index) : !use_grid(builder, source, &index))
        return false;
    const grid *cells = &builder->out->grids.data[index];
    const affine to_user = fill->cube_to_user ? *fill->cube_to_user : affine_of(cells->shape.to_file);
    if (affine_determinant(&to_user) == 0)
        return FAIL_AT(builder->error, fill->own_grid ? source->place : node_given(source, "grid")->place,
                       "a grid cannot fill a flat object; use 'shape = cube'");
    const affine to_cube = world_to_cube(builder, cells, &to_user);
    draft_number(draft, "grid", index);
    for (int row = 0; row < 3; row++)
        draft_parameter(draft, row_names[row], vector_of(to_cube.rows[row]))->value[3] = to_cube.rows[row][3];
    if (cells->is_heat)
        set_heat(draft, source, cells);
    else if (fill->has_fire)
        draft_vector(draft, "emission", (vector){0});
    return true;
}

bool use_volume(scene_builder *builder, const scene_node *source, const volume_fill *fill, uint32_t *index) {
    if (!source)
        return false;
    const scene_value *path = node_given(source, "grid"), *name = node_given(source, "grid_name");
    if (path && fill->own_grid)
        return FAIL_AT(builder->error, path->place,
                       NODE_FORMAT " fills an OpenVDB file, which brings its grids; remove 'grid'",
                       NODE_TITLE(source));
    if (name && !path)
        return FAIL_AT(builder->error, name->place,
                       "grid_name needs a 'grid'; for an object's own file, set it in the [object]");
    const bool has_grid = path || fill->own_grid;
    const span address = {(const char *)&source, (const char *)(&source + 1)};
    if (!has_grid && string_map_get(&builder->volume_by_node, address, index))
        return true;
    *index = (uint32_t)builder->out->volumes.count;
    node_draft draft;
    draft_begin(&draft, NODE_VOLUME, has_grid ? "grid" : "homogeneous", source->name);
    draft_node(&draft, source);
    draft_temperature(&draft, "emission", source);
    return (!has_grid || set_grid(builder, &draft, source, fill)) &&
           DRAFT_ADD(builder, &draft, &builder->out->volumes) &&
           (has_grid || string_map_put(&builder->volume_by_node, address, *index) || OUT_OF_MEMORY(builder));
}
