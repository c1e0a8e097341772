#include "host/import/import.h"

#include "host/base/path.h"
#include "host/formats/common/octrees.h"
#include "host/formats/points/points.h"

typedef struct model_format {
    const char *extensions; /* Separated by spaces. */
    const char *name;
    bool (*import)(importer *job);
} model_format;

static const model_format formats[] = {
    {"3ds 3mf dae dxf fbx ifc lwo off x x3d", "converted by assimp", import_converted},
    {"glb gltf vrm", "glTF", import_gltf},
    {"obj", "OBJ", import_obj},
    {"ply", "PLY", import_ply},
    {"stl", "STL", import_stl},
    {"svo", "SVO", import_svo},
    {"vox", "MagicaVoxel", import_vox},
    {POINT_EXTENSIONS, "points", import_voxelized},
    {"nrrd nhdr vol", "grid", import_voxelized},
};

static const model_format *find_format(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        for (span rest = span_of(formats[i].extensions); !span_is_empty(rest);)
            if (span_is(span_next_word(&rest), path_extension(path)))
                return &formats[i];
    return NULL;
}

bool model_is_known(const char *path) {
    return find_format(path) != NULL;
}

bool model_decode(input_file *file, uint32_t threads, const warnings *sink, model *out, rs_error *error) {
    *out = (model){0};
    const model_format *format = find_format(file->path);
    if (!format)
        return FAIL_INPUT(error,
                          "%s: not a format of model that can be read; convert it to " MODEL_USUAL_FORMATS,
                          file->path);
    if (file->size == 0)
        return FAIL_INPUT(error, "%s: the file is empty", file->path);
    if (file_starts_with(file, "version https://git-lfs"))
        return FAIL_INPUT(error, "%s: is only a Git LFS pointer; fetch the file with 'git lfs pull'",
                          file->path);
    importer job = {.file = file, .threads = threads, .sink = sink, .model = out, .error = error};
    out->format = format->name;
    const bool ok = format->import(&job);
    string_map_free(&job.images_by_path);
    record_set_free(&job.textures);
    string_map_free(&job.warned);
    if (!ok)
        model_free(out);
    return ok;
}

bool model_load(const char *path, uint32_t threads, const warnings *sink, model *out, rs_error *error) {
    *out = (model){0};
    input_file file;
    importer job = {.file = &file, .threads = threads, .sink = sink, .model = out, .error = error};
    bool ok = file_open(path, &file, error) && model_decode(&file, threads, sink, out, error);
    if (ok && out->cloud && !import_cloud(&job)) {
        model_free(out);
        ok = false;
    }
    file_close(&file);
    return ok;
}
