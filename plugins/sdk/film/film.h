/* The film on the device: its window in rows, cut into slabs of whole tile rows that each fit one buffer. */
#ifndef SDK_FILM_FILM_H
#define SDK_FILM_FILM_H

#include "plugins/sdk/device/launch.h"

#define RS_MOST_CHANNELS 64

typedef struct rs_device_film {
    uint32_t width, height;
    rs_rect window;
    uint32_t channel_count;
    int32_t exponents[RS_MOST_CHANNELS];
    uint32_t slab_rows, slab_count;
    rs_memory *slabs;
} rs_device_film;

bool rs_film_clear(rs_device *device, const rs_film *film, rs_error *error);
bool rs_film_read(rs_device *device, rs_rect rect, int64_t *sums, uint64_t row_stride, rs_error *error);
bool rs_film_restore(rs_device *device, rs_rect rect, const int64_t *sums, uint64_t row_stride,
                     rs_error *error);
bool rs_film_convert(rs_device *device, const rs_conversion *conversion, rs_error *error);
void rs_film_release(rs_device *device);

/* Fails unless the device holds a film whose window contains `rect`. */
bool rs_film_check_rect(const rs_device *device, rs_rect rect, rs_error *error);

/* The slab that holds a row of the image, and what a kernel must know of it. */
uint32_t rs_film_slab(const rs_device_film *film, uint32_t y);
rs_film_view rs_film_slab_view(const rs_device_film *film, uint32_t slab);

#endif
