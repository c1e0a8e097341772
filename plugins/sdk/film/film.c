#include "plugins/sdk/film/film.h"

#include "kernel_src/base/vector.h"
#include "kernel_src/film/pixel.h"
#include "plugins/sdk/base/blob.h"
#include "plugins/sdk/base/sized.h"

#include <stdlib.h>

/* A path keeps its pixel's coordinates in 16 bits each. */
#define LONGEST_SIDE 65536u
/* So that one launch can clear a slab. */
#define LARGEST_SLAB_BYTES ((uint64_t)1 << 32)

static bool is_tile_span(uint32_t start, uint32_t length, uint32_t side) {
    return start % RS_TILE_SIZE == 0 && start < side && length > 0 && length <= side - start &&
           (length % RS_TILE_SIZE == 0 || start + length == side);
}

static bool read_layout(const rs_film *given, rs_device_film *film, rs_error *error) {
    if (given->width > LONGEST_SIDE || given->height > LONGEST_SIDE)
        return rs_fail(error, RS_ERROR_UNSUPPORTED, "an image's sides can be at most %u pixels",
                       LONGEST_SIDE);
    if (!is_tile_span(given->window.x, given->window.width, given->width) ||
        !is_tile_span(given->window.y, given->window.height, given->height))
        return rs_fail(error, RS_ERROR_INPUT, "the film's window must be whole tiles of the image");
    *film =
        (rs_device_film){.width = given->width,
                         .height = given->height,
                         .window = given->window,
                         .view = {.x = given->window.x, .y = given->window.y, .width = given->window.width}};
    return rs_film_read_channels(given->channels, film, error);
}

static uint64_t pixel_bytes(const rs_device_film *film) {
    return film->view.channels * sizeof(int64_t);
}

static bool allocate_slabs(rs_device *device, rs_device_film *film, rs_error *error) {
    const uint64_t row_bytes = film->window.width * pixel_bytes(film);
    const uint64_t limit = device->limits.max_allocation_bytes;
    const uint64_t tile_rows =
        (limit < LARGEST_SLAB_BYTES ? limit : LARGEST_SLAB_BYTES) / row_bytes / RS_TILE_SIZE;
    film->slab_rows = max_u((uint32_t)tile_rows, 1) * RS_TILE_SIZE;
    const uint32_t count = (film->window.height - 1) / film->slab_rows + 1;
    film->slabs = rs_allocate(count, sizeof *film->slabs, "the film", error);
    if (!film->slabs)
        return false;
    film->slab_count = count;
    for (uint32_t slab = 0; slab < count; slab++) {
        const uint64_t bytes =
            row_bytes * min_u(film->slab_rows, film->window.height - slab * film->slab_rows);
        if (!rs_memory_reserve(device, &film->slabs[slab], bytes, "the film", error) ||
            !rs_launch_clear(device, device->stream, &film->slabs[slab], bytes, error))
            return false;
    }
    return true;
}

bool rs_film_clear(rs_device *device, const rs_film *film, rs_error *error) {
    rs_film_release(device);
    device->film = rs_allocate(1, sizeof *device->film, "the film", error);
    const bool ok = device->film && read_layout(&RS_READ(rs_film, film), device->film, error) &&
                    allocate_slabs(device, device->film, error);
    if (rs_stream_finish(device, device->stream, ok, error))
        return true;
    rs_film_release(device);
    return false;
}

void rs_film_release(rs_device *device) {
    if (!device->film)
        return;
    for (uint32_t slab = 0; slab < device->film->slab_count; slab++)
        rs_memory_release(device, &device->film->slabs[slab]);
    free(device->film->slabs);
    free(device->film);
    device->film = NULL;
}

rs_rect rs_film_tile_rect(const rs_device_film *film, uint32_t tile) {
    const uint32_t across = (film->width - 1) / RS_TILE_SIZE + 1;
    const uint32_t x = tile % across * RS_TILE_SIZE;
    const uint32_t y = min_u(tile / across, film->height) * RS_TILE_SIZE;
    return (rs_rect){x, y, min_u(RS_TILE_SIZE, film->width - x),
                     y < film->height ? min_u(RS_TILE_SIZE, film->height - y) : RS_TILE_SIZE};
}

uint32_t rs_film_slab(const rs_device_film *film, uint32_t y) {
    return (y - film->window.y) / film->slab_rows;
}

rs_film_view rs_film_slab_view(const rs_device_film *film, uint32_t slab) {
    rs_film_view view = film->view;
    view.y += slab * film->slab_rows;
    return view;
}

static bool is_within(uint32_t start, uint32_t length, uint32_t outer_start, uint32_t outer_length) {
    return start >= outer_start && (uint64_t)start + length <= (uint64_t)outer_start + outer_length;
}

bool rs_film_check_rect(const rs_device *device, rs_rect rect, rs_error *error) {
    if (!device->film)
        return rs_fail(error, RS_ERROR_INPUT, "the device holds no film");
    const rs_rect window = device->film->window;
    if (is_within(rect.x, rect.width, window.x, window.width) &&
        is_within(rect.y, rect.height, window.y, window.height))
        return true;
    return rs_fail(error, RS_ERROR_INPUT, "the rectangle %ux%u at %u, %u leaves the film's window",
                   rect.width, rect.height, rect.x, rect.y);
}

/* Copies to `to` if that is not NULL, and otherwise from `from`. Rows that adjoin on both sides go together.
 */
static bool copy_rect(rs_device *device, rs_rect rect, char *to, const char *from, uint64_t row_stride,
                      rs_error *error) {
    if (!rs_film_check_rect(device, rect, error))
        return false;
    const rs_device_film *film = device->film;
    const uint64_t row_bytes = rect.width * pixel_bytes(film);
    const bool adjoining = rect.width == film->window.width && row_stride == row_bytes;
    bool ok = true;
    for (uint32_t row = 0; ok && row < rect.height && rect.width > 0;) {
        const uint32_t slab = rs_film_slab(film, rect.y + row);
        const rs_film_view view = rs_film_slab_view(film, slab);
        const uint32_t rows = adjoining ? min_u(rect.height, view.y + film->slab_rows - rect.y) - row : 1;
        const uint64_t offset = film_index(view, rect.x, rect.y + row) * sizeof(int64_t);
        rs_buffer *buffer = film->slabs[slab].buffer;
        ok = to ? device->backend->download(device->stream, to + row * row_stride, buffer, offset,
                                            rows * row_bytes, error)
                : device->backend->upload(device->stream, buffer, offset, from + row * row_stride,
                                          rows * row_bytes, error);
        row += rows;
    }
    return rs_stream_finish(device, device->stream, ok, error);
}

bool rs_film_read(rs_device *device, rs_rect rect, int64_t *sums, uint64_t row_stride, rs_error *error) {
    return copy_rect(device, rect, (char *)sums, NULL, row_stride, error);
}

bool rs_film_restore(rs_device *device, rs_rect rect, const int64_t *sums, uint64_t row_stride,
                     rs_error *error) {
    return copy_rect(device, rect, NULL, (const char *)sums, row_stride, error);
}
