/* Packs the world, and the distribution by which its image is sampled.
 *
 * Only what rises above the image's mean is sampled: scattered rays find the even rest with less noise (MIS
 * compensation, Karlik et al. 2019). So a constant world costs no shadow rays at all. */
#include "plugins/sdk/scene/pack.h"

#include "common/threads.h"

#include <stdlib.h>

typedef struct world_node {
    rs_world_data data;
    uint32_t image;
    float strength;
} world_node;

#define RS_NODE world_node
const rs_node_kind rs_world_nodes = {"world", RS_WORDS("constant", "image"),
                                     RS_PARAMETERS(RS_WORLD_PARAMETERS)};

enum {
    WORLD_CONSTANT,
    WORLD_IMAGE
};

typedef struct world_builder {
    rs_image image;
    float strength;
    uint32_t width, height;
    rs_world_texel *texels;
    uint32_t *distributions;
    double *row_sums;
    float floor; /* The radiance that is left to scattered rays. */
} world_builder;

static double row_sine(const world_builder *builder, size_t row) {
    return sin(M_PI * ((double)row + 0.5) / builder->height);
}

static void copy_row(void *context, size_t row) {
    const world_builder *builder = context;
    const float *from = RS_ELEMENT(float, builder->image.rows, row);
    const size_t step = builder->image.channels >= 3 ? 1 : 0;
    rs_world_texel *to = builder->texels + row * builder->width;
    double sum = 0;
    for (uint32_t x = 0; x < builder->width; x++, from += builder->image.channels) {
        const rs_vec3 radiance = scale3(vec3(from[0], from[step], from[2 * step]), builder->strength);
        to[x] = (rs_world_texel){min3(radiance, splat3(1e30f)), 0};
        sum += mean3(to[x].radiance);
    }
    builder->row_sums[row] = sum * row_sine(builder, row);
}

/* Turns the weights in words[1] to words[bins] into a distribution, and returns their sum. */
static double make_distribution(uint32_t *words, uint32_t bins) {
    double total = 0;
    for (uint32_t bin = 1; bin <= bins; bin++)
        total += bits_to_float(words[bin]);
    const double scale = total > 0 ? 1 / total : 0;
    double sum = 0;
    words[0] = float_to_bits(0);
    for (uint32_t bin = 1; bin <= bins; bin++) {
        sum += bits_to_float(words[bin]);
        words[bin] = float_to_bits(sum == total && total > 0 ? 1.0f : (float)(sum * scale));
    }
    uint32_t bin = 0;
    for (uint32_t step = 0; step <= RS_GUIDE_STEPS; step++) {
        while (bin + 1 < bins && bits_to_float(words[bin + 1]) <= (float)step / RS_GUIDE_STEPS)
            bin++;
        words[bins + 1 + step] = bin;
    }
    return total;
}

static uint32_t *row_distribution(const world_builder *builder, size_t row) {
    return builder->distributions + RS_DISTRIBUTION_WORDS(builder->height) +
           row * RS_DISTRIBUTION_WORDS(builder->width);
}

static void distribute_row(void *context, size_t row) {
    const world_builder *builder = context;
    uint32_t *words = row_distribution(builder, row);
    const rs_world_texel *texels = builder->texels + row * builder->width;
    for (uint32_t x = 0; x < builder->width; x++)
        words[1 + x] = float_to_bits(max_f(mean3(texels[x].radiance) - builder->floor, 0));
    builder->row_sums[row] = make_distribution(words, builder->width) * row_sine(builder, row);
}

static float bin_chance(const uint32_t *words, size_t bin) {
    return bits_to_float(words[bin + 1]) - bits_to_float(words[bin]);
}

/* From the rounded distributions, so that the density is that of the samples. */
static void record_densities(void *context, size_t row) {
    const world_builder *builder = context;
    const float scale =
        bin_chance(builder->distributions, row) * (float)builder->width * (float)builder->height;
    const uint32_t *words = row_distribution(builder, row);
    for (uint32_t x = 0; x < builder->width; x++)
        builder->texels[row * builder->width + x].density = scale * bin_chance(words, x);
}

/* Returns whether the image is uneven enough to be worth a shadow ray at every bounce. */
static bool build_image(world_builder *builder, uint32_t threads) {
    rs_parallel_for(threads, builder->height, copy_row, builder);
    double light = 0;
    double area = 0;
    for (uint32_t row = 0; row < builder->height; row++) {
        light += builder->row_sums[row];
        area += row_sine(builder, row) * builder->width;
    }
    builder->floor = (float)(light / area);
    rs_parallel_for(threads, builder->height, distribute_row, builder);
    for (uint32_t row = 0; row < builder->height; row++)
        builder->distributions[1 + row] = float_to_bits((float)builder->row_sums[row]);
    const double least_uneven_share = 0.01;
    if (!(make_distribution(builder->distributions, builder->height) > least_uneven_share * light))
        return false;
    rs_parallel_for(threads, builder->height, record_densities, builder);
    return true;
}

static bool complete_axes(rs_world_data *world, rs_error *error) {
    rs_frame *axes = &world->axes;
    axes->z = cross3(axes->x, axes->y);
    world->turned = axes->x.x != 1 || axes->y.y != 1 || axes->x.y != 0 || axes->x.z != 0 || axes->y.z != 0;
    return largest3(abs3(sub3(vec3(length3(axes->x), length3(axes->y), length3(axes->z)), splat3(1)))) <
               1e-3f ||
           rs_fail(error, RS_ERROR_INPUT, "the world's axes must be unit vectors at right angles");
}

typedef struct packed_map {
    uint32_t texels, distributions;
    float mean;
    bool is_uneven;
} packed_map;

static bool pack_map(rs_packed_scene *packed, world_builder *builder, packed_map *map, rs_error *error) {
    const uint64_t words = RS_DISTRIBUTION_WORDS(builder->height) +
                           (uint64_t)builder->height * RS_DISTRIBUTION_WORDS(builder->width);
    if (!rs_blob_reserve(&packed->texels, (uint64_t)builder->width * builder->height * sizeof(rs_world_texel),
                         &map->texels, error) ||
        !rs_blob_reserve(&packed->texels, words * sizeof(uint32_t), &map->distributions, error))
        return false;
    builder->texels = rs_blob_at(&packed->texels, map->texels);
    builder->distributions = rs_blob_at(&packed->texels, map->distributions);
    builder->row_sums = rs_allocate(builder->height, sizeof(double), "the world", error);
    if (!builder->row_sums)
        return false;
    map->is_uneven = build_image(builder, packed->threads);
    map->mean = builder->floor;
    free(builder->row_sums);
    return true;
}

bool rs_pack_world(rs_packed_scene *packed, rs_error *error) {
    world_node node = {0};
    uint32_t type;
    rs_world_data *world = &packed->header.world;
    if (!rs_node_read(&rs_world_nodes, packed->source.world, 0, &node, &type, error))
        return false;
    *world = node.data;
    world->mean = mean3(world->radiance);
    if (world->volume != RS_NONE && world->volume >= packed->source.volumes.count)
        return rs_fail(error, RS_ERROR_INPUT, "the world names a volume that the scene lacks");
    if (type == WORLD_CONSTANT)
        return true;

    world_builder builder = {.strength = node.strength};
    if (!complete_axes(world, error) || !rs_scene_image(&packed->source, node.image, &builder.image, error))
        return false;
    if (builder.image.format != RS_FORMAT_FLOAT)
        return rs_fail(error, RS_ERROR_INPUT, "the world's image must hold floats");
    world->width = builder.width = builder.image.width;
    world->height = builder.height = (uint32_t)builder.image.rows.count;
    const uint64_t key = RS_MIX(RS_MIX_TEXT(rs_image_key(packed, &builder.image), "world"), builder.strength);
    packed_map map = {0};
    if (!(rs_parts_recall(&packed->texels, key, &map, sizeof map) || pack_map(packed, &builder, &map, error)))
        return false;
    world->texels = map.texels;
    world->distributions = map.distributions;
    world->mean = map.mean;
    packed->uses |= map.is_uneven ? RS_USES_WORLD_LIGHT : 0;
    return rs_parts_remember(&packed->texels, key, &map, sizeof map, error);
}
