/* The entry for libFuzzer: `fuzzer --target=NAME CORPUS...`, with absolute paths, since targets work in a
 * folder of their own. */
#include "targets.h"

#include <string.h>

static const fuzz_target *chosen;

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    for (int i = 1; i < *count; i++)
        for (size_t t = 0; t < fuzz_target_count && strncmp((*arguments)[i], "--target=", 9) == 0; t++)
            if (strcmp((*arguments)[i] + 9, fuzz_targets[t].name) == 0)
                chosen = &fuzz_targets[t];
    if (!chosen) {
        fputs("give --target=NAME, the name of a folder in " SEED_FOLDER "\n", stderr);
        exit(2);
    }
    return atexit(fuzz_clean_up);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_run(chosen, bytes, size);
    return 0;
}
