/* One target for each parser. Whatever bytes it is given, a parser must either refuse them with a message
 * that names the file, or give a result that keeps all the promises of its header. Anything else aborts. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "host/scene/model.h"

#include <stdio.h>

#define REQUIRE(condition) \
    ((condition) ? (void)0 \
                 : (fprintf(stderr, "%s:%d: broken: %s\n", __FILE__, __LINE__, #condition), abort()))

typedef struct fuzz_target {
    const char *name; /* Also the folder of its seeds. */
    const char *path; /* Under which the parser sees the bytes. */
    bool (*read)(input_file *file, rs_error *error);
} fuzz_target;

extern const fuzz_target fuzz_targets[];
extern const size_t fuzz_target_count;

/* Whether the parser took the bytes. Works in a folder of its own, with no converter in reach. */
bool fuzz_run(const fuzz_target *target, const uint8_t *bytes, size_t size);

/* Removes that folder. */
void fuzz_clean_up(void);

/* Checks the rest pose, and some others. */
void check_model(model *loaded);

#endif
