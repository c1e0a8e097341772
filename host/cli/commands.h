/* The commands of the render program. Each is defined in a file of its own, with its options, and listed in
 * commands.c. It returns false with an error, and leaves the exit status to main. */
#ifndef HOST_CLI_COMMANDS_H
#define HOST_CLI_COMMANDS_H

#include "host/cli/options.h"

typedef struct command {
    const char *name; /* NULL for rendering, which needs no word of its own. */
    const char *arguments;
    const char *summary;
    option_tables options;
    bool (*run)(const options *given, rs_error *error);
} command;

/* Rendering comes first, and NULL last. */
extern const command *const commands[];

/* Lines for --help and the manual page. */
extern const char command_examples[];

/* The command that the first word names, or else rendering. */
const command *command_find(const char *word);

void command_print_help(const command *chosen);

#endif
