/* Reads a film file. Nothing in it is believed before its checksum is, and all of it is then checked too. */
#include "host/base/cursor.h"
#include "host/base/file.h"
#include "host/film/film_file.h"

#include <xxhash.h>

typedef struct film_reader {
    input_file file;
    byte_cursor cursor;
    uint64_t checksum;
    uint32_t stored_tiles;
    film *out;
    rs_error *error;
} film_reader;

static bool damaged(film_reader *reader, const char *what) {
    return FAIL_INPUT(reader->error, "%s: the file is damaged: %s", reader->file.path,
                      reader->cursor.overrun ? "it is cut off" : what);
}

static bool newer_version(film_reader *reader, const char *what, uint32_t found, uint32_t known) {
    return FAIL_INPUT(reader->error, "%s: it has version %u of the %s, and this program reads version %u",
                      reader->file.path, found, what, known);
}

/* Gives "" past the end, and NULL when memory runs out. */
static const char *take_text(byte_cursor *header, arena *memory) {
    const char *text = (const char *)header->at;
    return cursor_take(header, strnlen(text, cursor_left(header)) + 1) ? arena_text(memory, text) : "";
}

static bool take_texts(byte_cursor *header, arena *memory, text_array *texts) {
    for (uint32_t left = cursor_u32(header); left > 0 && !header->overrun; left--) {
        const char *text = take_text(header, memory);
        if (!text || !ARRAY_PUSH(texts, text))
            return false;
    }
    return true;
}

static bool take_parts(byte_cursor *header, arena *memory, part_array *parts) {
    for (uint32_t left = cursor_u32(header); left > 0 && !header->overrun; left--) {
        scene_part part = {.name = take_text(header, memory)};
        part.hash = cursor_u64(header);
        if (!part.name || !ARRAY_PUSH(parts, part))
            return false;
    }
    return true;
}

/* The headers of release 0.1 end before the notes, and any other before names that it does not need. */
static bool take_lists(byte_cursor *header, film *out) {
    return take_parts(header, &out->memory, &out->fingerprint) &&
           take_texts(header, &out->memory, &out->look_settings) &&
           take_texts(header, &out->memory, &out->object_names) &&
           (cursor_left(header) == 0 || take_parts(header, &out->memory, &out->notes)) &&
           (cursor_left(header) == 0 || (take_texts(header, &out->memory, &out->material_names) &&
                                         take_texts(header, &out->memory, &out->part_names)));
}

static bool parse_header(film_reader *reader, byte_cursor *header) {
    film *out = reader->out;
    film_shape shape = {0};
    uint32_t sums_layout, flags, light_exponent, depth_exponent;
    uint32_t *const words[] = {&sums_layout,         &out->sampler,      &flags,
                               &shape.width,         &shape.height,      &shape.crop.x,
                               &shape.crop.y,        &shape.crop.width,  &shape.crop.height,
                               &shape.groups,        &light_exponent,    &depth_exponent,
                               &out->share.number,   &out->share.count,  &out->frame,
                               &out->samples_wanted, &out->samples_done, &reader->stored_tiles};
    take_text(header, &out->memory); /* The stamp follows from the rest. */
    for (size_t i = 0; i < COUNT_OF(words); i++)
        *words[i] = cursor_u32(header);
    if (sums_layout != RS_FILM_LAYOUT)
        return newer_version(reader, "film's sums", sums_layout, RS_FILM_LAYOUT);
    out->noise_threshold = cursor_f64(header);
    out->finished = flags & FILM_FLAG_FINISHED;
    shape.clear_background = flags & FILM_FLAG_CLEAR_BACKGROUND;
    shape.light_exponent = (int32_t)light_exponent;
    shape.depth_exponent = (int32_t)depth_exponent;
    if (!take_lists(header, out))
        return FAIL_MEMORY(reader->error, reader->file.path);
    if (header->overrun || !shape_is_sound(&shape) || out->share.number < 1 ||
        out->share.number > out->share.count || out->share.count > MAX_SHARDS ||
        out->samples_done > out->samples_wanted)
        return damaged(reader, "its header makes no sense");
    out->layout = layout_of(shape);
    out->tiles = calloc(layout_tile_limit(&out->layout), sizeof *out->tiles);
    return out->tiles || FAIL_MEMORY(reader->error, reader->file.path);
}

static bool read_header(film_reader *reader) {
    byte_cursor *cursor = &reader->cursor;
    if (!file_starts_with(&reader->file, FILM_MAGIC))
        return FAIL_INPUT(reader->error, "%s: not a raysplit checkpoint or part, or damaged at its start",
                          reader->file.path);
    cursor_take(cursor, FILM_MAGIC_BYTES);
    const uint32_t version = cursor_u32(cursor);
    const uint32_t size = cursor_u32(cursor);
    const uint8_t *bytes = cursor_take(cursor, size);
    reader->checksum = cursor_u64(cursor);
    if (cursor->overrun ||
        reader->checksum != XXH3_64bits_withSeed(reader->file.data, FILM_PREAMBLE_BYTES + (size_t)size, 0))
        return damaged(reader, "its header fails its checksum");
    if (version != FILM_VERSION)
        return newer_version(reader, "file format", version, FILM_VERSION);
    byte_cursor header = cursor_over(bytes, size);
    return parse_header(reader, &header);
}

static bool read_tile(film_reader *reader) {
    byte_cursor *cursor = &reader->cursor;
    film *out = reader->out;
    const uint8_t *head = cursor->at;
    const uint32_t number = cursor_u32(cursor);
    film_tile tile = {.samples = cursor_u32(cursor)};
    tile.settled = cursor_u32(cursor) & TILE_FLAG_SETTLED;
    tile.packed_bytes = cursor_u32(cursor);
    const uint8_t *packed = cursor_take(cursor, tile.packed_bytes);
    const uint64_t checksum = cursor_u64(cursor);
    if (cursor->overrun ||
        checksum != XXH3_64bits_withSeed(packed, tile.packed_bytes,
                                         XXH3_64bits_withSeed(head, TILE_HEAD_BYTES, reader->checksum)))
        return damaged(reader, "a tile fails its checksum");
    reader->checksum = checksum;
    if (!film_owns(out, number) || out->tiles[number].samples || !tile.samples ||
        tile.samples > out->samples_wanted ||
        !film_is_packed_tile(&out->layout, number, packed, tile.packed_bytes))
        return damaged(reader, "a tile does not fit the header");
    tile.packed = allocate_array(tile.packed_bytes, 1);
    if (!tile.packed)
        return FAIL_MEMORY(reader->error, reader->file.path);
    memcpy(tile.packed, packed, tile.packed_bytes);
    out->tiles[number] = tile;
    file_release_before(&reader->file, cursor->at);
    return true;
}

static bool read_tiles(film_reader *reader) {
    const film *out = reader->out;
    for (uint32_t i = 0; i < reader->stored_tiles; i++)
        if (!read_tile(reader))
            return false;
    for (uint32_t i = 0; i < layout_tile_limit(&out->layout); i++)
        if (out->tiles[i].samples < out->samples_done && !out->tiles[i].settled && film_owns(out, i))
            return damaged(reader, "a tile has fewer samples than the header says");
    return cursor_left(&reader->cursor) == 0 || damaged(reader, "there are bytes after its end");
}

bool film_file_read(const char *path, film *out, rs_error *error) {
    *out = (film){0};
    film_reader reader = {.out = out, .error = error};
    if (!file_open(path, &reader.file, error))
        return false;
    reader.cursor = cursor_over(reader.file.data, reader.file.size);
    const bool read = read_header(&reader) && read_tiles(&reader);
    file_close(&reader.file);
    return read;
}

bool film_file_is_whole(const input_file *file) {
    film stored = {0};
    film_reader reader = {
        .file = *file, .cursor = cursor_over(file->data, file->size), .out = &stored, .error = &NO_ERROR};
    const bool whole = read_header(&reader) && read_tiles(&reader);
    film_free(&stored);
    return whole;
}
