/* What splats.c and the reader of each format share. */
#ifndef HOST_FORMATS_SPLATS_SPLAT_READER_H
#define HOST_FORMATS_SPLATS_SPLAT_READER_H

#include "host/formats/common/ply_stream.h"
#include "host/formats/splats/splats.h"

/* The constant harmonic: a colour is 0.5 and this times its first coefficient (Kerbl et al. 2023). */
#define HARMONIC_ZERO 0.28209479177387814

/* A splat as its file has it. The fields mean what those of rs_splat do, but may hold anything. */
typedef struct stored_splat {
    double centre[3], opacity, deviations[3];
    double rotation[4]; /* Of any length. */
    double color[3];
    double harmonics[15][3];
} stored_splat;

struct splat_reader {
    splat_format format;
    input_file *file;
    const warnings *sink;
    uint64_t read, left_out;
    /* Gives splat number `read`, which is below the count. */
    bool (*next)(splat_reader *reader, stored_splat *out, rs_error *error);
    void *state;                  /* The format's own, from malloc(); or NULL. */
    void (*release)(void *state); /* Frees what that holds; or NULL. */
};

/* These read the header, and set `format` and the fields from `next` on. */
bool ply_splats_start(splat_reader *reader, rs_error *error);
bool spz_start(splat_reader *reader, rs_error *error);

bool ply_has_splats(const ply_stream *ply);

/* Sets the degree, for a file with so many harmonics for each colour after the constant one. */
void splats_choose_degree(splat_reader *reader, size_t stored_harmonics);

/* Completes a unit quaternion of which all but the `largest` part are set. */
void complete_rotation(double rotation[4], size_t largest);

#endif
