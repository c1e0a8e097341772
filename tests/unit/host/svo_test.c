/* The .svo format: what goes in comes out of the pages, and no damage goes unnoticed. */
#include "host/octree/svo_format.h"
#include "host/octree/svo_writer.h"
#include "tests/support/octree_walk.h"

#include <unistd.h>

static uint32_t random_below(uint64_t *state, uint32_t limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*state >> 32) * limit >> 32);
}

static const svo_description all_channels = {.voxel_size = 1,
                                             .has = {true, true, true, true},
                                             .material_count = 3,
                                             .materials = {{.ior = 1}, {.ior = 2}, {.ior = 3}}};

static voxel *scatter(size_t count, uint32_t side) {
    voxel *voxels = calloc(count, sizeof *voxels);
    uint64_t state = side;
    for (voxel *next = voxels; next < voxels + count; next++) {
        const uint32_t x = random_below(&state, side), y = random_below(&state, side);
        next->key = voxel_key(x, y, random_below(&state, side));
        for (size_t i = 0; i < 3; i++)
            next->value.color[i] = (uint8_t)random_below(&state, 256);
        for (size_t i = 0; i < 2; i++) /* On the rim, two codes stand for one normal. */
            next->value.normal[i] = (uint8_t)(1 + random_below(&state, 253));
        next->value.material = (uint8_t)random_below(&state, 3);
    }
    return voxels;
}

Test(svo, keys_interleave_two_bits_at_a_time) {
    cr_assert_eq(voxel_key(1, 2, 3), 1 + 4 * 2 + 16 * 3);
    for (unsigned bit = 0; bit < 20; bit++) {
        cr_assert_eq(voxel_key(0, 1U << bit, 0), (uint64_t)1 << (bit / 2 * 6 + 2 + bit % 2));
        cr_assert_eq(key_coordinate(voxel_key(VOXEL_RANGE - 1, 1U << bit, 77), 1), 1U << bit);
    }
}

Test(svo, pages_give_back_every_voxel) {
    const uint32_t sides[] = {1, 4, 5, 40, 300, VOXEL_RANGE}, levels[] = {1, 1, 2, 3, 5, 10};
    for (size_t s = 0; s < COUNT_OF(sides); s++) {
        const size_t count = 30000;
        voxel *voxels = scatter(count, sides[s]);
        rs_error error = NO_ERROR;
        voxel *used = scatter(count, sides[s]);
        svo *tree = svo_from_voxels(used, count, &all_channels, "made", &error);
        voxels_sort(voxels, used, count);
        free(used);
        cr_assert_not_null(tree, "%s", error.message);
        cr_assert_eq(svo_describe(tree)->levels, levels[s]);
        voxel_list found = walk_level(tree, levels[s] - 1);
        size_t distinct = 0;
        uint32_t high = 0, low = VOXEL_RANGE;
        for (size_t i = 0; i < count; i++) {
            if (i + 1 < count && voxels[i + 1].key == voxels[i].key)
                continue;
            cr_assert(distinct < found.count &&
                      memcmp(&found.data[distinct++], &voxels[i], sizeof *voxels) == 0);
            const uint32_t y = key_coordinate(voxels[i].key, 1);
            high = y >= high ? y + 1 : high;
            low = y < low ? y : low;
        }
        cr_assert_eq(distinct, found.count);
        cr_assert_eq(distinct, svo_describe(tree)->voxels);
        cr_assert(svo_describe(tree)->low[1] == low && svo_describe(tree)->high[1] == high);
        free(found.data);
        free(voxels);
        svo_close(tree);
    }
}

Test(svo, inner_cells_average_light_and_ignore_the_side_of_normals) {
    voxel voxels[] = {{voxel_key(0, 0, 0), {{255, 0, 255}, {254, 127}, 2}, 0},
                      {voxel_key(1, 0, 0), {{0, 0, 255}, {0, 127}, 2}, 0},
                      {voxel_key(2, 0, 0), {{0, 0, 255}, {254, 127}, 2}, 0},
                      {voxel_key(200, 0, 0), {{0, 0, 255}, {0, 127}, 1}, 0},
                      {voxel_key(256, 0, 0), {{0, 0, 0}, {NO_NORMAL, 0}, 0}, 0}};
    rs_error error = NO_ERROR;
    svo *tree = svo_from_voxels(voxels, COUNT_OF(voxels), &all_channels, "made", &error);
    voxel_list top = walk_level(tree, 0);
    cr_assert_eq(top.count, 2);
    /* A quarter of white's light is 137 in sRGB. */
    cr_assert_arr_eq(&top.data[0].value, (&(cell_value){{137, 0, 255}, {254, 127}, 2}), sizeof(cell_value));
    cr_assert_eq(top.data[1].value.normal[0], NO_NORMAL);
    free(top.data);
    svo_close(tree);
}

typedef struct file_bytes {
    char *data;
    size_t size;
} file_bytes;

/* A diagonal of bricks, each with the given voxels. */
static file_bytes write_file(size_t bricks, size_t count) {
    file_bytes file;
    rs_error error = NO_ERROR;
    const svo_target target = {open_memstream(&file.data, &file.size), "made", 2, false, rounding_make(0, 8)};
    svo_writer *writer = svo_writer_start(&target, &all_channels, &error);
    voxel *voxels = scatter(count, BRICK_SIDE);
    brick *block = calloc(1, sizeof *block);
    for (uint32_t b = 0; b < bricks; b++) {
        for (size_t i = 0; i < count; i++) {
            const blend sample = blend_of(srgb_get_tables(), voxels[i].value);
            brick_add(block, (uint32_t)voxels[i].key, &sample);
        }
        subtree tree;
        cr_assert(brick_finish(block, &target.rounding, &tree));
        cr_assert(svo_writer_add(writer, voxel_key(b, b, b), &tree, &error));
        subtree_free(&tree);
    }
    cr_assert(svo_writer_finish(writer, &(svo_report){0}, &error));
    svo_writer_free(writer);
    fclose(target.stream);
    free(voxels);
    free(block);
    return file;
}

/* What is wrong with the first `size` bytes, or "". */
static const char *fault_of(const file_bytes *file, size_t size) {
    static rs_error error;
    error = NO_ERROR;
    svo *tree = svo_open_memory(memcpy(malloc(size + 1), file->data, size), size, "bad.svo", &error);
    if (tree)
        svo_check(tree, 1, (uint64_t[SVO_STREAM_COUNT]){0}, &error);
    svo_close(tree);
    return error.message;
}

Test(svo, every_cut_and_every_flipped_bit_is_reported) {
    const file_bytes file = write_file(2, 5);
    cr_assert_str_empty(fault_of(&file, file.size));
    for (size_t size = 1; size < file.size; size++)
        cr_assert(strstr(fault_of(&file, size), "bad.svo: the file is cut off"), "at %zu", size);
    size_t unnoticed = 0;
    for (size_t bit = 0; bit < 8 * file.size; bit++) {
        file.data[bit / 8] ^= (char)(1 << bit % 8);
        unnoticed += strncmp(fault_of(&file, file.size), "bad.svo: ", 9) != 0;
        file.data[bit / 8] ^= (char)(1 << bit % 8);
    }
    cr_assert_eq(unnoticed, 0);
    file.data[SVO_MAGIC_BYTES] = 2;
    cr_assert(strstr(fault_of(&file, file.size), "use a newer raysplit"));
    free(file.data);
}

/* Of the entry that is `back` entries from the index's end. */
static uint8_t *entry_at(const file_bytes *file, size_t back) {
    return (uint8_t *)file->data + file->size - SVO_TRAILER_BYTES - back * SVO_ENTRY_BYTES;
}

static void add_to_count(uint8_t *count, int change) {
    svo_put(count, (uint16_t)(count[0] + 256 * count[1] + change), 2);
}

/* As a faulty writer would leave it. */
static const char *fault_with_mended_checksum(const file_bytes *file) {
    uint8_t *trailer = entry_at(file, 0);
    byte_cursor fields = cursor_over(trailer, 8);
    const uint8_t *directory = (uint8_t *)file->data + cursor_u64(&fields);
    svo_put(trailer + 8, XXH3_64bits(directory, (size_t)(trailer - directory)), 8);
    return fault_of(file, file->size);
}

Test(svo, wrong_links_are_reported_even_under_right_checksums) {
    enum {
        NODES = 20,
        CELLS = 22
    };
    const file_bytes file = write_file(1, 3000);
    cr_assert_str_empty(fault_with_mended_checksum(&file));
    /* The last level has two pages. First a link to a node past its end, then siblings split between them. */
    add_to_count(entry_at(&file, 1) + NODES, -1);
    cr_assert(strstr(fault_with_mended_checksum(&file), "a link is out of range"));
    add_to_count(entry_at(&file, 2) + NODES, 1);
    cr_assert(strstr(fault_with_mended_checksum(&file), "children run past the end of their page"));
    add_to_count(entry_at(&file, 1) + NODES, 1);
    add_to_count(entry_at(&file, 2) + NODES, -1);
    /* The nearest thing to a cycle: the page of the root's children is the root's own. */
    memcpy(entry_at(&file, 3), entry_at(&file, 4), NODES);
    cr_assert(strstr(fault_with_mended_checksum(&file), "page 1 is damaged"));
    svo_put(entry_at(&file, 3), file.size, 8);
    cr_assert(strstr(fault_with_mended_checksum(&file), "page 1 is out of range"));
    free(file.data);
}

Test(svo, a_read_that_fails_later_is_an_error) {
    const file_bytes file = write_file(3, 100);
    FILE *disk = tmpfile();
    cr_assert(fwrite(file.data, file.size, 1, disk) == 1 && fflush(disk) == 0);
    rs_error error = NO_ERROR;
    svo *tree = svo_open_descriptor(dup(fileno(disk)), "gone.svo", &error);
    cr_assert_eq(ftruncate(fileno(disk), 20), 0);
    cr_assert_not(svo_check(tree, 2, (uint64_t[SVO_STREAM_COUNT]){0}, &error));
    cr_assert(error.kind == RS_ERROR_RUNTIME && strstr(error.message, "gone.svo: cannot read"));
    svo_close(tree);
    fclose(disk);
    free(file.data);
}
