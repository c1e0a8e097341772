/* What can be worked out from one mesh: its smooth normals, bounds and area. */
#ifndef HOST_SCENE_MESH_H
#define HOST_SCENE_MESH_H

#include "host/base/space.h"
#include "host/scene/model.h"

/* `corner` counts three for each triangle. */
static inline vector mesh_corner_position(const model_mesh *mesh, size_t corner) {
    return vector_of_floats(&mesh->positions[3 * (size_t)mesh->triangles[corner]]);
}

/* Gives the triangles from `first` up to `end` a slot. Slots take no memory until a second one is used. False
 * when memory runs out. */
static inline bool mesh_fill_slots(model_slots *slots, size_t first, size_t end, uint32_t slot) {
    if (slot == 0 && slots->count == 0)
        return true;
    if (!ARRAY_RESERVE(slots, end))
        return false;
    for (; slots->count < end; slots->count++)
        slots->data[slots->count] = slots->count < first ? 0 : slot;
    return true;
}

/* Three floats for each vertex, to free; NULL when memory runs out. Each is the mean of the normals of the
 * triangles that meet at the vertex's position, weighted by their angles there (Thürmer and Wüthrich 1998),
 * so seams in other attributes do not show. */
float *mesh_smooth_normals(const model_mesh *mesh);

/* Around the triangles, which leaves out unused vertices. `map` may be NULL. */
box mesh_bounds(const model_mesh *mesh, const affine *map);

/* `map` may be NULL. */
double mesh_triangle_area(const model_mesh *mesh, size_t triangle, const affine *map);

#endif
