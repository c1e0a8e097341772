/* Lists the paths that file_open() is asked for during a stretch of time, whether or not they exist. */
#ifndef HOST_BASE_JOURNAL_H
#define HOST_BASE_JOURNAL_H

#include "host/base/array.h"

typedef struct journal {
    ARRAY(char *) paths; /* In no particular order, and perhaps repeated. */
    bool is_incomplete;  /* Memory ran out. */
} journal;

/* From now on paths go to this journal, or with NULL to none. */
void journal_keep(journal *kept);

/* Any thread. */
void journal_note(const char *path);

void journal_free(journal *kept);

#endif
