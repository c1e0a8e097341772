#include "host/base/journal.h"

#include <pthread.h>
#include <string.h>

static journal *current;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void journal_keep(journal *kept) {
    pthread_mutex_lock(&lock);
    current = kept;
    pthread_mutex_unlock(&lock);
}

void journal_note(const char *path) {
    pthread_mutex_lock(&lock);
    char *copy = current ? strdup(path) : NULL;
    if (current && !(copy && ARRAY_PUSH(&current->paths, copy))) {
        current->is_incomplete = true;
        free(copy);
    }
    pthread_mutex_unlock(&lock);
}

void journal_free(journal *kept) {
    for (size_t i = 0; i < kept->paths.count; i++)
        free(kept->paths.data[i]);
    ARRAY_FREE(&kept->paths);
}
