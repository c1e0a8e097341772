#include "host/conformance/rays.h"

#include "host/base/abi_array.h"

#include <assert.h>
#include <string.h>

/* Beyond every scene here. */
#define FAR 1000

/* Of a distance, in scenes whose triangles are about 1 wide, and of a vertex's weight. */
#define TOLERANCE 1e-3

bool rays_open(ray_trial *rays, trial *test) {
    *rays = (ray_trial){.diagnostics = trial_diagnostics(test), .random = 5};
    if (!rays->diagnostics || !fixture_open(&rays->set, test, &test->target, "material pbr;", NULL))
        return false;
    arena *memory = &rays->set.scene.memory;
    rays->instances = arena_allocate(memory, TRIAL_MOST_INSTANCES, sizeof *rays->instances);
    rays->rays = arena_allocate(memory, TRIAL_MOST_RAYS, sizeof *rays->rays);
    rays->expected = arena_allocate(memory, TRIAL_MOST_RAYS, sizeof *rays->expected);
    rays->found = arena_allocate(memory, TRIAL_MOST_RAYS, sizeof *rays->found);
    return (rays->instances && rays->rays && rays->expected && rays->found) ||
           FAIL_MEMORY(&test->error, "rays");
}

double rays_random(ray_trial *rays, double low, double high) {
    return low + (high - low) * next_random(&rays->random) * 0x1p-32;
}

vector rays_random_vector(ray_trial *rays, double reach) {
    double components[3];
    for (int axis = 0; axis < 3; axis++)
        components[axis] = rays_random(rays, -reach, reach);
    return vector_of(components);
}

ray_mesh *rays_add_mesh(ray_trial *rays, uint32_t vertex_count, uint32_t triangle_count) {
    recipe *made = &rays->set.scene;
    const uint32_t number = (uint32_t)made->scene.meshes.count++;
    ray_mesh *mesh = &rays->meshes[number];
    *mesh = (ray_mesh){number, vertex_count, triangle_count,
                       arena_allocate(&made->memory, vertex_count + 1, sizeof *mesh->positions),
                       arena_allocate(&made->memory, triangle_count + 1, sizeof *mesh->triangles)};
    const rs_attribute positions = {sizeof positions, RS_FORMAT_FLOAT, 3, "position",
                                    ABI_ARRAY(mesh->positions, vertex_count)};
    const rs_attribute *attributes = arena_copy(&made->memory, &positions, 1, sizeof positions);
    made->meshes[number] = (rs_mesh){.size = sizeof(rs_mesh),
                                     .attributes = ABI_ARRAY(attributes, 1),
                                     .triangles = ABI_ARRAY(mesh->triangles, triangle_count)};
    if (mesh->positions && mesh->triangles && attributes)
        return mesh;
    (void)FAIL_MEMORY(&rays->set.test->error, "a mesh");
    return NULL;
}

rs_instance *rays_place(ray_trial *rays, const ray_mesh *mesh, double x, double y, double z) {
    static const uint32_t material = 0;
    assert(rays->instance_count < TRIAL_MOST_INSTANCES);
    rs_instance *instance = &rays->instances[rays->instance_count++];
    *instance = (rs_instance){.size = sizeof *instance,
                              .geometry_kind = RS_GEOMETRY_MESH,
                              .geometry = mesh->number,
                              .object_id = rays->instance_count,
                              .to_world = {{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}},
                              .materials = ABI_ARRAY(&material, 1)};
    return instance;
}

void rays_distort(ray_trial *rays, rs_instance *instance) {
    double scale[3], degrees[3], place[3];
    for (int axis = 0; axis < 3; axis++) {
        scale[axis] = rays_random(rays, 0.6, 1.3) * (next_random(&rays->random) % 2 ? 1 : -1);
        degrees[axis] = rays_random(rays, 0, 360);
        place[axis] = instance->to_world[axis][3];
    }
    const affine map = affine_from_parts(scale, degrees, place);
    memcpy(instance->to_world, map.rows, sizeof map.rows);
}

vector rays_point(const ray_trial *rays, uint32_t instance, uint32_t primitive, double u, double v) {
    const rs_instance *placed = &rays->instances[instance];
    const ray_mesh *mesh = &rays->meshes[placed->geometry];
    const double weights[3] = {1 - u - v, u, v};
    vector own = {0};
    for (int i = 0; i < 3; i++)
        own = vector_step(own, vector_of_floats(mesh->positions[mesh->triangles[primitive][i]]), weights[i]);
    const affine map = affine_of(placed->to_world);
    return affine_point(&map, own);
}

rs_batch_ray *rays_aim(ray_trial *rays, vector from, vector through, rs_batch_hit hit) {
    assert(rays->ray_count < TRIAL_MOST_RAYS);
    rs_batch_ray *ray = &rays->rays[rays->ray_count];
    *ray = (rs_batch_ray){.t_max = FAR};
    vector_store_floats(from, ray->origin);
    const vector way = vector_subtract(through, vector_of_floats(ray->origin));
    vector_store_floats(vector_unit(way), ray->direction);
    hit.t = (float)vector_length(way);
    rays->expected[rays->ray_count++] = hit;
    return ray;
}

/* Where a ray's line meets a triangle's plane, by Cramer's rule. */
typedef struct crossing {
    double t, u, v;
    double depth; /* The least of the three weights, which is negative outside the triangle. */
    bool grazes;
} crossing;

static crossing cross_plane(const ray_trial *rays, const rs_batch_ray *ray, uint32_t instance,
                            uint32_t primitive) {
    const vector corner = rays_point(rays, instance, primitive, 0, 0);
    const vector first = vector_subtract(rays_point(rays, instance, primitive, 1, 0), corner);
    const vector second = vector_subtract(rays_point(rays, instance, primitive, 0, 1), corner);
    const vector start = vector_subtract(vector_of_floats(ray->origin), corner);
    const vector normal = vector_cross(first, second);
    const vector moment = vector_cross(start, vector_of_floats(ray->direction));
    const double facing = -vector_dot(vector_of_floats(ray->direction), normal);
    crossing found = {.t = vector_dot(start, normal) / facing,
                      .u = vector_dot(second, moment) / facing,
                      .v = -vector_dot(first, moment) / facing,
                      .grazes =
                          fabs(facing) < 0.02 * (vector_dot(first, first) + vector_dot(second, second))};
    found.depth = fmin(fmin(found.u, found.v), 1 - found.u - found.v);
    return found;
}

bool rays_solve(const ray_trial *rays, const rs_batch_ray *ray, rs_batch_hit *hit) {
    *hit = (rs_batch_hit){.t = ray->t_max, .instance = RS_NONE};
    double nearest_doubt = INFINITY;
    for (uint32_t instance = 0; instance < rays->instance_count; instance++)
        for (uint32_t i = 0; i < rays->meshes[rays->instances[instance].geometry].triangle_count; i++) {
            const crossing met = cross_plane(rays, ray, instance, i);
            if (!(met.depth > -TOLERANCE && met.t > -TOLERANCE))
                continue;
            if (met.grazes || met.depth < TOLERANCE || met.t < TOLERANCE || fabs(met.t - hit->t) < TOLERANCE)
                nearest_doubt = fmin(nearest_doubt, met.t);
            else if (met.t < hit->t)
                *hit = (rs_batch_hit){(float)met.t, (float)met.u, (float)met.v, instance, i};
        }
    return nearest_doubt > hit->t + TOLERANCE;
}

bool rays_load(ray_trial *rays) {
    rs_scene *description = &rays->set.scene.scene;
    description->instances = ABI_ARRAY(rays->instances, rays->instance_count);
    return FIXTURE_CALL(&rays->set, load_scene, description, RS_CHANGED_ALL);
}

bool rays_trace(ray_trial *rays, bool any_hit) {
    /* What a new ray's hit holds beforehand must not matter. */
    for (uint32_t i = 0; i < rays->ray_count; i++)
        if (rays->rays[i].t_min == 0)
            rays->found[i] = (rs_batch_hit){(float)(i % 3), -1, -1, i % 5 - 1, i % 7 - 1};
    return rays->diagnostics->intersect(rays->set.on.handle, rays->rays, rays->found, rays->ray_count,
                                        any_hit, &rays->set.test->error);
}

static void describe_hit(trial *test, const char *start, rs_batch_hit hit) {
    if (hit.instance == RS_NONE)
        trial_add(test, "\n%s a miss, with t = %.9g", start, hit.t);
    else if (hit.primitive == RS_NONE)
        trial_add(test, "\n%s a hit on instance %u", start, hit.instance);
    else
        trial_add(test, "\n%s instance %u, primitive %u, at t = %.9g, u = %.4g, v = %.4g", start,
                  hit.instance, hit.primitive, hit.t, hit.u, hit.v);
}

bool rays_fail(ray_trial *rays, const char *rule, uint32_t ray) {
    const rs_batch_ray *sent = &rays->rays[ray];
    (void)FAIL_CHECK(
        rays->set.test,
        "%s\nthe ray from (%.9g, %.9g, %.9g) along (%.9g, %.9g, %.9g), with t from %.9g to %.9g,", rule,
        sent->origin[0], sent->origin[1], sent->origin[2], sent->direction[0], sent->direction[1],
        sent->direction[2], sent->t_min, sent->t_max);
    describe_hit(rays->set.test, "gives", rays->found[ray]);
    return false;
}

static bool is_as_expected(rs_batch_hit found, rs_batch_hit expected, bool any_hit) {
    if (any_hit)
        return (found.instance == RS_NONE) == (expected.instance == RS_NONE);
    if (found.instance != expected.instance)
        return false;
    if (expected.instance == RS_NONE)
        return found.t == expected.t;
    return expected.primitive == RS_NONE ||
           (found.primitive == expected.primitive && fabsf(found.t - expected.t) < TOLERANCE &&
            fabsf(found.u - expected.u) < TOLERANCE && fabsf(found.v - expected.v) < TOLERANCE);
}

static bool expect_in_mode(ray_trial *rays, const char *rule, bool any_hit) {
    if (!rays_trace(rays, any_hit))
        return false;
    uint32_t first = 0;
    uint32_t wrong = 0;
    for (uint32_t i = rays->ray_count; i-- > 0;)
        if (!is_as_expected(rays->found[i], rays->expected[i], any_hit)) {
            first = i;
            wrong++;
        }
    if (wrong <= rays->wrong_rays_allowed)
        return true;
    rays_fail(rays, rule, first);
    describe_hit(rays->set.test, "in place of", rays->expected[first]);
    trial_add(rays->set.test, "\n%u of %u rays are wrong%s", wrong, rays->ray_count,
              any_hit ? " with any_hit" : "");
    return false;
}

bool rays_expect(ray_trial *rays, const char *rule) {
    return expect_in_mode(rays, rule, false) && expect_in_mode(rays, rule, true);
}
