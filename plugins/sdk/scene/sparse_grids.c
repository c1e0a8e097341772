/* Packs a sparse grid into the tables that kernel_src/volume/sparse.h reads. */
#include "plugins/sdk/scene/pack.h"

#include "kernel_src/volume/sparse.h"

#include <assert.h>
#include <string.h>

static_assert(RS_BRICK_SIDE == RS_GRID_BLOCK, "a brick becomes a block");

enum {
    BRICK_CELLS = RS_BRICK_SIDE * RS_BRICK_SIDE * RS_BRICK_SIDE,
    REGION_BLOCKS = RS_GRID_REGION * RS_GRID_REGION * RS_GRID_REGION,
    MOST_REGIONS = 1 << 28
};

typedef struct sparse_tables {
    const rs_volume_data *volume;
    rs_blob regions, records;
} sparse_tables;

static bool append_zeros(rs_blob *blob, uint64_t bytes, uint32_t *offset, rs_error *error) {
    if (!rs_blob_reserve(blob, bytes, offset, error))
        return false;
    memset(rs_blob_at(blob, *offset), 0, bytes);
    return true;
}

/* Makes the record if need be. It lasts until the next call; NULL after a failure. */
static rs_block_data *find_record(sparse_tables *tables, const uint32_t block[3], rs_error *error) {
    const uint32_t region = region_index(tables->volume, block[0], block[1], block[2]);
    uint32_t *words = rs_blob_at(&tables->regions, 0);
    if (!words[region]) {
        const uint64_t start = tables->regions.size / sizeof *words;
        if (start > UINT32_MAX - REGION_BLOCKS) {
            rs_fail(error, RS_ERROR_UNSUPPORTED, "a sparse grid's tables take over 16 GB");
            return NULL;
        }
        if (!append_zeros(&tables->regions, REGION_BLOCKS * sizeof *words, &(uint32_t){0}, error))
            return NULL;
        words = rs_blob_at(&tables->regions, 0);
        words[region] = (uint32_t)start;
    }
    uint32_t *record = &words[words[region] + index_in_region(block[0], block[1], block[2])];
    return *record || append_zeros(&tables->records, sizeof(rs_block_data), record, error)
               ? rs_blob_at(&tables->records, *record)
               : NULL;
}

/* Filtering carries a brick's outermost cells into the 26 blocks around it. Gives the highest level that
 * reaches each block, by taking one axis at a time from 8 cells to 3 blocks. */
static void find_reach(const uint16_t *levels, uint16_t reach[27]) {
    uint16_t rows[3 * 64], sheets[9 * 8];
    const uint16_t *from = levels;
    uint16_t *const stages[] = {rows, sheets, reach};
    for (size_t stage = 0, count = 64; stage < 3; from = stages[stage++], count = count / 8 * 3)
        for (size_t i = 0; i < count; i++) {
            const uint16_t *line = from + RS_BRICK_SIDE * i;
            uint32_t most = 0;
            for (size_t cell = 0; cell < RS_BRICK_SIDE; cell++)
                most = max_u(most, line[cell]);
            stages[stage][i] = line[0];
            stages[stage][count + i] = (uint16_t)most;
            stages[stage][2 * count + i] = line[RS_BRICK_SIDE - 1];
        }
}

static bool add_brick(sparse_tables *tables, const rs_grid *grid, const rs_brick *brick, rs_error *error) {
    const int32_t *blocks = tables->volume->blocks;
    if (brick->levels >= grid->levels.count || brick->place[0] >= (uint32_t)blocks[0] ||
        brick->place[1] >= (uint32_t)blocks[1] || brick->place[2] >= (uint32_t)blocks[2])
        return rs_fail(error, RS_ERROR_INPUT, "a brick lies outside its grid, or names levels that it lacks");
    const float step = brick->highest / UINT16_MAX;
    uint16_t reach[27];
    find_reach(RS_ELEMENT(uint16_t, grid->levels, brick->levels), reach);
    for (uint32_t i = 0; i < 27; i++) {
        const uint32_t block[3] = {brick->place[0] + i % 3 - 1, brick->place[1] + i / 3 % 3 - 1,
                                   brick->place[2] + i / 9 - 1};
        if (!reach[i] || block[0] >= (uint32_t)blocks[0] || block[1] >= (uint32_t)blocks[1] ||
            block[2] >= (uint32_t)blocks[2])
            continue;
        rs_block_data *record = find_record(tables, block, error);
        if (!record)
            return false;
        record->bound = max_f(record->bound, step * reach[i]);
        if (memcmp(block, brick->place, sizeof block) == 0) {
            record->levels = brick->levels;
            record->step = step;
        }
    }
    return true;
}

bool rs_pack_sparse_grid(const rs_grid *grid, rs_blob *texels, rs_volume_data *packed, rs_error *error) {
    static_assert(sizeof(rs_block_data) == RS_OFFSET_UNIT, "a record's offset is its index");
    uint64_t regions = 1;
    for (int axis = 0; axis < 3; axis++)
        regions *= (uint64_t)(packed->blocks[axis] - 1) / RS_GRID_REGION + 1;
    if (regions > MOST_REGIONS || grid->levels.count == 0)
        return rs_fail(error, RS_ERROR_INPUT, "a sparse grid must have levels, and at most 2^49 cells");
    sparse_tables tables = {.volume = packed};
    uint32_t start;
    bool ok = append_zeros(&tables.regions, regions * sizeof(uint32_t), &start, error) &&
              append_zeros(&tables.records, sizeof(rs_block_data), &start, error);
    for (uint64_t i = 0; ok && i < grid->bricks.count; i++)
        ok = add_brick(&tables, grid, RS_ELEMENT(rs_brick, grid->bricks, i), error);
    ok = ok && rs_blob_append(texels, tables.regions.bytes, tables.regions.size, &packed->regions, error) &&
         rs_blob_append(texels, tables.records.bytes, tables.records.size, &packed->maxima, error);
    rs_blob_free(&tables.regions);
    rs_blob_free(&tables.records);
    const size_t size = BRICK_CELLS * sizeof(uint16_t);
    ok = ok && rs_blob_reserve(texels, grid->levels.count * size, &packed->densities, error);
    for (uint64_t i = 0; ok && i < grid->levels.count; i++)
        memcpy((char *)rs_blob_at(texels, packed->densities) + i * size, RS_ELEMENT(char, grid->levels, i),
               size);
    return ok;
}
