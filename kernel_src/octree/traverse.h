/* Finds a ray's closest voxel, or stops at an absent page with a cursor from which it can go on.
 *
 * A cursor names the very node that was missed, so a ray that resumes needs that one page and no other, and
 * always advances. It has then lost the nodes above, and fetches them from the root again when it leaves this
 * one.
 *
 * A ray that starts in a voxel, as in glass, hits where the material ends. But in an opaque one that has a
 * normal it has only been lifted from a smooth surface into a neighbour, and passes. */
#ifndef KERNEL_OCTREE_TRAVERSE_H
#define KERNEL_OCTREE_TRAVERSE_H

#include "kernel_src/octree/detail.h"
#include "kernel_src/octree/hit.h"
#include "kernel_src/octree/pages.h"
#include "kernel_src/scene/layout.h"
#include "kernel_src/scene/motion.h"

typedef struct rs_octree_cursor {
    uint32_t bound; /* In the tree over the instances. */
    int32_t x, y, z;
    float t;
    uint32_t
        page; /* The one that is wanted; RS_NO_INDEX if the walk through this instance has yet to start. */
    uint32_t paint; /* Of the last voxel, while `inside`. */
    uint16_t node;
    uint8_t axis, inside;
} rs_octree_cursor;

/* What all rays of a launch share, and what one of them has met. */
typedef struct rs_octree_search {
    const RS_GLOBAL rs_scene_data *scene;
    rs_pages pages;
    rs_detail detail;
    bool any_hit;
    uint32_t pages_entered, settled;
    float time; /* The ray's. The level of detail is that of the frame's own. */
} rs_octree_search;

typedef struct rs_open_node {
    const RS_GLOBAL rs_page_header *page;
    const RS_GLOBAL rs_voxel_node *node;
} rs_open_node;

/* One ray in one instance. */
typedef struct rs_octree_walk {
    rs_octree_data octree;
    uint32_t instance;
    rs_voxel_ray ray;
    float t_min, t_end;
    rs_detail detail;
    bool coarsens, refracts;
    rs_voxel_place place;
    bool inside;
    uint32_t paint;
    /* The nodes around the place, from level `known` to `level`. */
    uint32_t known, level;
    RS_PRIVATE rs_open_node *nodes;
} rs_octree_walk;

RS_DEVICE rs_octree_cursor octree_cursor_start(void) {
    rs_octree_cursor cursor = RS_ZEROED;
    cursor.page = RS_NO_INDEX;
    return cursor;
}

/* Makes a node the walk's current one, unless its page is absent. */
RS_DEVICE bool enter_node(RS_PRIVATE rs_octree_search *search, RS_PRIVATE rs_octree_walk *walk, uint32_t page,
                          uint32_t node) {
    const uint32_t entry = search->pages.table[page];
    if (entry == 0)
        return false;
    const RS_GLOBAL rs_page_header *header = page_in_slot(&search->pages, entry - 1);
    search->pages.used[entry - 1] = 1;
    search->pages_entered++;
    walk->level = header->level;
    walk->known = min_u(walk->known, walk->level);
    walk->nodes[walk->level].page = header;
    walk->nodes[walk->level].node = page_node(header, node);
    return true;
}

RS_DEVICE void suspend_walk(const RS_PRIVATE rs_octree_walk *walk, uint32_t page, uint32_t node,
                            RS_PRIVATE rs_octree_cursor *cursor) {
    const rs_octree_cursor stop = {cursor->bound,        walk->place.x,  walk->place.y,
                                   walk->place.z,        walk->place.t,  page,
                                   walk->paint,          (uint16_t)node, (uint8_t)walk->place.axis,
                                   (uint8_t)walk->inside};
    *cursor = stop;
}

/* Takes the face through which the walk came to its place as the hit, if that is the best so far. */
RS_DEVICE void hit_face(const RS_PRIVATE rs_octree_walk *walk, uint32_t paint, uint32_t normal,
                        uint32_t shift, bool leaving, RS_PRIVATE rs_hit *hit) {
    const rs_voxel_hit voxel = {paint, normal, walk->place.axis, entry_plane(&walk->ray, walk->place),
                                shift, leaving};
    if (walk->place.t < hit->t || (walk->place.t == hit->t && walk->instance < hit->instance))
        *hit = voxel_hit_pack(voxel, walk->place.t, walk->instance);
}

/* The walk has come to a cell that counts as a voxel. Returns whether it ends there. */
RS_DEVICE bool meet_voxel(const RS_PRIVATE rs_octree_search *search, RS_PRIVATE rs_octree_walk *walk,
                          uint32_t bit, uint32_t shift, RS_PRIVATE rs_hit *hit) {
    const bool ahead = walk->place.t > walk->t_min;
    if (search->any_hit && ahead && !walk->inside) {
        hit_face(walk, 0, 0, 0, false, hit);
        return true;
    }
    const RS_GLOBAL rs_page_header *page = walk->nodes[walk->level].page;
    const uint32_t cell =
        walk->nodes[walk->level].node->first_cell + cells_before(walk->nodes[walk->level].node->mask, bit);
    const uint32_t paint = cell_paint(page, cell);
    if (ahead && !(walk->inside && paint_material(paint) == paint_material(walk->paint))) {
        hit_face(walk, paint, cell_normal(page, cell), shift, false, hit);
        return true;
    }
    walk->inside = walk->inside || walk->refracts || (cell_normal(page, cell) & 255) == RS_NO_NORMAL;
    walk->paint = paint;
    return false;
}

/* The walk has come to an empty cell, or out of the octree. Returns whether it ends there. */
RS_DEVICE bool meet_void(RS_PRIVATE rs_octree_walk *walk, RS_PRIVATE rs_hit *hit) {
    const bool leaves = walk->inside && walk->place.t > walk->t_min;
    if (leaves)
        hit_face(walk, walk->paint, RS_NO_NORMAL, 0, true, hit);
    walk->inside = false;
    return leaves;
}

/* Whether a filled cell of edge 2^shift is a node to enter, and no voxel. */
RS_DEVICE bool cell_opens(const RS_PRIVATE rs_octree_walk *walk, uint32_t shift) {
    return shift > 0 &&
           !(walk->coarsens && cell_is_fine(&walk->detail, walk->ray.mirror, walk->place, shift));
}

RS_DEVICE bool walk_is_over(const RS_PRIVATE rs_octree_walk *walk, float t_max) {
    return (walk->place.t >= walk->t_end) | (walk->place.t > t_max);
}

/* Starts at the cursor's node. Returns false if it has to wait. */
RS_DEVICE bool walk_octree(RS_PRIVATE rs_octree_search *search, RS_PRIVATE rs_octree_walk *walk,
                           RS_PRIVATE rs_octree_cursor *cursor, RS_PRIVATE rs_hit *hit) {
    const uint32_t last_level = walk->octree.levels - 1;
    walk->known = last_level;
    if (!enter_node(search, walk, cursor->page, cursor->node)) {
        suspend_walk(walk, cursor->page, cursor->node, cursor);
        return false;
    }
    for (;;) {
        const RS_GLOBAL rs_voxel_node *node = walk->nodes[walk->level].node;
        const uint64_t mask = node->mask;
        uint32_t shift = 2 * (last_level - walk->level);
        const uint32_t bit = cell_bit(&walk->ray, walk->place, shift);
        const uint32_t cells = (uint32_t)(mask >> (bit & 32));
        if (cell_is_filled(cells, bit)) {
            if (cell_opens(walk, shift)) {
                const uint32_t page = walk->octree.first_page + node->child_page;
                const uint32_t child = node->first_child + cells_before(mask, bit);
                if (enter_node(search, walk, page, child))
                    continue;
                if (!search->scene->streaming.preview) {
                    suspend_walk(walk, page, child, cursor);
                    return false;
                }
                rs_atomic_add_32(&search->pages.demand[page], 1);
                search->settled++;
            }
            if (meet_voxel(search, walk, bit, shift, hit))
                return true;
        } else {
            if (meet_void(walk, hit))
                return true;
            shift += (uint32_t)octant_is_empty(cells, bit);
        }

        const rs_voxel_place before = walk->place;
        walk->place = next_place(&walk->ray, before, shift);
        if (walk_is_over(walk, hit->t)) {
            meet_void(walk, hit);
            return true;
        }
        walk->level = last_level - levels_spanned(places_difference(before, walk->place));
        if (walk->level < walk->known && !enter_node(search, walk, walk->octree.first_page, 0)) {
            suspend_walk(walk, walk->octree.first_page, 0, cursor);
            return false;
        }
    }
}

/* Fills in what the walks of all rays through an instance share. */
RS_DEVICE void walk_instance(const RS_PRIVATE rs_octree_search *search, uint32_t number,
                             RS_PRIVATE rs_octree_walk *walk) {
    const RS_GLOBAL rs_scene_data *scene = search->scene;
    const RS_GLOBAL rs_instance_data *instance = &RS_SCENE_TABLE(rs_instance_data, scene, instances)[number];
    walk->octree = RS_SCENE_TABLE(rs_octree_data, scene, streaming.octrees)[instance->octree];
    walk->instance = number;
    walk->refracts = (instance->flags & RS_INSTANCE_REFRACTS) != 0;
    walk->coarsens = scene->streaming.lod > 0.0f && !walk->octree.exact;
    walk->detail = walk->coarsens ? detail_in_instance(search->detail, instance) : search->detail;
}

/* Puts the walk where the ray enters the octree. Returns whether it does so by `t_max`. `origin` is the
 * octree's, in the world. */
RS_DEVICE bool walk_ray(rs_affine to_object, rs_vec3 origin, rs_ray ray, float t_max,
                        RS_PRIVATE rs_octree_walk *walk) {
    walk->ray = voxel_ray(affine_vector(to_object, sub3(ray.origin, origin)),
                          affine_vector(to_object, ray.direction));
    const rs_slabs box = slabs_of(&walk->ray, walk->octree.low, walk->octree.high);
    walk->t_min = ray.t_min;
    walk->t_end = smallest3(box.out);
    walk->place = first_place(&walk->ray, &box, max_f(largest3(box.in), ray.t_min));
    return (walk->place.t < walk->t_end) & (walk->place.t <= t_max);
}

RS_DEVICE bool search_instance(RS_PRIVATE rs_octree_search *search, uint32_t number, rs_ray ray,
                               RS_PRIVATE rs_octree_cursor *cursor, RS_PRIVATE rs_hit *hit) {
    rs_open_node nodes[RS_MOST_LEVELS];
    rs_octree_walk walk;
    walk.nodes = nodes;
    walk_instance(search, number, &walk);
    const RS_GLOBAL rs_instance_data *instance =
        &RS_SCENE_TABLE(rs_instance_data, search->scene, instances)[number];
    const rs_scene_buffers buffers = {search->scene, 0, 0, search->time};
    const bool enters = walk_ray(instance_to_object(buffers, instance),
                                 instance_to_world(buffers, instance).origin, ray, hit->t, &walk);
    walk.inside = cursor->inside != 0;
    walk.paint = cursor->paint;
    if (cursor->page != RS_NO_INDEX) {
        const rs_voxel_place resumed = {cursor->x, cursor->y, cursor->z, cursor->t, cursor->axis};
        walk.place = resumed;
    } else if (enters) {
        cursor->page = walk.octree.first_page;
    } else {
        return true;
    }
    return walk_octree(search, &walk, cursor, hit);
}

RS_DEVICE bool ray_meets_bound(rs_ray ray, const RS_GLOBAL rs_octree_bound *bound, float t_max) {
    const rs_crossings box =
        slab_crossings(ray.origin, inverse_direction(ray.direction), bound->low, bound->high);
    return max_f(largest3(box.in), ray.t_min) <= min_f(smallest3(box.out), t_max) * (1.0f + BVH_SLACK);
}

/* Improves on `hit`, which may be a triangle's. Returns false if it has to wait for cursor->page. */
RS_DEVICE bool octree_intersect(RS_PRIVATE rs_octree_search *search, rs_ray ray,
                                RS_PRIVATE rs_octree_cursor *cursor, RS_PRIVATE rs_hit *hit) {
    const RS_GLOBAL rs_octree_bound *bounds =
        RS_SCENE_TABLE(rs_octree_bound, search->scene, streaming.bounds);
    while (cursor->bound < search->scene->streaming.bound_count &&
           !(search->any_hit && hit->instance != RS_NO_INDEX)) {
        const RS_GLOBAL rs_octree_bound *bound = &bounds[cursor->bound];
        const bool met = ray_meets_bound(ray, bound, hit->t);
        if (met && bound->instance != RS_NO_INDEX &&
            !search_instance(search, bound->instance, ray, cursor, hit))
            return false;
        const uint32_t next = met ? cursor->bound + 1 : bound->after;
        *cursor = octree_cursor_start();
        cursor->bound = next;
    }
    return true;
}

#endif
