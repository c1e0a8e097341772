#include "plugins/sdk/scene/boundaries.h"

#include "kernel_src/camera/camera.h"
#include "kernel_src/light/polygon.h"
#include "plugins/sdk/scene/bodies.h"

#include <stdlib.h>

/* Offsets into the kept meshes. */
typedef struct kept_mesh {
    uint32_t positions, indices, slots;
    uint32_t triangle_count;
} kept_mesh;

typedef struct RS_ALIGNED(RS_OFFSET_UNIT) boundary {
    rs_body body;
    rs_affine to_mesh;
    kept_mesh mesh;
    uint32_t materials; /* One for each slot, if the mesh has slots. */
    rs_solid_data fill; /* Its media. */
} boundary;

static bool keep_mesh(const rs_packed_scene *packed, uint32_t instance, rs_blob *meshes, kept_mesh *kept,
                      rs_error *error) {
    const rs_triangle_mesh *mesh = &packed->meshes[packed->placements[instance].mesh];
    const unsigned char *bytes = packed->geometry.bytes;
    const uint32_t slots = packed->instances[instance].slots;
    *kept = (kept_mesh){.slots = RS_NONE, .triangle_count = mesh->triangle_count};
    return rs_blob_append(meshes, bytes + mesh->positions_offset, mesh->vertex_count * sizeof(rs_vec3),
                          &kept->positions, error) &&
           rs_blob_append(meshes, bytes + mesh->indices_offset, mesh->triangle_count * sizeof(uint32_t[3]),
                          &kept->indices, error) &&
           (slots == RS_NONE || rs_blob_append(meshes, rs_blob_at(&packed->geometry, slots),
                                               mesh->triangle_count * sizeof(uint32_t), &kept->slots, error));
}

static bool keep_materials(const rs_packed_scene *packed, uint32_t instance, rs_blob *meshes,
                           uint32_t *offset, rs_error *error) {
    const rs_array materials = RS_ELEMENT(rs_instance, packed->source.instances, instance)->materials;
    if (!rs_blob_reserve(meshes, materials.count * sizeof(uint32_t), offset, error))
        return false;
    for (uint64_t slot = 0; slot < materials.count; slot++)
        ((uint32_t *)rs_blob_at(meshes, *offset))[slot] = *RS_ELEMENT(uint32_t, materials, slot);
    return true;
}

/* The interior of an object whose glass is a solid is among the media of that. */
static rs_solid_data fill_of(const rs_packed_scene *packed, const rs_body *body) {
    const rs_instance_data *instance = &packed->instances[body->instance];
    const rs_media_tables *tables = &packed->header.media;
    if (body->solid != 0)
        return ((const rs_solid_data *)rs_blob_at(&packed->tables, tables->solids))[body->solid];
    if (body->material == RS_NONE)
        return (rs_solid_data){1, {instance->solids == RS_NONE ? instance->interior : 0, 0}, 0};
    const uint32_t *material_media = rs_blob_at(&packed->tables, tables->material_media);
    return (rs_solid_data){1, {body->closed ? material_media[body->material] : 0, 0}, 0};
}

bool rs_boundaries_keep(const rs_packed_scene *packed, rs_boundaries *boundaries, rs_error *error) {
    *boundaries = (rs_boundaries){.world_medium = packed->header.world.volume};
    kept_mesh *kept = rs_allocate(packed->mesh_count, sizeof *kept, "meshes", error);
    bool ok = kept != NULL;
    boundary own = {.body.instance = RS_NONE};
    for (uint32_t i = 0; ok && i < packed->body_count; i++) {
        const rs_body *body = &rs_bodies(packed)[i];
        const rs_instance_data *instance = &packed->instances[body->instance];
        own.fill = fill_of(packed, body);
        if ((body->solid == 0 && own.fill.media[0] == 0) || (instance->flags & RS_INSTANCE_NO_CAMERA))
            continue;
        kept_mesh *mesh = &kept[packed->placements[body->instance].mesh];
        ok = (mesh->triangle_count > 0 ||
              keep_mesh(packed, body->instance, &boundaries->meshes, mesh, error)) &&
             (own.body.instance == body->instance ||
              keep_materials(packed, body->instance, &boundaries->meshes, &own.materials, error));
        own.body = *body;
        own.mesh = *mesh;
        own.to_mesh = instance->flags & RS_INSTANCE_IN_WORLD
                          ? (rs_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}
                          : instance->to_object;
        uint32_t offset;
        ok = ok && rs_blob_append(&boundaries->bodies, &own, sizeof own, &offset, error);
        boundaries->count += ok;
    }
    free(kept);
    return ok;
}

void rs_boundaries_free(rs_boundaries *boundaries) {
    rs_blob_free(&boundaries->bodies);
    rs_blob_free(&boundaries->meshes);
}

/* How often a body holds a point: by the winding number, which small holes in a mesh hardly change (Jacobson
 * et al. 2013). */
static uint32_t times_enclosed(const rs_boundaries *boundaries, const boundary *own, rs_vec3 point_world) {
    if (smallest3(min3(sub3(point_world, own->body.low), sub3(own->body.high, point_world))) < 0)
        return 0;
    const rs_vec3 *positions = rs_blob_at(&boundaries->meshes, own->mesh.positions);
    const uint32_t *corners = rs_blob_at(&boundaries->meshes, own->mesh.indices);
    const uint32_t *materials = rs_blob_at(&boundaries->meshes, own->materials);
    const uint32_t *slots = own->mesh.slots == RS_NONE || own->body.material == RS_NONE
                                ? NULL
                                : rs_blob_at(&boundaries->meshes, own->mesh.slots);
    const rs_vec3 point = affine_point(own->to_mesh, point_world);
    double solid_angle = 0;
    for (uint32_t i = 0; i < own->mesh.triangle_count; i++, corners += 3) {
        if (slots && materials[slots[i]] != own->body.material)
            continue;
        const rs_vec3 a = direction_or(sub3(positions[corners[0]], point), vec3(1, 0, 0));
        const rs_vec3 b = direction_or(sub3(positions[corners[1]], point), a);
        const rs_vec3 c = direction_or(sub3(positions[corners[2]], point), a);
        solid_angle += times_sign(triangle_solid_angle(a, b, c), dot3(a, cross3(sub3(b, a), sub3(c, a))));
    }
    return (uint32_t)lround(fabs(solid_angle) / (4 * M_PI));
}

static bool push(rs_media *stack, uint32_t entry, rs_error *error) {
    if (entry == 0)
        return true;
    if (media_are_full(*stack))
        return rs_fail(error, RS_ERROR_UNSUPPORTED, "the camera is in more than %d volumes or solids",
                       RS_MEDIA_AT_ONCE);
    *stack = media_with(*stack, entry);
    return true;
}

static bool enter_bodies(const rs_boundaries *boundaries, rs_vec3 point, rs_surroundings *around,
                         rs_error *error) {
    rs_solid_data filling = {0};
    for (uint32_t i = 0; i < boundaries->count; i++) {
        const boundary *own = (const boundary *)rs_blob_at(&boundaries->bodies, 0) + i;
        const uint32_t times = times_enclosed(boundaries, own, point);
        if (times > 0 && own->body.solid > filling_solid(around->solids))
            filling = own->fill;
        if (times > 0 && own->body.solid == 0 && !media_hold(around->media, own->fill.media[0]) &&
            !push(&around->media, own->fill.media[0], error))
            return false;
        for (uint32_t time = 0; time < times; time++)
            if (!push(&around->solids, own->body.solid, error))
                return false;
    }
    return push(&around->media, filling.media[0], error) && push(&around->media, filling.media[1], error);
}

/* How far before its start a ray must set out to meet every boundary that may lie between the camera's rays.
 */
static float approach_of(const rs_boundaries *boundaries, const rs_camera_data *camera) {
    const bool parallel = camera->kind == RS_CAMERA_ORTHOGRAPHIC;
    float approach = 0;
    for (uint32_t i = 0; i < boundaries->count; i++) {
        const rs_body *body = &((const boundary *)rs_blob_at(&boundaries->bodies, 0))[i].body;
        const rs_vec3 to_centre = sub3(mix3(body->low, body->high, 0.5f), camera->position);
        const rs_vec3 half_sides = scale3(sub3(body->high, body->low), 0.5f);
        const float depth = dot3(to_centre, camera->forward) - camera->near_depth;
        const float reach = dot3(half_sides, abs3(camera->forward));
        if (parallel && fabsf(depth) <= reach)
            approach = max_f(approach, 1.01f * reach - depth);
        else if (!parallel && (depth <= reach || camera_looks_around(camera)))
            approach = camera->near_depth;
    }
    return approach;
}

bool rs_place_camera(const rs_boundaries *boundaries, const rs_camera_data *camera, rs_camera_place *place,
                     rs_error *error) {
    *place = (rs_camera_place){.approach = approach_of(boundaries, camera)};
    return push(&place->around.media, boundaries->world_medium == RS_NONE ? 0 : boundaries->world_medium,
                error) &&
           (camera->kind == RS_CAMERA_ORTHOGRAPHIC ||
            enter_bodies(boundaries, camera->position, &place->around, error));
}
