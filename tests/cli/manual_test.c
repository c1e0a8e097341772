/* The manual lists every key and option, and the bundled scenes and configurations are sound. */
#include "host/cli/commands.h"
#include "host/scene/schema.h"
#include "tests/support/program.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(manual, .init = workspace_enter, .fini = workspace_leave);

Test(manual, lists_each_key_and_default_under_its_section) {
    char *manual = read_text(SOURCE_FOLDER "/docs/scenes.md");
    for (const scene_key *key = scene_keys; key < scene_keys + scene_key_count; key++) {
        char heading[64], row[128];
        snprintf(heading, sizeof heading, "\n### `[%s", section_schemas[key->section].name);
        snprintf(row, sizeof row, key->fallback ? "\n| `%s` | `%s` |" : "\n| `%s` | |", key->name,
                 key->fallback);
        const char *start = strstr(manual, heading);
        const char *end = start ? strstr(start + 1, "\n##") : NULL;
        const char *found = start ? strstr(start, row) : NULL;
        cr_expect(found && (!end || found < end), "docs/scenes.md lacks%s\nunder%s", row, heading);
    }
    free(manual);
}

Test(manual, lists_each_option) {
    char *manual = read_text(SOURCE_FOLDER "/docs/command-line.md");
    for (const command *const *each = commands; *each; each++)
        for (size_t i = 0; option_at(&(*each)->options, i); i++) {
            const option_schema *option = option_at(&(*each)->options, i);
            char form[64];
            snprintf(form, sizeof form, option->argument ? "`%s " : "`%s`", option->name);
            cr_expect(strstr(manual, form), "docs/command-line.md lacks %s", form);
        }
    free(manual);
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
