#include "targets.h"

#include "host/base/cursor.h"
#include "host/cli/facts.h"
#include "host/compile/camera.h"
#include "host/film/film_file.h"
#include "host/formats/ini/ini.h"
#include "host/formats/points/points.h"
#include "host/grid/grid.h"
#include "host/import/import.h"
#include "host/octree/svo.h"

#include <ftw.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

static char folder[] = "/tmp/raysplit-fuzz-XXXXXX";
static bool has_folder;

static void put_file(const char *path, const void *bytes, size_t size) {
    remove(path); /* Some file systems write a truncated file out at once. */
    FILE *stream = fopen(path, "wb");
    REQUIRE(stream && fwrite(bytes, 1, size, stream) == size && fclose(stream) == 0);
}

static bool read_model(input_file *file, rs_error *error) {
    model loaded;
    if (!model_decode(file, 1, NULL, &loaded, error))
        return false;
    check_model(&loaded);
    model_free(&loaded);
    return true;
}

static bool read_mtl(input_file *file, rs_error *error) {
    static const char text[] =
        "mtllib in.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\n";
    put_file(file->path, file->data, file->size);
    return read_model(&(input_file){.path = "in.obj", .data = (const uint8_t *)text, .size = sizeof text - 1},
                      error);
}

static bool read_image(input_file *file, rs_error *error) {
    image picture;
    if (!image_decode(file, 1, &picture, error))
        return false;
    REQUIRE(picture.pixels && picture.width && picture.height && picture.channels - 1 < 4);
    float rgba[4];
    image_pixel(&picture, (size_t)picture.width * picture.height - 1, rgba);
    image_free(&picture);
    return true;
}

static bool read_ini(input_file *file, rs_error *error) {
    put_file(file->path, file->data, file->size);
    scene all = {0};
    const bool ok = ini_read_scene(&all, file->path, error) && scene_check(&all, error);
    scene_free(&all);
    return ok;
}

static bool read_points(input_file *file, rs_error *error) {
    cJSON *facts = cJSON_CreateObject();
    const bool described = describe_voxel_file(file, 1, NULL, facts, error);
    cJSON_Delete(facts);
    return described;
}

/* Voxelizing a cloud is slow, and has a target of its own. */
static bool read_ply(input_file *file, rs_error *error) {
    return points_are_in(file) ? read_points(file, error) : read_model(file, error);
}

static bool read_pose_list(input_file *file, rs_error *error) {
    put_file(file->path, file->data, file->size);
    pose_list poses = {0};
    const bool ok = read_poses(file->path, false, 64, 64, &poses, NULL, error);
    ARRAY_FREE(&poses);
    return ok;
}

static bool read_grid(input_file *file, rs_error *error) {
    grid loaded;
    if (!grid_decode(file, NULL, &loaded, error))
        return false;
    const uint32_t *counts = loaded.shape.counts;
    for (size_t i = 0; i < (size_t)counts[0] * counts[1] * counts[2]; i++)
        REQUIRE(loaded.values[i] >= 0 && isfinite(loaded.values[i]));
    grid_free(&loaded);
    return true;
}

static bool read_svo(input_file *file, rs_error *error) {
    svo *tree = svo_open_memory(file->allocation, file->size, file->path, error);
    file->allocation = NULL;
    uint64_t stream_bytes[SVO_STREAM_COUNT] = {0};
    const bool ok = tree && svo_check(tree, 1, stream_bytes, error);
    svo_close(tree);
    return ok;
}

/* Mends the checksum of a record, which ends with its length and that many bytes, so that damage gets past
 * it. */
static void reseal(byte_cursor *cursor, size_t head_bytes, bool is_tile, uint64_t *checksum) {
    const uint8_t *head = cursor_take(cursor, head_bytes - 4);
    const uint32_t size = cursor_u32(cursor);
    const uint8_t *body = cursor_take(cursor, size);
    uint8_t *stored = (uint8_t *)cursor_take(cursor, sizeof *checksum);
    if (cursor->overrun)
        return;
    *checksum = is_tile ? XXH3_64bits_withSeed(body, size, XXH3_64bits_withSeed(head, head_bytes, *checksum))
                        : XXH3_64bits_withSeed(head, head_bytes + size, 0);
    for (size_t i = 0; i < sizeof *checksum; i++)
        stored[i] = (uint8_t)(*checksum >> 8 * i);
}

static bool read_film(input_file *file, rs_error *error) {
    byte_cursor cursor = cursor_over(file->data, file->size);
    uint64_t checksum = 0;
    reseal(&cursor, FILM_PREAMBLE_BYTES, false, &checksum);
    while (!cursor.overrun)
        reseal(&cursor, TILE_HEAD_BYTES, true, &checksum);
    put_file(file->path, file->data, file->size);
    film sums;
    const bool ok = film_file_read(file->path, &sums, error);
    film_free(&sums);
    return ok;
}

const fuzz_target fuzz_targets[] = {
    {"cloud", "in.ply", read_model},   {"film", "in.part", read_film},      {"gltf", "in.glb", read_model},
    {"hdr", "in.hdr", read_image},     {"ini", "in.ini", read_ini},         {"las", "in.las", read_points},
    {"mtl", "in.mtl", read_mtl},       {"nrrd", "in.nrrd", read_grid},      {"obj", "in.obj", read_model},
    {"ply", "in.ply", read_ply},       {"poses", "in.txt", read_pose_list}, {"stl", "in.stl", read_model},
    {"svo", "in.svo", read_svo},       {"tga", "in.tga", read_image},       {"vol", "in.vol", read_grid},
    {"splat", "in.splat", read_model}, {"splat_ply", "in.ply", read_model}, {"spz", "in.spz", read_model},
    {"vox", "in.vox", read_model},     {"xyz", "in.xyz", read_points},
};
const size_t fuzz_target_count = COUNT_OF(fuzz_targets);

/* Seeds name a texture, a.tga, and a library of materials, a.mtl. */
static void enter_folder(void) {
    static const char texture[] = "\0\0\3\0\0\0\0\0\0\0\0\0\2\0\1\0\10\0\x40\x80";
    static const char library[] = "newmtl a\nmap_Kd a.tga\nnewmtl b\nKe 1\n";
    REQUIRE(mkdtemp(folder) && chdir(folder) == 0 && setenv("PATH", "", 1) == 0);
    has_folder = true;
    put_file("a.tga", texture, sizeof texture - 1);
    put_file("a.mtl", library, sizeof library - 1);
}

bool fuzz_run(const fuzz_target *target, const uint8_t *bytes, size_t size) {
    if (!has_folder)
        enter_folder();
    uint8_t *copy = allocate_array(size, 1); /* Of the exact size, so that a sanitizer sees any overrun. */
    REQUIRE(copy);
    input_file file = {
        .path = target->path, .data = memcpy(copy, bytes, size), .size = size, .allocation = copy};
    rs_error error = NO_ERROR;
    const bool ok = target->read(&file, &error);
    if (!ok && !(error.kind && (strstr(error.message, "in.") || strstr(error.message, "a.mtl")))) {
        fprintf(stderr, "a refusal does not name its file: '%s'\n", error.message);
        abort();
    }
    file_close(&file);
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void fuzz_clean_up(void) {
    if (has_folder)
        nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}
