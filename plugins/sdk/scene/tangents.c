/* Corners count as one vertex if their positions, normals and texture coordinates are equal, whatever their
 * indices. Around a vertex, the triangles that are joined by edges and are mirrored alike share a tangent:
 * the mean of their directions of rising u, laid into the normal's plane and weighted by their angles there.
 */
#include "plugins/sdk/scene/tangents.h"

#include "kernel_src/base/sampler.h"

#include <stdlib.h>

typedef struct corner {
    rs_vec3 position, normal;
    rs_vec2 uv;
} corner;

/* Corner 3 t + i is the vertex i of triangle t, and stands also for the edge from there to the next. */
typedef struct tangent_job {
    const rs_packed_mesh *mesh;
    const uint32_t *indices;
    const rs_vec3 *normals; /* NULL for a flat mesh. */
    const rs_vec2 *uvs;
    uint32_t corner_count;
    uint32_t *vertex; /* For each corner, the first that equals it. */
    uint32_t *group;  /* For each corner, a link toward the one that stands for its group. */
    uint32_t *table;  /* Of corners, by open addressing. */
    uint64_t table_size;
    float (
        *tangents)[4]; /* The last component is 1 or -1 by the triangle's mirroring, or 0 if it has none. */
} tangent_job;

static uint32_t next_corner(uint32_t index) {
    return index % 3 == 2 ? index - 2 : index + 1;
}

static rs_vec3 position_at(const tangent_job *job, uint32_t index) {
    const float *at = RS_ELEMENT(float, job->mesh->positions, job->indices[index]);
    return vec3(at[0], at[1], at[2]);
}

/* At unit length, or zero. It may be as short or as long as a float allows. */
static rs_vec3 unit(rs_vec3 vector) {
    const float largest = largest3(abs3(vector));
    return direction_or(vec3(vector.x / largest, vector.y / largest, vector.z / largest), splat3(0));
}

static rs_vec3 unit_edge(const tangent_job *job, uint32_t from, uint32_t to) {
    return unit(sub3(position_at(job, to), position_at(job, from)));
}

static corner corner_at(const tangent_job *job, uint32_t index) {
    corner found = {position_at(job, index), job->normals ? job->normals[job->indices[index]] : splat3(0),
                    job->uvs[job->indices[index]]};
    const uint32_t first = index - index % 3;
    if (largest3(abs3(found.normal)) == 0)
        found.normal = unit(cross3(unit_edge(job, first, first + 1), unit_edge(job, first, first + 2)));
    return found;
}

enum {
    CORNER_WORDS = sizeof(corner) / sizeof(float)
};

/* Adding zero makes -0 equal to 0. */
static void corner_words(const tangent_job *job, uint32_t index, uint32_t words[CORNER_WORDS]) {
    const corner whole = corner_at(job, index);
    float values[CORNER_WORDS];
    memcpy(values, &whole, sizeof whole);
    for (int i = 0; i < CORNER_WORDS; i++)
        words[i] = float_to_bits(values[i] + 0.0f);
}

static void weld_corners(tangent_job *job) {
    memset(job->table, 0xff, job->table_size * sizeof *job->table);
    for (uint32_t index = 0; index < job->corner_count; index++) {
        uint32_t own[CORNER_WORDS], other[CORNER_WORDS], hash = 0;
        corner_words(job, index, own);
        for (int i = 0; i < CORNER_WORDS; i++)
            hash = hash_u32(hash + own[i]);
        uint64_t place = hash % job->table_size;
        for (; job->table[place] != RS_NONE; place = (place + 1) % job->table_size) {
            corner_words(job, job->table[place], other);
            if (memcmp(own, other, sizeof own) == 0)
                break;
        }
        job->table[place] = job->table[place] == RS_NONE ? index : job->table[place];
        job->vertex[index] = job->table[place];
        job->group[index] = index;
    }
}

static rs_vec3 across(rs_vec3 direction, rs_vec3 normal) {
    return direction_or(add_scaled3(direction, normal, -dot3(direction, normal)), splat3(0));
}

/* Gives each corner what the triangle adds to its group's tangent. */
static void weigh_triangle(tangent_job *job, uint32_t first) {
    const corner at[3] = {corner_at(job, first), corner_at(job, first + 1), corner_at(job, first + 2)};
    const rs_vec2 one = vec2(at[1].uv.x - at[0].uv.x, at[1].uv.y - at[0].uv.y);
    const rs_vec2 two = vec2(at[2].uv.x - at[0].uv.x, at[2].uv.y - at[0].uv.y);
    const double area = (double)one.x * two.y - (double)one.y * two.x;
    const rs_vec3 rising = unit(add_scaled3(scale3(sub3(at[1].position, at[0].position), two.y),
                                            sub3(at[2].position, at[0].position), -one.y));
    const float sign = largest3(abs3(rising)) > 0 ? (float)((area > 0) - (area < 0)) : 0;
    for (uint32_t i = 0; i < 3; i++) {
        const rs_vec3 normal = at[i].normal;
        const float cosine = dot3(across(unit_edge(job, first + i, first + (i + 1) % 3), normal),
                                  across(unit_edge(job, first + i, first + (i + 2) % 3), normal));
        const rs_vec3 share = scale3(across(rising, normal), sign * acosf(clamp_f(cosine, -1, 1)));
        memcpy(job->tangents[first + i], (const float[]){share.x, share.y, share.z, sign}, sizeof(float[4]));
    }
}

static uint32_t group_of(tangent_job *job, uint32_t index) {
    while (job->group[index] != index)
        index = job->group[index] = job->group[job->group[index]];
    return index;
}

/* A triangle with no area in the texture takes the mirroring of the first group that it joins. */
static void join(tangent_job *job, uint32_t first, uint32_t second) {
    const uint32_t a = group_of(job, first), b = group_of(job, second);
    float *kept = job->tangents[a];
    const float *added = job->tangents[b];
    if (a == b || kept[3] * added[3] < 0)
        return;
    job->group[b] = a;
    for (int i = 0; i < 3; i++)
        kept[i] += added[i];
    kept[3] = kept[3] != 0 ? kept[3] : added[3];
}

/* The place in the table of the edge between two vertices, or else a free one. */
static uint64_t edge_place(const tangent_job *job, uint32_t from, uint32_t to) {
    uint64_t place = hash_u32(from + hash_u32(to)) % job->table_size;
    while (job->table[place] != RS_NONE &&
           (job->vertex[job->table[place]] != from || job->vertex[next_corner(job->table[place])] != to))
        place = (place + 1) % job->table_size;
    return place;
}

static void join_neighbours(tangent_job *job) {
    memset(job->table, 0xff, job->table_size * sizeof *job->table);
    for (uint32_t index = 0; index < job->corner_count; index++) {
        const uint32_t from = job->vertex[index], to = job->vertex[next_corner(index)];
        const uint32_t opposite = job->table[edge_place(job, to, from)];
        if (opposite != RS_NONE) {
            join(job, index, next_corner(opposite));
            join(job, next_corner(index), opposite);
        }
        job->table[edge_place(job, from, to)] = index;
    }
}

static void find_tangents(tangent_job *job) {
    weld_corners(job);
    for (uint32_t first = 0; first < job->corner_count; first += 3)
        weigh_triangle(job, first);
    join_neighbours(job);
    for (uint32_t index = 0; index < job->corner_count; index++) {
        float *own = job->tangents[index];
        const float *shared = job->tangents[group_of(job, index)];
        const rs_vec3 tangent = unit(vec3(shared[0], shared[1], shared[2]));
        memcpy(own, (const float[]){tangent.x, tangent.y, tangent.z, shared[3] < 0 ? -1.0f : 1.0f},
               sizeof(float[4]));
    }
}

static bool pack_tangents(const rs_packed_mesh *mesh, uint32_t set, rs_blob *geometry, uint32_t *offset,
                          rs_error *error) {
    const uint32_t count = 3 * mesh->triangle_count;
    if (!rs_blob_reserve(geometry, count * sizeof(float[4]), offset, error))
        return false;
    const rs_instance_data *shared = &mesh->shared;
    const uint64_t table_size = 2 * (uint64_t)count;
    uint32_t *words = rs_allocate(2 * (uint64_t)count + table_size, sizeof *words, "tangents", error);
    if (!words)
        return false;
    find_tangents(
        &(tangent_job){.mesh = mesh,
                       .indices = rs_blob_at(geometry, shared->indices),
                       .normals = shared->normals == RS_NONE ? NULL : rs_blob_at(geometry, shared->normals),
                       .uvs = rs_blob_at(geometry, shared->uvs[set]),
                       .corner_count = count,
                       .vertex = words,
                       .group = words + count,
                       .table = words + 2 * (uint64_t)count,
                       .table_size = table_size,
                       .tangents = rs_blob_at(geometry, *offset)});
    free(words);
    return true;
}

/* The coordinates that the first material in need of tangents goes by, or RS_NONE. */
static uint32_t wanted_uv_set(const rs_packed_scene *packed, const rs_instance *instance,
                              uint32_t slot_count) {
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        const rs_material_data *material =
            &packed->materials[*RS_ELEMENT(uint32_t, instance->materials, slot)];
        const uint32_t texture = tangent_texture(material);
        if (material->flags & RS_MATERIAL_TANGENTS)
            return texture == RS_NONE ? 0
                                      : ((const rs_texture_data *)rs_blob_at(
                                            &packed->tables, packed->header.textures))[texture]
                                            .uv_set;
    }
    return RS_NONE;
}

bool rs_pack_missing_tangents(rs_packed_scene *packed, const rs_instance *instance,
                              const rs_packed_mesh *mesh, rs_instance_data *data, rs_error *error) {
    const uint32_t set = mesh->has_all_tangents ? RS_NONE : wanted_uv_set(packed, instance, mesh->slot_count);
    if (set == RS_NONE || mesh->shared.uvs[set] == RS_NONE || mesh->triangle_count >= RS_NONE / 3)
        return true;
    const uint64_t key = RS_MIX(RS_MIX_TEXT(mesh->key, "tangents"), set);
    uint32_t *offset = &data->corner_tangents;
    data->corner_tangent_set = set;
    return (rs_parts_recall(&packed->geometry, key, offset, sizeof *offset) ||
            pack_tangents(mesh, set, &packed->geometry, offset, error)) &&
           rs_parts_remember(&packed->geometry, key, offset, sizeof *offset, error);
}
