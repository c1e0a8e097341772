/* The self-test of allocate(), upload(), download() and wait(). It launches no kernel. The host does to its
 * own bytes what it asks the device to do, and compares. */
#include "plugins/sdk/diagnostics/diagnostics.h"

#include "kernel_src/base/sampler.h"
#include "plugins/sdk/base/sized.h"

#include <inttypes.h>

/* The copies of parts stay within this many bytes at the buffer's end, so that their offsets are large. */
#define WINDOW_BYTES 32768u
#define UNTOUCHED 0x5a

static void scramble(unsigned char *bytes, uint64_t count, uint32_t seed) {
    for (uint64_t i = 0; i < count; i++)
        bytes[i] = (unsigned char)hash_u32((uint32_t)i + hash_u32(seed));
}

static bool upload(rs_test_bench *bench, int buffer, uint64_t offset, const void *from, uint64_t bytes) {
    const rs_device *device = bench->device;
    return device->backend->upload(device->stream, bench->buffers[buffer].buffer, offset, from, bytes,
                                   bench->error);
}

static bool download(rs_test_bench *bench, void *to, int buffer, uint64_t offset, uint64_t bytes) {
    const rs_device *device = bench->device;
    return device->backend->download(device->stream, to, bench->buffers[buffer].buffer, offset, bytes,
                                     bench->error);
}

/* `ok` says whether all was well so far. Host memory is free again afterwards, either way. */
static bool finish(rs_test_bench *bench, bool ok) {
    return rs_stream_finish(bench->device, bench->device->stream, ok, bench->error);
}

static bool expect_bytes(rs_test_bench *bench, const unsigned char *found, const unsigned char *expected,
                         uint64_t count, const char *after, uint64_t bytes, uint64_t offset) {
    for (uint64_t i = 0; i < count; i++)
        if (found[i] != expected[i])
            return RS_FAIL_TEST(bench,
                                "copies go wrong: after %s of %" PRIu64 " bytes at offset %" PRIu64
                                ", and wait(), byte %" PRIu64 " of those compared is %u in place of %u",
                                after, bytes, offset, i, found[i], expected[i]);
    return true;
}

static bool copies_whole(rs_test_bench *bench, uint64_t bytes) {
    scramble(bench->sent, bytes, (uint32_t)bytes);
    return finish(bench, upload(bench, 0, 0, bench->sent, bytes)) &&
           finish(bench, download(bench, bench->received, 0, 0, bytes)) &&
           expect_bytes(bench, bench->received, bench->sent, bytes, "an upload() and a download()", bytes, 0);
}

/* `sent` holds what the buffer does. Neither a length, an offset nor a host address need be even. */
static bool copies_part(rs_test_bench *bench, uint64_t offset, uint64_t bytes) {
    unsigned char *model = bench->sent;
    unsigned char *received = bench->received;
    const uint64_t window = bench->bytes - WINDOW_BYTES;
    memset(received, UNTOUCHED, bytes + 2);
    if (!finish(bench, download(bench, received + 1, 0, offset, bytes)) ||
        !expect_bytes(bench, received + 1, model + offset, bytes, "a download()", bytes, offset))
        return false;
    if (received[0] != UNTOUCHED || received[bytes + 1] != UNTOUCHED)
        return RS_FAIL_TEST(bench, "copies go wrong: a download() of %" PRIu64 " bytes wrote outside them",
                            bytes);
    scramble(model + offset, bytes, (uint32_t)(offset + bytes));
    return finish(bench, upload(bench, 0, offset, model + offset, bytes)) &&
           finish(bench, download(bench, received, 0, window, WINDOW_BYTES)) &&
           expect_bytes(bench, received, model + window, WINDOW_BYTES, "an upload()", bytes, offset);
}

/* Many copies with one wait() at their end, each of which must see those before it and none after it. */
static bool copies_in_order(rs_test_bench *bench) {
    enum {
        TURNS = 200,
        BYTES = 256
    };
    unsigned char(*sent)[BYTES] = bench->sent;
    unsigned char(*received)[BYTES] = bench->received;
    scramble(bench->sent, TURNS * BYTES, 1);
    bool ok = upload(bench, 0, 0, sent[0], BYTES);
    for (int turn = 1; ok && turn < TURNS; turn++)
        ok = upload(bench, turn % 2, 0, sent[turn], BYTES) &&
             download(bench, received[turn - 1], (turn - 1) % 2, 0, BYTES);
    return finish(bench, ok) &&
           expect_bytes(bench, bench->received, bench->sent, (TURNS - 1) * BYTES,
                        "turns, on two buffers and one stream, of upload() and download()", BYTES, 0);
}

static bool is_as_synchronous_as_it_says(rs_test_bench *bench) {
    if (!bench->device->limits.synchronous)
        return true;
    const uint32_t sent = 0x12345678;
    uint32_t received = 0;
    const bool ok = upload(bench, 0, 0, &sent, sizeof sent) && download(bench, &received, 0, 0, sizeof sent);
    const bool done = ok && received == sent;
    return finish(bench, ok) &&
           (done ||
            RS_FAIL_TEST(bench, "rs_limits.synchronous is set, but copies are not done when they return"));
}

bool rs_test_copies(rs_test_bench *bench) {
    static const uint64_t lengths[] = {1, 2, 3, 4, 7, 63, 64, 65, 255, 4096, 4099, 20001};
    bool ok =
        rs_memory_reserve(bench->device, &bench->buffers[0], bench->bytes, "a self-test", bench->error) &&
        rs_memory_reserve(bench->device, &bench->buffers[1], 256, "a self-test", bench->error) &&
        copies_whole(bench, 64) && copies_in_order(bench) && is_as_synchronous_as_it_says(bench) &&
        copies_whole(bench, bench->bytes);
    for (size_t i = 0; ok && i < RS_COUNT(lengths); i++)
        ok = copies_part(bench, bench->bytes - WINDOW_BYTES + 64 + i, lengths[i]) &&
             copies_part(bench, bench->bytes - lengths[i], lengths[i]);
    return ok;
}
