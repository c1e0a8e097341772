/* The shape of a film: its size, the tiles that it renders, and its channels with their scales. */
#ifndef HOST_FILM_LAYOUT_H
#define HOST_FILM_LAYOUT_H

#include "common/channels.h"
#include "host/base/error.h"

#include <stddef.h>

/* Channels come in groups, which a film has whole or not at all, and in this order. */
#define GROUP_CONSTANT(field, bit, scale, first, second, third) GROUP_##field = (bit),
typedef enum channel_group {
    GROUP_samples,
    GROUP_color,
    RS_FILM_GROUPS(GROUP_CONSTANT) GROUP_COUNT,
    GROUP_catcher = GROUP_catcher_lit
} channel_group;

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define PLUS_CHANNELS(field, bit, scale, first, second, third) +1 + (sizeof(second) > 1) + (sizeof(third) > 1)
enum {
    CHANNEL_SAMPLES,
    CHANNEL_RED,
    MAX_CHANNELS = 4 RS_FILM_GROUPS(PLUS_CHANNELS),
    UNIT_EXPONENT = 24,   /* Of the channels whose contributions are at most 1. */
    TYPICAL_SUM_BITS = 24 /* The light's exponent puts the scene's typical radiance near this power of 2. */
};

/* The denoiser needs the first of these. With the second it can also weigh its result by the noise. */
#define GUIDE_GROUPS (1U << GROUP_albedo | 1U << GROUP_normal)
#define DENOISING_GROUPS (GUIDE_GROUPS | 1U << GROUP_even)

/* From the first channel of GROUP_catcher. */
enum {
    CATCHER_LIT,
    CATCHER_UNSHADOWED,
    CATCHER_COVERAGE,
    CATCHER_BEHIND
};

typedef struct film_shape {
    uint32_t width, height;
    rs_rect crop;
    uint32_t groups; /* A bit for each; the first two are always set. */
    int32_t light_exponent, depth_exponent;
    bool clear_background; /* [film] transparent: a caught shadow goes into alpha. */
} film_shape;

typedef struct film_layout {
    film_shape shape;
    uint32_t across; /* Tiles in a row of the image. */
    rs_rect tiles;   /* Those that touch the crop, counted in tiles. */
    uint32_t channel_count;
    rs_film_channel channels[MAX_CHANNELS];
    uint32_t first[GROUP_COUNT]; /* Each group's first channel, or RS_NONE. */
} film_layout;

film_layout layout_of(film_shape shape);

/* Whether the shape is one that a scene can give; for shapes read from files. */
bool shape_is_sound(const film_shape *shape);

static inline bool layout_has(const film_layout *layout, channel_group group) {
    return layout->first[group] != RS_NONE;
}

static inline bool layout_has_guides(const film_layout *layout) {
    return (layout->shape.groups & GUIDE_GROUPS) == GUIDE_GROUPS;
}

/* One more than the image's last tile. */
uint32_t layout_tile_limit(const film_layout *layout);

/* The pixels of a block of tiles, and of one tile, cut by the image's edge. */
rs_rect layout_pixels(const film_layout *layout, rs_rect tiles);
rs_rect layout_tile_rect(const film_layout *layout, uint32_t tile);

/* Cuts the layout's tiles into windows of at most `most_tiles`, as wide as they can be, and gives the one
 * that holds `tile`. It is counted in tiles. */
rs_rect layout_window(const film_layout *layout, uint32_t most_tiles, uint32_t tile);

/* The number of a window's tile, where `index` counts along its rows. */
static inline uint32_t layout_window_tile(const film_layout *layout, rs_rect window, size_t index) {
    return (uint32_t)((window.y + index / window.width) * layout->across + window.x + index % window.width);
}

/* For clear_film(); borrows the channels. */
rs_film layout_film(const film_layout *layout, rs_rect window);

/* A radiance far enough below the scene's typical one to count as black. */
float layout_dark_level(const film_layout *layout, int stops_below);

bool rect_contains(rs_rect rect, uint32_t x, uint32_t y);
rs_rect rect_overlap(rs_rect a, rs_rect b);

#endif
