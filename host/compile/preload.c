/* Decodes the images of the objects' materials all at once, on several threads, before they are asked for.
 * texture_load() then finds their pixels. An image that is missed here, or fails, is read when it is used. */
#include "host/base/system.h"
#include "host/compile/builder.h"
#include "host/image/shared.h"

static bool want_image(scene_builder *builder, const scene_value *reference) {
    const scene_node *source = scene_find(builder->all, NODE_TEXTURE, reference->written);
    const scene_value *file = source ? node_given(source, "file") : reference;
    const char *origin = file && builder->earlier ? file_source(builder, "texture", file->text, NULL) : NULL;
    uint32_t index;
    return !file || (origin && has_earlier_image(builder, origin)) ||
           string_map_get(&builder->preloaded_by_path, span_of(file->text), &index) ||
           (string_map_put(&builder->preloaded_by_path, span_of(file->text),
                           (uint32_t)builder->preloaded.count) &&
            ARRAY_PUSH(&builder->preloaded, (preloaded_image){.path = file->text}));
}

static void decode(void *context, size_t index) {
    const scene_builder *builder = context;
    preloaded_image *each = &builder->preloaded.data[index];
    const uint32_t threads = builder->options.threads / (uint32_t)builder->preloaded.count;
    (void)texture_load(each->path, threads > 0 ? threads : 1, &each->picture, &NO_ERROR);
}

bool preload_images(scene_builder *builder) {
    const node_list *objects = &builder->all->nodes[NODE_OBJECT];
    for (size_t i = 0; i < objects->count; i++) {
        const scene_value *name = node_given(&objects->data[i], "material");
        const scene_node *material = name ? scene_find(builder->all, NODE_MATERIAL, name->text) : NULL;
        for (const scene_value *value = material ? material->first : NULL; value; value = value->next)
            if (*value->text && value_is_texture(value->key->type) && !want_image(builder, value))
                return OUT_OF_MEMORY(builder);
    }
    parallel_for(builder->options.threads, builder->preloaded.count, decode, builder);
    return true;
}

void free_preloaded_images(scene_builder *builder) {
    for (size_t i = 0; i < builder->preloaded.count; i++)
        image_free(&builder->preloaded.data[i].picture);
    ARRAY_FREE(&builder->preloaded);
    string_map_free(&builder->preloaded_by_path);
}
