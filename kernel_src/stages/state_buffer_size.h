/* How much memory a queue needs. The lists in state/fields.h decide; the SDK calls this on the host. */
#ifndef KERNEL_STAGES_STATE_BUFFER_SIZE_H
#define KERNEL_STAGES_STATE_BUFFER_SIZE_H

#include "kernel_src/state/store.h"

typedef struct rs_state_size {
    uint32_t path_capacity, shadow_capacity;
    uint64_t path_store_bytes, shadow_store_bytes; /* A queue has two of the first. */
    uint64_t crossing_store_bytes;                 /* Of the second for shadow rays, which few scenes need. */
} rs_state_size;

/* A path samples each of these classes of light once at each bounce. */
#define RS_LIGHT_CLASSES (RS_USES_EMITTERS | RS_USES_SUNS | RS_USES_WORLD_LIGHT)

/* The most in one iteration: for its medium and its surface, for a shadow catcher, and for occlusion. */
RS_DEVICE uint32_t shadows_per_path(uint32_t uses) {
    return rs_count_bits(uses & RS_LIGHT_CLASSES) * (uses & RS_USES_VOLUMES ? 2 : 1) +
           rs_count_bits(uses & (RS_USES_MATTES | RS_USES_OCCLUSION));
}

/* Into how many one camera path may split. A store has room for all of them, so no path is ever dropped. Rays
 * that wait for pages could come back in any number, and so do not split. */
#define RS_MOST_BRANCHES 16u

RS_DEVICE uint32_t most_branches(uint32_t uses) {
    return (uses & (RS_USES_LEARNING | RS_USES_TRAINING | RS_USES_OCTREES)) == RS_USES_LEARNING
               ? RS_MOST_BRANCHES
               : 1;
}

/* An odd number of cache lines, so that the fields' arrays do not compete for the same sets of the cache. */
RS_DEVICE uint32_t store_capacity(uint32_t records) {
    return ((records + 15) / 16 | 1) * 16;
}

RS_DEVICE rs_state_size state_buffer_size(uint32_t pool, uint32_t uses) {
    rs_state_size size;
    pool *= most_branches(uses);
    size.path_capacity = store_capacity(pool);
    size.shadow_capacity = store_capacity(pool * shadows_per_path(uses));
    size.path_store_bytes = (uint64_t)size.path_capacity * path_bytes(uses);
    size.shadow_store_bytes = (uint64_t)size.shadow_capacity * shadow_bytes(uses);
    size.crossing_store_bytes = uses & RS_USES_PASSABLE ? size.shadow_store_bytes : 0;
    return size;
}

#endif
