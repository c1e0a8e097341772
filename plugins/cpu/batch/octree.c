/* The octree kernels in batches. All lanes take a step, those at a filled cell enter it or hit it, and new
 * rays take the lanes that have ended. A ray that starts in a voxel or meets an absent page goes to the plain
 * kernel. */
#include "plugins/cpu/batch/walks.h"

#include "kernel_src/kernel_list.h"
#include "kernel_src/stages/octree_intersect.h"
#include "plugins/cpu/batch/kernels.h"

/* Each instance is held against every ray, so with a larger tree over them the plain kernel is quicker. */
#define MOST_BOUNDS 15

typedef struct lane_list {
    uint32_t count;
    uint32_t lanes[BATCH_ITEMS];
} lane_list;

typedef struct tracer {
    const rs_call *call;
    void (*plain)(const rs_call *, uint32_t);
    const rs_ray *rays;
    rs_hit *hits;
    uint32_t items, next_item;
    rs_octree_search search;
    walk_target target;
    rs_open_node root;

    walks starts; /* Rays that have been set up; `entering` lists those that still want a lane. */
    lane_list entering;
    walks batch;
    current_nodes current;
    rs_open_node nodes[BATCH_ITEMS][RS_MOST_LEVELS];
    uint32_t pages_entered[BATCH_ITEMS];
    lane_list ended;
} tracer;

/* Writes past the end if not `wanted`, which is quicker than a branch. */
RS_DEVICE void list_if(lane_list *list, uint32_t *count, uint32_t lane, bool wanted) {
    list->lanes[*count] = lane;
    *count += wanted;
}

RS_DEVICE void set_cells(current_nodes *current, uint32_t lane, const rs_voxel_node *node) {
    current->low_cells[lane] = (uint32_t)node->mask;
    current->high_cells[lane] = (uint32_t)(node->mask >> 32);
}

RS_DEVICE void set_up_rays(tracer *t) {
    walks *starts = &t->starts;
    const uint32_t first = t->next_item;
    const uint32_t count = min_u(t->items - first, BATCH_ITEMS);
    t->next_item += count;
    rs_ray rays[BATCH_ITEMS];
    memcpy(rays, t->rays + first, count * sizeof *rays);
    memset(rays + count, 0, (padded(count) - count) * sizeof *rays);
    for (uint32_t lane = 0; lane < count; lane++) {
        starts->item[lane] = first + lane;
        starts->t_max[lane] = t->search.any_hit ? rays[lane].t_max : t->hits[first + lane].t;
    }
    const walk_target target = t->target;
    IN_LANES(count, start_walk(&target, rays, starts, lane));
    uint32_t entering = 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        const uint32_t instance = t->hits[first + lane].instance;
        const bool open = t->search.any_hit ? instance == RS_NO_INDEX : instance != RS_HIT_GONE;
        list_if(&t->entering, &entering, lane, open & (starts->outcome[lane] == WALK_GOES_ON));
    }
    t->entering.count = entering;
}

/* Returns false if no ray is left. */
RS_DEVICE bool take_ray(tracer *t, uint32_t lane) {
    while (t->entering.count == 0) {
        if (t->next_item == t->items)
            return false;
        set_up_rays(t);
    }
    copy_walk(&t->batch, lane, &t->starts, t->entering.lanes[--t->entering.count]);
    t->nodes[lane][0] = t->root;
    t->pages_entered[lane] = 1;
    t->current.height[lane] = t->target.shared.octree.levels - 1;
    set_cells(&t->current, lane, t->root.node);
    return true;
}

RS_DEVICE void close_gaps(tracer *t) {
    for (uint32_t lane = t->batch.count; lane-- > 0;) {
        if (t->batch.item[lane] != RS_NO_INDEX)
            continue;
        const uint32_t last = --t->batch.count;
        copy_walk(&t->batch, lane, &t->batch, last);
        memmove(t->nodes[lane], t->nodes[last], sizeof t->nodes[lane]);
        t->pages_entered[lane] = t->pages_entered[last];
        t->current.height[lane] = t->current.height[last];
        t->current.low_cells[lane] = t->current.low_cells[last];
        t->current.high_cells[lane] = t->current.high_cells[last];
    }
}

RS_DEVICE void refill(tracer *t) {
    bool gaps = false;
    for (uint32_t i = 0; i < t->ended.count; i++) {
        const uint32_t lane = t->ended.lanes[i];
        t->search.pages_entered += t->pages_entered[lane];
        if (!take_ray(t, lane)) {
            t->batch.item[lane] = RS_NO_INDEX;
            gaps = true;
        }
    }
    if (gaps)
        close_gaps(t);
}

RS_DEVICE rs_octree_walk walk_in_lane(tracer *t, uint32_t lane) {
    rs_octree_walk walk = t->target.shared;
    get_walk(&t->batch, lane, &walk);
    walk.nodes = t->nodes[lane];
    walk.level = walk.octree.levels - 1 - t->current.height[lane];
    return walk;
}

static void hand_over(tracer *t, uint32_t lane) {
    t->plain(t->call, t->batch.item[lane]);
    t->pages_entered[lane] = 0;
}

RS_DEVICE void enter_cells(tracer *t, const lane_list *list) {
    rs_octree_search search = t->search;
    for (uint32_t i = 0; i < list->count; i++) {
        const uint32_t lane = list->lanes[i];
        rs_octree_walk walk = walk_in_lane(t, lane);
        const rs_voxel_node *node = walk.nodes[walk.level].node;
        if (enter_node(&search, &walk, walk.octree.first_page + node->child_page,
                       node->first_child + cells_before(node->mask, t->current.bit[lane]))) {
            t->pages_entered[lane]++;
            t->current.height[lane] = walk.octree.levels - 1 - walk.level;
            set_cells(&t->current, lane, walk.nodes[walk.level].node);
        } else {
            hand_over(t, lane);
            t->ended.lanes[t->ended.count++] = lane;
        }
    }
}

RS_DEVICE void hit_voxels(tracer *t, const lane_list *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        const uint32_t lane = list->lanes[i];
        rs_octree_walk walk = walk_in_lane(t, lane);
        rs_hit *hit = &t->hits[t->batch.item[lane]];
        hit->t = t->batch.t_max[lane];
        if (!meet_voxel(&t->search, &walk, t->current.bit[lane], 2 * t->current.height[lane], hit))
            hand_over(t, lane);
        t->ended.lanes[t->ended.count++] = lane;
    }
}

RS_DEVICE void follow_steps(tracer *t) {
    const uint32_t last_level = t->target.shared.octree.levels - 1;
    const uint32_t count = t->batch.count;
    lane_list filled;
    uint32_t filled_count = 0;
    uint32_t ended_count = 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        set_cells(&t->current, lane, t->nodes[lane][last_level - t->current.height[lane]].node);
        list_if(&filled, &filled_count, lane, t->batch.outcome[lane] == WALK_AT_FILLED_CELL);
        list_if(&t->ended, &ended_count, lane, t->batch.outcome[lane] == WALK_OVER);
    }
    t->ended.count = ended_count;

    lane_list nodes, voxels;
    uint32_t node_count = 0;
    uint32_t voxel_count = 0;
    for (uint32_t i = 0; i < filled_count; i++) {
        const uint32_t lane = filled.lanes[i];
        bool opens = t->current.height[lane] > 0;
        if (t->target.shared.coarsens) {
            const rs_octree_walk walk = walk_in_lane(t, lane);
            opens = cell_opens(&walk, 2 * t->current.height[lane]);
        }
        list_if(&nodes, &node_count, lane, opens);
        list_if(&voxels, &voxel_count, lane, !opens);
    }
    nodes.count = node_count;
    voxels.count = voxel_count;
    enter_cells(t, &nodes);
    hit_voxels(t, &voxels);
}

/* Returns false, having done nothing, if the octree's root is absent. */
static bool trace_instance(tracer *t, const rs_octree_bound *bound) {
    t->target.bound = *bound;
    t->target.instance = RS_SCENE_TABLE(rs_instance_data, t->search.scene, instances)[bound->instance];
    walk_instance(&t->search, bound->instance, &t->target.shared);
    rs_octree_search search = t->search;
    rs_octree_walk walk = t->target.shared;
    walk.nodes = &t->root;
    if (!enter_node(&search, &walk, walk.octree.first_page, 0))
        return false;
    t->next_item = 0;
    for (t->batch.count = 0; t->batch.count < BATCH_ITEMS && take_ray(t, t->batch.count);)
        t->batch.count++;
    while (t->batch.count > 0) {
        IN_LANES(t->batch.count, step_walk(&t->batch, &t->current, lane));
        follow_steps(t);
        refill(t);
    }
    return true;
}

static void trace(const void *values, void *const *buffers, uint32_t items, bool shadows) {
    const rs_call call = call_of(values, buffers);
    const rs_queue queue = queue_of(&call);
    tracer t = {.call = &call,
                .plain = shadows ? kernel_octree_shadow_intersect : kernel_octree_path_intersect,
                .rays = shadows ? shadow_pool(&queue).ray : path_pool(&queue).ray,
                .hits = shadows ? shadow_pool(&queue).hit : path_pool(&queue).hit,
                .items = min_u(items, shadows ? queued_shadows(&queue) : queued_paths(&queue)),
                .search = octree_search(&call, &queue, shadows)};
    const rs_octree_bound *bounds = RS_SCENE_TABLE(rs_octree_bound, queue.scene, streaming.bounds);
    const uint32_t bound_count = queue.scene->streaming.bound_count;
    bool traced =
        bound_count <= MOST_BOUNDS && !queue.scene->streaming.preview && !scene_uses(&queue, RS_USES_MOTION);
    for (uint32_t i = 0; traced && i < bound_count; i++)
        traced = bounds[i].instance == RS_NO_INDEX || trace_instance(&t, &bounds[i]);
    for (uint32_t item = 0; !traced && item < t.items; item++)
        if (t.hits[item].instance != RS_HIT_GONE)
            t.plain(&call, item);
    page_tally(queue.control, 0)->hits += t.search.pages_entered;
}

void rs_batched_octree_paths(const void *values, void *const *buffers, uint32_t items) {
    trace(values, buffers, items, false);
}

void rs_batched_octree_shadows(const void *values, void *const *buffers, uint32_t items) {
    trace(values, buffers, items, true);
}
