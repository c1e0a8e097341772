/* Checks the options that name a render's files, before anything is read. */
#include "host/base/path.h"
#include "host/film/outputs.h"
#include "host/import/import.h"
#include "host/library/library.h"

#include <string.h>

/* So that `--stats scene.ini`, with the name forgotten, cannot replace the scene. */
static bool check_json_name(const char *path, const char *option, rs_error *error) {
    return !path || !*path_extension(path) || path_has_extension(path, "json") ||
           FAIL_INPUT(error, "%s: %s writes JSON; end the name with .json", path, option);
}

static bool check_shard_field(const char *pattern, rs_error *error) {
    return !pattern || strcasestr(pattern, "{shard}") ||
           FAIL_INPUT(error, "%s: every shard would write this one file; put {shard} in its name", pattern);
}

static bool plan_shard(render_run *run, rs_error *error) {
    const char *text = run->request.shard;
    size_t parts = 0;
    if (text && !shard_parse(text, &run->share, error))
        return false;
    for (size_t i = 0; i < run->patterns.count; i++)
        parts += film_output_kind(run->patterns.items[i]) == OUTPUT_PART;
    run->shares_tiles = parts > 0;
    if (!text || run->share.count == 1)
        return true;
    if (parts && parts < run->patterns.count)
        return FAIL_INPUT(
            error, "a shard of an image can only be written as a .part; 'render merge' makes the images");
    if (strcmp(text, "auto") != 0)
        return true;
    for (size_t i = 0; i < parts; i++)
        if (!check_shard_field(run->patterns.items[i], error))
            return false;
    return check_shard_field(run->request.statistics, error) &&
           (!parts || check_shard_field(run->request.checkpoint, error));
}

static bool check_distinct(const char *pattern, rs_text_list subjects, rs_error *error) {
    arena memory = {0};
    string_map taken = {0};
    bool distinct = true;
    for (uint32_t i = 0, other; pattern && distinct && i < subjects.count; i++) {
        if (!model_is_known(subjects.items[i]))
            continue; /* It fails alone, and writes nothing. */
        const name_fields fields = {.subject = subjects.items[i], .frame = 1, .shard = 1};
        const char *name;
        char *place = NULL;
        distinct = name_expand(pattern, &fields, &memory, &name, error) &&
                   ((place = path_canonical(name)) || FAIL_MEMORY(error, "the names of files"));
        if (distinct && string_map_get(&taken, span_of(place), &other))
            distinct = FAIL_INPUT(
                error, "%s: both %s and %s would write it; tell them apart with {name}, {ext} or {folder}",
                name, subjects.items[other], subjects.items[i]);
        distinct = distinct &&
                   (string_map_put(&taken, span_of(place), i) || FAIL_MEMORY(error, "the names of files"));
        free(place);
    }
    string_map_free(&taken);
    arena_free(&memory);
    return distinct;
}

bool files_plan(render_run *run, rs_text_list subjects, rs_error *error) {
    static const char *const default_pattern = "{name}.png";

    run->patterns = run->request.outputs.count ? run->request.outputs : (rs_text_list){&default_pattern, 1};
    run->subjects = subjects;
    if (run->request.checkpoint_interval_seconds > 0 && !run->request.checkpoint)
        return FAIL_INPUT(error, "--checkpoint-interval needs --checkpoint FILE");
    if (run->in_batch && run->request.written_scene)
        return FAIL_INPUT(error, "--write-scene takes one model, not a batch");
    for (size_t i = 0; i < run->patterns.count; i++)
        if (!check_distinct(run->patterns.items[i], subjects, error))
            return false;
    return check_distinct(run->request.checkpoint, subjects, error) &&
           check_distinct(run->request.cameras, subjects, error) &&
           check_json_name(run->request.statistics, "--stats", error) &&
           check_json_name(run->request.cameras, "--cameras", error) && plan_shard(run, error);
}
