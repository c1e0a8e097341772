/* A vertex: the small, fixed record that material evaluation makes of a hit, and that lighting takes.
 *
 * Lighting is a list of steps (see lighting.h), each of which reads the vertex and sets one part of its
 * `work`. All fields are 32 bits wide, so that the CPU can keep each in an array and give a vertex to each
 * lane of a vector. Whatever is rare about a path is not here: it stays in the pool. */
#ifndef KERNEL_STAGES_VERTEX_H
#define KERNEL_STAGES_VERTEX_H

#include "kernel_src/bsdf/bsdf.h"
#include "kernel_src/geometry/smooth.h"
#include "kernel_src/learn/warp.h"
#include "kernel_src/light/caustic_targets.h"
#include "kernel_src/light/emitters.h"
#include "kernel_src/light/world.h"
#include "kernel_src/stages/path_termination.h"
#include "kernel_src/stages/surface_hit.h"
#include "kernel_src/volume/solids.h"

/* What is to be done at a vertex. */
#define RS_VERTEX_LIT 0x1u          /* Lights are sampled. */
#define RS_VERTEX_SCATTERS 0x2u     /* A direction is sampled... */
#define RS_VERTEX_ENDS 0x4u         /* ...but the path may only pass clear glass. */
#define RS_VERTEX_CATCHES 0x8u      /* It is on a shadow catcher. */
#define RS_VERTEX_ESCAPED 0x10u     /* The ray has hit nothing, and `normal` is its direction. */
#define RS_VERTEX_LEARNED 0x20u     /* It has a cell. */
#define RS_VERTEX_ALL_SIDES 0x40u   /* Light may come from behind its normal. */
#define RS_VERTEX_DISPERSES 0x8000u /* What passes it takes the colour of the path's wavelength. */

#define RS_VERTEX_WARPED_SHIFT 8 /* From here on are the bits of its cell's `warped`. */

typedef struct rs_bounce_numbers {
    rs_vec2 direction;
    float roulette, lobe;
    rs_vec2 on_light;
    float which_light, shadow_roulette;
} rs_bounce_numbers;

typedef struct rs_picked_emitter {
    rs_emitter emitter;
    float chance; /* 0 if none can light the vertex. */
} rs_picked_emitter;

/* A shadow ray, and the light that it brings if nothing is in its way. */
typedef struct rs_connection {
    rs_ray ray;
    rs_vec3 light;
    uint32_t flags;
    uint32_t through;
    uint32_t dips; /* The ray has yet to become a lifted_ray(). */
} rs_connection;

enum {
    RS_NEXT_NONE,
    RS_NEXT_RAY,
    RS_NEXT_PAST_GLASS,
    RS_NEXT_UNDER_SURFACE
};

/* How a path goes on. */
typedef struct rs_scattering {
    uint32_t outcome; /* RS_NEXT_... */
    rs_vec3 origin, direction;
    rs_vec3 throughput;
    float pdf, roulette_unit;
    uint32_t flags;
    uint32_t through, dips;
} rs_scattering;

typedef struct rs_vertex_work {
    rs_picked_emitter picked;
    rs_light_descent descent;
    rs_bounce_numbers numbers;
    rs_warped warped;
    rs_sun sun;
    rs_world_pick world_pick;
    rs_world_look look;
    rs_world_texel sky;
    rs_light_sample sample;
    rs_connection connection;
    rs_aimed_direction diffuse;
    rs_scattering next;
} rs_vertex_work;

/* What a vertex takes from its cell. The rates include its path's worth. */
typedef struct rs_vertex_cell {
    uint32_t warps;
    float scatter_rate, emitters_rate, suns_rate, world_rate;
    float emitters_chance, suns_chance, world_chance; /* Of being sampled at all. */
    float diffuse_share;
} rs_vertex_cell;

typedef struct rs_vertex {
    rs_vertex_work work;

    uint32_t role; /* RS_VERTEX_... */
    uint32_t item; /* Its path's place in the pool. */
    rs_vec3 normal;

    rs_vec3 position, shading_normal;
    float clearance;
    /* These are those of its path. */
    rs_vec3 throughput;
    uint32_t pixel, sample, bounce, crossings, flags, branch;
    float scatter_pdf, roulette_unit, worth;
    /* A path that splits is lit once for each copy. */
    uint32_t copy, copies;
    rs_vertex_cell cell;
    rs_bsdf bsdf;

    rs_crossing crossing; /* For glass. */
    rs_vec3 base_color;   /* For a walk under the surface. */
} rs_vertex;

RS_DEVICE bool vertex_is(const RS_PRIVATE rs_vertex *vertex, uint32_t role) {
    return (vertex->role & role) != 0;
}

RS_DEVICE bool vertex_is_warped(const RS_PRIVATE rs_vertex *vertex, uint32_t estimate) {
    return (vertex->role >> (RS_VERTEX_WARPED_SHIFT + estimate) & 1) != 0;
}

RS_DEVICE void set_vertex_path(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_vertex *vertex,
                               const RS_PRIVATE rs_path *path) {
    vertex->throughput = path->throughput;
    vertex->pixel = path->pixel;
    vertex->sample = path->sample;
    vertex->bounce = path->bounce;
    vertex->crossings = path->crossings;
    vertex->flags = path->flags;
    vertex->branch = path->branch;
    vertex->scatter_pdf = path->scatter_pdf;
    vertex->roulette_unit = roulette_unit(queue, path);
    vertex->worth = path->worth;
}

RS_DEVICE void apply_vertex_path(const RS_PRIVATE rs_vertex *vertex, RS_PRIVATE rs_path *path) {
    path->throughput = vertex->throughput;
    path->pixel = vertex->pixel;
    path->sample = vertex->sample;
    path->bounce = vertex->bounce;
    path->crossings = vertex->crossings;
    path->flags = vertex->flags;
    path->branch = vertex->branch;
    path->scatter_pdf = vertex->scatter_pdf;
    path->roulette_unit = vertex->roulette_unit;
    path->worth = vertex->worth;
}

/* As much of its path as the vertex holds. */
RS_DEVICE rs_path vertex_path(const RS_PRIVATE rs_vertex *vertex) {
    rs_path path = RS_ZEROED;
    apply_vertex_path(vertex, &path);
    return path;
}

RS_DEVICE rs_path vertex_whole_path(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    rs_path path = path_load(path_pool(queue), vertex->item);
    apply_vertex_path(vertex, &path);
    return path;
}

/* It has no hit. */
RS_DEVICE rs_surface vertex_surface(const RS_PRIVATE rs_vertex *vertex) {
    rs_surface surface = surface_plain(vertex->position, vertex->normal, vertex->clearance, 0);
    surface.shading_normal = vertex->shading_normal;
    return surface;
}

RS_DEVICE rs_surface vertex_whole_surface(const RS_PRIVATE rs_queue *queue,
                                          const RS_PRIVATE rs_vertex *vertex) {
    rs_surface surface = vertex_surface(vertex);
    const rs_hit hit = path_pool(queue).hit[vertex->item];
    if (hits_triangle(queue, hit))
        surface.hit = hit;
    return surface;
}

RS_DEVICE rs_ray lifted_from_vertex(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex,
                                    rs_ray ray) {
    const rs_surface surface = vertex_whole_surface(queue, vertex);
    return lifted_ray(scene_buffers(queue), &surface, ray);
}

/* The side that the light tree is to favour; zero if light may come from either. */
RS_DEVICE rs_vec3 receiving_normal(const RS_PRIVATE rs_vertex *vertex) {
    return vertex_is(vertex, RS_VERTEX_ALL_SIDES) ? splat3(0.0f) : vertex->bsdf.frame.z;
}

/* The density of a scattered ray, as multiple importance sampling takes it. */
RS_DEVICE float weighing_pdf(const RS_PRIVATE rs_vertex *vertex, rs_vec3 direction, float pdf) {
    const float diffuse =
        vertex->bsdf.diffuse_chance * max_f(dot3(direction, vertex->bsdf.frame.z), 0.0f) * RS_INV_PI;
    return pdf - (1.0f - vertex->cell.diffuse_share) * min_f(diffuse, pdf);
}

RS_DEVICE const RS_GLOBAL rs_warp *vertex_warp(const RS_PRIVATE rs_queue *queue,
                                               const RS_PRIVATE rs_vertex *vertex, uint32_t estimate) {
    return RS_OFFSET(rs_warp, queue->learned, vertex->cell.warps) + estimate;
}

#endif
