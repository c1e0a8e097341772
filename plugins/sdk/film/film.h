/* The film on the device: its window in rows, cut into slabs of whole tile rows that each fit one buffer. */
#ifndef SDK_FILM_FILM_H
#define SDK_FILM_FILM_H

#include "plugins/sdk/device/launch.h"

#define RS_MOST_CHANNELS 128

typedef struct rs_device_film {
    uint32_t width, height;
    rs_rect window;
    rs_film_view view; /* Of the first slab. */
    int32_t exponents[RS_MOST_CHANNELS];
    uint32_t slab_rows, slab_count;
    rs_memory *slabs;
} rs_device_film;

bool rs_film_clear(rs_device *device, const rs_film *film, rs_error *error);
bool rs_film_read(rs_device *device, rs_rect rect, int64_t *sums, uint64_t row_stride, rs_error *error);
bool rs_film_restore(rs_device *device, rs_rect rect, const int64_t *sums, uint64_t row_stride,
                     rs_error *error);
bool rs_film_convert(rs_device *device, const rs_conversion *conversion, rs_error *error);
bool rs_film_measure(rs_device *device, const rs_measurement *measurement, rs_error *error);
void rs_film_release(rs_device *device);

/* Fills in the film's exponents, and what its view says of channels. */
bool rs_film_read_channels(rs_array channels, rs_device_film *film, rs_error *error);

/* Calls add("film", ".", NAME) for each channel that a film may have. */
void rs_film_list_features(void (*add)(const char *stem, const char *separator, const char *ending));

/* Fails unless the device holds a film whose window contains `rect`. */
bool rs_film_check_rect(const rs_device *device, rs_rect rect, rs_error *error);

/* The pixels of a tile; for one past the image, a rectangle that no window contains. */
rs_rect rs_film_tile_rect(const rs_device_film *film, uint32_t tile);

/* The slab that holds a row of the image, and what a kernel must know of it. */
uint32_t rs_film_slab(const rs_device_film *film, uint32_t y);
rs_film_view rs_film_slab_view(const rs_device_film *film, uint32_t slab);

#endif
