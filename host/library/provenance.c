#include "host/library/provenance.h"

#include "host/base/file.h"
#include "host/base/path.h"
#include "host/library/library.h"

#include <string.h>
#include <xxhash.h>

enum {
    CHUNK_BYTES = 1 << 24,
    /* An .svo may be far larger than memory, and its last bytes have a checksum of all the rest. */
    SVO_HASHED_BYTES = 4096
};

static uint64_t mix_number(uint64_t hash, double number) {
    return XXH3_64bits_withSeed(&number, sizeof number, hash);
}

static uint64_t mix_text(uint64_t hash, const char *text) {
    return XXH3_64bits_withSeed(text, strlen(text) + 1, hash);
}

/* The other keys may change from one run to the next. */
static bool shapes_samples(const scene_node *owner, const scene_value *value) {
    for (const char *const *key = look_keys; owner->kind == NODE_FILM && *key; key++)
        if (strcmp(*key, value->name) == 0)
            return false;
    return *value->text && owner->kind != NODE_DEVICE &&
           !(owner->kind == NODE_RENDER && strcmp(value->name, "samples") == 0) &&
           !(owner->kind == NODE_OCTREE && strcmp(value->name, "cache") == 0);
}

/* Of keys that exclude each other the later one counts, so the order of their layers is hashed too. */
static uint64_t hash_setting(const scene *all, const scene_node *owner, const scene_value *value) {
    double earlier = 0;
    for (const scene_value *other = owner->first; other; other = other->next)
        earlier += other->layer < value->layer && shapes_samples(owner, other);
    return mix_text(mix_text(mix_number(0, earlier), value->name),
                    value_names_file(all, value) ? "" : value->written);
}

/* A mesh from memory has no file to stand for it. */
static uint64_t hash_own_meshes(const model *source) {
    uint64_t sum = 0;
    for (size_t i = 0; source && i < source->meshes.count; i++) {
        rs_attribute attributes[MODEL_MAX_ATTRIBUTES];
        const rs_mesh mesh = model_mesh_view(&source->meshes.data[i], attributes);
        sum += mesh_hash(&mesh);
    }
    return sum;
}

static uint64_t hash_section(provenance *given, const scene *all, const scene_node *source) {
    uint64_t sum = hash_own_meshes(source->model);
    for (const scene_value *value = source->first; value; value = value->next) {
        if (!shapes_samples(source, value))
            continue;
        sum += hash_setting(all, source, value);
        if (value_names_file(all, value)) {
            sum = mix_text(sum, value->name);
            given->is_incomplete |= !ARRAY_PUSH(&given->named_paths, value->text);
        }
    }
    if (!sum && !*source->name)
        return 0;
    return mix_text(mix_text(mix_number(sum, (double)source->index), source->name),
                    kind_schemas[source->kind].name);
}

/* The sections' hashes are added, so that a later release may have more kinds of them. */
void provenance_begin(provenance *given, const scene *all) {
    *given = (provenance){.keys_hash = all->wants_setup + 2U * all->wants_ground};
    for (size_t kind = 0; kind < NODE_KIND_COUNT; kind++)
        for (size_t i = 0; i < all->nodes[kind].count; i++)
            given->keys_hash += hash_section(given, all, &all->nodes[kind].data[i]);
    scope_current()->opened.count = 0;
}

void provenance_end(provenance *given) {
    const text_array *opened = &scope_current()->opened;
    for (size_t i = 0; i < opened->count; i++) {
        const char *path = arena_text(&given->memory, opened->data[i]);
        given->is_incomplete |= !path || !ARRAY_PUSH(&given->opened, path);
    }
}

/* A file that cannot be read gives 0. */
static uint64_t hash_file(const char *path) {
    input_file file;
    if (!file_open(path, &file, &NO_ERROR))
        return 0;
    const size_t size = file.size;
    const size_t start =
        path_has_extension(path, "svo") && size > SVO_HASHED_BYTES ? size - SVO_HASHED_BYTES : 0;
    uint64_t hash = mix_number(0, (double)file.size);
    for (size_t at = start; at < size; at += CHUNK_BYTES) {
        hash = XXH3_64bits_withSeed(file.data + at, MIN(size - at, CHUNK_BYTES), hash);
        file_release_before(&file, file.data + at);
    }
    file_close(&file);
    return hash;
}

/* A file that a key names counts by its bytes alone, so it may be moved or renamed. */
static bool note_keys(provenance *given, string_map *first_use) {
    uint64_t hash = given->keys_hash;
    for (size_t i = 0; i < given->named_paths.count; i++) {
        const char *path = given->named_paths.data[i];
        uint32_t first;
        if (string_map_get(first_use, span_of(path), &first))
            hash = mix_number(hash, first);
        else if (string_map_put(first_use, span_of(path), (uint32_t)i))
            hash = mix_number(hash ^ hash_file(path), (double)i);
        else
            return false;
    }
    return ARRAY_PUSH(&given->notes, (scene_part){.name = NOTE_KEYS, .hash = hash});
}

/* The files that models name have a note for each name, since releases differ in which of them they read. */
static bool note_files(provenance *given, string_map *seen) {
    string_map by_name = {0};
    bool noted = true;
    for (size_t i = 0; noted && i < given->opened.count; i++) {
        const char *path = given->opened.data[i];
        if (string_map_get(seen, span_of(path), NULL))
            continue;
        const scene_part note = {.name = arena_format(&given->memory, NOTE_FILE "%s", path_name(path))};
        uint32_t index = (uint32_t)given->notes.count;
        noted = note.name && string_map_put(seen, span_of(path), 0) &&
                (string_map_get(&by_name, span_of(note.name), &index) ||
                 (string_map_put(&by_name, span_of(note.name), index) && ARRAY_PUSH(&given->notes, note)));
        if (noted)
            given->notes.data[index].hash += hash_file(path);
    }
    string_map_free(&by_name);
    return noted;
}

/* Threads open files in any order, and equal renders are to give equal checkpoints. */
static int compare_names(const void *first, const void *second) {
    return strcmp(((const scene_part *)first)->name, ((const scene_part *)second)->name);
}

bool provenance_make_notes(provenance *given, rs_error *error) {
    string_map seen = {0};
    const bool noted = !given->is_incomplete &&
                       (given->notes.count || (note_keys(given, &seen) && note_files(given, &seen)));
    string_map_free(&seen);
    if (!noted)
        return FAIL_MEMORY(error, "the list of the scene's files");
    qsort(given->notes.data, given->notes.count, sizeof *given->notes.data, compare_names);
    return true;
}

void provenance_free(provenance *given) {
    ARRAY_FREE(&given->named_paths);
    ARRAY_FREE(&given->notes);
    ARRAY_FREE(&given->opened);
    arena_free(&given->memory);
}
