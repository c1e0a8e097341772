/* The extension rs_diagnostics of raysplit/device.h, and the self-tests of the back end behind it. */
#ifndef SDK_DIAGNOSTICS_DIAGNOSTICS_H
#define SDK_DIAGNOSTICS_DIAGNOSTICS_H

#include "plugins/sdk/device/launch.h"

extern const rs_diagnostics rs_sdk_diagnostics;

/* What a self-test works with. Its caller waits for the stream and frees all this, whatever the outcome. */
typedef struct rs_test_bench {
    rs_device *device;
    rs_memory buffers[RS_LAUNCH_BUFFERS];
    void *sent, *received; /* Host memory, of `bytes` each. */
    uint64_t bytes;        /* One buffer can hold this many. */
    rs_error *error;
} rs_test_bench;

#define RS_FAIL_TEST(bench, ...) rs_fail((bench)->error, RS_ERROR_RUNTIME, __VA_ARGS__)

/* rays.c */
bool rs_intersect_rays(rs_device *device, const rs_batch_ray *rays, rs_batch_hit *hits, uint32_t count,
                       uint32_t any_hit, rs_error *error);

/* copies.c */
bool rs_test_copies(rs_test_bench *bench);

/* kernels.c */
bool rs_test_launches(rs_test_bench *bench);
bool rs_test_arithmetic(rs_test_bench *bench);
bool rs_test_atomics(rs_test_bench *bench);
bool rs_test_barriers(rs_test_bench *bench);

#endif
