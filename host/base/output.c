#include "host/base/output.h"

#include "host/base/file.h"
#include "host/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where the kernel shows an open file, by which one that has no name can be given one. */
typedef struct descriptor_path {
    char text[32];
} descriptor_path;

static descriptor_path path_of_descriptor(int descriptor) {
    descriptor_path path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

/* These set errno when they fail. */

/* Gives the open stream a name beside the target, or if there is none yet creates it under one. */
static bool name_temporary(output_file *output) {
    for (unsigned attempt = 0; attempt < 1000; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".raysplit-%ld-%u.tmp", (long)getpid(), attempt);
        char *temporary = path_beside(output->target, name);
        if (temporary && (output->stream ? linkat(AT_FDCWD, path_of_descriptor(fileno(output->stream)).text,
                                                  AT_FDCWD, temporary, AT_SYMLINK_FOLLOW) == 0
                                         : (output->stream = fopen(temporary, "wbxe")) != NULL)) {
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

static int open_folder(const output_file *output, int flags) {
    char *folder = path_beside(output->target, ".");
    const int descriptor = folder ? open(folder, flags | O_CLOEXEC, 0666) : -1;
    free(folder);
    return descriptor;
}

/* Where the file system allows, the file has no name until it is whole, so that a kill leaves nothing behind.
 */
static bool create_temporary(output_file *output) {
    const int descriptor = open_folder(output, O_TMPFILE | O_WRONLY);
    if (descriptor >= 0 && access(path_of_descriptor(descriptor).text, F_OK) == 0)
        output->stream = fdopen(descriptor, "wb");
    if (descriptor >= 0 && !output->stream)
        close(descriptor);
    return output->stream || name_temporary(output);
}

/* So that the new name outlasts a power cut. Either file is whole, so a failure is no reason to give up. */
static void sync_folder(const output_file *output) {
    const int descriptor = open_folder(output, O_RDONLY | O_DIRECTORY);
    if (descriptor < 0)
        return;
    fsync(descriptor);
    close(descriptor);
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
    if (path_is_device_or_pipe(path))
        output->stream = fopen(path, "wbe");
    else
        open_replacement(output);
    return output->stream || fail(output, error);
}

bool output_check(const char *path, rs_error *error) {
    output_file output = {.path = path};
    const bool ok = path_is_device_or_pipe(path) ? access(path, W_OK) == 0 || fail(&output, error)
                                                 : output_open(path, &output, error);
    output_abandon(&output);
    if (!ok)
        error->kind = RS_ERROR_INPUT;
    return ok;
}

bool output_spares_inputs(const char *path, rs_error *error) {
    return !file_is_an_input(path) ||
           FAIL_INPUT(error, "%s: it is one of the inputs, and would be lost; name another output", path);
}

bool output_check_spares_inputs(const char *path, rs_error *error) {
    return output_spares_inputs(path, error) && output_check(path, error);
}

bool output_commit(output_file *output, rs_error *error) {
    if (fflush(output->stream) != 0 || ferror(output->stream)) {
        errno = errno ? errno : EIO;
        return fail(output, error);
    }
    if (output->target && ((fsync(fileno(output->stream)) != 0 && errno != EINVAL) ||
                           (!output->temporary && !name_temporary(output))))
        return fail(output, error);
    const bool closed = fclose(output->stream) == 0;
    output->stream = NULL;
    if (!closed || (output->temporary && rename(output->temporary, output->target) != 0))
        return fail(output, error);
    if (output->target)
        sync_folder(output);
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
