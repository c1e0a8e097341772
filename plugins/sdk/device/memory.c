#include "plugins/sdk/device/memory.h"

/* No buffer is empty, which OpenCL forbids. */
#define LEAST_BYTES 64

static double megabytes(uint64_t bytes) {
    return (double)bytes / 1048576;
}

uint64_t rs_memory_available(const rs_device *device) {
    const uint64_t allocated = device->allocated_bytes;
    return allocated < device->limits.free_bytes ? device->limits.free_bytes - allocated : 0;
}

static bool allocate(rs_device *device, rs_memory *memory, uint64_t bytes, const char *what,
                     rs_error *error) {
    if (bytes > device->limits.max_allocation_bytes)
        return rs_fail(
            error, RS_ERROR_MEMORY,
            "%.3f MB in one piece are needed for %s, but the device's largest allocation is %.3f MB",
            megabytes(bytes), what, megabytes(device->limits.max_allocation_bytes));
    if (bytes > rs_memory_available(device))
        return rs_fail(error, RS_ERROR_MEMORY,
                       "out of device memory: %.1f MB are needed for %s, and %.1f MB are free",
                       megabytes(bytes), what, megabytes(rs_memory_available(device)));
    rs_buffer *buffer;
    if (!device->backend->allocate(device->context, bytes, &buffer, error)) {
        if (error->kind == RS_ERROR_MEMORY)
            rs_fail(error, RS_ERROR_MEMORY,
                    "out of device memory: %.1f MB are needed for %s, beside %.1f MB in use",
                    megabytes(bytes), what, megabytes(device->allocated_bytes));
        return false;
    }
    *memory = (rs_memory){buffer, bytes};
    const uint64_t total = atomic_fetch_add(&device->allocated_bytes, bytes) + bytes;
    uint_least64_t peak = device->peak_allocated_bytes;
    while (peak < total && !atomic_compare_exchange_weak(&device->peak_allocated_bytes, &peak, total))
        continue;
    return true;
}

bool rs_memory_reserve(rs_device *device, rs_memory *memory, uint64_t bytes, const char *what,
                       rs_error *error) {
    bytes = bytes < LEAST_BYTES ? LEAST_BYTES : bytes;
    if (bytes <= memory->bytes)
        return true;
    /* A first allocation is exact, since most buffers never grow. */
    uint64_t doubled = memory->bytes > 0 ? memory->bytes : bytes;
    while (doubled < bytes)
        doubled *= 2;
    rs_memory_release(device, memory);
    return allocate(device, memory, doubled, what, error) ||
           (doubled > bytes && error->kind == RS_ERROR_MEMORY &&
            allocate(device, memory, bytes, what, error));
}

bool rs_memory_reserve_with_extra(rs_device *device, rs_memory *memory, uint64_t bytes, uint64_t extra,
                                  const char *what, rs_error *error) {
    rs_memory_release(device, memory);
    const bool has_plenty = bytes + extra <= rs_memory_available(device) / 2;
    return (has_plenty && extra > 0 && rs_memory_reserve(device, memory, bytes + extra, what, error)) ||
           rs_memory_reserve(device, memory, bytes, what, error);
}

void rs_memory_release(rs_device *device, rs_memory *memory) {
    if (memory->buffer)
        device->backend->release(device->context, memory->buffer);
    atomic_fetch_sub(&device->allocated_bytes, memory->bytes);
    *memory = (rs_memory){0};
}

bool rs_memory_fill(rs_device *device, rs_memory *memory, const void *from, uint64_t bytes, const char *what,
                    rs_error *error) {
    return rs_memory_reserve(device, memory, bytes, what, error) &&
           (bytes == 0 || device->backend->upload(device->stream, memory->buffer, 0, from, bytes, error)) &&
           device->backend->wait(device->stream, error);
}

bool rs_memory_read(rs_device *device, rs_stream *stream, const rs_memory *memory, void *to, uint64_t bytes,
                    rs_error *error) {
    return (bytes == 0 || device->backend->download(stream, to, memory->buffer, 0, bytes, error)) &&
           device->backend->wait(stream, error);
}
