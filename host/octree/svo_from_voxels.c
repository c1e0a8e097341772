/* Builds a small octree in memory, as a file like any other. */
#include "host/octree/svo_writer.h"

static bool add_bricks(svo_writer *writer, const svo_target *target, const voxel *voxels, size_t count,
                       rs_error *error) {
    brick *block = calloc(1, sizeof *block);
    bool ok = block || FAIL_MEMORY(error, target->path);
    for (size_t i = 0; ok && i < count; i++) {
        const blend sample = blend_of(target->rounding.srgb, voxels[i].value);
        brick_add(block, voxels[i].key % BRICK_VOXELS, &sample);
        const uint64_t key = voxels[i].key >> BRICK_KEY_BITS;
        if (i + 1 < count && voxels[i + 1].key >> BRICK_KEY_BITS == key)
            continue;
        subtree tree;
        ok = (brick_finish(block, &target->rounding, &tree) || FAIL_MEMORY(error, target->path)) &&
             svo_writer_add(writer, key, &tree, error);
        subtree_free(&tree);
    }
    free(block);
    return ok;
}

svo *svo_from_voxels(voxel *voxels, size_t count, const svo_description *description, const char *path,
                     rs_error *error) {
    voxel *spare = allocate_array(count, sizeof *spare);
    if (spare)
        count = voxels_sort_distinct(voxels, spare, count);
    char *bytes = NULL;
    size_t size = 0;
    const svo_target target = {.stream = spare ? open_memstream(&bytes, &size) : NULL,
                               .path = path,
                               .threads = 1,
                               .rounding = rounding_make(0, 8)};
    free(spare);
    if (!target.stream) {
        (void)FAIL_MEMORY(error, path);
        return NULL;
    }
    svo_report report;
    svo_writer *writer = svo_writer_start(&target, description, error);
    const bool ok = writer && add_bricks(writer, &target, voxels, count, error) &&
                    svo_writer_finish(writer, &report, error);
    svo_writer_free(writer);
    if ((fclose(target.stream) == 0 || FAIL_MEMORY(error, path)) && ok)
        return svo_open_memory(bytes, size, path, error);
    free(bytes);
    return NULL;
}
