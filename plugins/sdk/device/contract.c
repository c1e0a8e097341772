#include "plugins/sdk/device/contract.h"

#include "plugins/sdk/base/sized.h"

/* Each queue takes a thread, and the host never offers more threads than this. */
#define MOST_QUEUES 4096u

bool rs_check_backend(const rs_backend *backend, rs_error *error) {
    const rs_intersector *intersector = backend->intersector;
    /* clang-format off */
#define ENTRY(name) {"rs_backend." #name, backend->name != NULL}
#define INTERSECTOR_ENTRY(name) {"rs_intersector." #name, !intersector || intersector->name}
    const struct {
        const char *name;
        bool present;
    } entries[] = {ENTRY(describe_device), ENTRY(open), ENTRY(close), ENTRY(load_kernel), ENTRY(allocate),
                   ENTRY(release), ENTRY(create_stream), ENTRY(destroy_stream), ENTRY(upload), ENTRY(download),
                   ENTRY(launch), ENTRY(wait),
                   INTERSECTOR_ENTRY(build), INTERSECTOR_ENTRY(destroy), INTERSECTOR_ENTRY(intersect)};
    /* clang-format on */
    for (size_t i = 0; i < RS_COUNT(entries); i++)
        if (!entries[i].present)
            return rs_fail(error, RS_ERROR_RUNTIME, "the back end lacks %s", entries[i].name);
    return true;
}

bool rs_check_limits(const rs_limits *limits, rs_error *error) {
    const struct {
        const char *name;
        uint64_t value, most;
    } fields[] = {{"queues", limits->queues, MOST_QUEUES},
                  {"pool", limits->pool, UINT32_MAX},
                  {"max_group_size", limits->max_group_size, UINT32_MAX},
                  {"free_bytes", limits->free_bytes, UINT64_MAX},
                  {"max_allocation_bytes", limits->max_allocation_bytes, UINT64_MAX}};
    for (size_t i = 0; i < RS_COUNT(fields); i++) {
        if (fields[i].value == 0)
            return rs_fail(error, RS_ERROR_RUNTIME,
                           "the back end's open() leaves rs_limits.%s at 0; it must be 1 or more",
                           fields[i].name);
        if (fields[i].value > fields[i].most)
            return rs_fail(error, RS_ERROR_RUNTIME,
                           "the back end's open() sets rs_limits.%s to %llu; it must be %llu or less",
                           fields[i].name, (unsigned long long)fields[i].value,
                           (unsigned long long)fields[i].most);
    }
    return true;
}
