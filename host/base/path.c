#include "host/base/path.h"

#include "host/base/letter_case.h"
#include "host/base/text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot + 1 : "";
}

bool path_has_extension(const char *path, const char *extension) {
    return span_is(span_of(path_extension(path)), extension);
}

char *path_beside(const char *referrer, const char *path) {
    const int folder_length = path[0] == '/' ? 0 : (int)(path_name(referrer) - referrer);
    char *joined;
    return asprintf(&joined, "%.*s%s", folder_length, referrer, path) < 0 ? NULL : joined;
}

bool path_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool path_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool path_is_device_or_pipe(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

/* Respells `name`, the last part of `path`, as its folder does. */
static void match_case(const char *path, char *name) {
    char *folder = name == path ? strdup(".") : strndup(path, (size_t)(name - path));
    if (folder)
        letter_case_match(folder, name);
    free(folder);
}

/* Mends separators and letter case in `path`, from `part` on. */
static void respell(const char *path, char *part) {
    for (bool last = false; !last;) {
        char *end = part + strcspn(part, "/\\");
        last = *end == '\0';
        *end = '\0';
        if (*part && access(path, F_OK) != 0)
            match_case(path, part);
        if (!last)
            *end = '/';
        part = end + 1;
    }
}

char *path_find(const char *referrer, const char *path) {
    char *found = path_beside(referrer, path);
    if (!found || path_is_file(found))
        return found;
    respell(found, found + strlen(found) - strlen(path));
    if (path_is_file(found))
        return found;
    free(found);
    return path_beside(referrer, path);
}

bool path_real_folder(const char *path, char folder[PATH_MAX]) {
    char dot[PATH_MAX];
    if (snprintf(dot, sizeof dot, "%.*s.", (int)(path_name(path) - path), path) >= PATH_MAX ||
        !realpath(dot, folder))
        return false;
    if (strcmp(folder, "/") == 0)
        *folder = '\0';
    return true;
}

char *path_relative(const char *referrer, const char *path, bool through_root) {
    char from[PATH_MAX], to[PATH_MAX], *relative = NULL;
    size_t shared = 0, size;
    FILE *text = path_real_folder(referrer, from) && path_real_folder(path, to)
                     ? open_memstream(&relative, &size)
                     : NULL;
    if (!text)
        return NULL;
    /* strchr() finds a text's end too, so `shared` ends where both have a whole part. */
    for (size_t i = 1; from[i - 1] && from[i - 1] == to[i - 1]; i++)
        shared = strchr("/", from[i]) && strchr("/", to[i]) ? i : shared;
    const bool is_relative = shared > 0 || through_root;
    for (const char *slash = from + shared; is_relative && (slash = strchr(slash, '/')); slash++)
        fputs("../", text);
    if (!is_relative || to[shared])
        fprintf(text, "%s/", to + shared + is_relative);
    fputs(path_name(path), text);
    fclose(text);
    return relative;
}

/* Moves `place`, which is canonical and has no final slash, on by the first part of `rest`, and gives what is
 * left of that. A link's target takes the link's place at its front. NULL if a path grows too long. */
static char *follow_part(char place[PATH_MAX], char *rest, char buffer[PATH_MAX], int *links_left) {
    const span part = span_before(span_of(rest), '/');
    const size_t length = strlen(place);
    rest += span_length(part) + (*part.end == '/');
    if (span_is(part, "..") && length)
        *strrchr(place, '/') = '\0';
    if (span_is_empty(part) || span_is(part, ".") || span_is(part, ".."))
        return rest;
    if (length + 1 + span_length(part) >= PATH_MAX)
        return NULL;
    snprintf(place + length, PATH_MAX - length, "/%.*s", (int)span_length(part), part.at);
    char target[PATH_MAX];
    const ssize_t size = *links_left > 0 ? readlink(place, target, sizeof target) : -1;
    if (size <= 0)
        return rest;
    if ((size_t)size + 1 + strlen(rest) >= PATH_MAX)
        return NULL;
    --*links_left;
    place[*target == '/' ? 0 : length] = '\0';
    memmove(buffer + size + 1, rest, strlen(rest) + 1);
    memcpy(buffer, target, (size_t)size);
    buffer[size] = '/';
    return buffer;
}

/* realpath() does the same, but only for what exists. A path that is too long can be neither read nor
 * written, and stays as it is. */
char *path_canonical(const char *path) {
    char place[PATH_MAX] = "", buffer[PATH_MAX];
    int links_left = 40; /* As many as Linux follows. */
    if (snprintf(buffer, sizeof buffer, "%s", path) >= PATH_MAX ||
        (*path != '/' && !getcwd(place, sizeof place)))
        return strdup(path);
    if (strcmp(place, "/") == 0)
        *place = '\0';
    char *rest = buffer;
    while (rest && *rest)
        rest = follow_part(place, rest, buffer, &links_left);
    return strdup(rest ? place : path);
}

char *path_absolute(const char *path) {
    char folder[PATH_MAX], *joined;
    return path_real_folder(path, folder) && asprintf(&joined, "%s/%s", folder, path_name(path)) >= 0 ? joined
                                                                                                      : NULL;
}

void path_make_folders(const char *path) {
    char *folder = strdup(path);
    for (char *slash = folder; slash && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(folder, 0777);
        *slash = '/';
    }
    free(folder);
}
