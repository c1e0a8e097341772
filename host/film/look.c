#include "host/film/look.h"

#include "host/base/number.h"
#include "host/base/suggest.h"
#include "host/film/passes.h"

#include <math.h>
#include <string.h>

const char *const look_keys[] = {"passes", "denoise",   "auto_exposure", "exposure",     "view_transform",
                                 "dither", "bit_depth", "precision",     "jpeg_quality", METERED_KEY,
                                 NULL};

/* Takes the next item of a list that spaces or commas separate; an empty one at its end. */
static span next_item(const char **rest) {
    const char *start = *rest + strspn(*rest, " \t,");
    *rest = start + strcspn(start, " \t,");
    return (span){start, *rest};
}

static bool refuse_pass(const scene_value *list, span word, rs_error *error) {
    char typed[81] = "";
    memcpy(typed, word.at, span_length(word) < 80 ? span_length(word) : 80);
    suggestion guess = {.typed = typed};
    for (size_t i = 0; i < PASS_COUNT; i++)
        suggestion_offer(&guess, film_passes[i].name);
    suggestion_offer(&guess, "all");
    return FAIL_AT(error, list->place, "unknown pass '%s'%s", typed, suggestion_hint(&guess));
}

static bool read_passes(const scene_value *list, uint32_t *passes, rs_error *error) {
    const char *rest = list ? list->text : "";
    for (span word; !span_is_empty(word = next_item(&rest));) {
        uint32_t named = 0;
        for (size_t i = 0; i < PASS_COUNT; i++)
            if (span_is(word, film_passes[i].name) || span_is(word, "all"))
                named |= 1U << i;
        if (!named)
            return refuse_pass(list, word, error);
        *passes |= named;
    }
    return true;
}

/* `crop` starts as the whole image. */
static bool read_crop(const scene_value *given, rs_rect *crop, rs_error *error) {
    if (!given)
        return true;
    const char *rest = given->text;
    int64_t numbers[4] = {0};
    bool sound = true;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sound = sound && parse_integer(next_item(&rest), &numbers[i]) && numbers[i] >= (i < 2 ? 0 : 1);
    if (!sound || !span_is_empty(next_item(&rest)))
        return FAIL_AT(error, given->place, "'crop' is '%.80s', not X Y WIDTH HEIGHT in whole pixels",
                       given->text);
    if (numbers[2] > crop->width - numbers[0] || numbers[3] > crop->height - numbers[1])
        return FAIL_AT(error, given->place, "the crop '%.80s' leaves the image of %ux%u", given->text,
                       crop->width, crop->height);
    *crop = (rs_rect){(uint32_t)numbers[0], (uint32_t)numbers[1], (uint32_t)numbers[2], (uint32_t)numbers[3]};
    return true;
}

bool look_read(const scene *all, film_look *look, rs_error *error) {
    const scene_node *render = scene_single(all, NODE_RENDER);
    const scene_node *film = scene_single(all, NODE_FILM);
    const scene_value *metered = node_given(film, METERED_KEY);
    *look = (film_look){
        .crop = {0, 0, (uint32_t)node_number(render, "width"), (uint32_t)node_number(render, "height")},
        .denoise = node_number(film, "denoise") != 0,
        .auto_exposure = node_number(film, "auto_exposure") != 0,
        .metered_stops = metered ? metered->number[0] : NAN,
        .exposure_stops = node_number(film, "exposure"),
        .view_transform = node_text(film, "view_transform"),
        .dither = node_number(film, "dither") != 0,
        .png_format = strcmp(node_text(film, "bit_depth"), "16") == 0 ? RS_FORMAT_U16 : RS_FORMAT_U8,
        .exr_format = strcmp(node_text(film, "precision"), "float") == 0 ? RS_FORMAT_FLOAT : RS_FORMAT_HALF,
        .jpeg_quality = (int)node_number(film, "jpeg_quality"),
    };
    return read_passes(node_given(film, "passes"), &look->passes, error) &&
           read_crop(node_given(film, "crop"), &look->crop, error);
}
