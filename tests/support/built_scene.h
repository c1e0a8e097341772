/* Builds a scene from assignments, for tests that look at what a device would get. A test suite starts with
 * TestSuite(name, .fini = free_built_scene). */
#ifndef TESTS_SUPPORT_BUILT_SCENE_H
#define TESTS_SUPPORT_BUILT_SCENE_H

#include "host/compile/builder.h"
#include "host/formats/ini/ini.h"
#include "host/setup/finish.h"

#include <criterion/criterion.h>

static scene all, finished_keys;
static compiled_scene built;

static inline void free_built_scene(void) {
    compiled_scene_free(&built);
    scene_free(&finished_keys);
    scene_free(&all);
}

/* Gives what has changed since the last time. */
static inline uint32_t finish_scene(void) {
    rs_error error = NO_ERROR;
    uint32_t changed = 0;
    cr_assert(scene_finish(&all, &(compile_options){.threads = 1}, &finished_keys, &built, &changed, &error),
              "%s", error.message);
    return changed;
}

static inline void build_scene(const char *const *assignments) {
    rs_error error = NO_ERROR;
    free_built_scene();
    for (; *assignments; assignments++)
        cr_assert(ini_read_assignment(&all, "test", *assignments, &error), "%s", error.message);
    finish_scene();
}

#define BUILD(...) build_scene((const char *const[]){__VA_ARGS__, NULL})

static inline void expect_near(vector found, vector wanted) {
    cr_assert(vector_length(vector_subtract(found, wanted)) < 1e-6, "%g %g %g, not %g %g %g", found.x,
              found.y, found.z, wanted.x, wanted.y, wanted.z);
}

static inline vector parameter(const rs_node *node, const char *name) {
    const rs_parameter *found = find_parameter(node, name);
    cr_assert(found, "no parameter %s", name);
    return vector_of(found->value);
}

#endif
