/* Reads FBX, Collada and other formats by having assimp turn them into GLB, and warns of what that loses. */
#include "host/base/converter.h"
#include "host/base/number.h"
#include "host/base/path.h"
#include "host/formats/gltf/reader.h"
#include "host/import/x3d_inlines.h"

#define ADVICE "export the model as glTF instead"

static bool run(importer *job, const char *const *command, const char *output_name, input_file *result) {
    return converter_run(&(conversion){.command = command, .output_name = output_name}, result, job->error) ||
           error_locate(job->error, job->file->path, 0);
}

static void warn_of_count(importer *job, span line, const char *label, size_t kept, const char *what) {
    int64_t count;
    if (span_is(span_next_word(&line), label) && next_integer(&line, &count) && count > (int64_t)kept)
        import_warn_once(job, job->file->path, 0, "assimp leaves out the file's %s; " ADVICE, what);
}

/* Compares the model with what `assimp info` lists. Embedded textures lose their names, so they are counted.
 */
static void warn_of_losses(importer *job, const input_file *listing, const gltf_conversion *kept) {
    line_scanner scanner = scanner_over(listing->data, listing->size);
    size_t unnamed = 0;
    bool in_textures = false;
    for (span line; scanner_next_line(&scanner, &line);) {
        line = span_trim(line);
        warn_of_count(job, line, "Cameras:", job->model->cameras.count, "cameras");
        warn_of_count(job, line, "Lights:", model_count(job->model, NODE_LIGHT), "lights");
        if (!in_textures || span_length(line) < 3 || *line.at != '\'') {
            in_textures = span_is(line, "Texture Refs:");
            continue;
        }
        const span name = {line.at + 1, line.end - 1};
        if (string_map_get(&kept->uris, name, NULL) || ++unnamed <= kept->embedded_count)
            continue;
        if (kept->embedded_count)
            import_warn_once(job, job->file->path, 0, "assimp leaves out some textures; " ADVICE);
        else
            import_warn_once(job, job->file->path, 0, "assimp leaves out the texture '%.*s'; " ADVICE,
                             SPAN_FORMAT(name));
    }
}

format_reader import_converted;
bool import_converted(importer *job) {
    const char *path = job->file->path;
    if (!converter_is_installed("assimp"))
        return FAIL_IN_FILE(job->error, path, 0,
                            "this format needs a converter; install assimp-utils, or run "
                            "'assimp export \"%s\" model.glb -fglb2' elsewhere",
                            path_name(path));
    if (path_has_extension(path, "x3d") && !x3d_check_inlines(path, job->error))
        return false;
    char *absolute = path_absolute(path);
    if (!import_allocated(job, absolute))
        return false;
    const char *const export[] = {"assimp", "export", absolute, "out.glb", "-fglb2", NULL};
    const char *const info[] = {"assimp", "info", absolute, "-r", NULL};
    input_file converted = {.path = path}, listing = {.path = path};
    gltf_conversion kept = {0};
    const bool ok = run(job, export, "out.glb", &converted) && gltf_import(job, &converted, &kept) &&
                    run(job, info, NULL, &listing);
    if (ok)
        warn_of_losses(job, &listing, &kept);
    string_map_free(&kept.uris);
    file_close(&converted);
    file_close(&listing);
    free(absolute);
    return ok;
}
