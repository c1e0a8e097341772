#include "host/film/kinship.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define AND_MORE ", and more"

void differences_add(differences *found, const char *format, ...) {
    char item[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(item, sizeof item, format, arguments);
    va_end(arguments);
    const size_t used = strlen(found->text);
    if (strstr(found->text, AND_MORE))
        return;
    const bool fits = used + 2 + strlen(item) + sizeof AND_MORE <= sizeof found->text;
    snprintf(found->text + used, sizeof found->text - used, "%s%s", fits && used ? ", " : "",
             fits ? item : AND_MORE);
}

static const scene_part *find_part(const film *sums, const char *name, size_t likely_index) {
    for (size_t i = 0; i < sums->fingerprint.count; i++) {
        const scene_part *part = &sums->fingerprint.data[(likely_index + i) % sums->fingerprint.count];
        if (strcmp(part->name, name) == 0)
            return part;
    }
    return NULL;
}

static void compare_scenes(const film *found, const film *expected, differences *list) {
    for (size_t i = 0; i < expected->fingerprint.count; i++) {
        const scene_part *part = &expected->fingerprint.data[i], *other = find_part(found, part->name, i);
        if (!other || other->hash != part->hash)
            differences_add(list, "%s", part->name);
    }
    for (size_t i = 0; i < found->fingerprint.count; i++)
        if (!find_part(expected, found->fingerprint.data[i].name, i))
            differences_add(list, "%s", found->fingerprint.data[i].name);
}

differences film_differences(const film *found, const film *expected) {
    differences list = {""};
    const film_shape *a = &found->layout.shape, *b = &expected->layout.shape;
    if (a->width != b->width || a->height != b->height)
        differences_add(&list, "the size (%ux%u, not %ux%u)", a->width, a->height, b->width, b->height);
    else if (memcmp(&a->crop, &b->crop, sizeof a->crop) != 0)
        differences_add(&list, "the crop");
    if (found->frame != expected->frame)
        differences_add(&list, "the frame (%u, not %u)", found->frame, expected->frame);
    if (found->noise_threshold != expected->noise_threshold)
        differences_add(&list, "noise_threshold (%g, not %g)", found->noise_threshold,
                        expected->noise_threshold);
    if ((a->groups ^ b->groups) & ~(1U << GROUP_EVEN) || a->clear_background != b->clear_background)
        differences_add(&list, "the film's channels (passes, denoise, transparent)");
    compare_scenes(found, expected, &list);
    /* These follow from the rest, so they are worth naming only if another version chose them otherwise. */
    if (!*list.text && (a->groups != b->groups || a->light_exponent != b->light_exponent ||
                        a->depth_exponent != b->depth_exponent))
        differences_add(&list, "the scale of the film's sums");
    return list;
}
