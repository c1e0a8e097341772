/* What a scene asks of its film: the size and the samples, the passes, and how the picture is shown and
 * stored. */
#ifndef HOST_FILM_OPTIONS_H
#define HOST_FILM_OPTIONS_H

#include "host/base/error.h"

#define METERED_KEY "metered_exposure"

enum {
    LOOK_KEY_COUNT = 11
};

/* As the numbers of the key. */
typedef enum denoising {
    DENOISE_NEVER,
    DENOISE_ALWAYS,
    DENOISE_AUTO /* Only pictures for display, and only where that is possible. */
} denoising;

typedef struct film_options {
    uint32_t width, height, samples;
    double noise_threshold;
    bool transparent;
    rs_rect crop;    /* The whole image, unless the scene crops it. */
    uint32_t passes; /* Bit i stands for film_passes[i]. */
    denoising denoise;
    double shadow_fade;
    bool auto_exposure;
    double metered_stops; /* What automatic exposure adds; NaN to meter the picture itself. */
    double exposure_stops;
    const char *view_transform;
    bool dither;
    uint32_t png_format, exr_format; /* RS_FORMAT_... */
    int jpeg_quality;
    /* "film.KEY=VALUE" for each key that applies after rendering, which a part keeps for `render merge`. The
     * last is METERED_KEY, or NULL if that is not set. */
    const char *look_settings[LOOK_KEY_COUNT];
} film_options;

#endif
