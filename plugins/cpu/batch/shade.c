/* The shade kernel in batches. It sorts the paths by the lobes that they have hit, and takes each kind
 * through material evaluation and lighting. The further copies of the vertices that split gather in a second
 * batch. */
#include "plugins/cpu/batch/vertices.h"

#include "kernel_src/stages/shade.h"
#include "plugins/cpu/batch/columns.h"
#include "plugins/cpu/batch/kernels.h"

/* So many paths are sorted at once. With a power of two, the lists would compete for the same sets of the
 * cache. */
#define SORTED_PATHS (33 * BATCH_VERTICES)

typedef struct arrivals {
    uint32_t items[SORTED_PATHS], roles[SORTED_PATHS], materials[SORTED_PATHS];
} arrivals;

typedef struct shader {
    vertex_batch first, further;
    arrivals of_kind[BATCH_KINDS];
    uint32_t counts[BATCH_KINDS];
} shader;

_Static_assert(sizeof(shader) <= RS_SCRATCH_BYTES, "it lives in the stream's scratch memory");

RS_DEVICE batch_kind kind_of(const rs_queue *queue, rs_arrival arrival) {
    const rs_material_data *material =
        &RS_SCENE_TABLE(rs_material_data, queue->scene, materials)[arrival.material];
    if (arrival.role & RS_VERTEX_GENERAL)
        return material->flags & RS_MATERIAL_RARE ? RARE : GENERAL;
    if (!(arrival.role & RS_VERTEX_BASIC))
        return arrival.role & RS_VERTEX_HIT ? MATTE : ESCAPED;
    return scene_uses(queue, RS_USES_MAPS) && material->normal_texture != RS_NO_INDEX ? MAPPED
           : material->flags & RS_MATERIAL_LAMBERT                                    ? MATTE
                                                                                      : GLOSSY;
}

RS_DEVICE_COLD bool arrive_apart(const rs_call *call, uint32_t item) {
    rs_queue queue = queue_of(call);
    queue.time = path_time(&queue, item);
    return arrive(&queue, item);
}

RS_DEVICE_COLD void pass_all_lamps(const rs_call *call, uint32_t count) {
    rs_queue queue = queue_of(call);
    for (uint32_t item = 0; item < count; item++) {
        queue.time = path_time(&queue, item);
        pass_lamps(&queue, item);
    }
}

RS_DEVICE void sort_paths(const rs_call *call, uint32_t first, uint32_t end, uint32_t compiled,
                          shader *restrict all) {
    const rs_queue queue = queue_using(call, compiled);
    memset(all->counts, 0, sizeof all->counts);
    for (uint32_t i = first; i < end; i++) {
        const uint32_t item = shaded_path(call, i);
        if (arrival_is_eventful(&queue, item) && !arrive_apart(call, item))
            continue;
        const rs_arrival arrival = arrival_of(&queue, item);
        if (arrival.role & RS_VERTEX_STILL) {
            const rs_hit hit = path_pool(&queue).hit[item];
            RS_PREFETCH(RS_OFFSET(rs_corner_numbers, queue.geometry, hit_instance(&queue, hit)->indices) +
                        hit.primitive);
        }
        const batch_kind kind = kind_of(&queue, arrival);
        const uint32_t place = all->counts[kind]++;
        all->of_kind[kind].items[place] = item;
        all->of_kind[kind].roles[place] = arrival.role;
        all->of_kind[kind].materials[place] = arrival.material;
    }
}

RS_DEVICE void move_words(vertex_batch *to, size_t to_first, const vertex_batch *from, size_t from_first,
                          wide_int sources, lane_mask moved, size_t first_word, size_t end_word) {
#pragma GCC unroll 4
    for (size_t word = first_word; word < end_word; word++) {
        uint32_t *lanes = &to->words[word][to_first];
        wide_store(lanes, blend_int(moved, wide_permute(wide_load(&from->words[word][from_first]), sources),
                                    wide_load(lanes)));
    }
}

/* Appends copies of the vertices in one vector, from the copy `least` on. They differ only in their number.
 */
RS_DEVICE void append_copies(const rs_queue *queue, const vertex_batch *from, size_t first, uint32_t least,
                             vertex_batch *to) {
    /* These have room in front, so that they can be read in step with the lanes of `to`. */
    uint32_t sources[(RS_MOST_BRANCHES + 2) * WIDE_LANES + RS_MOST_BRANCHES],
        numbers[sizeof sources / sizeof *sources];
    const wide_int copies = wide_load(&from->words[WORDS_BEFORE(cell.copies)][first]);
    uint32_t lanes = set_lanes(wide_load(&from->words[WORDS_BEFORE(role)][first])) &
                     set_lanes(copies - (int32_t)least) & live_lanes((uint32_t)first, from->count);
    size_t done = to->count % WIDE_LANES, end = done;
    wide_store(sources, wide_int_splat(0));
    wide_store(numbers, wide_int_splat(0));
    for (; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = _tzcnt_u32(lanes);
        for (uint32_t copy = 0; copy < RS_MOST_BRANCHES; copy += WIDE_LANES) {
            wide_store(sources + end + copy, wide_int_splat((int32_t)lane));
            wide_store(numbers + end + copy, lane_numbers() + (int32_t)(least + copy));
        }
        end += from->words[WORDS_BEFORE(cell.copies)][first + lane] - least;
    }
    wide_store(sources + end, wide_int_splat(0));
    wide_store(numbers + end, wide_int_splat(0));
    while (done < end) {
        const size_t start = done / WIDE_LANES * WIDE_LANES, to_first = to->count / WIDE_LANES * WIDE_LANES;
        const lane_mask moved =
            lanes_lack(lane_numbers() - (int32_t)(done - start), wide_int_splat(INT32_MIN));
        const wide_int picks = wide_load(sources + start);
        move_words(to, to_first, from, first, picks, moved, WORDS_BEFORE(surface),
                   WORDS_BEFORE(surface.from_outside));
        move_words(to, to_first, from, first, picks, moved, WORDS_BEFORE(role), WORDS_BEFORE(copy));
        move_words(to, to_first, from, first, picks, moved, WORDS_BEFORE(path), words_kept(from->kind));
        uint32_t *copy = &to->words[WORDS_BEFORE(copy)][to_first];
        wide_store(copy, blend_int(moved, wide_load(numbers + start), wide_load(copy)));
        const size_t stop = end < start + WIDE_LANES ? end : start + WIDE_LANES;
        to->count += (uint32_t)(stop - done);
        done = stop;
        if (to->count == BATCH_VERTICES) {
            RS_FOR_INSTRUCTIONS(rs_light_batch)(queue, to);
            to->count = 0;
        }
    }
}

RS_DEVICE_COLD void shade_kind(const rs_queue *queue, batch_kind kind, shader *all) {
    vertex_batch *batch = &all->first, *further = &all->further;
    const arrivals *listed = &all->of_kind[kind];
    const bool splits = queue->values.most_branches > 1 && kind != ESCAPED;
    batch->kind = further->kind = kind;
    further->count = 0;
    for (uint32_t first = 0; first < all->counts[kind]; first += BATCH_VERTICES) {
        batch->count = min_u(all->counts[kind] - first, BATCH_VERTICES);
        memcpy(batch->words[WORDS_BEFORE(item)], listed->items + first, sizeof *batch->words);
        memcpy(batch->words[WORDS_BEFORE(role)], listed->roles + first, sizeof *batch->words);
        memcpy(batch->words[WORDS_BEFORE(surface.material)], listed->materials + first, sizeof *batch->words);
        if (kind != ESCAPED)
            RS_FOR_INSTRUCTIONS(rs_evaluate_batch)(queue, batch);
        /* A batch that is far from full joins the copies. */
        const bool joins = splits && batch->count <= BATCH_VERTICES / 2;
        for (size_t lane = 0; splits && lane < batch->count; lane += WIDE_LANES)
            append_copies(queue, batch, lane, joins ? 0 : 1, further);
        if (!joins)
            RS_FOR_INSTRUCTIONS(rs_light_batch)(queue, batch);
    }
    if (further->count > 0)
        RS_FOR_INSTRUCTIONS(rs_light_batch)(queue, further);
}

void RS_FOR_INSTRUCTIONS(rs_batched_shade)(const void *values, void *const *buffers, uint32_t items) {
    const rs_call call = call_of(values, buffers);
    const rs_queue queue = queue_of(&call);
    shader *all = buffers[RS_SCRATCH_BUFFER];
    items = min_u(items, queued_paths(&queue));
    if (scene_uses(&queue, RS_USES_SPHERE_LAMPS))
        pass_all_lamps(&call, items);
    for (uint32_t first = 0; first < items; first += SORTED_PATHS) {
        const uint32_t end = min_u(first + SORTED_PATHS, items);
        if (scene_uses(&queue, ~RS_USES_LEAN))
            sort_paths(&call, first, end, RS_USES_ALL, all);
        else
            sort_paths(&call, first, end, RS_USES_LEAN, all);
        for (batch_kind kind = ESCAPED; kind < BATCH_KINDS; kind++)
            shade_kind(&queue, kind, all);
    }
}
