/* Turns OpenCL's status codes into errors. */
#include "plugins/opencl/handles.h"

/* Those that a correct program can meet. */
#define STATUSES(X)                                 \
    X(CL_DEVICE_NOT_FOUND)                          \
    X(CL_DEVICE_NOT_AVAILABLE)                      \
    X(CL_COMPILER_NOT_AVAILABLE)                    \
    X(CL_MEM_OBJECT_ALLOCATION_FAILURE)             \
    X(CL_OUT_OF_RESOURCES)                          \
    X(CL_OUT_OF_HOST_MEMORY)                        \
    X(CL_PROFILING_INFO_NOT_AVAILABLE)              \
    X(CL_BUILD_PROGRAM_FAILURE)                     \
    X(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) \
    X(CL_INVALID_VALUE)                             \
    X(CL_INVALID_COMMAND_QUEUE)                     \
    X(CL_INVALID_BUILD_OPTIONS)                     \
    X(CL_INVALID_KERNEL_ARGS)                       \
    X(CL_INVALID_WORK_GROUP_SIZE)                   \
    X(CL_INVALID_BUFFER_SIZE)

#define STATUS_CASE(name) \
    case name:            \
        return #name;

static const char *status_name(cl_int status) {
    switch (status) {
        STATUSES(STATUS_CASE)
    default:
        return "an OpenCL error";
    }
}

bool opencl_check(cl_int status, const char *call, rs_error *error) {
    return status == CL_SUCCESS ||
           rs_fail(error, RS_ERROR_RUNTIME, "%s failed with %s (%d)", call, status_name(status), status);
}
