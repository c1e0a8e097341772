/* The building blocks as raysplit/device.h offers them: on arrays that are on the host. */
#ifndef SDK_PARALLEL_ENTRIES_H
#define SDK_PARALLEL_ENTRIES_H

#include <raysplit/device.h>

bool rs_entry_sort(rs_device *device, const uint32_t *keys, uint32_t count, uint32_t key_limit,
                   uint32_t *order, rs_error *error);
bool rs_entry_scan(rs_device *device, const uint32_t *values, uint32_t count, uint32_t *sums,
                   rs_error *error);
bool rs_entry_compact(rs_device *device, const uint32_t *flags, uint32_t count, uint32_t *indices,
                      uint32_t *kept, rs_error *error);
bool rs_entry_reduce(rs_device *device, uint32_t operation, const float *values, uint64_t first,
                     uint64_t count, double *result, rs_error *error);

#endif
