/* Finds the cells of a sparse grid: a table gives each region's table, and that gives each block's record. */
#ifndef KERNEL_VOLUME_SPARSE_H
#define KERNEL_VOLUME_SPARSE_H

#include "kernel_src/scene/offset.h"
#include "kernel_src/volume/layout.h"

/* These two take the coordinates of a block. */
RS_DEVICE uint32_t region_index(const RS_GLOBAL rs_volume_data *volume, uint32_t x, uint32_t y, uint32_t z) {
    const uint32_t width = ((uint32_t)volume->blocks[0] - 1) / RS_GRID_REGION + 1;
    const uint32_t height = ((uint32_t)volume->blocks[1] - 1) / RS_GRID_REGION + 1;
    return (z / RS_GRID_REGION * height + y / RS_GRID_REGION) * width + x / RS_GRID_REGION;
}

RS_DEVICE uint32_t index_in_region(uint32_t x, uint32_t y, uint32_t z) {
    return (z % RS_GRID_REGION * RS_GRID_REGION + y % RS_GRID_REGION) * RS_GRID_REGION + x % RS_GRID_REGION;
}

/* Where the table of the block's region starts; 0 if the region is empty. */
RS_DEVICE uint32_t sparse_region(const RS_GLOBAL rs_volume_data *volume, const RS_GLOBAL void *texels,
                                 uint32_t x, uint32_t y, uint32_t z) {
    return RS_OFFSET(uint32_t, texels, volume->regions)[region_index(volume, x, y, z)];
}

RS_DEVICE const RS_GLOBAL rs_block_data *sparse_block(const RS_GLOBAL rs_volume_data *volume,
                                                      const RS_GLOBAL void *texels, uint32_t x, uint32_t y,
                                                      uint32_t z) {
    const uint32_t region = sparse_region(volume, texels, x, y, z);
    const uint32_t record =
        region ? RS_OFFSET(uint32_t, texels, volume->regions)[region + index_in_region(x, y, z)] : 0;
    return RS_OFFSET(rs_block_data, texels, volume->maxima) + record;
}

/* The cell at (x, y, z), mixed with those after it on each axis by `share`. */
RS_DEVICE_COLD float sparse_density(const RS_GLOBAL rs_volume_data *volume, const RS_GLOBAL void *texels,
                                    uint32_t x, uint32_t y, uint32_t z, rs_vec3 share) {
    const uint32_t last = RS_GRID_BLOCK - 1;
    /* A bit for each axis on which the next cell lies in the next block. */
    const uint32_t crossing = (x % RS_GRID_BLOCK == last ? 1u : 0u) | (y % RS_GRID_BLOCK == last ? 2u : 0u) |
                              (z % RS_GRID_BLOCK == last ? 4u : 0u);
    const RS_GLOBAL rs_block_data *first =
        sparse_block(volume, texels, x / RS_GRID_BLOCK, y / RS_GRID_BLOCK, z / RS_GRID_BLOCK);
    float sum = 0.0f;
    for (uint32_t corner = 0; corner < 8; corner++) {
        const uint32_t i = x + (corner & 1), j = y + (corner >> 1 & 1), k = z + (corner >> 2);
        const float weight = (i > x ? share.x : 1.0f - share.x) * (j > y ? share.y : 1.0f - share.y) *
                             (k > z ? share.z : 1.0f - share.z);
        /* A cell beyond the grid has no weight. */
        if (!(weight > 0.0f))
            continue;
        const RS_GLOBAL rs_block_data *block =
            corner & crossing
                ? sparse_block(volume, texels, i / RS_GRID_BLOCK, j / RS_GRID_BLOCK, k / RS_GRID_BLOCK)
                : first;
        const uint64_t cell = (((uint64_t)block->levels * RS_GRID_BLOCK + k % RS_GRID_BLOCK) * RS_GRID_BLOCK +
                               j % RS_GRID_BLOCK) *
                                  RS_GRID_BLOCK +
                              i % RS_GRID_BLOCK;
        sum += weight * block->step * (float)RS_OFFSET(uint16_t, texels, volume->densities)[cell];
    }
    return sum;
}

#endif
