/* `render voxelize`, with the files that it writes checked against geometry. */
#include "host/base/space.h"
#include "tests/support/las_file.h"
#include "tests/support/octree_walk.h"
#include "tests/support/program.h"

#include <glob.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static svo *tree;
static voxel_list voxels;

static void leave(void) {
    svo_close(tree);
    free(voxels.data);
    workspace_leave();
}

TestSuite(voxelize, .init = workspace_enter, .fini = leave);

static const svo_description *open_octree(const char *path) {
    rs_error error = NO_ERROR;
    svo_close(tree);
    free(voxels.data);
    tree = svo_open(path, &error);
    cr_assert_not_null(tree, "%s", error.message);
    voxels = walk_level(tree, svo_describe(tree)->levels - 1);
    return svo_describe(tree);
}

#define VOXELIZE(...) (RENDER("voxelize", "-o", "out.svo", __VA_ARGS__), open_octree("out.svo"))

static vector centre_of(const voxel *cell) {
    const vector index = {key_coordinate(cell->key, 0) + 0.5, key_coordinate(cell->key, 1) + 0.5,
                          key_coordinate(cell->key, 2) + 0.5};
    return vector_step(vector_of(svo_describe(tree)->origin), index, svo_describe(tree)->voxel_size);
}

static const voxel *nearest_to(vector place) {
    const voxel *best = voxels.data;
    for (const voxel *cell = best; cell < voxels.data + voxels.count; cell++)
        if (vector_length(vector_subtract(centre_of(cell), place)) <
            vector_length(vector_subtract(centre_of(best), place)))
            best = cell;
    return best;
}

/* Whether a path through the faces of empty cells leads from the middle of the bounds to their edge. */
static bool leaks(void) {
    const uint32_t *high = svo_describe(tree)->high;
    const size_t strides[4] = {1, high[0], high[0] * high[1], high[0] * high[1] * high[2]};
    bool *closed = calloc(strides[3], 1), leaked = false;
    size_t *stack = calloc(6 * strides[3], sizeof *stack), depth = 1;
    for (size_t i = 0; i < voxels.count; i++)
        closed[key_coordinate(voxels.data[i].key, 0) + key_coordinate(voxels.data[i].key, 1) * strides[1] +
               key_coordinate(voxels.data[i].key, 2) * strides[2]] = true;
    stack[0] = high[0] / 2 + high[1] / 2 * strides[1] + high[2] / 2 * strides[2];
    cr_assert_not(closed[stack[0]]);
    while (depth && !leaked) {
        const size_t cell = stack[--depth];
        for (size_t axis = 0; axis < 3 && !closed[cell]; axis++) {
            const size_t at = cell / strides[axis] % high[axis];
            leaked = leaked || at == 0 || at + 1 == high[axis];
            stack[depth++] = cell - strides[axis];
            stack[depth++] = cell + strides[axis];
        }
        closed[cell] = true;
    }
    free(closed);
    free(stack);
    return leaked;
}

/* The mean angle, in degrees, between the voxels' normals and those of a sphere around 0. */
static double error_from_sphere(void) {
    double sum = 0;
    size_t count = 0;
    for (const voxel *cell = voxels.data; cell < voxels.data + voxels.count; cell++) {
        float normal[3];
        normal_decode(cell->value.normal, normal);
        count += cell->value.normal[0] != NO_NORMAL;
        sum += cell->value.normal[0] == NO_NORMAL
                   ? 0
                   : acos(fmin(fabs(vector_dot(vector_of_floats(normal), vector_unit(centre_of(cell)))), 1));
    }
    return sum / (double)count * 180 / M_PI;
}

/* Rings `first` to `last` of a unit sphere's, tilted so that nothing lines up with the voxels. */
static void put_sphere(const char *path, int rings, int first, int last) {
    FILE *file = fopen(path, "w");
    const affine tilt = affine_rotation(vector_unit((vector){1, 2, 3}), 40);
    const int around = 2 * rings;
    for (int i = first * around; i < (last + 1) * around; i++) {
        const int ring = i / around;
        const vector at =
            affine_point(&tilt, vector_from_angles(i % around * 180.0 / rings, ring * 180.0 / rings - 90));
        fprintf(file, "v %.7f %.7f %.7f\n", at.x, at.y, at.z);
    }
    for (int i = 0; i < (last - first) * around; i++) {
        const int next = i - i % around + (i + 1) % around;
        fprintf(file, "f %d %d %d %d\n", i + 1, next + 1, next + around + 1, i + around + 1);
    }
    fclose(file);
}

Test(voxelize, a_cube_far_from_zero_has_exactly_its_shell) {
    put_text(
        "cube.obj",
        "v 7000000 0 0\nv 7000002 0 0\nv 7000002 2 0\nv 7000000 2 0\nv 7000000 0 2\nv 7000002 0 2\n"
        "v 7000002 2 2\nv 7000000 2 2\nf 1 2 3 4\nf 5 6 7 8\nf 1 2 6 5\nf 4 3 7 8\nf 1 4 8 5\nf 2 3 7 6\n");
    cr_assert_eq(VOXELIZE("cube.obj", "--resolution", "1")->voxels, 1);
    cr_assert_eq(VOXELIZE("cube.obj", "--resolution", "70")->voxels, 70 * 70 * 70 - 68 * 68 * 68);
    const cJSON *facts = parse_json(RENDER("info", "out.svo", "--json")->out);
    cr_assert(json_at(facts, "resolution") == 70 && json_at(facts, "bounds_min.0") == 7000000);
    cr_assert_float_eq(json_at(facts, "bounds_max.2"), 2, 1e-9);
    cr_assert_eq(VOXELIZE("cube.obj", "--voxel-size", "0.25", "--box", "0,0.5,0.5,7000001,1.5,1.5")->voxels,
                 16);
}

Test(voxelize, a_closed_mesh_is_thin_smooth_and_does_not_leak) {
    const int rings[] = {5, 24, 200};
    for (size_t i = 0; i < COUNT_OF(rings); i++) {
        put_sphere("ball.obj", rings[i], 0, rings[i]);
        const svo_description *about = VOXELIZE("ball.obj", "--resolution", "90", "--smooth");
        cr_assert_not(leaks());
        /* The thinnest surface has 0.831 voxels for each unit of a sphere's area, and the thickest 1.5. */
        const double density = (double)about->voxels / (4 * M_PI * 45 * 45);
        cr_assert(i == 0 || (density > 0.82 && density < (i == 1 ? 0.86 : 1.5) && error_from_sphere() < 0.6),
                  "%g %g", density, error_from_sphere());
    }
}

Test(voxelize, a_wire_thinner_than_a_voxel_stays) {
    put_text("wire.obj", "v 0 0 0\nv 0 0.001 0\nv 100 33.3 0.2\nf 1 2 3\n");
    const svo_description *about = VOXELIZE("wire.obj", "--resolution", "100");
    cr_assert(about->voxels >= 95 && about->voxels < 140);
}

Test(voxelize, textures_keep_their_place_and_are_averaged_in_linear_light) {
    /* Radiance's format, without compression: red and white above, blue and black below. */
    const char picture[] =
        "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 2\n\x80\0\0\x81\x80\x80\x80\x81\0\0\x80\x81\0\0\0\0";
    put_bytes("four.hdr", picture, sizeof picture - 1);
    put_text("quad.mtl", "newmtl m\nKd 1 1 1\nmap_Kd -clamp on four.hdr\nnewmtl gold\nKd 1 0.5 0\nPm 1\n");
    const char *quad = "mtllib quad.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 "
                       "1\nusemtl m\nf 1/1 2/2 3/3 4/4\n";
    put_text("quad.obj", quad);
    put_text("gold.obj", "mtllib quad.mtl\nv 0 0 1\nv 1 0 1\nv 1 1 1\nusemtl gold\nf 1 2 3\n");
    const svo_description *about = VOXELIZE("quad.obj", "gold.obj", "--resolution", "16");
    cr_assert_arr_eq(nearest_to((vector){0, 1, 0})->value.color, "\xff\0\0", 3);
    cr_assert_arr_eq(nearest_to((vector){0, 0, 0})->value.color, "\0\0\xff", 3);
    const cell_value gold = nearest_to((vector){1, 0, 1})->value;
    cr_assert(gold.color[1] == 188 && about->materials[gold.material].metallic == 1);
    VOXELIZE("quad.obj", "--resolution", "1");
    cr_assert_arr_eq(voxels.data->value.color, "\xbc\x89\xbc", 3);
}

Test(voxelize, meshes_that_do_not_fit_together_give_the_same_voxels) {
    put_sphere("south.obj", 400, 0, 200);
    put_sphere("north.obj", 400, 200, 400);
    VOXELIZE("south.obj", "north.obj", "--resolution", "200");
    const voxel_list resident = voxels;
    voxels.data = NULL;
    VOXELIZE("south.obj", "north.obj", "--resolution", "200", "--memory", "16M");
    cr_assert_eq(voxels.count, resident.count);
    size_t moved = 0;
    for (size_t i = 0; i < voxels.count; i++)
        moved += voxels.data[i].key != resident.data[i].key;
    cr_assert_eq(moved, 0);
    free(resident.data);
}

/* Spread evenly over a unit sphere. */
static void put_sphere_points(const char *path, int count) {
    FILE *file = fopen(path, "w");
    for (int i = 0; i < count; i++) {
        const vector at = vector_from_angles(137.50776 * i, asin(1 - (2 * i + 1.0) / count) * 180 / M_PI);
        fprintf(file, "%f %f %f\n", at.x, at.y, at.z);
    }
    fclose(file);
}

Test(voxelize, points_get_normals_and_thickening_closes_them) {
    put_sphere_points("ball.xyz", 3000);
    cr_assert_eq(VOXELIZE("ball.xyz", "--resolution", "140")->voxels, 3000);
    cr_assert(leaks() && error_from_sphere() < 1.5, "%g", error_from_sphere());
    const svo_description *about = VOXELIZE("ball.xyz", "--resolution", "140", "--thicken", "5");
    cr_assert(!leaks() && error_from_sphere() < 1.5 && about->high[0] <= 140 && about->z_up);
    VOXELIZE("ball.xyz");
    cr_assert_not(leaks());
}

/* Rolling ground of `side` by `side` points, 10 cm apart and in no order. */
static las_file make_ground(uint32_t side, int32_t east, uint16_t white) {
    las_point *points = calloc(side * side, sizeof *points);
    for (uint32_t i = 0; i < side * side; i++) {
        const uint32_t cell = (uint32_t)(i * (uint64_t)104729 % (side * side));
        const int32_t x = (int32_t)(cell % side) * 10 + east, y = (int32_t)(cell / side) * 10;
        points[i] = (las_point){{x, y, (int32_t)(200 * sin(x / 500.0) * cos(y / 700.0))},
                                (uint16_t)y,
                                {white, (uint16_t)(white / 255 * (x % 251)), 0},
                                x % 20 ? 2 : 6};
    }
    const las_file file = make_las(4, 7, points, side * side);
    free(points);
    return file;
}

static void put_las(const char *path, las_file file) {
    put_bytes(path, file.bytes, file.size);
    free(file.bytes);
}

static size_t count_files(const char *pattern) {
    glob_t found;
    const size_t count = glob(pattern, 0, NULL, &found) ? 0 : found.gl_pathc;
    globfree(&found);
    return count;
}

Test(voxelize, memory_threads_and_the_order_of_tiles_do_not_change_the_file) {
    put_las("a.las", make_ground(600, 0, 65535));
    put_las("b.las", make_ground(600, 3000, 255));
    put_text("tiles.txt", "b.las\r\n\r\na.las\r\n");
    mkdir("spill", 0777);
    RENDER("voxelize", "a.las", "b.las", "-o", "roomy.svo", "--voxel-size", "0.1", "--threads", "1");
    const cJSON *report =
        parse_json(RENDER("voxelize", "--list", "tiles.txt", "-o", "out.svo", "--voxel-size", "0.1",
                          "--threads", "3", "--memory", "16M", "--temp", "spill", "--json")
                       ->out);
    cr_assert(json_at(report, "spilled_bytes") > 0 && json_at(report, "points") == 720000);
    cr_assert(same_bytes("roomy.svo", "out.svo") && rmdir("spill") == 0);
    cr_assert_eq(open_octree("out.svo")->voxels, 900 * 600);
    /* Each file's own depth of colour. */
    cr_assert(voxels.data[0].value.color[0] == 255 && voxels.data[voxels.count - 1].value.color[0] == 255);
}

static const outcome *run_piped(las_file file, const char *option, const char *value) {
    mkfifo("pipe", 0666);
    signal(SIGPIPE, SIG_IGN);
    const pid_t child = START("voxelize", "pipe", "-o", "piped.svo", "--memory", "16M", option, value);
    FILE *pipe = fopen("pipe", "w");
    fwrite(file.bytes, 1, file.size, pipe);
    fclose(pipe);
    return program_finish(child);
}

Test(voxelize, a_pipe_longer_than_memory_gives_what_the_file_does) {
    const las_file file = make_ground(300, 0, 255);
    put_bytes("a.las", file.bytes, file.size);
    EXPECT(run_piped(file, "--resolution", "100"), 0, "90000 points");
    VOXELIZE("a.las", "--resolution", "100");
    cr_assert(same_bytes("piped.svo", "out.svo"));
    memset(file.bytes + 179, 0, 48);
    EXPECT(run_piped(file, "--resolution", "100"), 2, "give --voxel-size");
    EXPECT(run_piped(file, "--voxel-size", "0.5"), 0, "");
    const uint64_t count = VOXELIZE("a.las", "--voxel-size", "0.5")->voxels;
    const vector corner = centre_of(nearest_to((vector){0, 0, 0}));
    cr_assert(open_octree("piped.svo")->voxels == count && svo_describe(tree)->levels <= 5);
    cr_assert_lt(vector_length(vector_subtract(centre_of(nearest_to((vector){0, 0, 0})), corner)), 1e-6);
    file.bytes[file.size - 4] = 200;
    EXPECT(run_piped(file, "--voxel-size", "0.5"), 2, "--color-scale");
    free(file.bytes);
}

Test(voxelize, noise_is_dropped_strays_are_told_and_a_black_scan_is_coloured) {
    las_point points[402] = {{{900000, 0, 0}, .classification = 7}, {{0, 900000, 0}, .classification = 1}};
    for (int32_t i = 0; i < 400; i++)
        points[2 + i] = (las_point){
            {i % 20 * 100, i / 20 * 100, i / 20 * 10}, (uint16_t)(i % 20), .classification = i < 200 ? 2 : 9};
    put_las("a.las", make_las(2, 3, points, 402));
    EXPECT(RUN("voxelize", "a.las", "-o", "out.svo", "--voxel-size", "1"), 0, "stray points", "--box 4999",
           "1 left out");
    cr_assert(open_octree("out.svo")->voxels == 401 && svo_describe(tree)->high[0] == 20);
    cr_assert_eq(VOXELIZE("a.las", "--voxel-size", "1", "--drop-classes", "none")->voxels, 402);
    const vector west = {500000, 4000000, 0}, east = {500020, 4000000, 0}, north = {500000, 4000020, 2};
    cr_assert(nearest_to(west)->value.color[0] < 60 && nearest_to(east)->value.color[0] > 225);
    const char *box = "499990,3999990,-10,500030,4000030,10";
    cr_assert_eq(VOXELIZE("a.las", "--voxel-size", "1", "--box", box, "--color", "class", "--strict")->voxels,
                 400);
    cr_assert(nearest_to(north)->value.color[2] > 200 && nearest_to(west)->value.color[2] < 100);
    VOXELIZE("a.las", "--voxel-size", "1", "--box", box, "--color", "height");
    cr_assert(nearest_to(north)->value.color[0] > 200 && nearest_to(east)->value.color[0] < 100);
    EXPECT(RUN("a.las", "--size", "16x16", "--samples", "1"), 0, "they are left out");
    EXPECT(RUN("voxelize", "a.las", "-o", "out.svo", "--box", "0,0,0,1,1,1"), 2, "lie within --box");
}

Test(voxelize, a_grid_is_solid_where_it_reaches_the_threshold) {
    float values[21][21][21];
    uint64_t inside = 0;
    for (int i = 0; i < 21 * 21 * 21; i++) {
        const int x = i % 21, y = i / 21 % 21, z = i / 441;
        values[z][y][x] = (float)(20 - vector_length((vector){x - 10, y - 10, z - 10}));
        inside += values[z][y][x] >= 12;
    }
    put_bytes("ball.raw", values, sizeof values);
    put_text(
        "ball.nhdr",
        "NRRD0004\ntype: float\ndimension: 3\nsizes: 21 21 21\nendian: little\nencoding: raw\n"
        "space directions: (0,0.1,0) (0.1,0,0) (0,0,-0.1)\nspace origin: (-1,-1,1)\ndata file: ball.raw\n");
    cr_assert_eq(VOXELIZE("ball.nhdr", "--threshold", "12")->voxels, inside);
    cr_assert_lt(error_from_sphere(), 1);
    const double volume =
        (double)VOXELIZE("ball.nhdr", "--threshold", "12", "--resolution", "70")->voxels * pow(0.03, 3);
    cr_assert(fabs(volume / (4 * M_PI / 3 * pow(0.8, 3)) - 1) < 0.02 && error_from_sphere() < 1);
    EXPECT(RUN("voxelize", "ball.nhdr", "-o", "out.svo", "--threshold", "21"), 2, "no cell reaches");
}

Test(voxelize, a_vox_keeps_its_place_and_its_picture) {
    const char file[] = "VOX \x96\0\0\0MAIN\0\0\0\0\x30\0\0\0SIZE\x0c\0\0\0\0\0\0\0\2\0\0\0\3\0\0\0\1\0\0\0"
                        "XYZI\x0c\0\0\0\0\0\0\0\2\0\0\0\0\0\0\x20\1\2\0\x50";
    put_bytes("a.vox", file, sizeof file - 1);
    cr_assert_eq(VOXELIZE("a.vox", "--resolution", "9")->voxels, 2 * 27);
    cr_assert_eq(VOXELIZE("a.vox")->voxels, 2);
    put_text("s.ini",
             "[render]\nwidth = 32\nheight = 32\nsamples = 2\n[camera]\nposition = 4 5 6\nlook_at = 0 0 0\n"
             "[world]\ncolor = 1\n[object o]\nfile = a.vox\n");
    RENDER("s.ini", "-o", "vox.exr");
    RENDER("s.ini", "-o", "svo.exr", "--set", "object o.file=out.svo");
    cr_assert(image_mean("vox.exr", 1) < 0.99 &&
              fabs(image_mean("vox.exr", 1) - image_mean("svo.exr", 1)) < 1e-4);
}

/* Returns once a process has read or written that much, by its "rchar:" or "wchar:", or has ended. */
static void await_bytes(pid_t child, const char *counter, uint64_t wanted) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/io", (int)child);
    siginfo_t ended = {0};
    for (uint64_t bytes = 0; bytes < wanted && !ended.si_pid; usleep(1000)) {
        char text[256] = "";
        FILE *file = fopen(path, "r");
        const char *found = file && fread(text, 1, sizeof text - 1, file) ? strstr(text, counter) : NULL;
        bytes = found ? strtoull(found + strlen(counter), NULL, 10) : 0;
        if (file)
            fclose(file);
        waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT);
    }
}

Test(voxelize, a_failure_or_a_signal_leaves_the_earlier_file_and_nothing_else) {
    put_sphere("ball.obj", 8, 0, 8);
    put_text("bad.xyz", "1 2 3\n4 5\n");
    put_text("out.svo", "earlier");
    EXPECT(RUN("voxelize", "ball.obj", "bad.xyz", "-o", "out.svo", "--resolution", "9"), 2, "bad.xyz:2:");
    EXPECT(RUN("voxelize", "ball.obj", "-o", "out.svo"), 2, "--resolution");
    EXPECT(RUN("voxelize", "ball.obj", "-o", "ball.obj", "--resolution", "9"), 2, "must end in .svo");
    EXPECT(RUN("voxelize", "ball.obj", "-o", "out.svo", "--voxel-size", "1e-7"), 2, "too small");
    EXPECT(RUN("voxelize", "ball.obj", "-o", "out.svo", "--resolution", "9", "--temp", "absent"), 2,
           "absent");
    const pid_t child = START("voxelize", "ball.obj", "-o", "out.svo", "--resolution", "8000");
    await_bytes(child, "wchar:", 50000);
    kill(child, SIGTERM);
    EXPECT(program_finish(child), 143, "not written");
    char *kept = read_text("out.svo");
    cr_assert(strcmp(kept, "earlier") == 0 && count_files(".raysplit*") == 0);
    free(kept);
}

Test(voxelize, a_damaged_octree_stops_a_render_with_a_message_and_no_image) {
    put_sphere("ball.obj", 24, 0, 24);
    RENDER("voxelize", "ball.obj", "-o", "good.svo", "--resolution", "600", "--smooth");
    put_text(
        "s.ini",
        "[render]\nwidth = 64\nheight = 64\nsamples = 2\n[octree]\nlod = 0\ncache = 1M\n[world]\ncolor = 1\n"
        "[object o]\nfile = bad.svo\n");
    input_file good;
    cr_assert(file_open("good.svo", &good, &NO_ERROR));
    uint8_t *bytes = memcpy(malloc(good.size), good.data, good.size);
    put_bytes("bad.svo", bytes, good.size - 1);
    EXPECT(RUN("s.ini"), 2, "bad.svo", "cut off");
    for (size_t at = good.size / 4; at < good.size * 3 / 4; at += 5000)
        bytes[at] ^= 4;
    put_bytes("bad.svo", bytes, good.size);
    EXPECT(RUN("s.ini"), 2, "bad.svo", "is damaged");
    EXPECT(RUN("info", "bad.svo"), 2, "bad.svo", "is damaged");
    bytes[8]++;
    put_bytes("bad.svo", bytes, good.size);
    EXPECT(RUN("s.ini"), 2, "newer raysplit");

    put_bytes("bad.svo", good.data, good.size);
    const pid_t child = START("s.ini", "--samples", "1000000", "--time-limit", "60");
    await_bytes(child, "rchar:", 5 * good.size);
    cr_assert_eq(truncate("bad.svo", 100), 0);
    EXPECT(program_finish(child), 1, "bad.svo: cannot read");
    cr_assert_not(file_exists("s.png"));
    free(bytes);
    file_close(&good);
}

Test(voxelize, a_gltf_of_points_is_a_cloud) {
    put_bytes("a.bin", (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, sizeof(float[9]));
    put_text("a.gltf",
             "{\"asset\":{},\"nodes\":[{\"mesh\":0,\"scale\":[4,4,4]}],"
             "\"meshes\":[{\"primitives\":[{\"mode\":0,\"attributes\":{\"POSITION\":0,\"COLOR_0\":0}}]}],"
             "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
             "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"buffers\":[{\"byteLength\":36,\"uri\":\"a."
             "bin\"}]}");
    const cJSON *facts = parse_json(RENDER("info", "a.gltf", "--json")->out);
    cr_assert(json_at(facts, "points") == 3 && json_at(facts, "bounds_max.1") == 4);
    cr_assert_eq(VOXELIZE("a.gltf", "--voxel-size", "1")->voxels, 3);
    cr_assert_arr_eq(nearest_to((vector){4, 0, 0})->value.color, ((uint8_t[]){255, 0, 0}), 3);
    RENDER("a.gltf", "--size", "16x16", "--samples", "1", "--strict");
}

Test(voxelize, only_the_classes_of_las_mean_noise) {
    put_text("labels.csv", "x,y,z,class\n0,0,0,2\n1,0,0,7\n2,0,0,18\n");
    cr_assert_eq(VOXELIZE("labels.csv", "--voxel-size", "1")->voxels, 3);
    cr_assert_eq(VOXELIZE("labels.csv", "--voxel-size", "1", "--drop-classes", "7")->voxels, 2);
}

Test(voxelize, a_heap_of_missing_returns_is_one_stray) {
    FILE *stream = fopen("a.xyz", "w");
    for (int i = 0; i < 1600; i++)
        fprintf(stream, "%d %d 7\n%s", 50000 + i % 40, i / 40, i % 30 ? "" : "0 0 0\n");
    fclose(stream);
    EXPECT(RUN("voxelize", "a.xyz", "-o", "a.svo", "--resolution", "8"), 0, "a few stray points");
}
