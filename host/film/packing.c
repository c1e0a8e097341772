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

/* Works in place. A channel keeps its name, and so the address of its name, in every layout. */
static void reduce_pixels(const film_layout *before, const film_layout *after, int64_t *values,
                          size_t pixels) {
    int64_t *out = values;
    for (size_t i = 0; i < pixels; i++)
        for (uint32_t from = 0, to = 0; from < before->channel_count; from++, values++)
            if (to < after->channel_count && before->channels[from].name == after->channels[to].name)
                *out++ =
                    shifted_down(*values, before->channels[from].exponent - after->channels[to++].exponent);
}

bool film_reduce(film *sums, film_shape shape, rs_error *error) {
    const film before = *sums; /* Shares the tiles. */
    const film_shape *old = &before.layout.shape;
    if (shape.light_exponent == old->light_exponent && shape.depth_exponent == old->depth_exponent &&
        shape.groups == old->groups)
        return true;
    sums->layout = layout_of(shape);
    int64_t *values = calloc((size_t)RS_TILE_SIZE * RS_TILE_SIZE * MAX_CHANNELS, sizeof *values);
    bool stored = values != NULL;
    for (uint32_t tile = 0; stored && tile < layout_tile_limit(&sums->layout); tile++) {
        if (!sums->tiles[tile].samples)
            continue;
        const rs_rect rect = layout_tile_rect(&sums->layout, tile);
        film_load_tile(&before, tile, values, (size_t)rect.width * before.layout.channel_count);
        reduce_pixels(&before.layout, &sums->layout, values, (size_t)rect.width * rect.height);
        stored = film_store_tile(sums, tile, values, (size_t)rect.width * sums->layout.channel_count,
                                 sums->tiles[tile].samples);
    }
    free(values);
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
