/* Tests a ray in each lane against one triangle at a time.
 *
 * A ray sees each vertex once, sheared as in Woop, Benthin and Wald 2013, and two triangles compare the same
 * two products at their common edge, so no ray slips between them. The distance is that of the triangle's
 * plane. */
#include "plugins/cpu/large_triangles/list.h"

#include "plugins/cpu/instructions.h"
#include "plugins/cpu/wide.h"

#include <string.h>

/* Stretches the distance to a box's far side, for rounding here and in the tree's own tests. */
#define FAR_SIDE_SLACK 1.000002f

typedef struct packet {
    wide_float origin[3], direction[3], t_min, t_max;
} packet;

/* Where the rays see a vertex; each ray itself is at (0, 0). */
typedef struct seen_vertex {
    wide_float x, y;
} seen_vertex;

typedef struct best_hits {
    wide_int triangle;               /* -1 for none. */
    wide_float t;                    /* The next hit must be nearer. */
    wide_float second, third, whole; /* Areas, whose ratios are the weights of two vertices. */
} best_hits;

WIDE packet load_packet(const rs_batch_ray *rays) {
    float words[8][WIDE_LANES];
#pragma GCC unroll 1
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        for (int axis = 0; axis < 3; axis++) {
            words[axis][lane] = rays[lane].origin[axis];
            words[3 + axis][lane] = rays[lane].direction[axis];
        }
        words[6][lane] = rays[lane].t_min;
        words[7][lane] = rays[lane].t_max;
    }
    packet loaded;
    memcpy(&loaded, words, sizeof loaded);
    return loaded;
}

WIDE void see_vertices(const rs_large_triangles *large, const packet *rays, seen_vertex *seen) {
    const wide_float *d = rays->direction;
    const wide_mask along_z = wide_max(wide_abs(d[0]), wide_abs(d[1])) < wide_abs(d[2]);
    const wide_mask along_x = ~along_z & (wide_abs(d[1]) < wide_abs(d[0]));
    const wide_float inverse = 1.0f / wide_pick(along_z, d[2], wide_pick(along_x, d[0], d[1]));
    const wide_float slope_x = wide_pick(along_x, d[1], d[0]) * inverse;
    const wide_float slope_y = wide_pick(along_z, d[1], d[2]) * inverse;
    for (uint32_t i = 0; i < large->vertex_count; i++) {
        const wide_float x = large->vertices[i][0] - rays->origin[0];
        const wide_float y = large->vertices[i][1] - rays->origin[1];
        const wide_float z = large->vertices[i][2] - rays->origin[2];
        const wide_float depth = wide_pick(along_z, z, wide_pick(along_x, x, y));
        seen[i].x = wide_pick(along_x, y, x) - slope_x * depth;
        seen[i].y = wide_pick(along_z, y, z) - slope_y * depth;
    }
}

WIDE wide_float plane_distance(const packet *rays, const float *point, const float *normal) {
    const wide_float *o = rays->origin;
    const wide_float *d = rays->direction;
    return (normal[0] * (point[0] - o[0]) + normal[1] * (point[1] - o[1]) + normal[2] * (point[2] - o[2])) /
           (normal[0] * d[0] + normal[1] * d[1] + normal[2] * d[2]);
}

/* Keeps the hits at `t` that lie within the triangle, on its edges too, and are nearer than the best. */
WIDE void test_triangle(const rs_large_triangle *triangle, int32_t number, const seen_vertex *seen,
                        wide_float t, wide_mask ahead, best_hits *best) {
    const seen_vertex a = seen[triangle->corners[0]];
    const seen_vertex b = seen[triangle->corners[1]];
    const seen_vertex c = seen[triangle->corners[2]];
    const wide_float first = b.x * c.y - b.y * c.x;
    const wide_float second = c.x * a.y - c.y * a.x;
    const wide_float third = a.x * b.y - a.y * b.x;
    const wide_mask inside =
        (wide_min(wide_min(first, second), third) >= 0) ^ (wide_max(wide_max(first, second), third) <= 0);
    const wide_mask better = inside & ahead & (t < best->t);
    best->triangle = wide_int_pick(better, wide_int_splat(number), best->triangle);
    best->t = wide_pick(better, t, best->t);
    best->second = wide_pick(better, second, best->second);
    best->third = wide_pick(better, third, best->third);
    best->whole = wide_pick(better, first + second + third, best->whole);
}

/* For each ray, the first triangle that it may hit at t_min itself. */
WIDE wide_int first_after_passed(const rs_large_triangles *large, const packet *rays,
                                 const rs_batch_hit *passed) {
    const wide_mask goes_on = rays->t_min > 0;
    wide_int first = wide_int_pick(goes_on, wide_int_splat(0), wide_int_splat(RS_LARGE_TRIANGLES));
    if (wide_bits(goes_on) == 0)
        return first;
    wide_uint instance = {0};
    wide_uint primitive = {0};
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        instance[lane] = passed[lane].instance;
        primitive[lane] = passed[lane].primitive;
    }
    for (const rs_large_triangle *each = large->triangles; each < large->triangles + large->triangle_count;
         each++)
        first -=
            (each->instance < instance) | ((each->instance == instance) & (each->primitive <= primitive));
    return first;
}

/* The next float above each, which are not negative. */
WIDE wide_float just_above(wide_float values) {
    return (wide_float)((wide_int)values + 1);
}

WIDE wide_mask missed(const best_hits *best) {
    return best->triangle < 0;
}

WIDE best_hits test_triangles(const rs_large_triangles *large, const packet *rays,
                              const rs_batch_hit *passed) {
    seen_vertex seen[3 * RS_LARGE_TRIANGLES];
    see_vertices(large, rays, seen);
    const wide_int last_passed = first_after_passed(large, rays, passed) - 1;
    best_hits best = {wide_int_splat(-1), just_above(rays->t_max), {0}, {0}, wide_splat(1)};
    for (int32_t i = 0; i < (int32_t)large->triangle_count;) {
        const rs_large_triangle *triangle = &large->triangles[i];
        const int32_t end = i + 1 + (i + 1 < (int32_t)large->triangle_count && !triangle[1].starts_plane);
        const wide_float t = plane_distance(rays, large->vertices[triangle->corners[0]], triangle->normal);
        const wide_mask from_t_min = rays->t_min <= t;
        if (wide_bits(from_t_min & (t < best.t)) != 0)
            for (; i < end; i++)
                test_triangle(&large->triangles[i], i, seen, t,
                              (rays->t_min < t) | (from_t_min & (last_passed < i)), &best);
        i = end;
    }
    best.t = wide_pick(missed(&best), rays->t_max, best.t);
    return best;
}

WIDE wide_mask meet_boxes(const rs_large_triangles *large, const packet *rays, wide_float t_max) {
    wide_mask met = {0};
    if (large->box_count == 0)
        return met;
    wide_float inverse[3];
    for (int axis = 0; axis < 3; axis++) /* It stays finite, since infinity times 0 would be NaN. */
        inverse[axis] = 1.0f / wide_pick(wide_abs(rays->direction[axis]) < 1e-20f, wide_splat(1e-20f),
                                         rays->direction[axis]);
    for (uint32_t i = 0; i < large->box_count; i++) {
        wide_float t_in = rays->t_min;
        wide_float t_out = t_max;
        for (int axis = 0; axis < 3; axis++) {
            const wide_float low = (large->boxes[i][0][axis] - rays->origin[axis]) * inverse[axis];
            const wide_float high = (large->boxes[i][1][axis] - rays->origin[axis]) * inverse[axis];
            t_in = wide_max(wide_min(low, high), t_in);
            t_out = wide_min(wide_max(low, high), t_out);
        }
        met |= t_in <= t_out * FAR_SIDE_SLACK;
    }
    return met;
}

/* Returns a bit for each ray that is unsettled. */
WIDE uint32_t test_packet(const rs_large_triangles *large, const rs_batch_ray *rays,
                          const rs_batch_hit *passed, bool any_hit, rs_batch_hit *hits) {
    const packet loaded = load_packet(rays);
    const best_hits best = test_triangles(large, &loaded, passed);
    const wide_float u = best.second / best.whole;
    const wide_float v = best.third / best.whole;
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        const rs_large_triangle *triangle = &large->triangles[best.triangle[lane] & (RS_LARGE_TRIANGLES - 1)];
        const uint32_t none = (uint32_t)(best.triangle[lane] >> 31);
        hits[lane] = (rs_batch_hit){best.t[lane], u[lane], v[lane], triangle->instance | none,
                                    triangle->primitive | none};
    }
    const wide_mask met = meet_boxes(large, &loaded, best.t);
    return wide_bits(any_hit ? met & missed(&best) : met);
}

uint32_t RS_FOR_INSTRUCTIONS(rs_first_pass)(const rs_large_triangles *large, const rs_batch_ray *rays,
                                            const rs_batch_hit *passed, uint32_t count, bool any_hit,
                                            rs_batch_hit *hits, uint32_t *unsettled) {
    uint32_t found = 0;
    for (uint32_t first = 0; first < count; first += WIDE_LANES) {
        const rs_batch_ray *own_rays = rays + first;
        const rs_batch_hit *own_passed = passed + first;
        rs_batch_ray last_rays[WIDE_LANES];
        rs_batch_hit last_passed[WIDE_LANES];
        const uint32_t left = count - first;
        if (left < WIDE_LANES) {
            for (uint32_t lane = 0; lane < WIDE_LANES; lane++) {
                last_rays[lane] = own_rays[lane < left ? lane : 0];
                last_passed[lane] = own_passed[lane < left ? lane : 0];
            }
            own_rays = last_rays;
            own_passed = last_passed;
        }
        uint32_t lanes = test_packet(large, own_rays, own_passed, any_hit, hits + first);
        for (lanes &= left < WIDE_LANES ? (1u << left) - 1 : ~0u; lanes != 0; lanes &= lanes - 1)
            unsettled[found++] = first + (uint32_t)__builtin_ctz(lanes);
    }
    return found;
}
