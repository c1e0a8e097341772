/* Holds each texture's pixels once in a cache, however many models and paths lead to its file. An image
 * is known by a hash of the file's bytes, and is freed with its last user. */
#include "host/image/shared.h"

#include "host/base/scope.h"
#include "host/image/decoders.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

typedef struct shared_image {
    XXH128_hash_t key;
    image picture;
    size_t users;
    texture_cache *cache;
} shared_image;

static texture_cache *current_cache(void) {
    return scope_current() ? scope_current()->textures : NULL;
}

static int compare_keys(const void *first, const void *second) {
    return XXH128_cmp(&((const shared_image *)first)->key, &((const shared_image *)second)->key);
}

static bool find(XXH128_hash_t key, image *out) {
    texture_cache *cache = current_cache();
    if (!cache)
        return false;
    pthread_mutex_lock(&cache->lock);
    shared_image **found = (shared_image **)tfind(&(shared_image){.key = key}, &cache->by_key, compare_keys);
    if (found) {
        (*found)->users++;
        *out = (*found)->picture;
    }
    pthread_mutex_unlock(&cache->lock);
    return found != NULL;
}

/* If another thread has just added the same image, that one takes this one's place. If memory has run out,
 * the picture stays its caller's alone. */
static void add(XXH128_hash_t key, image *picture) {
    texture_cache *cache = current_cache();
    shared_image *added = cache ? malloc(sizeof *added) : NULL;
    if (!added)
        return;
    *added = (shared_image){key, *picture, 0, cache};
    added->picture.shared = added;
    pthread_mutex_lock(&cache->lock);
    shared_image **found = (shared_image **)tsearch(added, &cache->by_key, compare_keys);
    shared_image *kept = found ? *found : NULL;
    if (kept) {
        kept->users++;
        *picture = kept->picture;
    }
    pthread_mutex_unlock(&cache->lock);
    if (kept && kept != added)
        free(added->picture.pixels);
    if (kept != added)
        free(added);
}

void image_release_shared(shared_image *entry) {
    texture_cache *cache = entry->cache;
    pthread_mutex_lock(&cache->lock);
    const bool was_last = --entry->users == 0;
    if (was_last)
        tdelete(entry, &cache->by_key, compare_keys);
    pthread_mutex_unlock(&cache->lock);
    if (was_last) {
        free(entry->picture.pixels);
        free(entry);
    }
}

bool texture_decode(const input_file *file, uint32_t threads, image *out, rs_error *error) {
    const XXH128_hash_t key = XXH3_128bits(file->data, file->size);
    if (find(key, out))
        return true;
    if (!image_decode_prepared(file, threads, out, error))
        return false;
    image_unpremultiply(out);
    add(key, out);
    return true;
}

bool texture_load(const char *path, uint32_t threads, image *out, rs_error *error) {
    return image_open(path, texture_decode, threads, out, error);
}

bool texture_derive(const image *source, const char *recipe, bool (*make)(const image *source, image *out),
                    image *out) {
    if (!source->shared)
        return make(source, out);
    const XXH128_hash_t key =
        XXH3_128bits_withSeed(&source->shared->key, sizeof key, XXH3_64bits(recipe, strlen(recipe)));
    if (find(key, out))
        return true;
    if (!make(source, out))
        return false;
    add(key, out);
    return true;
}
