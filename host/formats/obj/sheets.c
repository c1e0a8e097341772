#include "host/formats/obj/sheets.h"

#include "host/base/record_set.h"
#include "host/scene/mesh.h"

/* Edges are known by the positions of their ends, so that seams in other attributes do not open them. */
typedef struct edge_census {
    record_set edges;
    ARRAY(uint32_t) owners; /* The slot of the one triangle that has each edge; RS_NONE if two have it. */
} edge_census;

typedef struct slot_shape {
    double area, rim_length;
} slot_shape;

static bool count_edge(edge_census *census, const model_mesh *mesh, size_t from, size_t to, uint32_t slot) {
    const float *a = mesh->positions + 3 * (size_t)mesh->triangles[from];
    const float *b = mesh->positions + 3 * (size_t)mesh->triangles[to];
    const bool is_rising = a[0] != b[0] ? a[0] < b[0] : a[1] != b[1] ? a[1] < b[1] : a[2] < b[2];
    float ends[6];
    for (size_t i = 0; i < 3; i++) {
        ends[i] = (is_rising ? a : b)[i] + 0.0F; /* Turns -0 into 0, whose bytes differ. */
        ends[3 + i] = (is_rising ? b : a)[i] + 0.0F;
    }
    uint32_t index;
    if (!record_set_intern(&census->edges, ends, &index))
        return false;
    if (index == census->owners.count)
        return ARRAY_PUSH(&census->owners, slot);
    census->owners.data[index] = RS_NONE;
    return true;
}

static bool measure_slots(const model_mesh *mesh, const bool *chosen, edge_census *census,
                          slot_shape *shapes) {
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t slot = mesh->slots ? mesh->slots[i] : 0;
        if (!chosen[slot])
            continue;
        shapes[slot].area += mesh_triangle_area(mesh, i, NULL);
        for (size_t corner = 0; corner < 3; corner++)
            if (!count_edge(census, mesh, 3 * i + corner, 3 * i + (corner + 1) % 3, slot))
                return false;
    }
    for (size_t i = 0; i < census->owners.count; i++) {
        const float *ends = record_at(&census->edges, i);
        if (census->owners.data[i] != RS_NONE)
            shapes[census->owners.data[i]].rim_length +=
                vector_length(vector_subtract(vector_of_floats(ends), vector_of_floats(ends + 3)));
    }
    return true;
}

/* The square of a flat sheet's rim is at least 4 pi times its area, and that of a hemisphere's 2 pi times. A
 * solid with a few faces missing stays well below its area. */
bool keep_only_sheets(const model_mesh *mesh, bool *chosen, size_t slot_count) {
    edge_census census = {.edges.record_size = sizeof(float[6])};
    slot_shape *shapes = calloc(slot_count + 1, sizeof *shapes);
    const bool ok = shapes && measure_slots(mesh, chosen, &census, shapes);
    for (size_t slot = 0; ok && slot < slot_count; slot++)
        chosen[slot] = shapes[slot].rim_length * shapes[slot].rim_length > shapes[slot].area;
    record_set_free(&census.edges);
    ARRAY_FREE(&census.owners);
    free(shapes);
    return ok;
}
