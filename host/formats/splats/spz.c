/* Niantic's .spz. It holds one attribute of all splats after the other, in bytes: in one gzip stream up to
 * version 3, and in a zstd stream each from version 4. Every attribute gets a decompressor of its own, so
 * that they are read in step, and memory does not grow with the file. */
#include "host/formats/splats/splat_reader.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum {
    POSITIONS,
    OPACITIES,
    COLORS,
    SCALES,
    ROTATIONS,
    HARMONICS,
    ATTRIBUTES
};

enum {
    HEADER_BYTES = 16,
    BATCH_SPLATS = 256,
    MOST_STORED_DEGREE = 4,
    MOST_ATTRIBUTE_BYTES = 72
};

typedef struct attribute {
    size_t bytes;      /* For each splat. */
    byte_cursor input; /* What is left of its compressed bytes. */
    z_stream gzip;
    ZSTD_DStream *zstd; /* NULL in a gzip file. */
    uint8_t batch[BATCH_SPLATS * MOST_ATTRIBUTE_BYTES];
} attribute;

typedef struct spz_file {
    int fraction_bits; /* Of a position. */
    attribute attributes[ATTRIBUTES];
} spz_file;

static bool fail_damaged(const splat_reader *reader, rs_error *error) {
    return FAIL_IN_FILE(error, reader->file->path, 0, "the compressed splats are cut off or damaged");
}

/* Fills the batch with `size` bytes, or as many as there are. Returns zlib's last status. */
static int inflate_batch(attribute *from, size_t size) {
    z_stream *stream = &from->gzip;
    stream->next_out = from->batch;
    stream->avail_out = (uInt)size;
    int status = Z_OK;
    while (status == Z_OK && stream->avail_out > 0) {
        stream->next_in = from->input.at;
        stream->avail_in = (uInt)MIN(cursor_left(&from->input), UINT_MAX);
        status = inflate(stream, Z_NO_FLUSH);
        from->input.at = stream->next_in;
    }
    return status;
}

static bool fill_batch(attribute *from, size_t size) {
    if (!from->zstd) {
        const int status = inflate_batch(from, size);
        return (status == Z_OK || status == Z_STREAM_END) && from->gzip.avail_out == 0;
    }
    for (ZSTD_outBuffer out = {from->batch, size, 0}; out.pos < size;) {
        ZSTD_inBuffer in = {from->input.at, cursor_left(&from->input), 0};
        const size_t before = out.pos;
        if (ZSTD_isError(ZSTD_decompressStream(from->zstd, &out, &in)) || (in.pos == 0 && out.pos == before))
            return false;
        from->input.at += in.pos;
    }
    return true;
}

/* Only at its end does a gzip stream tell whether it was whole. */
static bool ends_well(attribute *last) {
    int status = Z_OK;
    while (status == Z_OK)
        status = inflate_batch(last, sizeof last->batch);
    return status == Z_STREAM_END;
}

/* The file's order is x, y, z, w. Version 2 has the first three as bytes. Later ones name the largest in two
 * bits, and have a sign and nine bits for each of the others. */
static void decode_rotation(const uint8_t *bytes, size_t size, double out[4]) {
    double parts[4];
    size_t largest = 3;
    if (size == 3) {
        for (size_t i = 0; i < 3; i++)
            parts[i] = bytes[i] / 127.5 - 1;
    } else {
        byte_cursor cursor = cursor_over(bytes, size);
        const uint32_t word = cursor_u32(&cursor);
        largest = word >> 30;
        for (size_t i = 0; i < 3; i++) {
            const uint32_t field = word >> (20 - 10 * i);
            parts[i + (i >= largest)] = (field & 512 ? -M_SQRT1_2 : M_SQRT1_2) * (field & 511) / 511;
        }
    }
    complete_rotation(parts, largest);
    for (size_t i = 0; i < 4; i++)
        out[(i + 1) % 4] = parts[i];
}

static bool next_splat(splat_reader *reader, stored_splat *out, rs_error *error) {
    spz_file *own = reader->state;
    const uint64_t left = reader->format.count - reader->read;
    const size_t place = reader->read % BATCH_SPLATS;
    const uint8_t *of[ATTRIBUTES];
    for (size_t i = 0; i < ATTRIBUTES; i++) {
        attribute *from = &own->attributes[i];
        if (place == 0 && from->bytes && !fill_batch(from, MIN(left, BATCH_SPLATS) * from->bytes))
            return fail_damaged(reader, error);
        of[i] = from->batch + place * from->bytes;
    }
    for (size_t i = 0; i < 3; i++) {
        const uint8_t *fixed = of[POSITIONS] + 3 * i;
        out->centre[i] = ldexp(fixed[0] + 256 * fixed[1] + 65536 * (int8_t)fixed[2], -own->fraction_bits);
        out->color[i] = 0.5 + HARMONIC_ZERO * (of[COLORS][i] / 255.0 - 0.5) / 0.15;
        out->deviations[i] = exp(of[SCALES][i] / 16.0 - 10);
    }
    out->opacity = *of[OPACITIES] / 255.0;
    decode_rotation(of[ROTATIONS], own->attributes[ROTATIONS].bytes, out->rotation);
    for (size_t i = 0; i < 3 * harmonic_count(reader->format.degree); i++)
        out->harmonics[i / 3][i % 3] = (of[HARMONICS][i] - 128) / 128.0;
    attribute *last = &own->attributes[HARMONICS];
    return left > 1 || last->zstd || ends_well(last) || fail_damaged(reader, error);
}

/* Reads the fields that all versions share, up to the flags. */
static bool read_header(splat_reader *reader, byte_cursor *header, bool is_gzip, rs_error *error) {
    spz_file *own = reader->state;
    const char *path = reader->file->path;
    const uint8_t *magic = cursor_take(header, 4);
    if (!magic || memcmp(magic, "NGSP", 4) != 0)
        return FAIL_IN_FILE(error, path, 0, "not an SPZ file: it does not start with NGSP, plain or in gzip");
    const uint32_t version = reader->format.version = cursor_u32(header);
    reader->format.count = cursor_u32(header);
    const uint32_t degree = cursor_u8(header);
    own->fraction_bits = cursor_u8(header);
    cursor_u8(header);
    if (header->overrun)
        return fail_damaged(reader, error);
    if (is_gzip ? version != 2 && version != 3 : version != 4)
        return FAIL_IN_FILE(error, path, 0, "SPZ version %u is not read; only 2 and 3 in gzip are, and 4",
                            version);
    if (degree > MOST_STORED_DEGREE)
        return FAIL_IN_FILE(error, path, 0, "the harmonics have degree %u, and SPZ allows %d", degree,
                            MOST_STORED_DEGREE);
    splats_choose_degree(reader, harmonic_count(degree));
    const size_t bytes[ATTRIBUTES] = {9, 1, 3, 3, version == 2 ? 3 : 4, 3 * harmonic_count(degree)};
    for (size_t i = 0; i < ATTRIBUTES; i++)
        own->attributes[i].bytes = bytes[i];
    return true;
}

/* Each decompressor starts as a copy of the one before, and passes over that one's attribute. */
static bool start_gzip(splat_reader *reader, spz_file *own, rs_error *error) {
    attribute *first = own->attributes;
    first->input = cursor_over(reader->file->data, reader->file->size);
    if (inflateInit2(&first->gzip, 16 + MAX_WBITS) != Z_OK)
        return FAIL_MEMORY(error, reader->file->path);
    if (!fill_batch(first, HEADER_BYTES))
        return fail_damaged(reader, error);
    byte_cursor header = cursor_over(first->batch, HEADER_BYTES);
    if (!read_header(reader, &header, true, error))
        return false;
    for (attribute *next = first + 1; next < first + ATTRIBUTES; next++) {
        next->input = next[-1].input;
        if (inflateCopy(&next->gzip, &next[-1].gzip) != Z_OK)
            return FAIL_MEMORY(error, reader->file->path);
        for (uint64_t left = reader->format.count * next[-1].bytes, size; left > 0; left -= size) {
            size = MIN(left, sizeof next->batch);
            if (!fill_batch(next, size))
                return fail_damaged(reader, error);
        }
    }
    return true;
}

/* A table gives each stream's size, compressed and not, and the streams follow it. An empty one is absent. */
static bool start_zstd(splat_reader *reader, spz_file *own, rs_error *error) {
    byte_cursor header = cursor_over(reader->file->data, reader->file->size), table = header;
    if (!read_header(reader, &header, false, error))
        return false;
    const size_t stream_count = cursor_u8(&header);
    cursor_take(&table, cursor_u32(&header));
    byte_cursor streams = table;
    cursor_take(&streams, stream_count * sizeof(uint64_t[2]));
    for (size_t i = 0; i < ATTRIBUTES; i++) {
        attribute *next = &own->attributes[i];
        next->zstd = ZSTD_createDStream();
        if (!next->zstd)
            return FAIL_MEMORY(error, reader->file->path);
        if (reader->format.count * next->bytes == 0)
            continue;
        const uint64_t compressed = cursor_u64(&table), whole = cursor_u64(&table);
        const uint8_t *start = cursor_take(&streams, compressed);
        if (i >= stream_count || header.overrun || streams.overrun ||
            whole != reader->format.count * next->bytes)
            return fail_damaged(reader, error);
        next->input = cursor_over(start, compressed);
    }
    return true;
}

static void release(void *state) {
    spz_file *own = state;
    for (size_t i = 0; i < ATTRIBUTES; i++) {
        inflateEnd(&own->attributes[i].gzip);
        ZSTD_freeDStream(own->attributes[i].zstd);
    }
}

bool spz_start(splat_reader *reader, rs_error *error) {
    spz_file *own = reader->state = calloc(1, sizeof *own);
    if (!own)
        return FAIL_MEMORY(error, reader->file->path);
    reader->format.name = "SPZ";
    reader->format.y_up = true;
    reader->next = next_splat;
    reader->release = release;
    return (file_starts_with(reader->file, "\x1f\x8b") ? start_gzip : start_zstd)(reader, own, error);
}
