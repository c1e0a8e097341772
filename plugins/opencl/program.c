#include "plugins/opencl/program.h"

#include "plugins/opencl/cache.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* entry.cl, with all that it includes. */
extern const char opencl_source[];

/* Leaves `kernel` NULL if the cache has nothing that the driver takes. */
static void load_cached(const rs_context *context, const cache_entry *entry, const char *options,
                        const char *symbol, cl_kernel *kernel) {
    size_t size = 0;
    unsigned char *binary = cache_read(entry, &size);
    if (!binary)
        return;
    cl_program program = clCreateProgramWithBinary(context->context, 1, &context->device, &size,
                                                   (const unsigned char *[]){binary}, NULL, NULL);
    if (program && clBuildProgram(program, 1, &context->device, options, NULL, NULL) == CL_SUCCESS)
        *kernel = clCreateKernel(program, symbol, NULL);
    if (program)
        (void)clReleaseProgram(program);
    free(binary);
}

static void save(rs_context *context, cl_program program, const cache_entry *entry) {
    bool saved = cache_prepare(entry);
    size_t size = 0;
    if (saved && clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) == CL_SUCCESS) {
        unsigned char *binary = size > 0 ? malloc(size) : NULL;
        if (binary &&
            clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
            saved = cache_write(entry, binary, size);
        free(binary);
    }
    if (saved || context->told_of_cache)
        return;
    context->told_of_cache = true;
    char message[PATH_MAX + 256];
    (void)snprintf(message, sizeof message,
                   "compiled kernels cannot be kept in '%s' (%s); set XDG_CACHE_HOME to a writable folder",
                   entry->folder, strerror(errno));
    context->log(context->log_context, RS_LOG_WARNING, message);
}

/* The log starts at its first error, since warnings might fill the message. */
static bool fail_with_log(const rs_context *context, cl_program program, const char *name, cl_int status,
                          rs_error *error) {
    size_t size = 0;
    (void)clGetProgramBuildInfo(program, context->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return opencl_check(status, "clBuildProgram", error);
    (void)clGetProgramBuildInfo(program, context->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    for (size = strlen(log); size > 0 && log[size - 1] == '\n'; size--)
        log[size - 1] = '\0';
    const char *start = strstr(log, "error");
    while (start && start > log && start[-1] != '\n')
        start--;
    rs_fail(error, RS_ERROR_RUNTIME, "the driver cannot compile kernel %s (status %d); its log:\n%s", name,
            status, start ? start : log);
    free(log);
    return false;
}

static cl_program compile(rs_context *context, const char *options, const char *choice, const char *name,
                          rs_error *error) {
    if (!context->told_of_compiling)
        context->log(context->log_context, RS_LOG_NOTE,
                     "compiling kernels for this device, which can take a minute; later runs reuse them");
    context->told_of_compiling = true;
    cl_int status;
    cl_program program = clCreateProgramWithSource(context->context, 2,
                                                   (const char *[]){choice, opencl_source}, NULL, &status);
    if (!opencl_check(status, "clCreateProgramWithSource", error))
        return NULL;
    status = clBuildProgram(program, 1, &context->device, options, NULL, NULL);
    if (status == CL_SUCCESS)
        return program;
    fail_with_log(context, program, name, status, error);
    (void)clReleaseProgram(program);
    return NULL;
}

bool opencl_load_kernel(rs_context *context, uint32_t kernel, const char *name, uint32_t *max_group_size,
                        rs_error *error) {
    char symbol[96];
    char choice[128];
    (void)snprintf(symbol, sizeof symbol, "rs_%s", name);
    (void)snprintf(choice, sizeof choice, "#define RS_ONLY %s_ENTRY(%s)\n",
                   kernel < RS_KERNEL_COUNT ? "ITEM" : "GROUP", name);
    /* OpenCL makes division exact for a whole program or not at all. Shading spends much of its time on it,
     * and relies on no rs_exact_divide(). */
    char options[sizeof context->options + 64];
    (void)snprintf(options, sizeof options, "%s%s", context->options,
                   context->exact_division && !RS_IS_BUILD_OF(kernel, shade)
                       ? " -cl-fp32-correctly-rounded-divide-sqrt"
                       : "");
    cache_entry entry;
    cache_locate((const char *[]){context->identity, options, choice, opencl_source, NULL}, &entry);
    cl_kernel *loaded = &context->kernels[kernel];
    if (!*loaded)
        load_cached(context, &entry, options, symbol, loaded);
    if (!*loaded) {
        cl_program program = compile(context, options, choice, name, error);
        if (!program)
            return false;
        cl_int status;
        *loaded = clCreateKernel(program, symbol, &status);
        if (*loaded)
            save(context, program, &entry);
        (void)clReleaseProgram(program);
        if (!opencl_check(status, "clCreateKernel", error))
            return false;
    }
    size_t most = 0;
    const cl_int status = clGetKernelWorkGroupInfo(*loaded, context->device, CL_KERNEL_WORK_GROUP_SIZE,
                                                   sizeof most, &most, NULL);
    *max_group_size = (uint32_t)most;
    return opencl_check(status, "clGetKernelWorkGroupInfo", error);
}
