/* What the reader and the writer of .svo files share. docs/svo-format.md is the specification. */
#ifndef HOST_OCTREE_SVO_FORMAT_H
#define HOST_OCTREE_SVO_FORMAT_H

#include "host/base/array.h"
#include "host/base/cursor.h"
#include "host/octree/svo.h"

#include <stdio.h>
#include <xxhash.h>
#include <zstd.h>

#define SVO_MAGIC "\x89SVO\r\n\x1a\n"
#define SVO_END_MAGIC "SVO.END\n"

enum {
    SVO_VERSION = 1,
    SVO_MAGIC_BYTES = 8,
    SVO_PREAMBLE_BYTES = 12,
    SVO_TRAILER_BYTES = 24,
    SVO_ENTRY_BYTES = 24,
    SVO_NAME_BYTES = 16,
    SVO_MAX_CHANNELS = 16,
    SVO_MAX_STORED_BYTES = 2 * RS_OCTREE_PAGE_BYTES,
    SVO_MAX_NODES = RS_OCTREE_PAGE_BYTES / sizeof(rs_octree_node) - 1,
    SVO_FLAG_EXACT = 1,
    SVO_FLAG_Z_UP = 2,
    SVO_FLAG_THIN_GLASS = 4
};

typedef struct svo_entry {
    uint64_t offset, checksum;
    uint32_t stored_bytes;
    uint16_t node_count, cell_count;
    /* Where its first node's children are. Not stored: the counts of the pages before it tell. */
    uint32_t child_page;
    uint16_t first_child;
    uint16_t level;
} svo_entry;

/* All that follows the pages. */
typedef struct svo_directory {
    svo_description description;
    uint32_t channel_count;
    uint8_t channels[SVO_MAX_CHANNELS]; /* In the file's order: SVO_..., or SVO_STREAM_COUNT if unknown. */
    ARRAY(svo_entry) entries;           /* Level by level, from the root. */
} svo_directory;

/* A fuzzer cannot mend checksums, and would never get past them. */
static inline bool svo_checksum_holds(const void *bytes, size_t size, uint64_t checksum) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    checksum = XXH3_64bits(bytes, size);
#endif
    return XXH3_64bits(bytes, size) == checksum;
}

uint32_t svo_cell_bytes(const svo_description *description);

static inline bool svo_page_fits(size_t nodes, size_t cells, uint32_t cell_bytes) {
    return cells <= UINT16_MAX &&
           sizeof(rs_octree_page) + nodes * sizeof(rs_octree_node) + cells * cell_bytes <=
               RS_OCTREE_PAGE_BYTES;
}

/* Stores the low `size` bytes of a number, lowest first, and returns what follows them. */
static inline uint8_t *svo_put(uint8_t *at, uint64_t number, size_t size) {
    for (size_t i = 0; i < size; i++)
        at[i] = (uint8_t)(number >> (8 * i));
    return at + size;
}

/* Writes the directory, which starts at `offset`, and the trailer, and sets the description's `file_bytes`.
 */
bool svo_write_directory(svo_directory *directory, uint64_t offset, FILE *stream, rs_error *error);

/* Reads and checks a directory that started at `offset`, and derives the links. */
bool svo_read_directory(byte_cursor bytes, uint64_t offset, svo_directory *directory, rs_error *error);

/* A page's content on its way to the file. */
typedef struct svo_draft {
    uint64_t *masks;
    cell_value *cells;
    svo_entry entry;
    uint8_t *stored; /* Has room for SVO_MAX_STORED_BYTES. */
    uint32_t stream_bytes[SVO_STREAM_COUNT];
} svo_draft;

/* Fills in `stored`, `stream_bytes` and the entry's size and checksum. False when memory runs out. */
bool svo_encode_page(ZSTD_CCtx *compressor, const svo_description *description, svo_draft *draft);

/* Turns the stored bytes of page `id` into the layout that devices read, adding to `stream_bytes`. Returns
 * what is wrong with them, or NULL. */
const char *svo_decode_page(ZSTD_DCtx *decompressor, const svo_directory *directory, uint64_t id,
                            const uint8_t *stored, void *page, uint64_t stream_bytes[SVO_STREAM_COUNT]);

#endif
