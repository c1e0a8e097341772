#include "host/base/letter_case.h"

#include "host/base/array.h"
#include "host/base/string_map.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>

typedef struct listing {
    struct timespec modified;
    ARRAY(char) names;   /* One after the other, each terminated. */
    string_map by_lower; /* From a name in lower case to its place in `names`. */
} listing;

static ARRAY(listing) listings;
static string_map listings_by_inode;
static pthread_mutex_t listings_lock = PTHREAD_MUTEX_INITIALIZER;

static span lowered(const char *name, char buffer[NAME_MAX + 1]) {
    memcpy(buffer, name, strlen(name) + 1);
    text_lower_case(buffer);
    return span_of(buffer);
}

/* False when memory runs out. */
static bool add_name(listing *list, const char *name) {
    char buffer[NAME_MAX + 1];
    const span key = lowered(name, buffer);
    const size_t size = strlen(name) + 1, end = list->names.count;
    uint32_t place;
    if (string_map_get(&list->by_lower, key, &place) && strcmp(list->names.data + place, name) < 0)
        return true;
    if (end > UINT32_MAX || !ARRAY_RESERVE(&list->names, end + size))
        return false;
    memcpy(list->names.data + end, name, size);
    list->names.count += size;
    return string_map_put(&list->by_lower, key, (uint32_t)end);
}

static void read_listing(listing *list, DIR *folder, struct timespec modified) {
    string_map_free(&list->by_lower);
    *list = (listing){.modified = modified, .names = {list->names.data, 0, list->names.capacity}};
    for (const struct dirent *entry; (entry = readdir(folder)) && add_name(list, entry->d_name);) {
    }
}

/* An empty one if the folder is new; NULL when memory runs out. */
static listing *listing_of(const struct stat *folder) {
    const uint64_t identity[2] = {folder->st_dev, folder->st_ino};
    const span key = {(const char *)identity, (const char *)identity + sizeof identity};
    uint32_t index = (uint32_t)listings.count;
    if (!string_map_get(&listings_by_inode, key, &index) &&
        !(ARRAY_PUSH(&listings, (listing){0}) && string_map_put(&listings_by_inode, key, index)))
        return NULL;
    return &listings.data[index];
}

static bool respell(const listing *list, DIR *folder, char *name) {
    char buffer[NAME_MAX + 1];
    uint32_t place;
    struct stat status;
    if (!string_map_get(&list->by_lower, lowered(name, buffer), &place) ||
        fstatat(dirfd(folder), list->names.data + place, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return false;
    memcpy(name, list->names.data + place, strlen(name));
    return true;
}

void letter_case_match(const char *folder_path, char *name) {
    DIR *folder = strlen(name) <= NAME_MAX ? opendir(folder_path) : NULL;
    if (!folder)
        return;
    struct stat status;
    pthread_mutex_lock(&listings_lock);
    listing *list = fstat(dirfd(folder), &status) == 0 ? listing_of(&status) : NULL;
    if (list && !respell(list, folder, name) &&
        (!list->names.count || list->modified.tv_sec != status.st_mtim.tv_sec ||
         list->modified.tv_nsec != status.st_mtim.tv_nsec)) {
        read_listing(list, folder, status.st_mtim);
        respell(list, folder, name);
    }
    pthread_mutex_unlock(&listings_lock);
    closedir(folder);
}
