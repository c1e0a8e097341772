/* `render manual`: the manual page, in roff, from the tables of commands and options. */
#include "host/cli/commands.h"

#include <stdio.h>

static const char closing_sections[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B RAYSPLIT_PLUGIN_PATH\nFolders to search for plugins, separated by colons.\n"
    ".TP\n.B RAYSPLIT_READERS\nThe folder of the readers of LAZ, Draco and other formats, in place of the "
    "one installed.\n"
    ".TP\n.B RAYSPLIT_PYTHON\nThe absolute path of a Python that has the package raysplit, for the readers "
    "of USD and E57.\n"
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nDone.\n"
    ".TP\n.B 1\nFailed while running.\n"
    ".TP\n.B 2\nBad usage or input.\n"
    ".TP\n.BR 129 \", \" 130 \", \" 143\nInterrupted by SIGHUP, SIGINT or SIGTERM, after the checkpoint and "
    "the image so far "
    "were written.\n"
    ".SH SEE ALSO\nThe keys of scene files are in \\fIscenes.md\\fP, among raysplit's documents.\n";

/* Starts with a mark of no width, so that a dot or a quote cannot begin a request. */
static void put_roff(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++)
        if (*text == '-' || *text == '\\' || *text == '\'')
            fputs(*text == '-' ? "\\-" : *text == '\\' ? "\\e" : "\\(aq", stdout);
        else
            putchar(*text);
}

static void put_option(const option_schema *option) {
    fputs(".TP\n\\fB", stdout);
    if (option->short_name) {
        put_roff(option->short_name);
        fputs("\\fR, \\fB", stdout);
    }
    put_roff(option->name);
    fputs("\\fR \\fI", stdout);
    put_roff(option->argument ? option->argument : "");
    fputs("\\fR\n", stdout);
    put_roff(option->help);
    if (option->fallback) {
        fputs(" (default: ", stdout);
        put_roff(option->fallback);
        putchar(')');
    }
    puts(".");
}

static void put_synopsis(const command *each) {
    printf("\\fBrender%s%s\\fR ", each->name ? " " : "", each->name ? each->name : "");
    put_roff(each->arguments);
    puts("\n.br");
}

static void put_command(const command *each) {
    if (each->name)
        printf(".SS render %s\n", each->name);
    put_roff(each->summary);
    putchar('\n');
    const option_schema *option;
    for (size_t i = 0; (option = option_at(&each->options, i)); i++)
        if (!each->name || option_at(&each->options, i + 2)) /* The last two are the same everywhere. */
            put_option(option);
}

static bool run_manual(const options *given, rs_error *error) {
    if (given->files.count)
        return FAIL_INPUT(error, "'render manual' takes no file; read it with 'render manual | man -l -'");
    puts(".TH RENDER 1 \"\" raysplit \"User Commands\"\n.SH NAME\nrender \\- path trace scenes, models and "
         "voxels\n.SH SYNOPSIS");
    for (size_t i = 0; commands[i]; i++)
        put_synopsis(commands[i]);
    puts(".SH DESCRIPTION");
    for (size_t i = 0; commands[i]; i++) {
        fputs(i == 1 ? ".SH COMMANDS\n" : "", stdout);
        put_command(commands[i]);
    }
    puts(".SH EXAMPLES\n.nf");
    put_roff(command_examples);
    printf(".fi\n%s", closing_sections);
    return true;
}

const command manual_command = {
    .name = "manual", .arguments = "", .summary = "Prints the manual page, in roff.", .run = run_manual};
