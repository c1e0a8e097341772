/* What the reader and the writer of film files agree on. */
#ifndef HOST_FILM_FILM_FORMAT_H
#define HOST_FILM_FILM_FORMAT_H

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

#endif
