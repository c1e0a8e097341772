#include "host/base/letter_case.h"

#include "host/base/scope.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct listing {
    call_scope *scope;
    DIR *folder;
    struct stat status;
    char key[NAME_MAX + 64];
} listing;

/* The folder's identity, and the name in lower case. */
static span key_of(listing *list, const char *name) {
    snprintf(list->key, sizeof list->key, "%jx %jx/%s", (uintmax_t)list->status.st_dev,
             (uintmax_t)list->status.st_ino, name);
    text_lower_case(list->key);
    return span_of(list->key);
}

/* The spelling that was listed, if the folder still has it; else NULL. */
static const char *spelling_of(listing *list, const char *name, bool name_exists) {
    uint32_t index;
    struct stat status;
    if (!string_map_get(&list->scope->spelling_by_name, key_of(list, name), &index))
        return NULL;
    const char *known = list->scope->spellings.data[index];
    return (name_exists && !strcmp(known, name)) ||
                   fstatat(dirfd(list->folder), known, &status, AT_SYMLINK_NOFOLLOW) == 0
               ? known
               : NULL;
}

/* False when memory runs out. */
static bool add_name(listing *list, const char *name) {
    call_scope *scope = list->scope;
    const char *known = spelling_of(list, name, true);
    if (known && strcmp(known, name) <= 0)
        return true;
    const char *copy = arena_text(&scope->memory, name);
    return copy && ARRAY_PUSH(&scope->spellings, copy) &&
           string_map_put(&scope->spelling_by_name, key_of(list, name), (uint32_t)scope->spellings.count - 1);
}

/* A name that no file can have marks the folder as listed since its last change. */
static void list_if_changed(listing *list) {
    char mark[48];
    snprintf(mark, sizeof mark, "/%jx %lx", (uintmax_t)list->status.st_mtim.tv_sec,
             (unsigned long)list->status.st_mtim.tv_nsec);
    bool goes_on = !spelling_of(list, mark, true) && add_name(list, mark);
    for (const struct dirent *entry; goes_on && (entry = readdir(list->folder));)
        goes_on = add_name(list, entry->d_name);
}

void letter_case_match(const char *folder_path, char *name) {
    listing list = {.folder = strlen(name) <= NAME_MAX ? opendir(folder_path) : NULL};
    if (!list.folder)
        return;
    call_scope own;
    if (!scope_current())
        scope_enter(&own, NULL, (rs_text_list){0});
    list.scope = scope_current();
    pthread_mutex_lock(&list.scope->lock);
    if (fstat(dirfd(list.folder), &list.status) == 0 && !spelling_of(&list, name, false))
        list_if_changed(&list);
    const char *found = spelling_of(&list, name, false);
    if (found)
        memcpy(name, found, strlen(name));
    pthread_mutex_unlock(&list.scope->lock);
    if (list.scope == &own)
        scope_leave(&own);
    closedir(list.folder);
}
