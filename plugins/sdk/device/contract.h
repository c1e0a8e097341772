/* Holds a back end to what raysplit/backend.h asks of it, where a gap would otherwise show much later, as a
 * crash, a hang or a black image. Both fail with RS_ERROR_RUNTIME, and name the field. */
#ifndef SDK_DEVICE_CONTRACT_H
#define SDK_DEVICE_CONTRACT_H

#include <raysplit/backend.h>

bool rs_check_backend(const rs_backend *backend, rs_error *error);
bool rs_check_limits(const rs_limits *limits, rs_error *error);

#endif
