#include "host/base/output.h"

#include "host/base/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_device_or_pipe(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

/* These set errno when they fail. */
static bool create_temporary(output_file *output) {
    for (unsigned attempt = 0; attempt < 1000; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".raysplit-%ld-%u.tmp", (long)getpid(), attempt);
        char *temporary = path_beside(output->target, name);
        output->stream = temporary ? fopen(temporary, "wbxe") : NULL;
        if (output->stream) {
            output->temporary = temporary;
            return true;
        }
        const int cause = errno;
        free(temporary);
        errno = cause;
        if (cause != EEXIST)
            break;
    }
    return false;
}

static bool open_replacement(output_file *output) {
    struct stat earlier;
    const bool exists = stat(output->path, &earlier) == 0;
    if (!exists && (errno != ENOENT || !*path_name(output->path)))
        return false;
    if (exists && S_ISDIR(earlier.st_mode)) {
        errno = EISDIR;
        return false;
    }
    if (exists && access(output->path, W_OK) != 0)
        return false;
    output->target = exists ? realpath(output->path, NULL) : strdup(output->path);
    if (!output->target || !create_temporary(output))
        return false;
    if (exists) /* Not every file system has modes, and the contents matter more. */
        (void)fchmod(fileno(output->stream), earlier.st_mode & 0777);
    return true;
}

static bool fail(output_file *output, rs_error *error) {
    error_set(error, RS_ERROR_RUNTIME, "%s: cannot write: %s", output->path,
              errno == ENOENT ? "its folder does not exist" : strerror(errno));
    output_abandon(output);
    return false;
}

bool output_open(const char *path, output_file *output, rs_error *error) {
    *output = (output_file){.path = path};
    if (is_device_or_pipe(path))
        output->stream = fopen(path, "wbe");
    else
        open_replacement(output);
    return output->stream || fail(output, error);
}

bool output_check(const char *path, rs_error *error) {
    output_file output = {.path = path};
    const bool ok = is_device_or_pipe(path) ? access(path, W_OK) == 0 || fail(&output, error)
                                            : output_open(path, &output, error);
    output_abandon(&output);
    if (!ok)
        error->kind = RS_ERROR_INPUT;
    return ok;
}

bool output_commit(output_file *output, rs_error *error) {
    if (fflush(output->stream) != 0 || ferror(output->stream)) {
        errno = errno ? errno : EIO;
        return fail(output, error);
    }
    if (output->temporary && fsync(fileno(output->stream)) != 0 && errno != EINVAL)
        return fail(output, error);
    const bool closed = fclose(output->stream) == 0;
    output->stream = NULL;
    if (!closed || (output->temporary && rename(output->temporary, output->target) != 0))
        return fail(output, error);
    free(output->temporary);
    free(output->target);
    *output = (output_file){0};
    return true;
}

void output_abandon(output_file *output) {
    if (output->stream)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    free(output->temporary);
    free(output->target);
    *output = (output_file){0};
}
