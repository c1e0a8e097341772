/* The picture and its passes: what each needs of the film, how it follows from a pixel's sums, and its name
 * in an EXR. All of it stays in the film's integers, so that one conversion on the device serves every layer.
 */
#ifndef HOST_FILM_PASSES_H
#define HOST_FILM_PASSES_H

#include "host/film/layout.h"

/* The channels of a layer that is ready to be converted. */
enum {
    LAYER_SAMPLES,
    LAYER_FIRST,
    LAYER_TRANSPARENCY = LAYER_FIRST + 3,
    LAYER_CHANNELS
};

typedef struct film_pass {
    const char *name;
    const char *exr_channels[3]; /* One or three. */
    channel_group group;         /* What it needs, and whose exponent it has. */
    bool needs_floats;           /* Halves would lose what it is for. */
    /* `layer` starts with the sample count, and otherwise zeros. */
    void (*resolve)(const struct film_pass *pass, const film_layout *layout, const int64_t *sums,
                    int64_t *layer);
} film_pass;

enum {
    PASS_ALBEDO,
    PASS_NORMAL,
    PASS_DEPTH,
    PASS_OBJECT_ID,
    PASS_OCCLUSION,
    PASS_DIRECT,
    PASS_INDIRECT,
    PASS_SAMPLES,
    PASS_COUNT
};

extern const film_pass film_passes[PASS_COUNT];

/* The picture itself, with its alpha, and with the shadow catcher composed into both. */
extern const film_pass picture_pass;

#endif
