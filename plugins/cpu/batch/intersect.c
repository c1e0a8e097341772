/* Walks the portable BVH with many rays in turn.
 *
 * A ray that walks alone waits for memory at every node, and for a mispredicted branch at every other. Here
 * each ray takes one step and asks for its next node, and then the others take theirs. The steps have no
 * branches and do not depend on each other, so the processor overlaps them. Triangles are put aside, and
 * tested eight at a time. The hits are those of bvh_intersect(), which do not depend on the order of a walk.
 * A BVH that `max_allocation` has cut into several buffers is left to the plain kernels.
 */
#include "plugins/cpu/batch/lanes.h"

#include "kernel_src/kernel_list.h"
#include "kernel_src/stages/scene_intersect.h"
#include "plugins/cpu/batch/kernels.h"

#include <immintrin.h>
#include <pthread.h>

/* Their state, and the nodes that they have asked for, stay in the first-level cache. */
#define WALKS 64
#define LANES 8
#define MOST_PAIRS (WALKS * BVH_WIDTH * BVH_LEAF_TRIANGLES)

typedef struct RS_ALIGNED(64) walk {
    __m128 origin, inverse;
    /* For triangles: the origin with its axes permuted, the two slopes, and the inverse along the third axis.
     */
    float sheared[6], t_min, t;
    const bvh_record *next;
    uint8_t near_planes[3], far_planes[3], rows[3]; /* Offsets in bytes, into a node and a triangle. */
    uint32_t octant;
    uint32_t height;       /* Of its stack, whose entry 0 stands for the end. */
    uint32_t level;        /* The entry that `next` came from. */
    uint32_t world_height; /* Inside an instance, the entries that belong to the world; otherwise 0. */
    uint32_t instance, item;
    float u, v;
} walk;

typedef struct walker {
    const bvh_record *records;
    const rs_ray *rays;
    rs_hit *hits;
    const rs_instance_data *instances;
    uint32_t stop_flags;   /* A hit on an instance with one of these ends a walk. */
    const rs_call *filter; /* NULL if every hit counts. */

    walk walks[WALKS];
    uint64_t stacks[WALKS][BVH_STACK_SIZE + 3]; /* An odd length spreads them over the cache's sets. */
    const bvh_triangle *found[WALKS];
    uint32_t found_instance[WALKS];
    /* For each step of this round: its node, the contents that it has met, and the entry that it goes on
     * from. */
    const bvh_node *nodes[WALKS];
    uint32_t met[WALKS], levels[WALKS];
    /* For each pair of a walk and a triangle: its step, and its triangle as the lowest bit of the node's
     * contents. */
    uint32_t pair_steps[MOST_PAIRS + LANES], pair_bits[MOST_PAIRS + LANES];
    uint32_t pair_walks[MOST_PAIRS + LANES];
    const bvh_triangle *pair_triangles[MOST_PAIRS + LANES];
    /* The pairs that hit within their ray's range, and all pairs' distances and weights. */
    uint32_t candidates[MOST_PAIRS + LANES];
    float t[MOST_PAIRS + LANES], u[MOST_PAIRS + LANES], v[MOST_PAIRS + LANES];
} walker;

/* By a bit for each child or lane. */
static uint32_t contents_of_slots[256];
static uint8_t visiting_orders[8][256];
static uint64_t lanes_of_bits[256];

static void fill_tables(void) {
    for (uint32_t bits = 0; bits < 256; bits++) {
        for (uint32_t i = 8; i-- > 0;) {
            contents_of_slots[bits] |= bits >> i & 1 ? bvh_slot_bits(i) : 0;
            lanes_of_bits[bits] = bits >> i & 1 ? lanes_of_bits[bits] << 8 | i : lanes_of_bits[bits];
            visiting_orders[i][bits] = (uint8_t)(bvh_visiting_order(bits, i) >> BVH_RECORD_SHIFT);
        }
    }
}

RS_DEVICE void enter_space(walk *own, bvh_space space) {
    const bvh_box_ray boxes = space.boxes;
    const triangle_ray triangles = space.triangles;
    own->origin = _mm_setr_ps(boxes.origin.x, boxes.origin.y, boxes.origin.z, 0);
    own->inverse = _mm_setr_ps(boxes.inverse.x, boxes.inverse.y, boxes.inverse.z, 0);
    own->octant = boxes.octant;
    const uint32_t axes[3] = {triangles.axis_x, triangles.axis_y, triangles.axis_z};
    for (uint32_t i = 0; i < 3; i++) {
        const size_t planes = offsetof(bvh_node, planes) + i * sizeof(bvh_planes);
        const size_t down = (boxes.octant >> i & 1) * offsetof(bvh_planes, high);
        own->near_planes[i] = (uint8_t)(planes + down);
        own->far_planes[i] = (uint8_t)(planes + offsetof(bvh_planes, high) - down);
        own->rows[i] = (uint8_t)(axes[i] * sizeof(bvh_row));
        own->sheared[i] = component3(triangles.origin, i);
    }
    own->sheared[3] = triangles.slope_x;
    own->sheared[4] = triangles.slope_y;
    own->sheared[5] = triangles.inverse_z;
    own->instance = space.instance;
}

RS_DEVICE void start_walk(walker *all, uint32_t index, uint32_t item) {
    walk *own = &all->walks[index];
    const rs_ray *ray = &all->rays[item];
    enter_space(own, bvh_enter(ray->origin, ray->direction, RS_NO_INDEX));
    own->t_min = ray->t_min;
    own->t = ray->t_max;
    own->next = all->records;
    own->height = own->level = 1;
    own->world_height = 0;
    own->item = item;
    own->u = own->v = 0;
    all->found[index] = NULL;
    all->stacks[index][0] = (uint64_t)1 << 63;
}

RS_DEVICE uint32_t instance_of(const bvh_triangle *triangle, uint32_t entered) {
    return entered == RS_NO_INDEX ? triangle->rows[1].tag : entered;
}

RS_DEVICE rs_hit hit_of_walk(const walker *all, uint32_t index) {
    static const bvh_triangle none = {{{.tag = RS_NO_INDEX}}};
    const walk *own = &all->walks[index];
    const bvh_triangle *found = all->found[index] ? all->found[index] : &none;
    return (rs_hit){own->t, own->u, own->v, all->found[index] ? all->found_instance[index] : RS_NO_INDEX,
                    found->rows[0].tag};
}

/* Leaves the instance that the walk has come to the end of, and enters one that it has come to. */
RS_DEVICE_COLD void change_space(const walker *all, walk *own) {
    const rs_ray *ray = &all->rays[own->item];
    own->world_height = 0;
    if (own->next->node.contents != BVH_INSTANCE) {
        enter_space(own, bvh_enter(ray->origin, ray->direction, RS_NO_INDEX));
        return;
    }
    enter_space(own, bvh_enter_instance(own->next->instance, *ray));
    own->world_height = own->height;
    own->next = all->records + own->next->instance.root;
}

RS_DEVICE __m256 crossings(const bvh_node *node, uint32_t offset, __m256 start, __m256 step) {
    const __m128i planes = _mm_loadl_epi64((const void *)((const char *)node + offset));
    return _mm256_fmadd_ps(_mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(planes)), step, start);
}

/* A bit for each child whose box the ray meets. It rounds less than bvh_test_children(), so it loses no hit.
 */
RS_DEVICE uint32_t meet_children(const bvh_node *node, const walk *own) {
    const __m128 corner = _mm_blend_ps(_mm_load_ps(&node->origin.x), _mm_setzero_ps(), 8);
    const __m128i grid = _mm_unpacklo_epi16(_mm_setzero_si128(), _mm_loadl_epi64((const void *)node->step));
    const __m256 starts = _mm256_castps128_ps256((corner - own->origin) * own->inverse);
    const __m256 steps = _mm256_castps128_ps256(_mm_castsi128_ps(grid) * own->inverse);
    __m256 t_in = _mm256_broadcast_ss(&own->t_min);
    __m256 t_out = _mm256_broadcast_ss(&own->t);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const __m256 start = _mm256_permutevar8x32_ps(starts, _mm256_set1_epi32(axis));
        const __m256 step = _mm256_permutevar8x32_ps(steps, _mm256_set1_epi32(axis));
        t_in = _mm256_max_ps(crossings(node, own->near_planes[axis], start, step), t_in);
        t_out = _mm256_min_ps(crossings(node, own->far_planes[axis], start, step), t_out);
    }
    return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(t_in, t_out * (1.0f + BVH_SLACK), _CMP_LE_OQ));
}

typedef struct walk_list {
    uint32_t count;
    uint32_t walks[WALKS + LANES];
} walk_list;

/* Appends those of eight numbers that have their bit set. The others are written too, and later overwritten.
 */
RS_DEVICE void append_lanes(uint32_t *list, uint32_t *count, __m256i numbers, uint32_t bits) {
    const __m256i lanes = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&lanes_of_bits[bits]));
    _mm256_storeu_si256((void *)(list + *count), _mm256_permutevar8x32_epi32(numbers, lanes));
    *count += rs_count_bits(bits);
}

RS_DEVICE __m256i load_lanes(const uint32_t *numbers) {
    return _mm256_loadu_si256((const void *)numbers);
}

RS_DEVICE __m256i counting_from(uint32_t first) {
    return _mm256_add_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32((int)first));
}

RS_DEVICE uint32_t zero_lanes(__m256i numbers) {
    return (uint32_t)_mm256_movemask_ps(
        _mm256_castsi256_ps(_mm256_cmpeq_epi32(numbers, _mm256_setzero_si256())));
}

/* A bit for each lane from `first` on that lies below `count`. */
RS_DEVICE uint32_t live_lanes(uint32_t first, uint32_t count) {
    return _bzhi_u32(0xff, min_u(count - first, LANES));
}

/* The loops from here on are short, and the addresses that they store to are known early. A processor
 * overlaps many more rounds of such a loop than of one that does it all. */

RS_DEVICE void test_boxes(walker *all, const walk_list *going) {
    const uint32_t count = going->count;
    for (uint32_t i = 0; i < count; i++) {
        walk *own = &all->walks[going->walks[i]];
        if (__builtin_expect(own->next->node.contents == BVH_INSTANCE || own->level < own->world_height, 0))
            change_space(all, own);
        const bvh_node *node = &own->next->node;
        all->nodes[i] = node;
        all->met[i] = contents_of_slots[meet_children(node, own)] & node->contents;
    }
}

/* Takes each walk to its next node, and asks for that. A group in a stack has the octant that it was ordered
 * by between its two bytes of slots. */
RS_DEVICE void advance(walker *all, const walk_list *going) {
    const uint32_t count = going->count;
    const bvh_record *records = all->records;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = going->walks[i];
        const walk *own = &all->walks[index];
        const uint32_t met = all->met[i] >> BVH_RECORD_SHIFT;
        const uint64_t slots = (uint32_t)visiting_orders[own->octant][met] << BVH_RECORD_SHIFT |
                               own->octant << 8 | all->nodes[i]->contents >> BVH_RECORD_SHIFT;
        all->stacks[index][own->height] = slots << 32 | all->nodes[i]->first_record;
        all->levels[i] = own->height - (met == 0);
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = going->walks[i];
        const uint32_t level = all->levels[i];
        uint64_t *entry = &all->stacks[index][level];
        bvh_group group = {(uint32_t)*entry, (uint32_t)(*entry >> 32)};
        const bvh_record *next = records + bvh_take_record(&group, group.slots >> 8 & 7);
        __builtin_prefetch(next);
        __builtin_prefetch((const char *)next + sizeof *next - 1);
        *entry = (uint64_t)group.slots << 32 | group.first_record;
        walk *own = &all->walks[index];
        own->next = next;
        own->level = level;
        own->height = level + (group.slots > BVH_TRIANGLE_BITS);
    }
}

RS_DEVICE void sort_out_ended(const walker *all, walk_list *going, walk_list *ended) {
    uint32_t going_count = 0;
    uint32_t ended_count = 0;
    for (uint32_t first = 0; first < going->count; first += LANES) {
        const __m256i walks = load_lanes(going->walks + first);
        const uint32_t live = live_lanes(first, going->count);
        const uint32_t at_end = zero_lanes(load_lanes(all->levels + first)) & live;
        append_lanes(ended->walks, &ended_count, walks, at_end);
        append_lanes(going->walks, &going_count, walks, live & ~at_end);
    }
    going->count = going_count;
    ended->count = ended_count;
}

/* Lists each walk with each triangle whose box it has met, and returns the number of those pairs. A node
 * gives its first triangle, and goes to the back of the line with the rest. */
RS_DEVICE uint32_t list_pairs(walker *all, const walk_list *going) {
    uint32_t count = 0;
    for (uint32_t first = 0; first < going->count; first += LANES) {
        const __m256i met = load_lanes(all->met + first) & _mm256_set1_epi32(BVH_TRIANGLE_BITS);
        const uint32_t bits = live_lanes(first, going->count) & ~zero_lanes(met);
        append_lanes(all->pair_steps, &(uint32_t){count}, counting_from(first), bits);
        append_lanes(all->pair_bits, &count, met, bits);
    }
    for (uint32_t first = 0, end = count; first < count; end = count) {
        for (; first < end; first += LANES) {
            const __m256i met = load_lanes(all->pair_bits + first);
            const __m256i steps = load_lanes(all->pair_steps + first);
            const __m256i rest = met & _mm256_add_epi32(met, _mm256_set1_epi32(-1));
            const uint32_t bits = live_lanes(first, end) & ~zero_lanes(rest);
            append_lanes(all->pair_steps, &(uint32_t){count}, steps, bits);
            append_lanes(all->pair_bits, &count, rest, bits);
        }
        first = end;
    }
    const bvh_triangle *triangles = (const void *)all->records;
    for (uint32_t i = 0; i < count; i++) {
        const bvh_node *node = all->nodes[all->pair_steps[i]];
        const bvh_triangle *triangle =
            triangles + node->first_triangle +
            rs_count_bits(_bzhi_u32(node->contents, _tzcnt_u32(all->pair_bits[i])));
        __builtin_prefetch(triangle);
        __builtin_prefetch((const char *)triangle + sizeof *triangle - 1);
        all->pair_walks[i] = going->walks[all->pair_steps[i]];
        all->pair_triangles[i] = triangle;
    }
    for (uint32_t i = count; count > 0 && i < count + LANES; i++) {
        all->pair_walks[i] = all->pair_walks[0];
        all->pair_triangles[i] = all->pair_triangles[0];
    }
    return count;
}

/* Four floats from each lane's address, as a vector of the first, one of the second, and so on. */
typedef struct columns {
    __m256 a, b, c, d;
} columns;

RS_DEVICE columns load_columns(const float *const rows[LANES]) {
    const __m256 first = _mm256_loadu2_m128(rows[4], rows[0]);
    const __m256 second = _mm256_loadu2_m128(rows[5], rows[1]);
    const __m256 third = _mm256_loadu2_m128(rows[6], rows[2]);
    const __m256 fourth = _mm256_loadu2_m128(rows[7], rows[3]);
    const __m256 low[2] = {_mm256_unpacklo_ps(first, second), _mm256_unpacklo_ps(third, fourth)};
    const __m256 high[2] = {_mm256_unpackhi_ps(first, second), _mm256_unpackhi_ps(third, fourth)};
    return (columns){_mm256_shuffle_ps(low[0], low[1], 0x44), _mm256_shuffle_ps(low[0], low[1], 0xee),
                     _mm256_shuffle_ps(high[0], high[1], 0x44), _mm256_shuffle_ps(high[0], high[1], 0xee)};
}

RS_DEVICE __m256 least(__m256 a, __m256 b, __m256 c) {
    return _mm256_min_ps(_mm256_min_ps(a, b), c);
}

RS_DEVICE __m256 most(__m256 a, __m256 b, __m256 c) {
    return _mm256_max_ps(_mm256_max_ps(a, b), c);
}

/* triangle_intersect() for eight pairs, with its very operations. Returns a bit for each that may hit. Where
 * the ray runs along an edge, which takes exact arithmetic, the distance is NaN. */
RS_DEVICE uint32_t test_pairs(walker *all, uint32_t first) {
    const float *rows[5][LANES];
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const walk *own = &all->walks[all->pair_walks[first + lane]];
        for (int axis = 0; axis < 3; axis++)
            rows[axis][lane] =
                (const void *)((const char *)all->pair_triangles[first + lane] + own->rows[axis]);
        rows[3][lane] = own->sheared;
        rows[4][lane] = own->sheared + 4;
    }
    const columns xs = load_columns(rows[0]), ys = load_columns(rows[1]), zs = load_columns(rows[2]);
    const columns origin = load_columns(rows[3]), rest = load_columns(rows[4]);
    const __m256 slope_x = origin.d, slope_y = rest.a, inverse_z = rest.b, t_min = rest.c, t_max = rest.d;
    const __m256 az = zs.a - origin.c, bz = zs.b - origin.c, cz = zs.c - origin.c;
    const __m256 ax = (xs.a - origin.a) - az * slope_x, ay = (ys.a - origin.b) - az * slope_y;
    const __m256 bx = (xs.b - origin.a) - bz * slope_x, by = (ys.b - origin.b) - bz * slope_y;
    const __m256 cx = (xs.c - origin.a) - cz * slope_x, cy = (ys.c - origin.b) - cz * slope_y;
    const __m256 a = bx * cy - cx * by, b = cx * ay - ax * cy, c = ax * by - bx * ay;
    const __m256 nearest_edge = _mm256_max_ps(least(a, b, c), -most(a, b, c));

    const __m256 ux = xs.b - xs.a, uy = ys.b - ys.a, uz = zs.b - zs.a;
    const __m256 vx = xs.c - xs.a, vy = ys.c - ys.a, vz = zs.c - zs.a;
    const __m256 nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx;
    const __m256 depth =
        (nx * (xs.a - origin.a) + ny * (ys.a - origin.b) + nz * az) / (nx * slope_x + ny * slope_y + nz);
    const __m256 t = _mm256_min_ps(_mm256_max_ps(depth, least(az, bz, cz)), most(az, bz, cz)) * inverse_z;
    const __m256 zero = _mm256_setzero_ps();
    _mm256_storeu_ps(all->t + first, _mm256_or_ps(t, _mm256_cmp_ps(nearest_edge, zero, _CMP_NGT_UQ)));
    _mm256_storeu_ps(all->u + first, b / (a + b + c));
    _mm256_storeu_ps(all->v + first, c / (a + b + c));
    return (uint32_t)_mm256_movemask_ps(_mm256_and_ps(
        _mm256_cmp_ps(nearest_edge, zero, _CMP_NLT_UQ),
        _mm256_and_ps(_mm256_cmp_ps(t, t_min, _CMP_GE_OQ), _mm256_cmp_ps(t, t_max, _CMP_LE_OQ))));
}

/* For a pair on an edge, or at the distance of another hit. Returns whether its hit is the better. */
RS_DEVICE_COLD bool settle_pair(walker *all, uint32_t pair) {
    const uint32_t index = all->pair_walks[pair];
    const walk *own = &all->walks[index];
    const uint32_t row = sizeof(bvh_row);
    const float *sheared = own->sheared;
    const bvh_space space = {.triangles = {own->rows[0] / row, own->rows[1] / row, own->rows[2] / row,
                                           vec3(sheared[0], sheared[1], sheared[2]), sheared[3], sheared[4],
                                           sheared[5]},
                             .instance = own->instance};
    const rs_hit before = hit_of_walk(all, index);
    rs_hit hit = before;
    const rs_hit_filter filter = no_filter();
    bvh_test_triangle(all->pair_triangles[pair], &space, own->t_min,
                      passed_rank(&all->rays[own->item], &all->hits[own->item]), &filter, &hit);
    all->t[pair] = hit.t;
    all->u[pair] = hit.u;
    all->v[pair] = hit.v;
    return hit.instance != before.instance || hit.primitive != before.primitive;
}

RS_DEVICE_COLD bool pair_counts(const walker *all, uint32_t pair) {
    const walk *own = &all->walks[all->pair_walks[pair]];
    const bvh_triangle *triangle = all->pair_triangles[pair];
    const rs_hit hit = {all->t[pair], all->u[pair], all->v[pair], instance_of(triangle, own->instance),
                        triangle->rows[0].tag};
    return rs_hit_counts(all->filter, own->item, hit);
}

RS_DEVICE void test_triangles(walker *all, uint32_t pair_count) {
    for (uint32_t first = 0; first < pair_count; first += LANES)
        all->pair_bits[first] = test_pairs(all, first) & live_lanes(first, pair_count);
    uint32_t count = 0;
    for (uint32_t first = 0; first < pair_count; first += LANES)
        append_lanes(all->candidates, &count, counting_from(first), all->pair_bits[first]);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t pair = all->candidates[i];
        const uint32_t index = all->pair_walks[pair];
        walk *own = &all->walks[index];
        const float t = all->t[pair];
        if (t > own->t || (!(t < own->t && t > own->t_min) && !settle_pair(all, pair)) ||
            (all->filter && !pair_counts(all, pair)))
            continue;
        own->t = all->t[pair];
        own->u = all->u[pair];
        own->v = all->v[pair];
        all->found[index] = all->pair_triangles[pair];
        all->found_instance[index] = instance_of(all->found[index], own->instance);
        if (all->stop_flags != 0 && (all->instances[all->found_instance[index]].flags & all->stop_flags)) {
            /* With no range left, its next step meets nothing and ends it. */
            own->t_min = RS_FAR;
            own->height = 1;
        }
    }
}

static void walk_rays(const rs_call *call, const rs_ray *rays, rs_hit *hits, uint32_t count,
                      uint32_t stop_flags) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
    walker all;
    all.records = call->buffers[RS_BUFFER_BVH];
    all.rays = rays;
    all.hits = hits;
    all.instances = RS_SCENE_TABLE(rs_instance_data, queue_of(call).scene, instances);
    all.stop_flags = stop_flags;
    all.filter = call->values.trace.uses & RS_USES_CUT_OUTS ? call : NULL;
    walk_list going = {0};
    walk_list ended;
    uint32_t started = 0;
    for (; started < min_u(count, WALKS); started++) {
        start_walk(&all, started, started);
        going.walks[going.count++] = started;
    }
    while (going.count > 0) {
        test_boxes(&all, &going);
        const uint32_t pair_count = list_pairs(&all, &going);
        advance(&all, &going);
        sort_out_ended(&all, &going, &ended);
        test_triangles(&all, pair_count);
        for (uint32_t i = 0; i < ended.count; i++) {
            const uint32_t index = ended.walks[i];
            hits[all.walks[index].item] = hit_of_walk(&all, index);
            if (started == count)
                continue;
            start_walk(&all, index, started++);
            going.walks[going.count++] = index;
        }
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
