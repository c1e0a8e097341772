/* Has assimp unpack Draco-compressed primitives. It would lose much else of a glTF file, so it is given a
 * document of those primitives alone, and their accessors here are filled in from its answer. */
#include "host/base/converter.h"
#include "host/formats/gltf/data.h"

#include <stdio.h>

/* assimp keeps joints and weights only with their whole skin, so they travel as further colours. */
static const struct {
    const char *name, *alias;
    size_t components;
} attributes[] = {{"POSITION", "POSITION", 3},
                  {"NORMAL", "NORMAL", 3},
                  {"TEXCOORD_0", "TEXCOORD_0", 2},
                  {"TEXCOORD_1", "TEXCOORD_1", 2},
                  {"TEXCOORD_2", "TEXCOORD_2", 2},
                  {"TEXCOORD_3", "TEXCOORD_3", 2},
                  {"COLOR_0", NULL, 3},
                  {"WEIGHTS_0", NULL, 4},
                  {"JOINTS_0", NULL, 4}};

typedef struct draco_job {
    gltf_data *data;
    ARRAY(gltf_value) primitives;
} draco_job;

/* The name under which assimp gets an attribute of the primitive; false if that lacks it. */
static bool find_alias(gltf_value primitive, size_t attribute, char alias[32]) {
    const gltf_value packed = gltf_need(gltf_extension(primitive, GLTF_DRACO), "attributes");
    size_t colors = 0;
    for (size_t i = 0; i < attribute; i++)
        colors += !attributes[i].alias && gltf_get(packed, attributes[i].name).json;
    if (attributes[attribute].alias)
        snprintf(alias, 32, "%s", attributes[attribute].alias);
    else
        snprintf(alias, 32, "COLOR_%zu", colors);
    return gltf_get(packed, attributes[attribute].name).json != NULL;
}

static gltf_value accessor_of(gltf_value primitive, size_t attribute) {
    return gltf_follow(gltf_need(gltf_need(primitive, "attributes"), attributes[attribute].name),
                       GLTF_ACCESSORS);
}

static void write_names(FILE *stream, gltf_value primitive, bool of_draco) {
    const char *separator = "";
    fputs("\"attributes\":{", stream);
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        char alias[32];
        if (!find_alias(primitive, i, alias))
            continue;
        const gltf_value packed = gltf_get(gltf_extension(primitive, GLTF_DRACO), "attributes");
        fprintf(stream, "%s\"%s\":%zu", separator, alias,
                of_draco ? gltf_size(gltf_get(packed, attributes[i].name), 0)
                         : accessor_of(primitive, i).index);
        separator = ",";
    }
    fputs("}", stream);
}

static void write_accessors(FILE *stream, gltf_document *document) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};
    fputs("\"accessors\":[", stream);
    for (uint32_t i = 0; i < document->lists[GLTF_ACCESSORS].count; i++) {
        const gltf_value accessor = gltf_item(document, GLTF_ACCESSORS, i);
        fprintf(stream, "%s{\"componentType\":%zu,\"count\":%zu,\"type\":\"%s\"}", i ? "," : "",
                gltf_size(gltf_need(accessor, "componentType"), 0),
                gltf_size(gltf_need(accessor, "count"), 0),
                types[gltf_choice(gltf_need(accessor, "type"), "SCALAR VEC2 VEC3 VEC4 MAT2 MAT3 MAT4")]);
    }
    fputs("]", stream);
}

static const gltf_view *packed_view(draco_job *work, size_t primitive) {
    return gltf_open_view(
        work->data, gltf_need(gltf_extension(work->primitives.data[primitive], GLTF_DRACO), "bufferView"));
}

/* Primitive i becomes mesh i, of node i, in view i. Gives the size of the views. */
static size_t write_json(draco_job *work, FILE *stream) {
    const size_t count = work->primitives.count;
    fputs("{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"" GLTF_DRACO
          "\"],\"extensionsRequired\":[\"" GLTF_DRACO "\"],",
          stream);
    write_accessors(stream, &work->data->document);
    for (size_t i = 0; i < count; i++) {
        const gltf_value primitive = work->primitives.data[i];
        fprintf(stream, "%s{\"primitives\":[{\"indices\":%u,", i ? "," : ",\"meshes\":[",
                gltf_index(gltf_need(primitive, "indices"), GLTF_ACCESSORS));
        write_names(stream, primitive, false);
        fprintf(stream, ",\"extensions\":{\"" GLTF_DRACO "\":{\"bufferView\":%zu,", i);
        write_names(stream, primitive, true);
        fputs("}}}]}", stream);
    }
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "%s{\"name\":\"part%zu\",\"mesh\":%zu}", i ? "," : "],\"nodes\":[", i, i);
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "%s%zu", i ? "," : "],\"scene\":0,\"scenes\":[{\"nodes\":[", i);
    size_t offset = 0;
    for (size_t i = 0; i < count; i++) {
        const gltf_view *view = packed_view(work, i);
        fprintf(stream, "%s{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}",
                i ? "," : "]}],\"bufferViews\":[", offset, view ? view->size : 0);
        offset += view ? view->size : 0;
    }
    fprintf(stream, "],\"buffers\":[{\"byteLength\":%zu}]}", offset);
    return offset;
}

static void write_words(FILE *stream, const size_t *words, size_t count) {
    for (size_t i = 0; i < 4 * count; i++)
        fputc((int)(words[i / 4] >> 8 * (i % 4) & UINT8_MAX), stream);
}

static bool write_glb(draco_job *work, FILE *stream) {
    fputs("glTF............JSON", stream);
    const size_t packed_bytes = write_json(work, stream), padding = (4 - packed_bytes % 4) % 4;
    if (!gltf_spend(work->data, packed_bytes, 1))
        return false;
    fprintf(stream, "%*s", (int)((4 - ftell(stream) % 4) % 4), "");
    const size_t json_end = (size_t)ftell(stream), end = json_end + 8 + packed_bytes + padding;
    write_words(stream, (size_t[]){packed_bytes + padding}, 1);
    fwrite("BIN", 1, 4, stream);
    for (size_t i = 0; i < work->primitives.count; i++)
        fwrite(packed_view(work, i)->bytes, 1, packed_view(work, i)->size, stream);
    fwrite("\0\0\0", 1, padding, stream);
    fseek(stream, 4, SEEK_SET);
    write_words(stream, (size_t[]){2, end, json_end - 20}, 3);
    return gltf_allocated(&work->data->document, fseek(stream, (long)end, SEEK_SET) == 0 && !ferror(stream));
}

/* Copies an accessor of the answer as 32-bit values, each multiplied by `scale`. */
static bool adopt(gltf_data *data, gltf_value target, const gltf_accessor *answer, size_t type,
                  double scale) {
    if (!answer || !target.json)
        return false;
    gltf_accessor *accessor = &data->accessors[target.index];
    if (accessor->bytes)
        return true;
    const size_t width = answer->components;
    uint8_t *bytes = gltf_allocate(data, &data->blocks, answer->count * width, 4);
    for (size_t i = 0; bytes && i < answer->count * width; i++) {
        const double value = gltf_component(answer, i / width, i % width);
        const float number = (float)(scale == 1 ? value : round(value * scale));
        uint32_t bits = type == GLTF_U32 ? (uint32_t)value : 0;
        if (type == GLTF_F32)
            memcpy(&bits, &number, sizeof bits);
        for (size_t byte = 0; byte < 4; byte++)
            bytes[4 * i + byte] = (uint8_t)(bits >> 8 * byte);
    }
    *accessor = (gltf_accessor){bytes, answer->count, 4 * width, width, type, 0};
    return bytes != NULL;
}

static bool adopt_primitive(gltf_data *data, gltf_value primitive, gltf_data *answer, gltf_value unpacked) {
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        char alias[32];
        if (!find_alias(primitive, i, alias))
            continue;
        const gltf_value target = accessor_of(primitive, i);
        const gltf_accessor *values = gltf_open_accessor(
            answer, gltf_need(gltf_get(unpacked, "attributes"), alias), attributes[i].components, 4);
        const size_t type = gltf_size(gltf_get(target, "componentType"), 0);
        const bool is_joints = strcmp(attributes[i].name, "JOINTS_0") == 0;
        if (type != GLTF_F32 && attributes[i].alias)
            return GLTF_FAIL(
                primitive, "assimp cannot unpack Draco with integers for %s; export it without Draco", alias);
        if (!adopt(data, target, values, GLTF_F32, !is_joints ? 1 : type == GLTF_U8 ? UINT8_MAX : UINT16_MAX))
            return false;
        /* assimp merges equal vertices, after which the targets' no longer match. */
        if (i == 0 && values->count != gltf_size(gltf_get(target, "count"), 0) &&
            gltf_get(primitive, "targets").json) {
            GLTF_WARN(&data->document, "the morph targets of a Draco-compressed mesh are left out");
            cJSON_DeleteItemFromObjectCaseSensitive(primitive.json, "targets");
        }
    }
    /* Draco always gives a list of triangles. */
    cJSON_DeleteItemFromObjectCaseSensitive(primitive.json, "mode");
    const gltf_accessor *indices = gltf_open_accessor(answer, gltf_need(unpacked, "indices"), 1, 1);
    return indices && gltf_is_unsigned(indices) &&
           adopt(data, gltf_follow(gltf_get(primitive, "indices"), GLTF_ACCESSORS), indices, GLTF_U32, 1);
}

static bool adopt_all(draco_job *work, input_file *file) {
    gltf_document *document = &work->data->document;
    gltf_data answer;
    const bool opened = gltf_open(document->job, file, &answer);
    size_t adopted = 0;
    for (uint32_t i = 0; opened && i < answer.document.lists[GLTF_NODES].count; i++) {
        const gltf_value node = gltf_item(&answer.document, GLTF_NODES, i);
        const gltf_value mesh = gltf_follow(gltf_get(node, "mesh"), GLTF_MESHES);
        const char *name = gltf_text(gltf_get(node, "name"), "");
        const size_t part = strncmp(name, "part", 4) == 0 ? strtoul(name + 4, NULL, 10) : SIZE_MAX;
        adopted += mesh.json && part < work->primitives.count &&
                   adopt_primitive(work->data, work->primitives.data[part], &answer,
                                   gltf_first(gltf_get(mesh, "primitives")));
    }
    gltf_close(&answer);
    return adopted == work->primitives.count ||
           GLTF_FAIL(gltf_root(document), "assimp unpacked only %zu of its %zu Draco-compressed primitives",
                     adopted, work->primitives.count);
}

static bool unpack(draco_job *work) {
    gltf_document *document = &work->data->document;
    for (size_t i = 0; i < work->primitives.count; i++)
        if (gltf_size(gltf_get(work->primitives.data[i], "mode"), 1) == 0)
            return GLTF_FAIL(work->primitives.data[i],
                             "assimp cannot unpack Draco-compressed points; export it without Draco");
    if (!converter_is_installed("assimp"))
        return GLTF_FAIL(gltf_root(document),
                         "Draco compression (" GLTF_DRACO ") needs a converter; install assimp-utils, "
                         "or run 'assimp export IN OUT.glb -fglb2' elsewhere");
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    bool ok = gltf_allocated(document, stream != NULL) && write_glb(work, stream);
    ok = stream && gltf_allocated(document, fclose(stream) == 0) && ok;
    const char *const command[] = {"assimp", "export", "in.glb", "out.glb", "-fglb2", NULL};
    input_file answer = {.path = document->job->file->path};
    rs_error cause = NO_ERROR;
    ok = ok && (converter_run(&(conversion){command, "in.glb", bytes, size, "out.glb"}, &answer, &cause) ||
                GLTF_FAIL(gltf_root(document), "Draco compression: %s", cause.message));
    free(bytes);
    ok = ok && adopt_all(work, &answer);
    file_close(&answer);
    return ok;
}

bool gltf_unpack_draco(gltf_data *data) {
    draco_job work = {.data = data};
    for (uint32_t i = 0; i < data->document.lists[GLTF_MESHES].count; i++)
        GLTF_EACH(primitive, gltf_get(gltf_item(&data->document, GLTF_MESHES, i), "primitives"))
            if (gltf_extension(primitive, GLTF_DRACO).json &&
                !gltf_get(accessor_of(primitive, 0), "bufferView").json)
                gltf_allocated(&data->document, ARRAY_PUSH(&work.primitives, primitive));
    const bool ok = !data->document.failed && (work.primitives.count == 0 || unpack(&work));
    ARRAY_FREE(&work.primitives);
    return ok;
}
