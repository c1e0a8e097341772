/* NRRD and Mitsuba grids. */
#include "host/grid/grid.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <zlib.h>

static rs_error error;
static grid loaded;

static void free_loaded(void) {
    grid_free(&loaded);
}

TestSuite(grid, .fini = free_loaded);

static bool decode(const char *path, const char *header, const void *data, size_t size) {
    uint8_t bytes[1024];
    const size_t length = (size_t)sprintf((char *)bytes, "%s", header);
    memcpy(bytes + length, data, size);
    error = NO_ERROR;
    grid_free(&loaded);
    return grid_decode(&(input_file){.path = path, .data = bytes, .size = length + size}, NULL, &loaded,
                       &error);
}

#define HEADER(fields) "NRRD0004\n# a: comment\ndimension: 3\nsizes: 2 1 2\nmade:=by hand\n" fields "\n"

static const uint8_t shorts[] = {0, 1, 1, 0, 255, 255, 0, 4};

static void expect_values(void) {
    cr_assert_str_empty(error.message);
    cr_assert_arr_eq(loaded.values, ((float[]){1, 256, 0, 4}), sizeof(float[4]));
}

Test(grid, nrrd_encodings_agree_and_negative_densities_are_zero) {
    decode("a.nrrd", HEADER("type: signed short\nendian: big\nencoding: raw\n"), shorts, 8);
    expect_values();
    cr_assert(!loaded.shape.placed && loaded.shape.to_file[2][2] == 2);
    decode("a.nrrd", HEADER("type: short\r\nendian: big\r\nencoding: raw\r\nbyte skip: -1\r\n\r") "junk",
           shorts, 8);
    expect_values();
    decode("a.nrrd", HEADER("type: double\nencoding: ASCII\nline skip: 1\n") "7 7\n1 2.56e2\nnan 4", "", 0);
    expect_values();
    uint8_t packed[64];
    uLongf size = sizeof packed;
    compress(packed, &size, shorts, 8);
    const char *header = HEADER("type: int16\nendian: big\nencoding: gzip\n");
    decode("a.nrrd", header, packed, size);
    expect_values();
    cr_assert(!decode("a.nrrd", header, packed, size - 6) && strstr(error.message, "cut off"));
    packed[size - 1] ^= 1;
    cr_assert(!decode("a.nrrd", header, packed, size) && strstr(error.message, "damaged"));
}

Test(grid, nrrd_cells_are_centred_on_their_samples) {
    cr_assert(decode("a.nrrd",
                     HEADER("type: uchar\nencoding: raw\nspace: RAS\nspace origin: (10, 20, 30)\n"
                            "space directions: (0,2,0) (-1,0,0) (0,0,4)\n"),
                     shorts, 4));
    const double expected[3][4] = {{0, -1, 0, 10.5}, {4, 0, 0, 19}, {0, 0, 8, 28}};
    cr_assert_arr_eq(loaded.shape.to_file, expected, sizeof expected);
    cr_assert(loaded.shape.z_up);
    cr_assert(decode("a.nrrd", HEADER("type: uchar\nencoding: raw\nspacings: 0.5 1 3\n"), shorts, 4));
    cr_assert(loaded.shape.placed && loaded.shape.to_file[0][0] == 1 && loaded.shape.to_file[2][2] == 6);
}

Test(grid, what_cannot_be_read_is_named) {
    const char *const cases[][2] = {
        {HEADER("type: short\nencoding: raw\n"), "'endian'"},
        {HEADER("type: block\nencoding: raw\n"), "'type'"},
        {HEADER("type: uchar\nencoding: bzip2\n"), "unu save"},
        {HEADER("type: uchar\nencoding: raw\nspacings: 1 0 1\n"), "spacing"},
        {HEADER("type: float\nendian: little\nencoding: raw\n"), "cut off"},
        {HEADER("type: uchar\nencoding: raw\ndata file: absent.raw\n"), "absent.raw: cannot open"},
        {"NRRD0001\ndimension: 2\n\n", "'dimension'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        cr_expect(!decode("a.nrrd", cases[i][0], shorts, 8) && strstr(error.message, cases[i][1]), "%s",
                  error.message);
}

Test(grid, a_vol_has_bounds_and_its_channels_are_averaged) {
    const struct {
        int32_t encoding, counts[3], channels;
        float bounds[6], values[6];
    } file = {1, {1, 2, 1}, 3, {-1, 0, 0, 1, 5, 1}, {1, 2, 3, 4, 4, 4}};
    cr_assert(decode("a.vol", "VOL\3", &file, sizeof file), "%s", error.message);
    cr_assert(loaded.values[0] == 2 && loaded.values[1] == 4);
    cr_assert(loaded.shape.to_file[0][3] == -1 && loaded.shape.to_file[1][1] == 5);
    cr_assert(!decode("a.vol", "VOL\3", &file, sizeof file - 1) && strstr(error.message, "cut off"));
}
