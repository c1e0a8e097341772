/* Splats in PLY. The usual file has the parameters of training as its vertices' properties (Kerbl et al.
 * 2023). PlayCanvas' compressed one packs a vertex into four words, as shares of the ranges that an element
 * `chunk` gives for each 256 vertices, and has the harmonics as bytes in an element `sh`. */
#include "host/formats/splats/splat_reader.h"

#include <stdio.h>

enum {
    CHUNK_SPLATS = 256,
    MOST_COLUMNS = 45
};

/* An element that is read in step with the others, and those of its properties that are wanted. */
typedef struct element_reader {
    ply_element *element; /* NULL if the file has none. */
    ply_position position;
    size_t count;
    const ply_property *columns[MOST_COLUMNS]; /* NULL for one that is absent. */
    double values[MOST_COLUMNS];
} element_reader;

typedef struct ply_splats {
    ply_stream ply;
    element_reader vertices, chunks;
    element_reader harmonics; /* In the usual file, these are further columns of the vertices. */
} ply_splats;

/* Adds columns by their names, and returns the first name that is absent, or else an empty span. */
static span find_columns(element_reader *reader, const char *names) {
    span absent = {0};
    for (span rest = span_of(names); !span_is_empty(rest);) {
        const span name = span_next_word(&rest);
        char text[32];
        snprintf(text, sizeof text, "%.*s", SPAN_FORMAT(name));
        const ply_property *found = ply_find_property(reader->element, text, false);
        reader->columns[reader->count++] = found;
        absent = found || !span_is_empty(absent) ? absent : name;
    }
    return absent;
}

static bool need_columns(const ply_splats *own, element_reader *reader, const char *names, rs_error *error) {
    const span absent = find_columns(reader, names);
    return span_is_empty(absent) ||
           FAIL_IN_FILE(error, own->ply.file->path, 0, "the splats' element '%.*s' has no property '%.*s'",
                        SPAN_FORMAT(reader->element->name), SPAN_FORMAT(absent));
}

static const ply_property *harmonic_column(const ply_element *element, size_t index) {
    char name[32];
    snprintf(name, sizeof name, "f_rest_%zu", index);
    return element ? ply_find_property(element, name, false) : NULL;
}

/* A file has all of red's first. The columns get the order of stored_splat. */
static bool find_harmonics(splat_reader *reader, element_reader *harmonics, rs_error *error) {
    size_t stored = 0;
    while (stored < 3 * harmonic_count(8) && harmonic_column(harmonics->element, stored))
        stored++;
    if (stored % 3 != 0)
        return FAIL_IN_FILE(error, reader->file->path, 0,
                            "the splats have %zu properties f_rest_N, which three colours cannot share",
                            stored);
    splats_choose_degree(reader, stored / 3);
    for (size_t i = 0; i < 3 * harmonic_count(reader->format.degree); i++)
        harmonics->columns[harmonics->count++] =
            harmonic_column(harmonics->element, i % 3 * (stored / 3) + i / 3);
    return true;
}

/* From the record that was read last. An absent column keeps its value. */
static void take_values(const ply_stream *ply, element_reader *reader) {
    for (size_t i = 0; i < reader->count; i++)
        if (reader->columns[i])
            reader->values[i] = *ply_values(ply, reader->columns[i]);
}

static bool read_next(ply_stream *ply, element_reader *reader, uint64_t index, rs_error *error) {
    ply->position = reader->position;
    if (!ply_read_record(ply, reader->element, index, error))
        return false;
    reader->position = ply->position;
    take_values(ply, reader);
    return true;
}

static bool find_positions(ply_splats *own, rs_error *error) {
    element_reader *const readers[] = {&own->vertices, &own->chunks, &own->harmonics};
    const ply_element *last = own->vertices.element;
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        last = readers[i]->element && readers[i]->element > last ? readers[i]->element : last;
    for (ply_element *element = own->ply.elements.data; element <= last; element++) {
        for (size_t i = 0; i < COUNT_OF(readers); i++)
            if (readers[i]->element == element)
                readers[i]->position = own->ply.position;
        for (uint64_t i = 0; element < last && i < element->count; i++)
            if (!ply_read_record(&own->ply, element, i, error))
                return false;
    }
    return true;
}

/* ---- The usual file ---- */

static bool next_usual(splat_reader *reader, stored_splat *out, rs_error *error) {
    ply_splats *own = reader->state;
    if (!read_next(&own->ply, &own->vertices, reader->read, error))
        return false;
    take_values(&own->ply, &own->harmonics);
    const double *values = own->vertices.values;
    for (size_t i = 0; i < 3; i++) {
        out->centre[i] = values[i];
        out->color[i] = 0.5 + HARMONIC_ZERO * values[3 + i];
        out->deviations[i] = exp(values[11 + i]);
    }
    out->opacity = 1 / (1 + exp(-values[6]));
    memcpy(out->rotation, values + 7, sizeof out->rotation);
    memcpy(out->harmonics, own->harmonics.values, sizeof out->harmonics);
    return true;
}

/* Splats that are flat discs (Huang et al. 2024) have no third scale. */
static bool start_usual(splat_reader *reader, ply_splats *own, rs_error *error) {
    reader->format.name = "PLY";
    reader->next = next_usual;
    own->harmonics.element = own->vertices.element;
    if (!need_columns(own, &own->vertices,
                      "x y z f_dc_0 f_dc_1 f_dc_2 opacity rot_0 rot_1 rot_2 rot_3 scale_0 scale_1", error))
        return false;
    own->vertices.values[own->vertices.count] = -INFINITY;
    find_columns(&own->vertices, "scale_2");
    return true;
}

/* ---- The compressed file ---- */

/* A field of a word, from 0 to 1. */
static double share_of(uint32_t word, unsigned shift, unsigned bits) {
    const uint32_t full = (1U << bits) - 1;
    return (double)(word >> shift & full) / full;
}

/* `range` has three least values, and then three greatest. */
static double within(const double *range, size_t axis, double share) {
    return range[axis] * (1 - share) + range[3 + axis] * share;
}

static bool next_compressed(splat_reader *reader, stored_splat *out, rs_error *error) {
    ply_splats *own = reader->state;
    const uint64_t index = reader->read;
    if ((index % CHUNK_SPLATS == 0 && !read_next(&own->ply, &own->chunks, index / CHUNK_SPLATS, error)) ||
        !read_next(&own->ply, &own->vertices, index, error) ||
        (own->harmonics.element && !read_next(&own->ply, &own->harmonics, index, error)))
        return false;
    uint32_t words[4];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] =
            fabs(own->vertices.values[i]) <= UINT32_MAX ? (uint32_t)(int64_t)own->vertices.values[i] : 0;
    const uint32_t position = words[0], scale = words[1], color = words[2], rotation = words[3];
    static const unsigned shifts[] = {21, 11, 0}, bits[] = {11, 10, 11};
    const double *ranges = own->chunks.values;
    const size_t largest = rotation >> 30;
    for (unsigned i = 0; i < 3; i++) {
        out->centre[i] = within(ranges, i, share_of(position, shifts[i], bits[i]));
        out->deviations[i] = exp(within(ranges + 6, i, share_of(scale, shifts[i], bits[i])));
        out->color[i] = within(ranges + 12, i, share_of(color, 24 - 8 * i, 8));
        out->rotation[i + (i >= largest)] = (share_of(rotation, 20 - 10 * i, 10) - 0.5) * M_SQRT2;
    }
    complete_rotation(out->rotation, largest);
    out->opacity = share_of(color, 0, 8);
    for (size_t i = 0; i < own->harmonics.count; i++)
        out->harmonics[i / 3][i % 3] = (own->harmonics.values[i] + 0.5) / 32 - 4;
    return true;
}

/* Early files have no range of colours. */
static bool start_compressed(splat_reader *reader, ply_splats *own, rs_error *error) {
    reader->format.name = "compressed PLY";
    reader->next = next_compressed;
    const uint64_t count = reader->format.count;
    const ply_element *chunks = own->chunks.element = ply_find_element(&own->ply, "chunk");
    const ply_element *harmonics = own->harmonics.element = ply_find_element(&own->ply, "sh");
    if (!chunks || chunks->count < (count + CHUNK_SPLATS - 1) / CHUNK_SPLATS)
        return FAIL_IN_FILE(error, reader->file->path, 0,
                            "compressed splats need one of element 'chunk' for every %d vertices",
                            CHUNK_SPLATS);
    if (harmonics && harmonics->count != count)
        return FAIL_IN_FILE(error, reader->file->path, 0, "element 'sh' is not as long as element 'vertex'");
    if (!need_columns(own, &own->vertices, "packed_position packed_scale packed_color packed_rotation",
                      error) ||
        !need_columns(own, &own->chunks,
                      "min_x min_y min_z max_x max_y max_z "
                      "min_scale_x min_scale_y min_scale_z max_scale_x max_scale_y max_scale_z",
                      error))
        return false;
    memcpy(own->chunks.values + own->chunks.count, (const double[]){0, 0, 0, 1, 1, 1}, sizeof(double[6]));
    find_columns(&own->chunks, "min_r min_g min_b max_r max_g max_b");
    return true;
}

/* ---- Either ---- */

static bool is_compressed(const ply_element *vertices) {
    return ply_find_property(vertices, "packed_position", false);
}

bool ply_has_splats(const ply_stream *ply) {
    const ply_element *vertices = ply_find_element(ply, "vertex");
    return vertices && !ply_has_faces(ply) &&
           (is_compressed(vertices) ||
            (ply_find_property(vertices, "f_dc_0", false) && ply_find_property(vertices, "scale_0", false)));
}

static void release(void *state) {
    ply_close(&((ply_splats *)state)->ply);
}

bool ply_splats_start(splat_reader *reader, rs_error *error) {
    ply_splats *own = reader->state = calloc(1, sizeof *own);
    if (!own)
        return FAIL_MEMORY(error, reader->file->path);
    reader->release = release;
    if (!ply_open(reader->file, &own->ply, error))
        return false;
    if (!ply_has_splats(&own->ply))
        return FAIL_IN_FILE(error, reader->file->path, 0, "the file holds no splats");
    const ply_element *vertices = own->vertices.element = ply_find_element(&own->ply, "vertex");
    reader->format.count = vertices->count;
    return (is_compressed(vertices) ? start_compressed : start_usual)(reader, own, error) &&
           find_harmonics(reader, &own->harmonics, error) && find_positions(own, error);
}
