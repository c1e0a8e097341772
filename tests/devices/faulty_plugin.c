/* The CPU plugin under the name "faulty", with the one fault that RAYSPLIT_FAULT names. */
#include <raysplit/device.h>

#include <dlfcn.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const rs_plugin *sound;
static const char *fault;
static uint64_t channel_count;

static bool has(const char *name) {
    return strstr(fault, name);
}

static bool clear_film(rs_device *device, const rs_film *film, rs_error *error) {
    channel_count = film->channels.count;
    return sound->clear_film(device, film, error);
}

static bool read_too_bright(rs_device *device, rs_rect rect, int64_t *sums, uint64_t row_stride,
                            rs_error *error) {
    if (!sound->read_film(device, rect, sums, row_stride, error))
        return false;
    for (uint32_t y = 0; y < rect.height; y++)
        for (uint64_t i = 0; i < rect.width * channel_count; i++) {
            int64_t *sum = sums + y * row_stride / sizeof *sums + i;
            *sum += i % channel_count == 0 ? 0 : *sum / 50;
        }
    return true;
}

/* Sorted, but not stable. */
static bool sort_wrongly(rs_device *device, const uint32_t *keys, uint32_t count, uint32_t key_limit,
                         uint32_t *order, rs_error *error) {
    if (!sound->sort(device, keys, count, key_limit, order, error))
        return false;
    if (count > 256 && keys[order[255]] == keys[order[256]]) {
        const uint32_t first = order[255];
        order[255] = order[256];
        order[256] = first;
    }
    return true;
}

/* A node's parameters, less the one that "ignores=KIND.TYPE.PARAMETER" names, in memory that lasts a while.
 */
static rs_node without_ignored(const char *kind, rs_node node) {
    static _Thread_local rs_parameter ring[1024];
    static _Thread_local size_t used;
    used = used + node.parameters.count > sizeof ring / sizeof *ring ? 0 : used;
    const rs_array given = node.parameters;
    node.parameters = (rs_array){ring + used, 0, sizeof *ring};
    for (uint64_t i = 0; i < given.count; i++) {
        rs_parameter parameter = ((const rs_parameter *)given.data)[i];
        char name[200];
        stpcpy(stpcpy(stpcpy(stpcpy(stpcpy(stpcpy(name, "ignores="), kind), "."), node.type), "."),
               parameter.name);
        const char *rest = strstr(fault, name) ? strstr(fault, name) + strlen(name) : "?";
        if (strcmp(rest, ":texture") == 0)
            parameter.texture = RS_NONE;
        if (strcmp(name, "ignores=integrator.path.seed") == 0 && has("other_noise"))
            parameter.value[0] += 1000;
        if (*rest != '\0') {
            ring[used++] = parameter;
            node.parameters.count++;
        }
    }
    return node;
}

static bool load_ignoring(rs_device *device, const rs_scene *given, uint32_t changed, rs_error *error) {
    rs_scene scene = *given;
    const rs_node integrator = without_ignored("integrator", *scene.integrator);
    const rs_node camera = without_ignored("camera", *scene.camera);
    const rs_node world = without_ignored("world", *scene.world);
    scene.integrator = &integrator;
    scene.camera = &camera;
    scene.world = &world;
    rs_array *lists[] = {&scene.lights, &scene.materials, &scene.textures, &scene.volumes};
    const char *const kinds[] = {"light", "material", "texture", "volume"};
    rs_node nodes[4][32];
    for (size_t list = 0; list < 4; list++) {
        for (uint64_t i = 0; i < lists[list]->count; i++)
            nodes[list][i] = without_ignored(kinds[list], ((const rs_node *)lists[list]->data)[i]);
        lists[list]->data = nodes[list];
    }
    return sound->load_scene(device, &scene, changed, error);
}

static bool trace_to_no_end(rs_device *device, const rs_job *job, uint64_t *tiles_done, rs_error *error) {
    (void)device, (void)job, (void)tiles_done, (void)error;
    if (has("crash"))
        abort();
    if (has("exit"))
        _exit(0);
    return pause();
}

/* Says that it stopped after one tile more than it did. */
static bool trace_and_overstate(rs_device *device, const rs_job *job, uint64_t *tiles_done, rs_error *error) {
    const bool traced = sound->trace(device, job, tiles_done, error);
    *tiles_done += *tiles_done < job->tiles.count;
    return traced;
}

const rs_plugin *rs_plugin_entry(void) {
    static struct {
        rs_plugin table;
        void *later_entries[4];
    } made;
    fault = getenv("RAYSPLIT_FAULT");
    const rs_plugin *(*entry)(void);
    *(void **)&entry = dlsym(dlopen(SOUND_PLUGIN, RTLD_NOW), RS_PLUGIN_ENTRY_NAME);
    sound = entry();
    rs_plugin *table = &made.table;
    *table = *sound;
    table->name = "faulty";
    table->clear_film = clear_film;
    if (has("ignores") || has("other_noise"))
        table->load_scene = load_ignoring;
    if (has("ignores"))
        return table;
    if (has("too_bright"))
        table->read_film = read_too_bright;
    if (has("unstable_sort"))
        table->sort = sort_wrongly;
    if (has("crash") || has("hang") || has("exit"))
        table->trace = trace_to_no_end;
    if (has("overstates"))
        table->trace = trace_and_overstate;
    if (has("dies_at_load"))
        abort();
    table->abi_major += has("newer_major");
    table->size = has("short_table")     ? offsetof(rs_plugin, sort)
                  : has("shorter_table") ? offsetof(rs_plugin, trace)
                  : has("long_table")    ? sizeof made
                                         : sizeof *table;
    return table;
}
