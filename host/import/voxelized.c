/* Makes a model of a point cloud or a grid, by way of an octree in a nameless temporary file. */
#include "host/import/voxelized.h"

#include "host/formats/common/octrees.h"
#include "host/octree/descriptor.h"
#include "host/voxelize/voxelize.h"

#include <unistd.h>

/* The octree of a small input stays in memory. */
static svo *write_octree(importer *job, voxelizer *prepared, const char *folder) {
    const char *path = job->file->path;
    const bool is_small = job->file->size < 32 << 20;
    const int descriptor = is_small ? -1 : open_nameless(folder, job->error);
    if (!is_small && descriptor < 0)
        return NULL;
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = is_small ? open_memstream(&bytes, &size) : fdopen(dup(descriptor), "wb");
    voxelize_report report;
    const bool ok = import_allocated(job, stream != NULL) &&
                    voxelizer_write(prepared, stream, is_small ? path : folder, &report, job->error);
    if (stream)
        fclose(stream);
    if (ok)
        return is_small ? svo_open_memory(bytes, size, path, job->error)
                        : svo_open_descriptor(descriptor, path, job->error);
    free(bytes);
    if (!is_small)
        close(descriptor);
    return NULL;
}

/* Of the job's file, unless `cloud` stands for it. NULL after a failure. */
static svo *voxelize(importer *job, const point_cloud *cloud) {
    const char *folder = getenv("TMPDIR");
    voxelize_request request = voxelize_defaults();
    request.inputs = &job->file->path;
    request.input_count = 1;
    request.open_input = job->file;
    request.open_cloud = cloud;
    request.memory_bytes = 512 << 20;
    request.spill_folder = folder && *folder ? folder : "/tmp";
    request.threads = job->threads ? job->threads : 1;
    request.unattended = true;
    request.sink = job->sink;
    voxelizer *prepared = voxelizer_prepare(&request, job->error);
    svo *tree = prepared ? write_octree(job, prepared, request.spill_folder) : NULL;
    voxelizer_free(prepared);
    return tree;
}

bool import_voxelized(importer *job) {
    return import_whole_octree(job, voxelize(job, NULL));
}

bool import_cloud(importer *job) {
    svo *tree = voxelize(job, job->model->cloud);
    point_cloud_free(&job->model->cloud);
    return import_placed_octree(job, tree);
}
