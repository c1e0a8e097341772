/* Reads a glTF document's images, all at once on several threads, and the settings of its textures. */
#include "host/base/system.h"
#include "host/formats/gltf/reader.h"
#include "host/image/shared.h"

#include <stdio.h>

/* A form that only an extension names is used if it needs no converter, or has no stand-in. */
static uint32_t image_of(gltf_value texture) {
    gltf_value source = gltf_get(gltf_extension(texture, "EXT_texture_webp"), "source");
    source = source.json ? source : gltf_get(texture, "source");
    source = source.json ? source : gltf_get(gltf_extension(texture, "KHR_texture_basisu"), "source");
    return gltf_index(source, GLTF_IMAGES);
}

static gltf_value texture_of(gltf_value use) {
    return gltf_follow(use.json ? gltf_need(use, "index") : use, GLTF_TEXTURES);
}

void gltf_want_image(gltf_reader *reader, gltf_value use) {
    const gltf_value texture = texture_of(use);
    const uint32_t index = image_of(texture);
    if (index != RS_NONE)
        reader->images[index].is_used = true;
    else if (texture.json)
        GLTF_WARN(reader->document, "a texture is left out: textures[%u] has no image", texture.index);
}

typedef struct image_task {
    const char *referrer, *uri;
    input_file file; /* Set beforehand if there is no URI. */
    bool is_ktx2, has_transparency;
    image picture;
    uint32_t added;    /* Into model.images, once the picture has moved there. */
    rs_error *failure; /* NULL if there is a picture, or if memory ran out. */
} image_task;

static void decode(void *context, size_t index) {
    image_task *task = (image_task *)context + index;
    rs_error error = NO_ERROR;
    char *path = NULL;
    bool ok = !task->uri || gltf_open_uri(task->referrer, task->uri, &path, &task->file, &error);
    task->is_ktx2 = ok && file_starts_with(&task->file, "\xabKTX");
    ok = ok && texture_decode(&task->file, 1, &task->picture, &error);
    task->has_transparency = ok && image_has_transparency(&task->picture);
    if (!ok && (task->failure = malloc(sizeof error)))
        *task->failure = error;
    file_close(&task->file);
    free(path);
}

typedef ARRAY(image_task) image_tasks;

/* Leaves the number of its task in the image's index. Exporters often list one file many times. */
static bool plan(gltf_reader *reader, gltf_value source, string_map *planned, image_tasks *tasks) {
    image_task task = {.added = RS_NONE,
                       .referrer = reader->document->job->file->path,
                       .uri = gltf_text(gltf_get(source, "uri"), NULL)};
    const gltf_view *view = task.uri ? NULL : gltf_open_view(&reader->data, gltf_need(source, "bufferView"));
    char address[64] = "";
    if (view) {
        task.file = (input_file){.path = "embedded data", .data = view->bytes, .size = view->size};
        snprintf(address, sizeof address, "data:%p %zu", (const void *)view->bytes, view->size);
    }
    const span key = span_of(task.uri ? task.uri : address);
    uint32_t *index = &reader->images[source.index].index;
    if (string_map_get(planned, key, index))
        return true;
    *index = (uint32_t)tasks->count;
    if (reader->conversion && view)
        reader->conversion->embedded_count++;
    else if (reader->conversion)
        gltf_allocated(reader->document, string_map_put(&reader->conversion->uris, key, 0));
    return gltf_allocated(reader->document, string_map_put(planned, key, *index) && ARRAY_PUSH(tasks, task));
}

static bool collect(gltf_reader *reader, gltf_value source, image_task *task) {
    importer *job = reader->document->job;
    gltf_image *out = &reader->images[source.index];
    out->index = RS_NONE;
    if (task->picture.pixels) {
        image_warn_of_values(&task->picture, job->file->path, job->sink);
        if (!gltf_done(reader->document, import_add_image(job, &task->picture, &task->added)))
            return false;
    } else if (task->added == RS_NONE) {
        if (!task->failure)
            return gltf_allocated(reader->document, false);
        if (task->failure->kind != RS_ERROR_INPUT) {
            *job->error = *task->failure;
            error_prefix(job->error, "%s: images[%u]: ", job->file->path, source.index);
            return gltf_done(reader->document, false);
        }
        if (task->is_ktx2 && reader->needs_ktx2)
            return GLTF_FAIL(source, "KHR_texture_basisu is required, but %s", task->failure->message);
        GLTF_WARN(reader->document, "a texture is left out: images[%u]: %s", source.index,
                  task->failure->message);
    }
    out->index = task->added;
    out->has_transparency = task->has_transparency;
    return true;
}

bool gltf_read_images(gltf_reader *reader) {
    gltf_document *document = reader->document;
    const size_t count = document->lists[GLTF_IMAGES].count;
    image_tasks tasks = {0};
    string_map planned = {0};
    for (uint32_t i = 0; i < count && !document->failed; i++)
        if (reader->images[i].is_used)
            plan(reader, gltf_item(document, GLTF_IMAGES, i), &planned, &tasks);
    string_map_free(&planned);
    if (!document->failed)
        parallel_for(document->job->threads, tasks.count, decode, tasks.data);
    for (uint32_t i = 0; i < count && !document->failed; i++)
        if (reader->images[i].is_used && reader->images[i].index < tasks.count)
            collect(reader, gltf_item(document, GLTF_IMAGES, i), &tasks.data[reader->images[i].index]);
    for (size_t i = 0; i < tasks.count; i++) {
        image_free(&tasks.data[i].picture);
        free(tasks.data[i].failure);
    }
    ARRAY_FREE(&tasks);
    return !document->failed;
}

static void read_sampler(gltf_value sampler, texture_settings *settings) {
    enum {
        NEAREST = 9728,
        CLAMP_TO_EDGE = 33071,
        MIRRORED_REPEAT = 33648
    };
    settings->is_nearest = gltf_size(gltf_get(sampler, "magFilter"), 0) == NEAREST;
    for (size_t axis = 0; axis < 2; axis++) {
        const size_t wrap = gltf_size(gltf_get(sampler, axis ? "wrapT" : "wrapS"), 0);
        settings->wraps[axis] = wrap == CLAMP_TO_EDGE     ? WRAP_CLAMP
                                : wrap == MIRRORED_REPEAT ? WRAP_MIRROR
                                                          : WRAP_REPEAT;
    }
}

/* glTF scales, turns and then shifts coordinates whose V runs downward. Ours is 1 less that, on both sides.
 */
static void read_transform(gltf_value transform, texture_settings *settings) {
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    gltf_numbers(gltf_get(transform, "offset"), offset, 2);
    gltf_numbers(gltf_get(transform, "scale"), scale, 2);
    const double angle = gltf_number(gltf_get(transform, "rotation"), 0), sine = sin(angle),
                 cosine = cos(angle);
    const double rows[2][3] = {{cosine * scale[0], -sine * scale[1], offset[0] + sine * scale[1]},
                               {sine * scale[0], cosine * scale[1], 1 - offset[1] - cosine * scale[1]}};
    if (transform.json)
        memcpy(settings->rows, rows, sizeof rows);
}

texture_settings gltf_texture(gltf_reader *reader, gltf_value use, bool *has_transparency) {
    const gltf_value texture = texture_of(use), transform = gltf_extension(use, "KHR_texture_transform");
    const uint32_t index = image_of(texture);
    texture_settings settings =
        plain_texture(index == RS_NONE ? RS_NONE : reader->images[index].index, false);
    *has_transparency = index != RS_NONE && reader->images[index].has_transparency;
    read_sampler(gltf_follow(gltf_get(texture, "sampler"), GLTF_SAMPLERS), &settings);
    read_transform(transform, &settings);
    const size_t set = gltf_size(gltf_get(transform, "texCoord"), gltf_size(gltf_get(use, "texCoord"), 0));
    if (set < MODEL_MAX_UV_SETS) {
        settings.uv_set = (uint16_t)set;
    } else {
        GLTF_WARN(reader->document, "a texture is left out: TEXCOORD_%zu is past the limit of %d sets", set,
                  MODEL_MAX_UV_SETS);
        settings.image = RS_NONE;
    }
    return settings;
}
