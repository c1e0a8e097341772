/* Measures tiles: a kernel gives a value for each pixel of a batch of them, and a reduction sums each tile.
 */
#include "plugins/sdk/film/film.h"

#include "kernel_src/film/measure.h"
#include "plugins/sdk/base/blob.h"
#include "plugins/sdk/base/sized.h"
#include "plugins/sdk/parallel/blocks.h"

#include <assert.h>
#include <stdlib.h>

static_assert((int)RS_QUANTITY_NOISE == RS_MEASURE_NOISE &&
                  (int)RS_QUANTITY_LIT_AREA == RS_MEASURE_LIT_AREA &&
                  (int)RS_QUANTITY_LOG_LUMINANCE == RS_MEASURE_LOG_LUMINANCE,
              "the kernel's quantities are those of the ABI");

enum {
    TILE_PIXELS = RS_TILE_SIZE * RS_TILE_SIZE,
    BATCH_TILES = 1024 /* Enough pixels to fill a GPU, in a small buffer. */
};

typedef struct measure_buffers {
    rs_workspace space;
    uint32_t *corners;
    rs_memory device_corners, pixels;
} measure_buffers;

static bool check_request(const rs_device *device, const rs_measurement *request, rs_error *error) {
    if (!device->film)
        return rs_fail(error, RS_ERROR_INPUT, "the device holds no film");
    if (request->quantity < RS_MEASURE_NOISE || request->quantity > RS_MEASURE_LOG_LUMINANCE)
        return rs_fail(error, RS_ERROR_UNSUPPORTED, "this device has no measure %u", request->quantity);
    if (request->quantity == RS_MEASURE_NOISE && !device->film->view.even)
        return rs_fail(error, RS_ERROR_INPUT, "measuring noise needs the film's channel 'even'");
    return request->floor > 0 || rs_fail(error, RS_ERROR_INPUT, "a measure's floor must be above 0");
}

static bool find_corners(const rs_device *device, rs_array tiles, uint32_t *corners, rs_error *error) {
    for (uint64_t i = 0; i < tiles.count; i++) {
        const rs_rect rect = rs_film_tile_rect(device->film, *RS_ELEMENT(uint32_t, tiles, i));
        if (!rs_film_check_rect(device, rect, error))
            return false;
        corners[i] = rect.x | rect.y << 16;
    }
    return true;
}

/* A launch sees one buffer of the film, so a batch ends where the tiles leave a slab. */
static bool measure_batches(rs_device *device, const rs_measurement *request, measure_buffers *buffers,
                            uint32_t most, rs_error *error) {
    const rs_device_film *film = device->film;
    for (uint32_t first = 0, count; first < request->tiles.count; first += count) {
        const uint32_t slab = rs_film_slab(film, buffers->corners[first] >> 16);
        for (count = 1; count < most && first + count < request->tiles.count; count++)
            if (rs_film_slab(film, buffers->corners[first + count] >> 16) != slab)
                break;
        rs_arguments arguments = {
            .stream = device->stream,
            .buffers = {film->slabs[slab].buffer, buffers->pixels.buffer, buffers->device_corners.buffer}};
        arguments.values.measure = (rs_measure_values){rs_film_slab_view(film, slab),
                                                       film->width,
                                                       film->height,
                                                       first,
                                                       count,
                                                       request->quantity,
                                                       request->floor};
        float sums[BATCH_TILES];
        if (!rs_launch_kernel(device, RS_KERNEL_measure_pixels, count * TILE_PIXELS, &arguments, error) ||
            !rs_reduce_each(&buffers->space, RS_REDUCE_SUM, buffers->pixels.buffer, TILE_PIXELS, count, sums,
                            error))
            return false;
        for (uint32_t i = 0; i < count; i++)
            request->results[first + i] = sums[i];
    }
    return true;
}

bool rs_film_measure(rs_device *device, const rs_measurement *measurement, rs_error *error) {
    const rs_measurement request = RS_READ(rs_measurement, measurement);
    if (!check_request(device, &request, error))
        return false;
    /* The values of as many tiles as a slab holds are smaller than that slab, and so fit one buffer. */
    const uint32_t slab_tiles =
        device->film->slab_rows / RS_TILE_SIZE * (device->film->window.width / RS_TILE_SIZE);
    const uint32_t most = max_u(1, min_u(min_u(BATCH_TILES, slab_tiles), (uint32_t)request.tiles.count));
    measure_buffers buffers = {.space = {.device = device, .stream = device->stream},
                               .corners =
                                   rs_allocate(request.tiles.count, sizeof *buffers.corners, "tiles", error)};
    bool ok = buffers.corners && find_corners(device, request.tiles, buffers.corners, error) &&
              rs_memory_fill(device, &buffers.device_corners, buffers.corners,
                             request.tiles.count * sizeof *buffers.corners, "tiles", error) &&
              rs_memory_reserve(device, &buffers.pixels, sizeof(float) * TILE_PIXELS * most,
                                "measuring the film", error) &&
              measure_batches(device, &request, &buffers, most, error);
    ok = rs_stream_finish(device, device->stream, ok, error);
    rs_memory_release(device, &buffers.pixels);
    rs_memory_release(device, &buffers.device_corners);
    rs_workspace_release(&buffers.space);
    free(buffers.corners);
    return ok;
}
