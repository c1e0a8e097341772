/* `render completion`: scripts that teach a shell the commands and options, from their tables. */
#include "host/base/array.h"
#include "host/cli/commands.h"

#include <stdio.h>
#include <string.h>

static bool takes(const option_schema *option, const char *kind) {
    return option->argument && strncmp(option->argument, kind, strlen(kind)) == 0;
}

static void put_words(const char *const *words) {
    for (size_t i = 0; words[i]; i++)
        printf("%s%s", i ? " " : "", words[i]);
}

static void put_command_names(void) {
    for (size_t i = 1; commands[i]; i++)
        printf(" %s", commands[i]->name);
}

/* Text between single quotes. Each of `escaped` gets a backslash. */
static void put_quoted(const char *text, const char *escaped) {
    for (; *text; text++)
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(escaped, *text) ? "\\" : "", *text);
}

/* Calls `put` for each command that has a word, and last for rendering, which is what any other word means.
 */
static void for_each_command(void (*put)(const command *each)) {
    for (size_t i = 1; commands[i]; i++)
        put(commands[i]);
    put(commands[0]);
}

static void put_bash_command(const command *each) {
    const option_schema *option;
    printf("    %s)\n        case $previous in\n", each->name ? each->name : "*");
    for (size_t i = 0; (option = option_at(&each->options, i)); i++) {
        if (!option->argument)
            continue;
        printf("        %s%s%s) ", option->name, option->short_name ? "|" : "",
               option->short_name ? option->short_name : "");
        if (option->words) {
            fputs("_render_offer -W '", stdout);
            put_words(option->words);
            fputs("'; ", stdout);
        } else if (takes(option, "FILE") || takes(option, "DIR")) {
            printf("_render_offer -%c; ", takes(option, "DIR") ? 'd' : 'f');
        }
        puts("return ;;");
    }
    fputs("        esac\n        options='", stdout);
    for (size_t i = 0; (option = option_at(&each->options, i)); i++)
        printf("%s%s", i ? " " : "", option->name);
    puts("'\n        ;;");
}

static void put_bash(void) {
    puts("_render_offer() {\n    mapfile -t -O \"${#COMPREPLY[@]}\" COMPREPLY < <(compgen \"$@\" -- "
         "\"${COMP_WORDS[COMP_CWORD]}\")\n}\n"
         "_render() {\n    local previous=${COMP_WORDS[COMP_CWORD - 1]} options\n    COMPREPLY=()\n    case "
         "${COMP_WORDS[1]} in");
    for_each_command(put_bash_command);
    fputs("    esac\n    if [[ ${COMP_WORDS[COMP_CWORD]} == -* ]]; then\n        _render_offer -W "
          "\"$options\"\n        return\n    fi\n"
          "    ((COMP_CWORD > 1)) || _render_offer -W '",
          stdout);
    put_command_names();
    puts("'\n    _render_offer -f\n}\ncomplete -o filenames -F _render render");
}

static void put_zsh_option(const option_schema *option, const char *name) {
    printf(" \\\n        '*%s[", name);
    put_quoted(option->help, "[]\\");
    putchar(']');
    if (option->argument) {
        putchar(':');
        put_quoted(option->argument, ":\\");
        fputs(takes(option, "FILE")  ? ":_files"
              : takes(option, "DIR") ? ":_directories"
              : option->words        ? ":("
                                     : ": ",
              stdout);
    }
    if (option->words) {
        put_words(option->words);
        putchar(')');
    }
    putchar('\'');
}

static void put_zsh_command(const command *each) {
    const option_schema *option;
    printf("%s)\n    %s_arguments", each->name ? each->name : "*",
           each->name ? "shift words\n    ((CURRENT--))\n    " : "");
    for (size_t i = 0; (option = option_at(&each->options, i)); i++) {
        put_zsh_option(option, option->name);
        if (option->short_name)
            put_zsh_option(option, option->short_name);
    }
    puts(" \\\n        '*:file:_files'\n    ;;");
}

static void put_zsh(void) {
    fputs("#compdef render\n((CURRENT > 2)) || compadd", stdout);
    put_command_names();
    puts("\ncase $words[2] in");
    for_each_command(put_zsh_command);
    puts("esac");
}

static void put_fish_command(const command *each) {
    const option_schema *option;
    if (each->name) {
        printf("complete -c render -n __fish_is_first_arg -a %s -d '", each->name);
        put_quoted(each->summary, "\\");
        puts("'");
    }
    for (size_t i = 0; (option = option_at(&each->options, i)); i++) {
        printf("complete -c render -n '%s__fish_seen_subcommand_from", each->name ? "" : "not ");
        if (each->name)
            printf(" %s", each->name);
        else
            put_command_names();
        printf("' -l %s%s%s", option->name + 2, option->short_name ? " -s " : "",
               option->short_name ? option->short_name + 1 : "");
        fputs(!option->argument ? "" : takes(option, "FILE") || takes(option, "DIR") ? " -r" : " -x", stdout);
        if (option->words) {
            fputs(" -a '", stdout);
            put_words(option->words);
            putchar('\'');
        }
        fputs(" -d '", stdout);
        put_quoted(option->help, "\\");
        puts("'");
    }
}

static void put_fish(void) {
    for_each_command(put_fish_command);
}

static bool run_completion(const options *given, rs_error *error) {
    static const struct {
        const char *name;
        void (*put)(void);
    } shells[] = {{"bash", put_bash}, {"zsh", put_zsh}, {"fish", put_fish}};
    for (size_t i = 0; given->files.count == 1 && i < COUNT_OF(shells); i++)
        if (strcmp(given->files.items[0], shells[i].name) == 0) {
            shells[i].put();
            return true;
        }
    return FAIL_INPUT(error, "name a shell: render completion bash, zsh or fish");
}

const command completion_command = {.name = "completion",
                                    .arguments = "bash|zsh|fish",
                                    .summary =
                                        "Prints a script that completes this program's options in a shell.",
                                    .run = run_completion};
