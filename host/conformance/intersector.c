/* The rules of rs_batch_ray and rs_batch_hit, for a back end's own intersector or the portable BVH as its
 * compiler builds it. Each scene breaks under one kind of fault and passes under the others, so that the
 * failed check names the fault. The right hits follow from geometry, and owe nothing to another device. */
#include "host/conformance/rays.h"

#include <math.h>

/* The SDK copies small meshes into world space. Instances that add more triangles than this share theirs, and
 * so reach an intersector with their transforms. */
#define SHARED_TRIANGLES 8400

#define ANY_HIT_ON(number) ((rs_batch_hit){.instance = (number), .primitive = RS_NONE})

/* Where an instance takes an axis; or, as column 3, its origin. */
static vector column_of(const rs_instance *instance, int column) {
    return (vector){instance->to_world[0][column], instance->to_world[1][column],
                    instance->to_world[2][column]};
}

/* ---- Meshes ---- */

static void set_position(ray_mesh *mesh, uint32_t vertex, double x, double y, double z) {
    mesh->positions[vertex][0] = (float)x;
    mesh->positions[vertex][1] = (float)y;
    mesh->positions[vertex][2] = (float)z;
}

/* Triangles that share no vertices, at random in a cube of edge 4. */
static ray_mesh *add_soup(ray_trial *rays, uint32_t count, double size) {
    ray_mesh *mesh = rays_add_mesh(rays, 3 * count, count);
    for (uint32_t i = 0; mesh && i < count; i++)
        for (int axis = 0; axis < 3; axis++) {
            const double centre = rays_random(rays, -2, 2);
            for (uint32_t corner = 0; corner < 3; corner++) {
                mesh->triangles[i][corner] = 3 * i + corner;
                mesh->positions[3 * i + corner][axis] = (float)(centre + rays_random(rays, -size, size));
            }
        }
    return mesh;
}

/* A flat square around the origin, which faces along Y, of cells that are each two triangles. */
static ray_mesh *add_grid(ray_trial *rays, uint32_t cells, double cell_size) {
    const uint32_t row = cells + 1;
    ray_mesh *mesh = rays_add_mesh(rays, row * row, 2 * cells * cells);
    for (uint32_t z = 0; mesh && z < row; z++)
        for (uint32_t x = 0; x < row; x++)
            set_position(mesh, z * row + x, (x - cells / 2.0) * cell_size, 0, (z - cells / 2.0) * cell_size);
    for (uint32_t i = 0; mesh && i < mesh->triangle_count; i++) {
        const uint32_t corner = i / 2 / cells * row + i / 2 % cells;
        mesh->triangles[i][0] = i % 2 ? corner + row + 1 : corner;
        mesh->triangles[i][1] = corner + (i % 2 ? 1 : row);
        mesh->triangles[i][2] = corner + (i % 2 ? row : 1);
    }
    return mesh;
}

/* A grid wrapped around the origin, at uneven distances of 1 or more. The vertices of its seam and of each
 * pole are equal to the bit. */
static ray_mesh *add_closed_surface(ray_trial *rays, uint32_t cells) {
    ray_mesh *mesh = add_grid(rays, cells, 1);
    for (uint32_t ring = 0; mesh && ring <= cells; ring++)
        for (uint32_t step = 0; step <= cells; step++) {
            const bool pole = ring % cells == 0;
            const double turn = 2 * M_PI * (step % cells) / cells;
            const double radius = pole || step % cells == 0 ? 1.05 : rays_random(rays, 1, 1.1);
            const double across = pole ? 0 : radius * sin(M_PI * ring / cells);
            set_position(mesh, ring * (cells + 1) + step, across * cos(turn),
                         radius * cos(M_PI * ring / cells), across * sin(turn));
        }
    return mesh;
}

/* ---- Closest hits ---- */

/* From inside and outside the scene. Some run along an axis, some in an axis' plane, and some end early. */
static void add_solved_rays(ray_trial *rays, uint32_t count) {
    for (uint32_t turn = 0; rays->ray_count < count; turn++) {
        double from[3], through[3];
        for (uint32_t axis = 0; axis < 3; axis++) {
            from[axis] = (float)rays_random(rays, -4, 4);
            through[axis] = turn % 11 < 7 && (turn % 11 >> axis & 1) ? from[axis] : rays_random(rays, -2, 2);
        }
        rs_batch_ray *ray = rays_aim(rays, vector_of(from), vector_of(through), (rs_batch_hit){0});
        for (int axis = 0; axis < 3; axis++)
            ray->direction[axis] *= turn % 2 ? -1.0F : 1.0F; /* Zeros come with both signs. */
        if (turn % 3 == 0)
            ray->t_max = (float)rays_random(rays, 0.1, 4);
        if (!rays_solve(rays, ray, &rays->expected[rays->ray_count - 1]))
            rays->ray_count--;
    }
}

static bool finds_closest_hits(ray_trial *rays) {
    static const uint32_t counts[] = {1, 0, 9, 200, 500};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const ray_mesh *mesh = add_soup(rays, counts[i], 0.6);
        if (!mesh)
            return false;
        rays_distort(rays, rays_place(rays, mesh, 0.1, 0.2, 0.3));
    }
    add_solved_rays(rays, 3000);
    return rays_load(rays) &&
           rays_expect(rays, "the intersector must find the closest hit, from either side");
}

static bool follows_transforms(ray_trial *rays) {
    const ray_mesh *mesh = add_soup(rays, SHARED_TRIANGLES / 20, 0.2);
    if (!mesh)
        return false;
    for (int i = 0; i <= 20; i++)
        rays_distort(rays, rays_place(rays, mesh, i % 3 - 1, 0.1 * i - 1, i % 4 - 1.5));
    add_solved_rays(rays, 400);
    return rays_load(rays) &&
           rays_expect(rays,
                       "the intersector must follow transforms that turn, stretch and mirror a shared mesh");
}

/* Rays fall straight on two sheets, 1 apart, so that distances are exact. */
static bool keeps_to_the_range(ray_trial *rays) {
    const ray_mesh *sheet = add_grid(rays, 4, 1);
    if (!sheet)
        return false;
    rays_place(rays, sheet, 0, 0, 0);
    rays_place(rays, sheet, 0, -1, 0);
    for (uint32_t i = 0; i < 2 * sheet->triangle_count; i++) {
        const uint32_t instance = i % 2;
        const vector point = rays_point(rays, instance, i / 2, 0.25, 0.5);
        rays_aim(rays, vector_add(point, (vector){0, 1, 0}), point, ANY_HIT_ON(instance));
    }
    if (!rays_load(rays) ||
        !rays_expect(rays, "the intersector must find flat sheets, but not count a hit at t = 0") ||
        !rays_trace(rays, false))
        return false;
    for (uint32_t i = 0; i < rays->ray_count; i++)
        rays->rays[i].t_max = rays->found[i].t;
    if (!rays_expect(rays, "the intersector must count a hit at t_max itself"))
        return false;
    for (uint32_t i = 0; i < rays->ray_count; i++)
        rays->expected[i] = (rs_batch_hit){.t = rays->rays[i].t_max *= 0.99999F, .instance = RS_NONE};
    return rays_expect(rays, "the intersector must not count a hit beyond t_max");
}

/* ---- Watertightness ---- */

/* From inside each closed surface: at a point of each triangle's three edges, or at its first vertex. */
static void aim_from_inside(ray_trial *rays, uint32_t surfaces, bool at_vertices) {
    for (uint32_t instance = 0; instance < surfaces; instance++) {
        const rs_instance *placed = &rays->instances[instance];
        for (uint32_t i = 0; i < rays->meshes[placed->geometry].triangle_count; i++)
            for (int edge = 0; edge < (at_vertices ? 1 : 3); edge++) {
                const double share = at_vertices ? 0 : rays_random(rays, 0.01, 0.99);
                const double weights[3][2] = {{share, 0}, {0, share}, {share, 1 - share}};
                rays_aim(rays, vector_add(column_of(placed, 3), rays_random_vector(rays, 0.1)),
                         rays_point(rays, instance, i, weights[edge][0], weights[edge][1]),
                         ANY_HIT_ON(instance));
            }
    }
}

/* Along Y, through the very vertices and edges of a grid of 8 by 8, and so within the faces of their boxes.
 */
static void aim_at_grid_lines(ray_trial *rays, uint32_t instance, double height) {
    for (int x = -7; x <= 7; x++)
        for (int z = -7; z <= 7; z++)
            rays_aim(rays, (vector){x / 2.0, height + 1, z / 2.0}, (vector){x / 2.0, height, z / 2.0},
                     ANY_HIT_ON(instance));
}

static bool is_watertight(ray_trial *rays) {
    const ray_mesh *lone = add_closed_surface(rays, 64);
    const ray_mesh *shared = lone ? add_closed_surface(rays, 40) : NULL;
    const ray_mesh *sheet = shared ? add_grid(rays, 8, 1) : NULL;
    if (!sheet)
        return false;
    rays_place(rays, lone, 0, 0, 0);
    for (int i = 0; i < 4; i++)
        rays_distort(rays, rays_place(rays, shared, i % 2 ? 3 : -3, 0, i < 2 ? 3 : -3));
    const uint32_t surfaces = rays->instance_count;
    rays_place(rays, sheet, 0, -4, 0);
    aim_from_inside(rays, surfaces, false);
    aim_at_grid_lines(rays, surfaces, -4);
    if (!rays_load(rays) ||
        !rays_expect(rays,
                     "the intersector must be watertight: no ray may slip through a crack at a shared edge"))
        return false;
    /* Two triangles can agree about their edge and yet leave a hole of one rounding error where several edges
     * meet. Embree's robust mode does, and loses about one in a thousand of these rays. */
    rays->ray_count = 0;
    aim_from_inside(rays, surfaces, true);
    rays->wrong_rays_allowed = rays->ray_count / 200;
    return rays_expect(rays,
                       "the intersector must be watertight: of the rays that are aimed at a shared vertex, "
                       "at most one in 200 may slip through a crack");
}

/* ---- Ties ---- */

/* The first triangles all cover the square from -1 to 1, at two heights. They differ in size and place, so
 * that a tree holds them in another order than their numbers', and their coordinates are such that a vertical
 * ray's distances are exact. The others are out of the way. */
static ray_mesh *add_layers(ray_trial *rays, uint32_t layers, uint32_t others) {
    ray_mesh *mesh = add_soup(rays, layers + others, 0.5);
    for (uint32_t i = 3 * layers; mesh && i < mesh->vertex_count; i++)
        mesh->positions[i][0] += 8;
    for (uint32_t i = 0; mesh && i < layers; i++) {
        const uint32_t choice = next_random(&rays->random);
        const double x = choice & 1 ? 2 : -2, z = choice & 2 ? 2 : -2, y = choice & 4 ? 0 : -0.5;
        const double reach = choice & 8 ? -3 : -7;
        set_position(mesh, 3 * i, x, y, z);
        set_position(mesh, 3 * i + 1, reach * x, y, z);
        set_position(mesh, 3 * i + 2, x, y, reach * z);
    }
    return mesh;
}

static bool ranks_after(rs_batch_hit hit, rs_batch_hit before) {
    return hit.t != before.t                 ? hit.t > before.t
           : hit.instance != before.instance ? hit.instance > before.instance
                                             : hit.primitive > before.primitive;
}

/* A ray that goes on past each hit must meet every layer once. That holds however distances are rounded. */
static bool walk_through_layers(ray_trial *rays, uint32_t layers) {
    for (uint32_t met = 0; met <= layers; met++) {
        if (!rays_trace(rays, false))
            return false;
        for (uint32_t i = 0; i < rays->ray_count; i++) {
            const rs_batch_hit hit = rays->found[i];
            if (met == layers
                    ? hit.instance != RS_NONE
                    : hit.instance == RS_NONE || (met > 0 && !ranks_after(hit, rays->expected[i]))) {
                rays_fail(rays,
                          "the intersector must settle ties by the lowest instance and then the lowest "
                          "primitive, and go on past a hit to the next in that order",
                          i);
                trial_add(rays->set.test, "\nafter it has met %u of the %u triangles in its way", met,
                          layers);
                return false;
            }
            rays->expected[i] = hit;
            rays->rays[i].t_min = hit.t;
        }
    }
    return true;
}

static bool settles_ties(ray_trial *rays) {
    enum {
        LAYERS = 14,
        INSTANCES = 6
    };
    const ray_mesh *copied = add_layers(rays, LAYERS, 0);
    const ray_mesh *shared = copied ? add_layers(rays, LAYERS, SHARED_TRIANGLES / 2) : NULL;
    if (!shared)
        return false;
    for (int i = 0; i < INSTANCES; i++)
        rays_place(rays, i % 2 ? shared : copied, (i * 2 % 5 - 2) / 8.0, 0, (i * 3 % 4 - 2) / 8.0);
    for (int i = 0; i < 64; i++) {
        const double x = floor(rays_random(rays, -24, 24)) / 64, z = floor(rays_random(rays, -24, 24)) / 64;
        const double slant = i % 4 < 2 ? 0 : rays_random(rays, -0.5, 0.5);
        rays_aim(rays, (vector){x + slant, i % 2 ? 2 : -2, z - slant / 3}, (vector){x, 0, z},
                 (rs_batch_hit){0});
    }
    return rays_load(rays) && walk_through_layers(rays, LAYERS * INSTANCES);
}

/* ---- Large numbers ---- */

/* From close by, and nearly along the normal of a mesh that is flat in its own space. */
static void aim_at_triangle(ray_trial *rays, uint32_t instance, uint32_t primitive) {
    const float u = (float)rays_random(rays, 0.1, 0.45), v = (float)rays_random(rays, 0.1, 0.45);
    const double side = primitive % 3 ? 0.3 : -0.3;
    const vector through = rays_point(rays, instance, primitive, u, v);
    const vector from = vector_step(vector_add(through, rays_random_vector(rays, 0.05)),
                                    column_of(&rays->instances[instance], 1), side);
    rays_aim(rays, from, through, (rs_batch_hit){0, u, v, instance, primitive});
}

/* More triangles than 17 bits can number, and more vertices than 16 can. */
static bool numbers_many_triangles(ray_trial *rays) {
    const ray_mesh *sheet = add_grid(rays, 260, 0.5);
    if (!sheet)
        return false;
    rays_place(rays, sheet, 0, 0, 0);
    for (uint32_t i = 0; i < sheet->triangle_count; i++)
        aim_at_triangle(rays, 0, i);
    return rays_load(rays) &&
           rays_expect(rays,
                       "the intersector must find and number each primitive of a mesh of 135,200 triangles");
}

/* More instances than 12 bits can number. A quarter are small, and so become meshes of their own. */
static bool numbers_many_instances(ray_trial *rays) {
    const ray_mesh *small = add_grid(rays, 1, 1);
    const ray_mesh *shared = small ? add_grid(rays, 3, 0.4) : NULL;
    if (!shared)
        return false;
    for (uint32_t i = 0; i < 4500; i++) {
        const ray_mesh *mesh = i % 4 == 0 ? small : shared;
        const div_t row = div((int)i, 17), sheet = div(row.quot, 17);
        rays_distort(rays,
                     rays_place(rays, mesh, 4 * (row.rem - 8), 4 * (sheet.quot - 8), 4 * (sheet.rem - 8)));
        for (int ray = 0; ray < 3; ray++)
            aim_at_triangle(rays, i, next_random(&rays->random) % mesh->triangle_count);
    }
    return rays_load(rays) &&
           rays_expect(rays, "the intersector must find and number each of 4,500 instances");
}

static bool with_rays(trial *test, const check *self) {
    ray_trial rays;
    const bool ok = rays_open(&rays, test) && self->rays_hold(&rays);
    fixture_close(&rays.set);
    return ok;
}

#define ROW(check_name, holds) \
    { .name = "intersector." check_name, .run = with_rays, .rays_hold = (holds), .layer = LAYER_INTERSECTOR }

const check intersector_checks[] = {
    {.name = "intersector.hits", .run = with_rays, .rays_hold = finds_closest_hits, .layer = LAYER_HITS},
    ROW("transforms", follows_transforms),
    ROW("range", keeps_to_the_range),
    ROW("watertight", is_watertight),
    ROW("ties", settles_ties),
    ROW("triangles", numbers_many_triangles),
    ROW("instances", numbers_many_instances),
    {0}};
