/* Keeps account of the files that a run will write and of the images that its models and scenes name, so that
 * none takes the place of another. Paths are compared by where they lead, however they are spelt. */
#ifndef HOST_SESSION_FILE_CLAIMS_H
#define HOST_SESSION_FILE_CLAIMS_H

#include "host/base/array.h"
#include "host/base/error.h"
#include "host/base/string_map.h"

/* What a file is for. The texts are borrowed. */
typedef struct file_use {
    const char *role;    /* For messages, such as "the checkpoint". */
    const char *subject; /* The model or scene, or "" for the whole run. */
    uint32_t frame, variant;
} file_use;

/* All zeros is an empty one. */
typedef struct file_claims {
    string_map claims; /* To an index into `uses`. */
    ARRAY(file_use) uses;
    string_map sought;   /* Where images are looked for, in lower case. */
    string_map searched; /* The models whose images have been noted. */
} file_claims;

/* Fails if the file is claimed for another use. Any number of uses may share a device or a pipe. */
bool claims_add(file_claims *claims, const char *path, file_use use, rs_error *error);

/* Notes that a scene names the path, and if that is a model, the images which the model names. Those of them
 * that exist count as inputs from then on. */
bool claims_note_named(file_claims *claims, const char *path, rs_error *error);

/* Whether a name that the user did not give may be taken for this use: nothing is claimed, read or looked for
 * there, and any file of that name is one that raysplit wrote. */
bool claims_name_is_free(const file_claims *claims, const char *path, file_use use);

void claims_free(file_claims *claims);

#endif
