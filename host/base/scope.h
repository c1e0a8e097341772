/* What one call of the library keeps for as long as it lasts: whom to tell, which files it has read, and
 * where it may read. A thread finds its call's scope by itself, and parallel_for() hands that on, so readers
 * need not pass it along. Calls share nothing through it. Code that runs outside any scope keeps no record.
 */
#ifndef HOST_BASE_SCOPE_H
#define HOST_BASE_SCOPE_H

#include "host/base/arena.h"
#include "host/base/array.h"
#include "host/base/string_map.h"

#include <locale.h>
#include <pthread.h>
#include <raysplit/raysplit.h>

typedef struct call_scope {
    rs_callbacks callbacks;
    rs_text_list allowed_folders;
    struct texture_cache *textures; /* Borrowed, and set by the caller of scope_enter(); may be NULL. */
    warnings sink;                  /* Logs warnings about the input, and counts them. */
    _Atomic size_t warning_count;

    pthread_mutex_t lock;        /* Guards the next five. */
    string_map inputs;           /* The identities of the files that no output may replace. */
    text_array opened;           /* Each path that file_open() was asked for, whether or not it exists. */
    string_map spelling_by_name; /* For letter_case.c; gives an index into `spellings`. */
    text_array spellings;
    arena memory;

    struct call_scope *outer;
    locale_t locale, outer_locale; /* Within a scope, text is read and printed as in the C locale. */
} call_scope;

/* `callbacks` may be NULL. The scope must not move. */
void scope_enter(call_scope *scope, const rs_callbacks *callbacks, rs_text_list allowed_folders);
void scope_leave(call_scope *scope);

/* NULL outside any. */
call_scope *scope_current(void);

/* Makes a thread of rs_parallel_for() part of the scope, which may be NULL, until the thread ends. */
void scope_join(call_scope *scope);

/* With `strict`, fails if there have been warnings. */
bool scope_check_strict(const call_scope *scope, bool strict, rs_error *error);

void callbacks_log(const rs_callbacks *callbacks, uint32_t level, const char *format, ...) PRINTF_LIKE(3);

static inline bool callbacks_cancel(const rs_callbacks *callbacks) {
    return callbacks->is_cancelled && callbacks->is_cancelled(callbacks->context);
}

#endif
