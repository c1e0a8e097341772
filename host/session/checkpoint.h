/* Goes on from a checkpoint, and saves it now and then. A file that is refused is never written to. */
#ifndef HOST_SESSION_CHECKPOINT_H
#define HOST_SESSION_CHECKPOINT_H

#include "host/film/compatibility.h"

typedef struct checkpoint {
    const char *path;        /* NULL if there is none to keep. */
    double interval_seconds; /* 0 for the default. */
    double due_seconds;      /* On rs_seconds(); infinite without a path. */
    uint32_t saves;
} checkpoint;

/* Moves the file's tiles, if there is a file, into `sums`, which is empty and has its fingerprint. Also
 * checks that the file can be written. `sampler` gets that of the stored samples, and `excused` the parts of
 * the scene that their release described otherwise. */
bool checkpoint_resume(const char *path, film *sums, uint32_t *sampler, differences *excused,
                       rs_error *error);

checkpoint checkpoint_start(const char *path, double interval_seconds);

/* Whether or not it succeeds, the next save is due an interval later. */
bool checkpoint_save(checkpoint *saver, const film *sums, rs_error *error);

#endif
