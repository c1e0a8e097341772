#include "plugins/sdk/scene/boundaries.h"

#include "kernel_src/light/polygon.h"

#include <stdlib.h>

typedef struct RS_ALIGNED(RS_OFFSET_UNIT) body {
    rs_affine to_mesh;
    uint32_t medium;
    uint32_t positions, indices, triangle_count;
} body;

/* `kept` has a body for each of the scene's meshes, with no triangles until that is copied. */
static bool keep_body(const rs_packed_scene *packed, uint64_t index, body *kept, rs_boundaries *boundaries,
                      rs_error *error) {
    const rs_placement *placement = &packed->placements[index];
    const rs_triangle_mesh *mesh = &packed->meshes[placement->mesh];
    const unsigned char *bytes = packed->geometry.bytes;
    body *own = &kept[placement->mesh];
    if (own->triangle_count == 0 &&
        (!rs_blob_append(&boundaries->meshes, bytes + mesh->positions_offset,
                         mesh->vertex_count * sizeof(rs_vec3), &own->positions, error) ||
         !rs_blob_append(&boundaries->meshes, bytes + mesh->indices_offset,
                         mesh->triangle_count * sizeof(uint32_t[3]), &own->indices, error)))
        return false;
    own->triangle_count = mesh->triangle_count;
    own->medium = packed->instances[index].interior;
    own->to_mesh = placement->in_world ? (rs_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}
                                       : packed->instances[index].to_object;
    uint32_t offset;
    boundaries->count++;
    return rs_blob_append(&boundaries->bodies, own, sizeof *own, &offset, error);
}

bool rs_boundaries_keep(const rs_packed_scene *packed, rs_boundaries *boundaries, rs_error *error) {
    *boundaries = (rs_boundaries){.world_medium = packed->header.world.volume};
    body *kept = rs_allocate(packed->mesh_count, sizeof *kept, "meshes", error);
    bool ok = kept != NULL;
    for (uint64_t i = 0; ok && i < packed->source.instances.count; i++)
        if (packed->instances[i].interior != RS_NONE && packed->placements[i].mesh != RS_NONE)
            ok = keep_body(packed, i, kept, boundaries, error);
    free(kept);
    return ok;
}

void rs_boundaries_free(rs_boundaries *boundaries) {
    rs_blob_free(&boundaries->bodies);
    rs_blob_free(&boundaries->meshes);
}

/* By the winding number, which small holes in a mesh hardly change (Jacobson et al. 2013). */
static bool encloses(const rs_boundaries *boundaries, const body *own, rs_vec3 point_world) {
    const rs_vec3 *positions = rs_blob_at(&boundaries->meshes, own->positions);
    const uint32_t *corners = rs_blob_at(&boundaries->meshes, own->indices);
    const rs_vec3 point = affine_point(own->to_mesh, point_world);
    double solid_angle = 0;
    for (uint32_t i = 0; i < own->triangle_count; i++, corners += 3) {
        const rs_vec3 a = normalize3(sub3(positions[corners[0]], point));
        const rs_vec3 b = normalize3(sub3(positions[corners[1]], point));
        const rs_vec3 c = normalize3(sub3(positions[corners[2]], point));
        solid_angle += times_sign(triangle_solid_angle(a, b, c), dot3(a, cross3(sub3(b, a), sub3(c, a))));
    }
    return fabs(solid_angle) > 2 * M_PI;
}

bool rs_media_at(const rs_boundaries *boundaries, rs_vec3 point, rs_media *media, rs_error *error) {
    *media = (rs_media){0};
    if (boundaries->world_medium != RS_NONE)
        *media = media_with(*media, boundaries->world_medium);
    for (uint32_t i = 0; i < boundaries->count; i++) {
        const body *own = (const body *)rs_blob_at(&boundaries->bodies, 0) + i;
        if (!encloses(boundaries, own, point))
            continue;
        if (media_are_full(*media))
            return rs_fail(error, RS_ERROR_UNSUPPORTED, "the camera is in more than %d volumes",
                           RS_MEDIA_AT_ONCE);
        *media = media_with(*media, own->medium);
    }
    return true;
}
