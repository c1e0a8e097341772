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
    const char *exr_channels[3]; /* Empty past its last. */
    channel_group group;         /* What it needs, and whose exponent it has. */
    /* `layer` starts with the sample count, and otherwise zeros. It is NULL for the passes of labels.h. */
    void (*resolve)(const struct film_pass *pass, const film_layout *layout, const int64_t *sums,
                    int64_t *layer);
} film_pass;

#define PASS_CONSTANT(name, field, rule, first, second, third) PASS_##name,
enum {
    RS_FILM_PASSES(PASS_CONSTANT) PASS_COUNT
};

extern const film_pass film_passes[PASS_COUNT];

/* The picture itself, with its alpha, and with the shadow catcher composed into both. */
extern const film_pass picture_pass;

/* The share of direct light that reaches a pixel's shadow catcher, from the first of its channels. Where no
 * light could reach it, that is all. */
double catcher_lit_share(const int64_t *catcher);

/* Applies film.shadow_fade to the sums of the pixel at (x, y), before they are resolved. */
void catcher_fade_shadow(const film_layout *layout, double share, uint32_t x, uint32_t y, int64_t *sums);

/* Whether it holds labels or counts, which halves would round. */
bool pass_needs_floats(const film_pass *pass);

#endif
