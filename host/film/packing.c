/* Packs a tile's sums, as docs/film-files.md gives: each value's difference from the pixel before, in as many
 * bytes as it needs. That is some 40% of the plain size, and takes a few nanoseconds a value. */
#include "host/film/film.h"

#include <string.h>

enum {
    LONGEST_VALUE_BYTES = 10,
    MORE = 0x80
};

static size_t value_count(const film_layout *layout, rs_rect rect) {
    return (size_t)rect.width * rect.height * layout->channel_count;
}

static uint8_t *pack_value(uint8_t *at, uint64_t difference) {
    uint64_t folded = difference << 1 ^ (0 - (difference >> 63));
    for (; folded >= MORE; folded >>= 7)
        *at++ = (uint8_t)(folded | MORE);
    *at++ = (uint8_t)folded;
    return at;
}

static uint64_t unpack_value(const uint8_t **at) {
    uint64_t folded = 0;
    unsigned shift = 0;
    for (; **at & MORE; shift += 7)
        folded |= (uint64_t)(*(*at)++ - MORE) << shift;
    folded |= (uint64_t)(*(*at)++) << shift;
    return folded >> 1 ^ (0 - (folded & 1));
}

bool film_store_tile(film *sums, uint32_t tile, const int64_t *pixels, size_t row_stride, uint32_t samples) {
    const rs_rect rect = layout_tile_rect(&sums->layout, tile);
    const uint32_t channels = sums->layout.channel_count;
    uint8_t *const packed = allocate_array(value_count(&sums->layout, rect), LONGEST_VALUE_BYTES);
    if (!packed)
        return false;
    uint8_t *at = packed;
    uint64_t before[MAX_CHANNELS] = {0};
    for (size_t y = 0; y < rect.height; y++) {
        const int64_t *value = pixels + y * row_stride;
        for (uint32_t x = 0; x < rect.width; x++)
            for (uint32_t c = 0; c < channels; c++, value++) {
                at = pack_value(at, (uint64_t)*value - before[c]);
                before[c] = (uint64_t)*value;
            }
    }
    film_tile *stored = &sums->tiles[tile];
    free(stored->packed);
    stored->packed_bytes = (uint32_t)(at - packed);
    stored->packed = shrink_block(packed, stored->packed_bytes);
    stored->samples = samples;
    return true;
}

void film_load_tile(const film *sums, uint32_t tile, int64_t *pixels, size_t row_stride) {
    const rs_rect rect = layout_tile_rect(&sums->layout, tile);
    const uint32_t channels = sums->layout.channel_count;
    const uint8_t *at = sums->tiles[tile].packed;
    uint64_t before[MAX_CHANNELS] = {0};
    for (size_t y = 0; y < rect.height; y++) {
        int64_t *value = pixels + y * row_stride;
        if (!at)
            memset(value, 0, sizeof *value * rect.width * channels);
        for (uint32_t x = 0; at && x < rect.width; x++)
            for (uint32_t c = 0; c < channels; c++)
                *value++ = (int64_t)(before[c] += unpack_value(&at));
    }
}

/* Rounds to the nearest. */
static int64_t shifted_down(int64_t sum, int32_t bits) {
    return bits == 0 ? sum : bits > 63 ? 0 : ((sum >> (bits - 1)) >> 1) + ((sum >> (bits - 1)) & 1);
}

bool film_rescale(film *sums, int32_t light_exponent, int32_t depth_exponent, rs_error *error) {
    const film_layout before = sums->layout;
    film_shape shape = before.shape;
    if (shape.light_exponent == light_exponent && shape.depth_exponent == depth_exponent)
        return true;
    shape.light_exponent = light_exponent;
    shape.depth_exponent = depth_exponent;
    sums->layout = layout_of(shape);
    const size_t row_stride = (size_t)RS_TILE_SIZE * before.channel_count;
    int64_t *pixels = calloc(RS_TILE_SIZE * row_stride, sizeof *pixels);
    bool stored = pixels != NULL;
    for (uint32_t tile = 0; stored && tile < layout_tile_limit(&before); tile++) {
        if (!sums->tiles[tile].samples)
            continue;
        film_load_tile(sums, tile, pixels, row_stride);
        for (size_t i = 0; i < RS_TILE_SIZE * row_stride; i++) {
            const size_t c = i % before.channel_count;
            pixels[i] =
                shifted_down(pixels[i], before.channels[c].exponent - sums->layout.channels[c].exponent);
        }
        stored = film_store_tile(sums, tile, pixels, row_stride, sums->tiles[tile].samples);
    }
    free(pixels);
    return stored || FAIL_MEMORY(error, "the film");
}

bool film_is_packed_tile(const film_layout *layout, uint32_t tile, const uint8_t *bytes, size_t size) {
    size_t values = 0, open_bytes = 0;
    for (size_t i = 0; i < size && open_bytes < LONGEST_VALUE_BYTES; i++) {
        values += bytes[i] < MORE;
        open_bytes = bytes[i] < MORE ? 0 : open_bytes + 1;
    }
    return open_bytes == 0 && values == value_count(layout, layout_tile_rect(layout, tile));
}
