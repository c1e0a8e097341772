/* Visits points whose hull holds the scene, as tightly as a fixed budget allows. */
#include "host/compile/builder.h"

enum {
    /* Past this many triangles in all, instances' boxes stand for their corners. */
    OUTLINE_TRIANGLES = 1 << 23,
    /* Octrees are followed down while they have no more cells than this in all, and so many splats are taken.
     */
    OUTLINE_CELLS = 1 << 16,
    /* The frames of an animation that are covered, evenly spread. */
    OUTLINE_FRAMES = 24
};

typedef struct visitor {
    void (*visit)(void *context, vector point);
    void *context;
    affine map; /* Of the current instance. */
} visitor;

static void visit_box(void *context, box bounds) {
    const visitor *guest = context;
    for (int corner = 0; corner < 8; corner++)
        guest->visit(guest->context, affine_point(&guest->map, box_corner(bounds, corner)));
}

/* A vertex that one of the last two triangles used has been visited. */
static void visit_mesh(const visitor *guest, const model_mesh *mesh) {
    const uint32_t *corner = mesh->triangles;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        bool is_new = true;
        for (size_t back = 1; back <= 6 && back <= i; back++)
            is_new &= corner[i - back] != corner[i];
        if (is_new)
            guest->visit(
                guest->context,
                affine_point(&guest->map, vector_of_floats(&mesh->positions[3 * (size_t)corner[i]])));
    }
}

typedef struct cell {
    uint32_t page, node; /* Where its own node is, unless it is a voxel. */
    vector corner;
} cell;

typedef ARRAY(cell) cell_list;

/* Stops once there are more children than `limit`. */
static bool divide_cells(scene_builder *builder, const rs_octree *tree, const cell_list *cells,
                         double child_edge, size_t limit, cell_list *children) {
    _Alignas(16) struct {
        rs_octree_page header;
        rs_octree_node nodes[(RS_OCTREE_PAGE_BYTES - sizeof(rs_octree_page)) / sizeof(rs_octree_node)];
    } page = {0};
    _Static_assert(sizeof page == RS_OCTREE_PAGE_BYTES, "a whole page");
    uint64_t held = UINT64_MAX;
    for (size_t i = 0; i < cells->count && children->count <= limit; i++) {
        const cell *parent = &cells->data[i];
        const bool is_held = held == parent->page;
        held = parent->page;
        if (!is_held &&
            !tree->read_pages(tree->context, &held, (void *[]){&page}, 1, &(uint64_t){0}, builder->error))
            return false;
        if (parent->node >= page.header.node_count)
            return FAIL_INPUT(builder->error, "an octree links to a node that its page lacks");
        const rs_octree_node node = page.nodes[parent->node];
        uint32_t child = node.first_child;
        for (uint64_t mask = node.mask; mask; mask &= mask - 1) {
            const int bit = __builtin_ctzll(mask);
            const vector offset = {bit & 3, bit >> 2 & 3, bit >> 4};
            if (!ARRAY_PUSH(children, (cell){node.child_page, child++,
                                             vector_step(parent->corner, offset, child_edge)}))
                return OUT_OF_MEMORY(builder);
        }
    }
    return true;
}

static bool visit_octree(scene_builder *builder, visitor *guest, const rs_octree *tree, box bounds,
                         size_t limit) {
    cell_list cells = {0};
    bool read = ARRAY_PUSH(&cells, (cell){0}) || OUT_OF_MEMORY(builder);
    double edge = ldexp(1, 2 * (int)tree->levels);
    while (read && edge > 1 && limit >= 64) {
        cell_list children = {0};
        read = divide_cells(builder, tree, &cells, edge / 4, limit, &children);
        if (children.count > limit) {
            ARRAY_FREE(&children);
            break;
        }
        ARRAY_FREE(&cells);
        cells = children;
        edge /= 4;
    }
    for (size_t i = 0; read && i < cells.count; i++) {
        const vector low = cells.data[i].corner;
        visit_box(guest, box_overlap(bounds, (box){low, vector_add(low, (vector){edge, edge, edge})}));
    }
    ARRAY_FREE(&cells);
    return read;
}

static bool visit_pose(scene_builder *builder, visitor *guest, size_t poses) {
    const compiled_scene *built = builder->out;
    size_t triangles = 0;
    size_t octrees = 0;
    for (size_t i = 0; i < built->instances.count; i++)
        if (built->instances.data[i].geometry_kind == RS_GEOMETRY_MESH)
            triangles +=
                poses * built->meshes.data[built->instances.data[i].geometry].geometry.triangle_count;
        else
            octrees += poses;
    const size_t cell_limit = octrees ? OUTLINE_CELLS / octrees : 0;
    for (size_t i = 0; i < built->instances.count; i++) {
        const rs_instance *instance = &built->instances.data[i];
        const box bounds = geometry_bounds(built, instance);
        if (builder->placements.data[instance->object_id - 1].is_catcher || box_is_empty(bounds))
            continue;
        guest->map = affine_of(instance->to_world);
        if (instance->geometry_kind == RS_GEOMETRY_OCTREE) {
            if (!visit_octree(builder, guest, &built->octrees.data[instance->geometry], bounds, cell_limit))
                return false;
        } else if (instance->geometry_kind == RS_GEOMETRY_SPLATS) {
            splat_set_visit_dense(built->splat_sets.data[instance->geometry], cell_limit + 64, visit_box,
                                  guest);
        } else if (triangles > OUTLINE_TRIANGLES) {
            visit_box(guest, bounds);
        } else {
            visit_mesh(guest, &built->meshes.data[instance->geometry].geometry);
        }
    }
    return true;
}

bool visit_outline(scene_builder *builder, void (*visit)(void *context, vector point), void *context) {
    visitor guest = {.visit = visit, .context = context};
    const uint32_t frames = objects_move(builder) ? builder->out->frame_count : 1;
    const uint32_t poses = MIN(frames, OUTLINE_FRAMES);
    for (uint32_t i = poses; i-- > 0;)
        if ((poses > 1 && !pose_models(builder, (frames - 1) * i / (poses - 1))) ||
            !visit_pose(builder, &guest, poses))
            return false;
    return true;
}
