/* The table of commands, and the help that it and the table of options give. */
#include "host/cli/commands.h"

#include <stdio.h>
#include <string.h>

const command commands[] = {
    {NULL, FOR_RENDER, "FILE... [-o OUTPUT]... [options]",
     "Path traces scene files, layered in order with later keys winning, or a model.", run_render},
    {"devices", FOR_DEVICES, "[options]", "Lists the plugins and their devices, and why any is unusable.",
     run_devices},
    {"info", FOR_INFO, "FILE... [options]", "Checks and describes a scene, a model or an image.", run_info},
};

const size_t command_count = sizeof commands / sizeof *commands;

static const char overview[] =
    "\nExamples:\n"
    "  render scenes/box.ini\n"
    "  render scenes/box.ini configs/final.ini --size 1920x1080 -o box.png -o box.exr\n"
    "  render scenes/box.ini --set 'material red.roughness=0.2' --time-limit 10\n"
    "  render statue.ply\n"
    "\nCtrl-C writes the image so far.\n"
    "Exit status: 0 done, 1 failed while running, 2 bad usage or input, 130 or 143 interrupted.\n"
    "The keys of scene files are in docs/scenes.md.\n";

const command *command_find(const char *word) {
    for (size_t i = 1; word && i < command_count; i++)
        if (strcmp(commands[i].name, word) == 0)
            return &commands[i];
    return &commands[0];
}

static void print_options(unsigned command_bit) {
    puts("\nOptions:");
    for (const option_schema *option = option_schemas; option < option_schemas + option_schema_count;
         option++) {
        if (!(option->commands & command_bit))
            continue;
        char form[64];
        snprintf(form, sizeof form, "%s %s", option->name, option->argument ? option->argument : "");
        printf("  %2s%c %-24s %s\n", option->short_name ? option->short_name : "",
               option->short_name ? ',' : ' ', form, option->help);
    }
}

void command_print_help(const command *chosen) {
    printf("Usage: render %s%s%s\n%s\n", chosen->name ? chosen->name : "", chosen->name ? " " : "",
           chosen->arguments, chosen->summary);
    print_options(chosen->bit);
    if (chosen->name)
        return;
    puts("\nOther commands, each with its own --help:");
    for (size_t i = 1; i < command_count; i++)
        printf("  render %-9s %s\n", commands[i].name, commands[i].summary);
    fputs(overview, stdout);
}
