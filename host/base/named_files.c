#include "host/base/named_files.h"

#include "host/base/path.h"
#include "host/base/scope.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where packs of models, and Maya's and 3ds Max's projects, keep what their models name. */
static const char *const usual_siblings[] = {"textures", "texture",      "tex",       "maps",     "images",
                                             "bitmaps",  "sourceimages", "materials", "material", "mtl"};

bool named_files_check_folders(rs_text_list folders, rs_error *error) {
    struct stat status;
    for (size_t i = 0; i < folders.count; i++)
        if (stat(folders.items[i], &status) != 0 || !S_ISDIR(status.st_mode))
            return FAIL_INPUT(error, "--allow-path: %s is not a folder", folders.items[i]);
    return true;
}

/* Takes out "." and each "NAME/..", in place. Only a relative path keeps any "..", at its start. */
static void collapse(char *path) {
    char *const start = path + (*path == '/');
    char *floor = start, *end = start;
    for (const char *part = start; *part;) {
        const span name = {part, part + strcspn(part, "/")};
        part = name.end + (*name.end == '/');
        const bool goes_up = span_is(name, "..");
        if (goes_up && end > floor) {
            while (end > floor && *--end != '/') {
            }
        } else if (!span_is_empty(name) && !span_is(name, ".") && !(goes_up && start > path)) {
            if (end > start)
                *end++ = '/';
            memmove(end, name.at, span_length(name));
            end += span_length(name);
            floor = goes_up ? end : floor;
        }
    }
    *end = '\0';
}

/* Absolute and collapsed, with the links in `path` left alone. False if it is too long. */
static bool join(const char *base, const char *path, char joined[PATH_MAX]) {
    if (snprintf(joined, PATH_MAX, "%s/%s", *path == '/' ? "" : base, path) >= PATH_MAX)
        return false;
    collapse(joined);
    return true;
}

/* The rest of `path` after the folder, or NULL if it is not under it. Both are absolute and collapsed. */
static const char *under(span folder, const char *path) {
    const size_t length = span_length(folder) > 1 ? span_length(folder) : 0;
    return strncmp(path, folder.at, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

static bool is_in_reach(const char *own_folder, const char *working_folder, const char *path) {
    const char *from_parent = under((span){own_folder, strrchr(own_folder, '/')}, path);
    bool reaches = under(span_of(own_folder), path) != NULL;
    for (size_t i = 0; from_parent && strchr(from_parent, '/') && i < COUNT_OF(usual_siblings); i++)
        reaches = reaches || span_is(span_before(span_of(from_parent), '/'), usual_siblings[i]);
    const rs_text_list allowed = scope_current() ? scope_current()->allowed_folders : (rs_text_list){0};
    char folder[PATH_MAX];
    for (size_t i = 0; !reaches && i < allowed.count; i++)
        reaches = (join(working_folder, allowed.items[i], folder) && under(span_of(folder), path)) ||
                  (realpath(allowed.items[i], folder) && under(span_of(folder), path));
    return reaches;
}

/* The path is judged as it is written, since links are the user's own. One that takes a roundabout way to a
 * file that really is within reach passes too. */
static bool may_read(const char *model_path, const char *path) {
    char own[PATH_MAX], working[PATH_MAX], judged[PATH_MAX];
    const size_t prefix = (size_t)(path_name(model_path) - model_path);
    if (snprintf(judged, sizeof judged, "%.*s.", (int)prefix, model_path) >= PATH_MAX ||
        !realpath(judged, own) || !getcwd(working, sizeof working))
        return false;
    const bool starts_at_model = strncmp(path, model_path, prefix) == 0;
    return ((starts_at_model ? join(own, path + prefix, judged) : join(working, path, judged)) &&
            is_in_reach(own, working, judged)) ||
           (realpath(path, judged) && is_in_reach(own, working, judged));
}

const char *named_file_bare_name(const char *name) {
    const char *backslash = strrchr(name, '\\');
    return path_name(backslash ? backslash + 1 : name);
}

/* "LINK/.." leads to the parent of the link's target, where the path does not seem to go. So the name is
 * collapsed, and what is opened is what was judged. */
static char *find_as_written(const char *referrer, const char *name) {
    char *path = path_find(referrer, name);
    if (path && strstr(name, ".."))
        collapse(path + strlen(path) - strlen(name));
    return path;
}

/* Exporters often write a path that held only on their machine, and ship the file beside the model. */
static bool find_beside(const char *model_path, const char *referrer, const char *name, char **path) {
    char *beside = path_find(referrer, named_file_bare_name(name));
    const bool found = beside && path_is_file(beside) && may_read(model_path, beside);
    free(found ? *path : beside);
    *path = found ? beside : *path;
    return found;
}

static void refuse(const char *name, rs_error *error) {
    error_set(error, NAMED_FILE_REFUSED,
              "'%.300s' is outside the model's folder; copy it beside the model, or name its folder with "
              "--allow-path",
              name);
}

bool named_file_check(const char *model_path, const char *path, rs_error *error) {
    if (may_read(model_path, path))
        return true;
    refuse(path, error);
    return false;
}

bool named_file_find(const char *model_path, const char *referrer, span name, char **path, rs_error *error) {
    char *written = span_copy(name);
    *path = written ? find_as_written(referrer, written) : NULL;
    bool sound = *path || FAIL_MEMORY(error, "a file's name");
    const bool exists = sound && path_is_file(*path);
    if (sound && !(exists && may_read(model_path, *path)) &&
        !find_beside(model_path, referrer, written, path) &&
        !find_beside(model_path, model_path, written, path) && exists) {
        refuse(written, error);
        free(*path);
        *path = NULL;
        sound = false;
    }
    free(written);
    return sound;
}
