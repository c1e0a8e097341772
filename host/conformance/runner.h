/* Runs checks, each in a process of its own that loads the plugins afresh, so that a crash or a hang is a
 * finding like any other. */
#ifndef HOST_CONFORMANCE_RUNNER_H
#define HOST_CONFORMANCE_RUNNER_H

#include "host/conformance/check.h"

/* Every check in turn, and then NULL. The first only loads the plugin, and is skipped if the device
 * refuses the settings. */
const check *check_at(size_t index);

typedef struct check_plan {
    const plugin_catalog *catalog;
    const char *target, *reference; /* As --device takes them. */
    uint32_t threads;
    const char *image_folder;
    double timeout_seconds;
    bool in_process;   /* For a debugger; there is then no time limit. */
    rs_array settings; /* Of rs_option, for the target. */
} check_plan;

typedef enum verdict {
    VERDICT_PASSED,
    VERDICT_FAILED,
    VERDICT_SKIPPED,
    VERDICT_NO_DEVICE /* The plugin may be sound, but there is nothing to check. */
} verdict;

typedef struct finding {
    verdict verdict;
    double seconds;
    rs_error reason; /* Unless it passed. */
} finding;

/* The calling process must have one thread, and no plugin loaded, unless the plan is in-process. */
finding check_run(const check_plan *plan, const check *chosen);

#endif
