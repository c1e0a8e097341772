/* Chooses the objects that the list of large triangles holds, and the boxes around all others. */
#include "plugins/cpu/large_triangles/list.h"

#include "plugins/sdk/base/blob.h"
#include "plugins/sdk/bvh/box.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Where the simple objects are too many, one is taken if its box has this share of the area of the box around
 * all that is left: rays meet a box in proportion to its area. */
#define LEAST_AREA_SHARE 0.125f
/* Widens boxes by this share of their coordinates, for the rounding of transforms. */
#define BOX_SLACK 2e-6f

typedef struct object {
    bvh_box box;
    uint32_t instance, triangles;
    bool simple, taken;
} object;

typedef struct source {
    const rs_geometry *geometry;
    const unsigned char *bytes;
} source;

static const rs_triangle_mesh *mesh_at(source from, uint32_t mesh) {
    return RS_ELEMENT(rs_triangle_mesh, from.geometry->meshes, mesh);
}

static const float *vertex_at(source from, const rs_triangle_mesh *mesh, uint32_t vertex) {
    return (const float *)(const void *)(from.bytes + mesh->positions_offset) + 3 * (size_t)vertex;
}

static bvh_box mesh_box(source from, const rs_triangle_mesh *mesh) {
    bvh_box box = box_empty();
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        box = box_with_point(box, lanes_of(vertex_at(from, mesh, vertex)));
    const float *keys = (const void *)(from.bytes + mesh->keys_offset);
    for (size_t i = 0; i < (size_t)mesh->key_count * mesh->vertex_count; i++)
        box = box_with_point(box, lanes_of(keys + 3 * i));
    return box;
}

static bvh_box mapped_box(bvh_box box, bool in_world, const float *to_world) {
    bvh_box placed = box;
    bvh_lanes reach = lanes_max(lanes_abs(box.low), lanes_abs(box.high));
    if (!in_world) {
        const bvh_lanes own_reach = reach;
        placed.low = placed.high = lanes_of(to_world + 9);
        reach = lanes_abs(placed.low);
        for (int axis = 0; axis < 3; axis++) {
            const bvh_lanes column = lanes_of(to_world + (ptrdiff_t)3 * axis);
            placed.low += lanes_min(column * box.low[axis], column * box.high[axis]);
            placed.high += lanes_max(column * box.low[axis], column * box.high[axis]);
            reach += lanes_abs(column) * own_reach[axis];
        }
    }
    const float slack = BOX_SLACK * lanes_largest(reach);
    return (bvh_box){placed.low - slack, placed.high + slack};
}

static bvh_box placed_box(bvh_box box, const rs_placement *placement) {
    bvh_box placed = mapped_box(box, placement->in_world, (const float *)placement->to_world);
    for (uint64_t key = 0; key < placement->keys.count; key++)
        placed = box_join(placed, mapped_box(box, false, RS_ELEMENT(float, placement->keys, key)));
    return placed;
}

/* Lists the placements that have triangles, and returns their number. */
static uint32_t list_objects(source from, bvh_box *mesh_boxes, object *objects) {
    for (uint32_t i = 0; i < from.geometry->meshes.count; i++)
        mesh_boxes[i] = mesh_box(from, mesh_at(from, i));
    uint32_t count = 0;
    for (uint32_t i = 0; i < from.geometry->placements.count; i++) {
        const rs_placement *placement = RS_ELEMENT(rs_placement, from.geometry->placements, i);
        const uint32_t triangles =
            placement->mesh == RS_NONE ? 0 : mesh_at(from, placement->mesh)->triangle_count;
        if (triangles > 0)
            objects[count++] = (object){
                placed_box(mesh_boxes[placement->mesh], placement), i, triangles,
                placement->in_world && !placement->filtered && triangles <= RS_LARGE_TRIANGLES, false};
    }
    return count;
}

static bvh_box box_of_rest(const object *objects, uint32_t count, const object *without) {
    bvh_box box = box_empty();
    for (const object *each = objects; each < objects + count; each++)
        if (!each->taken && each != without)
            box = box_join(box, each->box);
    return box;
}

static object *largest_that_fits(object *objects, uint32_t count, uint32_t room) {
    object *best = NULL;
    for (object *each = objects; each < objects + count; each++)
        if (each->simple && !each->taken && each->triangles <= room &&
            (!best || box_half_area(each->box) > box_half_area(best->box)))
            best = each;
    return best;
}

static void choose_objects(object *objects, uint32_t count) {
    uint64_t simple_triangles = 0;
    for (uint32_t i = 0; i < count; i++)
        simple_triangles += objects[i].simple ? objects[i].triangles : 0;
    uint32_t room = RS_LARGE_TRIANGLES;
    for (object *next; (next = largest_that_fits(objects, count, room)); room -= next->triangles) {
        if (simple_triangles > RS_LARGE_TRIANGLES &&
            box_half_area(next->box) < LEAST_AREA_SHARE * box_half_area(box_of_rest(objects, count, next)))
            return;
        next->taken = true;
    }
}

static uint8_t share_vertex(rs_large_triangles *large, const float *position) {
    uint32_t vertex = 0;
    for (const float *known = large->vertices[0]; vertex < large->vertex_count;
         known = large->vertices[++vertex])
        if (known[0] == position[0] && known[1] == position[1] && known[2] == position[2])
            return (uint8_t)vertex;
    memcpy(large->vertices[large->vertex_count++], position, sizeof *large->vertices);
    return (uint8_t)vertex;
}

typedef struct plane {
    const float *point; /* NULL if there is none. */
    double normal[3];
} plane;

static plane plane_through(const float *const corners[3]) {
    plane made = {corners[0], {0}};
    for (int axis = 0; axis < 3; axis++) {
        const int x = (axis + 1) % 3;
        const int y = (axis + 2) % 3;
        made.normal[axis] =
            ((double)corners[1][x] - corners[0][x]) * ((double)corners[2][y] - corners[0][y]) -
            ((double)corners[1][y] - corners[0][y]) * ((double)corners[2][x] - corners[0][x]);
    }
    return made;
}

static bool plane_holds(plane flat, const float *point) {
    double height = 0;
    for (int axis = 0; axis < 3; axis++)
        height += flat.normal[axis] * ((double)point[axis] - flat.point[axis]);
    return height == 0;
}

/* Only the second half of a quad shares a plane: a far point of reference would add to the rounding error
 * that rays leave room for. */
static bool completes_quad(plane last, const float *const corners[3]) {
    bool touches = false;
    for (int i = 0; i < 3; i++) {
        if (!last.point || !plane_holds(last, corners[i]))
            return false;
        touches |= corners[i] == last.point;
    }
    return touches;
}

static void add_triangles(rs_large_triangles *large, source from, uint32_t instance) {
    const rs_triangle_mesh *mesh =
        mesh_at(from, RS_ELEMENT(rs_placement, from.geometry->placements, instance)->mesh);
    const uint32_t *indices = (const void *)(from.bytes + mesh->indices_offset);
    plane last = {0};
    for (uint32_t primitive = 0; primitive < mesh->triangle_count; primitive++) {
        rs_large_triangle *triangle = &large->triangles[large->triangle_count++];
        *triangle = (rs_large_triangle){.instance = instance, .primitive = primitive};
        const float *corners[3];
        for (int i = 0; i < 3; i++) {
            triangle->corners[i] = share_vertex(large, vertex_at(from, mesh, *indices++));
            corners[i] = large->vertices[triangle->corners[i]];
        }
        const plane own = plane_through(corners);
        const double length = hypot(hypot(own.normal[0], own.normal[1]), own.normal[2]);
        /* One without area gets no normal, and so no distance. */
        for (int axis = 0; length > 0 && axis < 3; axis++)
            triangle->normal[axis] = (float)(own.normal[axis] / length);
        triangle->starts_plane = length == 0 || !completes_quad(last, corners);
        last = triangle->starts_plane && length > 0 ? own : (plane){0};
    }
}

static void add_box(rs_large_triangles *large, bvh_box box) {
    memcpy(large->boxes[large->box_count][0], &box.low, sizeof **large->boxes);
    memcpy(large->boxes[large->box_count++][1], &box.high, sizeof **large->boxes);
}

static void fill(rs_large_triangles *large, source from, const object *objects, uint32_t count) {
    uint32_t rest = 0;
    for (uint32_t i = 0; i < count; i++)
        rest += !objects[i].taken;
    for (uint32_t i = 0; i < count; i++)
        if (objects[i].taken)
            add_triangles(large, from, objects[i].instance);
        else if (rest <= RS_BOXES_AROUND_REST)
            add_box(large, objects[i].box);
    if (rest > RS_BOXES_AROUND_REST)
        add_box(large, box_of_rest(objects, count, NULL));
}

bool rs_large_triangles_build(const rs_geometry *geometry, const unsigned char *bytes,
                              rs_large_triangles *large, rs_error *error) {
    const source from = {geometry, bytes};
    bvh_box *mesh_boxes = rs_allocate(geometry->meshes.count, sizeof *mesh_boxes, "meshes", error);
    object *objects = rs_allocate(geometry->placements.count, sizeof *objects, "instances", error);
    const bool ok = mesh_boxes && objects;
    *large = (rs_large_triangles){0};
    if (ok) {
        const uint32_t count = list_objects(from, mesh_boxes, objects);
        choose_objects(objects, count);
        fill(large, from, objects, count);
    }
    free(mesh_boxes);
    free(objects);
    return ok;
}

bool rs_large_triangles_holds(const rs_large_triangles *large, uint32_t instance) {
    for (uint32_t i = 0; i < large->triangle_count; i++)
        if (large->triangles[i].instance == instance)
            return true;
    return false;
}
