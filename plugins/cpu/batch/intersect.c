/* Walks the portable BVH with a ray in each lane of a few vectors.
 *
 * A ray that walks alone waits for memory at every node, and for a mispredicted branch at every other. Here
 * all rays take one step, ask for their next nodes, and test the triangles that they have met while those
 * arrive. The hits are those of bvh_intersect(), which do not depend on the order of a walk.
 * Motion, and a BVH that `max_allocation` has cut into several buffers, are left to the plain kernels. */
#include "plugins/cpu/batch/lanes.h"

#include "kernel_src/kernel_list.h"
#include "kernel_src/stages/scene_intersect.h"
#include "plugins/cpu/batch/box_lanes.h"
#include "plugins/cpu/batch/kernels.h"
#include "plugins/cpu/batch/triangle_lanes.h"

/* A mask has a bit for each. Their state, and what they have asked for, stay in the first-level cache. */
#define WALKS 64
#define MOST_PAIRS (WALKS * BVH_WIDTH * BVH_LEAF_TRIANGLES + WIDE_LANES)

/* The first two rows of four words are a lane of sheared_rays, and the second and third one of box_rays. */
typedef struct RS_ALIGNED(64) walk {
    float slope_x, slope_y, inverse_z;
    uint32_t axis_z;
    rs_vec3 origin;
    float t_max;
    rs_vec3 inverse;
    float t_min;
    uint32_t item, instance;
    uint64_t passed_rank;
} walk;

/* For each walk, some records of one node that it has yet to visit. */
typedef struct groups {
    uint32_t first_record[WALKS];
    uint32_t slots[WALKS]; /* The low byte: those to visit. The next: those that hold a record. */
} groups;

/* The walks are the first `count` of each array. */
typedef struct RS_ALIGNED(64) walker {
    walk walks[WALKS];
    const void *nodes[WALKS];
    uint32_t next[WALKS], contents[WALKS], first_triangle[WALKS];
    /* A stack's top is never empty, and is held apart. Its lowest group leads to the root, which ends the
     * walk. */
    groups top, pushed;
    uint32_t free_entry[WALKS];
    bvh_group stacks[(BVH_STACK_SIZE + 2) * WALKS]; /* Level after level. */

    /* The walks that have met triangles, with those bits of their nodes' contents. */
    uint32_t leaf_walks[WALKS + WIDE_LANES], leaf_bits[WALKS + WIDE_LANES];
    /* For each pair of a walk and a triangle: the walk, and the bits below the triangle's. */
    uint32_t pair_walks[MOST_PAIRS], pair_bits[MOST_PAIRS];
    const void *pair_triangles[MOST_PAIRS], *pair_rays[MOST_PAIRS];
    uint32_t candidates[MOST_PAIRS];
    float t[MOST_PAIRS], u[MOST_PAIRS], v[MOST_PAIRS];

    walk prepared[WIDE_LANES];
    uint32_t count, started, ray_count;
    uint64_t pushing, popping, ended;

    const bvh_record *records;
    const rs_ray *rays;
    rs_hit *hits;
    const rs_instance_data *instances;
    uint32_t stop_flags;   /* A hit on an instance with one of these ends a walk. */
    const rs_call *filter; /* NULL if every hit counts. */
} walker;

static const bvh_node empty_node;

#define EACH_BIT(index, mask) \
    for (uint64_t left = (mask), index; index = _tzcnt_u64(left), left != 0; left &= left - 1)

RS_DEVICE void enter_space(walk *own, bvh_space space) {
    own->slope_x = space.triangles.slope_x;
    own->slope_y = space.triangles.slope_y;
    own->inverse_z = space.triangles.inverse_z;
    own->axis_z = space.triangles.axis_z;
    own->origin.x = space.boxes.origin.x;
    own->origin.y = space.boxes.origin.y;
    own->origin.z = space.boxes.origin.z;
    own->inverse.x = clamp_f(space.boxes.inverse.x, -LARGEST_INVERSE, LARGEST_INVERSE);
    own->inverse.y = clamp_f(space.boxes.inverse.y, -LARGEST_INVERSE, LARGEST_INVERSE);
    own->inverse.z = clamp_f(space.boxes.inverse.z, -LARGEST_INVERSE, LARGEST_INVERSE);
    own->instance = space.instance;
}

RS_DEVICE void prepare_in_lane(float words[][WIDE_LANES], size_t lane) {
    walk own;
    enter_space(&own, bvh_enter(vec3(words[0][lane], words[1][lane], words[2][lane]),
                                vec3(words[4][lane], words[5][lane], words[6][lane]), RS_NO_INDEX));
    words[4][lane] = own.inverse.x;
    words[5][lane] = own.inverse.y;
    words[6][lane] = own.inverse.z;
    words[8][lane] = own.slope_x;
    words[9][lane] = own.slope_y;
    words[10][lane] = own.inverse_z;
    words[11][lane] = bits_to_float(own.axis_z);
}

/* Fills in the first three rows of a vector of walks. A store's capacity is a whole number of vectors. */
RS_DEVICE_COLD void prepare_walks(const rs_ray *rays, walk *walks) {
    const void *records[WIDE_LANES];
    union {
        wide_float columns[12];
        float words[12][WIDE_LANES];
    } all;
    list_records(rays, sizeof *rays, records);
    load_columns(records, 0, 8, all.columns);
    IN_VECTOR(prepare_in_lane(all.words, lane));
    const wide_float *c = all.columns;
    store_columns(&walks->slope_x, sizeof *walks, c[8], c[9], c[10], c[11]);
    store_columns(&walks->origin, sizeof *walks, c[0], c[1], c[2], c[7]);
    store_columns(&walks->inverse, sizeof *walks, c[4], c[5], c[6], c[3]);
}

RS_DEVICE void start_walk(walker *all, size_t index) {
    const uint32_t item = all->started++;
    if (item % WIDE_LANES == 0)
        prepare_walks(all->rays + item, all->prepared);
    walk *own = &all->walks[index];
#pragma GCC unroll 3
    for (size_t row = 0; row < offsetof(walk, item); row += 16)
        memcpy((char *)own + row, (const char *)&all->prepared[item % WIDE_LANES] + row, 16);
    own->item = item;
    own->instance = RS_NO_INDEX;
    own->passed_rank = passed_rank(&all->rays[item], &all->hits[item]);
    all->hits[item] = (rs_hit){all->rays[item].t_max, 0, 0, RS_NO_INDEX, RS_NO_INDEX};
    all->nodes[index] = all->records;
    all->top.first_record[index] = 0;
    all->top.slots[index] = 1;
    all->free_entry[index] %= WALKS;
}

RS_DEVICE void push_group(walker *all, const groups *from, size_t index, uint32_t entry) {
    all->stacks[entry] = (bvh_group){from->first_record[index], from->slots[index]};
}

/* A walk that enters an instance notes it in its stack, and so comes to it again when it is to leave. */
RS_DEVICE_COLD void change_space(walker *all, size_t index) {
    walk *own = &all->walks[index];
    const bvh_record *record = all->nodes[index];
    const rs_ray *ray = &all->rays[own->item];
    if (own->instance != RS_NO_INDEX) {
        enter_space(own, bvh_enter(ray->origin, ray->direction, RS_NO_INDEX));
        all->nodes[index] = &empty_node;
        return;
    }
    enter_space(own, bvh_enter_instance(record->instance, *ray));
    push_group(all, &all->top, index, all->free_entry[index]);
    all->free_entry[index] += WALKS;
    all->top.first_record[index] = (uint32_t)(record - all->records);
    all->top.slots[index] = 1;
    all->nodes[index] = all->records + record->instance.root;
}

/* Picks each walk's next record: of those that it has just met, or else of its stack's top. */
RS_DEVICE void choose_records(walker *all, uint32_t first, const wide_float *node, wide_int met,
                              const box_rays *rays) {
    const wide_int top_first = wide_load(all->top.first_record + first),
                   top_slots = wide_load(all->top.slots + first);
    const wide_int met_slots = (wide_int)((wide_uint)met >> BVH_RECORD_SHIFT);
    const wide_int held = (wide_int)((wide_uint)node[NODE_WORD(contents)] >> BVH_RECORD_SHIFT);
    const lane_mask ascends = lanes_lack(met_slots, met_slots);
    const wide_int first_record = blend_int(ascends, top_first, (wide_int)node[NODE_WORD(first_record)]);
    const wide_int slots = blend_int(ascends, top_slots, met_slots | held << 8);
    const wide_int taken = first_slot(slots & 255, rays, all->stop_flags != 0 ? -1 : 0);
    const wide_int next = first_record + count_bits_of_byte(slots >> 8 & (taken - 1));
    const lane_mask is_last = lanes_equal(slots & 255, taken);
    wide_store(all->next + first, next);
    wide_store(all->pushed.first_record + first, top_first);
    wide_store(all->pushed.slots + first, top_slots);
    wide_store(all->top.first_record + first, blend_int(is_last, top_first, first_record));
    wide_store(all->top.slots + first, blend_int(is_last, top_slots, slots ^ taken));
    const uint32_t up = lane_bits(ascends), last = lane_bits(is_last), live = live_lanes(first, all->count);
    const uint32_t ended = ~set_lanes(next) & live;
    all->pushing |= (uint64_t)(live & ~(up | last)) << first;
    all->popping |= (uint64_t)(live & up & last & ~ended) << first;
    all->ended |= (uint64_t)ended << first;
}

/* Returns the number of walks that have met triangles, and lists them. */
RS_DEVICE uint32_t visit_nodes(walker *all) {
    uint32_t leaf_count = 0;
    all->pushing = all->popping = all->ended = 0;
    for (uint32_t first = 0; first < all->count; first += WIDE_LANES) {
        wide_float node[NODE_WORDS];
        for (;;) {
            load_columns(all->nodes + first, 0, 4, node);
            const uint32_t instances = lane_bits(
                lanes_equal((wide_int)node[NODE_WORD(contents)], wide_int_splat((int32_t)BVH_INSTANCE)));
            if (__builtin_expect(instances == 0, 1))
                break;
            EACH_BIT(lane, instances)
            change_space(all, first + lane);
        }
        load_columns(all->nodes + first, 4, NODE_WORDS - 4, node + 4);
        const void *walks[WIDE_LANES];
        list_records(all->walks + first, sizeof(walk), walks);
        wide_float words[8];
        load_columns(walks, offsetof(walk, origin) / sizeof(float), 8, words);
        const box_rays rays = {
            {words[0], words[1], words[2]}, words[3], {words[4], words[5], words[6]}, words[7]};
        const wide_int met = meet_children(node, &rays);
        choose_records(all, first, node, met, &rays);

        const uint32_t leaves = set_lanes(met & BVH_TRIANGLE_BITS);
        wide_store(all->contents + first, (wide_int)node[NODE_WORD(contents)]);
        wide_store(all->first_triangle + first, (wide_int)node[NODE_WORD(first_triangle)]);
        wide_store(all->leaf_walks + leaf_count, wide_compress(lane_numbers() + (int32_t)first, leaves));
        wide_store(all->leaf_bits + leaf_count, wide_compress(met & BVH_TRIANGLE_BITS, leaves));
        leaf_count += rs_count_bits(leaves);
    }
    return leaf_count;
}

/* Returns the number of pairs. */
RS_DEVICE size_t list_pairs(walker *all, uint32_t leaf_count) {
    size_t count = 0;
    wide_store(all->leaf_bits + leaf_count, wide_int_splat(0));
    for (uint32_t first = 0; first < leaf_count; first += WIDE_LANES) {
        const wide_int walks = wide_load(all->leaf_walks + first);
        wide_int bits = wide_load(all->leaf_bits + first);
        for (uint32_t lanes; (lanes = set_lanes(bits)) != 0; bits &= bits - 1) {
            wide_store(all->pair_walks + count, wide_compress(walks, lanes));
            wide_store(all->pair_bits + count, wide_compress(~bits & (bits - 1), lanes));
            count += rs_count_bits(lanes);
        }
    }
    const bvh_triangle *triangles = (const void *)all->records;
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = all->pair_walks[i];
        const bvh_triangle *triangle =
            triangles + all->first_triangle[index] + rs_count_bits(all->contents[index] & all->pair_bits[i]);
        RS_PREFETCH(triangle);
        RS_PREFETCH((const char *)(triangle + 1) - 1);
        all->pair_triangles[i] = triangle;
        all->pair_rays[i] = &all->walks[index];
    }
#pragma GCC unroll 16
    for (uint32_t lane = 0; lane < WIDE_LANES; lane++)
        all->pair_triangles[count + lane] = all->pair_rays[count + lane] = &empty_node;
    return count;
}

RS_DEVICE void advance(walker *all) {
    const bvh_record *records = all->records;
    for (uint32_t index = 0, count = all->count; index < count; index++) {
        const bvh_record *next = records + all->next[index];
        RS_PREFETCH(next);
        RS_PREFETCH((const char *)(next + 1) - 1);
        all->nodes[index] = next;
    }
    EACH_BIT(index, all->pushing) {
        push_group(all, &all->pushed, index, all->free_entry[index]);
        all->free_entry[index] += WALKS;
    }
    EACH_BIT(index, all->popping) {
        const bvh_group group = all->stacks[all->free_entry[index] -= WALKS];
        all->top.first_record[index] = group.first_record;
        all->top.slots[index] = group.slots;
    }
}

/* For a triangle that the ray meets on an edge, or at an end of its range. Returns whether `hit` is better.
 */
RS_DEVICE_COLD bool settle_hit(const walk *own, const bvh_triangle *triangle, rs_hit before, rs_hit *hit) {
    const uint32_t x = (own->axis_z + 1) % 3, y = (own->axis_z + 2) % 3, z = own->axis_z;
    const rs_vec3 origin =
        vec3(component3(own->origin, x), component3(own->origin, y), component3(own->origin, z));
    const bvh_space space = {.triangles = {x, y, z, origin, own->slope_x, own->slope_y, own->inverse_z},
                             .instance = own->instance};
    const rs_hit_filter filter = no_filter();
    *hit = before;
    bvh_test_triangle(triangle, &space, own->t_min, own->passed_rank, &filter, hit);
    return hit->instance != before.instance || hit->primitive != before.primitive;
}

RS_DEVICE void test_triangles(walker *all, uint32_t pair_count) {
    uint32_t count = 0;
    for (uint32_t first = 0; first < pair_count; first += WIDE_LANES) {
        wide_float triangles[TRIANGLE_WORDS], words[8];
        load_columns(all->pair_triangles + first, 0, TRIANGLE_WORDS, triangles);
        load_columns(all->pair_rays + first, 0, 8, words);
        const sheared_rays rays = {words[0], words[1], words[2], words[3], {words[4], words[5], words[6]},
                                   words[7]};
        const wide_hits hits = meet_triangles(triangles, &rays);
        const uint32_t lanes = hits.lanes & live_lanes(first, pair_count);
        wide_store(all->t + first, (wide_int)hits.t);
        wide_store(all->u + first, (wide_int)hits.u);
        wide_store(all->v + first, (wide_int)hits.v);
        wide_store(all->candidates + count, wide_compress(lane_numbers() + (int32_t)first, lanes));
        count += rs_count_bits(lanes);
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t pair = all->candidates[i];
        walk *own = &all->walks[all->pair_walks[pair]];
        const bvh_triangle *triangle = all->pair_triangles[pair];
        rs_hit hit = {all->t[pair], all->u[pair], all->v[pair],
                      own->instance == RS_NO_INDEX ? triangle->rows[1].tag : own->instance,
                      triangle->rows[0].tag};
        /* A triangle that has been cut into pieces may be met again. */
        if (hit.t > own->t_max || (hit.primitive == all->hits[own->item].primitive &&
                                   hit.instance == all->hits[own->item].instance))
            continue;
        if (__builtin_expect(!(hit.t < own->t_max && hit.t > own->t_min), 0)) {
            rs_hit settled;
            if (!settle_hit(own, triangle, all->hits[own->item], &settled))
                continue;
            hit = settled;
        }
        if (all->filter && !rs_hit_counts(all->filter, own->item, hit))
            continue;
        own->t_max = hit.t;
        all->hits[own->item] = hit;
        if (all->stop_flags != 0 && (all->instances[hit.instance].flags & all->stop_flags))
            all->ended |= (uint64_t)1 << all->pair_walks[pair];
    }
}

/* Once no ray is left to start, the last walk takes the place of one that has ended. */
RS_DEVICE void replace_ended(walker *all) {
    uint64_t ended = all->ended;
    for (; ended != 0 && all->started < all->ray_count; ended &= ended - 1)
        start_walk(all, _tzcnt_u64(ended));
    while (ended != 0) {
        const size_t index = 63 - _lzcnt_u64(ended), last = --all->count;
        ended ^= (uint64_t)1 << index;
        all->walks[index] = all->walks[last];
        all->nodes[index] = all->nodes[last];
        all->top.first_record[index] = all->top.first_record[last];
        all->top.slots[index] = all->top.slots[last];
        all->free_entry[index] = all->free_entry[last];
        all->nodes[last] = &empty_node;
    }
}

static void walk_rays(const rs_call *call, const rs_ray *rays, rs_hit *hits, uint32_t count,
                      uint32_t stop_flags) {
    walker all;
    all.records = call->buffers[RS_BUFFER_BVH];
    all.rays = rays;
    all.hits = hits;
    all.instances = RS_SCENE_TABLE(rs_instance_data, queue_of(call).scene, instances);
    all.stop_flags = stop_flags;
    all.filter = call->values.trace.uses & RS_USES_CUT_OUTS ? call : NULL;
    all.ray_count = count;
    all.started = 0;
    all.count = min_u(count, WALKS);
    for (uint32_t index = 0; index < all.count; index++) {
        all.free_entry[index] = index;
        start_walk(&all, index);
    }
    for (uint32_t index = all.count; index % WIDE_LANES != 0; index++) {
        all.walks[index] = all.walks[0];
        all.nodes[index] = &empty_node;
        all.top.first_record[index] = all.top.slots[index] = 0;
    }
    while (all.count > 0) {
        const uint32_t pair_count = (uint32_t)list_pairs(&all, visit_nodes(&all));
        advance(&all);
        test_triangles(&all, pair_count);
        replace_ended(&all);
    }
}

void RS_FOR_INSTRUCTIONS(rs_batched_scene_intersect)(const void *values, void *const *buffers,
                                                     uint32_t items) {
    const rs_call call = call_of(values, buffers);
    const rs_queue queue = queue_of(&call);
    if (queue.values.bvh_part_bytes != 0 || scene_uses(&queue, RS_USES_MOTION))
        rs_cpu_kernels_avx2[RS_KERNEL_scene_intersect].run(values, buffers, items);
    else
        walk_rays(&call, path_pool(&queue).ray, path_pool(&queue).hit, min_u(items, queued_paths(&queue)), 0);
}

void RS_FOR_INSTRUCTIONS(rs_batched_shadow_intersect)(const void *values, void *const *buffers,
                                                      uint32_t items) {
    const rs_call call = call_of(values, buffers);
    const rs_queue queue = queue_of(&call);
    if (queue.values.bvh_part_bytes != 0 || scene_uses(&queue, RS_USES_MOTION))
        rs_cpu_kernels_avx2[RS_KERNEL_shadow_intersect].run(values, buffers, items);
    else
        walk_rays(&call, shadow_pool(&queue).ray, shadow_pool(&queue).hit,
                  min_u(items, queued_shadows(&queue)), shadow_stop_flags(&queue));
}
