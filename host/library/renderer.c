/* Opens and closes renderers, and does what all calls on one have in common. */
#include "common/threads.h"
#include "host/base/abi_array.h"
#include "host/base/named_files.h"
#include "host/base/system.h"
#include "host/library/library.h"
#include "host/setup/finish.h"

static bool keep_folders(rs_renderer *renderer, rs_text_list folders, rs_error *error) {
    const char **copies = (const char **)arena_allocate(&renderer->memory, folders.count, sizeof *copies);
    bool copied = copies != NULL;
    for (size_t i = 0; copied && i < folders.count; i++)
        copied = (copies[i] = arena_text(&renderer->memory, folders.items[i])) != NULL;
    renderer->allowed_folders = (rs_text_list){copies, folders.count};
    return copied ? named_files_check_folders(folders, error) : FAIL_MEMORY(error, "the renderer");
}

static bool choose_devices(device_group *group, const char *names, rs_text_list folders, rs_error *error) {
    plugin_catalog catalog;
    const bool chosen = plugin_catalog_read(&catalog, folders.items, folders.count, error) &&
                        device_group_choose(group, &catalog, names, error);
    plugin_catalog_free(&catalog);
    for (size_t i = 0; chosen && strstr(names, "auto") && i < group->workers.count; i++)
        callbacks_log(&group->callbacks, RS_LOG_NOTE, "Using %s, %s", group->workers.data[i].target.label,
                      group->workers.data[i].target.info.name);
    return chosen;
}

bool rs_renderer_open(const rs_renderer_request *request, rs_renderer **renderer, rs_error *error) {
    const rs_renderer_request given = ABI_READ(rs_renderer_request, request);
    const double start = rs_seconds();
    rs_renderer *made = malloc(sizeof *made);
    *renderer = NULL;
    if (!made)
        return FAIL_MEMORY(error, "the renderer");
    *made = (rs_renderer){.group = {.threads = given.threads ? given.threads : cpu_count(),
                                    .callbacks = ABI_READ(rs_callbacks, given.callbacks)},
                          .strict = given.strict,
                          .textures = EMPTY_TEXTURE_CACHE};
    call_scope scope;
    scope_enter(&scope, NULL, (rs_text_list){0});
    const bool opened =
        keep_folders(made, given.allowed_folders, error) &&
        choose_devices(&made->group, given.devices ? given.devices : "cpu", given.plugin_folders, error);
    scope_leave(&scope);
    if (!opened) {
        rs_renderer_close(made);
        return false;
    }
    made->opening_seconds = rs_seconds() - start;
    *renderer = made;
    return true;
}

void rs_renderer_close(rs_renderer *renderer) {
    if (!renderer)
        return;
    device_group_close(&renderer->group);
    prepared_scene_free(&renderer->kept);
    arena_free(&renderer->memory);
    free(renderer);
}

void call_begin(library_call *call, rs_renderer *renderer) {
    const phase_timer timer = {.seconds[PHASE_DEVICE_SETUP] = renderer->opening_seconds,
                               .mark = rs_seconds()};
    *call = (library_call){.renderer = renderer,
                           .run = {.group = &renderer->group, .totals.timer = timer, .share = WHOLE_SHARD}};
    renderer->opening_seconds = 0;
    scope_enter(&call->scope, &renderer->group.callbacks, renderer->allowed_folders);
    call->scope.textures = &renderer->textures;
}

void call_end(library_call *call) {
    claims_free(&call->run.claims);
    scope_leave(&call->scope);
}

bool call_prepare(library_call *call, const scene *all, prepared_scene *out, rs_error *error) {
    device_group *group = call->run.group;
    const compile_options options = {group->threads, &call->scope.sink, device_group_offers, group};
    call->scope.warning_count = 0;
    arena_free(&out->job.memory);
    provenance_free(&out->sources);
    provenance_begin(&out->sources, all);
    const bool built = scene_finish(all, &options, &out->keys, &out->job.built, &out->job.changed, error) &&
                       scope_check_strict(&call->scope, call->renderer->strict, error) &&
                       options_read(&out->keys, &out->job, error);
    provenance_end(&out->sources);
    phase_ended(&call->run.totals.timer, PHASE_LOAD);
    return built;
}

void prepared_scene_free(prepared_scene *prepared) {
    compiled_scene_free(&prepared->job.built);
    scene_free(&prepared->keys);
    arena_free(&prepared->job.memory);
    provenance_free(&prepared->sources);
    *prepared = (prepared_scene){0};
}
