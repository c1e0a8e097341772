/* The render program's entry, and the only place that decides an exit status. */
#include "host/base/named_files.h"
#include "host/base/scope.h"
#include "host/cli/commands.h"
#include "host/cli/console.h"
#include "host/cli/interrupt.h"
#include "host/cli/progress.h"
#include "host/film/denoiser.h"
#include "host/image/shared.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

enum {
    STATUS_FAILED = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_SIGNAL_BASE = 128
};

/* The library's calls have scopes of their own. This one serves the commands that read files by themselves.
 */
static bool run_in_scope(const command *chosen, const options *given, rs_error *error) {
    call_scope scope;
    scope_enter(&scope, console_callbacks(option_given(given, "--quiet")),
                option_list(given, "--allow-path"));
    scope.textures = &EMPTY_TEXTURE_CACHE;
    const bool done = named_files_check_folders(scope.allowed_folders, error) && chosen->run(given, error);
    scope_leave(&scope);
    progress_erase();
    return done;
}

static void print_version(void) {
    const char *denoiser = denoiser_version();
    printf("raysplit %s (plugin interface %d.%d)\n", RAYSPLIT_VERSION, RS_ABI_MAJOR, RS_ABI_MINOR);
    printf("Open Image Denoise %s\n", denoiser ? denoiser : "is left out of this build");
}

static bool run(const command *chosen, const options *given, rs_error *error) {
    if (option_given(given, "--help"))
        command_print_help(chosen);
    else if (option_given(given, "--version"))
        print_version();
    else if (!run_in_scope(chosen, given, error))
        return false;
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           FAIL_RUNTIME(error, "cannot write to standard output: %s", strerror(errno));
}

int main(int argc, char **argv) {
    signal(SIGXFSZ, SIG_IGN); /* A limit on the size of files is then an error, as a full disk is. */
    const command *chosen = command_find(argc > 1 ? argv[1] : NULL);
    const int first = chosen->name ? 2 : argc > 0;
    options given;
    rs_error error = NO_ERROR;
    const bool done = options_parse(&given, &chosen->options, (size_t)(argc - first), argv + first, &error) &&
                      run(chosen, &given, &error);
    options_free(&given);
    if (done)
        return interrupt_signal() ? STATUS_SIGNAL_BASE + interrupt_signal() : 0;
    console_line(stderr, "%s", error.message);
    return error.kind == RS_ERROR_INPUT || error.kind == RS_ERROR_UNSUPPORTED ? STATUS_BAD_INPUT
                                                                              : STATUS_FAILED;
}
