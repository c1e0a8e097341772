#include "host/base/system.h"

#include "common/threads.h"
#include "host/base/scope.h"

#include <dlfcn.h>
#include <link.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

uint32_t cpu_count(void) {
    /* One set holds 1,024 processors, and the kernel refuses a mask that is too short. */
    cpu_set_t allowed[8];
    if (sched_getaffinity(0, sizeof allowed, allowed) != 0)
        return 1;
    return (uint32_t)CPU_COUNT_S(sizeof allowed, allowed);
}

typedef struct scoped_work {
    call_scope *scope;
    void (*work)(void *context, size_t index);
    void *context;
} scoped_work;

static void work_in_scope(void *context, size_t index) {
    const scoped_work *job = context;
    scope_join(job->scope);
    job->work(job->context, index);
}

void parallel_for(uint32_t threads, size_t count, void (*work)(void *context, size_t index), void *context) {
    rs_parallel_for(threads, count, work_in_scope, &(scoped_work){scope_current(), work, context});
}

bool library_function(void *library, const char *name, void *function_address) {
    void *symbol = dlsym(library, name);
    memcpy(function_address, (void *)&symbol, sizeof symbol);
    return symbol != NULL;
}

bool own_folder(char folder[PATH_MAX]) {
    static const char own_data = 0;
    struct link_map *own = NULL;
    if (!dladdr1(&own_data, &(Dl_info){0}, (void **)&own, RTLD_DL_LINKMAP) ||
        !realpath(*own->l_name ? own->l_name : "/proc/self/exe", folder))
        return false;
    strrchr(folder, '/')[1] = '\0';
    return true;
}
