#include "host/import/import.h"

#include "host/base/path.h"
#include "host/formats/ini/ini.h"
#include "host/formats/points/points.h"
#include "host/formats/splats/splats.h"
#include "host/grid/grid.h"
#include "host/import/voxelized.h"

typedef struct file_format {
    const char *extensions; /* Separated by spaces. */
    const char *name;
    format_reader *import;  /* NULL for a scene file, which is laid over a scene and is no model. */
    mention_search *search; /* Finds the images that a file names; NULL if it names none. */
} file_format;

format_reader import_converted, import_drc, import_gltf, import_gltf_variants, import_obj, import_ply,
    import_splats, import_stl, import_svo, import_usd, import_vdb, import_vox;

static bool import_any_ply(importer *job) {
    return splats_are_in(job->file) ? import_splats(job) : import_ply(job);
}

static const file_format formats[] = {
    {"ini", "scene", NULL, NULL},
    {"3ds dae fbx lwo x x3d", "converted by assimp", import_converted, mentions_in_any},
    {"3mf dxf ifc off", "converted by assimp", import_converted, NULL},
    {"drc", "Draco", import_drc, NULL},
    {"glb gltf vrm", "glTF", import_gltf, mentions_in_gltf},
    {"obj", "OBJ", import_obj, mentions_in_obj},
    {"ply", "PLY", import_any_ply, mentions_in_ply},
    {"stl", "STL", import_stl, NULL},
    {"svo", "SVO", import_svo, NULL},
    {"vox", "MagicaVoxel", import_vox, NULL},
    {SPLAT_EXTENSIONS, "splats", import_splats, NULL},
    {POINT_EXTENSIONS, "points", import_voxelized, NULL},
    {"usd usda usdc usdz", "USD", import_usd, mentions_in_any},
    {"vdb", "OpenVDB", import_vdb, NULL},
    {DENSE_GRID_EXTENSIONS, "grid", import_voxelized, NULL},
};

static const file_format *find_format(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (span_place(span_of(path_extension(path)), formats[i].extensions))
            return &formats[i];
    return NULL;
}

/* A .txt is a point cloud, or a scene file that an editor has renamed. */
bool model_is_known(const char *path) {
    const file_format *format = find_format(path);
    return format && format->import && !(path_has_extension(path, "txt") && ini_starts_file(path));
}

/* A name with no extension may be a pipe, such as /dev/stdin. */
bool scene_load(scene *all, const char *path, rs_error *error) {
    if (!find_format(path) && *path_extension(path))
        return FAIL_INPUT(
            error, "%s: not a scene file (.ini), or a model in a known format, such as " MODEL_USUAL_FORMATS,
            path);
    if (!model_is_known(path))
        return ini_read_scene(all, path, error);
    const scene_value *first = all->wants_setup ? node_given(all->nodes[NODE_OBJECT].data, "file") : NULL;
    if (first)
        return FAIL_INPUT(error, "%s: a second model, after %s; name each in an [object] of a scene file",
                          path, first->text);
    return scene_add_subject(all, path, error);
}

bool model_list_mentions(const char *path, const mention_listener *listener) {
    const file_format *format = find_format(path);
    return !format || !format->search || mentions_list(path, format->search, listener);
}

static bool decode(input_file *file, const char *variant, uint32_t threads, const warnings *sink, model *out,
                   rs_error *error) {
    *out = (model){0};
    const file_format *format = find_format(file->path);
    if (!format || !format->import)
        return FAIL_INPUT(error,
                          "%s: not a format of model that can be read; convert it to " MODEL_USUAL_FORMATS,
                          file->path);
    if (file->size == 0)
        return FAIL_INPUT(error, "%s: the file is empty", file->path);
    if (file_starts_with(file, "version https://git-lfs"))
        return FAIL_INPUT(error, "%s: is only a Git LFS pointer; fetch the file with 'git lfs pull'",
                          file->path);
    importer job = {.file = file, .threads = threads, .sink = sink, .model = out, .error = error};
    job.variant = variant;
    out->format = format->name;
    const bool ok = grid_check_name(file, error) && format->import(&job) &&
                    (!job.holds_only_points || import_voxelized(&job)) &&
                    (!variant || out->variants.count ||
                     FAIL_INPUT(error, "%s: has no variants, so none named '%.80s'", file->path, variant));
    string_map_free(&job.images_by_path);
    record_set_free(&job.textures);
    string_map_free(&job.warned);
    if (!ok)
        model_free(out);
    return ok;
}

bool model_decode(input_file *file, uint32_t threads, const warnings *sink, model *out, rs_error *error) {
    return decode(file, NULL, threads, sink, out, error);
}

bool model_load(const char *path, const char *variant, const char *grid_name, uint32_t threads,
                const warnings *sink, model *out, rs_error *error) {
    *out = (model){0};
    input_file file;
    importer job = {.file = &file, .threads = threads, .sink = sink, .model = out, .error = error};
    bool ok = file_open(path, &file, error);
    file.grid_name = grid_name;
    ok = ok && decode(&file, variant, threads, sink, out, error);
    if (ok && out->cloud && !import_cloud(&job)) {
        model_free(out);
        ok = false;
    }
    file_close(&file);
    return ok;
}

bool model_list_variants(const char *path, model *out, rs_error *error) {
    *out = (model){0};
    const file_format *format = find_format(path);
    if (format && format->import == import_usd)
        return model_load(path, NULL, NULL, 1, NULL, out, error);
    if (!format || format->import != import_gltf)
        return true;
    input_file file;
    importer job = {.file = &file, .model = out, .error = error};
    const bool listed = file_open(path, &file, error) && import_gltf_variants(&job);
    file_close(&file);
    return listed;
}
