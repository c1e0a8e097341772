/* Shares of an image, or of a list of images, for processes that never talk to each other. */
#ifndef HOST_FILM_SHARD_H
#define HOST_FILM_SHARD_H

#include "host/film/layout.h"

#define MAX_SHARDS 1000000U

typedef struct shard {
    uint32_t number; /* From 1. */
    uint32_t count;
} shard;

#define WHOLE_SHARD ((shard){1, 1})

/* `text` is K/N, or "auto" for what mpirun or Slurm put in the environment. */
bool shard_parse(const char *text, shard *share, rs_error *error);

/* The number of the shard, among `count`, that renders a tile of the layout. */
uint32_t shard_of_tile(const film_layout *layout, uint32_t count, uint32_t tile);

#endif
