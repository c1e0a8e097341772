/* Gaussian splats, read one at a time from files of any size: PLY, compressed PLY, .splat and .spz. The
 * message of a failure starts with the path. */
#ifndef HOST_FORMATS_SPLATS_SPLATS_H
#define HOST_FORMATS_SPLATS_SPLATS_H

#include "host/base/file.h"
#include "host/scene/splat_set.h"

/* Of the formats that hold only splats. */
#define SPLAT_EXTENSIONS "splat spz"

typedef struct splat_reader splat_reader;

typedef struct splat_format {
    const char *name;
    uint32_t degree;  /* Of the harmonics that are given; at most SPLAT_MAX_DEGREE. */
    uint32_t version; /* 0 if the format has none. */
    uint64_t count;   /* As the header says. */
    bool y_up;        /* Otherwise Y points down. */
} splat_format;

typedef struct splat_record {
    rs_splat splat;
    int8_t harmonics[45];
} splat_record;

/* Whether an open file is one of splats, by its extension or, for PLY, its header. */
bool splats_are_in(input_file *file);

/* NULL after a failure. The file is borrowed. */
splat_reader *splats_open(input_file *file, const warnings *sink, rs_error *error);

const splat_format *splats_format(const splat_reader *reader);

/* Gives the next splat, or sets `ended`. Those that are not finite are passed over, with a warning, and a
 * file with no other is refused. */
bool splats_read(splat_reader *reader, splat_record *out, bool *ended, rs_error *error);

/* The share of the splats that has been read. */
double splats_progress(const splat_reader *reader);

/* Takes NULL too. */
void splats_close(splat_reader *reader);

#endif
