#include "plugins/sdk/scene/units.h"

#include <stdlib.h>

/* Scenes within this many doublings of 1 keep their units. */
#define KEPT_BITS 12
/* Likewise shared meshes. Embree loses where on a triangle a hit lies once an area times a length is 1e-18.
 */
#define KEPT_MESH_BITS 6
/* After scaling, the scene reaches no farther than 2 to this power, whatever becomes of its smallest part. */
#define LARGEST_BITS 24
/* The order of magnitude of a mesh shows in this many of its vertices. */
#define MEASURED_VERTICES 1024u

typedef struct size_range {
    double least, most;
} size_range;

static void include_size(size_range *range, double size) {
    if (size > 0 && isfinite(size))
        *range = (size_range){fmin(range->least, size), fmax(range->most, size)};
}

/* The mesh has not been checked yet. */
static double mesh_reach(const rs_mesh *mesh) {
    double reach = 0;
    for (uint64_t i = 0; i < mesh->attributes.count; i++) {
        const rs_attribute attribute = RS_READ_ELEMENT(rs_attribute, mesh->attributes, i);
        if (strcmp(attribute.name, "position") != 0 || attribute.format != RS_FORMAT_FLOAT ||
            attribute.components != 3)
            continue;
        const uint64_t count = attribute.values.count;
        for (uint64_t vertex = 0; vertex < count; vertex += count / MEASURED_VERTICES + 1)
            for (int axis = 0; axis < 3; axis++)
                reach = fmax(reach, fabsf(RS_ELEMENT(float, attribute.values, vertex)[axis]));
    }
    return reach;
}

double rs_splats_reach(const rs_scene *source, uint32_t set) {
    const rs_array splats = RS_READ_ELEMENT(rs_splats, source->splats, set).splats;
    double reach = 0;
    for (uint64_t i = 0; i < splats.count; i += splats.count / MEASURED_VERTICES + 1) {
        const rs_splat *splat = RS_ELEMENT(rs_splat, splats, i);
        for (int axis = 0; axis < 3; axis++)
            reach = fmax(reach, fabsf(splat->centre[axis]) + splat->deviations[axis]);
    }
    return reach;
}

static double geometry_reach(const rs_scene *source, const double *mesh_reaches,
                             const rs_instance *instance) {
    if (instance->geometry_kind == RS_GEOMETRY_MESH)
        return instance->geometry < source->meshes.count ? mesh_reaches[instance->geometry] : 0;
    if (instance->geometry_kind == RS_GEOMETRY_SPLATS)
        return instance->geometry < source->splats.count ? rs_splats_reach(source, instance->geometry) : 0;
    if (instance->geometry >= source->octrees.count)
        return 0;
    const uint32_t *high = RS_ELEMENT(rs_octree, source->octrees, instance->geometry)->high;
    return max_u(high[0], max_u(high[1], high[2]));
}

double rs_light_reach(const rs_scene *source, uint64_t light) {
    const rs_array parameters = RS_READ_ELEMENT(rs_node, source->lights, light).parameters;
    for (uint64_t i = 0; i < parameters.count; i++) {
        const rs_parameter given = RS_READ_ELEMENT(rs_parameter, parameters, i);
        if (strcmp(given.name, "position") == 0)
            return fmax(fabs(given.value[0]), fmax(fabs(given.value[1]), fabs(given.value[2])));
    }
    return 0;
}

/* From the size of the smallest instance to the reach of the farthest; in empty space, of the lamps. */
static size_range measure_scene(const rs_scene *source, double *mesh_reaches) {
    size_range range = {INFINITY, 0};
    for (uint64_t i = 0; i < source->meshes.count; i++)
        mesh_reaches[i] = mesh_reach(&RS_READ_ELEMENT(rs_mesh, source->meshes, i));
    for (uint64_t i = 0; i < source->instances.count; i++) {
        const rs_instance instance = RS_READ_ELEMENT(rs_instance, source->instances, i);
        double stretch = 0, shift = 0;
        for (int row = 0; row < 3; row++) {
            const double *map = instance.to_world[row];
            stretch = fmax(stretch, fabs(map[0]) + fabs(map[1]) + fabs(map[2]));
            shift = fmax(shift, fabs(map[3]));
        }
        const double size = stretch * geometry_reach(source, mesh_reaches, &instance);
        include_size(&range, size);
        include_size(&range, size + shift);
    }
    for (uint64_t i = 0; source->instances.count == 0 && i < source->lights.count; i++)
        include_size(&range, rs_light_reach(source, i));
    return range;
}

static int scale_exponent(size_range range) {
    if (range.most == 0)
        return 0;
    const int largest = ilogb(range.most), middle = (ilogb(range.least) + largest) / 2;
    /* Beyond this bound the input is out of range, and is refused as it stands. */
    const int bound = 60;
    if ((abs(middle) <= KEPT_BITS && largest <= LARGEST_BITS) || abs(largest) >= bound)
        return 0;
    return largest - middle > LARGEST_BITS ? LARGEST_BITS - largest : -middle;
}

double rs_scale_shared_mesh(rs_instance *instance, double reach[3]) {
    const double size = fmax(reach[0], fmax(reach[1], reach[2]));
    const double scale = size > 0 && abs(ilogb(size)) > KEPT_MESH_BITS ? ldexp(1, -ilogb(size)) : 1;
    for (int axis = 0; axis < 3; axis++) {
        reach[axis] *= scale;
        for (int row = 0; row < 3; row++)
            instance->to_world[row][axis] /= scale;
    }
    return scale;
}

bool rs_choose_scale(rs_packed_scene *packed, rs_error *error) {
    rs_scene *source = &packed->source;
    double *mesh_reaches = rs_allocate(source->meshes.count, sizeof *mesh_reaches, "meshes", error);
    if (!mesh_reaches)
        return false;
    packed->scale = ldexpf(1, scale_exponent(measure_scene(source, mesh_reaches)));
    free(mesh_reaches);
    if (packed->scale == 1)
        return true;
    rs_instance *scaled = packed->scaled_instances =
        rs_allocate(source->instances.count, sizeof *scaled, "instances", error);
    if (!scaled)
        return false;
    for (uint64_t i = 0; i < source->instances.count; i++) {
        scaled[i] = RS_READ_ELEMENT(rs_instance, source->instances, i);
        scaled[i].size = sizeof *scaled;
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                scaled[i].to_world[row][column] *= packed->scale;
    }
    source->instances = (rs_array){scaled, source->instances.count, sizeof *scaled};
    return true;
}
