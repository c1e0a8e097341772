/* An open device: the back end, and what each part of the SDK keeps on it. */
#ifndef SDK_DEVICE_DEVICE_H
#define SDK_DEVICE_DEVICE_H

#include <raysplit/backend.h>
#include <raysplit/compat_c.h>

#include "kernel_src/kernel_list.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

/* In the order of the words of device.accelerator. */
typedef enum rs_accelerator_choice {
    RS_ACCELERATOR_FASTER,
    RS_ACCELERATOR_PORTABLE,
    RS_ACCELERATOR_OWN
} rs_accelerator_choice;

/* The [device] keys that the SDK knows. */
typedef struct rs_settings {
    uint32_t pool; /* 0 leaves it to the back end and the free memory. */
    bool sort;
    rs_accelerator_choice accelerator;
} rs_settings;

struct rs_device {
    const rs_backend *backend;
    rs_context *context;
    rs_limits limits;
    rs_settings settings;
    uint32_t threads;
    void (*log)(void *context, uint32_t level, const char *message);
    void *log_context;
    rs_stream *stream;                                   /* For all but tracing. */
    atomic_uint kernel_group_sizes[RS_ALL_KERNEL_COUNT]; /* The largest; 0 until the kernel is loaded. */
    pthread_mutex_t loading;
    double loading_seconds;
    atomic_uint_least64_t allocated_bytes, peak_allocated_bytes;

    struct rs_loaded_scene *scene; /* These two may be NULL. */
    struct rs_device_film *film;
    struct rs_tracer *tracer;
};

bool rs_device_open(const rs_backend *backend, const rs_open_request *request, rs_device **opened,
                    rs_error *error);
void rs_device_close(rs_device *device);

/* Tells the user something, at a level of RS_LOG_... Any thread. */
__attribute__((format(printf, 3, 4))) void rs_device_log(const rs_device *device, uint32_t level,
                                                         const char *format, ...);

#endif
