/* Lists the images that a model names, without loading it, so that no output takes their place. That includes
 * those which a render has no use for, such as an occlusion map, and those which are missing. */
#ifndef HOST_IMPORT_MENTIONS_H
#define HOST_IMPORT_MENTIONS_H

#include <stdbool.h>

typedef struct mention_listener {
    /* Told each path under which the model looks for a PNG, JPEG or EXR, in some letter case. `is_found` says
     * that this is the file which it would get. Returns false when memory runs out. */
    bool (*hear)(void *context, const char *path, bool is_found);
    void *context;
} mention_listener;

/* False when memory runs out. A model that cannot be read names nothing. */
bool model_list_mentions(const char *model_path, const mention_listener *listener);

#endif
