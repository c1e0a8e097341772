/* Opens .svo files, and serves their pages to any number of threads. */
#include "host/base/system.h"
#include "host/octree/descriptor.h"
#include "host/octree/svo_format.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

struct svo {
    char *path;
    int descriptor; /* Negative if the file is in `memory`. */
    uint8_t *memory;
    uint64_t checksum;
    svo_directory directory;
};

/* What a thread needs to decode pages; made on its first page, and shared by all files. */
typedef struct decoder {
    ZSTD_DCtx *decompressor;
    uint8_t stored[SVO_MAX_STORED_BYTES];
} decoder;

static pthread_key_t decoder_key;
static bool has_decoder_key;

static void free_decoder(void *own) {
    if (own)
        ZSTD_freeDCtx(((decoder *)own)->decompressor);
    free(own);
}

static void make_decoder_key(void) {
    has_decoder_key = pthread_key_create(&decoder_key, free_decoder) == 0;
}

static decoder *thread_decoder(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_decoder_key);
    decoder *own = has_decoder_key ? pthread_getspecific(decoder_key) : NULL;
    if (own || !has_decoder_key)
        return own;
    own = malloc(sizeof *own);
    if (own)
        own->decompressor = ZSTD_createDCtx();
    if (own && own->decompressor && pthread_setspecific(decoder_key, own) == 0)
        return own;
    free_decoder(own);
    return NULL;
}

/* The caller has checked the range against the size that the file had when it was opened. */
static bool read_at(const svo *tree, uint64_t offset, void *bytes, size_t size, rs_error *error) {
    if (tree->memory) {
        memcpy(bytes, tree->memory + offset, size);
        return true;
    }
    const char *cause = read_exactly(tree->descriptor, offset, bytes, size);
    return !cause ||
           FAIL_RUNTIME(error, "%s: cannot read at byte %" PRIu64 ": %s", tree->path, offset, cause);
}

static bool read_page(const svo *tree, uint64_t id, void *page, uint64_t stream_bytes[SVO_STREAM_COUNT],
                      rs_error *error) {
    if (id >= tree->directory.entries.count)
        return FAIL_RUNTIME(error, "%s: the device asked for page %" PRIu64 ", which is past the last",
                            tree->path, id);
    const svo_entry *entry = &tree->directory.entries.data[id];
    decoder *own = thread_decoder();
    if (!own)
        return FAIL_MEMORY(error, "decoding an octree");
    if (!read_at(tree, entry->offset, own->stored, entry->stored_bytes, error))
        return false;
    const char *fault =
        svo_decode_page(own->decompressor, &tree->directory, id, own->stored, page, stream_bytes);
    return !fault || FAIL_INPUT(error, "%s: page %" PRIu64 " is damaged: %s; copy or build the file again",
                                tree->path, id, fault);
}

static bool read_pages(void *context, const uint64_t *ids, void *const *pages, uint32_t count,
                       uint64_t *bytes_read, rs_error *error) {
    const svo *tree = context;
    uint64_t stream_bytes[SVO_STREAM_COUNT] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!read_page(tree, ids[i], pages[i], stream_bytes, error))
            return false;
        *bytes_read += tree->directory.entries.data[ids[i]].stored_bytes;
    }
    return true;
}

static bool check_preamble(const svo *tree, uint64_t size, rs_error *error) {
    uint8_t preamble[SVO_PREAMBLE_BYTES] = {0};
    if (!read_at(tree, 0, preamble, MIN(size, sizeof preamble), error))
        return false;
    if (memcmp(preamble, SVO_MAGIC, MIN(size, SVO_MAGIC_BYTES)) != 0)
        return FAIL_INPUT(error, "%s: not an octree that 'render voxelize' wrote: it starts with other bytes",
                          tree->path);
    if (size < SVO_PREAMBLE_BYTES + SVO_TRAILER_BYTES)
        return FAIL_INPUT(error, "%s: the file is %s", tree->path, size ? "cut off" : "empty");
    byte_cursor rest = cursor_over(preamble + SVO_MAGIC_BYTES, 4);
    const uint32_t version = cursor_u32(&rest);
    return version == SVO_VERSION ||
           FAIL_INPUT(error, "%s: the file has version %u, and this program reads version %d; %s", tree->path,
                      version, SVO_VERSION, version ? "use a newer raysplit" : "it is damaged");
}

static bool load_directory(svo *tree, uint64_t offset, size_t length, rs_error *error) {
    uint8_t *bytes = allocate_array(length, 1);
    if (!bytes)
        return FAIL_MEMORY(error, tree->path);
    bool ok = read_at(tree, offset, bytes, length, error);
    if (ok) {
        ok = svo_checksum_holds(bytes, length, tree->checksum)
                 ? svo_read_directory(cursor_over(bytes, length), offset, &tree->directory, error)
                 : FAIL_INPUT(error, "the checksum of its index is wrong");
        if (!ok)
            error_prefix(error, "%s: %s", tree->path,
                         error->kind == RS_ERROR_INPUT ? "the file is damaged: " : "");
    }
    free(bytes);
    return ok;
}

static bool load(svo *tree, uint64_t size, rs_error *error) {
    uint8_t trailer[SVO_TRAILER_BYTES];
    if (!check_preamble(tree, size, error) ||
        !read_at(tree, size - sizeof trailer, trailer, sizeof trailer, error))
        return false;
    byte_cursor fields = cursor_over(trailer, sizeof trailer);
    const uint64_t offset = cursor_u64(&fields), end = size - sizeof trailer;
    tree->checksum = cursor_u64(&fields);
    if (memcmp(fields.at, SVO_END_MAGIC, SVO_MAGIC_BYTES) != 0)
        return FAIL_INPUT(error, "%s: the file is cut off, or its end is damaged; copy or build it again",
                          tree->path);
    if (offset < SVO_PREAMBLE_BYTES || offset > end)
        return FAIL_INPUT(error, "%s: the file is damaged: the offset of its index is out of range",
                          tree->path);
    tree->directory.description.file_bytes = size;
    return load_directory(tree, offset, end - offset, error);
}

static svo *open_either(int descriptor, void *memory, uint64_t size, const char *path, rs_error *error) {
    svo *tree = calloc(1, sizeof *tree);
    if (!tree) {
        if (descriptor >= 0)
            close(descriptor);
        free(memory);
        (void)FAIL_MEMORY(error, path);
        return NULL;
    }
    tree->descriptor = descriptor;
    tree->memory = memory;
    tree->path = strdup(path);
    if (tree->path ? load(tree, size, error) : FAIL_MEMORY(error, path))
        return tree;
    svo_close(tree);
    return NULL;
}

svo *svo_open_memory(void *bytes, size_t size, const char *path, rs_error *error) {
    return open_either(-1, bytes, size, path, error);
}

svo *svo_open_descriptor(int descriptor, const char *path, rs_error *error) {
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        return open_either(descriptor, NULL, (uint64_t)status.st_size, path, error);
    close(descriptor);
    error_set(error, RS_ERROR_INPUT, "%s: is not an ordinary file", path);
    return NULL;
}

svo *svo_open(const char *path, rs_error *error) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor >= 0)
        return svo_open_descriptor(descriptor, path, error);
    error_set(error, RS_ERROR_INPUT, "%s: cannot open: %s", path, strerror(errno));
    return NULL;
}

void svo_close(svo *tree) {
    if (!tree)
        return;
    if (tree->descriptor >= 0)
        close(tree->descriptor);
    free(tree->memory);
    free(tree->path);
    free(tree->directory.entries.data);
    free(tree);
}

const svo_description *svo_describe(const svo *tree) {
    return &tree->directory.description;
}

uint64_t svo_checksum(const svo *tree) {
    return tree->checksum;
}

rs_octree svo_view(svo *tree) {
    const svo_description *about = svo_describe(tree);
    rs_octree view = {.size = sizeof view,
                      .levels = about->levels,
                      .material_count = about->material_count ? about->material_count : 1,
                      .exact = about->exact,
                      .page_count = about->pages,
                      .read_pages = read_pages,
                      .context = tree};
    memcpy(view.low, about->low, sizeof view.low);
    memcpy(view.high, about->high, sizeof view.high);
    return view;
}

typedef struct full_check {
    const svo *tree;
    _Atomic uint64_t stream_bytes[SVO_STREAM_COUNT];
    atomic_bool failed;
    rs_error *error;
} full_check;

static void check_page(void *context, size_t id) {
    full_check *check = context;
    alignas(16) uint8_t page[RS_OCTREE_PAGE_BYTES];
    uint64_t stream_bytes[SVO_STREAM_COUNT] = {0};
    rs_error cause = NO_ERROR;
    if (!check->failed && !read_page(check->tree, id, page, stream_bytes, &cause) &&
        !atomic_exchange(&check->failed, true))
        *check->error = cause;
    for (size_t s = 0; s < SVO_STREAM_COUNT; s++)
        check->stream_bytes[s] += stream_bytes[s];
}

bool svo_check(svo *tree, uint32_t threads, uint64_t stream_bytes[SVO_STREAM_COUNT], rs_error *error) {
    full_check check = {.tree = tree, .error = error};
    parallel_for(threads, tree->directory.entries.count, check_page, &check);
    for (size_t s = 0; s < SVO_STREAM_COUNT; s++)
        stream_bytes[s] = check.stream_bytes[s];
    return !check.failed;
}
