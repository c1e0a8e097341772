/* Draws a triangle into a brick. A voxel is set where the triangle crosses one of the three lines that join
 * the centres of its opposite faces (Laine 2013, "A Topological Approach to Voxelization"). That gives the
 * thinnest surface through which no ray can pass: one that is 6-separating. */
#include "host/voxelize/surfaces.h"

#include <string.h>

/* What varies over a triangle. */
enum {
    AT_NORMAL = 0,
    AT_COLOR = 3,
    AT_COLOR_UV = 6,
    AT_ALPHA_UV = 8,
    ATTRIBUTES = 12 /* With two spare, for the sake of vector instructions. */
};

typedef struct drawing {
    const brick_frame *frame;
    brick *block;
    const paint *coat;
    double corners[3][3], edges[2][3], cross[3], area;
    float attributes[3][ATTRIBUTES]; /* At the first corner, and their changes along the two edges. */
    uint32_t color_level, alpha_level;
    float weight;
} drawing;

static void read_color(const model_mesh *mesh, uint32_t vertex, float color[3]) {
    for (size_t i = 0, at = (size_t)vertex * mesh->color_components; i < 3; i++, at++)
        color[i] = !mesh->colors ? 1
                   : mesh->color_format == RS_FORMAT_U8
                       ? srgb_get_tables()->to_linear[((const uint8_t *)mesh->colors)[at]]
                   : mesh->color_format == RS_FORMAT_U16
                       ? (float)((const uint16_t *)mesh->colors)[at] / UINT16_MAX
                       : ((const float *)mesh->colors)[at];
}

static void read_uv(const model_mesh *mesh, uint32_t vertex, const mip_texture *map, float uv[2]) {
    const float *all = !map ? NULL : map->uv_set ? mesh->further_uvs[map->uv_set - 1] : mesh->uvs;
    const vector own =
        all ? (vector){all[2 * (size_t)vertex], all[2 * (size_t)vertex + 1], 1} : (vector){0, 0, 1};
    for (size_t axis = 0; map && axis < 2; axis++)
        uv[axis] = (float)vector_dot(vector_of(map->rows[axis]), own);
}

static uint32_t choose_level(const drawing *work, const mip_texture *map, size_t at) {
    const float *first = work->attributes[1] + at, *second = work->attributes[2] + at;
    return map ? mip_choose(map, fabs((double)first[0] * second[1] - (double)first[1] * second[0]) / 2 /
                                     work->area)
               : 0;
}

static void read_attributes(drawing *work, const surface_part *part, size_t triangle) {
    const model_mesh *mesh = part->mesh;
    const model_slots *slots = &part->instance->materials;
    const uint32_t slot = mesh->slots ? mesh->slots[triangle] : 0,
                   material = slot < slots->count ? slots->data[slot] : RS_NONE;
    work->coat =
        &part->owner
             ->paints[material == RS_NONE ? model_count(&part->owner->loaded, NODE_MATERIAL) : material];
    for (size_t c = 0; c < 3; c++) {
        const uint32_t vertex = mesh->triangles[3 * triangle + c];
        float *own = work->attributes[c];
        const vector normal =
            mesh->normals
                ? affine_direction(&part->to_normals, vector_of_floats(mesh->normals + 3 * (size_t)vertex))
                : (vector){0, 0, 0};
        vector_store_floats(vector_unit(vector_dot(normal, normal) > 0 ? normal : vector_of(work->cross)),
                            own + AT_NORMAL);
        read_color(mesh, vertex, own + AT_COLOR);
        for (size_t i = 0; i < 3; i++)
            own[AT_COLOR + i] *= work->coat->color[i];
        read_uv(mesh, vertex, work->coat->color_map, own + AT_COLOR_UV);
        read_uv(mesh, vertex, work->coat->alpha_map, own + AT_ALPHA_UV);
        for (size_t i = 0; c > 0 && i < ATTRIBUTES; i++)
            own[i] -= work->attributes[0][i];
    }
    work->color_level = choose_level(work, work->coat->color_map, AT_COLOR_UV);
    work->alpha_level = choose_level(work, work->coat->alpha_map, AT_ALPHA_UV);
}

/* Adds the point that lies these shares along the two edges. */
static inline void shade(const drawing *work, uint32_t key, float first, float second) {
    float at[ATTRIBUTES], texel[3] = {1, 1, 1};
    UNROLLED
    for (size_t i = 0; i < ATTRIBUTES; i++)
        at[i] = work->attributes[0][i] + first * work->attributes[1][i] + second * work->attributes[2][i];
    const paint *coat = work->coat;
    if (coat->alpha_map)
        mip_sample(coat->alpha_map, work->alpha_level, at + AT_ALPHA_UV, texel);
    if (coat->alpha * texel[0] < coat->cutoff)
        return;
    if (coat->color_map)
        mip_sample(coat->color_map, work->color_level, at + AT_COLOR_UV, texel);
    blend sample = {.weight = work->weight, .material = coat->material};
    UNROLLED
    for (size_t i = 0; i < 3; i++) {
        sample.color[i] = at[AT_COLOR + i] * (coat->color_map ? texel[i] : 1) * work->weight;
        sample.normal[i] = at[AT_NORMAL + i] * work->weight;
    }
    brick_add(work->block, key, &sample);
}

/* Narrows a range of x to where value + slope x is not negative. */
static inline void clip(double range[2], double value, double slope) {
    if (slope == 0) {
        range[1] = value < 0 ? -INFINITY : range[1];
        return;
    }
    const double root = -value / slope;
    range[0] = slope > 0 && root > range[0] ? root : range[0];
    range[1] = slope < 0 && root < range[1] ? root : range[1];
}

/* A linear function of the offsets from the first corner, along a scan's two axes. */
typedef struct plane {
    double across, down;
} plane;

/* Crosses the triangle with the lines along axis `d`. Edges count for both of their triangles, so there are
 * no cracks. Inside a triangle, the lesser axes only find voxels that the main one has, and skip them. */
static void scan(const drawing *work, unsigned d, bool is_main) {
    const unsigned u = (d + 1) % 3, v = (d + 2) % 3;
    const brick_frame *frame = work->frame;
    const double *origin = work->corners[0], *e1 = work->edges[0], *e2 = work->edges[1],
                 scale = 1 / work->cross[d];
    const plane first = {e2[v] * scale, -e2[u] * scale}, second = {-e1[v] * scale, e1[u] * scale};
    const plane depth = {-work->cross[u] * scale, -work->cross[v] * scale};
    const double slack =
        1e-9 * (fabs(first.across) + fabs(first.down) + fabs(second.across) + fabs(second.down));
    const int32_t last_row = MIN(frame->high[v] - 1, floor_clamped(origin[v] + fmax(0, fmax(e1[v], e2[v]))));
    for (int32_t row = MAX(frame->low[v], floor_clamped(origin[v] + fmin(0, fmin(e1[v], e2[v]))));
         row <= last_row; row++) {
        const double down = row + 0.5 - origin[v], shift = 0.5 - origin[u];
        const double row_first = first.down * down, row_second = second.down * down,
                     row_depth = origin[d] + depth.down * down;
        double range[2] = {frame->low[u] + shift - 0.5, frame->high[u] + shift - 0.5};
        clip(range, row_first + slack, first.across);
        clip(range, row_second + slack, second.across);
        clip(range, 1 - row_first - row_second + slack, -first.across - second.across);
        clip(range, row_depth - frame->low[d] + 0.01, depth.across);
        clip(range, frame->high[d] - row_depth + 0.01, -depth.across);
        if (!(range[0] <= range[1]))
            continue;
        const uint32_t row_key = brick_key_part((uint32_t)(row - frame->start[v]), v);
        const int32_t last = floor_clamped(range[1] - shift);
        for (int32_t column = floor_clamped(range[0] - shift) + 1; column <= last; column++) {
            const double across = column + shift;
            const int32_t layer = lattice_index(work->frame->cells, row_depth + depth.across * across, d);
            if (layer < frame->low[d] || layer >= frame->high[d])
                continue;
            const uint32_t key = row_key | brick_key_part((uint32_t)(column - frame->start[u]), u) |
                                 brick_key_part((uint32_t)(layer - frame->start[d]), d);
            if (is_main || !brick_has(work->block, key))
                shade(work, key, (float)(row_first + first.across * across),
                      (float)(row_second + second.across * across));
        }
    }
}

/* A triangle narrower than a voxel can slip between the lines: a wire would vanish, and a fine mesh would
 * give each voxel the colour of one of its many triangles. So it is also sampled along the median from `tip`.
 */
static void walk_sliver(drawing *work, size_t tip, double length) {
    const double steps = ceil(length), weight = work->area / steps;
    const double shares[2][2] = {{tip == 1, tip == 2}, {tip == 1 ? 0 : 0.5, tip == 2 ? 0 : 0.5}};
    double range[2] = {0, 1}, stride[3];
    work->weight = (float)fmax(weight, 1e-12);
    for (size_t axis = 0; axis < 3; axis++) {
        stride[axis] = (work->corners[(tip + 1) % 3][axis] + work->corners[(tip + 2) % 3][axis]) / 2 -
                       work->corners[tip][axis];
        clip(range, work->corners[tip][axis] - work->frame->low[axis] + 1, stride[axis]);
        clip(range, work->frame->high[axis] - work->corners[tip][axis] + 1, -stride[axis]);
    }
    for (int64_t step = range[0] <= range[1] ? (int64_t)(range[0] * steps) : INT64_MAX;
         (double)step < range[1] * steps; step++) {
        const double along = ((double)step + 2.0 / 3) / steps; /* One step is at the centroid. */
        uint32_t key = 0;
        bool inside = true;
        for (unsigned axis = 0; axis < 3; axis++) {
            const int32_t index =
                lattice_index(work->frame->cells, work->corners[tip][axis] + along * stride[axis], axis);
            inside = inside && index >= work->frame->low[axis] && index < work->frame->high[axis];
            key |= brick_key_part((uint32_t)(index - work->frame->start[axis]), axis);
        }
        if (inside)
            shade(work, key, (float)(shares[0][0] + along * (shares[1][0] - shares[0][0])),
                  (float)(shares[0][1] + along * (shares[1][1] - shares[0][1])));
    }
}

void surfaces_draw(const surfaces *all, uint32_t triangle, const brick_frame *frame, brick *block) {
    drawing work = {.frame = frame, .block = block, .weight = 1};
    const surface_part *part = surfaces_locate(all, triangle, work.corners);
    vector_store(triangle_cross(work.corners), work.cross);
    work.area = vector_length(vector_of(work.cross)) / 2;
    double opposite[3]; /* The length of the edge that faces each corner. */
    size_t tip = 0;
    unsigned main_axis = 0;
    for (unsigned i = 0; i < 3; i++) {
        work.edges[0][i] = work.corners[1][i] - work.corners[0][i];
        work.edges[1][i] = work.corners[2][i] - work.corners[0][i];
        opposite[i] = vector_length(
            vector_subtract(vector_of(work.corners[(i + 1) % 3]), vector_of(work.corners[(i + 2) % 3])));
        tip = opposite[i] < opposite[tip] ? i : tip;
        main_axis = fabs(work.cross[i]) > fabs(work.cross[main_axis]) ? i : main_axis;
    }
    const double longest = fmax(opposite[(tip + 1) % 3], opposite[(tip + 2) % 3]);
    if (!(work.area > 1e-30 && longest < 1e15))
        return;
    read_attributes(&work, part, triangle - part->first_triangle);
    if (2 * work.area < longest)
        walk_sliver(&work, tip, longest);
    for (unsigned i = 0; i < 3; i++)
        if (fabs(work.cross[(main_axis + i) % 3]) > 1e-9 * work.area)
            scan(&work, (main_axis + i) % 3, i == 0);
}
