/* Lists the images that a model names, without loading it, so that no output takes their place. That includes
 * those which a render has no use for, such as an occlusion map, and those which are missing. */
#ifndef HOST_IMPORT_MENTIONS_H
#define HOST_IMPORT_MENTIONS_H

#include "host/base/file.h"

typedef struct mention_listener {
    /* Told each path under which the model looks for a PNG, JPEG or EXR, in some letter case. `is_found` says
     * that this is the file which it would get. Returns false when memory runs out. */
    bool (*hear)(void *context, const char *path, bool is_found);
    void *context;
} mention_listener;

/* The searches, for the table of formats. The last serves any file that holds its images' names as plain
 * text. */
struct search;
typedef void mention_search(struct search *job, input_file *file);
mention_search mentions_in_gltf, mentions_in_obj, mentions_in_ply, mentions_in_any;

/* False when memory runs out. */
bool mentions_list(const char *model_path, mention_search *find_all, const mention_listener *listener);

#endif
