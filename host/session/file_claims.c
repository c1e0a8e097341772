#include "host/session/file_claims.h"

#include "host/base/path.h"
#include "host/film/stamp.h"
#include "host/import/import.h"

#include <string.h>

/* The use that has claimed the place, if that is another one; else NULL. */
static const file_use *find_rival(const file_claims *claims, const char *place, file_use use) {
    uint32_t index;
    if (!string_map_get(&claims->claims, span_of(place), &index))
        return NULL;
    const file_use *other = &claims->uses.data[index];
    return strcmp(other->role, use.role) != 0 || strcmp(other->subject, use.subject) != 0 ||
                   other->frame != use.frame || other->variant != use.variant
               ? other
               : NULL;
}

bool claims_add(file_claims *claims, const char *path, file_use use, rs_error *error) {
    if (path_is_device_or_pipe(path))
        return true;
    char *place = path_canonical(path);
    const file_use *rival = place ? find_rival(claims, place, use) : NULL;
    const bool claimed =
        place && !rival &&
        (string_map_get(&claims->claims, span_of(place), NULL) ||
         (ARRAY_PUSH(&claims->uses, use) &&
          string_map_put(&claims->claims, span_of(place), (uint32_t)claims->uses.count - 1)));
    free(place);
    if (rival && strcmp(rival->role, use.role) == 0)
        return FAIL_INPUT(error, "%s: it is %s of both %s and %s; name two files", path, use.role,
                          rival->subject,
                          strcmp(rival->subject, use.subject) != 0 ? use.subject
                          : rival->variant != use.variant          ? "another variant"
                                                                   : "another frame");
    if (rival)
        return FAIL_INPUT(error, "%s: it is both %s and %s; name two files", path, rival->role, use.role);
    return claimed || FAIL_MEMORY(error, "the names of files");
}

static bool hear(void *context, const char *path, bool is_found) {
    file_claims *claims = context;
    char *place = path_canonical(path);
    if (place)
        text_lower_case(place);
    const bool noted = place && string_map_put(&claims->sought, span_of(place), 0);
    free(place);
    if (is_found)
        file_count_as_input(path);
    return noted;
}

bool claims_note_named(file_claims *claims, const char *path, rs_error *error) {
    return string_map_get(&claims->searched, span_of(path), NULL) ||
           (string_map_put(&claims->searched, span_of(path), 0) && hear(claims, path, false) &&
            model_list_mentions(path, &(mention_listener){hear, claims})) ||
           FAIL_MEMORY(error, "the names of files");
}

bool claims_name_is_free(const file_claims *claims, const char *path, file_use use) {
    char *place = path_canonical(path);
    bool is_free = place && !find_rival(claims, place, use);
    if (is_free)
        text_lower_case(place);
    is_free = is_free && !string_map_get(&claims->sought, span_of(place), NULL);
    free(place);
    return is_free && (!path_exists(path) || (stamp_is_ours(path) && !file_is_an_input(path)));
}

void claims_free(file_claims *claims) {
    string_map_free(&claims->claims);
    ARRAY_FREE(&claims->uses);
    string_map_free(&claims->sought);
    string_map_free(&claims->searched);
}
