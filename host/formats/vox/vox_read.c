/* The chunks of a .vox file: its models and its scene graph. */
#include "host/base/number.h"
#include "host/formats/vox/vox.h"

static span take_string(byte_cursor *bytes) {
    const uint32_t length = cursor_u32(bytes);
    const char *text = (const char *)cursor_take(bytes, length);
    return text ? (span){text, text + length} : span_of("");
}

byte_cursor vox_take_dictionary(byte_cursor *bytes) {
    const byte_cursor start = *bytes;
    for (uint64_t left = 2 * (uint64_t)cursor_u32(bytes); left && !bytes->overrun; left--)
        take_string(bytes);
    return start;
}

span vox_lookup(byte_cursor dictionary, const char *key) {
    for (uint32_t left = cursor_u32(&dictionary); left && !dictionary.overrun; left--) {
        const span name = take_string(&dictionary), value = take_string(&dictionary);
        if (span_is(name, key))
            return value;
    }
    return span_of("");
}

bool vox_numbers(byte_cursor dictionary, const char *key, double *values, size_t count) {
    span text = vox_lookup(dictionary, key);
    double found[3];
    for (size_t i = 0; i < count; i++)
        if (!next_double(&text, &found[i]) || !(fabs(found[i]) <= 1e9))
            return false;
    memcpy(values, found, count * sizeof *values);
    return true;
}

static bool is_set(byte_cursor dictionary, const char *key) {
    return span_is(vox_lookup(dictionary, key), "1");
}

/* These return what is wrong, or NULL. */
static const char out_of_memory[] = "out of memory";

static const char *read_size(vox_file *vox, byte_cursor *bytes) {
    vox_model solid = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        solid.size[axis] = cursor_u32(bytes);
        if (solid.size[axis] > 2048)
            return "the model's size is out of range";
    }
    return ARRAY_PUSH(&vox->models, solid) ? NULL : out_of_memory;
}

static const char *read_voxels(vox_file *vox, byte_cursor *bytes) {
    vox_model *solid = vox->models.count ? &vox->models.data[vox->models.count - 1] : NULL;
    if (!solid || solid->voxels)
        return "it does not follow a chunk 'SIZE'";
    solid->count = cursor_u32(bytes);
    solid->voxels = cursor_take(bytes, 4 * (uint64_t)solid->count);
    return NULL;
}

/* Two bits each name the column of the first two rows' entries, and three more give the rows' signs. */
static const char *read_transform(byte_cursor frame, vox_transform *transform) {
    double rotation = 4, translation[3] = {0};
    if ((!vox_numbers(frame, "_r", &rotation, 1) && !span_is_empty(vox_lookup(frame, "_r"))) ||
        (!vox_numbers(frame, "_t", translation, 3) && !span_is_empty(vox_lookup(frame, "_t"))))
        return "a rotation or translation is not made of numbers";
    const uint32_t bits = (uint32_t)(int32_t)rotation, first = bits & 3, second = bits >> 2 & 3;
    if (first == 3 || second == 3 || first == second)
        return "a rotation is not one of the 48 that there are";
    const uint32_t columns[3] = {first, second, 3 - first - second};
    *transform = (vox_transform){0};
    for (size_t row = 0; row < 3; row++) {
        transform->rows[row][columns[row]] = bits >> (4 + row) & 1 ? -1 : 1;
        transform->rows[row][3] = llround(translation[row]);
    }
    return NULL;
}

static const char *read_key(vox_file *vox, byte_cursor *bytes, const vox_node *node, uint32_t child) {
    const double most_frames = 100000;
    vox_key key = {.target = node->kind == VOX_TRANSFORM ? child : cursor_u32(bytes),
                   .transform = VOX_IDENTITY};
    double frame = (double)node->key_count;
    if (node->kind != VOX_GROUP) {
        const byte_cursor entries = vox_take_dictionary(bytes);
        const char *fault = node->kind == VOX_TRANSFORM ? read_transform(entries, &key.transform) : NULL;
        vox_numbers(entries, "_f", &frame, 1);
        if (fault || frame < 0 || frame > most_frames)
            return fault ? fault : "a keyframe's number is out of range";
    }
    key.frame = (int64_t)frame;
    return ARRAY_PUSH(&vox->keys, key) ? NULL : out_of_memory;
}

static int by_frame(const void *first, const void *second) {
    const int64_t a = ((const vox_key *)first)->frame, b = ((const vox_key *)second)->frame;
    return (a > b) - (a < b);
}

static const char *read_node(vox_file *vox, byte_cursor *bytes, vox_node_kind kind) {
    vox_node node = {.id = cursor_u32(bytes), .layer = RS_NONE, .kind = kind, .first_key = vox->keys.count};
    const byte_cursor attributes = vox_take_dictionary(bytes);
    node.hidden = is_set(attributes, "_hidden");
    node.loops = is_set(attributes, "_loop");
    uint32_t child = 0;
    if (kind == VOX_TRANSFORM) {
        child = cursor_u32(bytes);
        cursor_take(bytes, 4);
        node.layer = cursor_u32(bytes);
    }
    for (const uint32_t count = cursor_u32(bytes); node.key_count < count && !bytes->overrun;
         node.key_count++) {
        const char *fault = read_key(vox, bytes, &node, child);
        if (fault)
            return fault;
    }
    if (kind == VOX_TRANSFORM && !node.key_count) {
        if (!ARRAY_PUSH(&vox->keys, (vox_key){.target = child, .transform = VOX_IDENTITY}))
            return out_of_memory;
        node.key_count = 1;
    }
    if (node.key_count > 1)
        qsort(vox->keys.data + node.first_key, node.key_count, sizeof(vox_key), by_frame);
    return ARRAY_PUSH(&vox->nodes, node) ? NULL : out_of_memory;
}

static const char *read_layer(vox_file *vox, byte_cursor *bytes) {
    const uint32_t id = cursor_u32(bytes);
    return !is_set(vox_take_dictionary(bytes), "_hidden") || ARRAY_PUSH(&vox->hidden_layers, id)
               ? NULL
               : out_of_memory;
}

/* The file's first colour is that of index 1. */
static void read_palette(vox_file *vox, byte_cursor *bytes) {
    for (size_t index = 1; index < 256; index++) {
        const uint8_t *color = cursor_take(bytes, 4);
        if (color)
            memcpy(vox->palette[index], color, 3);
    }
}

static const char *read_chunk(vox_file *vox, const uint8_t *name, byte_cursor *bytes) {
    static const char *const node_names[] = {
        [VOX_TRANSFORM] = "nTRN", [VOX_GROUP] = "nGRP", [VOX_SHAPE] = "nSHP"};
    static const struct {
        const char *name;
        const char *(*read)(vox_file *vox, byte_cursor *bytes);
        void (*read_look)(vox_file *vox, byte_cursor *bytes);
    } readers[] = {{"SIZE", read_size, NULL},         {"XYZI", read_voxels, NULL},
                   {"LAYR", read_layer, NULL},        {"RGBA", NULL, read_palette},
                   {"MATL", NULL, vox_read_material}, {"MATT", NULL, vox_read_old_material},
                   {"rCAM", NULL, vox_read_camera},   {"rOBJ", NULL, vox_read_lighting}};
    for (size_t kind = 0; kind < COUNT_OF(node_names); kind++)
        if (memcmp(name, node_names[kind], 4) == 0)
            return read_node(vox, bytes, (vox_node_kind)kind);
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (memcmp(name, readers[i].name, 4) != 0)
            continue;
        if (readers[i].read)
            return readers[i].read(vox, bytes);
        readers[i].read_look(vox, bytes);
    }
    return NULL;
}

static bool read_chunks(const input_file *file, byte_cursor chunks, vox_file *vox, rs_error *error) {
    while (cursor_left(&chunks)) {
        const uint8_t *name = cursor_take(&chunks, 4);
        const uint32_t size = cursor_u32(&chunks), children_size = cursor_u32(&chunks);
        const uint8_t *content = cursor_take(&chunks, size);
        cursor_take(&chunks, children_size);
        if (!name || !content || chunks.overrun)
            return FAIL_INPUT(error, "%s: the file is cut off or damaged: a chunk runs past its end",
                              file->path);
        byte_cursor bytes = cursor_over(content, size);
        const char *fault = read_chunk(vox, name, &bytes);
        if (fault == out_of_memory)
            return FAIL_MEMORY(error, file->path);
        if (fault || bytes.overrun)
            return FAIL_INPUT(error, "%s: chunk '%.4s' at byte %td is damaged: %s", file->path,
                              (const char *)name, name - file->data,
                              bytes.overrun ? "it is shorter than its content" : fault);
    }
    return true;
}

int vox_compare_ids(const void *first, const void *second) {
    const uint32_t a = ((const vox_node *)first)->id, b = ((const vox_node *)second)->id;
    return (a > b) - (a < b);
}

/* Before there were scene graphs, a file's models were the frames of an animation. */
static bool add_implied_shape(vox_file *vox) {
    for (uint32_t i = 0; i < vox->models.count; i++)
        if (!ARRAY_PUSH(&vox->keys, (vox_key){.frame = i, .target = i}))
            return false;
    return ARRAY_PUSH(&vox->nodes,
                      (vox_node){.layer = RS_NONE, .kind = VOX_SHAPE, .key_count = vox->models.count});
}

static bool check_graph(vox_file *vox, rs_error *error) {
    for (size_t i = 0; i < vox->models.count; i++)
        if (!vox->models.data[i].voxels)
            return FAIL_INPUT(error, "%s: the file is damaged: model %zu has no chunk 'XYZI'", vox->path, i);
    qsort(vox->nodes.data, vox->nodes.count, sizeof(vox_node), vox_compare_ids);
    vox->frame_count = 1;
    for (const vox_node *node = vox->nodes.data; node < vox->nodes.data + vox->nodes.count; node++) {
        for (size_t k = 0; k < node->key_count; k++) {
            const vox_key *key = &vox->keys.data[node->first_key + k];
            if (node->kind == VOX_SHAPE && key->target >= vox->models.count)
                return FAIL_INPUT(error, "%s: node %u names model %u, which the file lacks", vox->path,
                                  node->id, key->target);
            if (node->kind != VOX_GROUP && node->key_count > 1 && key->frame >= vox->frame_count)
                vox->frame_count = (uint32_t)key->frame + 1;
        }
    }
    return true;
}

bool vox_read(const input_file *file, vox_file *vox, rs_error *error) {
    *vox = (vox_file){.path = file->path};
    if (!file_starts_with(file, "VOX "))
        return FAIL_INPUT(error, "%s: not a MagicaVoxel file: it does not start with 'VOX '", file->path);
    byte_cursor bytes = cursor_over(file->data + 4, file->size - 4);
    vox->version = cursor_u32(&bytes);
    const uint8_t *name = cursor_take(&bytes, 4);
    const uint32_t size = cursor_u32(&bytes), children_size = cursor_u32(&bytes);
    cursor_take(&bytes, size);
    const uint8_t *children = cursor_take(&bytes, children_size);
    if (!name || !children || bytes.overrun)
        return FAIL_INPUT(error, "%s: the file is cut off", file->path);
    if (memcmp(name, "MAIN", 4) != 0)
        return FAIL_INPUT(error, "%s: the file is damaged: its first chunk is not 'MAIN'", file->path);
    vox_set_default_look(vox);
    if (!read_chunks(file, cursor_over(children, children_size), vox, error))
        return false;
    vox_finish_look(vox);
    return (vox->nodes.count || add_implied_shape(vox) || FAIL_MEMORY(error, file->path)) &&
           check_graph(vox, error);
}

void vox_free(vox_file *vox) {
    ARRAY_FREE(&vox->models);
    ARRAY_FREE(&vox->nodes);
    ARRAY_FREE(&vox->keys);
    ARRAY_FREE(&vox->hidden_layers);
}
