/* A film on disk: the one format of checkpoints and of shards' parts. docs/film-files.md gives it. */
#ifndef HOST_FILM_FILM_FILE_H
#define HOST_FILM_FILM_FILE_H

#include "host/base/file.h"
#include "host/film/film.h"

#define FILM_MAGIC "RSFILM\r\n"

enum {
    FILM_MAGIC_BYTES = 8,
    FILM_VERSION = 1,
    FILM_PREAMBLE_BYTES = FILM_MAGIC_BYTES + 8, /* With the version, and the size of the header. */
    FILM_FLAG_FINISHED = 1,
    FILM_FLAG_CLEAR_BACKGROUND = 2,
    TILE_FLAG_SETTLED = 1,
    TILE_HEAD_BYTES = 16
};

bool film_file_write(const char *path, const film *sums, rs_error *error);

/* Checks all of the file. The message of a failure starts with the path, and film_free() is due even then. */
bool film_file_read(const char *path, film *out, rs_error *error);

/* Whether film_file_read() would take it. */
bool film_file_is_whole(const input_file *file);

#endif
