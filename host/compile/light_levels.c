#include "host/compile/light_levels.h"

#include "host/compile/builder.h"
#include "host/scene/mesh.h"

#include <string.h>

typedef struct light_level {
    double typical, brightest;
} light_level;

static double largest(node_kind kind, const rs_node *node, const char *name) {
    return vector_largest(parameter_value(kind, node, name));
}

static image_sums sum_image(const rs_image *picture, size_t colors) {
    image_sums sums = {.hash = picture->hash};
    for (uint64_t y = 0; y < picture->rows.count; y++) {
        const float *texel = &ABI_ELEMENT(float, picture->rows, y);
        for (uint32_t x = 0; x < picture->width; x++, texel += picture->channels)
            for (size_t i = 0; i < colors; i++) {
                sums.sum += texel[i];
                sums.brightest = MAX(texel[i], sums.brightest);
            }
    }
    return sums;
}

/* Of the image that a node's "image" parameter names, times a factor. `sums` may hold those already. */
static light_level image_level(const compiled_scene *built, const rs_node *node, double factor,
                               image_sums *sums) {
    if (strcmp(node->type, "image") != 0)
        return (light_level){factor, factor};
    const rs_image *picture = &built->images.data[(size_t)largest(NODE_TEXTURE, node, "image")];
    if (picture->format != RS_FORMAT_FLOAT)
        return (light_level){factor, factor};
    const size_t colors = picture->channels < 3 ? 1 : 3;
    if (sums->hash != picture->hash)
        *sums = sum_image(picture, colors);
    return (light_level){factor * sums->sum / (double)(colors * picture->width * picture->rows.count),
                         factor * sums->brightest};
}

static light_level world_level(const compiled_scene *built) {
    const rs_node *world = built->description.world;
    if (strcmp(world->type, "image") == 0)
        return image_level(built, world, largest(NODE_WORLD, world, "strength"), &built->builder->world_sums);
    const double radiance = largest(NODE_WORLD, world, "radiance");
    return (light_level){radiance, radiance};
}

/* How far light typically travels. The scene's radius overstates that on a vast floor, and the objects'
 * geometric mean understates it among many small ones, so the camera's distance picks between the two. */
static double typical_distance(const compiled_scene *built) {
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
    return largest(NODE_MATERIAL, material, "unlit") != 0 ? "base_color" : "emission";
}

static double material_emission(const rs_node *material) {
    return largest(NODE_MATERIAL, material, emission_parameter(material));
}

static double slot_emission(const compiled_scene *built, const rs_instance *instance, uint32_t slot) {
    return material_emission(&built->materials.data[ABI_ELEMENT(uint32_t, instance->materials, slot)]);
}

/* The area of all the scene's glowing instances is measured by about this many triangles. */
#define MEASURED_TRIANGLES (1U << 22)
#define LEAST_MEASURED_TRIANGLES 64

/* The radiance of a white splat. */
#define SPLAT_RADIANCE 1.0

static double mean_emission(const compiled_scene *built, const rs_instance *instance) {
    if (instance->geometry_kind == RS_GEOMETRY_SPLATS)
        return SPLAT_RADIANCE;
    double mean = 0;
    for (uint32_t slot = 0; slot < instance->materials.count; slot++)
        mean += slot_emission(built, instance, slot) / (double)instance->materials.count;
    return mean;
}

/* Radiance times area, summed over about so many of an instance's triangles; for voxels and splats, a guess.
 */
static double emitted_intensity(const compiled_scene *built, const rs_instance *instance, size_t triangles) {
    const double mean = mean_emission(built, instance);
    if (instance->geometry_kind != RS_GEOMETRY_MESH)
        return mean * pow(box_radius(instance_bounds(built, instance)), 2);
    const model_mesh *mesh = &built->meshes.data[instance->geometry].geometry;
    const affine map = affine_of(instance->to_world);
    const size_t stride = mesh->triangle_count / triangles + 1;
    double sum = 0;
    for (size_t i = (size_t)(instance - built->instances.data) % stride; mean > 0 && i < mesh->triangle_count;
         i += stride)
        sum += slot_emission(built, instance, mesh->slots ? mesh->slots[i] : 0) *
               mesh_triangle_area(mesh, i, &map);
    return sum * (double)stride;
}

static double brightest_emission(const compiled_scene *built) {
    double brightest = built->splat_sets.count ? SPLAT_RADIANCE : 0;
    for (size_t i = 0; i < built->materials.count; i++) {
        const rs_parameter *emission =
            find_parameter(&built->materials.data[i], emission_parameter(&built->materials.data[i]));
        double radiance = material_emission(&built->materials.data[i]);
        if (emission && emission->texture != RS_NONE)
            radiance =
                image_level(built, &built->textures.data[emission->texture], radiance, &(image_sums){0})
                    .brightest;
        brightest = fmax(brightest, radiance);
    }
    return brightest;
}

static double edge_length(const rs_node *light, const char *name) {
    return vector_length(parameter_value(NODE_LIGHT, light, name));
}

static double lamp_level(const rs_node *light, double per_intensity) {
    if (strcmp(light->type, "sun") == 0)
        return largest(NODE_LIGHT, light, "irradiance") / M_PI;
    if (!strstr("rectangle disc", light->type))
        return largest(NODE_LIGHT, light, "intensity") * per_intensity;
    return largest(NODE_LIGHT, light, "radiance") *
           fmin(1, edge_length(light, "edge_u") * edge_length(light, "edge_v") * per_intensity);
}

/* A medium glows along the distance, or as deep as one can see into it. */
static double volume_level(const rs_node *volume, double distance) {
    const double absorption = largest(NODE_VOLUME, volume, "absorption");
    return largest(NODE_VOLUME, volume, "emission") * distance / fmax(1, absorption * distance);
}

/* Of a lamp's own surface. One that is a point, or a sun with no disc, has an endless one. */
static double lamp_radiance(const rs_node *light) {
    if (strcmp(light->type, "sun") == 0)
        return largest(NODE_LIGHT, light, "irradiance") /
               (4 * M_PI * pow(sin(radians(largest(NODE_LIGHT, light, "angle")) / 4), 2));
    if (strstr("rectangle disc", light->type))
        return largest(NODE_LIGHT, light, "radiance");
    return largest(NODE_LIGHT, light, "intensity") / (M_PI * pow(largest(NODE_LIGHT, light, "radius"), 2));
}

/* The least solid angle over which the scene's materials spread a ray: those that send nearly all light on,
 * as metal and solid glass do, and those with only a non-metal's gloss. Infinite if there is none. */
typedef struct polish {
    double strong, faint;
} polish;

/* What a non-metal reflects, face on. */
#define FAINT_REFLECTANCE 0.04

/* A texture may bring a roughness down to 0. */
static double lobe_solid_angle(const rs_node *material, const char *name) {
    const rs_parameter *roughness = find_parameter(material, name);
    return roughness && roughness->texture != RS_NONE
               ? 0
               : 4 * M_PI * pow(largest(NODE_MATERIAL, material, name), 4);
}

static polish find_polish(const compiled_scene *built) {
    polish least = {INFINITY, INFINITY};
    for (size_t i = 0; i < built->materials.count; i++) {
        const rs_node *material = &built->materials.data[i];
        if (strcmp(material->type, "pbr") != 0 || find_parameter(material, "unlit"))
            continue;
        const double lobe = lobe_solid_angle(material, "roughness");
        if (largest(NODE_MATERIAL, material, "metallic") > 0 ||
            (largest(NODE_MATERIAL, material, "transmission") > 0 && !find_parameter(material, "thin")))
            least.strong = fmin(least.strong, lobe);
        if (largest(NODE_MATERIAL, material, "specular") > 0)
            least.faint = fmin(least.faint, lobe);
        if (largest(NODE_MATERIAL, material, "clearcoat") > 0)
            least.faint = fmin(least.faint, lobe_solid_angle(material, "clearcoat_roughness"));
    }
    return least;
}

/* The image of a light covers its own solid angle and the lobe's. A ray cannot find one that has neither. */
static double glint_in_lobe(double radiance, double level, double lobe) {
    const double solid_angle = M_PI * level / radiance + lobe;
    return solid_angle > 0 ? M_PI * level / solid_angle : 0;
}

static void add_glint(light_levels *levels, polish least, double radiance, double level) {
    levels->glint =
        fmax(levels->glint, fmax(glint_in_lobe(radiance, level, least.strong),
                                 FAINT_REFLECTANCE * glint_in_lobe(radiance, level, least.faint)));
}

static void note_dim_light(light_levels *levels, double level) {
    levels->dimmest = level > 0 ? fmin(levels->dimmest, level) : levels->dimmest;
}

light_levels estimate_light_levels(const compiled_scene *built) {
    const double distance = typical_distance(built);
    const double per_intensity = 1 / (M_PI * distance * distance);
    const polish least = find_polish(built);
    const light_level world = world_level(built);
    const double emission = brightest_emission(built);
    light_levels levels = {.typical = world.typical,
                           .world = world.typical,
                           .dimmest = INFINITY,
                           .brightest = fmax(fmax(world.brightest, emission),
                                             largest(NODE_WORLD, built->description.world, "backdrop"))};
    add_glint(&levels, least, world.brightest, 4 * world.typical); /* All its light may come from one spot. */
    for (size_t i = 0; i < built->lights.count; i++) {
        const rs_node *light = &built->lights.data[i];
        const double level = lamp_level(light, per_intensity);
        levels.typical += level;
        levels.nearby += strcmp(light->type, "sun") == 0 ? 0 : level;
        note_dim_light(&levels, level);
        add_glint(&levels, least, lamp_radiance(light), level);
    }
    for (size_t i = 0; i < built->volumes.count; i++) {
        const double level = volume_level(&built->volumes.data[i], distance);
        levels.typical += level;
        levels.nearby += level;
        note_dim_light(&levels, level);
    }
    size_t glowing = 1;
    for (size_t i = 0; i < built->instances.count; i++)
        glowing += mean_emission(built, &built->instances.data[i]) > 0;
    double emitted = 0;
    for (size_t i = 0; i < built->instances.count; i++) {
        const double intensity = emitted_intensity(built, &built->instances.data[i],
                                                   MEASURED_TRIANGLES / glowing + LEAST_MEASURED_TRIANGLES);
        emitted += intensity;
        note_dim_light(&levels, intensity * per_intensity);
    }
    const double glow = fmin(emitted * per_intensity, emission);
    levels.typical += glow;
    levels.nearby += glow;
    for (size_t i = 0; i < built->materials.count; i++)
        note_dim_light(&levels, material_emission(&built->materials.data[i]));
    add_glint(&levels, least, emission, glow);
    return levels;
}
