/* After an edit, the new scene takes over what the earlier one has read, made or measured, so that the edit
 * costs no more than what it changes. The earlier scene is freed afterwards. */
#include "host/compile/builder.h"

#include <limits.h>
#include <sys/stat.h>

const char *file_source(scene_builder *builder, const char *use, const char *path, const char *part) {
    char real_path[PATH_MAX];
    struct stat status = {0};
    stat(path, &status);
    return arena_format(&builder->out->memory, "%s %s %jd %jd.%ld %s", use,
                        realpath(path, real_path) ? real_path : path, (intmax_t)status.st_size,
                        (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec, part ? part : "");
}

static image *earlier_image(const scene_builder *builder, const char *source) {
    uint32_t index;
    if (!builder->earlier || !string_map_get(&builder->earlier->own_image_by_source, span_of(source), &index))
        return NULL;
    image *found = &builder->earlier->out->own_images.data[index];
    return found->pixels ? found : NULL;
}

bool has_earlier_image(const scene_builder *builder, const char *source) {
    return earlier_image(builder, source);
}

bool take_earlier_image(scene_builder *builder, const char *source, image *picture) {
    image *found = earlier_image(builder, source);
    if (found) {
        *picture = *found;
        *found = (image){0};
    }
    return found;
}

bool take_earlier_grid(scene_builder *builder, const char *source, grid *cells) {
    uint32_t index;
    if (!builder->earlier || !string_map_get(&builder->earlier->grid_by_source, span_of(source), &index))
        return false;
    *cells = builder->earlier->out->grids.data[index];
    builder->earlier->out->grids.data[index] = (grid){0};
    return cells->values || cells->levels.data;
}

bool take_earlier_mesh(scene_builder *builder, const model_use *use, shading wanted, size_t index,
                       scene_mesh *mesh) {
    const model_use *former = use->former;
    if (!former || former->first_mesh[wanted] == RS_NONE || (former->plays && use->source->animation.deforms))
        return false;
    scene_mesh *found = &builder->earlier->out->meshes.data[former->first_mesh[wanted] + index];
    *mesh = *found;
    found->computed_normals = NULL;
    return true;
}

static span address_key(const void *const *address) {
    return (span){(const char *)address, (const char *)(address + 1)};
}

static const void *cells_of(const rs_grid *view) {
    return view->values ? view->values : view->levels.data;
}

/* Both scenes are alive, so what lies at one address is the same. */
bool take_earlier_hashes(scene_builder *builder) {
    if (!builder->earlier)
        return true;
    const compiled_scene *earlier = builder->earlier->out;
    compiled_scene *out = builder->out;
    string_map by_address = {0};
    bool listed = true;
    for (uint32_t i = 0; listed && i < earlier->images.count; i++)
        listed = string_map_put(&by_address, address_key(&earlier->images.data[i].rows.data), i);
    for (uint32_t i = 0; listed && i < earlier->grid_views.count; i++)
        listed = string_map_put(&by_address,
                                address_key(&(const void *){cells_of(&earlier->grid_views.data[i])}), i);
    uint32_t index;
    for (size_t i = 0; i < out->images.count; i++)
        if (string_map_get(&by_address, address_key(&out->images.data[i].rows.data), &index))
            out->images.data[i].hash = earlier->images.data[index].hash;
    for (size_t i = 0; i < out->grid_views.count; i++)
        if (string_map_get(&by_address, address_key(&(const void *){cells_of(&out->grid_views.data[i])}),
                           &index))
            out->grid_views.data[i].hash = earlier->grid_views.data[index].hash;
    string_map_free(&by_address);
    builder->world_sums = builder->earlier->world_sums;
    return listed || OUT_OF_MEMORY(builder);
}
