#include "host/base/converter.h"

#include "host/base/path.h"
#include "host/base/scope.h"
#include "host/base/system.h"
#include "host/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char log_name[] = "printed.txt";

static bool join(char path[PATH_MAX], span folder, const char *name) {
    return snprintf(path, PATH_MAX, "%.*s/%s", (int)span_length(folder), folder.at, name) < PATH_MAX;
}

/* Relative folders are passed over: the working folder may hold anybody's files. */
static bool find_program(const char *program, char path[PATH_MAX]) {
    const char *folders = getenv("PATH");
    for (span rest = span_of(folders ? folders : ""); !span_is_empty(rest);) {
        const span folder = span_before(rest, ':');
        rest.at = folder.end + (folder.end < rest.end);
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

static bool start(const conversion *job, const char *folder, pid_t *child, rs_error *error) {
    char program[PATH_MAX];
    if (!find_program(job->command[0], program))
        return FAIL_INPUT(error, "'%s' is not installed", job->command[0]);
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause == 0) {
        if (posix_spawn_file_actions_addchdir_np(&actions, folder) ||
            posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) ||
            posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log_name, O_WRONLY | O_CREAT, 0600) ||
            posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO))
            cause = ENOMEM;
        else
            cause = posix_spawn(child, program, &actions, NULL, (char *const *)job->command, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    return cause == 0 || FAIL_RUNTIME(error, "cannot start '%s': %s", job->command[0], strerror(cause));
}

static bool is_cancelled(void) {
    return scope_current() && callbacks_cancel(&scope_current()->callbacks);
}

static bool await(const conversion *job, pid_t child, int *status, rs_error *error) {
    const double deadline = clock_seconds() + CONVERTER_MAX_SECONDS;
    for (pid_t ended; (ended = waitpid(child, status, WNOHANG)) != child; usleep(2000)) {
        if (ended < 0 && errno != EINTR)
            return FAIL_RUNTIME(error, "cannot wait for '%s': %s", job->command[0], strerror(errno));
        if (is_cancelled() || clock_seconds() > deadline) {
            kill(child, SIGKILL);
            waitpid(child, status, 0);
            return is_cancelled() ? FAIL_RUNTIME(error, "'%s' was interrupted", job->command[0])
                                  : FAIL_INPUT(error, "'%s' is past the limit of %d seconds", job->command[0],
                                               CONVERTER_MAX_SECONDS);
        }
    }
    return true;
}

static bool open_output(const char *folder, const char *name, input_file *result) {
    char path[PATH_MAX];
    const char *shown = result->path;
    const bool ok = join(path, span_of(folder), name) && file_open(path, result, &NO_ERROR);
    result->path = shown;
    return ok;
}

static bool fail_quoting(const conversion *job, const char *folder, int status, rs_error *error) {
    if (WIFSIGNALED(status))
        return FAIL_INPUT(error, "'%s' could not convert it: %s", job->command[0],
                          strsignal(WTERMSIG(status)));
    input_file printed = {0};
    span last = span_of("it gave no result");
    if (open_output(folder, log_name, &printed)) {
        line_scanner scanner = scanner_over(printed.data, printed.size);
        for (span line; scanner_next_line(&scanner, &line);)
            last = span_is_empty(span_trim(line)) ? last : span_trim(line);
    }
    error_set(error, RS_ERROR_INPUT, "'%s' could not convert it: %.*s", job->command[0],
              (int)(span_length(last) < 300 ? span_length(last) : 300), last.at);
    file_close(&printed);
    return false;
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
    pid_t child = 0;
    int status = 0;
    const bool ok =
        (!job->input_name || write_input(job, folder, error)) && start(job, folder, &child, error) &&
        await(job, child, &status, error) &&
        ((status == 0 && open_output(folder, job->output_name ? job->output_name : log_name, result)) ||
         fail_quoting(job, folder, status, error));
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
    const bool ok = is_cancelled() ? FAIL_RUNTIME(error, "'%s' was interrupted", job->command[0])
                                   : run_in_new_folder(job, result, error);
    tell_caller(false);
    return ok;
}
