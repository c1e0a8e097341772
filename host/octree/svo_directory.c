/* The directory at the end of an .svo file: its description and the index of its pages. Links are not stored
 * but follow from the index's counts, so a file cannot express a cycle or a node with two parents. */
#include "host/octree/svo_format.h"

#include <inttypes.h>

enum {
    MATERIAL_NUMBERS = sizeof(svo_material) / sizeof(float),
    FIXED_BYTES = 76 /* From the origin to the count of materials. */
};

bool svo_intern_material(svo_description *description, const svo_material *material, uint8_t *index) {
    uint32_t wanted[MATERIAL_NUMBERS], present[MATERIAL_NUMBERS], found = 0;
    memcpy(wanted, material, sizeof wanted);
    for (; found < description->material_count; found++) {
        memcpy(present, &description->materials[found], sizeof present);
        if (memcmp(wanted, present, sizeof wanted) == 0)
            break;
    }
    if (found == SVO_MAX_MATERIALS)
        return false;
    if (found == description->material_count)
        description->materials[description->material_count++] = *material;
    *index = (uint8_t)found;
    return true;
}

static uint8_t *put_description(uint8_t *at, const svo_directory *directory) {
    const svo_description *about = &directory->description;
    for (size_t i = 0; i < 4; i++) {
        uint64_t bits;
        memcpy(&bits, i < 3 ? &about->origin[i] : &about->voxel_size, sizeof bits);
        at = svo_put(at, bits, 8);
    }
    for (size_t i = 0; i < 6; i++)
        at = svo_put(at, i < 3 ? about->low[i] : about->high[i - 3], 4);
    at = svo_put(at, about->levels, 4);
    at = svo_put(at, about->resolution, 4);
    at = svo_put(at,
                 (about->exact ? SVO_FLAG_EXACT : 0U) | (about->z_up ? SVO_FLAG_Z_UP : 0U) |
                     (about->has_thin_glass ? SVO_FLAG_THIN_GLASS : 0U),
                 4);
    at = svo_put(at, directory->channel_count, 4);
    at = svo_put(at, about->material_count, 4);
    for (size_t i = 0; i < directory->channel_count; i++, at += SVO_NAME_BYTES)
        snprintf((char *)at, SVO_NAME_BYTES, "%s", svo_streams[directory->channels[i]].name);
    for (size_t m = 0; m < about->material_count; m++) {
        uint32_t numbers[MATERIAL_NUMBERS];
        memcpy(numbers, &about->materials[m], sizeof numbers);
        for (size_t i = 0; i < MATERIAL_NUMBERS; i++)
            at = svo_put(at, numbers[i], 4);
    }
    return at;
}

bool svo_write_directory(svo_directory *directory, uint64_t offset, FILE *stream, rs_error *error) {
    svo_description *about = &directory->description;
    const size_t size = FIXED_BYTES + directory->channel_count * SVO_NAME_BYTES +
                        about->material_count * sizeof(svo_material) + 4 * about->levels +
                        directory->entries.count * SVO_ENTRY_BYTES;
    uint8_t *bytes = calloc(size + SVO_TRAILER_BYTES, 1);
    if (!bytes)
        return FAIL_MEMORY(error, "the octree's index");
    uint8_t *at = put_description(bytes, directory);
    uint32_t page_counts[RS_OCTREE_MAX_LEVELS] = {0};
    for (size_t i = 0; i < directory->entries.count; i++)
        page_counts[directory->entries.data[i].level]++;
    for (size_t level = 0; level < about->levels; level++)
        at = svo_put(at, page_counts[level], 4);
    for (size_t i = 0; i < directory->entries.count; i++) {
        const svo_entry *entry = &directory->entries.data[i];
        at = svo_put(svo_put(at, entry->offset, 8), entry->checksum, 8);
        at =
            svo_put(svo_put(svo_put(at, entry->stored_bytes, 4), entry->node_count, 2), entry->cell_count, 2);
    }
    at = svo_put(svo_put(at, offset, 8), XXH3_64bits(bytes, size), 8);
    memcpy(at, (const char[SVO_MAGIC_BYTES]){SVO_END_MAGIC}, SVO_MAGIC_BYTES);
    fwrite(bytes, 1, size + SVO_TRAILER_BYTES, stream);
    free(bytes);
    about->file_bytes = offset + size + SVO_TRAILER_BYTES;
    return true;
}

static bool read_frame(byte_cursor *bytes, svo_description *about, rs_error *error) {
    bool placed = true;
    for (size_t axis = 0; axis < 3; axis++) {
        about->origin[axis] = cursor_f64(bytes);
        placed = placed && fabs(about->origin[axis]) <= 1e30;
    }
    about->voxel_size = cursor_f64(bytes);
    if (!placed || !(about->voxel_size >= 1e-30 && about->voxel_size <= 1e30))
        return FAIL_INPUT(error, "its origin or voxel size is out of range");
    for (size_t i = 0; i < 6; i++)
        *(i < 3 ? &about->low[i] : &about->high[i - 3]) = cursor_u32(bytes);
    about->levels = cursor_u32(bytes);
    about->resolution = cursor_u32(bytes);
    if (about->levels < 1 || about->levels > RS_OCTREE_MAX_LEVELS)
        return FAIL_INPUT(error, "it has %u levels, and not 1 to %d", about->levels, RS_OCTREE_MAX_LEVELS);
    for (size_t axis = 0; axis < 3; axis++)
        if (about->low[axis] >= about->high[axis] || about->high[axis] > 1U << (2 * about->levels))
            return FAIL_INPUT(error, "its bounds are empty, or reach outside its root");
    const uint32_t flags = cursor_u32(bytes);
    about->exact = flags & SVO_FLAG_EXACT;
    about->z_up = flags & SVO_FLAG_Z_UP;
    about->has_thin_glass = flags & SVO_FLAG_THIN_GLASS;
    return true;
}

static bool read_channels(byte_cursor *bytes, svo_directory *directory, rs_error *error) {
    bool *has = directory->description.has;
    has[SVO_MASKS] = true;
    for (size_t i = 0; i < directory->channel_count; i++) {
        const char *name = (const char *)cursor_take(bytes, SVO_NAME_BYTES);
        uint8_t stream = 0;
        while (name && stream < SVO_STREAM_COUNT &&
               strncmp(name, svo_streams[stream].name, SVO_NAME_BYTES) != 0)
            stream++;
        if (!name || (stream < SVO_STREAM_COUNT && has[stream]))
            return FAIL_INPUT(error, "its list of channels is cut off, or names one twice");
        if (stream < SVO_STREAM_COUNT)
            has[stream] = true;
        directory->channels[i] = stream;
    }
    return true;
}

static bool read_materials(byte_cursor *bytes, svo_description *about, rs_error *error) {
    static const float lowest[MATERIAL_NUMBERS] = {[3] = 1};
    static const float highest[MATERIAL_NUMBERS] = {1, 1, 1, 10, 1, 1e30F, 1e30F, 1e30F};
    for (size_t m = 0; m < about->material_count; m++) {
        float numbers[MATERIAL_NUMBERS];
        for (size_t i = 0; i < MATERIAL_NUMBERS; i++) {
            numbers[i] = cursor_f32(bytes);
            if (!(numbers[i] >= lowest[i] && numbers[i] <= highest[i]))
                return FAIL_INPUT(error, "material %zu has a number out of range", m);
        }
        memcpy(&about->materials[m], numbers, sizeof numbers);
    }
    return true;
}

static bool read_entries(byte_cursor *bytes, uint64_t pages_end, svo_directory *directory, rs_error *error) {
    svo_description *about = &directory->description;
    uint32_t page_counts[RS_OCTREE_MAX_LEVELS] = {0};
    for (size_t level = 0; level < about->levels; level++)
        about->pages += page_counts[level] = cursor_u32(bytes);
    if (bytes->overrun || about->pages >= RS_NONE || about->pages * SVO_ENTRY_BYTES != cursor_left(bytes))
        return FAIL_INPUT(error, "its index does not have the length that its counts of pages give");
    if (!ARRAY_RESERVE(&directory->entries, about->pages))
        return FAIL_MEMORY(error, "the octree's index");
    uint64_t cells_above = 1;
    for (uint32_t level = 0; level < about->levels; level++) {
        uint64_t nodes = 0, cells = 0;
        for (uint32_t i = 0; i < page_counts[level]; i++) {
            svo_entry entry = {.child_page = RS_NONE, .level = (uint16_t)level};
            entry.offset = cursor_u64(bytes);
            entry.checksum = cursor_u64(bytes);
            entry.stored_bytes = cursor_u32(bytes);
            nodes += entry.node_count = cursor_u16(bytes);
            cells += entry.cell_count = cursor_u16(bytes);
            if (entry.offset < SVO_PREAMBLE_BYTES || entry.offset > pages_end ||
                entry.stored_bytes > pages_end - entry.offset || entry.stored_bytes > SVO_MAX_STORED_BYTES)
                return FAIL_INPUT(error, "the offset or size of page %zu is out of range",
                                  directory->entries.count);
            if (!entry.node_count || entry.cell_count < entry.node_count ||
                !svo_page_fits(entry.node_count, entry.cell_count, svo_cell_bytes(about)))
                return FAIL_INPUT(error, "page %zu is empty or overfull", directory->entries.count);
            directory->entries.data[directory->entries.count++] = entry;
        }
        if (nodes != cells_above)
            return FAIL_INPUT(
                error, "a link is out of range: %" PRIu64 " lead to level %u, which has %" PRIu64 " nodes",
                cells_above, level, nodes);
        cells_above = cells;
    }
    about->voxels = cells_above;
    return true;
}

/* In the index's order, the n-th cell of the file is its (n + 1)-th node. */
static void derive_links(svo_directory *directory) {
    svo_entry *entries = directory->entries.data;
    uint32_t child_page = 1, first_child = 0;
    for (svo_entry *entry = entries; entry->level + 1U < directory->description.levels; entry++) {
        while (first_child >= entries[child_page].node_count)
            first_child -= entries[child_page++].node_count;
        entry->child_page = child_page;
        entry->first_child = (uint16_t)first_child;
        first_child += entry->cell_count;
    }
}

bool svo_read_directory(byte_cursor bytes, uint64_t offset, svo_directory *directory, rs_error *error) {
    svo_description *about = &directory->description;
    if (!read_frame(&bytes, about, error))
        return false;
    directory->channel_count = cursor_u32(&bytes);
    about->material_count = cursor_u32(&bytes);
    if (directory->channel_count > SVO_MAX_CHANNELS || about->material_count > SVO_MAX_MATERIALS)
        return FAIL_INPUT(error, "it has too many channels or materials");
    if (!read_channels(&bytes, directory, error) || !read_materials(&bytes, about, error) ||
        !read_entries(&bytes, offset, directory, error))
        return false;
    derive_links(directory);
    return true;
}
