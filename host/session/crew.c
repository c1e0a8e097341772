#include "host/session/crew.h"

#include <stdio.h>
#include <string.h>

/* Devices that run on this processor share its threads. */
static void share_threads(crew *team) {
    uint32_t sharing = 0, next = 0;
    for (size_t i = 0; i < team->workers.count; i++)
        sharing += team->workers.data[i].target.info.kind == RS_DEVICE_CPU;
    for (size_t i = 0; i < team->workers.count; i++) {
        worker *hand = &team->workers.data[i];
        hand->threads = team->threads;
        if (sharing && hand->target.info.kind == RS_DEVICE_CPU)
            hand->threads = team->threads < sharing ? 1 : (team->threads + next++) / sharing;
    }
}

bool crew_choose(crew *team, const plugin_catalog *catalog, const char *request, rs_error *error) {
    for (const char *rest = request;; rest++) {
        const span item = span_trim((span){rest, rest + strcspn(rest, ",")});
        char name[160];
        snprintf(name, sizeof name, "%.*s", (int)span_length(item), item.at);
        worker hand = {0};
        if (!*name)
            return FAIL_INPUT(error, "--device: '%.80s' has an empty name", request);
        if (!device_choose(catalog, name, &hand.target, error))
            return false;
        if (!ARRAY_PUSH(&team->workers, hand))
            return FAIL_MEMORY(error, "the list of devices");
        rest += strcspn(rest, ",");
        if (!*rest)
            break;
    }
    share_threads(team);
    return true;
}

bool crew_check(const crew *team, const device_needs *needs, rs_error *error) {
    for (size_t i = 0; i < team->workers.count; i++)
        if (!features_check(&team->workers.data[i].target, needs, error))
            return false;
    return true;
}

bool crew_offers(const void *team, const char *feature) {
    const crew *all = team;
    for (size_t i = 0; i < all->workers.count; i++)
        if (!features_hold(all->workers.data[i].target.info.features, feature))
            return false;
    return true;
}

size_t crew_working(const crew *team) {
    size_t count = 0;
    for (size_t i = 0; i < team->workers.count; i++)
        count += !team->workers.data[i].failed;
    return count;
}

worker *crew_leader(const crew *team) {
    worker *hand = team->workers.data;
    while (hand->failed)
        hand++;
    return hand;
}

bool crew_drop(crew *team, worker *hand, const rs_error *error) {
    if (error->kind == RS_ERROR_INPUT || error->kind == RS_ERROR_UNSUPPORTED)
        return false;
    worker_forget_film(hand);
    device_close(&hand->target);
    if (crew_working(team) == 1)
        return false;
    hand->failed = true;
    char message[sizeof error->message + 64];
    snprintf(message, sizeof message, "%s; the other devices take over its work", error->message);
    team->log(NULL, RS_LOG_WARNING, message);
    return true;
}

bool crew_open(crew *team, const scene_node *keys, rs_error *error) {
    for (worker *hand = team->workers.data; hand < team->workers.data + team->workers.count; hand++)
        if (!hand->failed && !hand->target.handle &&
            !device_open(&hand->target, keys, hand->threads, team->log, error) &&
            !crew_drop(team, hand, error))
            return false;
    return true;
}

bool crew_load(crew *team, const rs_scene *description, uint32_t changed, rs_error *error) {
    for (worker *hand = team->workers.data; hand < team->workers.data + team->workers.count; hand++) {
        const device *target = &hand->target;
        if (!hand->failed &&
            !device_call(target, target->plugin.load_scene(target->handle, description, changed, error),
                         error) &&
            !crew_drop(team, hand, error))
            return false;
    }
    return true;
}

crew_names crew_describe(const crew *team) {
    crew_names names = {""};
    for (size_t i = 0; i < team->workers.count; i++) {
        const size_t used = strlen(names.text);
        if (!team->workers.data[i].failed)
            snprintf(names.text + used, sizeof names.text - used, "%s%s", used ? "," : "",
                     team->workers.data[i].target.label);
    }
    return names;
}

void crew_close(crew *team) {
    for (size_t i = 0; i < team->workers.count; i++) {
        worker_forget_film(&team->workers.data[i]);
        device_close(&team->workers.data[i].target);
    }
    ARRAY_FREE(&team->workers);
}
