/* Images to use as textures. They are prepared as by image_load(), and their colours are not multiplied by
 * alpha. Within one cache, files of the same bytes share their pixels, so nobody may change those. The cache
 * is that of the call's scope; with none, nothing is shared. Any thread. */
#ifndef HOST_IMAGE_SHARED_H
#define HOST_IMAGE_SHARED_H

#include "host/image/image.h"

#include <pthread.h>

/* A renderer has one. It must not move, must outlast its images, and then holds nothing to free. */
typedef struct texture_cache {
    pthread_mutex_t lock;
    void *by_key; /* A tree of tsearch(). */
} texture_cache;

#define EMPTY_TEXTURE_CACHE ((texture_cache){PTHREAD_MUTEX_INITIALIZER, NULL})

/* These leave it to the caller to call image_warn_of_values(). After a failure `out` is empty, and the
 * message starts with the path. */
bool texture_load(const char *path, uint32_t threads, image *out, rs_error *error);
bool texture_decode(const input_file *file, uint32_t threads, image *out, rs_error *error);

/* Gives the image that `make` makes of a texture, and shares it likewise. `recipe` names what `make` does. */
bool texture_derive(const image *source, const char *recipe, bool (*make)(const image *source, image *out),
                    image *out);

#endif
