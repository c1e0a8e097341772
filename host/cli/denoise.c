/* The command by which a render starts its denoiser; host/film/denoise.h says why that is a process of its
 * own. */
#include "host/film/denoise.h"

#include "host/cli/commands.h"

static bool run_denoiser(const options *given, rs_error *error) {
    (void)given;
    return denoiser_serve(error);
}

const command denoise_command = {.name = DENOISE_COMMAND, .arguments = "", .run = run_denoiser};
