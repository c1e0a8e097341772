/* The table of commands, and the help that it and their options give. */
#include "host/cli/commands.h"

#include <stdio.h>
#include <string.h>

/* clang-format off */
#define COMMANDS(X)        \
    X(render_command)      \
    X(voxelize_command)    \
    X(merge_command)       \
    X(diff_command)        \
    X(info_command)        \
    X(devices_command)     \
    X(conformance_command) \
    X(completion_command)  \
    X(manual_command)
/* clang-format on */

#define DECLARE(name) extern const command name;
#define ADDRESS(name) &(name),
COMMANDS(DECLARE)
const command *const commands[] = {COMMANDS(ADDRESS) NULL};

const char command_examples[] =
    "  render scenes/box.ini\n"
    "  render scenes/box.ini configs/final.ini --size 1920x1080 -o box.png -o box.exr\n"
    "  render scenes/box.ini --set 'material red.roughness=0.2' --time-limit 10\n"
    "  render chair.glb\n"
    "  render *.glb studio.ini -o 'thumbs/{name}.png'\n"
    "  render night.ini --samples 8192 --checkpoint night.checkpoint --refresh 30\n";

static const char closing_words[] =
    "\nCtrl-C writes the image so far.\n"
    "Exit status: 0 done, 1 failed while running, 2 bad usage or input, 129, 130 or 143 interrupted.\n"
    "The keys of scene files are in docs/scenes.md.\n";

const command *command_find(const char *word) {
    for (size_t i = 1; word && commands[i]; i++)
        if (strcmp(commands[i]->name, word) == 0)
            return commands[i];
    return commands[0];
}

static void print_option(const option_schema *option) {
    char form[64];
    snprintf(form, sizeof form, "%s %s", option->name, option->argument ? option->argument : "");
    printf("  %2s%c %-28s %s", option->short_name ? option->short_name : "", option->short_name ? ',' : ' ',
           form, option->help);
    if (option->fallback)
        printf(" (default: %s)", option->fallback);
    putchar('\n');
}

void command_print_help(const command *chosen) {
    printf("Usage: render %s%s%s\n%s\n\nOptions:\n", chosen->name ? chosen->name : "",
           chosen->name ? " " : "", chosen->arguments, chosen->summary);
    for (size_t i = 0; option_at(&chosen->options, i); i++)
        print_option(option_at(&chosen->options, i));
    if (chosen->name)
        return;
    puts("\nOther commands, each with its own --help:");
    for (size_t i = 1; commands[i]; i++)
        printf("  render %-12s %s\n", commands[i]->name, commands[i]->summary);
    printf("\nExamples:\n%s%s", command_examples, closing_words);
}
