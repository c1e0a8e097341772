/* Walks a .vox file's scene graph at a frame, and turns the models that it places into one set of voxels. */
#include "host/formats/vox/vox.h"

enum {
    DEEPEST_GRAPH = 256,
    MOST_VISITS = 1 << 22,
    MOST_CELLS = 1 << 30
};

typedef struct graph_walk {
    const vox_file *vox;
    uint32_t frame;
    size_t visits;
    vox_placements *out;
    rs_error *error;
} graph_walk;

static vox_transform compose(const vox_transform *outer, const vox_transform *inner) {
    vox_transform both;
    for (size_t row = 0; row < 3; row++) {
        for (size_t column = 0; column < 4; column++) {
            both.rows[row][column] = column == 3 ? outer->rows[row][3] : 0;
            for (size_t i = 0; i < 3; i++)
                both.rows[row][column] += outer->rows[row][i] * inner->rows[i][column];
        }
    }
    return both;
}

/* A key holds until the next, but its translation moves towards that one's in whole voxels. */
static vox_key key_at(const vox_file *vox, const vox_node *node, int64_t frame) {
    const vox_key *key = vox->keys.data + node->first_key, *last = key + node->key_count - 1;
    if (node->loops && frame > last->frame)
        frame = key->frame + (frame - key->frame) % (last->frame - key->frame + 1);
    while (key < last && key[1].frame <= frame)
        key++;
    vox_key found = *key;
    for (size_t row = 0; row < 3 && key < last && frame > key->frame; row++) {
        const double share = (double)(frame - key->frame) / (double)(key[1].frame - key->frame);
        found.transform.rows[row][3] +=
            llround(share * (double)(key[1].transform.rows[row][3] - key->transform.rows[row][3]));
    }
    return found;
}

static bool is_hidden(const vox_file *vox, const vox_node *node) {
    for (size_t i = 0; i < vox->hidden_layers.count; i++)
        if (vox->hidden_layers.data[i] == node->layer && node->layer != RS_NONE)
            return true;
    return node->hidden;
}

static bool visit(graph_walk *walk, uint32_t id, vox_placement above, uint32_t depth) {
    const vox_file *vox = walk->vox;
    const vox_node *node =
        bsearch(&(vox_node){.id = id}, vox->nodes.data, vox->nodes.count, sizeof *node, vox_compare_ids);
    if (!node)
        return FAIL_INPUT(walk->error, "%s: the scene graph names node %u, which the file lacks", vox->path,
                          id);
    if (depth > DEEPEST_GRAPH || ++walk->visits > MOST_VISITS)
        return FAIL_INPUT(walk->error, "%s: the scene graph contains itself, or is too large, at node %u",
                          vox->path, id);
    if (is_hidden(vox, node) || !node->key_count)
        return true;
    if (node->kind == VOX_GROUP) {
        for (size_t i = 0; i < node->key_count; i++)
            if (!visit(walk, vox->keys.data[node->first_key + i].target, above, depth + 1))
                return false;
        return true;
    }
    const vox_key key = key_at(vox, node, walk->frame);
    above.moves = above.moves || node->key_count > 1;
    if (node->kind == VOX_TRANSFORM) {
        above.transform = compose(&above.transform, &key.transform);
        return visit(walk, key.target, above, depth + 1);
    }
    above.shape = node;
    above.model = key.target;
    return ARRAY_PUSH(walk->out, above) || FAIL_MEMORY(walk->error, vox->path);
}

bool vox_place(const vox_file *vox, uint32_t frame, vox_placements *out, rs_error *error) {
    graph_walk walk = {.vox = vox, .frame = frame, .out = out, .error = error};
    out->count = 0;
    return visit(&walk, vox->nodes.data[0].id, (vox_placement){.transform = VOX_IDENTITY}, 0);
}

/* The cell, with Y up, that holds the voxel's centre. Doubled, the centre is whole. */
static void locate(const vox_placement *placement, const vox_model *solid, const uint8_t *stored,
                   int64_t cell[3]) {
    int64_t placed[3];
    for (size_t row = 0; row < 3; row++) {
        const int64_t *map = placement->transform.rows[row];
        int64_t doubled = 0;
        for (size_t i = 0; i < 3; i++)
            doubled += map[i] * (2 * ((int64_t)stored[i] - solid->size[i] / 2) + 1);
        placed[row] = (doubled - 1) / 2 + map[3];
    }
    cell[0] = placed[0];
    cell[1] = placed[2];
    cell[2] = -placed[1] - 1;
}

/* Finds the bounds while `out` has no voxels, and otherwise adds them. */
static void add_placement(const vox_file *vox, const vox_placement *placement, vox_cells *out) {
    const vox_model *solid = &vox->models.data[placement->model];
    for (const uint8_t *stored = solid->voxels; stored < solid->voxels + 4 * (size_t)solid->count;
         stored += 4) {
        if (!stored[3])
            continue;
        int64_t cell[3];
        locate(placement, solid, stored, cell);
        for (size_t axis = 0; axis < 3 && !out->voxels; axis++) {
            out->low[axis] = MIN(cell[axis], out->low[axis]);
            out->high[axis] = cell[axis] >= out->high[axis] ? cell[axis] + 1 : out->high[axis];
        }
        if (!out->voxels)
            continue;
        const uint8_t *color = vox->palette[stored[3]];
        out->voxels[out->count++] =
            (voxel){.key = voxel_key((uint32_t)(cell[0] - out->low[0]), (uint32_t)(cell[1] - out->low[1]),
                                     (uint32_t)(cell[2] - out->low[2])),
                    .value = {{color[0], color[1], color[2]}, {NO_NORMAL, 0}, stored[3]}};
    }
}

bool vox_gather(const vox_file *vox, const vox_placement *placements, size_t count, vox_cells *out,
                rs_error *error) {
    *out = (vox_cells){.low = {INT64_MAX, INT64_MAX, INT64_MAX}, .high = {INT64_MIN, INT64_MIN, INT64_MIN}};
    size_t most = 0;
    for (size_t i = 0; i < count; i++)
        most += vox->models.data[placements[i].model].count;
    if (most > MOST_CELLS)
        return FAIL_INPUT(error, "%s: places %zu voxels, past the limit of %d", vox->path, most, MOST_CELLS);
    for (size_t i = 0; i < count; i++)
        add_placement(vox, &placements[i], out);
    if (out->low[0] > out->high[0])
        return true;
    for (size_t axis = 0; axis < 3; axis++)
        if (out->high[axis] - out->low[axis] >= VOXEL_RANGE)
            return FAIL_INPUT(error, "%s: its models lie more than %u voxels apart", vox->path,
                              VOXEL_RANGE - 1);
    voxel *spare = allocate_array(most, sizeof *spare);
    out->voxels = spare ? allocate_array(most, sizeof *spare) : NULL;
    for (size_t i = 0; out->voxels && i < count; i++)
        add_placement(vox, &placements[i], out);
    if (out->voxels)
        out->count = voxels_sort_distinct(out->voxels, spare, out->count);
    free(spare);
    return out->voxels || FAIL_MEMORY(error, vox->path);
}

bool vox_read_cells(const input_file *file, vox_file *vox, vox_cells *out, rs_error *error) {
    vox_placements placements = {0};
    *out = (vox_cells){0};
    const bool ok = vox_read(file, vox, error) && vox_place(vox, 0, &placements, error) &&
                    vox_gather(vox, placements.data, placements.count, out, error);
    free(placements.data);
    return ok;
}

bool vox_intern_materials(const vox_file *vox, const vox_cells *cells, const warnings *sink,
                          svo_description *description, uint8_t slots[256]) {
    bool used[256] = {0}, has_clouds = false, all_fit = true;
    for (size_t i = 0; i < cells->count; i++)
        used[cells->voxels[i].value.material] = true;
    for (size_t index = 0; index < 256; index++) {
        slots[index] = 0;
        has_clouds = has_clouds || (used[index] && vox->is_cloud[index]);
        if (used[index] && !svo_intern_material(description, &vox->materials[index], &slots[index]))
            all_fit = false;
    }
    if (has_clouds)
        warn_input(sink, "%s: voxels of cloud material are drawn solid", vox->path);
    return all_fit;
}
