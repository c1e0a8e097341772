#include "host/base/readers.h"

#include "host/base/arena.h"
#include "host/base/path.h"
#include "host/base/system.h"

#include <stdlib.h>

static const struct {
    const char *name, *library;
} readers[] = {
    [READER_LAZ] = {"laz", "LASzip"}, [READER_DRACO] = {"draco", "Draco"}, [READER_VDB] = {"vdb", "OpenVDB"}};

typedef struct reader_call {
    arena memory;
    const char *words[8];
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

static bool prepare(const reader_request *request, const char *path, reader_call *call, rs_error *error) {
    const char *name = readers[request->kind].name, *library = readers[request->kind].library;
    const char *folder = find_folder(call),
               *input = request->input ? "input" : keep(call, path_absolute(path));
    const char *program = folder ? arena_format(&call->memory, "%s/%s", folder, name) : NULL;
    if (!program || !input)
        return FAIL_MEMORY(error, "a file's name");
    if (!path_is_file(program))
        return FAIL_INPUT(
            error,
            "it needs %s, which this build of raysplit lacks; add it with './dev readers' in the "
            "folder of raysplit's source",
            library);
    const char **word = call->words;
    *word++ = program;
    *word++ = input;
    *word = request->argument;
    call->job = (conversion){call->words, request->input ? input : NULL, request->input, request->input_size,
                             .title = library};
    return true;
}

static bool finish(reader_call *call, const char *path, bool ok, rs_error *error) {
    arena_free(&call->memory);
    if (!ok)
        error_locate(error, path, 0);
    return ok;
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
