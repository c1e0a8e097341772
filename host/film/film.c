#include "host/film/film.h"

#include "host/base/abi_array.h"
#include "host/film/labels.h"

#include <stdio.h>
#include <string.h>

/* Depth stays this many bits short of saturating, for what moves after the first frame's bounds were taken.
 */
#define DEPTH_BITS 39

static bool any_object_is(const rs_scene *description, const char *kind) {
    for (uint64_t i = 0; i < description->instances.count; i++) {
        const rs_node *object = ABI_ELEMENT(rs_instance, description->instances, i).object;
        for (uint64_t j = 0; object && j < object->parameters.count; j++) {
            const rs_parameter *parameter = &ABI_ELEMENT(rs_parameter, object->parameters, j);
            if (strcmp(parameter->name, kind) == 0 && parameter->value[0] != 0)
                return true;
        }
    }
    return false;
}

static int32_t depth_exponent(const compiled_scene *built) {
    double camera[3];
    for (size_t axis = 0; axis < 3; axis++)
        camera[axis] = built->camera.to_world[axis][3] - built->description.origin[axis];
    const double farthest = vector_length(vector_subtract(vector_of(camera), box_center(built->bounds))) +
                            box_radius(built->bounds);
    return (int32_t)fmax(-100, fmin(DEPTH_BITS - logb(farthest), 100));
}

static film_shape plan_shape(const film_options *options, const compiled_scene *built) {
    film_shape shape = {.width = options->width,
                        .height = options->height,
                        .crop = options->crop,
                        .groups = 1U << GROUP_samples | 1U << GROUP_color,
                        .light_exponent = built->film_exponent,
                        .clear_background = options->transparent};
    for (size_t i = 0; i < PASS_COUNT; i++)
        shape.groups |= (options->passes >> i & 1) << film_passes[i].group;
    if (options->denoise == DENOISE_ALWAYS)
        shape.groups |= GUIDE_GROUPS;
    if (options->noise_threshold > 0)
        shape.groups |= 1U << GROUP_even;
    if (shape.clear_background || any_object_is(&built->description, "holdout"))
        shape.groups |= 1U << GROUP_transparency;
    if (any_object_is(&built->description, "shadow_catcher"))
        shape.groups |= 1U << GROUP_catcher;
    if (shape.groups >> GROUP_depth & 1)
        shape.depth_exponent = depth_exponent(built);
    return shape;
}

/* `text` is in the film's memory, or NULL if that ran out. */
static bool keep(text_array *list, const char *text, rs_error *error) {
    return (text && ARRAY_PUSH(list, text)) || FAIL_MEMORY(error, "the film");
}

bool film_keep_look(film *sums, const film_options *options, rs_error *error) {
    sums->look_settings.count = 0;
    for (size_t i = 0; i < LOOK_KEY_COUNT && options->look_settings[i]; i++)
        if (!keep(&sums->look_settings, arena_text(&sums->memory, options->look_settings[i]), error))
            return false;
    return true;
}

bool film_add_note(film *sums, const char *prefix, const char *name, uint64_t value, rs_error *error) {
    const scene_part note = {.name = arena_format(&sums->memory, "%s%s", prefix, name), .hash = value};
    return (note.name && ARRAY_PUSH(&sums->notes, note)) || FAIL_MEMORY(error, "the film");
}

bool film_keep_fingerprint(film *sums, compiled_scene *built, rs_error *error) {
    scene_part *parts;
    size_t count;
    if (!scene_fingerprint(built, &parts, &count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const scene_part *part = &parts[i];
        const scene_part copy = {.name = arena_text(&sums->memory, part->name), .hash = part->hash};
        if (!copy.name || !ARRAY_PUSH(&sums->fingerprint, copy))
            return FAIL_MEMORY(error, "the film");
        if ((part->first_hash != part->hash &&
             !film_add_note(sums, NOTE_FIRST_HASH, part->name, part->first_hash, error)) ||
            (part->doubt && !film_add_note(sums, NOTE_DOUBT, part->name, part->doubt, error)))
            return false;
    }
    return true;
}

static bool are_offered(const compiled_scene *built, film_shape shape, uint32_t groups) {
    shape.groups = groups;
    const film_layout layout = layout_of(shape);
    for (uint32_t i = 0; i < layout.channel_count; i++) {
        char feature[100];
        snprintf(feature, sizeof feature, "film.%s", layout.channels[i].name);
        if (!scene_is_offered(built, feature))
            return false;
    }
    return true;
}

bool film_plan(const film_options *options, const compiled_scene *built, shard share, film *out,
               rs_error *error) {
    film_shape shape = plan_shape(options, built);
    const uint32_t needed = shape.groups;
    if (options->denoise != DENOISE_NEVER && are_offered(built, shape, GUIDE_GROUPS))
        shape.groups |= are_offered(built, shape, DENOISING_GROUPS) ? DENOISING_GROUPS : GUIDE_GROUPS;
    *out = (film){.layout = layout_of(shape),
                  .needed_groups = needed,
                  .share = share,
                  .noise_threshold = options->noise_threshold,
                  .glint_contrast = built->glint_contrast,
                  .samples_wanted = options->samples};
    out->tiles = calloc(layout_tile_limit(&out->layout), sizeof *out->tiles);
    if (!out->tiles)
        return FAIL_MEMORY(error, "the film");
    return film_keep_names(out, built, error) && film_keep_look(out, options, error);
}

void film_free(film *sums) {
    for (uint32_t i = 0; sums->tiles && i < layout_tile_limit(&sums->layout); i++)
        free(sums->tiles[i].packed);
    free(sums->tiles);
    sums->tiles = NULL;
    ARRAY_FREE(&sums->fingerprint);
    ARRAY_FREE(&sums->notes);
    ARRAY_FREE(&sums->look_settings);
    ARRAY_FREE(&sums->object_names);
    ARRAY_FREE(&sums->material_names);
    ARRAY_FREE(&sums->part_names);
    arena_free(&sums->memory);
}

bool film_owns(const film *sums, uint32_t tile) {
    const film_layout *layout = &sums->layout;
    return rect_contains(layout->tiles, tile % layout->across, tile / layout->across) &&
           shard_of_tile(layout, sums->share.count, tile) == sums->share.number;
}

bool film_has_samples(const film *sums) {
    for (uint32_t i = 0; i < layout_tile_limit(&sums->layout); i++)
        if (sums->tiles[i].samples)
            return true;
    return false;
}
