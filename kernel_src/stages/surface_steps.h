/* The steps that find a vertex's surface. For a triangle that stands still they do what surface_of_hit()
 * does, one record at a time. */
#ifndef KERNEL_STAGES_SURFACE_STEPS_H
#define KERNEL_STAGES_SURFACE_STEPS_H

#include "kernel_src/stages/indirect_subsurface.h"
#include "kernel_src/stages/steps.h"

RS_DEVICE bool on_still_triangle(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return vertex_is(vertex, RS_VERTEX_STILL);
}

RS_DEVICE const RS_GLOBAL rs_hit *hit_of_ray(const RS_PRIVATE rs_queue *queue,
                                             const RS_PRIVATE rs_vertex *vertex) {
    return &path_pool(queue).hit[vertex->item];
}

RS_DEVICE const RS_GLOBAL rs_mesh_tables *mesh_of_hit(const RS_PRIVATE rs_queue *queue,
                                                      const RS_PRIVATE rs_vertex *vertex) {
    return RS_AT(const rs_mesh_tables, hit_instance(queue, vertex->surface.hit), 0);
}

RS_DEVICE const RS_GLOBAL rs_corner_numbers *corners_of_hit(const RS_PRIVATE rs_queue *queue,
                                                            const RS_PRIVATE rs_vertex *vertex) {
    return RS_OFFSET(rs_corner_numbers, queue->geometry, vertex->hit.mesh.indices) +
           vertex->surface.hit.primitive;
}

/* Defines NAME_a(), NAME_b() and NAME_c(), for an attribute of the three corners. */
#define RS_DEFINE_CORNER(type, name, table, corner)                                                   \
    RS_DEVICE const RS_GLOBAL type *name##_##corner(const RS_PRIVATE rs_queue *queue,                 \
                                                    const RS_PRIVATE rs_vertex *vertex) {             \
        return RS_OFFSET(type, queue->geometry, vertex->hit.mesh.table) + vertex->hit.corners.corner; \
    }
#define RS_DEFINE_CORNERS(type, name, table) \
    RS_DEFINE_CORNER(type, name, table, a)   \
    RS_DEFINE_CORNER(type, name, table, b) RS_DEFINE_CORNER(type, name, table, c)
RS_DEFINE_CORNERS(rs_vec3, position, positions)
RS_DEFINE_CORNERS(rs_vec3, normal, normals)
RS_DEFINE_CORNERS(rs_vec2, uv, uvs[0])

RS_DEVICE rs_facet make_facet(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return facet_between(vertex->hit.values, vertex->surface.hit, vertex->hit.mesh.flags,
                         vertex->hit.mesh.transform_error);
}

RS_DEVICE bool is_instanced(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return on_still_triangle(queue, vertex) && !(vertex->hit.mesh.flags & RS_INSTANCE_IN_WORLD);
}

RS_DEVICE const RS_GLOBAL rs_affine *map_to_world(const RS_PRIVATE rs_queue *queue,
                                                  const RS_PRIVATE rs_vertex *vertex) {
    return &hit_instance(queue, vertex->surface.hit)->to_world;
}

RS_DEVICE rs_facet place_facet(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return facet_in_world(vertex->hit.facet, vertex->hit.map);
}

RS_DEVICE bool has_normals(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return on_still_triangle(queue, vertex) && vertex->hit.mesh.normals != RS_NO_INDEX;
}

RS_DEVICE const RS_GLOBAL rs_affine *map_to_object(const RS_PRIVATE rs_queue *queue,
                                                   const RS_PRIVATE rs_vertex *vertex) {
    return &hit_instance(queue, vertex->surface.hit)->to_object;
}

RS_DEVICE rs_vec3 smooth_facet(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return smooth_normal_between(vertex->hit.values, vertex->surface.hit, vertex->hit.map);
}

RS_DEVICE rs_surface finish_facet(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    rs_surface surface = surface_of_facet(&vertex->hit.facet, vertex->hit.direction);
    surface.shading_normal = facet_shading_normal(&vertex->hit.facet, surface.normal);
    surface.hit = vertex->surface.hit;
    surface.material = vertex->surface.material;
    return surface;
}

RS_DEVICE bool has_vertex_colors(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return on_still_triangle(queue, vertex) && vertex->hit.mesh.colors != RS_NO_INDEX;
}

RS_DEVICE rs_vec3 read_vertex_colors(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_corner_numbers corners = vertex->hit.corners;
    const rs_mesh_triangle triangle = {hit_instance(queue, vertex->surface.hit), corners.a, corners.b,
                                       corners.c};
    return tint_of_hit(queue, triangle, vertex->surface.hit);
}

RS_DEVICE bool lacks_surface(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return has_hit(queue, vertex) &&
           (!on_still_triangle(queue, vertex) || near_edge(&vertex->hit.facet, vertex->surface.hit));
}

RS_DEVICE rs_surface find_surface(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return surface_at(queue, path_pool(queue).ray[vertex->item], path_pool(queue).hit[vertex->item]);
}

RS_DEVICE bool emerges(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scene_uses(queue, RS_USES_SUBSURFACE) && vertex_is(vertex, RS_VERTEX_EMERGES);
}

RS_DEVICE rs_surface turn_outward(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return indirect_subsurface(vertex->surface);
}

/* clang-format off */
#define RS_SURFACE_STEPS(X)                                                       \
    X(FETCH,      has_hit,           hit.direction,           direction_of_ray)   \
    X(FETCH,      on_still_triangle, surface.hit,             hit_of_ray)         \
    X(FETCH,      on_still_triangle, hit.mesh,                mesh_of_hit)        \
    X(FETCH,      on_still_triangle, hit.corners,             corners_of_hit)     \
    X(FETCH,      on_still_triangle, hit.values.a,            position_a)         \
    X(FETCH,      on_still_triangle, hit.values.b,            position_b)         \
    X(FETCH,      on_still_triangle, hit.values.c,            position_c)         \
    X(ARITHMETIC, on_still_triangle, hit.facet,               make_facet)         \
    X(FETCH,      is_instanced,      hit.map,                 map_to_world)       \
    X(ARITHMETIC, is_instanced,      hit.facet,               place_facet)        \
    X(FETCH,      has_normals,       hit.values.a,            normal_a)           \
    X(FETCH,      has_normals,       hit.values.b,            normal_b)           \
    X(FETCH,      has_normals,       hit.values.c,            normal_c)           \
    X(FETCH,      has_normals,       hit.map,                 map_to_object)      \
    X(ARITHMETIC, has_normals,       hit.facet.smooth_normal, smooth_facet)       \
    X(ARITHMETIC, on_still_triangle, surface,                 finish_facet)       \
    X(LOOK_UP,    has_vertex_colors, surface.tint,            read_vertex_colors) \
    X(LOOK_UP,    lacks_surface,     surface,                 find_surface)       \
    X(ARITHMETIC, emerges,           surface,                 turn_outward)
/* clang-format on */

#endif
