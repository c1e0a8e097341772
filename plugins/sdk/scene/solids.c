/* Ranks the bodies of glass that meet each other. One that lies wholly within another fills the space that
 * both claim, like ice in water. Where two overlap in part, like a drink and its glass, the higher index
 * does. */
#include "plugins/sdk/scene/bodies.h"

#include "kernel_src/geometry/bvh.h"
#include "plugins/sdk/bvh/bvh.h"

#include <stdlib.h>

/* Boxes are widened by this share of their coordinates, so that bodies which touch count as meeting. */
#define BOX_SLACK 1e-5f

typedef struct glass_body {
    rs_body *body;
    rs_vec3 low, high;
    float start; /* Along the axis of the sweep. */
    bool meets;
    uint32_t depth; /* How many others it lies within. */
    rs_solid_data data;
} glass_body;

typedef struct nesting {
    rs_packed_scene *packed;
    glass_body *glass;
    uint32_t count;
    uint32_t *first_body; /* Of each instance that has a solid. */
    bool *crossed_oddly;  /* For each body, while a ray is followed. */
    rs_bvh bvh;           /* Over the instances that have a solid. */
} nesting;

static int compare_starts(const void *first, const void *second) {
    const glass_body *a = first;
    const glass_body *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

/* Sweeps along the axis on which the boxes are spread most. */
static void find_meetings(glass_body *glass, uint32_t count) {
    rs_vec3 least = splat3(RS_FAR);
    rs_vec3 most = splat3(-RS_FAR);
    for (uint32_t i = 0; i < count; i++) {
        least = min3(least, glass[i].low);
        most = max3(most, glass[i].low);
    }
    const rs_vec3 spread = sub3(most, least);
    const uint32_t axis = spread.x == largest3(spread) ? 0 : spread.y == largest3(spread) ? 1 : 2;
    for (uint32_t i = 0; i < count; i++)
        glass[i].start = component3(glass[i].low, axis);
    qsort(glass, count, sizeof *glass, compare_starts);
    for (glass_body *a = glass; a < glass + count; a++)
        for (glass_body *b = a + 1; b < glass + count && b->start <= component3(a->high, axis); b++)
            if (smallest3(sub3(min3(a->high, b->high), max3(a->low, b->low))) >= 0)
                a->meets = b->meets = true;
}

/* An interior goes with its object's glass, so that must be all of the mesh. */
static bool can_be_solid(const rs_packed_scene *packed, const rs_body *body) {
    return body->closed && (packed->instances[body->instance].interior == RS_NONE ||
                            rs_body_shape(packed, body)->triangle_count ==
                                rs_placed_mesh_of(packed, body->instance).triangle_count);
}

/* Leaves the bodies that become solids, and marks them. */
static void list_solids(nesting *all) {
    const rs_packed_scene *packed = all->packed;
    uint32_t count = 0;
    for (uint32_t i = 0; i < packed->body_count; i++) {
        rs_body *body = &rs_bodies(packed)[i];
        const rs_vec3 slack = splat3(BOX_SLACK * largest3(max3(abs3(body->low), abs3(body->high))));
        if (body->material != RS_NONE)
            all->glass[count++] = (glass_body){body, sub3(body->low, slack), .high = add3(body->high, slack)};
    }
    find_meetings(all->glass, count);
    for (uint32_t i = 0; i < count; i++)
        if (all->glass[i].meets && can_be_solid(packed, all->glass[i].body)) {
            all->glass[i].body->solid = 1;
            all->glass[all->count++] = all->glass[i];
        }
}

static bool build_bvh(nesting *all, rs_error *error) {
    const rs_packed_scene *packed = all->packed;
    const uint64_t instances = packed->source.instances.count;
    rs_placement *placements = rs_allocate(instances, sizeof *placements, "instances", error);
    if (!placements)
        return false;
    for (uint64_t i = 0; i < instances; i++)
        placements[i] = (rs_placement){.size = sizeof *placements, .mesh = RS_NONE};
    for (uint32_t i = packed->body_count; i-- > 0;) {
        const rs_body *body = &rs_bodies(packed)[i];
        all->first_body[body->instance] = i;
        if (body->solid != 0)
            placements[body->instance] = packed->placements[body->instance];
    }
    rs_geometry geometry = rs_packed_geometry(packed, NULL);
    geometry.placements.data = placements;
    const bool ok = rs_bvh_build(&geometry, packed->threads, &all->bvh, error);
    free(placements);
    return ok;
}

/* The number of the solid body that a hit lies on, or RS_NONE. */
static uint32_t body_at(const nesting *all, rs_hit hit) {
    const rs_packed_scene *packed = all->packed;
    const uint32_t material = instance_material(&packed->instances[hit.instance], packed->tables.bytes,
                                                packed->geometry.bytes, hit.primitive);
    const rs_body *bodies = rs_bodies(packed);
    for (uint32_t i = all->first_body[hit.instance];
         i < packed->body_count && bodies[i].instance == hit.instance; i++)
        if (bodies[i].material == material && bodies[i].solid != 0)
            return i;
    return RS_NONE;
}

typedef struct body_set {
    uint32_t count, bodies[RS_MEDIA_AT_ONCE + 1];
} body_set;

static bool set_holds(const body_set *set, uint32_t body) {
    for (uint32_t i = 0; i < set->count; i++)
        if (set->bodies[i] == body)
            return true;
    return false;
}

/* Those whose surface a ray from the point crosses an odd number of times. The second walk clears the marks.
 */
static body_set bodies_around(nesting *all, rs_vec3 point) {
    body_set around = {0};
    for (int walk = 0; walk < 2; walk++) {
        rs_ray ray = {point, 0, normalize3(vec3(0.5377f, 0.7183f, 0.4415f)), RS_FAR};
        rs_hit hit = {.instance = RS_NONE, .primitive = RS_NONE};
        while ((hit = bvh_intersect(all->bvh.data, ray, hit_rank(hit.instance, hit.primitive), false))
                   .instance != RS_NONE) {
            ray.t_min = hit.t;
            const uint32_t body = body_at(all, hit);
            if (body == RS_NONE)
                continue;
            if (walk == 1 && all->crossed_oddly[body] && around.count < RS_COUNT(around.bodies))
                around.bodies[around.count++] = body;
            all->crossed_oddly[body] = walk == 0 && !all->crossed_oddly[body];
        }
    }
    return around;
}

static body_set bodies_that_contain(nesting *all, const rs_body *body) {
    const uint32_t own = (uint32_t)(body - rs_bodies(all->packed));
    const rs_shape *shape = rs_body_shape(all->packed, body);
    body_set outer = {0};
    for (uint32_t i = 0; i <= RS_SHAPE_POINTS && (i == 0 || outer.count > 0); i++) {
        const rs_vec3 point = i < RS_SHAPE_POINTS ? shape->points[i] : mix3(shape->low, shape->high, 0.5f);
        const body_set around = bodies_around(all, rs_body_point(all->packed, body, point));
        if (i == RS_SHAPE_POINTS && !set_holds(&around, own))
            break;
        const body_set before = i == 0 ? around : outer;
        outer.count = 0;
        for (uint32_t j = 0; j < before.count; j++)
            if (before.bodies[j] != own && set_holds(&around, before.bodies[j]))
                outer.bodies[outer.count++] = before.bodies[j];
    }
    return outer;
}

static void describe(nesting *all, glass_body *glass) {
    const rs_packed_scene *packed = all->packed;
    const rs_body *body = glass->body;
    const uint32_t interior = packed->instances[body->instance].interior;
    const uint32_t *material_media = rs_blob_at(&packed->tables, packed->header.media.material_media);
    const body_set outer = bodies_that_contain(all, body);
    glass->depth = outer.count;
    glass->data = (rs_solid_data){packed->materials[body->material].ior,
                                  {material_media[body->material], interior == RS_NONE ? 0 : interior},
                                  packed->materials[body->material].dispersion};
    /* Modellers make a bubble by turning a piece of the same glass inside out. */
    for (uint32_t i = 0; i < outer.count; i++) {
        const rs_body *around = &rs_bodies(packed)[outer.bodies[i]];
        if (body->inside_out && !around->inside_out && around->material == body->material)
            glass->data = (rs_solid_data){1, {0, glass->data.media[1]}, 0};
    }
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_ranks(const void *first, const void *second) {
    const glass_body *a = first;
    const glass_body *b = second;
    return 16 * COMPARE(a->depth, b->depth) + 8 * COMPARE(a->data.ior, b->data.ior) +
           4 * COMPARE(a->data.dispersion, b->data.dispersion) +
           2 * COMPARE(a->data.media[0], b->data.media[0]) + COMPARE(a->data.media[1], b->data.media[1]);
}

static bool note_in_instance(rs_packed_scene *packed, const rs_body *body, rs_error *error) {
    rs_instance_data *instance = &packed->instances[body->instance];
    const rs_array materials = RS_ELEMENT(rs_instance, packed->source.instances, body->instance)->materials;
    if (instance->solids == RS_NONE) {
        if (!rs_blob_reserve(&packed->tables, materials.count * sizeof(uint32_t), &instance->solids, error))
            return false;
        memset(rs_blob_at(&packed->tables, instance->solids), 0, materials.count * sizeof(uint32_t));
    }
    for (uint64_t slot = 0; slot < materials.count; slot++)
        if (*RS_ELEMENT(uint32_t, materials, slot) == body->material)
            ((uint32_t *)rs_blob_at(&packed->tables, instance->solids))[slot] = body->solid;
    return true;
}

/* Bodies that rank alike share a number, and so merge where they overlap. */
static bool number_solids(nesting *all, rs_error *error) {
    rs_packed_scene *packed = all->packed;
    qsort(all->glass, all->count, sizeof *all->glass, compare_ranks);
    uint32_t *table = &packed->header.media.solids;
    if (!rs_blob_reserve(&packed->tables, (all->count + (uint64_t)1) * sizeof(rs_solid_data), table, error))
        return false;
    *(rs_solid_data *)rs_blob_at(&packed->tables, *table) = (rs_solid_data){1, {0, 0}, 0};
    uint32_t number = 0;
    for (const glass_body *glass = all->glass; glass < all->glass + all->count; glass++) {
        number += glass == all->glass || compare_ranks(glass - 1, glass) != 0;
        if (number > RS_MOST_MEDIA)
            return rs_fail(error, RS_ERROR_UNSUPPORTED, "at most %u kinds of glass can touch or overlap",
                           RS_MOST_MEDIA);
        ((rs_solid_data *)rs_blob_at(&packed->tables, *table))[number] = glass->data;
        glass->body->solid = number;
        packed->nested_indices = vec2(min_f(packed->nested_indices.x, glass->data.ior),
                                      max_f(packed->nested_indices.y, glass->data.ior));
        if (!note_in_instance(packed, glass->body, error))
            return false;
    }
    packed->uses |= RS_USES_NESTING;
    return true;
}

static bool rank_solids(nesting *all, rs_error *error) {
    const rs_packed_scene *packed = all->packed;
    all->first_body =
        rs_allocate(packed->source.instances.count, sizeof *all->first_body, "instances", error);
    all->crossed_oddly = rs_allocate(packed->body_count, sizeof *all->crossed_oddly, "instances", error);
    if (!all->first_body || !all->crossed_oddly || !build_bvh(all, error))
        return false;
    for (uint32_t i = 0; i < all->count; i++)
        describe(all, &all->glass[i]);
    return number_solids(all, error);
}

bool rs_pack_solids(rs_packed_scene *packed, rs_error *error) {
    packed->nested_indices = vec2(1, 1);
    nesting all = {packed, .glass = rs_allocate(packed->body_count, sizeof *all.glass, "instances", error)};
    if (!all.glass)
        return false;
    list_solids(&all);
    const bool ok = all.count == 0 || rank_solids(&all, error);
    free(all.glass);
    free(all.first_body);
    free(all.crossed_oddly);
    free(all.bvh.data);
    return ok;
}
