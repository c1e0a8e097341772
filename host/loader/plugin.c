#include "host/loader/plugin.h"

#include "host/base/system.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define FILE_PREFIX "raysplit_"
#define FILE_SUFFIX ".so"

const plugin_file *plugin_catalog_find(const plugin_catalog *catalog, const char *name) {
    for (size_t i = 0; i < catalog->files.count; i++)
        if (strcmp(catalog->files.data[i].name, name) == 0)
            return &catalog->files.data[i];
    return NULL;
}

static int is_plugin_file(const struct dirent *entry) {
    const size_t length = strlen(entry->d_name);
    return length > strlen(FILE_PREFIX FILE_SUFFIX) &&
           !strncmp(entry->d_name, FILE_PREFIX, strlen(FILE_PREFIX)) &&
           !strcmp(entry->d_name + length - strlen(FILE_SUFFIX), FILE_SUFFIX);
}

static bool add_file(plugin_catalog *catalog, const char *folder, const char *file_name) {
    const char *name = file_name + strlen(FILE_PREFIX);
    const plugin_file file = {
        .name = arena_format(&catalog->memory, "%.*s", (int)(strlen(name) - strlen(FILE_SUFFIX)), name),
        .path = arena_format(&catalog->memory, "%s/%s", folder, file_name)};
    return file.name && file.path &&
           (plugin_catalog_find(catalog, file.name) || ARRAY_PUSH(&catalog->files, file));
}

/* `folder` is in the catalog's memory, or NULL if that ran out. */
static bool search(plugin_catalog *catalog, const char *folder, bool must_exist, rs_error *error) {
    if (!folder || !ARRAY_PUSH(&catalog->folders, folder))
        return FAIL_MEMORY(error, "the list of plugins");
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_plugin_file, alphasort);
    if (count < 0)
        return !must_exist ||
               FAIL_INPUT(error, "%s: cannot search it for plugins: %s", folder, strerror(errno));
    bool added = true;
    for (int i = 0; i < count; i++) {
        added = added && add_file(catalog, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return added || FAIL_MEMORY(error, "the list of plugins");
}

/* An empty entry, which in PATH would mean the working directory, is passed over. */
static bool search_environment(plugin_catalog *catalog, rs_error *error) {
    for (const char *rest = getenv("RAYSPLIT_PLUGIN_PATH"); rest && *rest; rest += *rest == ':') {
        const size_t length = strcspn(rest, ":");
        if (length &&
            !search(catalog, arena_format(&catalog->memory, "%.*s", (int)length, rest), false, error))
            return false;
        rest += length;
    }
    return true;
}

static bool search_beside_self(plugin_catalog *catalog, rs_error *error) {
    static const char *const folders[] = {"plugins" /* built */, "../lib/raysplit" /* installed */};
    char own[PATH_MAX];
    if (!own_folder(own))
        return true;
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (!search(catalog, arena_format(&catalog->memory, "%s%s", own, folders[i]), false, error))
            return false;
    return true;
}

bool plugin_catalog_read(plugin_catalog *catalog, const char *const *folders, size_t folder_count,
                         rs_error *error) {
    *catalog = (plugin_catalog){0};
    for (size_t i = 0; i < folder_count; i++)
        if (!search(catalog, arena_text(&catalog->memory, folders[i]), true, error))
            return false;
    return search_environment(catalog, error) && search_beside_self(catalog, error);
}

void plugin_catalog_free(plugin_catalog *catalog) {
    ARRAY_FREE(&catalog->folders);
    ARRAY_FREE(&catalog->files);
    arena_free(&catalog->memory);
}

/* The building blocks at the table's end serve tests alone, so a plugin renders without them. */
static const char *first_missing_entry(const rs_plugin *table) {
#define REQUIRE(entry) \
    { #entry, table->entry != NULL }
    const struct {
        const char *name;
        bool present;
    } entries[] = {REQUIRE(name),         REQUIRE(count_devices), REQUIRE(describe_device),
                   REQUIRE(open),         REQUIRE(close),         REQUIRE(load_scene),
                   REQUIRE(clear_film),   REQUIRE(read_film),     REQUIRE(restore_film),
                   REQUIRE(convert_film), REQUIRE(trace),         REQUIRE(read_statistics)};
#undef REQUIRE
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (!entries[i].present)
            return entries[i].name;
    return NULL;
}

static bool copy_table(const plugin_file *file, const rs_plugin *given, rs_plugin *table, rs_error *error) {
    if (!given || given->size < offsetof(rs_plugin, name))
        return FAIL_INPUT(error, "%s: not a raysplit plugin: it gives no function table", file->path);
    if (given->abi_major != RS_ABI_MAJOR)
        return FAIL_INPUT(
            error, "%s: made for version %d of the plugin interface, but this program has version %d; %s",
            file->path, given->abi_major, RS_ABI_MAJOR,
            given->abi_major > RS_ABI_MAJOR ? "update raysplit" : "rebuild the plugin");
    memset(table, 0, sizeof *table);
    memcpy(table, given,
           given->size < sizeof *table ? given->size - given->size % sizeof(void *) : sizeof *table);
    const char *missing = first_missing_entry(table);
    if (missing)
        return FAIL_INPUT(error, "%s: its function table, of %u bytes, lacks '%s'", file->path, given->size,
                          missing);
    if (strcmp(table->name, file->name) != 0)
        return FAIL_INPUT(
            error, "%s: the plugin calls itself '%.80s'; name the file " FILE_PREFIX "%.80s" FILE_SUFFIX,
            file->path, table->name, table->name);
    return true;
}

bool plugin_load(const plugin_file *file, rs_plugin *table, rs_error *error) {
    if (file->crashes)
        return FAIL_INPUT(error, "%s: it crashes when it is loaded", file->path);
    void *library = dlopen(file->path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!library) {
        const char *cause = dlerror();
        const size_t length = strlen(file->path);
        if (strncmp(cause, file->path, length) == 0)
            cause += length + strspn(cause + length, ": ");
        return FAIL_INPUT(error, "%s: cannot be loaded as a plugin: %s", file->path, cause);
    }
    const rs_plugin *(*entry)(void);
    if (!library_function(library, RS_PLUGIN_ENTRY_NAME, (void *)&entry))
        return FAIL_INPUT(error, "%s: not a raysplit plugin: it does not export " RS_PLUGIN_ENTRY_NAME,
                          file->path);
    return copy_table(file, entry(), table, error);
}

void plugin_catalog_try(const plugin_catalog *catalog) {
    for (size_t i = 0; i < catalog->files.count; i++) {
        const pid_t child = fork();
        if (child == 0) {
            setrlimit(RLIMIT_CORE, &(struct rlimit){0});
            plugin_load(&catalog->files.data[i], &(rs_plugin){0}, &NO_ERROR);
            _exit(0);
        }
        int status = 0;
        catalog->files.data[i].crashes = child > 0 && waitpid(child, &status, 0) == child && status != 0;
    }
}
