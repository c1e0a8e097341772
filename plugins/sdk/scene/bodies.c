#include "plugins/sdk/scene/bodies.h"

#include "plugins/sdk/scene/motion.h"

#include <stdlib.h>

/* The areas of a closed surface, as vectors, cancel. Scans have small holes, so this share may be left. */
#define MOST_OPEN_SHARE 0.02
/* How far a shape's points lie under its surface, as a share of its size. */
#define POINT_DEPTH 1e-4f

/* Sums over the triangles of a shape, from the mesh's first vertex. */
typedef struct shape_sums {
    double area, volume, area_vector[3];
    double area_so_far;
    uint32_t points;
} shape_sums;

/* The shapes of a mesh: first the whole, and then one for each group of slots that have the same glass. */
typedef struct mesh_parts {
    uint32_t *part_of_slot; /* 0 for a slot that is no glass. */
    uint64_t slot_count;
    uint32_t first_shape;
} mesh_parts;

typedef struct measured_triangle {
    rs_vec3 corners[3];
    double across[3], area;
    uint32_t part;
} measured_triangle;

static measured_triangle triangle_at(const rs_placed_mesh *mesh, const mesh_parts *parts, uint32_t index) {
    const rs_blob *geometry = &mesh->packed->geometry;
    const rs_vec3 *positions = rs_blob_at(geometry, mesh->instance->positions);
    const uint32_t slots = mesh->instance->slots;
    measured_triangle triangle = {
        .part =
            parts->part_of_slot[slots == RS_NONE ? 0
                                                 : ((const uint32_t *)rs_blob_at(geometry, slots))[index]]};
    for (uint64_t i = 0; i < 3; i++)
        triangle.corners[i] = positions[mesh->indices[3 * (uint64_t)index + i]];
    const rs_vec3 u = sub3(triangle.corners[1], triangle.corners[0]);
    const rs_vec3 v = sub3(triangle.corners[2], triangle.corners[0]);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t x = (axis + 1) % 3;
        const uint32_t y = (axis + 2) % 3;
        triangle.across[axis] =
            (double)component3(u, x) * component3(v, y) - (double)component3(u, y) * component3(v, x);
        triangle.area += triangle.across[axis] * triangle.across[axis];
    }
    triangle.area = sqrt(triangle.area);
    return triangle;
}

static void add_triangle(const measured_triangle *triangle, rs_vec3 origin, rs_shape *shape,
                         shape_sums *sums) {
    for (uint32_t i = 0; i < 3; i++) {
        shape->low = min3(shape->low, triangle->corners[i]);
        shape->high = max3(shape->high, triangle->corners[i]);
        sums->area_vector[i] += triangle->across[i];
        sums->volume += triangle->across[i] * component3(sub3(triangle->corners[0], origin), i);
    }
    sums->area += triangle->area;
    shape->triangle_count++;
}

static int winding_of(const shape_sums *sums) {
    const double open = hypot(hypot(sums->area_vector[0], sums->area_vector[1]), sums->area_vector[2]);
    const bool flat = fabs(sums->volume) <= 1e-6 * sums->area * sqrt(sums->area);
    return flat || open > MOST_OPEN_SHARE * sums->area ? 0 : sums->volume > 0 ? 1 : -1;
}

/* Spreads the points evenly over the area. Vertices would not do: all those of a drink may lie in its glass.
 */
static void add_points(const measured_triangle *triangle, rs_shape *shape, shape_sums *sums) {
    sums->area_so_far += triangle->area;
    for (; sums->points < RS_SHAPE_POINTS &&
           (sums->points + 0.5) * sums->area < RS_SHAPE_POINTS * sums->area_so_far;
         sums->points++) {
        const float reach = sqrtf(fmodf(0.5f + 0.618034f * (float)sums->points, 1));
        const float turn = fmodf(0.3f + 0.754878f * (float)sums->points, 1);
        const rs_vec3 *p = triangle->corners;
        const rs_vec3 normal =
            vec3((float)(triangle->across[0] / triangle->area), (float)(triangle->across[1] / triangle->area),
                 (float)(triangle->across[2] / triangle->area));
        shape->points[sums->points] =
            add_scaled3(mix3(p[0], mix3(p[1], p[2], turn), reach), normal,
                        -POINT_DEPTH * (float)shape->winding * largest3(sub3(shape->high, shape->low)));
    }
}

static bool measure_parts(rs_packed_scene *packed, uint32_t instance, uint32_t count, mesh_parts *parts,
                          rs_error *error) {
    shape_sums *sums = rs_allocate(count, sizeof *sums, "materials", error);
    if (!sums || !rs_blob_reserve(&packed->shapes, count * sizeof(rs_shape), &parts->first_shape, error)) {
        free(sums);
        return false;
    }
    rs_shape *shapes = rs_blob_at(&packed->shapes, parts->first_shape);
    for (uint32_t part = 0; part < count; part++)
        shapes[part] = (rs_shape){.low = splat3(RS_FAR), .high = splat3(-RS_FAR)};
    const rs_placed_mesh mesh = rs_placed_mesh_of(packed, instance);
    const rs_vec3 origin = triangle_at(&mesh, parts, 0).corners[0];
    for (uint32_t i = 0; i < mesh.triangle_count; i++) {
        const measured_triangle triangle = triangle_at(&mesh, parts, i);
        add_triangle(&triangle, origin, &shapes[0], &sums[0]);
        if (triangle.part != 0)
            add_triangle(&triangle, origin, &shapes[triangle.part], &sums[triangle.part]);
    }
    for (uint32_t part = 0; part < count; part++)
        shapes[part].winding = winding_of(&sums[part]);
    for (uint32_t i = 0; count > 1 && i < mesh.triangle_count; i++) {
        const measured_triangle triangle = triangle_at(&mesh, parts, i);
        if (triangle.part != 0)
            add_points(&triangle, &shapes[triangle.part], &sums[triangle.part]);
    }
    free(sums);
    return true;
}

rs_vec3 rs_body_point(const rs_packed_scene *packed, const rs_body *body, rs_vec3 point) {
    const rs_instance_data *instance = &packed->instances[body->instance];
    return instance->flags & RS_INSTANCE_IN_WORLD ? point : affine_point(instance->to_world, point);
}

/* In the world, at all times, so that bodies which meet only for a moment are ranked too. */
static rs_bounds body_bounds(const rs_packed_scene *packed, uint32_t instance, const rs_shape *shape) {
    const rs_instance_data *data = &packed->instances[instance];
    const uint32_t vertex_count = packed->meshes[packed->placements[instance].mesh].vertex_count;
    rs_bounds own = {shape->low, shape->high};
    for (uint32_t vertex = 0; data->flags & RS_INSTANCE_DEFORMS && vertex < vertex_count; vertex++)
        own = rs_add_vertex_path(packed, data, vertex, own);
    return data->flags & RS_INSTANCE_IN_WORLD ? own : rs_swept_bounds(packed, data, own);
}

static bool add_body(rs_packed_scene *packed, uint32_t instance, uint32_t material, const mesh_parts *parts,
                     uint32_t part, rs_error *error) {
    rs_body body = {instance, material,
                    parts->first_shape + part * (uint32_t)(sizeof(rs_shape) / RS_OFFSET_UNIT), .solid = 0};
    const rs_shape *shape = rs_body_shape(packed, &body);
    if (shape->triangle_count == 0)
        return true;
    const uint32_t baked_mirror = RS_INSTANCE_IN_WORLD | RS_INSTANCE_MIRRORED;
    body.closed = shape->winding != 0;
    body.inside_out =
        shape->winding == ((packed->instances[instance].flags & baked_mirror) == baked_mirror ? 1 : -1);
    const rs_bounds bounds = body_bounds(packed, instance, shape);
    body.low = bounds.low;
    body.high = bounds.high;
    uint32_t offset;
    packed->body_count++;
    return rs_blob_append(&packed->bodies, &body, sizeof body, &offset, error);
}

/* The winding of a single-sided face says which side shows, and so stays as it is. */
static void turn_if_inside_out(rs_packed_scene *packed, uint32_t instance, uint32_t first_body) {
    bool turns = false;
    for (uint32_t i = first_body; i < packed->body_count; i++) {
        const rs_body *body = &rs_bodies(packed)[i];
        if (body->closed && !body->inside_out && body->material != RS_NONE)
            return;
        turns |= body->inside_out;
    }
    const rs_array materials = RS_ELEMENT(rs_instance, packed->source.instances, instance)->materials;
    for (uint64_t slot = 0; slot < materials.count; slot++) {
        const uint32_t material = *RS_ELEMENT(uint32_t, materials, slot);
        turns &= material >= packed->source.materials.count ||
                 !(packed->materials[material].flags & RS_MATERIAL_SINGLE_SIDED);
    }
    packed->instances[instance].flags ^= turns ? RS_INSTANCE_MIRRORED : 0;
}

/* `part_of_material` is all zeros before and after. `known` has the shapes of the mesh's last instance. */
static bool add_instance(rs_packed_scene *packed, uint32_t instance, uint32_t *part_of_material,
                         mesh_parts *known, rs_error *error) {
    const rs_array materials = RS_ELEMENT(rs_instance, packed->source.instances, instance)->materials;
    uint32_t *part_of_slot = rs_allocate(materials.count, sizeof *part_of_slot, "materials", error);
    if (!part_of_slot)
        return false;
    uint32_t count = 1;
    for (uint64_t slot = 0; slot < materials.count; slot++) {
        const uint32_t material = *RS_ELEMENT(uint32_t, materials, slot);
        if (material >= packed->source.materials.count ||
            !material_is_solid_glass(&packed->materials[material]))
            continue;
        if (part_of_material[material] == 0)
            part_of_material[material] = count++;
        part_of_slot[slot] = part_of_material[material];
    }
    const bool measured =
        known->slot_count == materials.count &&
        memcmp(known->part_of_slot, part_of_slot, materials.count * sizeof *part_of_slot) == 0;
    free(known->part_of_slot);
    known->part_of_slot = part_of_slot;
    known->slot_count = materials.count;
    const uint32_t first_body = packed->body_count;
    bool ok = (measured || measure_parts(packed, instance, count, known, error)) &&
              (packed->instances[instance].interior == RS_NONE ||
               add_body(packed, instance, RS_NONE, known, 0, error));
    for (uint64_t slot = 0; slot < materials.count; slot++) {
        const uint32_t material = *RS_ELEMENT(uint32_t, materials, slot);
        if (part_of_slot[slot] == 0 || part_of_material[material] == 0)
            continue;
        ok = ok && add_body(packed, instance, material, known, part_of_slot[slot], error);
        part_of_material[material] = 0;
    }
    turn_if_inside_out(packed, instance, first_body);
    return ok;
}

bool rs_pack_bodies(rs_packed_scene *packed, rs_error *error) {
    mesh_parts *known = rs_allocate(packed->mesh_count, sizeof *known, "meshes", error);
    uint32_t *part_of_material =
        rs_allocate(packed->source.materials.count, sizeof(uint32_t), "materials", error);
    bool ok = known && part_of_material;
    for (uint32_t i = 0; ok && i < packed->source.instances.count; i++) {
        const uint32_t mesh = packed->placements[i].mesh;
        if (mesh != RS_NONE && (packed->instances[i].interior != RS_NONE ||
                                rs_mesh_instance_has(packed, i, material_is_solid_glass)))
            ok = add_instance(packed, i, part_of_material, &known[mesh], error);
    }
    for (uint32_t i = 0; known && i < packed->mesh_count; i++)
        free(known[i].part_of_slot);
    free(known);
    free(part_of_material);
    return ok;
}
