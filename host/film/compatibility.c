#include "host/film/compatibility.h"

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

static const scene_part *find_part(const part_array *parts, const char *prefix, const char *name) {
    const size_t length = strlen(prefix);
    for (size_t i = 0; i < parts->count; i++)
        if (strncmp(parts->data[i].name, prefix, length) == 0 &&
            strcmp(parts->data[i].name + length, name) == 0)
            return &parts->data[i];
    return NULL;
}

static bool has_part(const film *sums, const char *name, uint64_t hash) {
    const scene_part *part = find_part(&sums->fingerprint, "", name);
    return part && part->hash == hash;
}

/* A file that only one of the two has read tells nothing. The notes of files are sorted by name. */
static bool were_given_alike(const film *a, const film *b) {
    const scene_part *keys = find_part(&a->notes, "", NOTE_KEYS),
                     *other = find_part(&b->notes, "", NOTE_KEYS);
    if (!keys || !other || keys->hash != other->hash)
        return false;
    for (size_t i = 0, j = 0; i < a->notes.count && j < b->notes.count;) {
        const scene_part *first = &a->notes.data[i], *second = &b->notes.data[j];
        const int order = strncmp(first->name, NOTE_FILE, strlen(NOTE_FILE)) != 0 ? -1
                          : strncmp(second->name, NOTE_FILE, strlen(NOTE_FILE)) != 0
                              ? 1
                              : strcmp(first->name, second->name);
        if (order == 0 && first->hash != second->hash)
            return false;
        i += order <= 0;
        j += order >= 0;
    }
    return true;
}

static bool is_reread(const film *old, const film *later, const char *name) {
    const scene_part *part = find_part(&later->fingerprint, "", name);
    return part && find_part(&later->notes, NOTE_DOUBT, name) && !has_part(old, name, part->hash);
}

/* Whether release 0.1, which made `old`, may have described a part of the later film's scene as it did. */
static bool may_be_of_first_release(const film *old, const film *later, const char *name) {
    const scene_part *first = find_part(&later->notes, NOTE_FIRST_HASH, name);
    const scene_part *doubt = find_part(&later->notes, NOTE_DOUBT, name);
    return (first && has_part(old, name, first->hash)) ||
           (doubt && (doubt->hash == DOUBT_ALWAYS || is_reread(old, later, PART_TEXTURES) ||
                      is_reread(old, later, PART_IMAGES)));
}

static void compare_scenes(const film *found, const film *expected, differences *list, differences *excused) {
    const bool given_alike = were_given_alike(found, expected);
    const film *const both[] = {expected, found};
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < both[side]->fingerprint.count; i++) {
            const scene_part *part = &both[side]->fingerprint.data[i];
            const scene_part *other = find_part(&both[!side]->fingerprint, "", part->name);
            if (other && (side == 1 || other->hash == part->hash))
                continue;
            const bool is_excused =
                given_alike ||
                (film_is_of_first_release(found) && may_be_of_first_release(found, expected, part->name)) ||
                (film_is_of_first_release(expected) && may_be_of_first_release(expected, found, part->name));
            differences_add(is_excused ? excused : list, "%s", part->name);
        }
}

differences film_differences(const film *found, const film *expected, differences *excused) {
    *excused = (differences){""};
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
    const uint32_t implied = found->noise_threshold != expected->noise_threshold ? 1U << GROUP_even : 0;
    const uint32_t lacking = expected->needed_groups & ~a->groups & ~implied;
    if (lacking || ((a->groups ^ b->groups) & ~DENOISING_GROUPS) ||
        a->clear_background != b->clear_background)
        differences_add(&list, "the film's channels (passes, denoise, transparent)");
    compare_scenes(found, expected, &list, excused);
    return list;
}
