/* Meshes as inputs. Those that fit in half the memory are kept, and drawn straight into the octree. Any
 * others are read again one at a time, and their voxels go through the sorter. */
#include "host/scene/mesh.h"
#include "host/voxelize/voxelizer.h"

static bool load(const voxelizer *job, source *input, const warnings *sink, rs_error *error) {
    input_file own, *file = source_open(job, input, &own, error);
    const bool ok = file && job->request->decode_model(file, job->threads, sink, &input->mesh.loaded, error);
    file_close(&own);
    return ok;
}

static bool prepare(const voxelizer *job, source *input, const warnings *sink, svo_description *description,
                    rs_error *error) {
    model *loaded = &input->mesh.loaded;
    if (loaded->cloud)
        warn_input(
            sink,
            "%s: its %zu points are left out, since it has triangles too; save them as a file of their own",
            input->path, loaded->cloud->points.count);
    if (model_count(loaded, NODE_LIGHT) || loaded->animation.clips.count)
        warn_input(sink, "%s: an octree has no lights and no animation, so the file's are left out",
                   input->path);
    point_cloud_free(&loaded->cloud);
    for (size_t i = 0; job->request->smooth && i < loaded->meshes.count; i++) {
        model_mesh *mesh = &loaded->meshes.data[i];
        free(mesh->normals);
        mesh->normals = mesh_smooth_normals(mesh);
        if (!mesh->normals)
            return FAIL_MEMORY(error, input->path);
    }
    return painted_make(&input->mesh, input->path, sink, description, error);
}

bool mesh_source_measure(voxelizer *job, source *input, rs_error *error) {
    const voxelize_request *request = job->request;
    const model *loaded = &input->mesh.loaded;
    if (!load(job, input, request->sink, error))
        return false;
    if (!loaded->instances.count) {
        input->kind = SOURCE_POINTS;
        input->cloud = loaded->cloud;
        job->counts[SOURCE_MESH]--;
        job->counts[SOURCE_POINTS]++;
        job->resident_bytes += loaded->cloud->points.count * sizeof(scan_point);
        return true;
    }
    if (!request->resolution && request->voxel_size == 0 && input->own_voxel_size == 0)
        return FAIL_INPUT(
            error,
            "%s: a mesh needs a size for its voxels: give --resolution N, such as 1024, or --voxel-size",
            input->path);
    if (!prepare(job, input, request->sink, &job->description, error))
        return false;
    const model_summary summary = model_summarize(loaded);
    const uint64_t bytes = model_bytes(loaded);
    input->bounds = (box){vector_of(summary.bounds_min), vector_of(summary.bounds_max)};
    input->z_up = loaded->up == MODEL_UP_Z || loaded->up == MODEL_UP_LIKELY_Z;
    input->is_resident =
        job->counts[SOURCE_MESH] == 1 || job->resident_bytes + bytes <= request->memory_bytes / 2;
    job->report.triangles += summary.triangles;
    if (bytes > request->memory_bytes)
        warn_input(request->sink,
                   "%s: a mesh is read whole, and this one takes about %.0f MiB, which is over --memory",
                   input->path, (double)bytes / (1 << 20));
    if (input->is_resident)
        job->resident_bytes += bytes;
    else
        painted_free(&input->mesh);
    return true;
}

typedef struct mesh_feed {
    voxelizer *job;
    source *input;
    sample_sender sender;
} mesh_feed;

/* `next` counts the nodes that have been passed at each level, and then the voxels. */
static bool send_node(mesh_feed *feed, const subtree *tree, uint64_t key, size_t level,
                      size_t next[BRICK_LEVELS + 1], rs_error *error) {
    if (level == BRICK_LEVELS) {
        const int32_t at[3] = {(int32_t)key_coordinate(key, 0), (int32_t)key_coordinate(key, 1),
                               (int32_t)key_coordinate(key, 2)};
        return sample_send(&feed->sender, at, tree->levels[level - 1].cells.data[next[level]++],
                           SAMPLE_AT_CENTRE, error);
    }
    for (uint64_t left = tree->levels[level].masks.data[next[level]++]; left; left &= left - 1)
        if (!send_node(feed, tree, key << 6 | mask_first(left), level + 1, next, error))
            return false;
    return true;
}

static bool send_brick(void *context, uint64_t key, const subtree *tree, rs_error *error) {
    return !tree->levels[0].masks.count ||
           send_node(context, tree, key, 0, (size_t[BRICK_LEVELS + 1]){0}, error);
}

static bool follow(void *context, double share, rs_error *error) {
    const mesh_feed *feed = context;
    return voxelizer_progress(feed->job, feed->input, share, error);
}

bool mesh_source_feed(voxelizer *job, source *input, rs_error *error) {
    if (input->is_resident)
        return surfaces_add(&job->resident, &input->mesh, input->path, error);
    mesh_feed feed = {job, input, {.samples = job->samples, .cells = &job->cells}};
    surfaces own = {.cells = &job->cells};
    const cell_rounding exact = rounding_make(0, 8);
    const brick_plan plan = {&own,       NULL,   {0},  &exact, job->threads, job->request->memory_bytes / 16,
                             send_brick, follow, &feed};
    svo_description settled = job->description; /* It has the mesh's materials already. */
    const bool ok = load(job, input, NULL, error) && prepare(job, input, NULL, &settled, error) &&
                    surfaces_add(&own, &input->mesh, input->path, error) && bricks_draw(&plan, error) &&
                    sample_flush(&feed.sender, error);
    free(own.parts.data);
    painted_free(&input->mesh);
    return ok;
}
