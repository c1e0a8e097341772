/* How the reader and the writer set up OpenEXRCore: it must not print, since its results say what failed. */
#ifndef HOST_IMAGE_EXR_OPTIONS_H
#define HOST_IMAGE_EXR_OPTIONS_H

#include <openexr.h>

static inline void ignore_exr_message(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context;
    (void)code;
    (void)message;
}

static inline exr_context_initializer_t quiet_exr_options(void *user_data) {
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = ignore_exr_message;
    options.user_data = user_data;
    return options;
}

#endif
