#include "plugins/sdk/diagnostics/diagnostics.h"

#include "plugins/sdk/base/blob.h"
#include "plugins/sdk/base/sized.h"

#include <stdlib.h>

/* More than the 16 MiB that 24 bits can count, and than most drivers stage in one piece. */
#define MOST_BYTES ((uint64_t)17 << 20)
#define LEAST_BYTES ((uint64_t)64 << 10)

static bool run_self_test(rs_device *device, bool (*run)(rs_test_bench *bench), rs_error *error) {
    rs_test_bench bench = {.device = device, .bytes = MOST_BYTES, .error = error};
    while (bench.bytes > device->limits.max_allocation_bytes || bench.bytes > rs_memory_available(device) / 3)
        bench.bytes /= 2;
    if (bench.bytes < LEAST_BYTES)
        return rs_fail(error, RS_ERROR_UNSUPPORTED, "the device has too little memory for its self-tests");
    bench.sent = rs_allocate(bench.bytes, 1, "a self-test", error);
    bench.received = rs_allocate(bench.bytes, 1, "a self-test", error);
    const bool ok =
        rs_stream_finish(device, device->stream, bench.sent && bench.received && run(&bench), error);
    for (size_t i = 0; i < RS_COUNT(bench.buffers); i++)
        rs_memory_release(device, &bench.buffers[i]);
    free(bench.sent);
    free(bench.received);
    return ok;
}

static bool self_test(rs_device *device, const char *part, rs_error *error) {
    static const struct {
        const char *part;
        bool (*run)(rs_test_bench *bench);
    } tests[] = {{"copies", rs_test_copies},
                 {"launches", rs_test_launches},
                 {"arithmetic", rs_test_arithmetic},
                 {"atomics", rs_test_atomics},
                 {"barriers", rs_test_barriers}};
    for (size_t i = 0; i < RS_COUNT(tests); i++)
        if (strcmp(tests[i].part, part) == 0)
            return run_self_test(device, tests[i].run, error);
    return rs_fail(error, RS_ERROR_UNSUPPORTED, "the plugin has no self-test of '%s'", part);
}

const rs_diagnostics rs_sdk_diagnostics = {
    .size = sizeof(rs_diagnostics), .self_test = self_test, .intersect = rs_intersect_rays};
