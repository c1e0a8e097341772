#include "host/conformance/runner.h"

#include "common/threads.h"
#include "host/conformance/fixture.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLL_MICROSECONDS 2000

/* Choosing the device has done all that this one asks, unless there are settings that it may refuse. */
static bool loads(trial *test, const check *self) {
    (void)self;
    fixture set = {0};
    test->skipped = test->settings.count > 0 && !fixture_open(&set, test, &test->target, NULL, NULL) &&
                    test->error.kind == RS_ERROR_INPUT;
    fixture_close(&set);
    return !test->skipped;
}

const check *check_at(size_t index) {
    static const check first[] = {{.name = "load", .run = loads, .layer = LAYER_LOAD}, {0}};
    static const check *const tables[] = {
        first,       backend_checks,     intersector_checks, table_checks,     block_checks,
        film_checks, closed_form_checks, feature_checks,     streaming_checks, bit_checks};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const check *found = tables[i]; found->name; found++)
            if (index-- == 0)
                return found;
    return NULL;
}

/* A plugin that cannot be loaded, or cannot describe a device that it counts, is at fault; one that is
 * missing, or that has no usable device, is not. */
static bool is_broken(const check_plan *plan) {
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(plan->target, ":"), plan->target);
    const plugin_file *file = plugin_catalog_find(plan->catalog, name);
    rs_plugin table;
    uint32_t count;
    rs_device_info info = {.size = sizeof info};
    rs_error error = NO_ERROR;
    return file && (!plugin_load(file, &table, &error) ||
                    (table.count_devices(&count, &error) && !table.describe_device(0, &info, &error)));
}

static finding run_here(const check_plan *plan, const check *chosen) {
    trial test = {.name = chosen->name,
                  .settings = plan->settings,
                  .threads = plan->threads,
                  .image_folder = plan->image_folder,
                  .error = NO_ERROR};
    if (!device_choose(plan->catalog, plan->target, &test.target, &test.error))
        return (finding){.verdict = is_broken(plan) ? VERDICT_FAILED : VERDICT_NO_DEVICE,
                         .reason = test.error};
    if (!device_choose(plan->catalog, plan->reference, &test.reference, &test.error))
        return (finding){.verdict = VERDICT_NO_DEVICE, .reason = test.error};
    if (chosen->run(&test, chosen))
        return (finding){.verdict = VERDICT_PASSED};
    return (finding){.verdict = test.skipped ? VERDICT_SKIPPED : VERDICT_FAILED, .reason = test.error};
}

/* Returns whether the child ended by itself, and otherwise ends it. */
static bool await(pid_t child, double deadline, int *status) {
    while (waitpid(child, status, WNOHANG) == 0) {
        if (rs_seconds() > deadline) {
            kill(child, SIGKILL);
            waitpid(child, status, 0);
            return false;
        }
        usleep(POLL_MICROSECONDS);
    }
    return true;
}

/* `shared` is memory that a child's stores show in. */
static finding run_in_child(const check_plan *plan, const check *chosen, finding *shared) {
    finding failure = {.verdict = VERDICT_FAILED, .reason = NO_ERROR};
    error_set(&failure.reason, RS_ERROR_RUNTIME, "expected every entry to return, but the plugin exited");
    *shared = failure;
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(STDERR_FILENO, STDOUT_FILENO); /* Whatever a driver prints stays out of the report. */
        *shared = run_here(plan, chosen);
        _exit(0);
    }
    int status = 0;
    if (child < 0)
        error_set(&failure.reason, RS_ERROR_RUNTIME, "cannot start a process: %s", strerror(errno));
    else if (!await(child, rs_seconds() + plan->timeout_seconds, &status))
        error_set(&failure.reason, RS_ERROR_RUNTIME,
                  "it hangs: no answer within %g s; if the device is only slow, raise --timeout",
                  plan->timeout_seconds);
    else if (WIFSIGNALED(status))
        error_set(&failure.reason, RS_ERROR_RUNTIME, "it crashed: signal %d (%s)", WTERMSIG(status),
                  strsignal(WTERMSIG(status)));
    else
        return *shared;
    return failure;
}

finding check_run(const check_plan *plan, const check *chosen) {
    const double start = rs_seconds();
    finding result = {.verdict = VERDICT_FAILED, .reason = NO_ERROR};
    finding *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        (void)FAIL_MEMORY(&result.reason, "a check");
        return result;
    }
    result = plan->in_process ? run_here(plan, chosen) : run_in_child(plan, chosen, shared);
    munmap(shared, sizeof *shared);
    result.reason.message[sizeof result.reason.message - 1] = '\0';
    result.seconds = rs_seconds() - start;
    return result;
}
