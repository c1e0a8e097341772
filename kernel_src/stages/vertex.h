/* A vertex: the small, fixed record that material evaluation makes of a hit, and that lighting takes.
 *
 * Both are lists of steps (see steps.h), each of which reads the vertex and sets one part of it. All fields
 * are 32 bits wide, so that the CPU can keep each in an array and give a vertex to each lane of a vector.
 * Whatever is rare about a path is not here: it stays in the pool. */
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

/* What a vertex is. One with no role has nothing left to do. */
#define RS_VERTEX_ESCAPED 0x1u /* Its ray has hit nothing. */
#define RS_VERTEX_HIT 0x2u
#define RS_VERTEX_STILL 0x4u     /* The hit is on a triangle that stands still. */
#define RS_VERTEX_CATCHES 0x8u   /* It is on a shadow catcher. */
#define RS_VERTEX_EMERGES 0x10u  /* It ends a walk under the surface. */
#define RS_VERTEX_EVENTFUL 0x20u /* It may be passed, or change its path: see surface_events.h. */
#define RS_VERTEX_BASIC 0x40u    /* Its lobes are those of its rs_basic_material... */
#define RS_VERTEX_GENERAL 0x80u  /* ...or take the whole material. With neither, it is white and matte. */
#define RS_VERTEX_SINGLE_SIDED 0x100u
#define RS_VERTEX_REPEATED 0x200u /* It has been evaluated before, and that has had its effects. */
/* What is to be done there. */
#define RS_VERTEX_ENDS 0x400u       /* The path may only pass clear glass. */
#define RS_VERTEX_GUIDES 0x800u     /* It is broad enough to give the denoiser an albedo. */
#define RS_VERTEX_LIT 0x1000u       /* Lights are sampled. */
#define RS_VERTEX_SCATTERS 0x2000u  /* A direction is sampled. */
#define RS_VERTEX_ALL_SIDES 0x4000u /* Light may come from behind its normal. */

typedef struct rs_corner_numbers {
    uint32_t a, b, c;
} rs_corner_numbers;

/* What material evaluation needs on its way. */
typedef struct rs_evaluation_work {
    rs_vec3 direction; /* Of the ray. */
    rs_mesh_tables mesh;
    rs_corner_numbers corners;
    rs_corners values; /* Their positions, and then their normals. */
    rs_affine map;
    rs_facet facet;
    rs_vec2 uv_a, uv_b, uv_c;

    rs_basic_material material;
    rs_basic_maps maps;
    uint32_t texture; /* The one in hand, or RS_NO_INDEX. */
    rs_texture_mapping mapping;
    rs_texel_place texels;
    rs_vec3 texture_color;
    rs_frame tangents;
    rs_vec3 normal; /* With its map applied. */
    rs_gloss_albedo gloss;

    rs_generation tables;
    uint32_t entry; /* In the grid, and then among the cells. */
    rs_cell cell;
} rs_evaluation_work;

typedef struct rs_light_numbers {
    rs_vec2 on_light;
    float which_light, roulette;
} rs_light_numbers;

typedef struct rs_scatter_numbers {
    rs_vec2 direction;
    float roulette, lobe;
} rs_scatter_numbers;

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

typedef struct rs_lighting_work {
    rs_picked_emitter picked;
    rs_light_descent descent;
    rs_light_weights weights;
    rs_light_numbers light_numbers;
    rs_scatter_numbers scatter_numbers;
    rs_warp_row warp_row;
    rs_warped warped;
    rs_sun sun;
    rs_world_pick world_pick;
    rs_world_look look;
    rs_world_square sky_texels;
    rs_world_texel sky;
    rs_light_sample sample;
    rs_connection connection;
    rs_aimed_direction diffuse;
    rs_scattering next;
} rs_lighting_work;

/* What a vertex takes from its cell. The rates include its path's worth. */
typedef struct rs_vertex_cell {
    uint32_t copies; /* A path that splits is lit once for each. */
    uint32_t warps;
    uint32_t flags; /* The bits of the cell's `warped`, and this one if there is a cell at all: */
#define RS_CELL_FOUND (1u << RS_ESTIMATES)
    float scatter_rate, emitters_rate, suns_rate, world_rate;
    float emitters_chance, suns_chance, world_chance; /* Of being sampled at all. */
    float diffuse_share;
} rs_vertex_cell;

/* clang-format off */
#define RS_VERTEX_PATH_FIELDS(X)                                                               \
    X(rs_vec3, throughput) X(uint32_t, pixel) X(uint32_t, sample) X(uint32_t, bounce)          \
    X(uint32_t, crossings) X(uint32_t, flags) X(uint32_t, branch) X(float, scatter_pdf)        \
    X(float, roulette_unit) X(float, worth)
/* clang-format on */

typedef struct rs_vertex_path {
    RS_VERTEX_PATH_FIELDS(RS_FIELD)
} rs_vertex_path;

typedef struct rs_vertex {
    rs_evaluation_work hit;
    rs_lighting_work work;

    rs_surface surface; /* Lighting reads nothing after its clearance. */
    uint32_t role;      /* RS_VERTEX_... */
    uint32_t item;      /* Its path's place in the pool. */
    uint32_t copy;
    rs_vertex_path path;
    rs_vertex_cell cell;
    rs_bsdf bsdf;
    rs_crossing crossing; /* For glass. */
} rs_vertex;

RS_DEVICE bool vertex_is(const RS_PRIVATE rs_vertex *vertex, uint32_t role) {
    return (vertex->role & role) != 0;
}

RS_DEVICE bool vertex_has_cell(const RS_PRIVATE rs_vertex *vertex) {
    return (vertex->cell.flags & RS_CELL_FOUND) != 0;
}

RS_DEVICE bool vertex_is_warped(const RS_PRIVATE rs_vertex *vertex, uint32_t estimate) {
    return (vertex->cell.flags >> estimate & 1) != 0;
}

#define RS_TAKE_FIELD(type, name) to.name = from->name;

RS_DEVICE rs_vertex_path path_for_vertex(const RS_PRIVATE rs_path *from) {
    rs_vertex_path to;
    RS_VERTEX_PATH_FIELDS(RS_TAKE_FIELD)
    return to;
}

RS_DEVICE rs_path path_with(rs_path to, const RS_PRIVATE rs_vertex_path *from) {
    RS_VERTEX_PATH_FIELDS(RS_TAKE_FIELD)
    return to;
}

/* As much of its path as the vertex holds. */
RS_DEVICE rs_path vertex_path(const RS_PRIVATE rs_vertex *vertex) {
    const rs_path none = RS_ZEROED;
    return path_with(none, &vertex->path);
}

RS_DEVICE rs_path vertex_whole_path(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return path_with(path_load(path_pool(queue), vertex->item), &vertex->path);
}

/* It has no hit. */
RS_DEVICE rs_surface vertex_surface(const RS_PRIVATE rs_vertex *vertex) {
    rs_surface surface =
        surface_plain(vertex->surface.position, vertex->surface.normal, vertex->surface.clearance, 0);
    surface.shading_normal = vertex->surface.shading_normal;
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
