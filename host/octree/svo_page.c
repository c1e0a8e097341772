/* The coding of one page. Each channel's bytes are split into planes, and each value is stored as its
 * difference from the cell before, which decodes in a few cycles a cell and leaves zstd mostly zeros. */
#include "host/octree/svo_format.h"

const svo_stream svo_streams[SVO_STREAM_COUNT] = {
    [SVO_MASKS] = {"geometry", 0},
    [SVO_COLOR] = {"color", 3},
    [SVO_NORMAL] = {"normal", 2},
    [SVO_MATERIAL] = {"material", 1},
};

uint32_t svo_cell_bytes(const svo_description *description) {
    uint32_t bytes = 0;
    for (size_t s = 0; s < SVO_STREAM_COUNT; s++)
        bytes += description->has[s] ? svo_streams[s].cell_bytes : 0;
    return bytes;
}

static size_t plain_bytes(size_t stream, const svo_entry *entry) {
    return stream == SVO_MASKS ? 8U * entry->node_count : svo_streams[stream].cell_bytes * entry->cell_count;
}

static void predict(size_t stream, const svo_draft *draft, uint8_t *plain) {
    const size_t count = draft->entry.cell_count;
    for (size_t i = 0; stream == SVO_MASKS && i < draft->entry.node_count; i++)
        svo_put(plain + 8 * i, draft->masks[i], 8);
    cell_value last = {0};
    for (size_t i = 0; stream != SVO_MASKS && i < count; i++) {
        const cell_value cell = draft->cells[i];
        if (stream == SVO_COLOR) {
            const int green = cell.color[1] - last.color[1];
            plain[i] = (uint8_t)green;
            plain[count + i] = (uint8_t)(cell.color[0] - last.color[0] - green);
            plain[2 * count + i] = (uint8_t)(cell.color[2] - last.color[2] - green);
        } else if (stream == SVO_NORMAL) {
            plain[i] = (uint8_t)(cell.normal[0] - last.normal[0]);
            plain[count + i] = (uint8_t)(cell.normal[1] - last.normal[1]);
        } else {
            plain[i] = (uint8_t)(cell.material - last.material);
        }
        last = cell;
    }
}

bool svo_encode_page(ZSTD_CCtx *compressor, const svo_description *description, svo_draft *draft) {
    uint8_t plain[RS_OCTREE_PAGE_BYTES];
    size_t size = 0;
    /* Short matches in noisy differences save nothing, and are slower to decode than literals. */
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_minMatch, 7);
    for (size_t s = 0; s < SVO_STREAM_COUNT; s++) {
        draft->stream_bytes[s] = 0;
        if (!description->has[s])
            continue;
        predict(s, draft, plain);
        const size_t length =
            ZSTD_compress2(compressor, draft->stored + size + 2, SVO_MAX_STORED_BYTES - size - 2, plain,
                           plain_bytes(s, &draft->entry));
        if (ZSTD_isError(length))
            return false;
        svo_put(draft->stored + size, length, 2);
        draft->stream_bytes[s] = (uint32_t)length + 2;
        size += length + 2;
    }
    draft->entry.stored_bytes = (uint32_t)size;
    draft->entry.checksum = XXH3_64bits(draft->stored, size);
    return true;
}

static const char *restore_nodes(const svo_directory *directory, const svo_entry *entry, const uint8_t *plain,
                                 rs_octree_node *nodes) {
    byte_cursor masks = cursor_over(plain, plain_bytes(SVO_MASKS, entry));
    uint32_t cells = 0, child_page = entry->child_page, first_child = entry->first_child;
    for (size_t i = 0; i < entry->node_count; i++) {
        const uint64_t mask = cursor_u64(&masks);
        const uint32_t count = mask_count(mask);
        nodes[i] = (rs_octree_node){mask, child_page, (uint16_t)first_child, (uint16_t)cells};
        cells += count;
        if (count == 0)
            return "a node is empty";
        if (cells > entry->cell_count)
            return "a link is out of range: the nodes have more cells than the index says";
        if (child_page == RS_NONE)
            continue;
        /* The next level has as many nodes as this one has cells, so `child_page` is one of its pages. */
        const uint32_t siblings = directory->entries.data[child_page].node_count;
        first_child += count;
        if (first_child > siblings)
            return "a link is out of range: a node's children run past the end of their page";
        if (first_child == siblings) {
            child_page++;
            first_child = 0;
        }
    }
    return cells == entry->cell_count ? NULL : "the nodes have fewer cells than the index says";
}

static void restore_colors(const uint8_t *restrict plain, size_t count, uint8_t *restrict colors) {
    uint8_t green = 0, red_excess = 0, blue_excess = 0;
    for (size_t i = 0; i < count; i++) {
        green = (uint8_t)(green + plain[i]);
        red_excess = (uint8_t)(red_excess + plain[count + i]);
        blue_excess = (uint8_t)(blue_excess + plain[2 * count + i]);
        colors[3 * i] = (uint8_t)(green + red_excess);
        colors[3 * i + 1] = green;
        colors[3 * i + 2] = (uint8_t)(green + blue_excess);
    }
}

static void restore_normals(const uint8_t *restrict plain, size_t count, uint8_t *restrict normals) {
    uint8_t first = 0, second = 0;
    for (size_t i = 0; i < count; i++) {
        normals[2 * i] = first = (uint8_t)(first + plain[i]);
        normals[2 * i + 1] = second = (uint8_t)(second + plain[count + i]);
    }
}

static bool restore_materials(const uint8_t *restrict plain, size_t count, uint32_t material_count,
                              uint8_t *restrict materials) {
    uint8_t material = 0, highest = 0;
    for (size_t i = 0; i < count; i++) {
        materials[i] = material = (uint8_t)(material + plain[i]);
        highest = MAX(material, highest);
    }
    return highest < material_count;
}

/* Writes the page's header and clears what is unused. Normals come first, which keeps them aligned. */
static void lay_out(const svo_description *description, const svo_entry *entry, rs_octree_page *page) {
    *page = (rs_octree_page){
        .node_count = entry->node_count, .cell_count = entry->cell_count, .level = entry->level};
    const size_t streams[] = {SVO_NORMAL, SVO_COLOR, SVO_MATERIAL};
    uint16_t *const offsets[] = {&page->normals, &page->colors, &page->materials};
    size_t end = sizeof *page + entry->node_count * sizeof(rs_octree_node);
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        if (!description->has[streams[i]])
            continue;
        *offsets[i] = (uint16_t)end;
        end += plain_bytes(streams[i], entry);
    }
    memset((uint8_t *)page + end, 0, RS_OCTREE_PAGE_BYTES - end);
}

static const char *restore(const svo_directory *directory, const svo_entry *entry, size_t stream,
                           const uint8_t *plain, rs_octree_page *page) {
    uint8_t *bytes = (uint8_t *)page;
    if (stream == SVO_MASKS)
        return restore_nodes(directory, entry, plain, (void *)(page + 1));
    if (stream == SVO_COLOR)
        restore_colors(plain, entry->cell_count, bytes + page->colors);
    else if (stream == SVO_NORMAL)
        restore_normals(plain, entry->cell_count, bytes + page->normals);
    else if (!restore_materials(plain, entry->cell_count, directory->description.material_count,
                                bytes + page->materials))
        return "a cell names a material that the file lacks";
    return NULL;
}

const char *svo_decode_page(ZSTD_DCtx *decompressor, const svo_directory *directory, uint64_t id,
                            const uint8_t *stored, void *page, uint64_t stream_bytes[SVO_STREAM_COUNT]) {
    const svo_entry *entry = &directory->entries.data[id];
    if (!svo_checksum_holds(stored, entry->stored_bytes, entry->checksum))
        return "its checksum is wrong";
    lay_out(&directory->description, entry, page);
    uint8_t plain[RS_OCTREE_PAGE_BYTES];
    byte_cursor bytes = cursor_over(stored, entry->stored_bytes);
    for (size_t i = 0; i <= directory->channel_count; i++) {
        const size_t stream = i == 0 ? SVO_MASKS : directory->channels[i - 1];
        const size_t length = cursor_u16(&bytes);
        const uint8_t *frame = cursor_take(&bytes, length);
        if (bytes.overrun)
            return "a channel runs past its end";
        if (stream == SVO_STREAM_COUNT)
            continue;
        stream_bytes[stream] += length + 2;
        if (ZSTD_decompressDCtx(decompressor, plain, sizeof plain, frame, length) !=
            plain_bytes(stream, entry))
            return "a channel does not decompress to the size that the index says";
        const char *fault = restore(directory, entry, stream, plain, page);
        if (fault)
            return fault;
    }
    return cursor_left(&bytes) ? "bytes follow its last channel" : NULL;
}
