/* The plugin at MISHAP_PLUGIN, to which something happens once it has traced MISHAP_AFTER samples of tiles.
 * MISHAP is "fail", for a device that dies in the middle of a job, or the number of a signal. With
 * MISHAP_TILES it has no memory for a window of more tiles than that, and with MISHAP_COMPILE_SECONDS its
 * first job takes that much longer. */
#include <raysplit/device.h>

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static rs_plugin real;
static double traced;
static bool has_happened;

static double scene_value(const char *name) {
    const char *text = getenv(name);
    return text ? strtod(text, NULL) : 0;
}

static bool fail(rs_error *error, uint32_t kind, const char *message) {
    error->kind = kind;
    snprintf(error->message, sizeof error->message, "%s", message);
    return false;
}

static bool is_dead(void) {
    return has_happened && scene_value("MISHAP") == 0;
}

static bool watch(void *context, double share) {
    const rs_job *job = context;
    if (!has_happened && getenv("MISHAP") &&
        traced + share * (double)job->tiles.count * job->sample_count >= scene_value("MISHAP_AFTER")) {
        has_happened = true;
        if (!is_dead())
            raise((int)scene_value("MISHAP"));
    }
    return !is_dead() && job->progress(job->progress_context, share);
}

static bool trace(rs_device *device, const rs_job *job, uint64_t *tiles_done, rs_error *error) {
    rs_job given = *job, watched = *job;
    watched.progress = watch;
    watched.progress_context = &given;
    if (traced == 0)
        sleep((unsigned)scene_value("MISHAP_COMPILE_SECONDS"));
    if (!real.trace(device, &watched, tiles_done, error))
        return false;
    watch(&given, (double)*tiles_done / (double)job->tiles.count);
    traced += (double)*tiles_done * job->sample_count;
    return !is_dead() || fail(error, RS_ERROR_RUNTIME, "it fell off the bus");
}

static bool clear_film(rs_device *device, const rs_film *film, rs_error *error) {
    if (getenv("MISHAP_TILES") &&
        film->window.width * film->window.height > scene_value("MISHAP_TILES") * RS_TILE_SIZE * RS_TILE_SIZE)
        return fail(error, RS_ERROR_MEMORY, "no room for the film");
    return real.clear_film(device, film, error);
}

const rs_plugin *rs_plugin_entry(void) {
    static rs_plugin table;
    const char *path = getenv("MISHAP_PLUGIN");
    void *library = path ? dlopen(path, RTLD_NOW) : NULL;
    if (!library)
        return NULL;
    const union {
        void *address;
        const rs_plugin *(*function)(void);
    } entry = {dlsym(library, RS_PLUGIN_ENTRY_NAME)};
    if (!entry.function)
        return NULL;
    table = real = *entry.function();
    table.name = "mishap";
    table.trace = trace;
    table.clear_film = clear_film;
    return &table;
}
