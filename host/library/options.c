/* Reads the keys of [render], [film] and [device] into the plain structs that a session takes. */
#include "host/base/number.h"
#include "host/base/suggest.h"
#include "host/film/passes.h"
#include "host/library/library.h"

#include <math.h>
#include <string.h>

const char *const look_keys[LOOK_KEY_COUNT + 1] = {
    "passes",    "denoise",   "auto_exposure", "exposure",    "view_transform", "dither",
    "bit_depth", "precision", "jpeg_quality",  "shadow_fade", METERED_KEY,      NULL};

/* Takes the next item of a list that spaces or commas separate; an empty one at its end. */
static span next_item(const char **rest) {
    const char *start = *rest + strspn(*rest, " \t,");
    *rest = start + strcspn(start, " \t,");
    return (span){start, *rest};
}

static bool refuse_pass(const scene_value *list, span word, rs_error *error) {
    char typed[81] = "";
    memcpy(typed, word.at, MIN(span_length(word), 80));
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
            if (span_is(word, film_passes[i].name) || (span_is(word, "all") && i <= PASS_samples))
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

static bool read_look_settings(const scene_node *keys, arena *memory, const char **settings,
                               rs_error *error) {
    for (size_t i = 0; look_keys[i]; i++) {
        const scene_value *value = node_value(keys, look_keys[i]);
        if ((value || strcmp(look_keys[i], METERED_KEY) != 0) &&
            !(settings[i] = arena_format(memory, "film.%s=%s", look_keys[i], value ? value->text : "")))
            return FAIL_MEMORY(error, "the film's options");
    }
    return true;
}

static bool read_film(const scene *all, arena *memory, film_options *options, rs_error *error) {
    const scene_node *render = scene_single(all, NODE_RENDER);
    const scene_node *keys = scene_single(all, NODE_FILM);
    const scene_value *metered = node_given(keys, METERED_KEY);
    *options = (film_options){
        .width = (uint32_t)node_number(render, "width"),
        .height = (uint32_t)node_number(render, "height"),
        .samples = (uint32_t)node_number(render, "samples"),
        .noise_threshold = node_number(render, "noise_threshold"),
        .transparent = node_number(keys, "transparent") != 0,
        .denoise = (denoising)node_number(keys, "denoise"),
        .shadow_fade = node_number(keys, "shadow_fade"),
        .auto_exposure = node_number(keys, "auto_exposure") != 0,
        .metered_stops = metered ? metered->number[0] : NAN,
        .exposure_stops = node_number(keys, "exposure"),
        .view_transform = node_text(keys, "view_transform"),
        .dither = node_number(keys, "dither") != 0,
        .png_format = strcmp(node_text(keys, "bit_depth"), "16") == 0 ? RS_FORMAT_U16 : RS_FORMAT_U8,
        .exr_format = strcmp(node_text(keys, "precision"), "float") == 0 ? RS_FORMAT_FLOAT : RS_FORMAT_HALF,
        .jpeg_quality = (int)node_number(keys, "jpeg_quality"),
    };
    options->crop = (rs_rect){0, 0, options->width, options->height};
    return read_look_settings(keys, memory, options->look_settings, error) &&
           read_passes(node_given(keys, "passes"), &options->passes, error) &&
           read_crop(node_given(keys, "crop"), &options->crop, error);
}

/* In the plain form that rs_option promises; its value is NULL when memory runs out. */
static rs_option option_of(const scene_value *value, arena *memory) {
    rs_option option = {sizeof option, value->name, value->text};
    if (!value->key)
        option.key += strlen(FOREIGN_KEY_PREFIX);
    else if (value->key->type == VALUE_SWITCH)
        option.value = value->number[0] != 0 ? "true" : "false";
    else if (value->key->type == VALUE_INTEGER || value->key->type == VALUE_BYTES)
        option.value = arena_format(memory, "%.0f", value->number[0]);
    return option;
}

bool options_read_device(const scene_node *keys, arena *memory, rs_array *options, rs_error *error) {
    ARRAY(rs_option) given = {0};
    bool listed = true;
    for (const scene_value *value = keys->first; value && listed; value = value->next)
        if (*value->text)
            listed = ARRAY_PUSH(&given, option_of(value, memory)) && given.data[given.count - 1].value;
    *options = (rs_array){arena_copy(memory, given.data, given.count, sizeof(rs_option)), given.count,
                          sizeof(rs_option)};
    ARRAY_FREE(&given);
    return (listed && options->data) || FAIL_MEMORY(error, "the device's options");
}

bool options_read(const scene *all, scene_job *job, rs_error *error) {
    return read_film(all, &job->memory, &job->options, error) &&
           options_read_device(scene_single(all, NODE_DEVICE), &job->memory, &job->device_options, error);
}
