#include "plugins/sdk/scene/vast.h"

#include "plugins/sdk/scene/transform.h"
#include "plugins/sdk/scene/units.h"

/* Rays leave an edge of this many details at about 1/300 of one, which does not yet show. */
#define VAST_EDGE 4096.0
/* Once a mesh is being cut, a few more triangles cost little, so the pieces go down to this many details. */
#define LEAST_PIECE 256.0
/* An edge is halved while it is longer than this many times its distance from the origin. Every triangle
 * around the origin has an edge for which that ratio is over 3.4. */
#define EDGE_FOR_DISTANCE 2.0
/* Far from the origin the coordinates themselves are coarse, so a detail counts as at least this share of its
 * distance. */
#define DISTANCE_SHARE (1.0 / 64)
#define MEASURED_TRIANGLES 256u
/* Triangles up to this many times as large as the smallest are among a mesh's finest. */
#define FINE_RATIO 16.0f
/* Each halving of the pieces' size takes a few cuts, so no real triangle comes near this. */
#define MOST_CUTS 400

static rs_vec3 position_of(const rs_packed_mesh *mesh, uint32_t vertex) {
    const float *at = RS_ELEMENT(float, mesh->positions, vertex);
    return vec3(at[0], at[1], at[2]);
}

/* Writes the box around a triangle, and returns its longest side. */
static float triangle_box(const rs_packed_mesh *mesh, const rs_blob *geometry, uint64_t triangle,
                          rs_vec3 *low, rs_vec3 *high) {
    const uint32_t *corners = (const uint32_t *)rs_blob_at(geometry, mesh->shared.indices) + 3 * triangle;
    const rs_vec3 a = position_of(mesh, corners[0]), b = position_of(mesh, corners[1]),
                  c = position_of(mesh, corners[2]);
    *low = min3(a, min3(b, c));
    *high = max3(a, max3(b, c));
    return largest3(sub3(*high, *low));
}

rs_mesh_detail rs_mesh_detail_of(const rs_packed_mesh *mesh, const rs_blob *geometry) {
    const uint64_t stride = mesh->triangle_count / MEASURED_TRIANGLES + 1;
    rs_mesh_detail detail = {splat3(RS_FAR), splat3(-RS_FAR), -1};
    float smallest = RS_FAR;
    rs_vec3 low, high;
    for (uint64_t i = 0; i < mesh->triangle_count; i += stride) {
        const float size = triangle_box(mesh, geometry, i, &low, &high);
        smallest = size > 0 ? min_f(size, smallest) : smallest;
    }
    for (uint64_t i = 0; i < mesh->triangle_count; i += stride) {
        const float size = triangle_box(mesh, geometry, i, &low, &high);
        if (size > 0 && size / FINE_RATIO <= smallest) {
            detail.low = min3(detail.low, low);
            detail.high = max3(detail.high, high);
        }
    }
    return detail;
}

double rs_instance_detail(const rs_instance *instance, const rs_mesh_detail *detail) {
    if (detail->low.x > detail->high.x)
        return INFINITY;
    double largest = 0;
    for (int row = 0; row < 3; row++) {
        double size = 0, centre = instance->to_world[row][3];
        for (uint32_t axis = 0; axis < 3; axis++) {
            const double low = component3(detail->low, axis), high = component3(detail->high, axis);
            size += fabs(instance->to_world[row][axis]) * (high - low);
            centre += instance->to_world[row][axis] * (high + low) / 2;
        }
        largest = fmax(largest, fmax(size, DISTANCE_SHARE * fabs(centre)));
    }
    return largest > 0 ? largest : INFINITY;
}

double rs_lamps_detail(const rs_packed_scene *packed) {
    double least = INFINITY;
    for (uint64_t i = 0; i < packed->source.lights.count; i++) {
        const double reach = rs_light_reach(&packed->source, i) * packed->scale;
        least = reach > 0 ? fmin(least, reach) : least;
    }
    return least;
}

/* Measures the mesh's triangles only if its size leaves the question open. */
static bool may_be_vast(const rs_packed_scene *packed, const rs_packed_mesh *mesh, rs_mesh_detail *detail,
                        const rs_instance *instance, double vast) {
    double stretch = 0, size = 0;
    for (int row = 0; row < 3; row++) {
        const double *map = instance->to_world[row];
        stretch = fmax(stretch, fabs(map[0]) + fabs(map[1]) + fabs(map[2]));
        size = fmax(size, 2 * (fabs(map[0]) * mesh->reach[0] + fabs(map[1]) * mesh->reach[1] +
                               fabs(map[2]) * mesh->reach[2]));
    }
    if (!(size > vast))
        return false;
    if (detail->longest_edge < 0) {
        rs_vec3 low, high;
        for (uint32_t i = 0; i < mesh->triangle_count; i++)
            detail->longest_edge =
                max_f(detail->longest_edge, triangle_box(mesh, &packed->geometry, i, &low, &high));
    }
    return stretch * detail->longest_edge > vast;
}

/* The mesh's space is shifted so that the world's origin is its own, where floats are finest. */
typedef struct cut_vertex {
    double position[3];
    uint32_t index;
} cut_vertex;

/* These two fill a unit of a blob each, so a blob of them is an array. */
typedef struct piece {
    uint32_t corners[3], triangle;
} piece;

typedef struct RS_ALIGNED(16) midpoint {
    uint32_t ends[2];
} midpoint;

typedef struct cutting {
    const rs_packed_mesh *mesh;
    const rs_instance *instance;
    double origin[3]; /* The world's, in the mesh's space. */
    double least_piece;
    rs_blob pieces, midpoints;
    rs_blob *positions; /* A unit for each vertex. */
    uint32_t piece_count, vertex_count;
    rs_error *error;
} cutting;

static cut_vertex own_vertex(const cutting *job, uint32_t index) {
    const rs_vec3 at = position_of(job->mesh, index);
    return (cut_vertex){{at.x - job->origin[0], at.y - job->origin[1], at.z - job->origin[2]}, index};
}

static bool add_position(cutting *job, const cut_vertex *vertex) {
    const rs_vec3 position = {(float)vertex->position[0], (float)vertex->position[1],
                              (float)vertex->position[2]};
    uint32_t offset;
    job->vertex_count++;
    return rs_blob_append(job->positions, &position, sizeof position, &offset, job->error);
}

/* The squared length of an edge that is to be halved, or else 0. It depends on the edge alone, whichever way
 * that runs, so neighbouring triangles agree and no crack opens between them. */
static double excess_length(const cutting *job, const cut_vertex *a, const cut_vertex *b) {
    double length_squared = 0, middle_squared = 0, along = 0;
    for (int row = 0; row < 3; row++) {
        double edge = 0, middle = 0;
        for (int axis = 0; axis < 3; axis++) {
            edge += job->instance->to_world[row][axis] * (b->position[axis] - a->position[axis]);
            middle += job->instance->to_world[row][axis] * (b->position[axis] + a->position[axis]) / 2;
        }
        length_squared += edge * edge;
        middle_squared += middle * middle;
        along += middle * edge;
    }
    if (!(length_squared > job->least_piece * job->least_piece))
        return 0;
    const double nearest =
        fmin(fabs(along) / length_squared, 0.5); /* As a share of the edge, from its middle. */
    const double distance_squared = middle_squared - nearest * (2 * fabs(along) - nearest * length_squared);
    return length_squared > EDGE_FOR_DISTANCE * EDGE_FOR_DISTANCE * distance_squared ? length_squared : 0;
}

static bool cut_triangle(cutting *job, const cut_vertex corners[3], uint32_t triangle, int cuts) {
    int edge = -1;
    double longest = 0;
    for (int i = 0; i < 3 && cuts < MOST_CUTS; i++) {
        const double length = excess_length(job, &corners[i], &corners[(i + 1) % 3]);
        edge = length > longest ? i : edge;
        longest = fmax(length, longest);
    }
    uint32_t offset;
    if (edge < 0) {
        const piece kept = {{corners[0].index, corners[1].index, corners[2].index}, triangle};
        job->piece_count++;
        return rs_blob_append(&job->pieces, &kept, sizeof kept, &offset, job->error);
    }
    const cut_vertex a = corners[edge], b = corners[(edge + 1) % 3], apex = corners[(edge + 2) % 3];
    cut_vertex middle = {.index = job->vertex_count};
    for (int axis = 0; axis < 3; axis++)
        middle.position[axis] = (a.position[axis] + b.position[axis]) / 2;
    const midpoint between = {{a.index, b.index}};
    return rs_blob_append(&job->midpoints, &between, sizeof between, &offset, job->error) &&
           add_position(job, &middle) &&
           cut_triangle(job, (const cut_vertex[]){a, middle, apex}, triangle, cuts + 1) &&
           cut_triangle(job, (const cut_vertex[]){middle, b, apex}, triangle, cuts + 1);
}

static bool cut_mesh(cutting *job, const rs_blob *geometry) {
    for (uint32_t i = 0; i < job->mesh->positions.count; i++) {
        const cut_vertex vertex = own_vertex(job, i);
        if (!add_position(job, &vertex))
            return false;
    }
    const uint32_t *corners = rs_blob_at(geometry, job->mesh->shared.indices);
    for (uint32_t i = 0; i < job->mesh->triangle_count; i++, corners += 3) {
        const cut_vertex own[3] = {own_vertex(job, corners[0]), own_vertex(job, corners[1]),
                                   own_vertex(job, corners[2])};
        if (!cut_triangle(job, own, i, 0))
            return false;
    }
    return true;
}

/* Replaces an attribute by a copy that has the midpoints too. With `srgb_to_linear` it is colours in bytes,
 * and becomes floats. */
static bool extend_attribute(const cutting *job, rs_blob *geometry, uint32_t *offset, size_t width,
                             const float *srgb_to_linear) {
    const uint32_t former = *offset;
    const size_t own = job->mesh->positions.count;
    if (former == RS_NONE)
        return true;
    if (!rs_blob_reserve(geometry, job->vertex_count * width * sizeof(float), offset, job->error))
        return false;
    float *values = rs_blob_at(geometry, *offset);
    const uint8_t *bytes = rs_blob_at(geometry, former);
    if (!srgb_to_linear)
        memcpy(values, bytes, own * width * sizeof(float));
    for (size_t i = 0; srgb_to_linear && i < own * width; i++)
        values[i] = i % width == 3 ? (float)bytes[i] / UINT8_MAX : srgb_to_linear[bytes[i]];
    for (size_t vertex = own; vertex < job->vertex_count; vertex++) {
        const midpoint *between = rs_blob_at(&job->midpoints, (uint32_t)(vertex - own));
        for (size_t i = 0; i < width; i++)
            values[vertex * width + i] =
                (values[between->ends[0] * width + i] + values[between->ends[1] * width + i]) / 2;
    }
    return true;
}

static bool pack_pieces(const cutting *job, rs_packed_scene *packed, rs_packed_mesh *cut) {
    rs_blob *geometry = &packed->geometry;
    rs_instance_data *shared = &cut->shared;
    const bool in_bytes = shared->flags & RS_INSTANCE_BYTE_COLORS, has_slots = shared->slots != RS_NONE;
    shared->flags &= ~RS_INSTANCE_BYTE_COLORS;
    /* The pieces depend on the whole scene, so they last for one load. */
    cut->key = rs_content_key(packed, 0, RS_MIX(cut->key, job->instance->to_world));
    cut->topology_key = RS_MIX_TEXT(cut->key, "triangles");
    cut->triangle_count = job->piece_count;
    cut->positions = (rs_array){job->positions->bytes, job->vertex_count, RS_OFFSET_UNIT};
    for (int axis = 0; axis < 3; axis++)
        cut->reach[axis] += fabs(job->origin[axis]);
    bool ok =
        extend_attribute(job, geometry, &shared->normals, 3, NULL) &&
        extend_attribute(job, geometry, &shared->tangents, 4, NULL) &&
        extend_attribute(job, geometry, &shared->colors, 4,
                         in_bytes ? packed->header.srgb_to_linear : NULL) &&
        rs_blob_reserve(geometry, job->piece_count * sizeof(uint32_t[3]), &shared->indices, job->error) &&
        (!has_slots ||
         rs_blob_reserve(geometry, job->piece_count * sizeof(uint32_t), &shared->slots, job->error));
    for (int set = 0; set < RS_UV_SETS; set++)
        ok = ok && extend_attribute(job, geometry, &shared->uvs[set], 2, NULL);
    for (uint32_t i = 0; ok && i < job->piece_count; i++) {
        const piece *each = rs_blob_at(&job->pieces, i);
        memcpy((uint32_t *)rs_blob_at(geometry, shared->indices) + 3 * (size_t)i, each->corners,
               sizeof each->corners);
        if (has_slots)
            ((uint32_t *)rs_blob_at(geometry, shared->slots))[i] =
                ((const uint32_t *)rs_blob_at(geometry, job->mesh->shared.slots))[each->triangle];
    }
    return ok;
}

bool rs_cut_vast_triangles(rs_packed_scene *packed, const rs_packed_mesh *mesh, rs_mesh_detail *detail,
                           double finest, rs_instance *instance, rs_packed_mesh *cut, rs_blob *positions,
                           rs_error *error) {
    double inverse[3][4];
    if (!may_be_vast(packed, mesh, detail, instance, VAST_EDGE * finest) ||
        !isnormal(rs_invert_affine((const double(*)[4])instance->to_world, inverse)))
        return true;
    cutting job = {.mesh = mesh,
                   .instance = instance,
                   .origin = {inverse[0][3], inverse[1][3], inverse[2][3]},
                   .least_piece = LEAST_PIECE * finest,
                   .positions = positions,
                   .error = error};
    bool ok = cut_mesh(&job, &packed->geometry);
    if (ok && job.piece_count > mesh->triangle_count) {
        *cut = *mesh;
        ok = pack_pieces(&job, packed, cut);
        for (int row = 0; row < 3; row++)
            instance->to_world[row][3] = 0;
    } else {
        rs_blob_free(positions);
    }
    rs_blob_free(&job.pieces);
    rs_blob_free(&job.midpoints);
    return ok;
}
