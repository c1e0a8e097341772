/* Splits from the top down, and on the way back plans the cheapest collapse into wide nodes, by the dynamic
 * programme of Ylitie, Karras and Laine 2017. This file owns the bound on depth. */
#include "plugins/sdk/bvh/binary.h"

#include "common/threads.h"
#include "plugins/sdk/bvh/split.h"

#include <stdlib.h>

/* A wide node can always take in three levels of forks. */
enum {
    FORKS_PER_LEVEL = 3,
    MAX_HEIGHT = FORKS_PER_LEVEL * BVH_TREE_LEVELS
};

static const float triangle_cost = 0.7f; /* The time of a triangle test, in node tests. */

typedef struct plan {
    float costs[BVH_WIDTH]; /* Of a subtree in at most 1 + i slots. */
    uint8_t height;
} plan;

/* A subtree near the root. Those of one depth are worked on at once. */
typedef struct job {
    bvh_run run;
    uint32_t fork, depth;
    size_t halves; /* The first of its two jobs, or 0 if it is done whole. */
    plan result;
} job;

typedef struct wave {
    const bvh_binary *tree;
    job *jobs;
    size_t first;
} wave;

static plan plan_item(bvh_box item) {
    plan result = {.height = 0};
    for (int i = 0; i < BVH_WIDTH; i++)
        result.costs[i] = triangle_cost * box_half_area(item);
    return result;
}

static plan plan_fork(const bvh_binary *tree, const bvh_run *run, const plan halves[2], bvh_fork *fork) {
    const float area = box_half_area(run->bounds);
    plan result;
#pragma GCC unroll 8
    for (int slots = 2; slots <= BVH_WIDTH; slots++) {
        float least = halves[0].costs[0] + halves[1].costs[slots - 2];
        int best = 1;
#pragma GCC unroll 8
        for (int first = 2; first < slots; first++) {
            const float cost = halves[0].costs[first - 1] + halves[1].costs[slots - first - 1];
            best += (first - best) & -(cost < least);
            least = min_f(cost, least);
        }
        result.costs[slots - 1] = least;
        fork->first_slots[slots - 2] = (uint8_t)best;
    }
    const bool is_leaf = bvh_is_leaf(tree, (bvh_branch){.count = run->count});
    result.costs[0] = is_leaf ? area * triangle_cost * (float)run->count : area + result.costs[BVH_WIDTH - 1];
    for (int slots = 2; slots < BVH_WIDTH; slots++) {
        fork->first_slots[slots - 2] &= (uint8_t) - (result.costs[slots - 1] < result.costs[0]);
        result.costs[slots - 1] = min_f(result.costs[slots - 1], result.costs[0]);
    }
    result.height = fork->height = (uint8_t)(1 + max_u(halves[0].height, halves[1].height));
    return result;
}

/* Leaves each half small enough for halving to finish it within MAX_HEIGHT. */
static void split_fork(const bvh_run *run, uint32_t depth, bvh_fork *fork, bvh_run halves[2]) {
    bvh_split(run, UINT64_C(1) << (MAX_HEIGHT - 1 - depth), halves);
    fork->first_count = halves[0].count;
}

static plan build_subtree(const bvh_binary *tree, const bvh_run *run, bvh_fork *fork, uint32_t depth) {
    if (run->count == 1)
        return plan_item(run->bounds);
    bvh_run halves[2];
    split_fork(run, depth, fork, halves);
    const plan plans[2] = {build_subtree(tree, &halves[0], fork + 1, depth + 1),
                           build_subtree(tree, &halves[1], fork + halves[0].count, depth + 1)};
    return plan_fork(tree, run, plans, fork);
}

static void run_job(void *context, size_t index) {
    const wave *now = context;
    job *own = &now->jobs[now->first + index];
    bvh_fork *fork = &now->tree->forks[own->fork];
    if (!own->halves) {
        own->result = build_subtree(now->tree, &own->run, fork, own->depth);
        return;
    }
    bvh_run halves[2];
    split_fork(&own->run, own->depth, fork, halves);
    now->jobs[own->halves] = (job){.run = halves[0], .fork = own->fork + 1, .depth = own->depth + 1};
    now->jobs[own->halves + 1] =
        (job){.run = halves[1], .fork = own->fork + halves[0].count, .depth = own->depth + 1};
}

/* Runs the jobs from now->first to *count, and adds those that they give rise to. */
static bool run_wave(wave *now, size_t *count, uint32_t threads) {
    const size_t end = *count;
    for (size_t i = now->first; i < end; i++)
        if (now->jobs[i].run.count > BVH_JOB_ITEMS) {
            now->jobs[i].halves = *count;
            *count += 2;
        }
    job *grown = realloc(now->jobs, *count * sizeof *grown);
    if (!grown)
        return false;
    now->jobs = grown;
    rs_parallel_for(threads, end - now->first, run_job, now);
    now->first = end;
    return true;
}

bool bvh_binary_build(const bvh_binary *tree, uint32_t threads) {
    wave now = {.tree = tree, .jobs = malloc(sizeof(job))};
    if (!now.jobs)
        return false;
    now.jobs[0] = (job){.run = bvh_run_of(tree->items, tree->count)};
    size_t count = 1;
    bool ok = true;
    while (ok && now.first < count)
        ok = run_wave(&now, &count, threads);
    while (ok && count-- > 0) {
        job *own = &now.jobs[count];
        if (own->halves) {
            const plan plans[2] = {now.jobs[own->halves].result, now.jobs[own->halves + 1].result};
            own->result = plan_fork(tree, &own->run, plans, &tree->forks[own->fork]);
        }
    }
    free(now.jobs);
    return ok;
}

/* Shares `slots` among a branch's descendants, by the plan or evenly. Returns the end of those written. */
static bvh_branch *share_slots(const bvh_binary *tree, bvh_branch branch, uint32_t slots, bool evenly,
                               bvh_branch *out) {
    const bvh_fork *fork = &tree->forks[branch.fork];
    uint32_t first_slots = 0;
    if (branch.count > 1 && slots > 1)
        first_slots = evenly ? slots / 2 : fork->first_slots[slots - 2];
    if (first_slots == 0) {
        *out = branch;
        return out + 1;
    }
    const bvh_branch first = {branch.fork + 1, branch.first_item, fork->first_count};
    const bvh_branch second = {branch.fork + first.count, branch.first_item + first.count,
                               branch.count - first.count};
    out = share_slots(tree, first, first_slots, evenly, out);
    return share_slots(tree, second, slots - first_slots, evenly, out);
}

uint32_t bvh_collapse(const bvh_binary *tree, bvh_branch branch, uint32_t level,
                      bvh_branch children[BVH_WIDTH]) {
    /* The plan may take in as little as one fork on some way down. Where the levels below could not hold the
     * rest, take in three on every way. */
    const uint32_t height_below = FORKS_PER_LEVEL * (BVH_TREE_LEVELS - 1 - level);
    const bool evenly = branch.count > 1 && tree->forks[branch.fork].height > height_below + 1;
    return (uint32_t)(share_slots(tree, branch, BVH_WIDTH, evenly, children) - children);
}
