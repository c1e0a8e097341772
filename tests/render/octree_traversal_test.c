/* Octree traversal against a plain walk through a dense grid, with all pages there and with one at a time. */
#include "host/octree/svo.h"
#include "tests/support/brute_force.h"

#include "plugins/sdk/include/raysplit/compat_c.h"

#include "kernel_src/octree/traverse.h"

#include <criterion/criterion.h>
#include <string.h>

enum {
    SIDE = 100,
    MOST_PAGES = 64
};

/* One more than each voxel's material, or 0. */
static uint8_t grid[SIDE][SIDE][SIDE];

static struct world {
    rs_scene_data scene;
    rs_instance_data instance;
    rs_octree_bound bound;
    rs_octree_data octree;
} world;
static _Alignas(16) char pages[MOST_PAGES][RS_PAGE_BYTES];
static uint32_t page_count, table[MOST_PAGES], used[MOST_PAGES];

static uint32_t paint_of(const int at[3]) {
    return (uint32_t)(at[0] | at[1] << 8 | at[2] << 16 | (grid[at[0]][at[1]][at[2]] - 1) << 24);
}

/* Dust, and a ball whose halves are of two materials. A voxel's colour is its position. */
static svo *fill_grid(void) {
    static voxel voxels[SIDE * SIDE * SIDE];
    size_t count = 0;
    uint64_t state = 1;
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        const int x = i % SIDE, y = i / SIDE % SIDE, z = i / SIDE / SIDE;
        const bool in_ball = pow(x - 60, 2) + pow(y - 62, 2) + pow(z - 40, 2) < 22 * 22;
        if (!in_ball && !(random_unit(&state) < (y < 30 ? 0.02 : 0.0001)) && i != 0 &&
            i != SIDE * SIDE * SIDE - 1)
            continue;
        grid[x][y][z] = in_ball && x > 60 ? 2 : 1;
        voxels[count++] = (voxel){voxel_key(x, y, z), {{x, y, z}, {0}, grid[x][y][z] - 1}, 0};
    }
    const svo_description description = {.voxel_size = 1,
                                         .has = {true, true, false, true},
                                         .exact = true,
                                         .material_count = 2,
                                         .materials = {{.ior = 1}, {.ior = 2}}};
    rs_error error = {.size = sizeof error};
    svo *tree = svo_from_voxels(voxels, count, &description, "grid", &error);
    cr_assert_not_null(tree, "%s", error.message);
    return tree;
}

static void make_world(void) {
    svo *tree = fill_grid();
    const rs_octree view = svo_view(tree);
    page_count = (uint32_t)view.page_count;
    cr_assert(page_count > view.levels && page_count <= MOST_PAGES);
    for (uint64_t id = 0, bytes = 0; id < page_count; id++)
        cr_assert(view.read_pages(view.context, &id, (void *[]){pages[id]}, 1, &bytes,
                                  &(rs_error){.size = sizeof(rs_error)}));
    const rs_affine identity = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
    world.scene.instances = offsetof(struct world, instance) / RS_OFFSET_UNIT;
    world.scene.streaming = (rs_streaming_data){offsetof(struct world, octree) / RS_OFFSET_UNIT,
                                                offsetof(struct world, bound) / RS_OFFSET_UNIT, 1, 0, 0};
    world.instance.to_world = world.instance.to_object = identity;
    world.bound = (rs_octree_bound){splat3(-1), 1, splat3(SIDE + 1), 0};
    world.octree = (rs_octree_data){0, view.levels, 1, splat3(0), splat3(SIDE)};
    svo_close(tree);
}

TestSuite(octree_traversal, .init = make_world);

/* With `streams`, only the page that the ray last asked for is there. */
static rs_hit traverse(rs_ray ray, bool any_hit, bool streams) {
    rs_octree_search search = {
        .scene = &world.scene, .pages = {table, {pages[0]}, MOST_PAGES, used, NULL}, .any_hit = any_hit};
    rs_octree_cursor cursor = octree_cursor_start();
    rs_hit hit = {ray.t_max, 0, 0, RS_NO_INDEX, RS_NO_INDEX};
    for (int waits = 0; waits < 10000; waits++) {
        for (uint32_t page = 0; page < page_count; page++)
            table[page] = !streams || page == cursor.page ? page + 1 : 0;
        if (octree_intersect(&search, ray, &cursor, &hit))
            return hit;
    }
    cr_assert_fail("a ray makes no progress");
    return hit;
}

static int cell_value_at(const int at[3]) {
    return (unsigned)at[0] < SIDE && (unsigned)at[1] < SIDE && (unsigned)at[2] < SIDE
               ? grid[at[0]][at[1]][at[2]]
               : 0;
}

/* Amanatides and Woo 1987, in doubles: the first face where the value changes. Among equals, X goes first. */
static rs_hit walk_grid(rs_ray ray) {
    const double origin[3] = {ray.origin.x, ray.origin.y, ray.origin.z},
                 direction[3] = {ray.direction.x, ray.direction.y, ray.direction.z};
    int at[3] = {(int)floor(origin[0]), (int)floor(origin[1]), (int)floor(origin[2])};
    for (double t = 0; t < 4 * SIDE;) {
        int axis = 0, before[3];
        memcpy(before, at, sizeof at);
        t = INFINITY;
        for (int i = 0; i < 3; i++) {
            const double out =
                direction[i] == 0 ? INFINITY : (at[i] + (direction[i] > 0) - origin[i]) / direction[i];
            axis = out < t ? i : axis;
            t = fmin(out, t);
        }
        at[axis] += direction[axis] > 0 ? 1 : -1;
        const bool leaves = cell_value_at(at) == 0;
        if (cell_value_at(at) != cell_value_at(before) && t > 0 && t <= ray.t_max)
            return voxel_hit_pack((rs_voxel_hit){paint_of(leaves ? before : at), RS_NO_NORMAL, axis,
                                                 at[axis] + (direction[axis] < 0), 0, leaves},
                                  (float)t, 0);
    }
    return (rs_hit){ray.t_max, 0, 0, RS_NO_INDEX, RS_NO_INDEX};
}

static bool same_face(rs_hit a, rs_hit b) {
    return a.instance == b.instance && a.primitive == b.primitive && a.u == b.u && a.v == b.v;
}

static rs_hit traverse_both_ways(rs_ray ray) {
    const rs_hit found = traverse(ray, false, false);
    const rs_hit streamed = traverse(ray, false, true);
    if (!same_face(found, streamed) || found.t != streamed.t ||
        traverse(ray, true, true).instance != found.instance)
        cr_assert_fail("a hit depends on what is resident");
    return found;
}

static void expect_as_grid(rs_ray ray, int *hits) {
    const rs_hit found = traverse_both_ways(ray);
    const rs_hit expected = walk_grid(ray);
    if (!same_face(found, expected) || fabsf(found.t - expected.t) > 1e-3f)
        cr_assert_fail("from %g %g %g: %x at %g, not %x at %g", ray.origin.x, ray.origin.y, ray.origin.z,
                       found.primitive, found.t, expected.primitive, expected.t);
    *hits += found.instance != RS_NO_INDEX;
}

static rs_vec3 around(uint64_t *state, rs_vec3 centre, double reach) {
    double p[3];
    random_in_cube(state, reach, p);
    return add3(centre, vec3((float)p[0], (float)p[1], (float)p[2]));
}

Test(octree_traversal, from_outside_and_inside) {
    uint64_t state = 2;
    int hits = 0;
    for (int i = 0; i < 6000; i++) {
        const rs_vec3 origin = i % 3 ? around(&state, splat3(50), 80) : around(&state, vec3(60, 62, 40), 12);
        const rs_vec3 direction = normalize3(sub3(around(&state, splat3(50), 50), origin));
        expect_as_grid((rs_ray){origin, 0, direction, i % 7 ? RS_FAR : 30}, &hits);
    }
    cr_assert(hits > 2500 && hits < 5500);
}

Test(octree_traversal, along_axes_also_within_faces_and_edges) {
    uint64_t state = 3;
    int hits = 0;
    for (int i = 0; i < 6000; i++) {
        const rs_vec3 axis = vec3(i % 3 == 0, i % 3 == 1, i % 3 == 2);
        const rs_vec3 anywhere = around(&state, splat3(50), 60);
        const rs_vec3 on_lattice =
            add_scaled3(vec3(floorf(anywhere.x), floorf(anywhere.y), floorf(anywhere.z)), axis, 0.5f);
        expect_as_grid(
            (rs_ray){i / 6 % 2 ? anywhere : on_lattice, 0, scale3(axis, i / 3 % 2 ? 1.0f : -1.0f), RS_FAR},
            &hits);
    }
    cr_assert_gt(hits, 800);
}

/* Such a ray touches voxels that it does not enter. It may hit one, but never passes one that it does enter.
 */
Test(octree_traversal, through_edges_and_corners) {
    uint64_t state = 4;
    int hits = 0;
    for (int i = 0; i < 6000; i++) {
        const rs_vec3 anywhere = around(&state, splat3(50), 55);
        const rs_vec3 origin =
            vec3(floorf(anywhere.x) + 0.5f, floorf(anywhere.y) + 0.5f, floorf(anywhere.z) + 0.5f);
        const rs_vec3 step = vec3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, (float)(i / 4 % 3 - 1));
        const rs_hit found = traverse_both_ways((rs_ray){origin, 0, step, RS_FAR});
        const int start =
            cell_value_at((int[]){(int)floorf(origin.x), (int)floorf(origin.y), (int)floorf(origin.z)});
        for (int k = 0; k < 2 * SIDE && (float)k < found.t; k++) {
            const rs_vec3 p = add_scaled3(origin, step, (float)k);
            if (cell_value_at((int[]){(int)floorf(p.x), (int)floorf(p.y), (int)floorf(p.z)}) != start)
                cr_assert_fail("ray %d passes a voxel", i);
        }
        if (found.instance == RS_NO_INDEX)
            continue;
        const rs_vec3 centre =
            vec3((float)(found.primitive & 255) + 0.5f, (float)(found.primitive >> 8 & 255) + 0.5f,
                 (float)(found.primitive >> 16 & 255) + 0.5f);
        cr_assert_eq(largest3(abs3(sub3(add_scaled3(origin, step, found.t), centre))), 0.5f, "ray %d", i);
        hits++;
    }
    cr_assert_gt(hits, 800);
}
