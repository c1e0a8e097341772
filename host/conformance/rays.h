/* Scenes of bare triangles, and rays to send at them through rs_diagnostics, for the checks of intersectors.
 */
#ifndef HOST_CONFORMANCE_RAYS_H
#define HOST_CONFORMANCE_RAYS_H

#include "host/base/space.h"
#include "host/conformance/fixture.h"

typedef struct ray_mesh {
    uint32_t number;
    uint32_t vertex_count, triangle_count;
    float (*positions)[3];
    uint32_t (*triangles)[3];
} ray_mesh;

/* It must not move. */
typedef struct ray_trial {
    fixture set;
    const rs_diagnostics *diagnostics;
    uint64_t random;
    ray_mesh meshes[RECIPE_LIST_LENGTH];
    rs_instance *instances;
    uint32_t instance_count, ray_count;
    uint32_t wrong_rays_allowed; /* By rays_expect(). */
    rs_batch_ray *rays;
    rs_batch_hit *expected, *found;
} ray_trial;

enum {
    TRIAL_MOST_INSTANCES = 5000,
    TRIAL_MOST_RAYS = 150000
};

/* Opens the device with an empty scene. fixture_close() of `set` is due even after a failure. */
bool rays_open(ray_trial *rays, trial *test);

double rays_random(ray_trial *rays, double low, double high);

/* Within the cube that reaches this far along each axis. */
vector rays_random_vector(ray_trial *rays, double reach);

/* Adds a mesh for the caller to fill. NULL after a failure. */
ray_mesh *rays_add_mesh(ray_trial *rays, uint32_t vertex_count, uint32_t triangle_count);

/* Adds an instance at a place, neither turned nor scaled. */
rs_instance *rays_place(ray_trial *rays, const ray_mesh *mesh, double x, double y, double z);

/* Turns an instance at random, stretches its axes by 0.6 to 1.3, and half the time mirrors it. */
void rays_distort(ray_trial *rays, rs_instance *instance);

/* In the world, the point of a triangle with these weights of its second and third vertex. */
vector rays_point(const ray_trial *rays, uint32_t instance, uint32_t primitive, double u, double v);

/* Adds a long ray from one point through another, and expects it to end there, on `hit`. */
rs_batch_ray *rays_aim(ray_trial *rays, vector from, vector through, rs_batch_hit hit);

/* Finds a ray's hit by trying every triangle in doubles. Returns false if a sound intersector might find
 * another, because the ray grazes, passes near an edge, or has hits close to each other or to its ends. */
bool rays_solve(const ray_trial *rays, const rs_batch_ray *ray, rs_batch_hit *hit);

bool rays_load(ray_trial *rays);

/* Fills `found`. A ray that goes on past a hit must have that there. */
bool rays_trace(ray_trial *rays, bool any_hit);

/* Traces for the closest hit and for any, and holds both to `expected`. Where that has no primitive, any of
 * its instance's will do. `rule` starts the message of a failure. */
bool rays_expect(ray_trial *rays, const char *rule);

/* Fails with the rule, one ray and its hit. */
bool rays_fail(ray_trial *rays, const char *rule, uint32_t ray);

#endif
