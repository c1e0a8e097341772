/* What the [film] section says about the picture: which passes it has, and how it is shown and stored. */
#ifndef HOST_FILM_LOOK_H
#define HOST_FILM_LOOK_H

#include "host/scene/scene.h"

typedef struct film_look {
    rs_rect crop;    /* The whole image, unless the scene crops it. */
    uint32_t passes; /* Bit i stands for film_passes[i]. */
    bool denoise;
    bool auto_exposure;
    double metered_stops; /* What automatic exposure adds; NaN to meter the picture itself. */
    double exposure_stops;
    const char *view_transform; /* Borrowed from the settings. */
    bool dither;
    uint32_t png_format, exr_format; /* RS_FORMAT_... */
    int jpeg_quality;
} film_look;

bool look_read(const scene *all, film_look *look, rs_error *error);

#define METERED_KEY "metered_exposure"

/* The keys of [film] that apply after rendering, and so can be changed when parts are merged. Ends with NULL.
 */
extern const char *const look_keys[];

#endif
