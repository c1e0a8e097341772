#include "plugins/sdk/learn/lesson.h"

#include "kernel_src/scene/offset.h"

#include <stdlib.h>

static bool append_tables(rs_lesson *lesson, rs_blob *buffer, rs_error *error) {
    const uint64_t cell_warp_bytes = RS_ESTIMATES * sizeof(rs_warp);
    uint32_t warps;
    /* A row of a warp then lies within one line of a cache. */
    if (!rs_blob_reserve(buffer, (0 - buffer->size) % 64, &warps, error))
        return false;
    if (!rs_blob_append(buffer, lesson->warps, lesson->cell_count * cell_warp_bytes, &warps, error))
        return false;
    for (uint32_t cell = 0; cell < lesson->cell_count; cell++)
        lesson->cells[cell].warps = warps + (uint32_t)(cell * cell_warp_bytes / RS_OFFSET_UNIT);
    return rs_blob_append(buffer, lesson->cells, lesson->cell_count * sizeof *lesson->cells,
                          &lesson->header.cells, error) &&
           rs_blob_append(buffer, lesson->grid, lesson->grid_entries * sizeof *lesson->grid,
                          &lesson->header.grid, error);
}

bool rs_learn_lesson(rs_lesson *lesson, rs_blob *buffer, rs_error *error) {
    const bool ok = rs_find_cells(lesson, error) && rs_spread_light(lesson, error) &&
                    rs_fit_warps(lesson, error) && rs_set_rates(lesson, error) &&
                    append_tables(lesson, buffer, error);
    free(lesson->grid);
    free(lesson->regions);
    free(lesson->region_of_record);
    free(lesson->radiance);
    free(lesson->scattered);
    free(lesson->warps);
    free(lesson->noise);
    free(lesson->cells);
    return ok;
}
