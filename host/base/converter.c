#include "host/base/converter.h"

#include "common/threads.h"
#include "host/base/path.h"
#include "host/base/scope.h"
#include "host/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char printed_name[] = "printed";

static bool join(char path[PATH_MAX], span folder, const char *name) {
    return snprintf(path, PATH_MAX, "%.*s/%s", (int)span_length(folder), folder.at, name) < PATH_MAX;
}

/* Relative folders are passed over: the working folder may hold anybody's files. */
static bool find_program(const char *program, char path[PATH_MAX]) {
    if (*program == '/')
        return join(path, span_of(""), program + 1);
    const char *folders = getenv("PATH");
    for (span rest = span_of(folders ? folders : ""); !span_is_empty(rest);) {
        const span folder = span_take_before(&rest, ':');
        if (*folder.at == '/' && join(path, folder, program) && path_is_file(path) && access(path, X_OK) == 0)
            return true;
    }
    return false;
}

bool converter_is_installed(const char *program) {
    char path[PATH_MAX];
    return find_program(program, path);
}

static bool write_input(const conversion *job, const char *folder, rs_error *error) {
    char path[PATH_MAX];
    FILE *stream = join(path, span_of(folder), job->input_name) ? fopen(path, "wbe") : NULL;
    bool ok = stream && fwrite(job->input, 1, job->input_size, stream) == job->input_size;
    ok = stream && fclose(stream) == 0 && ok;
    return ok || FAIL_RUNTIME(error, "cannot write %s: %s", path, strerror(errno));
}

static const char *title_of(const conversion *job) {
    return job->title ? job->title : job->command[0];
}

/* The converter prints to `output`, and complains to a file in memory. */
static bool start(const conversion *job, const char *folder, int output, converter_stream *run,
                  rs_error *error) {
    char program[PATH_MAX];
    if (!find_program(job->command[0], program))
        return FAIL_INPUT(error, "'%s' is not installed", job->command[0]);
    posix_spawn_file_actions_t actions;
    int cause = output < 0 || run->log < 0 ? errno : posix_spawn_file_actions_init(&actions);
    if (cause == 0) {
        if (posix_spawn_file_actions_addchdir_np(&actions, folder) ||
            posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) ||
            posix_spawn_file_actions_adddup2(&actions, run->log, STDERR_FILENO) ||
            posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0))
            cause = ENOMEM;
        else
            cause = posix_spawn(&run->child, program, &actions, NULL, (char *const *)job->command, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    return cause == 0 || FAIL_RUNTIME(error, "cannot start '%s': %s", job->command[0], strerror(cause));
}

static converter_stream new_stream(const conversion *job) {
    return (converter_stream){title_of(job), 0, -1, memfd_create("converter", MFD_CLOEXEC)};
}

void converter_stop(converter_stream *stream) {
    if (!stream->title)
        return;
    if (stream->child && kill(stream->child, SIGKILL) == 0)
        waitpid(stream->child, NULL, 0);
    if (stream->output >= 0)
        close(stream->output);
    if (stream->log >= 0)
        close(stream->log);
    *stream = (converter_stream){0};
}

static bool is_cancelled(void) {
    return scope_current() && callbacks_cancel(&scope_current()->callbacks);
}

static bool may_go_on(const char *title, double since_seconds, rs_error *error) {
    if (is_cancelled())
        return FAIL_RUNTIME(error, "'%s' was interrupted", title);
    return rs_seconds() < since_seconds + CONVERTER_MAX_SECONDS ||
           FAIL_INPUT(error, "'%s' is past the limit of %d seconds", title, CONVERTER_MAX_SECONDS);
}

static bool fail_quoting(const converter_stream *run, rs_error *error) {
    char tail[4096];
    const off_t skipped = lseek(run->log, 0, SEEK_END) - (off_t)sizeof tail;
    const ssize_t size = pread(run->log, tail, sizeof tail, MAX(skipped, 0));
    span last = span_of("it gave no result");
    line_scanner scanner = scanner_over(tail, size > 0 ? (size_t)size : 0);
    for (span line; scanner_next_line(&scanner, &line);)
        last = span_is_empty(span_trim(line)) ? last : span_trim(line);
    return FAIL_INPUT(error, "'%s' could not convert it: %.*s", run->title, (int)MIN(span_length(last), 700),
                      last.at);
}

static bool await(converter_stream *run, rs_error *error) {
    const double since_seconds = rs_seconds();
    int status = 0;
    for (pid_t ended; (ended = waitpid(run->child, &status, WNOHANG)) != run->child; usleep(2000)) {
        if (ended < 0 && errno != EINTR) {
            run->child = 0;
            return FAIL_RUNTIME(error, "cannot wait for '%s': %s", run->title, strerror(errno));
        }
        if (!may_go_on(run->title, since_seconds, error))
            return false;
    }
    run->child = 0;
    if (status != 0 && !may_go_on(run->title, since_seconds, error))
        return false;
    if (WIFSIGNALED(status))
        return FAIL_INPUT(error,
                          "'%s' could not convert it, and ended with: %s; the file may be damaged or cut off",
                          run->title, strsignal(WTERMSIG(status)));
    return status == 0 || fail_quoting(run, error);
}

bool converter_start(const conversion *job, converter_stream *stream, rs_error *error) {
    *stream = new_stream(job);
    int ends[2] = {-1, -1};
    /* In a large pipe the converter can run ahead of its reader. */
    if (pipe2(ends, O_CLOEXEC) == 0)
        fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);
    stream->output = ends[0];
    const bool ok = start(job, "/", ends[1], stream, error);
    if (ends[1] >= 0)
        close(ends[1]);
    return ok;
}

bool converter_read(converter_stream *stream, void *bytes, size_t room, size_t *count, rs_error *error) {
    const double since_seconds = rs_seconds();
    while (poll(&(struct pollfd){stream->output, POLLIN, 0}, 1, 100) <= 0)
        if (!may_go_on(stream->title, since_seconds, error))
            return false;
    const ssize_t size = read(stream->output, bytes, room);
    if (size < 0)
        return FAIL_RUNTIME(error, "cannot read from '%s': %s", stream->title, strerror(errno));
    *count = (size_t)size;
    return size > 0 || !stream->child || await(stream, error);
}

static bool open_output(const char *folder, const char *name, input_file *result) {
    char path[PATH_MAX];
    const char *shown = result->path;
    const bool ok = join(path, span_of(folder), name) && file_open(path, result, &NO_ERROR);
    result->path = shown;
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static bool run_in_new_folder(const conversion *job, input_file *result, rs_error *error) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    char folder[PATH_MAX];
    if (!join(folder, span_of(parent), "raysplit-XXXXXX") || !mkdtemp(folder))
        return FAIL_RUNTIME(error, "cannot make a folder in %s: %s; set TMPDIR", parent, strerror(errno));
    converter_stream run = new_stream(job);
    char printed[PATH_MAX];
    /* What a converter prints beside an output file can only be complaints. */
    if (!job->output_name && join(printed, span_of(folder), printed_name))
        run.output = open(printed, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    const bool ok = (!job->input_name || write_input(job, folder, error)) &&
                    start(job, folder, job->output_name ? run.log : run.output, &run, error) &&
                    await(&run, error) &&
                    (open_output(folder, job->output_name ? job->output_name : printed_name, result) ||
                     fail_quoting(&run, error));
    converter_stop(&run);
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    return ok;
}

static void tell_caller(bool begins) {
    const call_scope *scope = scope_current();
    if (scope && scope->callbacks.converting)
        scope->callbacks.converting(scope->callbacks.context, begins);
}

bool converter_run(const conversion *job, input_file *result, rs_error *error) {
    tell_caller(true);
    const bool ok = may_go_on(title_of(job), rs_seconds(), error) && run_in_new_folder(job, result, error);
    tell_caller(false);
    return ok;
}
