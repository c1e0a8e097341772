#include "host/base/readers.h"

#include "host/base/arena.h"
#include "host/base/array.h"
#include "host/base/path.h"
#include "host/base/system.h"

#include <stdlib.h>
#include <unistd.h>

static const struct {
    const char *name, *library;
    bool is_python;
} readers[] = {[READER_LAZ] = {"laz", "LASzip", false},
               [READER_DRACO] = {"draco", "Draco", false},
               [READER_VDB] = {"vdb", "OpenVDB", false},
               [READER_USD] = {"usd", "OpenUSD", true},
               [READER_E57] = {"e57", "pye57", true}};

typedef struct reader_call {
    arena memory;
    const char *words[10];
    conversion job;
} reader_call;

/* Takes over a path from malloc(). */
static const char *keep(reader_call *call, char *path) {
    const char *kept = path ? arena_text(&call->memory, path) : NULL;
    free(path);
    return kept;
}

/* NULL when memory runs out. */
static const char *find_folder(reader_call *call) {
    const char *named = getenv("RAYSPLIT_READERS");
    if (named && *named)
        return keep(call, path_canonical(named));
    char own[PATH_MAX];
    const char *start = own_folder(own) ? own : "/";
    const char *installed = arena_format(&call->memory, "%s../lib/raysplit/readers", start);
    return installed && path_exists(installed) ? keep(call, path_canonical(installed))
                                               : arena_format(&call->memory, "%sreaders", start);
}

/* Gives the program, and the one command that adds it or its library. The Python package names its
 * interpreter; any other installation has one of its own, which the script `add` makes. */
static const char *find_program(reader_kind kind, const char *folder, reader_call *call,
                                const char **advice) {
    const char *name = readers[kind].name, *python = getenv("RAYSPLIT_PYTHON");
    if (!readers[kind].is_python) {
        *advice = "./dev readers, in the folder of raysplit's source";
        return arena_format(&call->memory, "%s/%s", folder, name);
    }
    if (python && *python == '/') {
        *advice = arena_format(&call->memory, "'%s' -m pip install 'raysplit[%s]'", python, name);
        return python;
    }
    *advice =
        arena_format(&call->memory, "%s'%s/add' %s", access(folder, W_OK) == 0 ? "" : "sudo ", folder, name);
    return arena_format(&call->memory, "%s/python/bin/python3", folder);
}

static bool prepare(const reader_request *request, const char *path, reader_call *call, rs_error *error) {
    const char *library = readers[request->kind].library, *folder = find_folder(call), *advice = NULL;
    const char *input = request->input ? "input" : keep(call, path_absolute(path));
    const char *program = folder ? find_program(request->kind, folder, call, &advice) : NULL;
    if (!program || !advice || !input)
        return FAIL_MEMORY(error, "a file's name");
    if (!path_is_file(program))
        return FAIL_INPUT(error, "it needs %s; add it with: %s", library, advice);
    const char **word = call->words;
    *word++ = program;
    if (readers[request->kind].is_python) {
        const char *const module[] = {"-B", "-m", "raysplit.readers", readers[request->kind].name, advice};
        for (size_t i = 0; i < COUNT_OF(module); i++)
            *word++ = module[i];
    }
    *word++ = input;
    *word = request->argument;
    call->job = (conversion){call->words, request->input ? input : NULL, request->input, request->input_size,
                             .title = library};
    return true;
}

static bool finish(reader_call *call, const char *path, bool ok, rs_error *error) {
    arena_free(&call->memory);
    return ok || error_locate(error, path, 0);
}

bool reader_run(const reader_request *request, input_file *answer, rs_error *error) {
    reader_call call = {0};
    const bool ok = prepare(request, answer->path, &call, error) && converter_run(&call.job, answer, error);
    return finish(&call, answer->path, ok, error);
}

bool reader_start(reader_kind kind, const char *path, converter_stream *stream, rs_error *error) {
    reader_call call = {0};
    const bool ok = prepare(&(reader_request){.kind = kind}, path, &call, error) &&
                    converter_start(&call.job, stream, error);
    return finish(&call, path, ok, error);
}
