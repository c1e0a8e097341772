/* The parts of a back end one by one, each after those that it rests on. The tests themselves are the
 * plugin's, by way of rs_diagnostics, since device.h shows no buffers or launches. */
#include "host/conformance/fixture.h"

#include <string.h>

/* The SDK refuses limits that make no sense. */
static bool opens(trial *test, const check *self) {
    (void)self;
    fixture set;
    const bool ok = fixture_open(&set, test, &test->target, NULL, NULL);
    fixture_close(&set);
    return ok;
}

static bool passes_self_test(trial *test, const check *self) {
    const rs_diagnostics *diagnostics = trial_diagnostics(test);
    if (!diagnostics)
        return false;
    fixture set;
    bool ok = fixture_open(&set, test, &test->target, NULL, NULL);
    if (ok && !diagnostics->self_test(set.on.handle, strchr(self->name, '.') + 1, &test->error)) {
        test->skipped = test->error.kind == RS_ERROR_UNSUPPORTED;
        ok = false;
    }
    fixture_close(&set);
    return ok;
}

const check backend_checks[] = {
    {.name = "backend.limits", .run = opens, .layer = LAYER_LIMITS},
    {.name = "backend.copies", .run = passes_self_test, .layer = LAYER_COPIES},
    {.name = "backend.launches", .run = passes_self_test, .layer = LAYER_LAUNCHES},
    {.name = "backend.arithmetic", .run = passes_self_test, .layer = LAYER_LANGUAGE},
    {.name = "backend.atomics", .run = passes_self_test, .layer = LAYER_LANGUAGE},
    {.name = "backend.barriers", .run = passes_self_test, .layer = LAYER_LANGUAGE},
    {0}};
