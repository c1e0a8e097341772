/* Chooses the exponent of the film's fixed-point sums from the scene alone. Every step is linear in the
 * lights, so multiplying them all by 2^k lowers the exponent by exactly k and leaves the sums as they were.
 */
#include "host/scene/builder.h"
#include "host/scene/mesh.h"

#include <string.h>

enum {
    /* Typical radiance lands near 2^24: as fine as a float, with a factor of 2^20 to spare before a
     * contribution saturates, so the estimate may be far out in either direction. */
    TYPICAL_BITS = 24,
    /* What the camera can see directly stays under 2^42, so that 2^20 samples of it fit a sum. */
    BRIGHTEST_BITS = 42,
    EXPONENT_LIMIT = 100
};

typedef struct light_level {
    double typical, brightest;
} light_level;

static double largest_component(const rs_node *node, const char *name, double fallback) {
    const rs_parameter *found = node_find(node, name);
    return found ? fmax(found->value[0], fmax(found->value[1], found->value[2])) : fallback;
}

/* Of the image that a node's "image" parameter names, times a factor. */
static light_level image_level(const scene *built, const rs_node *node, double factor) {
    const rs_image *picture = &built->images.data[(size_t)largest_component(node, "image", 0)];
    if (picture->format != RS_FORMAT_FLOAT)
        return (light_level){factor, factor};
    const size_t colors = picture->channels < 3 ? 1 : 3;
    double sum = 0;
    float brightest = 0;
    for (uint64_t y = 0; y < picture->rows.count; y++) {
        const float *texel = &ABI_ELEMENT(float, picture->rows, y);
        for (uint32_t x = 0; x < picture->width; x++, texel += picture->channels)
            for (size_t i = 0; i < colors; i++) {
                sum += texel[i];
                brightest = texel[i] > brightest ? texel[i] : brightest;
            }
    }
    return (light_level){factor * sum / (double)(colors * picture->width * picture->rows.count),
                         factor * brightest};
}

static light_level world_level(const scene *built) {
    const rs_node *world = built->description.world;
    if (strcmp(world->type, "image") == 0)
        return image_level(built, world, largest_component(world, "strength", 1));
    const double radiance = largest_component(world, "radiance", 0);
    return (light_level){radiance, radiance};
}

/* How far light typically travels. The scene's radius overstates that on a vast floor, and the objects'
 * geometric mean understates it among many small ones, so the camera's distance picks between the two. */
static double typical_distance(const scene *built) {
    const double radius = box_radius(built->bounds);
    double log_sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < built->instances.count; i++) {
        const double own = box_radius(instance_bounds(built, &built->instances.data[i]));
        log_sum += own > 0 ? log(own) : 0;
        count += own > 0;
    }
    return count ? fmin(radius, fmax(built->view_distance, exp(log_sum / (double)count))) : 1;
}

static double slot_emission(const scene *built, const rs_instance *instance, uint32_t slot) {
    return largest_component(&built->materials.data[ABI_ELEMENT(uint32_t, instance->materials, slot)],
                             "emission", 0);
}

/* Radiance times area, summed over an instance's triangles. */
static double emitted_intensity(const scene *built, const rs_instance *instance) {
    bool emits = false;
    for (uint32_t slot = 0; slot < instance->materials.count; slot++)
        emits |= slot_emission(built, instance, slot) > 0;
    const model_mesh *mesh = &built->meshes.data[instance->geometry].geometry;
    const affine map = instance_map(instance);
    double sum = 0;
    for (size_t i = 0; emits && i < mesh->triangle_count; i++)
        sum += slot_emission(built, instance, mesh->slots ? mesh->slots[i] : 0) *
               mesh_triangle_area(mesh, i, &map);
    return sum;
}

static double brightest_emission(const scene *built) {
    double brightest = 0;
    for (size_t i = 0; i < built->materials.count; i++) {
        const rs_parameter *emission = node_find(&built->materials.data[i], "emission");
        double radiance = largest_component(&built->materials.data[i], "emission", 0);
        if (emission && emission->texture != RS_NONE)
            radiance = image_level(built, &built->textures.data[emission->texture], radiance).brightest;
        brightest = fmax(brightest, radiance);
    }
    return brightest;
}

static light_level estimate_level(const scene *built) {
    const double distance = typical_distance(built);
    const double per_intensity = 1 / (M_PI * distance * distance);
    light_level level = world_level(built);
    for (size_t i = 0; i < built->lights.count; i++) {
        const rs_node *light = &built->lights.data[i];
        level.typical += strcmp(light->type, "sun") == 0
                             ? largest_component(light, "irradiance", 1) / M_PI
                             : largest_component(light, "intensity", 1) * per_intensity;
    }
    double emitted = 0;
    for (size_t i = 0; i < built->instances.count; i++)
        emitted += emitted_intensity(built, &built->instances.data[i]);
    const double emission = brightest_emission(built);
    level.typical += fmin(emitted * per_intensity, emission);
    level.brightest = fmax(level.brightest, emission);
    return level;
}

int32_t choose_film_exponent(const scene *built, const warnings *sink) {
    const light_level level = estimate_level(built);
    if (level.typical == 0)
        warn_input(sink,
                   "the scene has no light, so its image is black; add a [light], a [world] or an emission");
    double exponent = TYPICAL_BITS - (level.typical > 0 ? logb(level.typical) : 0);
    if (level.brightest > 0)
        exponent = fmin(exponent, BRIGHTEST_BITS - 1 - logb(level.brightest));
    return (int32_t)fmax(-EXPONENT_LIMIT, fmin(exponent, EXPONENT_LIMIT));
}
