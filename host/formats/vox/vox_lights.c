/* Turns emissive voxels into triangles, which a device samples as lights. Faces join into strips, and strips
 * of one length into rectangles. Each is kept as a `voxel`, whose key is chosen so that sorting brings
 * together those that can join. */
#include "host/formats/vox/vox.h"

enum {
    FIELD_BITS = 20
};

/* Glass has a face of its own at the boundary, so a light behind it steps back by this much. */
#define STEP_BEHIND_GLASS (1.0F / 64)

typedef ARRAY(voxel) face_list;

/* `side` is twice the axis, and 1 more for the face that looks along it. */
static uint64_t face_key(uint64_t side, uint64_t layer, uint64_t across, uint64_t along) {
    return ((side << FIELD_BITS | layer) << FIELD_BITS | across) << FIELD_BITS | along;
}

/* Field 0 is the last argument of face_key(). */
static uint32_t field_of(uint64_t key, unsigned field) {
    return (uint32_t)(key >> (FIELD_BITS * field)) % (1U << FIELD_BITS);
}

static int has_key(const void *key, const void *cell) {
    const uint64_t a = *(const uint64_t *)key, b = ((const voxel *)cell)->key;
    return (a > b) - (a < b);
}

static bool add_faces(const vox_file *vox, const vox_cells *cells, const voxel *cell, face_list *faces) {
    for (unsigned side = 0; side < 6; side++) {
        const unsigned axis = side / 2;
        uint32_t at[3] = {key_coordinate(cell->key, 0), key_coordinate(cell->key, 1),
                          key_coordinate(cell->key, 2)};
        voxel face = {face_key(side, at[axis], at[(axis + 2) % 3], at[(axis + 1) % 3]), cell->value, 1};
        at[axis] = (at[axis] + (side % 2 ? 1 : VOXEL_RANGE - 1)) % VOXEL_RANGE;
        const uint64_t key = voxel_key(at[0], at[1], at[2]);
        const voxel *neighbour = bsearch(&key, cells->voxels, cells->count, sizeof *neighbour, has_key);
        face.value.normal[1] = neighbour != NULL;
        if ((!neighbour || vox->materials[neighbour->value.material].transmission > 0) &&
            !ARRAY_PUSH(faces, face))
            return false;
    }
    return true;
}

/* How many, from `first` on, are alike and side by side. */
static uint16_t run_length(const face_list *faces, size_t first) {
    const voxel *start = &faces->data[first];
    uint16_t length = 1;
    while (first + length < faces->count && length < UINT16_MAX && start[length].key == start->key + length &&
           start[length].spare == start->spare &&
           memcmp(&start[length].value, &start->value, sizeof start->value) == 0)
        length++;
    return length;
}

static void join_into_strips(face_list *faces) {
    size_t count = 0;
    for (size_t i = 0; i < faces->count;) {
        const uint64_t key = faces->data[i].key;
        const voxel strip = {face_key(field_of(key, 3), field_of(key, 2), field_of(key, 0), field_of(key, 1)),
                             faces->data[i].value, run_length(faces, i)};
        i += strip.spare;
        faces->data[count++] = strip;
    }
    faces->count = count;
}

static void add_rectangle(model_mesh *mesh, const voxel *strip, uint32_t strips, uint32_t slot) {
    const uint32_t axis = field_of(strip->key, 3) / 2, forward = field_of(strip->key, 3) % 2;
    const float inset = strip->value.normal[1] ? STEP_BEHIND_GLASS : 0;
    const uint32_t first = (uint32_t)mesh->vertex_count;
    for (uint32_t corner = 0; corner < 4; corner++, mesh->vertex_count++) {
        float *position = mesh->positions + 3 * mesh->vertex_count;
        position[axis] = (float)field_of(strip->key, 2) + (forward ? 1 - inset : inset);
        position[(axis + 1) % 3] = (float)(field_of(strip->key, 1) + corner % 2 * strip->spare);
        position[(axis + 2) % 3] = (float)(field_of(strip->key, 0) + (corner >> 1) * strips);
        memcpy((uint8_t *)mesh->colors + 3 * mesh->vertex_count, strip->value.color, 3);
    }
    static const uint32_t corners[2][6] = {{0, 3, 1, 0, 2, 3}, {0, 1, 3, 0, 3, 2}};
    for (size_t i = 0; i < 6; i++)
        mesh->triangles[3 * mesh->triangle_count + i] = first + corners[forward][i];
    mesh->slots[mesh->triangle_count++] = slot;
    mesh->slots[mesh->triangle_count++] = slot;
}

static bool build_mesh(face_list *faces, const uint8_t slots[256], model_mesh *mesh) {
    voxel *spare = allocate_array(faces->count, sizeof *spare);
    if (!spare)
        return false;
    voxels_sort(faces->data, spare, faces->count);
    join_into_strips(faces);
    voxels_sort(faces->data, spare, faces->count);
    free(spare);
    mesh->positions = allocate_array(faces->count, sizeof(float[4][3]));
    mesh->colors = allocate_array(faces->count, sizeof(uint8_t[4][3]));
    mesh->triangles = allocate_array(faces->count, sizeof(uint32_t[2][3]));
    mesh->slots = allocate_array(faces->count, sizeof(uint32_t[2]));
    if (!mesh->positions || !mesh->colors || !mesh->triangles || !mesh->slots ||
        faces->count > MODEL_MAX_COUNT / 4)
        return false;
    for (size_t i = 0; i < faces->count;) {
        const uint16_t strips = run_length(faces, i);
        add_rectangle(mesh, &faces->data[i], strips, slots[faces->data[i].value.material]);
        i += strips;
    }
    return true;
}

bool vox_emissive_mesh(const vox_file *vox, const vox_cells *cells, const uint8_t slots[256],
                       model_mesh *mesh) {
    *mesh = (model_mesh){.color_format = RS_FORMAT_U8, .color_components = 3};
    face_list faces = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < cells->count; i++)
        if (svo_material_emits(&vox->materials[cells->voxels[i].value.material]))
            ok = add_faces(vox, cells, &cells->voxels[i], &faces);
    ok = ok && (!faces.count || build_mesh(&faces, slots, mesh));
    free(faces.data);
    return ok;
}
