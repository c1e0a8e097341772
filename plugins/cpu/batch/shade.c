/* The shade kernel in batches. It evaluates one material after the other, and gathers the vertices by their
 * lobes. A batch is lit when it is full. */
#include "plugins/cpu/batch/vertices.h"

#include "kernel_src/stages/shade.h"
#include "plugins/cpu/batch/kernels.h"
#include "plugins/cpu/batch/prefetch.h"

/* What a picture of an opaque product uses. Without the state for glass and media, a hit takes a quarter less
 * work. */
#define OPAQUE_USES                                                                                        \
    (RS_LIGHT_CLASSES | RS_USES_LIGHT_TREE | RS_USES_CAUSTIC_TARGETS | RS_USES_CUT_OUTS | RS_USES_MATTES | \
     RS_USES_PASSES | RS_USES_SINGLE_SIDED | RS_USES_RICH_MATERIALS)

typedef struct batches {
    vertex_batch of_kind[BATCH_KINDS];
    batch_work work;
    rs_vertex vertex; /* It is made in memory, since it is far larger than the registers. */
    batch_lighting *light;
} batches;

/* A batch is first cleared here, so that its idle lanes compute with harmless numbers. */
RS_DEVICE_COLD void start_batch(vertex_batch *batch, batch_kind kind) {
    memset(batch->words, 0,
           (max_u((uint32_t)words_kept(kind), (uint32_t)words_kept(MATTE)) - WORK_WORDS) *
               sizeof(word_lanes));
    batch->kind = kind;
}

/* The copies of a vertex differ only in their number. */
RS_DEVICE_COLD void append_copies(const rs_queue *queue, vertex_batch *batch, batches *all, uint32_t copies) {
    const size_t words = words_kept(batch->kind) - WORK_WORDS;
    for (uint32_t copy = 1; copy < copies;) {
        const uint32_t model = batch->count - 1;
        if (batch->count == BATCH_VERTICES)
            all->light(queue, batch, &all->work);
        const uint32_t count = min_u(copies - copy, BATCH_VERTICES - batch->count);
        for (uint32_t lane = batch->count; lane < batch->count + count; lane++) {
            for (size_t word = 0; word < words; word++)
                batch->words[word].lanes[lane] = batch->words[word].lanes[model];
            batch->words[WORDS_BEFORE(copy) - WORK_WORDS].lanes[lane] = copy++;
        }
        batch->count += count;
    }
}

/* Each call of append_vertex() has its kind as a constant. */
RS_DEVICE_COLD void add_vertex(const rs_queue *queue, const rs_vertex *vertex, batches *all) {
    const batch_kind kind = kind_of(vertex);
    vertex_batch *batch = &all->of_kind[kind];
    if (batch->kind != kind)
        start_batch(batch, kind);
    if (kind == ESCAPED)
        append_vertex(batch, ESCAPED, vertex);
    else if (kind == MATTE)
        append_vertex(batch, MATTE, vertex);
    else if (kind < GENERAL)
        append_vertex(batch, MAPPED, vertex);
    else if (kind == GENERAL)
        append_vertex(batch, GENERAL, vertex);
    else
        append_vertex(batch, RARE, vertex);
    if (vertex->copies > 1)
        append_copies(queue, batch, all, vertex->copies);
    if (batch->count == BATCH_VERTICES)
        all->light(queue, batch, &all->work);
}

/* Lists the places of some items' paths, first those that have hit triangles, and returns the number of
 * those. */
RS_DEVICE uint32_t order_paths(const rs_call *call, const rs_queue *queue, uint32_t first, uint32_t count,
                               uint32_t *places) {
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = shaded_path(call, first + i);
        const rs_hit hit = path_pool(queue).hit[place];
        /* Only one of the two is kept, and no branch is mispredicted. */
        places[front] = places[count - 1 - (i - front)] = place;
        front += hit.instance < RS_HIT_GONE && hits_triangle(queue, hit);
    }
    return front;
}

RS_DEVICE void shade_in_batches(const void *values, void *const *buffers, uint32_t items,
                                batch_lighting *light, uint32_t compiled) {
    const rs_call call = call_of(values, buffers);
    /* No other function sees the first, so the compiler knows which features it lacks. */
    rs_queue queue = queue_using(&call, compiled);
    const rs_queue shared = queue;
    batches all;
    all.light = light;
    all.vertex = (rs_vertex){0};
    memset(&all.work, 0, sizeof all.work);
    for (int kind = 0; kind < BATCH_KINDS; kind++) {
        all.of_kind[kind].count = 0;
        all.of_kind[kind].kind = BATCH_KINDS;
    }
    facets surfaces = {0};
    items = min_u(items, queued_paths(&queue));
    for (uint32_t first = 0; first < items; first += BATCH_ITEMS) {
        const uint32_t count = min_u(items - first, BATCH_ITEMS);
        uint32_t places[BATCH_ITEMS];
        const uint32_t on_triangles = order_paths(&call, &queue, first, count, places);
        if (queue.values.scene_is_large)
            prefetch_hits(&shared, places, on_triangles);
        prepare_facets(&shared, places, on_triangles, &surfaces);
        if (scene_uses(&queue, RS_USES_LEARNING))
            prefetch_cells(&shared, places, on_triangles, &surfaces);
        for (uint32_t i = 0; i < count; i++) {
            queue.time = path_time(&queue, places[i]);
            if (evaluate_material(&queue, places[i], prepared_surface(&surfaces, i, on_triangles),
                                  &all.vertex))
                add_vertex(&shared, &all.vertex, &all);
        }
    }
    for (int kind = 0; kind < BATCH_KINDS; kind++)
        if (all.of_kind[kind].count > 0)
            all.light(&shared, &all.of_kind[kind], &all.work);
}

RS_DEVICE_COLD void shade_with(const void *values, void *const *buffers, uint32_t items,
                               batch_lighting *light) {
    const uint32_t uses = ((const rs_values *)values)->trace.uses;
    if (!(uses & ~RS_USES_LEAN))
        shade_in_batches(values, buffers, items, light, RS_USES_LEAN);
    else if (!(uses & ~OPAQUE_USES))
        shade_in_batches(values, buffers, items, light, OPAQUE_USES);
    else if (!(uses & RS_USES_RARE_MATERIALS))
        shade_in_batches(values, buffers, items, light, ~RS_USES_RARE_MATERIALS);
    else
        shade_in_batches(values, buffers, items, light, RS_USES_ALL);
}

void rs_batched_shade_avx2(const void *values, void *const *buffers, uint32_t items) {
    shade_with(values, buffers, items, rs_light_batch_avx2);
}

void rs_batched_shade_avx512(const void *values, void *const *buffers, uint32_t items) {
    shade_with(values, buffers, items, rs_light_batch_avx512);
}
