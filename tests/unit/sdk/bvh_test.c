/* The portable BVH against brute force in doubles. tests/render/intersect_test.c holds Embree to the same. */
#include "plugins/sdk/bvh/bvh.h"

#include "tests/support/brute_force.h"

#include <raysplit/compat_c.h>

#include "kernel_src/geometry/bvh.h"

#include <criterion/criterion.h>
#include <string.h>

enum {
    TRIANGLES = 6000,
    GRID = 24
};

typedef struct soup {
    float positions[TRIANGLES * 3][3];
    uint32_t indices[TRIANGLES][3];
    float padding[4];
} soup;

static soup mesh;

static rs_bvh build(uint32_t triangles, const rs_placement *placements, uint32_t count, uint32_t threads) {
    const rs_triangle_mesh only = {sizeof only, TRIANGLES * 3, triangles,
                                   .indices_offset = offsetof(soup, indices)};
    const rs_geometry geometry = {
        sizeof geometry, &mesh, NULL, {&only, 1, sizeof only}, {placements, count, sizeof *placements}};
    rs_error error = {.size = sizeof error};
    rs_bvh bvh;
    cr_assert(rs_bvh_build(&geometry, threads, &bvh, &error), "%s", error.message);
    return bvh;
}

static rs_hit first_hit(rs_bvh bvh, rs_ray ray, bool any_hit) {
    return bvh_intersect(bvh.data, ray, hit_rank(RS_NO_INDEX, RS_NO_INDEX), any_hit);
}

static rs_vec3 random_point(uint64_t *state, float reach) {
    double p[3];
    random_in_cube(state, reach, p);
    return vec3((float)p[0], (float)p[1], (float)p[2]);
}

static void scatter_triangles(uint64_t *state) {
    for (uint32_t i = 0; i < TRIANGLES; i++) {
        const rs_vec3 centre = random_point(state, 1);
        for (uint32_t corner = 0; corner < 3; corner++) {
            const rs_vec3 p = add3(centre, random_point(state, i % 100 ? 0.04f : 0.6f));
            memcpy(mesh.positions[3 * i + corner], &p, sizeof p);
            mesh.indices[i][corner] = 3 * i + corner;
        }
    }
}

/* As it is; stretched and moved; mirrored with its axes swapped. */
static const rs_placement three[] = {{sizeof(rs_placement),
                                      0,
                                      true,
                                      {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0}},
                                      {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0}},
                                      .filtered = false},
                                     {sizeof(rs_placement),
                                      0,
                                      false,
                                      {{2, 0, 0}, {0, 0.5f, 0}, {0, 0, 1}, {1, 1, 0}},
                                      {{0.5f, 0, 0}, {0, 2, 0}, {0, 0, 1}, {-0.5f, -2, 0}},
                                      .filtered = false},
                                     {sizeof(rs_placement),
                                      0,
                                      false,
                                      {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}, {0, 0, -1}},
                                      {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}, {0, 0, 1}},
                                      .filtered = false}};

static rs_hit brute_force(rs_ray ray) {
    const double origin[3] = {ray.origin.x, ray.origin.y, ray.origin.z};
    const double direction[3] = {ray.direction.x, ray.direction.y, ray.direction.z};
    rs_hit best = {ray.t_max, 0, 0, RS_NO_INDEX, RS_NO_INDEX};
    for (uint32_t instance = 0; instance < 3; instance++)
        for (uint32_t i = 0; i < TRIANGLES; i++) {
            const float(*map)[3] = three[instance].to_world;
            double corners[3][3];
            for (int corner = 0; corner < 3; corner++)
                for (int axis = 0; axis < 3; axis++) {
                    const float *p = mesh.positions[mesh.indices[i][corner]];
                    corners[corner][axis] = (double)map[0][axis] * p[0] + (double)map[1][axis] * p[1] +
                                            (double)map[2][axis] * p[2] + map[3][axis];
                }
            double uv[2];
            const double t = triangle_distance_exactly(origin, direction, (const double(*)[3])corners, uv);
            if (t > 0 && t < best.t)
                best = (rs_hit){(float)t, (float)uv[0], (float)uv[1], instance, i};
        }
    return best;
}

Test(bvh, finds_what_brute_force_finds) {
    uint64_t state = 1;
    scatter_triangles(&state);
    const rs_bvh bvh = build(TRIANGLES, three, 3, 2);
    int hits = 0;
    for (int i = 0; i < 600; i++) {
        const rs_vec3 along_axis = vec3(i % 3 == 0, -(float)(i % 3 == 1), i % 3 == 2);
        const rs_ray ray = {random_point(&state, 1.5f), 0,
                            i % 4 ? normalize3(random_point(&state, 1)) : along_axis, i % 5 ? RS_FAR : 0.3f};
        const rs_hit expected = brute_force(ray);
        const rs_hit found = first_hit(bvh, ray, false);
        cr_assert(found.instance == expected.instance && found.primitive == expected.primitive, "ray %d", i);
        cr_assert(fabsf(found.t - expected.t) < 1e-4f &&
                      fabsf(found.u - expected.u) + fabsf(found.v - expected.v) < 2e-3f,
                  "ray %d", i);
        cr_assert_eq(first_hit(bvh, ray, true).instance == RS_NO_INDEX, expected.instance == RS_NO_INDEX);
        hits += found.instance != RS_NO_INDEX;
    }
    cr_assert(hits > 200 && hits < 550);
    free(bvh.data);
}

Test(bvh, has_the_same_bytes_on_any_threads) {
    uint64_t state = 2;
    scatter_triangles(&state);
    rs_placement many[8];
    for (int i = 0; i < 8; i++)
        many[i] = three[i < 6 ? 0 : i - 5];
    const rs_bvh one = build(TRIANGLES, many, 8, 1);
    const rs_bvh five = build(TRIANGLES, many, 8, 5);
    cr_assert(one.bytes == five.bytes && memcmp(one.data, five.data, one.bytes) == 0);
    free(one.data);
    free(five.data);
}

/* A bumpy sheet of GRID x GRID squares. */
static uint32_t make_sheet(uint64_t *state) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < (GRID + 1) * (GRID + 1); i++) {
        const uint32_t row = i / (GRID + 1), column = i % (GRID + 1);
        const rs_vec3 p = add3(vec3((float)column, (float)row, 0), random_point(state, 0.1f));
        memcpy(mesh.positions[i], &p, sizeof p);
        if (row == GRID || column == GRID)
            continue;
        memcpy(mesh.indices[count++], (uint32_t[]){i, i + 1, i + GRID + 2}, sizeof mesh.indices[0]);
        memcpy(mesh.indices[count++], (uint32_t[]){i, i + GRID + 2, i + GRID + 1}, sizeof mesh.indices[0]);
    }
    return count;
}

Test(bvh, lets_no_ray_through_an_edge_or_a_vertex) {
    uint64_t state = 3;
    const uint32_t count = make_sheet(&state);
    const rs_bvh bvh = build(count, three, 1, 1);
    const rs_vec3 *positions = (const void *)mesh.positions;
    for (uint32_t i = 0; i < 200000; i++) {
        const uint32_t vertex = (1 + i % (GRID - 2)) * (GRID + 1) + 1 + i / GRID % (GRID - 2);
        const uint32_t neighbour = vertex + (uint32_t[]){1, GRID + 1, GRID + 2}[i % 3];
        const rs_vec3 target =
            mix3(positions[vertex], positions[neighbour], i % 4 ? (float)random_unit(&state) : 0);
        const rs_vec3 origin = add3(vec3(target.x, target.y, 30), random_point(&state, 20));
        if (first_hit(bvh, (rs_ray){origin, 0, normalize3(sub3(target, origin)), RS_FAR}, false).instance ==
            RS_NO_INDEX)
            cr_assert_fail("ray %u leaks", i);
    }
    free(bvh.data);
}

static uint32_t count_triangles(const bvh_record *records, const bvh_node *node) {
    uint32_t count = rs_count_bits(node->contents & BVH_TRIANGLE_BITS);
    for (uint32_t i = 0; i < rs_count_bits(node->contents >> BVH_RECORD_SHIFT); i++)
        count += count_triangles(records, &records[node->first_record + i].node);
    return count;
}

/* A few slanted splinters among many specks, far enough from the origin for rounding to matter. */
Test(bvh, cuts_splinters_into_pieces_that_leave_no_gap) {
    enum {
        SPLINTERS = 10
    };
    uint64_t state = 5;
    rs_vec3 *positions = (void *)mesh.positions;
    for (uint32_t i = 0; i < 3 * TRIANGLES; i++) {
        const bool is_tip = i % 3 == 2 && i < 3 * SPLINTERS;
        positions[i] = i % 3 == 0 || is_tip ? add3(splat3(50), random_point(&state, 1))
                                            : add3(positions[i / 3 * 3], random_point(&state, 0.01f));
        mesh.indices[i / 3][i % 3] = i;
    }
    const rs_bvh bvh = build(TRIANGLES, three, 1, 1);
    const uint32_t pieces = count_triangles(bvh.data, bvh.data);
    cr_expect(pieces > TRIANGLES + 10 * SPLINTERS && pieces <= TRIANGLES + TRIANGLES / 10, "%u pieces",
              pieces);
    uint32_t hits = 0;
    for (uint32_t i = 0; i < 200000; i++) {
        const rs_vec3 *corners = positions + (size_t)(i % SPLINTERS) * 3;
        const rs_vec3 target = mix3(mix3(corners[0], corners[1], (float)(i / SPLINTERS % 3) / 2), corners[2],
                                    (float)random_unit(&state));
        const rs_vec3 origin = add3(target, random_point(&state, 0.1f));
        const rs_ray ray = {origin, 0, normalize3(sub3(target, origin)), RS_FAR};
        const triangle_ray sheared = triangle_prepare(ray.origin, ray.direction);
        const bvh_triangle whole = {{{corners[0].x, corners[1].x, corners[2].x, 0},
                                     {corners[0].y, corners[1].y, corners[2].y, 0},
                                     {corners[0].z, corners[1].z, corners[2].z, 0}}};
        rs_vec3 found;
        if (!triangle_intersect(&sheared, &whole, &found) || found.x <= 0)
            continue;
        hits++;
        if (first_hit(bvh, ray, false).t > found.x)
            cr_assert_fail("ray %u slips between two pieces", i);
    }
    cr_expect_gt(hits, 100000);
    free(bvh.data);
}

Test(bvh, gives_surfaces_in_one_place_one_by_one) {
    uint64_t state = 4;
    const rs_placement same[] = {three[0], three[0], three[0]};
    const rs_bvh bvh = build(make_sheet(&state), same, 3, 1);
    rs_ray ray = {{5.7f, 5.3f, 4}, 0, {0, 0, -1}, RS_FAR};
    rs_hit hit = first_hit(bvh, ray, false);
    for (uint32_t instance = 0; instance < 3; instance++) {
        cr_assert_eq(hit.instance, instance);
        ray.t_min = hit.t;
        hit = bvh_intersect(bvh.data, ray, hit_rank(hit.instance, hit.primitive), false);
    }
    cr_assert_eq(hit.instance, RS_NO_INDEX);
    free(bvh.data);
}
