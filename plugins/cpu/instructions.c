#include "plugins/cpu/instructions.h"

#include <string.h>

/* Each needs the one before. Embree would otherwise choose for itself, and its hits differ between sets. */
static const rs_instructions sets[] = {
#ifdef RAYSPLIT_X86
    {"baseline", rs_cpu_kernels_baseline, NULL, rs_sift_baseline, ",max_isa=sse2"},
    {"avx2", rs_cpu_kernels_avx2, rs_cpu_batched_avx2, rs_sift_avx2, ",max_isa=avx2"},
    {"avx512", rs_cpu_kernels_avx2, rs_cpu_batched_avx512, rs_sift_avx512, ""},
#else
    {"baseline", rs_cpu_kernels_baseline, NULL, rs_sift_baseline, ""},
#endif
};

const rs_instructions *rs_best_instructions(void) {
#ifdef RAYSPLIT_X86
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return &sets[__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                             __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd")
                         ? 2
                         : 1];
#endif
    return &sets[0];
}

bool rs_find_instructions(const char *name, const rs_instructions **found, rs_error *error) {
    const rs_instructions *best = rs_best_instructions();
    *found = strcmp(name, "auto") == 0 ? best : NULL;
    for (const rs_instructions *set = sets; set <= best; set++)
        *found = strcmp(name, set->name) == 0 ? set : *found;
    static const char *const choices[] = {"auto or baseline", "auto, baseline or avx2",
                                          "auto, baseline, avx2 or avx512"};
    return *found ||
           rs_fail(error, RS_ERROR_INPUT, "device.instructions is '%s', and on this processor must be %s",
                   name, choices[best - sets]);
}
