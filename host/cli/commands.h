/* The commands of the render program. Each returns false with an error, and leaves the exit status to main.
 */
#ifndef HOST_CLI_COMMANDS_H
#define HOST_CLI_COMMANDS_H

#include "host/cli/options.h"

typedef struct command {
    const char *name; /* NULL for rendering, which needs no word of its own. */
    unsigned bit;
    const char *arguments;
    const char *summary;
    bool (*run)(const options *given, rs_error *error);
} command;

extern const command commands[];
extern const size_t command_count;

/* The command that the first word names, or else rendering. */
const command *command_find(const char *word);

void command_print_help(const command *chosen);

bool run_render(const options *given, rs_error *error);
bool run_devices(const options *given, rs_error *error);
bool run_info(const options *given, rs_error *error);

#endif
