#include "host/session/device_group.h"

#include "host/base/abi_array.h"
#include "host/base/text.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

/* Devices that run on this processor share its threads. */
static void share_threads(device_group *group) {
    uint32_t sharing = 0, next = 0;
    for (size_t i = 0; i < group->workers.count; i++)
        sharing += group->workers.data[i].target.info.kind == RS_DEVICE_CPU;
    for (size_t i = 0; i < group->workers.count; i++) {
        worker *member = &group->workers.data[i];
        member->threads = group->threads;
        if (sharing && member->target.info.kind == RS_DEVICE_CPU)
            member->threads = group->threads < sharing ? 1 : (group->threads + next++) / sharing;
    }
}

bool device_group_choose(device_group *group, const plugin_catalog *catalog, const char *request,
                         rs_error *error) {
    for (const char *rest = request;; rest++) {
        const span item = span_trim((span){rest, rest + strcspn(rest, ",")});
        char name[160];
        snprintf(name, sizeof name, "%.*s", (int)span_length(item), item.at);
        worker member = {0};
        if (!*name)
            return FAIL_INPUT(error, "--device: '%.80s' has an empty name", request);
        if (!device_choose(catalog, name, &member.target, error))
            return false;
        if (!ARRAY_PUSH(&group->workers, member))
            return FAIL_MEMORY(error, "the list of devices");
        rest += strcspn(rest, ",");
        if (!*rest)
            break;
    }
    share_threads(group);
    return true;
}

bool device_group_check(const device_group *group, const device_needs *needs, rs_error *error) {
    for (size_t i = 0; i < group->workers.count; i++)
        if (!features_check(&group->workers.data[i].target, needs, error))
            return false;
    return true;
}

bool device_group_offers(const void *group, const char *feature) {
    const device_group *all = group;
    for (size_t i = 0; i < all->workers.count; i++)
        if (!features_hold(all->workers.data[i].target.info.features, feature))
            return false;
    return true;
}

static size_t count_working(const device_group *group) {
    size_t count = 0;
    for (size_t i = 0; i < group->workers.count; i++)
        count += !group->workers.data[i].failed;
    return count;
}

worker *device_group_leader(const device_group *group) {
    worker *member = group->workers.data;
    while (member->failed)
        member++;
    return member;
}

bool device_group_drop(device_group *group, worker *member, const rs_error *error) {
    if (error->kind == RS_ERROR_INPUT || error->kind == RS_ERROR_UNSUPPORTED)
        return false;
    worker_forget_film(member);
    device_close(&member->target);
    if (count_working(group) == 1)
        return false;
    member->failed = true;
    callbacks_log(&group->callbacks, RS_LOG_WARNING, "%s; the other devices take over its work",
                  error->message);
    return true;
}

static uint64_t hash_options(rs_array options) {
    uint64_t hash = 0;
    for (uint64_t i = 0; i < options.count; i++) {
        const rs_option *option = &ABI_ELEMENT(rs_option, options, i);
        hash = XXH3_64bits_withSeed(option->key, strlen(option->key), hash);
        hash = XXH3_64bits_withSeed(option->value, strlen(option->value), hash);
    }
    return hash;
}

bool device_group_open(device_group *group, rs_array options, rs_error *error) {
    const bool options_differ = group->options_hash != hash_options(options);
    group->options_hash = hash_options(options);
    for (size_t i = 0; options_differ && i < group->workers.count; i++)
        device_close(&group->workers.data[i].target);
    for (worker *member = group->workers.data; member < group->workers.data + group->workers.count;
         member++) {
        if (member->failed || member->target.handle)
            continue;
        const rs_open_request request = {sizeof request, member->target.index, member->threads,
                                         options,        group->callbacks.log, group->callbacks.context};
        member->holds_scene = false;
        if (!device_open(&member->target, &request, error) && !device_group_drop(group, member, error))
            return false;
    }
    return true;
}

bool device_group_load(device_group *group, const rs_scene *description, uint32_t changed, rs_error *error) {
    for (worker *member = group->workers.data; member < group->workers.data + group->workers.count;
         member++) {
        const device *target = &member->target;
        const uint32_t needed = member->holds_scene ? changed : RS_CHANGED_ALL;
        if (member->failed || !needed)
            continue;
        member->holds_scene =
            device_call(target, target->plugin.load_scene(target->handle, description, needed, error), error);
        if (!member->holds_scene && !device_group_drop(group, member, error))
            return false;
    }
    return true;
}

device_group_names device_group_describe(const device_group *group) {
    device_group_names names = {""};
    for (size_t i = 0; i < group->workers.count; i++) {
        const size_t used = strlen(names.text);
        if (!group->workers.data[i].failed)
            snprintf(names.text + used, sizeof names.text - used, "%s%s", used ? "," : "",
                     group->workers.data[i].target.label);
    }
    return names;
}

void device_group_close(device_group *group) {
    for (size_t i = 0; i < group->workers.count; i++) {
        worker_forget_film(&group->workers.data[i]);
        device_close(&group->workers.data[i].target);
    }
    ARRAY_FREE(&group->workers);
}
