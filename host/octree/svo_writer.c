/* Every level is a sequence of sibling groups, which is cut into pages between groups. The levels above the
 * bricks are built along the path to the latest one. All ten are, and those above the root are dropped. */
#include "host/octree/svo_writer.h"

#include "host/base/system.h"
#include "host/octree/svo_format.h"

#include <errno.h>
#include <stdatomic.h>

enum {
    BRICK_LEVEL = RS_OCTREE_MAX_LEVELS - BRICK_LEVELS, /* That of a brick's root. */
    DRAFTS_PER_THREAD = 32,                            /* Enough work to be worth starting a thread for. */
    MAX_COMPRESSORS = 16
};

typedef struct level_state {
    svo_draft page;
    ARRAY(svo_entry) entries;
    /* The siblings so far. Above the bricks, the last one is still growing, and `sum` is its own. */
    uint64_t masks[64];
    cell_value cells[64 * 64];
    uint32_t node_count, cell_count;
    blend sum;
} level_state;

struct svo_writer {
    svo_target target;
    svo_directory directory;
    svo_report report;
    uint32_t cell_bytes;
    uint64_t offset, last_key;
    level_state levels[RS_OCTREE_MAX_LEVELS];
    svo_draft sealed[DRAFTS_PER_THREAD * MAX_COMPRESSORS];
    size_t sealed_count;
    ZSTD_CCtx *compressors[MAX_COMPRESSORS];
    atomic_bool out_of_memory;
};

svo_writer *svo_writer_start(const svo_target *target, const svo_description *description, rs_error *error) {
    svo_writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        (void)FAIL_MEMORY(error, target->path);
        return NULL;
    }
    writer->target = *target;
    writer->target.threads = MIN(target->threads, MAX_COMPRESSORS);
    svo_description *about = &writer->directory.description;
    *about = *description;
    about->has[SVO_MASKS] = true;
    about->voxels = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        about->low[axis] = VOXEL_RANGE;
        about->high[axis] = 0;
    }
    for (size_t s = SVO_MASKS + 1; s < SVO_STREAM_COUNT; s++)
        if (about->has[s])
            writer->directory.channels[writer->directory.channel_count++] = (uint8_t)s;
    writer->cell_bytes = svo_cell_bytes(about);
    uint8_t preamble[SVO_PREAMBLE_BYTES] = SVO_MAGIC;
    svo_put(preamble + SVO_MAGIC_BYTES, SVO_VERSION, 4);
    fwrite(preamble, 1, sizeof preamble, target->stream);
    writer->offset = sizeof preamble;
    return writer;
}

static void encode_share(void *context, size_t thread) {
    svo_writer *writer = context;
    ZSTD_CCtx **compressor = &writer->compressors[thread];
    if (!*compressor)
        *compressor = ZSTD_createCCtx();
    for (size_t i = thread; i < writer->sealed_count; i += writer->target.threads)
        if (!*compressor || !svo_encode_page(*compressor, &writer->directory.description, &writer->sealed[i]))
            writer->out_of_memory = true;
}

static bool check_stream(const svo_writer *writer, rs_error *error) {
    return !ferror(writer->target.stream) ||
           FAIL_RUNTIME(error, "%s: cannot write: %s", writer->target.path, strerror(errno));
}

static bool write_sealed(svo_writer *writer, rs_error *error) {
    parallel_for(writer->target.threads, writer->target.threads, encode_share, writer);
    for (svo_draft *page = writer->sealed; page < writer->sealed + writer->sealed_count; page++) {
        page->entry.offset = writer->offset;
        if (writer->out_of_memory || !ARRAY_PUSH(&writer->levels[page->entry.level].entries, page->entry))
            return FAIL_MEMORY(error, writer->target.path);
        fwrite(page->stored, 1, page->entry.stored_bytes, writer->target.stream);
        writer->offset += page->entry.stored_bytes;
        for (size_t s = 0; s < SVO_STREAM_COUNT; s++)
            writer->report.stream_bytes[s] += page->stream_bytes[s];
    }
    writer->sealed_count = 0;
    return check_stream(writer, error);
}

/* Swaps the level's page for an empty one. */
static bool seal(svo_writer *writer, uint32_t level, rs_error *error) {
    svo_draft *page = &writer->levels[level].page;
    const svo_draft spare = writer->sealed[writer->sealed_count];
    page->entry.level = (uint16_t)level;
    writer->sealed[writer->sealed_count++] = *page;
    *page = (svo_draft){.masks = spare.masks, .cells = spare.cells, .stored = spare.stored};
    return writer->sealed_count < DRAFTS_PER_THREAD * writer->target.threads || write_sealed(writer, error);
}

static bool add_group(svo_writer *writer, uint32_t level, const uint64_t *masks, size_t node_count,
                      const cell_value *cells, size_t cell_count, rs_error *error) {
    svo_draft *page = &writer->levels[level].page;
    svo_entry *entry = &page->entry;
    if (!svo_page_fits(entry->node_count + node_count, entry->cell_count + cell_count, writer->cell_bytes) &&
        !seal(writer, level, error))
        return false;
    if (!page->masks) {
        page->masks = allocate_array(SVO_MAX_NODES, sizeof *masks);
        page->cells = allocate_array(
            writer->cell_bytes ? RS_OCTREE_PAGE_BYTES / writer->cell_bytes : UINT16_MAX, sizeof *cells);
        page->stored = malloc(SVO_MAX_STORED_BYTES);
    }
    if (!page->masks || !page->cells || !page->stored)
        return FAIL_MEMORY(error, writer->target.path);
    memcpy(page->masks + entry->node_count, masks, node_count * sizeof *masks);
    memcpy(page->cells + entry->cell_count, cells, cell_count * sizeof *cells);
    entry->node_count = (uint16_t)(entry->node_count + node_count);
    entry->cell_count = (uint16_t)(entry->cell_count + cell_count);
    return true;
}

static bool close_group(svo_writer *writer, uint32_t level, rs_error *error) {
    level_state *state = &writer->levels[level];
    const bool ok =
        add_group(writer, level, state->masks, state->node_count, state->cells, state->cell_count, error);
    state->node_count = state->cell_count = 0;
    return ok;
}

/* The cell of the node at `level` in which a brick lies. */
static uint32_t cell_of(uint64_t key, uint32_t level) {
    return key >> (6 * (BRICK_LEVEL - 1 - level)) & 63;
}

/* Makes the finished node at `level`, which holds the latest brick, a cell of its parent. */
static void add_to_parent(svo_writer *writer, uint32_t level, const blend *sum) {
    level_state *parent = &writer->levels[level - 1];
    parent->masks[parent->node_count - 1] |= (uint64_t)1 << cell_of(writer->last_key, level - 1);
    parent->cells[parent->cell_count++] = blend_mean(sum, &writer->target.rounding);
    blend_add(&parent->sum, sum);
}

/* Finishes the growing nodes from the lowest up to the one at level `top`. */
static bool close_nodes(svo_writer *writer, uint32_t top, rs_error *error) {
    for (uint32_t level = BRICK_LEVEL; level-- > top;) {
        if (!close_group(writer, level + 1, error))
            return false;
        if (level > 0)
            add_to_parent(writer, level, &writer->levels[level].sum);
    }
    return true;
}

static bool move_to(svo_writer *writer, uint64_t key, rs_error *error) {
    uint32_t first_new = 0;
    if (writer->directory.description.voxels) {
        for (first_new = 1; first_new < BRICK_LEVEL; first_new++)
            if (cell_of(key, first_new - 1) != cell_of(writer->last_key, first_new - 1))
                break;
        if (!close_nodes(writer, first_new, error))
            return false;
    }
    for (level_state *state = writer->levels + first_new; state < writer->levels + BRICK_LEVEL; state++) {
        state->masks[state->node_count++] = 0;
        state->sum = (blend){0};
    }
    writer->last_key = key;
    return true;
}

/* Adds the groups of one of a brick's lower levels: one for each node of the level above. */
static bool add_groups(svo_writer *writer, const subtree *tree, uint32_t depth, rs_error *error) {
    const uint64_t *masks = tree->levels[depth].masks.data;
    const cell_value *cells = tree->levels[depth].cells.data;
    for (size_t parent = 0; parent < tree->levels[depth - 1].masks.count; parent++) {
        const size_t node_count = mask_count(tree->levels[depth - 1].masks.data[parent]);
        size_t cell_count = 0;
        for (size_t i = 0; i < node_count; i++)
            cell_count += mask_count(masks[i]);
        if (!add_group(writer, BRICK_LEVEL + depth, masks, node_count, cells, cell_count, error))
            return false;
        masks += node_count;
        cells += cell_count;
    }
    return true;
}

bool svo_writer_add(svo_writer *writer, uint64_t key, const subtree *tree, rs_error *error) {
    if (!tree->levels[0].masks.count)
        return true;
    if (!move_to(writer, key, error) || !add_groups(writer, tree, 1, error) ||
        !add_groups(writer, tree, 2, error))
        return false;
    level_state *state = &writer->levels[BRICK_LEVEL];
    state->masks[state->node_count++] = tree->levels[0].masks.data[0];
    memcpy(state->cells + state->cell_count, tree->levels[0].cells.data,
           tree->levels[0].cells.count * sizeof(cell_value));
    state->cell_count += (uint32_t)tree->levels[0].cells.count;
    add_to_parent(writer, BRICK_LEVEL, &tree->sum);

    svo_description *about = &writer->directory.description;
    about->voxels += tree->levels[BRICK_LEVELS - 1].cells.count;
    for (unsigned axis = 0; axis < 3; axis++) {
        const uint32_t start = BRICK_SIDE * key_coordinate(key, axis);
        if (start + tree->low[axis] < about->low[axis])
            about->low[axis] = start + tree->low[axis];
        if (start + tree->high[axis] > about->high[axis])
            about->high[axis] = start + tree->high[axis];
    }
    coding_error_add(&writer->report.error, &tree->error);
    return true;
}

static void choose_root(svo_description *about, bool may_move_origin) {
    uint32_t differing = 0, longest = 0;
    for (size_t axis = 0; axis < 3; axis++)
        differing |= (about->high[axis] - 1) ^ (may_move_origin ? about->low[axis] : 0);
    about->levels = 1;
    while (differing >> (2 * about->levels))
        about->levels++;
    for (size_t axis = 0; axis < 3; axis++) {
        const uint32_t start = about->low[axis] >> (2 * about->levels) << (2 * about->levels);
        about->origin[axis] += start * about->voxel_size;
        about->low[axis] -= start;
        about->high[axis] -= start;
        longest = MAX(about->high[axis] - about->low[axis], longest);
    }
    about->resolution = about->resolution ? about->resolution : longest;
}

bool svo_writer_finish(svo_writer *writer, svo_report *report, rs_error *error) {
    svo_directory *directory = &writer->directory;
    if (!directory->description.voxels)
        return FAIL_INPUT(error, "%s: the octree would have no voxels", writer->target.path);
    choose_root(&directory->description, writer->target.may_move_origin);
    const uint32_t root_level = RS_OCTREE_MAX_LEVELS - directory->description.levels;
    bool ok = close_nodes(writer, 0, error) && close_group(writer, 0, error);
    for (uint32_t level = root_level; ok && level < RS_OCTREE_MAX_LEVELS; level++)
        ok = seal(writer, level, error);
    ok = ok && write_sealed(writer, error);
    for (uint32_t level = root_level; ok && level < RS_OCTREE_MAX_LEVELS; level++) {
        for (size_t i = 0; ok && i < writer->levels[level].entries.count; i++) {
            svo_entry entry = writer->levels[level].entries.data[i];
            entry.level = (uint16_t)(level - root_level);
            ok = ARRAY_PUSH(&directory->entries, entry) || FAIL_MEMORY(error, writer->target.path);
        }
        ARRAY_FREE(&writer->levels[level].entries);
    }
    directory->description.pages = directory->entries.count;
    if (!ok || !svo_write_directory(directory, writer->offset, writer->target.stream, error))
        return false;
    fflush(writer->target.stream);
    *report = writer->report;
    report->description = directory->description;
    return check_stream(writer, error);
}

static void free_draft(svo_draft *draft) {
    free(draft->masks);
    free(draft->cells);
    free(draft->stored);
}

void svo_writer_free(svo_writer *writer) {
    if (!writer)
        return;
    for (size_t level = 0; level < RS_OCTREE_MAX_LEVELS; level++) {
        free_draft(&writer->levels[level].page);
        free(writer->levels[level].entries.data);
    }
    for (size_t i = 0; i < COUNT_OF(writer->sealed); i++)
        free_draft(&writer->sealed[i]);
    for (size_t i = 0; i < MAX_COMPRESSORS; i++)
        ZSTD_freeCCtx(writer->compressors[i]);
    free(writer->directory.entries.data);
    free(writer);
}
