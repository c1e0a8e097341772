/* Builds the light tree from the top. A node's emitters are split into eight clusters by always dividing the
 * costliest, where cost is power times squared size (after Conty Estevez and Kulla 2018). */
#include "plugins/sdk/scene/emitters.h"

#include <assert.h>
#include <stdlib.h>

#define BINS 16

static_assert(sizeof(rs_light_node) % RS_OFFSET_UNIT == 0, "nodes appended to a blob are an array");

typedef struct extent {
    rs_vec3 low, high;
    double power;
} extent;

typedef struct item {
    extent extent;
    uint32_t emitter;
} item;

typedef struct cluster {
    item *items;
    uint32_t count;
    extent extent;
} cluster;

typedef struct tree_builder {
    rs_listed_emitter *emitters;
    rs_blob nodes;
    uint32_t node_count;
    cluster *pending; /* For each node, what lies under it. */
} tree_builder;

static const extent nothing = {{RS_FAR, RS_FAR, RS_FAR}, {-RS_FAR, -RS_FAR, -RS_FAR}, 0};

static extent merge(extent a, extent b) {
    return (extent){min3(a.low, b.low), max3(a.high, b.high), a.power + b.power};
}

static rs_vec3 centre_of(extent e) {
    return mix3(e.low, e.high, 0.5f);
}

static double cost_of(extent e) {
    return e.power * dot3(sub3(e.high, e.low), sub3(e.high, e.low));
}

float rs_emitter_hull(const rs_emitter *emitter, rs_vec3 *points) {
    if (emitter->kind & RS_EMITTER_ROUND) {
        points[0] = points[1] = points[2] = points[3] = emitter->corner;
        return emitter->size;
    }
    points[0] = emitter->corner;
    points[1] = add3(emitter->corner, emitter->edge_u);
    points[2] = add3(emitter->corner, emitter->edge_v);
    points[3] = emitter->kind & RS_EMITTER_FOUR_SIDED ? add3(points[1], emitter->edge_v) : points[0];
    return 0;
}

static extent emitter_extent(const rs_listed_emitter *listed) {
    rs_vec3 points[4];
    const rs_vec3 margin = splat3(rs_emitter_hull(&listed->emitter, points));
    extent whole = nothing;
    for (int i = 0; i < 4; i++)
        whole = merge(whole, (extent){sub3(points[i], margin), add3(points[i], margin), 0});
    whole.power = listed->power;
    return whole;
}

static cluster make_cluster(item *items, uint32_t count) {
    cluster made = {items, count, nothing};
    for (uint32_t i = 0; i < count; i++)
        made.extent = merge(made.extent, items[i].extent);
    return made;
}

static uint32_t bin_of(const cluster *whole, const item *one, uint32_t axis) {
    const float low = component3(whole->extent.low, axis);
    const float share =
        (component3(centre_of(one->extent), axis) - low) / (component3(whole->extent.high, axis) - low);
    return (uint32_t)clamp_f(share * BINS, 0, BINS - 1);
}

/* Orders the items so that the cheapest split is between two runs, and returns the first's length. */
static uint32_t partition(const cluster *whole) {
    double best_cost = INFINITY;
    uint32_t best_axis = 0;
    uint32_t best_bin = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        extent bins[BINS];
        extent above[BINS];
        for (uint32_t bin = 0; bin < BINS; bin++)
            bins[bin] = nothing;
        for (uint32_t i = 0; i < whole->count; i++) {
            extent *bin = &bins[bin_of(whole, &whole->items[i], axis)];
            *bin = merge(*bin, whole->items[i].extent);
        }
        for (uint32_t bin = BINS; bin-- > 0;)
            above[bin] = merge(bins[bin], bin + 1 < BINS ? above[bin + 1] : nothing);
        extent below = nothing;
        for (uint32_t bin = 1; bin < BINS; bin++) {
            below = merge(below, bins[bin - 1]);
            if (below.power > 0 && above[bin].power > 0 && cost_of(below) + cost_of(above[bin]) < best_cost) {
                best_cost = cost_of(below) + cost_of(above[bin]);
                best_axis = axis;
                best_bin = bin;
            }
        }
    }
    uint32_t first = 0;
    for (uint32_t i = 0; i < whole->count; i++)
        if (bin_of(whole, &whole->items[i], best_axis) < best_bin) {
            const item moved = whole->items[i];
            whole->items[i] = whole->items[first];
            whole->items[first++] = moved;
        }
    return first > 0 ? first : whole->count / 2;
}

/* A cluster that fits into one node is split last, or that node would be left half empty. */
static double split_priority(const cluster *candidate) {
    return cost_of(candidate->extent) * (candidate->count > RS_LIGHT_CHILDREN ? 1 : 1e-3);
}

static uint32_t divide(cluster whole, cluster *parts) {
    uint32_t count = 1;
    parts[0] = whole;
    for (; count < RS_LIGHT_CHILDREN; count++) {
        cluster *costliest = NULL;
        for (cluster *part = parts; part < parts + count; part++) {
            const uint32_t room = RS_LIGHT_CHILDREN - count + 1;
            const bool worth_it = part->count > RS_LIGHT_CHILDREN || (part->count > 1 && part->count <= room);
            if (worth_it && (!costliest || split_priority(part) > split_priority(costliest)))
                costliest = part;
        }
        if (!costliest)
            break;
        const uint32_t first = partition(costliest);
        parts[count] = make_cluster(costliest->items + first, costliest->count - first);
        *costliest = make_cluster(costliest->items, first);
    }
    return count;
}

/* Whether an emitter's light has a direction worth knowing. */
static bool is_directed(const rs_emitter *emitter) {
    const float widest_beam = 0.1f; /* As a cosine. */
    return emitter->kind & RS_EMITTER_SPOT ? emitter->edge_u.x > widest_beam
                                           : !(emitter->kind & RS_EMITTER_ROUND);
}

/* A spot counts as the flat emitter that sends as much light in all. */
static double directed_power(const rs_listed_emitter *listed) {
    const double cosine = listed->emitter.kind & RS_EMITTER_SPOT ? listed->emitter.edge_u.x : 0;
    return is_directed(&listed->emitter) ? listed->power * fmax(1 - cosine * cosine, 1e-8) : 0;
}

/* A two-sided emitter's normal may as well be its opposite. */
static rs_vec3 normal_near(const rs_listed_emitter *listed, rs_vec3 axis) {
    const rs_vec3 normal = listed->emitter.normal;
    return listed->back_share == 1 && dot3(normal, axis) < 0 ? negate3(normal) : normal;
}

/* The sine of the angle from `axis` that holds all light of a cluster of spots; 1 if it takes 90 degrees. */
static double beam_sine(const rs_listed_emitter *emitters, const cluster *part, rs_vec3 axis) {
    double widest = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        const rs_emitter *spot = &emitters[part->items[i].emitter].emitter;
        if (!(spot->kind & RS_EMITTER_SPOT) || !(length3(axis) > 0.1f))
            return 1;
        widest = fmax(widest, acosf(spot->edge_u.x) +
                                  atan2f(length3(cross3(axis, spot->normal)), dot3(axis, spot->normal)));
    }
    const double rounding = 2e-3;
    return sin(fmin(widest + rounding, M_PI / 2));
}

/* Sums up which way a child's emitters shine, with their power as a share of `whole_power`. */
static void aim_child(const rs_listed_emitter *emitters, const cluster *part, double whole_power,
                      rs_light_node *node, uint32_t child) {
    double directed = 0;
    double even = 0;
    double back = 0;
    double sum[3] = {0};
    rs_vec3 axis = splat3(0);
    for (uint32_t i = 0; i < part->count; i++) {
        const rs_listed_emitter *listed = &emitters[part->items[i].emitter];
        const double power = directed_power(listed);
        const rs_vec3 normal = normal_near(listed, axis);
        directed += power;
        even += power > 0 ? 0 : listed->power;
        back += power * listed->back_share;
        for (uint32_t k = 0; k < 3; k++)
            sum[k] += power * component3(normal, k);
        if (power > 0)
            axis = vec3((float)(sum[0] / directed), (float)(sum[1] / directed), (float)(sum[2] / directed));
    }
    const double total = directed + even;
    const float share = (float)(directed / total);
    const float spread = safe_sqrt(1 - dot3(axis, axis));
    const double sine = beam_sine(emitters, part, axis);
    node->power[child] = max_f((float)(total / (sine * sine) / whole_power), 1e-12f);
    node->spread[child] = share * spread + 1e-3f;
    /* A stray emitter may face away from all the others. */
    node->even_share[child] = (float)(even / total) + (part->count > 1 ? 0.02f * spread + 1e-4f : 0);
    node->back_share[child] = directed > 0 ? (float)(back / directed) : 0;
    axis = scale3(axis, share);
    node->beam[child] = (float)(1 - sine * sine) * dot3(axis, axis);
    node->axis_x[child] = axis.x;
    node->axis_y[child] = axis.y;
    node->axis_z[child] = axis.z;
}

/* Needs the child's axis. */
static void bound_child(const rs_listed_emitter *emitters, const cluster *part, rs_light_node *node,
                        uint32_t child) {
    const rs_vec3 axis = vec3(node->axis_x[child], node->axis_y[child], node->axis_z[child]);
    const rs_vec3 centre = centre_of(part->extent);
    const rs_vec3 half_sides = max3(sub3(part->extent.high, centre), sub3(centre, part->extent.low));
    float radius = 0;
    float depth = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        const rs_emitter *emitter = &emitters[part->items[i].emitter].emitter;
        rs_vec3 points[4];
        const float margin = rs_emitter_hull(emitter, points);
        for (int corner = 0; corner < 4; corner++) {
            const rs_vec3 offset = sub3(points[corner], centre);
            radius = max_f(radius, length3(offset) + margin);
            depth = max_f(depth, fabsf(dot3(offset, axis)) + margin * length3(axis));
        }
        const bool is_ball = margin > 0 && !(emitter->kind & (RS_EMITTER_GROUP | RS_EMITTER_MOVING_FACE));
        node->solid_lamps |= (uint32_t)(is_ball || (emitter->kind & RS_EMITTER_PANEL)) << child;
    }
    node->x[child] = centre.x;
    node->y[child] = centre.y;
    node->z[child] = centre.z;
    node->half_x[child] = half_sides.x;
    node->half_y[child] = half_sides.y;
    node->half_z[child] = half_sides.z;
    node->radius[child] = radius * 1.0001f;
    node->depth[child] = depth;
}

static bool add_node(tree_builder *builder, cluster under, uint32_t parent, rs_error *error) {
    rs_light_node node = {.parent = parent};
    for (uint32_t child = 0; child < RS_LIGHT_CHILDREN; child++)
        node.spread[child] = node.radius[child] = 1; /* An unused child must not divide 0 by 0. */
    uint32_t offset;
    builder->pending[builder->node_count++] = under;
    return rs_blob_append(&builder->nodes, &node, sizeof node, &offset, error);
}

static bool fill_node(tree_builder *builder, uint32_t index, rs_error *error) {
    cluster parts[RS_LIGHT_CHILDREN];
    const cluster whole = builder->pending[index];
    const uint32_t count = divide(whole, parts);
    for (uint32_t child = 0; child < count; child++) {
        const cluster *part = &parts[child];
        const uint32_t place = index * RS_LIGHT_CHILDREN + child;
        rs_light_node *node = (rs_light_node *)rs_blob_at(&builder->nodes, 0) + index;
        aim_child(builder->emitters, part, whole.extent.power, node, child);
        bound_child(builder->emitters, part, node, child);
        node->child[child] = part->count == 1 ? RS_LIGHT_LEAF | part->items[0].emitter : builder->node_count;
        if (part->count == 1)
            builder->emitters[part->items[0].emitter].emitter.leaf = place;
        else if (!add_node(builder, *part, place, error))
            return false;
    }
    return true;
}

/* Sets each emitter's `leaf`. */
static bool pack_tree(rs_packed_scene *packed, rs_listed_emitter *emitters, uint32_t count, uint32_t *offset,
                      rs_error *error) {
    item *items = rs_allocate(count, sizeof *items, "the light tree", error);
    tree_builder builder = {.emitters = emitters,
                            .pending = rs_allocate(count, sizeof(cluster), "the light tree", error)};
    bool ok = items && builder.pending;
    for (uint32_t i = 0; ok && i < count; i++)
        items[i] = (item){emitter_extent(&emitters[i]), i};
    ok = ok && add_node(&builder, make_cluster(items, count), RS_NONE, error);
    for (uint32_t index = 0; ok && index < builder.node_count; index++)
        ok = fill_node(&builder, index, error);
    ok = ok && rs_blob_append(&packed->tables, builder.nodes.bytes, builder.nodes.size, offset, error);
    rs_blob_free(&builder.nodes);
    free(builder.pending);
    free(items);
    return ok;
}

bool rs_pack_emitters(rs_packed_scene *packed, const rs_emitter_list *list, uint32_t *emitters_offset,
                      uint32_t *nodes_offset, rs_error *error) {
    rs_listed_emitter *listed = rs_blob_at(&list->blob, 0);
    if (!pack_tree(packed, listed, list->count, nodes_offset, error) ||
        !rs_blob_reserve(&packed->tables, (uint64_t)list->count * sizeof(rs_emitter), emitters_offset, error))
        return false;
    rs_emitter *emitters = rs_blob_at(&packed->tables, *emitters_offset);
    for (uint32_t i = 0; i < list->count; i++)
        emitters[i] = listed[i].emitter;
    return true;
}
