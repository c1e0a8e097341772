/* Packs volumes and their grids, and numbers the media: the world's, each interior, and each absorbing glass.
 */
#include "plugins/sdk/scene/pack.h"

#include <stdlib.h>

typedef struct volume_node {
    rs_volume_data data;
    uint32_t grid;
    float rows[3][4];
} volume_node;

#define RS_NODE volume_node
const rs_node_kind rs_volume_nodes = {"volume", RS_WORDS("homogeneous", "grid"),
                                      RS_PARAMETERS(RS_VOLUME_PARAMETERS)};

/* Floats cannot hold the peak of a sharper phase function. */
#define MOST_ANISOTROPY 0.995f

/* Each block's maximum takes in the cells next to it, which filtering reaches. */
static float block_maximum(const rs_grid *grid, const int32_t block[3]) {
    uint32_t first[3];
    uint32_t end[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = max_u((uint32_t)block[axis] * RS_GRID_BLOCK, 1) - 1;
        end[axis] = min_u(((uint32_t)block[axis] + 1) * RS_GRID_BLOCK + 1, grid->counts[axis]);
    }
    float most = 0;
    for (uint64_t z = first[2]; z < end[2]; z++)
        for (uint64_t y = first[1]; y < end[1]; y++)
            for (uint64_t x = first[0]; x < end[0]; x++)
                most = max_f(grid->values[(z * grid->counts[1] + y) * grid->counts[0] + x], most);
    return most;
}

/* Fills in only what a volume needs of its grid. */
static bool pack_grid(const rs_grid *grid, rs_blob *texels, rs_volume_data *packed, rs_error *error) {
    uint64_t cells = 1;
    uint64_t blocks = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (grid->counts[axis] == 0 || grid->counts[axis] > 1u << 20)
            return rs_fail(error, RS_ERROR_INPUT, "a grid's sides must have from 1 to 2^20 cells");
        packed->cells[axis] = (int32_t)grid->counts[axis];
        packed->blocks[axis] = (packed->cells[axis] - 1) / RS_GRID_BLOCK + 1;
        cells *= grid->counts[axis];
        blocks *= (uint64_t)packed->blocks[axis];
    }
    if (!grid->values)
        return rs_pack_sparse_grid(grid, texels, packed, error);
    packed->regions = RS_NONE;
    if (!rs_blob_append(texels, grid->values, cells * sizeof(float), &packed->densities, error) ||
        !rs_blob_reserve(texels, blocks * sizeof(float), &packed->maxima, error))
        return false;
    float *maximum = rs_blob_at(texels, packed->maxima);
    int32_t block[3];
    for (block[2] = 0; block[2] < packed->blocks[2]; block[2]++)
        for (block[1] = 0; block[1] < packed->blocks[1]; block[1]++)
            for (block[0] = 0; block[0] < packed->blocks[0]; block[0]++)
                *maximum++ = block_maximum(grid, block);
    return true;
}

static rs_vec3 grid_column(const volume_node *node, int column) {
    const int32_t *cells = node->data.cells;
    return vec3(node->rows[0][column] * (float)cells[0], node->rows[1][column] * (float)cells[1],
                node->rows[2][column] * (float)cells[2]);
}

static bool pack_volume(rs_packed_scene *packed, uint64_t index, rs_error *error) {
    volume_node node = {.data.densities = RS_NONE, .grid = RS_NONE};
    if (!rs_node_read(&rs_volume_nodes, RS_ELEMENT(rs_node, packed->source.volumes, index), 0, &node, NULL,
                      error))
        return false;
    rs_volume_data *data = &node.data;
    data->absorption = scale3(data->absorption, 1 / packed->scale);
    data->scattering = scale3(data->scattering, 1 / packed->scale);
    data->emission = scale3(data->emission, 1 / packed->scale);
    for (int i = 0; i < 9; i++)
        node.rows[i / 3][i % 3] /= packed->scale;
    data->anisotropy = clamp_f(data->anisotropy, -MOST_ANISOTROPY, MOST_ANISOTROPY);
    if (node.grid != RS_NONE) {
        if (node.grid >= packed->source.grids.count)
            return rs_fail(error, RS_ERROR_INPUT, "a volume names a grid that the scene lacks");
        const rs_grid source = RS_READ_ELEMENT(rs_grid, packed->source.grids, node.grid);
        const uint64_t key = RS_MIX_TEXT(rs_content_key(packed, source.hash, node.grid), "grid");
        rs_volume_data grid = {0};
        if (!(rs_parts_recall(&packed->texels, key, &grid, sizeof grid) ||
              pack_grid(&source, &packed->texels, &grid, error)) ||
            !rs_parts_remember(&packed->texels, key, &grid, sizeof grid, error))
            return false;
        data->densities = grid.densities;
        data->maxima = grid.maxima;
        data->regions = grid.regions;
        memcpy(data->cells, grid.cells, sizeof data->cells);
        memcpy(data->blocks, grid.blocks, sizeof data->blocks);
        data->to_grid = (rs_affine){grid_column(&node, 0), grid_column(&node, 1), grid_column(&node, 2),
                                    grid_column(&node, 3)};
        packed->uses |= RS_USES_GRIDS;
    }
    ((rs_volume_data *)rs_blob_at(&packed->tables, packed->header.media.volumes))[index] = *data;
    return true;
}

/* Turns a volume's index into the number of a new medium. */
static bool add_medium(rs_packed_scene *packed, uint32_t *count, uint32_t *index, uint64_t volume_count,
                       rs_error *error) {
    if (*index == RS_NONE)
        return true;
    if (*index >= volume_count)
        return rs_fail(error, RS_ERROR_INPUT, "the world or an object names a volume that the scene lacks");
    if (*count == RS_MOST_MEDIA)
        return rs_fail(error, RS_ERROR_UNSUPPORTED, "a scene can have at most %u objects with an interior",
                       RS_MOST_MEDIA);
    ((uint32_t *)rs_blob_at(&packed->tables, packed->header.media.medium_volumes))[++*count] = *index;
    *index = *count;
    packed->uses |= RS_USES_VOLUMES;
    return true;
}

static bool number_media(rs_packed_scene *packed, rs_error *error) {
    const rs_scene *source = &packed->source;
    uint32_t count = 0;
    if (!add_medium(packed, &count, &packed->header.world.volume, source->volumes.count, error))
        return false;
    rs_volume_data *volumes = rs_blob_at(&packed->tables, packed->header.media.volumes);
    for (uint32_t i = 0; i < source->instances.count; i++) {
        rs_instance_data *instance = &packed->instances[i];
        if (instance->flags & RS_INSTANCE_MOVES && instance->interior < source->volumes.count)
            volumes[instance->interior].carrier = i + 1;
        if (!add_medium(packed, &count, &instance->interior, source->volumes.count, error))
            return false;
    }
    uint32_t *material_media = rs_blob_at(&packed->tables, packed->header.media.material_media);
    for (uint32_t i = 0, next = (uint32_t)source->volumes.count; i < source->materials.count; i++) {
        const rs_material_data *material = &packed->materials[i];
        material_media[i] = 0;
        if (!(largest3(material->attenuation) > 0))
            continue;
        volumes[next] = (rs_volume_data){.absorption = material->attenuation, .densities = RS_NONE};
        material_media[i] = next++;
        if (!add_medium(packed, &count, &material_media[i], next, error))
            return false;
    }
    return true;
}

bool rs_pack_volumes(rs_packed_scene *packed, rs_error *error) {
    const rs_scene *source = &packed->source;
    rs_media_tables *tables = &packed->header.media;
    const uint64_t materials = source->materials.count;
    bool ok = rs_blob_reserve(&packed->tables, (source->volumes.count + materials) * sizeof(rs_volume_data),
                              &tables->volumes, error) &&
              rs_blob_reserve(&packed->tables, (2 + source->instances.count + materials) * sizeof(uint32_t),
                              &tables->medium_volumes, error) &&
              rs_blob_reserve(&packed->tables, materials * sizeof(uint32_t), &tables->material_media, error);
    for (uint64_t i = 0; ok && i < source->volumes.count; i++)
        ok = pack_volume(packed, i, error);
    return ok && number_media(packed, error);
}
