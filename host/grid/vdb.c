#include "host/grid/vdb.h"

#include "host/base/readers.h"
#include "host/grid/grid_reader.h"

#include <assert.h>
#include <inttypes.h>
#include <strings.h>

static_assert(sizeof(vdb_brick) == sizeof(rs_brick) &&
                  offsetof(vdb_brick, highest) == offsetof(rs_brick, highest),
              "the reader's bricks go to devices as they are");
static_assert(VDB_MAX_SIDE == GRID_MAX_SIDE, "the reader keeps the limit");

#define LEVELS_BYTES sizeof(uint16_t[RS_BRICK_SIDE][RS_BRICK_SIDE][RS_BRICK_SIDE])

/* Takes an array off the end of what is left. */
static bool take_last(byte_cursor *rest, uint64_t count, size_t stride, rs_array *out) {
    if (count > cursor_left(rest) / stride)
        return false;
    rest->end -= count * stride;
    *out = (rs_array){rest->end, count, stride};
    return true;
}

static bool take_surface(byte_cursor *rest, const vdb_section *about, vdb_content *out) {
    rs_array points, quads;
    if (!take_last(rest, about->lengths[1], sizeof(uint32_t[4]), &quads) ||
        !take_last(rest, about->lengths[0], sizeof(float[3]), &points))
        return false;
    out->points = points.data;
    out->point_count = points.count;
    out->quads = quads.data;
    out->quad_count = quads.count;
    for (size_t i = 0; i < 4 * quads.count; i++)
        if (out->quads[i] >= points.count)
            return false;
    return true;
}

static bool take_bricks(byte_cursor *rest, grid *out) {
    if (!take_last(rest, out->about.lengths[1], sizeof(rs_brick), &out->bricks) ||
        !take_last(rest, out->about.lengths[0], LEVELS_BYTES, &out->levels))
        return false;
    const rs_brick *bricks = out->bricks.data;
    for (size_t i = 0; i < 3 * out->bricks.count; i++)
        if (bricks[i / 3].levels >= out->levels.count ||
            (uint64_t)bricks[i / 3].place[i % 3] * RS_BRICK_SIDE >= out->about.counts[i % 3])
            return false;
    return true;
}

static bool take_section(byte_cursor *rest, grid *made, vdb_content *out) {
    const vdb_section *about = &made->about;
    rs_array last;
    if (!take_last(rest, 1, sizeof *about, &last))
        return false;
    memcpy(&made->about, last.data, sizeof *about);
    made->is_heat = strcasecmp(about->name, "temperature") == 0;
    made->shape.placed = true;
    for (size_t row = 0; row < 3; row++) {
        made->shape.counts[row] = about->size[row];
        made->shape.to_file[row][3] = about->to_file[row][3];
        for (size_t axis = 0; axis < 3; axis++) {
            made->shape.to_file[row][axis] = about->to_file[row][axis] * about->size[axis];
            made->shape.to_file[row][3] += about->to_file[row][axis] * about->first[axis];
        }
    }
    return about->is_level_set ? take_surface(rest, about, out) : take_bricks(rest, made);
}

bool vdb_read(const input_file *file, const warnings *sink, vdb_content *out, rs_error *error) {
    *out = (vdb_content){0};
    input_file answer = {.path = file->path};
    if (!file_starts_with(file, " BDV"))
        return FAIL_IN_FILE(error, file->path, 0, "not an OpenVDB file: it does not start as one does");
    if (!reader_run(&(reader_request){.kind = READER_VDB, .argument = file->grid_name}, &answer, error))
        return false;
    byte_cursor rest = cursor_over(answer.data, answer.size);
    bool sound = true;
    for (; sound && out->count < COUNT_OF(out->grids) && cursor_left(&rest); out->count++) {
        out->grids[1] = out->grids[0];
        out->grids[0] = (grid){0};
        sound = take_section(&rest, &out->grids[0], out);
    }
    out->grids[0].stored = answer;
    if (!sound || !out->count || cursor_left(&rest))
        return FAIL_IN_FILE(error, file->path, 0, "the file is damaged");
    for (grid *each = out->grids; each < out->grids + out->count; each++) {
        if (!grid_check_shape(&each->shape, file->path, error))
            return false;
        if (each->about.replaced_count)
            warn_input(sink, "%s: %" PRIu64 " values of '%s' are negative or not finite, and count as 0",
                       file->path, each->about.replaced_count, each->about.name);
    }
    return true;
}

void vdb_read_slice(const grid *sparse, uint32_t z, float *values) {
    const uint32_t *size = sparse->about.size, *first = sparse->about.first, cell_z = z + first[2];
    const rs_brick *brick = sparse->bricks.data, *const end = brick + sparse->bricks.count;
    for (size_t count = sparse->bricks.count; count;) {
        const bool is_before = brick[count / 2].place[2] < cell_z / RS_BRICK_SIDE;
        brick += is_before ? count / 2 + 1 : 0;
        count = (count - is_before) / 2;
    }
    memset(values, 0, sizeof *values * size[0] * size[1]);
    const size_t sheet = (size_t)RS_BRICK_SIDE * RS_BRICK_SIDE;
    const uint16_t *levels = (const uint16_t *)sparse->levels.data + cell_z % RS_BRICK_SIDE * sheet;
    for (; brick < end && brick->place[2] == cell_z / RS_BRICK_SIDE; brick++)
        for (uint32_t i = 0; i < sheet; i++) {
            const uint32_t x = brick->place[0] * RS_BRICK_SIDE + i % RS_BRICK_SIDE - first[0],
                           y = brick->place[1] * RS_BRICK_SIDE + i / RS_BRICK_SIDE - first[1];
            if (x < size[0] && y < size[1])
                values[(size_t)y * size[0] + x] =
                    (float)(levels[brick->levels * sheet * RS_BRICK_SIDE + i] / 65535.0 * brick->highest);
        }
}
