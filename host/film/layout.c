#include "host/film/layout.h"

#include "host/base/array.h"

#include <math.h>
#include <sys/param.h>

typedef enum channel_scale {
    COUNT,
    BITS,
    MORE,
    LIGHT,
    UNIT,
    DEPTH
} channel_scale;

#define GROUP_ROW(field, bit, scale, first, second, third) {GROUP_##field, scale, {first, second, third}},
static const struct known_group {
    channel_group group;
    channel_scale scale;
    const char *names[3];
} known_groups[] = {{GROUP_samples, COUNT, {"samples", "", ""}},
                    {GROUP_color, LIGHT, {"red", "green", "blue"}},
                    RS_FILM_GROUPS(GROUP_ROW)};

static uint32_t tiles_over(uint32_t pixels) {
    return (pixels + RS_TILE_SIZE - 1) / RS_TILE_SIZE;
}

film_layout layout_of(film_shape shape) {
    const uint32_t left = shape.crop.x / RS_TILE_SIZE, top = shape.crop.y / RS_TILE_SIZE;
    film_layout layout = {.shape = shape,
                          .across = tiles_over(shape.width),
                          .tiles = {left, top, tiles_over(shape.crop.x + shape.crop.width) - left,
                                    tiles_over(shape.crop.y + shape.crop.height) - top}};
    const int32_t exponents[] = {
        [LIGHT] = shape.light_exponent, [UNIT] = UNIT_EXPONENT, [DEPTH] = shape.depth_exponent};
    for (size_t group = 0; group < GROUP_COUNT; group++)
        layout.first[group] = RS_NONE;
    for (const struct known_group *row = known_groups; row < known_groups + COUNT_OF(known_groups); row++) {
        if (!(shape.groups >> row->group & 1))
            continue;
        layout.first[row->group] = MIN(layout.first[row->group], layout.channel_count);
        for (size_t i = 0; i < 3 && *row->names[i]; i++)
            layout.channels[layout.channel_count++] =
                (rs_film_channel){sizeof(rs_film_channel), exponents[row->scale], row->names[i]};
    }
    return layout;
}

static bool is_span_within(uint32_t start, uint32_t length, uint32_t side) {
    return side <= 65536 && start < side && length > 0 && length <= side - start;
}

bool shape_is_sound(const film_shape *shape) {
    return is_span_within(shape->crop.x, shape->crop.width, shape->width) &&
           is_span_within(shape->crop.y, shape->crop.height, shape->height) && (shape->groups & 3) == 3 &&
           shape->groups < 1U << GROUP_COUNT && labs(shape->light_exponent) <= 100 &&
           labs(shape->depth_exponent) <= 100;
}

uint32_t layout_tile_limit(const film_layout *layout) {
    return layout->across * tiles_over(layout->shape.height);
}

rs_rect layout_pixels(const film_layout *layout, rs_rect tiles) {
    return rect_overlap((rs_rect){tiles.x * RS_TILE_SIZE, tiles.y * RS_TILE_SIZE, tiles.width * RS_TILE_SIZE,
                                  tiles.height * RS_TILE_SIZE},
                        (rs_rect){0, 0, layout->shape.width, layout->shape.height});
}

rs_rect layout_tile_rect(const film_layout *layout, uint32_t tile) {
    return layout_pixels(layout, (rs_rect){tile % layout->across, tile / layout->across, 1, 1});
}

rs_rect layout_window(const film_layout *layout, uint32_t most_tiles, uint32_t tile) {
    const rs_rect all = layout->tiles;
    const uint32_t width = MIN(all.width, most_tiles), height = most_tiles / width;
    const uint32_t x = tile % layout->across, y = tile / layout->across;
    return rect_overlap((rs_rect){x - (x - all.x) % width, y - (y - all.y) % height, width, height}, all);
}

rs_film layout_film(const film_layout *layout, rs_rect window) {
    return (rs_film){sizeof(rs_film), layout->shape.width, layout->shape.height,
                     layout_pixels(layout, window),
                     (rs_array){layout->channels, layout->channel_count, sizeof(rs_film_channel)}};
}

float layout_dark_level(const film_layout *layout, int stops_below) {
    return ldexpf(1, TYPICAL_SUM_BITS - stops_below - layout->shape.light_exponent);
}

bool rect_contains(rs_rect rect, uint32_t x, uint32_t y) {
    return x >= rect.x && x - rect.x < rect.width && y >= rect.y && y - rect.y < rect.height;
}

rs_rect rect_overlap(rs_rect a, rs_rect b) {
    const uint32_t left = MAX(a.x, b.x), top = MAX(a.y, b.y);
    const uint32_t right = MIN(a.x + a.width, b.x + b.width), bottom = MIN(a.y + a.height, b.y + b.height);
    return (rs_rect){left, top, right > left ? right - left : 0, bottom > top ? bottom - top : 0};
}
