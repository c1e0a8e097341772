/* The manual lists every key and option, and the bundled scenes and configurations are sound. */
#include "host/cli/commands.h"
#include "host/scene/scene.h"
#include "host/scene/value.h"
#include "tests/support/program.h"

#include "common/channels.h"
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(manual, .init = workspace_enter, .fini = workspace_leave);

/* The cell of a key with no default, or with one that a file cannot give, is empty. */
static bool gives_default(const scene_key *key, const char *cell) {
    double usual[3], listed[3];
    if (!key->fallback || !*key->fallback || !value_parse(key, key->fallback, usual, &NO_ERROR))
        return *cell == '|';
    char text[64];
    return sscanf(cell, "`%63[^`]", text) == 1 && value_parse(key, text, listed, &NO_ERROR) &&
           usual[0] == listed[0] && usual[1] == listed[1] && usual[2] == listed[2];
}

Test(manual, lists_each_key_and_default_under_its_section) {
    char *manual = read_text(SOURCE_FOLDER "/docs/scenes.md");
    for (node_kind kind = 0; kind < NODE_KIND_COUNT; kind++)
        FOR_KEYS (key, kind) {
            /* One rule covers the textures of inputs that have keys. */
            if (!key_is_public(key) || key->is_retired ||
                (value_is_texture(key->type) && key_is_public(schema_find_key(kind, key->parameter))))
                continue;
            char heading[64], row[128];
            snprintf(heading, sizeof heading, "\n### `[%s", kind_schemas[kind].name);
            snprintf(row, sizeof row, "\n| `%s` | ", key->name);
            const char *start = strstr(manual, heading);
            const char *end = start ? strstr(start + 1, "\n##") : NULL;
            const char *found = start ? strstr(start, row) : NULL;
            cr_expect(found && (!end || found < end) && gives_default(key, found + strlen(row)),
                      "docs/scenes.md lacks%s%s\nunder%s", row, key->fallback ? key->fallback : "", heading);
        }
    free(manual);
}

Test(manual, lists_each_parameter_of_devices) {
    char *manual = read_text(SOURCE_FOLDER "/docs/device-abi.md");
    for (node_kind kind = 0; kind < NODE_KIND_COUNT; kind++)
        FOR_KEYS (key, kind) {
            char name[64];
            snprintf(name, sizeof name, "`%s`", key->parameter ? key->parameter : "");
            cr_expect(!key->parameter || kind == NODE_DEVICE || strstr(manual, name),
                      "docs/device-abi.md lacks %s", name);
        }
    free(manual);
}

Test(manual, lists_each_pass_and_channel) {
    char *passes = read_text(SOURCE_FOLDER "/docs/film.md"),
         *channels = read_text(SOURCE_FOLDER "/docs/device-abi.md");
#define EXPECT_PASS(name, field, rule, first, second, third) \
    cr_expect(strstr(passes, "| `" #name "` | `" first "`"), "docs/film.md lacks " #name);
#define EXPECT_GROUP(field, bit, scale, first, second, third)                 \
    cr_expect(strcmp(#scale, "MORE") == 0 || strstr(channels, "`" first "`"), \
              "docs/device-abi.md lacks " first);
    RS_FILM_PASSES(EXPECT_PASS)
    RS_FILM_GROUPS(EXPECT_GROUP)
    free(passes);
    free(channels);
}

static bool is_documented(const option_schema *option) {
    glob_t pages;
    cr_assert(glob(SOURCE_FOLDER "/docs/*.md", 0, NULL, &pages) == 0);
    char form[64];
    snprintf(form, sizeof form, option->argument ? "`%s " : "`%s`", option->name);
    bool found = false;
    for (size_t i = 0; i < pages.gl_pathc && !found; i++) {
        char *page = read_text(pages.gl_pathv[i]);
        found = strstr(page, form);
        free(page);
    }
    globfree(&pages);
    return found;
}

Test(manual, lists_each_option) {
    for (const command *const *each = commands; *each; each++)
        for (size_t i = 0; option_at(&(*each)->options, i); i++)
            cr_expect(is_documented(option_at(&(*each)->options, i)), "no page lists %s",
                      option_at(&(*each)->options, i)->name);
}

Test(manual, the_manual_page_has_each_command_and_option) {
    const char *page = RENDER("manual")->out;
    cr_assert(strstr(page, ".SS render merge") && strstr(page, "\\-\\-time\\-limit") &&
              strstr(page, "\\-\\-partial"));
    cr_assert(strncmp(RENDER("--version")->out, "raysplit ", 9) == 0);
}

static const char *completions(const char *words, const char *place) {
    char script[256];
    snprintf(script, sizeof script,
             ". ./render.bash; COMP_WORDS=(render %s); COMP_CWORD=%s; _render; echo \"${COMPREPLY[@]}\"",
             words, place);
    const pid_t shell = program_start_other("bash", (const char *const[]){"-c", script, NULL});
    if (!shell)
        cr_skip_test("there is no bash");
    return EXPECT(program_finish(shell), 0, "")->out;
}

Test(manual, bash_completes_commands_options_and_files) {
    put_text("render.bash", RENDER("completion", "bash")->out);
    put_text("mesh.ply", "");
    cr_assert_str_eq(completions("me", "1"), "merge mesh.ply\n");
    cr_assert_str_eq(completions("mesh.ply --check", "2"), "--checkpoint --checkpoint-interval\n");
    cr_assert_str_eq(completions("merge --pa", "2"), "--partial\n");
    cr_assert_str_eq(completions("-o me", "2"), "mesh.ply\n");
    cr_assert_str_eq(completions("--samples me", "2"), "\n");
    EXPECT(RUN("completion", "csh"), 2, "bash, zsh or fish");
}

Test(manual, each_bundled_scene_renders_under_each_configuration) {
    glob_t scenes, configs;
    cr_assert(glob(SOURCE_FOLDER "/scenes/*.ini", 0, NULL, &scenes) == 0);
    cr_assert(glob(SOURCE_FOLDER "/configs/*.ini", 0, NULL, &configs) == 0);
    for (size_t i = 0; i < scenes.gl_pathc; i++)
        for (size_t j = 0; j < configs.gl_pathc; j++) {
            RENDER(scenes.gl_pathv[i], configs.gl_pathv[j], "--strict", "--size", "32x24", "--samples", "4",
                   "-o", "a.png");
            const double mean = image_mean("a.png", 1);
            cr_expect(mean > 0.05 && mean < 0.9, "%s has a mean of %g", scenes.gl_pathv[i], mean);
        }
    globfree(&scenes);
    globfree(&configs);
}
