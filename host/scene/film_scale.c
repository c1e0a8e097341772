/* Chooses the exponent of the film's fixed-point sums from the scene alone. Every step is linear in the
 * lights, so multiplying them all by 2^k lowers the exponent by exactly k and leaves the sums as they were.
 */
#include "host/import/mesh.h"
#include "host/scene/builder.h"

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
    if (strcmp(node->type, "image") != 0)
        return (light_level){factor, factor};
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

static const char *emission_parameter(const rs_node *material) {
    return largest_component(material, "unlit", 0) != 0 ? "base_color" : "emission";
}

static double material_emission(const rs_node *material) {
    return largest_component(material, emission_parameter(material),
                             0.8 * largest_component(material, "unlit", 0));
}

static double slot_emission(const scene *built, const rs_instance *instance, uint32_t slot) {
    return material_emission(&built->materials.data[ABI_ELEMENT(uint32_t, instance->materials, slot)]);
}

/* Radiance times area, summed over an instance's triangles; for voxels, a guess. */
static double emitted_intensity(const scene *built, const rs_instance *instance) {
    double mean = 0;
    for (uint32_t slot = 0; slot < instance->materials.count; slot++)
        mean += slot_emission(built, instance, slot) / (double)instance->materials.count;
    if (instance->geometry_kind == RS_GEOMETRY_OCTREE)
        return mean * pow(box_radius(instance_bounds(built, instance)), 2);
    const model_mesh *mesh = &built->meshes.data[instance->geometry].geometry;
    const affine map = affine_of(instance->to_world);
    double sum = 0;
    for (size_t i = 0; mean > 0 && i < mesh->triangle_count; i++)
        sum += slot_emission(built, instance, mesh->slots ? mesh->slots[i] : 0) *
               mesh_triangle_area(mesh, i, &map);
    return sum;
}

static double brightest_emission(const scene *built) {
    double brightest = 0;
    for (size_t i = 0; i < built->materials.count; i++) {
        const rs_parameter *emission =
            node_find(&built->materials.data[i], emission_parameter(&built->materials.data[i]));
        double radiance = material_emission(&built->materials.data[i]);
        if (emission && emission->texture != RS_NONE)
            radiance = image_level(built, &built->textures.data[emission->texture], radiance).brightest;
        brightest = fmax(brightest, radiance);
    }
    return brightest;
}

static double edge_length(const rs_node *light, const char *name) {
    const rs_parameter *edge = node_find(light, name);
    return edge ? vector_length(vector_of(edge->value)) : 1;
}

static double lamp_level(const rs_node *light, double per_intensity) {
    if (strcmp(light->type, "sun") == 0)
        return largest_component(light, "irradiance", 1) / M_PI;
    if (!strstr("rectangle disc", light->type))
        return largest_component(light, "intensity", 1) * per_intensity;
    return largest_component(light, "radiance", 1) *
           fmin(1, edge_length(light, "edge_u") * edge_length(light, "edge_v") * per_intensity);
}

/* A medium glows along the distance, or as deep as one can see into it. */
static double volume_level(const rs_node *volume, double distance) {
    const double absorption = largest_component(volume, "absorption", 0);
    return largest_component(volume, "emission", 0) * distance / fmax(1, absorption * distance);
}

static light_level estimate_level(const scene *built) {
    const double distance = typical_distance(built);
    const double per_intensity = 1 / (M_PI * distance * distance);
    light_level level = world_level(built);
    level.brightest = fmax(level.brightest, largest_component(built->description.world, "backdrop", 0));
    for (size_t i = 0; i < built->lights.count; i++)
        level.typical += lamp_level(&built->lights.data[i], per_intensity);
    for (size_t i = 0; i < built->volumes.count; i++)
        level.typical += volume_level(&built->volumes.data[i], distance);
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
